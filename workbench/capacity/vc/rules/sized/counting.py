"""Too few functions, too few points, or too few ways to split the points."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from workbench.algebra.terms import divide, number
from workbench.capacity.reading.view import NotApplicable
from workbench.capacity.sizes.facts import requirements
from workbench.capacity.sizes.features import Reader, rank
from workbench.capacity.sizes.ranges import (
    ONE,
    ZERO,
    Range,
    Ranges,
    at_least,
    folded,
    is_whole,
    members,
    product,
    total,
)
from workbench.capacity.sizes.reading import (
    formula_of,
    how_many,
    listed_values,
    require_in_order,
    shape,
)
from workbench.capacity.sizes.statement import ForEverySize, SizedRule
from workbench.capacity.statements import told
from workbench.classes.kinds import SizedClass
from workbench.classes.wording import formula
from workbench.deadline import Deadline
from workbench.document.model import Block, Equation, Paragraph
from workbench.document.prose import say
from workbench.notation import tree
from workbench.notation.tree import (
    TWO,
    BigOperator,
    Call,
    Comparison,
    Formula,
    Indexed,
    Name,
    Operation,
    Quantifier,
    Term,
)
from workbench.proof.kernel import Basis, require


class ListedParameters(SizedRule):
    name, basis = "vc/listed-parameters", Basis.DEFINITION
    reason = "Each labelling needs a function of its own, and there are few."
    examples = (
        "stump dim=d",
        "w·x > 0 where w_1 in {0, 1} and x in R^d",
        "parities n=n",
        "symmetric-functions n=n",
        "dictators n=n",
    )

    def bound(self, cls: SizedClass, deadline: Deadline) -> ForEverySize:
        formula_of(cls)
        choices = Choices.of(cls, cls.parameters)
        queries = require_in_order(cls, choices.shapes, deadline, *choices.conditions)
        most = choices.bits if is_polynomial(choices.bits) else Call("floor", (choices.bits,))
        text = say(
            "The parameters can be chosen in at most {count} ways. Shattering $m$ points takes "
            "$2^m$ different functions, one for each labelling. So $m$ is at most {most}.",
            count=formula(choices.number),
            most=formula(most),
        )
        return ForEverySize(cls, upper=most, queries=queries, account=told(text))


class ListedInputs(SizedRule):
    name, basis = "vc/listed-inputs", Basis.DEFINITION
    reason = "The domain has no more points."
    examples = ("halfspace dim=d", "boolean-functions n=n")

    def bound(self, cls: SizedClass, deadline: Deadline) -> ForEverySize:
        choices = Choices.of(cls, cls.inputs)
        queries = require_in_order(cls, choices.shapes, deadline, *choices.conditions)
        text = say("The domain has only {count} points.", count=formula(choices.number))
        return ForEverySize(cls, upper=choices.number, queries=queries, account=told(text))


class SauerProduct(SizedRule):
    """Any combination of comparisons, some of which may feed others, as in a layered network."""

    name, basis = "vc/sauer-product", Basis.THEOREM
    quotes, citation = "Sauer's lemma", "Sauer, 1972"
    reason = "The comparisons together split the points in too few ways."
    examples = (
        "sum(v_i*(if x > a_i then x*b_i else 0), i, 1, k) > 0",
        "sum(v_i*(if x > a_i then 0 else abs(x - b_i)), i, 1, k) > 0",
        "any(x > i and x < a_i, i, 1, k)",
        "any(sin(a_i*x) > 0, i, 1, k)",
        "sum(v_i*1[x > a_i], i, 1, k) > b",
        "sum(v_i*max(x - a_i, 0), i, 1, k) > b",
        "stump dim=d",
        "any(x >= a_i, i, 1, k)",
    )

    def bound(self, cls: SizedClass, deadline: Deadline) -> ForEverySize:
        whole = tree.rewrite(formula_of(cls), _by_cases)
        indices = (i for p in tree.walk(whole) if isinstance(p, Indexed) for i in p.indices)
        used = {name for index in indices for name in tree.names(index)}
        selectors = [stem for stem in cls.parameters if stem in used]
        cases = Choices.of(cls, selectors)
        reader = _Layered(cls.inputs, [stem for stem in cls.parameters if stem not in selectors])
        tests = [(ranges, reader.span(test)) for ranges, test in _comparisons(whole, ())]
        ranks = [rank(span) if span else ONE for _, span in tests]
        count = total(members(ranges) for ranges, _ in tests)
        weights = total(product([members(own[0]), r]) for own, r in zip(tests, ranks, strict=True))
        require(
            all(
                set(tree.names(r)) <= set(cls.sizes) - {each.index for each in own[0]}
                for own, r in zip(tests, ranks, strict=True)
            ),
            "A rank varies.",
        )
        families = [*cases.shapes, *(own for own, _ in tests)]
        families += [each.ranges for _, span in tests for each in span]
        positive = (at_least(each, ONE) for each in (count, *ranks))
        queries = require_in_order(cls, families, deadline, *cases.conditions, *positive)
        logarithm = Call("log2", (product([number(3), count]),))
        most = total([product([TWO, weights, logarithm]), product([TWO, cases.bits])])
        words = partial(self._words, count, weights, cases.number, most)
        return ForEverySize(cls, upper=most, queries=queries, account=words)

    @staticmethod
    def _words(count: Term, weights: Term, cases: Term, most: Term) -> tuple[Block, ...]:
        chosen = say(
            " The indices can be chosen in {cases} ways, whose counts add.", cases=formula(cases)
        )
        splitting = say(
            "The labels of $m$ points follow from how {count} splits them. A "
            "comparison that is linear in $r$ features has VC dimension at most $r$, so by Sauer's "
            "lemma it splits them in at most $(e*m/r)^r$ ways. These numbers multiply, and here "
            "the values of $r$ add up to {weights}.{chosen} So the number of labellings is at most",
            count=("each of ", formula(count), " comparisons")
            if count != ONE
            else "the comparison",
            weights=formula(weights),
            chosen=chosen if cases != ONE else "",
        )
        base = divide(product([Name("e"), Name("m"), count]), weights)
        power = Operation("^", base, weights)
        growth = power if cases == ONE else Operation("*", cases, power)
        closing = say(
            "Once $m$ reaches {most}, this is less than $2^m$, so no such set is shattered.",
            most=formula(most),
        )
        return Paragraph(splitting), Equation(formula(growth)), Paragraph(closing)


class Choices(NamedTuple):
    """How many values some names and families can take together, and that number's logarithm."""

    number: Term
    bits: Term
    shapes: list[Ranges]
    conditions: list[Formula]

    @classmethod
    def of(cls, own: SizedClass, stems: Sequence[str]) -> "Choices":
        exponents: dict[Term, Term] = {}
        conditions = []
        for stem in stems:
            if (values := listed_values(own, stem)) is None:
                raise NotApplicable
            base = how_many(values)
            exponents[base] = total([exponents.get(base, ZERO), members(shape(own, stem))])
            conditions.append(at_least(base, ONE))
            if isinstance(values, tree.InRange):
                conditions.append(is_whole(values.low, values.high))
        count = product(b if n == ONE else Operation("^", b, n) for b, n in exponents.items())
        bits = total(product([n, folded("log2", b)]) for b, n in exponents.items())
        return cls(count, bits, [shape(own, stem) for stem in stems], conditions)


