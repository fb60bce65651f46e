"""solve: a bound or an inequality, for one of its symbols."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from workbench.bounds.majority import typeable
from workbench.bounds.problem import Problem, read_problem
from workbench.bounds.scaling import Scaling, scalings
from workbench.bounds.solution import Solution, solve_problem
from workbench.bounds.wording.answer import solution_blocks
from workbench.bounds.wording.scaling import scaling_sentence
from workbench.commands.json_values import json_value
from workbench.commands.supplied import NoDimensionYet, class_supplier, from_class
from workbench.deadline import Deadline
from workbench.document.model import Block, Callout, Document, plain
from workbench.document.result import Result, Status
from workbench.document.usage import command
from workbench.errors import InputError
from workbench.notation.clauses import Clauses
from workbench.notation.printing import to_text
from workbench.notation.values import assignments
from workbench.notation.words import shortened
from workbench.proof.kernel import Proof
from workbench.proof.writing import UNCHECKED

DEFAULT_SECONDS = 120


@dataclass(frozen=True, repr=False)
class SolveResult(Result):
    solution: Solution
    scalings: tuple[Scaling, ...] = ()
    timeout: float | None = field(default=None, compare=False)  # what is left for a certificate
    checked: bool = False  # whether a rule has confirmed what the search found

    @property
    def symbol(self) -> str:
        return self.solution.symbol

    @property
    def relation(self) -> str | None:
        return self.solution.relation

    @property
    def value(self) -> int | float | str | None:
        return json_value(self.solution.value)

    @property
    def low(self) -> int | float | str | None:
        return json_value(self.solution.low) if self.relation == "between" else None

    @property
    def high(self) -> int | float | str | None:
        return json_value(self.solution.high) if self.relation == "between" else None

    @property
    def also(self) -> list[dict[str, Any]]:
        """The other intervals on which the inequality holds."""
        others = (piece for piece in self.solution.pieces if piece != self.solution.piece)
        return [{"low": json_value(piece.low), "high": json_value(piece.high)} for piece in others]

    @property
    def strict(self) -> bool:
        return self.solution.strict

    @property
    def formula(self) -> str | None:
        formula = self.solution.formula
        return None if formula is None else to_text(typeable(formula))

    @property
    def provided(self) -> list[str]:
        """What the formula needs that the symbols' domains do not give."""
        return [to_text(typeable(condition)) for condition in self.solution.rearrangement.provided]

    @property
    def vacuous(self) -> bool:
        return self.solution.vacuous

    @property
    def risk(self) -> int | float | str | None:
        return json_value(self.solution.risk)

    @property
    def scaling(self) -> list[str]:
        return [plain(scaling_sentence(scaling)) for scaling in self.scalings]

    @property
    def expression(self) -> Any:
        """The formula for the unknown as a sympy expression, or None if there is none."""
        from workbench.notation.objects import as_sympy

        formula = self.solution.formula
        return None if formula is None else as_sympy(typeable(formula.right), self._own)

    @property
    def status(self) -> Status:
        return Status.UNDECIDED if self.relation is None else Status.ANSWERED

    def proof(self, deadline: Deadline) -> Proof[Any] | None:
        return self.solution.proof(deadline)

    def derivation_blocks(self) -> tuple[Block, ...]:
        return ()

    def certificate(self) -> bytes:
        from workbench.proof.certificates import write_certificate

        with (deadline := time_limit(self.timeout)).enforced():
            return write_certificate(self.proof(deadline))

    def to_json(self) -> dict[str, Any]:
        fields = ["symbol", "relation", "value", "formula", "vacuous"]
        fields += ["strict", "provided", "scaling", "checked"]
        fields += ["low", "high"] * (self.relation == "between")
        fields += ["also"] * bool(self.also)
        fields += ["risk"] * (self.solution.problem.train_error is not None)
        found = {name: getattr(self, name) for name in fields}
        return found | (
            {} if self.relation else {"undecided": True, "reason": self.solution.reason}
        )

    def document(self) -> Document:
        entry = self.solution.problem.entry
        blocks = solution_blocks(self.solution, self.derivation_blocks(), self.scalings)
        if not self.checked and (self.solution.region or self.solution.formula) and self.relation:
            blocks += (UNCHECKED,)
        if entry is None:
            return Document(f"Solving for {self.symbol}", blocks)
        return Document(f"{entry.name}, solved for {self.symbol}", blocks, entry.summary)


