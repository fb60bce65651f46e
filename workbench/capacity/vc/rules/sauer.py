"""From the VC dimension to the growth function, at one number of points."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from workbench.capacity.counts import require_size, sauer, sauer_blocks
from workbench.capacity.labellings.rules import Shattered, realised
from workbench.capacity.reasons import Reasoned
from workbench.capacity.statements import GROWTH, VC, Capacity
from workbench.capacity.vc.rules.theorems.alternation import SignChanges
from workbench.classes.finite_formula import finite_view
from workbench.deadline import Deadline
from workbench.document.model import Block
from workbench.proof.kernel import Basis, Proof, require


@dataclass(frozen=True)
class Sauer(Reasoned[Capacity]):
    """Bounds on the VC dimension give bounds on the labellings of m points."""

    name, basis = "growth/sauer", Basis.THEOREM
    quotes, citation = "Sauer's lemma", "Sauer, 1972"
    reason = "A shattered set has every labelling, and Sauer's lemma limits any larger set."
    dimension: Proof[Capacity]
    m: int

    def conclude(self, deadline: Deadline) -> Capacity:
        known = self.dimension.of(Capacity)
        require(known.measure == VC, "The premise is not about the VC dimension.")
        require_size(self.m)
        least = 2 ** int(min(self.m, known.lower))
        return Capacity(known.cls, GROWTH, least, sauer(known.upper, self._distinct()), self.m)

    def show(self, conclusion: Capacity) -> tuple[Block, ...]:
        return sauer_blocks(self.dimension.conclusion.upper, self._distinct())

    def _distinct(self) -> int:
        finite = finite_view(self.dimension.conclusion.cls)
        return min(self.m, finite.domain_size) if finite else self.m

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Sauer"]:
        lower = Proof(Shattered(realised("interval", "1; 2")))
        bounds = lower, Proof(SignChanges(lower.conclusion.cls, "whole"))
        yield from (cls(bound, m) for bound in bounds for m in (0, 1, 4))
        yield cls(Proof(cls(bounds[1], 1)), 3)
