"""What factorises, or adds up, because the variables are independent."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from workbench.deadline import Deadline
from workbench.document.model import Text
from workbench.notation.tree import (
    BigOperator,
    Binder,
    Call,
    Comparison,
    Connective,
    Expectation,
    Operation,
    Probability,
    Quantifier,
    Term,
    Variance,
    names,
    product,
)
from workbench.probability.forms import term
from workbench.probability.model import Model
from workbench.probability.moments import has_mean, order
from workbench.probability.rules.samples import situation
from workbench.probability.statement import AlmostSurely
from workbench.proof.kernel import Basis, Rejected, Rule, require

_DEPENDENT = "The variables are not declared independent."
_NO_MEAN = "An expectation is not known to exist."


@dataclass(frozen=True)
class Independence(Rule[AlmostSurely]):
    name, basis = "probability/independence", Basis.DEFINITION
    model: Model
    whole: Term

    def conclude(self, deadline: Deadline) -> AlmostSurely:
        return AlmostSurely(Comparison("==", self.whole, self._parts()), self.model)

    def _parts(self) -> Term:
        match self.whole:
            case Probability(Connective("and", events)):
                require(self.model.independent(*events), _DEPENDENT)
                return product(map(Probability, events))
            case Expectation(Operation("*", left, right)):
                require(self.model.independent(left, right), _DEPENDENT)
                return Operation("*", self._mean(left), self._mean(right))
            case Probability(Quantifier("all", event) as family):
                return self._over(family, Probability(event))
            case Expectation(BigOperator("prod", factor) as family):
                return self._over(family, self._mean(factor))
            case Expectation(Call("exp", (Operation("*", s, BigOperator("sum", part) as family),))):
                is_fixed = not self.model.is_random(s) and family.index not in names(s)
                require(is_fixed, "The factor in the exponent must be a constant.")
                return self._over(family, self._mean(term("exp(s*t)", s=s, t=part)))
            case Variance(BigOperator("sum", part) as family):
                require(order(part, self.model) >= 2, "A variance is not known to exist.")
                return replace(self._over(family, Variance(part)), operator="sum")
        raise Rejected("Independence says nothing of that.")

    def _mean(self, of: Term) -> Term:
        require(has_mean(of, self.model), _NO_MEAN)
        return Expectation(of)

    def _over(self, family: Binder, factor: Term) -> BigOperator:
        self.model.require_range(family)
        require(self.model.independent_terms(family), _DEPENDENT)
        return BigOperator("prod", factor, family.index, family.low, family.high)

    def explain(self, conclusion: AlmostSurely) -> Text:
        if isinstance(self.whole, Variance):
            return "by independence, every covariance is 0"
        return "by independence"

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Independence"]:
        wholes = (
            "P(X_1 > 0 and X_2 > 0)",
            "P(X_1 > 0 and X_1 > -1)",
            "P(X_i > 0 and X_1 > 0)",
            "E(X_1*Y)",
            "E(X_1*(X_1 + X_2))",
            "E(X_1*sum(X_i, i, 1, n))",
            "P(all(X_i > Y, i, 1, n))",
            "P(all(X_i > X_1, i, 2, 3))",
            "P(any(X_i > 0, i, 1, n))",
            "P(all(X_i > 0, i, 1, n))",
            "E(prod(X_i + 1, i, 1, n))",
            "E(exp(X_1*sum(X_i, i, 1, n)))",
            "E(exp(i*sum(X_i, i, 1, n)))",
            "P(all(X_i > 0, i, 1, inf))",
            "E(exp(s*sum(X_i, i, 1, n)))",
            "Var(sum(2*X_i, i, 1, n))",
        )
        for declared in "X_i; Y", "X_i independent; Y", "X_i, Y independent":
            model, trees = situation(declared, "-2 <= X_i <= 2; -2 <= Y <= 2", *wholes)
            yield from (cls(model, whole) for whole in trees[: len(wholes)])
        for facts in "", "E(X_i) <= 1", "Var(X_i) <= 1":
            model, trees = situation("X_i independent", facts, "E(X_1*X_2)", wholes[-1])
            yield from (cls(model, whole) for whole in trees[:2])
        wholes = "P(all(L_(j,1) > 0, j, 1, 2))", "P(all(L_(j,i) > 0, i, 1, 2))"  # type: ignore[assignment]
        model, trees = situation("L_(j,i) independent over i", "", *wholes)
        yield from (cls(model, whole) for whole in trees)
