"""The growth function, from the number of functions."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from workbench.capacity.count.rules import COUNT, Counted
from workbench.capacity.count.rules.sized import FamilyCount
from workbench.capacity.growth_formulas.rules.premises import small_dimensions
from workbench.capacity.premises import domain_size, for_all_sizes
from workbench.capacity.reasons import Reasoned
from workbench.capacity.sizes.definitions import require_letter
from workbench.capacity.sizes.ranges import ONE, ZERO, at_least, folded
from workbench.capacity.sizes.statement import ForEverySize, sized_example
from workbench.capacity.statements import GROWTH, told
from workbench.classes.wording import formula
from workbench.deadline import Deadline
from workbench.document.model import Block, Text
from workbench.document.prose import say
from workbench.notation.tree import Piecewise, Term
from workbench.proof.kernel import Basis, Proof


@dataclass(frozen=True)
class ByCount(Reasoned[ForEverySize]):
    """No sample has more labellings than there are functions, and the whole domain has as many."""

    name, basis = "growth/count", Basis.DEFINITION
    reason = "Each labelling needs a function of its own."
    count: Proof[Any]
    m: str

    def conclude(self, deadline: Deadline) -> ForEverySize:
        known = for_all_sizes(self.count, COUNT)
        m, points = require_letter(known.cls, self.m), domain_size(known.cls, deadline)
        lower: Term = ZERO
        text: list[Text] = [
            "Each labelling needs a function of its own, and `count` shows how many there are."
        ]
        if points and known.lower != ZERO:
            lower = Piecewise(at_least(m, points), known.lower, folded("min", ONE, known.lower))
            text += [
                say(
                    "With {points} points the sample can be the whole domain, and show them all.",
                    points=formula(points),
                )
            ]
        return ForEverySize(
            known.cls, GROWTH, lower, known.upper, self.m, known.where, account=told(*text)
        )

    def show(self, conclusion: ForEverySize) -> tuple[Block, ...]:
        return conclusion.account()

    @classmethod
    def instances(cls, rng: Random) -> Iterator["ByCount"]:
        yield cls(Proof(Counted(sized_example("parities n=2"), 4, 4)), "m")
        yield from (cls(proof, "m") for proof in small_dimensions())
        yield cls(Proof(Counted(sized_example("x >= a where a in 1..3"), 3, 3)), "m")
        for family in "k-cnf n=n k=2", "conjunctions n=n":
            yield cls(Proof(FamilyCount(sized_example(family))), "m")
