"""Trees to sympy expressions and back, node by node: no text is ever handed to sympy."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import sympy

from workbench.errors import InputError
from workbench.notation import tree
from workbench.notation.definitions import unfolded
from workbench.notation.functions import FUNCTIONS
from workbench.notation.printing import to_text
from workbench.notation.symbols import REAL, Domain, domain_of
from workbench.notation.tree import ARITHMETIC, Call, Name, Negative, Node, Number, Operation, Term
from workbench.notation.words import shortened

# sympy multiplies out constants as it builds them. Past these sizes they are left as written.
LARGEST_POWER_BITS = 20_000
LARGEST_FACTORIAL = 1_000

_CONSTANTS = {"e": sympy.E, "pi": sympy.pi}
_FUNCTIONS = {name: getattr(sympy, row.sympy) for name, row in FUNCTIONS.items() if row.sympy}
_NAMES = {function: name for name, function in _FUNCTIONS.items()}
_BIG = {"sum": sympy.Sum, "prod": sympy.Product}
_CONNECTIVES = {"and": sympy.And, "or": sympy.Or, "xor": sympy.Xor}


def symbol(name: str, domain: Domain | None = None) -> sympy.Symbol:
    domain = domain or domain_of(name)
    facts = {"integer" if domain.whole else "real": True}
    if domain.low is not None and domain.low >= 0:
        facts["nonnegative" if domain.contains(Fraction(0)) else "positive"] = True
    return sympy.Symbol(name, **facts)


def to_sympy(
    node: Node,
    domains: Mapping[str, Domain] | None = None,
    symbol: Callable[[str, Domain | None], Any] = symbol,
) -> Any:
    """Unless `symbol` makes them, each carries what its domain implies: m is a positive integer."""
    domains = domains or {}

    def convert(part: Node) -> Any:
        return to_sympy(part, domains, symbol)

    match node:
        case Number(value):
            return sympy.Rational(value.numerator, value.denominator)
        case Name(name):
            return _CONSTANTS[name] if name in _CONSTANTS else symbol(name, domains.get(name))
        case Negative(operand):
            return -convert(operand)
        case Operation(sign, left, right):
            return ARITHMETIC.get(sign, _power)(convert(left), convert(right))
        case tree.BigOperator("sum" | "prod" as kind, body, index, low, high):
            first = convert(low)
            least = next((Fraction(n) for n in (1, 0) if (first - n).is_nonnegative), None)
            inner = {**domains, index: Domain(least, whole=True)}
            last = sympy.oo if high == tree.INFINITY else convert(high)
            limits = symbol(index, inner[index]), first, last
            return _BIG[kind](to_sympy(body, inner, symbol), limits)
        case tree.Indexed(stem, indices):
            family = symbol(stem, domains.get(stem, REAL))
            if not isinstance(family, sympy.IndexedBase):
                family = sympy.IndexedBase(family)
            return family[tuple(map(convert, indices))]
        case tree.Piecewise(test, then, otherwise):
            # sympy's Piecewise fails on a comparison of two numbers that is left unevaluated.
            settled = convert(test).replace(
                lambda part: part.is_Relational and not part.free_symbols, lambda part: part.doit()
            )
            return sympy.Piecewise((convert(then), settled), (convert(otherwise), True))
        case tree.Conditional(test, then, otherwise):
            return sympy.ITE(convert(test), convert(then), convert(otherwise))
        case tree.InSet(element, values):
            return sympy.Or(*(convert(tree.Comparison("==", element, value)) for value in values))
        case Call(function) if function not in _FUNCTIONS and (definition := unfolded(node)):
            return convert(definition)
        case Call(function, arguments):
            return _call(function, [convert(argument) for argument in arguments])
        case tree.Comparison(relation, left, right):
            return sympy.Rel(convert(left), convert(right), relation, evaluate=False)
        case tree.Connective(kind, operands):
            return _CONNECTIVES[kind](*map(convert, operands))
        case tree.Not(operand):
            return sympy.Not(convert(operand))
    raise InputError(f"{shortened(to_text(node))} has no counterpart in sympy.")


def _power(base: Any, exponent: Any) -> Any:
    return _held(sympy.Pow, base, exponent) if _is_huge_power(base, exponent) else base**exponent


def _is_huge_power(base: Any, exponent: Any) -> bool:
    if not exponent.is_Rational:
        return False
    heights = [max(abs(number.p), number.q) for number in base.atoms(sympy.Rational)]
    return math.log2(max(heights, default=1)) > LARGEST_POWER_BITS / max(abs(exponent), 1)


def _held(function: Any, *arguments: Any) -> Any:
    return sympy.UnevaluatedExpr(function(*arguments, evaluate=False))


def _call(function: str, arguments: list[Any]) -> Any:
    first = arguments[0]
    match function:
        case "min" | "max" if any(argument.has(sympy.nan, sympy.zoo) for argument in arguments):
            return sympy.nan  # sympy would raise
        case "factorial" | "binomial" if all(
            argument.is_Rational and abs(argument) > LARGEST_FACTORIAL for argument in arguments
        ):
            return _held(_FUNCTIONS[function], *arguments)
        case "exp" if first.has(sympy.log) and any(
            abs(number) > LARGEST_POWER_BITS for number in first.atoms(sympy.Rational)
        ):
            return _held(sympy.exp, first)
    return (_FUNCTIONS.get(function) or sympy.Function(function))(*arguments)


def from_sympy(expression: Any) -> Any:
    """A term or a comparison, with quotients as quotients and positive terms first."""
    if expression.is_Relational:
        sides = from_sympy(expression.lhs), from_sympy(expression.rhs)
        return tree.Comparison(expression.rel_op, *sides)
    if isinstance(expression, sympy.UnevaluatedExpr):
        return from_sympy(expression.args[0])
    if isinstance(expression, sympy.And | sympy.Or | sympy.Xor):
        kind: Any = expression.func.__name__.lower()
        return tree.Connective(kind, tuple(map(from_sympy, expression.args)))
    if isinstance(expression, sympy.Not):
        return tree.Not(from_sympy(expression.args[0]))
    if isinstance(expression, sympy.ITE):
        return tree.Conditional(*map(from_sympy, expression.args))
    if isinstance(expression, sympy.Implies | sympy.Equivalent):
        return from_sympy(expression.to_nnf())
    if isinstance(expression, sympy.Contains):
        element, values = from_sympy(expression.args[0]), expression.args[1]
        if isinstance(values, sympy.FiniteSet):
            return tree.InSet(element, tuple(map(from_sympy, values)))
        if isinstance(values, sympy.Range) and values.step == 1:
            return tree.InRange(element, from_sympy(values.inf), from_sympy(values.sup))
    if isinstance(expression, sympy.Symbol | sympy.Idx):
        return Name(expression.name)
    if expression.is_Float:  # the decimal that it prints as
        return from_sympy(sympy.Rational(str(expression)))
    if expression in _CONSTANTS.values():
        return Name("e" if expression == sympy.E else "pi")
    if expression.is_Integer and expression >= 0:
        return Number(Fraction(int(expression)))
    if expression.is_Add:
        return _sum(expression.as_ordered_terms())
    if expression.is_Mul or expression.is_Rational or _is_reciprocal(expression):
        return _quotient(expression)
    if expression.is_Pow:
        base, exponent = map(from_sympy, expression.args)
        is_root = expression.exp == sympy.S.Half
        return Call("sqrt", (base,)) if is_root else Operation("^", base, exponent)
    if isinstance(expression, sympy.Sum | sympy.Product):
        return _big(expression)
    if isinstance(expression, sympy.Indexed):
        return tree.Indexed(expression.base.name, tuple(map(from_sympy, expression.indices)))
    if isinstance(expression, sympy.Piecewise) and expression.args[-1].cond == sympy.true:
        (value, test), *others = expression.args
        return tree.Piecewise(*map(from_sympy, (test, value, sympy.Piecewise(*others))))
    if expression.func in _NAMES or isinstance(expression, sympy.core.function.AppliedUndef):
        name = _NAMES.get(expression.func, expression.func.__name__)
        return Call(name, tuple(map(from_sympy, expression.args)))
    raise InputError(f"{expression} has no counterpart in the workbench's notation.")


def _big(expression: Any) -> Term:
    kind: Any = "sum" if isinstance(expression, sympy.Sum) else "prod"
    term = from_sympy(expression.function)
    for index, low, high in expression.limits:
        last = tree.INFINITY if high == sympy.oo else from_sympy(high)
        term = tree.BigOperator(kind, term, index.name, from_sympy(low), last)
    return term


def _is_negated(expression: Any) -> bool:
    return bool(expression.as_coeff_Mul()[0] < 0)


def _is_reciprocal(expression: Any) -> bool:
    return expression.is_Pow and _is_negated(expression.exp)


def _sum(terms: list[Any]) -> Term:
    first, *others = sorted(terms, key=_is_negated)
    total = from_sympy(first)
    for term in others:
        if _is_negated(term):
            total = Operation("-", total, from_sympy(-term))
        else:
            total = Operation("+", total, from_sympy(term))
    return total


def _quotient(expression: Any) -> Term:
    coefficient, rest = expression.as_coeff_Mul()
    coefficient = sympy.Rational(str(coefficient)) if coefficient.is_Float else coefficient
    if not coefficient.is_Rational:
        raise InputError(f"{expression} has no counterpart in the workbench's notation.")
    factors = rest.as_ordered_factors()
    above = [sympy.Integer(abs(coefficient.p)), *(f for f in factors if not _is_reciprocal(f))]
    below = [sympy.Integer(coefficient.q), *(f.base**-f.exp for f in factors if _is_reciprocal(f))]
    top, bottom = _product(above), _product(below)
    quotient = top if bottom == tree.ONE else Operation("/", top, bottom)
    return Negative(quotient) if coefficient < 0 else quotient


def _product(factors: list[Any]) -> Term:
    terms = [from_sympy(factor) for factor in factors if factor != 1]
    return tree.product(terms or [tree.ONE])
