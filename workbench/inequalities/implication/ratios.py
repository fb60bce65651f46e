"""Exact ratios of polynomials, and clauses about their signs.

The polynomials are flint's, which has no ratios. sympy's take 14 ms for a small sum of two that
takes 0.1 ms here, besides 0.3 s to load.

atom     a variable of the polynomials: a symbol, or something like ln(2) that is no ratio
signs    the set of signs that a value may have, from -1, 0 and 1
literal  the claim that a polynomial has one of some signs
clause   the claim that at least one of some literals holds
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache, reduce

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from workbench.algebra.numbers.arithmetic import as_fraction, exactly
from workbench.algebra.signs import NEGATIVE, product
from workbench.notation.tree import ANY_SIGN, Signs
from workbench.solver.answers import TooComplex

MAX_ATOMS = 48
MAX_TERMS = 400
MAX_DEGREE = 60
RING = fmpq_mpoly_ctx.get(("x", MAX_ATOMS), "lex")
UNITY = RING.constant(1)


@dataclass(frozen=True)
class Parts:
    """flint's polynomials are not hashable, and are much slower to take apart than to print."""

    key: str
    polynomial: fmpq_mpoly = field(compare=False)

    @cached_property
    def monomials(self) -> list[tuple[fmpq, dict[int, int]]]:
        """Each coefficient, with the power of each atom."""
        return [
            (size, {atom: int(power) for atom, power in enumerate(powers) if power})
            for powers, size in self.polynomial.terms()
        ]

    @cached_property
    def atoms(self) -> frozenset[int]:
        return frozenset(atom for _, powers in self.monomials for atom in powers)

    @cached_property
    def factors(self) -> tuple[fmpq, list[tuple[fmpq_mpoly, int]]]:
        """A constant, and the irreducible factors with their multiplicities."""
        return self.polynomial.factor()

    @cached_property
    def apart(self) -> tuple[str, Fraction]:
        """The key of all but its constant term, and that term."""
        constant = self.polynomial[(0,) * MAX_ATOMS]
        return str(self.polynomial - constant), as_fraction(constant)

    def at(self, values: Mapping[int, fmpq]) -> fmpq:
        return self.polynomial(*(values.get(atom, 0) for atom in range(MAX_ATOMS)))


def parts(polynomial: fmpq_mpoly) -> Parts:
    return _remembered(Parts(str(polynomial), polynomial))


_remembered = lru_cache(maxsize=4096)(lambda parts: parts)


def summands(polynomial: fmpq_mpoly) -> list[fmpq_mpoly]:
    return [RING.from_dict({powers: size}) for powers, size in polynomial.terms()]


class Ratio:
    """In lowest terms, so that equal ratios have equal keys."""

    def __init__(self, top: fmpq_mpoly, bottom: fmpq_mpoly = UNITY) -> None:
        too_large = max(len(top), len(bottom)) > MAX_TERMS
        if too_large or max(top.total_degree(), bottom.total_degree()) > MAX_DEGREE:
            raise TooComplex
        if bottom.is_zero():  # the term has no value anywhere, so nothing can be proved of it
            raise TooComplex
        if not bottom.is_one():
            common = top.gcd(bottom) * bottom.leading_coefficient()
            top, bottom = top / common, bottom / common
        self.top, self.bottom = top, bottom

    @staticmethod
    def of(value: "Ratio | Fraction | int") -> "Ratio":
        return value if isinstance(value, Ratio) else Ratio(RING.constant(exactly(value)))

    @cached_property
    def key(self) -> str:
        return f"({self.top})/({self.bottom})"

    @cached_property
    def atoms(self) -> frozenset[int]:
        return parts(self.top).atoms | parts(self.bottom).atoms

    @property
    def rational(self) -> Fraction | None:
        return None if self.atoms else as_fraction(self.top.leading_coefficient())

    def __add__(self, other: "Ratio | Fraction | int") -> "Ratio":
        other = Ratio.of(other)
        if self.bottom == other.bottom:
            return Ratio(self.top + other.top, self.bottom)
        return Ratio(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __neg__(self) -> "Ratio":
        return Ratio(-self.top, self.bottom)

    def __sub__(self, other: "Ratio | Fraction | int") -> "Ratio":
        return self + -other

    def __mul__(self, other: "Ratio | Fraction | int") -> "Ratio":
        other = Ratio.of(other)
        return Ratio(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: "Ratio | Fraction | int") -> "Ratio":
        other = Ratio.of(other)
        return Ratio(self.top * other.bottom, self.bottom * other.top)

    def __pow__(self, power: int) -> "Ratio":
        if power < 0:
            return Ratio(self.bottom, self.top) ** -power
        # One factor at a time, so that the size limit stops a blow-up early.
        return reduce(Ratio.__mul__, [self] * power, Ratio.of(1))


@dataclass(frozen=True)
class Literal:
    """Its polynomial has the leading coefficient 1, so that equal claims are equal."""

    parts: Parts
    signs: Signs

    @staticmethod
    def of(polynomial: fmpq_mpoly, signs: Signs) -> "Literal":
        lead = polynomial.leading_coefficient() or 1
        return Literal(parts(polynomial / lead), signs if lead > 0 else product(signs, NEGATIVE))

    @property
    def polynomial(self) -> fmpq_mpoly:
        return self.parts.polynomial

    def __invert__(self) -> "Literal":
        return Literal(self.parts, ANY_SIGN - self.signs)


Clause = tuple[Literal, ...]


def atoms_in(literals: Iterable[Literal]) -> frozenset[int]:
    return frozenset().union(*(literal.parts.atoms for literal in literals))
