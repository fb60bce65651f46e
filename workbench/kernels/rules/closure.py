"""New kernels from old."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Literal

from workbench.algebra.numbers.expansion import added
from workbench.algebra.terms import ONE, ZERO, call
from workbench.deadline import Deadline
from workbench.document.model import Text
from workbench.document.prose import say
from workbench.kernels.building import multiplied, raised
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
    require_only,
    require_shown,
)
from workbench.kernels.rules.known import DotProduct, FeatureMap, Minimum
from workbench.kernels.space import Space, renamed
from workbench.kernels.statements import IsKernel
from workbench.kernels.symbolic import are_equal, is_defined
from workbench.notation import tree
from workbench.notation.printing import to_text
from workbench.notation.tree import Comparison, Name, Negative, Operation, Term
from workbench.proof.kernel import Basis, Proof, require


def _in_one_space(premises: Sequence[Proof[Any]]) -> tuple[list[Term], Space]:
    kernels = [premise.of(IsKernel) for premise in premises]
    require(len({each.space for each in kernels}) == 1, "The kernels must have the same inputs.")
    return [each.term for each in kernels], kernels[0].space


def _diagonal(premise: Proof[IsKernel]) -> Term:
    return renamed(premise.conclusion.term, z="x")


def _dot(space: Space) -> Proof[IsKernel]:
    return Proof(DotProduct(space, (ZERO, ONE)))


def _single(feature: str, space: Space) -> Proof[IsKernel]:
    return Proof(FeatureMap(space, (ONE,), (example(feature, space),)))


def _pairs() -> Iterator[tuple[Proof[IsKernel], ...]]:
    minimum = Proof(Minimum(positive := example_space(1, "x >= 0"), Name("x")))
    yield from ((), (_dot(LINE), minimum), (minimum, _dot(positive)))
    yield _dot(PLANE), _single("norm(x) - 1", PLANE), _dot(PLANE)


@dataclass(frozen=True)
class Sum(KernelRule):
    name = "kernel/sum"

    terms: tuple[Proof[IsKernel], ...]

    def kernel(self, deadline: Deadline) -> tuple[Term, Space]:
        terms, space = _in_one_space(self.terms)
        return added(terms), space

    def has_infinite_rank(self, probe: Probe) -> bool:
        return any(has_infinite_rank(each, probe) for each in self.terms)

    def explain(self, conclusion: Any) -> Text:
        return "it is a sum of kernels, so put their features side by side"

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Sum"]:
        return map(cls, _pairs())


@dataclass(frozen=True)
class Product(KernelRule):
    name = "kernel/product"

    factors: tuple[Proof[IsKernel], ...]

    def kernel(self, deadline: Deadline) -> tuple[Term, Space]:
        factors, space = _in_one_space(self.factors)
        return multiplied(*factors), space

    def has_infinite_rank(self, probe: Probe) -> bool:
        """By Oppenheim's inequality, a factor whose diagonal is positive loses no rank."""
        keeps = [probe.is_positive(_diagonal(each)) for each in self.factors]
        return any(
            all(keeps[:place] + keeps[place + 1 :]) and has_infinite_rank(each, probe)
            for place, each in enumerate(self.factors)
        )

    def explain(self, conclusion: Any) -> Text:
        return "it is a product of kernels, so multiply each feature of one by each of the other"

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Product"]:
        return map(cls, _pairs())


@dataclass(frozen=True)
class Power(KernelRule):
    name = "kernel/power"

    base: Proof[IsKernel]
    exponent: Term

    def kernel(self, deadline: Deadline) -> tuple[Term, Space]:
        base = self.base.of(IsKernel)
        require_only("", self.exponent, base.space)
        require_shown(tree.InRange(self.exponent, ZERO, self.exponent), base.space, deadline)
        return Operation("^", base.term, self.exponent), base.space

    def has_infinite_rank(self, probe: Probe) -> bool:
        return probe.is_positive(self.exponent) and has_infinite_rank(self.base, probe)

    def explain(self, conclusion: Any) -> Text:
        return "a whole power of a kernel is a product of kernels, and so a kernel"

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Power"]:
        space = example_space(1, "x in {1, 2, 3} and k >= 0", "k")
        base = Proof(DotProduct(space, (ONE, ONE)))
        return (cls(base, example(text, space)) for text in ("-1", "1/2", "x", "k", "3"))


