"""A separator with its margin, or two convex hulls that meet."""

from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.document.figures import style
from workbench.document.model import Figure
from workbench.document.prose import say
from workbench.kernels.floats import float_points
from workbench.kernels.machine import Machine, support

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

GRID = 160
MOST_NUMBERED = 16


def margin_figure(machine: Machine, *, solved: bool = True) -> Figure | None:
    """For points on a line or in the plane. Unless `solved`, only the points are drawn."""
    dim = len(machine.examples.points[0])
    if dim > 2:
        return None
    caption = say("Filled points are labelled +1.")
    if solved and machine.optimum:
        shown = "The curve is $f(x)$, and the dashed lines are at $1$ and $-1$."
        if dim == 2:
            shown = "In the shaded part $f(x) > 0$. The dashed lines are the edges of the margin."
        caption = say(f"{shown} Rings mark the support vectors. "), caption
    elif solved:
        caption = say("Rings mark the points that no separator gets all right. "), caption
    alt = f"{len(machine.examples.points)} labelled points" + ", and their margin" * solved
    size = (4.2, 3.4) if dim == 2 else (4.6, 2.4 if solved and machine.optimum else 1.0)
    return Figure(lambda canvas: _draw(machine, solved, canvas), caption, alt, size)


def _draw(machine: Machine, solved: bool, canvas: "Canvas") -> None:
    axes, X = canvas.subplots(), float_points(machine.gram)
    positive, is_plane = np.array(machine.examples.labels), X.shape[1] == 2
    room = np.maximum(np.ptp(X, axis=0), np.ptp(X, axis=0).max() / 2 or 1) / 4
    ranges = np.linspace(X.min(axis=0) - room, X.max(axis=0) + room, GRID).T
    places = X if is_plane else np.column_stack([X, 0 * X])
    ringed = []
    if solved and (optimum := machine.optimum):
        ringed = support(optimum)
        grid = np.stack(np.meshgrid(*ranges), axis=-1)
        rows = grid if is_plane else [grid]
        _draw_scores(axes, ranges, np.array(list(map(machine.float_scores, rows))))
    elif solved:
        ringed = machine.conflict
    small: dict[str, Any] = {"markersize": 3} if len(X) > 100 else {}
    axes.plot(*places[positive].T, **style.POSITIVE | small)
    axes.plot(*places[~positive].T, **style.NEGATIVE | small)
    axes.plot(*places[ringed].T, "o", ms=7 if small else 11, mfc="none", mec=style.ORANGE, mew=1.2)
    numbered: dict[tuple[float, ...], list[str]] = {}  # a repeated point has several numbers
    for i, place in enumerate(places if len(X) <= MOST_NUMBERED else (), 1):
        numbered.setdefault(tuple(place), []).append(str(i))
    for (x, y), numbers in numbered.items():
        axes.annotate(", ".join(numbers), (x, y), (6, 6), textcoords="offset points", fontsize=9)
    axes.set(xlim=ranges[0, [0, -1]], xlabel="x₁" if is_plane else "x")
    if is_plane:
        is_even = np.ptp(ranges[0]) < 4 * np.ptp(ranges[1]) < 16 * np.ptp(ranges[0])
        axes.set(ylim=ranges[1, [0, -1]], ylabel="x₂", aspect="equal" if is_even else "auto")
    elif not (solved and machine.optimum):
        axes.set(yticks=[], ylim=(-1, 2))
        axes.spines["left"].set_visible(False)


def _draw_scores(axes: Any, ranges: np.ndarray, scores: np.ndarray) -> None:
    if len(ranges) == 2:
        axes.contourf(*ranges, scores, [0, np.inf], colors=[style.SHADE])
        for level, dashes, width in (-1, "--", 0.8), (0, "-", 1.4), (1, "--", 0.8):
            if np.nanmin(scores) < level < np.nanmax(scores):
                look = {"colors": [style.BLUE], "linestyles": [dashes], "linewidths": [width]}
                axes.contour(*ranges, scores, [level], **look)
        return
    axes.fill_between(ranges[0], -3, 3, scores[0] > 0, color=style.SHADE, linewidth=0)
    axes.plot(ranges[0], scores[0])
    axes.hlines([-1, 1], *ranges[0, [0, -1]], colors=style.BLUE, linestyles="--", linewidths=0.8)
    axes.axhline(0, color=style.GREY, linewidth=0.6)
    axes.set(ylim=(-3, 3), ylabel="f(x)")
