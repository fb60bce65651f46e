"""A world: values for the parameters, and a finite joint distribution. All in it is exact."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from workbench.algebra.numbers.arithmetic import Undefined, Unsettled
from workbench.algebra.numbers.evaluation import holds, rational
from workbench.algebra.numbers.expansion import added
from workbench.algebra.terms import number
from workbench.notation.tree import (
    Expectation,
    Formula,
    Operation,
    Probability,
    Term,
    Variance,
    names,
    rewrite,
    substitute,
)
from workbench.probability.forms import term


@dataclass(frozen=True)
class Outcome:
    chance: Fraction
    values: Mapping[str, Fraction]


@dataclass(frozen=True)
class World:
    """Formulas are given written out, with X1 and X2 in place of a family X_i."""

    parameters: Mapping[str, Fraction]
    outcomes: tuple[Outcome, ...]

    def worked(self, node: Any) -> Any:
        """The tree with a value for each parameter, and for each P, E and Var."""
        values = {name: number(value) for name, value in self.parameters.items()}
        return rewrite(substitute(node, values), self._mean)

    def truth(self, formula: Formula) -> bool | None:
        """Whether it holds at every outcome. None if it is undefined somewhere, or undecided."""
        try:
            worked = self.worked(formula)
            is_random = set(names(worked)) & set(self.outcomes[0].values)
            found = {
                self._holds(worked, each) for each in self.outcomes[: None if is_random else 1]
            }
        except (Undefined, Unsettled):
            return None
        return all(found)

    def _holds(self, formula: Formula, outcome: Outcome) -> bool:
        if (found := holds(_at(formula, outcome))) is None:
            raise Unsettled
        return found

    def _mean(self, node: Any) -> Any:
        match node:
            case Probability(event):
                chances = (each.chance for each in self.outcomes if self._holds(event, each))
                return number(sum(chances, Fraction(0)))
            case Variance(of):
                return self._mean(
                    Expectation(term("(t - m)^2", t=of, m=self._mean(Expectation(of))))
                )
            case Expectation(of):
                weights: dict[Term, Fraction] = {}
                for each in self.outcomes:
                    value = _simplest(_at(of, each))
                    weights[value] = weights.get(value, Fraction(0)) + each.chance
                return _simplest(added([Operation("*", number(w), v) for v, w in weights.items()]))
        return node


@dataclass(frozen=True)
class Counterexample:
    point: Mapping[str, Term]  # the sizes and the parameters
    world: World | None  # None where the named laws are the distribution
    statement: Formula  # written out at those sizes
    worked: Formula  # with a value or a formula for each P, E and Var


def _at(node: Any, outcome: Outcome) -> Any:
    return substitute(node, {name: number(value) for name, value in outcome.values.items()})


def _simplest(constant: Term) -> Term:
    value = rational(constant)
    return constant if value is None else number(value)
