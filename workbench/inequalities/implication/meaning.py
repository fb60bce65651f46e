"""The conditions under which a formula has a value, innermost first."""

from collections.abc import Collection, Iterator
from fractions import Fraction

from workbench.algebra.numbers import evaluation
from workbench.algebra.numbers.arithmetic import Undefined
from workbench.algebra.signs import Context
from workbench.algebra.terms import ONE, ZERO, has_whole_form
from workbench.notation.definitions import defined_where
from workbench.notation.symbols import symbols
from workbench.notation.tree import (
    INFINITY,
    BigOperator,
    Call,
    Comparison,
    Conditional,
    Connective,
    Formula,
    Indexed,
    Name,
    Negative,
    Node,
    Operation,
    Piecewise,
    Quantifier,
    Term,
    children,
    joined,
    names,
    truth,
    walk,
)


def needs(node: Node) -> list[Comparison]:
    """The plain conditions that hold wherever it has a value."""
    return [each for each in conditions(node) if isinstance(each, Comparison)]


def assurances(node: Node, context: Context) -> list[Comparison]:
    """Plain conditions that give it a value. They leave out (-2)^x, which has one for some x."""
    found = []
    for condition in conditions(node, [n for n in symbols(node) if context.domain(n).whole]):
        match condition:
            case Connective("or", (Comparison("!=") as base, Comparison() as exponent)):
                found += [base] * (not context.proves(exponent))
            case Connective("or", (Comparison(">=") as base, _)) | (Comparison() as base):
                found += [base] * bool(symbols(base))
    return found


def conditions(node: Node, whole: Collection[str] = ()) -> list[Formula]:
    """It has a value exactly where these hold and its infinite sums converge."""
    return list(dict.fromkeys(_conditions(node, frozenset(whole))))


def _conditions(node: Node, whole: frozenset[str]) -> Iterator[Formula]:
    match node:
        case BigOperator(_, body, index, low, high) | Quantifier(_, body, index, low, high):
            yield from (c for end in (low, high) for c in _conditions(end, whole))
            for condition in _conditions(body, whole | {index}):
                yield Quantifier("all", condition, index, low, high)
            if node.operator in ("sup", "inf"):
                yield Comparison("<=", Call("ceil", (low,)), high)
            return
        case Piecewise(test, then, otherwise) | Conditional(test, then, otherwise):
            yield from _conditions(test, whole)
            yield from (Conditional(test, c, truth(True)) for c in _conditions(then, whole))
            yield from (Conditional(test, truth(True), c) for c in _conditions(otherwise, whole))
            return
    for child in children(node):
        yield from _conditions(child, whole)
    match node:
        case Operation("/", _, divisor):
            yield Comparison("!=", divisor, ZERO)
        case Operation("^", base, exponent):
            yield from _of_power(base, exponent, whole)
        case Indexed(_, indices):
            yield from (_being_whole(index) for index in indices if not is_whole(index, whole))
        case Call(function, arguments):
            yield from defined_where(node)
            yield from _of_call(function, arguments, whole)


def _of_call(
    function: str, arguments: tuple[Term, ...], whole: frozenset[str]
) -> Iterator[Formula]:
    match function, arguments:
        case "binomial", (n, k):
            if not is_whole(k, whole):
                inside = joined("and", [Comparison(">=", k, ZERO), Comparison("<=", k, n)])
                yield joined("or", [_being_whole(k), inside])
        case "LambertW", (x, *branch):
            if branch and branch[0] != ZERO:
                yield from (Comparison("==", branch[0], Negative(ONE)), Comparison("<", x, ZERO))
        case "binomcdf" | "majority", (*counts, chance):
            yield from (_being_whole(count) for count in counts if not is_whole(count, whole))
            yield Comparison(">=", counts[-1], ONE if function == "majority" else ZERO)
            yield from (Comparison(">=", chance, ZERO), Comparison("<=", chance, ONE))


def _of_power(base: Term, exponent: Term, whole: frozenset[str]) -> Iterator[Formula]:
    """0^0 is 1, and a negative number has only whole powers."""
    count = constant(exponent)
    if base == Name("e") or (constant(base) or 0) > 0:
        return
    if count is not None and count.denominator > 1:
        yield Comparison(">" if count < 0 else ">=", base, ZERO)
    elif count is not None:
        yield from [Comparison("!=", base, ZERO)] * (count < 0)
    else:
        if not is_whole(exponent, whole):
            yield joined("or", [Comparison(">=", base, ZERO), _being_whole(exponent)])
        yield joined("or", [Comparison("!=", base, ZERO), Comparison(">=", exponent, ZERO)])


def _being_whole(term: Term) -> Comparison:
    return Comparison("==", term, Call("floor", (term,)))


def is_whole(term: Term, whole: Collection[str]) -> bool:
    return has_whole_form(term, constant, whole)


def is_numerical(node: Node) -> bool:
    """Whether numbers for its names give it a value."""
    return not any(isinstance(part, Indexed) or part == INFINITY for part in walk(node))


def constant(term: Term) -> Fraction | None:
    try:
        return None if symbols(term) or INFINITY.name in names(term) else evaluation.rational(term)
    except Undefined:
        return None
