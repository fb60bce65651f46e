"""Classes, points, bounds and proofs as JSON. A number that no double holds is given as text."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from workbench.capacity.labellings.records import write_constant
from workbench.capacity.statements import json_bound
from workbench.classes.bitmasks import flags_of
from workbench.classes.kinds import FormulaClass, Hypothesis, HypothesisClass, Labelling, Point
from workbench.classes.table import TableClass
from workbench.document.result import LARGEST_EXACT, json_whole
from workbench.notation.tree import Number, Term


def reading_fields(cls: HypothesisClass) -> dict[str, Any]:
    """How the class was read."""
    return {
        "class": cls.name,
        "inputs": list(cls.inputs),
        "parameters": list(cls.parameters) if isinstance(cls, FormulaClass) else [],
    } | ({"table": cls.to_json()} if isinstance(cls, TableClass) else {})


def json_end(bound: float | None) -> int | str | None:
    return json_whole(end) if isinstance(end := json_bound(bound), int) else end


def json_number(term: Term) -> Any:
    if isinstance(term, Number):
        top, bottom = term.value.as_integer_ratio()
        if abs(top) <= LARGEST_EXACT * bottom:
            if bottom == 1:
                return top
            if Fraction(repr(top / bottom)) == term.value:
                return top / bottom
    return write_constant(term)


def json_points(points: Sequence[Point]) -> list[list[Any]]:
    return [[json_number(x) for x in point] for point in points]


def json_labels(labelling: Labelling, size: int) -> list[int]:
    return flags_of(labelling, size)


def json_hypothesis(hypothesis: Hypothesis) -> Any:
    if isinstance(hypothesis, str):
        return hypothesis
    return {name: json_number(term) for name, term in hypothesis.items()}
