"""Checking a whole page of working, as far as its first wrong line."""

import re
from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace

from workbench.bounds.problem import Problem
from workbench.deadline import Deadline
from workbench.errors import InputError, in_context
from workbench.marking.endings import Ending, ending, stated_ending
from workbench.marking.working.judgement import Verdict
from workbench.marking.working.reading import (
    bare,
    comparisons,
    has_maths,
    is_expression,
    is_page_number,
    stated_answer,
    statements,
    without_bullets,
)
from workbench.marking.working.state import MOST_LINES, Kind, Working, defaulted
from workbench.notation.printing import to_text
from workbench.notation.symbols import symbols
from workbench.notation.tree import Comparison, Name, Number
from workbench.notation.words import plain_characters, shortened
from workbench.progress import announce

FAR_FROM_A_PAGE_NUMBER = 20  # a lone digit is no attempt at an answer as large as this


@dataclass(frozen=True)
class Page:
    working: Working
    numbers: tuple[int | None, ...]  # where on the page each of its lines stands
    left_out: tuple[int, ...]  # lines of words alone
    ending: Ending | None = None  # unless a line is wrong, or the answer was given apart

    @property
    def correct(self) -> bool | None:
        """None if nothing is wrong, but something could not be decided."""
        reaches = self.ending.correct if self.ending else True
        if self.first(Verdict.WRONG) is not None or reaches is False:
            return False
        return reaches if self.first(Verdict.UNDECIDED) is None else None

    @property
    def slip(self) -> str | None:
        """The name of the slip in the first wrong line, or else in the answer."""
        wrong = self.first(Verdict.WRONG)
        faulty = self.ending if wrong is None else self.working.lines[wrong].judgement
        return faulty.remark.name if faulty and faulty.remark else None

    def first(self, verdict: Verdict) -> int | None:
        """The place in `working.lines` of the first line with this verdict."""
        return next(
            (i for i, line in enumerate(self.working.lines) if line.verdict is verdict), None
        )


def opening(lines: Sequence[str]) -> str:
    """The first line to be solved, for a page that is checked against no bound but its own."""
    for number, text in enumerate(without_bullets(lines), 1):
        with _naming(number):
            for statement in statements(text) if has_maths(text) else ():
                claim = None if statement.keyword else comparisons(statement.formula)[-1]
                if claim and (claim.relation != "==" or _is_to_be_solved(claim)):
                    return to_text(claim)
    raise InputError("The working holds no inequality to start from. Name the bound.")


def _is_to_be_solved(equation: Comparison) -> bool:
    """2 t = 10 is, but H = 10 is a definition and ln(20) = 2.996 a calculation."""
    return len(symbols(equation)) == 1 and not isinstance(equation.left, Name)


def check_page(
    problem: Problem, lines: Sequence[str], forwards: bool, deadline: Deadline, ends: bool = True
) -> Page:
    """`ends` is whether the page itself must reach the answer."""
    lines = without_bullets(lines)
    written = {number: text for number, text in enumerate(lines, 1) if text.strip()}
    maths = {number: text for number, text in written.items() if has_maths(text)}
    if len(maths) > MOST_LINES:
        raise InputError(f"The working is longer than the limit of {MOST_LINES} lines.")
    asked = problem.unknown or "".join(problem.free[:1])
    is_whole = bool(asked) and problem.domains[asked].whole
    last = max(maths, default=len(lines))
    closing = {n: stated_answer(text, asked, is_whole) for n, text in written.items() if n > last}
    footers = {n for n in closing if n > 1 and is_page_number(written[n], lines[n - 2])}
    answers = {number: text for number, text in closing.items() if text}
    for number, text in written.items():
        if number not in maths and number not in closing and is_expression(text):
            raise InputError(f"Line {number}: {shortened(text)} has no relation, such as <= or =.")
    if not maths:
        raise InputError("The working holds no inequality. Write one line of it on each line.")
    working = Working.start(problem, forwards, mentioned(defaulted(problem), [*maths.values()]))
    numbers: list[int | None] = [None]
    for done, (number, text) in enumerate(maths.items()):
        announce("Checking the working", done, len(maths))
        with _naming(number):
            working = working.write(text, deadline)
        numbers += [number] * (len(working.lines) - len(numbers))
        if working.lines[-1].verdict is Verdict.WRONG:
            break
    words = [n for n, text in written.items() if n not in maths and re.search(r"\w", text)]
    page = Page(working, tuple(numbers), tuple(n for n in words if n not in answers))
    if page.correct is False:
        return page
    found = None
    for number, text in sorted((_renamed_answers(page) | answers).items()):
        with _naming(number):
            stated = stated_ending(problem, working, text, number, deadline)
        right = stated.mark and stated.mark.solution.value
        if number in footers and right and right.is_at_least(FAR_FROM_A_PAGE_NUMBER):
            page = replace(page, left_out=(*page.left_out, number))
        elif not (found := stated).correct:
            break
    if found is None and ends:
        found = ending(problem, working, numbers, deadline)
    return replace(page, ending=found)


def _renamed_answers(page: Page) -> dict[int, str]:
    """A last line such as n = 98, or Answer = 98, defines nothing that is used: it is an answer."""
    numbered = zip(page.working.lines, page.numbers, strict=True)
    line, number = [(x, n) for x, n in numbered if x.is_link or x.kind is Kind.LET][-1]
    start = page.working.lines[0].setting
    if line.kind is not Kind.LET or number is None or not isinstance(line.formula, Comparison):
        return {}
    is_new = not set(symbols(line.formula.left)) & set(start.domains)
    value = line.setting.ground(line.formula.right)
    later = page.working.lines[page.working.lines.index(line) + 1 :]
    is_used = any(set(symbols(line.formula.left)) & set(symbols(x.formula)) for x in later)
    if not is_new or is_used or line.setting.focus is None:
        return {}
    digits = re.split("[=≈]", bare(line.typed))[-1]
    return {number: digits if isinstance(line.formula.right, Number) else to_text(value)}


def mentioned(names: Sequence[str], texts: Sequence[str]) -> list[str]:
    """Working that speaks of H is about any H, whatever the bound's default."""
    page = plain_characters("\n".join(map(bare, texts)))
    return [name for name in names if re.search(rf"(?<![A-Za-z]){name}(?![A-Za-z])", page)]


def _naming(number: int) -> AbstractContextManager[None]:
    return in_context(f"Line {number}: ", "\nIf it is only a remark, start it with #.")
