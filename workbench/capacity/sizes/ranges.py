"""Index ranges with symbolic ends, and small tools for building formulas about them."""

import contextlib
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

from workbench.algebra.numbers.arithmetic import Undefined, Unsettled
from workbench.algebra.numbers.constants import constant
from workbench.algebra.numbers.evaluation import is_true, rational
from workbench.algebra.terms import add, factors, multiply, number, summands
from workbench.algebra.terms import product as terms_product
from workbench.notation.tree import (
    ONE,
    ZERO,
    Binder,
    Call,
    Comparison,
    Connective,
    Formula,
    InRange,
    Name,
    Negative,
    Node,
    Not,
    Quantifier,
    Term,
    joined,
    names,
)
from workbench.proof.kernel import require


@dataclass(frozen=True)
class Range:
    """`index` runs over the whole numbers from `low` to `high`."""

    index: str
    low: Term
    high: Term

    @classmethod
    def of(cls, binder: Binder) -> "Range":
        return cls(binder.index, binder.low, binder.high)

    @property
    def length(self) -> Term:
        """Negative if the ends are the wrong way round, which `in_order` rules out."""
        return total([self.high, Negative(self.low), ONE])

    def holds(self, value: Term | None = None) -> Formula:
        return InRange(value or Name(self.index), self.low, self.high)


Ranges = tuple[Range, ...]


def for_all(ranges: Sequence[Range], body: Formula) -> Formula:
    for each in reversed(ranges):
        body = Quantifier("all", body, each.index, each.low, each.high)
    return body


def for_some(ranges: Sequence[Range], body: Formula) -> Formula:
    return Not(for_all(ranges, Not(body)))


def in_order(ranges: Sequence[Range]) -> Formula:
    """The condition under which `members` is right."""
    each = (for_all(ranges[:n], at_least(own.length, ZERO)) for n, own in enumerate(ranges))
    ends = (for_all(ranges[:n], is_whole(own.low, own.high)) for n, own in enumerate(ranges))
    return joined("and", (*each, *ends))


def members(ranges: Sequence[Range]) -> Term:
    """How many tuples of indices there are. One range may start or end at the index before it."""
    if len(ranges) == 2 and (ranges[1].low, ranges[1].high) in (
        (Name(ranges[0].index), ranges[0].high),
        (ranges[0].low, Name(ranges[0].index)),
    ):
        return product([number(Fraction(1, 2)), ranges[0].length, add(ranges[0].length, ONE)])
    count = product(each.length for each in ranges)
    ends = [end for each in ranges for end in (each.low, each.high)]
    require(
        not any(mentions(end, [each.index for each in ranges]) for end in ends),
        "One range depends on another's index.",
    )
    return count


def total(terms: Iterable[Term]) -> Term:
    """With like terms collected, and the constant last."""
    scales: dict[tuple[Any, ...], Fraction] = defaultdict(Fraction)
    pending = [(Fraction(sign), part) for term in terms for sign, part in summands(term)]
    for times, part in pending:
        scale, rest = factors(part)
        inner = summands(rest[0][0]) if len(rest) == 1 and rest[0][1] == 1 else []
        if len(inner) > 1 and len(pending) > 1:
            pending += [(times * scale * sign, each) for sign, each in inner]
        else:
            scales[tuple(rest)] += times * scale
    parts = (
        terms_product(scales[rest], rest) for rest in sorted(scales, key=lambda rest: not rest)
    )
    return reduce(add, parts, number(0))


def product(terms: Iterable[Term]) -> Term:
    return reduce(multiply, terms, number(1))


def folded(function: str, *arguments: Term) -> Term:
    """The call, or its value if that is a plain number."""
    if function in ("max", "min") and len(arguments := tuple(dict.fromkeys(arguments))) == 1:
        return arguments[0]
    call = Call(function, arguments)
    return call if (value := constant(call)) is None else number(value)


def at_least(left: Term, right: Term) -> Formula:
    return Comparison(">=", left, right)


def equal(left: Term, right: Term) -> Formula:
    return Comparison("==", left, right)


def differ(one: Formula, other: Formula) -> Formula:
    return Connective("xor", (one, other))


def is_whole(*terms: Term) -> Formula:
    return joined("and", (equal(term, Call("floor", (term,))) for term in terms))


def mentions(node: Node, wanted: Iterable[Any]) -> bool:
    return not set(wanted).isdisjoint(names(node))


def rounded(way: str, term: Term, sizes: Mapping[str, int]) -> int | None:
    """Its floor or its ceiling at these sizes. None if it has no value, or too large a one."""
    with contextlib.suppress(Undefined, Unsettled):
        value = rational(Call(way, (term,)), exact(sizes))
        return None if value is None else int(value)
    return None


def values_at(
    term: Term | None, samples: Iterable[Mapping[str, int]], unknown: float = math.inf
) -> list[float]:
    """Rounded down. `unknown` stands in where there is no term, or it cannot be worked out."""
    found = (term and rounded("floor", term, sizes) for sizes in samples)
    return [value if isinstance(value, int) else unknown for value in found]


def is_met(fact: Formula, sizes: Mapping[str, int]) -> bool | None:
    """None if that cannot be worked out."""
    with contextlib.suppress(Unsettled):
        return is_true(fact, exact(sizes))
    return None


def exact(sizes: Mapping[str, int]) -> dict[str, Fraction]:
    return {size: Fraction(value) for size, value in sizes.items()}
