"""Searches for a finite class's worst consistent hypothesis. Each gives errors[trial, size]."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from workbench.classes.bitmasks import mask_of, to_matrix
from workbench.classes.kinds import FiniteClass
from workbench.deadline import Deadline
from workbench.experiments.tasks.support import Support, SupportDraw
from workbench.experiments.tasks.task import Array, Rng
from workbench.learners.bits import pack, pack_first
from workbench.learners.logistic import LinearSeparator

RULE_ROUNDS = 8
PLANTINGS = 3


@dataclass(frozen=True)
class Exhaustive:
    """The version space as a set of bits. Its first member is the hypothesis taken."""

    true_errors: Array
    right: Array  # [point]: the hypotheses that label it correctly

    @classmethod
    def in_order(cls, table: Array, support: Support) -> "Exhaustive":
        return cls(support.error(table), _right(table, support))

    @classmethod
    def worst_first(cls, table: Array, support: Support) -> "Exhaustive":
        errors = support.error(table)
        order = np.argsort(-errors, kind="stable")
        return cls(errors[order], _right(table[order], support))

    def survivors(self, draw: SupportDraw, sizes: Sequence[int]) -> Iterator[Array]:
        """For each size, the version space of every trial."""
        everyone = pack(np.ones(len(self.true_errors), dtype=bool))
        alive, before = np.tile(everyone, (len(draw.chosen), 1)), 0
        for size in sizes:
            for row, new in zip(alive, draw.seen(size) & ~draw.seen(before), strict=True):
                row &= np.bitwise_and.reduce(self.right[new], axis=0)
            before = size
            yield alive

    def first(self, alive: Array) -> Array:
        """0 where no hypothesis is left, since then none is bad."""
        octets = alive.view(np.uint8)
        place = (octets != 0).argmax(axis=1)
        first = octets[np.arange(len(octets)), place]
        index = 8 * place + np.unpackbits(first[:, None], axis=1).argmax(axis=1)
        return np.where(first > 0, self.true_errors[index], 0.0)

    def errors(self, rng: Rng, draw: SupportDraw, sizes: Sequence[int]) -> Array:
        return np.stack([self.first(alive) for alive in self.survivors(draw, sizes)], axis=1)


def _right(table: Array, support: Support) -> Array:
    says_one = pack_first(table)
    return np.where(support.labels[:, None], says_one, ~says_one)


def unseen(rng: Rng, draw: SupportDraw, sizes: Sequence[int]) -> Array:
    return np.stack([draw.error(draw.support.labels ^ ~draw.seen(size)) for size in sizes], axis=1)


@dataclass(frozen=True)
class Rules:
    """A list of rules that each agree with the examples that reach them, and then the target."""

    tests: Array  # [point, test]

    def errors(self, rng: Rng, draw: SupportDraw, sizes: Sequence[int]) -> Array:
        errors = [draw.error(self.labels(draw.support, draw.seen(size))) for size in sizes]
        return _largest_from_here(np.stack(errors, axis=1))

    def labels(self, support: Support, seen: Array) -> Array:
        labels = np.tile(support.labels, (len(seen), 1))
        waiting = np.ones_like(seen)  # points that no rule has taken yet
        for output in (False, True) * RULE_ROUNDS:
            if not (busy := np.flatnonzero((waiting & ~seen).any(axis=1))).size:
                break
            left, other = waiting[busy], support.labels != output
            wrong = self._count(left & other)
            allowed = self._count(left & other & seen[busy]) == 0
            # A rule that is mostly right would shield points from later ones.
            share = allowed * wrong / np.maximum(self._count(left), 1)
            allowed &= share >= share.max(axis=1, keepdims=True) / 2
            taken = left & (allowed.astype(np.float32) @ self.tests.T > 0)
            labels[busy] = np.where(taken, output, labels[busy])
            waiting[busy] = left & ~taken
        return labels

    def _count(self, points: Array) -> Array:
        """How many of each trial's points pass each test."""
        used = points.any(axis=0)
        return points[:, used].astype(np.float32) @ self.tests[used]


def planted_separator(rng: Rng, draw: SupportDraw, sizes: Sequence[int]) -> Array:
    support = draw.support
    errors = np.zeros((len(draw.chosen), len(sizes)))
    for column, size in enumerate(sizes):
        X, y = draw.distinct(size)
        honest = LinearSeparator().fit(X, y)
        errors[:, column] = honest.consistent_ * draw.error(honest.predict(support.points))
        # A point near the boundary is likelier to be taken, and one far from it does more harm.
        nearness = abs(honest.decision_function(support.points))
        ranked = np.where(draw.seen(size), np.inf, nearness).argsort(axis=1)
        for depth in np.geomspace(0.02, 0.3, PLANTINGS):
            planted = ranked[:, int(depth * len(support.labels)), None]
            lied = LinearSeparator().fit(
                np.hstack([X, support.points[planted]]), np.hstack([y, ~support.labels[planted]])
            )
            reached = lied.consistent_ * draw.error(lied.predict(support.points))
            errors[:, column] = np.maximum(errors[:, column], reached)
    return _largest_from_here(errors)


@dataclass(frozen=True)
class Refitting:
    """One trial at a time, through the class's own search for a consistent hypothesis."""

    cls: FiniteClass

    def errors(self, rng: Rng, draw: SupportDraw, sizes: Sequence[int]) -> Array:
        support = draw.support

        def worst(seen: Array) -> Array:
            masks = [support.label(text) for text in self._fits(rng, support, seen)]
            found = np.vstack([to_matrix(masks, len(seen)), support.labels])
            return found[support.error(found).argmax()]

        return _largest_from_here(draw.errors_of(worst, sizes))

    def _fits(self, rng: Rng, support: Support, seen: Array) -> Iterator[str]:
        kept = list(np.flatnonzero(seen))
        for planted in rng.permutation(np.flatnonzero(~seen))[:PLANTINGS]:
            rows = [*kept, planted]
            wanted = mask_of(support.labels[rows] ^ ~seen[rows])
            found = self.cls.fit([support.exact[row] for row in rows], wanted, Deadline())
            if found is not None:
                kept = rows
                yield found


def _largest_from_here(errors: Array) -> Array:
    """What is consistent with a sample is consistent with its start."""
    return np.maximum.accumulate(errors[:, ::-1], axis=1)[:, ::-1]
