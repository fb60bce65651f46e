"""What every theorem has in common."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import partial
from random import Random

from workbench.capacity.counts import sauer, sauer_blocks
from workbench.capacity.reading.view import View
from workbench.capacity.vc.rules.upper import Bound, UpperRule
from workbench.proof.kernel import Basis


class Theorem(UpperRule):
    """It needs no evidence but the formula, and raises NotApplicable if that has another shape."""

    basis = Basis.THEOREM

    @abstractmethod
    def dimension(self, view: View) -> Bound: ...

    def labellings(self, view: View, m: int) -> Bound | None:
        """A count that may be smaller than Sauer's."""
        return None

    def bound(self, view: View) -> Bound:
        dimension = self.dimension(view)
        if self.m is None:
            return dimension
        most, own = sauer(dimension.value, self.m), self.labellings(view, self.m)
        if own and own.value < most:
            return own
        return Bound(most, partial(sauer_blocks, dimension.value, self.m))

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Theorem"]:
        return (cls(*each, m=m) for each in cls.viewed_examples() for m in (4, None))
