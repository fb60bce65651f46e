"""A term with symbolic sizes, multiplied out into weights times features.

weight   a factor that holds no input
feature  a factor that holds inputs, but no parameter
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from workbench.algebra.numbers.constants import constant
from workbench.capacity.reading.view import NotApplicable
from workbench.capacity.sizes.facts import requirements
from workbench.capacity.sizes.ranges import ONE, Range, Ranges, members, mentions, product, total
from workbench.notation import tree
from workbench.notation.tree import (
    TWO,
    BigOperator,
    Call,
    Comparison,
    Name,
    Operation,
    Term,
    substitute,
)

MOST_SUMMANDS = 200
HIGHEST_POWER = 4


@dataclass(frozen=True)
class Summand:
    """The product of all its factors, summed over `ranges`. Its sign is not kept."""

    ranges: Ranges = ()
    weights: tuple[Term, ...] = ()
    features: tuple[Term, ...] = ()

    def __mul__(self, other: "Summand") -> "Summand":
        return Summand(
            self.ranges + other.ranges, self.weights + other.weights, self.features + other.features
        )


@dataclass(frozen=True)
class Features:
    """One feature for each choice of the indices."""

    feature: Term
    ranges: Ranges = ()

    def varies_with(self, outer: Range) -> bool:
        own = tree.names(self.feature, frozenset(each.index for each in self.ranges))
        return outer.index in own or any(
            mentions(e, [outer.index]) for e in _ends(list(self.ranges))
        )


class Reader:
    def __init__(self, inputs: Collection[str], parameters: Collection[str]) -> None:
        self.inputs, self.parameters = inputs, parameters
        self._indices = (f"#i{number}" for number in count())

    def is_feature(self, term: Term) -> bool:
        return not mentions(term, self.parameters)

    def summands(self, term: Term) -> list[Summand]:
        if not mentions(term, self.inputs):
            return [Summand(weights=(term,))] * (constant(term) != 0)
        if self.is_feature(term):
            return [Summand(features=(term,))]
        match term:
            case tree.Negative(operand):
                return self.summands(operand)
            case Operation("+" | "-", left, right):
                return self.summands(left) + self.summands(right)
            case Operation("*", left, right):
                return self._product(left, right)
            case Operation("/", left, right) if self.is_feature(right) or not mentions(
                right, self.inputs
            ):
                return self._product(left, Operation("/", ONE, right))
            case Operation("^", base, tree.Number(power)) if power in range(1, HIGHEST_POWER + 1):
                rest = Operation("^", base, tree.Number(power - 1))
                return self._product(base, rest) if power > 1 else self.summands(base)
            case BigOperator("sum"):
                own = tree.with_index(term, next(self._indices))
                if mentions(Operation("-", own.high, own.low), [*self.inputs, *self.parameters]):
                    raise NotApplicable
                return [Summand((Range.of(own),)) * each for each in self.summands(own.body)]
        raise NotApplicable

    def _product(self, left: Term, right: Term) -> list[Summand]:
        if not (first := self.summands(left)):
            self.summands(right)  # 0*sqrt(x - a) is not 0: where it is defined depends on a.
        # Each pair needs indices of its own, so the right side is read afresh.
        found = [a * b for a in first for b in self.summands(right)]
        if len(found) > MOST_SUMMANDS:
            raise NotApplicable
        return found

    def span(self, test: Comparison, with_fixed: bool = False) -> list[Features]:
        """Features of which every hypothesis tests a combination, plus one fixed function.

        The constant feature stands in for a hypothesis that is undefined, and so always false.
        """
        difference, is_partial = self.difference(test)
        if is_partial and test.relation in ("==", "!="):
            raise NotApplicable
        found = [
            family(each)
            for each in self.summands(difference)
            if with_fixed or any(mentions(weight, self.parameters) for weight in each.weights)
        ]
        return list(dict.fromkeys([*found, *[Features(ONE)] * is_partial]))

    def difference(self, test: Comparison) -> tuple[Term, bool]:
        """A term with the sign of left minus right; and whether some hypotheses are constant."""
        sides, is_partial = [test.left, test.right], False
        for near, far in (0, 1), (1, 0):
            match sides[near]:
                case Call("sqrt", (BigOperator("sum", Operation("^", _, power)) as squares,)) if (
                    power == TWO and not mentions(sides[far], self.inputs)
                ):
                    sides[near], sides[far] = squares, Operation("^", sides[far], TWO)
                    is_partial = True  # The far side may be negative.
        difference = Operation("-", *sides)
        needs = (need for need in requirements(difference) if mentions(need, self.parameters))
        return difference, is_partial or any(needs)


def family(summand: Summand) -> Features:
    """A feature is summed over each index that its weight does not depend on."""
    feature, weight = product(summand.features), product(summand.weights)
    ranges = list(summand.ranges)
    if any(mentions(Operation("-", r.high, r.low), [q.index for q in ranges]) for r in ranges):
        return _lettered(feature, ranges)
    for own in summand.ranges[::-1]:
        if not (mentions(feature, [own.index]) and mentions(weight, [own.index])):
            ranges.remove(own)
            if mentions(feature, [own.index]):
                feature = BigOperator("sum", feature, own.index, own.low, own.high)
    return _lettered(feature, halved(summand) if len(ranges) == len(summand.ranges) else ranges)


def halved(summand: Summand) -> list[Range]:
    """x_i*x_j is x_j*x_i, so j can start at i."""
    factors, ranges = summand.features, list(summand.ranges)
    if len(ranges) != 2 or replace(ranges[0], index="") != replace(ranges[1], index=""):
        return ranges
    first, second = (Name(each.index) for each in ranges)
    mirrored = (substitute(f, {first.name: second, second.name: first}) for f in factors)
    is_symmetric = sorted(map(repr, mirrored)) == sorted(map(repr, factors))
    return [ranges[0], replace(ranges[1], low=first)] if is_symmetric else ranges


def _lettered(feature: Term, ranges: list[Range]) -> Features:
    """With indices that a reader knows, so that equal families also look equal."""
    taken = {letter for end in (feature, *_ends(ranges)) for letter in tree.letters(end)}
    letters: dict[str, Term] = {}
    for own in ranges:
        letters[own.index] = Name(letter := tree.fresh_index(taken))
        taken.add(letter)

    def renamed(term: Term) -> Term:
        def rebound(node: Any) -> Any:
            if not (isinstance(node, BigOperator) and node.index.startswith("#")):
                return node
            return tree.with_index(node, tree.fresh_index(taken | tree.letters(node.body)))

        return tree.rewrite(substitute(term, letters), rebound)

    own_ranges = (
        Range(tree.names(letters[r.index])[0], renamed(r.low), renamed(r.high)) for r in ranges
    )
    return Features(renamed(feature), tuple(own_ranges))


def _ends(ranges: list[Range]) -> Iterator[Term]:
    return (end for each in ranges for end in (each.low, each.high))


def rank(span: Collection[Features]) -> Term:
    return total(members(each.ranges) for each in span)
