"""Check a lower bound that a user has written: their points, and their rule for the parameters.

for j in 0..d
x_i = 1[i == j]
w_i = y_i
b = y_0/2
"""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from workbench.algebra.numbers.arithmetic import Unsettled
from workbench.algebra.numbers.constants import constant
from workbench.algebra.terms import number
from workbench.capacity.measure.fields import (
    json_hypothesis,
    json_labels,
    json_points,
)
from workbench.capacity.race import portion
from workbench.capacity.sizes.comparing import QUERY_SECONDS, Sampled, share
from workbench.capacity.sizes.ranges import at_least
from workbench.capacity.sizes.statement import ForEverySize, Sizes, sizes_text
from workbench.capacity.vc.construction_words import construction_given
from workbench.capacity.vc.proof_text import read_proof
from workbench.capacity.vc.rules.sized.construction import Construction
from workbench.capacity.vc.trial import Fault, Trial
from workbench.classes.kinds import AnyClass, SizedClass
from workbench.classes.sizes import as_sized, with_sizes
from workbench.classes.wording import class_blocks, labels_text, point_text, values_text
from workbench.deadline import Deadline
from workbench.document.model import Block, Callout, Document, Strong, Text
from workbench.document.prose import say
from workbench.document.result import Result, Status
from workbench.errors import TimeUp
from workbench.notation.printing import to_text
from workbench.notation.tree import names
from workbench.proof.certificates import write_certificate
from workbench.proof.kernel import Proof, Rejected
from workbench.solver.answers import Answer, TooComplex

SIZES_TRIED = 12
MOST_POINTS_TRIED = 16
FARTHEST = 20_000
LABELS_SHOWN = 24
ONE_ARRANGEMENT = (
    "One arrangement that is not shattered gives no upper bound. The VC dimension asks whether "
    "some set of that size is shattered, so an upper bound must rule out every set. Three points "
    "on a line are not shattered by half-planes, and yet their VC dimension is 3."
)


@dataclass(frozen=True, repr=False)
class OwnProofResult(Result):
    cls: SizedClass
    rule: Construction | None
    proof: Proof[ForEverySize] | None = None
    fault: Fault | None = None
    has_slip: bool = False  # One arrangement was offered as an upper bound.

    @property
    def valid(self) -> bool | None:
        """None if the proof was neither confirmed nor seen to fail."""
        return False if self.fault or self.has_slip else True if self.proof else None

    @property
    def lower(self) -> str | None:
        """What the construction proves, as a formula in the sizes."""
        return to_text(self.proof.conclusion.lower) if self.proof else None

    @property
    def counterexample(self) -> dict[str, Any] | None:
        """The sizes, the labels, the parameters and, if one is at fault, the point."""
        if not (self.fault and self.rule):
            return None
        trial, place = Trial(self.rule, self.fault.sizes), self.fault.place
        return {
            "sizes": dict(trial.sizes),
            "labels": json_labels(self.fault.labelling, len(trial.indices)),
            "hypothesis": json_hypothesis(trial.hypothesis(self.fault.labelling)),
            "index": None if place is None else list(trial.indices[place]),
            "point": None if place is None else json_points([trial.point(place)])[0],
        }

    @property
    def status(self) -> Status:
        return Status.of(self.valid)

    def certificate(self) -> bytes:
        return write_certificate(self.proof)

    def to_json(self) -> dict[str, Any]:
        return {
            "class": self.cls.name,
            "valid": self.valid,
            "lower": self.lower,
            "counterexample": self.counterexample,
            "slip": "one-arrangement" if self.has_slip else None,
        }

    def document(self) -> Document:
        blocks: list[Block] = [*class_blocks(self.cls)]
        if self.rule:
            blocks += *construction_given(self.rule), self._verdict(self.rule)
        if self.has_slip:
            blocks.append(
                Callout((Strong("Not an upper bound"), f". {ONE_ARRANGEMENT}"), "caution")
            )
        return Document("Your proof", tuple(blocks), self.cls.name)

    def _verdict(self, rule: Construction) -> Block:
        if self.proof:
            shown = self.proof.conclusion.describe()
            return Callout((Strong("Your construction works"), ": ", shown, "."))
        if self.fault:
            return Callout(
                (Strong("Your construction fails"), ". ", _fault_text(rule, self.fault)), "caution"
            )
        text = ". No failure was found, but the solver could not confirm it for every size."
        return Callout((Strong("Undecided"), text), "caution")


