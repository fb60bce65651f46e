"""How the lines of a written proof are joined."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from workbench.deadline import Deadline
from workbench.document.model import Text
from workbench.inequalities.implication.facts import within
from workbench.inequalities.proving.rules.checks import Checker, Premise, read, where
from workbench.inequalities.proving.rules.logic import evident
from workbench.notation.indices import is_indexed
from workbench.notation.tree import (
    INFINITY,
    Comparison,
    Formula,
    Quantifier,
    Term,
    substitute,
)
from workbench.probability.model import Model
from workbench.probability.rules.logic import Assumed
from workbench.probability.rules.samples import situation
from workbench.probability.statement import AlmostSurely
from workbench.proof.holds import Given, Holds
from workbench.proof.kernel import Basis, Proof, Rejected, Rule, require


@dataclass(frozen=True)
class FromLines(Rule[Holds]):
    """What has been proved may be assumed."""

    name, basis = "scripts/from-lines", Basis.DEFINITION
    given: Given
    lines: tuple[Premise, ...]
    proof: Premise

    def conclude(self, deadline: Deadline) -> Holds:
        known = self.given.adding(*map(self.given.use, self.lines))
        return Holds(known.use(self.proof), self.given)

    def explain(self, conclusion: Holds) -> Text:
        return self.proof.rule.explain(self.proof.conclusion)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["FromLines"]:
        line = evident("x >= 1", "x >= 2")
        yield cls(where("x >= 0"), (line,), evident("x > 0", "x >= 1"))
        yield cls(where("x >= 2"), (line,), evident("x > 3", "x >= 4"))
        yield cls(where("x >= 2"), (line,), evident("x > 0", "x >= 1"))


@dataclass(frozen=True)
class ForEach(Rule[Holds]):
    """What holds for an index of which only its range is known holds throughout that range."""

    name, basis = "scripts/for-each", Basis.DEFINITION
    claim: Quantifier
    given: Given
    proof: Premise

    def conclude(self, deadline: Deadline) -> Holds:
        require(self.claim.operator == "all", "The claim must be about every index.")
        checker = Checker(self.given, deadline)
        checker.need_whole(self.claim.low)
        if self.claim.high != INFINITY:
            checker.need_value(self.claim.high)
        inner, body = within(self.given, self.claim, self.claim.body)
        require(inner.use(self.proof) == body, "The premise proves something else.")
        return Holds(self.claim, self.given)

    def explain(self, conclusion: Holds) -> Text:
        return self.proof.rule.explain(self.proof.conclusion)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["ForEach"]:
        proof = evident("i >= 1", "i >= 1", whole="i")
        for claim in "all(i >= 1, i, 0, n)", "all(i >= 2, i, 1, n)", "any(i >= 1, i, 1, n)":
            yield cls(read(claim), where(whole="n"), proof)
        yield cls(read("all(i >= 1, i, 1, n)"), where(whole="n"), proof)
        start = evident("x != 0", "i >= floor(1/x)", whole="i")
        yield cls(read("all(x != 0, i, floor(1/x), inf)"), where(), start)


@dataclass(frozen=True)
class AtIndex(Rule[Holds]):
    """What is given for every index holds at these, which are for the outermost ranges first."""

    name, basis = "scripts/at-index", Basis.DEFINITION
    fact: Formula
    places: tuple[Term, ...]
    given: Given

    def conclude(self, deadline: Deadline) -> Holds:
        require(self.fact in self.given.facts, "That is not given.")
        limits = tuple(fact for fact in self.given.facts if not is_indexed(fact))
        checker, body = Checker(Given(limits, self.given.whole), deadline), self.fact
        for place in self.places:
            if not isinstance(body, Quantifier) or body.operator != "all":
                raise Rejected("It is not given for every index.")
            checker.need_whole(place, body.low)
            checker.need(Comparison("<=", body.low, place))
            if body.high != INFINITY:
                checker.need(Comparison("<=", place, body.high))
            body = substitute(body.body, {body.index: place})
        return Holds(body, self.given)

    def explain(self, conclusion: Holds) -> Text:
        return "as is known for each index"

    @classmethod
    def instances(cls, rng: Random) -> Iterator["AtIndex"]:
        each, some = "all(x >= i^2, i, 1, 3)", "any(x >= i, i, 1, 3)"
        yield cls(read(each), (read("2"),), where())
        yield cls(read(some), (read("3"),), where(some))
        yield cls(read("all(x != i, i, 0, 1)"), (read("1/2"),), where("all(x != i, i, 0, 1)"))
        yield from (cls(read(each), (read(at),), where(each)) for at in ("-5", "4", "3"))


@dataclass(frozen=True)
class WithMoreFacts(Rule[AlmostSurely]):
    name, basis = "scripts/more-facts", Basis.DEFINITION
    proof: Proof[AlmostSurely]
    model: Model

    def conclude(self, deadline: Deadline) -> AlmostSurely:
        proved, model = self.proof.of(AlmostSurely), self.model
        old = proved.model
        is_same = (old.declarations, old.functions) == (model.declarations, model.functions)
        require(is_same and old.indices <= model.indices, "It has other variables.")
        is_wider = model.given.includes(old.given) and set(old.finite) <= set(model.finite)
        require(is_wider, "The premise assumes more.")
        return AlmostSurely(proved.formula, self.model)

    def explain(self, conclusion: AlmostSurely) -> Text:
        return self.proof.rule.explain(self.proof.conclusion)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["WithMoreFacts"]:
        coin, (bounded,) = situation("X ~ Bernoulli(1/2)", "", "X <= 1")
        model, (fact,) = situation("X", "X >= 0")
        free = replace(model, given=Given())
        yield cls(Proof(Assumed(coin, bounded)), free)
        general, (second, *_) = situation("X", "a_(j) >= 0; E(X) <= 1", "a_(2) >= 0")
        for narrower in replace(general, indices=frozenset()), replace(general, finite=()):
            yield cls(Proof(Assumed(general, second)), narrower)
        yield from (cls(Proof(Assumed(model, fact)), m) for m in (free, model.adding(bounded)))


@dataclass(frozen=True)
class Quoting(Rule[Any]):
    """The same statement. One of its assumptions is a named theorem, which `assumes` then lists."""

    name, basis = "scripts/quoting", Basis.DEFINITION
    citation = "it stands among the assumptions"
    theorem: str
    proof: Proof[Any]

    @property
    def quotes(self) -> str:  # type: ignore[override]
        return self.theorem

    def conclude(self, deadline: Deadline) -> Any:
        return self.proof.conclusion

    def explain(self, conclusion: Any) -> Text:
        return "where one assumption is ", self.theorem

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Quoting"]:
        yield cls("a theorem", evident("x > 0", "x >= 1"))
