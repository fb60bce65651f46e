"""Expectations of one term, or of a few."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from workbench.algebra.terms import ONE, number
from workbench.deadline import Deadline
from workbench.document.model import Text
from workbench.document.prose import listed, maths, say
from workbench.inequalities.implication.facts import canonical
from workbench.inequalities.proving.rules.calculus import lax
from workbench.notation.tree import (
    BigOperator,
    Binder,
    Comparison,
    Expectation,
    Name,
    Negative,
    Operation,
    Probability,
    Random,
    Term,
    Variance,
    children,
    indicator,
    map_children,
)
from workbench.probability.averaging import mean_under_laws
from workbench.probability.forms import comparison, term
from workbench.probability.model import Model, outside
from workbench.probability.moments import has_mean, order
from workbench.probability.rules.logic import Assumed, Line
from workbench.probability.rules.samples import situation
from workbench.probability.statement import AlmostSurely, compared, used
from workbench.proof.kernel import Basis, Proof, Rejected, Rule, require


def integrand(mean: Term) -> Term:
    """P(A) is the expectation of A's indicator, and Var(T) that of (T - E(T))^2."""
    match mean:
        case Probability(event):
            return indicator(event)
        case Variance(operand):
            return term("(t - m)^2", t=operand, m=Expectation(operand))
        case Expectation(operand):
            return operand
    raise Rejected("That is not a probability, an expectation or a variance.")


def is_linear_image(
    image: Term, of: Term, is_constant: Callable[[Term], bool], maps: Callable[[Term, Term], bool]
) -> bool:
    """Whether a linear operation, which `maps` single terms, takes `of` to `image`."""

    def same(a: Term, b: Term) -> bool:
        return is_linear_image(a, b, is_constant, maps)

    if maps(image, of):
        return True
    match image, of:
        case Negative(a), Negative(b):
            return same(a, b)
        case Operation(operator, a, b), Operation(other, c, d) if operator == other:
            if operator in "+-":
                return same(a, c) and same(b, d)
            by_right = operator in "*/" and b == d and is_constant(d) and same(a, c)
            return by_right or (operator == "*" and a == c and is_constant(c) and same(b, d))
    return False


@dataclass(frozen=True)
class TakeExpectations(Rule[AlmostSurely]):
    """Expectation is linear, and keeps an inequality that holds at every outcome."""

    name, basis = "probability/expectations", Basis.DEFINITION
    premise: Line
    left: Term
    right: Term
    stays_strict: bool = False  # A gap that is always positive has a positive mean.

    def conclude(self, deadline: Deadline) -> AlmostSurely:
        line, model = compared(self.premise)

        def is_constant(part: Term) -> bool:
            return not model.is_random(part)

        def is_mean(mean: Term, of: Term) -> bool:
            if isinstance(mean, Random) and canonical(integrand(mean)) == canonical(of):
                require(has_mean(of, model), "An expectation is not known to exist.")
                return True
            if (
                isinstance(mean, BigOperator)
                and isinstance(of, BigOperator)
                and model.is_random(of)
            ):
                model.require_range(of)
                is_alike = mean.operator == "sum" and replace(mean, body=of.body) == of
                return is_alike and is_linear_image(mean.body, of.body, is_constant, is_mean)
            return mean == of and is_constant(of)

        for mean, of in (self.left, line.left), (self.right, line.right):
            is_image = is_linear_image(mean, of, is_constant, is_mean)
            require(is_image, "A side is not the expectation of the premise's side.")
        means = Comparison(line.relation, self.left, self.right)
        return AlmostSurely(means if self.stays_strict else lax(means), model)

    def explain(self, conclusion: AlmostSurely) -> Text:
        line = compared(self.premise)[0]
        if line.left == line.right:
            return "expectation is linear"
        return say("take expectations in {line}", line=line)

    @classmethod
    def instances(cls, rng: random.Random) -> Iterator["TakeExpectations"]:
        for fact, *images in (
            ("X*Y <= 2*X - Y/3", "E(X*Y) <= 2*E(X) - E(Y)/3", "E(X)*E(Y) <= 2*E(X) - E(Y)/3"),
            ("X*Y <= X", "X*E(Y) <= E(X)", "E(X)*Y <= E(X)", "E(X*Y) <= X", "E(X*Y) <= E(Y)"),
            ("X^2 >= X", "E(X)^2 >= E(X)", "Var(X) >= E(X)", "E(X^2) >= E(X)"),
            ("X/2 <= 3*Y", "E(X)/3 <= 3*E(Y)", "E(Y)/2 <= 3*E(Y)", "E(X)/2 <= 2*E(Y)"),
            ("-X + 2*Y <= 1", "-E(X) + 2*E(X) <= 1", "-E(Y) + 2*E(Y) <= 1"),
            ("X <= 1", "sum(E(X), i, 1, 2) <= 1"),
            ("W <= 1", "E(W) <= 1"),
            ("sum(Z_i, i, 1, n) <= 1", "E(X) <= 1", "sum(E(X), i, 1, n) <= 1"),
            ("sum(Z_i, i, 1, inf) <= 1", "sum(E(Z_i), i, 1, inf) <= 1"),
            ("sum(i, i, 0, 2) >= X", "sum(i, i, 0, 2) >= E(X)"),
            ("2/(X + 3) <= 1", "2/(E(X) + 3) <= 1"),
            ("-X < 1[Y > 0]", "-E(X) < P(Y > 0)", "-E(X) < P(Y < 0)", "E(X) < P(Y > 0)"),
            (
                "sum(Z_i, i, 1, n) >= X",
                "sum(E(Z_i), i, 1, n) >= E(X)",
                "sum(E(Z_i), i, 1, 1) >= E(X)",
            ),
            ("sup(Z_i, i, 1, 2) >= 1", "sup(E(Z_i), i, 1, 2) >= 1"),
        ):
            facts = f"{fact}; -2 <= X <= 2; -2 <= Y <= 2; -2 <= Z_i <= 2"
            model, trees = situation("W; X; Y; Z_i", facts, *images)
            premise = Proof(Assumed(model, trees[len(images)]))
            yield from (cls(premise, t.left, t.right, True) for t in trees[: len(images)])


