"""Steps that use nothing about probability."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from workbench.deadline import Deadline
from workbench.document.model import Text
from workbench.document.prose import say
from workbench.notation.tree import (
    Comparison,
    Formula,
    Name,
    Term,
    conjuncts,
    names,
    negation,
    substitute,
)
from workbench.probability.abstraction import Abstraction
from workbench.probability.model import Model, members_of, parameters_of
from workbench.probability.rules.samples import situation
from workbench.probability.statement import AlmostSurely, compared, used
from workbench.proof.holds import Holds
from workbench.proof.kernel import Basis, Proof, Rejected, Rule, require

Line = Proof[AlmostSurely]


@dataclass(frozen=True)
class Assumed(Rule[AlmostSurely]):
    name, basis = "probability/assumed", Basis.DEFINITION
    model: Model
    fact: Formula

    def conclude(self, deadline: Deadline) -> AlmostSurely:
        facts = self.model.facts_about(self.fact)
        require(set(conjuncts(self.fact)) <= set(facts), "That was not assumed.")
        return AlmostSurely(self.fact, self.model)

    def explain(self, conclusion: AlmostSurely) -> Text:
        return "as assumed"

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Assumed"]:
        model, trees = situation("X_i", "X_i >= 0", "X_2 >= 1", "X_2 >= 0", "X_i >= 0")
        return (cls(model, tree) for tree in trees)


@dataclass(frozen=True)
class Algebra(Rule[AlmostSurely]):
    """What holds for all real numbers holds at every outcome, and for P, E and Var."""

    name, basis = "probability/algebra", Basis.DEFINITION
    model: Model
    goal: Formula
    lines: tuple[Line, ...]
    lemma: Proof[Holds]

    def conclude(self, deadline: Deadline) -> AlmostSurely:
        premises = [used(line, self.model) for line in self.lines]
        goal, given = Abstraction(self.model).question(self.goal, premises)
        require(given.use(self.lemma) == goal, "The lemma proves something else.")
        return AlmostSurely(self.goal, self.model)

    def explain(self, conclusion: AlmostSurely) -> Text:
        if self.goal in self.model.given.facts:
            return "as assumed"
        return "at every outcome" if self.model.is_random(self.goal) else "by algebra"

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Algebra"]:
        from workbench.inequalities.proving.rules.logic import Algebra as RealAlgebra

        for facts in "E(X) >= 1", "E(X) >= 0", "E(Y) >= 1; E(X) >= 0":
            model, (goal, other, *_) = situation("X; Y", facts, "E(X) >= 1", "E(X) >= 2")
            hidden, given = Abstraction(model).question(goal, [])
            lemma = Proof(RealAlgebra(hidden, given.adding(hidden)))
            yield cls(model, other, (), lemma)
            yield cls(model, goal, (), lemma)


@dataclass(frozen=True)
class Choose(Rule[AlmostSurely]):
    """What holds for every value of a letter holds for the value that suits us."""

    name, basis = "probability/choose", Basis.DEFINITION
    premise: Line
    letter: str
    defined: Line  # value == value

    @property
    def value(self) -> Term:
        return compared(self.defined)[0].left

    def conclude(self, deadline: Deadline) -> AlmostSurely:
        proved = self.premise.of(AlmostSurely)
        model = proved.model
        used(self.defined, model)
        is_place = self.letter in model.indices and model.is_subscript(self.value)
        require(is_place or is_free(self.letter, model), f"Something is assumed of {self.letter}.")
        require(not model.is_random(self.value), "The value cannot be random.")
        return AlmostSurely(substitute(proved.formula, {self.letter: self.value}), model)

    def explain(self, conclusion: AlmostSurely) -> Text:
        return say("choose {choice}", choice=Comparison("==", Name(self.letter), self.value))

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Choose"]:
        from workbench.probability.rules.independence import Independence

        for facts in "s >= 0; t <= 0; Y <= 1", "t <= 0; Y <= 1":
            model, trees = situation("X, Y independent", f"{facts}; X in {{0, 1}}; Y >= 0")
            lines = [Proof(Assumed(model, fact)) for fact in trees]
            _, (mean,) = situation("X, Y independent", "", "E(s*X*Y)")
            for premise in lines[0], Proof(Independence(model, mean)):
                for value in lines[-3], lines[-4]:
                    yield from (cls(premise, letter, value) for letter in "Xs")
        model, (fact, same) = situation("X", "s <= 1; 2 == 2")
        yield cls(Proof(Assumed(model, fact)), "s", Proof(Assumed(model, same)))
        for place in "3/2", "2":
            model, (fact, same) = situation(
                "X_i", f"a_i + (i - 1)*(i - 2) >= a_i; {place} == {place}"
            )
            yield cls(Proof(Assumed(model, fact)), "i", Proof(Assumed(model, same)))


def is_free(letter: str, model: Model) -> bool:
    declared = *members_of(model.declarations), *parameters_of(model.declarations)
    spoken = {
        name for node in (*model.given.facts, *model.finite, *declared) for name in names(node)
    }
    return letter not in spoken | model.indices | model.given.whole | {"e", "pi", "inf"}


@dataclass(frozen=True)
class Cases(Rule[AlmostSurely]):
    """Two proofs, for a condition on the parameters and for its opposite."""

    name, basis = "probability/cases", Basis.DEFINITION
    model: Model
    test: Comparison
    defined: Line  # the test or its opposite
    holds: Line
    fails: Line

    def conclude(self, deadline: Deadline) -> AlmostSurely:
        model, opposite = self.model, negation(self.test)
        either = Comparison("==", self.test.left, self.test.left)
        other = Comparison("==", self.test.right, self.test.right)
        require(
            conjuncts(used(self.defined, model)) == (either, other), "The test must be defined."
        )
        is_fixed = not model.is_random(self.test) and not model.indices & set(names(self.test))
        require(is_fixed, "The cases must not depend on the outcome or on an index.")
        goal = used(self.holds, model.adding(self.test))
        require(
            used(self.fails, model.adding(opposite)) == goal, "The cases prove different things."
        )
        return AlmostSurely(goal, model)

    def explain(self, conclusion: AlmostSurely) -> Text:
        return say("whether {test} or not", test=self.test)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Cases"]:
        for left in "a", "X", "a_i":
            facts = f"{left} == {left}; 0 == 0; X <= 1"
            model, (test, defined, *known) = situation(
                "X, Y_i", facts, f"{left} > 0", f"{left} == {left} and 0 == 0"
            )
            for goal in test, known[-1]:
                holds = Proof(Assumed(model.adding(test), goal))
                for facts_too in negation(test), test:
                    try:
                        fails = Proof(Assumed(model.adding(facts_too), goal))
                    except Rejected:
                        fails = Proof(Assumed(model.adding(facts_too), facts_too))
                    for each in known[-1], defined:
                        yield cls(model, test, Proof(Assumed(model, each)), holds, fails)


@dataclass(frozen=True)
class Named(Rule[AlmostSurely]):
    """The same statement, shown as one line whose own proof can be opened."""

    name, basis = "probability/named", Basis.DEFINITION
    title: str
    premise: Line

    def conclude(self, deadline: Deadline) -> AlmostSurely:
        return self.premise.of(AlmostSurely)

    def explain(self, conclusion: AlmostSurely) -> Text:
        return "by ", self.title

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Named"]:
        model, (fact,) = situation("X", "X >= 0")
        yield cls("a fact", Proof(Assumed(model, fact)))
