"""Points at which a function fails to be a kernel."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

from workbench.algebra.numbers import evaluation as numbers
from workbench.algebra.numbers.expansion import added
from workbench.algebra.terms import number
from workbench.deadline import Deadline
from workbench.document.model import Text
from workbench.document.prose import say
from workbench.errors import InputError
from workbench.kernels.building import multiplied
from workbench.kernels.gram import Gram
from workbench.kernels.rules.base import ANY_DIMENSION, LINE, example, example_space
from workbench.kernels.space import Point, Space
from workbench.kernels.statements import NotKernel
from workbench.notation.tree import Number, Operation, Term
from workbench.proof.kernel import Basis, Rejected, Rule, require

MOST_POINTS = 100


@dataclass(frozen=True)
class Counterexample(Rule[NotKernel]):
    """Weights c with c·G·c < 0. With no weights, two points with K(x, z) != K(z, x)."""

    name = "kernel/counterexample"
    basis = Basis.ARITHMETIC

    term: Term
    space: Space
    values: tuple[tuple[str, Fraction], ...]  # of the parameters
    points: tuple[Point, ...]
    weights: tuple[Fraction, ...] = ()

    def gram(self) -> Gram:
        values = {name: Number(value) for name, value in self.values}
        term, space = self.space.at(self.term, values)
        require(set(values) == set(self.space.parameters(self.term)), "A parameter has no value.")
        is_whole = all(values[name].value.denominator == 1 for name in self.space.whole & {*values})
        require(is_whole, "A parameter that is a whole number is given a fraction.")
        space.require_sense(term)
        require(space.members(self.points) == list(self.points), "A point is outside the domain.")
        return Gram(term, space, self.points)

    def deciding(self, gram: Gram) -> Term:
        if not self.weights:
            return Operation("-", gram.term(0, 1), gram.term(1, 0))
        pairs = product(enumerate(self.weights), repeat=2)
        return added([multiplied(Number(a * b), gram.term(i, j)) for (i, a), (j, b) in pairs])

    def conclude(self, deadline: Deadline) -> NotKernel:
        self.space.require_sense(self.term)
        is_matched = len(self.points) == (len(self.weights) or 2) <= MOST_POINTS
        require(is_matched, "Each point needs one weight.")
        try:
            gram = self.gram()
            numbers.settled(gram.rows)
            sign = numbers.sign(self.deciding(gram))
        except (ArithmeticError, InputError):
            raise Rejected("An entry of the Gram matrix has no value.") from None
        require(sign == -1 or (sign == 1 and not self.weights), "These points show no fault.")
        return NotKernel(self.term, self.space)

    def explain(self, conclusion: Any) -> Text:
        if self.weights:
            return say("a Gram matrix $G$ and a vector $c$ have $dot(c, G*c) < 0$")
        return "it is not symmetric"

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Counterexample"]:
        whole, positive = example_space(1, "k >= 0", "k"), example_space(1, "x >= 0")
        rows: list[tuple[Any, ...]] = [
            ("x*z", LINE, {}, [[1], [2]], [2, -1]),
            ("x*z", LINE, {}, [[1], [2]], [1, 1]),
            ("x*z", LINE, {}, [[1], [2]], []),
            ("x*z", LINE, {}, [[1]], [1, 1]),
            ("min(x, z)", positive, {}, [[-1]], [1]),
            ("1/(x*z)", LINE, {}, [[0]], [1]),
            ("c*x*z", LINE, {}, [[1]], [1]),
            ("x*z", LINE, {"x": 1}, [[1], [2]], []),
            ("(1 + x*z)^k", whole, {"k": "1/2"}, [[0], [1], [2]], [1, -2, 1]),
            ("-x·z", ANY_DIMENSION, {"d": 0}, [[]], [1]),
            ("-1", ANY_DIMENSION, {"d": 0}, [[]], [1]),
            ("-1", example_space(1, "z > 0"), {}, [[1]], [1]),
            ("x1*x*z", LINE, {"x1": -1}, [[1]], [1]),
            ("x + 2*z", LINE, {}, [[1], [0]], []),
            ("x + 2*z", LINE, {}, [[0], [1]], []),
            ("(x·z + c)^2", ANY_DIMENSION, {"d": 1, "c": -1}, [[0], [1]], [-1, 1]),
            ("(x·z + c)^2", ANY_DIMENSION, {"d": 2, "c": -1}, [[1, 0], [-1, 0]], [1, -1]),
        ]
        for text, space, values, points, weights in rows:
            yield cls(
                example(text, space),
                space,
                tuple((name, Fraction(value)) for name, value in values.items()),
                tuple(tuple(map(number, point)) for point in points),
                tuple(map(Fraction, weights)),
            )