@dataclass(frozen=True)
class ByLaw(Rule[AlmostSurely]):
    """An expectation under named distributions: a weighted sum, or a known integral."""

    name, basis = "probability/law", Basis.ALGEBRA
    mean: Term
    defined: Line  # the integrand equals itself
    value: Line  # what the laws give equals something simpler

    def conclude(self, deadline: Deadline) -> AlmostSurely:
        line, model = compared(self.value)
        of = integrand(self.mean)
        require(used(self.defined, model) == Comparison("==", of, of), "The term must be defined.")
        require(line.left == mean_under_laws(of, model), "The distribution gives another value.")
        return AlmostSurely(replace(line, left=self.mean), model)

    def explain(self, conclusion: AlmostSurely) -> Text:
        model = conclusion.model
        variables = filter(model.law, model.members(integrand(self.mean)))
        return "from the distribution of ", listed(map(maths, variables))

    @classmethod
    def instances(cls, rng: random.Random) -> Iterator["ByLaw"]:
        coins, one_head = "X_i iid ~ Bernoulli(p)", "P(sum(X_i, i, 1, 2) = 1)"
        for declared, *means in (
            ("X ~ Bernoulli(p)", "E[1]", "Var(X)", "P(X = 0)", "E(exp(s*X))"),
            ("X, Y independent ~ Rademacher", "E((X + 2*Y)^2)", "P(X = Y)"),
            ("X ~ Binomial(3, p)", "P(X >= 2)"),
            ("X ~ Binomial(n, p)", "E(X^2 + exp(s*X))", "P(X = 0)"),
            ("X ~ Poisson(r)", "E(X^2 + X*exp(X/2))"),
            ("X ~ Normal(a, 2)", "E(X^4 - 3*X*exp(X/2))"),
            ("X ~ Uniform(a, b)", "Var(X)", "E(X*exp(2*X))", "P(X <= t)", "P(X > t)"),
            (coins, "P(sum(X_i, i, 1, 3) = 1)", "P(sum(X_i, i, 1, 2) > X_2 xor X_1 = X_3)"),
            ("X_i iid ~ Uniform(1..3)", "P(any(X_i = i, i, 1, 3))", "E(sup(X_i, i, 1, 2))"),
            ("X ~ {-1: p, 2: 1 - p}", "E(if X < 0 then a else 1/X)"),
            ("X ~ Uniform(-1, 1)", "E(abs(X - t))", "E(max(t, 2*X, 0) - min(X, a)*sign(1 - 3*X))"),
            ("X ~ Uniform(0, 2), F ~ Bernoulli(p) independent", "P(X > t xor F = 1)"),
            ("X ~ Normal(1, 2), Y ~ Binomial(n, p) independent", "E(X^2*Y + Y)"),
            ("X; Y ~ Rademacher independent of X", "P(X*Y > 0)"),
        ):
            for mean in means:
                yield from cls._claims(declared, mean, declared, mean)
        # Each near miss claims the value that a similar question has.
        yield from cls._claims("X, Y ~ Rademacher", "E(X*Y)", "X, Y iid ~ Rademacher", "E(X*Y)")
        yield from cls._claims("X, Y iid ~ Normal(0, 1)", "E(X*Y)", coins, "E(X_1)")
        apart = "X; Y ~ Rademacher independent of X"
        yield from cls._claims("X; Y ~ Rademacher", "P(X*Y > 0)", apart, "P(X*Y > 0)")
        for declared, mean in (
            ("X_i ~ Bernoulli(p)", one_head),
            ("X_i iid", one_head),
            ("X_i iid ~ Rademacher", one_head),
            ("X_i independent ~ Bernoulli(p/i)", one_head),
            (coins, "P(sum(X_i, i, 2, 2) = 1)"),
            (coins, "P(sum(X_i, i, 1, inf) = 1)"),
            (coins, "P(prod(X_i, i, 1, 2) = 1)"),
            (coins, "P(sum(2*X_i, i, 1, 2) = 1)"),
        ):
            yield from cls._claims(declared, mean, coins, one_head)
        varying, once = "X_i independent ~ Bernoulli(p/i)", "P(Y_i = 0)"
        for mean in "P(sum(X_i, i, 1, 2) = 0)", "P(sum(X_i, i, 1, inf) = 0)":
            yield from cls._claims(varying, mean, "Y_i ~ Binomial(2, p/i)", once)
        yield from cls._claims(
            coins, "P(sum(X_i, i, 1, n - 2) = 0)", "Y_i ~ Binomial(n - 2, p)", once
        )

    @classmethod
    def _claims(cls, declared: str, text: str, like: str, like_text: str) -> Iterator["ByLaw"]:
        (model, (mean,)), (twin, (other,)) = (
            situation(declared, "", text),
            situation(like, "", like_text),
        )
        sides = integrand(mean), mean_under_laws(integrand(other), twin), number(7)
        facts = [Comparison("==", side, side) for side in sides]
        defined, value, wrong = (Proof(Assumed(model.adding(*facts), fact)) for fact in facts)
        return iter([cls(mean, wrong, value), cls(mean, defined, wrong), cls(mean, defined, value)])


