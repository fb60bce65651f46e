"""True clauses that a solver's model breaks, the most elementary first.

The solver sees ln(x) as a free number, so its models may be impossible. Each clause given here
rules one out, and holds for the real functions.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations, permutations, product

from flint import arb, fmpq

from workbench.algebra.intervals.spans import Span
from workbench.algebra.numbers.arithmetic import as_fraction, sign_of
from workbench.algebra.signs import NEGATIVE, NOT_NEGATIVE, NOT_POSITIVE, POSITIVE, ZERO
from workbench.inequalities.implication.knowledge import BITS, Knowledge, Pair, rational_ends
from workbench.inequalities.implication.ratios import RING, Clause, Ratio, parts
from workbench.notation.precision import precision

Model = Mapping[int, fmpq]


@dataclass(frozen=True)
class Reading:
    """A pair, with the numbers that the model gives it."""

    pair: Pair
    value: fmpq
    log: fmpq


class Refiner:
    def __init__(self, known: Knowledge, atoms: frozenset[int], model: Model) -> None:
        self.known, self.model = known, model
        self.wholes = [atom for atom in sorted(atoms) if known.atoms[atom].whole]
        self.readings = []
        for pair in known.pairs_about(atoms):
            value, log = self._at(pair.value), self._at(pair.log)
            if value is not None and log is not None and value > 0:
                self.readings.append(Reading(pair, value, log))
        self.varying = [item for item in self.readings if known.atoms_vary(item.pair.atoms)]

    def _at(self, ratio: Ratio) -> fmpq | None:
        below = parts(ratio.bottom).at(self.model)
        return parts(ratio.top).at(self.model) / below if below else None

    def by_order(self) -> Iterator[Clause]:
        """ln is increasing with ln 1 = 0, and two whole numbers are equal or at least 1 apart."""
        for item in self.varying:
            if sign_of(item.value - 1) != sign_of(item.log):
                yield from self.known.same_signs(
                    item.pair.value - 1, item.pair.log, item.pair.value
                )
        for (one, other), side in product(combinations(self.wholes, 2), (1, -1)):
            if 0 < abs(self.model[one] - side * self.model[other]) < 1:
                gap = Ratio(RING.gen(one) - side * RING.gen(other))
                yield self.known.clause(
                    (gap + 1, NOT_POSITIVE), (gap, ZERO), (gap - 1, NOT_NEGATIVE)
                )
        for first, second in combinations(self.readings, 2):
            if sign_of(first.value - second.value) != sign_of(first.log - second.log):
                p, q = first.pair, second.pair
                yield from self.known.same_signs(p.value - q.value, p.log - q.log, p.value, q.value)

    def by_tangent(self) -> Iterator[Clause]:
        """1 - 1/u <= ln u <= u - 1, with equality only at 1. Both are 1 - x <= exp(-x)."""
        for item in self.varying:
            u, log = item.pair.value, item.pair.log
            unless = (u, NOT_POSITIVE), (u - 1, ZERO)
            if item.log >= item.value - 1:
                yield self.known.clause(*unless, (log - u + 1, NEGATIVE))
            if item.log <= 1 - 1 / item.value:
                yield self.known.clause(*unless, (log * u - u + 1, POSITIVE))

    def by_concavity(self) -> Iterator[Clause]:
        """ln u - ln w <= u/w - 1, with equality only at u = w."""
        for first, second in permutations(self.readings, 2):
            if first.log - second.log >= first.value / second.value - 1:
                u, w = first.pair.value, second.pair.value
                gap = (first.pair.log - second.pair.log) * w - u + w
                unless = (u, NOT_POSITIVE), (w, NOT_POSITIVE), (u - w, ZERO)
                yield self.known.clause(*unless, (gap, NEGATIVE))

    def by_wholes(self) -> Iterator[Clause]:
        """No whole number lies between two neighbouring ones."""
        for atom in self.wholes:
            if self.model[atom].q != 1:
                gap = Ratio(RING.gen(atom) - self.model[atom].floor())
                yield self.known.clause((gap, NOT_POSITIVE), (gap - 1, NOT_NEGATIVE))

    def by_numbers(self) -> Iterator[Clause]:
        """The tangent bounds, at the model's own point."""
        for item in self.varying:
            for near in _points_near(item):
                with precision(BITS):
                    low, high = rational_ends(Span.of(arb(near).log()))
                if low and high:
                    u, log = item.pair.value / as_fraction(near), item.pair.log
                    above, below = log - as_fraction(high) - u, (log - as_fraction(low) - 1) * u
                    yield self.known.clause((u, NOT_POSITIVE), (above + 1, NOT_POSITIVE))
                    yield self.known.clause((u, NOT_POSITIVE), (below + 1, NOT_NEGATIVE))


def _points_near(item: Reading) -> Iterator[fmpq]:
    """Short rationals near the model's value, and near the value that its logarithm calls for."""
    if fmpq(1, 10**30) < item.value < 10**30:
        yield _short(float(item.value))
    if abs(item.log) < 60:
        yield _short(math.exp(float(item.log)))


def _short(value: float) -> fmpq:
    mantissa, exponent = math.frexp(value)
    return round(mantissa * 2**16) * fmpq(2) ** (exponent - 16)
