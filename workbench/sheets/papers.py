"""A paper's questions as a document: the student's copy, the key, or worked examples."""

import hashlib
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from string import ascii_lowercase
from typing import Literal, NamedTuple

from workbench.document.model import (
    Block,
    Callout,
    Document,
    Emphasis,
    Figure,
    Heading,
    Listing,
    Paper,
    Paragraph,
    Reveal,
    Space,
    Strong,
    Table,
    Text,
)
from workbench.document.prose import listed, maths
from workbench.marking.judges.formulas import Equivalent
from workbench.sheets.answers import Answer, Asked
from workbench.sheets.posing.results import opened, run_in
from workbench.sheets.problem import Question
from workbench.sheets.spec import Front

Copy = Literal["worked", "student", "key"]
FOLDING = (".html", ".md", ".ipynb")


class Variant(NamedTuple):
    number: int
    code: str


@dataclass(frozen=True)
class Layout:
    front: Front
    paper: Paper
    extension: str

    def document(
        self, questions: Sequence[Question], copy: Copy, variant: Variant | None, student: str = ""
    ) -> Document:
        blocks: list[Block] = []
        if copy == "student" or student:
            blocks += _lines_to_fill(self.front.fill_in, student)
        blocks += [_summary(questions)] if copy == "key" else self.front.opening
        for number, question in enumerate(questions, 1):
            blocks += heading(number, question), *_asking(question)
            # A paper of format 1 with no name stays as it always was.
            is_collected = student or (variant and question.problem.origin.has_markup)
            handing_in = [_to_hand_in(number, question)] if is_collected and copy != "key" else []
            blocks += (*handing_in, *self.rest(question, copy))
        parts = [
            self.front.course,
            self.front.subtitle,
            self.front.date,
            "Answer key" if copy == "key" else "",
            f"Variant {variant.number} (code {variant.code})" if variant else "",
            marks_text(sum(question.problem.marks or 0 for question in questions)),
        ]
        return Document(
            self.front.title, tuple(blocks), " · ".join(filter(None, parts)), self.paper
        )

    def rest(self, question: Question, copy: Copy) -> list[Block]:
        """What follows the opening words: the hint, the parts, and solutions or room for them."""
        blocks = self.hint(question, copy) + self.room(question, copy)
        for letter, part in _lettered(question):
            blocks += *_part_statement(letter, part), *self.hint(part, copy), *self.room(part, copy)
        if copy == "student":
            return blocks
        solved = [(f"Solution to ({letter})", part) for letter, part in _lettered(question)]
        for label, each in (*solved, ("Remark" if solved else "Solution", question)):
            # A key is for someone who wants to see the answers, so nothing in it is folded.
            if worked := _working(each):
                blocks.append(Reveal(label, worked, folded=copy == "worked"))
            if self.extension == ".ipynb" and each.posed.code:
                blocks.append(Listing(each.posed.code))
        return blocks

    def hint(self, question: Question, copy: Copy) -> list[Block]:
        own = question.problem.origin.blocks(question.problem.hint, question.values)
        standard = (Paragraph(question.posed.hint),) * bool(
            question.posed.hint and copy == "worked"
        )
        if self.extension in FOLDING and (own or standard):
            return [Reveal("Hint", own or standard)]
        return opened(Emphasis("Hint."), own)

    def room(self, question: Question, copy: Copy) -> list[Block]:
        problem = question.problem
        lines = problem.room if problem.lines is None else problem.lines
        return [Space(lines)] if copy == "student" and not question.posed.parts else []


def title(question: Question) -> str:
    return question.problem.title or question.posed.title or "Problem"


def heading(number: int, question: Question) -> Heading:
    named = question.problem.title or question.posed.title
    text = f"{number}. {named}" if named else f"Problem {number}"
    return Heading(text, aside=marks_text(question.problem.marks or 0))


def statement(question: Question) -> tuple[Block, ...]:
    """The whole question, with its parts."""
    parts = (_part_statement(letter, part) for letter, part in _lettered(question))
    return *_asking(question), *chain(*parts)


def hint(question: Question) -> tuple[Block, ...]:
    """The author's own, and those of the parts."""
    parts = (run_in(f"({letter})", hint(part)) for letter, part in _lettered(question))
    return *question.problem.origin.blocks(question.problem.hint, question.values), *chain(*parts)


def solution(question: Question) -> tuple[Block, ...]:
    parts = (run_in(f"({letter})", solution(part)) for letter, part in _lettered(question))
    return *chain(*parts), *_working(question)


