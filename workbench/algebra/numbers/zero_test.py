"""The one zero test: proving that a term is exactly zero, which no ball can do.

A constant is tried first as an algebraic number, by flint alone, and then by the laws of
logarithms. False means only that no proof was found. For a term with symbols, see `calculus`.
"""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

from workbench.algebra.numbers.algebraic import rational_value
from workbench.algebra.numbers.arithmetic import Undefined
from workbench.algebra.numbers.balls import PRECISIONS, ball, rational
from workbench.algebra.numbers.expansion import expand
from workbench.algebra.terms import ZERO, Summand, summands, total
from workbench.errors import InputError
from workbench.notation.definitions import has_jumps, row, unfolded
from workbench.notation.symbols import symbols
from workbench.notation.tree import (
    BigOperator,
    Call,
    Comparison,
    Number,
    Operation,
    Term,
    map_children,
)

BITS = PRECISIONS[2]
LARGEST_TIE = 2**1024
SHORT_SUM = 30


def vanishes(term: Term) -> bool:
    """For a constant that is defined."""
    if (value := rational_value(term)) is not None:
        return value == 0
    from workbench.algebra.numbers.logarithms import cancels

    return cancels(term)


def untied(term: Term) -> Term:
    """The same constant, written as a whole number if it is one, and likewise its arguments.

    Functions jump or end at whole numbers, so those are the only ties that matter.
    """
    term = _with_parts_untied(term)
    with suppress(Undefined):
        value = ball(term, bits=BITS)
        if not value.is_finite() or rational(term) is not None:
            return term
        if 0 in value:
            term = _regrouped(term)
            return ZERO if 0 in ball(term, bits=BITS) and vanishes(term) else term
        # flint aborts the process if it is asked about a value as small as exp(-exp(100)).
        if 1 / 2 < abs(value) < LARGEST_TIE and (near := value.unique_fmpz()) is not None:
            whole = Number(Fraction(int(near)))
            return whole if vanishes(Operation("-", term, whole)) else term
    return term


def _with_parts_untied(node: Any) -> Any:
    match node:
        case Comparison(relation, left, right):
            return Comparison(relation, untied(Operation("-", left, right)), ZERO)
        case Call() if row(node).jumps and (definition := unfolded(node)) is not None:
            return _with_parts_untied(definition)
        case Call() | Operation("/" | "^"):
            return map_children(node, untied)
        case BigOperator():
            node = replace(node, low=untied(node.low), high=untied(node.high))
            is_short = ball(Operation("-", node.high, node.low)) < SHORT_SUM
            if is_short or has_jumps(node.body):
                with suppress(InputError):  # too long to write out
                    if not isinstance(written := expand(node), BigOperator):
                        return _with_parts_untied(written)
            return node
    return map_children(node, _with_parts_untied)


def _regrouped(term: Term) -> Term:
    """With its rational summands added first, so that 5 - (5 + exp(-10^6)) shows its sign."""
    if not (isinstance(term, Operation) and term.operator in "+-"):
        return term
    others, exact = rational_apart(term)
    return total([*others, (1, Number(exact))] if exact else others)


def rational_apart(term: Term) -> tuple[list[Summand], Fraction]:
    """The summands that are not plainly rational, and the total of those that are."""
    parts = [(s, part, None if symbols(part) else rational(part)) for s, part in summands(term)]
    exact = sum((sign * value for sign, _, value in parts if value is not None), Fraction(0))
    return [(sign, part) for sign, part, value in parts if value is None], exact
