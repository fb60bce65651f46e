"""An `and`, or an `or`, of parts that can each do little. The solver shows how little."""

import contextlib
import itertools
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from random import Random
from typing import ClassVar, Literal

from workbench.algebra.terms import number
from workbench.capacity.reading.conjunctions import SWAP
from workbench.capacity.sizes.logic import Logic
from workbench.capacity.sizes.ranges import (
    ONE,
    Ranges,
    at_least,
    folded,
    for_some,
    members,
    mentions,
    product,
    total,
)
from workbench.capacity.sizes.reading import (
    conjoined,
    copied,
    formula_of,
    member,
    require_in_order,
    several,
    shape,
)
from workbench.capacity.sizes.statement import ForEverySize, SizedRule, sized_example
from workbench.capacity.statements import told
from workbench.classes.kinds import SizedClass
from workbench.classes.wording import formula
from workbench.deadline import Deadline
from workbench.document.model import Text
from workbench.document.prose import listed, plural, say
from workbench.notation import tree
from workbench.notation.tree import Call, Comparison, Formula, Not, Term, joined, substitute
from workbench.proof.kernel import Basis, Rejected, require

MOST_EACH = 3


@dataclass(frozen=True)
class ByParts(SizedRule):
    """Each part accounts for at most `each` points. `depth` says how far the formula is split."""

    basis = Basis.SOLVER
    of_and: ClassVar[bool]
    depth: Literal[0, 1, 2]
    each: int
    complement: bool

    @abstractmethod
    def too_many(self, cls: SizedClass, ranges: Ranges, part: Formula) -> Logic:
        """The query that says that one part accounts for a point more."""

    @abstractmethod
    def concluded(self, most: Term, parts: Text) -> tuple[Term, Text]: ...

    def parts(self, cls: SizedClass) -> list[tuple[Ranges, Formula]]:
        """Of an `and`, or else of the `and` that is the negation of an `or`."""
        parts = conjoined(formula_of(cls), self.of_and != self.complement, self.depth)
        # A condition on the parameters alone treats all points alike.
        return [own for own in parts if not self.of_and or mentions(own[1], cls.inputs)]

    def bound(self, cls: SizedClass, deadline: Deadline) -> ForEverySize:
        require(0 < self.each <= MOST_EACH, "The number for each part is out of range.")
        parts = self.parts(cls)
        meaning = f"No part accounts for more than {plural(self.each, 'point')}."
        queries = tuple(self.too_many(cls, *own).refutation(meaning, deadline) for own in parts)
        queries += require_in_order(cls, [ranges for ranges, _ in parts], deadline)
        count = total(members(ranges) for ranges, _ in parts)
        shown = (part if self.of_and else Not(part) for _, part in parts)
        kinds = listed((formula(without_double_not(part)) for part in shown), " or of the form ")
        text = say(
            "one condition, {kinds}"
            if count == ONE
            else "the '{join}' of {count} conditions of the form {kinds}",
            join="and" if self.of_and else "or",
            count=formula(count),
            kinds=kinds,
        )
        upper, words = self.concluded(product([number(self.each), count]), text)
        if isinstance(upper, Call) and upper.function == "max":
            with contextlib.suppress(Rejected):
                least, most = upper.arguments
                queries += require_in_order(cls, [], deadline, at_least(most, least))
                upper = most
        account = told((SWAP * self.complement, words))
        return ForEverySize(cls, upper=upper, queries=queries, account=account)


@dataclass(frozen=True)
class LeftOut(ByParts):
    """With `spare`, the points that a part leaves out must all keep one further point in."""

    name, of_and = "vc/left-out", True
    reason = "Each shattered point needs a condition that leaves it out and keeps the others."
    examples = (
        "box dim=d",
        "conjunctions n=n",
        "disjunctions n=n",
        "any(x >= a_i, i, 1, k)",
        "all(x != a_i, i, 1, k)",
        "parities n=n",
    )
    spare: bool = False

    def too_many(self, cls: SizedClass, ranges: Ranges, part: Formula) -> Logic:
        points, hypotheses = self.each + 1 + self.spare, self.each + 1
        logic = several(cls, points, hypotheses)
        part = substitute(part, logic.some_member(ranges))
        for hypothesis, point in itertools.product(range(hypotheses), range(points)):
            there = copied(part, cls, point, hypothesis)
            logic.assume(Not(there) if point == hypothesis else there)
        return logic

    def concluded(self, most: Term, parts: Text) -> tuple[Term, Text]:
        least = number(self.each + 1 if self.spare else 1)
        why = (
            "each condition picks out nested sets"
            if self.each == 1 and not self.spare
            else "the sets that a condition picks out are nested or disjoint"
            if self.each == 1
            else "the solver shows that one condition cannot single out any more"
        )
        return folded("max", least, most), say(
            "A hypothesis is {parts}. In a shattered set{large}, each point can be "
            "the only negative one, so some condition leaves that point out and keeps all the "
            "others. One condition can do so for at most {each}, because {why}. So such a set has "
            "at most {most} points.",
            parts=parts,
            large=f" of more than {self.each + 1} points" * self.spare,
            each=plural(self.each, "point"),
            why=why,
            most=formula(most),
        )

    @classmethod
    def instances(cls, rng: Random) -> Iterator["LeftOut"]:
        for own in map(sized_example, cls.examples):
            yield from (
                cls(own, 1, 1, flip, spare) for flip in (False, True) for spare in (False, True)
            )
            yield from (cls(own, 0, 1, False), cls(own, 2, 1, False))
        yield from (cls(sized_example("box dim=d"), 1, each, False) for each in (0, 2))


class FewPositive(ByParts):
    name, of_and = "vc/few-positive", False
    reason = "A hypothesis has too few points of one label."
    examples = (
        "any(x == a_i, i, 1, k) where all(a_i > 0, i, 1, k)",
        "any(x^2 == a_i, i, 1, k) where x > 0",
        "any((x - a_i)*(x - c) == 0, i, 1, k) where c == 0 and x != 0",
        "any(x^2 == a_i, i, 1, k)",
        "any(x == a_i, i, 1, k) or s > 0 or x > b",
        "all(x != a_i, i, 1, k)",
        "intervals k=k",
        "singletons n=n",
    )

    def too_many(self, cls: SizedClass, ranges: Ranges, part: Formula) -> Logic:
        points = range(self.each + 1)
        logic = several(cls, len(points), 1)
        part = substitute(part, logic.some_member(ranges))
        logic.assume(*(Not(copied(part, cls, point, 0)) for point in points))
        for a, b in combinations(points, 2):
            differences = []
            for stem in cls.inputs:
                x = member(stem, own := shape(cls, stem))
                differences.append(
                    for_some(own, Comparison("!=", copied(x, cls, a, 0), copied(x, cls, b, 0)))
                )
            logic.assume(joined("or", differences))
        return logic

    def concluded(self, most: Term, parts: Text) -> tuple[Term, Text]:
        return most, say(
            "A hypothesis is {parts}, and a condition is true at no more than {each}. "
            "So among any {more} points, every hypothesis leaves one negative.",
            parts=parts,
            each=plural(self.each, "point"),
            more=formula(total([most, ONE])),
        )

    @classmethod
    def instances(cls, rng: Random) -> Iterator["FewPositive"]:
        for own in map(sized_example, cls.examples):
            yield from (cls(own, 2, each, flip) for each in (2, 1) for flip in (True, False))
            yield cls(own, 0, 1, False)


def without_double_not(part: Formula) -> Formula:
    return tree.negation(without_double_not(part.operand)) if isinstance(part, Not) else part
