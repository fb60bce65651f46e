"""The lines that derive a bound, as a page."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from workbench.bounds.derivation import Line, assumes, is_argued, script_of
from workbench.bounds.problem import Problem
from workbench.bounds.quantities import joined
from workbench.bounds.scaling import Scaling
from workbench.bounds.solution import Solution
from workbench.bounds.wording.answer import conclusion_blocks
from workbench.bounds.wording.scaling import scaling_sentence
from workbench.bounds.wording.statement import assumption_blocks, folded, statement_blocks
from workbench.document.model import (
    Block,
    Bullets,
    Equation,
    Heading,
    Paragraph,
    Steps,
    Text,
)
from workbench.document.prose import listed, maths, say
from workbench.inequalities.rearranging.rules.steps import Step
from workbench.notation.parser import parse_formula
from workbench.probability.scripts.lines import Script
from workbench.probability.scripts.wording import opened, setting_list
from workbench.proof.kernel import Proof


def step_equation(step: Line | Step, problem: Problem | None = None) -> Equation:
    if isinstance(step, Line):
        return Equation(maths(folded(step.statement, problem)), step.why)
    terms = {name: folded(term, problem) for name, term in step.terms.items()}
    reason = say(step.reason, **terms)
    if step.provided:
        conditions = (folded(condition, problem) for condition in step.provided)
        reason = (reason, ", provided that ", joined(conditions))
    return Equation(maths(folded(step.statement, problem)), reason)


def shown_steps(
    steps: Sequence[Line | Step], problem: Problem | None
) -> dict[Equation, Line | Step]:
    """Once the bound has been stated, its own definitions keep their letters."""
    stated = max((i for i, step in enumerate(steps) if step.kind == "given"), default=-1)
    pairs = ((step_equation(s, problem if i > stated else None), s) for i, s in enumerate(steps))
    return dict(next(same) for _, same in groupby(pairs, lambda pair: pair[0].math))


def step_blocks(steps: Sequence[Line | Step], problem: Problem | None = None) -> tuple[Block, ...]:
    return (Steps(tuple(shown_steps(steps, problem))),) if steps else ()


def derivation_blocks(steps: Sequence[Line | Step], problem: Problem) -> tuple[Block, ...]:
    """The setting in symbols, the lines, and what they take on trust."""
    entry, lines = problem.entry, step_blocks(steps, problem)
    if entry is None or not is_argued(problem):
        return lines
    setting = Paragraph("In symbols:"), setting_list(script_of(entry), say)
    return *setting, *lines, Paragraph(_trust(problem), about_tool=not assumes(problem))


def _trust(problem: Problem) -> Text:
    if quoted := assumes(problem):
        return "Quoted without proof: ", listed(quoted, "; "), "."
    return "No theorem is quoted."


def proved_blocks(
    steps: Sequence[Line | Step], solution: Solution, scalings: Sequence[Scaling], advice: str
) -> Iterator[Block]:
    """A bound with a proof of its own, from its statement to the answer, on about one screen."""
    problem = solution.problem
    assert problem.entry
    script = script_of(problem.entry)
    # The conditions of the bound are among its assumptions already.
    conditions = set(map(parse_formula, problem.entry.valid))
    own = Script(tuple(line for line in script.lines if line.written not in conditions))
    lists = *assumption_blocks(problem), setting_list(own, say)
    yield from statement_blocks(problem)
    yield Paragraph("The assumptions, in words and then in symbols:")
    yield Bullets(tuple(item for each in lists for item in each.items))
    yield from step_blocks(steps, problem)
    yield Paragraph((_trust(problem), advice), about_tool=not assumes(problem))
    yield from conclusion_blocks(solution)
    if scalings:
        yield Paragraph(
            tuple(part for each in scalings for part in (" ", scaling_sentence(each)))[1:]
        )


def opened_blocks(proofs: Mapping[str, Proof[Any]]) -> Iterator[Block]:
    for number, proof in proofs.items():
        yield Heading(f"Line {number}, opened", 2)
        yield from opened(proof)
