"""The search for numbers at which one line holds and another fails.

Each probe fixes all symbols but one, and closes in along that one on the edge of the region where
the first line holds. A point is returned only once exact or ball arithmetic has decided both lines.
"""

import math
import random
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice, pairwise, product

from workbench.algebra.intervals.scales import around
from workbench.algebra.numbers import evaluation as numbers
from workbench.algebra.numbers.arithmetic import Undefined, Unsettled
from workbench.algebra.numbers.balls import compared
from workbench.algebra.signs import Context
from workbench.deadline import Deadline
from workbench.errors import InputError
from workbench.inequalities.rearranging.isolation import isolate
from workbench.notation.precision import precision
from workbench.notation.symbols import ROLES, symbols
from workbench.notation.tree import (
    BigOperator,
    Call,
    Comparison,
    Connective,
    Formula,
    Name,
    Node,
    Number,
    Term,
    substitute,
    walk,
)

Point = Mapping[str, Term]

SHARES = ("0.01", "0.05", "0.1", "0.25", "0.4", "0.5", "0.75", "0.9", "0.99")
SIZES = ("1", "2", "3", "5", "10", "20", "100", "1000", "1e4", "1e6", "1e9", "1e15", "1e30")
LADDER = tuple(map(Fraction, ("0", "1e-12", "1e-6", "0.001", *SHARES, "0.9999", *SIZES)))
HALVINGS = 60
MOST_TERMS = 100  # of a sum, which is worked out at every point


