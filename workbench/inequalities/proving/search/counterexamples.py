"""The search for values at which the facts hold and a statement fails.

A point counts only once exact or ball arithmetic has confirmed it.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import cycle, islice, product
from typing import Any

from workbench.algebra.intervals.boxes import exception
from workbench.algebra.numbers import evaluation
from workbench.algebra.numbers.arithmetic import Undefined, Unsettled
from workbench.algebra.terms import ZERO, add, number
from workbench.deadline import Deadline
from workbench.errors import TimeUp
from workbench.inequalities.implication.facts import context_of, within
from workbench.inequalities.implication.meaning import is_numerical
from workbench.inequalities.implication.prover import follows
from workbench.inequalities.probing import Point, Search, truth
from workbench.inequalities.proving.rules.checks import read
from workbench.inequalities.proving.rules.logic import gap
from workbench.inequalities.proving.search.engine import new_names, outer_parts, swap
from workbench.inequalities.proving.search.samples import Sampler, at_small_sizes
from workbench.notation.indices import is_indexed
from workbench.notation.symbols import symbols
from workbench.notation.tree import (
    INFINITY,
    BigOperator,
    Comparison,
    Formula,
    Indexed,
    Name,
    Number,
    Piecewise,
    Quantifier,
    conjuncts,
    joined,
    negation,
    substitute,
    walk,
)
from workbench.proof.holds import Given
from workbench.solver.queries import satisfy

QUICK_POINTS, MORE_POINTS = 60, 300
MOST_SIZES = 8  # at which a statement about x_1, ..., x_n is written out
PARTIAL_TERMS = 100, 20_000
DESCENTS, DESCENT_STEPS = 4, 150
SOLVER_SECONDS = 2.0
LANDMARKS = "e", "1/e", "ln(2)", "-ln(2)", "1/ln(2)", "sqrt(2)", "e^2", "pi/2", "pi", "1/3", "2/3"


def counterexample(
    formula: Formula, given: Given, deadline: Deadline, earnest: bool, points: int = QUICK_POINTS
) -> Point | None:
    """Unless it is `earnest`, the hunt only tries so many plain `points`."""
    if any(isinstance(part, BigOperator) and part.high == INFINITY for part in walk(formula)):
        return _of_series(formula, given, deadline)
    if is_numerical(joined("and", [formula, *given.facts])):
        return _Hunt(formula, given, deadline).run(earnest, points)
    if _is_endless(given):
        return None
    for sizes, written, facts in islice(at_small_sizes(formula, given), MOST_SIZES):
        is_small = max(sizes.values(), default=0) <= 3
        point = _Hunt(written, facts, deadline).run(earnest and is_small, points)
        if point is not None:
            return {**{name: number(size) for name, size in sizes.items()}, **point}
    return None


def _is_endless(given: Given) -> bool:
    """Whether a recurrence and another fact hold for all i. First terms may then lead nowhere."""
    general = (f for f in given.facts if isinstance(f, Quantifier) and f.high == INFINITY)
    facts = conjuncts(*(each.body for each in general))
    places = (i for f in facts for p in walk(f) if isinstance(p, Indexed) for i in p.indices)
    return len(facts) > 1 and not all(isinstance(place, Name | Number) for place in places)


class _Hunt:
    def __init__(self, formula: Formula, given: Given, deadline: Deadline) -> None:
        self.formula, self.given, self.deadline = formula, given, deadline
        self.sampler = Sampler(given, symbols(formula))
        self.claims = [part for part in conjuncts(formula) if isinstance(part, Comparison)]

    def run(self, earnest: bool, points: int = QUICK_POINTS) -> Point | None:
        for point in self._earnest() if earnest else self.sampler.points(points):
            self.deadline.check()
            if point is not None and self._refutes(point):
                return self._plainer(point)
        return None

    def _refutes(self, point: Point) -> bool:
        if set(point) != set(self.sampler.names) or truth([self.formula], point) is True:
            return False
        wholes = [point[name] for name in self.given.whole if name in point]
        if not all(isinstance(value, Number) and value.value % 1 == 0 for value in wholes):
            return False
        facts = truth(self.given.facts, point, exactly=True) if self.given.facts else True
        return bool(facts) and truth([self.formula], point, exactly=True) is False

    def _plainer(self, point: Point) -> Point:
        """With fewer digits, where that still refutes it."""
        for name in point:
            for digits in range(1, 12) if isinstance(point[name], Number) else ():
                with suppress(OverflowError, ValueError):
                    short = Number(Fraction(f"{evaluation.as_float(point[name]):.{digits}g}"))
                    if self._refutes(plainer := {**point, name: short}):
                        point = plainer
                        break
        return point

    def _earnest(self) -> Iterator[Point | None]:
        points, names = list(self.sampler.points(MORE_POINTS)), self.sampler.names
        yield from points
        plain = [fact for fact in self.given.facts if isinstance(fact, Comparison)]
        context = context_of(self.given, self.formula)
        if (
            self.claims
            and names
            and not any(domain.is_empty for domain in context.domains.values())
        ):
            search = Search(plain, self.claims, context, self.deadline)
            yield search.run(4)
            yield search.on_the_edge()
            if len(names) == 1:
                yield from ({names[0]: read(text)} for text in LANDMARKS)
                yield from map(self._by_intervals, self.claims)
        for claim in self.claims:
            yield from self._descents(claim, points)
        whole = joined("and", [negation(self.formula), *self.given.facts])
        if not is_indexed(whole) and not any(isinstance(part, Piecewise) for part in walk(whole)):
            limit = self.deadline.within(SOLVER_SECONDS)
            model = satisfy([whole], limit, self.given.whole & set(names)).model
            yield {name: model[name] for name in names if name in model}

    def _by_intervals(self, claim: Comparison) -> Point | None:
        with suppress(Undefined, Unsettled, TimeUp):
            limit = self.deadline.within(SOLVER_SECONDS)
            point = exception(claim, self.sampler.domains, limit, where_defined=True)
            return None if point is None else {name: Number(x) for name, x in point.items()}
        return None

    def _descents(self, claim: Comparison, points: list[Point]) -> Iterator[Point]:
        """From some points at which the claim is tight, walks downhill one name at a time."""
        slacks = ((_slack(claim, point), point) for point in points if _is_modest(point))
        starts = sorted((pair for pair in slacks if pair[0] < math.inf), key=lambda pair: pair[0])
        for slack, start in starts[:: 1 + len(starts) // 40][:DESCENTS]:
            point: Any = start
            steps = {name: max(abs(x.value), Fraction(1, 8)) / 2 for name, x in point.items()}
            for name in islice(cycle(point), DESCENT_STEPS):
                self.deadline.check()
                step = math.ceil(steps[name]) if name in self.given.whole else steps[name]
                steps[name] /= 2
                for value in point[name].value + step, point[name].value - step:
                    moved = self.sampler.on_edges({**point, name: Number(value)})
                    is_allowed = _is_modest(moved) and self.sampler.allows(moved)
                    if is_allowed and (less := _slack(claim, moved)) < slack:
                        slack, point, steps[name] = less, moved, steps[name] * 3
                        break
                if slack < 0:
                    yield point
                    break


def _is_modest(point: Point) -> bool:
    return all(isinstance(x, Number) and abs(x.value) < 2000 for x in point.values())


def _slack(claim: Comparison, point: Point) -> float:
    """By what share of its sides it holds. A tie leads nowhere, so it counts as the worst."""
    with suppress(Undefined):
        sides = [abs(evaluation.ball(side, point)) for side in (claim.left, claim.right)]
        share = evaluation.ball(gap(claim), point) / (sides[0] + sides[1] + 1e-12)
        return float(share) if share.is_finite() and share != 0 else math.inf
    return math.inf


def _of_series(formula: Formula, given: Given, deadline: Deadline) -> Point | None:
    """No term of the one infinite sum is negative, and its first terms are already too much."""
    found = [p for p in outer_parts(formula) if isinstance(p, BigOperator) and p.high == INFINITY]
    if len(found) != 1 or found[0].operator != "sum" or not all(map(is_numerical, given.facts)):
        return None
    [series], total = found, Name(next(new_names(formula, *given.facts)))
    if not is_numerical(denial := negation(swap(formula, {series: total}))):
        return None
    for terms, point in product(PARTIAL_TERMS, list(Sampler(given, symbols(formula)).points(4))):
        at = substitute(series, point)
        with suppress(Undefined, Unsettled, OverflowError, ValueError):
            head = evaluation.ball(replace(at, high=add(at.low, number(terms))))
            least = Comparison(">=", total, Number(Fraction(str(head.lower().fmpq()))))
            inner, body = within(Given(), at, at.body)
            if follows(substitute(denial, point), Given((least,)), deadline) and follows(
                Comparison(">=", body, ZERO), inner, deadline
            ):
                return point
    return None
