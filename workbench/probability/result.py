"""What `prove` returns for a statement about random variables."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from workbench.algebra.numbers.arithmetic import Undefined, Unsettled
from workbench.algebra.numbers.rounding import Rounding, Value, value_of
from workbench.document.model import Block, Callout, Document, Equation, Heading
from workbench.document.prose import maths
from workbench.inequalities.proving.verdicts import ProofResult
from workbench.notation.printing import to_text
from workbench.notation.symbols import symbols
from workbench.notation.tree import Comparison, Number, Random, Term, walk
from workbench.probability import wording
from workbench.probability.deciding import Decision
from workbench.probability.statement import AlmostSurely
from workbench.probability.worlds import Counterexample
from workbench.proof.writing import rests_on, steps_json

if TYPE_CHECKING:
    from workbench.probability.simulating import Simulation

NO_FORMULA = "The declarations give no formula for this."
UNDECIDED = "Undecided: no proof was found, and no distribution for which it fails."


@dataclass(frozen=True, repr=False)
class RandomResult(ProofResult):
    decision: Decision
    simulation: "Simulation | None" = None
    estimated: Term | None = None  # if its value was asked for, and has no formula

    @property
    def _value(self) -> Term | None:
        """What a probability or a mean has been proved to equal."""
        match self.decision.statement:
            case Comparison("==", left, right) if self.proved:
                has_means = [any(isinstance(p, Random) for p in walk(x)) for x in (left, right)]
                return right if has_means == [True, False] else None
        return None

    @property
    def _worked(self) -> Value | None:
        if self._value is not None and not symbols(self._value):
            with suppress(Undefined, Unsettled):
                return value_of(self._value, {}, Rounding.NEAREST)
        return None

    @property
    def _number(self) -> float | None:
        """None too if it is beyond the range of a float."""
        if (worked := self._worked) is None:
            return None
        number = float(worked.rounded(17))
        return number if worked.number == 0 or 0 < abs(number) < math.inf else None

    @property
    def _attempt(self) -> Decision:
        return self.decision

    def _fields(self) -> dict[str, Any]:
        decision, proof = self.decision, self.decision.proof
        found = decision.counterexample
        return {
            **AlmostSurely(decision.statement, decision.model).to_json(),
            "proved": decision.proved,
            "counterexample": _counterexample_json(found) if found else None,
            "steps": steps_json(wording.shown_steps(proof)) if proof else [],
            "assumes": list(proof.assumes) if proof else [],
            "formula": self._value and to_text(self._value),
            "value": self._number,
            **({"simulation": self.simulation.to_json()} if self.simulation else {}),
        }

    def document(self) -> Document:
        return Document("", tuple(self._blocks()))

    def _blocks(self) -> Iterator[Block]:
        decision = self.decision
        yield Equation(maths(self.estimated or decision.statement))
        yield from wording.model_blocks(decision.model, decision.statement)
        if decision.proof:
            worked = None if isinstance(self._value, Number) else self._worked
            about = "about " if worked and worked.is_rounded(6) else ""
            yield Callout(
                f"Proved. The value is {about}{worked.rounded(6)}." if worked else "Proved."
            )
            yield Heading("Proof", 2)
            yield from wording.proof_blocks(decision.proof)
            yield rests_on(decision.proof)
        elif decision.counterexample:
            yield Callout("False.", "caution")
            yield from wording.counterexample_blocks(decision.counterexample)
        else:
            yield Callout(NO_FORMULA if self.estimated else UNDECIDED, "caution")
        yield from self.simulation.blocks() if self.simulation else ()


def _counterexample_json(found: Counterexample) -> dict[str, Any]:
    fields: dict[str, Any] = {name: to_text(value) for name, value in found.point.items()}
    if found.world:
        fields["distribution"] = [
            {"probability": str(each.chance), "values": {n: str(v) for n, v in each.values.items()}}
            for each in found.world.outcomes
        ]
    return fields
