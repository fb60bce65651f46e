"""A support vector machine: its problem, its solution, and why that is optimal."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from workbench.algebra.numbers import evaluation as numbers
from workbench.algebra.numbers.expansion import added
from workbench.algebra.terms import ONE, number
from workbench.document.model import (
    Block,
    Bullets,
    Callout,
    Equation,
    Heading,
    Math,
    Paragraph,
    Table,
    Text,
)
from workbench.document.prose import listed, maths, plural, say
from workbench.kernels import machine as solved
from workbench.kernels.building import multiplied
from workbench.kernels.figures import margin_figure
from workbench.kernels.machine import Machine
from workbench.kernels.search.margins import bias_range, simplest
from workbench.kernels.space import Space
from workbench.kernels.statements import Examples, Optimum
from workbench.kernels.symbolic import as_term, expression
from workbench.kernels.wording.numbers import brief, equals, named, point, vector
from workbench.notation.tree import Number, Operation, substitute

MOST_ROWS = 30
LONGEST_FUNCTION = 120  # characters
EXAMPLE = "Point", Math("x_{i}", "xᵢ"), Math("y_{i}", "yᵢ")
SCORE = Math("y_i f(x_i)", "yᵢf(xᵢ)")
ALPHA = Math(r"\alpha_i", "αᵢ")
BALANCE = Math(r"\sum_i \alpha_i y_i = 0", "Σ αᵢyᵢ = 0")
SOFT_OBJECTIVE = Math(r"\|w\|^2/2 + C \sum_i \xi_i", "‖w‖²/2 + C·Σ ξᵢ")
SLACK = Math(r"\xi_i", "ξᵢ")


def problem_blocks(examples: Examples, price: Fraction | None) -> Iterator[Block]:
    """What is minimised, since books differ."""
    function = "dot(w, x)" if examples.is_linear else "dot(w, phi(x))"
    classifier = say(
        f"The classifier is the sign of $f(x) = {function}{' + b' * examples.has_bias}$"
    )
    features = say(
        ", where $phi$ is a feature map of the kernel {K}",
        K=named("K(x, z)", maths(examples.kernel)),
    )
    goal = say("The hard-margin SVM minimises $norm(w)^2/2$, with every {score} ≥ 1.", score=SCORE)
    if price is not None:
        goal = say(
            "The soft-margin SVM minimises {objective}, with {C}. The slack {slack} is how far "
            "{score} falls short of 1.",
            objective=SOFT_OBJECTIVE,
            C=equals("C", Number(price)),
            slack=SLACK,
            score=SCORE,
        )
    yield Paragraph((classifier, "" if examples.is_linear else features, ". ", goal))


def solution_blocks(machine: Machine) -> Iterator[Block]:
    if (optimum := machine.optimum) is None:
        yield from _inseparable(machine)
    else:
        yield Callout(_headline(optimum))
        yield from _function(optimum)
        yield _table(optimum)
    yield from filter(None, [margin_figure(machine)])
    if optimum:
        yield from _reasons(optimum)


def _points(places: Sequence[int]) -> Text:
    if len(places) > MOST_ROWS:
        return plural(len(places), "point")
    return "point" + "s" * (len(places) > 1), " ", listed([str(i + 1) for i in places])


def _headline(optimum: Optimum) -> Text:
    margin, w, exact = solved.margin_of(optimum), solved.weights_of(optimum), optimum.is_exact
    bias = [equals("b", optimum.bias, exact)] * optimum.examples.has_bias
    if margin is None:
        return listed(
            [maths("w = 0"), *bias]
        ), ". Every point gets the same score: there is no margin."
    parts = [named("w", vector([brief(each, exact) for each in w]))] if w else []
    support = solved.support(optimum)
    return (
        (listed([*parts, *bias]), ". ") if parts or bias else "",
        say("The margin is {gamma}. ", gamma=equals("1/norm(w)", margin, exact)),
        "The support vectors are " if len(support) > 1 else "The support vector is ",
        _points(support),
        ".",
    )


def _function(optimum: Optimum) -> Iterator[Block]:
    """With a kernel, f as a sum over the support vectors, multiplied out if that is short."""
    examples, support = optimum.examples, solved.support(optimum)
    space = examples.space
    if examples.is_linear:
        return
    general = Math(r"\sum_i \alpha_i y_i K(x_i, x)", "Σ αᵢyᵢK(xᵢ, x)")
    bias = " + b" * examples.has_bias
    yield Equation(named("f(x)", Math(general.latex + bias, general.plain + bias)))
    if not optimum.is_exact or len(support) > MOST_ROWS:
        return
    from workbench.kernels.search.features import products

    written = space.written_out(examples.kernel)
    values = (dict(zip(space.coordinates("z"), examples.points[i], strict=True)) for i in support)
    terms = [
        multiplied(number(examples.signs[i]), optimum.alpha[i], substitute(written, at))
        for i, at in zip(support, values, strict=True)
    ]
    found = expression(added([*terms, optimum.bias]), Space(ONE))
    if products(found, bool) is not None:
        shown = maths(as_term(found.expand(), space))
        yield from [Equation(named("f(x)", shown))] * (len(shown.plain) <= LONGEST_FUNCTION)


def _example(examples: Examples, i: int) -> tuple[Text, ...]:
    return str(i + 1), point(examples.points[i]), "+1" if examples.labels[i] else "−1"


def _table(optimum: Optimum) -> Table:
    examples, exact, is_soft = optimum.examples, optimum.is_exact, optimum.price is not None
    size, slacks = len(examples.points), solved.slacks_of(optimum)
    places = range(size) if size <= MOST_ROWS else solved.support(optimum)[:MOST_ROWS]
    columns = [optimum.alpha, optimum.scores, *[slacks] * is_soft]
    rows = (
        (*_example(examples, i), *(brief(solved.tidy(each[i], optimum), exact) for each in columns))
        for i in places
    )
    header: tuple[Text, ...] = (*EXAMPLE, ALPHA, SCORE, *[SLACK] * is_soft)
    caption = f"The first {len(places)} support vectors. --json gives every point."
    return Table(header, tuple(rows), caption * (size > MOST_ROWS))


def _reasons(optimum: Optimum) -> Iterator[Block]:
    examples, price, support = optimum.examples, optimum.price, solved.support(optimum)
    x = "x_i" if examples.is_linear else "phi(x_i)"
    term = maths(x)
    w = Math(rf"w = \sum_i \alpha_i y_i {term.latex}", f"w = Σ αᵢyᵢ{term.plain}")
    fields: dict[str, Text] = {"alpha": ALPHA, "score": SCORE, "w": w, "balance": BALANCE}
    conditions = ["{w}" + ", and {balance}." if examples.has_bias else "{w}."]
    if price is None:
        conditions += [
            "Every {alpha} ≥ 0, and every {score} ≥ 1.",
            "Each point with {alpha} > 0 is on the margin: {score} = 1.",
        ]
    else:
        conditions += [
            "Every {alpha} is between 0 and $C$.",
            "A point that clears the margin has {alpha} = 0, and one with slack has {alpha} = $C$.",
        ]
    yield Heading("Why this is optimal")
    yield Paragraph("The problem is convex, so the optimality (KKT) conditions are enough:")
    yield Bullets(tuple(say(each, **fields) for each in conditions))
    goal = "norm(w)^2/2" if price is None else SOFT_OBJECTIVE
    least = equals(goal, solved.objective_of(optimum), optimum.is_exact)
    how = "exact" if optimum.is_exact else "interval"
    yield Paragraph((f"These were checked in {how} arithmetic. At the optimum, ", least, "."))
    if price is None and len(support) == 2 and examples.has_bias and examples.is_linear:
        yield Paragraph(
            (
                "The separator is the perpendicular bisector of ",
                _points(support),
                ", the nearest two with opposite labels. The margin is half the distance between "
                "them.",
            )
        )
    if idle := [i for i in solved.on_margin(optimum) if i not in support]:
        yield Paragraph(
            (
                "Also on the margin, with a multiplier of 0: ",
                _points(idle),
                ". Other multipliers may then give the same classifier.",
            )
        )
    ends = price and optimum.is_exact and bias_range(examples, price, optimum.alpha)
    if ends and numbers.sign(Operation("-", *ends)):
        low, high = (brief(simplest(each)) for each in ends)
        yield Paragraph(
            say(
                "Any $b$ from {low} to {high} is optimal. This is the middle one.",
                low=low,
                high=high,
            )
        )
    elif price == 0:
        yield Paragraph(say("At $C = 0$ slack is free, so $w = 0$ is best, with any $b$."))


def _inseparable(machine: Machine) -> Iterator[Block]:
    examples, weights, used = machine.examples, machine.hull_weights or (), machine.conflict
    yield Callout("The points are not separable, so there is no hard margin.")
    rows = ((*_example(examples, i), brief(weights[i])) for i in used[:MOST_ROWS])
    yield Table((*EXAMPLE, "Weight"), tuple(rows))
    space = "" if examples.is_linear else " in the feature space"
    if not examples.has_bias:
        yield Paragraph(
            f"Multiply each of these points{space} by its label. With these weights they average "
            "to 0, so no hyperplane through the origin has them all on its positive side."
        )
    else:
        positives = [i for i in used if examples.labels[i]]
        sums = (
            added([multiplied(weights[i], examples.points[i][axis]) for i in positives])
            for axis in range(len(examples.points[0]))
        )
        shared = (", ", point([*map(simplest, sums)])) if examples.is_linear else ""
        yield Paragraph(
            (
                "With these weights, the positive points and the negative ones have the same "
                f"average{space}",
                shared,
                ". A separator would have to put that average on both of its sides.",
            )
        )
    yield Paragraph(say("Give a price for slack, such as {C}, or a richer kernel.", C="C=1"))
