"""From a line about each member of a family to one about them all."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from workbench.algebra.terms import ZERO
from workbench.deadline import Deadline
from workbench.document.model import Text
from workbench.document.prose import say
from workbench.inequalities.proving.rules.calculus import lax
from workbench.inequalities.proving.rules.sums import count
from workbench.notation.tree import (
    INFINITY,
    BigOperator,
    Binder,
    Call,
    Comparison,
    Name,
    Operation,
    Probability,
    Quantifier,
    Term,
    names,
    negation,
)
from workbench.probability.abstraction import is_atom
from workbench.probability.forms import term
from workbench.probability.model import Model
from workbench.probability.rules.expectation import is_linear_image
from workbench.probability.rules.logic import Assumed, Line
from workbench.probability.rules.members import at_member
from workbench.probability.rules.samples import situation
from workbench.probability.statement import AlmostSurely, compared, used
from workbench.proof.kernel import Basis, Proof, Rule, require


def summed(body: Term, like: Binder) -> Term:
    if like.index in names(body) or like.high == INFINITY:
        return BigOperator("sum", body, like.index, like.low, like.high)
    return Operation("*", count(like), body)


@dataclass(frozen=True)
class AddUp(Rule[AlmostSurely]):
    """A sum is linear, and keeps an inequality that holds for each term."""

    name, basis = "probability/add-up", Basis.DEFINITION
    premise: Line
    left: BigOperator
    right: Term

    def conclude(self, deadline: Deadline) -> AlmostSurely:
        (line, model), total = compared(self.premise), self.left
        model.require_range(total)
        require(total.operator == "sum" and total.body == line.left, "It adds up something else.")
        is_image = is_linear_image(
            self.right,
            line.right,
            lambda part: total.index not in names(part),
            lambda image, of: image == summed(of, total),
        )
        require(is_image, "The right side is not the sum of the premise's right side.")
        return AlmostSurely(lax(Comparison(line.relation, total, self.right)), model)

    def explain(self, conclusion: AlmostSurely) -> Text:
        return say("add up over {index}", index=Name(self.left.index))

    @classmethod
    def instances(cls, rng: Random) -> Iterator["AddUp"]:
        model, (*lines, fact) = situation(
            "X_i; Y_i",
            "X_i < 2*Y_i + 3",
            "sum(X_i, i, 1, n) <= 2*sum(Y_i, i, 1, n) + 3",
            "sum(X_i + 1, i, 1, n) <= 2*sum(Y_i, i, 1, n) + n*3",
            "prod(X_i, i, 1, n) <= 2*sum(Y_i, i, 1, n) + n*3",
            "sum(X_i, i, 3, n) <= 2*sum(Y_i, i, 3, n) + (n - 2)*3",
            "sum(X_i, i, 2, n) <= 2*sum(Y_i, i, 2, n) + (n - 1)*3",
            "sum(X_i, i, 1, n) <= 2*sum(Y_i, i, 1, n) + n*3",
        )
        return (cls(Proof(Assumed(model, fact)), line.left, line.right) for line in lines)


@dataclass(frozen=True)
class MultiplyUp(Rule[AlmostSurely]):
    """A product keeps an inequality between factors that are not negative."""

    name, basis = "probability/multiply-up", Basis.DEFINITION
    premise: Line
    sign: Line  # 0 <= the smaller factor
    left: BigOperator

    def conclude(self, deadline: Deadline) -> AlmostSurely:
        (line, model), whole = compared(self.premise), self.left
        model.require_range(whole, terms=1)
        require(whole.operator == "prod" and whole.body == line.left, "It has other factors.")
        smaller = line.right if ">" in line.relation else line.left
        is_signed = used(self.sign, model) == Comparison("<=", ZERO, smaller)
        require(is_signed, "The factors must not be negative.")
        right: Term = replace(whole, body=line.right)
        if isinstance(line.right, Call) and line.right.function == "exp":
            right = term("exp(s)", s=summed(line.right.arguments[0], whole))
        elif whole.index not in names(line.right):
            right = Operation("^", line.right, count(whole))
        return AlmostSurely(lax(Comparison(line.relation, whole, right)), model)

    def explain(self, conclusion: AlmostSurely) -> Text:
        return say("multiply over {index}", index=Name(self.left.index))

    @classmethod
    def instances(cls, rng: Random) -> Iterator["MultiplyUp"]:
        for facts in (
            "X_i <= 1; 0 <= 1",
            "X_i >= -1; 0 <= X_i + 1",
            "X_i >= Y_i; 0 <= X_i",
            "X_i <= 2; 0 <= X_i",
            "X_i >= Y_i; 0 <= Y_i",
            "X_i <= abs(Y_i); 0 <= X_i",
            "X_i <= exp(Y_i); 0 <= X_i",
        ):
            wholes = (
                "sum(X_i, i, 1, n)",
                "prod(X_i + 1, i, 1, n)",
                "prod(X_i, i, 2, n)",
                "prod(X_i, i, 1, n)",
            )
            model, (*lefts, bound, sign) = situation("X_i; Y_i", facts, *wholes)
            lines = [Proof(Assumed(model, fact)) for fact in (bound, sign)]
            yield from (cls(lines[0], lines[1], left) for left in lefts)


@dataclass(frozen=True)
class Attained(Rule[AlmostSurely]):
    """g(sup f_i) is one of the g(f_i), so it is at most their sum if none is negative."""

    name, basis = "probability/attained", Basis.DEFINITION
    sign: Line
    left: Term
    extreme: BigOperator

    def conclude(self, deadline: Deadline) -> AlmostSurely:
        (line, model), extreme = compared(self.sign), self.extreme
        model.require_range(extreme, terms=1)
        require(extreme.operator in ("sup", "inf"), "That is no maximum or minimum.")
        require(extreme.index not in names(self.left), "The index must not be free.")
        each = at_member(self.left, extreme)
        require(line == Comparison("<=", ZERO, each), "The terms must not be negative.")
        return AlmostSurely(Comparison("<=", self.left, summed(each, extreme)), model)

    def explain(self, conclusion: AlmostSurely) -> Text:
        return "the left side is one of the terms on the right, and none of them is negative"

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Attained"]:
        for facts, left, extreme in (
            ("0 <= X_i + 2", "{}", "sup(X_i, i, 1, n)"),
            ("0 <= X_i^2", "{}^2", "sup(X_i, i, 2, n)"),
            ("0 <= X_i^2", "{}^2", "sum(X_i, i, 1, n)"),
            ("0 <= (X_i - X_i)^2", "({} - X_i)^2", "sup(X_i, i, 1, n)"),
            ("0 <= X_i^2", "{}^2", "inf(X_i, i, 1, n)"),
            ("0 <= exp(X_i)", "exp({})", "sup(X_i, i, 1, n)"),
        ):
            model, (whole, part, sign) = situation("X_i", facts, left.format(extreme), extreme)
            yield cls(Proof(Assumed(model, sign)), whole, part)


@dataclass(frozen=True)
class UnionBound(Rule[AlmostSurely]):
    """P(some event of a family) is at most the sum of their probabilities.

    The number of events comes from the family itself. For `all`, the events are the failures.
    """

    name, basis = "probability/union-bound", Basis.DEFINITION
    model: Model
    event: Quantifier
    each: Line | None = None  # P(one event) <= a bound
    series: Line | None = None  # for infinitely many events: the sum of the bounds <= a number

    def conclude(self, deadline: Deadline) -> AlmostSurely:
        model, event = self.model, self.event
        is_any = event.operator == "any"
        bound: Term = Probability(event.body if is_any else negation(event.body))
        total = summed(self._above(bound, self.each) if self.each else bound, event)
        if self.series and event.high == INFINITY:
            model.require_range(replace(event, high=event.low))
            # Outside an atom a sum is defined, so the premise says that the series converges.
            require(not is_atom(total, model), "The series must be one of plain numbers.")
            total = self._above(total, self.series)
        else:
            model.require_range(event)
        if is_any:
            return AlmostSurely(Comparison("<=", Probability(event), total), model)
        return AlmostSurely(Comparison(">=", Probability(event), term("1 - t", t=total)), model)

    def _above(self, part: Term, premise: Line) -> Term:
        used(premise, self.model)
        line = compared(premise)[0]
        require(line.left == part and ">" not in line.relation, "A premise bounds something else.")
        return line.right

    def explain(self, conclusion: AlmostSurely) -> Text:
        what = "events" if self.event.operator == "any" else "ways to fail"
        if self.event.high == INFINITY:
            return f"by the union bound over infinitely many {what}"
        return say("by the union bound over {size} {what}", size=count(self.event), what=what)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["UnionBound"]:
        events = "any(X_i > 0, i, 1, n)", "all(X_i <= 0, i, 2, n)", "all(X_i > 0, i, 1, n)"
        for fact in "P(X_i > 0) >= 1/9", "P(X_i > 1) <= 1/9", "P(X_i > 0) <= 1/2":
            model, (*trees, each) = situation("X_i", fact, *events)
            for event in trees:
                yield cls(model, event)
                yield cls(model, event, Proof(Assumed(model, each)))
        facts = "P(X_i > 0) <= 2^(-i); sum(2^(-i), i, 1, inf) <= 1; sum(3^(-i), i, 1, inf) <= 1/2"
        model, (event, *trees) = situation("X_i", facts, "any(X_i > 0, i, 1, inf)")
        each, *series = (Proof(Assumed(model, fact)) for fact in trees)
        yield from (cls(model, event, each, total) for total in (None, *reversed(series)))
        facts = "sum(P(X_i > 0), i, 1, inf) <= 1/2"
        model, (event, series) = situation("X_i", facts, "any(X_i > 0, i, 1, inf)")
        yield cls(model, event, None, Proof(Assumed(model, series)))
        # The facts are about one x, and say nothing of the x that runs through the union.
        facts = "P(x < 5) <= 0; sum(0, x, 1, inf) <= 0"
        model, (event, *trees) = situation("X", facts, "any(x < 5, x, 1, inf)")
        yield cls(model, event, *(Proof(Assumed(model, fact)) for fact in trees))
        facts = "P(X_i > 0) <= 1/2; (n - 2)*(1/2) <= 0"
        model, (event, *trees) = situation("X_i", facts, "any(X_i > 0, i, 3, n)")
        yield cls(model, event, *(Proof(Assumed(model, fact)) for fact in trees))
