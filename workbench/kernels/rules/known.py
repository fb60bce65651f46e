"""Kernels whose features are known. Every proof that something is a kernel starts from these."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from workbench.algebra.numbers.expansion import added
from workbench.algebra.terms import ONE, ZERO, call, number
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
    require_constant,
    require_only,
    require_shown,
)
from workbench.kernels.space import Space, X, renamed
from workbench.notation import tree
from workbench.notation.tree import Comparison, Name, Negative, Operation, Term
from workbench.proof.kernel import require


@dataclass(frozen=True)
class FeatureMap(KernelRule):
    """Σ w_j f_j(x) f_j(z), with no w_j below 0, has the features √w_j f_j(x)."""

    name = "kernel/feature-map"

    space: Space
    weights: tuple[Term, ...]
    features: tuple[Term, ...]

    def kernel(self, deadline: Deadline) -> tuple[Term, Space]:
        require(len(self.weights) == len(self.features), "Each feature needs one weight.")
        for weight in dict.fromkeys(self.weights):
            require_constant(weight, ">=", self.space, deadline)
        for feature in self.features:
            require_only("x", feature, self.space)
        pairs = zip(self.weights, self.features, strict=True)
        return added([multiplied(w, f, renamed(f, x="z")) for w, f in pairs]), self.space

    def most_features(self) -> int:
        return len(self.features)

    def explain(self, conclusion: Any) -> Text:
        if self.features == (ONE,):
            return "a constant that is not negative has one feature, its square root"
        return say("each term is a feature of $x$ times the same feature of $z$")

    @classmethod
    def instances(cls, rng: Random) -> Iterator["FeatureMap"]:
        for weights, features in [
            ("2 -1", "x 1"),
            ("1", "x+z"),
            ("x^2", "1"),
            ("c", "x"),
            ("1 1", "x"),
            ("0 c^2", "x^2 x"),
            (f"{rng.randint(1, 9)} 1", "cos(x) x^3"),
        ]:
            terms = (tuple(example(t, LINE) for t in text.split()) for text in (weights, features))
            yield cls(LINE, *terms)
        yield cls(PLANE, (ONE,), (Name("z_1"),))  # a coordinate, disguised as a parameter
        yield cls(example_space(2, "x >= 0"), (Name("x_1"),), (ONE,))


@dataclass(frozen=True)
class Given(KernelRule):
    """K(f(x), f(z)), where K stands for any kernel."""

    name = "kernel/given"

    space: Space
    stem: str
    argument: Term

    def kernel(self, deadline: Deadline) -> tuple[Term, Space]:
        require_only("x", self.argument, self.space)
        return tree.Indexed(self.stem, (self.argument, renamed(self.argument, x="z"))), self.space

    def explain(self, conclusion: Any) -> Text:
        if self.argument == X:
            return "this is given"
        return say("take the features of {K} at {f}", K=Name(self.stem), f=self.argument)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Given"]:
        return (cls(LINE, "K", example(text, LINE)) for text in ("x - z", "x", "f_(x)"))


@dataclass(frozen=True)
class DotProduct(KernelRule):
    """Σ c_k (x·z)^k, with no c_k below 0. The features of (x·z)^k are the monomials of degree k."""

    name = "kernel/dot-product"

    space: Space
    coefficients: tuple[Term, ...]  # from the constant up

    def kernel(self, deadline: Deadline) -> tuple[Term, Space]:
        for coefficient in self.coefficients:
            require_constant(coefficient, ">=", self.space, deadline)
        terms = [
            multiplied(c, raised(self.space.dot, number(k)))
            for k, c in enumerate(self.coefficients)
            if c != ZERO
        ]
        return added(terms[::-1]), self.space

    def explain(self, conclusion: Any) -> Text:
        if self.coefficients == (ZERO, ONE):
            return say("its features are the coordinates of $x$")
        return say(
            "{dot} is a kernel and no coefficient is negative. Products of kernels, their sums and "
            "their multiples by positive numbers are all kernels",
            dot=self.space.dot,
        )

    @classmethod
    def instances(cls, rng: Random) -> Iterator["DotProduct"]:
        for space, text in [
            (PLANE, "1 -2 1"),
            (PLANE, "norm(x) 1"),
            (ANY_DIMENSION, "c 1"),
            (LINE, "0 1"),
            (example_space("d", "c >= 0"), f"c 0 {rng.randint(1, 9)}"),
        ]:
            yield cls(space, tuple(example(each, space) for each in text.split()))


@dataclass(frozen=True)
class Minimum(KernelRule):
    """min(f(x), f(z)), for f >= 0, is the length that [0, f(x)] and [0, f(z)] have in common."""

    name = "kernel/minimum"

    space: Space
    length: Term

    def kernel(self, deadline: Deadline) -> tuple[Term, Space]:
        require_only("x", self.length, self.space)
        require_shown(Comparison(">=", self.length, ZERO), self.space, deadline)
        return call("min", self.length, renamed(self.length, x="z")), self.space

    def has_infinite_rank(self, probe: Probe) -> bool:
        return probe.varies(self.length)

    def explain(self, conclusion: Any) -> Text:
        return say(
            "for each $t > 0$, take the feature that is 1 if $t$ ≤ {f} and otherwise 0. The "
            "product of two such features, integrated over $t$, is the minimum",
            f=self.length,
        )

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Minimum"]:
        positive = example_space(1, "x >= 0")
        for space, text in (LINE, "x"), (positive, "x/(1+z)^3"), (LINE, "x^2"), (positive, "x"):
            yield cls(space, example(text, space))


@dataclass(frozen=True)
class Equality(KernelRule):
    """1 if f(x) = f(z), and otherwise 0. With no f, x itself is compared with z."""

    name = "kernel/equality"

    space: Space
    key: Term | None = None

    def kernel(self, deadline: Deadline) -> tuple[Term, Space]:
        if self.key:
            require_only("x", self.key, self.space)
        key = self.key or X
        return tree.indicator(Comparison("==", key, renamed(key, x="z"))), self.space

    def has_infinite_rank(self, probe: Probe) -> bool:
        return probe.varies(self.key or self.space.coordinate("x"))

    def explain(self, conclusion: Any) -> Text:
        return say(
            "for each value that {f} can take, one feature is 1 at that value and 0 at the others",
            f=self.key or X,
        )

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Equality"]:
        yield from (cls(LINE, example(text, LINE)) for text in ("x*z", "x^2"))
        yield cls(PLANE)


@dataclass(frozen=True)
class Subsets(KernelRule):
    """On bits, C(x·z, k) counts the sets of k coordinates at which x and z are both all 1."""

    name = "kernel/subsets"

    space: Space
    size: Term

    def kernel(self, deadline: Deadline) -> tuple[Term, Space]:
        require_only("", self.size, self.space)
        require_shown(tree.InRange(self.size, ZERO, self.size), self.space, deadline)
        index = tree.fresh_index(self.space.parameters(self.size))
        is_bit = tree.InSet(self.space.coordinate("x", Name(index)), (ZERO, ONE))
        bits = tree.Quantifier("all", is_bit, index, ONE, self.space.dim)
        require_shown(bits, self.space, deadline)
        return call("binomial", self.space.dot, self.size), self.space

    def explain(self, conclusion: Any) -> Text:
        return say(
            "take a feature for each monotone conjunction of {k} different variables. Both $x$ and "
            "$z$ satisfy one just if all its variables are among the {dot} that are 1 in both. So "
            "one dot product counts these conjunctions, and none has to be listed",
            k=self.size,
            dot=self.space.dot,
        )

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Subsets"]:
        bits = example_space(3, "x in {0,1}^3")
        for space, size in (
            (PLANE, "2"),
            (bits, "1 + x_1"),
            (bits, "-1"),
            (bits, "5/2"),
            (bits, "2"),
        ):
            yield cls(space, example(size, space))
        yield cls(bits, Operation("+", ONE, Name("x_1")))
        yield cls(example_space("n", "x in {0,1}^n and k >= 0", "k"), Name("k"))


@dataclass(frozen=True)
class Reciprocal(KernelRule):
    """1/(f(x) + f(z)), for f > 0, is the integral of exp(-t f(x)) exp(-t f(z)) over t > 0."""

    name = "kernel/reciprocal"

    space: Space
    rate: Term

    def kernel(self, deadline: Deadline) -> tuple[Term, Space]:
        require_only("x", self.rate, self.space)
        require_shown(Comparison(">", self.rate, ZERO), self.space, deadline)
        return Operation("/", ONE, added([self.rate, renamed(self.rate, x="z")])), self.space

    def has_infinite_rank(self, probe: Probe) -> bool:
        return probe.varies(self.rate)

    def explain(self, conclusion: Any) -> Text:
        feature = call("exp", Negative(multiplied(Name("t"), self.rate)))
        return say("take the feature {f} for each $t > 0$, and integrate over $t$", f=feature)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Reciprocal"]:
        positive = example_space(1, "x > 0")
        for space, text in (LINE, "x"), (positive, "x/z^2"), (LINE, "1+x^2"), (positive, "x"):
            yield cls(space, example(text, space))
