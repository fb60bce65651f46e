"""Charts as plain data, which the page draws. A number that cannot be drawn is None."""

import math
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from workbench.algebra.numbers import evaluation as numbers
from workbench.bounds.curves import Curve
from workbench.bounds.solution import Solution
from workbench.bounds.wording.answer import answer_math
from workbench.document.figures.style import is_wide
from workbench.notation.printing import to_unicode
from workbench.notation.tree import Name, Term

if TYPE_CHECKING:
    from workbench.experiments.charts import Panel


def curve_panel(curve: Curve, at: float | None, solution: Solution) -> dict[str, Any]:
    """The answer along one symbol, with the present one marked."""
    x, y = drawable(curve.x), drawable(curve.y)
    [height] = drawable([float(solution.value) if solution.value else math.nan])
    is_vacuous = any(each and each.vacuous and each.value for each in curve.solutions)
    mark = {"label": answer_math(solution).plain, "x": at, "y": height}
    return {
        "x": {"label": to_unicode(Name(curve.along)), "log": is_logarithmic(x)},
        "y": {"label": to_unicode(Name(curve.symbol)), "log": is_logarithmic(y)},
        "curves": [{"label": "bound", "role": "predicted", "x": x, "y": y}],
        "levels": [{"label": "vacuous from here up", "axis": "y", "value": 1}] * is_vacuous,
        "mark": None if None in mark.values() else mark,
    }


def experiment_panel(panel: "Panel") -> dict[str, Any] | None:
    """None unless it is made of curves and levels alone."""
    from workbench.commands.export import jsonable
    from workbench.experiments import charts

    curves = [layer for layer in panel.layers if isinstance(layer, charts.Curve)]
    levels = [layer for layer in panel.layers if isinstance(layer, charts.Level)]
    if not curves or len(curves) + len(levels) < len(panel.layers):
        return None
    return {
        "x": {"label": panel.x_label, "log": panel.log_x, "range": panel.x_range},
        "y": {"label": panel.y_label, "log": panel.log_y, "range": panel.y_range},
        "curves": [jsonable(vars(curve)) for curve in curves],
        "levels": [jsonable(vars(level)) for level in levels],
    }


def drawable(values: Iterable[float]) -> list[float | None]:
    return [value if abs(value) < 1e300 else None for value in values]


def drawn(term: Term, point: numbers.Values | None = None) -> float | None:
    with suppress(ArithmeticError):
        return drawable([float(numbers.ball(term, point))])[0]
    return None


def is_logarithmic(values: Iterable[float | None]) -> bool:
    """A logarithmic axis leaves out a zero, which is better than squashing all the rest."""
    return is_wide(filter(None, values))
