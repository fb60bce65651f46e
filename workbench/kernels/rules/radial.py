"""Kernels that fall with the distance between x and z."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Any, Literal

from workbench.algebra.numbers.expansion import added
from workbench.algebra.terms import ONE, call, number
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
    require_constant,
    require_only,
    require_shown,
)
from workbench.kernels.space import Space, X, Z, renamed
from workbench.notation import tree
from workbench.notation.tree import Comparison, Negative, Operation, Term
from workbench.proof.kernel import Basis


@dataclass(frozen=True)
class Radial(KernelRule):
    """exp(-b r^a), or (c + b r^a)^(-p), where r is a distance between x and z.

    The distance is |f(x) - f(z)|, or else the norm of x - z. The exponent a may be up to 2, or up
    to 1 for the l1 norm.
    """

    name = "kernel/radial"
    basis = Basis.THEOREM
    quotes = "Schoenberg's theorem"
    citation = "Schoenberg, Metric spaces and positive definite functions, 1938"

    space: Space
    distance: Term | None  # f
    order: Literal["1", "2"]
    exponent: Term  # a
    rate: Term  # b
    offset: Term | None = None  # c
    power: Term = ONE  # p

    def kernel(self, deadline: Deadline) -> tuple[Term, Space]:
        space, exponent = self.space, self.exponent
        r: Term = tree.Norm(Operation("-", X, Z), self.order)
        if self.distance:
            require_only("x", self.distance, space)
            r = call("abs", Operation("-", self.distance, renamed(self.distance, x="z")))
        require_constant(exponent, ">", space, deadline)
        require_shown(Comparison("<=", exponent, number(int(self.order))), space, deadline)
        require_constant(self.rate, ">=", space, deadline)
        spread = multiplied(self.rate, raised(r, exponent))
        if self.offset is None:
            return call("exp", Negative(spread)), space
        require_constant(self.offset, ">", space, deadline)
        require_constant(self.power, ">=", space, deadline)
        return Operation("/", ONE, raised(added([self.offset, spread]), self.power)), space

    def has_infinite_rank(self, probe: Probe) -> bool:
        falls = probe.is_positive(self.rate) and probe.is_positive(self.power)
        return falls and probe.varies(self.distance or self.space.coordinate("x"))

    def explain(self, conclusion: Any) -> Text:
        reason = say(
            "by Schoenberg's theorem, $exp(-t*r^a)$ is a kernel for this distance $r$, any "
            f"$t >= 0$ and $0 < a <= {self.order}$"
        )
        return (reason, say(". This is an average of those over $t$")) if self.offset else reason

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Radial"]:
        rows: list[tuple[Any, ...]] = [
            (LINE, "x", "2", "3", "1/4"),
            (LINE, "x", "2", "-1", "1"),
            (LINE, "x", "2", "1", "-1"),
            (LINE, "x*z^2", "2", "1", "1"),
            (PLANE, "", "1", "2", "1/9"),
            (PLANE, "", "2", "2", "1", "-1/3", "1"),
            (PLANE, "", "2", "2", "1", "1", "-1"),
            (PLANE, "", "1", "1", "2"),
            (LINE, "x^2", "2", "3/2", "1"),
            (ANY_DIMENSION, "", "2", "2", "c^2", "1", "1/2"),
        ]
        for space, distance, order, *numbers in rows:
            f = example(distance, space) if distance else None
            yield cls(space, f, order, *(example(n, space) for n in numbers))
