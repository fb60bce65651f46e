"""What a search found, as a proof: the steps of a formula, or a set of solutions."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from workbench.algebra.signs import Context
from workbench.bounds.problem import Problem
from workbench.bounds.rules import ReadOff, SignChart, Solved
from workbench.deadline import Deadline
from workbench.errors import TimeUp
from workbench.inequalities.implication.facts import given_of
from workbench.inequalities.rearranging.moves import Stuck, take_logs
from workbench.inequalities.rearranging.rules.steps import Chain, Follows, Step
from workbench.inequalities.sign_chart.checking import Stretch
from workbench.inequalities.sign_chart.regions import Piece, Region
from workbench.notation.symbols import Domain
from workbench.proof.kernel import Contradicted, Proof, Rejected

# Bisection takes about a millisecond. Where the two sides touch, it cannot finish.
CHART_SECONDS = 1.0
JUST_PAST = 1 + Fraction(1, 2**45)


def confirmed(steps: Sequence[Step], context: Context, deadline: Deadline) -> Proof[Follows]:
    """Raises Rejected at the first step that cannot be confirmed."""
    given, proofs = given_of(context, steps[0].before), []
    for step in steps:
        proofs.append(Proof(replace(step, given=given), deadline))
        given = proofs[-1].conclusion.given
    return Proof(Chain(tuple(proofs)), deadline)


@dataclass(frozen=True)
class Finding:
    """The solution set that a search found where the bound is valid, for the rules to confirm."""

    problem: Problem
    unknown: str
    valid: Domain
    region: Region

    def proof(self, steps: Sequence[Step], deadline: Deadline) -> Proof[Solved] | None:
        """Bisection comes first, as it needs no sympy. Raises Contradicted if the set is wrong."""
        return (
            self._charted(deadline)
            or self.read_off(steps, deadline)
            or self._charted(deadline, in_logs=True)
        )

    def read_off(self, steps: Sequence[Step], deadline: Deadline) -> Proof[Solved] | None:
        """From the formula that these steps lead to."""
        domain = self.valid if self._threshold is None else _up_to(self.valid, None)
        with suppress(Rejected):
            chain = self._chain(steps, domain, deadline) if steps else None
            proof = Proof(ReadOff(*self._question, domain, chain), deadline)
            if _is_same(proof.conclusion.region, self.region, domain):
                return proof
        return None

    def _charted(self, deadline: Deadline, in_logs: bool = False) -> Proof[Solved] | None:
        domain, past = self.valid, self._threshold
        try:
            if past is not None:  # Farther on, the bound may have no value.
                domain = _up_to(domain, past * JUST_PAST if isinstance(past, Fraction) else None)
            pieces = _stretches(self.region.pieces, domain)
            gaps = _stretches(self.region.gaps, domain)
            chain = None
            if in_logs:
                context = self.problem.context.restricted(self.unknown, domain)
                chain = self._chain([take_logs(self.problem.statement, context)], domain, deadline)
            rule = SignChart(*self._question, domain, chain, pieces, gaps)
            return Proof(rule, deadline.within(CHART_SECONDS))
        except Contradicted:
            if past is None:
                raise
        except (Rejected, Stuck, TimeUp):
            deadline.check()
        return None

    def _chain(self, steps: Sequence[Step], domain: Domain, deadline: Deadline) -> Proof[Follows]:
        return confirmed(steps, self.problem.context.restricted(self.unknown, domain), deadline)

    @property
    def _question(self) -> tuple[Any, str, Any]:
        return self.problem.statement, self.unknown, tuple(self.problem.values.items())

    @property
    def _threshold(self) -> Any:
        """Where a vacuous bound on a probability starts or stops holding, which is past 1."""
        if not self.problem.is_probability(self.unknown) or self.valid.high != 1:
            return None
        for piece in self.region.pieces:
            if piece.low and piece.low.is_at_least(1):
                return piece.low.number
            if piece.high and piece.high.exceeds(1):
                return piece.high.number
        return None


def _up_to(domain: Domain, high: Fraction | None) -> Domain:
    return replace(domain, high=high, high_open=False)


def _stretches(pieces: Sequence[Piece], domain: Domain) -> tuple[Stretch, ...]:
    found = (Stretch.of(piece, domain.whole) for piece in pieces)
    return tuple(replace(each, values=each.values.within(domain)) for each in found)


def _is_same(proved: Region, found: Region, domain: Domain) -> bool:
    """To 15 digits. The search may have followed a piece past the end of the domain."""
    if found.gaps or len(proved.pieces) != len(found.pieces):
        return False
    for one, other in zip(proved.pieces, found.pieces, strict=True):
        high = other.high or Piece.of(domain).high
        for end, claimed in (one.low, other.low), (one.high, high):
            if not (end.is_close_to(claimed) if end and claimed else end is claimed):
                return False
    return True
