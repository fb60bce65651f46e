"""Products, and largest and smallest terms, from what is known of each term."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from workbench.algebra.terms import TWO, ZERO, call, depends
from workbench.deadline import Deadline
from workbench.document.model import Text
from workbench.document.prose import say
from workbench.inequalities.proving.rules.checks import Checker, Premise, read, where
from workbench.inequalities.proving.rules.logic import evident
from workbench.inequalities.proving.rules.sums import checked_sum, count, inside
from workbench.notation.tree import (
    INFINITY,
    BigOperator,
    Comparison,
    Name,
    Term,
    substitute,
)
from workbench.proof.holds import Given, Holds
from workbench.proof.kernel import Basis, Rule, require


@dataclass(frozen=True)
class Multiplied(Rule[Holds]):
    """0 <= a_i <= b_i at each index, so the product of the a_i is at most that of the b_i."""

    name = "inequalities/multiplied"
    basis = Basis.DEFINITION

    smaller: BigOperator
    larger: Term
    given: Given
    each: Premise

    def conclude(self, deadline: Deadline) -> Holds:
        product, checker = self.smaller, Checker(self.given, deadline)
        require(product.operator == "prod", "It is no product.")
        inner = inside(checker, product)
        inner.need(Comparison(">=", product.body, ZERO))
        inner.need(Comparison("<=", product.body, self.larger), self.each)
        checker.need_whole(product.low, product.high)
        claim = Comparison("<=", product, replace(product, body=self.larger))
        return Holds(claim, self.given)

    def explain(self, conclusion: Holds) -> Text:
        return say("multiplying over {i}, as no factor is negative", i=Name(self.smaller.index))

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Multiplied"]:
        for small, large in ("-2", "1"), ("i", "1"), ("x_i^2", "x_i^2 + 1"):
            product = read(f"prod({small}, i, 1, n)")
            yield cls(product, read(large), where(whole="n"), evident("1 >= 1"))
        for term in "sup(1, i, 1, n)", "prod(2, i, 1, inf)":
            yield cls(read(term), TWO, where(whole="n"), evident("1 >= 1"))


@dataclass(frozen=True)
class ProductByLogs(Rule[Holds]):
    """A product of positive factors is exp of the sum of their logarithms."""

    name = "inequalities/product-by-logs"
    basis = Basis.DEFINITION

    product: BigOperator
    logarithm: Term
    given: Given

    def conclude(self, deadline: Deadline) -> Holds:
        product, checker = self.product, Checker(self.given, deadline)
        require(product.operator == "prod", "It is no product.")
        inside(checker, product).need(Comparison("==", product.body, call("exp", self.logarithm)))
        checker.need_whole(product.low, product.high)
        checker.need(Comparison(">=", count(product), ZERO))
        checker.need_value(total := checked_sum(checker, self.logarithm, product))
        return Holds(Comparison("==", product, call("exp", total)), self.given)

    def explain(self, conclusion: Holds) -> Text:
        return "the logarithm of a product is the sum of the logarithms"

    @classmethod
    def instances(cls, rng: Random) -> Iterator["ProductByLogs"]:
        for body, log in (
            ("x_i", "ln(x_i)"),
            ("i", "i"),
            ("2^x_i", "x_i*ln(2)"),
            ("exp(1/n)", "1/n"),
        ):
            yield cls(read(f"prod({body}, i, 1, n)"), read(log), where("n >= 0", whole="n"))
        for term in "sum(1, i, 1, n)", "prod(1, i, 1, inf)", "prod(e, i, 3, n)":
            yield cls(read(term), read("1" if "e" in term else "0"), where("n >= 0", whole="n"))


@dataclass(frozen=True)
class Member(Rule[Holds]):
    """No term exceeds the largest, and none is below the smallest."""

    name = "inequalities/member"
    basis = Basis.DEFINITION

    term: BigOperator
    place: Term
    given: Given

    def conclude(self, deadline: Deadline) -> Holds:
        term, checker = self.term, Checker(self.given, deadline)
        require(term.operator in ("sup", "inf"), "It is no largest or smallest term.")
        checker.need_value(term)
        checker.need_whole(self.place)
        checker.need(Comparison("<=", term.low, self.place))
        checker.need(Comparison("<=", self.place, term.high))
        member = substitute(term.body, {term.index: self.place})
        return Holds(Comparison(">=" if term.operator == "sup" else "<=", term, member), self.given)

    def explain(self, conclusion: Holds) -> Text:
        return "the right side is one of the terms"

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Member"]:
        for term in "sum(i, i, 1, n)", "sup(i, i, 1, inf)", "inf(i, i, 1, n)":
            yield cls(read(term), Name("n"), where("n >= 1", whole="n"))
        for place in "0", "n + 1", "(n + 1)/2", "1", "n":
            yield cls(
                read("sup(x_i - (i - 3/2)^2, i, 1, n)"), read(place), where("n >= 1", whole="n")
            )


@dataclass(frozen=True)
class Extreme(Rule[Holds]):
    """What holds of every term holds of the largest, or of the smallest, since it is one of them.

    The formula is given with `symbol` in place of that term.
    """

    name = "inequalities/extreme"
    basis = Basis.DEFINITION

    term: BigOperator
    formula: Comparison
    symbol: str
    given: Given
    each: Premise

    def conclude(self, deadline: Deadline) -> Holds:
        term, checker = self.term, Checker(self.given, deadline)
        require(term.operator in ("sup", "inf") and term.high != INFINITY, "It is no finite sup.")
        require(not depends(self.formula, term.index), f"The index {term.index} must be new.")
        checker.need_value(term)
        each = substitute(self.formula, {self.symbol: term.body})
        inside(checker, term).need(each, self.each)
        return Holds(substitute(self.formula, {self.symbol: term}), self.given)

    def explain(self, conclusion: Holds) -> Text:
        return say("{term} is one of its terms", term=self.term)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Extreme"]:
        for term in "sum(1, i, 1, n)", "sup(1, i, 1, inf)":
            given = where("n >= 1", whole="n")
            yield cls(read(term), read("y <= 1"), "y", given, evident("1 >= 1"))
        endless = "sup(-1/i, i, 1, inf)"
        yield cls(read(endless), read("y < 0"), "y", where(f"{endless} <= 0"), evident("1 >= 1"))
        for formula, least in ("y <= i", 1), ("y <= n", 0), ("y < n", 1), ("y <= n", 1):
            given = where(f"n >= {least}", whole="n")
            yield cls(read("sup(i, i, 1, n)"), read(formula), "y", given, evident("1 >= 1"))
