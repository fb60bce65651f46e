"""An author's formula with the drawn values in it: typeset, or read as a term."""

import re
from collections.abc import Callable, Mapping
from fractions import Fraction

from workbench.algebra.numbers.arithmetic import TooLarge, Undefined, Unsettled
from workbench.algebra.numbers.evaluation import holds
from workbench.algebra.numbers.rounding import Rounding, value_of, value_term
from workbench.document.model import Math, Text, plain
from workbench.document.prose import maths
from workbench.errors import InputError, did_you_mean
from workbench.marking.judges import numbers
from workbench.marking.judges.formulas import Equivalent
from workbench.notation.from_latex import commands_for
from workbench.notation.parser import parse, parse_term
from workbench.notation.printing import to_text
from workbench.notation.symbols import symbols
from workbench.notation.tree import Comparison, Formula, N, Number, Operation, Term, substitute
from workbench.notation.words import NAME
from workbench.sheets import wording
from workbench.sheets.answers import Answer

FIGURES = 4  # of a computed number in the wording
LARGEST_DENOMINATOR = 10_000  # of one that is shown as a fraction

BACKSLASH = "A text with a backslash in it goes in single quotes: '...' or '''...'''."
VALUE = r"\{(?:[^\W\d]\w*%?|\|H\|%?|=[^{}]+)\}"  # {eps}, {eps%} or {=2*eps}
_COMPUTED = r"\{=[^{}]+\}"
# In LaTeX, the braces of \frac{m}{d}, x^{n} and {n}\choose{k} are its own.
_IN_LATEX = re.compile(
    rf"\\val\{{(?P<named>[^{{}}]+)\}}|{_COMPUTED}"
    rf"|(?<![A-Za-z^_\]}}*]){VALUE}"
)
_COMMAND_LINE = re.compile(
    r"[<>!]=|(?<![_^{])\*|\b(?:eps|delta|gamma|eta|ln|log2|exp|sqrt|ceil|floor|sum|binomial)\b"
)
_ESCAPED = re.compile(r"[\t\r](?=[a-z])|\n(?=(?:eq|u|ot|otin|abla)\b)")  # \theta, \rho or \neq
_SEPARATOR = rf"[=<>&,]|{commands_for('≤≥≠≈<>')}|\\quad\b"
_APART = rf"{_SEPARATOR}|\{{"
_ENDS = rf"{_SEPARATOR}|[)}}]|\\\\|\.?\s*$"
_BASE = re.compile(r"\\log_\d")  # whose digit is not a factor


def typeset(typed: str, values: Mapping[str, str]) -> Math:
    """LaTeX, unless it is plainly typed as on the command line, like m >= ln(H)/eps."""
    from workbench.document.writers.typed_maths import from_latex

    if _ESCAPED.search(typed):
        raise InputError(BACKSLASH)
    if _is_latex(typed):
        return from_latex(_put_in(typed, lambda mark: _latex(value_text(mark, values))))
    text = _put_in(typed, lambda mark: _plainly(mark, values)).strip()
    if text[0] not in "=<>≤≥":
        return maths(parse(text))
    whole = maths(parse(f"0 {text}"))  # it carries on the line before
    return Math(whole.latex.removeprefix("0 "), whole.plain.removeprefix("0 "))


def exact(typed: str, values: Mapping[str, str]) -> str:
    """The formula with nothing rounded, to be checked."""
    return _put_in(typed, lambda mark: _exactly(mark, values))


def values_in(typed: str) -> list[str]:
    return list(map(_mark, _marks(typed).finditer(typed)))


def filled(source: str, values: Mapping[str, str]) -> str:
    """A class, a statement or a command, with each {name} and {=formula}. Nothing is rounded."""

    def value(mark: re.Match[str]) -> str:
        term = _computed(mark[0], values)
        shown = worked_out(term)
        is_same = shown == term or holds(Comparison("==", shown, term))
        return wording.placed(to_text(shown if is_same else term), mark)

    return wording.filled(re.sub(_COMPUTED, value, source), values)


def mentioned(source: str) -> set[str]:
    """The values that are named in braces, alone or in a {=formula}."""
    return wording.mentioned(source) | names_in(" ".join(re.findall(_COMPUTED, source)))


def names_in(source: str) -> set[str]:
    return wording.mentioned(" ".join(f"{{{word}}}" for word in re.findall(NAME, source)))


def grounded(node: N, values: Mapping[str, str]) -> N:
    """With a value for each name that has one. A value may itself hold a name, as H = 3^n does."""
    for _ in range(3):
        node = substitute(node, {n: parse_term(values[n]) for n in symbols(node) if n in values})
    return node


def read(typed: str, values: Mapping[str, str], parser: Callable[[str], N]) -> N:
    return grounded(parser(exact(typed, values)), values)


