"""Tactics that take a goal apart: its parts, its cases, and letters in place of terms."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any

from workbench.algebra.terms import ZERO, negate, number
from workbench.inequalities.implication.facts import domains_of
from workbench.inequalities.implication.meaning import is_numerical
from workbench.inequalities.proving.rules.checks import Premise
from workbench.inequalities.proving.rules.logic import Substitution
from workbench.inequalities.proving.search.engine import (
    Attempt,
    Goal,
    new_names,
    outer_parts,
    swap,
)
from workbench.inequalities.proving.search.samples import solved
from workbench.notation.definitions import row
from workbench.notation.symbols import symbols
from workbench.notation.tree import (
    BigOperator,
    Call,
    Comparison,
    Connective,
    Formula,
    Indexed,
    InSet,
    Name,
    Piecewise,
    Quantifier,
    Term,
    as_comparisons,
    conjuncts,
    joined,
    negation,
    substitute,
)
from workbench.proof.holds import Given

MOST_VALUES = 16  # of a whole number, to be tried one by one


def parts(goal: Goal) -> Iterator[Attempt]:
    def from_all(*claims: Formula) -> Premise:
        return goal.by_algebra(*(goal.prove(claim, cost=0) for claim in claims))

    def either(case: Goal) -> Premise:
        options = goal.formula.operands
        is_first = options[0] in case.given.facts
        rest = joined("or", options[1:])
        return case.by_algebra() if is_first else case.by_algebra(case.prove(rest, cost=0))

    match goal.formula:
        case Connective("and", operands):
            yield partial(from_all, *operands)
        case Connective("or", (one, *_)):
            yield partial(goal.by_cases, one, either)
        case Comparison("!=", left, right):
            yield from (partial(from_all, Comparison(way, left, right)) for way in ("<", ">"))


def both_ways(goal: Goal) -> Iterator[Attempt]:
    """An equation, as two inequalities."""
    if isinstance(claim := goal.formula, Comparison) and claim.relation == "==":
        halves = replace(claim, relation="<="), replace(claim, relation=">=")
        yield lambda: goal.by_algebra(*map(goal.prove, halves))


def fixed_values(goal: Goal) -> Iterator[Attempt]:
    """Puts in the value of a name that the facts fix."""

    def with_value(name: str, value: Term) -> Premise:
        facts = (substitute(fact, {name: value}) for fact in goal.given.facts if fact not in ties)
        given = Given(
            (*facts, *(t for t in ties if name not in symbols(t))), goal.given.whole - {name}
        )
        proof = goal.engine.prove(substitute(goal.formula, {name: value}), given, goal.depth)
        return goal.by(Substitution(goal.formula, goal.given, name, value, goal.instance(proof)))

    ties = [f for f in goal.given.facts if isinstance(f, Comparison) and f.relation == "=="]
    for name, domain in domains_of(goal.given).items():
        if domain.low is not None and domain.low == domain.high and name in symbols(goal.formula):
            yield partial(with_value, name, number(domain.low))
    for one, other in combinations(sorted(goal.given.whole & set(symbols(goal.formula))), 2):
        if goal.is_evident(Comparison("==", Name(one), Name(other))):
            yield partial(with_value, one, Name(other))
    for tie in filter(is_numerical, ties):
        for name in reversed(symbols(tie)):
            if name in symbols(goal.formula) and (value := solved(tie, name)):
                yield partial(with_value, name, value)


def _branches(part: Any) -> tuple[Formula, Term, Term] | None:
    match part:
        case Call("abs", (x,)):
            return Comparison(">=", x, ZERO), x, negate(x)
        case Call("max" | "min" as function, (x, *rest)):
            other = rest[0] if len(rest) == 1 else Call(function, tuple(rest))
            return Comparison(">=" if function == "max" else "<=", x, other), x, other
        case Piecewise(test, then, otherwise):
            return test, then, otherwise
    return None


def cases(goal: Goal) -> Iterator[Attempt]:
    """Opens the first abs, max, min or if of the formula."""
    found = (
        (part, branches) for part in outer_parts(goal.formula) if (branches := _branches(part))
    )
    for part, (test, then, otherwise) in found:

        def opened(
            case: Goal, part: Term = part, test: Formula = test, values: Any = (otherwise, then)
        ) -> Premise:
            plain = swap(goal.formula, {part: values[case.is_evident(test)]})
            return case.by_algebra(case.prove(plain, cost=0))

        is_settled = goal.is_evident(test) or goal.is_evident(negation(test))
        yield partial(opened, goal) if is_settled else partial(goal.by_cases, test, opened)
        return


def alternatives(goal: Goal) -> Iterator[Attempt]:
    """Takes in turn the sides of a gap in the facts, or a few whole values."""
    again = partial(goal.by_cases, prove=lambda case: case.prove(case.formula, cost=0))
    for fact in goal.given.facts:
        match as_comparisons(fact) if isinstance(fact, InSet) else fact:
            case Connective("or", options):
                tests = list(options)
            case Comparison("!=", left, right):
                tests = [Comparison("<", left, right)]
            case _:
                continue
        for test in tests:
            if not (goal.is_evident(test) or goal.is_evident(negation(test))):
                yield partial(again, test)
                return
            if goal.is_evident(test) and test not in goal.given.facts and len(tests) > 1:
                yield lambda test=test: goal.instance(goal.prove(goal.formula, test, cost=0))  # type: ignore[misc]
                return
    for name, domain in domains_of(goal.given).items():
        low, high = domain.low, domain.high
        if domain.whole and low is not None and high is not None and 0 < high - low < MOST_VALUES:
            yield partial(again, Comparison("<=", Name(name), number(low)))
            return


def is_opaque(part: Any) -> bool:
    """Whether calculus can make nothing of it."""
    if isinstance(part, Call):
        return row(part).jumps or part.function in ("factorial", "binomial")
    return isinstance(part, Indexed | BigOperator)


def generalising(goal: Goal) -> Iterator[Attempt]:
    """Proves it with a letter for each x_i, sum or factorial, of which only some facts are kept."""
    terms = [part for part in outer_parts(goal.formula) if is_opaque(part) and symbols(part)]
    letters = new_names(goal.formula, *goal.given.facts)
    names = {term: Name(next(letters)) for term in terms}
    if not terms or not isinstance(formula := swap(goal.formula, names), Comparison):
        return

    def general() -> Premise:
        facts = [fact for fact in _known_of(terms, goal) if goal.is_evident(fact)]
        kept = [swap(fact, names) for fact in (*goal.given.facts, *facts)]
        given = Given(tuple(dict.fromkeys(filter(is_numerical, kept))), goal.given.whole)
        proof = goal.engine.prove(formula, given, goal.depth)
        used = symbols(joined("and", [formula, *proof.conclusion.given.facts]))
        return goal.instance(proof, {x.name: term for term, x in names.items() if x.name in used})

    yield general


def _known_of(terms: list[Term], goal: Goal) -> Iterator[Formula]:
    """What may be known of these terms."""
    indices = {index for term in terms if isinstance(term, Indexed) for index in term.indices}
    for fact in goal.given.facts:
        for index in indices if isinstance(fact, Quantifier) else ():
            yield from conjuncts(substitute(fact.body, {fact.index: index}))  # type: ignore[union-attr]
    for term in terms:
        if not isinstance(term, Indexed):
            is_positive = goal.is_evident(Comparison(">", term, ZERO))
            yield Comparison(">" if is_positive else ">=", term, ZERO)
