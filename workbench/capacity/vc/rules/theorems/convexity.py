"""Bounds for intersections of half-planes and half-spaces."""

from functools import partial

from workbench.algebra.terms import number
from workbench.capacity.arguments import convex_position
from workbench.capacity.reading.conjunctions import SWAP, conjunctions
from workbench.capacity.reading.view import NotApplicable, View
from workbench.capacity.statements import told
from workbench.capacity.vc.rules.theorems.theorem import Theorem
from workbench.capacity.vc.rules.upper import Bound
from workbench.classes.wording import abridged, feature
from workbench.document.model import Block, Paragraph, Text
from workbench.document.prose import plural, say


class ConvexPosition(Theorem):
    name = "vc/convex-position"
    reason = "Shattered points are a convex polygon's corners, and too many of them alternate."
    examples = ("halfplane", "wedge", "x > a or y > b", "x > a xor y > b", "halfspace dim=3")

    def dimension(self, view: View) -> Bound:
        axes, sides, complement = _polytopes(view, 2)
        text = convex_position(axes, number(sides))
        return Bound(2 * sides + 1, told((SWAP * complement, text)))


class FourColours(Theorem):
    name = "vc/four-colours"
    reason = "Shattered points are a convex polyhedron's corners, which four colours tell apart."
    quotes, citation = "the four colour theorem", "Appel and Haken, 1977"
    examples = ("halfspace dim=3", "disc", "x > a xor y > b xor z > c", "halfspace dim=4")

    def dimension(self, view: View) -> Bound:
        axes, sides, complement = _polytopes(view, 3)
        value = 4 * sides
        return Bound(value, partial(self._words, axes, sides, complement, value + 1))

    @staticmethod
    def _words(axes: Text, sides: int, complement: bool, size: int) -> tuple[Block, ...]:
        text = say(
            "In the space of {axes}, a hypothesis is an intersection of at most {sides}, so it "
            "is convex. Take any {size} points. If one lies in the convex hull of the others, it "
            "cannot be the only negative point. Otherwise they are the corners of a convex "
            "polyhedron, whose edges form a planar graph. By the four colour theorem, some "
            "{apart} corners have no edge between them: make these the negative ones. The "
            "corners that a half-space cuts off are connected by edges, so one that keeps every "
            "positive corner cuts off at most one negative corner. There is one too many.",
            axes=axes,
            sides=plural(sides, "half-space"),
            size=size,
            apart=sides + 1,
        )
        return (Paragraph((SWAP * complement, text)),)


def _polytopes(view: View, dimension: int) -> tuple[Text, int, bool]:
    """The axes in words, the most sides that a hypothesis has, and whether it is a complement."""
    if len(axes := view.axes(*view.cases)) != dimension:
        raise NotApplicable
    cases, complement = conjunctions(view)
    return abridged(map(feature, axes)), max(map(len, cases)), complement
