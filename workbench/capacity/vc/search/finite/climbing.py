"""A local search of a table for points that have many labellings."""

from collections.abc import Sequence
from functools import reduce
from random import Random

from workbench.capacity.vc.rules.finite.subsets import Columns, Search


def climb(table: Columns, start: Sequence[int], size: int, goal: int, rng: Random) -> Search:
    """Replace a random point by the one that splits most cells, for as long as it takes."""
    points, count = list(start), len(table.columns)
    while True:
        cells, dropped = _cells(table, points), -1
        if len(points) == size:
            if len(cells) >= goal:
                return points
            for _ in range(min(size, rng.choice([1, 1, 1, 1, 2, 3]))):
                dropped = points.pop(rng.randrange(len(points)))
            cells = _cells(table, points)
        tried = rng.sample(range(count), min(count, 256))
        options = [point for point in tried if point not in points]
        points.append(max(options, key=lambda p: (p != dropped, _splits(cells, table.columns[p]))))
        yield len(cells) * (len(options) + 8)


def _cells(table: Columns, points: Sequence[int]) -> list[int]:
    return reduce(table.split, points, [table.everything])


def _splits(cells: list[int], column: int) -> int:
    return len([None for cell in cells if 0 != cell & column != cell])
