"""A support vector machine that has been solved, and the numbers that follow from it."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from flint import arb, fmpz

from workbench.algebra.numbers import evaluation as numbers
from workbench.algebra.numbers.arithmetic import Undefined, Unsettled
from workbench.algebra.numbers.expansion import added
from workbench.algebra.terms import ONE, ZERO, call, number
from workbench.deadline import Deadline
from workbench.errors import InputError, TimeUp
from workbench.kernels.building import multiplied
from workbench.kernels.floats import float_gram, float_points
from workbench.kernels.gram import Gram, folded, semidefinite_rank
from workbench.kernels.rules.margins import HullsMeet
from workbench.kernels.search.margins import BITS, simplest, solve_margin
from workbench.kernels.space import Space, X
from workbench.kernels.statements import Examples, IsKernel, Optimum
from workbench.notation.precision import precision
from workbench.notation.tree import Comparison, Number, Operation, Term
from workbench.proof.kernel import Proof

ASIDE_SECONDS = 10  # for the hard margin, when a soft one was asked for
MOST_UNPROVED = 60  # points, for a function that is not known to be a kernel
MOST_TRACED = 50  # points, and
MOST_MISTAKES = 2000  # mistakes, for which the perceptron is run


@dataclass(frozen=True)
class Machine:
    examples: Examples
    proof: Proof[Any]  # an Optimum or, with no C, perhaps Inseparable
    hard: Proof[Any] | None  # the same with no C, unless that took too long

    @property
    def separable(self) -> bool | None:
        if self.hard:
            return isinstance(self.hard.conclusion, Optimum)
        return all(numbers.sign(score) == 1 for score in self.proof.conclusion.scores) or None

    @property
    def widest(self) -> Optimum | None:
        """The hard-margin solution."""
        found = self.hard and self.hard.conclusion
        return found if isinstance(found, Optimum) else None

    @property
    def hull_weights(self) -> tuple[Term, ...] | None:
        rule = self.hard and self.hard.rule
        return rule.weights if isinstance(rule, HullsMeet) else None

    @property
    def conflict(self) -> list[int]:
        """The places of some points that no separator gets all right."""
        return [i for i, weight in enumerate(self.hull_weights or ()) if weight != ZERO]

    @property
    def optimum(self) -> Optimum | None:
        found = self.proof.conclusion
        return found if isinstance(found, Optimum) else None

    @cached_property
    def gram(self) -> Gram:
        return self.examples.gram()

    def float_scores(self, places: np.ndarray) -> np.ndarray:
        """f(x) at each row, for a picture."""
        assert (optimum := self.optimum)
        used, signs = support(optimum), self.examples.signs
        beta = np.array([signs[i] * numbers.as_float(optimum.alpha[i]) for i in used])
        values = float_gram(self.gram, places, float_points(self.gram)[used])
        return values @ beta + numbers.as_float(optimum.bias)

    @property
    def least_price(self) -> Term | None:
        """Every C from here up gives the hard-margin solution."""
        return max(self.widest.alpha, key=numbers.as_float) if self.widest else None

    @cached_property
    def squared_radius(self) -> Term:
        with precision(BITS):
            longest = max(
                range(len(self.gram.points)), key=lambda i: arb(self.gram.entry(i, i)).mid()
            )
        return simplest(self.gram.term(longest, longest))

    @cached_property
    def mistake_bound(self) -> Term | None:
        """(R/γ)². A bias is one more weight, on a constant feature 1."""
        if (best := self.widest) is None:
            return None
        radius, norm = self.squared_radius, best.squared_norm
        if best.bias != ZERO:
            radius, norm = added([radius, ONE]), added([norm, multiplied(best.bias, best.bias)])
        return tidy(multiplied(radius, norm), best)

    @cached_property
    def mistakes(self) -> list[int] | None:
        """The perceptron's on each example, going round them in order from w = 0."""
        bound, y = self.mistake_bound, self.examples.signs
        if (
            not (bound and self.widest)
            or len(y) > MOST_TRACED
            or numbers.as_float(bound) > MOST_MISTAKES
        ):
            return None
        rows, constant = numbers.settled(self.gram.rows), int(self.widest.bias != ZERO)
        counts, scores, is_clean = [0] * len(y), [0] * len(y), False
        while not is_clean:
            is_clean = True
            for i, label in enumerate(y):
                if label * scores[i] <= 0:
                    counts[i], is_clean = counts[i] + 1, False
                    scores = [
                        s + label * (k + constant) for s, k in zip(scores, rows[i], strict=True)
                    ]
                elif not label * scores[i] > 0:
                    return None  # an irrational score too near 0 to tell
        return counts


def tidy(term: Term, optimum: Optimum) -> Term:
    """In its simplest form, unless it was made from rounded numbers."""
    return simplest(term) if optimum.is_exact else folded(term)


def support(optimum: Optimum) -> list[int]:
    return [i for i, each in enumerate(optimum.alpha) if each != ZERO]


