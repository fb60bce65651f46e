"""A construction as a textbook gives it: take these points; given labels, put these parameters."""

from workbench.capacity.arguments import ranges_text
from workbench.capacity.rules.recipe import Recipe
from workbench.capacity.sizes.comparing import Sampled
from workbench.capacity.sizes.ranges import ONE, ZERO, equal
from workbench.capacity.sizes.reading import member
from workbench.capacity.sizes.statement import ForEverySize, sizes_text
from workbench.capacity.vc.trial import Trial
from workbench.classes.wording import formula, labels_text, points_text, values_text
from workbench.deadline import Deadline
from workbench.document.model import Block, Equation, Paragraph
from workbench.document.prose import say
from workbench.notation.tree import Call, Name, Piecewise, walk

EXAMPLE_POINTS = range(3, 9)


def construction_blocks(rule: Recipe) -> tuple[Block, ...]:
    label = formula(member(rule.label, rule.over))
    checked = say(
        "This hypothesis is positive at a point exactly when {label} is 1, so the points are "
        "shattered. The solver checked that for all sizes, labellings and points at once.{binary}",
        label=label,
        binary=_in_binary(rule),
    )
    return *construction_given(rule), Paragraph(checked), *_example(rule)


def construction_given(rule: Recipe) -> tuple[Block, ...]:
    label = formula(member(rule.label, rule.over))
    points = say(
        "Take {size} points{named}, one for each {ranges}, with",
        size=formula(rule.size),
        named=_named(rule),
        ranges=ranges_text(rule.over),
    )
    if rule.size == ONE:
        points = say("Take one point, for {ranges}, with", ranges=ranges_text(rule.over))
    parameters = say("Give each point any label {label}, which is 1 or −1. Then put", label=label)
    return (
        Paragraph(points),
        *(Equation(formula(each.equation)) for each in rule.points),
        Paragraph(parameters),
        *(Equation(formula(each.equation)) for each in rule.parameters),
    )


def _named(rule: Recipe) -> str:
    first, *others = rule.points
    if others or len(rule.over) != 1 or len(first.indices) != 1:
        return ""
    (own,) = rule.over
    if first.value != Piecewise(equal(Name(first.indices[0]), Name(own.index)), ONE, ZERO):
        return ""
    return (
        " (the origin and unit vectors)"
        if own.low == ZERO
        else " (unit vectors)" * (own.low == ONE)
    )


def _in_binary(rule: Recipe) -> str:
    calls = (part for each in rule.points for part in walk(each.value) if isinstance(part, Call))
    return (
        " The idea: read down any one coordinate, the points spell a number in binary, and every "
        "pattern occurs. The sum picks the coordinate whose pattern is the labelling."
    ) * any(call.function == "mod" for call in calls)


def _example(rule: Recipe) -> tuple[Block, ...]:
    for sizes in Sampled(ForEverySize(rule.cls), Deadline()).small:
        if len((trial := Trial(rule, sizes)).indices) in EXAMPLE_POINTS:
            size = len(trial.indices)
            labelling = (2**size - 1) // 3 | 1
            text = say(
                "For example, at {sizes} the points are {points}. For the labels ({labels}) the "
                "rule gives {values}.",
                sizes=sizes_text(sizes),
                points=points_text(trial.points()),
                labels=labels_text(labelling, size),
                values=values_text(trial.hypothesis(labelling)),
            )
            return (Paragraph(text),)
    return ()
