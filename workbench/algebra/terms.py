"""Building terms as a textbook writes them.

A term is read as a list of signed summands, or as a whole-number ratio times powers of factors.
Rebuilding it cancels what is plainly equal and otherwise keeps the order in which it was typed.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

from workbench.notation.definitions import row
from workbench.notation.symbols import UNIT, domain_of, symbols
from workbench.notation.tree import (
    ONE,
    RELATIONS,
    SIGNS,
    TWO,
    ZERO,
    Call,
    Comparison,
    N,
    Name,
    Negative,
    Node,
    Number,
    Operation,
    Term,
    children,
    map_children,
)

Summand = tuple[int, Term]
Factor = tuple[Term, int]

FLIPPED = {name: RELATIONS[frozenset(-sign for sign in signs)] for name, signs in SIGNS.items()}
LOGARITHMS: dict[str, Term] = {"ln": Name("e"), "log2": TWO, "log10": Number(Fraction(10))}


def number(value: Fraction | int) -> Term:
    return _rebuilt(Fraction(value), [])


def call(function: str, *arguments: Term) -> Term:
    return Call(function, arguments)


def depends(node: Node, name: str) -> bool:
    return name in symbols(node)


def has_whole_form(
    term: Term,
    value_of: Callable[[Term], Fraction | None],
    wholes: Collection[str],
    counts: Collection[str] = (),
) -> bool:
    """Whether it is plainly a whole number. The `counts` are the `wholes` that are not negative."""
    if (value := value_of(term)) is not None:
        return value.denominator == 1
    match term:
        case Name(name):
            return name in wholes
        case Negative(operand):
            parts = [operand]
        case Operation("+" | "-" | "*", left, right):
            parts = [left, right]
        case Operation("^", base, Name(name)) if name in counts:
            parts = [base]
        case Operation("^", base, power) if (value := value_of(power)) is not None and value >= 0:
            parts = [base, power]
        case _:
            return isinstance(term, Call) and row(term).whole
    return all(has_whole_form(part, value_of, wholes, counts) for part in parts)


def swapped(claim: Comparison) -> Comparison:
    """The same claim, read from right to left."""
    return Comparison(FLIPPED[claim.relation], claim.right, claim.left)


def outermost(node: Node, is_wanted: Callable[[Any], object]) -> Iterator[Any]:
    """The wanted parts that lie inside no other, from left to right."""
    if is_wanted(node):
        yield node
    else:
        for child in children(node):
            yield from outermost(child, is_wanted)


def top_down(node: N, change: Callable[[Any], Node | None], sealed: Any = ()) -> N:
    """With each outermost part for which `change` gives another. `sealed` kinds are not entered."""
    if (changed := change(node)) is not None:
        return changed  # type: ignore[return-value]
    if isinstance(node, sealed):
        return node
    return map_children(node, lambda child: top_down(child, change, sealed))


def replaced(node: N, parts: Mapping[Node, Node]) -> N:
    """The tree with some subtrees exchanged for others."""
    return top_down(node, parts.get)


def tidied(node: N) -> N:
    """With each product in order, and equal factors cancelled."""
    node = map_children(node, tidied)
    if isinstance(node, Operation) and node.operator in "*/":
        return product(*factors(node))  # type: ignore[return-value]
    return node


def summands(term: Term) -> list[Summand]:
    match term:
        case Operation("+", left, right):
            return summands(left) + summands(right)
        case Operation("-", left, right):
            return summands(left) + [(-sign, part) for sign, part in summands(right)]
        case Negative(operand):
            return [(-sign, part) for sign, part in summands(operand)]
    coefficient, parts = factors(term)
    if coefficient < 0:
        return [(-1, _rebuilt(-coefficient, parts))]
    return [] if term == ZERO else [(1, term)]


def total(parts: Iterable[Summand]) -> Term:
    kept: list[Summand] = []
    for sign, part in parts:
        if (-sign, part) in kept:
            kept.remove((-sign, part))
        else:
            kept.append((sign, part))
    numbers = [sign * part.value for sign, part in kept if isinstance(part, Number)]
    if len(numbers) > 1:
        kept = [(sign, part) for sign, part in kept if not isinstance(part, Number)]
        if constant := sum(numbers, Fraction(0)):
            kept.append((1 if constant > 0 else -1, Number(abs(constant))))
    if not kept:
        return ZERO
    sign, result = kept.pop(next((i for i, (sign, _) in enumerate(kept) if sign > 0), 0))
    if sign < 0:
        coefficient, powers = factors(result)
        result = _rebuilt(-coefficient, powers)
    for sign, part in kept:
        result = Operation("+" if sign > 0 else "-", result, part)
    return result


def add(left: Term, right: Term) -> Term:
    return total(summands(left) + summands(right))


def subtract(left: Term, right: Term) -> Term:
    return add(left, Negative(right))


def factors(term: Term) -> tuple[Fraction, list[Factor]]:
    """Decimals stay factors, so that 2.4 is never rewritten as 12/5."""
    match term:
        case Number(value) if value.denominator == 1:
            return value, []
        case Number(value) if value < 0:
            return Fraction(-1), [(Number(-value), 1)]
        case Negative(operand):
            coefficient, parts = factors(operand)
            return -coefficient, parts
        case Operation("*", left, right):
            (first, above), (second, more) = factors(left), factors(right)
            return first * second, above + more
        case Operation("/", left, right):
            (first, above), (second, below) = factors(left), factors(right)
            if second:
                return first / second, above + [(base, -count) for base, count in below]
        case Operation("^", base, Number(value)) if value.denominator == 1 and value > 0:
            return Fraction(1), [(base, int(value))]
    return Fraction(1), [(term, 1)]


def product(coefficient: Fraction | int, parts: Iterable[Factor]) -> Term:
    counts: dict[Term, int] = {}
    for base, count in parts:
        if count < 0 and isinstance(base, Call) and base.function == "exp":
            base, count = call("exp", negate(base.arguments[0])), -count
        counts[base] = counts.get(base, 0) + count
    kept = [(base, count) for base, count in counts.items() if count]
    for place, (base, count) in enumerate(kept):
        if coefficient < 0 and abs(count) == 1 and (opposite := _absorbing_minus(base)):
            coefficient, kept[place] = -coefficient, (opposite, count)
    return _rebuilt(Fraction(coefficient), kept)


def _absorbing_minus(term: Term) -> Term | None:
    """The negative of a term, if it needs no minus sign: b - a, or ln(b/a)."""
    match term:
        case Operation("+" | "-") if any(sign < 0 for sign, _ in summands(term)):
            return total(
                (1, opposite) if sign > 0 and (opposite := _inverted(part)) else (-sign, part)
                for sign, part in summands(term)
            )
    return _inverted(term)


def _inverted(term: Term) -> Term | None:
    """ln(b/a) for ln(a/b), and ln(1/p) for the logarithm of a probability."""
    match term:
        case Call(function, (inner,)) if function in LOGARITHMS:
            if _is_probability(inner) or (isinstance(inner, Operation) and inner.operator == "/"):
                return call(function, divide(ONE, inner))
    return None


def _is_probability(term: Term) -> bool:
    return isinstance(term, Name) and domain_of(term.name) == UNIT


def _rebuilt(coefficient: Fraction, parts: list[Factor]) -> Term:
    def multiplied(whole: int, powers: list[Factor], minus: bool = False) -> Term:
        # Functions and brackets go last, as in 2 m ln(1/delta).
        powers.sort(key=lambda part: (not isinstance(part[0], Number)) + _is_compound(part[0]))
        terms = [b if c == 1 else Operation("^", b, Number(Fraction(c))) for b, c in powers]
        if whole != 1 or not terms:
            terms.insert(0, Number(Fraction(whole)))
        if minus:
            terms[0] = Negative(terms[0])
        return reduce(lambda left, right: Operation("*", left, right), terms)

    if not coefficient:
        return ZERO
    above = multiplied(
        abs(coefficient.numerator), [(b, c) for b, c in parts if c > 0], coefficient < 0
    )
    below = multiplied(coefficient.denominator, [(b, -c) for b, c in parts if c < 0])
    return above if below == ONE else Operation("/", above, below)


def _is_compound(term: Term) -> bool:
    return not isinstance(term, Number | Name)


def multiply(left: Term, right: Term) -> Term:
    return product(*factors(Operation("*", left, right)))


def divide(left: Term, right: Term) -> Term:
    return product(*factors(Operation("/", left, right)))


def negate(term: Term) -> Term:
    if isinstance(term, Operation) and term.operator in "+-":
        return _absorbing_minus(term) or Negative(term)
    return multiply(Negative(ONE), term)


def split(term: Term, name: str) -> tuple[Term, Term]:
    """The factors that are free of the symbol, and those that hold it."""
    coefficient, parts = factors(term)
    free = [part for part in parts if not depends(part[0], name)]
    return _rebuilt(coefficient, free), _rebuilt(Fraction(1), [p for p in parts if p not in free])


def power(base: Term, exponent: Term) -> Term:
    if exponent == ONE or base == ONE:
        return base
    if exponent == number(Fraction(1, 2)):
        return call("sqrt", base)
    match base, exponent:
        case Call("sqrt", (inner,)), Number(value) if value == 2:
            return inner
        case _, Number(value) if value == 2 and factors(base)[0].denominator > 1:
            coefficient, parts = factors(base)
            return product(coefficient**2, [(part, 2 * count) for part, count in parts])
        case Name("e"), _:
            return exponential(exponent)
    return Operation("^", base, exponent)


def exponential(term: Term) -> Term:
    match term:
        case Call("ln", (inner,)):
            return inner
    return ONE if term == ZERO else call("exp", term)


def logarithm(term: Term, is_positive: Callable[[Term], bool], function: str = "ln") -> Term:
    """The logarithm of a positive term, with exponents brought down and products spread out."""

    def of(part: Term) -> Term:
        return logarithm(part, is_positive, function)

    match term:
        case Number() | Name() if term in (ONE, LOGARITHMS[function]):
            return ZERO if term == ONE else ONE
        case Call("exp", (exponent,)):
            return multiply(exponent, of(Name("e"))) if function != "ln" else exponent
        case Call("sqrt", (inner,)):
            return divide(of(inner), TWO)
        case Operation("^", base, exponent) if is_positive(base):
            is_ratio = isinstance(base, Operation) and base.operator == "/"
            return multiply(exponent, call(function, base) if is_ratio else of(base))
        case Operation("*" | "/"):
            coefficient, parts = factors(term)
            if coefficient > 0 and all(is_positive(base) for base, _ in parts):
                logs = [of(Number(coefficient))] if coefficient.denominator == 1 else []
                logs = logs or [call(function, number(coefficient))]
                logs += [multiply(number(count), of(base)) for base, count in parts]
                # What is taken away goes last, so that ln(1/delta) will.
                last = [call(function, base) for base, _ in parts if _is_probability(base)]
                return reduce(add, sorted(logs, key=last.__contains__))
    return call(function, term)
