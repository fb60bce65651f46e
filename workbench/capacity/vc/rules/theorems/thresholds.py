"""Bounds for intersections of thresholds."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import count

from workbench.capacity.reading.conjunctions import SWAP, conjunctions
from workbench.capacity.reading.view import NotApplicable, View
from workbench.capacity.vc.rules.theorems.theorem import Theorem
from workbench.capacity.vc.rules.upper import Bound
from workbench.classes.wording import abridged, feature
from workbench.document.model import Block, Equation, Paragraph, Text
from workbench.document.prose import maths, plural, say
from workbench.solver.conditions import Atom
from workbench.solver.polynomial import Polynomial

Directions = tuple[Polynomial, ...]


class Extremes(Theorem):
    name = "vc/extremes"
    reason = "Each point of a shattered set is the furthest one in some direction."
    examples = (
        "rectangle",
        "x > a or y > b",
        "x == a and y <= b",
        "s > 0 and x > 0",
        "x > a xor y > b",
        "x != a and y >= b",
        "a*x + b*y >= 1",
    )

    def dimension(self, view: View) -> Bound:
        cases, complement = conjunctions(view)
        directions = _directions(view, cases)
        return Bound(max(len(directions), 1), partial(self._words, directions, complement))

    @staticmethod
    def _words(directions: Directions, complement: bool) -> tuple[Block, ...]:
        if not directions:
            return (
                Paragraph(
                    "A hypothesis gives the same label to all the points that it could label "
                    "either way."
                ),
            )
        text = say(
            "A hypothesis is a set of limits that must all be met, each of them {limits}: "
            "{count} in all. To be the only point left out, a point must lie strictly beyond all "
            "the others in one of these directions, and each direction has at most one such "
            "point. So among any {more} points there is one that is extreme in none. Every "
            "hypothesis that holds the others holds it too, and no {more} points are shattered.",
            limits=_limits(directions),
            count=plural(len(directions), "direction"),
            more=len(directions) + 1,
        )
        return (Paragraph((SWAP * complement, text)),)


class EqualWidths(Theorem):
    name = "vc/equal-widths"
    reason = "A hypothesis is equally wide along several axes, as a square is."
    examples = (
        "a <= x <= a + s and b <= y <= b + s and x >= c",
        "a <= x <= a + s and b <= y <= b + s and z >= c",
        "x == a and y == b",
        "a <= x <= a + s and s*y >= b and y <= b + s where s > 0",
        "square",
        "a < x < a + 2*s and b < y < b + s",
        "a <= x <= a + s and b <= y <= b + c",
        "a <= x <= a + s and b < y < b + s",
    )

    def dimension(self, view: View) -> Bound:
        cases, complement = conjunctions(view)
        tests = [test for case in cases for test in case]
        directions = _directions(view, cases)
        if sum(map(bool, cases)) != 1 or len({0 in test.signs for test in tests}) > 1:
            raise NotApplicable
        offsets: dict[Polynomial, Polynomial] = {}  # The test on f reads f + offset >= 0.
        for test in tests:
            for f in view.cases.directions(test):
                if f in offsets or (rate := test.upward.terms.get(f.top, 0) / f.leading) <= 0:
                    raise NotApplicable
                offsets[f] = test.upward * (1 / rate) - f
                if offsets[f].names & view.inputs:
                    raise NotApplicable
        by_width = defaultdict(list)
        for f in directions:
            if f.leading > 0 and -f in offsets and (width := offsets[f] + offsets[-f]).terms:
                by_width[width * (1 / abs(width.leading))].append(f)
        if len(tied := max(by_width.values(), key=len, default=[])) < 2:
            raise NotApplicable
        value = (2 * len(directions) - len(tied) + 1) // 2
        return Bound(value, partial(self._words, directions, tied, complement, value + 1))

    @staticmethod
    def _words(
        directions: Directions, tied: list[Polynomial], complement: bool, size: int
    ) -> tuple[Block, ...]:
        count = len(directions)
        counting = say(
            "A hypothesis is a set of limits that must all be met, each of them {limits}: "
            "{count} directions in all. Unless it is constant, it is in suitable units equally "
            "wide along {tied}. Take any {size} points, and nudge them so that none ties with "
            "another along an axis, which loses no labelling. To be the only point left out, a "
            "point must be the extreme one in some direction. That leaves at least {singles} "
            "points that are extreme in one direction only, so two of those axes have such a "
            "point at both ends.",
            limits=_limits(directions),
            count=count,
            tied=abridged(map(feature, tied)),
            size=size,
            singles=2 * size - count,
        )
        widths = (
            "Of these two axes, take one along which the points spread no further than along the "
            "other. A hypothesis that leaves out just its two end points is narrower than that "
            "spread, and so cannot hold both end points of the other axis. So no "
            f"{size} points are shattered."
        )
        return Paragraph((SWAP * complement, counting)), Paragraph(widths)


class Chains(Theorem):
    name = "vc/chains"
    reason = "A threshold picks out nested sets, and so at most one set of each size."
    examples = (
        "x > a and y > b",
        "x >= a",
        "stump dim=2",
        "if s > 0 then x > a else y > a",
        "rectangle",
    )

    @staticmethod
    def directions(view: View) -> Directions:
        cases, complement = conjunctions(view)
        if complement or any(len(case) > 1 for case in cases):
            raise NotApplicable
        return _directions(view, cases)

    def dimension(self, view: View) -> Bound:
        directions = self.directions(view)
        size = next(m for m in count(2) if math.comb(m, m // 2) > len(directions))
        return Bound(size - 1, partial(self._words, directions, size))

    def labellings(self, view: View, m: int) -> Bound:
        ways = len(self.directions(view))
        most = 2 + sum(min(math.comb(m, size), ways) for size in range(1, m))
        return Bound(most, partial(self._by_size, ways, m, most))

    @staticmethod
    def _by_size(ways: int, m: int, most: int) -> tuple[Block, ...]:
        text = (
            f"A hypothesis is one limit in one of {plural(ways, 'direction')}, and each direction "
            "picks out at most one set of each size:"
        )
        total = f"2 + sum(min(binomial({m}, i), {ways}), i, 1, {m - 1}) = {most}"
        return Paragraph(text), Equation(maths(total))

    @staticmethod
    def _words(directions: Directions, size: int) -> tuple[Block, ...]:
        text = say(
            "A hypothesis is constant or a single limit, {limits}: {count} in all. Moving one "
            "limit gives nested sets, so each direction picks out at most one set of exactly "
            "{half}. To shatter {size} points takes every such set, and there are too many:",
            limits=_limits(directions),
            count=plural(len(directions), "direction"),
            half=plural(size // 2, "point"),
            size=size,
        )
        needed = f"binomial({size}, {size // 2}) = {math.comb(size, size // 2)}"
        return Paragraph(text), Equation(maths(f"{needed} > {len(directions)}"))


def _directions(view: View, cases: list[list[Atom]]) -> Directions:
    found = {f for test in set().union(*cases) for f in view.cases.directions(test)}
    return tuple(sorted(found, key=lambda f: (f.top, -f.leading, repr(f))))


def _limits(directions: Sequence[Polynomial]) -> Text:
    sides = [
        ("a lower limit on ", [f for f in directions if f.leading > 0]),
        ("an upper limit on ", [-f for f in directions if f.leading < 0]),
    ]
    return abridged(
        ((words, abridged(map(feature, axes), " or ")) for words, axes in sides if axes), ", or "
    )
