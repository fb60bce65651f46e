"""Several bounds side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from workbench.algebra.numbers.rounding import Value, value_term
from workbench.bounds.curves import Curve
from workbench.bounds.figure import curve_figure
from workbench.bounds.problem import Problem
from workbench.bounds.quantities import joined
from workbench.bounds.solution import Solution
from workbench.bounds.wording.answer import answer_math
from workbench.document.model import Block, Paragraph, Table, Text
from workbench.document.prose import maths, say
from workbench.notation.tree import Comparison, Name

TABLE_ROWS = 13


@dataclass(frozen=True)
class Row:
    problem: Problem
    solution: Solution | None = None
    refusal: str = ""  # why the bound is not valid here
    curve: Curve | None = None
    is_full: bool = False  # whether each point of the curve was asked for, and so gets its row


def comparison_blocks(rows: Sequence[Row]) -> tuple[Block, ...]:
    curves = [row.curve for row in rows if row.curve]
    along = curves[0].along if curves else None
    given = {n: term for row in rows for n, term in row.problem.values.items() if n != along}
    equations = [Comparison("==", Name(name), term) for name, term in given.items()]
    blocks: list[Block] = [Paragraph(("Given: ", joined(equations), "."))] if equations else []
    blocks += map(Paragraph, dict.fromkeys(note for row in rows for note in row.problem.notes))
    if curves:
        blocks += [_range_table(curves, rows[0].is_full), curve_figure(curves)]
        blocks.append(Table(("Bound", "Measures", "Kind"), tuple(map(_meaning, rows))))
    else:
        cells = tuple((*_meaning(row), _answer(row.solution)) for row in rows)
        blocks.append(Table(("Bound", "Measures", "Kind", "Answer"), cells))
    blocks += [Paragraph(row.refusal) for row in rows if row.refusal]
    if len({_meaning(row)[1:] for row in rows if row.problem.entry}) > 1:
        blocks.append(
            Paragraph("These bounds answer different questions, so the smallest need not be best.")
        )
    return tuple(blocks)


def _meaning(row: Row) -> tuple[Text, ...]:
    entry = row.problem.entry
    return (
        (entry.name, entry.measures, entry.meaning.value) if entry else (row.problem.name, "", "")
    )


def _answer(solution: Solution | None) -> Text:
    if solution is None:
        return "not valid"
    risk = say(", true error at most {r}", r=value_term(solution.risk)) if solution.risk else ""
    return answer_math(solution), " (vacuous)" * solution.vacuous, risk


def _range_table(curves: Sequence[Curve], is_full: bool) -> Table:
    points = curves[0].points
    places = range(len(points)) if is_full else _roundest(points)
    rows = tuple(
        (
            maths(value_term(Value(points[i], whole=points[i].denominator == 1))),
            *(_answer(curve.solutions[i]) for curve in curves),
        )
        for i in places
    )
    return Table((maths(Name(curves[0].along)), *(curve.label for curve in curves)), rows)


def _roundest(points: Sequence[Fraction]) -> list[int]:
    """The places of the ends, and of as many of the roundest points as fit in a table."""
    leads = [Value(point).digits(15)[0] for point in points]
    tests = (lambda x: True, lambda x: abs(x) < 10, lambda x: x in (0, 1, 2, 5), lambda x: x == 1)
    choices = ([i for i, lead in enumerate(leads) if is_round(lead)] for is_round in tests)
    fitting = (places for places in choices if TABLE_ROWS // 3 <= len(places) <= TABLE_ROWS)
    evenly = range(0, len(points), 1 + len(points) // TABLE_ROWS)
    return sorted({0, *next(fitting, evenly), len(points) - 1})
