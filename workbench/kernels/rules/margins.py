"""The optimality conditions of a support vector machine, and the proof that there is none.

The problem is convex, so multipliers that meet the Karush-Kuhn-Tucker conditions are optimal.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random
from typing import Any

from flint import arb_mat

from workbench.algebra.numbers import evaluation as numbers
from workbench.algebra.numbers.arithmetic import Unsettled, exactly, sign_of
from workbench.algebra.numbers.expansion import added
from workbench.algebra.terms import ONE, ZERO, number
from workbench.deadline import Deadline
from workbench.document.model import Text
from workbench.document.prose import say
from workbench.errors import InputError
from workbench.kernels.building import multiplied
from workbench.kernels.gram import Gram, folded, rounded, semidefinite_rank
from workbench.kernels.rules.base import LINE, example, example_space
from workbench.kernels.rules.closure import SameKernel, Series
from workbench.kernels.rules.known import DotProduct, Minimum
from workbench.kernels.space import X, Z
from workbench.kernels.statements import Examples, Inseparable, IsKernel, Optimum
from workbench.kernels.symbolic import is_defined
from workbench.notation.parser import parse_term
from workbench.notation.symbols import symbols
from workbench.notation.tree import Name, Norm, Number, Operation, Term
from workbench.proof.kernel import Basis, Proof, Rejected, Rule, require


def checked_gram(examples: Examples, kernel: Proof[IsKernel] | None, deadline: Deadline) -> Gram:
    """The problem is convex only if the Gram matrix is positive semidefinite."""
    points, term = examples.points, examples.kernel
    require(len(points) == len(examples.labels), "Each point needs one label.")
    require(len(set(map(len, points))) == 1, "The points must have one dimension.")
    irrational = [x for point in points for x in point if not isinstance(x, Number)]
    require(not any(map(symbols, irrational)), "A coordinate is not a number.")
    space = examples.space
    space.require_sense(term)
    require(not space.parameters(term), "The kernel has a parameter with no value.")
    try:
        gram = examples.gram()
        for x in irrational:
            numbers.ball(x)
        if kernel:
            known = kernel.of(IsKernel)
            is_same = (known.term, known.space.dim) == (term, space.dim)
            require(is_same and not known.space.parameters(), "The premise is of another kernel.")
            require(known.space.members(points) == list(points), "A point is outside its domain.")
            if not is_defined(term, known.space, deadline):
                numbers.settled(gram.rows)
        elif not gram.is_linear:
            rank = semidefinite_rank(gram)
            require(rank is not None, "The Gram matrix is not positive semidefinite.")
    except (ArithmeticError, InputError):
        raise Rejected("The Gram matrix could not be worked out exactly.") from None
    return gram


def _signs(terms: Sequence[Term]) -> list[int]:
    try:
        signs = [numbers.sign(term) for term in terms]
    except ArithmeticError:
        signs = [None]
    require(None not in signs, "A number has no value, or is too near 0 to tell its sign.")
    return [sign or 0 for sign in signs]


def signed(examples: Examples, values: Sequence[Term]) -> list[Term]:
    return [folded(multiplied(number(y), v)) for y, v in zip(examples.signs, values, strict=True)]


def _combination(examples: Examples, gram: Gram, alpha: Sequence[Term]) -> tuple[list[Term], Term]:
    """For w = Σ α_i y_i φ(x_i), with every α_i >= 0: each w·φ(x_j), and ‖w‖²."""
    require(len(alpha) == len(examples.points), "Each point needs one multiplier.")
    require(-1 not in _signs(alpha), "A multiplier is negative.")
    beta = signed(examples, alpha)
    is_balanced = not examples.has_bias or _signs([added(beta)]) == [0]
    require(is_balanced, "The multipliers of the two classes must have the same sum.")
    products = gram.times(beta)
    return products, folded(
        added([multiplied(*pair) for pair in zip(beta, products, strict=True) if pair[0] != ZERO])
    )


@dataclass(frozen=True)
class Optimality(Rule[Optimum]):
    name = "margin/optimality"
    basis = Basis.ARITHMETIC

    examples: Examples
    price: Fraction | None
    alpha: tuple[Term, ...]
    bias: Term
    kernel: Proof[IsKernel] | None = None

    def conclude(self, deadline: Deadline) -> Optimum:
        examples, alpha = self.examples, self.alpha
        gram = checked_gram(examples, self.kernel, deadline)
        require(examples.has_bias or self.bias == ZERO, "The bias must be 0.")
        products, squared_norm = _combination(examples, gram, alpha)
        scores = signed(examples, [Operation("+", each, self.bias) for each in products])
        sides = _signs([Operation("-", score, ONE) for score in scores])
        room: list[int] = [True] * len(alpha)
        if self.price is not None:
            room = _signs([Operation("-", Number(self.price), each) for each in alpha])
        for side, used, left in zip(sides, _signs(alpha), room, strict=True):
            require(left >= 0, "A multiplier exceeds C.")
            require(side <= 0 or not used, "A point that clears the margin has a multiplier.")
            require(side >= 0 or not left, "A point inside the margin has a multiplier below C.")
        return Optimum(examples, self.price, alpha, self.bias, squared_norm, tuple(scores))

    def explain(self, conclusion: Any) -> Text:
        return "its multipliers meet the optimality (KKT) conditions, and the problem is convex"

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Optimality"]:
        three, two = _line("-1 1 3", "-++"), _line("0 2", "-+")
        minimum = Proof(Minimum(example_space(1, "x >= 0"), X))
        varying = Proof(Minimum(example_space(1, "x >= 0 and (x > 0 or c > 0)"), X))
        apart = _line("-3 -1", "-+", "min(x, z)")
        for examples, price, alpha, bias, *kernel in [
            (three, None, "1 1 0", "0"),
            (three, None, "1/4 1/4 0", "0"),
            (three, None, "0 2 -1", "0"),
            (three, None, "1/2 1/2", "0"),
            (_line("-1 1 1/2", "-++"), None, "3/2 5/2 -1", "-2"),
            (_line("0 1 3", "-+-"), None, "4 5 1", "-1"),
            (two, None, "0 1/2", "-1"),
            (_line("1 3", "-+"), None, "0 1/3", "-2"),
            (two, Fraction(1, 4), "1/2 1/2", "-1"),
            (replace(two, has_bias=False), None, "0 1/2", "-1"),
            (_line("0 1", "-+", "1 - x*z"), Fraction(1), "1 1", "0"),
            (apart, Fraction(1, 4), "1/4 1/4", "0", minimum),
            (_line("0 1", "-+", "-x*z"), Fraction(1), "1 1", "0", minimum),
            (replace(two, points=((ZERO,), (ONE, ONE))), None, "2 2", "-1"),
            (replace(two, points=((ZERO,), (Name("z"),))), Fraction(0), "0 0", "0"),
            (replace(two, kernel=Name("c")), Fraction(0), "0 0", "0"),
            (replace(two, kernel=multiplied(Norm(X), Norm(Z))), None, "1/2 1/2", "-1"),
            (three, Fraction(0), "0 0 0", "c"),
            (_line("1 3", "-+", "min(x, z)"), None, "1 1", "-2", varying),
            (three, None, "1/2 1/2 0", "0"),
            (two, Fraction(1, 4), "1/4 1/4", "-1/2"),
            (replace(_line("-1 2", "-+"), has_bias=False), None, "1 0", "0"),
            (_line("0 sqrt(2)", "-+"), None, "1 1", "-1"),
            (_line("0 1", "-+", "x^2*z^2"), None, "2 2", "-1"),
            (_line("1 3", "-+", "min(x, z)"), None, "1 1", "-2", minimum),
        ]:
            yield cls(examples, price, _terms(alpha), parse_term(bias), *kernel)  # type: ignore[arg-type]


@dataclass(frozen=True)
class ActiveSet(Rule[Optimum]):
    """For a Gram matrix that is irrational: the same conditions, in interval arithmetic.

    The points `on` the margin fix their multipliers and b, by linear equations. Those `inside` it
    have the multiplier C, and the others 0. Every inequality must then hold strictly.
    """

    name = "margin/active-set"
    basis = Basis.ARITHMETIC

    examples: Examples
    price: Fraction | None
    on: tuple[int, ...]
    inside: tuple[int, ...]
    kernel: Proof[IsKernel] | None = None

    def conclude(self, deadline: Deadline) -> Optimum:
        gram, used = checked_gram(self.examples, self.kernel, deadline), [*self.on, *self.inside]
        is_listed = len(set(used) & set(range(len(gram.points)))) == len(used)
        require(is_listed, "Each support vector must be named once.")
        require(self.price is None or self.price > 0, "C must be positive.")
        require(self.price or not self.inside, "No point may be inside a hard margin.")
        try:
            return numbers.settled(lambda: self._solved(gram, used))
        except ArithmeticError:
            raise Rejected("The conditions could not be told from a tie.") from None

    def _solved(self, gram: Gram, used: list[int]) -> Optimum:
        y, price, count = self.examples.signs, self.price, len(self.on)
        columns = gram.rows(used)
        capped = [y[i] * exactly(price) for i in self.inside] if price else []
        border = [1] * self.examples.has_bias
        matrix = [columns[i][:count] + border for i in self.on] + [[1] * count + [0]] * len(border)
        right = [[y[i] - _dot(columns[i][count:], capped)] for i in self.on]
        try:
            found = arb_mat(matrix).solve(arb_mat(right + [[-sum(capped)]] * len(border))).entries()
        except ZeroDivisionError:
            raise Unsettled from None
        beta, bias = found[:count] + capped, sum(found[count:])
        scores = [sign * (_dot(row, beta) + bias) for sign, row in zip(y, columns, strict=True)]
        alpha = {i: y[i] * each for i, each in zip(used, beta, strict=True)}
        # A copy of a point on the margin is on it too, where any multiplier from 0 to C will do.
        examples = list(zip(self.examples.points, y, strict=True))
        tied = {examples[i] for i in self.on}
        for i, score in enumerate(scores):
            if i in self.on:
                require(sign_of(alpha[i]) > 0, "A multiplier is negative.")
                has_room = price is None or sign_of(exactly(price) - alpha[i]) > 0
                require(has_room, "A multiplier exceeds C.")
            elif examples[i] not in tied:
                is_inside = sign_of(score - 1) < 0
                require(is_inside == (i in self.inside), f"Point {i + 1} is on the wrong side.")
        return Optimum(
            self.examples,
            price,
            tuple(rounded(alpha.get(i, 0)) for i in range(len(y))),
            rounded(bias),
            rounded(sum(alpha[i] * scores[i] for i in used)),
            tuple(ONE if x in tied else rounded(s) for x, s in zip(examples, scores, strict=True)),
            is_exact=False,
        )

    def explain(self, conclusion: Any) -> Text:
        return "interval arithmetic shows that the optimality (KKT) conditions hold"

    @classmethod
    def instances(cls, rng: Random) -> Iterator["ActiveSet"]:
        dot = Proof(DotProduct(LINE, (ZERO, ONE)))
        kernel = Proof(SameKernel(Proof(Series(dot, "exp")), example("exp(x*z)", LINE)))
        mixed, apart = _line("-1 0 1", "+-+", "exp(x*z)"), _line("-1 1 2", "-++", "exp(x*z)")
        for examples, price, on, inside in [
            (mixed, None, (0, 1), ()),
            (mixed, None, (), ()),
            (mixed, None, (0, 2), (1,)),
            (mixed, None, (0, 1, 2, -1), ()),
            (mixed, Fraction(1), (0, 1, 2), ()),
            (mixed, Fraction(9), (0, 2), (1,)),
            (apart, None, (0, 1, 2), ()),
            (replace(mixed, has_bias=False), Fraction(-1), (), (0, 1, 2)),
            (mixed, None, (0, 1, 2), ()),
            (replace(mixed, has_bias=False), None, (0, 1, 2), ()),
            (apart, Fraction(9), (0, 1), ()),
            (mixed, Fraction(1), (0, 2), (1,)),
            (_line("-1 1 9/8", "-++", "exp(x*z)"), None, (0, 1), ()),
            (_line("-1 1 1", "-++", "exp(x*z)"), None, (0, 1), ()),
        ]:
            yield cls(examples, price, on, inside, kernel)


def _dot(left: Sequence[Any], right: Sequence[Any]) -> Any:
    return sum(a * b for a, b in zip(left, right, strict=True))


@dataclass(frozen=True)
class HullsMeet(Rule[Inseparable]):
    """One point is an average of positive examples, and also of negative ones.

    A hyperplane that separated them would have that point on both of its sides.
    """

    name = "margin/hulls-meet"
    basis = Basis.ARITHMETIC

    examples: Examples
    weights: tuple[Term, ...]
    kernel: Proof[IsKernel] | None = None

    def conclude(self, deadline: Deadline) -> Inseparable:
        gram = checked_gram(self.examples, self.kernel, deadline)
        _, squared_norm = _combination(self.examples, gram, self.weights)
        require(any(_signs(self.weights)), "The weights are all 0.")
        require(_signs([squared_norm]) == [0], "The two averages differ.")
        return Inseparable(self.examples)

    def explain(self, conclusion: Any) -> Text:
        if self.examples.has_bias:
            return "a weighted average of positive examples equals one of negative examples"
        return say("a weighted average of the points $y*phi(x)$ is 0")

    @classmethod
    def instances(cls, rng: Random) -> Iterator["HullsMeet"]:
        apart = _line("1 2 3", "-++")
        for examples, weights in [
            (apart, "0 0 0"),
            (apart, "1 1 0"),
            (apart, "2 1 0"),
            (apart, "1 2 -1"),
            (_line("0 1", "-+", "x*z - x^2*z^2"), "1 1 1"),
            (_line("-1 1", "-+", "x*z*(x + z)"), "1 1"),
            (replace(apart, has_bias=False), "2 1 0"),
            (_line("1 2 3", "+-+"), "1/2 1 1/2"),
        ]:
            yield cls(examples, _terms(weights))


def _terms(text: str) -> tuple[Term, ...]:
    return tuple(folded(parse_term(word)) for word in text.split())


def _line(points: str, labels: str, kernel: str = "x*z") -> Examples:
    marks = tuple(label == "+" for label in labels)
    return Examples(tuple((x,) for x in _terms(points)), marks, example(kernel, LINE))
