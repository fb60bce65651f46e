"""Linear classes whose weights must meet equations, as when a boundary passes through given points.

Each independent equation leaves one free weight fewer, and Cover's count applies to the rest.
"""

from contextlib import suppress
from fractions import Fraction

from workbench.algebra.terms import factors, number, summands
from workbench.capacity.growth_formulas.rules.linear import (
    COVER,
    inequality,
    never,
    one_weight_each,
    weights,
    with_one_more,
    zero_counts,
)
from workbench.capacity.growth_formulas.rules.sums import GrowthRule, cover, worked
from workbench.capacity.rules.linear import features_text
from workbench.capacity.sizes.features import Features, Reader, rank
from workbench.capacity.sizes.ranges import ONE, Range, at_least, product, total
from workbench.capacity.sizes.reading import require_in_order
from workbench.capacity.sizes.statement import ForEverySize
from workbench.capacity.statements import told
from workbench.classes.kinds import SizedClass
from workbench.classes.wording import formula
from workbench.deadline import Deadline
from workbench.document.model import Block, Callout, Text
from workbench.document.prose import say
from workbench.notation import tree
from workbench.notation.tree import Comparison, Formula, Indexed, Name, Negative, Not, Term, joined
from workbench.proof.kernel import Basis, Rejected, require
from workbench.solver import polynomial
from workbench.solver.polynomial import Polynomial

Row = dict[Term, Fraction]  # each weight of an equation, with its coefficient


class Subspace(GrowthRule):
    name, basis = "growth/subspace", Basis.THEOREM
    quotes, citation = COVER
    reason = "Each independent equation leaves one free weight fewer."
    examples = (
        "halfplane where a + c = 1",
        "halfplane where a*b = 0",
        "halfplane where a = 0 and b = 0 and c = 0",
        "halfplane where a + c = 0 and b > 0",
        "halfplane where a + c = 0 and x > 1",
        "a*x + b*y + c*x > 0 where a = b",
        "a*x + b*y > 1 where a = b",
        "w·x > 0 dim=d where any(w_j = 0, j, 1, k) and k < d",
        "w·x > 0 dim=d where all(w_1 = 0, j, 1, k) and k < d",
        "w·x > 0 dim=d where w_1 = 0 and all(w_j = 0, j, 1, k) and k + 1 < d",
        "halfplane where a = b",
        "w_0 + sum(w_i*x_i, i, 1, d) > 0 where w_1 = 0",
        "halfplane where a + c = 0 and 2*a = -2*c",
        "halfplane where a + 2*b + c = 0 and (a != 0 or b != 0)",
        "w·x > 0 dim=d where all(w_j = 0, j, 1, k) and k < d",
    )

    def labellings(self, cls: SizedClass, m: Name, deadline: Deadline) -> ForEverySize:
        require(not cls.input_domain, "The points must be free.")
        equations = [clause for clause in cls.parameter_domain if _is_equation(clause)]
        require(equations, "No equation ties the weights.")
        span, queries = one_weight_each(cls, deadline)
        count, needs = _independent(cls, equations)
        free = total([rank(span), Negative(count)])
        queries += require_in_order(cls, [], deadline, at_least(free, ONE), *needs)
        allowed, zero = joined("and", cls.parameter_domain), joined("and", weights(cls, "=="))
        meaning = "Any weights that meet the equations are allowed, unless all are 0."
        queries += never(cls, [*equations, Not(zero), Not(allowed)], meaning, deadline)
        least = most = cover(m, top := total([free, number(-1)]))
        text = say(
            "The parameters are weights on {all} linearly independent features: {features}. The "
            "number of independent equations that tie them is {count}, so the weights fill a space "
            "of dimension {free}. In that space each point is a hyperplane through the origin, and "
            "each region between them gives a labelling. By Cover's theorem, points in general "
            "position make the most regions, which is",
            all=formula(rank(span)),
            features=features_text(span),
            count=formula(count),
            free=formula(free),
        )
        blocks: list[Text | Block] = [text, worked(m, top, least)]
        bias, tied = _bias(cls), [weight for clause in equations for weight in _row(cls, clause)]
        is_linear = all(f.feature == ONE or isinstance(f.feature, Name | Indexed) for f in span)
        try:
            if not isinstance(bias, Name) or bias in tied:  # or a constant gives the same labels
                queries += never(cls, [zero, allowed], "The weights are never all 0.", deadline)
        except Rejected:
            most = with_one_more(most, m)
            with suppress(Rejected):
                is_anchored = bias in tied or Features(ONE) not in span
                require(is_linear and is_anchored, "The boundaries may share no point.")
                queries += never(cls, [zero, Not(allowed)], "The weights may all be 0.", deadline)
                centre = "a point that is on every boundary"
                blocks += [Callout(zero_counts(free, least, centre), "caution")]
                least = most
        return self.between(lower=least, upper=most, queries=queries, account=told(*blocks))


