"""The look that all figures share. Importing this does not import matplotlib.

Colour never carries meaning alone: each series has its own dash and marker, and positive
points are filled where negative ones are hollow, so that a photocopy reads as well.
"""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

INK = "#1a1a1a"
BLUE = "#1f4e8c"
ORANGE = "#d9822b"
GREEN = "#2e8b6a"
RED = "#a32638"
PURPLE = "#9a7bc0"
GREY = "#777777"
SHADE = "#d5e0f0"  # a region, or a band round a curve

COLOURS = (BLUE, ORANGE, GREEN, RED, PURPLE, GREY)
DASHES = ("-", "--", "-.", ":", (0, (6, 1.5, 1, 1.5, 1, 1.5)), (0, (9, 3)))
MARKERS = ("o", "s", "^", "D", "v", "P")
HATCHES = ("", "////", "....", "xxxx", "\\\\\\\\", "----")

# Keywords for Axes.plot.
_POINT = {"linestyle": "none", "marker": "o", "markersize": 5.5, "color": INK, "zorder": 3}
POSITIVE: dict[str, Any] = {**_POINT, "markerfacecolor": INK}
NEGATIVE: dict[str, Any] = {**_POINT, "markerfacecolor": "white"}
REFERENCE: dict[str, Any] = {"color": GREY, "linestyle": ":", "linewidth": 1.1, "marker": ""}


def is_wide(values: Iterable[float | Fraction]) -> bool:
    """Whether they are positive, and so far apart that they need a logarithmic axis."""
    finite = [value for value in values if math.isfinite(value)]
    return bool(finite) and 0 < 20 * min(finite) <= max(finite)


def series(index: int, *, markers: bool = True) -> dict[str, Any]:
    """Keywords for Axes.plot that tell the curve with this index from the others."""
    index %= len(COLOURS)
    marker = MARKERS[index] if markers else ""
    return {"color": COLOURS[index], "linestyle": DASHES[index], "marker": marker}


def settings() -> dict[str, Any]:
    """The rcParams in force while a figure is drawn."""
    from matplotlib import rcsetup

    return {
        "font.family": ["STIX Two Text", "STIX Two Math", "DejaVu Sans"],
        "font.size": 10,
        "mathtext.fontset": "stix",
        # A label may hold a user's words. Pass parse_math=True for one that is wholly ours.
        "text.parse_math": False,
        "text.color": INK,
        "axes.prop_cycle": rcsetup.cycler(color=COLOURS, linestyle=DASHES),
        "axes.edgecolor": INK,
        "axes.linewidth": 0.6,
        "axes.titlesize": 10,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "axes.formatter.useoffset": False,
        "xtick.labelsize": 9,
        "ytick.labelsize": 9,
        "xtick.major.width": 0.6,
        "ytick.major.width": 0.6,
        "xtick.minor.width": 0.4,
        "ytick.minor.width": 0.4,
        "grid.color": "#e3e3e3",
        "grid.linewidth": 0.5,
        "lines.linewidth": 1.4,
        "lines.markersize": 4,
        "hatch.linewidth": 0.5,
        "legend.fontsize": 9,
        "legend.frameon": False,
        "legend.handlelength": 2.8,
        "svg.hashsalt": "workbench",
    }
