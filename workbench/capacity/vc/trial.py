"""A construction worked out at one size: its points, its parameters, and where it goes wrong.

This only finds faults and examples. That it finds no fault proves nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

from workbench.algebra.numbers.arithmetic import Undefined, Unsettled
from workbench.algebra.numbers.evaluation import is_true, rational
from workbench.algebra.terms import number
from workbench.capacity.rules.recipe import Recipe
from workbench.capacity.sizes.definitions import Definition
from workbench.capacity.sizes.ranges import Ranges, exact, rounded
from workbench.capacity.sizes.reading import formula_of, shape
from workbench.capacity.sizes.statement import Sizes
from workbench.classes.kinds import Labelling, Point
from workbench.deadline import Deadline
from workbench.notation import tree
from workbench.notation.indices import member_name, substitute_family
from workbench.notation.parser import parse_term
from workbench.notation.tree import Term, joined, substitute

ALL_LABELLINGS = 5  # Up to this many points, every labelling is tried.
SAMPLED = 12
PLACE, DIGIT = parse_term("p*n + i - a"), parse_term("2*mod(floor(n/2^p), 2) - 1")


@dataclass(frozen=True)
class Fault:
    """The parameters are not allowed; or else a point is not, or gets the wrong label."""

    sizes: Sizes
    labelling: Labelling
    place: int | None = None
    is_outside: bool = False


class Trial:
    def __init__(self, rule: Recipe, sizes: Sizes) -> None:
        self.rule, self.sizes = rule, sizes
        self.indices = self._members(rule.over)

    def points(self) -> tuple[Point, ...]:
        return tuple(self.point(place) for place in range(len(self.indices)))

    def point(self, place: int) -> Point:
        by_stem = {each.stem: each for each in self.rule.points}
        own = (self._values(by_stem[stem], self.at(place)) for stem in self.rule.sized.inputs)
        return tuple(value for values in own for value in values.values())

    def hypothesis(self, labelling: Labelling) -> dict[str, Term]:
        own = (
            Definition(each.stem, each.indices, self._labelled(each.value, labelling))
            for each in self.rule.parameters
        )
        return {
            name: value for each in own for name, value in self._values(each, self.sizes).items()
        }

    def fault(self, deadline: Deadline, among: Sequence[int] | None = None) -> Fault | None:
        rule, places = self.rule, range(len(self.indices)) if among is None else among
        inside, allowed = rule.allowed(rule.points), rule.allowed(rule.parameters)
        outcome = rule.filled(formula_of(rule.sized))
        for place in places:
            if not is_true(inside, exact(self.at(place))):
                return Fault(self.sizes, 0, place, is_outside=True)
        for labelling in self.labellings():
            if not is_true(self._labelled(allowed, labelling), exact(self.sizes)):
                return Fault(self.sizes, labelling)
            test = self._labelled(outcome, labelling)
            for place in places:
                deadline.check()
                if is_true(test, exact(self.at(place))) != labelling >> place & 1:
                    return Fault(self.sizes, labelling, place)
        return None

    def labellings(self) -> list[Labelling]:
        size = len(self.indices)
        if size <= ALL_LABELLINGS:
            return list(range(2**size))
        rng, everything = Random(0), 2**size - 1
        plain = 0, everything, everything // 3, everything - everything // 3
        return [*plain, *(rng.getrandbits(size) for _ in range(SAMPLED))]

    def at(self, place: int) -> Sizes:
        own = zip(self.rule.over, self.indices[place], strict=True)
        return {**self.sizes, **{each.index: value for each, value in own}}

    def _labelled(self, node: Any, labelling: Labelling) -> Any:
        """A label that belongs to no point is -1."""
        if not self.indices:
            return substitute_family(node, self.rule.label, lambda *_: number(-1))

        def label(*indices: Term) -> Term:
            place: Term = number(0)
            ends = list(zip(indices, self.indices[0], self.indices[-1], strict=True))
            for index, low, high in ends:
                place = substitute(
                    PLACE, {"p": place, "n": number(high - low + 1), "i": index, "a": number(low)}
                )
            inside = joined("and", (tree.InRange(i, number(a), number(b)) for i, a, b in ends))
            digit = substitute(DIGIT, {"n": tree.Number(Fraction(labelling)), "p": place})
            return tree.Piecewise(inside, digit, number(-1))

        return substitute_family(node, self.rule.label, label)

    def _members(self, ranges: Ranges) -> list[tuple[int, ...]]:
        ends = [
            (rounded("ceil", r.low, self.sizes), rounded("floor", r.high, self.sizes))
            for r in ranges
        ]
        return list(
            product(*(range(low or 0, (-1 if high is None else high) + 1) for low, high in ends))
        )

    def _values(self, definition: Definition, known: Sizes) -> dict[str, Term]:
        found = {}
        for indices in self._members(shape(self.rule.sized, definition.stem)):
            term = definition.at(*map(number, indices))
            term = substitute(term, {name: number(value) for name, value in known.items()})
            found[member_name(definition.stem, indices) if indices else definition.stem] = (
                _worked_out(term)
            )
        return found


def _worked_out(term: Term) -> Term:
    try:
        value = rational(term)
    except (Undefined, Unsettled):
        value = None
    if value is not None:
        return tree.Number(value)
    return tree.map_children(
        term, lambda part: _worked_out(part) if isinstance(part, Term) else part
    )
