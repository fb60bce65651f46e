"""check: mark an answer, or a page of working."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from workbench.bounds.problem import Problem
from workbench.bounds.wording.statement import statement_blocks
from workbench.commands.lines import line_json
from workbench.commands.solve import SolveResult, pose
from workbench.deadline import Deadline
from workbench.document.model import Block, Document, plain
from workbench.document.result import Result, Status, all_true
from workbench.document.usage import Option, command
from workbench.errors import InputError
from workbench.files import read_text
from workbench.marking.answers import Mark, mark
from workbench.marking.endings import Ending
from workbench.marking.pages import Page, check_page, opening
from workbench.marking.wording import mark_blocks, mark_diagnosis, page_blocks, page_summary
from workbench.marking.working.judgement import Verdict
from workbench.notation.clauses import Clauses
from workbench.notation.values import as_text, pairs

FILE_NAME = re.compile(r"(\.{0,2}/[^<>=]*|[^<>=]*[^.\s<>=]\.[A-Za-z]{2,5})")

Lines = str | PathLike[str] | Sequence[str]


@dataclass(frozen=True, repr=False)
class CheckResult(Result):
    problem: Problem
    mark: Mark | None = None
    page: Page | None = None

    @property
    def correct(self) -> bool | None:
        """None if that could not be decided."""
        return all_true(part.correct for part in (self.page, self.mark) if part)

    @property
    def _failing(self) -> int | None:
        return self.page.first(Verdict.WRONG) if self.page else None

    @property
    def first_failure(self) -> int | None:
        """The number of the first wrong line, as an editor counts them."""
        if self.page and self._failing:
            return self.page.numbers[self._failing]
        return self._missed.line if self._missed else None

    @property
    def _missed(self) -> Ending | None:
        """The end of a page whose lines are valid, if it is not the answer."""
        ending = self.page.ending if self.page else None
        return ending if ending and ending.correct is False else None

    @property
    def diagnosis(self) -> str | None:
        of_page = plain(page_summary(self.page)) if self.page and not self.page.correct else ""
        of_answer = plain(mark_diagnosis(self.mark)) if self.mark else ""
        return f"{of_page} {of_answer}".strip() or None

    @property
    def slip(self) -> str | None:
        if self.page and self.page.correct is False:
            return self.page.slip
        return self.mark.remark.name if self.mark and self.mark.remark else None

    @property
    def value(self) -> int | float | str | None:
        """The right answer, as `solve` gives it."""
        return SolveResult(self.mark.solution).value if self.mark else None

    @property
    def lines(self) -> list[dict[str, Any]]:
        numbered = zip(self.page.numbers, self.page.working.lines, strict=True) if self.page else ()
        return [{"line": number, **line_json(line)} for number, line in numbered]

    @property
    def expression(self) -> Any:
        """The right formula, or else the last line that was checked, for sympy."""
        if not self.mark:
            return self.sympy.lines[-1].statement
        (solved := SolveResult(self.mark.solution)).remember(self._own)
        return solved.expression

    @property
    def status(self) -> Status:
        return Status.of(self.correct)

    def to_json(self) -> dict[str, Any]:
        fields = ["correct", "diagnosis", "slip"]
        fields += ["value"] * bool(self.mark) + ["first_failure", "lines"] * bool(self.page)
        found = {name: getattr(self, name) for name in fields}
        return found | ({"undecided": True} if self.correct is None else {})

    def document(self) -> Document:
        blocks: Sequence[Block] = (
            page_blocks(self.page) if self.page else statement_blocks(self.problem)
        )
        entry = self.problem.entry
        title = f"Checking {'working' if self.page else 'an answer'}"
        answer = mark_blocks(self.mark) if self.mark else ()
        return Document(f"{title} against {entry.name}" if entry else title, (*blocks, *answer))


@command(
    "[BOUND] [NAME=VALUE]... [FILE]",
    examples=[
        "check haussler H=10 eps=0.1 delta=0.2 --answer 39",
        'check hoeffding --answer "m >= ln(2*H/delta)/(2*eps^2)"',
        "check haussler H=973 eps=0.1 delta=0.05 working.txt",
    ],
    answer=Option("X", "A number or a formula to mark."),
    working=Option("FILE", "A text file with one line of working on each line.", Path),
)
def check(
    *words: str,
    answer: object = None,
    working: Lines | None = None,
    for_: str | None = None,
    where: Clauses = None,
    class_: object = None,
    inputs: str | None = None,
    forwards: bool = False,
    timeout: float | None = None,
    **values: object,
) -> CheckResult:
    """Mark an answer and name the slip, or find the first wrong line of working.

    >>> check("haussler", H=10, eps=0.1, delta=0.2, answer=39).slip
    'rounded-down'

    `answer` is a number or a formula; give it as text to keep the last zero of "0.10". `working`
    is a text file, or a list of lines. With no bound, it starts from its own first inequality.
    """
    words, working = _without_file(words, working)
    if answer is None and working is None:
        raise InputError("There is nothing to check. Give --answer, or a text file of working.")
    deadline = Deadline(timeout)
    with deadline.enforced():
        lines = None if working is None else _lines(working)
        if lines is not None and not _names_a_bound(words):
            words = (opening(lines), *words)
    problem = pose(words, values, for_, where, class_, inputs, deadline, open_ended=True)
    with deadline.enforced():
        ends = answer is None
        page = None if lines is None else check_page(problem, lines, forwards, deadline, ends)
        marked = None if answer is None else mark(problem, as_text(answer), deadline)
        if marked:
            marked.solution.unrounded  # noqa: B018  (worked out while the time limit holds)
    return CheckResult(problem, marked, page)


def _without_file(words: tuple[str, ...], working: Lines | None) -> tuple[tuple[str, ...], Any]:
    """A file among the words is told by its look, so that one called haussler changes nothing."""
    files = [word for word in words if FILE_NAME.fullmatch(word)]
    pages = [*map(Path, files), *[working] * (working is not None)]
    if len(pages) > 1:
        raise InputError(f"{pages[0]} and {pages[1]} are two files. Check one at a time.")
    return tuple(word for word in words if word not in files), next(iter(pages), None)


def _lines(working: Lines) -> Sequence[str]:
    if isinstance(working, str) and "\n" in working:
        return working.split("\n")
    if isinstance(working, str | PathLike):
        return read_text(Path(working)).split("\n")
    return working


def _names_a_bound(words: Sequence[str]) -> bool:
    """Whether there is more to them than NAME=VALUE."""
    try:
        return any(re.search("[<>≤≥]", value) for value in pairs(words).values())
    except InputError:
        return True
