"""Simple inequalities for one expectation or variance."""

from collections.abc import Iterator

from workbench.algebra.terms import ONE, ZERO
from workbench.notation.tree import (
    BigOperator,
    Call,
    Comparison,
    Expectation,
    Operation,
    Piecewise,
    Term,
    Variance,
    indicator,
)
from workbench.probability.forms import comparison, term
from workbench.probability.rules.expectation import CauchySchwarz, TakeExpectations, integrand
from workbench.probability.rules.logic import Line
from workbench.probability.search.steps import Search, claim
from workbench.probability.search.values import over_family


def limits(search: Search, of: Term) -> tuple[Term | None, Term | None]:
    """Numbers below and above a random term at every outcome, where some are known."""
    if isinstance(of, Piecewise) and of == indicator(of.test):
        return ZERO, ONE
    ends = dict(reversed(list(search.model.limits(of))))
    for side, end in search.model.limits(Call("abs", (of,))):
        if side == "high":
            ends = {"low": term("-c", c=end), "high": end} | ends
    for fact in search.model.facts_about(of):
        if getattr(fact, "element", None) == of and (values := getattr(fact, "values", ())):
            ends = {
                "low": search.tidy(Call("min", values)),
                "high": search.tidy(Call("max", values)),
            } | ends
    for fact, _ in search.lines_about(of) if search.known else ():
        if fact.relation != "==" and not search.model.is_random(fact.right):
            ends.setdefault("high" if "<" in fact.relation else "low", fact.right)
    if "low" not in ends and search.algebra(Comparison("<=", ZERO, of)):
        ends["low"] = ZERO
    return ends.get("low"), ends.get("high")


def mean_range(search: Search, of: Term, mean: Term) -> list[Line]:
    low, high = limits(search, of)
    goals = [Comparison(">=", mean, low)] if low else []
    goals += [Comparison("<=", mean, high)] if high else []
    lines = [search.lifted(goal, mean) for goal in goals]
    if low and (above := Comparison(">", of, low)) in search.model.facts_about(of):
        lines.append(search.apply(TakeExpectations, search.algebra(above), mean, low, True))
    return list(filter(None, lines))


def simple_bounds(search: Search, atom: Term) -> Iterator[Line | None]:
    match atom:
        case Expectation(of):
            yield from mean_range(search, of, atom)
            match of:
                case Call("abs", (inner,)):
                    yield _below_root_mean_square(search, of, inner)
                case Operation("*", left, right):
                    yield search.apply(CauchySchwarz, search.model, left, right)
        case Variance(of):
            yield _bounded_variance(search, of)
        case BigOperator("sum" | "prod", body):
            for each in term_bounds(search, body):
                yield over_family(search, atom, each)


def term_bounds(search: Search, body: Term) -> list[Line]:
    lines = [line for fact, line in search.lines_about(body) if fact.relation != "=="]
    if lines or body not in search.means(body):
        return lines
    return [line for line in simple_bounds(search, body) if line and claim(line).left == body]


def _below_root_mean_square(search: Search, size: Term, inner: Term) -> Line | None:
    mean, square = Expectation(size), Expectation(term("t^2", t=inner))
    pointwise = search.algebra(comparison("2*m*a - m^2 <= t^2", m=mean, a=size, t=inner))
    line = search.expectations(pointwise, term("2*m*m - m^2", m=mean), square)
    return search.named(
        "Jensen's inequality", search.algebra(comparison("m^2 <= s", m=mean, s=square), line)
    )


def _bounded_variance(search: Search, of: Term) -> Line | None:
    """(t - a)(b - t) is never negative. Its expectation is (m - a)(b - m) minus the variance."""
    (low, high), mean = limits(search, of), Expectation(of)
    if low is None or high is None:
        return None
    chord, ends = "(m - a)*(b - m) + (a + b - 2*m)*(t - m)", {"a": low, "b": high, "m": mean}
    pointwise = search.algebra(Comparison("<=", integrand(Variance(of)), term(chord, t=of, **ends)))
    line = search.expectations(pointwise, Variance(of), term(chord, t=mean, **ends))
    return search.algebra(
        Comparison("<=", Variance(of), search.tidy(term("(m - a)*(b - m)", **ends))), line
    )
