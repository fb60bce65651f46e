"""Classes of thresholds on a few axes: only the order of the points along each axis matters.

So every arrangement can be tried. An arrangement lists, for each axis, the points from low to
high; along the first axis they are always 0, 1, 2, ...
"""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import permutations, product
from typing import Any

import numpy as np

from workbench.capacity.reading.mirrors import Move
from workbench.capacity.reading.view import NotApplicable, View, sides
from workbench.deadline import Deadline
from workbench.solver.conditions import Atom, Condition, Gate, atoms

Arrangement = tuple[tuple[int, ...], ...]
# ("cut", axis, ways) keeps the points on one side of a threshold; a way is 1 (high) or -1 (low).
# ("shared", n, truth) reads a cut that the case uses twice. The others are gates over shapes.
Shape = tuple[Any, ...]
Case = tuple[Shape, tuple[Shape, ...]]  # The shape, and the cuts that it shares.

MAX_AXES = 4
MAX_POINTS = 16
MAX_SHARED = 3
MAX_ARRANGEMENTS = 400_000
GATES = {"and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor}


class Orders:
    def __init__(self, view: View) -> None:
        self._view = view
        found = [view.axes(test) for case in view.cases for test in atoms(case)]
        self.axes = list(dict.fromkeys(axis for axes in found for axis in axes))
        if not 0 < len(self.axes) <= MAX_AXES or any(len(axes) != 1 for axes in found):
            raise NotApplicable
        self.cases = frozenset(map(self._case, view.cases))
        count = len(self.axes)
        moves = product(permutations(range(count)), product((1, -1), repeat=count))
        self.symmetries = [
            (places, ways)
            for places, ways in moves
            if self.cases
            == {
                (_moved(s, places, ways), tuple(_moved(c, places, ways) for c in cuts))
                for s, cuts in self.cases
            }
        ]
        self._counts: dict[Arrangement, int] = {}
        self._levels: list[set[Arrangement]] = [{((),) * count}]  # Those shattered, by size.

    def shattered(self, size: int, deadline: Deadline) -> set[Arrangement]:
        """Subsets of a shattered set are shattered, so only those are worth extending."""
        if size > MAX_POINTS:
            raise NotApplicable
        levels = self._levels
        for m in range(len(levels), size + 1):
            grown = (each for smaller in levels[-1] for each in _extensions(smaller))
            levels.append(
                {each for each in grown if self.count(each, deadline, levels[-1]) == 2**m}
            )
        return levels[size]

    def richest(self, size: int, deadline: Deadline) -> tuple[int, Arrangement]:
        """The most labellings of any arrangement, and one that has them."""
        if size > MAX_POINTS or math.factorial(size) ** (len(self.axes) - 1) > MAX_ARRANGEMENTS:
            raise NotApplicable
        others = product(*(permutations(range(size)) for _ in self.axes[1:]))
        arrangements = ((tuple(range(size)), *rest) for rest in others)
        return max((self.count(each, deadline), each) for each in arrangements)

    def count(
        self, orders: Arrangement, deadline: Deadline, parts: set[Arrangement] | None = None
    ) -> int:
        """The number of labellings, or 0 if dropping a point leaves orders not in `parts`."""
        if orders not in self._counts:
            deadline.check()
            if parts is not None and any(_without(orders, i) not in parts for i in orders[0]):
                return 0
            found = np.zeros(2 ** len(orders[0]), dtype=bool)
            for shape, cuts in self.cases:
                for chosen in product(*(_family(cut, orders, (), {}) for cut in cuts)):
                    deadline.check()
                    found[_family(shape, orders, chosen, {})] = True
            images = (image(orders, symmetry) for symmetry in self.symmetries)
            self._counts.update(dict.fromkeys(images, int(found.sum())))
        return self._counts[orders]

    def _case(self, case: Condition) -> Case:
        uses = Counter(side for test in atoms(case) for side in sides(test))
        # Any further repeats are cut afresh each time, which only adds labellings.
        shared = [side for side, times in uses.most_common(MAX_SHARED) if times > 1]

        def cut(side: Atom, truth: bool) -> Shape:
            axis = self._view.axes(side)[0]
            ways = {s if truth else -s for s in self._view.cases.slope(side.polynomial, axis) if s}
            return "cut", self.axes.index(axis), tuple(sorted(ways))

        def leaf(side: Atom, truth: bool) -> Shape:
            return ("shared", shared.index(side), truth) if side in shared else cut(side, truth)

        def shape(part: Condition) -> Shape:
            if isinstance(part, Gate):
                return _gate(part.kind, [shape(each) for each in part.parts])
            if not isinstance(part, Atom):
                return "constant", part
            if part.is_inequality:
                return leaf(sides(part)[0], 1 in part.signs)
            (closed, strict), equal = sides(part), 0 in part.signs
            return _gate("and" if equal else "or", [leaf(closed, equal), leaf(strict, not equal)])

        return shape(case), tuple(cut(side, True) for side in shared)


def _family(
    shape: Shape, orders: Arrangement, shared: tuple[int, ...], known: dict[Shape, Any]
) -> Any:
    """Every labelling that the shape can give, as an array of bitmasks."""
    everything = 2 ** len(orders[0]) - 1
    if shape in known:
        return known[shape]
    match shape:
        case "constant", truth:
            found = np.array([everything * truth])
        case "shared", n, truth:
            found = np.array([shared[n] if truth else everything ^ shared[n]])
        case "cut", axis, ways:
            sums = [np.cumsum(1 << np.array(orders[axis][::-way], dtype=int)) for way in ways]
            found = np.concatenate([[0], *(each[:-1] for each in sums), [everything]])
        case gate, *parts:
            found = combined(gate, [_family(p, orders, shared, known) for p in parts], everything)
    known[shape] = found
    return found


def combined(gate: str, families: list[Any], everything: int) -> Any:
    """Every result of a gate whose parts each take any labelling from their own array."""
    if gate == "ite":
        tests, then, otherwise = families
        outcomes = (combined("or", [t & then, ~t & otherwise], everything) for t in tests)
        return np.concatenate(list(outcomes))
    found, *others = families
    for other in others:
        seen = np.zeros(everything + 1, dtype=bool)
        for start in range(0, len(found), 256):
            seen[GATES[gate].outer(found[start : start + 256], other)] = True
        found = seen.nonzero()[0]
    return found


def _gate(kind: str, parts: list[Shape]) -> Shape:
    """One spelling for equal shapes, so that symmetries show."""
    if kind != "ite":
        return kind, *sorted(parts, key=repr)
    test, then, otherwise = parts
    if test[0] == "cut" and test[2] == (-1,):
        return kind, ("cut", test[1], (1,)), otherwise, then
    return kind, *parts


def _moved(shape: Shape, places: tuple[int, ...], ways: tuple[int, ...]) -> Shape:
    """The shape that does to an arrangement what this one does once the axes are moved."""
    match shape:
        case "cut", axis, own:
            return "cut", places[axis], tuple(sorted(way * ways[axis] for way in own))
        case "constant" | "shared", *_:
            return shape
    return _gate(shape[0], [_moved(part, places, ways) for part in shape[1:]])


def _extensions(orders: Arrangement) -> Iterator[Arrangement]:
    """Add a point at the high end of the first axis, and anywhere along the others."""
    new = len(orders[0])
    others = ([(*order[:i], new, *order[i:]) for i in range(new + 1)] for order in orders[1:])
    return product([(*orders[0], new)], *others)


def _without(orders: Arrangement, point: int) -> Arrangement:
    return tuple(tuple([i - (i > point) for i in order if i != point]) for order in orders)


def image(arrangement: Arrangement, move: Move) -> Arrangement:
    orders = [arrangement[place][::way] for place, way in zip(*move, strict=True)]
    rank = {point: place for place, point in enumerate(orders[0])}
    return tuple(tuple([rank[point] for point in order]) for order in orders)
