"""Between a largest term, an `all` or an `any`, and one of its members."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from workbench.deadline import Deadline
from workbench.document.model import Text
from workbench.document.prose import say
from workbench.notation.tree import (
    INFINITY,
    Binder,
    Comparison,
    Connective,
    Formula,
    N,
    Name,
    Node,
    Not,
    Quantifier,
    names,
)
from workbench.probability.abstraction import is_atom, is_defined
from workbench.probability.model import Model, outside
from workbench.probability.rules.logic import Assumed, Line
from workbench.probability.rules.samples import situation
from workbench.probability.statement import AlmostSurely, used
from workbench.proof.kernel import Basis, Proof, Rule, require


def beyond(family: Binder) -> tuple[Formula, ...]:
    """The ways in which the index can lie outside its range."""
    early = Comparison("<", Name(family.index), family.low)
    late = Comparison(">", Name(family.index), family.high)
    return (early,) if family.high == INFINITY else (early, late)


def in_range(family: Binder, formula: Formula) -> Formula:
    """A line holds for every index, so it has to say if it speaks only of some."""
    return Connective("or", (*beyond(family), formula))


def at_member(node: N, family: Binder) -> N:
    """g(f_i), from g(sup f_i)."""
    each: dict[Node, Node] = {family: family.body}
    return outside(node, each.get)


def _require_choice(family: Binder, model: Model) -> None:
    """Its value is that of one of its members."""
    require(family.operator not in ("sum", "prod"), "A sum or a product is none of its terms.")
    require(is_atom(family, model), "It is about plain numbers.")
    is_endless = isinstance(family, Quantifier) and family.high == INFINITY
    model.require_range(replace(family, high=family.low) if is_endless else family, terms=1)


@dataclass(frozen=True)
class Among(Rule[AlmostSurely]):
    """No term exceeds the largest, and what holds for all holds for each."""

    name, basis = "probability/among", Basis.DEFINITION
    family: Binder
    defined: Line  # each member has a value

    def conclude(self, deadline: Deadline) -> AlmostSurely:
        model, family = self.defined.of(AlmostSurely).model, self.family
        _require_choice(family, model)
        require(used(self.defined, model) == is_defined(family.body), "It must be defined.")
        claim: Formula
        if isinstance(family, Quantifier):
            strong, weak = (family, family.body)[:: 1 if family.operator == "all" else -1]
            claim = Connective("or", (Not(strong), weak))
        else:
            claim = Comparison("<=" if family.operator == "sup" else ">=", family.body, family)
        return AlmostSurely(in_range(family, claim), model)

    def explain(self, conclusion: AlmostSurely) -> Text:
        return say("by the meaning of {family}", family=self.family)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Among"]:
        for text in _FAMILIES:
            model, (family, other) = situation("X_i", "", text, "X_1")
            for known in is_defined(other), is_defined(family.body):
                yield cls(family, Proof(Assumed(model.adding(known), known)))


@dataclass(frozen=True)
class WhicheverMember(Rule[AlmostSurely]):
    """The largest term is one of the terms, so it has whatever property they all have.

    In the same way, an `all` or an `any` is true or false together with one of its members.
    """

    name, basis = "probability/whichever-member", Basis.DEFINITION
    goal: Formula
    family: Binder
    each: Line

    def conclude(self, deadline: Deadline) -> AlmostSurely:
        model, family = self.each.of(AlmostSurely).model, self.family
        _require_choice(family, model)
        require(family.index not in names(self.goal), "The index must not be free.")
        wanted = in_range(family, at_member(self.goal, family))
        require(used(self.each, model) == wanted, "The premise is not about each member.")
        return AlmostSurely(self.goal, model)

    def explain(self, conclusion: AlmostSurely) -> Text:
        return say("since that holds for each {index}", index=Name(self.family.index))

    @classmethod
    def instances(cls, rng: Random) -> Iterator["WhicheverMember"]:
        for text in _FAMILIES:
            is_event = text.startswith("a")
            shapes = ("{}", "not {}") if is_event else ("{} <= X_i", "E({}) <= 1/2", "{} <= 1/2")
            for shape in shapes:
                model, (goal, family) = situation("X_i", "", shape.format(text), text)
                each = in_range(family, at_member(goal, family))
                for fact in is_defined(goal), each:
                    yield cls(goal, family, Proof(Assumed(model.adding(fact), fact)))


_FAMILIES = (
    "sum(X_i, i, 1, n)",
    "sup(i, i, 1, n)",
    "sup(X_i, i, 1, inf)",
    "sup(X_i, i, 3, n)",
    "any(X_i > 0, i, 3, n)",
    "all(X_i > 0, i, 2, inf)",
    "any(X_i > 0, i, 1, 2)",
    "inf(X_i, i, 2, 3)",
    "sup(X_i, i, 1, n)",
)
