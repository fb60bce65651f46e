"""A term as a polynomial, and where the term is defined.

What is not a sum, product or whole power becomes a symbol of its own: `abs(x)`, `sqrt(x)`,
`inverse(x)` for 1/x, `power(a, x)`. Other functions, such as `mod`, give way to their definitions.
"""

from contextlib import suppress
from fractions import Fraction

from workbench.algebra.numbers.arithmetic import Undefined
from workbench.algebra.numbers.evaluation import rational
from workbench.notation.definitions import defined_where, unfolded
from workbench.notation.functions import FUNCTIONS
from workbench.notation.tree import (
    ARITHMETIC,
    Call,
    Comparison,
    Formula,
    Name,
    Negative,
    Number,
    Operation,
    Term,
    walk,
)
from workbench.solver.answers import TooComplex
from workbench.solver.polynomial import Polynomial

MAX_EXPONENT = 200
MAX_BITS = 12_000  # Python writes no integer much longer than this.
# The table leaves out what the second argument of these two must meet.
_EXACT_DOMAINS = {*FUNCTIONS, "root"} - {"binomial", "LambertW"}
RISING = {name for name, row in FUNCTIONS.items() if row.inverse}
OWN_FUNCTIONS = {"abs", "cos", *RISING}  # better reasoned about than their definitions are
_FOLDED = {name for name, row in FUNCTIONS.items() if row.numpy or row.definition}  # none is long


def expand(term: Term) -> Polynomial:
    """Equal to the term wherever that is defined."""
    match term:
        case Number(value):
            return Polynomial.of(value)
        case Name():
            return Polynomial.of(term)
        case Negative(operand):
            return -expand(operand)
        case Operation("+" | "-" | "*" as sign, left, right):
            return ARITHMETIC[sign](expand(left), expand(right))
        case Operation("/", left, right):
            return expand(left) * apply("inverse", expand(right))
        case Operation(_, left, right):
            return _power(expand(left), expand(right))
        case Call(function) if function not in OWN_FUNCTIONS and (definition := unfolded(term)):
            return expand(definition)
    assert isinstance(term, Call)
    return apply(term.function, *map(expand, term.arguments))


def apply(function: str, *arguments: Polynomial) -> Polynomial:
    constants = [value for part in arguments if (value := part.constant) is not None]
    if len(constants) == len(arguments) and (folded := _fold(function, constants)) is not None:
        return Polynomial.of(folded)
    return Polynomial.of(Call(function, tuple(part.to_term() for part in arguments)))


def _fold(function: str, values: list[Fraction]) -> Fraction | int | None:
    """The value, if it is rational. 1/0 and the root of a negative number have stand-ins."""
    if function == "inverse":
        return 1 / values[0] if values[0] else 0
    if function in _FOLDED:
        arguments = map(abs, values) if function == "sqrt" else values
        with suppress(Undefined):
            return rational(Call(function, tuple(map(Number, arguments))))
    return None


def _power(base: Polynomial, exponent: Polynomial) -> Polynomial:
    value = exponent.constant
    if value is None or value.denominator > 2:
        return apply("power", base, exponent)
    bits = max(
        (c.numerator.bit_length() + c.denominator.bit_length() for c in base.terms.values()),
        default=0,
    )
    if abs(value) * bits > MAX_BITS or (base.symbols and abs(value) > MAX_EXPONENT):
        raise TooComplex
    if value.denominator == 2:
        base = apply("sqrt", base)
    return (base if value >= 0 else apply("inverse", base)) ** abs(value.numerator)


def requirements(term: Term) -> list[tuple[Polynomial, str]]:
    """Pairs (p, relation): the term is defined exactly where every p stands so to 0.

    Unlike the prover's `conditions`, none brings in whole numbers, and e may be a parameter.
    """
    found = []
    for part in walk(term):
        match part:
            case Operation("/", _, divisor):
                found.append((expand(divisor), "!="))
            case Call("sqrt", (operand,)):
                found += _not_negative(operand)
            case Operation("^", base, exponent):
                value = expand(exponent).constant
                if value is None or value.denominator > 2:
                    if (expand(base).constant or 0) <= 0:
                        found.append(_unknown_domain(part))
                    continue
                found += _not_negative(base) if value.denominator == 2 else []
                found += [(expand(base), "!=")] if value < 0 else []
            case Call(function) if function not in _EXACT_DOMAINS:
                found.append(_unknown_domain(part))
            case Call():
                found += map(against_zero, defined_where(part))
    return found


def against_zero(condition: Formula) -> tuple[Polynomial, str]:
    assert isinstance(condition, Comparison)
    return expand(condition.left) - expand(condition.right), condition.relation


def _unknown_domain(term: Term) -> tuple[Polynomial, str]:
    """A free symbol says whether the term is defined, so no case is lost."""
    return Polynomial.of(Call("defined", (term,))), ">"


def _not_negative(term: Term) -> list[tuple[Polynomial, str]]:
    return [] if _is_sum_of_squares(term) else [(expand(term), ">=")]


def _is_sum_of_squares(term: Term) -> bool:
    match term:
        case Number(value):
            return value >= 0
        case Operation("^", _, Number(exponent)):
            return exponent % 2 == 0
        case Operation("+" | "*" | "/", left, right):
            return _is_sum_of_squares(left) and _is_sum_of_squares(right)
    return isinstance(term, Call) and term.function in ("abs", "sqrt")
