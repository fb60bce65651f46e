"""An upper bound from going through every set of points.

column   the functions that are positive at one point, as a bitmask over the table's rows
cell     the functions that give one labelling to the points chosen so far
goal     the number of labellings sought
"""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from workbench.capacity.statements import Capacity
from workbench.capacity.vc.rules.finite.upper import FiniteBound, table_of
from workbench.capacity.vc.rules.upper import example
from workbench.classes.bitmasks import from_matrix
from workbench.classes.kinds import FiniteClass
from workbench.classes.table import Table
from workbench.deadline import Deadline
from workbench.document.model import Block, Paragraph, Text
from workbench.document.prose import plural
from workbench.proof.kernel import require

Symmetry = tuple[int, ...]  # where each point goes
# It yields the work that it has done, so that two can take turns, and returns the points' numbers.
Search = Generator[int, None, list[int] | None]
LARGEST_SEARCHED = 200


@dataclass(frozen=True)
class AllSubsets(FiniteBound):
    name = "vc/finite-search"
    value: int
    symmetries: tuple[Symmetry, ...]

    def bound(self, cls: FiniteClass, deadline: Deadline) -> int:
        require(self.value >= 0, "A bound cannot be negative.")
        size = self._size(cls)
        goal = 2**size if self.m is None else self.value + 1
        _require_none(cls, size, goal, self.symmetries, deadline)
        return self.value

    def _size(self, cls: FiniteClass) -> int:
        if self.m is None:
            return min(self.value, cls.domain_size, LARGEST_SEARCHED) + 1
        return min(self.m, cls.domain_size)

    def explain(self, conclusion: Capacity) -> Text:
        found = "is shattered" if self.m is None else f"has more than {self.value:,} labellings"
        return f"No set of {plural(self._size(self.seen_as(FiniteClass)), 'point')} {found}."

    def show(self, conclusion: Capacity) -> tuple[Block, ...]:
        cls = self.seen_as(FiniteClass)
        size = self._size(cls)
        text = (
            "With the class written out as a table, a search went through the sets of "
            f"{plural(size, 'point')} among the {cls.domain_size:,}. It adds one point at a time, "
            "and drops a set once the functions that share a labelling of it are too few to give "
            "the labellings still needed."
        )
        if count := len(self.symmetries):
            text += (
                f" The table was checked to be unchanged by {plural(count, 'rearrangement')} of "
                "the points, such as swapping two attributes or two values, and a set that these "
                "turn into one already tried was skipped."
            )
        return (Paragraph((text, " ", self.explain(conclusion))),)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["AllSubsets"]:
        own, shift, flip = example("conjunctions n=3"), (*range(1, 8), 0), (1, 0, 3, 2, 5, 4, 7, 6)
        for symmetries in (shift,), ((0,) * 8,), (), (flip,):
            yield from (cls(own, value, symmetries, m=4) for value in range(11, 16))
            yield from (cls(own, value, symmetries) for value in (-1, 0, 2, 3))


def _require_none(
    cls: FiniteClass, size: int, goal: int, symmetries: Sequence[Symmetry], deadline: Deadline
) -> None:
    """That no `size` distinct points have `goal` labellings."""
    require(size <= LARGEST_SEARCHED, "The sets are too large to search.")
    table = table_of(cls, deadline)
    matrix, points = table.matrix(), list(range(len(table.points)))
    for images in symmetries:
        deadline.check()
        require(sorted(images) == points, "A symmetry is not a rearrangement of the points.")
        moved = from_matrix(matrix[:, list(images)])
        require(table.rows.keys() == set(moved), "A symmetry changes the class.")
    search = Columns(table).exhaust(size, goal, symmetries)
    try:
        while True:
            next(search)
            deadline.check()
    except StopIteration as end:
        require(end.value is None, f"Some {size} points have {goal:,} labellings.")


class Columns:
    def __init__(self, table: Table) -> None:
        self.columns, self.everything = from_matrix(table.matrix().T), 2 ** len(table.rows) - 1

    def split(self, cells: list[int], point: int) -> list[int]:
        column = self.columns[point]
        halves = (half for cell in cells for half in (cell & column, cell & ~column) if half)
        return sorted(halves, key=int.bit_count)

    def exhaust(self, size: int, goal: int, symmetries: Sequence[Symmetry]) -> Search:
        """Returns None only if no `size` points have `goal` labellings."""

        def extend(
            cells: list[int], free: list[int], wanted: int, fixing: Sequence[Symmetry]
        ) -> Search:
            """The symmetries in `fixing` fix all the points chosen."""
            if wanted == 0:
                return [] if len(cells) >= goal else None
            yield len(free) * (1 + len(cells) // 4)
            can_reach = _can_reach(cells, 2 ** (wanted - 1), goal)
            free = [point for point in free if can_reach(self.columns[point])]
            while len(free) >= wanted:
                point, *others = free
                still = [images for images in fixing if images[point] == point]
                rest = yield from extend(self.split(cells, point), others, wanted - 1, still)
                if rest is not None:
                    return [point, *rest]
                # A set that holds an image of this point is the image of a set just covered.
                covered = _orbit(point, fixing)
                free = [other for other in others if other not in covered]
            return None

        return extend([self.everything], list(range(len(self.columns))), size, symmetries)


def _can_reach(cells: list[int], most: int, goal: int) -> Callable[[int], bool]:
    """After one more point, a cell yields no more than `most` labellings, or than its functions."""
    sizes = [(cell, cell.bit_count()) for cell in cells]

    def test(positive: int) -> bool:
        possible = 2 * most * len(cells)
        for cell, size in sizes:
            inside = (cell & positive).bit_count()
            if inside < most:
                possible -= most - inside
            if size - inside < most:
                possible -= most - (size - inside)
            if possible < goal:
                return False
        return True

    return test


def _orbit(point: int, symmetries: Iterable[Symmetry]) -> set[int]:
    orbit, new = {point}, {point}
    while new:
        new = {images[member] for images in symmetries for member in new} - orbit
        orbit |= new
    return orbit
