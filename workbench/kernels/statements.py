"""What the rules for kernels and margins prove."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from workbench.document.model import Text
from workbench.document.prose import maths, plural, say
from workbench.kernels.gram import Gram
from workbench.kernels.space import Point, Space
from workbench.notation.printing import to_text
from workbench.notation.tree import INFINITY, Comparison, Formula, Number, Term
from workbench.proof.kernel import Statement


def _json_kernel(term: Term, space: Space) -> dict[str, Any]:
    return {
        "kernel": to_text(term),
        "dim": space.size or to_text(space.dim),
        "where": [to_text(fact) for fact in space.facts],
        "whole": sorted(space.whole),
    }


@dataclass(frozen=True)
class IsKernel(Statement):
    """At all values of the parameters, each Gram matrix is symmetric and positive semidefinite.

    Points at which an entry has no value are left out. `features`, if it is known, is the least
    number of features in any feature map: the greatest rank of a Gram matrix.
    """

    term: Term
    space: Space
    features: Term | None = None

    def describe(self) -> Text:
        return self.line(), ", ", self.space.describe()

    def line(self) -> Text:
        kernel = maths(self.term), " is a kernel"
        if self.features == INFINITY:
            return kernel, " that needs infinitely many features"
        if isinstance(self.features, Number):
            return kernel, f" that needs {plural(int(self.features.value), 'feature')}"
        return (
            (kernel, say(" that needs {n} features", n=self.features)) if self.features else kernel
        )

    def to_json(self) -> dict[str, Any]:
        count: Any = self.features and to_text(self.features)
        if isinstance(self.features, Number) and self.features.value <= 2**53:
            count = int(self.features.value)
        return _json_kernel(self.term, self.space) | {"is_kernel": True, "features": count}


@dataclass(frozen=True)
class NotKernel(Statement):
    """At some values of the parameters, some Gram matrix is not as a kernel's must be."""

    term: Term
    space: Space

    def describe(self) -> Text:
        return "it is false that ", maths(self.term), " is a kernel ", self.space.describe()

    def to_json(self) -> dict[str, Any]:
        return _json_kernel(self.term, self.space) | {"is_kernel": False}


@dataclass(frozen=True)
class Linear(Statement):
    """Wherever both have a value, the rule holds just if `linear` does: w·φ(x) + b against 0."""

    rule: Formula
    inputs: tuple[str, ...]
    features: tuple[Term, ...]
    linear: Comparison

    def describe(self) -> Text:
        return say("{rule} says that {linear}", rule=self.rule, linear=self.linear)

    def to_json(self) -> dict[str, Any]:
        return {"rule": to_text(self.rule), "map": [to_text(each) for each in self.features]}


@dataclass(frozen=True)
class Examples:
    """Labelled points, and the kernel through which a linear classifier sees them."""

    points: tuple[Point, ...]
    labels: tuple[bool, ...]
    kernel: Term
    has_bias: bool = True

    @property
    def space(self) -> Space:
        return Space(Number(Fraction(len(self.points[0]))))

    @property
    def is_linear(self) -> bool:
        return self.kernel == self.space.dot

    def gram(self) -> Gram:
        return Gram(self.kernel, self.space, self.points)

    @property
    def signs(self) -> list[int]:
        return [1 if label else -1 for label in self.labels]

    def describe(self) -> Text:
        kernel = "" if self.is_linear else say(" with the kernel {K}", K=self.kernel)
        return f"the {plural(len(self.points), 'example')}", kernel

    def to_json(self) -> dict[str, Any]:
        return {
            "points": [[to_text(each) for each in point] for point in self.points],
            "labels": self.signs,
            "kernel": to_text(self.kernel),
            "has_bias": self.has_bias,
        }


@dataclass(frozen=True)
class Inseparable(Statement):
    examples: Examples

    def describe(self) -> Text:
        through = "" if self.examples.has_bias else " through the origin"
        return f"no hyperplane{through} separates ", self.examples.describe()

    def to_json(self) -> dict[str, Any]:
        return self.examples.to_json() | {"separable": False}


@dataclass(frozen=True)
class Optimum(Statement):
    """w = Σ α_i y_i φ(x_i) and b minimise ‖w‖²/2 + C·Σ slack. With no C, no slack is allowed.

    Unless `is_exact`, the numbers are rounded to 30 digits. A zero is always exact.
    """

    examples: Examples
    price: Fraction | None  # C
    alpha: tuple[Term, ...]
    bias: Term
    squared_norm: Term  # of w
    scores: tuple[Term, ...]  # y_i (w·φ(x_i) + b)
    is_exact: bool = True

    def describe(self) -> Text:
        kind = (
            "hard-margin SVM"
            if self.price is None
            else say("SVM with $C$ = {C}", C=Number(self.price))
        )
        relation = "=" if self.is_exact else "≈"
        found = say(f" has $norm(w)^2$ {relation} {{n}}", n=self.squared_norm)
        return "the ", kind, " for ", self.examples.describe(), found

    def to_json(self) -> dict[str, Any]:
        price = None if self.price is None else str(self.price)
        return self.examples.to_json() | {"C": price, "squared_norm": to_text(self.squared_norm)}
