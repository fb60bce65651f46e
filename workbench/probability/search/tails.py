"""Bounds on one probability. Each candidate is a line P(event) <= something."""

from collections.abc import Iterator
from dataclasses import replace

from workbench.algebra.numbers.expansion import added
from workbench.algebra.terms import ZERO, subtract, swapped
from workbench.notation.tree import (
    BigOperator,
    Call,
    Comparison,
    Connective,
    Expectation,
    Formula,
    Not,
    Operation,
    Probability,
    Quantifier,
    Term,
    Variance,
    indicator,
    names,
    negation,
)
from workbench.probability.abstraction import atoms
from workbench.probability.forms import term
from workbench.probability.rules.expectation import integrand
from workbench.probability.rules.independence import Independence
from workbench.probability.rules.logic import Line
from workbench.probability.rules.members import at_member
from workbench.probability.rules.operators import AddUp, Attained, UnionBound, summed
from workbench.probability.search.chernoff import tail_bounds
from workbench.probability.search.families import lifted
from workbench.probability.search.ranges import limits, mean_range
from workbench.probability.search.series import series_bound
from workbench.probability.search.steps import Search, claim, put_in
from workbench.probability.search.values import atom_value, linear, over_family, value, valued


def upper_bounds(search: Search, event: Formula) -> Iterator[Line]:
    return filter(None, _candidates(search, event))


def _candidates(search: Search, event: Formula) -> Iterator[Line | None]:
    chance = Probability(event)
    yield from (line for fact, line in search.lines_about(chance) if ">" not in fact.relation)
    yield atom_value(search, chance)
    yield from by_earlier_events(search, event)
    extremes = [
        a for a in atoms(search.model, event) if getattr(a, "operator", "") in ("sup", "inf")
    ]
    match event:
        case Quantifier("any"):
            yield from by_union(search, event)
        case Quantifier("all", each):
            split = search.apply(Independence, search.model, chance)
            for line in upper_bounds(search, each) if split else ():
                assert split and isinstance(factors := claim(split).right, BigOperator)
                yield chained(search, split, over_family(search, factors, line))
        case Connective("or", events):
            yield from _by_parts(search, event, events)
        case Connective("and", events):
            for part in events:
                yield from _by_parts(search, event, (part,))
        case Not(Quantifier() as family):
            yield from complement(search, event, lower_bounds(search, family))
        case Not(Connective("and", events)):
            yield from _by_parts(search, event, tuple(map(negation, events)))
        case Not(Comparison() as inner):
            yield from _by_parts(search, event, (negation(inner),))
        case Comparison() if len(extremes) == 1 and search.model.is_random(extremes[0]):
            yield from _by_extreme(search, event, extremes[0])  # type: ignore[arg-type]
        case Comparison("==" | "<" | "<=" | ">" | ">=" as relation):
            for weaker in ("<=", ">=") if relation == "==" else ():
                yield from _by_parts(search, event, (replace(event, relation=weaker),))
            tail = event if search.model.is_random(event.left) else swapped(event)
            yield from _by_moments(search, tail, event)


def sides_of(tail: Comparison) -> tuple[Formula, ...]:
    """|X| > t happens if X > t or -X > t."""
    assert isinstance(tail.left, Call)
    [inner] = tail.left.arguments
    other = subtract(ZERO, inner)
    return replace(tail, left=inner), replace(tail, left=other)


def lower_bounds(search: Search, event: Formula) -> Iterator[Line]:
    if isinstance(event, Quantifier) and event.operator == "all":
        return filter(None, by_union(search, event))
    if isinstance(event, Quantifier):
        return iter(())
    return filter(None, complement(search, event, upper_bounds(search, negation(event))))


def complement(search: Search, event: Formula, others: Iterator[Line]) -> Iterator[Line | None]:
    """Bounds on the opposite event, turned round."""
    for line in others:
        other, chance = claim(line).left, Probability(event)
        rest = search.lifted(Comparison("==", chance, term("1 - q", q=other)), chance, other)
        relation = swapped(claim(line)).relation
        yield search.algebra(
            Comparison(relation, chance, term("1 - q", q=claim(line).right)), rest, line
        )


def chained(search: Search, first: Line | None, *rest: Line | None) -> Line | None:
    """The first line, with what the others say put into its right side."""
    if first is None or None in rest:
        return None
    right = put_in(claim(first).right, filter(None, rest))
    relation = ">=" if ">" in claim(first).relation else "<="
    bound = right if len(rest) == 1 else search.tidy(right)
    return search.algebra(Comparison(relation, claim(first).left, bound), first, *rest)  # type: ignore[arg-type]


def by_union(search: Search, family: Quantifier) -> Iterator[Line | None]:
    yield search.checked(UnionBound(search.model, family))
    for each in upper_bounds(
        search, family.body if family.operator == "any" else negation(family.body)
    ):
        total = series_bound(search, summed(claim(each).right, family))
        yield search.checked(UnionBound(search.model, family, each, total))


