"""The exact multipliers of a support vector machine, or the weights that show there is none."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np
from flint import arb, fmpq, fmpq_mat

from workbench.algebra.numbers import evaluation as numbers
from workbench.algebra.numbers.arithmetic import as_fraction, exactly
from workbench.algebra.numbers.expansion import added
from workbench.algebra.terms import ONE, ZERO, number
from workbench.deadline import Deadline
from workbench.errors import InputError, TimeUp
from workbench.kernels.building import multiplied
from workbench.kernels.floats import float_gram, float_points
from workbench.kernels.gram import folded
from workbench.kernels.rules.margins import ActiveSet, HullsMeet, Optimality, signed
from workbench.kernels.search.pivoting import Arithmetic, Support, support_vectors
from workbench.kernels.space import Space
from workbench.kernels.statements import Examples, IsKernel
from workbench.kernels.symbolic import as_term, expression
from workbench.notation.precision import precision
from workbench.notation.tree import Number, Operation, Term
from workbench.proof.kernel import Proof, Rejected, Rule

BITS = 400  # to which an irrational Gram matrix is rounded, where floats were not enough
MOST_ALGEBRAIC, MOST_TRANSCENDENTAL = 10, 3  # points on the margin for which sympy is asked


def solve_margin(
    examples: Examples,
    price: Fraction | None,
    kernel: Proof[IsKernel] | None,
    deadline: Deadline,
    *,
    persist: bool = True,
) -> Proof[Any]:
    """A proof of an Optimum or, if `price` is None, perhaps that the examples are Inseparable.

    Unless told to `persist`, it gives up where floating point is not enough.
    """
    search = _Search(examples, price, kernel)
    for support in islice(search.supports(deadline), None if persist else 1):
        with suppress(ZeroDivisionError, InputError):
            for rule in search.rules(support) if support else ():
                with suppress(Rejected):
                    return Proof(rule, deadline)
    raise TimeUp("Undecided: a point is too near the margin to tell whether it lies on it.")


class _Search:
    def __init__(
        self, examples: Examples, price: Fraction | None, kernel: Proof[IsKernel] | None
    ) -> None:
        self.examples, self.price, self.kernel = examples, price, kernel
        self.gram, self.y = examples.gram(), examples.signs

    def supports(self, deadline: Deadline) -> Iterator[Support | None]:
        if self.price == 0:
            yield Support(())
            return
        X = float_points(self.gram)
        if self.gram.is_linear and self.examples.has_bias:
            X = X - X.mean(axis=0)  # which changes only b, and keeps the digits that matter
        quick = Arithmetic(
            lambda j: float_gram(self.gram, X, X[j, None])[:, 0], np.linalg.solve, 1.0, 1e-9
        )
        y, price, has_bias = self.y, self.price, self.examples.has_bias
        found = None
        with suppress(np.linalg.LinAlgError), np.errstate(all="ignore"):
            found = support_vectors(y, price and float(price), has_bias, quick, deadline)
        yield found
        rows = [] if self.gram.coordinates is not None else numbers.settled(self.gram.rows)
        is_rounded = any(isinstance(entry, arb) for row in rows for entry in row)
        sure = Arithmetic(self.column, _solve, fmpq(1), fmpq(int(is_rounded), 2 ** (BITS // 2)))
        yield support_vectors(y, price and exactly(price), has_bias, sure, deadline)

    def column(self, j: int) -> np.ndarray:
        with precision(BITS):
            entries = [x.mid().fmpq() if isinstance(x, arb) else x for [x] in self.gram.rows([j])]
        return np.array(entries, dtype=object)

    def rules(self, support: Support) -> Iterator[Rule[Any]]:
        """Balls are quick, but cannot show a tie. Roots are worth seeing, and exponentials not."""
        on = support.on
        balls = [ActiveSet(self.examples, self.price, on, support.inside, self.kernel)]
        if len(on) > MOST_ALGEBRAIC and not isinstance(folded(self.gram.term(*on[:2])), Number):
            yield from balls * (support.unbounded is None)
            return
        matrix = [[folded(self.gram.term(i, j)) for j in on] for i in on]
        entries = {each for row in matrix for each in row if not isinstance(each, Number)}
        is_algebraic = len(on) <= MOST_ALGEBRAIC and all(_sympy(e).is_algebraic for e in entries)
        if entries and not is_algebraic:
            yield from [balls.pop()] * (support.unbounded is None)
        if is_algebraic or not entries or len(on) <= MOST_TRANSCENDENTAL:
            yield self.exact(support, matrix)
        yield from balls * (support.unbounded is None)

    def exact(self, support: Support, matrix: list[list[Term]]) -> Rule[Any]:
        """With β = α y: the points on the margin have G β + b = y, and the betas sum to 0."""
        y, on, examples = self.y, support.on, self.examples
        beta: list[Term] = [ZERO] * len(y)
        pushed = dict.fromkeys(support.inside, self.price or 0)
        for i, size in (pushed if support.unbounded is None else {support.unbounded: 1}).items():
            beta[i] = Number(Fraction(y[i] * size))
        fixed, border = self.gram.times(beta), [ONE] * examples.has_bias
        right: list[Term] = [
            Operation("-", number(y[i] * (support.unbounded is None)), fixed[i]) for i in on
        ]
        right += [Operation("-", ZERO, added(beta))] * len(border)
        rows = [[*row, *border] for row in matrix]
        rows += [[*[ONE] * len(on), ZERO]] * len(border)
        found = _solved(rows, list(map(folded, right))) if on else []
        for i, value in zip(on, found, strict=False):
            beta[i] = value
        pairs = zip(y, beta, strict=True)
        alpha = tuple(b if b == ZERO else simplest(multiplied(number(s), b)) for s, b in pairs)
        if support.unbounded is not None:
            total = Operation("/", added(alpha), number(1 + examples.has_bias))
            shares = (a if a == ZERO else simplest(Operation("/", a, total)) for a in alpha)
            return HullsMeet(examples, tuple(shares), self.kernel)
        bias = found[-1] if found and border else ZERO
        if border and self.price and (ends := bias_range(examples, self.price, alpha)):
            bias = simplest(Operation("/", added(ends), number(2)))
        return Optimality(examples, self.price, alpha, bias, self.kernel)


def bias_range(examples: Examples, price: Fraction, alpha: Sequence[Term]) -> list[Term] | None:
    """The least and the greatest optimal b, if no multiplier lies strictly between 0 and C."""
    if not price or not examples.has_bias or not set(alpha) <= {ZERO, Number(price)}:
        return None
    products = examples.gram().times(signed(examples, alpha))
    below: list[Term] = []
    above: list[Term] = []
    for y, a, product in zip(examples.signs, alpha, products, strict=True):
        (below if (y > 0) == (a == ZERO) else above).append(Operation("-", number(y), product))

    def size(term: Term) -> Any:
        return numbers.ball(term, bits=BITS).mid()

    return [folded(max(below, key=size)), folded(min(above, key=size))]


def _solve(matrix: np.ndarray, right: np.ndarray) -> np.ndarray:
    found = fmpq_mat(matrix.tolist()).solve(fmpq_mat(len(right), 1, right.tolist()))
    return np.array(found.entries(), dtype=object)


def _solved(rows: list[list[Term]], right: list[Term]) -> list[Term]:
    if all(isinstance(each, Number) for row in rows for each in row):
        inverse = fmpq_mat([list(map(numbers.prepared, row)) for row in rows]).inv().tolist()
        pairs = (zip(map(as_fraction, row), right, strict=True) for row in inverse)
        return [simplest(added([multiplied(Number(c), r) for c, r in row if c])) for row in pairs]
    import sympy

    table = [[*row, last] for row, last in zip(rows, right, strict=True)]
    system = sympy.Matrix([list(map(_sympy, row)) for row in table]).to_DM(extension=True)
    reduced, pivots = system.to_field().rref()
    if pivots != tuple(range(len(rows))):
        raise ZeroDivisionError
    return [as_term(each, Space(ONE)) for each in reduced.to_Matrix()[:, -1]]


def _sympy(term: Term) -> Any:
    return expression(term, Space(ONE)).expand()


def simplest(term: Term) -> Term:
    if isinstance(term := folded(term), Number):
        return term
    import sympy

    if (found := _sympy(term)).is_algebraic:
        found = sympy.radsimp(sympy.cancel(found)).expand()
    return as_term(found, Space(ONE))
