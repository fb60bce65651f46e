"""Whether a page of valid lines reaches the answer that was asked for.

Validity is not enough: m >= 1000000 implies nearly any sample bound. So the last line is marked as
an answer to the bound, or to the weaker bound that a lemma has turned it into.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from workbench.algebra.terms import swapped
from workbench.bounds.problem import Problem
from workbench.deadline import Deadline
from workbench.inequalities.rearranging.isolation import occurrences
from workbench.marking.answers import Mark, mark, mark_claims
from workbench.marking.precision import as_term, is_close, side
from workbench.marking.working.checker import judge
from workbench.marking.working.judgement import LOOSE, Remark, Verdict
from workbench.marking.working.reading import comparisons
from workbench.marking.working.state import Kind, Line, Working
from workbench.notation.symbols import symbols
from workbench.notation.tree import Comparison, Name, Number

UNCHECKED = Remark("unfinished", "There is no step to check: the working only states its start.")


@dataclass(frozen=True)
class Ending:
    correct: bool | None
    line: int | None = None  # where on the page the answer stands; None if there is none
    remark: Remark | None = None
    mark: Mark | None = None


def stated_ending(
    problem: Problem, working: Working, text: str, line: int, deadline: Deadline
) -> Ending:
    """For an answer that is no line of the working, such as "Answer: 99"."""
    found = mark(_asked(problem, working), text, deadline)
    return Ending(found.correct, line, found.remark, found)


def ending(
    problem: Problem, working: Working, numbers: Sequence[int | None], deadline: Deadline
) -> Ending:
    setting, start = working.setting, working.lines[0]
    place, last = [(i, line) for i, line in enumerate(working.lines) if line.is_link][-1]
    claims = comparisons(last.formula)
    if all(line.formula == start.formula for line in working.lines if line.judgement):
        return Ending(False, remark=UNCHECKED)
    if not (name := setting.solved_for(claims)) or last is start:
        if setting.focus is None:  # no symbol was asked for
            return Ending(True)
        sentence = "The working stops before the answer: no line gives {x} alone."
        return Ending(False, remark=Remark("unfinished", sentence, {"x": Name(setting.focus)}))
    since = _since_lemma(working)
    narrows = any(x.kind is Kind.ASSUME and name in symbols(x.formula) for x in working.lines)
    if not narrows and all(line.verdict is Verdict.EQUIVALENT for line in since[1:]):
        return Ending(True, numbers[place])
    if len(setting.free) > 1:
        return replace(_formula_ending(since, name, deadline), line=numbers[place])
    claims = tuple(map(setting.ground, claims))
    found = mark_claims(_asked(problem, working), [claims], last.typed, deadline)
    if found.correct is False and _is_safely_close(claims, found):
        return Ending(True, numbers[place])
    return Ending(found.correct, numbers[place], found.remark, found)


def _since_lemma(working: Working) -> list[Line]:
    """The links from the last one that uses a lemma, or else from the start."""
    links: list[Line] = []
    after_lemma = False
    for line in working.lines:
        remark = line.judgement and line.judgement.remark
        if line.is_link:
            is_chain = len(comparisons(line.formula)) > 1
            is_solved = line.setting.solved_for(comparisons(line.formula))
            is_named = remark and remark.name == "lemma" and not _is_bare_number(line)
            restarts = is_named or ((is_chain or after_lemma) and not is_solved)
            links = [line] if restarts else [*links, line]
        if line.judgement:
            is_inequality = comparisons(line.formula)[0].relation != "=="
            after_lemma = line.verdict is Verdict.TRUE and is_inequality
    return links


def _is_bare_number(line: Line) -> bool:
    """m >= 99 may be what a lemma gives, but it does not show the lemma."""
    claim = comparisons(line.formula)[0]
    return {type(claim.left), type(claim.right)} == {Name, Number}


def _asked(problem: Problem, working: Working) -> Problem:
    """The question as the page's definitions and lemmas have left it."""
    setting, anchor = working.setting, _since_lemma(working)[0]
    if anchor.kind is Kind.START and set(setting.free) == set(problem.free):
        return problem
    links = [setting.ground(claim) for claim in comparisons(anchor.formula)]
    statement = next((c for c in reversed(links) if not _is_lemma(c, setting.focus)), links[-1])
    return replace(
        problem,
        statement=statement,
        values={},
        unknown=setting.unknown,
        domains=setting.domains,
        conditions=tuple(c for c in map(setting.ground, problem.conditions) if symbols(c)),
        where=tuple(c for c in map(setting.ground, problem.where) if symbols(c)),
    )


def _is_lemma(claim: Comparison, unknown: str | None) -> bool:
    return unknown in symbols(claim.left) and unknown in symbols(claim.right)


def _formula_ending(links: list[Line], name: str, deadline: Deadline) -> Ending:
    """Where the unknown occurs twice, a formula for it can only be sufficient."""
    setting, first = links[-1].setting, comparisons(links[0].formula)
    if len(first) == 1 and occurrences(setting.ground(first[0]), name) > 1:
        return Ending(True)
    last = comparisons(links[-1].formula)
    if len(last) == 1 and last[0].relation == "==":  # m = ln(H/delta)/eps names the least m
        forms: list[tuple[Comparison, ...]] = [
            (replace(last[0], relation=way),) for way in (">=", "<=")
        ]
    else:
        forms = [last]
    kept = tuple(clause for clause in setting.assumptions if name not in symbols(clause))
    setting = replace(setting, assumptions=(*links[0].setting.assumptions, *kept))
    found = [judge(first, form, setting, deadline) for form in forms]
    if any(judgement.verdict is Verdict.EQUIVALENT for judgement in found):
        return Ending(True)
    if any(judgement.point is None for judgement in found):
        return Ending(None)
    return Ending(False, remark=LOOSE)


def _is_safely_close(claims: Sequence[Comparison], found: Mark) -> bool:
    """Rounding along the way may move a real answer a little to the safe side."""
    value, (claim, *others) = found.solution.value, claims
    if others or value is None or value.whole or len(found.solution.pieces) > 1:
        return False
    claim = claim if claim.left == Name(found.solution.symbol) else swapped(claim)
    exact = as_term(value)
    return side(claim.right, exact) == value.rounding.value and is_close(claim.right, exact)
