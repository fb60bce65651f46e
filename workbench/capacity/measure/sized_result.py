"""The answer to a question about every size, for any measure."""

import contextlib
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from workbench.capacity.measure.claims import Verdict, claim_status, split_claim
from workbench.capacity.measure.settling import AtOneSize, Failure, Settling, SizedClaim
from workbench.capacity.measure.wording import grounds_table
from workbench.capacity.rules.joining import Together
from workbench.capacity.sizes.comparing import Sampled
from workbench.capacity.sizes.ranges import ONE, ZERO, total
from workbench.capacity.sizes.statement import NOUNS, ForEverySize, sizes_text
from workbench.capacity.statements import VC, bounds_text
from workbench.classes.wording import class_blocks, degeneracy_blocks, formula
from workbench.deadline import Deadline
from workbench.document.model import Block, Callout, Document, Heading, Paragraph, Strong, Text
from workbench.document.prose import listed
from workbench.document.result import Result, Status
from workbench.errors import InputError, TimeUp
from workbench.notation.parser import parse_term
from workbench.notation.printing import to_text
from workbench.notation.tree import INFINITY, Call, Negative, names
from workbench.proof.certificates import write_certificate
from workbench.proof.kernel import Proof

BOUNDS = {"<=": "at most", ">=": "at least", "<": "less than", ">": "more than"}


@dataclass(frozen=True, repr=False)
class EverySizeResult(Result):
    """`lower`, `upper` and `value` are formulas in the sizes, as text that `solve` can read."""

    known: ForEverySize
    proof: Proof[ForEverySize] | None
    claim: SizedClaim | None = None
    outcome: Proof[ForEverySize] | Failure | None = None
    remarks: tuple[Block, ...] = ()
    further: Mapping[str, Any] = field(default_factory=dict)  # JSON fields that go with the remarks
    closing: tuple[Block, ...] = ()  # on related questions, after the argument

    def adding(self, *remarks: Block, **fields: Any) -> "EverySizeResult":
        return replace(self, remarks=self.remarks + remarks, further={**self.further, **fields})

    @property
    def lower(self) -> str:
        return to_text(self.known.lower)

    @property
    def upper(self) -> str | None:
        return self.known.upper and to_text(self.known.upper)  # type: ignore[return-value]

    @property
    def value(self) -> str | None:
        """None unless the bounds meet."""
        return self.lower if self.known.lower == self.known.upper else None

    @property
    def verdict(self) -> Verdict | None:
        if self.claim is None:
            return None
        return "refuted" if self.counterexample else "proved" if self.outcome else "undecided"

    @property
    def counterexample(self) -> dict[str, int] | None:
        """Sizes at which the claim fails."""
        return dict(self.outcome.sizes) if isinstance(self.outcome, Failure) else None

    @property
    def status(self) -> Status:
        return claim_status(self.verdict, self.value is not None)

    @property
    def _main_proof(self) -> Proof[ForEverySize] | None:
        """Of the claim if that was proved, and otherwise of the bounds."""
        return self.outcome if isinstance(self.outcome, Proof) else self.proof

    def certificate(self) -> bytes:
        return write_certificate(self._main_proof)

    def to_json(self) -> dict[str, Any]:
        cls = self.known.cls
        return self.known.to_json() | {
            "class": cls.name,
            "inputs": list(cls.inputs),
            "parameters": list(getattr(cls, "parameters", ())),
            "value": self.value,
            "verdict": self.verdict,
            "counterexample": self.counterexample,
            "least": self.outcome.is_least if isinstance(self.outcome, Failure) else None,
            "assumes": list(self.proof.assumes) if self.proof else [],
            "conjecture": None,
            **self.further,
        }

    @property
    def noun(self) -> str:
        return NOUNS.get(self.known.measure, self.known.measure)

    def document(self) -> Document:
        blocks = *class_blocks(self.known.cls), *self.claim_blocks(), *self.blocks()
        title = f"{self.noun[0].upper()}{self.noun[1:]}, for every size"
        return Document(title, blocks, self.known.cls.name)

    def answer_block(self) -> Block:
        known = self.known
        if self.proof is None:
            return Callout(("Undecided. No bound was proved ", known.scope(), "."), "caution")
        text = f"The {self.noun} is ", Strong(known.bounds()), " ", known.scope(), "."
        if self.value or self.verdict == "proved":  # A proved bound is all that was asked for.
            return Callout(text)
        return Callout((text, " Its exact value was not found."), "caution")

    def blocks(self) -> tuple[Block, ...]:
        """The answer, each argument, and what they rest on."""
        proof = self._main_proof
        grounds = (Heading("What this rests on"), grounds_table(proof)) if proof else ()
        return (
            self.answer_block(),
            *self.degeneracy(),
            *self.remarks,
            *self.argument_blocks(),
            *self.closing,
            *grounds,
        )

    def degeneracy(self) -> tuple[Block, ...]:
        """A warning about a hypothesis such as 0 = 0, as it looks at the smallest size."""
        with contextlib.suppress(InputError):
            if self.known.measure == VC:
                smallest = Sampled(self.known, Deadline()).small[0]
                return degeneracy_blocks(self.known.class_at(smallest))
        return ()

    def argument_blocks(self) -> tuple[Block, ...]:
        proofs = [each for each in (self.proof, self.outcome) if isinstance(each, Proof)]
        rules = [proof.rule for proof in proofs if isinstance(proof.rule, Together)]
        blocks: list[Block] = []
        if self.proof and not rules:
            return self.proof.rule.show(self.known)
        parts = rules[0].parts if rules else ()
        best = next((p for p in parts if p.conclusion.lower == self.known.lower), None)
        for part in parts:
            known = part.conclusion
            if best not in (None, part) and known.upper:  # Its lower bound is not used.
                known = replace(known, lower=ZERO)
            title = ("Exactly ", known.bounds()) if known.lower == known.upper else known.bounds()
            blocks += Heading(_capitalised(title)), *part.rule.show(part.conclusion)
        cases = {
            tuple(sizes.items()): (
                sizes_text(sizes),
                f" it is {bounds_text(c.lower, c.known_upper)}",
            )
            for rule in rules
            for sizes, c in zip(rule.places, (case.conclusion for case in rule.cases), strict=True)
        }
        if cases:
            text = "Those bounds leave a few sizes open, so each was settled alone: at "
            blocks += (
                Heading("Small sizes"),
                Paragraph((text, listed(cases.values(), ", and at "), ".")),
            )
        return tuple(blocks)

    def claim_blocks(self) -> tuple[Block, ...]:
        if self.claim is None:
            return ()
        claimed: Text = self.claim.typed
        relation, text = split_claim(self.claim.typed)
        if text and relation in BOUNDS:
            claimed = f"that it is {BOUNDS[relation]} ", formula(parse_term(text))
        opening = "The claim ", claimed, " is ", Strong(self.verdict or "")
        if isinstance(self.outcome, Proof):
            return (Callout((opening, " ", self.known.scope(), ".")),)
        if self.outcome is None:
            text = ". No size was found at which it fails, but that is not a proof."
            return (Callout((opening, text), "caution"),)
        failure = self.outcome
        upper = None if failure.upper == float("inf") > failure.lower else failure.upper
        least = " It holds at every smaller size." * (
            failure.is_least and max(failure.sizes.values()) > 1
        )
        is_long = math.inf > failure.lower > 10**30
        value = "not what the claim says" if is_long else bounds_text(failure.lower, upper)
        found = f" the {self.noun} is {value}.{least}"
        return (Callout((opening, ": at ", sizes_text(failure.sizes), found), "caution"),)


