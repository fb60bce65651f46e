from collections.abc import Iterator
from dataclasses import replace
from typing import ClassVar

from workbench.algebra.numbers.evaluation import as_float
from workbench.classes.point_files import PointFile
from workbench.document.model import Heading
from workbench.kernels import machine as solved
from workbench.kernels.figures import margin_figure
from workbench.kernels.margin_command import read_problem
from workbench.kernels.reading import takes_value
from workbench.kernels.statements import Optimum
from workbench.kernels.wording.margins import problem_blocks, solution_blocks
from workbench.notation.tree import Number, Term
from workbench.sheets import answers
from workbench.sheets.posing.examples import Trace, separable_examples, signed, subscripted
from workbench.sheets.posing.python import calling
from workbench.sheets.problem import Draw, Formula, Posed

LARGEST_DENOMINATOR = 10  # of a weight, in a problem that is to be done by hand


class Margin(Trace):
    """Find a support vector machine by hand: its weights, margin and multipliers."""

    kernel: Formula | None = None

    room: ClassVar[int] = 12

    def uses(self, name: str) -> bool:
        is_size = self.makes_data and name in ("n", "m")
        return is_size or name == "C" or takes_value(self.kernel or "linear", name)

    def pose(self, draw: Draw) -> Posed:
        X, labels = (
            (self.numbers(), self.labels()) if self.examples else separable_examples(draw, 6)
        )
        if self.makes_data and len(set(labels)) < 2:
            labels[0] = not labels[0]
        values = {name: text for name, text in draw.values.items() if name not in ("n", "m")}
        given = PointFile(tuple(tuple(map(Number, x)) for x in X), tuple(labels))
        examples, price = read_problem(given, self.kernel, values)
        with (deadline := draw.engines.patient()).enforced():
            machine = solved.train(examples, price, deadline)
        optimum, picture = machine.optimum, margin_figure(machine, solved=False)
        points = "; ".join(", ".join(map(str, x)) for x in X)
        return Posed(
            "The widest margin" if price is None else "A soft margin",
            "Solve the support vector machine for the examples below. Give the classifier, its "
            "margin, the support vectors and their multipliers."
            if optimum
            else "Can the support vector machine below separate these examples? Give a proof.",
            "Guess the support vectors from a picture, solve for them, and then check the others."
            if optimum
            else "Compare averages of the positive examples with averages of the negative ones.",
            tuple(each for each in solution_blocks(machine) if not isinstance(each, Heading)),
            tuple(_answers(optimum)) if optimum else (answers.yes_or_no("Separable", False),),
            calling("margin", points=points, labels=examples.signs, kernel=self.kernel, **values),
            given=(
                *problem_blocks(examples, price),
                self.table(X, list(map(signed, examples.signs))),
                *([replace(picture, inches=(2.8, 0.65 * picture.inches[1]))] if picture else []),
            ),
            flaw="the numbers are awkward" * (self.makes_data and not _is_tidy(optimum)),
            data=repr((X, examples.signs)),
            support=() if optimum else (answers.written("proof"),),
        )


def _answers(optimum: Optimum) -> Iterator[answers.Answer]:
    """Only what is the same in every optimal solution is marked."""
    asked: dict[str, Term | None] = {"Margin": solved.margin_of(optimum)}
    asked |= {subscripted("w", i): w for i, w in enumerate(solved.weights_of(optimum) or (), 1)}
    if optimum.examples.has_bias and solved.has_one_bias(optimum):
        asked["b"] = optimum.bias
    asked["Least objective"] = solved.objective_of(optimum)
    for name, term in asked.items():
        if term is not None:
            yield answers.real(name, f"{as_float(term):.6g}", term)


def _is_tidy(optimum: Optimum | None) -> bool:
    if not optimum or min(map(optimum.examples.labels.count, (True, False))) < 2:
        return False
    numbers = [*(solved.weights_of(optimum) or ()), optimum.bias]
    is_short = all(
        isinstance(each, Number) and each.value.denominator <= LARGEST_DENOMINATOR
        for each in numbers
    )
    return is_short and set(solved.on_margin(optimum)) <= set(solved.support(optimum))
