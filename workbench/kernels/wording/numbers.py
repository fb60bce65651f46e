"""Exact numbers and vectors, for a reader and for JSON."""

import math
from collections.abc import Sequence

from workbench.algebra.numbers import evaluation as numbers
from workbench.algebra.numbers.rounding import Rounding, value_of
from workbench.document.model import Math, Text
from workbench.document.prose import maths, related, roughly
from workbench.kernels.gram import folded
from workbench.notation.parser import parse_term
from workbench.notation.symbols import symbols
from workbench.notation.tree import Number, Term

LONGEST = 16  # characters of an exact number that is worth showing
MOST_ENTRIES = 12


def json_real(term: Term) -> float | str:
    """Text, if a double cannot hold it."""
    if isinstance(term, Number) and abs(term.value) < 10**300:
        value = float(term.value)
    else:
        value = numbers.as_float(term) if numbers.sign(term) else 0.0
    if not math.isfinite(value) or (value == 0 and numbers.sign(term)):
        return value_of(term, {}, Rounding.NEAREST).rounded(15)
    return int(value) if value.is_integer() and abs(value) <= 2**53 else value


def decimal(term: Term, rounding: Rounding = Rounding.NEAREST) -> Term:
    """To four figures."""
    digits = value_of(term, {}, rounding).rounded(4) if numbers.sign(term) else "0"
    return folded(parse_term(digits))


def is_brief(term: Term, is_exact: bool = True) -> bool:
    return (
        bool(symbols(term))
        or term == decimal(term)
        or (is_exact and len(maths(term).plain) <= LONGEST)
    )


def brief(term: Term, is_exact: bool = True) -> Math:
    """Exact if that is short, and otherwise rounded."""
    if is_brief(term, is_exact):
        return maths(term)
    return roughly(maths(decimal(term)))


def equals(name: str | Math, term: Term, is_exact: bool = True) -> Math:
    """As in γ = √2 ≈ 1.414. A `name` that is text is one of our own formulas."""
    shown = maths(name) if isinstance(name, str) else name
    exact, is_decimal = maths(term), term == decimal(term)
    if not is_decimal and is_exact and len(exact.plain) <= 2 * LONGEST:
        shown = named(shown, exact)
        is_decimal = isinstance(term, Number) and 10**8 % term.value.denominator == 0
        if is_decimal:
            return shown
    return related(shown, "=" if is_decimal else "≈", maths(decimal(term)))


def vector(entries: Sequence[Term | Math], most: int = MOST_ENTRIES) -> Math:
    shown = [each if isinstance(each, Math) else brief(each) for each in entries[:most]]
    shown += [Math(r"\dots", "…")] * (len(entries) > most)
    latex, plain = (", ".join(getattr(each, form) for each in shown) for form in ("latex", "plain"))
    return Math(f"({latex})", f"({plain})")


def point(coordinates: Sequence[Term]) -> Text:
    return brief(coordinates[0]) if len(coordinates) == 1 else vector(coordinates)


def named(name: str | Math, value: Math) -> Math:
    return related(maths(name) if isinstance(name, str) else name, "=", value)