def _by_parts(search: Search, event: Formula, parts: tuple[Formula, ...]) -> Iterator[Line | None]:
    """If the event implies that one of the parts happens, the union bound applies to those."""
    chance, chances = Probability(event), [*map(Probability, parts)]
    union = search.lifted(Comparison("<=", chance, added(chances)), chance, *chances)
    if union:
        # Parts that are alike are best bounded alike, so the same candidate is taken for each.
        for lines in zip(*(upper_bounds(search, part) for part in parts), strict=False):
            yield chained(search, union, *lines)


def by_earlier_events(search: Search, event: Formula) -> Iterator[Line | None]:
    """The event may imply one whose probability is known to be small, or one of several."""
    earlier = [
        *(line.conclusion.formula for line in search.known),
        *search.model.facts_about(event),
    ]
    small: dict[Formula, Line] = {}
    for chance in search.means(*earlier):
        for fact, line in search.lines_about(chance) if isinstance(chance, Probability) else ():
            assert isinstance(chance, Probability)
            if ">" not in fact.relation:
                small[chance.event] = line
            if "<" not in fact.relation and (
                opposite := next(complement(search, Not(chance.event), iter([line])))
            ):
                small[Not(chance.event)] = opposite
    small.pop(event, None)
    if isinstance(event, Quantifier) or isinstance(negation(event), Quantifier):
        # A line about each member is for the union bound, which is tried elsewhere.
        loose = search.model.indices - set(names(event))
        small = {other: line for other, line in small.items() if not loose & set(names(other))}
    for others in [*([each] for each in reversed(small)), *[list(small)] * (len(small) > 1)]:
        total = added([*map(Probability, others)])
        union = lifted(search, Comparison("<=", Probability(event), total))
        yield chained(search, union, *(small[other] for other in others))


def _by_extreme(search: Search, event: Formula, extreme: BigOperator) -> Iterator[Line | None]:
    each = at_member(indicator(event), extreme)
    sign = search.algebra(Comparison("<=", ZERO, each))
    total = replace(extreme, operator="sum", body=Probability(each.test))
    attained = search.apply(Attained, sign, indicator(event), extreme)
    union = search.named(
        "the union bound", search.expectations(attained, Probability(event), total)
    )
    yield union
    for line in upper_bounds(search, each.test) if union else ():
        yield chained(
            search, union, search.apply(AddUp, line, total, summed(claim(line).right, total))
        )


def _by_moments(search: Search, tail: Comparison, event: Formula) -> Iterator[Line | None]:
    """Markov's inequality, on one function of the variable after another."""
    of, threshold = tail.left, tail.right
    if search.model.is_random(threshold):
        of, threshold = Operation("-", of, threshold), ZERO
    is_upper, mean = ">" in tail.relation, Expectation(of)

    def markov(title: str, majorant: str, moment: Term, **parts: Term) -> Line | None:
        """`majorant` is linear in g, the integrand of the moment, and at least 1 on the event."""
        known = list(filter(None, [value(search, mean)]))
        known += mean_range(search, of, mean) if mean in search.means(threshold) else []
        pointwise = Comparison("<=", indicator(event), term(majorant, g=integrand(moment), **parts))
        right = term(majorant, g=moment, **parts)
        above = search.algebra(pointwise, *known) or search.algebra(
            pointwise, *known, *search.known
        )
        line = search.named(title, search.expectations(above, Probability(event), right))
        exact = line and value(search, right)
        return (
            search.algebra(replace(claim(line), right=claim(exact).right), line, exact)
            if line and exact
            else line
        )

    if is_upper and isinstance(of, Call) and of.function == "abs":
        [inner] = of.arguments
        if not search.is_exponential:
            square = Expectation(term("x^2", x=inner))
            yield markov("Chebyshev's inequality", "g/t^2", square, t=threshold)
        yield from _by_parts(search, event, sides_of(tail))
    if search.is_exponential and (shape := linear(search, of)):
        c, x, d = shape
        place = valued(search, term("(t - d)/c", t=threshold, c=c, d=d))
        yield from tail_bounds(search, event, x, search.tidy(place))
    low, high = limits(search, of)
    if (end := low if is_upper else high) is not None:
        majorant = "g/t" if end == ZERO else "(g - a)/(t - a)"
        yield markov("Markov's inequality", majorant, mean, t=threshold, a=end)
    gap = search.tidy(term("t - m", t=threshold, m=valued(search, mean)))
    yield markov("Chebyshev's inequality", "g/t^2", Variance(of), t=gap)
    # Cantelli's inequality: the square is centred Var/gap beyond the mean, which is best.
    spread = valued(search, Variance(of))
    shifted = Expectation(term("(x - m + v/t)^2", x=of, m=mean, v=spread, t=gap))
    yield markov(
        "Markov's inequality on a shifted square", "g/(t + v/t)^2", shifted, t=gap, v=spread
    )
