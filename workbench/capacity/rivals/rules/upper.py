"""So many examples, or so many mistakes, leave no rival."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from workbench.algebra.terms import number
from workbench.capacity.count.rules import COUNT
from workbench.capacity.count.rules.sized import FamilyCount, FromShatteredSet
from workbench.capacity.premises import domain_size, for_all_sizes
from workbench.capacity.rivals.rules.shared import CONSISTENT, TEACHING, OnFormula
from workbench.capacity.sizes.definitions import (
    Definitions,
    filled,
    read_recipe,
    require_recipe,
    written,
)
from workbench.capacity.sizes.ranges import ONE, ZERO, at_least, differ, total
from workbench.capacity.sizes.reading import copied, formula_of, require_in_order, several
from workbench.capacity.sizes.statement import ForEverySize, SizedRule, sized_example
from workbench.capacity.vc.rules.sized.families import EveryTable
from workbench.classes.kinds import SizedClass
from workbench.classes.sizes import as_sized
from workbench.classes.wording import formula
from workbench.deadline import Deadline
from workbench.document.model import Block, Paragraph, Text
from workbench.document.prose import listed, say
from workbench.notation import tree
from workbench.notation.tree import Negative, Not
from workbench.proof.kernel import Basis, Proof, Rejected, Rule, require
from workbench.solver.answers import TooComplex


@dataclass(frozen=True)
class FewFunctions(Rule[ForEverySize]):
    name, basis = "rivals/few-functions", Basis.DEFINITION
    count: Proof[ForEverySize]
    is_taught: bool

    def conclude(self, deadline: Deadline) -> ForEverySize:
        self.count.of(ForEverySize)
        if (known := for_all_sizes(self.count, COUNT)).upper is None or known.where:
            raise Rejected("The premise does not bound |H| at every size.")
        try:
            is_some = at_least(known.upper, ONE)
            queries = require_in_order(as_sized(known.cls), [], deadline, is_some)
        except TooComplex:
            raise Rejected("The class may have no functions.") from None
        measure, rivals = TEACHING if self.is_taught else CONSISTENT, [known.upper, Negative(ONE)]
        return ForEverySize(known.cls, measure, upper=total(rivals), queries=queries)

    def explain(self, conclusion: ForEverySize) -> Text:
        if self.is_taught:
            return "One example rules out any one of the other functions."
        return "Each mistake rules out the function that was in use, and never the target."

    def show(self, conclusion: ForEverySize) -> tuple[Block, ...]:
        size = formula(self.count.conclusion.upper or ZERO)
        return (Paragraph(("There are at most ", size, " functions. ", self.explain(conclusion))),)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["FewFunctions"]:
        shattered = Proof(EveryTable(sized_example("boolean-functions n=n")))
        counts = map(
            Proof, (FamilyCount(sized_example("parities n=n")), FromShatteredSet(shattered))
        )
        return (cls(count, is_taught) for count in counts for is_taught in (True, False))


@dataclass(frozen=True)
class FewPoints(SizedRule):
    name, basis = "rivals/few-points", Basis.DEFINITION
    is_taught: bool

    def bound(self, cls: SizedClass, deadline: Deadline) -> ForEverySize:
        require(size := domain_size(cls, deadline), "The points are not finitely many.")
        return ForEverySize(cls, TEACHING if self.is_taught else CONSISTENT, upper=size)

    def explain(self, conclusion: ForEverySize) -> Text:
        if self.is_taught:
            return "The labels of all the points single out any function."
        return "A learner that fits the earlier examples errs at most once on each point."

    def show(self, conclusion: ForEverySize) -> tuple[Block, ...]:
        size = formula(conclusion.upper or ZERO)
        return (Paragraph(("There are at most ", size, " points. ", self.explain(conclusion))),)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["FewPoints"]:
        texts = "x + y == a where x, y, a in 1..n", "x >= a where a in 1..n"
        return (cls(sized_example(text), each) for text in texts for each in (True, False))


@dataclass(frozen=True)
class Lesson(OnFormula):
    """Each example is a point that depends on the target's parameters."""

    name = "rivals/lesson"
    reason = "A few points, chosen from the target's parameters, single it out."
    points: tuple[Definitions, ...]

    def bound(self, cls: SizedClass, deadline: Deadline) -> ForEverySize:
        logic, label = several(cls, points=1, hypotheses=2), formula_of(cls)
        for recipe in self.points:
            require_recipe(cls, recipe, cls.inputs, *cls.parameters)
            point = [replace(x, value=copied(x.value, cls, 0, 0)) for x in recipe]
            labels = (copied(filled(label, *point), cls, 0, n) for n in (0, 1))
            inside = (filled(clause, *point) for clause in cls.input_domain)
            logic.assume(Not(tree.joined("and", (*inside, differ(*labels)))))
        logic.assume(differ(*(copied(label, cls, 0, n) for n in (0, 1))))
        query = logic.refutation("Hypotheses that agree on these points agree on all.", deadline)
        return ForEverySize(cls, TEACHING, upper=number(len(self.points)), queries=(query,))

    def show(self, conclusion: Any) -> tuple[Block, ...]:
        text = say(
            "From the target's own parameters, show the label of {points}. Leave out any point "
            "that is not in the domain. A hypothesis that agrees with the target there agrees "
            "with it everywhere.",
            points=listed(("the point with ", written(x)) for x in self.points) or "no point",
        )
        return (Paragraph(text),)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Lesson"]:
        rays = sized_example("x >= a where x in 1..n and a in 1..n + 1")
        for texts in ["a"], ["a", "a - 1"], ["a", "a + 1"], ["a", "a - 1/2"], ["x"], []:
            yield cls(rays, tuple(read_recipe(f"x = {text}") for text in texts))
        for text in "x = a + 0/a", "x_i = a":
            yield cls(rays, (read_recipe("x = a"), read_recipe("x = a - 1"), read_recipe(text)))
        yield cls(sized_example("convex"), ())
        yield cls(sized_example("x == a where x, a in 1..3"), (read_recipe("x = a"),))
        yield cls(sized_example("x == a where x in 2..4 and a in 1..4"), (read_recipe("x = a"),))
