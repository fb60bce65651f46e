"""An entry's proof, checked by the rules."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from workbench.algebra.terms import swapped
from workbench.bounds.catalogue import Entry
from workbench.bounds.certifying import confirmed
from workbench.bounds.derivation import (
    context_of,
    ending,
    is_argued,
    own_definitions,
    script_of,
    to_statement,
)
from workbench.bounds.problem import Problem
from workbench.bounds.rules import Together
from workbench.deadline import Deadline
from workbench.errors import InputError
from workbench.inequalities.implication.facts import canonical, given_of
from workbench.inequalities.implication.prover import follows
from workbench.notation.printing import to_text
from workbench.notation.tree import Comparison, Formula, Name
from workbench.probability.scripts.definitions import unfolded
from workbench.probability.scripts.lines import Kind, Script
from workbench.proof.kernel import Proof, Rejected, require

if TYPE_CHECKING:
    from workbench.probability.scripts.checking import Checked


def with_theorem(answer: Proof[Any], problem: Problem, deadline: Deadline) -> Proof[Any]:
    """The answer alone, if the bound is typed or only quoted."""
    if problem.entry is None or not is_argued(problem):
        return answer
    try:
        theorem = checked_proof(problem.entry, deadline).proof
    except Rejected as fault:
        raise InputError(f"There is no certificate to save. {fault}") from None
    assert theorem is not None
    return Proof(Together(theorem, answer))


def checked_proof(entry: Entry, deadline: Deadline) -> "Checked":
    """Raises Rejected unless every line is confirmed, and the proof is of this very entry."""
    require_same_bound(entry, script_of(entry), deadline)
    script = _for_any_count(script_of(entry), entry)
    checked = _checked(_without_ending(script), entry, deadline)
    if script != checked.script:
        assert checked.proof is not None
        last = checked.verdicts[-1].line
        proved = replace(last, kind=Kind.ASSUME, meant=checked.proof.conclusion.formula)
        rest = (line for line in script.lines if line.kind is not Kind.CLAIM)
        _checked(Script((*rest, proved)), entry, deadline)
    return checked


def _for_any_count(script: Script, entry: Entry) -> Script:
    """What is proved for every H is proved for the entry's count, and far sooner."""
    lets = own_definitions(entry, script)
    lines = (
        replace(line, meant=unfolded(line.written, lets))
        if isinstance(line.written, Formula)
        else line
        for line in script.lines
    )
    return Script(tuple(lines))


def _without_ending(script: Script) -> Script:
    """A requirement that no line uses would only slow the provers down."""
    if script.of(Kind.CLAIM, Kind.REQUIRE)[-1].kind is Kind.CLAIM:
        return script
    return Script(
        tuple(line for line in script.lines if line.kind not in (Kind.REQUIRE, Kind.SHOW))
    )


def _checked(script: Script, entry: Entry, deadline: Deadline) -> "Checked":
    from workbench.probability.scripts.checking import check_script  # slow to load

    checked = check_script(script, deadline, context_of(entry).domains, doubts=False)
    for verdict in checked.verdicts:
        require(verdict.proof, f"The line {to_text(verdict.line.formula)} is not confirmed.")
    require(checked.proof, "The lines of the proof do not join up.")
    return checked


def require_same_bound(entry: Entry, script: Script, deadline: Deadline) -> None:
    """A looser bound would still be true, but it would not be the one that was derived."""
    lets = {canonical(line.written) for line in script.of(Kind.LET)}
    for name, term in entry.definitions_besides(entry.defaults).items():
        is_counted = canonical(Comparison("==", Name(name), term)) in lets
        require(is_counted, f"The proof counts {name} in another way.")
    require(not entry.is_goal or script.of(Kind.SHOW), "The proof does not say what it shows.")
    line, context = ending(entry, script), context_of(entry)
    if steps := to_statement(entry, script) if entry.is_goal else ():
        line = confirmed(steps, context, deadline).conclusion.after
    if canonical(entry.tree) not in (canonical(line), canonical(swapped(line))):
        given = given_of(context, line, entry.tree)
        for one, other in (line, entry.tree), (entry.tree, line):
            require(follows(one, given, deadline, [other]), "The proof is of another bound.")
