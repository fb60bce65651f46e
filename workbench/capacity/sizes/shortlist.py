"""The proofs that are worth keeping, judged by their values at some sizes."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from workbench.capacity.sizes.comparing import Sampled
from workbench.capacity.sizes.ranges import values_at
from workbench.capacity.sizes.statement import ForEverySize
from workbench.deadline import Deadline
from workbench.errors import TimeUp
from workbench.proof.kernel import Proof, Rejected, Rule

RULE_SECONDS = 8.0


def first_proof(
    rules: Iterable[Rule[ForEverySize]], deadline: Deadline, most: int = 16
) -> list[Proof[ForEverySize]]:
    """By the first that is accepted of at most so many rules. Empty if none is."""
    for rule in islice(rules, most):
        with suppress(Rejected, TimeUp):
            return [Proof(rule, deadline.within(RULE_SECONDS))]
        deadline.check()
    return []


class Shortlist:
    """Dropping a proof can only weaken the answer, and it spares the solver a hard comparison."""

    def __init__(self, question: ForEverySize, deadline: Deadline) -> None:
        self.deadline, self._sampled = deadline, Sampled(question, deadline)
        self._kept: dict[Proof[ForEverySize], tuple[list[float], list[float]]] = {}

    def offer(self, rules: Iterable[Rule[ForEverySize]], *, first_only: bool = False) -> None:
        """Try rules until the bounds meet, or until one is accepted if that is enough."""
        for rule in () if self.settled else rules:
            self.deadline.check()
            with suppress(Rejected, TimeUp):
                proof = Proof(rule, self.deadline.within(RULE_SECONDS))
                known, small = proof.conclusion, self._sampled.small
                self._kept[proof] = values_at(known.lower, small), values_at(known.upper, small)
                if first_only or self.settled:
                    return

    @property
    def settled(self) -> bool:
        lower, upper = self._best(self._kept)
        return bool(lower) and lower == upper

    def proofs(self) -> list[Proof[ForEverySize]]:
        """Those that the others cannot replace. Of two equal ones, the earlier stays."""
        kept = list(self._kept)
        for proof in kept[::-1]:
            if self._best(others := [p for p in kept if p is not proof]) == self._best(kept):
                kept = others
        return kept

    def _best(self, proofs: Iterable[Proof[ForEverySize]]) -> tuple[list[float], list[float]]:
        ends = [self._kept[proof] for proof in proofs]
        lowers, uppers = (zip(*(end[side] for end in ends), strict=True) for side in (0, 1))
        return [*map(max, lowers)], [*map(min, uppers)]
