"""The grid of labellings, as plain data: it has to keep up with a drag."""

from dataclasses import asdict
from fractions import Fraction
from typing import Any

from workbench.capacity.evidence import to_bits
from workbench.capacity.figures.labellings import MAX_PANELS
from workbench.capacity.labellings.shattering import Shattering, separate, shatter_points
from workbench.capacity.labellings.wording import separation_blocks, verdict_block
from workbench.classes.bitmasks import flags_of, mask_of
from workbench.classes.kinds import FormulaClass, HypothesisClass, Labelling, Point
from workbench.classes.wording import hypothesis_text
from workbench.deadline import Deadline
from workbench.document.model import plain
from workbench.web.jobs.board import View, places_of, region_path, view_in
from workbench.web.jobs.classes import class_of, points_of
from workbench.web.jobs.dragging import after_move
from workbench.web.jobs.fields import Fields, blamed
from workbench.web.jobs.table import Parts

TILE_CELLS, BOARD_CELLS = 44, 160

_last: Shattering | None = None


def labellings(fields: Fields, deadline: Deadline) -> Parts:
    """The grid, and then more about the labelling that is chosen."""
    cls = class_of(fields)
    points = points_of(fields, cls)
    places = places_of(cls, points)
    view = None if places is None else view_in(fields)
    if not points:
        yield {"grid": {"verdict": "There are no points yet.", "settled": True, "tiles": []}}
        return
    with blamed("points"):
        found = _shattering(cls, points, view if fields.text("moved") else None, deadline)
    tiles = _shown(found)
    yield {
        "grid": {
            "verdict": plain(verdict_block(found).text),  # type: ignore[union-attr]
            "settled": not found.census.undecided,
            "places": places,
            "view": view and asdict(view),
            "isLine": len(cls.inputs) == 1,
            "partial": len(tiles) < 2 ** len(points),
            "tiles": [_tile(found, labelling, view) for labelling in tiles],
        }
    }
    if len(labels := fields.text("labels")) == len(points):
        chosen = mask_of(label == "1" for label in labels)
        yield {"chosen": _tile(found, chosen, None) | _chosen(found, chosen, view, deadline)}


def _shattering(
    cls: HypothesisClass, points: tuple[Point, ...], dragged: View | None, deadline: Deadline
) -> Shattering:
    global _last
    last = _last if _last and _last.cls == cls and len(_last.points) == len(points) else None
    if last and last.points == points and not last.census.undecided:
        return last
    if last and dragged and isinstance(cls, FormulaClass):
        _last = after_move(last, points, Fraction(str(dragged.step)), deadline)
    else:
        _last = shatter_points(cls, points, deadline)
    return _last


def _shown(found: Shattering) -> list[Labelling]:
    total, realised = 2 ** len(found.points), found.census.witness.hypotheses
    shown = range(total) if total <= MAX_PANELS else sorted(realised)[:MAX_PANELS]
    return sorted(shown, key=int.bit_count)


def _tile(found: Shattering, labelling: Labelling, view: View | None) -> dict[str, Any]:
    census = found.census
    tile = {"labels": to_bits(labelling, len(found.points))}
    if (hypothesis := census.witness.hypotheses.get(labelling)) is None:
        is_proved = not census.undecided or labelling in census.missing
        return tile | {"status": "impossible" if is_proved else "undecided"}
    return tile | {
        "status": "realised",
        "hypothesis": plain(hypothesis_text(found.cls, hypothesis)),
        "region": region_path(found.cls, hypothesis, view, TILE_CELLS),
    }


def _chosen(
    found: Shattering, labelling: Labelling, view: View | None, deadline: Deadline
) -> dict[str, Any]:
    """Its region drawn finely, or the fewest points that rule it out."""
    cls, size = found.cls, len(found.points)
    if (hypothesis := found.census.witness.hypotheses.get(labelling)) is not None:
        return {"region": region_path(cls, hypothesis, view, BOARD_CELLS)}
    labels = list(map(bool, flags_of(labelling, size)))
    separation = separate(cls, found.points, labels, deadline)
    reason = plain(separation_blocks(separation)[0].text)  # type: ignore[union-attr]
    return {"conflict": separation.conflict, "reason": reason}
