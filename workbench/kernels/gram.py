"""A kernel's values on given points."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from typing import Any

from flint import arb, arb_mat, fmpq, fmpq_mat

from workbench.algebra.numbers import evaluation as numbers
from workbench.algebra.numbers.arithmetic import Unsettled, as_fraction, exactly, sign_of
from workbench.algebra.numbers.expansion import added, as_arithmetic
from workbench.algebra.terms import ZERO
from workbench.capacity.labellings.compiling import Compiled, compiled
from workbench.kernels.building import multiplied
from workbench.kernels.space import Point, Space
from workbench.notation.tree import (
    Call,
    Name,
    Negative,
    Number,
    Operation,
    Term,
    map_children,
    substitute,
)

DIGITS = 30


def folded(term: Term) -> Term:
    """As one number, if it is rational."""
    if isinstance(term, Number):
        return term
    return term if (value := numbers.rational(term)) is None else Number(value)


def rounded(value: Any) -> Number:
    """A ball as a decimal of 30 digits. Raises Unsettled if it is too wide for that."""
    ball = arb(value)
    if not ball.rad() <= abs(ball.mid()) / 10**DIGITS and not abs(ball) < arb(10) ** (-2 * DIGITS):
        raise Unsettled
    return Number(Fraction(0 if 0 in ball else ball.mid().str(DIGITS, radius=False)))


class Gram:
    """The term has no parameters, and the dimension is a number."""

    def __init__(self, term: Term, space: Space, points: Sequence[Point]) -> None:
        self.points = points
        self.is_linear = term == space.dot
        self.formula = as_arithmetic(space.written_out(term))
        self.names = space.coordinates("x") + space.coordinates("z")
        self._values = [tuple(map(numbers.prepared, point)) for point in points]

    def __getstate__(self) -> dict[str, Any]:
        """flint's matrices and compiled terms cannot be pickled, so a copy makes its own."""
        return {name: value for name, value in vars(self).items() if not hasattr(Gram, name)}

    @cached_property
    def _is_rational(self) -> bool:
        return all(isinstance(x, fmpq) for point in self._values for x in point)

    @cached_property
    def _compiled(self) -> tuple[Term, dict[str, Compiled]]:
        """The formula with a name for each rational part, and a quick function for each name."""
        parts: dict[str, Compiled] = {}

        def named(node: Any) -> Any:
            if self._is_rational and (quick := compiled(node, self.names)):
                parts[name := f"#{len(parts)}"] = quick
                return Name(name)
            return (
                map_children(node, named) if isinstance(node, Operation | Call | Negative) else node
            )

        return named(self.formula), parts

    @cached_property
    def coordinates(self) -> Any:
        """A row for each point, if the kernel is the dot product and all are rational."""
        is_plain = self.is_linear and self._is_rational
        return fmpq_mat(list(map(list, self._values))) if is_plain else None

    def term(self, i: int, j: int) -> Term:
        both = (*self.points[i], *self.points[j])
        return substitute(self.formula, dict(zip(self.names, both, strict=True)))

    def entry(self, i: int, j: int) -> Any:
        """A rational, or a ball at the current precision. Raises ArithmeticError if it has none."""
        values = dict(zip(self.names, self._values[i] + self._values[j], strict=True))
        formula, parts = self._compiled
        for name, part in parts.items():
            values[name] = part(values)
        return numbers.evaluate(formula, values)

    def has_value(self, i: int, j: int) -> bool:
        try:
            numbers.settled(lambda: self.entry(i, j))
        except ArithmeticError:
            return False
        return True

    def rows(self, columns: Sequence[int] | None = None) -> list[list[Any]]:
        every = range(len(self.points))
        columns = every if columns is None else columns
        if self.coordinates is not None and columns:
            chosen = fmpq_mat([list(self._values[j]) for j in columns])
            return (self.coordinates * chosen.transpose()).tolist()
        return [[self.entry(i, j) for j in columns] for i in every]

    def times(self, vector: Sequence[Term]) -> list[Term]:
        """The matrix times a vector, exactly."""
        used = {j: each for j, each in enumerate(vector) if each != ZERO}
        if used and all(isinstance(each, Number) for each in vector):
            column = fmpq_mat([[exactly(each.value)] for each in vector])  # type: ignore[union-attr]
            if (X := self.coordinates) is not None:
                return _numbers(X * (X.transpose() * column))
            rows = numbers.settled(lambda: self.rows(list(used)))
            if all(isinstance(entry, fmpq) for row in rows for entry in row):
                return _numbers(fmpq_mat(rows) * fmpq_mat([[column[j, 0]] for j in used]))
        return [
            added([multiplied(each, self.term(i, j)) for j, each in used.items()])
            for i in range(len(self.points))
        ]


def _numbers(column: Any) -> list[Term]:
    return [Number(as_fraction(each)) for each in column.entries()]


def semidefinite_rank(gram: Gram) -> int | None:
    """None unless the matrix is symmetric with no negative eigenvalue. May raise Unsettled."""
    return numbers.settled(lambda: _semidefinite_rank(gram))


def _semidefinite_rank(gram: Gram) -> int | None:
    rows, size = gram.rows(), len(gram.points)
    for i, j in combinations(range(size), 2):
        if isinstance(rows[i][j], fmpq) and rows[i][j] == rows[j][i]:
            continue
        if (gap := numbers.sign(Operation("-", gram.term(i, j), gram.term(j, i)))) is None:
            raise Unsettled
        if gap:
            return None
    is_rational = all(isinstance(entry, fmpq) for row in rows for entry in row)
    negated = -(fmpq_mat if is_rational else arb_mat)(rows)
    # This is the product of (t + eigenvalue), and its roots are real.
    signs = [sign_of(each) for each in negated.charpoly().coeffs()] if size else [1]
    return None if -1 in signs else size - signs.index(1)
