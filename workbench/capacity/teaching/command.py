"""Find how many examples a teacher needs to single out any target."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from workbench.capacity.count.listing import examples_text
from workbench.capacity.count.search import list_functions
from workbench.capacity.measure.asking import Answer, ask
from workbench.capacity.measure.base import Measure
from workbench.capacity.measure.bracket import Bracket, Goal
from workbench.capacity.measure.fields import json_hypothesis, json_points
from workbench.capacity.race import Race
from workbench.capacity.rivals.search import teaching_bounds
from workbench.capacity.statements import bounds_text
from workbench.capacity.teaching.figure import sizes_figure
from workbench.capacity.teaching.queries import label_queries
from workbench.capacity.teaching.rules import TEACHING, HardTarget
from workbench.capacity.teaching.search import Teacher
from workbench.classes.kinds import FiniteClass, FormulaClass, HypothesisClass
from workbench.classes.reading import Word
from workbench.classes.wording import ROWS_SHOWN, hypothesis_text
from workbench.deadline import Deadline
from workbench.document.model import Block, Heading, Paragraph, Table, Text
from workbench.document.usage import command
from workbench.errors import InputError, TimeUp
from workbench.notation.clauses import Clauses
from workbench.proof.kernel import Proof

SHRINKING_SECONDS = 2.0  # for the sets that cannot change the dimension
MOST_QUERIED_CELLS = 10**6
OPENING = "A teaching set is a set of examples that no other function agrees with."


@dataclass(frozen=True)
class Lessons(Bracket):
    teacher: Teacher | None  # None for a class that cannot be listed


class TeachingResult(Measure[Lessons]):
    noun = TEACHING

    @classmethod
    def find(cls, hypotheses: HypothesisClass, goal: Goal) -> Lessons:
        if not (listing := list_functions(hypotheses, goal.deadline)):
            goal.deadline.check()
            return _by_argument(hypotheses, goal.deadline)
        race, teacher = Race(goal.deadline), Teacher(listing)

        def search() -> None:
            for rule in teacher.evidence(race.deadline):
                race.offer(Proof(rule, race.deadline))

        race.run(cls.title(), search, enough=goal.enough)
        if goal.is_alone and race.settled:
            with suppress(TimeUp):
                teacher.finish(goal.deadline.within(SHRINKING_SECONDS))
        tried = ("A search for the smallest teaching set of each target: it did not finish.",)
        return Lessons(hypotheses, race.best_lower, race.best_upper, teacher, tried=tried)

    @classmethod
    def for_every_size(
        cls, hypotheses: Any, m: str | None, deadline: Deadline
    ) -> Iterable[Proof[Any]]:
        yield from teaching_bounds(hypotheses, deadline)

    @property
    def sets(self) -> list[dict[str, Any]]:
        """A teaching set for each target that the search reached, the largest first."""
        if not (teacher := self.bracket.teacher):
            return []
        listing = teacher.listing
        return [
            {
                "target": json_hypothesis(listing.hypotheses[row]),
                "points": json_points([listing.points[i] for i, _ in teacher.examples(row)]),
                "labels": [int(label) for _, label in teacher.examples(row)],
                "smallest": row in teacher.smallest,
            }
            for row in teacher.hardest_first()
        ]

    @cached_property
    def queries(self) -> tuple[int, int] | None:
        """Bounds on the labels that a learner must ask for, unless the class is large."""
        if not self.bracket.teacher:
            return None
        listing = self.bracket.teacher.listing
        is_small = len(listing.rows) * len(listing.points) <= MOST_QUERIED_CELLS
        return (
            label_queries(listing, int(self.lower))
            if is_small and len(listing.points) <= 300
            else None
        )

    def to_json(self) -> dict[str, Any]:
        queries = self.queries and {"lower": self.queries[0], "upper": self.queries[1]}
        return super().to_json() | {"sets": self.sets, "queries": queries}

    def lower_blocks(self) -> tuple[Block, ...]:
        if not self.bracket.teacher:
            return Paragraph(OPENING), *super().lower_blocks()
        listing, proof = self.bracket.teacher.listing, self.bracket.below
        assert proof and isinstance(proof.rule, HardTarget)
        row = listing.space(proof.rule.target).bit_length() - 1
        target = hypothesis_text(listing.cls, listing.hypotheses[row])
        return Paragraph((OPENING, " Take this target: ", target, ".")), *super().lower_blocks()

    def upper_blocks(self) -> tuple[Block, ...]:
        if not (teacher := self.bracket.teacher):
            return super().upper_blocks()
        listing = teacher.listing

        def cells(row: int) -> tuple[Text, ...]:
            size = f"{'' if row in teacher.smallest else 'at most '}{len(teacher.sets[row])}"
            target = hypothesis_text(listing.cls, listing.hypotheses[row])
            return target, size, examples_text(listing, teacher.examples(row))

        rows, total = teacher.hardest_first()[:ROWS_SHOWN], len(listing.rows)
        which = "each target" if len(rows) == total else f"{len(rows)} of the {total:,} targets"
        table = Table(
            ("Target", "Examples needed", "Teaching set"),
            (*map(cells, rows),),
            f"A teaching set for {which}.",
        )
        proof = self.bracket.above
        reason = Paragraph(proof.rule.explain(proof.conclusion) if proof else "")
        sizes = [len(each) for each in teacher.sets.values()]
        return reason, table, *([sizes_figure(sizes)] if len(sizes) == total else [])

    def further_blocks(self) -> tuple[Block, ...]:
        if not self.queries:
            return ()
        text = (
            "Suppose that there is no teacher, and the learner chooses which points to ask about. "
            "The number of labels that the best such learner needs, for its worst target, is "
            f"{bounds_text(*self.queries)}. That comes from a search of all strategies."
        )
        return Heading("Asking for labels"), Paragraph(text)


def _by_argument(cls: HypothesisClass, deadline: Deadline) -> Lessons:
    race = Race(deadline)
    for proof in teaching_bounds(cls, deadline) if isinstance(cls, FormulaClass) else ():
        race.offer(proof)
    if not (race.best_lower or race.best_upper):
        narrower = 'Give it a small finite domain, as in --where "x in 1..10".'
        raise InputError(
            f"{cls.name} cannot be listed, and no general argument about its teaching sets was "
            f"found. {'Try smaller sizes.' if isinstance(cls, FiniteClass) else narrower}"
        )
    tried = ("The functions cannot be listed, so only a few general arguments were tried.",)
    return Lessons(cls, race.best_lower, race.best_upper, None, tried=tried)


@command(
    "CLASS [SIZE=VALUE]...",
    examples=[
        'teaching "x >= a" --where "x in 1..7 and a in 1..8"',
        "teaching monotone-conjunctions n=1..5 --claim n",
    ],
    note="The answer is always exact for a class that is small enough to list.",
    writes=("plot", "save"),
)
def teaching(
    *words: Word,
    inputs: Clauses = None,
    where: Clauses = None,
    claim: str | float | None = None,
    timeout: float | None = None,
    **sizes: object,
) -> Answer[TeachingResult]:
    """Prove how many examples single out the hardest target: the teaching dimension.

    >>> teaching([set(), {1}, {2}, {3}]).upper
    3

    `sets` holds a teaching set for each target. `claim` and ranges are as for `vc`.
    """
    return ask(TeachingResult, words, sizes, inputs, where, claim, timeout)
