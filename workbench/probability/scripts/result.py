"""What `prove` returns for a written proof."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any

from workbench.algebra.terms import ONE, subtract
from workbench.document.model import (
    Block,
    Callout,
    Document,
    Equation,
    Heading,
    Paragraph,
    Steps,
    Text,
    plain,
)
from workbench.document.prose import listed, maths
from workbench.document.result import Result, Status, all_true
from workbench.inequalities.proving.verdicts import ProofResult
from workbench.inequalities.proving.wording import counterexample_text
from workbench.notation.printing import to_text
from workbench.notation.symbols import symbols
from workbench.notation.tree import (
    Comparison,
    Indexed,
    Name,
    Probability,
    Random,
    conjuncts,
    walk,
)
from workbench.probability.declarations import random_names
from workbench.probability.model import Declaration, Model
from workbench.probability.scripts import wording
from workbench.probability.scripts.checking import Checked, Verdict
from workbench.probability.scripts.lines import Kind, Script
from workbench.probability.scripts.reasons import Citation, is_line
from workbench.probability.statement import declaration_text, understood
from workbench.probability.wording import counterexample_blocks
from workbench.probability.worlds import Counterexample
from workbench.proof.holds import Given
from workbench.proof.writing import rests_on


@dataclass(frozen=True, repr=False)
class ScriptResult(ProofResult):
    checked: Checked
    hints: bool = False

    @property
    def _attempt(self) -> Checked:
        return self.checked

    @property
    def bound(self) -> str | None:
        """The result as an inequality that `solve` reads."""
        proof, required = self.checked.proof, self.checked.script.of(Kind.REQUIRE)
        if proof is None:
            return None
        match formula := required[-1].formula if required else proof.conclusion.formula:
            case Comparison("<" | "<=" | "==", Probability(), most):
                formula = Comparison("<=", most, Name("delta"))
            case Comparison(">" | ">=", Probability(), least):
                formula = Comparison("<=", subtract(ONE, least), Name("delta"))
        is_plain = not any(isinstance(part, Random | Indexed) for part in walk(formula))
        is_plain &= not random_names(self.checked.script.declarations) & set(symbols(formula))
        is_open = isinstance(formula, Comparison) and formula.left != formula.right
        has_unknown = set(symbols(formula)) - {"delta"}
        return to_text(formula) if is_plain and is_open and has_unknown else None

    @property
    def hint(self) -> Text:
        """The first step still to be taken towards what is to be shown."""
        if not (script := self.checked.script).of(Kind.SHOW):
            return "Say what is to be proved, in a line that starts with show."
        *above, goal = self.checked.verdicts
        if goal.proof is None:
            outcome = (
                "No way on from these lines was found" if goal.proved is None else "It is false"
            )
            return outcome, _needs(goal), "."
        written = [verdict.line.formula for verdict in above]
        if goal.line.formula in written or is_line(goal.proof):
            return "Nothing is left to do."
        step = next(
            (s for s in wording.milestones(goal.proof) if s.conclusion.formula not in written),
            goal.proof,
        )
        formula = wording.in_own_names(step.conclusion.formula, script)
        return "Next: ", maths(formula), ", ", wording.reason(step), "."

    def _fields(self) -> dict[str, Any]:
        verdicts, refuted = self.checked.verdicts, self.checked.counterexample
        return {
            "proved": self.proved,
            "counterexample": refuted and {"line": refuted.line.number},
            "steps": list(map(_step_json, verdicts)),
            "assumes": list(self.checked.script.assumes),
            "bound": self.bound,
            **({"hint": plain(self.hint)} if self.hints else {}),
        }

    def document(self) -> Document:
        return Document("", tuple(self._blocks()))

    def _blocks(self) -> Iterator[Block]:
        checked = self.checked
        yield wording.setting_list(checked.script)
        yield from self._also_assumed()
        verdicts = [v for v in checked.verdicts if not (self.hints and v.line.kind is Kind.SHOW)]
        if verdicts:
            yield Steps(tuple(line_equation(v, checked.script) for v in verdicts))
        for verdict in verdicts:
            yield from refutation(verdict)
        if self.hints:
            yield Callout(self.hint)
        elif checked.proof:
            yield Callout("Proved: every line follows.")
            if doubted := dict.fromkeys(
                str(v.line.number) for v in verdicts if v.as_cited is False
            ):
                yield Callout(("But look again at the reason on ", _lines(doubted), "."), "caution")
            yield rests_on(checked.proof)
            yield from [Paragraph(f'For numbers: workbench solve "{self.bound}"')] * bool(
                self.bound
            )
        elif not verdicts:
            yield Callout("There is no claim to check yet.", "caution")
        else:
            numbers = dict.fromkeys(str(each.line.number) for each in verdicts if not each.proof)
            yield Callout(("Not proved. See ", _lines(numbers), " of the proof."), "caution")

    def _also_assumed(self) -> Iterator[Block]:
        """Quoted and required lines, and what was read into the letters."""
        setting, script = self.checked.setting, self.checked.script
        given = setting.given if isinstance(setting, Model) else setting
        listed_above = conjuncts(*(line.formula for line in script.of(Kind.ASSUME)))
        rest = Given(tuple(f for f in given.facts if f not in listed_above), given.whole)
        clauses = [rest.describe()] * bool(rest.describe())
        if isinstance(setting, Model):
            stated = tuple(replace(each, apart=False) for each in setting.declarations)
            clauses += understood(
                replace(setting, declarations=stated, functions=()),
                *(each.line.formula for each in self.checked.verdicts),
            )
            clauses += ["each expectation that is written here exists"] * bool(setting.finite)
        yield from [Paragraph(("Also, ", listed(clauses, "; and "), "."))] * bool(clauses)


@dataclass(frozen=True, repr=False)
class LinesResult(Result):
    """The verdict on the lines that have just been written, from the `first` on."""

    checked: Checked
    first: int

    @property
    def _verdicts(self) -> list[Verdict]:
        return [each for each in self.checked.verdicts if each.line.number >= self.first]

    @property
    def proved(self) -> bool | None:
        return all_true(each.proved for each in self._verdicts)

    @property
    def status(self) -> Status:
        return Status.of(self.proved)

    def to_json(self) -> dict[str, Any]:
        return {"proved": self.proved, "steps": list(map(_step_json, self._verdicts))}

    def document(self) -> Document:
        script = self.checked.script
        blocks: list[Block] = [line_equation(each, script) for each in self._verdicts]
        blocks += [block for each in self._verdicts for block in refutation(each)]
        new = (line for line in script.lines if line.number >= self.first)
        noted = [Paragraph(("Noted: ", wording.stated(line, script), ".")) for line in new]
        return Document("", tuple(blocks or noted or [Paragraph("Noted.")]))


@dataclass(frozen=True, repr=False)
class HintResult(Result):
    checked: Checked

    def to_json(self) -> dict[str, Any]:
        return {"hint": plain(ScriptResult(self.checked).hint)}

    def document(self) -> Document:
        return Document("", (Paragraph(ScriptResult(self.checked).hint),))


def _step_json(verdict: Verdict) -> dict[str, Any]:
    return {
        "line": verdict.line.number,
        "statement": to_text(verdict.line.formula),
        "proved": verdict.proved,
        "reason": plain(_note(verdict)),
        "as_cited": verdict.as_cited if verdict.proof else None,
    }


def _lines(numbers: Collection[str]) -> Text:
    return "lines " if len(numbers) > 1 else "line ", listed(numbers)


def line_equation(verdict: Verdict, script: Script) -> Equation:
    return Equation(wording.stated(verdict.line, script), _note(verdict))  # type: ignore[arg-type]


def _note(verdict: Verdict) -> Text:
    start, by = f"line {verdict.line.number}: ", verdict.line.by
    if not verdict.proof:
        return start, "UNDECIDED" if verdict.counterexample is None else "FALSE", _needs(verdict)
    cited, found = Citation.read(by), wording.reason(verdict.proof)
    if verdict.as_cited is False:
        return start, f'true, but no proof by "{by}" was found. It holds ', found
    if by and not cited:
        return start, found, f'. "{by}" is not a rule that can be checked'
    if used := [each.title for each in cited.reasons if each.is_used(verdict.proof)]:
        return start, "by ", listed(used)
    return start, found


def _needs(verdict: Verdict) -> Text:
    if not verdict.missing:
        return ""
    needed = listed(
        declaration_text(each) if isinstance(each, Declaration) else maths(each)
        for each in verdict.missing
    )
    if verdict.as_cited and (reasons := Citation.read(verdict.line.by).reasons):
        return ". To use ", listed(each.title for each in reasons), ", you need that ", needed
    return ". It would follow if ", needed


def refutation(verdict: Verdict) -> Iterator[Block]:
    if (found := verdict.counterexample) is None:
        return
    yield Heading(f"Why line {verdict.line.number} is false", 2)
    if isinstance(found, Counterexample):
        yield from counterexample_blocks(found)
    else:
        yield Paragraph(counterexample_text(verdict.line.formula, found))
