"""Classes that are linear in their parameters, and intersections of those."""

from collections.abc import Sequence
from functools import partial

from workbench.capacity.arguments import convex_position, dependent_features, ranges_text
from workbench.capacity.reading.conjunctions import SWAP
from workbench.capacity.reading.view import NotApplicable
from workbench.capacity.sizes.features import Features, Reader, rank
from workbench.capacity.sizes.independence import free_span
from workbench.capacity.sizes.ranges import ONE, Range, at_least, folded, mentions, product, total
from workbench.capacity.sizes.reading import formula_of, require_in_order, without_not
from workbench.capacity.sizes.statement import ForEverySize, SizedRule
from workbench.capacity.statements import told
from workbench.classes.kinds import SizedClass
from workbench.classes.wording import formula
from workbench.deadline import Deadline
from workbench.document.model import Block, Paragraph, Text
from workbench.document.prose import listed, say
from workbench.notation.tree import (
    TWO,
    Comparison,
    Formula,
    Indexed,
    Name,
    Operation,
    Quantifier,
    Term,
)
from workbench.proof.kernel import Basis


class FewFeatures(SizedRule):
    name, basis, citation = "vc/few-features", Basis.THEOREM, "Dudley, 1978"
    reason = "The formula is linear in a few features, which are dependent on any more points."
    examples = (
        "halfspace dim=d",
        "||x - c|| <= r",
        "||x|| <= r",
        "w·x == b dim=d",
        "sum(sum(a_ij*x_i*x_j, j, 1, d), i, 1, d) > 0",
        "a*sum(i*x_i, i, 1, d) > b",
        "sum(a_i*x^i, i, 3, d) + b > 0",
        "sum(abs(x - a_i), i, 1, k) > b",
        "box dim=d",
    )

    def bound(self, cls: SizedClass, deadline: Deadline) -> ForEverySize:
        span = Reader(cls.inputs, cls.parameters).span(_comparison(formula_of(cls)))
        queries = require_in_order(cls, [each.ranges for each in span], deadline)
        return ForEverySize(
            cls, upper=rank(span), queries=queries, account=partial(self._words, span)
        )

    def _words(self, span: list[Features]) -> tuple[Block, ...]:
        is_equation = _comparison(formula_of(self.sized)).relation in ("==", "!=")
        opening = say(
            "Multiply the formula out. A hypothesis then asks {question} a function $q$, which is "
            "a fixed function plus a weighted sum of features.",
            question="whether there is a zero of" if is_equation else "for the sign of",
        )
        rest = dependent_features(rank(span), features_text(span), is_equation, has_fixed=True)
        return Paragraph(opening), *rest


class IndependentFunctions(SizedRule):
    name, basis, citation = "vc/independent-functions", Basis.THEOREM, "Dudley, 1978"
    reason = "Free weights on linearly independent functions can be solved for any labels."
    examples = (
        "sum(a_i*x, i, 1, d) > 0",
        "sum(a_i*x^(2*i), i, 1, d) + b*x^2 > 0",
        "sum(a_i*x^i, i, 1, d) + a_1 > 0",
        "sum(a_i^2*x^i, i, 0, d) > 0",
        "sum(a_i*x^i, i, 0, d) > 0 where a_0 > 0 and a_1 > 0",
        "sum(a_i*x^i, i, 0, d) > 0 where x in {0, 1}",
        "sum(a_i*sin(i*x), i, 0, d) > 0",
        "sum(a_i*cos(i*x), i, 0, d) > 0",
        "w_0 + sum(w_i*x_i, i, 1, d) > 0",
        "polynomials degree=d",
    )

    def bound(self, cls: SizedClass, deadline: Deadline) -> ForEverySize:
        span, queries = free_span(cls, (), _comparison(formula_of(cls)), deadline)
        text = say(
            "The parameters are free weights on {count} functions: {features}. These are linearly "
            "independent, so there are as many points at which their values form an invertible "
            "matrix. (For the powers of one variable, any different positive points will do.) We "
            "can then solve for weights that give the points any values at all, and hence any "
            "labels.",
            count=formula(rank(span)),
            features=features_text(span),
        )
        return ForEverySize(cls, lower=rank(span), queries=queries, account=told(text))


