"""The measures that a study sets beside a class's size or VC dimension."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from workbench.algebra.numbers.rounding import Rounding, Value
from workbench.capacity.measure.bracket import Bracket, Goal
from workbench.capacity.measure.fields import json_end
from workbench.capacity.statements import bounds_text
from workbench.classes.finite_formula import finite_view
from workbench.classes.kinds import HypothesisClass
from workbench.deadline import Deadline
from workbench.document.model import Block, Bullets, Code, Heading, Strong, Text
from workbench.errors import TimeUp

SECONDS = 0.3  # for each dimension, since they are asides
MOST_LISTED = 128  # points. With more, listing the class would leave no time to search it


@dataclass(frozen=True)
class AtSize:
    """On m points the Rademacher complexity is at most `upper`, and so the gap at most `gap`."""

    m: int
    upper: Fraction
    gap: Fraction


@dataclass(frozen=True)
class Measures:
    """Each is None if nothing was proved about it."""

    littlestone: Bracket | None = None
    teaching: Bracket | None = None
    rademacher: AtSize | None = None

    def to_json(self) -> dict[str, Any]:
        dimensions = {"littlestone": self.littlestone, "teaching": self.teaching}
        at = self.rademacher
        return {
            name: found and {"lower": json_end(found.lower), "upper": json_end(found.upper)}
            for name, found in dimensions.items()
        } | {"rademacher": at and {"m": at.m, "upper": float(at.upper), "gap": float(at.gap)}}

    def blocks(self) -> tuple[Block, ...]:
        remarks = tuple(self._remarks())
        return (Heading("Other measures of the class"), Bullets(remarks)) if remarks else ()

    def _remarks(self) -> Iterator[Text]:
        if found := self.littlestone:
            meaning = "the best online learner makes that many mistakes"
            if found.lower == math.inf:
                meaning = "every online learner can be made to err in every round"
            yield _dimension("Littlestone", found, f"If an adversary chooses the points, {meaning}")
        if found := self.teaching:
            meaning = "A teacher needs that many examples to single out the hardest target"
            yield _dimension("Teaching", found, meaning)
        if at := self.rademacher:
            most, gap = (Value(x, rounding=Rounding.UP).rounded(3) for x in (at.upper, at.gap))
            use = (
                f"So even if no hypothesis fits {'them' if at.m > 1 else 'it'}, true error exceeds "
                f"training error by at most {gap}, with the same confidence."
                if at.gap < 1
                else "That is too large to limit the gap between true and training error."
            )
            size = f"{at.m:,} example{'s' * (at.m > 1)}"
            yield (
                Strong("Rademacher complexity"),
                f": at most {most} on {size}, by Massart's lemma. {use}",
            )


def _dimension(name: str, found: Bracket, meaning: str) -> Text:
    more = "shows why." if found.settled else "searches for longer."
    value = bounds_text(found.lower, found.upper)
    return Strong(f"{name} dimension"), f": {value}. {meaning}. ", Code(name.lower()), f" {more}"


def other_measures(
    cls: HypothesisClass, deadline: Deadline, rademacher: AtSize | None = None
) -> Measures:
    from workbench.capacity.littlestone.search import littlestone
    from workbench.capacity.teaching.command import TeachingResult

    mistakes = lessons = None
    with suppress(TimeUp):
        deadline.check()
        may_list = not (finite := finite_view(cls)) or finite.domain_size <= MOST_LISTED
        mistakes = littlestone(cls, Goal(deadline.within(SECONDS), is_alone=False), may_list)
        if mistakes.listing and mistakes.settled:  # A larger class would only use up the time.
            lessons = TeachingResult.find(cls, Goal(deadline.within(SECONDS), is_alone=False))
    return Measures(_if_proved(mistakes), _if_proved(lessons), rademacher)


def _if_proved(found: Bracket | None) -> Bracket | None:
    return found if found and (found.lower or found.upper is not None) else None
