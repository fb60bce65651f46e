"""The words of arguments that are made both at one size and for every size."""

from workbench.algebra.terms import ONE, TWO, subtract
from workbench.capacity.sizes.ranges import Ranges, product, total
from workbench.classes.wording import formula
from workbench.document.model import Block, Equation, Paragraph, Text
from workbench.document.prose import listed, say
from workbench.notation.parser import parse_formula
from workbench.notation.tree import Name, Term, substitute


def counted(count: Term, noun: str) -> Text:
    return formula(count), f" {noun}{'s' * (count != ONE)}"


def convex_position(axes: Text, sides: Term) -> Text:
    """Why intersections of so many half-planes shatter at most twice as many points, plus 1."""
    return say(
        "In the plane of {axes}, a hypothesis is an intersection of at most {sides}, so it is "
        "convex. Take any {size} points. If one lies in the convex hull of the others, it cannot "
        "be the only negative point. Otherwise they are the corners of a convex polygon: label "
        "them alternately round it. A half-plane cuts off a run of neighbouring corners, so one "
        "that keeps every positive corner cuts off at most one negative corner. There are "
        "{negatives} of those, one too many.",
        axes=axes,
        sides=counted(sides, "half-plane"),
        size=formula(total([product([TWO, sides]), TWO])),
        negatives=formula(total([sides, ONE])),
    )


def in_gaps(axis: Text, m: Term, changes: Term, last: bool | None = None) -> Text:
    """Why few changes along a line allow few labellings. `last` is the label far to the right."""
    free = (
        "A labelling is fixed by its first label and by where it changes, which is in at most "
        "{changes} of the {gaps} between the points."
    )
    known = (
        f"Far to the right every hypothesis is {'positive' if last else 'negative'}. "
        "A labelling is fixed by where it changes, which is after at most {changes} of the {m} "
        "points."
    )
    return say(
        "Put the points in order of {axis}. The label changes only where a comparison does. "
        f"{free if last is None else known} So the number of labellings is at most",
        axis=axis,
        changes=formula(changes),
        gaps=counted(subtract(m, ONE), "gap"),
        m=formula(m),
    )


def dependent_features(
    rank: Term, features: Text, is_equation: bool, has_fixed: bool
) -> tuple[Block, ...]:
    """Why q, a weighted sum of features and perhaps a fixed function, shatters no more points."""
    size = total([rank, ONE])
    dependent = say(
        "The weights multiply {count}: {features}. Take any {size} points. Their feature vectors "
        "are {size} vectors in {space}, so some combination of them, with coefficients "
        "$lambda_i$ not all 0, is zero. The same combination of the values $q_i$ at the points "
        "is then {same}:",
        count=counted(rank, "feature"),
        features=features,
        size=formula(size),
        space=counted(rank, "dimension"),
        same=say(
            "a number $K$ that does not depend on the hypothesis"
            if has_fixed
            else "zero for every hypothesis"
        ),
    )
    combination = parse_formula(f"sum(lambda_i*q_i, i, 1, n) = {'K' if has_fixed else 0}")
    ending = " So no ", formula(size), " points are shattered."
    return (
        Paragraph(dependent),
        Equation(formula(substitute(combination, {"n": size}))),
        Paragraph((say(_contradiction(is_equation, has_fixed)), ending)),
    )


def _contradiction(is_equation: bool, has_fixed: bool) -> str:
    lone = "$q$ cannot vanish at all the points but one with $lambda_i != 0$."
    if is_equation:
        return (
            f"If $K != 0$, then $q$ cannot vanish at all the points. If $K = 0$, {lone}"
            if has_fixed
            else f"Hence {lone}"
        )
    return (
        "Label the points with $lambda_i > 0$ one way and those with $lambda_i < 0$ the other. "
        "There are two ways to do so. One makes every term at least 0, the other makes every "
        "term at most 0, and in one of them some term is not 0. "
        + ("The sum cannot be $K$ in both." if has_fixed else "That one cannot sum to 0.")
    )


def ranges_text(ranges: Ranges) -> Text:
    return listed(
        (formula(Name(each.index)), " from ", formula(each.low), " to ", formula(each.high))
        for each in ranges
    )
