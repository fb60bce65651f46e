"""Finding a low point by trial, with Hooke and Jeeves's pattern search. It proves nothing.

It runs on balls and not on floats, so that it can place a minimum to 15 digits, and can follow
any function that the notation has.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

from workbench.algebra.calculus import roots
from workbench.algebra.intervals.scales import around
from workbench.algebra.numbers.arithmetic import Undefined, Unsettled
from workbench.algebra.numbers.evaluation import ball, is_true, rational
from workbench.algebra.signs import Context
from workbench.deadline import Deadline
from workbench.inequalities.implication.facts import domain_facts
from workbench.notation.symbols import Domain, symbols
from workbench.notation.tree import (
    Comparison,
    Formula,
    Operation,
    Term,
    conjuncts,
    joined,
    substitute,
)

Point = dict[str, Fraction]

FINEST = Fraction(1, 2**52)  # the last step, as a share of the value
FAR = Fraction(2**100)  # the search goes no farther, nor nearer an open end than 1/FAR
MOST_ROUNDS = 400
MOST_STARTS = 200
_DISTANCES = [Fraction(4) ** power for power in (0, -1, 1, -2, 2, -4, 4, 7, -7, 10)]


@dataclass(frozen=True)
class Landscape:
    term: Term
    box: Mapping[str, Domain]
    constraints: Formula  # besides the box

    def height(self, point: Point) -> Any:
        """A ball of no width, or None at a point that is not allowed, or is out of reach."""
        try:
            if not is_true(self.constraints, point):
                return None
            value = ball(self.term, point, 256)
        except (Undefined, Unsettled):
            return None
        is_sharp = value.rel_accuracy_bits() > 20 or value.rad() < 2.0**-100
        return value.mid() if value.is_finite() and is_sharp else None

    def lowest(self, deadline: Deadline) -> Point | None:
        """None if no allowed point is found."""
        return self._best([self._from_afar(deadline), *self._along_edges(deadline)])

    def _best(self, points: Sequence[Point | None]) -> Point | None:
        heights = [(point and self.height(point), place) for place, point in enumerate(points)]
        best = min((pair for pair in heights if pair[0] is not None), default=None)
        return None if best is None else points[best[1]]

    def _along_edges(self, deadline: Deadline) -> Iterator[Point]:
        """Steps in one unknown cannot follow an edge such as x + y = 1, so it is solved for one."""
        for fact in conjuncts(self.constraints):
            if isinstance(fact, Comparison) and "=" in fact.relation and len(symbols(fact)) > 1:
                name, gap = symbols(fact)[0], Operation("-", fact.left, fact.right)
                box = {other: domain for other, domain in self.box.items() if other != name}
                rest = [each for each in conjuncts(self.constraints) if each != fact]
                kept = joined("and", [*rest, *domain_facts(name, self.box[name])])
                for root in roots(gap, name, Context(self.box)):
                    edge = {name: root}
                    along = Landscape(substitute(self.term, edge), box, substitute(kept, edge))
                    point = along.lowest(deadline)
                    if point and (x := rational(root, point)) is not None:
                        yield {each: point.get(each, x) for each in self.box}

    def _from_afar(self, deadline: Deadline) -> Point | None:
        """From the best of a spread of starts."""
        rungs, rng = [_rungs(domain) for domain in self.box.values()], Random(0)
        spread = (tuple(map(rng.choice, rungs)) for _ in range(MOST_STARTS))
        chosen = product(*rungs) if len(rungs) < 3 else spread
        start = self._best([dict(zip(self.box, start, strict=True)) for start in chosen])
        return start and self.descended(start, deadline)

    def descended(self, point: Point, deadline: Deadline) -> Point:
        steps = {name: _power_near(abs(x) / 4 or Fraction(1, 4)) for name, x in point.items()}
        height, before = self.height(point), point
        for _ in range(MOST_ROUNDS):
            deadline.check()
            # Going on the way that has been gaining follows a narrow valley.
            ahead = {name: self._moved(name, x, x - before[name]) for name, x in point.items()}
            before = point
            for start in [ahead] * (ahead != point) + [point]:
                trial, lower = self._explored(start, steps)
                if lower is not None and lower < height:
                    point, height = trial, lower
                    break
            if point == before and all(self._is_fine(name, point, steps) for name in point):
                break
        return point

    def _explored(self, point: Point, steps: dict[str, Fraction]) -> tuple[Point, Any]:
        """After a try each way in each unknown. A step doubles if it gains, and else halves."""
        height = self.height(point)
        for name in point:
            step = max(steps[name], Fraction(1)) if self.box[name].whole else steps[name]
            steps[name] /= 2
            for way in (1, -1):
                trial = point | {name: self._moved(name, point[name], way * step)}
                lower = self.height(trial)
                if lower is not None and (height is None or lower < height):
                    point, height, steps[name] = trial, lower, 2 * step
                    break
        return point, height

    def _moved(self, name: str, x: Fraction, step: Fraction) -> Fraction:
        moved = max(-FAR, min(x + step, FAR))
        for end, is_open, inwards in self.box[name].ends:
            if end is not None and (moved - end) * inwards <= 0:
                gap = max(abs(x - end) / 16, 1 / FAR)
                return end + inwards * gap if is_open else end
        return Fraction(moved)

    def _is_fine(self, name: str, point: Point, steps: Mapping[str, Fraction]) -> bool:
        least = 1 if self.box[name].whole else FINEST * max(abs(point[name]), FINEST)
        return steps[name] < least


def _rungs(domain: Domain) -> list[Fraction]:
    """Values at many distances from each end, or from zero if there is none."""
    ends = [end for end in (domain.low, domain.high) if end is not None]
    near = around(domain, [Fraction(0), *_DISTANCES])
    inner = [ends[0] + (ends[-1] - ends[0]) * Fraction(i, 8) for i in range(8) if ends]
    values = (Fraction(x // 1 if domain.whole else x) for x in (*near, *inner))
    return list(filter(domain.contains, dict.fromkeys(values)))


def _power_near(value: Fraction) -> Fraction:
    return Fraction(2) ** (value.numerator.bit_length() - value.denominator.bit_length())
