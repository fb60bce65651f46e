"""Bounds from the rank of the features that the parameters multiply."""

from functools import partial, reduce
from typing import ClassVar

from workbench.algebra.terms import number
from workbench.capacity.arguments import dependent_features
from workbench.capacity.counts import sauer
from workbench.capacity.reading.lifted import ONE, Lifted, lift
from workbench.capacity.reading.view import NotApplicable, View
from workbench.capacity.vc.rules.theorems.theorem import Theorem
from workbench.capacity.vc.rules.upper import Bound
from workbench.classes.wording import abridged, feature, formula, short
from workbench.document.model import Block, Equation, Math, Paragraph
from workbench.document.prose import maths, say
from workbench.notation.tree import Comparison, Name, Operation, Term
from workbench.solver.conditions import Atom, Condition, Gate
from workbench.solver.polynomial import Polynomial, basis

MAX_PRODUCT_RANK = 100


class Lifting(Theorem):
    name, citation = "vc/lifting", "Dudley, 1978; Cover, 1965"
    reason = "The formula is linear in a few features, which are dependent on any more points."
    examples: ClassVar[tuple[str, ...]] = (
        "halfplane",
        "disc",
        "y >= a*x + b",
        "a*x + b*y == c",
        "a*x + b*y == c where a != 0 or b != 0",
        "a*x + b > 0 where a >= 0",
        "a*x + b*y > 0 where a >= 0",
        "if s > 0 then a*x > 0 else a*x >= 0",
        "if s > 0 then x == a else x != a",
        "s > 0 or x == a",
        "a <= x <= b",
    )

    def lifted(self, view: View) -> tuple[Lifted, str]:
        """With a sentence on how the formula came to this form."""
        return lift(view), ""

    def dimension(self, view: View) -> Bound:
        lifted, before = self.lifted(view)
        value = len(lifted.features) - lifted.is_proper
        return Bound(value, partial(_dependent, lifted, value + 1, before))

    def labellings(self, view: View, m: int) -> Bound | None:
        lifted, _ = self.lifted(view)
        rank = len(basis([*lifted.features, lifted.fixed, ONE]))
        most = 2 * sauer(rank - 1, m - 1)
        return None if lifted.is_equation else Bound(most, partial(self._cells, rank, m, most))

    @staticmethod
    def _cells(rank: int, m: int, most: int) -> tuple[Block, ...]:
        text = (
            f"A hypothesis is the sign of a linear function of {rank} features. In the space of "
            "weights, each point is a hyperplane through the origin, and each labelling needs a "
            "cell of its own. By Cover's count, the number of cells is at most"
        )
        total = f"2*sum(binomial({m - 1}, i), i, 0, {rank - 1}) = {most}"
        return Paragraph(text), Equation(maths(total))


class Product(Lifting):
    name = "vc/product"
    reason = "An xor of inequalities is the sign of their product, which has few features."
    examples = (
        "x > a",
        "if s > 0 then (x > a xor y > b) else s > 1",
        "(a*x + b > 0) xor (c*x + s >= 0)",
        "x > a xor y > b",
        "x == a xor x == b",
        "x > a and y > b",
    )

    def lifted(self, view: View) -> tuple[Lifted, str]:
        def factors(part: Condition) -> list[Atom]:
            if isinstance(part, Gate) and part.kind == "xor":
                return [test for each in part.parts for test in factors(each)]
            if not isinstance(part, bool) and not (isinstance(part, Atom) and part.is_inequality):
                raise NotApplicable
            return [part] if isinstance(part, Atom) else []

        cases = [factors(case) for case in view.cases]
        spanning: list[Polynomial] = []
        for case in cases:
            span: tuple[Polynomial, ...] = (ONE,)
            for test in case:
                view.deadline.check()
                # The constant lets each factor be moved off the points without changing a label.
                span = basis(
                    f * g
                    for f in span
                    for g in basis([*view.features(test.polynomial).values(), ONE])
                )
                if len(span) > MAX_PRODUCT_RANK:
                    raise NotApplicable
            spanning += span
        if (most := max(map(len, cases), default=0)) < 2:
            raise NotApplicable
        return Lifted(basis(spanning)), (
            f"Move each of the {most} boundaries a little, so that no point lies on one and no "
            "label changes. Their xor is then the sign of their product. "
        )


def _dependent(lifting: Lifted, size: int, before: str = "") -> tuple[Block, ...]:
    if size == 1:
        return (Paragraph("No choice of parameters changes the label of any point."),)
    sum_ = _combination(lifting)
    divided = (
        say(
            " and divided by {divisor}, which is positive{nudged}",
            divisor=feature(lifting.divisor),
            nudged=" (if it is 0, shift the boundary off the points and raise it a little, which "
            "changes no label)" * lifting.is_nudged,
        )
        if lifting.divisor
        else ""
    )
    opening = say(
        "Once the formula is multiplied out{divided}, every hypothesis{varying} asks {question}, "
        "for some weights $w_i$ in",
        varying=" that is not constant" * lifting.has_constants,
        divided=divided,
        question=say("whether $q$ is 0" if lifting.is_equation else "for the sign of $q$"),
    )
    if lifting.is_proper:
        proper = say(
            "The weights are never all 0. Take any {size} points. If their feature vectors are "
            "independent, then only zero weights make $q$ vanish at them all. If they are "
            "dependent, one is a combination of the others, and $q$ vanishes there whenever it "
            "does at the others. Either way a labelling is missing.",
            size=size,
        )
        return Paragraph(opening), Equation(sum_), Paragraph(proper)
    rank, features = number(len(lifting.features)), abridged(map(feature, lifting.features))
    rest = dependent_features(rank, features, lifting.is_equation, bool(lifting.fixed.terms))
    return Paragraph((before, opening)), Equation(sum_), *rest


def _combination(lifting: Lifted) -> Math:
    terms: list[Term] = [
        Operation("*", Name(f"w{n}"), short(f)) if f != ONE else Name(f"w{n}")
        for n, f in enumerate(lifting.features, 1)
    ]
    if len(terms) > 8:
        terms[3:-2] = [Name("ellipsis")]
    terms = [short(lifting.fixed)] * bool(lifting.fixed.terms) + terms
    total = reduce(lambda left, right: Operation("+", left, right), terms)
    return formula(Comparison("==", Name("q"), total))