@dataclass(frozen=True)
class Identical(Rule[AlmostSurely]):
    """One variable may stand for another that has the same distribution."""

    name, basis = "probability/identical", Basis.DEFINITION
    model: Model
    mean: Term
    copy: Term

    def conclude(self, deadline: Deadline) -> AlmostSurely:
        require(isinstance(self.mean, Random), "That is not a P, an E or a Var.")
        [inner] = children(self.mean)
        members, declared = self.model.members(inner), self.model.declaration(self.copy)
        is_copy = len(members) == 1 and self.model.declaration(members[0]) == declared
        require(declared and declared.identical and is_copy, "They are not declared identical.")
        other = map_children(self.mean, lambda _: outside(inner, {members[0]: self.copy}.get))
        is_many = any(isinstance(each, Binder) for each in self.model.sources(inner))
        require(not is_many, "The variable stands for many.")
        return AlmostSurely(Comparison("==", self.mean, other), self.model)

    def explain(self, conclusion: AlmostSurely) -> Text:
        return "the variables are identically distributed"

    @classmethod
    def instances(cls, rng: random.Random) -> Iterator["Identical"]:
        for declared in "X_i independent; Y", "X_i iid; Y":
            means = (
                "E(X_1*X_2)",
                "E(X_i*Y)",
                "E(Y)",
                "-X_2",
                "E(sum(X_i, i, 1, 2))",
                "Var(X_2)",
                "P(X_i > 0)",
            )
            model, (copy, *trees) = situation(declared, "", "X_1", *means)
            yield from (cls(model, mean, c) for mean in trees for c in (ONE, Name("Y"), copy))


@dataclass(frozen=True)
class CauchySchwarz(Rule[AlmostSurely]):
    name, basis = "probability/cauchy-schwarz", Basis.DEFINITION
    model: Model
    left: Term
    right: Term

    def conclude(self, deadline: Deadline) -> AlmostSurely:
        parts = {"u": self.left, "v": self.right}
        exist = all(order(part, self.model) >= 2 for part in parts.values())
        require(exist, "Both squares must be known to have an expectation.")
        a, b, c = (Expectation(term(text, **parts)) for text in ("u*v", "u^2", "v^2"))
        return AlmostSurely(comparison("a^2 <= b*c", a=a, b=b, c=c), self.model)

    def explain(self, conclusion: AlmostSurely) -> Text:
        square = Expectation(term("(u - t*v)^2", u=self.left, v=self.right))
        return say(
            "Cauchy–Schwarz: {square} is never negative, so as a quadratic in $t$ its"
            " discriminant is at most 0",
            square=square,
        )

    @classmethod
    def instances(cls, rng: random.Random) -> Iterator["CauchySchwarz"]:
        for facts in "E(X) <= 9; E(Y^2) <= 9", "Var(X) <= 9; E(Y^2) <= 9":
            model, (left, right, *_) = situation("X; Y", facts, "X + 1", "Y")
            yield cls(model, left, right)
