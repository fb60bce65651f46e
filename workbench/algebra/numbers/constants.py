"""Sizes, rates and ranges as users type them, as exact fractions."""

import re
from collections.abc import Sequence
from fractions import Fraction

from workbench.errors import InputError, in_context
from workbench.notation.parser import parse_term
from workbench.notation.printing import to_text
from workbench.notation.symbols import symbols
from workbench.notation.tree import Number, Term, names
from workbench.notation.words import plain_characters, shortened

MAX_BITS = 13_288  # 4,000 digits: Python will not print a whole number of over 4,300
THOUSANDS = r"\d{1,3}(,\d{3})+(\.\d+)?"


def constant(term: Term) -> Fraction | None:
    """None if the term holds a symbol, or something that may be irrational."""
    if isinstance(term, Number):  # most are, and a quick command should not wait for flint
        return term.value
    if symbols(term):
        return None
    from workbench.algebra.numbers.arithmetic import TooLarge, Undefined
    from workbench.algebra.numbers.balls import short_rational

    try:
        return short_rational(term, MAX_BITS)
    except Undefined as error:
        raise InputError(f"{shortened(to_text(term))} has no value: it holds {error}.") from None
    except TooLarge:
        raise InputError(f"{shortened(to_text(term))} is too large to work out exactly.") from None


def rational(text: str, name: str) -> Fraction:
    """The exact value of a constant such as 5%, 1/3 or 3^10."""
    if re.fullmatch(r"[0-9]{1,30}(\.[0-9]{1,30})?", text):  # most values: no need to load lark
        return Fraction(text)
    typed = f"{name}={shortened(text)}"
    with in_context(f"{typed} cannot be read. "):
        term = parse_term(text)
        value = constant(term)
    if value is not None:
        return value
    if set(names(term)) - {"e", "pi"}:
        raise InputError(f"{typed} must be a number.")
    raise InputError(f"{typed} must be a whole number, a decimal or a fraction.")


def whole(text: str, name: str, low: int = 0, high: int | None = None) -> int:
    value = rational(text, name)
    if value.denominator != 1 or value < low or (high is not None and value > high):
        allowed = f"of at least {low:,}" if high is None else f"from {low:,} to {high:,}"
        raise InputError(f"{name}={shortened(text)} must be a whole number {allowed}.")
    return int(value)


def probability(text: str, name: str) -> Fraction:
    value = rational(text, name)
    if not 0 < value < 1:
        raise InputError(
            f"{name}={shortened(text)} must lie strictly between 0 and 1, as 0.05 or 5% does."
        )
    return value


def list_items(text: str, are_whole: bool = True) -> list[str]:
    """The items of 2,3,5 or of [0.1; 0.2], and none if the text could be one number.

    So 1,000 is not a list, and nor is 0,5 where a fraction is allowed.
    """
    text = text.strip()
    if text[:1] + text[-1:] in ("[]", "{}"):
        text = text[1:-1]
    if re.fullmatch(THOUSANDS if are_whole else rf"{THOUSANDS}|\d+,\d+(e-?\d+|%)?", text):
        return []
    for separator in r";|,\s", ",":
        items = re.split(rf"(?:{separator})(?![^(]*\))", text)  # not the comma of max(a, b)
        if len(items) > 1 and ".." not in plain_characters(text):
            return [item.strip() for item in items]
    return []


def is_range(text: str) -> bool:
    return ".." in plain_characters(text)


def range_ends(text: str, name: str) -> list[str]:
    """The two ends of 1..4, 1...4 or 1…4, or else the one value."""
    ends = [end.strip() for end in re.split(r"\.{2,3}|…", text)]
    if len(ends) > 2 or not all(ends):
        raise InputError(f"{name}={shortened(text)} must be a number or a range such as 1..4.")
    return ends


def is_sweep(text: str, are_whole: bool = True) -> bool:
    return is_range(text) or bool(list_items(text, are_whole))


def sweep(text: str, name: str, low: int = 0, high: int | None = None) -> Sequence[int]:
    """The whole numbers that 1..4 or 2,3,5 stands for, or the one that 3 does."""
    if items := list_items(text):
        return sorted({whole(item, name, low, high) for item in items})
    ends = range_ends(text, name)
    first, last = (whole(end, name, low, high) for end in (ends[0], ends[-1]))
    if first > last:
        raise InputError(f"{name}={shortened(text)} is empty: put the smaller number first.")
    return range(first, last + 1)
