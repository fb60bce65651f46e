"""The least number of features, which is the greatest rank of a Gram matrix."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from math import comb
from random import Random
from typing import Any

from flint import arb_mat

from workbench.algebra.numbers import evaluation as numbers
from workbench.algebra.numbers.arithmetic import sign_of
from workbench.algebra.numbers.expansion import added
from workbench.algebra.terms import ONE, ZERO, add, call, number
from workbench.deadline import Deadline
from workbench.document.model import Text
from workbench.errors import InputError
from workbench.kernels.gram import Gram
from workbench.kernels.rules.base import (
    ANY_DIMENSION,
    LINE,
    PLANE,
    KernelRule,
    Probe,
    example,
    example_space,
    has_infinite_rank,
    require_constant,
)
from workbench.kernels.rules.closure import Power, Product, SameKernel, Series, Sum
from workbench.kernels.rules.known import (
    DotProduct,
    Equality,
    FeatureMap,
    Minimum,
    Reciprocal,
)
from workbench.kernels.rules.radial import Radial
from workbench.kernels.space import Point, Space, X, inputs_of
from workbench.kernels.statements import IsKernel
from workbench.kernels.symbolic import as_term, expression, is_defined, shows
from workbench.notation import tree
from workbench.notation.tree import Comparison, Name, Number, Term
from workbench.proof.kernel import Basis, Proof, Rejected, Rule, require

MOST_RANK = 120

Box = tuple[Fraction, Fraction]  # each coordinate lies strictly between these


def inside(box: Box, kernel: IsKernel, deadline: Deadline) -> Space:
    """The box as a space. It must lie in the domain, and the kernel must be defined all over it."""
    space, (low, high) = kernel.space, map(Number, box)
    index = tree.fresh_index(space.parameters(kernel.term))
    x = space.coordinate("x", Name(index))
    ends = Comparison("<", low, x), Comparison("<", x, high)
    within = [e if x == X else tree.Quantifier("all", e, index, ONE, space.dim) for e in ends]
    boxed = replace(space, facts=(*(f for f in space.facts if not inputs_of(f)), *within))
    is_inside = box[0] < box[1] and all(
        shows(fact, boxed, deadline, with_value=True) for fact in space.facts if inputs_of(fact)
    )
    require(is_inside, "The box was not shown to lie in the domain.")
    require(is_defined(kernel.term, boxed, deadline), "The kernel may have no value in the box.")
    return boxed


@dataclass(frozen=True)
class Monomials(Rule[IsKernel]):
    """Each power (x·z)^k with a positive coefficient brings every monomial of degree k.

    On a box, no monomial is a combination of others.
    """

    name = "kernel/monomials"
    basis = Basis.DEFINITION

    kernel: Proof[IsKernel]
    box: Box

    def polynomial(self) -> DotProduct:
        rule = self.kernel.rule
        rule = rule.known.rule if isinstance(rule, SameKernel) else rule
        if not isinstance(rule, DotProduct):
            raise Rejected("The kernel must be a polynomial in the dot product.")
        return rule

    def degrees(self) -> list[int]:
        return [k for k, c in enumerate(self.polynomial().coefficients) if c != ZERO]

    def conclude(self, deadline: Deadline) -> IsKernel:
        kernel, degrees = self.kernel.of(IsKernel), self.degrees()
        for k in degrees:
            require_constant(self.polynomial().coefficients[k], ">", kernel.space, deadline)
        inside(self.box, kernel, deadline)
        dim, size = kernel.space.dim, kernel.space.size
        if size:
            return replace(kernel, features=number(sum(comb(size + k - 1, k) for k in degrees)))
        if 2 in degrees and degrees == list(range(len(degrees))):
            top = number(degrees[-1])
            return replace(kernel, features=call("binomial", add(dim, top), top))
        counts = (
            (ONE, dim)[k] if k < 2 else call("binomial", add(dim, number(k - 1)), number(k))
            for k in reversed(degrees)
        )
        return replace(kernel, features=added(list(counts)))

    def explain(self, conclusion: Any) -> Text:
        degrees = ", ".join(map(str, self.degrees()))
        return (
            f"it has a feature for each monomial of degree {' or '.join(degrees.rsplit(', ', 1))}, "
            "and no monomial is a combination of the others"
            if degrees
            else "it is 0"
        )

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Monomials"]:
        unit = Fraction(0), Fraction(1)
        for space, text, box in [
            (example_space(1, "x in {0, 1}"), "1 1 1", unit),
            (example_space(1, "x in {0, 1}"), "1 1 1", unit[::-1]),
            (example_space(1, "x in {0, 1}"), "1 1 1", (unit[0], unit[0])),
            (example_space(1, "c >= 0"), "c 1", unit),
            (example_space(2, "x >= 0"), "0 1 0 2", unit),
            (ANY_DIMENSION, "1 2 1", unit),
            (ANY_DIMENSION, "1 2 0 1", unit),
            (ANY_DIMENSION, "1 0 1", unit),
            (ANY_DIMENSION, "1 1", unit),
        ]:
            yield cls(Proof(DotProduct(space, tuple(example(t, space) for t in text.split()))), box)
        yield cls(Proof(FeatureMap(LINE, (ONE,), (X,))), unit)
        yield cls(
            Proof(SameKernel(Proof(DotProduct(PLANE, (ZERO, ONE))), example("z·x", PLANE))), unit
        )


@dataclass(frozen=True)
class FullRank(Rule[IsKernel]):
    """A map of r features is a shortest one if the Gram matrix of some r points is invertible."""

    name = "kernel/full-rank"
    basis = Basis.ARITHMETIC

    kernel: Proof[IsKernel]
    points: tuple[Point, ...]

    def conclude(self, deadline: Deadline) -> IsKernel:
        kernel, rule, size = self.kernel.of(IsKernel), self.kernel.rule, len(self.points)
        is_matched = isinstance(rule, KernelRule) and rule.most_features() == size <= MOST_RANK
        require(is_matched, "It needs a feature map, and a point for each feature.")
        require(not kernel.space.parameters(kernel.term), "The rank may vary with a parameter.")
        try:
            is_inside = kernel.space.members(self.points) == list(self.points)
            require(is_inside, "A point is outside the domain.")
            gram = Gram(kernel.term, kernel.space, self.points)
            is_invertible = not size or numbers.settled(lambda: sign_of(arb_mat(gram.rows()).det()))
        except (ArithmeticError, InputError):
            raise Rejected("The Gram matrix could not be worked out exactly.") from None
        require(is_invertible, "The Gram matrix is not invertible.")
        return replace(kernel, features=number(size))

    def explain(self, conclusion: Any) -> Text:
        size = len(self.points)
        return f"fewer will not do, since some {size} × {size} Gram matrix is invertible"

    @classmethod
    def instances(cls, rng: Random) -> Iterator["FullRank"]:
        bits = example_space(1, "x in {0, 1}")
        for space, features, points in [
            (LINE, "x 2*x", [1, 2]),
            (LINE, "x x^2", [1]),
            (bits, "x x^2", [1, 2]),
            (LINE, "0*c+x c", [1, 2]),
            (example_space(1, "x == 0 or c > 0 or x > 0"), "x", [1]),
            (LINE, "cos(x) sin(x) 1", [0, 1, 2]),
        ]:
            terms = tuple(example(each, space) for each in features.split())
            kernel = Proof(FeatureMap(space, (ONE,) * len(terms), terms))
            yield cls(kernel, tuple((number(each),) for each in points))


@dataclass(frozen=True)
class InfiniteRank(Rule[IsKernel]):
    """Each rule in the premise's proof says whether it gives, or keeps, an unbounded rank."""

    name = "kernel/infinite-rank"
    basis = Basis.DEFINITION

    kernel: Proof[IsKernel]
    box: Box

    def conclude(self, deadline: Deadline) -> IsKernel:
        kernel = self.kernel.of(IsKernel)
        boxed = inside(self.box, kernel, deadline)

        def varies(term: Term) -> bool:
            """Along the box's diagonal, where every coordinate is t."""
            import sympy

            line = Space(ONE, tuple(f for f in boxed.facts if not inputs_of(f)), boxed.whole)
            t, found = expression(X, line), expression(term, boxed)
            slope = found.replace(lambda part: isinstance(part, sympy.Indexed), lambda _: t).doit()
            try:
                factors = sympy.Mul.make_args(sympy.factor_terms(slope.diff(t)))
                rate = as_term(sympy.Mul(*(f for f in factors if not f.is_nonzero)), line)
            except InputError:
                return False
            low, high = map(Number, self.box)
            line = line.adding(Comparison("<", low, X), Comparison("<", X, high))
            line = line.adding(Comparison(">=", boxed.dim, ONE))
            return is_defined(rate, line, deadline, wherever=as_term(slope, line)) and shows(
                Comparison("!=", rate, ZERO), line, deadline
            )

        probe = Probe(varies, lambda term: shows(Comparison(">", term, ZERO), boxed, deadline))
        require(has_infinite_rank(self.kernel, probe), "The rank was not shown to be unbounded.")
        return replace(kernel, features=tree.INFINITY)

    def explain(self, conclusion: Any) -> Text:
        return (
            "its Gram matrices can be invertible at any size, so no finite list of features will do"
        )

    @classmethod
    def instances(cls, rng: Random) -> Iterator["InfiniteRank"]:
        box, two = (Fraction(1), Fraction(2)), number(2)
        dot, zero = (Proof(DotProduct(LINE, terms)) for terms in ((ZERO, ONE), ()))
        constant = Proof(DotProduct(LINE, (ONE,)))
        rich, square = Proof(Series(dot, "exp")), example("x^2", LINE)
        small = Proof(DotProduct(example_space(1, "0 < x < 3"), (ZERO, example("1/9", LINE))))
        gate = [
            Proof(FeatureMap(LINE, (ONE,), (example(f, LINE),))) for f in ("max(x, 0)", "min(x, 0)")
        ]
        rules: list[KernelRule] = [
            DotProduct(LINE, (ONE, ONE)),
            Series(constant, "exp"),
            Series(Proof(DotProduct(example_space(1, "x in {1, 2}"), (ZERO, ONE))), "exp"),
            Series(small, "power", ZERO),
            Sum((dot, constant)),
            Product((rich, zero)),
            Product((dot, constant)),
            Product((rich, *gate)),
            Product((Proof(Series(small, "ln")), Proof(DotProduct(small.conclusion.space, ())))),
            Power(rich, ZERO),
            Power(dot, two),
            *(kind(LINE, ONE) for kind in (Minimum, Equality, Reciprocal)),
            Radial(LINE, X, "2", ONE, ZERO),
            Radial(LINE, ONE, "2", ONE, ONE),
            Radial(LINE, X, "2", ONE, ONE, ONE, ZERO),
            Minimum(example_space(1, "0 < x < 3"), square),
            Minimum(example_space(1, "x >= 0"), example("sqrt(-x)", LINE)),
            Minimum(LINE, example("abs(sqrt(x))", LINE)),
            Product((Proof(Minimum(LINE, square)), gate[1], Proof(Product((rich, zero))))),
            Equality(PLANE),
            Radial(PLANE, None, "2", ONE, ONE),
            Sum((dot, Proof(Product((Proof(Power(rich, two)), dot))))),
            Series(Proof(DotProduct(ANY_DIMENSION, (ZERO, ONE))), "exp"),
        ]
        return (cls(Proof(rule), box) for rule in rules)