def of_answer(answer: Answer) -> str:
    """The key's answer as a formula, with nothing rounded that is known exactly."""
    match answer.key_judge:
        case Equivalent(key):
            return to_text(key)
        case numbers.Number(key) if not re.search(r"\d{13}", to_text(key)):  # or it is rounded
            return to_text(key)
    return answer.text


def value_text(mark: str, values: Mapping[str, str]) -> Text:
    if not mark.startswith("{="):
        return wording.sentences(mark, values)
    term = worked_out(_computed(mark, values))
    text = to_text(term)
    return wording.shown(text) if re.fullmatch(r"[\d.]+", text) else maths(term)


def worked_out(term: Term) -> Term:
    """A whole number or a simple fraction exactly, and any other number rounded."""
    if symbols(term):
        return term
    try:
        value = value_of(term, {}, Rounding.NEAREST)
    except (Undefined, Unsettled, TooLarge):
        raise InputError(f"{to_text(term)} has no value that can be worked out.") from None
    number = value.number
    if not isinstance(number, Fraction):
        raise InputError(f"{to_text(term)} is too large or too small to write out.")
    if value.exact and number.denominator <= LARGEST_DENOMINATOR and abs(number) < 10**15:
        is_short = number.denominator == 1 or not value.is_rounded(FIGURES)
        top, bottom = (Number(Fraction(each)) for each in (number.numerator, number.denominator))
        return Number(number) if is_short else Operation("/", top, bottom)
    return value_term(value, FIGURES + 2 * value.is_at_least(1000))


def with_value(node: Term | Formula) -> Text:
    """As a final answer: a formula as it is, and a number worked out."""
    if not isinstance(node, Term) or symbols(node):
        return maths(node)
    value = worked_out(node)
    if not holds(Comparison("==", node, value)):
        return "about ", maths(value)
    if isinstance(value, Number):
        return maths(value)
    return maths(value), " ≈ ", maths(value_term(value_of(value, {}, Rounding.NEAREST), FIGURES))


def _computed(mark: str, values: Mapping[str, str]) -> Term:
    term = parse_term(_asked(mark))
    for name in sorted(set(symbols(term)) - set(values)):
        raise InputError(f"{name} in {mark} is not one of the values.{did_you_mean(name, values)}")
    return grounded(term, values)


def _is_latex(typed: str) -> bool:
    return "\\" in typed or not _COMMAND_LINE.search(re.sub(VALUE, "", typed))


def _asked(mark: str) -> str:
    return mark[1:-1].removeprefix("=").removesuffix("%")


def _put_in(typed: str, value: Callable[[str], str]) -> str:
    """With brackets wherever a value would otherwise be misread, as 2{n} and {c}^2 could be."""
    is_latex = _is_latex(typed)

    def put(found: re.Match[str]) -> str:
        text, before, after = value(_mark(found)), typed[: found.start()], typed[found.end() :]
        is_alone = re.search(rf"(^|\(|{_APART})\s*$", before) and re.match(rf"\s*({_ENDS})", after)
        if is_latex and before.endswith(("^", "_")):
            return f"{{{text}}}"
        touches = re.search(r"[\d.}]\s*$", _BASE.sub("", before)) or re.match(r"\s*\d", after)
        is_fraction = re.fullmatch(r"\\frac\{\d+\}\{\d+\}", text) and not after.startswith("^")
        if is_alone or (not touches and (is_fraction or re.fullmatch(r"[\d.{,}]+%?", text))):
            return f" {text}"
        return rf"\left({text}\right)" if "\\" in text else f"({text})"

    return _marks(typed).sub(put, typed)


def _marks(typed: str) -> re.Pattern[str]:
    return _IN_LATEX if _is_latex(typed) else re.compile(VALUE)


def _mark(found: re.Match[str]) -> str:
    """In the form that it has outside formulas."""
    if not (named := found.groupdict().get("named")):
        return found[0]
    is_name = re.fullmatch(VALUE, f"{{{named}}}") and named != "answer"
    return f"{{{named}}}" if is_name else f"{{={named}}}"


def _latex(text: Text) -> str:
    while isinstance(text, tuple):
        text = next(filter(plain, text))
    if isinstance(text, Math):
        return text.latex
    if re.fullmatch(r"[\d.,]+%?", words := plain(text)):
        return words.replace(",", "{,}")
    return maths(parse_term(words)).latex


def _plainly(mark: str, values: Mapping[str, str]) -> str:
    if mark.startswith("{="):
        return to_text(worked_out(_computed(mark, values)))
    return _exactly(mark, values)


def _exactly(mark: str, values: Mapping[str, str]) -> str:
    return to_text(_computed(mark.replace("confidence", "1 - delta"), values))
