"""A bound's symbols, its answer and curve as plain data, and its derivation as a document."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

from workbench.algebra.numbers import evaluation as numbers
from workbench.algebra.numbers.arithmetic import Undefined, Unsettled
from workbench.bounds import curves
from workbench.bounds.givens import BadValue, read_value
from workbench.bounds.naming import read_bound
from workbench.bounds.problem import Problem, read_problem
from workbench.bounds.solution import Solution, solve_bound, solve_problem
from workbench.bounds.wording.answer import (
    answer_blocks,
    answer_math,
    meaning_blocks,
)
from workbench.bounds.wording.statement import statement_blocks
from workbench.commands.derive import derived
from workbench.deadline import Deadline
from workbench.document.model import Callout, Paragraph, plain
from workbench.errors import InputError
from workbench.notation.parser import parse_formula
from workbench.notation.printing import to_unicode
from workbench.notation.symbols import symbols as symbols_in
from workbench.notation.tree import Name
from workbench.web.jobs import charts, sliders
from workbench.web.jobs.fields import FieldError, Fields, blamed
from workbench.web.jobs.markup import blocks_html, document_html
from workbench.web.jobs.pairings import paired_name
from workbench.web.jobs.table import Parts

# For a typed bound, which has no example. Any other symbol starts at 1.
USUAL_VALUES = {"eps": "0.1", "delta": "0.05", "m": "1000", "H": "1000", "d": "3", "n": "10"}
USUAL_VALUES |= {"k": "2", "T": "50"}


def problem_of(fields: Fields, deadline: Deadline) -> Problem:
    """A value left empty is a symbol with no value, so the answer is a formula."""
    values = {name: text for name, text in fields.table("values").items() if text.strip()}
    supplied = fields.table("supplied")
    with deadline.enforced():
        with blamed("bound"):
            read_bound(fields.text("bound"))
        where = _where(fields)
        for name, text in values.items():
            with blamed(f"value-{name}"):
                read_value(name, text.strip())
        try:
            problem = read_problem(
                fields.text("bound"),
                values | supplied,
                unknown=fields.text("for") or None,
                where=where,
            )
        except InputError as error:
            name = error.symbol if isinstance(error, BadValue) else ""
            raise FieldError(f"value-{name}" if name in values else "values", str(error)) from None
    return replace(problem, notes=tuple(fields.items("notes", str)))


def _where(fields: Fields) -> tuple[str, ...]:
    if not (where := fields.text("where")):
        return ()
    with blamed("bound-where"):
        parse_formula(where)
    return (where,)


def symbols(fields: Fields, deadline: Deadline) -> Parts:
    """What the form needs: the statement, the usual unknown, and each symbol's usual value."""
    with blamed("bound"), deadline.enforced():
        blank = _blank(fields.text("bound"), ())
        with blamed("bound-where"):
            narrowed = _blank(fields.text("bound"), _where(fields)).domains
        domains = {
            name: narrowed[name] for name in narrowed if name not in fields.table("supplied")
        }
        if not domains:
            raise InputError("This has no symbol to solve for.")
        known, entry = _usual_values(fields.text("bound")), blank.entry
    usual = {name: known.get(name, "1") for name in domains}
    wishes = entry.usual if entry else "m", *domains
    described = [
        {
            "name": name,
            "label": to_unicode(Name(name)),
            "meaning": (entry and entry.describe(name)) or "",
            "value": usual[name],
        }
        for name in domains
    ]
    yield {
        "name": entry.name if entry else "",
        "statement": blocks_html(*statement_blocks(blank)[: 2 if blank.definitions else 1]),
        "unknown": next(name for name in wishes if name in usual),
        "symbols": described,
        "hasExperiment": paired_name(blank) is not None,
    }


@lru_cache(maxsize=16)
def _blank(bound: str, where: tuple[str, ...]) -> Problem:
    """With no values. A symbol that has a default is still a symbol."""
    entry = read_bound(bound)[0]
    return read_problem(bound, entry.defaults if entry else {}, where=where, open_ended=True)


