"""The labellings of given points."""

from collections.abc import Collection, Iterable, Sequence
from itertools import islice

from workbench.capacity.figures.labellings import MAX_PANELS, Panel, has_picture, labellings_figure
from workbench.capacity.labellings.shattering import Separation, Shattering
from workbench.capacity.labellings.tidying import ROWS_SHOWN
from workbench.classes.kinds import HypothesisClass, Labelling, Point, Witness
from workbench.classes.wording import (
    abridged,
    feature,
    hypotheses_table,
    hypothesis_text,
    labels_text,
    point_text,
    points_text,
)
from workbench.document.model import Block, Callout, Figure, Math, Paragraph, Strong, Text
from workbench.document.prose import plural, related, say
from workbench.notation.tree import Name
from workbench.solver.polynomial import Polynomial, total

MISSING_SHOWN, LABELS_SHOWN = 8, 100  # labellings, and labels in all


def shattering_blocks(result: Shattering) -> tuple[Block, ...]:
    census, size = result.census, len(result.points)
    blocks: list[Block] = [
        Paragraph(("The points, in order: ", points_text(result.points), ".")),
        verdict_block(result),
    ]
    blocks += _repeats(result.points)
    if shown := census.missing[: max(1, min(MISSING_SHOWN, LABELS_SHOWN // size))]:
        opening = (
            "No hypothesis gives "
            if len(shown) == result.impossible
            else f"Among the {result.impossible:,} impossible labellings "
            + ("are " if len(shown) > 1 else "is ")
        )
        labels = (("(", labels_text(labelling, size), ")") for labelling in shown)
        blocks.append(
            Paragraph(
                (
                    opening,
                    abridged(labels, " or " if len(shown) == result.impossible else " and "),
                    ".",
                )
            )
        )
    if result.example and result.example.conflict and not _repeats(result.points):
        blocks += _reason(result.example)
    if result.realised:
        blocks.append(hypotheses_table(result.cls, census.witness, ROWS_SHOWN))
    return *blocks, witness_figure(
        result.cls, census.witness, census.missing if census.undecided else None
    )


def _reason(example: Separation) -> list[Block]:
    if len(example.conflict) == len(example.points) and not example.hulls:
        return []
    text = say(
        "Take ({labels}). It needs {conflict}, and no hypothesis gives that. ",
        labels=labels_text(example.labelling, len(example.points)),
        conflict=_conflict_text(example),
    )
    return [Paragraph((text, _hulls_text(example)))]


def _conflict_text(result: Separation) -> Text:
    return abridged(
        (point_text(result.points[i]), " positive" if result.labelling >> i & 1 else " negative")
        for i in result.conflict
    )


def _hulls_text(result: Separation) -> Text:
    if not result.hulls:
        return ""
    return say(
        "The points, numbered in the order given, have {balance}. So a weighted mean of the "
        "positive ones is also a weighted mean of the negative ones, and no flat boundary can "
        "have it on both sides.",
        balance=balance(result.hulls.weights, result.conflict),
    )


def verdict_block(result: Shattering) -> Block:
    total, undecided = 2 ** len(result.points), result.census.undecided
    if result.shattered:
        return Callout((Strong("Shattered"), f": all {total:,} labellings are realised."))
    counts = (
        f"{result.realised:,} of the {total:,} labellings "
        f"{'is' if result.realised == 1 else 'are'} realised"
    )
    if undecided:
        counts += f", {result.impossible:,} proved impossible and {undecided:,} undecided"
    return Callout(
        (Strong("Not shattered" if result.impossible else "Undecided"), f": {counts}."),
        "caution" if undecided else "result",
    )


def _repeats(points: Sequence[Point]) -> list[Block]:
    twins = next(((points.index(p), i) for i, p in enumerate(points) if points.index(p) < i), None)
    if twins is None:
        return []
    return [
        Paragraph(
            f"Points {twins[0] + 1} and {twins[1] + 1} are the same, and a repeated point cannot "
            "take two labels."
        )
    ]


def witness_figure(
    cls: HypothesisClass, witness: Witness, missing: Collection[Labelling] | None = None
) -> Figure:
    """A labelling with no hypothesis is impossible, unless `missing` says just which are."""
    size = len(witness.points)
    is_whole = 2**size <= MAX_PANELS or not witness.hypotheses
    shown = list(
        islice(
            range(2**size) if is_whole else sorted(witness.hypotheses),
            MAX_PANELS if is_whole else MAX_PANELS // 2,
        )
    )

    def note(labelling: Labelling) -> str:
        if labelling in witness.hypotheses:
            return ""
        return "impossible" if missing is None or labelling in missing else "undecided"

    panels = [Panel(witness.points, k, witness.hypotheses.get(k), note(k)) for k in shown]
    which = (
        f"All {2**size} labellings"
        if len(shown) == 2**size
        else f"{len(shown)} of the {2**size:,} labellings"
    )
    alt = f"A grid of {plural(len(shown), 'labelling')} of {plural(size, 'point')}."
    return labellings_figure(cls, panels, f"{which}. {_key(cls, witness.points)}", alt)


def _key(cls: HypothesisClass, points: Sequence[Point]) -> str:
    if has_picture(cls, points):
        return "Filled points are positive, as is the shaded region."
    return "The points are drawn in a row, in order; filled ones are positive."


def separation_blocks(result: Separation) -> tuple[Block, ...]:
    size, ignored = len(result.points), 0
    if result.hypothesis is not None:
        text, note = (
            (
                Strong("Realised"),
                " by ",
                hypothesis_text(result.cls, result.hypothesis) or "the one hypothesis",
                ".",
            ),
            "",
        )
        blocks: list[Block] = [Callout(text)]
    elif result.conflict:
        smallest = (
            "No smaller set of the points"
            if result.is_smallest
            else "A smaller set of the points perhaps also"
        )
        ignored, note = 2**size - 1 - sum(1 << i for i in result.conflict), "impossible"
        blocks = [
            Callout(
                (
                    Strong("Impossible"),
                    ": no hypothesis has ",
                    _conflict_text(result),
                    ".",
                )
            ),
            Paragraph(
                say(
                    "In the order given, that is {noun} {places}. {smallest} rules the labelling "
                    "out.",
                    noun="point" if len(result.conflict) == 1 else "points",
                    places=abridged(str(i + 1) for i in result.conflict),
                    smallest=smallest,
                )
            ),
            *([Paragraph(_hulls_text(result))] if result.hulls else []),
        ]
    else:
        blocks, note = (
            [
                Callout(
                    (Strong("Undecided"), ": no hypothesis was found, and none was ruled out."),
                    "caution",
                )
            ],
            "undecided",
        )
    panel = Panel(result.points, result.labelling, result.hypothesis, note, ignored)
    caption = _key(
        result.cls, result.points
    ) + " Points marked × play no part in the conflict." * bool(ignored)
    return *blocks, labellings_figure(
        result.cls, [panel], caption, f"One labelling of {plural(size, 'point')}."
    )


def balance(weights: Sequence[int], places: Iterable[int]) -> Math:
    """A dependence as an equation between points, such as p1 + p4 = p2 + p3."""
    points = [Polynomial.of(Name(f"p{place + 1}")) for place in places]
    left, right = (
        feature(total(p * max(w * side, 0) for p, w in zip(points, weights, strict=True)))
        for side in (1, -1)
    )
    return related(left, "=", right)
