"""Interval arithmetic that also bounds a term's rate of change, and so shows it to be monotone.

Enclosing sympy's derivative would not do: floor, max and binomial tails have none, and every
`solve` would wait 0.3 s for sympy to load.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import inf

from flint import arb

from workbench.algebra.intervals import special
from workbench.algebra.intervals.spans import EVERYTHING, NOUGHT, ONE, ZERO, Span


@dataclass(frozen=True, slots=True)
class Slope:
    """A term's values on an interval, and every quotient (f(y) - f(x))/(y - x) there."""

    range: Span
    rate: Span

    def constant(self, span: Span) -> "Slope":
        return Slope(span, NOUGHT)

    def __neg__(self) -> "Slope":
        return Slope(-self.range, _scaled(self.rate, -ONE))

    def __add__(self, other: "Slope") -> "Slope":
        return Slope(self.range + other.range, _summed(self.rate, other.rate))

    def __mul__(self, other: "Slope") -> "Slope":
        rate = _summed(_scaled(self.rate, other.range), _scaled(other.rate, self.range))
        return Slope(self.range * other.range, rate)

    def power(self, exponent: Fraction) -> "Slope":
        values = self.range.power(exponent)
        if self.rate is NOUGHT or exponent == 0:
            return Slope(values, NOUGHT)
        if 0 < exponent < 1 and 0 in self.range.signs:
            return Slope(values, self.rate * RISING)
        return Slope(values, self.rate * Span.of(exponent) * self.range.power(exponent - 1))

    def ln(self) -> "Slope":
        return Slope(self.range.ln(), _scaled(self.rate, self.range.inverse()))

    def exp(self) -> "Slope":
        values = self.range.exp()
        return Slope(values, _scaled(self.rate, values))

    def maximum(self, other: "Slope") -> "Slope":
        if self.range.low >= other.range.high:
            return self
        if other.range.low >= self.range.high:
            return other
        return Slope(self.range.maximum(other.range), self.rate.hull(other.rate))

    def apply(self, function: str, arguments: Sequence["Slope"]) -> "Slope":
        spans = [argument.range for argument in arguments]
        if function == "partial sum":
            return Slope(spans[0], EVERYTHING)
        values, rate = special.span_of(function, spans), NOUGHT
        if function == "sin":
            cosine = special.span_of(function, [spans[0] + Span.of(arb.pi() / 2)])
            return Slope(values, _scaled(arguments[0].rate, cosine))
        for argument, rise in zip(arguments, special.directions(function, spans), strict=False):
            rate = _summed(rate, _scaled(argument.rate, _RATES[rise]))
        return Slope(values, rate)


RISING = Span(ZERO, inf)
_RATES = {1: RISING, -1: -RISING, None: EVERYTHING}


def _scaled(rate: Span, factor: Span) -> Span:
    return rate if rate is NOUGHT else rate * factor


def _summed(one: Span, other: Span) -> Span:
    return other if one is NOUGHT else one if other is NOUGHT else one + other