class Search:
    """For a point of the domain at which all of `holding` hold and, if given, `failing` fails."""

    def __init__(
        self,
        holding: Sequence[Comparison],
        failing: Sequence[Comparison],
        context: Context,
        deadline: Deadline,
    ) -> None:
        self.holding, self.failing = holding, failing
        self.context, self.deadline = context, deadline
        self._everything = Connective("and", (*holding, *failing, *context.facts))
        self.names = symbols(self._everything)
        self._ladders = {name: self._ladder(name) for name in self.names}
        self._bases = self._base_points()

    def run(self, rounds: int, first: str | None = None) -> Point | None:
        """Carry on from where the last run stopped. The probes along `first` come first."""
        if not self.names:
            return {} if self._verdicts({}) == (True, False) else None
        order = sorted(self.names, key=lambda name: name != first)
        for _ in range(rounds if len(order) > 1 else 1):
            base = next(self._bases)
            for name in order:
                if point := self._probe(base, name):
                    return point
        return None

    def among(self, name: str, marks: Sequence[Fraction]) -> Point | None:
        """With one symbol: a point at one of the marks, beside one, or between two."""
        domain = self.context.domain(name)
        values = sorted({*marks, *self._ladders[name]})
        between = [_short_between(*ends, domain.whole) for ends in pairwise(values)]
        for value in (*between, *marks, *(mark + step for mark in marks for step in (-1, 1))):
            if value is not None and domain.contains(value):
                point = {name: Number(value)}
                if self._verdicts(point, exactly=True) == (True, False):
                    return point
        return None

    def astride(self, first: str | None, count: int) -> list[tuple[Point, Point]]:
        """Pairs of near points, at the first of which the lines hold and at the second not."""
        pairs: list[tuple[Point, Point]] = []
        order = sorted(self.names, key=lambda name: name != first)
        for base, name in product(islice(self._base_points(), 3 * count), order):
            if pair := self._straddle(base, name):
                pairs.append(pair)
            if len(pairs) == min(count, len(order) ** 2):
                break
        return pairs

    def _straddle(self, base: Point, name: str) -> tuple[Point, Point] | None:
        def holds(value: Fraction) -> bool | None:
            return self._verdicts({**base, name: Number(value)})[0]

        seen = {rung: holds(rung) for rung in self._ladders[name]}
        for low, high in pairwise(seen):
            if {seen[low], seen[high]} == {True, False}:
                ends = {seen[low]: low, seen[high]: high}
                for _ in range(HALVINGS // 3):
                    whole = self.context.domain(name).whole
                    if (middle := _short_between(ends[True], ends[False], whole)) is not None:
                        ends[holds(middle)] = middle
                return {**base, name: Number(ends[True])}, {**base, name: Number(ends[False])}
        return None

    def on_the_edge(self) -> Point | None:
        """A point at which the sides of a line are exactly equal, which no probe would hit."""
        bases = self._base_points()
        for base in (next(bases) for _ in range(4)):
            for claim in (*self.holding, *self.failing):
                for name in symbols(claim):
                    self.deadline.check()
                    value = self._edge(claim, name, base)
                    point = {**base, name: value} if value else base
                    if self._verdicts(point, exactly=True) == (True, False):
                        return point
        return None

    def _edge(self, claim: Comparison, name: str, base: Point) -> Term | None:
        others = {other: value for other, value in base.items() if other != name}
        try:
            context = Context(self.context.domains, others, self.context.facts)
            formula = isolate(claim, name, context).formula
            if formula is None or formula.left != Name(name):
                return None
            value = substitute(formula.right, others)
            exact = numbers.rational(value)
        except (InputError, Undefined):
            return None
        domain = self.context.domain(name)
        if exact is not None:
            return Number(exact) if domain.contains(exact) else None
        ball = numbers.ball(value)
        above = domain.low is None or ball > numbers.ball(Number(domain.low))
        below = domain.high is None or ball < numbers.ball(Number(domain.high))
        return value if above and below and not domain.whole else None

    def _ladder(self, name: str) -> list[Fraction]:
        domain = self.context.domain(name)
        marks = {part.value for part in walk(self._everything) if isinstance(part, Number)}
        rungs = {*LADDER, *(marks if len(self.names) == 1 else ())}
        ends = [end for end in (domain.low, domain.high) if end is not None]
        rungs.update(around(domain, LADDER[:2]))
        if len(ends) == 2:
            rungs |= {ends[0] + (ends[1] - ends[0]) * Fraction(share) for share in SHARES}
        if domain.low is None or domain.low < 0:
            rungs |= {-rung for rung in rungs}
        ladder = sorted(rung for rung in rungs if domain.contains(rung))
        if any(name in symbols(count) for count in _term_counts(self._everything)):
            return [rung for rung in ladder if rung <= MOST_TERMS] or ladder[:1]
        return ladder

    def _most_usual(self, name: str, rungs: Sequence[Fraction]) -> Fraction:
        ladder = self._ladders[name]
        usual = bisect_left(ladder, ROLES[name].typical if name in ROLES else Fraction(1, 4))
        return min(rungs, key=lambda rung: abs(ladder.index(rung) - usual))

    def _base_points(self) -> Iterator[dict[str, Term]]:
        """Numbers such as a textbook would use, then any from the ladders."""
        yield {name: Number(self._most_usual(name, self._ladders[name])) for name in self.names}
        chance = random.Random(0)
        modest = {
            name: [rung for rung in ladder if rung == 0 or 1e-3 <= abs(rung) <= 1e4] or ladder
            for name, ladder in self._ladders.items()
        }
        while True:
            for ladders in modest, modest, self._ladders:
                yield {name: Number(chance.choice(ladder)) for name, ladder in ladders.items()}

    def _probe(self, base: Point, name: str) -> Point | None:
        def at(value: Fraction) -> Point:
            return {**base, name: Number(value)}

        seen = {rung: self._verdicts(at(rung)) for rung in self._ladders[name]}
        if found := [rung for rung in seen if seen[rung] == (True, False)]:
            return at(self._most_usual(name, found))
        for ends in pairwise(seen):
            inside, outside = ends if seen[ends[0]][0] else ends[::-1]
            if not seen[inside][0] or seen[outside][0] or seen[outside][1]:
                continue
            for _ in range(HALVINGS):
                middle = _short_between(inside, outside, self.context.domain(name).whole)
                if middle is None:
                    break
                match self._verdicts(at(middle)):
                    case True, False:
                        return at(middle)
                    case True, _:
                        inside = middle
                    case _, True:
                        break
                    case _:
                        outside = middle
        return None

    def _verdicts(self, point: Point, exactly: bool = False) -> tuple[bool | None, bool | None]:
        """Whether each side holds. None outside the domain, or where it cannot be told."""
        self.deadline.check()
        if not truth(self.context.facts, point, exactly):
            return None, None
        failing = truth(self.failing, point, exactly) if self.failing else False
        return truth(self.holding, point, exactly), failing


def _term_counts(node: Node) -> Iterator[Term]:
    for part in walk(node):
        match part:
            case BigOperator(high=count) | Call("binomcdf", (count, *_)):
                yield count


def truth(formulas: Sequence[Formula], point: Point, exactly: bool = False) -> bool | None:
    try:
        if exactly or not all(isinstance(formula, Comparison) for formula in formulas):
            return numbers.holds(Connective("and", tuple(formulas)), point)
        # One precision, and no algebra on ties: a probe moves on sooner than that would finish.
        with precision(numbers.PRECISIONS[0]):
            found = [compared(claim, point) for claim in formulas]  # type: ignore[arg-type]
        return None if None in found else all(found)
    except (Undefined, Unsettled):
        return None


def _short_between(one: Fraction, other: Fraction, whole: bool) -> Fraction | None:
    """A number of few digits, well inside the interval."""
    low, high = sorted((one, other))
    if whole and high - low < 2:
        return None
    if low > 0 and high > 50 * low:
        return Fraction(10) ** round((_digits(low) + _digits(high)) / 2)
    unit = Fraction(10) ** math.floor(_digits((high - low) / 2))
    return round((low + high) / 2 / unit) * unit


def _digits(value: Fraction) -> float:
    return math.log10(value.numerator) - math.log10(value.denominator)
