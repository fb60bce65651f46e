"""Slips, as changes to an inequality. None knows which bound it is changing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import islice
from typing import Any

from workbench.algebra.numbers import evaluation as numbers
from workbench.algebra.numbers.rounding import Rounding, value_of
from workbench.algebra.terms import (
    FLIPPED,
    LOGARITHMS,
    ONE,
    call,
    factors,
    negate,
    product,
    replaced,
)
from workbench.inequalities.rearranging.moves import without_ones
from workbench.notation.functions import FUNCTIONS
from workbench.notation.parser import parse_term
from workbench.notation.printing import to_unicode
from workbench.notation.symbols import symbols
from workbench.notation.tree import (
    Call,
    Comparison,
    Name,
    Negative,
    Node,
    Number,
    Operation,
    Term,
    children,
    map_children,
    rewrite,
)

Change = Callable[[Node], Term | None]
LOG_NAMES = {name: FUNCTIONS[name].unicode or name for name in LOGARITHMS}
MOST_PLACES = 12
COMES_OF = "You get this by {what}."


@dataclass(frozen=True)
class Slip:
    name: str
    description: str  # finishes the sentence COMES_OF
    statement: Comparison


def local_slips(claim: Comparison) -> Iterator[Slip]:
    """Slips of the pen, each in one place."""
    return distinct(claim, _some_bases, _rounded_factor, _algebra, _constants)


def distinct(claim: Comparison, *kinds: Callable[[Comparison], Iterator[Slip]]) -> Iterator[Slip]:
    seen = {claim}
    for slip in (slip for kind in kinds for slip in kind(claim)):
        if slip.statement not in seen:
            seen.add(slip.statement)
            yield slip


def turned_round(claim: Comparison) -> Comparison:
    return replace(claim, relation=FLIPPED[claim.relation])


def everywhere(claim: Comparison, change: Change) -> Comparison:
    return rewrite(claim, lambda node: change(node) or node)


def _in_each_place(claim: Comparison, change: Change) -> Iterator[tuple[Node, Comparison]]:
    """Each part that the change applies to, and the claim with only that one changed."""
    return islice(_changes(claim, change), MOST_PLACES)


def _changes(node: Any, change: Change) -> Iterator[tuple[Node, Any]]:
    if new := change(node):
        yield node, new
    parts = list(children(node))
    for place, child in enumerate(parts):
        for part, changed in _changes(child, change):
            others = iter([*parts[:place], changed, *parts[place + 1 :]])
            yield part, map_children(node, lambda _, others=others: next(others))  # type: ignore[misc]


def exponent_of(node: Node) -> Term | None:
    """t, if it is exp(t) or e^t."""
    match node:
        case Call("exp", (exponent,)) | Operation("^", Name("e"), exponent):
            return exponent
    return None


def rebased(old: str, new: str) -> Change:
    def change(node: Node) -> Term | None:
        if isinstance(node, Call) and node.function == old:
            return Call(new, node.arguments)
        exponent = exponent_of(node) if old == "ln" else None
        return exponent and Operation("^", LOGARITHMS[new], exponent)

    return change


BASES = [(old, new) for old in LOG_NAMES for new in LOG_NAMES if old != new]


def base_name(new: str) -> str:
    return f"log-base-{to_unicode(LOGARITHMS[new])}"


def _some_bases(claim: Comparison) -> Iterator[Slip]:
    for old, new in BASES:
        for part, statement in _in_each_place(claim, rebased(old, new)):
            description = f"using {LOG_NAMES[new]} for {LOG_NAMES[old]} in {to_unicode(part)}"
            if isinstance(part, Call) and part.function == old:
                yield Slip(base_name(new), description, statement)


def _spread(node: Node) -> Term | None:
    """f(a + b) as f(a) + f(b), and ln(a b) as ln(a) ln(b)."""
    match node:
        case Call(function, (Operation(operator, left, right),)) if ONE not in (left, right):
            wrong = "+-*/" if function in LOGARITHMS else "+-" if function == "sqrt" else ""
            if operator in wrong:
                return Operation(operator, call(function, left), call(function, right))
    return None


def _merged(node: Node) -> Term | None:
    """ln(a) + ln(b) as ln(a + b), and ln(a) - ln(b) as ln(a)/ln(b)."""
    match node:
        case Operation("+", Call(one, (a,)), Call(other, (b,))) if one == other in LOGARITHMS:
            return call(one, Operation("+", a, b))
        case Operation("-", Call(one) as a, Call(other) as b) if one == other in LOGARITHMS:
            return Operation("/", a, b)
    return None


def _multiplied(node: Node) -> Term | None:
    match node:
        case Operation("/", top, divisor) if top != ONE:
            return Operation("*", top, divisor)
    return None


def _sign_lost(node: Node) -> Term | None:
    match node:
        case Operation("+" | "-" as operator, left, right):
            return Operation("-" if operator == "+" else "+", left, right)
        case Negative(operand):
            return operand
    return None


def _with(node: Operation, side: str, term: Term) -> Operation:
    return replace(node, left=term) if side == "left" else replace(node, right=term)


def _half_done(side: str) -> Change:
    """(a + b)/c as a/c + b, and c (a + b) as c a + b."""

    def change(node: Node) -> Term | None:
        match node:
            case Operation("*" | "/", Operation("+" | "-") as total, _):
                return _with(total, side, replace(node, left=getattr(total, side)))
            case Operation("*", _, Operation("+" | "-") as total):
                return _with(total, side, replace(node, right=getattr(total, side)))
        return None

    return change


def _only(side: str) -> Change:
    def change(node: Node) -> Term | None:
        is_sum = isinstance(node, Operation) and node.operator == "+"
        return getattr(node, side) if is_sum else None

    return change


_ALGEBRA: tuple[tuple[str, Change], ...] = (
    ("false-law", _spread),
    ("false-law", _merged),
    ("sign-lost", _sign_lost),
    ("half-done", _half_done("left")),
    ("half-done", _half_done("right")),
    ("multiplied", _multiplied),
    ("term-lost", _only("left")),
    ("term-lost", _only("right")),
)


def _algebra(claim: Comparison) -> Iterator[Slip]:
    for name, change in _ALGEBRA:
        for part, statement in _in_each_place(claim, change):
            description = f"writing {to_unicode(change(part) or part)} for {to_unicode(part)}"
            yield Slip(name, description, statement)
    if isinstance(claim.left, Name):
        yield Slip("sign-lost", "getting a sign wrong", replace(claim, right=negate(claim.right)))


def _rounded_factor(claim: Comparison) -> Iterator[Slip]:
    """As books print 2.4 for 1/log2(4/3)."""
    size, parts = factors(claim.right)
    factor = product(size, [part for part in parts if not symbols(part[0])])
    rest = [part for part in parts if symbols(part[0])]
    if rest and numbers.rational(factor) is None:
        for digits in 2, 3:
            rounded = parse_term(value_of(factor, {}, Rounding.NEAREST).rounded(digits))
            description = f"rounding {to_unicode(factor)} to {to_unicode(rounded)}"
            statement = replace(claim, right=Operation("*", rounded, product(1, rest)))
            yield Slip("rounded-constant", description, statement)


def _constants(claim: Comparison) -> Iterator[Slip]:
    """Books differ by a factor of 2 or 4, as their errors lie in [0, 1] or in [-1, 1]."""
    for scale in None, Fraction(2), Fraction(1, 2), Fraction(1, 4), Fraction(4):

        def change(node: Node, scale: Fraction | None = scale) -> Term | None:
            if not (isinstance(node, Operation) and node.operator in "*/"):
                return None
            for side, term in ("left", node.left), ("right", node.right):
                size = term.operand if isinstance(term, Negative) else term
                if isinstance(size, Number) and size.value.denominator == 1 and size.value > 1:
                    new = ONE if scale is None else Number(size.value * scale)
                    return _with(node, side, replaced(term, {size: new}))
            return None

        for part, statement in _in_each_place(claim, change):
            old = to_unicode(part)
            if scale is None:
                description = f"leaving the constant out of {old}"
                yield Slip("factor-lost", description, without_ones(statement))
            else:
                description = (
                    f"using another constant: {to_unicode(change(part) or part)} for {old}"
                )
                yield Slip("other-constant", description, statement)
