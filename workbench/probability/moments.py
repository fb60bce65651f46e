"""Which expectations exist. A rule takes the mean only of a term that is known to have one.

The order of a term T is a p for which E|T|^p is known to be finite. Three grades lie above every
number: all powers have a mean; so does every exp(s*T); T is bounded.
"""

from collections.abc import Iterator
from fractions import Fraction

from workbench.inequalities.implication.facts import canonical
from workbench.notation.definitions import row
from workbench.notation.tree import (
    INFINITY,
    BigOperator,
    Call,
    Comparison,
    Indexed,
    InSet,
    Name,
    Negative,
    Number,
    Operation,
    Piecewise,
    Term,
)
from workbench.probability.model import Model

Order = Fraction | int
HIGHEST = 10**6
POWERS, EXPONENTIALS, BOUNDED = HIGHEST + 1, HIGHEST + 2, HIGHEST + 3


def has_mean(term: Term, model: Model) -> bool:
    return order(term, model) >= 1


def order(term: Term, model: Model) -> Order:
    if not model.is_random(term):
        return BOUNDED
    own = canonical(term)
    copies = declared if (declared := model.declaration(term)) and declared.identical else None
    known = (
        p
        for each, p in _assumed(term, model)
        if canonical(each) == own or (copies and model.declaration(each) == copies)
    )
    return max((_from_parts(term, model), *known))


def _assumed(about: Term, model: Model) -> Iterator[tuple[Term, Order]]:
    for each in model.finite:
        for instance in model.instances(each, about):
            yield from _with_parts(instance, 1, model)
    for fact in model.facts_about(about):
        if isinstance(fact, InSet) and not any(map(model.is_random, fact.values)):
            yield from _with_parts(fact.element, BOUNDED, model)
        sides = (fact.left, fact.right) if isinstance(fact, Comparison) else ()
        for side in filter(model.is_random, sides):
            ends = {end for end, _ in model.limits(side)}
            if "high" in ends and ("low" in ends or _is_call(side, "abs")):
                yield from _with_parts(side, BOUNDED, model)


def _is_call(term: Term, function: str) -> bool:
    return isinstance(term, Call) and term.function == function


def _with_parts(term: Term, p: Order, model: Model) -> Iterator[tuple[Term, Order]]:
    """If (X - c)^2 has a mean, then X has order 2."""
    yield term, p
    match term:
        case Call("abs", (inner,)) | Negative(inner):
            yield from _with_parts(inner, p, model)
        case Operation("^", inner, Number(k)) if k.denominator == 1 and k >= 1:
            yield from _with_parts(
                inner, p if p > HIGHEST else min(p * k, Fraction(HIGHEST)), model
            )
        case Operation("+" | "-", left, right):
            for inner, other in (left, right), (right, left):
                if not model.is_random(other):
                    yield from _with_parts(inner, p, model)
        case Operation("*", Number(c), inner) | Operation("/", inner, Number(c)) if c:
            yield from _with_parts(inner, p, model)


def _from_parts(term: Term, model: Model) -> Order:
    def lowest(*parts: Term) -> Order:
        return min(order(part, model) for part in parts)

    match term:
        case Name() | Indexed():
            return EXPONENTIALS if model.law(term) else 0
        case Negative(operand):
            return lowest(operand)
        case Operation("+" | "-", left, right) | Piecewise(_, left, right):
            return lowest(left, right)
        case Operation("/", left, right) if not model.is_random(right):
            return lowest(left)
        case Operation("*", left, right):
            low, high = sorted((lowest(left), lowest(right)))
            if high == BOUNDED:
                return low
            if high > HIGHEST or model.independent(left, right):
                # With all powers on one side, Hölder gives every order below `low`, but not `low`.
                is_kept = low > HIGHEST or model.independent(left, right)
                return min(low, POWERS) if is_kept else low * Fraction(3, 4)
            return Fraction(low * high, low + high) if low else 0
        case Operation("^", base, Number(k)) if k > 0:
            return _of_power(lowest(base), k)
        case Call("sqrt", (base,)):
            return _of_power(lowest(base), Fraction(1, 2))
        case Operation("^", base, exponent) if not model.is_random(base):
            return _of_exponential(lowest(exponent))
        case Call("exp", (exponent,)):
            return _of_exponential(lowest(exponent))
        case Call("abs" | "max" | "min" | "floor" | "ceil", arguments):
            return lowest(*arguments)
        case Call() if row(term).size:
            return BOUNDED
        case BigOperator(operator, body, _, _, high) if high != INFINITY:
            p = lowest(body)
            if operator != "prod" or p == BOUNDED:
                return p
            return min(p, POWERS) if p > HIGHEST or model.independent_terms(term) else 0
    return 0


def _of_power(p: Order, k: Fraction) -> Order:
    return min(p / k, Fraction(HIGHEST)) if p <= HIGHEST else BOUNDED if p == BOUNDED else POWERS


def _of_exponential(p: Order) -> Order:
    return {BOUNDED: BOUNDED, EXPONENTIALS: POWERS}.get(p, 0)  # type: ignore[arg-type]
