"""Induction. The step is reduced to a claim that no longer needs the hypothesis."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import sympy

from workbench.algebra.terms import ONE, ZERO, add, depends, number, swapped
from workbench.inequalities.implication.facts import domains_of
from workbench.inequalities.implication.meaning import is_numerical
from workbench.inequalities.proving.rules.checks import Premise, is_interval
from workbench.inequalities.proving.rules.logic import Induction, at_next, gap, is_about_first
from workbench.inequalities.proving.rules.sums import Split
from workbench.inequalities.proving.search.engine import Attempt, Goal, first, outer_parts, swap
from workbench.inequalities.proving.search.forms import Symbolic, by_sign
from workbench.notation.symbols import symbols
from workbench.notation.tree import (
    BigOperator,
    Call,
    Comparison,
    Name,
    Operation,
    Term,
    substitute,
)
from workbench.proof.holds import Given
from workbench.proof.kernel import require

LATEST_START = 12  # so many first values may be checked one by one
MOST_NEW_TERMS = 4


def induction(goal: Goal) -> Iterator[Attempt]:
    if not isinstance(goal.formula, Comparison) or goal.formula.relation == "!=":
        return
    growing = [part for part in outer_parts(goal.formula) if _grows(part)]
    for name in (name for name in symbols(goal.formula) if name in goal.given.whole):
        if any(depends(_grows(part), name) for part in growing):
            yield partial(by_induction, goal, name)


def _grows(part: Any) -> Any:
    """What counts the factors or the terms of a power, a factorial or a sum."""
    match part:
        case Operation("^", _, count) | BigOperator(high=count):
            return count
        case Call("factorial" | "binomial"):
            return part
    return None


def by_induction(goal: Goal, name: str) -> Premise:
    kept = (
        fact
        for fact in goal.given.facts
        if not depends(fact, name) or is_interval(fact, name) or is_about_first(fact, name)
    )
    wider = replace(goal, given=Given(tuple(kept), goal.given.whole))
    return first(_Induction(wider, name).attempts())


class _Induction:
    def __init__(self, goal: Goal, name: str) -> None:
        self.goal, self.name, self.view = goal, name, Symbolic(goal)
        self.facts = [fact for fact in goal.given.facts if depends(fact, name)]
        self.splits: list[Split] = []
        parts = [part for part in outer_parts(goal.formula) if depends(part, name)]
        later = {self._next(part): value for part in parts if (value := self._in_terms_of(part))}
        self.later: Comparison = swap(at_next(goal.formula, name), later)

    def _next(self, term: Any) -> Any:
        return at_next(term, self.name)

    def _rise(self, term: Term) -> int:
        rise = sympy.expand(self.view(self._next(term)) - self.view(term))
        require(rise.is_Integer and abs(rise) <= MOST_NEW_TERMS, "It does not grow evenly.")
        return int(rise)

    def _in_terms_of(self, part: Term) -> Term | None:
        """A sum, product, factorial or binomial at n + 1, in terms of itself at n."""
        match part:
            case BigOperator("sum" | "prod" as operator, body, index, _, high):
                require(not depends(replace(part, high=ZERO), self.name), "Its terms change.")
                self.splits.append(Split(self._next(part), high, self.goal.given))
                total: Term = part
                for place in range(self._rise(high)):
                    new = substitute(body, {index: add(high, number(place + 1))})
                    total = Operation("+" if operator == "sum" else "*", total, new)
                return total
            case Call("factorial", (n,)):
                return Operation("*", part, self.view.to_tree(self._ratio(n)))
            case Call("binomial", (n, k)):
                ratio = self._ratio(n) / self._ratio(k) / self._ratio(Operation("-", n, k))
                return Operation("*", part, self.view.to_tree(sympy.factor(ratio)))
        return None

    def _ratio(self, n: Term) -> Any:
        return sympy.rf(self.view(n) + 1, self._rise(n))

    def attempts(self) -> Iterator[Attempt]:
        starts = [
            claim.right if claim.relation == ">=" else add(claim.right, ONE)
            for fact in self.facts
            if isinstance(fact, Comparison)
            for claim in (fact, swapped(fact))
            if claim.left == Name(self.name)
            and claim.relation in (">=", ">")
            and symbols(claim.right)
        ]
        least = domains_of(self.goal.given)[self.name].low
        starts += [] if least is None else [number(least)]
        remainders = list(dict.fromkeys(self._remainders()))
        has_families = not is_numerical(self.goal.formula)
        for start in starts:
            yield from (
                partial(self._from, self.goal, start, each)
                for each in [*remainders, *[None] * (has_families or not remainders)]
            )
        if least is None:
            return
        for remainder in remainders:
            ends = (number(least + skipped) for skipped in range(LATEST_START))
            tests = (Comparison(">=", Name(self.name), end) for end in ends)
            test = next(
                (t for t in tests if self._step(self.goal, t).is_plausible(remainder)), None
            )
            if test and test.right != starts[-1]:
                yield partial(self.goal.by_cases, test, partial(self._case, test, remainder))

    def _case(self, test: Comparison, remainder: Comparison, case: Goal) -> Premise:
        if test in case.given.facts:
            return self._from(case, test.right, remainder)
        return case.prove(case.formula)

    def _remainders(self) -> list[Comparison]:
        """The gap at n + 1, less a multiple of the gap at n that cancels one of its terms."""
        view, relation = self.view, self.goal.formula.relation
        now, later = view(gap(self.goal.formula)), view(gap(self.later))
        hidden = [view(part) for part in view.names.copy() if depends(part, self.name)]  # type: ignore[arg-type]
        ratios = [sympy.cancel(later.diff(x) / now.diff(x)) for x in hidden if now.has(x)]
        for term in sympy.Add.make_args(now) if not hidden else ():
            if not term.is_rational_function():
                ratios += [sympy.powsimp(view(self._next(view.to_tree(term))) / term), sympy.S.One]
        found = []
        for ratio in dict.fromkeys(ratios):
            if ratio.is_rational_function() and not ratio.has(*hidden, sympy.nan, sympy.zoo):
                larger, smaller = map(
                    view.to_tree, by_sign(_gathered(later - ratio * now, hidden), view)
                )
                found.append(Comparison("==" if relation == "==" else ">=", larger, smaller))
        return found

    def _step(self, goal: Goal, *more: Comparison) -> Goal:
        facts = (self._next(fact) for fact in goal.given.facts if depends(fact, self.name))
        return goal.to(self._next(goal.formula), *more, *facts)

    def _from(self, goal: Goal, start: Term, remainder: Comparison | None) -> Premise:
        step = self._step(goal)
        require(remainder is None or step.is_plausible(remainder), "The step fails.")
        at_start = {self.name: start}
        facts = [substitute(fact, at_start) for fact in goal.given.facts]
        given = Given(tuple(filter(goal.is_evident, dict.fromkeys(facts))), goal.given.whole)
        base = goal.instance(
            goal.engine.prove(substitute(goal.formula, at_start), given, goal.depth - 1)
        )
        using = [step.prove(remainder)] if remainder else []
        using += [goal.by(replace(split, given=step.given)) for split in self.splits]
        proof = step.to(step.formula, goal.formula).by_algebra(*using)
        return goal.by(Induction(goal.formula, goal.given, self.name, start, base, proof))


def _gathered(expression: Any, atoms: list[Any]) -> Any:
    """With the coefficient of each atom and power factored, so that what should vanish does."""
    expression = expression.replace(_is_plain_power, sympy.expand_power_exp)
    powers = [a for a in expression.atoms(sympy.Pow, sympy.exp) if not a.exp.is_Integer]
    letters = {atom: sympy.Dummy() for atom in (*atoms, *powers)}
    spread = sympy.expand_mul(expression.xreplace(letters))
    gathered = sympy.collect(spread, [*letters.values()], sympy.factor)
    return gathered.xreplace({letter: atom for atom, letter in letters.items()})


def _is_plain_power(part: Any) -> bool:
    return bool(part.is_Pow and part.base.is_number)
