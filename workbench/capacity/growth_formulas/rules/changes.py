"""Upper bounds for classes whose label changes only a few times along a line."""

from dataclasses import dataclass

from workbench.algebra.terms import number
from workbench.capacity.arguments import in_gaps
from workbench.capacity.growth_formulas.rules.sums import GrowthRule, cover, sauer, worked
from workbench.capacity.reading.view import View, ViewName
from workbench.capacity.sizes.ranges import ONE, Range, at_least, folded, is_whole
from workbench.capacity.sizes.reading import formula_of, listed_values, require_in_order
from workbench.capacity.sizes.statement import ForEverySize
from workbench.capacity.statements import told
from workbench.capacity.vc.rules.sized.changes import Line, only_input
from workbench.capacity.vc.rules.theorems.alternation import SignChanges
from workbench.classes.kinds import FormulaClass, SizedClass
from workbench.classes.wording import feature, formula
from workbench.deadline import Deadline
from workbench.notation import tree
from workbench.notation.tree import Formula, Name, Term
from workbench.proof.kernel import Basis


class FewCuts(GrowthRule):
    name, basis = "growth/few-cuts", Basis.DEFINITION
    reason = "Along the line, the label changes only a few times."
    examples = (
        "halfplane",
        "x == a",
        "s*(x - a) > 0 where x in 1..3",
        "any(a_i <= x <= b_i, i, 1, k) xor (s > 0)",
        "intervals k=k",
        "polynomials degree=d",
    )

    def labellings(self, cls: SizedClass, m: Name, deadline: Deadline) -> ForEverySize:
        line = Line(only_input(cls))
        changes = line.changes(formula_of(cls), ())
        points, conditions = distinct_points(cls, m) or (m, [])
        queries = require_in_order(cls, [], deadline, *line.conditions, *conditions)
        most = (cover if changes.last is None else sauer)(points, changes.most)
        text = in_gaps(formula(Name(line.x)), m, changes.most, changes.last)
        words = told(text, worked(m, changes.most, most))
        return self.between(upper=most, queries=queries, account=words)


@dataclass(frozen=True)
class FewCutsAlongFeature(GrowthRule):
    """As `FewCuts`, where the formula depends on the point only through one feature."""

    name, basis = "growth/few-cuts-along-feature", Basis.DEFINITION
    reason = "In order of one feature, the label changes only a few times."
    examples = ("convex", "x - x > a", "rectangle", "s*(x^2 + y^2 - a) > 0", "a <= x + y <= b")
    view: ViewName = "expanded"

    def labellings(self, cls: SizedClass, m: Name, deadline: Deadline) -> ForEverySize:
        view = View(self.seen_as(FormulaClass), self.view, deadline)
        changes = SignChanges(view.cls, self.view).changes(view)
        most = cover(m, count := number(changes.count))
        words = told(in_gaps(feature(changes.axis), m, count), worked(m, count, most))
        return self.between(upper=most, queries=(*view.queries,), account=words)


def distinct_points(cls: SizedClass, m: Name) -> tuple[Term, list[Formula]] | None:
    """On the whole line or a range: how many different points a sample can have, and when."""
    values = listed_values(cls, cls.inputs[0])
    if not isinstance(values, tree.InRange) or cls.input_domain != (values,):
        return None if cls.input_domain else (m, [])
    size = Range("", values.low, values.high).length
    # Sauer's sum is used with one point or more, so an empty or a ragged range is left out.
    return folded("min", m, size), [is_whole(values.low, values.high), at_least(size, ONE)]
