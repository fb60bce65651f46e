"""An answer as one of the given values runs over a range."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from flint import arb

from workbench.algebra.numbers import evaluation as numbers
from workbench.algebra.numbers.arithmetic import Undefined, Unsettled
from workbench.algebra.numbers.rounding import Value
from workbench.algebra.terms import number
from workbench.bounds.problem import Problem
from workbench.bounds.solution import Solution, solve_problem
from workbench.deadline import Deadline
from workbench.errors import InputError
from workbench.notation.tree import SIGNS, Operation

POINTS = 36
SKETCHED = 0.004  # Across a range this narrow, for its size, a line is as good as a curve.
# The first two digits of the points in each decade, from many to few.
LEADS = (
    (10, 12, 15, 20, 25, 30, 40, 50, 60, 70, 80, 90),
    (10, 15, 20, 30, 50, 70),
    (10, 20, 50),
    (10, 30),
)


@dataclass(frozen=True)
class Curve:
    label: str
    along: str
    symbol: str
    points: tuple[Fraction, ...]
    solutions: tuple[Solution | None, ...]  # None where the bound is not valid, or only sketched
    sketch: tuple[float, ...] = ()

    @property
    def x(self) -> tuple[float, ...]:
        return tuple(float(Value(point)) for point in self.points)

    @property
    def y(self) -> tuple[float, ...]:
        return self.sketch or tuple(map(_height, self.solutions))


def _height(solution: Solution | None) -> float:
    """nan if there is no number, or none that a float can hold."""
    value = float(solution.value) if solution and solution.value else math.nan
    return value if math.isfinite(value) else math.nan


def spaced(low: Fraction, high: Fraction, whole: bool) -> tuple[Fraction, ...]:
    """Both ends, and round numbers between: evenly, or in proportion if the range is a wide one."""
    if low > 0 and high >= 10 * low:
        first, last = _decade(low), _decade(high)
        leads = next((each for each in LEADS if len(each) * (last - first) <= POINTS), (10,))
        decades = range(first, last + 1, 1 + (last - first) // POINTS)
        inner = [lead * Fraction(10) ** (decade - 1) for decade in decades for lead in leads]
    else:
        unit = Fraction(10) ** _decade((high - low) / POINTS)
        step = next(s for s in (unit, 2 * unit, 5 * unit, 10 * unit) if high - low <= POINTS * s)
        inner = [i * step for i in range(math.ceil(low / step), math.floor(high / step) + 1)]
    kept = (x for x in inner if low < x < high and (x.denominator == 1 or not whole))
    return (low, *kept, high)


def _decade(value: Fraction) -> int:
    return math.floor(math.log10(value.numerator) - math.log10(value.denominator))


def curve(
    problem: Problem,
    along: str,
    points: Sequence[Fraction] | None = None,
    deadline: Deadline | None = None,
    *,
    is_exact: bool = False,
) -> Curve:
    """Without `points`, from a tenth of the symbol's value to ten times it, within its domain.

    Unless it `is_exact`, it is only for drawing: the two ends are solved, and each other
    point is looked for between its neighbours, which is far quicker.
    """
    assert problem.unknown is not None
    deadline = deadline or Deadline()
    points = _around(problem, along) if points is None else points
    solutions: list[Solution | None] = [None] * len(points)
    y = [math.nan] * len(points)

    def solve(i: int) -> None:
        deadline.check()
        with suppress(InputError):
            there = problem.at(along, number(points[i]))
            solutions[i] = solve_problem(there, deadline, is_aside=not is_exact)
            y[i] = _height(solutions[i])

    def fill(first: int, last: int) -> None:
        if (i := (first + last) // 2) == first:
            return
        with suppress(InputError, Undefined, Unsettled):
            y[i] = _crossing(problem.at(along, number(points[i])), y[first], y[last])
        if math.isnan(y[i]):
            solve(i)
            three = [solutions[each] for each in (first, i, last)]
            if all(three) and len({each and (each.relation, each.value) for each in three}) == 1:
                y[first:last] = [y[i]] * (last - first)
                return
        fill(first, i)
        fill(i, last)

    places = range(len(points))
    solved = places if is_exact else sorted({*places[:1], *places[-1:]})
    for i in solved:
        solve(i)
    for first, last in pairwise(solved):
        fill(first, last)
    return Curve(problem.name, along, problem.unknown, tuple(points), tuple(solutions), tuple(y))


def _crossing(problem: Problem, *ends: float) -> float:
    """Roughly where the two sides cross, between two values of the unknown; or else nan."""
    claim, unknown = problem.statement, str(problem.unknown)
    is_whole = problem.domains[unknown].whole
    low, high = min(ends) - is_whole, max(ends) + is_whole
    if not (0 < low < high and math.isfinite(sum(ends))):
        return math.nan

    # Exact sums and powers of fractions would take far longer than balls do.
    given = {
        name: numbers.prepared(term) if problem.domains[name].whole else numbers.ball(term)
        for name, term in problem.values.items()
    }

    def excess(at: float) -> float:
        there = {**given, unknown: round(at) if is_whole else arb(at)}
        return float(numbers.ball(Operation("-", claim.left, claim.right), there))

    below, above = excess(low), excess(high)
    if not min(below, above) < 0 < max(below, above):
        return math.nan
    while high > low * (1 + SKETCHED) and (high > low + 1 or not is_whole):
        middle = math.sqrt(low) * math.sqrt(high)
        middle = float(round(middle)) if is_whole else middle
        if ((there := excess(middle)) > 0) == (below > 0):
            low, below = middle, there
        else:
            high, above = middle, there
    root = low + (high - low) * below / (below - above)
    if is_whole and math.isfinite(root):
        holds_above = (1 if above > below else -1) in SIGNS[claim.relation]
        root = math.ceil(root) if holds_above else math.floor(root)
    if not math.isfinite(root):
        return math.nan
    values = {**problem.values, unknown: Fraction(root)}
    is_valid = all(numbers.holds(each, values) for each in (*problem.conditions, *problem.where))
    return root if is_valid else math.nan


def _around(problem: Problem, along: str) -> tuple[Fraction, ...]:
    centre, domain = numbers.rational(problem.values[along]), problem.domains[along]
    if centre is None or not (centre == 0 or 1e-300 < abs(centre) < 1e300):
        return ()
    low, high = sorted((centre / 10, centre * 10)) if centre else (Fraction(0), Fraction(10))
    if domain.low is not None and low <= domain.low:
        low = (domain.low + centre) / 2 if domain.low_open else domain.low
    if domain.high is not None and high >= domain.high:
        high = (domain.high + centre) / 2 if domain.high_open else domain.high
    if domain.whole:
        low, high = Fraction(math.ceil(low)), Fraction(math.floor(high))
    return spaced(low, high, domain.whole) if low < high else (centre,)
