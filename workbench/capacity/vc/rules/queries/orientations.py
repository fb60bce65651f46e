"""A query for half-spaces, which see only the orientation of each simplex of the points.

element       a point (1, x), or the direction (0, e) of an axis; both are vectors
orientation   the sign of the determinant of d + 1 elements, where there are d axes
circuit       d + 2 elements, with the sign that each has in their one linear dependence

A comparison is the sign of a linear function of the elements: at a direction, its value is the
coefficient of that axis. It cuts finitely many points off with room to spare. So the points can be
moved until no determinant is 0, and a coefficient of 0 can be given any sign, with no change of
label. Every clause below is then a fact of linear algebra, true of the moved points.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations

from workbench.capacity.reading.view import NotApplicable, View, sides
from workbench.capacity.vc.rules.queries.encoding import Encoding, Refutation
from workbench.solver.answers import TooComplex
from workbench.solver.conditions import SIGNS, Atom, atoms
from workbench.solver.polynomial import Polynomial, total
from workbench.solver.script import every, no, stated

MAX_AXES = 5
MAX_RELATIONS = 60_000
Element = int | Polynomial  # a point's number, or an axis
Circuit = list[tuple[Element, str]]  # Each sign is a literal, which is true for +.


class Orientations(Encoding):
    """The first d - 1 elements span a hinge, and the others are in order round it.

    The hinge starts with the directions along which some coefficient has a known sign. Seen along
    those, the points have a convex hull, and the rest of the hinge is a corner, edge or face of
    it. So the other points lie within a half-turn. If all d directions are needed, the hinge is
    all but one, and the points are in order along that axis, with its direction after them all.
    """

    is_propositional = True

    def __init__(self, view: View, size: int) -> None:
        super().__init__(view, size)
        self.axes = view.axes(*view.cases)
        if not 2 <= (d := len(self.axes)) <= MAX_AXES:
            raise NotApplicable
        tests = dict.fromkeys(s for case in view.cases for a in atoms(case) for s in sides(a))
        self.slopes = {
            test: {axis: view.cases.slope(test.polynomial, axis) - {0} for axis in self.axes}
            for test in tests
        }
        bowls = [axis for axis in self.axes if _is_bowl(axis, self.axes)]
        directions = [
            axis
            for axis in self.axes
            if axis in bowls or any(len(each[axis]) < 2 for each in self.slopes.values())
        ]
        if d == 2 and self.axes[0] in directions:  # Certificates number along the first axis.
            directions = [*reversed(self.axes)]
        self.elements: list[Element] = [*directions[: d - 1], *self.points, *directions[d - 1 :]]
        places = range(len(self.elements))
        if math.comb(len(places), d + 3) * math.comb(d + 3, 4) > MAX_RELATIONS:
            raise TooComplex
        self.orientations = {
            simplex: "true"
            if simplex[d - 2] == d - 2  # It holds the whole hinge.
            else self.script.boolean(".".join(map(str, ("turn", *simplex))))
            for simplex in combinations(places, d + 1)
        }
        self.arrangement = [name for name in self.orientations.values() if name != "true"]
        for shared in combinations(places, d - 1):
            for four in combinations([place for place in places if place not in shared], 4):
                if 0 in shared + four:  # The others add little, and slow the solver.
                    self._relate(shared, *four)
        if len(directions) < d:
            self._choose_way_round()
        self.circuits = {test: self._circuits(slopes) for test, slopes in self.slopes.items()}
        for bowl in bowls:
            # The tangent plane at a point of the bowl has all the other points above it.
            below = {axis: frozenset({-1}) if axis == bowl else SIGNS["!="] for axis in self.axes}
            circuits = self._circuits(below)
            for point in self.points:
                alone = [str(other == point).lower() for other in self.points]
                self._is_linear(circuits, self._signs(alone, below, f"tangent.{point}"))

    def hypothesis(self, labels: Sequence[str], tag: str) -> str:
        inside = {}
        for n, (test, slopes) in enumerate(self.slopes.items()):
            inside[test] = [self.script.boolean(f"in.{tag}.{n}.{i}") for i in self.points]
            self._is_linear(self.circuits[test], self._signs(inside[test], slopes, f"{tag}.{n}"))

        def leaf(test: Atom, i: int) -> str:
            if test.is_inequality:
                return stated(inside[sides(test)[0]][i], 1 in test.signs)
            closed, strict = (inside[side][i] for side in sides(test))
            return stated(every([closed, no(strict)]), 0 in test.signs)

        for test, members in inside.items():
            if test.signs == SIGNS[">"] and (
                closed := inside.get(Atom(test.polynomial, SIGNS[">="]))
            ):
                for i in self.points:
                    self.clause(no(members[i]), closed[i])
        return self._some_case(labels, leaf)

    def _sign(self, *simplex: int) -> str:
        """The orientation of the elements at these places, in this order."""
        swaps = sum(first > second for first, second in combinations(simplex, 2))
        return stated(self.orientations[tuple(sorted(simplex))], swaps % 2 == 0)

    def _relate(self, shared: tuple[int, ...], a: int, b: int, c: int, d: int) -> None:
        """Grassmann and Plücker: [ab][cd] + [ac][db] + [ad][bc] = 0, with `shared` in each."""
        turns = (b, c, d), (c, d, b), (d, b, c)
        self._sum_to_zero(
            [(self._sign(*shared, a, i), self._sign(*shared, j, k)) for i, j, k in turns]
        )

    def _choose_way_round(self) -> None:
        """Going round the hinge the other way numbers the points just as well.

        It reverses their order and every sign. Of the two lists of signs, take the earlier.
        """
        hinge, last = len(self.axes) - 1, len(self.elements) - 1
        tied = "true"
        for n, (simplex, sign) in enumerate(self.orientations.items()):
            other = no(self._sign(*(p if p < hinge else hinge + last - p for p in simplex)))
            self.clause(no(tied), no(sign), other)
            still_tied = self.script.boolean(f"tied.{n}")
            self.clause(no(tied), no(sign), still_tied)
            self.clause(no(tied), other, still_tied)
            tied = still_tied

    def _circuits(self, slopes: Mapping[Polynomial, frozenset[int]]) -> list[Circuit]:
        """Enough of them to limit a function with these signs, less the axes on which it is 0."""
        signs = [1 if isinstance(each, int) else len(slopes[each]) for each in self.elements]
        unused = [place for place, count in enumerate(signs) if count == 0]
        # If the function breaks some circuit, it breaks one through any chosen element.
        chosen = next(place for place, count in enumerate(signs) if count)
        others = [place for place, count in enumerate(signs) if count == 1 and place != chosen]
        found = []
        for rest in combinations(others, len(self.axes) + 1 - len(unused)):
            places = tuple(sorted([*unused, chosen, *rest]))
            # By Cramer's rule, an element's weight is ± the determinant of the others.
            weights = (
                (place, stated(self.orientations[places[:n] + places[n + 1 :]], n % 2))
                for n, place in enumerate(places)
            )
            found.append([(self.elements[p], sign) for p, sign in weights if p not in unused])
        return found

    def _signs(
        self, inside: Sequence[str], slopes: Mapping[Polynomial, frozenset[int]], tag: str
    ) -> dict[Element, str]:
        """Whether a linear function is positive, at each element."""
        signs: dict[Element, str] = dict(enumerate(inside))
        for n, (axis, slope) in enumerate(slopes.items()):
            is_free = len(slope) == 2
            signs[axis] = (
                self.script.boolean(f"up.{tag}.{n}") if is_free else stated("true", 1 in slope)
            )
        return signs

    def _is_linear(self, circuits: list[Circuit], signs: Mapping[Element, str]) -> None:
        """A dependence among the elements holds among the function's values too."""
        for circuit in circuits:
            self._sum_to_zero([(weight, signs[element]) for element, weight in circuit])

    def _sum_to_zero(self, products: list[tuple[str, str]]) -> None:
        """Products of two numbers that are not 0: some product is positive, and some negative."""
        known, unknown = [], []
        for first, second in products:
            if first in ("true", "false"):
                known.append(stated(second, first == "true"))
            elif second in ("true", "false"):
                known.append(stated(first, second == "true"))
            else:
                unknown.append((first, second))
        for way in True, False:
            literals = [stated(each, way) for each in known]
            if len(unknown) == 1:  # Two plain clauses spare the solver a variable.
                first, second = unknown[0][0], stated(unknown[0][1], way)
                self.clause(*literals, first, no(second))
                self.clause(*literals, no(first), second)
            else:
                self.clause(*literals, *(stated(f"(= {a} {b})", way) for a, b in unknown))


