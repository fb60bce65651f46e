"""A term as a ratio of polynomials in atoms: its normal form.

Logarithms of products are spread out, down to primes and irreducible polynomials, and every
other power becomes an exponential. So the laws of logarithms and powers hold by construction.
The ratio equals the term wherever the term has a value.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import reduce

from flint import fmpz

from workbench.algebra.intervals.spans import Span
from workbench.algebra.numbers.arithmetic import as_fraction
from workbench.algebra.signs import (
    NEGATIVE,
    NOT_NEGATIVE,
    NOT_POSITIVE,
    NOT_ZERO,
    POSITIVE,
    ZERO,
    is_strict,
)
from workbench.algebra.terms import call, number
from workbench.inequalities.implication.knowledge import Knowledge
from workbench.inequalities.implication.ratios import RING, Ratio, parts, summands
from workbench.notation.tree import ANY_SIGN, Name, Number, Operation, Signs, Term
from workbench.solver.answers import TooComplex

LARGEST_POWER = 12  # a higher one is kept as an exponential
LARGEST_ROOT = 4
U, V = Name("u"), Name("v")


class Algebra:
    """The functions, on ratios."""

    def __init__(self, known: Knowledge) -> None:
        self.known = known
        self._atoms: dict[Hashable, int] = {}
        self._arguments: dict[str, Ratio] = {}  # of each atom that is a logarithm
        self._multiples: dict[str, dict[Fraction, Ratio]] = {}  # exp(k u), by u and k

    def atom(
        self,
        key: Hashable,
        arguments: Sequence[Ratio],
        signs: Signs,
        enclose: Callable[[int], Span],
        varies: bool = False,
    ) -> tuple[Ratio, int | None]:
        """The atom of that key, and its index if it is new."""
        key = key, *(argument.key for argument in arguments)
        if key in self._atoms:
            return Ratio(RING.gen(self._atoms[key])), None
        index = self._atoms[key] = self.known.new_atom(arguments, signs, enclose, varies)
        return Ratio(RING.gen(index)), index

    def _applied(
        self, function: Term, arguments: Sequence[Ratio], signs: Signs, kind: Hashable = None
    ) -> tuple[Ratio, int | None]:
        """The atom that is this term, with the arguments for U and V."""
        values = dict(zip((U.name, V.name), arguments, strict=False))
        return self.atom((function, kind), arguments, signs, self.known.enclosure(function, values))

    def ln(self, value: Ratio) -> Ratio:
        log, rest = Ratio.of(0), Ratio.of(1)
        for polynomial, side in (value.top, 1), (value.bottom, -1):
            content, factors = parts(polynomial).factors
            if content == 0:
                raise TooComplex
            for whole, way in (abs(content.p), side), (content.q, -side):
                for prime, times in fmpz(whole).factor_smooth(16):
                    log += self._ln_whole(Ratio.of(int(prime))) * (way * int(times))
            rest *= 1 if content > 0 else -1
            for factor, times in factors:
                # No factor is zero where the logarithm exists.
                signs = self.known.factor_signs(factor) - ZERO
                if is_strict(signs):
                    log += self._ln_whole(Ratio(factor * min(signs))) * (side * times)
                    rest *= min(signs) ** times
                else:
                    rest *= Ratio(factor) ** (side * times)
        if rest.rational == -1:
            raise TooComplex
        if rest.rational is None:
            log += self._ln_whole(rest)
        self.known.learn_pair(value, log)
        return log

    def _ln_whole(self, value: Ratio) -> Ratio:
        """The logarithm of what cannot be taken apart."""
        for atom in value.atoms:
            log = self.known.atoms[atom].logarithm
            if log is not None and value.key == Ratio(RING.gen(atom)).key:
                return log
        this, new = self._applied(call("ln", U), [value], ANY_SIGN)
        if new is not None:
            self.known.learn_pair(value, this)
            if self.known.signs(value) == POSITIVE:
                self._arguments[this.key] = value
                self._note_terms(value)
        return this

    def _note_terms(self, value: Ratio) -> None:
        """A sum of n positive terms lies between its largest term and n times that."""
        terms = summands(value.top)
        if 1 < len(terms) <= 3 and all(self.known.plain_signs(t) == POSITIVE for t in terms):
            for term in terms:
                self.ln(Ratio(term))
                self.ln(Ratio(term) * len(terms))

    def exp(self, exponent: Ratio) -> Ratio:
        result = Ratio.of(1)
        whole, rest = divmod(exponent.top, exponent.bottom)
        terms = [*map(Ratio, summands(whole)), *(Ratio(s, exponent.bottom) for s in summands(rest))]
        for term in terms:
            size = as_fraction(term.top.leading_coefficient())
            unit = term / size
            is_plain = unit.key in self._arguments or unit.rational == 1
            if is_plain and size.denominator == 1 and abs(size) <= LARGEST_POWER:
                result *= (self._arguments.get(unit.key) or self._exponential(unit)) ** int(size)
            else:
                result *= self._exponential(unit, abs(size)) ** (1 if size > 0 else -1)
        self.known.learn_pair(result, exponent)
        return result

    def _exponential(self, unit: Ratio, size: Fraction = Fraction(1)) -> Ratio:
        """exp(size unit). Simple multiples of one unit are powers of one another."""
        others = self._multiples.setdefault(unit.key, {})
        if unit.key in self._arguments:
            others.setdefault(Fraction(1), self._arguments[unit.key])
        near = {
            size / other: value
            for other, value in others.items()
            if max((size / other).as_integer_ratio()) <= LARGEST_ROOT
        }
        if times := min((each for each in near if each.denominator == 1), default=None):
            return near[times] ** int(times)
        this, new = self._applied(call("exp", U), [unit * size], POSITIVE)
        if new is not None:
            others[size] = this
            self.known.atoms[new].logarithm = unit * size
            self.known.learn_pair(this, unit * size)
            for times, value in near.items():
                self.known.learn((this**times.denominator - value**times.numerator, ZERO))
        return this

    def power(self, base: Ratio, exponent: Ratio) -> Ratio:
        count = exponent.rational
        if count is not None and count.denominator == 1 and abs(count) <= LARGEST_POWER:
            return base ** int(count)
        if count and count.denominator <= LARGEST_ROOT and abs(count.numerator) <= LARGEST_POWER:
            return self.root(base, count.denominator) ** count.numerator
        signs = self.known.signs(base)
        if signs == POSITIVE:
            return self.exp(exponent * self.ln(base))
        own = ANY_SIGN if -1 in signs and not self.known.is_whole(exponent / 2) else NOT_NEGATIVE
        this, new = self._applied(Operation("^", U, V), [base, exponent], own)
        if new is not None:
            self._describe_power(new, base, exponent, signs)
        return this

    def _describe_power(self, index: int, base: Ratio, exponent: Ratio, signs: Signs) -> None:
        """What is known of a power whose base may be zero or negative."""
        known, this = self.known, Ratio(RING.gen(index))
        known.learn((exponent, NOT_ZERO), (this - 1, ZERO))
        known.learn((base, NOT_ZERO), (exponent, NOT_POSITIVE), (this, ZERO))
        if 1 in signs:
            if_positive = self.exp(exponent * self.ln(base))
            known.atoms[index].parts |= known.closure(if_positive.atoms)
            known.learn((base, NOT_POSITIVE), (this - if_positive, ZERO))
        if -1 in signs and known.is_whole(exponent):
            size = self.exp(exponent * self.ln(-base))
            known.atoms[index].parts |= known.closure(size.atoms)
            known.learn((base, NOT_NEGATIVE), (this - size, ZERO), (this + size, ZERO))
        if (shift := whole_shift(exponent)) and (-1 not in signs or known.is_whole(exponent)):
            other = self.power(base, exponent - shift)
            known.atoms[index].parts |= known.closure(other.atoms)
            lower, gap = (
                (exponent - shift, this - other * base**shift)
                if shift > 0
                else (exponent, other - this * base**-shift)
            )
            known.learn((lower, NEGATIVE), (gap, ZERO))

    def root(self, value: Ratio, order: int) -> Ratio:
        signs = self.known.signs(value)
        own = POSITIVE if signs == POSITIVE else NOT_NEGATIVE
        this, new = self._applied(Operation("^", U, Number(Fraction(1, order))), [value], own, own)
        if new is not None:
            self.known.learn((value, NEGATIVE), (this**order - value, ZERO))
            self.known.atoms[new].root_of = (value, order) if -1 not in signs else None
            if signs == POSITIVE:
                log = self.known.atoms[new].logarithm = self.ln(value) / order
                self.known.learn_pair(this, log)
        return this

    def ceiling(self, value: Ratio) -> Ratio:
        if self.known.is_whole(value):
            return value
        signs = POSITIVE if self.known.signs(value) == POSITIVE else ANY_SIGN
        this, new = self._applied(call("ceil", U), [value], signs)
        if new is not None:
            self.known.atoms[new].whole = True
            self.known.learn((this - value, NOT_NEGATIVE))
            self.known.learn((this - value - 1, NEGATIVE))
            # A whole number of q-ths is rounded up by at most (q - 1)/q.
            q = math.lcm(*(int(size.q) for size in value.top.coeffs()))
            if self.known.is_whole(value * q):
                self.known.learn(((this - value - 1) * q + 1, NOT_POSITIVE))
        return this

    def larger(self, one: Ratio, other: Ratio) -> Ratio:
        order = self.known.signs(one - other)
        if order <= NOT_NEGATIVE or order <= NOT_POSITIVE:
            return one if order <= NOT_NEGATIVE else other
        both = sorted([one, other], key=lambda ratio: ratio.key)
        signs = POSITIVE if POSITIVE in map(self.known.signs, both) else ANY_SIGN
        signs &= NOT_NEGATIVE if (one + other).rational == 0 else ANY_SIGN
        this, new = self._applied(call("max", U, V), both, signs)
        if new is not None:
            self.known.learn((this - one, NOT_NEGATIVE))
            self.known.learn((this - other, NOT_NEGATIVE))
            self.known.learn((this - one, ZERO), (this - other, ZERO))
        return this

    def factorial(self, value: Ratio) -> Ratio:
        """(n + 1)! is (n + 1) n!, and (n - 1)! is n!/n."""
        shift = whole_shift(value)
        if shift < 0 or (shift > 0 and self.known.signs(value - shift) <= NOT_NEGATIVE):
            if shift > 0:
                return self.factorial(value - 1) * value
            return self.factorial(value + 1) / (value + 1)
        this, new = self._applied(call("factorial", U), [value], POSITIVE)
        if new is not None and self.known.is_whole(value):
            self.known.learn((this - 1, NOT_NEGATIVE))
        return this

    def binomial(self, n: Ratio, k: Ratio) -> Ratio:
        for count in k.rational, (n - k).rational if self.known.is_whole(n) else None:
            if count in range(LARGEST_POWER):
                falling = ((n - i) / (i + 1) for i in range(int(count or 0)))
                return reduce(Ratio.__mul__, falling, Ratio.of(1))
        if self.known.signs(k) | self.known.signs(n - k) <= NOT_NEGATIVE:
            return self.factorial(n) / self.factorial(k) / self.factorial(n - k)
        are_whole = self.known.is_whole(n) and self.known.is_whole(k)
        signs = NOT_NEGATIVE if are_whole else ANY_SIGN
        this, new = self._applied(call("binomial", U, V), [n, k], signs)
        if new is not None and are_whole:
            self.known.learn((k, NOT_NEGATIVE), (this, ZERO))
            self.known.learn((n - k, NOT_NEGATIVE), (this, ZERO))
        return this

    def lambert(self, z: Ratio, branch: int) -> Ratio | None:
        """W exp(W) = z, so ln|W| + W = ln|z|. For negative z it exists only if ln|z| <= -1."""
        signs = self.known.signs(z)
        if not is_strict(signs) or (branch, signs) not in [(0, signs), (-1, NEGATIVE)]:
            return None
        this, new = self._applied(call("LambertW", U, number(branch)), [z], signs)
        if new is not None:
            log = self.ln(z * min(signs))
            unless = [(log + 1, POSITIVE)] if signs == NEGATIVE else []
            self.known.learn((this + 1, NOT_POSITIVE if branch else NOT_NEGATIVE))
            self.known.atoms[new].lambert_of = z, branch
            own = self.ln(this * min(signs))
            self.known.atoms[new].parts |= self.known.closure(log.atoms) | own.atoms
            self.known.learn(*unless, (own + this - log, ZERO))
        return this


def whole_shift(value: Ratio) -> int:
    """The 1 of n + 1, if it is a small whole number."""
    terms = parts(value.top).monomials if value.bottom.is_one() and value.atoms else []
    shift = next((size for size, powers in terms if not powers), None)
    return int(shift) if shift and shift.q == 1 and abs(shift) <= LARGEST_POWER else 0
