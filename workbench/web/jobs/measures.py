"""The margin and the Rademacher complexity of the board's points, and the full reports."""

from typing import Any

import numpy as np
from contourpy import contour_generator

from workbench.capacity.evidence import to_bits
from workbench.classes.wording import hypothesis_text
from workbench.deadline import Deadline
from workbench.document.model import plain
from workbench.errors import InputError
from workbench.kernels.machine import Machine, support
from workbench.notation.printing import to_text
from workbench.web.jobs.board import View, region_path, view_in
from workbench.web.jobs.classes import points_of
from workbench.web.jobs.fields import Fields, blamed
from workbench.web.jobs.labellings import BOARD_CELLS
from workbench.web.jobs.points import own_class, plain_space
from workbench.web.jobs.results import headline, run, shown
from workbench.web.jobs.table import Parts

CELLS = 90


def _result(measure: str, fields: Fields, deadline: Deadline) -> Any:
    fields = Fields({**fields.given, "measure": measure})
    points = points_of(fields, own_class(fields) or plain_space(fields))
    if not points:
        raise InputError("There are no points yet.")
    rows = [list(map(to_text, point)) for point in points]
    if measure == "margin":
        options = fields.filled("labels", "kernel")
        return run("margin", deadline, fields.text("values"), points=rows, **options)
    command = "rademacher" if measure == "rademacher" else "shatter"
    options = fields.filled("where", "inputs")
    return run(command, deadline, fields.text("class"), points=rows, **options)


def report(fields: Fields, deadline: Deadline) -> Parts:
    yield from shown(_result(fields.text("measure"), fields, deadline), certify=False)


def margin(fields: Fields, deadline: Deadline) -> Parts:
    machine = (result := _result("margin", fields, deadline)).machine
    if machine.optimum is None:
        drawn: dict[str, Any] = {"conflict": machine.conflict}
    else:
        view = view_in(fields)
        drawn = {"ringed": support(machine.optimum)} | (_band(machine, view) if view else {})
    yield {"verdict": headline(result), "settled": machine.optimum is not None, "drawn": drawn}


def _band(machine: Machine, view: View) -> dict[str, str]:
    """The positive side, and the margin's edges, where the score is 1 and -1."""
    xs, ys = np.linspace(*view.window[:2], CELLS), np.linspace(*view.window[2:], CELLS)
    grid = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    scores = machine.float_scores(grid[:, : machine.examples.space.size])
    contours = contour_generator(
        xs, ys, scores.reshape(CELLS, CELLS), line_type="Separate", fill_type="OuterOffset"
    )
    shapes = zip(*contours.filled(0, np.inf), strict=True)
    rings = (ring for corners, offsets in shapes for ring in np.split(corners, offsets[1:-1]))
    edges: Any = [*contours.lines(-1), *contours.lines(1)]
    return {"region": view.path(rings), "edges": view.path(edges, "")}


def rademacher(fields: Fields, deadline: Deadline) -> Parts:
    """With the hypothesis that best fits one draw of the signs, which are the board's labels."""
    with blamed("points"):
        found = (result := _result("rademacher", fields, deadline)).measured
    yield {"verdict": headline(result), "settled": found.value is not None}
    signs, size = fields.text("labels"), len(found.points)
    if not found.census or found.census.undecided or len(signs) != size:
        return

    def missed(labelling: int) -> list[int]:
        return [i for i, bit in enumerate(to_bits(labelling, size)) if bit != signs[i]]

    hypotheses = found.census.witness.hypotheses
    best = min(hypotheses, key=lambda labelling: len(missed(labelling)))
    region = region_path(found.cls, hypotheses[best], view_in(fields), BOARD_CELLS)
    yield {
        "best": plain(hypothesis_text(found.cls, hypotheses[best])),
        "drawn": {"region": region, "conflict": missed(best)},
    }