@dataclass(frozen=True, repr=False)
class Unanswered(Result):
    """There was no proved dimension to put into the bound."""

    reason: str
    symbol = relation = value = formula = None
    vacuous = False

    @property
    def status(self) -> Status:
        return Status.UNDECIDED

    def to_json(self) -> dict[str, Any]:
        fields = ("symbol", "relation", "value", "formula", "vacuous", "reason")
        return {name: getattr(self, name) for name in fields} | {"undecided": True}

    def document(self) -> Document:
        return Document("Undecided", (Callout(self.reason, "caution"),))


def time_limit(timeout: float | None) -> Deadline:
    return Deadline(DEFAULT_SECONDS if timeout is None else timeout)


@command(
    "BOUND [NAME=VALUE]...",
    examples=[
        "solve haussler H=973 eps=0.1 delta=5%",
        'solve "2*H*exp(-2*eps^2*m) <= delta" H=100 m=2000 delta=3%',
        "solve vc-blumer eps=0.1 delta=0.05 --class halfplane",
    ],
    note="BOUND is a name from the catalogue, or an inequality of your own.",
    writes=("save",),
)
def solve(
    *words: str,
    for_: str | None = None,
    where: Clauses = None,
    class_: object = None,
    inputs: str | None = None,
    timeout: float | None = None,
    **values: object,
) -> SolveResult | Unanswered:
    """Solve a bound or an inequality for the symbol that has no value.

    >>> solve("haussler", H=973, eps=0.1, delta="5%").value
    99

    `for_` picks the symbol if several have none, `where` narrows a domain, and `class_` supplies
    H or d from a hypothesis class, whose `inputs` may be named.
    """
    deadline = time_limit(timeout)
    try:
        return answered(pose(words, values, for_, where, class_, inputs, deadline), deadline)
    except NoDimensionYet as stop:
        return Unanswered(str(stop))


def answered(problem: Problem, deadline: Deadline) -> SolveResult:
    with deadline.enforced():
        solution = solve_problem(problem, deadline)
        # What is worked out on demand is worked out now, while the time limit still holds.
        solution.unrounded  # noqa: B018
        proof = solution.checked if solution.region else solution.proof(deadline)
    laws = scalings(solution, deadline)
    return SolveResult(solution, laws, deadline.remaining(), proof is not None)


def pose(
    words: Sequence[str],
    keywords: Mapping[str, object],
    for_: str | None = None,
    where: Clauses = None,
    class_: object = None,
    inputs: str | None = None,
    deadline: Deadline | None = None,
    open_ended: bool = False,
) -> Problem:
    """The problem that a command's words describe."""
    subject, typed = assignments(words, keywords)
    return posed(subject, typed, for_, where, class_, inputs, deadline or Deadline(), open_ended)


def posed(
    subject: str,
    typed: Mapping[str, str],
    for_: str | None,
    where: Clauses,
    class_: object,
    inputs: str | None,
    deadline: Deadline,
    open_ended: bool = False,
) -> Problem:
    clauses, supplier = class_supplier([subject], where, class_, inputs, deadline)
    values: dict[str, object] = dict(typed)
    supplied, notes = from_class(subject, values, for_, supplier)
    if supplier and not supplied:
        raise InputError(
            f"--class supplies a class's size H or its VC dimension d, and {shortened(subject)} "
            "asks for neither."
        )
    with deadline.enforced():
        problem = read_problem(
            subject, values | supplied, unknown=for_, where=clauses, open_ended=open_ended
        )
    return replace(problem, notes=notes)
