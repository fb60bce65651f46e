"""Classes that are linear in their parameters.

Each point is then a hyperplane in the space of parameters, and a labelling is a region between the
hyperplanes. Hyperplanes in general position make the most regions.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random

from workbench.algebra.numbers.constants import constant
from workbench.algebra.terms import number
from workbench.capacity.growth_formulas.rules.sums import GrowthRule, cover, sauer, worked
from workbench.capacity.lines.crossing import Local, Place, derivative, holds
from workbench.capacity.reading.view import NotApplicable
from workbench.capacity.rules.linear import features_text
from workbench.capacity.sizes.features import Features, Reader, Summand, rank
from workbench.capacity.sizes.independence import free_span
from workbench.capacity.sizes.ranges import (
    ONE,
    ZERO,
    equal,
    folded,
    for_all,
    members,
    mentions,
    product,
    total,
)
from workbench.capacity.sizes.reading import (
    formula_of,
    member,
    require_in_order,
    shape,
    without_not,
)
from workbench.capacity.sizes.statement import ForEverySize, sized_example
from workbench.capacity.statements import Query, told
from workbench.classes.kinds import FormulaClass, SizedClass
from workbench.classes.wording import formula, values_text
from workbench.deadline import Deadline
from workbench.document.model import Block, Callout, Text
from workbench.document.prose import say
from workbench.notation import tree
from workbench.notation.tree import (
    TWO,
    Comparison,
    Formula,
    Indexed,
    Name,
    Not,
    Number,
    Operation,
    Term,
)
from workbench.proof.kernel import Basis, Rejected, require
from workbench.solver.polynomial import MAX_FACTORED_TERMS, Polynomial, Symbol, basis

COVER = "Cover's theorem", "Cover, 1965"


class FewRegions(GrowthRule):
    name, basis = "growth/few-regions", Basis.THEOREM
    quotes, citation = COVER
    reason = "Each labelling needs a region of its own in the space of weights."
    examples = (
        "a*x + b*y == 0",
        "a*x + b*y > 0",
        "a*x + b*y > 0 where a != 0 or b != 0",
        "a*x > 0 where a >= 0",
        "(a - 1)*x + (b - 1)*y > 0 where a != 0",
        "a*x + b*y > x where a != 0",
        "y >= a*x + b",
        "w·x > 0 dim=d",
        "halfspace dim=d",
    )

    def labellings(self, cls: SizedClass, m: Name, deadline: Deadline) -> ForEverySize:
        span = Reader(cls.inputs, cls.parameters).span(inequality(cls), with_fixed=True)
        queries = require_in_order(
            cls, [each.ranges for each in span], deadline, tree.Comparison(">=", rank(span), ONE)
        )
        most = cover(m, top := total([rank(span), number(-1)]))
        text = say(
            "A hypothesis is the sign of a weighted sum of {count} features: {features}. In the "
            "space of the weights, each point is a hyperplane through the origin. Weights that are "
            "not all 0 give no more labellings than {m} such hyperplanes can make regions, and by "
            "Cover's theorem that is",
            count=formula(rank(span)),
            features=features_text(span),
            m=m,
        )
        blocks: list[Text | Block] = [text, worked(m, top, most)]
        if Features(ONE) not in span:
            if never_zero := _never_zero(cls, deadline):
                queries += never_zero
            else:
                most = with_one_more(most, m)
                blocks += ["Weights that are all 0 give at most one more."]
        return self.between(upper=most, queries=queries, account=told(*blocks))


class GeneralPosition(GrowthRule):
    name, basis = "growth/general-position", Basis.THEOREM
    quotes, citation = COVER
    reason = "Points in general position cut the space of weights into as many regions as can be."
    examples = (
        "a*x + b*y == 0",
        "a*x + b*x > 0",
        "a*x + b*y > 0 where a > 0",
        "a*x + b*y > 0 where x > 0",
        "a*x + b*y > x",
        "a*x + b > 1",
        "a*x > y - y",
        "a*x + b*y > 1",
        "a*x > sum(y, i, 1, k - 1)",
        "a*x > 0*y",
        "a*x + 0*b*y > 0",
        "a*x + b*y*0 > 0",
        "sum(a_i*x^i, i, 1, k) > k - 1",
        "a*x^2 + b*y > 0",
        "a*x + b*y > 0 where a != 0 or b != 0",
        "a*x + b*y > 0",
        "y >= a*x + b",
        "polynomials degree=d",
        "halfspace dim=d",
    )

    def labellings(self, cls: SizedClass, m: Name, deadline: Deadline) -> ForEverySize:
        test, unbounded = inequality(cls), replace(cls, parameter_domain=())
        span, queries = free_span(unbounded, (), test, deadline)
        allowed = tree.joined("and", cls.parameter_domain)
        if cls.parameter_domain:
            meaning = "Any weights are allowed, if none of them is 0."
            queries += never(cls, [*weights(cls, "!="), Not(allowed)], meaning, deadline)
        fixed = _unweighted(cls)
        if fixed:
            queries += _stands_apart(unbounded, fixed, len(span), deadline)
        queries += require_in_order(cls, [], deadline, tree.Comparison(">=", rank(span), ONE))
        top = rank(span) if fixed else total([rank(span), number(-1)])
        least = (sauer if fixed else cover)(m, top)
        text = say(
            "The parameters are free weights on {count} linearly independent features: {features}. "
            "In the space of the weights each point is a hyperplane{through}, and each region "
            "between them gives a labelling of its own. Choose the points one at a time, so that "
            "the hyperplanes are in general position. Then the number of regions is",
            count=formula(rank(span)),
            features=features_text(span),
            through="" if fixed else " through the origin",
        )
        blocks: list[Text | Block] = [text, worked(m, top, least)]
        if not fixed and all(isinstance(each.feature, Name | Indexed) for each in span):
            with suppress(Rejected):
                meaning = "The weights may all be 0."
                queries += never(cls, [*weights(cls, "=="), Not(allowed)], meaning, deadline)
                blocks += [Callout(zero_counts(rank(span), least), "caution")]
                least = with_one_more(least, m)
        return self.between(lower=least, queries=queries, account=told(*blocks))


def inequality(cls: SizedClass) -> Comparison:
    test = without_not(formula_of(cls))
    if not isinstance(test, Comparison) or test.relation in ("==", "!="):
        raise NotApplicable
    return test


def _unweighted(cls: SizedClass) -> list[Summand]:
    test = inequality(cls)
    summands = Reader(cls.inputs, cls.parameters).summands(Operation("-", test.left, test.right))
    return [each for each in summands if not mentions(product(each.weights), cls.parameters)]


def weights(cls: SizedClass, relation: tree.Relation) -> Iterator[Formula]:
    for stem in cls.parameters:
        yield for_all(own := shape(cls, stem), Comparison(relation, member(stem, own), ZERO))


def never(cls: SizedClass, facts: list[Formula], meaning: str, deadline: Deadline) -> tuple[Query]:
    logic = ForEverySize(cls).logic()
    logic.assume(*facts)
    return (logic.refutation(meaning, deadline),)


def one_weight_each(
    cls: SizedClass, deadline: Deadline
) -> tuple[list[Features], tuple[Query, ...]]:
    """Independent features, whose weights are the parameters themselves."""
    require(not _unweighted(cls), "A term with no weight might cancel the others.")
    unbounded = replace(cls, parameter_domain=(), input_domain=())
    span, queries = free_span(unbounded, (), inequality(cls), deadline)
    # With more parameters than features, some may cancel, as a_12 = -a_21 does on x_1*x_2.
    shapes = [shape(cls, stem) for stem in cls.parameters]
    one_each = equal(total(map(members, shapes)), rank(span))
    return span, queries + require_in_order(cls, shapes, deadline, one_each)


def _never_zero(cls: SizedClass, deadline: Deadline) -> tuple[Query, ...]:
    """The queries, if the weights are the parameters themselves, and cannot all be 0."""
    with suppress(Rejected):
        _, queries = one_weight_each(cls, deadline)
        facts = [*weights(cls, "=="), *cls.parameter_domain]
        return queries + never(cls, facts, "The weights are never all 0.", deadline)
    return ()


def with_one_more(count: Term, m: Name) -> Term:
    return folded("min", Operation("^", TWO, m), total([count, ONE]))


def zero_counts(size: Term, textbook: Term, centre: str = "the origin") -> Text:
    return say(
        "The hypothesis with every weight 0 counts too, and gives all the points one label. With "
        "more than {size} points, put them round {centre}, so that no other hypothesis does "
        "that. This is one labelling more than a textbook's {textbook}, which leaves it out.",
        size=formula(size),
        centre=centre,
        textbook=formula(textbook),
    )


def _stands_apart(
    cls: SizedClass, fixed: list[Summand], features: int, deadline: Deadline
) -> tuple[Query, ...]:
    """That the one term with no weight is not 0, and is independent of the features."""
    test = inequality(cls)
    require(len(fixed) == 1 and not fixed[0].ranges, "Several terms have no weight.")
    require(constant(product(fixed[0].weights)), "The term with no weight may be 0.")
    weighted = Operation("+", test.left, Operation("*", Name("#w"), product(fixed[0].features)))
    extended = replace(cls, parameters=(*cls.parameters, "#w"), shapes={**cls.shapes, "#w": ()})
    span, queries = free_span(extended, (), replace(test, left=weighted), deadline)
    require(len(span) == features + 1, "The term with no weight is 0.")
    return queries


@dataclass(frozen=True)
class NearBoundary(GrowthRule):
    """Near one hypothesis, any formula is nearly linear in its parameters.

    The boundary q = 0 is irreducible and has a smooth point, so a polynomial of no higher degree
    vanishes on a piece of it only if it is a multiple of q. That gives the rank of the derivatives.
    """

    name, basis = "growth/near-boundary", Basis.THEOREM
    quotes, citation = "the count of a simple arrangement's regions", "Buck, 1943"
    reason = "Points near one boundary cut the nearby parameters into as many regions as can be."
    place: Place

    def labellings(self, cls: SizedClass, m: Name, deadline: Deadline) -> ForEverySize:
        fixed = self.seen_as(FormulaClass)
        local = Local(fixed, self.place)
        tests = local.vanishing(local.formula, local.domain)
        require(len(tests) == 1, "Exactly one comparison must be 0 at the point.")
        sides = [local.signs | {tests[0]: sign} for sign in (-1, 1)]
        require(
            all(holds(local.domain, side) for side in sides), "The place is at the domain's edge."
        )
        require(
            len({holds(local.formula, side) for side in sides}) == 2, "The label does not change."
        )
        require(any(local.slope(tests[0], x) for x in fixed.inputs), "The boundary is not smooth.")

        def at_hypothesis(p: Polynomial) -> Polynomial:
            for name in fixed.parameters:
                p = p.replace(Symbol(Name(name)), Polynomial.of(local.values[name]))
            return p

        q = at_hypothesis(tests[0])
        slopes = [at_hypothesis(derivative(tests[0], name)) for name in fixed.parameters]
        is_irreducible = len(q.terms) <= MAX_FACTORED_TERMS and [n for _, n in q.factors()[1]] == [
            1
        ]
        require(is_irreducible, "The boundary has several parts.")
        require(
            all(slope.degree <= q.degree for slope in slopes), "A derivative's degree is too high."
        )
        free = len(basis([q, *slopes])) - 1
        least = sauer(m, number(free))
        text = say(
            "Start from the hypothesis with {hypothesis}, and take {m} points very near its "
            "boundary. Small changes of the parameters move the boundary in {free} independent "
            "ways. In the space of these changes each point is nearly a hyperplane, and the points "
            "can be chosen so that the hyperplanes are in general position. Each region between "
            "them gives a labelling of its own, and the number of regions is",
            hypothesis=values_text({name: self.place.values[name] for name in fixed.parameters}),
            m=m,
            free=free,
        )
        return self.between(lower=least, account=told(text, worked(m, number(free), least)))

    @classmethod
    def instances(cls, rng: Random) -> Iterator["NearBoundary"]:
        for text, values in [
            ("(x - a)*(x - b) > 0", {"x": 1, "a": 1, "b": 2}),
            ("x^2 + a*x + b > 0", {"x": 1, "a": 0, "b": -1}),
            ("b > 0 and x > -1 where b >= 0", {"x": 0, "b": 0}),
            ("y == a*x + b", {"x": 0, "y": 0, "a": 1, "b": 0}),
            ("y > a*x + b where b >= 0", {"x": 0, "y": 0, "a": 1, "b": 0}),
            ("a*x^2 + b*x + c > 0", {"x": 0, "a": 0, "b": 1, "c": 0}),
            ("(x - a)^2 + (y - b)^2 <= r", {"x": 0, "y": 0, "a": 0, "b": 0, "r": 0}),
            ("disc", {"x": 1, "y": 0, "a": 0, "b": 0, "r": 1}),
        ]:
            given = {name: Number(Fraction(value)) for name, value in values.items()}
            yield cls(sized_example(text), "m", Place(given, tuple(values)))
