"""Goals that come from taking expectations in one inequality, which holds at every outcome."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from workbench.algebra.boundary import trying_sympy
from workbench.algebra.terms import ONE, ZERO
from workbench.inequalities.proving.rules.calculus import lax
from workbench.inequalities.proving.rules.sums import count
from workbench.notation.tree import (
    BigOperator,
    Call,
    Comparison,
    Expectation,
    Operation,
    Relation,
    Term,
)
from workbench.probability.abstraction import Symbolic, atoms
from workbench.probability.forms import term
from workbench.probability.model import Function
from workbench.probability.rules.convexity import Tangent
from workbench.probability.rules.expectation import integrand, is_linear_image
from workbench.probability.rules.logic import Line
from workbench.probability.rules.operators import AddUp, summed
from workbench.probability.search.families import lifted
from workbench.probability.search.ranges import mean_range
from workbench.probability.search.steps import EARNEST, Search
from workbench.probability.search.values import combination


def by_erasing(search: Search, goal: Comparison) -> Line | None:
    """Markov's inequality is 1[X >= t] <= X/t, with an expectation round each side."""
    means = search.single_means(goal)

    def is_single(part: Term, _: Term) -> bool:
        return part in means or not search.means(part)

    sides = goal.left, goal.right
    if means and all(
        is_linear_image(s, s, lambda c: not search.means(c), is_single) for s in sides
    ):
        line = lifted(search, goal) or search.lifted(goal, *means, stages=EARNEST)
        return search.algebra(goal, line)
    return None


def by_convexity(search: Search, goal: Comparison) -> Iterator[Line | None]:
    """Jensen's inequality, wherever the goal has a convex or concave function of an average."""
    calls = (atom for atom in atoms(search.model, goal) if isinstance(atom, Call))
    for call, function in product(calls, search.model.functions):
        if call.function == function.name and function.shape:
            yield search.named("Jensen's inequality", _jensen(search, function, call.arguments[0]))


def _jensen(search: Search, function: Function, point: Term) -> Line | None:
    """Average the tangent at the point over the values that the point is the mean of."""
    totals = [a for a in atoms(search.model, point) if isinstance(a, BigOperator)]
    if not isinstance(point, Expectation) and [total.operator for total in totals] != ["sum"]:
        return None
    each = point.operand if isinstance(point, Expectation) else totals[0].body
    tangent = search.apply(
        Tangent, function, point, each, search.defined(Operation("-", each, point))
    )
    height, slope = (Call(name, (point,)) for name in (function.name, function.slope))
    value, shape = Call(function.name, (each,)), "h + s*(x - c)"
    if isinstance(point, Expectation):
        mean: Term = Expectation(value)
        line = search.expectations(tangent, mean, term(shape, h=height, s=slope, x=point, c=point))
    else:
        values = replace(totals[0], body=value)
        h, x, c = (summed(part, values) for part in (height, each, point))
        line = search.apply(AddUp, tangent, values, term(shape, h=h, s=slope, x=x, c=c))
        mean = Operation("/", values, count(values))
    relation: Relation = "<=" if function.shape == "convex" else ">="
    return search.algebra(Comparison(relation, height, mean), line)


def by_tangent(search: Search, goal: Comparison) -> Iterator[Line | None]:
    """Jensen's inequality and its kin: the goal's tangent plane at the true means."""
    import sympy

    means = search.single_means(goal)
    algebra = Symbolic(search.model)
    with trying_sympy():
        gap = algebra.to(Operation("-", goal.left, goal.right))
        slopes = [sympy.diff(gap, algebra.to(mean)) for mean in means]
        rest = gap - sum(slope * algebra.to(m) for slope, m in zip(slopes, means, strict=True))
        constant = algebra.back(sympy.expand(rest)), ONE
        parts = list(zip(map(algebra.back, slopes), means, strict=True))
        ranges = [line for mean in means for line in mean_range(search, integrand(mean), mean)]
        plane = combination([*((slope, integrand(mean)) for slope, mean in parts), constant])
        pointwise = search.algebra(
            lax(Comparison(goal.relation, plane, ZERO)), *ranges, stages=EARNEST
        )
        line = search.expectations(pointwise, combination([*parts, constant]), ZERO)
        is_curved = any(search.means(slope) for slope, _ in parts)
        yield search.named("Jensen's inequality", search.algebra(goal, line)) if is_curved else None
        yield line
