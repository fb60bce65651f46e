from fractions import Fraction
from functools import partial
from typing import ClassVar

import numpy as np

from workbench.algebra.numbers.constants import rational
from workbench.document.model import Block, Callout, Figure, Math, Paragraph, Table, Text
from workbench.document.prose import maths, plural, say
from workbench.errors import InputError
from workbench.learners.perceptron import Step, perceptron_steps
from workbench.sheets import answers
from workbench.sheets.answers import Answer
from workbench.sheets.posing.examples import (
    Trace,
    cell,
    number,
    separable_examples,
    signed,
    subscripted,
    vector,
)
from workbench.sheets.posing.figures import draw_separator
from workbench.sheets.posing.python import fractions
from workbench.sheets.problem import Draw, Posed

ROWS_IN_FULL = 24
SCORE = Math(r"w \cdot x + b", "w·x + b")


class Perceptron(Trace):
    """Trace the perceptron until a pass makes no mistake."""

    takes: ClassVar[tuple[str, ...]] = ("n", "m", "rate", "passes")

    def pose(self, draw: Draw) -> Posed:
        X, labels = (
            (self.numbers(), self.labels()) if self.examples else separable_examples(draw, 4)
        )
        y = [1 if label else -1 for label in labels]
        rate, passes = (
            rational(draw.values.get("rate", "1"), "rate"),
            draw.whole("passes", 5, 1, 20),
        )
        if rate <= 0:
            raise InputError(f"rate={draw.values['rate']} must be positive.")
        steps = list(
            perceptron_steps(
                np.array(X, dtype=object), np.array(y, dtype=object), rate=rate, epochs=passes
            )
        )
        mistakes = sum(bool(step.mistake) for step in steps)
        converged = not any(step.mistake for step in steps[-len(X) :])
        *w, b = map(Fraction, steps[-1].weights)
        ending = say(
            "{when} the perceptron has made {mistakes}, and its weights are $w$ = {w} and $b$ = "
            "{b}.",
            when=f"Pass {steps[-1].epoch + 1} has no mistake. By then"
            if converged
            else "When the last pass ends",
            mistakes=plural(mistakes, "mistake"),
            w=vector(w),
            b=cell(b),
        )
        solution: list[Block] = [
            _table(steps, X, y),
            Callout(ending),
            Paragraph(_meaning(converged)),
        ]
        if len(w) == 2 and any(w):
            solution.append(
                Figure(
                    partial(draw_separator, X, labels, (*w, b), self.names(2)),
                    "The final weights call the shaded side positive. Filled points are labelled "
                    "+1.",
                    f"The {len(X)} examples in the plane, and the line of the final weights.",
                    (3.2, 2.3),
                )
            )
        return Posed(
            "The perceptron",
            "Run the perceptron on the examples below. Give the weights after each update, the "
            "final weights and the number of mistakes.",
            "After each update, score the next example with the new weights.",
            tuple(solution),
            (
                answers.whole("Mistakes", mistakes),
                *_final_weights(w, b, [rate, *(value for x in X for value in x)]),
            ),
            "from fractions import Fraction\n\n"
            "from workbench.learners.perceptron import perceptron_steps\n\n"
            f"X = {fractions(X)}\n"
            f"for step in perceptron_steps(X, {y}, rate=Fraction('{rate}'), epochs={passes}):\n"
            "    if step.mistake:\n        print(*step.weights)",
            given=(self.table(X, list(map(signed, y))), Paragraph(_rules(rate, passes))),
            flaw=""
            if not self.makes_data or (converged and 3 <= mistakes <= 6 and steps[-1].epoch <= 2)
            else "the trace is too short or too long",
            data=repr((X, y)),
        )


def _final_weights(w: list[Fraction], b: Fraction, data: list[Fraction]) -> list[Answer]:
    """They are asked for as whole numbers only if the question shows that they must be."""
    weights = {subscripted("w", i): each for i, each in enumerate(w, 1)} | {"b": b}
    if all(value.denominator == 1 for value in data):
        return [answers.whole(f"Final {name}", int(each)) for name, each in weights.items()]
    return [answers.rational(f"Final {name}", each) for name, each in weights.items()]


def _rules(rate: Fraction, passes: int) -> Text:
    return say(
        "Start from $w = 0$ and $b = 0$, and take the examples in order. An example with label $y$ "
        "is a mistake if {mistake}; then add $eta y x$ to $w$ and $eta y$ to $b$, with $eta$ = "
        "{rate}. Stop after a pass with no mistake, or after {passes}.",
        mistake=Math(rf"y ({SCORE.latex}) \le 0", f"y({SCORE.plain}) ≤ 0"),
        rate=number(rate),
        passes=f"{passes} passes" if passes > 1 else "one pass",
    )


def _table(steps: list[Step], X: list[list[Fraction]], y: list[int]) -> Table:
    in_full = len(steps) <= ROWS_IN_FULL
    rows = tuple(
        (
            str(step.epoch + 1),
            vector(X[step.index]),
            signed(y[step.index]),
            cell(Fraction(step.activation)),
            *(
                ("yes", vector(step.weights[:-1].tolist()), cell(Fraction(step.weights[-1])))
                if step.mistake
                else ("no", "", "")
            ),
        )
        for step in steps
        if in_full or step.mistake
    )
    header = "Pass", maths("x"), maths("y"), SCORE, "Mistake", say("New $w$"), say("New $b$")
    return Table(header, rows, "" if in_full else "Only the mistakes are shown.")


def _meaning(converged: bool) -> str:
    if converged:
        return (
            "A pass with no mistake shows that these weights separate the examples. Another "
            "order of the examples could end at another separator."
        )
    return (
        "Every pass had a mistake. The perceptron is sure to stop only if a hyperplane separates "
        "the examples, and may need many passes even then."
    )
