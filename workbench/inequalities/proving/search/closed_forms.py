"""The value of a sum, by a standard identity or by induction, and integrals that bound one."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import sympy
from sympy.concrete.gosper import gosper_sum
from sympy.integrals.manualintegrate import manualintegrate

from workbench.algebra.boundary import trying_sympy
from workbench.algebra.numbers.expansion import added, expand
from workbench.algebra.terms import ONE, ZERO, add, depends, number, subtract
from workbench.inequalities.implication.meaning import constant, is_numerical
from workbench.inequalities.proving.rules.calculus import lax
from workbench.inequalities.proving.rules.checks import Premise
from workbench.inequalities.proving.rules.identities import Basel, Identity
from workbench.inequalities.proving.rules.logic import gap
from workbench.inequalities.proving.rules.series import PartialSums
from workbench.inequalities.proving.rules.sums import Split, Summed
from workbench.inequalities.proving.search.comparing import Bound
from workbench.inequalities.proving.search.engine import (
    Attempt,
    Goal,
    first,
    new_names,
    outer_parts,
)
from workbench.inequalities.proving.search.forms import Symbolic
from workbench.inequalities.proving.search.induction import induction
from workbench.inequalities.proving.search.sums import is_sum, opened, scaled_by
from workbench.notation.symbols import symbols
from workbench.notation.tree import (
    INFINITY,
    BigOperator,
    Call,
    Comparison,
    Name,
    Term,
    substitute,
    with_index,
)
from workbench.proof.kernel import Proof, require

FIRST_TERMS = 0, 3, 10  # of an infinite sum, to be added up before the rest is estimated
LARGEST_TERM = 14  # operations, in a term that sympy is asked to sum or integrate


def by_identity(goal: Goal, term: Any) -> Iterator[Bound]:
    """A binomial, geometric or exponential sum. If some terms are missing, it is only a bound."""
    if not is_sum(term) or not is_numerical(term.body):
        return
    over = opened(goal, term)[1]
    if not (parts := _as_identities(goal, over)):
        return
    stated = [substitute(Proof(rule).conclusion.formula, values) for rule, values, _ in parts]
    sums = [with_index(each.left, over.index) for each in stated]
    full, view = replace(over, low=sums[0].low, high=sums[0].high), Symbolic(goal)

    def combined(terms: list[Term]) -> Term:
        return added([scaled_by(scale, t) for (*_, scale), t in zip(parts, terms, strict=True)])

    value = view.to_tree(view(combined([each.right for each in stated])))
    skipped = constant(subtract(over.low, full.low))
    is_exact = over.high == full.high and skipped in range(12)
    if is_exact and skipped:
        head = expand(replace(full, high=subtract(over.low, ONE)))
        value = view.to_tree(view(value) - view(head))
    bound = Comparison("==" if is_exact else "<=", term, value)

    def prove() -> Premise:
        known = tuple(goal.instance(goal.by(rule), values) for rule, values, _ in parts)
        bodies = [each.body for each in sums]
        each = opened(goal, full)[0].to(Comparison("==", over.body, combined(bodies))).by_algebra()
        total = goal.by(Summed(each, full, goal.given, (over.body, *bodies), known))
        steps = [
            goal.to(
                Comparison("==", full, view.to_tree(view(combined([s.right for s in stated]))))
            ).by_algebra(total, *known)
        ]
        if over.low != full.low:
            steps.append(goal.by(Split(full, subtract(over.low, ONE), goal.given, tuple(steps))))
        if over.high != full.high:
            steps.append(
                goal.by(Split(replace(full, low=over.low), over.high, goal.given, tuple(steps)))
            )
        return goal.to(bound).by_algebra(*steps)

    yield bound, prove


def _as_identities(goal: Goal, over: BigOperator) -> list[tuple[Any, dict[str, Term], Term]]:
    """The identities that the sum combines, each with its values and its coefficient."""
    view = Symbolic(goal)
    i, rest = view(Name(over.index)), view(over.body)
    keys, values, top = ["geometric", "geometric-mean"], {}, None
    for part in outer_parts(over.body):
        match part:
            case Call("binomial", (n, Name(over.index))):
                keys, rest, top = (
                    ["binomial", "binomial-mean", "binomial-square"],
                    rest / view(part),
                    n,
                )
            case Call("factorial", (Name(over.index),)):
                keys, rest = ["exponential"], rest * view(part)
    x = y = scale = sympy.S.One
    for factor in sympy.Mul.make_args(rest):
        base, exponent = factor.as_base_exp()
        rate = exponent.diff(i)
        if rate == 0 or rate.has(i) or base.has(i):
            scale *= factor
        elif top and rate.could_extract_minus_sign() and exponent.has(*view(top).free_symbols):
            y, scale = (
                y * base**-rate,
                scale * base ** sympy.expand(exponent - rate * (i - view(top))),
            )
        else:
            x, scale = x * base**rate, scale * base ** sympy.expand(exponent - rate * i)
    if depends(view.to_tree(scale.subs(i, 1)), over.index):
        return []
    if not top and x == 1 and keys[0] == "geometric":
        is_basel = not (scale * i**2).has(i)
        return [(Basel("basel"), {}, view.to_tree(scale * i**2))] if is_basel else []
    polynomial = scale.as_poly(i)
    if polynomial is None or polynomial.degree() >= len(keys):
        return []
    values = {"x": view.to_tree(x)} | ({"y": view.to_tree(y), "n": top} if top else {})
    return [(Identity(keys[power]), values, view.to_tree(c)) for (power,), c in polynomial.terms()]


def by_formula(goal: Goal, term: Any) -> Iterator[Bound]:
    """A sum that telescopes. Gosper's algorithm guesses its value, and induction proves it."""
    if not (view := _plain_sum(goal, term)):
        return
    n = next(new_names(term, *goal.given.facts, letters="Nn"))
    body, i, last = view(term.body), view(Name(term.index)), view(Name(n))
    found = None
    with trying_sympy():
        found = gosper_sum(body, (i, view(term.low), last))
    if found is None or found.has(sympy.nan, sympy.zoo):
        return
    formula = view.to_tree(sympy.factor(found))
    general = Comparison("==", replace(term, high=Name(n)), formula)
    if term.high != INFINITY:
        yield substitute(general, {n: term.high}), partial(_by_induction, goal, general, term, n)
    elif symbols(formula) == (n,):

        def in_the_limit() -> Premise:
            partial_sums = _by_induction(_up_to(goal, term, n), general, general.left, n)
            return goal.by(PartialSums(term, n, formula, goal.given, partial_sums))

        yield in_the_limit().conclusion.formula, in_the_limit  # type: ignore[misc]


