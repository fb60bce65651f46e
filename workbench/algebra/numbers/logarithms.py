"""Proving that a constant is zero by the laws of logarithms and powers.

Every power becomes an exponential, and every logarithm of a rational becomes a sum of symbols
that stand for the logarithms of coprime whole numbers. sympy then cancels the result as a
polynomial, and never sees a power that it could try to multiply out.
"""

import math
from fractions import Fraction
from typing import Any

import sympy

from workbench.algebra.boundary import trying_sympy
from workbench.algebra.numbers.algebraic import rational_value
from workbench.algebra.numbers.arithmetic import Undefined
from workbench.algebra.numbers.balls import ball
from workbench.algebra.terms import factors
from workbench.notation.definitions import unfolded
from workbench.notation.tree import ARITHMETIC, Call, Name, Negative, Number, Operation, Term

LARGEST_EXPANDED_POWER = 8
LARGEST_POWER_BITS = 50_000


def cancels(term: Term) -> bool:
    form = _Form()
    with trying_sympy(Undefined):
        if form.is_zero(form.of(term)):
            return True
        match term:
            case Operation("-", left, right) if _is_positive(left) and _is_positive(right):
                return form.is_zero(form.log(left) - form.log(right))
    return False


def _is_positive(term: Term) -> bool:
    return bool(ball(term, bits=512) > 0)


class _Form:
    def __init__(self) -> None:
        self.logs: dict[int, sympy.Dummy] = {}
        self.opaque: dict[Term, sympy.Dummy] = {}

    def of(self, term: Term) -> Any:
        if (value := rational_value(term)) is not None:
            return sympy.Rational(value.numerator, value.denominator)
        match term:
            case Name("e"):
                return sympy.E
            case Negative(operand):
                return -self.of(operand)
            case Operation(sign, left, right) if sign in ARITHMETIC:
                return ARITHMETIC[sign](self.of(left), self.of(right))
            case Operation("^", base, Number(n)) if n in range(LARGEST_EXPANDED_POWER + 1):
                return self.of(base) ** int(n)
            case Operation("^", base, _) | Call("sqrt", (base,)) if _is_positive(base):
                return sympy.exp(self.log(term))
            case Call("exp", (exponent,)):
                return sympy.exp(self.of(exponent))
            case Call("ln", (operand,)) if _is_positive(operand):
                return self.log(operand)
            case Call("max" | "min" as function, operands):
                side = 1 if function == "max" else -1
                for best in operands:
                    gaps = (Operation("-", best, other) for other in operands if other != best)
                    if all(side * ball(gap, bits=512) > 0 for gap in gaps):
                        return self.of(best)
            case Call("sin" | "cos" as function, (operand,)):
                return getattr(sympy, function)(self.of(operand))
            case Name("pi"):
                return sympy.pi
            case Call() if (definition := unfolded(term)) is not None:
                return self.of(definition)
        return self.opaque.setdefault(term, sympy.Dummy())

    def log(self, term: Term) -> Any:
        """The logarithm of a positive term."""
        if (value := rational_value(term)) is not None:
            return self._log_of(value)
        match term:
            case Name("e"):
                return sympy.S.One
            case Call("exp", (exponent,)):
                return self.of(exponent)
            case Call("sqrt", (base,)):
                return self.log(base) / 2
            case Operation("^", base, exponent) if _is_positive(base):
                return self.of(exponent) * self.log(base)
            case Operation("*" | "/"):
                coefficient, parts = factors(term)
                if all(_is_positive(base) for base, _ in parts):
                    logs = (count * self.log(base) for base, count in parts)
                    return self._log_of(coefficient) + sympy.Add(*logs)
        return sympy.log(sympy.expand(self.of(term)))

    def _log_of(self, value: Fraction) -> Any:
        above, below = (
            self.logs.setdefault(whole, sympy.Dummy(positive=True)) if whole > 1 else sympy.S.Zero
            for whole in (value.numerator, value.denominator)
        )
        return above - below

    def is_zero(self, expression: Any) -> bool:
        base = {whole: sympy.Dummy(positive=True) for whole in _coprime_base(list(self.logs))}
        spread = {
            log: sympy.Add(*(sympy.multiplicity(part, whole) * base[part] for part in base))
            for whole, log in self.logs.items()
        }
        wholes = {log: whole for whole, log in base.items()}

        def rational_part_out(exponent: Any) -> Any:
            exponent = sympy.cancel(exponent) if exponent.is_rational_function() else exponent
            count, log = exponent.as_coeff_Mul()
            if log in wholes and abs(count) * wholes[log].bit_length() < LARGEST_POWER_BITS:
                return sympy.Integer(wholes[log]) ** (count // 1) * sympy.exp(count % 1 * log)
            return sympy.exp(exponent)

        expression = expression.xreplace(spread)
        for _ in range(3):
            expression = sympy.expand(expression).replace(sympy.exp, rational_part_out)
            expression = sympy.expand(expression.as_numer_denom()[0])
        return bool(expression == 0)


def _coprime_base(wholes: list[int]) -> list[int]:
    """Pairwise coprime numbers of which each of these is a product. It needs no factoring."""
    base: list[int] = []
    while wholes:
        whole = wholes.pop()
        other = next((part for part in base if math.gcd(part, whole) > 1), None)
        if other is not None:
            base.remove(other)
            common = math.gcd(other, whole)
            wholes += [
                common,
                *(n // common ** sympy.multiplicity(common, n) for n in (other, whole)),
            ]
        elif whole > 1:
            base.append(whole)
    return base
