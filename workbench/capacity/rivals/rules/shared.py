"""What the arguments from above and from below share."""

from dataclasses import dataclass, replace
from typing import Any

from workbench.capacity.premises import as_concluded
from workbench.capacity.sizes.statement import SizedRule
from workbench.classes.kinds import SizedClass
from workbench.deadline import Deadline
from workbench.proof.kernel import Basis, require

TEACHING, CONSISTENT = "teaching dimension", "worst case of a consistent learner"


@dataclass(frozen=True)
class OnFormula(SizedRule):
    """For a formula with sizes or without. With none, the bounds are plain numbers."""

    basis, needs_sizes = Basis.SOLVER, False

    def check(self, deadline: Deadline) -> Any:
        known = super().check(deadline)
        is_taken = isinstance(self.cls, SizedClass) or known.measure == TEACHING
        require(is_taken, "Only the teaching dimension is taken without sizes.")
        return as_concluded(replace(known, cls=self.cls))
