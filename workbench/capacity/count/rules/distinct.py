"""A formula whose parameters each take finitely many values, counted for every size."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations
from random import Random

from workbench.algebra.terms import number
from workbench.capacity.count.rules import COUNT
from workbench.capacity.count.rules.probes import probes
from workbench.capacity.reading.view import NotApplicable
from workbench.capacity.sizes.logic import Logic
from workbench.capacity.sizes.ranges import (
    ONE,
    at_least,
    differ,
    folded,
    for_all,
    members,
    product,
    total,
)
from workbench.capacity.sizes.reading import (
    copied,
    formula_of,
    how_many,
    listed_values,
    member,
    require_in_order,
    several,
    shape,
    whole_stems,
)
from workbench.capacity.sizes.statement import ForEverySize, SizedRule, sized_example
from workbench.capacity.statements import Query, told
from workbench.capacity.vc.rules.sized.counting import Choices
from workbench.classes.kinds import SizedClass
from workbench.classes.wording import formula
from workbench.deadline import Deadline
from workbench.document.prose import listed, say
from workbench.notation import tree
from workbench.notation.parser import parse_term
from workbench.notation.tree import Comparison, Formula, Indexed, Name, Not, Operation, Term
from workbench.proof.kernel import Basis, Rejected, require


class FewChoices(SizedRule):
    name, basis = "count/few-choices", Basis.DEFINITION
    reason = "There are no more functions than choices of the parameters."
    examples = ("stump dim=d", "a <= x <= b where x, a, b in 1..n", "dictators n=n")

    def bound(self, cls: SizedClass, deadline: Deadline) -> ForEverySize:
        formula_of(cls)
        choices = Choices.of(cls, cls.parameters)
        queries = require_in_order(cls, choices.shapes, deadline, *choices.conditions)
        text = say(
            "The parameters can be chosen in at most {count} ways, each of them one function.",
            count=formula(choices.number),
        )
        return ForEverySize(cls, COUNT, upper=choices.number, queries=queries, account=told(text))


@dataclass(frozen=True)
class Order:
    """Two parameters with one range of values, or two such families, member by member."""

    low: str
    high: str
    is_strict: bool

    def holds(self, cls: SizedClass) -> Formula:
        index = tree.fresh_index({*cls.shapes, *cls.sizes})
        own = shape(cls, self.low, [index] * len(cls.shapes[self.low]))
        test = Comparison(
            "<" if self.is_strict else "<=", member(self.low, own), member(self.high, own)
        )
        return for_all(own, test)


@dataclass(frozen=True)
class DistinctChoices(SizedRule):
    """The choices that keep to `orders` are different functions, as a few points show.

    Every other choice is either not allowed, or (if there is a `rest`) one constant function.
    """

    name, basis = "count/distinct-choices", Basis.SOLVER
    reason = "Different choices of the parameters are different functions."
    orders: tuple[Order, ...] = ()
    rest: bool | None = None

    def bound(self, cls: SizedClass, deadline: Deadline) -> ForEverySize:
        formula_of(cls)
        count, queries = self.ways(cls), self._listed(cls, deadline)
        ordered = tree.joined("and", (order.holds(cls) for order in self.orders))
        queries += tuple(self._allowed(cls, ordered, deadline))
        queries += tuple(self._distinct(cls, ordered, deadline))
        text = [
            say(
                "The parameters{kept} can be chosen in {count} ways. No two of these choices are "
                "the same function: where two differ, the solver showed that a point made from "
                "their values tells them apart.",
                kept=(" with ", listed(formula(o.holds(cls)) for o in self.orders))
                if self.orders
                else "",
                count=formula(count),
            )
        ]
        if self.rest is not None:
            queries += tuple(self._constant(cls, ordered, deadline))
            label = "positive" if self.rest else "negative"
            text += [f"All the other choices are one more function, which is always {label}."]
            count = total([count, self._left_over(cls, deadline)])
        return ForEverySize(cls, COUNT, count, count, queries=queries, account=told(*text))

    def ways(self, cls: SizedClass) -> Term:
        """How many choices keep to the orders."""
        paired = [stem for order in self.orders for stem in (order.low, order.high)]
        require(len({*paired} & {*cls.parameters}) == len(paired), "A pair is not two parameters.")
        factors = [Choices.of(cls, [stem for stem in cls.parameters if stem not in paired]).number]
        for order in self.orders:
            low, high = _values(cls, order.low), _values(cls, order.high)
            own = shape(cls, order.low)
            is_alike = low == replace(high, element=low.element) and own == shape(cls, order.high)
            require(is_alike and len(own) <= 1, "A pair's ranges differ.")
            text = "n*(n - 1)/2" if order.is_strict else "n*(n + 1)/2"
            pairs = tree.substitute(parse_term(text), {"n": how_many(low)})
            factors.append(Operation("^", pairs, members(own)) if own else pairs)
        return product(factors)

    def _listed(self, cls: SizedClass, deadline: Deadline) -> tuple[Query, ...]:
        """Each parameter has as many different values as it seems to."""
        choices = Choices.of(cls, cls.parameters)
        lists = (_values(cls, stem) for stem in cls.parameters)
        pairs = (combinations(each.values, 2) for each in lists if isinstance(each, tree.InSet))
        apart = [Comparison("!=", a, b) for each in pairs for a, b in each]
        return require_in_order(cls, choices.shapes, deadline, *choices.conditions, *apart)

    def _allowed(self, cls: SizedClass, ordered: Formula, deadline: Deadline) -> Iterator[Query]:
        """The choices counted are allowed. With no `rest`, they are all that are."""
        logic, allowed = _listed_only(cls), tree.joined("and", cls.parameter_domain)
        wrong = Not(allowed) if self.rest is not None else differ(allowed, ordered)
        logic.assume(wrong)
        yield logic.refutation("The choices that are counted are those that are allowed.", deadline)

    def _distinct(self, cls: SizedClass, ordered: Formula, deadline: Deadline) -> Iterator[Query]:
        for stem in cls.parameters:
            logic = several(cls, 0, 2)
            place = [*logic.some_member(shape(cls, stem)).values()]
            own = Indexed(stem, tuple(place)) if place else Name(stem)
            logic.assume(*(copied(ordered, cls, 0, n) for n in (0, 1)))
            logic.assume(Comparison("<", copied(own, cls, 0, 0), copied(own, cls, 0, 1)))
            for inside, *labels in probes(cls, stem, place):
                logic.assume(tree.joined("or", (Not(inside), Not(differ(*labels)))))
            yield logic.refutation(
                f"Two choices with different {stem} differ at some point.", deadline
            )

    def _left_over(self, cls: SizedClass, deadline: Deadline) -> Term:
        """1 if some choice breaks an order, and 0 at sizes where none can."""
        require(self.orders, "No choice is left over.")
        require_in_order(
            cls, [], deadline, *(at_least(members(shape(cls, o.low)), ONE) for o in self.orders)
        )
        spare = (
            total([how_many(_values(cls, o.low)), number(o.is_strict - 1)]) for o in self.orders
        )
        most = folded("max", *spare)
        with suppress(Rejected):
            require_in_order(cls, [], deadline, at_least(most, ONE))
            return ONE
        return folded("min", most, ONE)

    def _constant(self, cls: SizedClass, ordered: Formula, deadline: Deadline) -> Iterator[Query]:
        """The choices that break an order are one constant function, and no counted choice is."""
        constantly = tree.truth(bool(self.rest))
        logic = several(cls, 1, 1)
        logic.assume(
            copied(Not(ordered), cls, 0, 0),
            differ(copied(formula_of(cls), cls, 0, 0), constantly),
        )
        yield logic.refutation("Every other choice is the same constant function.", deadline)
        logic = several(cls, 0, 1)
        logic.assume(copied(ordered, cls, 0, 0))
        for inside, label, _ in probes(cls, "", []):
            logic.assume(tree.joined("or", (Not(inside), Not(differ(label, constantly)))))
        yield logic.refutation("No choice that is counted is that function.", deadline)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["DistinctChoices"]:
        for values in "0..n", "1..n + 1 and a != 2", "{1, n}", "1..n + 1":
            yield cls(sized_example(f"x >= a where x in 1..n and a in {values}"))
        for where, is_strict, rest in [
            ("n >= 1", False, None),
            ("n >= 1", False, True),
            ("n >= 1", True, False),
            ("a <= b", False, False),
            ("a <= b", False, None),
            ("n >= 1", False, False),
        ]:
            intervals = sized_example(f"a <= x <= b where x, a, b in 1..n and {where}")
            yield cls(intervals, (Order("a", "b", is_strict),), rest)
        pair = Order("a", "b", False)
        for text, orders, rest in [
            ("a <= x <= b where x, b in 1..n + 1 and a in 1..n and a <= b", (pair,), None),
            ("a <= x <= b where x, a, b in 1..n and a <= b", (pair, pair), None),
            ("a <= x <= b where x, a, b in 1..n and n >= 2", (pair,), False),
            ("a <= x < b where x, a, b in 1..n", (Order("a", "b", True),), False),
            ("a < x < b where x, a, b in 1..n", (pair,), False),
            ("a <= x <= b or x == b where x, a, b in 1..n", (pair,), False),
            ("a <= x <= b where x, a in 1..n", (pair,), False),
            ("dictators n=n", (), None),
        ]:
            yield cls(sized_example(text), orders, rest)


def _values(cls: SizedClass, stem: str) -> tree.InSet | tree.InRange:
    if (values := listed_values(cls, stem)) is None:
        raise NotApplicable
    return values


def _listed_only(cls: SizedClass) -> Logic:
    """Each parameter is one of its listed values, and nothing more is assumed."""
    logic = Logic([*cls.sizes, *whole_stems(cls)])
    logic.assume(*cls.size_domain)
    for stem in cls.parameters:
        own, values = shape(cls, stem), _values(cls, stem)
        logic.assume(for_all(own, replace(values, element=member(stem, own))))
    return logic
