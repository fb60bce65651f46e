"""The `kernel` command."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from workbench.algebra.numbers.expansion import expand
from workbench.algebra.terms import number
from workbench.classes import catalogue
from workbench.classes.kinds import AnyClass, SizedClass
from workbench.classes.reading import read_any_class, read_class
from workbench.classes.sizes import with_sizes
from workbench.deadline import Deadline
from workbench.document.model import Document
from workbench.document.result import Result, Status
from workbench.document.usage import command
from workbench.errors import InputError
from workbench.kernels.deciding import Decision, decide
from workbench.kernels.gram_figure import gram_figure
from workbench.kernels.reading import definition, read_kernel
from workbench.kernels.rules.counterexamples import Counterexample
from workbench.kernels.rules.counting import CommonHypotheses
from workbench.kernels.rules.lifting import Lifting
from workbench.kernels.search.features import lifting
from workbench.kernels.space import arbitrary_names
from workbench.kernels.spelling import in_x_and_z
from workbench.kernels.statements import IsKernel, Linear
from workbench.kernels.wording.kernels import (
    answer_blocks,
    features_of,
    lifting_blocks,
    question_blocks,
)
from workbench.kernels.wording.numbers import json_real
from workbench.notation.clauses import as_list
from workbench.notation.parser import parse_either
from workbench.notation.printing import to_text
from workbench.notation.tree import Comparison, Formula, Number
from workbench.notation.values import assignments
from workbench.proof.certificates import write_certificate
from workbench.proof.kernel import Proof, Rejected
from workbench.proof.writing import rests_on, steps_json

SECONDS = 30


@dataclass(frozen=True, repr=False)
class KernelResult(Result):
    decision: Decision

    @property
    def valid(self) -> bool | None:
        """None if that was not decided."""
        return True if self.decision.proof else False if self.decision.refutation else None

    @property
    def features(self) -> int | str | None:
        """The least number, a formula for it, or "inf". None if that was not proved."""
        count = self.decision.count
        return count.conclusion.to_json()["features"] if count else None

    @property
    def counterexample(self) -> dict[str, Any] | None:
        """With no `weights`, the function is not symmetric at the two points."""
        rule = self.decision.refutation and self.decision.refutation.rule
        if not isinstance(rule, Counterexample):
            return None
        gram, every = rule.gram(), range(len(rule.points))
        return {
            "points": [list(map(json_real, point)) for point in rule.points],
            "weights": [json_real(Number(weight)) for weight in rule.weights],
            "gram": [[json_real(gram.term(i, j)) for j in every] for i in every],
            "values": {name: json_real(Number(value)) for name, value in rule.values}
            | {name: to_text(term) for name, term in (self.decision.choice or {}).items()},
        }

    @property
    def proof(self) -> Proof[Any] | None:
        return self.decision.count or self.decision.proof or self.decision.refutation

    @property
    def status(self) -> Status:
        return Status.UNDECIDED if self.valid is None else Status.ANSWERED

    def certificate(self) -> bytes:
        return write_certificate(self.proof)

    def to_json(self) -> dict[str, Any]:
        found = self.decision
        read = IsKernel(found.term, found.space).to_json()
        return {key: read[key] for key in ("kernel", "dim", "where", "whole")} | {
            "valid": self.valid,
            "features": self.features,
            "counterexample": self.counterexample,
            "map": found.features
            and [to_text(expand(each)) for each in features_of(found.features)],
            "steps": steps_json(self.proof.steps()) if self.proof else [],
            "assumes": list(self.proof.assumes) if self.proof else [],
        }

    def document(self) -> Document:
        found = self.decision
        trusted = [rests_on(found.count or found.proof)] if found.proof else []
        figure = [gram_figure(found)] if found.refutation or not arbitrary_names(found.term) else []
        blocks = *question_blocks(found), *answer_blocks(found), *figure, *trusted
        return Document("Is it a kernel?", blocks)


@dataclass(frozen=True, repr=False)
class LiftingResult(Result):
    """A class as w·φ(x) + b against 0. `features` does not count the bias."""

    rule: Lifting
    proof: Proof[Linear]
    merged: Lifting | None

    def certificate(self) -> bytes:
        return write_certificate(self.proof)

    def to_json(self) -> dict[str, Any]:
        return self.proof.conclusion.to_json() | {
            "inputs": list(self.rule.inputs),
            "features": len(self.rule.features),
            "w": list(map(to_text, self.rule.weights)),
            "b": to_text(self.rule.bias),
            "relation": self.proof.conclusion.linear.relation,
        }

    def document(self) -> Document:
        return Document("A feature map", tuple(lifting_blocks(self.rule, self.merged)))


@command(
    "FORMULA [dim=N] [NAME=VALUE]...",
    examples=[
        'kernel "(x·z + 1)^3" dim=2',
        'kernel "exp(-gamma*||x - z||^2)" --where "gamma > 0"',
        'kernel "min(x, z)" --where "x >= 0" --save minimum.json',
        'kernel "(x - a)^2 + (y - b)^2 <= r^2"',
    ],
    note="Write the kernel in x and z. Given a class instead, it finds the features in which that "
    "class is linear, or the kernel that counts its hypotheses. It stops after 30 s unless given "
    "a --timeout.",
    writes=("save", "plot"),
)
def kernel(
    *words: str,
    where: str | Sequence[str] | None = None,
    inputs: str | Sequence[str] | None = None,
    timeout: float | None = None,
    **values: object,
) -> KernelResult | LiftingResult:
    """Prove that a function is a kernel and give its features, or refute it.

    >>> kernel("(x·z + 1)^3", dim=2).features
    10
    """
    deadline = Deadline(SECONDS if timeout is None else timeout)
    clauses = as_list(where)
    with deadline.enforced():
        text, given = assignments(words, values)
        if _is_class(text):
            return _of_class(text, given, inputs, clauses, deadline)
        if inputs:
            raise InputError("--inputs belongs to a class. A kernel's inputs are x and z.")
        term, space = read_kernel(text, given, clauses)
    return KernelResult(decide(term, space, deadline))


def _is_class(text: str) -> bool:
    formula, _ = definition(text)
    if formula != text:
        return False
    if catalogue.find(text, {}):
        return True
    return isinstance(parse_either(in_x_and_z(text, text)), Formula)


def _counting(cls: AnyClass, deadline: Deadline) -> KernelResult:
    """The kernel that counts the hypotheses that are positive at both points."""
    general, sizes = getattr(cls, "general", None) or (cls, {})
    if sizes and isinstance(general, SizedClass):
        general = with_sizes(general, {size: number(value) for size, value in sizes.items()})
    try:
        proof = Proof(CommonHypotheses(general), deadline)
    except Rejected as fault:
        raise InputError(
            "A feature map is found for a class that is one inequality, and a kernel for one that "
            f"tests each bit apart, as conjunctions do. {cls.name} is neither. {fault}"
        ) from None
    return KernelResult(Decision(proof.conclusion.term, proof.conclusion.space, proof))


def _of_class(
    text: str, sizes: dict[str, str], inputs: Any, where: list[str], deadline: Deadline
) -> KernelResult | LiftingResult:
    general = read_any_class(text, inputs=inputs, where=where or None, **sizes)
    if not isinstance(rule := getattr(general, "formula", None), Comparison):
        return _counting(general, deadline)
    cls = read_class(general)
    with suppress(Rejected):
        if found := lifting(rule, cls.inputs):
            merged = lifting(rule, cls.inputs, merged=True)
            Proof(merged or found, deadline)
            return LiftingResult(found, Proof(found, deadline), merged)
    raise InputError(
        f"{cls.name} does not multiply out into at most 600 terms, each a function of the inputs "
        "times a function of the parameters. Square any root, and clear any fraction, first."
    )
