"""Ways to force mistakes on every learner."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

from workbench.capacity.count.listing import small_tables
from workbench.capacity.growth_formulas.rules.premises import small_dimensions
from workbench.capacity.labellings.evaluation import check_witness
from workbench.capacity.labellings.records import Hypotheses, Points
from workbench.capacity.lines.crossing import Crossing, Place
from workbench.capacity.littlestone.figure import tree_blocks
from workbench.capacity.littlestone.rules import LITTLESTONE
from workbench.capacity.premises import as_concluded, for_all_sizes, shatters
from workbench.capacity.reasons import Reasoned
from workbench.capacity.sizes.statement import ForEverySize
from workbench.capacity.statements import VC, Capacity, ClassRule
from workbench.classes.kinds import FormulaClass, Witness
from workbench.classes.reading import read_class
from workbench.classes.wording import values_text
from workbench.deadline import Deadline
from workbench.document.model import Block, Paragraph, Text
from workbench.document.prose import listed, plural, say
from workbench.notation.tree import Name, Number
from workbench.proof.kernel import Basis, Proof, require


@dataclass(frozen=True)
class MistakeTree(ClassRule[Capacity]):
    """A full binary tree of points, with a hypothesis for each path from the root."""

    name, basis = "littlestone/tree", Basis.ARITHMETIC
    citation = "Littlestone, 1988"
    points: Points  # level by level: point i leads to 2i + 1 on the label 0, and 2i + 2 on 1
    leaves: Hypotheses

    @property
    def depth(self) -> int:
        return len(self.points).bit_length()

    def check(self, deadline: Deadline) -> Capacity:
        require(len(self.leaves) == len(self.points) + 1 == 2**self.depth, "The tree is not full.")
        subject = self.subject()
        for leaf, hypothesis in enumerate(self.leaves if self.points else ()):
            # Read upwards from the leaf, whose number holds the labels as its binary digits.
            path = [(2**self.depth + leaf >> up) - 1 for up in range(1, self.depth + 1)]
            points = tuple(self.points[node] for node in path)
            check_witness(subject, Witness(points, {leaf: hypothesis}), deadline)
        return Capacity(self.cls, LITTLESTONE, self.depth)

    def explain(self, conclusion: Capacity) -> Text:
        return (
            f"Each path down a tree of depth {self.depth} has a hypothesis that gives its labels."
        )

    def show(self, conclusion: Capacity) -> tuple[Block, ...]:
        text = (
            f"Here is a mistake tree of depth {self.depth}. An adversary shows the point at its "
            "root, gives the label that the learner did not predict, and follows that branch. "
            "Every path ends in a hypothesis that gives all the labels on it, so the adversary "
            f"never contradicts itself. Any learner makes {plural(self.depth, 'mistake')}."
        )
        return Paragraph(text), *tree_blocks(self.points, self.leaves)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["MistakeTree"]:
        for listing in small_tables(rng):
            for nodes, leaves in [(1, 2)] * 3 + [(3, 4)] * 10 + [(2, 3), (3, 2), (0, 1)]:
                points, rows = rng.choices(listing.points, k=nodes), listing.hypotheses
                yield cls(listing.cls, tuple(points), tuple(rng.choices(rows, k=leaves)))
        two, one, three = ((Number(Fraction(x)),) for x in (2, 1, 3))
        for cuts in (4, 3, 2, 1), (3, 2, 4, 1):
            rays = tuple({"a": Number(Fraction(a))} for a in cuts)
            yield cls(read_class("x < a"), (two, one, three), rays[::-1])
            yield cls(read_class("x >= a"), (two, three, one), rays)


@dataclass(frozen=True)
class FromShattering(Reasoned[Any]):
    """The Littlestone dimension is at least the VC dimension, at one size or at every size."""

    name, basis = "littlestone/shattered", Basis.DEFINITION
    reason = "An adversary can give the points of a shattered set any labels."
    dimension: Proof[Any]

    def conclude(self, deadline: Deadline) -> Any:
        known = for_all_sizes(self.dimension, VC)
        return as_concluded(ForEverySize(known.cls, LITTLESTONE, known.lower, where=known.where))

    def show(self, conclusion: Any) -> tuple[Block, ...]:
        play = (
            "An adversary shows the points of a shattered set in turn, and gives each the label "
            "that the learner did not predict. Some hypothesis gives all those labels."
        )
        return (Paragraph((shatters(self.dimension), play)),)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["FromShattering"]:
        return map(cls, small_dimensions())


@dataclass(frozen=True)
class BinarySearch(ClassRule[Capacity]):
    """Near one point the class holds every threshold, so the adversary can bisect for ever."""

    name, basis = "littlestone/thresholds", Basis.DEFINITION
    reason = "The class holds every threshold on a short segment, and an adversary can bisect it."
    place: Place
    order: tuple[int, ...]

    def check(self, deadline: Deadline) -> Capacity:
        between = Crossing(self.seen_as(FormulaClass), self.place).labels(self.order)[::2]
        require(len(set(between)) == 2, "The label is the same on both sides of every boundary.")
        return Capacity(self.cls, LITTLESTONE, math.inf)

    def show(self, conclusion: Capacity) -> tuple[Block, ...]:
        values, (axis, *moving) = self.place.values, self.place.moving
        text = say(
            "Start from the point with {point}, and the hypothesis with {hypothesis}. As {axis} "
            "moves through this point it crosses a boundary. Small changes to {moving} put that "
            "boundary anywhere nearby. So on a short segment, the class holds every threshold.",
            point=values_text({name: values[name] for name in self.cls.inputs}),
            hypothesis=values_text({n: v for n, v in values.items() if n not in self.cls.inputs}),
            axis=Name(axis),
            moving=listed(say("{name}", name=Name(name)) for name in moving[:8]),
        )
        play = (
            "An adversary shows the middle of the segment, and gives the label that the learner "
            "did not predict. The threshold can still be anywhere in one half, so it does the "
            "same in that half, and so on. Any learner makes as many mistakes as there are rounds."
        )
        return Paragraph(text), Paragraph(play)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["BinarySearch"]:
        for text, where in [
            ("x == a", None),
            ("x >= 1 or x == a", None),
            ("x >= a", "a in {0, 1}"),
            ("x >= a", "x in {0, 1}"),
            ("x >= a", "x >= 1 and a <= 1"),
            ("(x - a)^2 > 0", None),
            ("x >= a", None),
        ]:
            ones = dict.fromkeys("xa", Number(Fraction(1)))
            for order in (0,), (0, 1):
                yield cls(read_class(text, where=where), Place(ones, ("x", "a")), order)
