"""A function on a finite domain, where the whole Gram matrix can be worked out."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import ceil, floor, prod
from random import Random
from typing import Any

from workbench.algebra.numbers import evaluation as numbers
from workbench.algebra.terms import number
from workbench.deadline import Deadline
from workbench.document.model import Text
from workbench.document.prose import say
from workbench.errors import InputError
from workbench.kernels.gram import Gram, semidefinite_rank
from workbench.kernels.rules.base import (
    example,
    example_space,
)
from workbench.kernels.space import Point, Space
from workbench.kernels.statements import IsKernel
from workbench.notation import tree
from workbench.notation.tree import Name, Term
from workbench.proof.kernel import Basis, Rejected, Rule, require

MOST_LISTED = 256  # points


def listed_domain(space: Space) -> list[Point] | None:
    """Every point, if a fact confines each coordinate to a few numbers."""
    options: dict[Term, list[Term]] = {}
    for fact in tree.conjuncts(*map(space.written_out, space.facts)) if space.size else ():
        match fact:
            case tree.InSet(element, values) if not any(map(tree.names, values)):
                options[element] = list(dict.fromkeys(values))
            case tree.InRange(element, low, high):
                first, last = numbers.rational(low), numbers.rational(high)
                if first is not None and last is not None:
                    span = range(ceil(first), floor(last) + 1)
                    options[element] = list(map(number, span[: MOST_LISTED + 1]))
    columns = [options.get(Name(name), []) for name in space.coordinates("x")]
    is_few = space.size and 0 < prod(map(len, columns)) <= MOST_LISTED
    return list(product(*columns)) if is_few else None


@dataclass(frozen=True)
class WholeDomain(Rule[IsKernel]):
    """On a finite domain there is one greatest Gram matrix, and every other is a part of it."""

    name = "kernel/whole-domain"
    basis = Basis.ARITHMETIC

    term: Term
    space: Space

    def conclude(self, deadline: Deadline) -> IsKernel:
        self.space.require_sense(self.term)
        require(not self.space.parameters(self.term), "The Gram matrix has a parameter in it.")
        try:
            if (listed := listed_domain(self.space)) is None:
                raise Rejected(f"The domain must be a list of at most {MOST_LISTED} points.")
            points = self.space.members(listed, surely=False)
            rank = semidefinite_rank(Gram(self.term, self.space, points))
        except (ArithmeticError, InputError):
            raise Rejected("The Gram matrix could not be worked out exactly.") from None
        require(rank is not None, "The Gram matrix is not positive semidefinite.")
        exact = len(self.space.members(listed)) == len(points)
        return IsKernel(self.term, self.space, number(rank or 0) if exact else None)

    def explain(self, conclusion: Any) -> Text:
        return say(
            "the domain is finite, so its whole Gram matrix was worked out. It is symmetric, no "
            "eigenvalue is negative, and each positive one gives a feature"
        )

    @classmethod
    def instances(cls, rng: Random) -> Iterator["WholeDomain"]:
        rows: list[tuple[str, int | str, str]] = [
            ("x + z", 1, "x in {0, 1}"),
            ("x + 2*z + 9*x*z + 5", 1, "x in {0, 1}"),
            ("min(x, z)", 1, "x in -1..3"),
            ("min(x, z)", 1, "x <= 3"),
            ("c*x*z", 1, "x in {0, 1}"),
            ("x*z", 1, "x in {0, 1} and x <= c"),
            ("-x*z", 1, "x in {0, x}"),
            ("-x*z", 1, "x in x..0"),
            ("-x*z", 1, "x in 0..x"),
            ("-1", "d", "x in {0, 1}^d"),
            ("0*x*z", 1, "x in 0..2"),
            ("x*z", 1, "x in 0..256"),
            ("x_2 + z_2", 2, "x_1 in {0, 1}"),
            ("1 - abs(x - z)/2", 1, "x in 0..5"),
            ("exp(x*z)", 1, "x in {-1, 0, 1}"),
            ("min(x, z)", 1, "x in -1..3 and x >= 0"),
            ("(1 + x·z)^2", 3, "x in {0, 1}^3"),
        ]
        for text, dim, where in rows:
            space = example_space(dim, where)
            yield cls(example(text, space), space)
