"""One measure of one class. A subclass finds the bracket, and may add to the words and the JSON."""

import math
from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from workbench.capacity.measure.bracket import Bracket, Goal
from workbench.capacity.measure.claims import Claim, Verdict, claim_status
from workbench.capacity.measure.fields import json_end, reading_fields
from workbench.capacity.measure.figure import sweep_figure
from workbench.capacity.measure.wording import (
    answer_block,
    claim_block,
    grounds_table,
    method,
    sweep_table,
)
from workbench.classes.wording import class_blocks, degeneracy_blocks
from workbench.deadline import Deadline
from workbench.document.model import Block, Bullets, Document, Heading
from workbench.document.result import Result, Status
from workbench.proof.certificates import write_certificate
from workbench.proof.kernel import Proof

if TYPE_CHECKING:
    from workbench.capacity.measure.sized_result import EverySizeResult

B = TypeVar("B", bound=Bracket)


@dataclass(frozen=True, repr=False)
class Measure(Result, Generic[B]):
    bracket: B
    claim: Claim | None = None
    letter: str = "m"  # what the user calls the number of points

    noun: ClassVar[str]  # as in the middle of a sentence: "teaching dimension"
    key: ClassVar[str] = ""  # what its statements call it, if not by its noun
    seconds: ClassVar[float] = 30  # the time limit, unless one is given
    most_points: ClassVar[int] = 0  # the greatest m, for a measure that is taken on m points

    @classmethod
    @abstractmethod
    def find(cls, hypotheses: Any, goal: Goal) -> B:
        """The bounds that can be proved by the deadline."""

    @classmethod
    def for_every_size(
        cls, hypotheses: Any, m: str | None, deadline: Deadline
    ) -> Iterable[Proof[Any]]:
        """Proofs of `ForEverySize` bounds. `m` names the number of points, if there is one."""
        return ()

    @classmethod
    def completed(cls, result: "EverySizeResult", deadline: Deadline) -> "EverySizeResult":
        """The answer for every size, with anything that this measure adds to it."""
        return result

    @classmethod
    def deadline(cls, timeout: float | None) -> Deadline:
        return Deadline(cls.seconds if timeout is None else timeout)

    @property
    def lower(self) -> float:
        """A whole number, or math.inf."""
        return self.bracket.lower

    @property
    def upper(self) -> float | None:
        """A whole number, math.inf, or None if no bound was proved."""
        return self.bracket.upper

    @property
    def inputs(self) -> list[str]:
        return reading_fields(self.bracket.cls)["inputs"]

    @property
    def parameters(self) -> list[str]:
        return reading_fields(self.bracket.cls)["parameters"]

    @property
    def verdict(self) -> Verdict | None:
        return self.claim.verdict(self.lower, self.upper) if self.claim else None

    @property
    def status(self) -> Status:
        return claim_status(self.verdict, self.bracket.settled)

    def certificate(self) -> bytes:
        return write_certificate(
            self.bracket.proof if self.lower or self.upper is not None else None
        )

    def to_json(self) -> dict[str, Any]:
        found = self.bracket
        return reading_fields(found.cls) | {
            "lower": json_end(self.lower),
            "upper": json_end(self.upper),
            "method": method(found.above),
            "verdict": self.verdict,
            "tried": [] if found.settled else list(found.tried),
        }

    def document(self) -> Document:
        blocks = *class_blocks(self.bracket.cls), *self.claim_blocks(), *self.blocks()
        return Document(self.title(), blocks, self.bracket.cls.name)

    @classmethod
    def title(cls) -> str:
        return cls.noun[0].upper() + cls.noun[1:]

    def claim_blocks(self) -> tuple[Block, ...]:
        if not self.claim:
            return ()
        return (claim_block(self.claim, self.lower, self.upper, *self.refutations(), self.scope()),)

    def scope(self) -> str:
        """Where a claim was judged, if that is not everywhere: "m = 4"."""
        return ""

    def refutations(self) -> tuple[str, str]:
        """Why a claim is too low, and why one is too high."""
        least = "infinite" if self.lower == math.inf else f"at least {self.lower:,}"
        return f"the {self.noun} is {least}", f"the {self.noun} is at most {self.upper or 0:,}"

    def blocks(self) -> tuple[Block, ...]:
        """The answer, both arguments, and what they rest on."""
        found = self.bracket
        blocks = [answer_block(self.noun, found), *degeneracy_blocks(found.cls)]
        if found.lower:
            least = "No limit" if found.lower == math.inf else f"At least {found.lower:,}"
            blocks += Heading(least), *self.lower_blocks()
        if found.above:
            blocks += Heading(f"At most {found.upper:,}"), *self.upper_blocks()
        blocks += self.further_blocks()
        if found.tried and not found.settled:
            blocks += Heading("What was tried"), Bullets(found.tried)
        if found.lower or found.above:
            blocks += Heading("What this rests on"), grounds_table(found.proof)
        return tuple(blocks)

    def lower_blocks(self) -> tuple[Block, ...]:
        proof = self.bracket.below
        return proof.rule.show(proof.conclusion) if proof else ()

    def upper_blocks(self) -> tuple[Block, ...]:
        proof = self.bracket.above
        return proof.rule.show(proof.conclusion) if proof else ()

    def further_blocks(self) -> tuple[Block, ...]:
        return ()

    @classmethod
    def sweep_blocks(cls, size: str, rows: dict[int, B]) -> tuple[Block, Block]:
        """A table of the measure against a size, and its figure."""
        return sweep_table(cls.title(), size, rows), sweep_figure(cls.noun, size, rows)
