"""Tactics that study the gap between the sides as a function of one variable."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import permutations
from typing import Any

import sympy

from workbench.algebra.boundary import trying_sympy
from workbench.algebra.terms import ONE, ZERO, depends, negate, number
from workbench.inequalities.implication.facts import plain_bound
from workbench.inequalities.implication.meaning import constant, is_numerical
from workbench.inequalities.proving.rules.calculus import (
    LAX,
    Concave,
    Convex,
    FallsToLimit,
    Intervals,
    Monotone,
    interior,
    lax,
)
from workbench.inequalities.proving.rules.checks import Premise, is_interval
from workbench.inequalities.proving.rules.logic import Tangents, gap
from workbench.inequalities.proving.rules.smooth import derivative, smoothness
from workbench.inequalities.proving.search.engine import Attempt, Goal, first
from workbench.inequalities.proving.search.forms import Symbolic, forms
from workbench.inequalities.proving.search.samples import solved
from workbench.notation.symbols import symbols
from workbench.notation.tree import (
    Comparison,
    Formula,
    Name,
    Relation,
    Term,
    joined,
    substitute,
)
from workbench.proof.holds import Given
from workbench.proof.kernel import Rejected, require

MOST_DIMENSIONS = 2  # of a box that is worth cutting up


def is_inequality(formula: Formula) -> bool:
    return isinstance(formula, Comparison) and formula.relation not in ("==", "!=")


def derivatives(goal: Goal) -> Iterator[Attempt]:
    if not is_inequality(goal.formula):
        return
    studies = []
    for name in symbols(goal.formula):
        try:
            list(smoothness(gap(goal.formula), name, goal.given.whole, closed=True))
        except Rejected:
            continue
        wider = on_an_interval(goal, name)
        if wider.is_plausible(wider.formula):
            studies += [(wider, form, name) for form in dict.fromkeys(forms(wider, name))]
    # The claim as it stands comes first, in whichever variable.
    for wider, form, name in sorted(studies, key=lambda study: study[1] != goal.formula):
        yield partial(_through, goal, wider, form, name)


def _through(goal: Goal, wider: Goal, form: Comparison, name: str) -> Premise:
    require(wider.is_plausible(form), "The form is false.")
    proof = first(
        [wider.to(form).by_algebra] * (form != goal.formula)
        + [lambda: first(_Study(wider.to(form), name).attempts())]
    )
    return goal.instance(wider.by_algebra(proof))


def on_an_interval(goal: Goal, name: str, whole: bool = False) -> Goal:
    """The goal with plain bounds on the name in place of any other facts about it."""
    x, given = Name(name), goal.given
    odd = [fact for fact in given.facts if depends(fact, name) and not _is_end(fact, name)]
    facts = [fact for fact in given.facts if fact not in odd]
    ends: list[Term] = [ZERO, ONE, negate(ONE)] * bool(odd)
    for fact in (each for each in odd if isinstance(each, Comparison)):
        edges = [solved(fact, name), fact.left, fact.right]
        ends += [
            e for edge in edges if edge and not depends(edge, name) for e in (edge, negate(edge))
        ]
    for end in dict.fromkeys(
        number(value) if (value := constant(e)) is not None else e for e in ends
    ):
        for relations in (">", ">="), ("<", "<="):
            bounds = (Comparison(relation, x, end) for relation in relations)
            bound = next(filter(goal.is_evident, bounds), None)
            if bound and not replace(goal, given=Given(tuple(facts), given.whole)).is_evident(
                bound
            ):
                facts.append(bound)
    return replace(goal, given=Given(tuple(facts), given.whole if whole else given.whole - {name}))


def _is_end(fact: Any, name: str) -> bool:
    """1 + x > 0 leaves an interval too, but it is better written x > -1."""
    is_plain = len(symbols(fact)) > 1 or Name(name) in vars(fact).values()
    return is_plain and is_interval(fact, name)


class _Study:
    def __init__(self, goal: Goal, name: str) -> None:
        self.goal, self.name, self.x = goal, name, Name(name)
        self.inside = replace(goal, given=interior(goal.given, name))
        self.slope = derivative(gap(goal.formula), name)
        self.facts = [fact for fact in goal.given.facts if depends(fact, name)]
        self.ends = [end for fact in self.facts if (end := solved(fact, name))]  # type: ignore[arg-type]
        self.shape = goal.formula, goal.given, name

    def attempts(self) -> Iterator[Attempt]:
        points = [point for point in self._points() if self._is_within(point)]
        yield from (partial(self._monotone, point) for point in points)
        if points:
            bend = derivative(self.slope, self.name)
            if self.inside.is_plausible(Comparison(">=", bend, ZERO)):
                yield from (partial(self._convex, point, bend) for point in points)
            elif self.inside.is_plausible(Comparison("<=", bend, ZERO)):
                yield from (
                    partial(self._concave, *ends, bend) for ends in permutations(self.ends, 2)
                )
        if symbols(self.goal.formula) == (self.name,) and all(map(plain_bound, self.facts)):
            yield from (partial(self._to_limit, upwards) for upwards in (True, False))

    def _points(self) -> list[Term]:
        """Where the gap may be least."""
        others = [Name(name) for name in symbols(self.goal.formula) if name != self.name]
        usual = [ZERO, ONE, number(Fraction(1, 2)), *others]
        return [*dict.fromkeys([*self.ends, *roots(self.goal, self.slope, self.name), *usual])]

    def _at(self, formula: Formula, point: Term) -> Formula:
        return substitute(formula, {self.name: point})

    def _is_within(self, point: Term) -> bool:
        """Whether it may be in the interval or at its end, with the claim true there."""
        needed = joined("and", [*map(lax, self.facts), lax(self.goal.formula)])  # type: ignore[arg-type]
        return self.goal.is_plausible(self._at(needed, point))

    def _value(self, point: Term, claim: Comparison) -> Premise:
        """Of the facts on the variable, only what they say of the others is kept."""
        kept = [fact for fact in self.goal.given.facts if fact not in self.facts]
        for fact in self.facts:
            options = (self._at(each, point) for each in (fact, lax(fact)))  # type: ignore[arg-type]
            if solved(fact, self.name) != point:  # type: ignore[arg-type]
                kept += [each for each in options if self.goal.is_evident(each)][:1]
        given = Given(tuple(dict.fromkeys(kept)), self.goal.given.whole)
        proof = self.goal.engine.prove(self._at(claim, point), given, self.goal.depth - 1)
        return self.goal.instance(proof)

    def _monotone(self, point: Term) -> Premise:
        claim = self.goal.formula
        must_move = not self.goal.is_plausible(self._at(claim, point))
        slopes: dict[Comparison, Comparison | None] = {}
        ways: list[tuple[Relation, Relation]] = [("<", ">="), (">", "<=")]
        for way, other_way in ways:
            side = Comparison(way, self.x, point)
            slope = Comparison(way if must_move else LAX[way], self.slope, ZERO)
            is_empty = self.goal.is_evident(Comparison(other_way, self.x, point))
            require(is_empty or self.inside.is_plausible(slope, side), "It slopes the wrong way.")
            slopes[side] = None if is_empty else slope
        if all(slopes.values()) and not must_move:
            # One second derivative is shorter than two first ones, if it will do.
            bend = derivative(self.slope, self.name)
            if not all(self.inside.to(claim, s).is_evident(slopes[s]) for s in slopes):  # type: ignore[arg-type]
                try:
                    return self._convex(point, bend)
                except Rejected:
                    pass
        value = self._value(point, lax(claim) if must_move else claim)
        below, above = (slope and self.inside.prove(slope, side) for side, slope in slopes.items())
        return self.goal.by(Monotone(*self.shape, point, value, below, above))  # type: ignore[arg-type]

    def _convex(self, point: Term, bend: Term) -> Premise:
        level = self._at(Comparison("==", self.slope, ZERO), point)
        require(self.goal.is_plausible(level), "It is not level there.")
        curved = self.inside.prove(Comparison(">=", bend, ZERO))
        return self.goal.by(
            Convex(*self.shape, point, self._value(point, self.goal.formula), curved)
        )

    def _concave(self, low: Term, high: Term, bend: Term) -> Premise:
        between = joined("and", [Comparison("<=", low, self.x), Comparison("<=", self.x, high)])
        require(self.goal.is_plausible(between), "They are not the ends.")
        values = [self._value(end, self.goal.formula) for end in (low, high)]
        curved = self.inside.prove(Comparison("<=", bend, ZERO))
        return self.goal.by(Concave(*self.shape, low, high, values[0], values[1], curved))

    def _to_limit(self, upwards: bool) -> Premise:
        way: Relation = "<" if upwards else ">"
        way = way if self.goal.formula.relation in LAX else LAX[way]
        fall = self.inside.prove(Comparison(way, self.slope, ZERO))
        return self.goal.by(FallsToLimit(*self.shape, upwards, fall))


def roots(goal: Goal, term: Term, name: str) -> Iterator[Term]:
    """Some values of the name at which the term is zero.

    `algebra.calculus.roots` finds more, but trying them all makes proofs a fifth slower.
    """
    view = Symbolic(goal)
    x, top = view(Name(name)), sympy.together(view(term)).as_numer_denom()[0]
    for factor in sympy.Mul.make_args(sympy.factor(top)):
        base = factor.base if factor.is_Pow and factor.exp.is_Integer else factor
        polynomial = base.as_poly(x) if base.has(x) else None
        with trying_sympy():
            if polynomial and polynomial.degree() <= 2:
                found = sympy.roots(polynomial)
                yield from (view.to_tree(root) for root in found if not root.has(sympy.I))
            elif base.has(x):
                gathered = sympy.collect(
                    base, [a for a in base.atoms(sympy.Function, sympy.Pow) if a.has(x)]
                )
                root = solved(Comparison("==", view.to_tree(sympy.powsimp(gathered)), ZERO), name)
                yield from [root] if root else []


def splitting(goal: Goal) -> Iterator[Attempt]:
    """In one variable: cuts the interval where the gap turns or changes its bend."""
    names = symbols(goal.formula)
    if not is_inequality(goal.formula) or len(names) != 1 or goal.given.whole or goal.depth < 2:
        return
    list(smoothness(gap(goal.formula), names[0], frozenset(), closed=True))
    slope = derivative(gap(goal.formula), names[0])
    for term in derivative(slope, names[0]), slope:
        for point in roots(goal, term, names[0]):
            sides = [Comparison(way, Name(names[0]), point) for way in ("<=", ">=")]
            if not any(map(goal.is_plausible, sides)):
                yield partial(goal.by_cases, sides[0], lambda case: case.prove(case.formula))


def numerically(goal: Goal) -> Iterator[Attempt]:
    """The last resort: sound, but no proof that a student would write."""
    if is_numerical(goal.formula) and isinstance(goal.formula, Comparison):
        wider = goal
        for name in (names := symbols(goal.formula)):
            wider = on_an_interval(wider, name, whole=True)
        box = Given(tuple(filter(plain_bound, wider.given.facts)), wider.given.whole)
        if len(names) <= MOST_DIMENSIONS and goal.engine.is_plausible(goal.formula, box):
            yield lambda: goal.instance(goal.by(Intervals(goal.formula, box)))
        yield partial(goal.by, Tangents(goal.formula, goal.given))
