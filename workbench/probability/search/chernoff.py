"""Chernoff's method: bound E exp(λS) for every λ, and then choose the best λ."""

from collections.abc import Iterator
from itertools import chain

from workbench.algebra.boundary import trying_sympy
from workbench.algebra.terms import ONE, ZERO
from workbench.notation.tree import (
    BigOperator,
    Call,
    Comparison,
    Expectation,
    Formula,
    Indexed,
    Name,
    Negative,
    Operation,
    Probability,
    Term,
    indicator,
    names,
    substitute,
)
from workbench.probability.abstraction import atoms
from workbench.probability.forms import comparison, term
from workbench.probability.model import outside
from workbench.probability.rules.independence import Independence
from workbench.probability.rules.logic import Line, is_free
from workbench.probability.rules.operators import AddUp, Attained, summed
from workbench.probability.search.ranges import limits, mean_range
from workbench.probability.search.steps import EARNEST, Search, Sketch, claim
from workbench.probability.search.values import (
    atom_value,
    linear,
    mean_of,
    over_family,
    sum_in_parts,
    value,
    valued,
)

CHORD = "exp(u*y) <= 1 - y + y*exp(u)", "0 <= y <= 1"
COIN = "1 - p + p*exp(u) <= exp(p*u + u^2/8)", "0 <= p <= 1"
RARE_COIN = "1 - p + p*exp(u) <= exp(p*(exp(u) - 1))", "0 <= p <= 1"


def free_letter(search: Search, *around: Term | Formula) -> str:
    taken = {name for node in around for name in names(node)}
    letters = "lambda", "s", "theta", *(f"lambda{number}" for number in range(1, 50))
    return next(name for name in letters if name not in taken and is_free(name, search.model))


def generating(rate: Term, of: Term) -> Expectation:
    return Expectation(Call("exp", (Operation("*", rate, of),)))


def generating_bounds(search: Search, rate: Term, of: Term) -> Iterator[Line]:
    """Lines E exp(rate*of) <= exp(K)."""
    mean = generating(rate, of)
    yield from (line for fact, line in search.lines_about(mean) if _is_exponential_bound(fact))
    c, x, d = linear(search, of) or (ONE, of, ZERO)
    if not isinstance(x, BigOperator) or x.operator != "sum":
        for line in filter(None, chain(_by_range(search, rate, of), _by_law(search, mean))):
            yield from filter(None, _at_worst(search, line))
            yield line
    elif x == of:
        split = search.apply(Independence, search.model, mean)
        for each in generating_bounds(search, rate, x.body) if split else ():
            assert split and isinstance(factors := claim(split).right, BigOperator)
            whole = over_family(search, factors, each)
            yield from filter(None, [whole and search.algebra(_at_most(mean, whole), split, whole)])
    else:
        inner = generating(scaled := search.tidy(Operation("*", rate, c)), x)
        shift = search.tidy(Operation("*", rate, d))
        same = Comparison("==", mean, inner if d == ZERO else term("exp(k)*g", k=shift, g=inner))
        link = search.lifted(same, mean, inner)
        for line in generating_bounds(search, scaled, x):
            bound = term("exp(k)", k=search.tidy(Operation("+", shift, exponent_of(line))))
            yield from filter(None, [search.algebra(Comparison("<=", mean, bound), link, line)])


def _by_law(search: Search, mean: Expectation) -> Iterator[Line | None]:
    if not (exact := atom_value(search, mean)):
        return
    match claim(exact).right:
        case Call("exp"):
            yield search.algebra(_at_most(mean, exact), exact)
        case whole:
            [member, *others] = search.model.members(mean.operand)
            law = search.model.law(member)
            if law and law.name == "Binomial" and not others:
                yield from _as_coins(search, exact, *law.parameters)
            yield search.algebra(comparison("m <= exp(ln(g))", m=mean, g=whole), exact)


def _as_coins(search: Search, exact: Line, n: Term, p: Term) -> Iterator[Line | None]:
    rate = claim(exact).left.operand.arguments[0].left  # type: ignore[union-attr]
    for lemma in COIN, RARE_COIN:
        if coin := search.instance(*lemma, p=p, u=rate):
            goal = comparison("m <= exp(n*k)", m=claim(exact).left, n=n, k=exponent_of(coin))
            yield search.algebra(goal, exact, coin)


def _at_worst(search: Search, line: Line) -> Iterator[Line | None]:
    """With |a_i| <= 1, a bound in a_i^2 gives one that is the same for every i."""
    for member in atoms(search.model, claim(line).right):
        if isinstance(member, Indexed) and (high := limits(search, member)[1]):
            bound = search.tidy(outside(exponent_of(line), {member: high}.get))
            if _is_even(search, exponent_of(line), member):
                yield search.algebra(comparison("m <= exp(k)", m=claim(line).left, k=bound), line)


def _is_even(search: Search, of: Term, member: Term) -> bool:
    mirrored = outside(of, {member: Negative(member)}.get)
    return search.tidy(Operation("-", of, mirrored)) == ZERO


def _at_most(left: Term, line: Line) -> Comparison:
    return Comparison("<=", left, claim(line).right)


def _is_exponential_bound(fact: Comparison) -> bool:
    return "<" in fact.relation and isinstance(fact.right, Call) and fact.right.function == "exp"


def exponent_of(line: Line) -> Term:
    bound = claim(line).right
    assert isinstance(bound, Call)
    return bound.arguments[0]


