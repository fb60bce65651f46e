"""Sums, from what is known of each term."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from random import Random

from workbench.algebra.terms import ONE, TWO, ZERO, add, depends, multiply, subtract
from workbench.deadline import Deadline
from workbench.document.model import Text
from workbench.document.prose import say
from workbench.inequalities.implication.facts import canonical, series, within
from workbench.inequalities.implication.meaning import conditions
from workbench.inequalities.proving.rules.checks import Checker, Premise, read, where
from workbench.inequalities.proving.rules.identities import Identity
from workbench.inequalities.proving.rules.logic import Instance, evident
from workbench.notation.tree import (
    INFINITY,
    BigOperator,
    Binder,
    Comparison,
    Name,
    Negative,
    Operation,
    Term,
    joined,
    substitute,
)
from workbench.proof.holds import Given, Holds
from workbench.proof.kernel import Basis, Proof, Rule, require


def inside(checker: Checker, over: BigOperator) -> Checker:
    """With the index in its range. It must not be in use already."""
    given, index = within(checker.given, over, Name(over.index))
    require(index == Name(over.index), f"The index {over.index} must be a new name.")
    return Checker(given, checker.deadline)


def count(over: Binder) -> Term:
    return over.high if over.low == ONE else subtract(over.high, subtract(over.low, ONE))


def added(
    term: Term,
    over: BigOperator,
    kept: tuple[Term, ...] = (),
    times: Callable[[Term, Term], Term] = multiply,
) -> Term:
    """The sum of a term over the range, taken apart by linearity as far as the `kept` terms."""

    def of(part: Term) -> Term:
        return added(part, over, kept, times)

    match term:
        case _ if term in kept:
            pass
        case _ if not depends(term, over.index) and (over.high != INFINITY or term == ZERO):
            return times(count(over), term)
        case Negative(operand):
            return Negative(of(operand))
        case Operation("+" | "-" as operator, left, right):
            return Operation(operator, of(left), of(right))
        case Operation("*" | "/" as operator, left, right) if not depends(right, over.index):
            return Operation(operator, of(left), right)
        case Operation("*", left, right) if not depends(left, over.index):
            return Operation("*", left, of(right))
    return replace(over, operator="sum", body=term)


def checked_sum(
    checker: Checker, term: Term, over: BigOperator, kept: tuple[Term, ...] = ()
) -> Term:
    """The same, if cancelling changes nothing: n times 1/n is 1, but the sum of no terms is 0."""
    total, uncancelled = added(term, over, kept), added(term, over, kept, partial(Operation, "*"))
    if set(conditions(uncancelled)) - set(conditions(total)):
        checker.need_value(uncancelled)
    return total


@dataclass(frozen=True)
class Summed(Rule[Holds]):
    """A comparison that holds at each index is added up. `over` gives the index and its range.

    An infinite sum on the left converges if it equals, or is dominated by, sums that are `known`.
    """

    name = "inequalities/summed"
    basis = Basis.DEFINITION

    each: Premise
    over: BigOperator
    given: Given
    kept: tuple[Term, ...] = ()
    known: tuple[Premise, ...] = ()

    def conclude(self, deadline: Deadline) -> Holds:
        checker, over = Checker(self.given, deadline), self.over
        inner = inside(checker, over)
        each = inner.given.use(self.each)
        require(isinstance(each, Comparison), "Only a comparison can be added up.")
        assert isinstance(each, Comparison)
        require(each.relation != "!=", "Only an equation or an inequality can be added up.")
        left, right = (
            checked_sum(checker, side, over, self.kept) for side in (each.left, each.right)
        )
        checker.need_whole(over.low)
        if over.high != INFINITY:
            checker.need_whole(over.high)
            checker.need(Comparison(">" if each.relation in "<>" else ">=", count(over), ZERO))
        if (
            over.high == INFINITY
            and isinstance(left, BigOperator)
            and each.relation in ("==", "<=")
        ):
            if each.relation == "<=":
                inner.need(Comparison(">=", each.left, ZERO))
        else:
            checker.need_value(left, *self.known)
        checker.need_value(right, *self.known)
        return Holds(Comparison(each.relation, left, right), self.given)

    def explain(self, conclusion: Holds) -> Text:
        return say("adding over {i}", i=Name(self.over.index))

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Summed"]:
        squares = "2*x_i*y <= x_i^2 + y^2"
        for each, over, facts in [
            ("i < i + 1", "sum(i, i, 1, n)", "n >= 0"),
            ("i < i + 1", "sum(i, i, 1, n)", "n >= 1"),
            ("2*i != 3", "sum(i, i, 1, n)", "n >= 1"),
            ("(i + 1)*(i - 1) = i^2 - 1", "sum(i, i, 2, n)", "n >= 1"),
            ("(-i^2)^3 <= 0", "sum(i, i, 1, n)", "n >= 1"),
            ("0^2 = 0", "sum(i, i, 1, inf)", "n >= 1"),
            ("2^i - 2^i = 0", "sum(i, i, 1, inf)", "n >= 1"),
            (squares, "sum(i, i, 1, n)", "n >= -3"),
            (squares, "sum(i, i, 1, n/2)", "n >= 1"),
            ("i^2 >= i", "sum(i, i, 1, inf)", "n >= 1"),
            ("-i^2 <= 0", "sum(i, i, 1, inf)", "n >= 1"),
            (squares, "sum(i, i, 1, n)", "n >= 1"),
        ]:
            yield cls(evident(each, whole="i"), read(over), where(facts, whole="n"))
        share = evident("1/n <= 1/i", "i >= 1", "i <= n", whole="i n")
        for facts in "n >= 0", "n >= 1":
            yield cls(share, read("sum(i, i, 1, n)"), where(facts, whole="n"))
        half = Proof(Instance(Proof(Identity("geometric")), (("x", read("1/2")),), where()))
        for each in [
            "i != -1 - i",
            "i > 0 or i <= 0",
            "0 <= (1/2)^i",
            "-1 <= (1/2)^i",
            "2 + (1/2)^i >= (1/2)^i",
            "2^i*(1/2)^i >= (1/2)^i",
            "-(2^i) <= (1/2)^i",
            "(1/3)^i <= (1/2)^i",
            "(1/2)^(i + 1) = (1/2)^i/2",
        ]:
            over, premise = read("sum(i, i, 0, inf)"), evident(each, "i >= 0", whole="i")
            left = [premise.conclusion.formula.left] if "or" not in each else []  # type: ignore[union-attr]
            yield cls(premise, over, where(), tuple(left), (half,))
        once = evident("x_i <= x_1", "x_i <= x_1")
        yield cls(once, read("sum(i, i, 1, n)"), where("x_i <= x_1", "n >= 1", whole="n"))


@dataclass(frozen=True)
class Split(Rule[Holds]):
    """A sum or a product, as its terms up to `last` and the rest."""

    name = "inequalities/split"
    basis = Basis.DEFINITION

    term: BigOperator
    last: Term
    given: Given
    known: tuple[Premise, ...] = ()  # that an infinite sum, or its tail, converges

    def conclude(self, deadline: Deadline) -> Holds:
        term, checker = self.term, Checker(self.given, deadline)
        require(term.operator in ("sum", "prod"), "Only a sum or a product can be split.")
        checker.need_whole(term.low, self.last, *[term.high] * (term.high != INFINITY))
        after = add(self.last, ONE)
        checker.need(Comparison("<=", term.low, after))
        if term.high != INFINITY:
            checker.need(Comparison("<=", self.last, term.high))
        parts = replace(term, high=self.last), replace(term, low=after)
        has_tail = term.operator == "sum" and any(
            canonical(parts[1]) in series(self.given.use(p)) for p in self.known
        )
        for part in parts if has_tail else [term]:
            checker.need_value(part, *self.known)
        plain = (substitute(p.body, {p.index: p.low}) if p.low == p.high else p for p in parts)
        joint = Operation("+" if term.operator == "sum" else "*", *plain)
        return Holds(Comparison("==", term, joint), self.given)

    def explain(self, conclusion: Holds) -> Text:
        return say("splitting after {at}", at=Comparison("==", Name(self.term.index), self.last))

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Split"]:
        half = Proof(Instance(Proof(Identity("geometric")), (("x", read("1/2")),), where()))
        yield cls(read("sum((1/2)^i, i, 0, inf)"), ONE, where(), (half,))
        tail = "prod(1, i, 2, inf) = 1"
        yield cls(read("prod(1, i, 1, inf)"), ONE, where(tail), (evident(tail, tail),))
        for term, last in [
            ("sum(i, i, 1, n)", "n + 1"),
            ("sum(i, i, 3, n + 3)", "0"),
            ("sum(i, i, 1, n)", "n/2"),
            ("sum(i, i, 1, inf)", "n"),
            ("sup(i + 1, i, 1, n + 1)", "n"),
            ("sum(x_i, i, 1, n)", "1"),
            ("prod(i + x, i, 1, n + 1)", "n"),
        ]:
            yield cls(read(term), read(last), where("n >= 1", whole="n"))


@dataclass(frozen=True)
class CauchySchwarz(Rule[Holds]):
    """If c_i^2 <= a_i b_i, with a_i and b_i not negative, the same is true of their sums."""

    name = "inequalities/cauchy-schwarz"
    basis = Basis.DEFINITION

    mixed: BigOperator  # the sum of the c_i
    one: Term
    other: Term
    given: Given

    def conclude(self, deadline: Deadline) -> Holds:
        checker, mixed = Checker(self.given, deadline), self.mixed
        require(mixed.operator == "sum", "It is no sum.")
        signs = [Comparison(">=", term, ZERO) for term in (self.one, self.other)]
        inside(checker, mixed).need(
            joined("and", [*signs, self._claim(mixed.body, self.one, self.other)])
        )
        checker.need_whole(mixed.low, mixed.high)
        checker.need(Comparison(">=", count(mixed), ZERO))
        sums = (
            count(mixed) if t == ONE else replace(mixed, body=t) for t in (self.one, self.other)
        )
        return Holds(self._claim(mixed, *sums), self.given)

    @staticmethod
    def _claim(mixed: Term, one: Term, other: Term) -> Comparison:
        return Comparison("<=", Operation("^", mixed, TWO), Operation("*", one, other))

    def explain(self, conclusion: Holds) -> Text:
        t = Name("t" if not depends(conclusion.formula, "t") else "lambda")
        quadratic = add(multiply(self.one, Operation("^", t, TWO)), self.other)
        quadratic = subtract(quadratic, multiply(TWO, multiply(self.mixed.body, t)))
        words = (
            "{quadratic} is not negative for any {t}, so neither is its sum over {i}, and the "
            "discriminant of that sum is at most 0 (Cauchy-Schwarz)"
        )
        return say(words, quadratic=quadratic, t=t, i=Name(self.mixed.index))

    @classmethod
    def instances(cls, rng: Random) -> Iterator["CauchySchwarz"]:
        for mixed, one, other in [
            ("x_i", "x_i", "x_i^3"),
            ("0", "x_i", "x_i*(-1)^0"),
            ("0*i", "i - 2", "(i - 2)*(i - 1)^2*i^4"),
            ("x_i", "x_i^2", "1/2"),
            ("x_i", "1", "x_i^2"),
            ("x_i*y_i", "x_i^2", "y_i^2"),
        ]:
            over = read(f"sum({mixed}, i, 1, n)")
            yield cls(over, read(one), read(other), where("n >= 0", whole="n"))
        for term in "prod(1, i, 1, n)", "sum(1, i, 1, inf)", "sum(i, i, 3, n)":
            yield cls(read(term), ONE, read(term).body, where("n >= 0", whole="n"))