def _capitalised(text: Text) -> Text:
    if isinstance(text, tuple):
        return _capitalised(text[0]), *text[1:]
    return text[0].upper() + text[1:] if isinstance(text, str) else text


def for_every_size(
    question: ForEverySize,
    proofs: Iterable[Proof[ForEverySize]],
    typed: str | None,
    at_one_size: AtOneSize,
    deadline: Deadline,
) -> EverySizeResult:
    """`question` has no bounds yet, and `proofs` is run only once the input has been read."""
    claim = None if typed is None else read_sized_claim(typed, question)
    settling = Settling(question, (), at_one_size, deadline)
    assert settling.small
    with contextlib.suppress(TimeUp, KeyboardInterrupt), deadline.enforced():
        for found in proofs:
            settling.proofs.append(found)
    if endless := next((p for p in settling.proofs if p.conclusion.lower == INFINITY), None):
        fails = (
            Failure(settling.small[0], math.inf, math.inf, True) if claim and claim.high else None
        )
        return EverySizeResult(
            endless.conclusion, endless, claim, fails or (endless if claim else None)
        )
    proof, outcome = settling.answer(), None
    with contextlib.suppress(TimeUp, KeyboardInterrupt), deadline.enforced():
        outcome = settling.judge(claim) if claim else None
    if isinstance(outcome, Proof) and outcome.conclusion.lower == outcome.conclusion.upper:
        proof = proof if proof and proof.conclusion.lower == proof.conclusion.upper else outcome
    return EverySizeResult(proof.conclusion if proof else question, proof, claim, outcome)


def read_sized_claim(typed: str, question: ForEverySize) -> SizedClaim:
    relation, text = split_claim(typed)
    if text is None:
        return SizedClaim(typed, None, None)
    term = parse_term(text)
    if unknown := [name for name in names(term) if name not in (*question.sizes, "e", "pi")]:
        sizes = ", ".join(question.sizes)
        raise InputError(f"--claim {typed}: {unknown[0]} has no value here. It may use {sizes}.")
    low = {"=": term, ">=": term, ">": total([Call("floor", (term,)), ONE])}.get(relation, ZERO)
    high = {"=": term, "<=": term, "<": total([Call("ceil", (term,)), Negative(ONE)])}.get(relation)
    return SizedClaim(typed, low, high)