@dataclass(frozen=True)
class Series(KernelRule):
    """A power series with no negative coefficient, at a kernel K inside its radius.

    exp(K), sinh(K) and cosh(K) need no more. -ln(1 - K) and (1 - K)^(-p) need K(x, x) < 1.
    """

    name = "kernel/series"

    inner: Proof[IsKernel]
    function: Literal["exp", "sinh", "cosh", "ln", "power"]
    power: Term = ONE

    def kernel(self, deadline: Deadline) -> tuple[Term, Space]:
        inner = self.inner.of(IsKernel)
        if self.function not in ("ln", "power"):
            return call(self.function, inner.term), inner.space
        require_shown(Comparison("<", _diagonal(self.inner), ONE), inner.space, deadline)
        gap = Operation("-", ONE, inner.term)
        if self.function == "ln":
            return Negative(call("ln", gap)), inner.space
        require_constant(self.power, ">=", inner.space, deadline)
        return Operation("/", ONE, raised(gap, self.power)), inner.space

    def has_infinite_rank(self, probe: Probe) -> bool:
        """High enough tensor powers of vectors of different lengths are independent."""
        return probe.is_positive(self.power) and probe.varies(_diagonal(self.inner))

    def explain(self, conclusion: Any) -> Text:
        series = say(
            "its Taylor series in {K} has no negative coefficient, so it is a limit of sums of "
            "products of kernels",
            K=self.inner.conclusion.term,
        )
        if self.function not in ("ln", "power"):
            return series
        converges = Comparison("<", _diagonal(self.inner), ONE)
        return series, say(". The series converges, since {small}", small=converges)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Series"]:
        small = _dot(example_space(1, "-1 < x < 1"))
        yield cls(_dot(LINE), "power")
        yield cls(_dot(example_space(1, "-5/4 < x < 5/4")), "power")
        yield from (cls(small, "power", example(text, LINE)) for text in ("-1", "1/2", "2"))
        yield cls(small, "ln")
        yield cls(_dot(ANY_DIMENSION), "exp")


@dataclass(frozen=True)
class OverIndex(KernelRule):
    """A sum or a product of kernels, one for each value of an index.

    The premise's last fact is the range of that index, which no other fact mentions.
    """

    name = "kernel/over-index"

    each: Proof[IsKernel]
    operator: Literal["sum", "prod"]

    def kernel(self, deadline: Deadline) -> tuple[Term, Space]:
        each = self.each.of(IsKernel)
        facts = each.space.facts
        last: Any = facts[-1] if facts else None
        is_range = isinstance(last, tree.InRange) and isinstance(last.element, Name)
        require(is_range, "The premise must end by giving the range of the index.")
        index = last.element.name
        space = Space(each.space.dim, facts[:-1], each.space.whole - {index})
        require(index not in space.parameters(last.low, last.high), f"{index} is already in use.")
        require_only("", Operation("+", last.low, last.high), space)
        return tree.BigOperator(self.operator, each.term, index, last.low, last.high), space

    def explain(self, conclusion: Any) -> Text:
        word = "sum" if self.operator == "sum" else "product"
        return say(
            "a {word} of kernels, one for each {i}, is a kernel",
            word=word,
            i=Name(conclusion.term.index),
        )

    @classmethod
    def instances(cls, rng: Random) -> Iterator["OverIndex"]:
        for where in "i >= 2", "i >= 2 and i in 0..3", "i in 2..x", "2*i in 4..6", "i in 2..3":
            space = example_space(1, where, "i")
            yield cls(Proof(FeatureMap(space, (example("i - 2", LINE),), (Name("x"),))), "sum")
        space = example_space("d", "x >= 0 and i in 1..d", "i")
        each = Proof(Minimum(space, tree.Indexed("x", (Name("i"),))))
        yield from (cls(each, "sum"), cls(each, "prod"))


@dataclass(frozen=True)
class SameKernel(KernelRule):
    """A term that equals a kernel, wherever it has a value, is that kernel."""

    name = "kernel/same"
    basis = Basis.ALGEBRA

    known: Proof[IsKernel]
    term: Term

    def kernel(self, deadline: Deadline) -> tuple[Term, Space]:
        known = self.known.of(IsKernel)
        known.space.require_sense(self.term)
        require(
            is_defined(known.term, known.space, deadline, wherever=self.term),
            f"The premise may have no value where {to_text(self.term)} has one.",
        )
        require(
            are_equal(known.term, self.term, known.space, deadline),
            f"{to_text(self.term)} was not shown to equal the premise's kernel.",
        )
        return self.term, known.space

    def most_features(self) -> int | None:
        return self.known.rule.most_features() if isinstance(self.known.rule, KernelRule) else None

    def has_infinite_rank(self, probe: Probe) -> bool:
        return has_infinite_rank(self.known, probe)

    def explain(self, conclusion: Any) -> Text:
        return "it is the same function, written in another way"

    @classmethod
    def instances(cls, rng: Random) -> Iterator["SameKernel"]:
        yield cls(_dot(LINE), example("x*z - 1", LINE))
        # The minimum has no value at a negative x, which is where the term is no kernel.
        yield cls(Proof(Minimum(LINE, example("sqrt(x)^2", LINE))), example("min(x, z)", LINE))
        yield cls(_single("1/x", LINE), example("1/(x*z)", LINE))
        halved = "(norm(x)^2 + norm(z)^2 - norm(x - z)^2)/2"
        yield cls(_dot(ANY_DIMENSION), example(halved, ANY_DIMENSION))
