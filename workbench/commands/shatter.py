"""Find the labellings of given points."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workbench.capacity.labellings.shattering import (
    Separation,
    Shattering,
    separate,
    shatter_points,
)
from workbench.capacity.labellings.wording import separation_blocks, shattering_blocks
from workbench.capacity.measure.base import Measure
from workbench.capacity.measure.fields import (
    json_hypothesis,
    json_labels,
    json_points,
    reading_fields,
)
from workbench.classes.finite_formula import finite_view
from workbench.classes.point_files import PointFile, given_points
from workbench.classes.reading import Word, read_class_for_points
from workbench.classes.wording import class_blocks, degeneracy_blocks
from workbench.deadline import Deadline
from workbench.document.model import Document, Paragraph
from workbench.document.result import Result, Status, json_whole
from workbench.document.usage import command
from workbench.proof.certificates import write_certificate
from workbench.proof.writing import UNCHECKED

PROOF_SECONDS = 300


@dataclass(frozen=True, repr=False)
class ShatterResult(Result):
    shattering: Shattering
    given: PointFile = PointFile(())

    @property
    def shattered(self) -> bool | None:
        """None if that was not decided."""
        return self.shattering.shattered

    @property
    def realised(self) -> int:
        return self.shattering.realised

    @property
    def undecided(self) -> int:
        return self.shattering.census.undecided

    @property
    def missing(self) -> list[list[int]]:
        """Some of the labellings that are proved impossible."""
        return [
            json_labels(each, len(self.shattering.points))
            for each in self.shattering.census.missing
        ]

    @property
    def status(self) -> Status:
        return Status.UNDECIDED if self.undecided else Status.ANSWERED

    def certificate(self) -> bytes:
        return write_certificate(self.shattering.proof(Deadline(PROOF_SECONDS)))

    def to_json(self) -> dict[str, Any]:
        points, hypotheses = self.shattering.points, self.shattering.census.witness.hypotheses
        return reading_fields(self.shattering.cls) | {
            **self.given.to_json(),
            "points": json_points(points),
            "shattered": self.shattered,
            "realised": self.realised,
            "undecided": json_whole(self.undecided),
            "missing": self.missing,
            "checked": self.shattering.checked,
            "hypotheses": [
                {
                    "labels": json_labels(labelling, len(points)),
                    "hypothesis": json_hypothesis(hypothesis),
                }
                for labelling, hypothesis in hypotheses.items()
            ],
        }

    def document(self) -> Document:
        cls = self.shattering.cls
        blocks = (
            *class_blocks(cls),
            *degeneracy_blocks(cls),
            *map(Paragraph, self.given.notes),
            *shattering_blocks(self.shattering),
            *[UNCHECKED] * (not self.shattering.checked and not self.undecided),
        )
        return Document("Shattering", blocks, cls.name)


@dataclass(frozen=True, repr=False)
class LabellingResult(Result):
    separation: Separation
    given: PointFile = PointFile(())

    places = ("conflict",)

    @property
    def realisable(self) -> bool | None:
        """None if that was not decided."""
        return True if self.hypothesis is not None else False if self.conflict else None

    @property
    def hypothesis(self) -> Any:
        found = self.separation.hypothesis
        return None if found is None else json_hypothesis(found)

    @property
    def conflict(self) -> list[int]:
        """The places, from 0, of points whose labels no hypothesis gives."""
        return list(self.separation.conflict)

    @property
    def status(self) -> Status:
        return Status.UNDECIDED if self.realisable is None else Status.ANSWERED

    def certificate(self) -> bytes:
        return write_certificate(self.separation.proof(Deadline(PROOF_SECONDS)))

    def to_json(self) -> dict[str, Any]:
        found = self.separation
        return reading_fields(found.cls) | {
            **self.given.to_json(),
            "points": json_points(found.points),
            # One labelling can show that the points are not shattered, but never that they are.
            "shattered": False if found.conflict else None,
            "realised": int(self.realisable is True),
            "undecided": int(self.realisable is None),
            "missing": [json_labels(found.labelling, len(found.points))] if found.conflict else [],
            "realisable": self.realisable,
            "hypothesis": self.hypothesis,
            "conflict": self.conflict,
            "smallest": found.is_smallest,
            "checked": found.checked,
        }

    def document(self) -> Document:
        cls = self.separation.cls
        blocks = (
            *class_blocks(cls),
            *map(Paragraph, self.given.notes),
            *separation_blocks(self.separation),
            *[UNCHECKED] * (not self.separation.checked and self.realisable is not None),
        )
        return Document("One labelling", blocks, cls.name)


@command(
    "CLASS [SIZE=VALUE]...",
    examples=[
        'shatter halfplane --points "0,0; 1,0; 0,1; 1,1" --plot xor.png',
        'shatter interval --points "1; 2; 3" --labels 1,0,1',
    ],
    note="With labels, it decides that one labelling.",
    writes=("plot", "save"),
)
def shatter(
    *words: Word,
    points: str | Iterable[Any] | None = None,
    points_file: str | Path | None = None,
    labels: str | Iterable[Any] | None = None,
    inputs: str | Sequence[str] | None = None,
    where: str | Sequence[str] | None = None,
    timeout: float | None = None,
    **sizes: object,
) -> ShatterResult | LabellingResult:
    """Find which labellings of given points a class realises.

    >>> shatter("halfplane", points=[(0, 0), (1, 0), (0, 1), (1, 1)]).realised
    14

    Given labels, it decides that one labelling: it finds a hypothesis, or a smallest set of the
    points that rules it out.
    """
    deadline = Deadline(Measure.seconds if timeout is None else timeout)
    if isinstance(points, Iterator):  # they may be read twice
        points = list(points)

    def dimension() -> int:
        return len(given_points(points, points_file, labels).points[0])

    with deadline.enforced():
        cls = read_class_for_points(dimension, *words, inputs=inputs, where=where, **sizes)
        finite_view(cls)  # listing a large finite class is part of reading it
        given = given_points(points, points_file, labels, cls.inputs)
    found, column = given.points, given.labels
    if column is None:
        return ShatterResult(shatter_points(cls, found, deadline), given)
    return LabellingResult(separate(cls, found, column, deadline), given)
