"""Under a drag, a hypothesis stays for as long as it serves.

That keeps the tiles still, and saves most of the time, which goes into making hypotheses tidy.
Whether a labelling is realised is decided afresh for every position.
"""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from workbench.capacity.labellings.evaluation import in_domain, labeller
from workbench.capacity.labellings.shattering import Shattering, census, shatter_points
from workbench.capacity.labellings.tidying import tidied
from workbench.classes.bitmasks import mask_of
from workbench.classes.finite_formula import finite_view
from workbench.classes.kinds import Hypothesis, Labelling, Point, Witness
from workbench.deadline import Deadline
from workbench.notation.tree import Number
from workbench.proof.kernel import Rejected


def after_move(
    before: Shattering, points: tuple[Point, ...], margin: Fraction, deadline: Deadline
) -> Shattering:
    """The same class on as many points. What is kept stays `margin` clear of those that moved."""
    cls = before.cls
    if finite_view(cls) or not all(in_domain(cls, point) for point in points):
        return shatter_points(cls, points, deadline)
    found = census(cls, points, deadline, before.census.witness.hypotheses.values())
    realised, kept = found.witness.hypotheses, _still_serving(before, points, margin)
    fresh = Witness(points, {each: realised[each] for each in realised if each not in kept})
    chosen = {**kept, **(tidied(cls, fresh, deadline).hypotheses if fresh.hypotheses else {})}
    witness = Witness(points, {each: chosen[each] for each in realised})
    return Shattering(cls, replace(found, witness=witness))


def _still_serving(
    before: Shattering, points: tuple[Point, ...], margin: Fraction
) -> dict[Labelling, Hypothesis]:
    probes = list(enumerate(points))
    probes += [
        (i, near)
        for i, point in enumerate(points)
        if point != before.points[i]
        for near in _neighbours(point, margin)
        if in_domain(before.cls, near)
    ]
    label, kept = labeller(before.cls, [probe for _, probe in probes]), {}
    for labelling, hypothesis in before.census.witness.hypotheses.items():
        wanted = mask_of(labelling >> i & 1 for i, _ in probes)
        with suppress(Rejected):
            if label(hypothesis) == wanted:
                kept[labelling] = hypothesis
    return kept


def _neighbours(point: Point, margin: Fraction) -> list[Point]:
    return [
        (*point[:axis], Number(x.value + step), *point[axis + 1 :])
        for axis, x in enumerate(point)
        if isinstance(x, Number)
        for step in (margin, -margin)
    ]