def _asking(question: Question) -> tuple[Block, ...]:
    """Values that the author's wording leaves out are added, so no question lacks one."""
    problem, posed = question.problem, question.posed
    words = [*problem.origin.blocks(problem.text, question.values)]
    words = words or [Paragraph(posed.prompt)] * bool(posed.prompt)
    shown = problem.origin.mentioned(problem.text)
    if unsaid := [text for name, text in posed.stated.items() if name not in shown]:
        last = words.pop().text if isinstance(words[-1], Paragraph) else ""  # type: ignore[union-attr]
        words.append(Paragraph((last, (" " * bool(last) + "Take ", listed(unsaid), "."))))
    hidden = _hidden(question)
    return *words, *(block for block in posed.given if block not in hidden), *posed.options


def _hidden(question: Question) -> tuple[Block, ...]:
    posed = question.posed
    return {None: (), "bound": posed.bound, "all": posed.given}[question.problem.hide]


def _working(question: Question) -> tuple[Block, ...]:
    """What the question hid comes first, since the solution starts from it."""
    problem, posed = question.problem, question.posed
    hidden = (block for block in _hidden(question) if not isinstance(block, Figure))
    asked = tuple((each.quantity, ": ", _final(each), ". ") for each in posed.answers)
    ending = (Callout(asked),) if problem.ask else ()
    return (
        *hidden,
        *posed.solution,
        *ending,
        *problem.origin.blocks(problem.remark, question.values),
    )


def _lettered(question: Question) -> Iterator[tuple[str, Question]]:
    return zip(ascii_lowercase, question.posed.parts, strict=False)


def _part_statement(letter: str, part: Question) -> list[Block]:
    marks, name = marks_text(part.problem.marks or 0), part.problem.title
    label = Strong(f"({letter}) {name}".strip() + "." * bool(name)), f" [{marks}]" * bool(marks)
    return opened(label, _asking(part))


def _lines_to_fill(labels: Sequence[str], student: str) -> Iterator[Paragraph]:
    """A roster's name goes on the first."""
    for place, label in enumerate(labels or ["Name"] * bool(student)):
        yield Paragraph((f"{label}: ", student if student and not place else "_" * 40))


def codes(papers: Sequence[Sequence[Question]]) -> list[str]:
    found: dict[str, None] = {}
    for questions in papers:
        found[code(questions, found)] = None
    return list(found)


def code(questions: Sequence[Question], taken: Container[str]) -> str:
    """It matches a paper to its key, and says nothing of the answers.

    From format 2 on it changes with a problem's mathematics too, so `mark` notices a changed
    spec. A code that an earlier paper has gets an X on the end.
    """
    drawn: list[object] = [
        (q.problem.kind, sorted(q.values.items()), q.posed.data) for q in questions
    ]
    drawn += [q.problem.settings for q in questions if q.problem.origin.has_markup]
    found = hashlib.sha256(repr(drawn).encode()).hexdigest()[:4].upper()
    while found in taken:
        found += "X"
    return found


def requested(number: int, question: Question) -> list[Asked]:
    """The answers, and the support that the question asks for."""
    return question.asked(number, [each for each in question.posed.support if not each.optional])


def _to_hand_in(number: int, question: Question) -> Paragraph:
    """The labels under which a form collects the answers."""
    asked = requested(number, question)
    labels = [(Strong(each.label.split()[0]), " ", each.answer.request) for each in asked]
    return Paragraph(
        (Emphasis("Hand in."), " ", *(("; " * bool(i), x) for i, x in enumerate(labels)), ".")
    )


def marks_text(marks: float) -> str:
    return f"{marks:g} mark{'' if marks == 1 else 's'}" if marks else ""


def _final(answer: Answer) -> Text:
    if isinstance(judge := answer.key_judge, Equivalent):
        return maths(judge.key)
    return Strong(answer.text) if answer.text else "see the solution"


def _summary(questions: Sequence[Question]) -> Table:
    rows = []
    for number, question in enumerate(questions, 1):
        for part, answers in groupby(question.posed.answers, lambda answer: answer.part):
            for place, answer in enumerate(answers):
                label = f"{number}{part}" * (place == 0)
                text = _final(answer)
                rows.append(
                    (label, answer.quantity if answer.text else answer.quantity.capitalize(), text)
                )
    return Table(("Problem", "Quantity", "Answer"), tuple(rows))