def _by_range(search: Search, rate: Term, of: Term) -> Iterator[Line | None]:
    """On [a, b], exp lies below its chord. So the variable is no worse than a coin on a and b."""
    c, x, d = (
        (ONE, of, ZERO) if None not in limits(search, of) else linear(search, of) or (ONE, of, ZERO)
    )
    low, high = limits(search, x)
    if low is None or high is None:
        return
    mean, whole = mean_of(x), generating(rate, of)
    is_unit = (low, high) == (ZERO, ONE)
    y, p = (t if is_unit else term("(t - a)/(b - a)", t=t, a=low, b=high) for t in (x, mean))
    u = search.tidy(term("s*c*(b - a)", s=rate, c=c, a=low, b=high))
    start = search.tidy(term("s*(c*a + d)", s=rate, c=c, a=low, d=d))
    # The constant comes first in each product, as the rule for expectations needs it.
    chord = "1 - y + y*exp(u)" if start == ZERO else "exp(k)*(1 - y + y*exp(u))"
    below = search.instance(*CHORD, u=u, y=y)
    pointwise = search.algebra(
        Comparison("<=", whole.operand, term(chord, k=start, y=y, u=u)), below
    )
    coin = search.expectations(pointwise, whole, term(chord, k=start, y=p, u=u))
    ranges, known = mean_range(search, x, mean), list(filter(None, [value(search, mean)]))
    for title, lemma in ("Hoeffding's lemma", COIN), ("convexity and 1 + x ≤ eˣ", RARE_COIN):
        core = coin and search.instance(*lemma, *ranges, p=p, u=u)
        if core:
            exponent = term("k + c", k=start, c=exponent_of(core))
            goal = comparison("g <= exp(k)", g=whole, k=search.tidy(valued(search, exponent)))
            yield search.named(title, search.algebra(goal, coin, core, *known))


def tail_bounds(search: Search, event: Formula, of: Term, threshold: Term) -> Iterator[Line | None]:
    """The event is that `of` lies on one side of the threshold. The best λ has the right sign."""
    letter = free_letter(search, event)
    rate = Name(letter)
    for bound in generating_bounds(search, rate, of):
        bound = _with_sums_apart(search, bound)
        exponent = term("k - s*t", k=exponent_of(bound), s=rate, t=threshold)
        for best in _good_rates(search, exponent, letter):
            markov = "g/exp(s*t)"
            whole = generating(best, of)
            pointwise = Comparison(
                "<=", indicator(event), term(markov, g=whole.operand, s=best, t=threshold)
            )
            right = term(markov, g=whole, s=best, t=threshold)
            first = search.expectations(search.holds(pointwise), Probability(event), right)
            chosen = first and search.choose(bound, letter, best)
            tuned = term("exp(k)", k=search.tidy(substitute(exponent, {letter: best})))
            goal = Comparison("<=", Probability(event), tuned)
            yield search.algebra(goal, first, chosen)


def _with_sums_apart(search: Search, bound: Line) -> Line:
    """λ is taken out of each sum in the exponent, so that it can be chosen."""
    total = exponent_of(bound)
    apart = sum_in_parts(search, total) if isinstance(total, BigOperator) else None
    goal = apart and comparison("g <= exp(k)", g=claim(bound).left, k=claim(apart).right)
    return (goal and search.algebra(goal, bound, apart)) or bound


def _good_rates(search: Search, exponent: Term, letter: str) -> list[Term]:
    """Where the exponent is least, and then one step of Newton's method from 0 towards that."""
    import sympy

    algebra = Sketch(search.model)
    with trying_sympy():
        rate = algebra.to(Name(letter))
        slope = sympy.diff(algebra.to(exponent), rate)
        newton = -slope.subs(rate, 0) / sympy.diff(slope, rate).subs(rate, 0)
        growth = sympy.Dummy()
        in_growth = sympy.together(slope.subs(sympy.exp(rate), growth))
        roots = [] if in_growth.has(rate) else sympy.solve(in_growth, growth, check=False)
        found = [*(sympy.log(sympy.factor(root)) for root in roots), sympy.factor(newton)]
        return [algebra.back(each) for each in found]
    return []


def maximum_bounds(search: Search, mean: Expectation, extreme: BigOperator) -> Iterator[list[Line]]:
    """exp(λ E max) <= E exp(λ max) <= the sum of the E exp(λ X_i), with λ chosen from E max."""
    letter = free_letter(search, mean)
    rate = Name(letter)
    largest, each = generating(rate, extreme), generating(rate, extreme.body)
    tangent = "exp(s*m)*(1 + s*(t - m))"
    pointwise = Comparison("<=", term(tangent, s=rate, m=mean, t=extreme), largest.operand)
    jensen = search.expectations(
        search.algebra(pointwise, stages=EARNEST), term(tangent, s=rate, m=mean, t=mean), largest
    )
    sign = search.algebra(Comparison("<=", ZERO, each.operand))
    attained = search.apply(Attained, sign, largest.operand, extreme)
    total = BigOperator("sum", each, extreme.index, extreme.low, extreme.high)
    spread = jensen and search.expectations(attained, largest, total)
    for bound in generating_bounds(search, rate, extreme.body) if spread else ():
        added = search.apply(AddUp, bound, total, summed(claim(bound).right, total))
        exponent = exponent_of(bound)
        if not added or extreme.index in names(exponent):
            continue
        size = claim(added).right.left  # type: ignore[union-attr]
        grown = comparison("exp(s*m) <= b", s=rate, m=mean, b=claim(added).right)
        line = search.algebra(grown, jensen, spread, added)
        gap = term("k - s*m", k=exponent, s=rate, m=mean)
        line = search.algebra(
            comparison("s*m - k <= ln(n)", s=rate, m=mean, k=exponent, n=size), line
        )
        for best in _good_rates(search, gap, letter)[-1:]:
            if chosen := search.choose(line, letter, best):
                yield [chosen]
