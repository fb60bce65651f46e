"""Shattered sets of a finite family that have too many labellings to list."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from statistics import mode
from typing import ClassVar

from workbench.capacity.labellings.evaluation import fractions, require_in_domain
from workbench.capacity.labellings.records import Points
from workbench.capacity.statements import VC, Capacity, ClassRule
from workbench.capacity.vc.rules.upper import example
from workbench.classes.families import closures, rules
from workbench.classes.families.base import Family, Sample
from workbench.classes.points import parse_points
from workbench.deadline import Deadline
from workbench.document import model
from workbench.document.model import Block, Paragraph, Text
from workbench.errors import InputError
from workbench.proof.kernel import Basis, Rejected, require

STEPS_SHOWN = 4


@dataclass(frozen=True)
class EveryFunction(ClassRule[Capacity]):
    name, basis = "vc/finite-everything", Basis.DEFINITION
    points: Points  # A few of them, to show.

    def check(self, deadline: Deadline) -> Capacity:
        family = self.seen_as(Family)
        require_in_domain(family, self.points)
        require(family.has_every_function, "The class lacks some function on its domain.")
        return Capacity(family, VC, family.domain_size)

    def explain(self, conclusion: Capacity) -> Text:
        if isinstance(self.cls, rules.BooleanFunctions):
            return "The class holds every function on its domain."
        return "One rule can test every attribute, so a hypothesis can label each point separately."

    def show(self, conclusion: Capacity) -> tuple[Block, ...]:
        text = (
            f" So each labelling of all {conclusion.lower:,} points has a hypothesis. This follows "
            "from the definition, and they were not listed by machine."
        )
        return (Paragraph((self.explain(conclusion), text)),)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["EveryFunction"]:
        yield cls(example("2-dl n=2"), parse_points("0,2", 2))
        yield from (cls(example(text), ()) for text in ("1-dl n=2", "2-dl n=2"))


@dataclass(frozen=True)
class OnePartEach(ClassRule[Capacity]):
    """Each point has a part, from which a hypothesis for any labelling is put together."""

    basis = Basis.ARITHMETIC
    part: ClassVar[str]
    points: Points
    parts: tuple[str, ...]

    @abstractmethod
    def serves(self, part: str, place: int, sample: Sample) -> bool: ...

    @abstractmethod
    def assembly(self) -> str:
        """How the parts give any labelling."""

    def check(self, deadline: Deadline) -> Capacity:
        family = self.seen_as(Family)
        require_in_domain(family, self.points)
        require(0 < len(self.parts) == len(self.points), "There must be one part for each point.")
        sample = Sample(family, list(map(fractions, self.points)))
        for place, part in enumerate(self.parts):
            deadline.check()
            try:
                require(
                    self.serves(part, place, sample), f"{self.part} {place + 1} does not serve."
                )
            except InputError as error:
                raise Rejected(str(error)) from None
        return Capacity(family, VC, len(self.points))

    def show(self, conclusion: Capacity) -> tuple[Block, ...]:
        points = list(map(fractions, self.points))
        usual = [mode(values) for values in zip(*points, strict=True)]

        def row(place: int) -> tuple[str, str]:
            values = zip(self.cls.inputs, points[place], usual, strict=True)
            changes = ", ".join(f"{name} = {v}" for name, v, other in values if v != other)
            return changes or "no change", self.parts[place]

        rows = list(map(row, range(min(len(points), STEPS_SHOWN))))
        rows += [("…", "…"), row(-1)] * (len(points) > STEPS_SHOWN)
        start = f"every attribute is {usual[0]}"
        if len(set(usual)) > 1:
            start = f"the attributes are {', '.join(map(str, usual))}"
        opening = (
            f"Take {len(points):,} points. At each, {start}, but for the change in the table. "
        )
        return (
            Paragraph((opening, self.explain(conclusion), " That is checked for every row.")),
            model.Table(("Point", self.part), tuple(rows)),
            Paragraph(
                f"{self.assembly()} This step is an argument: the labellings were not listed."
            ),
        )

    @classmethod
    def instances(cls, rng: Random) -> Iterator["OnePartEach"]:
        for text in "m-of-n", "monotone-conjunctions", "1-dl", "monotone-disjunctions":
            for points, parts in (
                ("1,1; 1,0; 0,1; 0,0", ("x1 and x2", "x1", "x2", "true")),
                ("1,1; 1,0; 0,1; 0,0", ("x1", "x1", "x2", "true")),
                ("1,0; 0,1; 1,1", ("x1", "x2", "x1")),
                ("1,0; 0,1; 0,0", ("x1", "x2")),
                ("1,0; 0,1; 0,0", ("x1", "x2", "true")),
                ("1,0; 0,2", ("x1", "x2")),
                ("0,0", ("true",)),
                ("1,0; 0,1", ("x1", "x2")),
            ):
                yield cls(example(f"{text} n=2"), parse_points(points, 2), parts)


class Joins(OnePartEach):
    """Each hypothesis differs from the one with no parts at its own point, and at no other."""

    name, part = "vc/finite-joins", "Hypothesis"

    def serves(self, part: str, place: int, sample: Sample) -> bool:
        family = self.seen_as(closures.Closure)
        return family.evaluate(part, sample) ^ sample.empty(family.connective)[0] == 1 << place

    def explain(self, conclusion: Capacity) -> Text:
        return f"Each point has a hypothesis that is {self._odd()} there, and at no other point."

    def assembly(self) -> str:
        odd, word = self._odd(), self.seen_as(closures.Closure).connective
        return (
            f"Given any labelling, take the hypotheses of the points that are to be {odd}, and "
            f"join them by '{word}'. The result is in the class, and is {odd} at just those points."
        )

    def _odd(self) -> str:
        return "negative" if self.seen_as(closures.Closure).connective == "and" else "positive"


class AsList(OnePartEach):
    """The family holds every decision list of such tests."""

    name, part = "vc/finite-list", "Test"
    reason = "Each point has a test that holds there, and at no later point."

    def serves(self, part: str, place: int, sample: Sample) -> bool:
        width = sample.family.list_width
        return width > 0 and sample.term(part, width) >> place == 1

    def assembly(self) -> str:
        argued = (
            "Given any labelling, make a decision list of the tests in this order, each with the "
            "label of its own point. The first test that a point passes is its own, so it gets "
            "that label."
        )
        if not isinstance(self.cls, rules.DecisionLists):
            argued += (
                " The list is a threshold function: add up the tests, each with the sign of its "
                "label and a weight larger than all later weights together."
            )
        return argued
