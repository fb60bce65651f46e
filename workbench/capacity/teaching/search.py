"""Small teaching sets: greedy ones first, and the smallest where that can change the answer."""

import heapq
from collections.abc import Iterator

from workbench.capacity.count.listing import Example, Listing
from workbench.capacity.teaching.rules import (
    HardTarget,
    TeachingSets,
    differences,
    examples_of,
)
from workbench.classes.bitmasks import hitting_set
from workbench.deadline import Deadline
from workbench.progress import announce


class Teacher:
    """`sets` holds the best teaching set so far for each row that has been looked at."""

    def __init__(self, listing: Listing) -> None:
        self.listing = listing
        self.sets: dict[int, list[int]] = {}
        self.smallest: set[int] = set()  # the rows whose set cannot be smaller
        self._functions = frozenset(listing.rows)
        self._ones = [column.bit_count() for column in listing.columns]

    def examples(self, row: int) -> tuple[Example, ...]:
        return examples_of(self.listing.rows[row], sorted(self.sets[row]))

    def evidence(self, deadline: Deadline) -> Iterator[HardTarget | TeachingSets]:
        listing, rows = self.listing, range(len(self.listing.rows))
        yield TeachingSets(listing.cls, listing.census, ())
        forced = [self._forced(row) for row in rows]
        hardest = max(rows, key=lambda row: len(forced[row]))
        least = len(forced[hardest])
        self._start(hardest, forced[hardest], deadline)
        yield HardTarget(listing.cls, listing.census, self.examples(hardest), least)
        for row in rows:
            announce("Finding teaching sets", row, len(rows))
            self._start(row, forced[row], deadline)
        yield self._all_sets()
        for row in self.hardest_first():
            self.shrink(row, least, deadline)
            if len(self.sets[row]) > least:
                least = len(self.sets[row])
                yield HardTarget(listing.cls, listing.census, self.examples(row), least)
        yield self._all_sets()

    def shrink(self, row: int, enough: int, deadline: Deadline) -> None:
        """Until the row's set has `enough` points, or is as small as it can be."""
        while len(self.sets[row]) > enough and row not in self.smallest:
            rivals = differences(self.listing, self.listing.rows[row])
            if (smaller := hitting_set(rivals, len(self.sets[row]) - 1, deadline)) is None:
                self.smallest.add(row)
            else:
                self.sets[row] = smaller

    def finish(self, deadline: Deadline) -> None:
        """A set for every row, and then a smallest one."""
        for row in range(len(self.listing.rows)):
            if row not in self.sets:
                self._start(row, self._forced(row), deadline)
        for row in self.hardest_first():
            self.shrink(row, 0, deadline)

    def hardest_first(self) -> list[int]:
        return sorted(self.sets, key=lambda row: (-len(self.sets[row]), row))

    def _start(self, row: int, forced: list[int], deadline: Deadline) -> None:
        deadline.check()
        self.sets[row] = self._greedy(row, forced)
        if len(self.sets[row]) == len(forced):
            self.smallest.add(row)

    def _all_sets(self) -> TeachingSets:
        sets = tuple(map(self.examples, sorted(self.sets)))
        return TeachingSets(self.listing.cls, self.listing.census, sets)

    def _forced(self, row: int) -> list[int]:
        """The points at which some other function alone differs."""
        target = self.listing.rows[row]
        return [i for i in range(len(self._ones)) if target ^ 1 << i in self._functions]

    def _greedy(self, row: int, forced: list[int]) -> list[int]:
        """Add the example that rules out most. Its worth only falls, so old figures bound it."""
        listing, chosen = self.listing, list(forced)
        target, size = listing.rows[row], len(listing.rows)
        rivals = listing.space(examples_of(target, forced)) ^ 1 << row
        queue = [
            (ones - size if target >> i & 1 else -ones, i) for i, ones in enumerate(self._ones)
        ]
        heapq.heapify(queue)
        while rivals:
            _, point = heapq.heappop(queue)
            ones = rivals & listing.columns[point]
            ruled_out = rivals ^ ones if target >> point & 1 else ones
            if queue and -ruled_out.bit_count() > queue[0][0]:
                heapq.heappush(queue, (-ruled_out.bit_count(), point))
            else:
                chosen.append(point)
                rivals ^= ruled_out
        return chosen
