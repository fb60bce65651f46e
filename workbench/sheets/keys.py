"""The answers file: a row for each answer on each paper. `mark` reads it to know what was set."""

import hashlib
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

from workbench.sheets import papers
from workbench.sheets.answers import FIGURES, Answer
from workbench.sheets.problem import Question

FORMAT = 2
ENDING = "-answers"
COLUMNS = (
    *("variant", "code", "problem", "title", "marks", "values", "quantity", "answer", "tolerance"),
    *("also", "label", "student", "seed", "digest", "format"),
)


def values_text(question: Question) -> str:
    return "; ".join(f"{name}={text}" for name, text in question.values.items())


def digest(question: Question) -> str:
    """Changes with the mathematics of a question, and not with its wording or its marks."""
    problem = question.problem
    drawn = problem.kind, problem.settings, values_text(question), question.posed.data
    return "#" + hashlib.sha256(repr(drawn).encode()).hexdigest()[:8]  # no spreadsheet's number


def rows(
    drawn: Sequence[Sequence[Question]], seed: int, students: Sequence[str] = ()
) -> Iterator[dict[str, Any]]:
    """With more students than papers, the papers go round again."""
    codes = papers.codes(drawn)
    for place, student in enumerate(students or [""] * len(drawn)):
        variant = place % len(drawn)
        for number, question in enumerate(drawn[variant], 1):
            problem, posed = question.problem, question.posed
            has_marks = problem.marks or any(answer.marks for answer in posed.answers)
            values, fingerprint = values_text(question), digest(question)
            for each in question.asked(number, ()):
                tolerance, also = _accepted(each.answer)
                cells = (
                    *(variant + 1, codes[variant], number, papers.title(question)),
                    *(f"{each.marks:g}" if has_marks else "", values),
                    *(each.answer.quantity, each.answer.text, tolerance, also, each.label),
                    *(student, seed, fingerprint, FORMAT),
                )
                yield dict(zip(COLUMNS, cells, strict=True))


def _accepted(answer: Answer) -> tuple[str, str]:
    """The least tolerance that admits three figures, and the right answers that are shorter."""
    if answer.tolerance is None:
        return "", ""
    key = Fraction(answer.entered)
    gaps = {text: abs(Fraction(text) - key) for text in answer.roundings}
    unit = Fraction(10) ** (Decimal(answer.entered).adjusted() + 1 - FIGURES)
    near = [(gap * 100 // unit + 1) * unit / 100 for gap in gaps.values() if gap <= unit]
    tolerance = max([answer.tolerance, *near])
    return f"{float(tolerance):g}", "; ".join(t for t, gap in gaps.items() if gap > tolerance)
