"""Goals about a sum, a largest term, an `all` or an `any`, reached by way of one member."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from workbench.algebra.boundary import trying_sympy
from workbench.algebra.terms import ONE, outermost, swapped
from workbench.inequalities.proving.rules.calculus import lax
from workbench.inequalities.proving.rules.sums import count
from workbench.notation.indices import families
from workbench.notation.tree import (
    INFINITY,
    BigOperator,
    Binder,
    Comparison,
    Formula,
    Indexed,
    Name,
    Node,
    Operation,
    indicator,
    joined,
    names,
    negation,
    walk,
)
from workbench.probability.abstraction import is_atom
from workbench.probability.forms import term
from workbench.probability.model import outside
from workbench.probability.rules.logic import Line
from workbench.probability.rules.members import Among, WhicheverMember, at_member, beyond, in_range
from workbench.probability.search.steps import Search, Sketch, erased
from workbench.probability.search.values import add_up, value

MOST_NESTED = 3


def by_members(search: Search, goal: Formula, around: Sequence[Binder] = ()) -> Line | None:
    """The goal, for the indices that lie within the ranges of the families `around` it."""
    wanted = _within(around, goal)
    if len(around) > MOST_NESTED or not (around or _families(search, goal)):
        return None
    found = (
        search.algebra(wanted, *lines) or search.algebra(wanted, *lines, *search.known)
        for lines in _premises(search, goal, around)
        if None not in lines
    )
    return next(filter(None, found), None)


def lifted(search: Search, goal: Comparison) -> Line | None:
    """The goal, if it holds at every outcome with each P and E erased."""
    means = search.single_means(goal)
    return search.lifted(goal, *means) or search.expectations(
        by_members(search, erased(goal, means)), goal.left, goal.right
    )


def _within(around: Sequence[Binder], goal: Formula) -> Formula:
    return joined("or", [*(way for family in around for way in beyond(family)), goal])


def _premises(search: Search, goal: Formula, around: Sequence[Binder]) -> Iterator[list[Any]]:
    found = _families(search, goal)
    choices = [family for family in found if family.operator not in ("sum", "prod")]
    yield [line for family in choices for line in _members(search, family, goal)]
    for family in (each for each in choices if each.index not in names(goal)):
        each = by_members(search, at_member(goal, family), (*around, family))
        whole = _within(around, goal)
        each = search.algebra(in_range(family, at_member(whole, family)), each)
        yield [search.apply(WhicheverMember, whole, family, each)]
    if isinstance(goal, Comparison) and goal.relation != "!=":
        sums = [f for f in found if isinstance(f, BigOperator) and f.operator == "sum"]
        with trying_sympy():
            yield from ([line] for line in _term_by_term(search, goal, sums))
        if around and search.single_means(goal):
            yield [_in_the_mean(search, goal, around)]


def _families(search: Search, node: Node) -> list[Binder]:
    """Those that are not inside another, or inside a P or an E."""
    atoms = outermost(node, lambda part: is_atom(part, search.model))
    return list(dict.fromkeys(atom for atom in atoms if isinstance(atom, Binder)))


def _members(search: Search, family: Binder, goal: Formula) -> Iterator[Line]:
    """What the family says of each member that the rest of the goal speaks of."""
    rest = outside(goal, {family: ONE}.get)
    if not families(family).keys() & families(rest):
        return
    general = search.apply(Among, family, search.defined(family.body))
    places = (i for part in walk(rest) if isinstance(part, Indexed) for i in part.indices)
    for place in dict.fromkeys(places):
        is_same = place == Name(family.index)
        yield from filter(
            None, [general if is_same else search.choose(general, family.index, place)]
        )


def _term_by_term(
    search: Search, goal: Comparison, sums: Sequence[BigOperator]
) -> Iterator[Line | None]:
    """Solve for one sum. What the other side shares out among its terms may bound each of them."""
    algebra = Sketch(search.model)
    for total in (each for each in sums if each.high != INFINITY):
        gap, unknown = algebra.to(Operation("-", goal.left, goal.right)), algebra.to(total)
        if (slope := gap.diff(unknown)).has(unknown) or slope == 0:
            continue
        alike = [s for s in sums if replace(s, body=ONE) == replace(total, body=ONE)]
        shares: dict[Node, Node] = {s: Operation("*", count(s), s.body) for s in alike}
        rest = outside(algebra.back((unknown - gap / slope).expand()), shares.get)
        share = search.tidy(term("r/n", r=rest, n=count(total)))
        each = lax(Comparison(goal.relation, total.body, share))
        for claim in dict.fromkeys([each, replace(each, relation=swapped(each).relation)]):
            line = search.holds(claim) or search.algebra(claim, value(search, total.body))
            if line := line or by_members(search, claim):
                yield add_up(search, total, line)


def _in_the_mean(search: Search, goal: Comparison, around: Sequence[Binder]) -> Line | None:
    """Both sides are multiplied by 0 outside the ranges, so that expectations can be taken."""
    inside = indicator(joined("and", (negation(w) for family in around for w in beyond(family))))
    sides = [Operation("*", inside, side) for side in (goal.left, goal.right)]
    means = search.single_means(goal)
    weighted = erased(Comparison(goal.relation, *sides), means)
    pointwise = search.algebra(weighted, by_members(search, erased(goal, means), around))
    return search.expectations(pointwise, *sides)
