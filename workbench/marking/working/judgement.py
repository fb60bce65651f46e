"""What the checker says of a line."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from workbench.algebra.numbers.rounding import Value
from workbench.notation.tree import Comparison, Node, Term


class Verdict(StrEnum):
    EQUIVALENT = "equivalent"
    SUFFICIENT = "sufficient"  # it implies the line before
    FOLLOWS = "follows"  # the line before implies it, and the working runs forwards
    ROUNDED = "rounded"  # neither is exactly so, but its decimals are right to the digits given
    TRUE = "true"  # a side calculation, which holds throughout
    WRONG = "wrong"
    UNDECIDED = "undecided"

    @property
    def accepted(self) -> bool:
        return self not in (Verdict.WRONG, Verdict.UNDECIDED)


@dataclass(frozen=True)
class Remark:
    name: str
    sentence: str  # with $maths$, and with {fields}
    fields: Mapping[str, Node | str] = field(default_factory=dict)


LOOSE = Remark("not-tight", "It is valid, but not as tight as the bound.")


@dataclass(frozen=True)
class Trial:
    """A comparison with numbers put in."""

    claim: Comparison
    is_new: bool  # it is part of the line that was judged, and not of the one before
    holds: bool
    sides: tuple[Value, Value] | None  # None if they are out of reach


@dataclass(frozen=True)
class Judgement:
    """A wrong line comes with a point at which one line holds and the other fails.

    So may a sufficient one, to show that it is not equivalent.
    """

    verdict: Verdict
    point: Mapping[str, Term] | None = None
    trials: tuple[Trial, ...] = ()
    remark: Remark | None = None
    aside: bool = False  # it is no link in the chain: the next line answers to the one before