class MomentCurve(SizedRule):
    """An intersection (or a union) of half-spaces that can be chosen freely."""

    name, basis = "vc/moment-curve", Basis.THEOREM
    reason = "Along a curve, each half-space can cut out runs of neighbouring points."
    examples = (
        "all(a_i*x + b_i*y + c_i >= x^2, i, 1, k)",
        "all(a_i*x + b*y + c_i >= 0, i, 1, k)",
        "all(a_i*x + b_i*y >= 0, i, 1, k)",
        "all(a_i*x + b_i*x^2 + c_i == 0, i, 1, k)",
        "all(a_i*x + c_i >= 0, i, 1, k)",
        "polygon k=k where k <= 2",
    )

    def bound(self, cls: SizedClass, deadline: Deadline) -> ForEverySize:
        sides, test, is_union = _sides(cls)
        span, queries = free_span(cls, (sides,), test, deadline)
        coordinates = [each for each in span if isinstance(each.feature, Name | Indexed)]
        summands = Reader(cls.inputs, cls.parameters).summands(
            Operation("-", test.left, test.right)
        )
        is_affine = {*span} == {*coordinates, Features(ONE)} and all(
            mentions(product(each.weights), cls.parameters) or not each.features
            for each in summands
        )
        if not is_affine or any(each.varies_with(sides) for each in span):
            raise NotApplicable
        queries += require_in_order(cls, [], deadline, at_least(sides.length, ONE))
        each = folded("floor", Operation("/", dimension := rank(coordinates), TWO))
        runs = product([sides.length, each])
        size = total([product([TWO, runs]), ONE])
        words = partial(self._words, dimension, sides.length, each, size, is_union)
        return ForEverySize(cls, lower=size, queries=queries, account=words)

    @staticmethod
    def _words(
        dimension: Term, sides: Term, each: Term, size: Term, is_union: bool
    ) -> tuple[Block, ...]:
        plane = (
            "Put {size} points on a circle, and label them in any way. Going round the circle, the "
            "negative points form at most {sides} runs, since a positive point lies between one "
            "run and the next. A straight line cuts off each run and nothing else, and one "
            "half-plane for each run gives the labelling."
        )
        space = (
            "For $t$ from 1 to {size}, take the point whose coordinates are the first {dimension} "
            "powers of $t$. On this curve, a half-space is where a polynomial in $t$ of that "
            "degree is not negative. With two roots for each, it can leave out any {each} runs of "
            "neighbouring points, where a run at the start and a run at the end count as one. "
            "However the points are labelled, the negative ones form few enough runs to be shared "
            "among the {sides} half-spaces."
        )
        terms = {"dimension": dimension, "sides": sides, "each": each, "size": size}
        text = say(
            plane if dimension == TWO else space, **{k: formula(t) for k, t in terms.items()}
        )
        return (Paragraph((SWAP * is_union, text)),)


class Alternation(SizedRule):
    """An intersection (or a union) of half-planes, in a plane of any two features."""

    name, basis = "vc/polygons", Basis.THEOREM
    reason = "Shattered points are a convex polygon's corners, and too many of them alternate."
    examples = (
        "all(a_i <= x <= b_i, i, 1, k)",
        "polynomials degree=d",
        "all(sum(w_il*x_l, l, 1, 3) + b_i >= 0, i, 1, k)",
        "all(a_i*x + b_i*y + c_i != 0, i, 1, k)",
        "all(a_i*x^i + b_i*y + c_i >= 0, i, 1, k)",
        "any(y >= a_i*x + b_i, i, 1, k)",
        "polygon k=k",
    )

    def bound(self, cls: SizedClass, deadline: Deadline) -> ForEverySize:
        sides, test, is_union = _sides(cls)
        span = Reader(cls.inputs, cls.parameters).span(test, with_fixed=True)
        axes = [each for each in span if each.feature != ONE]
        if rank(axes) != TWO or any(each.varies_with(sides) for each in axes):
            raise NotApplicable
        queries = require_in_order(cls, [(sides,), *(each.ranges for each in axes)], deadline)
        most = total([product([TWO, sides.length]), ONE])
        text = convex_position(features_text(axes), sides.length)
        return ForEverySize(cls, upper=most, queries=queries, account=told((SWAP * is_union, text)))


def features_text(span: Sequence[Features]) -> Text:
    return listed(
        (formula(each.feature), (" (for ", ranges_text(each.ranges), ")") if each.ranges else "")
        for each in span
    )


def _comparison(node: Formula) -> Comparison:
    if not isinstance(test := without_not(node), Comparison):
        raise NotApplicable
    return test


def _sides(cls: SizedClass) -> tuple[Range, Comparison, bool]:
    """The range of an `all` or an `any` of one inequality, that inequality, and if it is `any`."""
    node = without_not(formula_of(cls))
    if not isinstance(node, Quantifier) or not isinstance(test := node.body, Comparison):
        raise NotApplicable
    if test.relation in ("==", "!="):
        raise NotApplicable
    return Range.of(node), test, node.operator == "any"
