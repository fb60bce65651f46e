"""derive: a bound from its assumptions, and then solved."""

from dataclasses import dataclass, replace
from typing import Any

from workbench.bounds.catalogue import Entry
from workbench.bounds.derivation import Line, assumes, derivation, is_argued, script_of
from workbench.bounds.majority import shown
from workbench.bounds.naming import read_bound
from workbench.bounds.problem import Problem
from workbench.bounds.wording.derivation import (
    opened_blocks,
    proved_blocks,
    shown_steps,
    step_blocks,
)
from workbench.commands.solve import SolveResult, Unanswered, answered, posed, time_limit
from workbench.commands.supplied import NoDimensionYet
from workbench.deadline import Deadline
from workbench.document.model import Block, Callout, Document, Heading
from workbench.document.result import Status
from workbench.document.usage import Option, command
from workbench.errors import InputError
from workbench.inequalities.rearranging.rules.steps import Step
from workbench.notation.clauses import Clauses
from workbench.notation.printing import to_text
from workbench.notation.tree import Name, Term, substitute
from workbench.notation.values import assignments
from workbench.proof.kernel import Proof, Rejected, require


@dataclass(frozen=True, repr=False)
class DeriveResult(SolveResult):
    derivation: tuple[Line | Step, ...] = ()
    opened: tuple[Block, ...] = ()
    doubt: str = ""  # why a step could not be confirmed, if one could not

    @property
    def steps(self) -> list[dict[str, str]]:
        return [
            {
                "statement": to_text(shown(step.statement)),
                "reason": step.text,
                "basis": step.kind,
                "rule": step.name,
            }
            for step in self.derivation
        ]

    @property
    def assumes(self) -> list[str]:
        return list(assumes(self.solution.problem))

    @property
    def status(self) -> Status:
        return Status.UNDECIDED if self.doubt else super().status

    def to_json(self) -> dict[str, Any]:
        doubt = {"undecided": True, "reason": self.doubt} if self.doubt else {}
        return super().to_json() | {"steps": self.steps, "assumes": self.assumes} | doubt

    def derivation_blocks(self) -> tuple[Block, ...]:
        return step_blocks(self.derivation, self.solution.problem)

    def document(self) -> Document:
        page, problem = super().document(), self.solution.problem
        blocks = page.blocks
        if problem.entry and is_argued(problem):
            count = ", or --open count for that of |H|" * bool(problem.entry.counted)
            advice = f" Add --open N for the proof of line N{count}." * (not self.opened)
            blocks = tuple(proved_blocks(self.derivation, self.solution, self.scalings, advice))
        doubt = [Callout(self.doubt, "caution")] * bool(self.doubt)
        return replace(page, blocks=(*blocks, *doubt, *self.opened))

    def proof(self, deadline: Deadline) -> Proof[Any] | None:
        from workbench.bounds.theorems import with_theorem

        answer = super().proof(deadline)
        return answer and with_theorem(answer, self.solution.problem, deadline)


@command(
    "BOUND [NAME=VALUE]...",
    examples=[
        "derive haussler --for m",
        "derive hoeffding --open 1",
        "derive k-dl n=10 k=2 eps=0.1 delta=0.05 -o lists.pdf",
    ],
    writes=("save",),
    open_=Option("LINE", "Show a numbered line's own proof, down to the rules; or count, or all."),
)
def derive(
    *words: str,
    for_: str | None = None,
    where: Clauses = None,
    class_: object = None,
    inputs: str | None = None,
    open_: int | str | None = None,
    timeout: float | None = None,
    **values: object,
) -> DeriveResult | Unanswered:
    """Derive a bound step by step from its assumptions, and solve it.

    >>> derive("hoeffding").sympy.steps[-1].statement
    m >= log(2*H/delta)/(2*eps**2)

    A catalogue bound with no values at all is derived for the symbol that it is known for.
    """
    deadline = time_limit(timeout)
    subject, given = assignments(words, values)
    if (entry := read_bound(subject)[0]) and for_ is None and not given:
        for_ = entry.usual
    try:
        problem = posed(subject, given, for_, where, class_, inputs, deadline)
    except NoDimensionYet as stop:
        return Unanswered(str(stop))
    return derived(problem, deadline, None if open_ is None else str(open_))


def derived(problem: Problem, deadline: Deadline, opening: str | None = None) -> DeriveResult:
    """The algebra is confirmed now. The bound's own proof is searched for only if it is opened."""
    from workbench.bounds import theorems
    from workbench.bounds.certifying import confirmed

    solved = answered(problem, deadline)
    solution, opened, doubt = solved.solution, (), ""
    with deadline.enforced():
        steps = derivation(solution)
        try:
            if problem.entry and is_argued(problem):
                theorems.require_same_bound(problem.entry, script_of(problem.entry), deadline)
            if solution.steps and (solution.region or not solved.checked):
                confirmed(solution.steps, problem.context, deadline)
            if opening is not None:
                opened = _opened(steps, problem, opening, deadline)  # type: ignore[assignment]
        except Rejected as fault:
            doubt = f"The derivation could not be confirmed. {fault}"
    found = solution, solved.scalings, deadline.remaining(), solved.checked
    return DeriveResult(*found, steps, opened, doubt)


def _opened(
    steps: tuple[Line | Step, ...], problem: Problem, wanted: str, deadline: Deadline
) -> tuple[Block, ...]:
    from workbench.bounds.theorems import checked_proof

    sources = {
        str(number): step.source
        for number, step in enumerate(shown_steps(steps, problem).values(), start=1)
        if isinstance(step, Line) and step.source and step.kind != "given"
    }
    parts = [*["count"] * bool(problem.entry and problem.entry.counted), *sources]
    if problem.entry is None or not sources or wanted not in (*parts, "all"):
        choices = f"choose from {', '.join(parts)} or all" if sources else "it has none"
        raise InputError(f"--open takes a line that has a proof of its own: {choices}.")
    if wanted == "count":
        return _count_blocks(problem.entry, deadline)
    counted = _count_blocks(problem.entry, deadline) if wanted == "all" and "count" in parts else ()
    verdicts = checked_proof(problem.entry, deadline).verdicts
    proofs = {each.line.written: each.proof for each in verdicts}
    chosen = {
        number: proofs[line.written]
        for number, line in sources.items()
        if wanted in (number, "all")
    }
    return *counted, *opened_blocks(chosen)  # type: ignore[arg-type]


def _count_blocks(entry: Entry, deadline: Deadline) -> tuple[Block, ...]:
    """The proof, for every size, that the class has at most the entry's H hypotheses."""
    from workbench.capacity.count.command import count

    formula: Term = Name("H")
    for name, term in entry.definitions_besides(entry.defaults).items():
        formula = substitute(formula, {name: term})
    size = to_text(formula)
    result = count(entry.counted, claim=f"<= {size}", timeout=deadline.remaining())
    require(result.status is Status.ANSWERED, f"The count {size} was not proved.")
    return Heading("The count, opened", 2), *result.document().blocks
