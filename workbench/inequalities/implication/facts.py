"""What facts say on their face."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from workbench.algebra.signs import Context, interval
from workbench.algebra.terms import number, outermost, swapped
from workbench.inequalities.implication.meaning import constant
from workbench.notation.symbols import CONSTANTS, REAL, Domain, symbols
from workbench.notation.tree import (
    INFINITY,
    SIGNS,
    BigOperator,
    Binder,
    Comparison,
    Conditional,
    Formula,
    InRange,
    N,
    Name,
    Node,
    Piecewise,
    as_comparisons,
    conjuncts,
    fresh_index,
    letters,
    rewrite,
    substitute,
    walk,
    with_index,
)
from workbench.proof.holds import Given


def plain_bound(fact: Formula) -> tuple[str, Domain] | None:
    """The name and the interval of a fact such as x < 1/2."""
    if not isinstance(fact, Comparison) or fact.relation == "!=":
        return None
    for claim in fact, swapped(fact):
        is_named = isinstance(claim.left, Name) and symbols(claim.left)
        if is_named and (end := constant(claim.right)) is not None:
            return symbols(claim.left)[0], interval(SIGNS[claim.relation], end)
    return None


def domains_of(given: Given) -> dict[str, Domain]:
    domains = dict.fromkeys(given.whole, Domain(whole=True))
    for name, allowed in filter(None, map(plain_bound, conjuncts(*given.facts))):
        domains[name] = domains.get(name, REAL).within(allowed)
    return domains


def context_of(given: Given, *nodes: Node) -> Context:
    """Nothing is read into the letters of the facts and the nodes."""
    used = (name for each in (*given.facts, *nodes) for name in symbols(each))
    return Context(dict.fromkeys(used, REAL) | domains_of(given), {}, conjuncts(*given.facts))


def domain_facts(name: str, domain: Domain) -> list[Comparison]:
    relations = (">" if domain.low_open else ">=", "<" if domain.high_open else "<=")
    ends: Iterable[tuple[str, Fraction | None]] = zip(
        relations, (domain.low, domain.high), strict=True
    )
    return [Comparison(r, Name(name), number(end)) for r, end in ends if end is not None]  # type: ignore[arg-type]


def given_in(domains: Mapping[str, Domain]) -> Given:
    """That each name lies in its domain."""
    bounds = (fact for name, domain in domains.items() for fact in domain_facts(name, domain))
    return Given(tuple(bounds), frozenset(name for name in domains if domains[name].whole))


def as_stated(name: str, usual: Domain, facts: Iterable[Formula]) -> Domain:
    """A letter's usual values, widened to any end that a fact gives: with n >= 0, n may be 0."""
    for fact in conjuncts(*facts):
        ends = conjuncts(as_comparisons(fact)) if isinstance(fact, InRange) else (fact,)
        for letter, typed in filter(None, map(plain_bound, ends)):
            typed = typed.within(Domain(whole=usual.whole))
            if letter == name:
                both = usual.within(typed)
                if typed.low is not None and (both.low, both.low_open) != typed.ends[0][:2]:
                    usual = replace(usual, low=typed.low, low_open=typed.low_open)
                if typed.high is not None and (both.high, both.high_open) != typed.ends[1][:2]:
                    usual = replace(usual, high=typed.high, high_open=typed.high_open)
    return usual


def given_of(context: Context, *formulas: Formula) -> Given:
    """The context's facts, and the domain of each name in them or in the formulas."""
    used = (name for each in (*formulas, *context.facts) for name in symbols(each))
    return given_in({name: context.domain(name) for name in used}).adding(
        *conjuncts(*context.facts)
    )


def implied_domains(given: Given) -> dict[str, Domain]:
    """The same, narrowed by facts such as d <= m: if d is at least 1, so is m."""
    domains = domains_of(given)
    plain = (each for each in conjuncts(*given.facts) if isinstance(each, Comparison))
    for fact in [side for each in plain for side in (each, swapped(each))] * 2:
        match fact:
            case Comparison("<" | "<=", Name(small), Name(large)) if len(symbols(fact)) == 2:
                low, high = domains.get(small, REAL), domains.get(large, REAL)
                is_strict = fact.relation == "<"
                domains[large] = high.within(Domain(low.low, None, low.low_open or is_strict))
                domains[small] = low.within(
                    Domain(None, high.high, False, high.high_open or is_strict)
                )
    return domains


def within(given: Given, binder: Binder, body: N) -> tuple[Given, N]:
    """The facts with the index in its range, and the body. An index that is taken is renamed."""
    taken = {*given.whole, *(x for each in (*given.facts, binder) for x in letters(each))}
    taken |= {*CONSTANTS, INFINITY.name}
    index = fresh_index(taken | letters(body)) if binder.index in taken else binder.index
    limits = [Comparison(">=", Name(index), binder.low)]
    limits += [Comparison("<=", Name(index), binder.high)] * (binder.high != INFINITY)
    inner = given.adding(*limits, whole=frozenset({index}))
    return inner, substitute(body, {binder.index: Name(index)})


def canonical(node: Any) -> Any:
    """With indices that no user can type, so that their names do not matter."""

    def renamed(part: Any) -> Node:
        if not isinstance(part, Binder):
            return part
        return with_index(part, f"#{sum(isinstance(inner, Binder) for inner in walk(part))}")  # type: ignore[type-var]

    return rewrite(node, renamed)


def series(node: Node, anywhere: bool = False) -> set[Node]:
    """The infinite sums that must converge for it to have a value.

    One in a branch or under a binder may not be needed. `anywhere` adds what holds it instead.
    """
    found = set()
    for outer in outermost(node, lambda part: isinstance(part, Binder | Piecewise | Conditional)):
        endless = [p for p in walk(outer) if isinstance(p, BigOperator) and p.high == INFINITY]
        if endless == [outer]:
            found.add(canonical(outer))
        elif endless and anywhere:
            found.add(outer)
    return found
