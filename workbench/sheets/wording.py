"""An author's own sentences. They are plain text, but for $formulas$ and {values}."""

import re
from collections.abc import Mapping
from fractions import Fraction

from workbench.algebra.numbers.constants import rational
from workbench.document.model import Math, Paragraph, Text
from workbench.document.prose import maths
from workbench.errors import InputError, did_you_mean, in_context
from workbench.notation.parser import parse
from workbench.notation.words import canonical_name
from workbench.sheets.choices import decimal

_SLOT = r"\{(?P<name>[^\W\d]\w*|\|H\|)(?P<percent>%?)\}"
# As in most Markdown, "$5 and $10" holds no formula: a formula touches both its dollar signs.
FORMULA = r"\$(?P<formula>[^\s$](?:[^$]*[^\s$\\])?)\$(?!\d)"
_MARKS = re.compile(rf"(?P<dollar>\\\$)|\{{(?P<braced>\{{[^{{}}]*\}})\}}|{FORMULA}|{_SLOT}")
_PLAIN_NUMBER = re.compile(r"[\d.]+%?")


def paragraphs(source: str, values: Mapping[str, str]) -> tuple[Paragraph, ...]:
    """A blank line starts a new paragraph."""
    parts = (" ".join(part.split()) for part in re.split(r"\n\s*\n", source))
    return tuple(Paragraph(sentences(part, values)) for part in parts if part)


def mentioned(source: str) -> set[str]:
    """The values that a text shows."""
    unbraced = re.sub(r"\{\{[^{}]*\}\}", "", source)
    names = {_name(slot) for slot in re.finditer(_SLOT, unbraced)}
    return names | ({"delta"} if "confidence" in names else set())


def filled(formula: str, values: Mapping[str, str]) -> str:
    """A formula, a class or a list of points, with values put in for {names}."""

    def value(slot: re.Match[str]) -> str:
        text = values.get(_name(slot))
        return slot[0] if text is None else placed(text, slot)  # or it is a set with one member

    return re.sub(_SLOT, value, formula)


def placed(text: str, slot: re.Match[str]) -> str:
    """A value for this place in a formula, in brackets if it needs them."""
    before, after = slot.string[: slot.start()], slot.string[slot.end() :]
    stands_alone = re.search(r"(^|[,;(=]\s*)$", before) and re.match(r"\s*($|[,;)])", after)
    is_safe = _PLAIN_NUMBER.fullmatch(text) and not before[-1:].isalnum()
    return text if stands_alone or is_safe else f"({text})"


def shown(typed: str) -> Text:
    """A value as the author wrote it: 5% stays 5%, and 3^10 is set as a power."""
    if re.fullmatch(r"\d{5,}", typed):
        return f"{int(typed):,}"
    if _PLAIN_NUMBER.fullmatch(typed) or not re.match(r"[-−(.\d]|\w+\(", typed):
        return typed
    try:
        return maths(parse(typed))
    except InputError:
        return typed


def confidence(delta: str) -> str:
    return _percent(1 - rational(delta, "delta"))


def _name(slot: re.Match[str]) -> str:
    try:
        return canonical_name(slot["name"])
    except InputError:
        return slot["name"]


def sentences(source: str, values: Mapping[str, str]) -> Text:
    parts: list[Text] = []
    end = 0
    for mark in _MARKS.finditer(source):
        parts += [source[end : mark.start()], _meaning(mark, values)]
        end = mark.end()
    return *parts, source[end:]


def _meaning(mark: re.Match[str], values: Mapping[str, str]) -> Text:
    if mark["dollar"] or mark["braced"]:
        return mark["braced"] or "$"
    if mark["formula"]:
        return _formula(mark["formula"], values)
    name = _name(mark)
    if name in values:
        return _percent(rational(values[name], name)) if mark["percent"] else shown(values[name])
    if name == "confidence" and "delta" in values:
        return confidence(values["delta"])
    if re.search(r"\\[a-zA-Z]+$", mark.string[: mark.start()]):
        return mark[0]  # text that quotes LaTeX
    raise InputError(
        f"{mark[0]} in the wording is not one of the values.{did_you_mean(name, values)} "
        f"To print the braces, double them: {{{mark[0]}}}."
    )


def _percent(value: Fraction) -> str:
    return f"{decimal(100 * value)}%"


def _formula(source: str, values: Mapping[str, str]) -> Math:
    with in_context(
        f"${source}$ in the wording cannot be read. Between dollar signs, maths is typed as on "
        f"the command line, as in $m >= ln(H)/eps$. Write \\$ for a dollar sign.\n"
    ):
        return maths(parse(filled(source, values)))
