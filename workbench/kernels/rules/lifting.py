"""The features in which a class is linear."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from workbench.algebra.numbers.expansion import added
from workbench.algebra.terms import ZERO
from workbench.deadline import Deadline
from workbench.document.model import Text
from workbench.kernels.building import multiplied
from workbench.kernels.rules.base import LINE
from workbench.kernels.statements import Linear
from workbench.kernels.symbolic import are_equal
from workbench.notation.parser import parse_formula, parse_term
from workbench.notation.symbols import symbols
from workbench.notation.tree import Comparison, Formula, Operation, Relation, Term
from workbench.proof.kernel import Basis, Rejected, Rule, require

_MIRRORED: dict[Relation, Relation] = {"<": ">", "<=": ">="}


def against_zero(rule: Comparison) -> tuple[Term, Relation]:
    """The same rule, as a term and its relation to 0: > in place of <."""
    if rule.relation in _MIRRORED:
        return Operation("-", rule.right, rule.left), _MIRRORED[rule.relation]
    return Operation("-", rule.left, rule.right), rule.relation


@dataclass(frozen=True)
class Lifting(Rule[Linear]):
    name = "kernel/lifting"
    basis = Basis.ALGEBRA

    rule: Formula
    inputs: tuple[str, ...]
    features: tuple[Term, ...]
    weights: tuple[Term, ...]
    bias: Term

    def conclude(self, deadline: Deadline) -> Linear:
        if not isinstance(self.rule, Comparison):
            raise Rejected("The rule must be one comparison.")
        require(len(self.weights) == len(self.features), "Each feature needs one weight.")
        in_features = {name for each in self.features for name in symbols(each)}
        in_weights = {name for each in (*self.weights, self.bias) for name in symbols(each)}
        require(in_features <= set(self.inputs), "A feature depends on a parameter.")
        require(in_weights.isdisjoint(self.inputs), "A weight depends on an input.")
        score = added([*map(multiplied, self.weights, self.features), self.bias])
        wanted, relation = against_zero(self.rule)
        require(are_equal(wanted, score, LINE, deadline), "The two sides differ.")
        linear = Comparison(relation, score, ZERO)
        return Linear(self.rule, self.inputs, self.features, linear)

    def explain(self, conclusion: Any) -> Text:
        return "move everything to one side, multiply out, and collect the terms in the inputs"

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Lifting"]:
        for rule, features, weights, bias in [
            ("x^2 <= r", "x^2", "1", "-r"),
            ("x^2 <= r", "x", "-x", "r"),
            ("x^2 <= r", "r-x^2", "1", "0"),
            ("x^2 <= r", "x^2 x", "-1", "r"),
            ("x^2 <= r and x > 0", "x^2", "-1", "r"),
            ("a*x >= 1", "x", "a", "-1"),
            ("(x - a)^2 < r", "x^2 x", "-1 2*a", "r - a^2"),
            ("a*x^2 <= a", "x^2", "-a", "a"),
        ]:
            parts = (tuple(map(parse_term, text.split())) for text in (features, weights))
            yield cls(parse_formula(rule), ("x",), next(parts), next(parts), parse_term(bias))
