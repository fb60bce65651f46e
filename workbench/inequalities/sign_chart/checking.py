"""Checking a solution set that has been claimed, with no part of the search that found it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from workbench.algebra.calculus import is_zero
from workbench.algebra.intervals.boxes import exception
from workbench.algebra.numbers.arithmetic import Unsettled
from workbench.algebra.numbers.evaluation import sign
from workbench.algebra.signs import Context
from workbench.deadline import Deadline
from workbench.inequalities.sign_chart.regions import Piece
from workbench.notation.definitions import has_jumps
from workbench.notation.symbols import Domain
from workbench.notation.tree import ANY_SIGN, RELATIONS, SIGNS, Comparison, Operation, Relation
from workbench.proof.kernel import Contradicted, Rejected, require

SLACK = Fraction(1, 10**15)  # the share by which an end that is not exact may err


@dataclass(frozen=True)
class Stretch:
    """A piece of a solution set, as a certificate stores it."""

    values: Domain
    low_exact: bool = True
    high_exact: bool = True

    @staticmethod
    def of(piece: Piece, whole: bool) -> "Stretch":
        low, high = (end is None or end.exact for end in (piece.low, piece.high))
        is_short = all(isinstance(end.number, Fraction) for end in (piece.low, piece.high) if end)
        require(is_short, "An end is too large to write out.")
        return Stretch(piece.as_domain(whole), low, high)

    @property
    def piece(self) -> Piece:
        piece = Piece.of(self.values)
        low = piece.low and replace(piece.low, exact=self.low_exact)
        return replace(
            piece, low=low, high=piece.high and replace(piece.high, exact=self.high_exact)
        )

    @property
    def widened(self) -> Domain:
        """An interval that holds the true ends."""
        low, high = self.values.low, self.values.high
        low = low and low - abs(low) * SLACK * (not self.low_exact)
        high = high and high + abs(high) * SLACK * (not self.high_exact)
        return replace(self.values, low=low, high=high)


def check_solution_set(
    claim: Comparison,
    name: str,
    domain: Domain,
    pieces: Sequence[Stretch],
    gaps: Sequence[Stretch],
    deadline: Deadline,
) -> None:
    """Raises Rejected unless it holds on the pieces, and fails everywhere else but in the gaps."""
    try:
        for piece in pieces:
            values = piece.values
            is_inside = not values.is_empty and values.within(domain) == values
            require(is_inside, f"A piece lies outside the domain of {name}.")
            require(_holds(claim, name, piece, deadline), "It may fail on a piece of the solution.")
        for rest in _outside(domain, [each.widened for each in (*pieces, *gaps)]):
            require(_fails(claim, name, rest, deadline), "It may hold outside the solution.")
    except Unsettled:
        raise Rejected("Interval arithmetic does not confirm the solution.") from None


def _outside(domain: Domain, taken: Sequence[Domain]) -> list[Domain]:
    rest, ahead = [], domain
    for each in sorted(taken, key=lambda d: (d.low is not None, d.low or 0, d.low_open)):
        if each.low is not None:
            rest.append(ahead.within(Domain(None, each.low, high_open=not each.low_open)))
        if each.high is None:
            break
        ahead = ahead.within(Domain(each.high, None, not each.high_open))
    else:
        rest.append(ahead)
    return [part for part in rest if not part.is_empty]


def _holds(claim: Comparison, name: str, piece: Stretch, deadline: Deadline) -> bool:
    gap, values = Operation("-", claim.left, claim.right), piece.widened
    near = Context({name: values})
    if piece.piece.is_point and values.low != values.high and claim.relation != "==":
        return False  # The sides touch, at a point that the piece only comes near.
    if claim.relation != "==":
        try:
            if exception(claim, {name: piece.values}, deadline) is not None:
                raise Contradicted("It fails on a piece of the solution.")
            return True
        except Unsettled:  # as when the two sides are equal throughout
            if 0 in SIGNS[claim.relation] and near.is_defined(gap) and is_zero(gap, near):
                return True
            raise
    if not near.is_defined(gap) and values.low != values.high:
        return False
    if not piece.piece.is_point:
        return is_zero(gap, near)
    # A continuous term that changes sign has a root between the two ends.
    signs = {sign(gap, {name: end}) for end in (values.low, values.high)}
    return signs == {0} or (signs == {-1, 1} and not has_jumps(gap) and not values.whole)


def _fails(claim: Comparison, name: str, values: Domain, deadline: Deadline) -> bool:
    opposite = RELATIONS[ANY_SIGN - SIGNS[claim.relation]]
    ways: list[Relation] = ["<", ">"] if opposite == "!=" else [opposite]
    for way in ways:
        try:
            denial = replace(claim, relation=way)
            if exception(denial, {name: values}, deadline, where_defined=True) is None:
                return True
            if way == opposite:
                raise Contradicted("It holds outside the solution.")
        except Unsettled:
            gap = Operation("-", claim.left, claim.right)
            if 0 in SIGNS[way] and is_zero(gap, Context({name: values})):
                return True
    return False