def _is_bowl(axis: Polynomial, axes: Sequence[Polynomial]) -> bool:
    """Whether it adds up the squares of all the other axes, with positive weights."""
    squares = [other * other for other in axes if other != axis]
    weights = [axis.terms.get(square.top, 0) for square in squares]
    weighted = (square * weight for square, weight in zip(squares, weights, strict=True))
    return min(weights) > 0 and axis == total(weighted)


class ByOrientations(Refutation):
    name, encoding = "vc/orientations", Orientations
    arrangements = (
        "Each comparison is linear in {features}, so take these as a point's coordinates. Nudging "
        "points into general position loses no labelling, and then what a comparison can cut off "
        "depends only on the points' orientations: {orientation}. The solver covered every pattern "
        "of orientations that {size} points can have."
    )
    numbering = ", reading the points in the order that some moving line or plane meets them"
    examples = (
        "x >= a and y <= b",
        "x <= a and y >= b",
        "x < a or y > b",
        "y != a*x + b and y > c",
        "(x - a)^2 + (y - b)^2 <= c and y >= s",
        "z >= a*x + b*y + c",
        "x^2 - y^2 + a*x + b*y < c",
        "(x - a)^2 <= b or x > c",
        "halfplane",
        "y >= a*x + b",
        "x >= a and y >= b",
        "y == a*x + b",
        "ball dim=2",
    )