@lru_cache(maxsize=16)
def _usual_values(bound: str) -> Mapping[str, str]:
    if not (entry := read_bound(bound)[0]):
        return USUAL_VALUES
    solved = solve_bound(entry.name, entry.example, entry.usual).value
    return {**entry.example, entry.usual: solved.rounded(2) if solved else "1"}


def number_in(text: str) -> Fraction | None:
    with suppress(InputError, Undefined, Unsettled):
        term = read_value("", text.strip())
        return None if symbols_in(term) else numbers.rational(term)
    return None


def stops_of(fields: Fields) -> dict[str, list[Fraction]]:
    """Where each slider may stop, if the others stay where they are.

    `centres` are the values as last typed, so that a slider's range stays still while it moves.
    """
    with blamed("bound"):
        blank = _blank(fields.text("bound"), _where(fields))
    usual, centres = _usual_values(fields.text("bound")), fields.table("centres")
    typed = fields.table("values") | fields.table("supplied")
    known = {name: value for name, text in typed.items() if (value := number_in(text)) is not None}
    found = {}
    for name in fields.table("values").keys() & blank.domains.keys():
        near = number_in(usual.get(name, "1")) or Fraction(0), number_in(centres.get(name, ""))
        found[name] = sliders.valid(sliders.stops(blank.domains[name], *near), name, blank, known)
    return found


def answer(fields: Fields, deadline: Deadline) -> Parts:
    """The curve comes last, since it is many times more work than the number."""
    with deadline.enforced():
        stops = stops_of(fields)
    yield {"stops": {name: list(map(sliders.typed, each)) for name, each in stops.items()}}
    problem = problem_of(fields, deadline)
    with blamed("values"), deadline.enforced():
        solution = solve_problem(problem, deadline)
        described = _described(solution)
    yield {"answer": described}
    along = fields.text("along")
    with deadline.enforced():
        chart = _chart(solution, along, stops.get(along, []), deadline)
    yield {"chart": chart}


def _described(solution: Solution) -> dict[str, Any]:
    headline, *remarks = answer_blocks(solution) or [Callout(answer_math(solution))]
    meaning = meaning_blocks(solution)
    is_usable = solution.value and not solution.vacuous and solution.relation != "always"
    return {
        "headline": plain(headline.text),  # type: ignore[union-attr]
        "isSentence": solution.relation in (None, "always", "never"),
        "isDoubtful": solution.vacuous or solution.relation is None,
        "remarks": [
            plain(block.text)
            for block in (*remarks, *meaning)
            if isinstance(block, Paragraph | Callout)
        ],
        # What the unknown's field starts from, if another symbol becomes the unknown.
        "value": solution.value.rounded() if solution.value and is_usable else None,
        "numbers": {name: charts.drawn(term) for name, term in solution.problem.values.items()},
    }


_curves: dict[object, curves.Curve] = {}


def _chart(
    solution: Solution, along: str, stops: list[Fraction], deadline: Deadline
) -> dict[str, Any] | None:
    problem = solution.problem
    if solution.region is None or along not in problem.values or not stops:
        return None
    low, high = stops[0], stops[-1]
    if not -1e15 < low < high < 1e15:
        return None
    # The slider of the symbol along the axis moves only the mark, so its curve is kept.
    others = frozenset((n, term) for n, term in problem.values.items() if n != along)
    key = problem.name, problem.statement, problem.where, problem.unknown, others, along, low, high
    if key not in _curves:
        points = curves.spaced(low, high, problem.domains[along].whole)
        curve = curves.curve(problem, along, points, deadline)
        _curves.clear()
        _curves[key] = curve
    return charts.curve_panel(_curves[key], charts.drawn(problem.values[along]), solution)


def derivation(fields: Fields, deadline: Deadline) -> Parts:
    with blamed("values"):
        result = derived(problem_of(fields, deadline), deadline)
    yield {"html": document_html(result.document())}
