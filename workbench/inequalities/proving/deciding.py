"""Proving or refuting a statement: the searches for numbers and for a proof take turns."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from workbench.algebra.boundary import trying_sympy
from workbench.deadline import Deadline
from workbench.errors import TimeUp
from workbench.inequalities.implication.facts import given_in, series
from workbench.inequalities.implication.meaning import conditions, is_numerical
from workbench.inequalities.implication.prover import Effort, follows
from workbench.inequalities.probing import Point
from workbench.inequalities.probing import truth as holds
from workbench.inequalities.proving.rules.checks import Premise
from workbench.inequalities.proving.rules.logic import Algebra
from workbench.inequalities.proving.search.counterexamples import counterexample
from workbench.inequalities.proving.search.engine import Engine, Exhausted, Goal
from workbench.inequalities.proving.search.samples import Sampler
from workbench.inequalities.proving.verdicts import Attempted
from workbench.notation.symbols import Domain, symbols
from workbench.notation.tree import (
    INFINITY,
    Comparison,
    Formula,
    Quantifier,
    conjuncts,
    negation,
    substitute,
    truth,
)
from workbench.proof.holds import Given
from workbench.proof.kernel import Rejected

SEARCH_SECONDS = 40.0
STEPS = 250  # of each stage of the search


@dataclass(frozen=True)
class Outcome(Attempted):
    given: Given  # the facts, and the conditions under which the statement has a value
    proof: Premise | None = None
    counterexample: Point | None = None


def prove(
    statement: Formula,
    facts: Sequence[Formula] = (),
    domains: Mapping[str, Domain] = {},
    deadline: Deadline | None = None,
) -> Outcome:
    """A name with no domain is any real number. Values at which a side has none are left out."""
    deadline = deadline or Deadline()
    return settle(statement, given_for(statement, facts, domains, deadline), deadline)


def given_for(
    statement: Formula, facts: Sequence[Formula], domains: Mapping[str, Domain], deadline: Deadline
) -> Given:
    """The facts and the domains, with whatever more the statement needs to have a value."""
    given = given_in(domains).adding(*conjuncts(*facts))
    for condition in conditions(statement, given.whole):
        if not follows(condition, given, deadline):
            given = given.adding(condition)
    return given


def is_empty(given: Given, deadline: Deadline) -> bool:
    """Whether the facts are shown to contradict one another. Then anything follows from them."""
    if all(map(is_numerical, given.facts)) and list(Sampler(given, ()).points(3)):
        return False
    needed = tuple(each for fact in given.facts for each in conditions(fact, given.whole))
    if needed and is_empty(Given(needed, given.whole), deadline):
        return True  # a fact has no value, as x > 1/0 has none
    endless = (f for f in given.facts if isinstance(f, Quantifier) and f.high == INFINITY)
    firsts = [substitute(f.body, {f.index: f.low}) for f in endless if f.operator == "all"]
    given = given.adding(*(c for f in firsts for c in conditions(f, given.whole)), *firsts)
    if any(
        holds([fact], {}, exactly=True) is not True
        for fact in given.facts
        if is_numerical(fact) and not symbols(fact)
    ):
        return True
    return follows(truth(False), Given((), given.whole), deadline, given.facts, Effort.TANGENTS)


def settle(formula: Formula, given: Given, deadline: Deadline) -> Outcome:
    """Whether the formula has a value and is true under exactly these facts."""
    limit = deadline.within(SEARCH_SECONDS)
    with suppress(TimeUp), limit.enforced():
        if (point := counterexample(formula, given, limit, earnest=False)) is not None:
            return Outcome(given, counterexample=point)
        for stage, proof in enumerate(stages(formula, given, limit)):
            if proof:
                return Outcome(given, proof)
            if stage == 1 and (point := _refuted(formula, given, limit)) is not None:
                return Outcome(given, counterexample=point)
    deadline.check()
    return Outcome(given)


def find_proof(formula: Formula, given: Given, deadline: Deadline, most: int = 9) -> Premise | None:
    """The search alone, through at most so many stages. Raises TimeUp."""
    return next(filter(None, islice(stages(formula, given, deadline), most)), None)


def stages(formula: Formula, given: Given, deadline: Deadline) -> Iterator[Premise | None]:
    """Short proofs come first, and numerical ones only after those that a student would write."""
    from workbench.inequalities.proving.search.forms import evident_difference
    from workbench.inequalities.proving.search.tactics import BY_HAND, NUMERICAL

    engine = Engine(BY_HAND, deadline, STEPS)
    goal = Goal(engine, formula, given, 0)
    for tactics, depth in (
        (BY_HAND, 1),
        (BY_HAND, 2),
        (BY_HAND, 3),
        (NUMERICAL, 1),
        (NUMERICAL, 3),
        (BY_HAND, 5),
    ):
        engine.tactics, engine.steps = tactics, STEPS
        engine.failed = {
            key: tried for key, tried in engine.failed.items() if tried == float("inf")
        }
        try:
            proof = engine.prove(formula, given, depth)
        except (Rejected, Exhausted):
            yield None
            continue
        rule: Any = proof.rule
        if isinstance(rule, Algebra) and not rule.using and isinstance(formula, Comparison):
            with trying_sympy(Rejected, Exhausted):
                proof = engine.by(replace(rule, difference=evident_difference(goal)))
        yield proof


def _refuted(formula: Formula, given: Given, deadline: Deadline) -> Point | None:
    if not series(formula, anywhere=True):
        return counterexample(formula, given, deadline, earnest=True)
    # An infinite sum has no value to try, so the opposite is proved at a few points.
    for point in Sampler(given, symbols(formula)).points(2 * all(map(is_numerical, given.facts))):
        if find_proof(negation(substitute(formula, point)), Given(), deadline, 2):
            return point
    return None
