"""Bounds as curves."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from workbench.bounds.curves import Curve
from workbench.document.figures.style import POSITIVE, REFERENCE, is_wide, series
from workbench.document.model import Figure
from workbench.document.prose import say
from workbench.notation.printing import to_unicode
from workbench.notation.tree import Name

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

LONGEST_LABEL = 44


def curve_figure(curves: Sequence[Curve], mark: tuple[float, float] | None = None) -> Figure:
    """Curves of one symbol along another, with one point marked."""
    along, symbol = curves[0].along, curves[0].symbol
    x_name, y_name = to_unicode(Name(along)), to_unicode(Name(symbol))

    def draw(canvas: "Canvas") -> None:
        axes = canvas.subplots()
        for place, curve in enumerate(curves):
            label = (
                curve.label
                if len(curve.label) < LONGEST_LABEL
                else curve.label[:LONGEST_LABEL] + "…"
            )
            axes.plot(curve.x, curve.y, label=label, **series(place, markers=len(curve.x) < 13))
        if mark:
            axes.plot(*mark, **POSITIVE)
        if any(s and s.vacuous and s.value for curve in curves for s in curve.solutions):
            axes.axhline(1, label="vacuous from here up", **REFERENCE)
        if is_wide(curves[0].x):
            axes.set_xscale("log")
        if is_wide(y for curve in curves for y in curve.y):
            axes.set_yscale("log")
        axes.set_xlabel(x_name)
        axes.set_ylabel(y_name)
        if len(axes.get_legend_handles_labels()[0]) > 1:
            axes.legend()

    names = ", ".join(curve.label for curve in curves)
    caption = say("{y} against {x}, from {names}.", y=Name(symbol), x=Name(along), names=names)
    return Figure(draw, caption, f"{y_name} against {x_name}, from {names}")