def _is_equation(clause: Formula) -> bool:
    is_family = isinstance(clause, tree.Quantifier) and clause.operator == "all"
    body = clause.body if is_family else clause  # type: ignore[union-attr]
    return isinstance(body, Comparison) and body.relation == "=="


def _row(cls: SizedClass, clause: Formula) -> Row:
    test = clause.body if isinstance(clause, tree.Quantifier) else clause
    assert isinstance(test, Comparison)
    row: Row = {}
    for sign, part in summands(total([test.left, Negative(test.right)])):
        match factors(part):
            case 0, _:
                pass
            case scale, [(Name(stem) | Indexed(stem) as weight, 1)] if stem in cls.parameters:
                row[weight] = row.get(weight, 0) + sign * scale
            case _:
                raise Rejected("An equation must set a sum of multiples of the weights to 0.")
    return {weight: scale for weight, scale in row.items() if scale}


def _independent(cls: SizedClass, equations: list[Formula]) -> tuple[Term, list[Formula]]:
    """How many independent equations there are, and what the sizes must meet for that.

    Each of a family of equations has a weight, such as w_j, that is in no other equation.
    """
    rows = [_row(cls, clause) for clause in equations]
    members = [weight for row in rows for weight in row if isinstance(weight, Indexed)]
    single, counts, needs = [], [], []
    for clause, row in zip(equations, rows, strict=True):
        own = [weight for weight in row if isinstance(weight, Indexed)]
        if isinstance(clause, tree.Quantifier):
            require(len(own) == 1 and own[0].indices == (Name(clause.index),), "No own weight.")
            require([w.stem for w in members].count(own[0].stem) == 1, "A weight is used twice.")
            counts.append(length := Range.of(clause).length)
            needs.append(at_least(length, ONE))
            places: list[tuple[Indexed, tuple[Term, ...]]]
            places = [(own[0], (clause.low,)), (own[0], (clause.high,))]
        else:
            single.append(polynomial.total(Polynomial.of(w) * scale for w, scale in row.items()))
            places = [(weight, weight.indices) for weight in own]
            is_plain = all(isinstance(i, tree.Number) for weight in own for i in weight.indices)
            require(is_plain, "Two subscripts may be the same.")
        for weight, indices in places:
            ends = zip(indices, cls.shapes[weight.stem], strict=True)
            needs += (tree.InRange(index, *own_ends) for index, own_ends in ends)
    return total([*counts, number(len(polynomial.basis(single)))]), needs


def _bias(cls: SizedClass) -> Term | None:
    """The weight of the constant feature."""
    test = inequality(cls)
    parts = Reader(cls.inputs, cls.parameters).summands(tree.Operation("-", test.left, test.right))
    alone = (product(part.weights) for part in parts if not part.features and not part.ranges)
    return next((factors(weight)[1][0][0] for weight in alone), None)