def on_margin(optimum: Optimum) -> list[int]:
    gaps = (Operation("-", score, ONE) for score in optimum.scores)
    return [i for i, gap in enumerate(gaps) if numbers.sign(gap) == 0]


def has_one_bias(optimum: Optimum) -> bool:
    """A multiplier strictly between 0 and C fixes b. Without one, b may have a range."""
    if optimum.price is None or not optimum.examples.has_bias:
        return True
    return not {*optimum.alpha} <= {ZERO, Number(optimum.price)}


def leave_one_out(optimum: Optimum) -> Fraction | None:
    """The share of support vectors. None if leaving out another point could change b or w = 0."""
    is_stable = has_one_bias(optimum) and optimum.price != 0
    return Fraction(len(support(optimum)), len(optimum.alpha)) if is_stable else None


def margin_of(optimum: Optimum) -> Term | None:
    """1/‖w‖, or None if w is 0."""
    if not numbers.sign(optimum.squared_norm):
        return None
    squared = tidy(Operation("/", ONE, optimum.squared_norm), optimum)
    if not (optimum.is_exact and isinstance(squared, Number) and _height(squared.value) < 10**6):
        return folded(call("sqrt", squared))
    # The root of p/q is that of p q, over q.
    outside, inside = Fraction(1, squared.value.denominator), 1
    for prime, power in fmpz(squared.value.numerator * squared.value.denominator).factor():
        outside, inside = outside * int(prime) ** (power // 2), inside * int(prime) ** (power % 2)
    root = multiplied(number(outside.numerator), call("sqrt", number(inside)))
    return folded(
        root if outside.denominator == 1 else Operation("/", root, number(outside.denominator))
    )


def _height(value: Fraction) -> int:
    return max(abs(value.numerator), value.denominator)


def weights_of(optimum: Optimum) -> list[Term] | None:
    """w, unless it lies in a kernel's feature space."""
    examples = optimum.examples
    if not examples.is_linear:
        return None
    terms = [
        (number(examples.signs[i]), optimum.alpha[i], examples.points[i]) for i in support(optimum)
    ]
    return [
        tidy(added([multiplied(y, alpha, x[axis]) for y, alpha, x in terms]), optimum)
        for axis in range(len(examples.points[0]))
    ]


def slacks_of(optimum: Optimum) -> list[Term]:
    gaps = (Operation("-", ONE, score) for score in optimum.scores)
    return [folded(gap) if numbers.sign(gap) == 1 else ZERO for gap in gaps]


def objective_of(optimum: Optimum) -> Term:
    penalty = multiplied(Number(optimum.price or Fraction(0)), added(slacks_of(optimum)))
    return tidy(added([Operation("/", optimum.squared_norm, number(2)), penalty]), optimum)


def train(examples: Examples, price: Fraction | None, deadline: Deadline) -> Machine:
    try:
        kernel = _kernel_proof(examples, deadline)
        proof = solve_margin(examples, price, kernel, deadline)
    except Undefined as cause:
        gram = examples.gram()
        for i, j in product(range(len(examples.points)), repeat=2):
            if not gram.has_value(i, j):
                place = f"point {i + 1}" if i == j else f"points {i + 1} and {j + 1}"
                raise InputError(f"The kernel has no value at {place}: it holds {cause}.") from None
        raise
    if price is None:
        return Machine(examples, proof, proof)
    # On noisy data, a rich kernel's hard margin is so thin that it may take far longer to find.
    with suppress(TimeUp), (aside := deadline.within(ASIDE_SECONDS)).enforced():
        return Machine(
            examples,
            proof,
            solve_margin(
                examples, None, kernel, aside, persist=len(examples.points) <= MOST_TRACED
            ),
        )
    return Machine(examples, proof, None)


def _kernel_proof(examples: Examples, deadline: Deadline) -> Proof[IsKernel] | None:
    """None if the Gram matrix can speak for itself."""
    term, space, points = examples.kernel, examples.space, examples.points
    if examples.is_linear:
        return None
    from workbench.kernels.deciding import prove
    from workbench.kernels.search.refutation import refuted_on

    for each in _spaces(space):
        if len(each.members(points)) == len(points) and (proof := prove(term, each, deadline)):
            return proof
    refuted = refuted_on(term, space, {}, points[: 4 * MOST_UNPROVED], deadline)
    if not refuted and len(points) > MOST_UNPROVED:
        raise InputError(
            "This function was not shown to be a kernel, so the Gram matrix must be checked, and "
            f"that is done for at most {MOST_UNPROVED} points."
        )
    try:
        if not refuted and semidefinite_rank(examples.gram()) is not None:
            return None
    except Unsettled:
        raise InputError(
            "The kernel's values on these points cannot be worked out exactly."
        ) from None
    raise InputError(
        "This function is not a kernel on these points: its Gram matrix is not symmetric, or has a "
        "negative eigenvalue. So there is no feature space in which to measure a margin."
    )


def _spaces(space: Space) -> list[Space]:
    """Some functions are kernels only on positive numbers."""
    return [space, *(space.adding(Comparison(relation, X, ZERO)) for relation in (">=", ">"))]
