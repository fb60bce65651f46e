"""A derivation with one slip planted in it, for the exercise of finding that slip."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from workbench.bounds.problem import Problem
from workbench.deadline import Deadline
from workbench.inequalities.rearranging.isolation import isolate
from workbench.inequalities.rearranging.rules.steps import Step
from workbench.marking.slips import Slip, local_slips, turned_round
from workbench.marking.working.checker import refutation
from workbench.marking.working.inclusion import implies
from workbench.marking.working.judgement import Judgement
from workbench.marking.working.setting import Setting
from workbench.notation.tree import Comparison

MATTERS_OF_TASTE = ("rounded-constant", "other-constant")  # in which books differ too


@dataclass(frozen=True)
class Candidate:
    right: tuple[Comparison, ...]  # from the bound, as far as the line that the slip replaces
    slip: Slip
    unknown: str
    setting: Setting = field(compare=False)


@dataclass(frozen=True)
class Planted:
    lines: tuple[Comparison, ...]  # the first is the bound, and the slip is carried to the last
    wrong: int  # counting from 1
    correct: Comparison  # what that line should be
    slip: str
    description: str
    judgement: Judgement


def candidate_slips(problem: Problem) -> tuple[Candidate, ...]:
    """One for each step and kind of slip. None has been checked yet."""
    setting = Setting.of(problem)
    if (unknown := setting.focus) is None:
        return ()
    found: dict[tuple[int, str], Candidate] = {}
    lines: tuple[Comparison, ...] = (setting.start,)
    for step in isolate(setting.start, unknown, setting.for_moves).steps:
        lines += (step.statement,)
        for slip in _slips(step):
            found.setdefault((len(lines), slip.name), Candidate(lines, slip, unknown, setting))
    return tuple(found.values())


def _slips(step: Step) -> Iterator[Slip]:
    line = step.statement
    if step.flips:
        yield Slip("not-flipped", "not turning the inequality round", turned_round(line))
    yield from (slip for slip in local_slips(line) if slip.name not in MATTERS_OF_TASTE)


def plant(candidate: Candidate, deadline: Deadline) -> Planted | None:
    """None unless the checker refutes the slip, and proves every other line equivalent."""
    setting, slip = candidate.setting, candidate.slip
    *before, correct = candidate.right
    rest = isolate(slip.statement, candidate.unknown, setting.for_moves)
    if rest.formula is None or rest.provided:
        return None
    if not (judgement := refutation([before[-1]], [slip.statement], setting, deadline)):
        return None
    after = [slip.statement, *(step.statement for step in rest.steps)]
    for pair in (*pairwise(before), *pairwise(after)):
        one, other = ([setting.ground(line)] for line in pair)
        for claims in (one, other), (other, one):
            if not implies(*claims, setting.context, deadline, search=False):
                return None
    lines = (*before, *after)
    return Planted(lines, len(before) + 1, correct, slip.name, slip.description, judgement)