def is_polynomial(term: Term) -> bool:
    return not any(isinstance(part, Call) for part in tree.walk(term))


class _Layered(Reader):
    """Once an inner comparison's split of the points is fixed, its outcome is a feature."""

    def is_feature(self, term: Term) -> bool:
        match term:
            case tree.Piecewise(_, then, otherwise):
                return self.is_feature(then) and self.is_feature(otherwise)
            case Operation("/", top, below):
                return self.is_feature(top) and self.is_feature(below)
            case Call("sign"):
                return not any(requirements(term))
        return super().is_feature(term)


def _by_cases(node: Any) -> Any:
    """abs, max and min, each as an inner comparison times a difference."""
    match node:
        case Call("abs", (inner,)):
            return Operation("*", Call("sign", (inner,)), inner)
        case Call("max" | "min" as kind, (a, b)):
            wins = tree.indicator(Comparison(">" if kind == "max" else "<", a, b))
            return Operation("+", b, Operation("*", wins, Operation("-", a, b)))
    return node


def _comparisons(node: tree.Node, ranges: Ranges) -> Iterator[tuple[Ranges, Comparison]]:
    match node:
        case Comparison():
            yield ranges, node
        case Call("sign", (inner,)):
            yield from ((ranges, Comparison(relation, inner, ZERO)) for relation in (">", "<"))
        case tree.InSet() | tree.InRange():
            raise NotApplicable
        case BigOperator() | Quantifier():
            yield from _comparisons(node.body, (*ranges, Range.of(node)))
            return
    for child in tree.children(node):
        yield from _comparisons(child, ranges)
