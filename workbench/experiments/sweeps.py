"""One experiment at several values of one setting, with its prediction drawn beside it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from workbench.algebra.numbers.constants import is_range, is_sweep, list_items, range_ends, rational
from workbench.document.figures.style import is_wide
from workbench.errors import InputError
from workbench.experiments.charts import Chart, Curve, Panel
from workbench.experiments.outcome import Listing, Outcome

VALUES, MOST_LISTED = 9, 100


def read_sweep(typed: Mapping[str, str], reals: Sequence[str]) -> tuple[str, list[str]] | None:
    """The setting that is a range, as m=10..1000 is, or a list; and its values.

    Only `reals` get fractions.
    """
    swept = [name for name, text in typed.items() if is_sweep(text, name not in reals)]
    if not swept:
        return None
    name, *others = swept
    if others:
        raise InputError(f"Only one setting can be a range, and both {name} and {others[0]} are.")
    if not is_range(typed[name]):
        values = {rational(text, name): text for text in list_items(typed[name])}
        if len(values) > MOST_LISTED:
            raise InputError(f"{name} has more values than the limit of {MOST_LISTED}.")
        return name, [values[value] for value in sorted(values)]
    ends = range_ends(typed[name], name)
    low, high = (rational(end, name) for end in (ends[0], ends[-1]))
    if not -1e18 <= low < high <= 1e18:
        raise InputError(
            f"{name}={typed[name]} must be a range from less to more, such as 10..100."
        )
    space = np.geomspace if is_wide((low, high)) else np.linspace
    between = space(float(low), float(high), VALUES)[1:-1]
    if name not in reals and high - low <= 12:
        between = np.arange(math.floor(low) + 1, math.ceil(high), dtype=float)
    rounded = (f"{float(x):.3g}" if name in reals else str(round(x)) for x in between)
    inner = (text for text in rounded if low < rational(text, name) < high)
    return name, list(dict.fromkeys([ends[0], *inner, ends[-1]]))


def combined(name: str, values: Sequence[str], outcomes: Sequence[Outcome]) -> Outcome:
    if unfinished := next((each for each in outcomes if not each.checks), None):
        return unfinished
    x = [float(rational(value, name)) for value in values]
    firsts = [each.checks[0] for each in outcomes]
    low, high = zip(*(check.interval or (check.observed,) * 2 for check in firsts), strict=True)
    curves = (
        Curve("observed", x, [check.observed for check in firsts], low, high),
        Curve("predicted", x, [check.predicted for check in firsts], role="predicted"),
    )
    quantities = {check.quantity for check in firsts}
    panels = [
        Panel(
            name,
            firsts[0].quantity if len(quantities) == 1 else "first check",
            curves,
            log_x=is_wide(x),
        )
    ]
    tracked = {key: [each.tracked[key] for each in outcomes] for key in outcomes[0].tracked}
    listings: tuple[Listing, ...] = ()
    if tracked:
        lines = tuple(Curve(key, x, column) for key, column in tracked.items())
        panels.insert(0, Panel(name, "mean over the trials", lines, log_x=is_wide(x)))
        rows = tuple(zip(values, *tracked.values(), strict=True))
        listings = (Listing("Means over the trials.", (name, *tracked), rows),)
    checks = tuple(
        replace(check, quantity=f"at {name} = {value}: {check.quantity}")
        for value, outcome in zip(values, outcomes, strict=True)
        for check in outcome.checks
        if check is outcome.checks[0]
        or check.verdict is outcome.verdict != outcome.checks[0].verdict
    )
    last = outcomes[-1]
    return Outcome(
        f"{last.claim} That and the set-up below are for the last of {len(values)} runs.",
        last.setup,
        checks,
        Chart(
            "Each run's prediction, and what was observed, with any 99.9% interval.", tuple(panels)
        ),
        listings=listings,
        measured={"swept": name, "values": x, "runs": [dict(each.measured) for each in outcomes]},
    )