def by_integral(goal: Goal, term: Any) -> Iterator[Bound]:
    """A sum of rising or falling terms is close to an integral. Induction proves each bound."""
    if not (view := _plain_sum(goal, term)) or term.high == INFINITY:
        return
    n = next(new_names(term, *goal.given.facts, letters="Nn"))
    i, low, last = view(Name(term.index)), view(term.low), view(Name(n))
    area = manualintegrate(view(term.body), i).replace(sympy.Piecewise, lambda *arms: arms[0][0])
    if area.has(sympy.Integral):
        return
    half, start = sympy.S.Half, view(term.body).subs(i, low)
    for first_term, after, before in (start, 0, 0), (0, 1, 0), (0, 0, 1), (0, half, half):
        value = first_term + area.subs(i, last + after) - area.subs(i, low - before)
        for relation in ("<=", ">=") if not value.has(sympy.nan, sympy.zoo, sympy.I) else ():
            general = Comparison(relation, replace(term, high=Name(n)), view.to_tree(value))
            yield (
                substitute(general, {n: term.high}),
                partial(_by_induction, goal, general, term, n),
            )


def _plain_sum(goal: Goal, term: Any) -> Symbolic | None:
    """A view of the goal, if the term is a sum of something that sympy can work on."""
    if not is_sum(term) or not depends(term.body, term.index):
        return None
    view = Symbolic(opened(goal, term)[0])
    is_small = sympy.count_ops(view(term.body)) <= LARGEST_TERM
    return view if is_small and not view.names else None


def _up_to(goal: Goal, term: BigOperator, n: str) -> Goal:
    return opened(goal, replace(term, index=n, high=INFINITY, body=ZERO))[0]


def _by_induction(goal: Goal, general: Comparison, term: Any, n: str) -> Premise:
    """The general claim is about the sum up to n. The term's own end is then put in."""
    is_plain = isinstance(term.high, Name) and not depends(replace(term, high=ZERO), term.high.name)
    own = substitute(general, {n: term.high})
    wider = goal.to(own) if is_plain else _up_to(goal, term, n).to(general)
    proof = first(induction(replace(wider, depth=max(goal.depth, 3))))
    return proof if is_plain else goal.instance(proof, {n: term.high})


def infinite_sums(goal: Goal) -> Iterator[Attempt]:
    """Bounds an infinite sum from above by its partial sums, and from below by its first terms."""
    found = [part for part in outer_parts(goal.formula) if is_sum(part) and part.high == INFINITY]
    if len(found) != 1 or not isinstance(goal.formula, Comparison):
        return
    [series], view = found, Symbolic(goal)
    whole, atom = view(gap(goal.formula)), view(series)
    if (scale := whole.diff(atom)).has(atom) or goal.formula.relation in ("==", "!="):
        return
    most = -whole.subs(atom, 0) / scale
    n = next(new_names(series, goal.formula, *goal.given.facts, letters="Nn"))

    def at_most(tail: BigOperator, bound: Any) -> Premise:
        claim = Comparison("<=", replace(tail, high=Name(n)), view.to_tree(bound))
        each = _up_to(goal, tail, n).prove(claim, cost=0)
        return goal.by(PartialSums(opened(goal, tail)[1], n, claim.right, goal.given, each))

    def after(terms: int) -> Premise:
        last = add(series.low, number(terms - 1))
        tail = replace(series, low=add(last, ONE))
        head = sum(
            view(substitute(series.body, {series.index: add(series.low, number(i))}))
            for i in range(terms)
        )
        is_exact = view.sign(scale) < 0 and goal.formula == lax(goal.formula)
        bounded = at_most(tail, most - head if is_exact else _generous(view, tail))
        if not terms:
            return goal.by_algebra(bounded)
        return goal.by_algebra(bounded, goal.by(Split(series, last, goal.given, (bounded,))))

    yield from (partial(after, terms) for terms in FIRST_TERMS)


def _generous(view: Symbolic, tail: BigOperator) -> Any:
    """The first term and the integral from there on, which bound a sum of falling terms."""
    i, low = view(Name(tail.index)), view(tail.low)
    area = manualintegrate(view(tail.body), i)
    require(not area.has(sympy.Integral, sympy.Piecewise), "It has no plain integral.")
    bound = (view(tail.body) - area).subs(i, low) + sympy.limit(area, i, sympy.oo)
    require(not bound.has(sympy.oo, -sympy.oo, sympy.nan, sympy.zoo, sympy.Limit), "It diverges.")
    return bound
