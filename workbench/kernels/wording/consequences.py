"""What follows from a margin: other prices of slack, leaving one out, and the perceptron."""

from collections.abc import Iterator

from workbench.algebra.numbers.rounding import Rounding
from workbench.algebra.terms import ZERO, number
from workbench.document.model import (
    Block,
    Bullets,
    Heading,
    Math,
    Text,
)
from workbench.document.prose import maths, plural, say
from workbench.kernels import machine as solved
from workbench.kernels.machine import Machine
from workbench.kernels.statements import Optimum
from workbench.kernels.wording.numbers import decimal, equals, is_brief, named, vector


def consequence_blocks(machine: Machine) -> Iterator[Block]:
    if (optimum := machine.optimum) is None:
        return
    remarks = _prices(machine), _leave_one_out(optimum), *_perceptron(machine)
    if any(remarks):
        yield from (Heading("What follows"), Bullets(tuple(filter(None, remarks))))


def _prices(machine: Machine) -> Text:
    if not (least := machine.least_price) or not machine.widest:
        inseparable = "The points are not separable, so some slack is needed at any price."
        return inseparable * (machine.separable is False)
    is_exact = machine.widest.is_exact
    return say(
        "With soft margins, every $C$ ≥ {least} gives the hard-margin solution, since no "
        "hard-margin multiplier is larger than that. A lower $C$ can buy a wider margin with "
        "slack, and at $C = 0$ slack is free and $w = 0$.",
        least=least if is_brief(least, is_exact) else decimal(least, Rounding.UP),
    )


def _leave_one_out(optimum: Optimum) -> Text:
    if solved.leave_one_out(optimum) is None:
        return ""
    return (
        f"The leave-one-out error is at most {len(solved.support(optimum))}/{len(optimum.alpha)}. "
        "Leaving out a point that is not a support vector changes nothing, so that point is still "
        "classified correctly."
    )


def _perceptron(machine: Machine) -> Iterator[Text]:
    if not ((bound := machine.mistake_bound) and (best := machine.widest)):
        return
    is_plain = best.bias == ZERO
    formula = "R^2*norm(w)^2" if is_plain else "(R^2 + 1)*(norm(w)^2 + b^2)"
    yield say(
        "The perceptron {kind} makes at most {bound} mistakes on these points, in any order. Here "
        "{R} is the greatest squared length of a point, and $w$ is the hard-margin solution.",
        kind="with no bias" if is_plain else "with a bias",
        bound=equals(formula, bound, best.is_exact),
        R=equals("R^2", machine.squared_radius),
    )
    if mistakes := machine.mistakes:
        inner = maths("dot(x_i, x)" if best.examples.is_linear else "K(x_i, x)")
        latex, plain = (
            each if is_plain else f"({each} + 1)" for each in (inner.latex, inner.plain)
        )
        yield say(
            "In its dual form it predicts the sign of {sum}, where $a_i$ counts its mistakes so "
            "far on point $i$. Going round the points in order, it makes {total} and ends with "
            "{counts}.",
            sum=Math(rf"\sum_i a_i y_i {latex}", f"Σ aᵢyᵢ{plain}"),
            total=plural(sum(mistakes), "mistake"),
            counts=named("a", vector([*map(number, mistakes)], len(mistakes))),
        )
