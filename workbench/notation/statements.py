"""The words round a statement that is to be proved, and the letters that it leaves undeclared."""

import re
from collections.abc import Iterator

from workbench.errors import InputError
from workbench.notation.clauses import is_condition, listed_clauses
from workbench.notation.symbols import DOMAINS
from workbench.notation.words import (
    NAME,
    canonical_name,
    enclosed,
    is_reserved,
    shortened,
    split_outside,
)

_FOR_ALL = r"(?:∀|\bfor ?(?:all|each|every|any)\b)\s*"
_NAMES = rf"{NAME}(?:\s*,\s*{NAME})*"
_KIND = re.compile(rf"(real|whole|integer)s?(?: numbers?)?\s+({_NAMES})(.*)")
_WORD = re.compile(r"(?<![\\\w])(?<!_\{)(?!(?:and|not|xor)\b)[A-Za-z]{3,}(?![\w(])")
_IMPLICATIONS = (
    re.compile(r"if\s+(.+?),?\s+then\s+(?!.*\belse\b)(.+)", re.I),
    re.compile(r"(.+?)\s*(?:(?<![<=])=?=>|(?<!<)->|→)\s*(.+)"),
)
_MEAN = re.compile(r"\b(P|Pr|E|Var|Cov)\s*[(\[]")


def is_balanced(text: str) -> bool:
    return sum(map(text.count, "([{")) == sum(map(text.count, ")]}"))


def implied(text: str) -> str:
    """With "if A then B" and "A => B" as implications."""
    sides = _implication(text)
    return f"({sides[0]}) implies ({implied(sides[1])})" if sides else text


def _implication(text: str) -> tuple[str, str] | None:
    """Each side must be a condition: in "x => 1" the sign is a slip for >=."""
    for typed in filter(None, (form.fullmatch(text) for form in _IMPLICATIONS)):
        if all(is_balanced(side) and is_condition(side) for side in typed.groups()):
            return typed[1], typed[2]
    return None


def with_conditions(text: str, declared: str = "") -> tuple[str, list[str]]:
    """The claim of "for all x > 0, A" or "x > 0 => A", and the conditions on its letters.

    A premise about what is `declared` random may hold at some outcomes only, so it stays.
    """
    if not (parts := _for_all(text := text.strip())):
        sides = _implication(text)
        if not sides or _stems(sides[0]) & _stems(declared):
            return implied(text), []
        parts = sides[1], [sides[0]]
    claim, inner = with_conditions(parts[0], declared)
    return claim, [*parts[1], *inner]


def _for_all(text: str) -> tuple[str, list[str]] | None:
    """None too if the letter is an index, which the parser reads with its range."""
    if early := re.fullmatch(rf"{_FOR_ALL}(.+)", text, re.I):
        head, *rest = split_outside(early[1], ":")
        *conditions, claim = [*listed_clauses(head), *rest]
        if not conditions and (bare := re.fullmatch(rf"({_NAMES})\s*,(.+)", claim)):
            conditions, claim = [bare[1]], bare[2]
    elif late := re.fullmatch(rf"(.+?),?\s+(?:{_FOR_ALL}|for\s+(?!some\b))(.+)", text, re.I):
        claim, conditions = late[1], listed_clauses(late[2])
    else:
        return None
    typed = " ".join(conditions)
    subscripts = " ".join(re.findall(r"_(\w+|\([^)]*|\{[^}]*)", claim))
    is_index = re.search(r"\.\.|…", typed) or _stems(typed) & {"i", "j", *_stems(subscripts)}
    if is_index or not conditions or not is_balanced(claim):
        return None
    return claim, [clause for each in conditions for clause in _restrictions(each, claim)]


def _restrictions(typed: str, claim: str) -> Iterator[str]:
    """What the words after "for all" say. Only a bare list of names says nothing."""
    typed = re.sub(_FOR_ALL, "", typed).strip()
    if kind := _KIND.fullmatch(typed):
        usual = (canonical_name(name) in DOMAINS for name in kind[2].split(","))
        if kind[1] != "real" or any(usual):  # any other letter is real already
            yield f"{kind[2]} is {kind[1]}"
        typed = kind[2] + kind[3]
    # Or else "even n > 2" would be read as a product. A sentence with a verb has its own reader.
    words = set() if re.search(r"\b(is|has|subset)\b", typed) else set(_WORD.findall(typed))
    has_stray = any(not is_reserved(word) for word in words - _stems(claim))
    if has_stray or not (is_condition(typed) or re.fullmatch(r"[\w\s,]*", typed)):
        raise InputError(
            f'"for all {shortened(typed)}" was not understood. Write a condition, as in '
            '"for all x > 0" or "for all integers n".'
        )
    if is_condition(typed):
        yield typed


def _stems(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", text))


def undeclared(text: str) -> str:
    """What would declare the capital letters inside P(...) and E(...). Empty if there are none."""
    letters: dict[str, None] = {}
    are_events = True
    for mean in _MEAN.finditer(text):
        inside = enclosed(text[mean.end() - 1 :])
        typed = (name for name in re.findall(NAME, _MEAN.sub("(", inside)) if name[0].isupper())
        letters |= dict.fromkeys(re.sub(r"_\w*", "_i", n) for n in typed if n not in DOMAINS)
        are_events &= mean[1].startswith("P") and not is_condition(inside)
    return ", ".join(letters) + " events" * are_events if letters else ""
