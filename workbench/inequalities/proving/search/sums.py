"""Tactics for sums, which argue about one term at a time."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations_with_replacement
from typing import Any

import sympy

from workbench.algebra.numbers import expansion
from workbench.algebra.terms import ONE, ZERO, depends, multiply
from workbench.errors import InputError
from workbench.inequalities.implication.facts import context_of, within
from workbench.inequalities.implication.meaning import is_whole
from workbench.inequalities.proving.rules.checks import Premise
from workbench.inequalities.proving.rules.sums import (
    CauchySchwarz,
    Summed,
    added,
    count,
)
from workbench.inequalities.proving.search.comparing import Bound
from workbench.inequalities.proving.search.engine import Attempt, Goal, new_names, outer_parts, swap
from workbench.inequalities.proving.search.forms import Symbolic
from workbench.inequalities.rearranging.isolation import isolate, occurrences
from workbench.notation.tree import (
    INFINITY,
    BigOperator,
    Call,
    Comparison,
    Name,
    Operation,
    Term,
    substitute,
    with_index,
)
from workbench.proof.kernel import require


def is_sum(part: Any, operator: str = "sum") -> bool:
    return isinstance(part, BigOperator) and part.operator == operator


def scaled_by(scale: Term, term: Term) -> Term:
    """Their product, with the term left as it is written, so that its sum can be recognised."""
    return term if scale == ONE else scale if term == ONE else Operation("*", scale, term)


def opened(goal: Goal, over: BigOperator) -> tuple[Goal, BigOperator]:
    """The goal with the index in its range, and the sum with that index."""
    given, index = within(goal.given, over, Name(over.index))
    return replace(goal, given=given), with_index(over, index.name)


def alike(goal: Goal, over: BigOperator, facts: bool = False) -> dict[BigOperator, Term]:
    """The sums over the same range, each with its term at the same index."""
    nodes = [goal.formula, *goal.given.facts * facts]
    return {
        part: with_index(part, over.index).body
        for node in nodes
        for part in outer_parts(node)
        if is_sum(part) and (part.low, part.high) == (over.low, over.high)
    }


def term_by_term(goal: Goal) -> Iterator[Attempt]:
    """If the claim is linear in sums over one range, it may hold for each index."""
    sums = list(filter(is_sum, outer_parts(goal.formula)))
    if sums and isinstance(goal.formula, Comparison) and sums[-1].high != INFINITY:
        yield partial(_termwise, goal, goal.formula, sums[-1])
        letter = next(new_names(goal.formula, *goal.given.facts))
        claim = swap(goal.formula, {sums[-1]: Name(letter)})
        is_plain = not any(is_sum(part, "prod") for part in outer_parts(claim))
        if len(sums) == 1 and is_plain and occurrences(claim, letter) == 1:
            context = context_of(goal.given.adding(Comparison(">", Name(letter), ZERO)), claim)
            try:
                alone = isolate(claim, letter, context).formula
            except InputError:
                return
            if alone:
                yield partial(_termwise, goal, substitute(alone, {letter: sums[-1]}), sums[-1])


def _termwise(goal: Goal, claim: Comparison, total: BigOperator) -> Premise:
    (inner, over), view = opened(goal, total), Symbolic(goal)
    bodies = alike(goal, over)
    atoms = {view(each): view(body) for each, body in bodies.items()}

    def at_one_index(side: Term) -> Term:
        whole = view(side)
        require(not any(whole.diff(atom).has(*atoms) for atom in atoms), "It is not linear.")
        rest = view.to_tree(whole.xreplace(dict.fromkeys(atoms, sympy.S.Zero)) / view(count(over)))
        scales = {body: view.to_tree(whole.diff(view(each))) for each, body in bodies.items()}
        terms = [scaled_by(scale, body) for body, scale in scales.items() if scale != ZERO]
        return expansion.added([*terms, *[rest] * (rest != ZERO)])

    each = Comparison(claim.relation, at_one_index(claim.left), at_one_index(claim.right))
    return goal.by_algebra(summed(goal, inner.prove(each), over, *bodies.values()))


def summed(goal: Goal, each: Premise, over: BigOperator, *kept: Term) -> Premise:
    return goal.by(Summed(each, over, goal.given, kept))


def with_whole_ends(goal: Goal, term: Any) -> Iterator[Bound]:
    """A sum up to m/2 is a sum up to its whole part."""
    if isinstance(term, BigOperator):
        low, high = (
            end if end == INFINITY or is_whole(end, goal.given.whole) else Call(rounding, (end,))
            for end, rounding in ((term.low, "ceil"), (term.high, "floor"))
        )
        if (same := Comparison("==", term, replace(term, low=low, high=high))).right != term:
            yield same, goal.to(same).by_algebra


def spread_out(goal: Goal, term: Any) -> Iterator[Bound]:
    """A sum whose term is multiplied out, as several sums with their constant factors in front."""
    if not is_sum(term) or term.high == INFINITY:
        return
    (inner, over), view = opened(goal, term), Symbolic(goal)
    body = sympy.expand(view(over.body), power_exp=False, power_base=False, log=False)
    varying = [x for x in body.free_symbols if depends(view.to_tree(x), over.index)]
    pairs = [part.as_independent(*varying, as_Add=False) for part in sympy.Add.make_args(body)]
    total = expansion.added([scaled_by(*map(view.to_tree, pair)) for pair in pairs])
    if len(pairs) > 1 or pairs[0][0] != 1 or not varying:
        # Written as 1 times itself, a constant term is told apart from the sum that is kept whole.
        total = total if varying else Operation("*", ONE, total)
        each = inner.to(Comparison("==", over.body, total))
        value = Comparison("==", term, added(total, over))
        yield value, lambda: summed(goal, each.by_algebra(), over, over.body)


def cauchy_schwarz(goal: Goal) -> Iterator[Attempt]:
    view = Symbolic(goal)
    nodes = goal.formula, *goal.given.facts
    for mixed in dict.fromkeys(p for node in nodes for p in outer_parts(node) if is_sum(p)):
        over = opened(goal, mixed)[1]
        bodies = [ONE, *dict.fromkeys(alike(goal, over, facts=True).values())]
        for one, other in combinations_with_replacement(bodies, 2):
            product = _squares(view, multiply(one, other))
            for body in over.body, ONE:
                is_new = body not in (one, other) and (body != ONE or over.body == one)
                if (
                    is_new
                    and sympy.cancel(_squares(view, Operation("*", body, body)) - product) == 0
                ):
                    rule = CauchySchwarz(replace(over, body=body), one, other, goal.given)
                    yield lambda rule=rule: goal.by_algebra(goal.by(rule))  # type: ignore[misc]


def _squares(view: Symbolic, term: Term) -> Any:
    """Without abs, which a square does not notice, and with roots spread out."""
    sizes = {p: p.arguments[0] for p in outer_parts(term) if getattr(p, "function", "") == "abs"}
    return sympy.expand_power_base(view(swap(term, sizes)), force=True)
