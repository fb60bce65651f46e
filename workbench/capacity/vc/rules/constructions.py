"""Lower bounds by an argument, where a list of every labelling would be too long or endless."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from workbench.capacity.labellings.evaluation import require_in_domain
from workbench.capacity.labellings.records import Points
from workbench.capacity.statements import VC, Capacity, ClassRule
from workbench.capacity.vc.rules.upper import example
from workbench.classes.kinds import ConvexSets, FormulaClass
from workbench.classes.points import parse_points
from workbench.classes.wording import points_text
from workbench.deadline import Deadline
from workbench.document.model import Block, Paragraph, Text
from workbench.document.prose import say
from workbench.notation.tree import Comparison, Operation, substitute
from workbench.proof.kernel import Basis, Rejected
from workbench.solver.expansion import expand, requirements
from workbench.solver.polynomial import basis


class ConvexCurve(ClassRule[Capacity]):
    name, basis = "vc/convex-curve", Basis.THEOREM
    reason = "No point of a circle lies in the convex hull of other points of it."

    def check(self, deadline: Deadline) -> Capacity:
        return Capacity(self.seen_as(ConvexSets), VC, math.inf)

    def show(self, conclusion: Capacity) -> tuple[Block, ...]:
        text = (
            "Put any number of points on a circle. The convex hull of the positive ones holds no "
            "other point of the circle, so every labelling is realised."
        )
        return (Paragraph(text),)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["ConvexCurve"]:
        return (cls(example(text)) for text in ("halfplane", "convex"))


@dataclass(frozen=True)
class IndependentFeatures(ClassRule[Capacity]):
    """One comparison, affine in free parameters, whose features at the points are independent."""

    name, basis = "vc/independent-features", Basis.ARITHMETIC
    points: Points

    def check(self, deadline: Deadline) -> Capacity:
        cls, points = self.seen_as(FormulaClass), self.points
        require_in_domain(cls, points)
        if cls.parameter_domain or not isinstance(cls.formula, Comparison):
            raise Rejected("The formula is not one comparison with unrestricted parameters.")
        difference = Operation("-", cls.formula.left, cls.formula.right)
        forms = []
        for point in points:
            deadline.check()
            there = substitute(difference, dict(zip(cls.inputs, point, strict=True)))
            form = expand(there)
            is_affine = form.degree <= 1 and all(
                symbol in cls.parameters for symbol in form.symbols
            )
            if not is_affine or any((p.constant or 0) <= 0 for p, _ in requirements(there)):
                raise Rejected("The comparison is not affine in the parameters at every point.")
            forms.append(form - form.terms.get((), Fraction(0)))
        if len(basis(forms)) < len(points):
            raise Rejected("The points' features are linearly dependent.")
        return Capacity(cls, VC, len(points))

    def explain(self, conclusion: Capacity) -> Text:
        return f"The features of the {len(self.points)} points are linearly independent."

    def show(self, conclusion: Capacity) -> tuple[Block, ...]:
        text = say(
            "Take the {size} points {points}. The comparison is linear in the parameters, and the "
            "features of these points are linearly independent. So we can solve for parameters "
            "that give the points any values at all, and hence any labels.",
            size=len(self.points),
            points=points_text(self.points),
        )
        return (Paragraph(text),)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["IndependentFeatures"]:
        others = "a*x + b > 0 where a > 0", "a^2*x + b > 0", "a*x + b > 0 where x == 1", "x > a"
        partial = (
            "a*x + b/(x - 2) > 0",
            "a*x + b*sqrt(x - 1) > 0",
            "a*x + sin(b) > 0",
            "a*x + 9 > 0",
        )
        for text in *others, *partial, "a*x + b/x > 0", "a*x + b > 0":
            yield from (cls(example(text), parse_points(p, 1)) for p in ("1; 2; 3", "1; 2"))
