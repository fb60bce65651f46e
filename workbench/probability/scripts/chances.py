"""The claims of a proof that has random variables."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

from workbench.algebra.numbers.expansion import added
from workbench.deadline import Deadline
from workbench.inequalities.proving.rules.checks import is_interval
from workbench.notation.indices import families
from workbench.notation.tree import (
    Comparison,
    Formula,
    Probability,
    Quantifier,
    Random,
    children,
    names,
    negation,
    walk,
)
from workbench.probability.abstraction import Abstraction
from workbench.probability.model import Model, parameters_of
from workbench.probability.rules.logic import Algebra
from workbench.probability.rules.operators import UnionBound, summed
from workbench.probability.scripts.rules import WithMoreFacts
from workbench.probability.scripts.sequences import prove_plain
from workbench.probability.search.families import lifted
from workbench.probability.search.series import series_bound
from workbench.probability.search.steps import Search
from workbench.probability.search.strategy import prove_random
from workbench.proof.holds import Given
from workbench.proof.kernel import Proof, Rejected


def prove_chance(
    goal: Formula, model: Model, known: Sequence[Proof[Any]], deadline: Deadline
) -> Proof[Any] | None:
    """A line that brings in no new probability or mean most often follows by algebra alone."""
    means = {part for part in walk(goal) if isinstance(part, Random)}
    known = [*known, *_unions(means, model, known, deadline)]
    formulas = [line.conclusion.formula for line in known]
    seen = {part for formula in (*formulas, *model.given.facts) for part in walk(formula)}
    if means <= seen:
        hidden, given = Abstraction(model).question(goal, formulas)
        if lemma := prove_plain(hidden, given, (), deadline):
            return Proof(Algebra(model, goal, tuple(known), lemma), deadline)
    events = {part for mean in means for part in walk(mean) if isinstance(part, Formula)}
    about = [
        line
        for line, formula in zip(known, formulas, strict=True)
        if any(isinstance(part, Probability) and part.event in events for part in walk(formula))
    ]
    # A statement about a whole family is most often built from the lines above it.
    is_built = any(isinstance(e, Quantifier) for e in events) and any(
        isinstance(part, Probability)
        and isinstance(part.event, Quantifier)
        and families(part).keys() <= families(goal).keys()
        for formula in formulas
        for part in walk(formula)
    )
    if not (about or is_built) and (proof := prove_random(goal, _lean(model, goal), (), deadline)):
        return Proof(WithMoreFacts(proof, model), deadline)
    attempts = dict.fromkeys([tuple(about), tuple(known)] if about else [tuple(known)])
    return next(filter(None, (prove_random(goal, model, k, deadline) for k in attempts)), None)


def _unions(
    means: Iterable[Random], model: Model, known: Sequence[Proof[Any]], deadline: Deadline
) -> Iterator[Proof[Any]]:
    """The union bound, wherever a line above bounds each event. It saves a search."""
    search = Search(model, deadline)
    bounded = {getattr(line.conclusion.formula, "left", None) for line in known}
    for mean in means:
        if isinstance(mean, Probability) and getattr(mean.event, "kind", "") == "or":
            parts: list[Any] = list(map(Probability, children(mean.event)))  # type: ignore[arg-type]
            if bounded >= set(parts):
                yield from filter(None, [lifted(search, Comparison("<=", mean, added(parts)))])
    for mean, line in product(means, known):
        if isinstance(mean, Probability) and isinstance(mean.event, Quantifier):
            with suppress(Rejected):
                yield Proof(
                    UnionBound(model, mean.event, line, _series(mean.event, line, search)), deadline
                )


def _series(event: Quantifier, line: Proof[Any], search: Search) -> Proof[Any] | None:
    """The sum of the bounds, if there are infinitely many."""
    failure = event.body if event.operator == "any" else negation(event.body)
    match line.conclusion.formula:
        case Comparison("<" | "<=" | "==", Probability(bounded), bound) if bounded == failure:
            return series_bound(search, summed(bound, event))
    return None


def _lean(model: Model, goal: Formula) -> Model:
    """Without the facts about other quantities, or the nonlinear ones about parameters."""
    laws = parameters_of(model.declarations)
    own = {name for node in (goal, *laws) for name in names(node)} | model.indices
    facts = (
        fact
        for fact in model.given.facts
        if set(names(fact)) <= own and (families(fact) or model.is_random(fact) or _is_linear(fact))
    )
    finite = tuple(each for each in model.finite if set(names(each)) <= own)
    return replace(model, given=Given(tuple(facts), model.given.whole), finite=finite)


def _is_linear(fact: Formula) -> bool:
    return all(is_interval(fact, name) for name in names(fact))