def _fault_text(rule: Construction, fault: Fault) -> Text:
    trial, place = Trial(rule, fault.sizes), fault.place
    size = len(trial.indices)
    opening = ("Take ", sizes_text(fault.sizes), ". ") if fault.sizes else ""
    point: Text = ""
    if place is not None:
        indices = {each.index: trial.at(place)[each.index] for each in rule.over}
        coordinates = trial.point(place)
        shown = (
            (", which is ", point_text(coordinates), ",")
            if len(coordinates) <= LABELS_SHOWN
            else ""
        )
        point = "point with ", sizes_text(indices), shown
    if fault.is_outside:
        return opening, "The ", point, " is not in the domain."
    labels: Text = (
        "(",
        labels_text(fault.labelling, min(size, LABELS_SHOWN)),
        " …" * (size > LABELS_SHOWN),
        ")",
    )
    given = say(
        "For the labels {labels}, your rule gives {values}. ",
        labels=labels,
        values=values_text(trial.hypothesis(fault.labelling)),
    )
    if place is None:
        return opening, given, "The class does not allow these parameters."
    wanted, got = ("negative", "positive")[:: -1 if fault.labelling >> place & 1 else 1]
    return (
        opening,
        given,
        "The ",
        point,
        f" should be {wanted}, but this hypothesis makes it {got}.",
    )


def _in_general_form(cls: AnyClass) -> SizedClass:
    """One size of a family keeps the family's indexed names."""
    if general := getattr(cls, "general", None):
        fixed = with_sizes(general[0], {size: number(value) for size, value in general[1].items()})
        return replace(fixed, name=cls.name)
    return as_sized(cls)


def check_own_proof(given: AnyClass, text: str, deadline: Deadline) -> OwnProofResult:
    cls = _in_general_form(given)
    rule, has_slip = read_proof(cls, text)
    proof = fault = None
    if rule:
        sampled = Sampled(ForEverySize(cls), deadline)
        first, *later = (Trial(rule, sizes) for sizes in sampled.small[:SIZES_TRIED])
        later = [trial for trial in later if len(trial.indices) <= MOST_POINTS_TRIED]
        with contextlib.suppress(TimeUp), deadline.enforced():
            if not (fault := _first_fault([first, *later[:1]], deadline)):
                with contextlib.suppress(Rejected, TimeUp):
                    proof = Proof(rule, portion(deadline, 1 / 4))
            if not (fault or proof):
                fault = _first_fault(later[1:4], deadline) or _far_fault(rule, sampled, deadline)
                fault = fault or _first_fault(later[4:], deadline)
    return OwnProofResult(cls, rule, proof, fault, has_slip)


def _first_fault(trials: Sequence[Trial], deadline: Deadline) -> Fault | None:
    with contextlib.suppress(Unsettled):
        return next(filter(None, (trial.fault(deadline) for trial in trials)), None)
    return None


def _far_fault(rule: Construction, sampled: Sampled, deadline: Deadline) -> Fault | None:
    """Each of the solver's doubts names sizes and a point, and the construction is tried there."""
    sizes = rule.sized.sizes
    with contextlib.suppress(TooComplex, Unsettled, Rejected):
        doubts = (_smallest(rule, n, sampled, deadline) for n, _ in enumerate(rule.doubts()))
        for own in sorted(filter(None, doubts), key=lambda own: sum(own[size] for size in sizes)):
            trial = Trial(rule, {size: own[size] for size in sizes})
            point = tuple(own.get(each.index) for each in rule.over)
            places = [place for place, index in enumerate(trial.indices) if index == point]
            if fault := trial.fault(deadline, places):
                return fault
    return None


def _smallest(rule: Construction, doubt: int, sampled: Sampled, deadline: Deadline) -> Sizes | None:
    sizes, best, low, high = rule.sized.sizes, None, 0, FARTHEST + 1
    while low < high:
        _, logic, point = list(rule.doubts())[doubt]
        most = (low + high) // 2 if best else FARTHEST
        logic.assume(at_least(number(most), sampled.total))
        wanted = {size: size for size in sizes} | {i: names(name)[0] for i, name in point.items()}
        reply = logic.solve(share(deadline, QUERY_SECONDS), list(wanted.values()))
        if reply.answer is Answer.SAT:
            best = {own: int(constant(reply.model[name]) or 0) for own, name in wanted.items()}
            high = sum(best[size] for size in sizes)
        else:
            low = most + 1
    return best
