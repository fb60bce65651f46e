"""What a spec allows a value to be: one thing, a list, or a range."""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from workbench.algebra.numbers.constants import rational
from workbench.errors import InputError
from workbench.marking.working.decimals import numerals
from workbench.notation.values import as_text

LONGEST_LIST = 1000
_END = r"[-+−]?[\d.][\d.%^e/,_+−-]*?"
_RANGE = re.compile(rf"({_END})\s*(?:\.{{2,3}}|…)\s*({_END})(?:,?\s+step\s*=?\s*(\S+))?", re.I)


@dataclass(frozen=True)
class Listed:
    texts: tuple[str, ...]

    @property
    def size(self) -> int:
        return len(self.texts)

    @property
    def extremes(self) -> tuple[str, ...]:
        return self.texts

    def __getitem__(self, index: int) -> str:
        return self.texts[index]


@dataclass(frozen=True)
class Range:
    first: Fraction
    step: Fraction
    size: int
    percent: bool

    @property
    def extremes(self) -> tuple[str, ...]:
        """Values that, if they are all allowed, show that the others are."""
        return self[0], self[min(1, self.size - 1)], self[self.size - 1]

    def __getitem__(self, index: int) -> str:
        value = self.first + index * self.step
        return f"{decimal(100 * value)}%" if self.percent else decimal(value)


Choices = Listed | Range


def read_choices(name: str, given: object) -> Choices:
    if not isinstance(given, list | tuple):
        text = _text(name, given)
        return _range(name, text) or Listed((text,))
    if not 0 < len(given) <= LONGEST_LIST:
        raise InputError(f"{name} must list from 1 to {LONGEST_LIST:,} values, not {len(given):,}.")
    texts = [_text(name, item) for item in given]
    if ranges := [text for text in texts if _RANGE.fullmatch(text)]:
        raise InputError(f'{name} has the range "{ranges[0]}" in a list. Give one or the other.')
    # 0.05 and 5% are one choice, or two papers could differ in spelling alone.
    distinct: dict[object, str] = {}
    for text in texts:
        distinct.setdefault(_meaning(text), text)
    return Listed(tuple(distinct.values()))


def decimal(value: Fraction) -> str:
    """0.05 for 1/20, but 1/3 for what has no short decimal."""
    if value.denominator == 1 or 10**12 % value.denominator:
        return as_text(value)
    digits = as_text(value * 10**12)
    return f"{Decimal(f'{digits}e-12'):f}".rstrip("0")


def _text(name: str, given: object) -> str:
    if not isinstance(given, str | int | float | Decimal | Fraction | range) or given == "":
        raise InputError(
            f'{name} must be a number, a text, a list of those, or a range such as "5..20".'
        )
    return as_text(given)


def _meaning(text: str) -> Fraction | str:
    try:
        return rational(text, "")
    except InputError:
        return text


def _range(name: str, text: str) -> Range | None:
    if not (match := _RANGE.fullmatch(text)):
        if re.match(rf"{_END}\s*(\.\.|…)", text):
            raise InputError(
                f'{name}="{text}" is not a range. Write one as "5..20" or "0.1..0.3 step 0.05".'
            )
        return None
    first, last = rational(match[1], name), rational(match[2], name)
    step = (
        rational(match[3], f"the step of {name}") if match[3] else _last_place(*match.group(1, 2))
    )
    if step <= 0:
        raise InputError(f'{name}="{text}" needs a positive step, as in "1/3..1 step 1/3".')
    if first > last:
        raise InputError(f'{name}="{text}" is empty: put the smaller number first.')
    return Range(first, step, (last - first) // step + 1, match[1].endswith("%"))


def _last_place(*ends: str) -> Fraction:
    """One in the last digit written: 0.01 for 0.10..0.20. Zero if that means nothing."""

    def unit(end: str) -> Fraction:
        if re.fullmatch(r"[-+]?\d*\.?\d+(e-\d+)?%?", end):
            return numerals(end)[0].unit
        return Fraction(rational(end, "").denominator == 1)

    return min(map(unit, ends))
