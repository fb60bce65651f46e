"""Working and marked answers, as blocks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from workbench.algebra.numbers.rounding import Value, value_term
from workbench.bounds.solution import Solution
from workbench.bounds.wording.answer import answer_math, piece_math
from workbench.document.model import Block, Callout, Equation, Paragraph, Steps, Table, Text
from workbench.document.prose import listed, maths, plural, say, sentences
from workbench.inequalities.rearranging.rules.steps import Step
from workbench.marking.numerical import threshold
from workbench.marking.pages import Page
from workbench.marking.working.judgement import Judgement, Remark, Trial, Verdict
from workbench.marking.working.setting import Setting
from workbench.marking.working.state import Kind, Line, Working
from workbench.notation.tree import Comparison, Name, Term

if TYPE_CHECKING:
    from workbench.marking.answers import Mark
    from workbench.marking.endings import Ending
    from workbench.marking.planting import Planted

LABELS = {
    Verdict.EQUIVALENT: "equivalent",
    Verdict.SUFFICIENT: "sufficient",
    Verdict.FOLLOWS: "follows",
    Verdict.ROUNDED: "right to the digits given",
    Verdict.TRUE: "true, on the side",
    Verdict.WRONG: "wrong",
    Verdict.UNDECIDED: "could not decide",
}
MEANINGS = {
    Verdict.EQUIVALENT: "Equivalent.",
    Verdict.SUFFICIENT: "Sufficient: it implies the line before.",
    Verdict.FOLLOWS: "It follows from the line before.",
    Verdict.ROUNDED: "Right to the digits given.",
    Verdict.TRUE: "True, as a side calculation. The working goes on from the line before.",
    Verdict.WRONG: "Wrong.",
    Verdict.UNDECIDED: "Could not decide: no proof was found, and no numbers at which it fails.",
}
KINDS = {Kind.START: "the start", Kind.LET: "definition", Kind.ASSUME: "assumed from here on"}
DIGITS = range(4, 16)


def remark_text(remark: Remark | None) -> Text:
    return say(remark.sentence, **remark.fields) if remark else ""


def equations(values: Mapping[str, Term]) -> Text:
    return listed([maths(Comparison("==", Name(name), value)) for name, value in values.items()])


def _approximately(value: Value, digits: int) -> Term:
    is_whole = value.exact and value.number.denominator == 1 and abs(value.number) < 10**15
    return value_term(replace(value, whole=is_whole), digits)


def _reads(trial: Trial) -> Text:
    """With as many digits as it takes to tell the sides apart."""
    if trial.sides is None:
        return ""
    left, right = trial.sides
    digits = next((n for n in DIGITS if _approximately(left, n) != _approximately(right, n)), 6)
    sides = (_approximately(side, digits) for side in trial.sides)
    return " (it reads ", maths(Comparison(trial.claim.relation, *sides)), ")"


def evidence(judgement: Judgement, new: str = "this line", old: str = "the line before") -> Text:
    """The numbers at which one line holds and the other fails."""
    if judgement.point is None:
        return ""
    clauses = [
        (new if trial.is_new else old, " holds" if trial.holds else " fails", _reads(trial))
        for trial in judgement.trials
    ]
    opening = ("At ", equations(judgement.point)) if judgement.point else "With the numbers put in"
    return opening, ", ", clauses[0], *((" but ", clause) for clause in clauses[1:]), "."


def explanation(judgement: Judgement) -> Text:
    """All that there is to say beyond the verdict."""
    is_wrong = judgement.verdict is Verdict.WRONG
    return sentences(evidence(judgement) if is_wrong else "", remark_text(judgement.remark))


def _reason(line: Line) -> Text:
    return (
        say(line.reason.reason, **line.reason.terms)
        if isinstance(line.reason, Step)
        else line.reason
    )


def line_equation(line: Line) -> Equation:
    if line.judgement is None:
        return Equation(maths(line.formula), KINDS[line.kind])
    label, remark = LABELS[line.judgement.verdict], line.judgement.remark
    if line.reason:
        return Equation(maths(line.formula), (_reason(line), f" ({label})"))
    by_lemma = say(", by {lemma}", **remark.fields) if remark and remark.name == "lemma" else ""
    return Equation(maths(line.formula), (label, by_lemma))


def new_line_blocks(lines: Sequence[Line]) -> tuple[Block, ...]:
    """The reply to one thing that the user did."""
    *earlier, last = lines
    if last.judgement is None or (last.reason and last.accepted):
        return tuple(map(line_equation, lines))
    judgement = last.judgement
    text = sentences(MEANINGS[judgement.verdict], explanation(judgement))
    reply = Callout(text, "result" if last.accepted else "caution")
    return *map(line_equation, earlier), Equation(maths(last.formula)), reply


def setting_blocks(setting: Setting) -> Iterator[Block]:
    given = ("Given: ", equations(setting.values), ".") if setting.values else ""
    assumed = listed([maths(clause) for clause in (*setting.assumptions, *setting.bases_assumed)])
    way = "follow from" if setting.forwards else "imply"
    yield Paragraph(
        sentences(
            given,
            ("Assumed: ", assumed, ".") if assumed else "",
            f"Each line must {way} the one before.",
        )
    )


def working_blocks(working: Working) -> tuple[Block, ...]:
    steps = Steps(tuple(map(line_equation, working.lines)))
    cautions = [
        Callout((f"Line {place}. ", MEANINGS[found.verdict], " ", explanation(found)), "caution")
        for place, line in enumerate(working.lines, 1)
        if (found := line.judgement) and not line.accepted
    ]
    return *setting_blocks(working.lines[0].setting), steps, *cautions


def page_blocks(page: Page) -> tuple[Block, ...]:
    lines = page.working.lines
    rows = tuple(
        ("" if place is None else str(place), equation.math, equation.note)
        for place, equation in zip(page.numbers, map(line_equation, lines), strict=True)
    )
    blocks = [*setting_blocks(lines[0].setting), Table(("Line", "Working", "Verdict"), rows)]
    for place, line in zip(page.numbers, lines, strict=True):
        remark = line.judgement and line.judgement.remark
        if line.accepted and remark and remark.name != "lemma":
            blocks.append(Paragraph((f"Line {place}: ", remark_text(remark))))
    if page.left_out:
        places = listed([str(place) for place in page.left_out])
        noun = "lines" if len(page.left_out) > 1 else "line"
        blocks.append(Paragraph((f"Read as words, and not checked: {noun} ", places, ".")))
    return *blocks, Callout(page_summary(page), "result" if page.correct else "caution")


def page_summary(page: Page) -> Text:
    lines, wrong, doubtful = (
        page.working.lines,
        page.first(Verdict.WRONG),
        page.first(Verdict.UNDECIDED),
    )
    doubt = "" if doubtful is None else f"Line {page.numbers[doubtful]} could not be decided."
    if wrong is not None and (judgement := lines[wrong].judgement):
        return sentences(doubt, f"Line {page.numbers[wrong]} is wrong.", explanation(judgement))
    if page.ending and page.ending.correct is False:
        return sentences(doubt, _missed(page.ending))
    if doubt:
        return f"{doubt} No line was found to be wrong."
    if page.ending and page.ending.correct is None:
        return "Every line is valid, but it could not be decided whether the last is the answer."
    checked = plural(len(set(page.numbers)) - 1, "line")
    assumed = listed([maths(line.formula) for line in lines if line.kind is Kind.ASSUME])
    right = f"The working is right ({checked})", (", given that ", assumed) if assumed else "", "."
    if (stronger := page.first(Verdict.SUFFICIENT)) is None:
        return right
    return sentences(right, f"From line {page.numbers[stronger]} it is only sufficient.")


def _missed(ending: "Ending") -> Text:
    """Why a page whose lines are valid is not correct."""
    if ending.line is None:
        return remark_text(ending.remark)
    right = ending.mark and _right_answer(ending.mark.solution)
    opening = f"Line {ending.line} is not the answer that was asked for."
    return sentences(opening, remark_text(ending.remark), right or "")


def _right_answer(solution: Solution) -> Text:
    """A threshold if one was asked for, and otherwise every value at which it holds."""
    if solution.relation in ("always", "never"):
        return f"It {solution.relation} holds."
    if len(solution.pieces) < 2 or threshold(solution):
        risk = solution.risk and say(
            ", so the true error is at most {x}", x=value_term(solution.risk)
        )
        return "The answer is ", answer_math(solution), risk or "", "."
    first, *rest = (piece_math(piece, solution.symbol) for piece in solution.pieces)
    return "The answer is ", first, *((" or ", piece) for piece in rest), "."


def mark_diagnosis(mark: "Mark") -> Text:
    if mark.correct is None:
        return "It could not be decided whether the answer is right."
    if mark.correct:
        return ""
    numbers = evidence(mark.judgement, "the answer", "the bound") if mark.judgement else ""
    return sentences(remark_text(mark.remark), numbers) or _right_answer(mark.solution)


def mark_blocks(mark: "Mark") -> tuple[Block, ...]:
    read = mark.answer if isinstance(mark.answer, str) else maths(mark.answer)
    opening = Paragraph(("Your answer: ", read))
    if mark.correct is None:
        return opening, Callout(mark_diagnosis(mark), "caution")
    if mark.correct:
        return opening, Callout("Correct.")
    verdict = Callout(sentences("Not correct.", mark_diagnosis(mark)), "caution")
    right = Paragraph(_right_answer(mark.solution))
    return (opening, verdict, right) if mark.remark or mark.judgement else (opening, verdict)


def planted_question(planted: "Planted") -> tuple[Block, ...]:
    return (Steps(tuple(Equation(maths(line)) for line in planted.lines)),)


def planted_answer(planted: "Planted") -> tuple[Block, ...]:
    judgement, place = planted.judgement, planted.wrong
    numbers = evidence(judgement, f"line {place}", f"line {place - 1}")
    return (
        Callout(f"Line {place} is wrong."),
        Paragraph(sentences(numbers, f"The slip is {planted.description}. The line should be")),
        Equation(maths(planted.correct)),
    )
