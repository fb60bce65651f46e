"""A proved bound, in the form that the user claimed."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from random import Random
from typing import Any

from workbench.algebra.terms import ONE, ZERO
from workbench.capacity.abstract.letters import Letters
from workbench.capacity.rademacher import sets
from workbench.capacity.rademacher.rules.calculus import Bounded, Itself
from workbench.capacity.rademacher.rules.laws import Contraction, Scale
from workbench.capacity.reasons import Reasoned
from workbench.deadline import Deadline
from workbench.errors import InputError
from workbench.inequalities.proving.rules.logic import Algebra
from workbench.notation.indices import free_subscripts, with_indices
from workbench.notation.parser import parse
from workbench.notation.tree import INFINITY, Comparison, Formula, Name, Quantifier, Term
from workbench.proof.holds import Given, Holds
from workbench.proof.kernel import Basis, Proof, Rejected, require


def left_to_show(known: Bounded, bound: Term, is_equal: bool) -> Holds:
    """How the two bounds compare, with a letter for each Rad(...), for the inequality prover."""
    sizes = [*sets.sizes(known.members), ("m", True)]
    facts: list[Formula] = [
        Comparison(">=", Name(name), ONE) if is_whole else Comparison(">", Name(name), ZERO)
        for name, is_whole in sizes
    ]
    claim: Formula = Comparison("==" if is_equal else "<=", known.bound, bound)
    letters = Letters(claim, *facts)
    claim, *facts = with_indices(letters.put_in(claim), *facts)
    for place, fact in enumerate(facts):
        if free_subscripts(fact) == {sets.LAYER}:  # B_j is the radius of each layer.
            facts[place] = Quantifier("all", fact, sets.LAYER, ONE, INFINITY)
    whole = frozenset(name for name, is_whole in sizes if is_whole)
    return Holds(claim, letters.given(Given(tuple(facts), whole)))


@dataclass(frozen=True)
class Restated(Reasoned[Bounded]):
    """Another bound, which the inequality prover has shown to be the same or larger."""

    name, basis = "rademacher/restated", Basis.DEFINITION
    reason = "by algebra"
    known: Proof[Bounded]
    bound: Term
    is_equal: bool
    algebra: Proof[Holds]

    def conclude(self, deadline: Deadline) -> Bounded:
        known = self.known.of(Bounded)
        try:
            sets.require_number(self.bound, complexities=True)
        except InputError as error:
            raise Rejected(str(error)) from None
        require(known.is_equal or not self.is_equal, "The premise is only an upper bound.")
        wanted = left_to_show(known, self.bound, self.is_equal)
        require(wanted.given.use(self.algebra) == wanted.formula, "The algebra shows another line.")
        return replace(known, bound=self.bound, is_equal=self.is_equal)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Restated"]:
        start = (Proof(Itself(Name("F"))),)
        texts = (
            "Rad(F)*abs(c)",
            "(abs(c) + 1)*Rad(F)",
            "c*Rad(F)",
            "Rad(G)*abs(c)",
            "abs(c)*Rad(F) + G^2",
        )
        bounds: list[Any] = list(map(parse, texts))
        for law, text in (Scale, "c*F"), (Contraction, "lip(F, c)"):
            known = Proof(law(parse(text), start))  # type: ignore[arg-type]
            for bound, is_equal in product(bounds, (False, True)):
                wanted = left_to_show(known.conclusion, bound, is_equal)
                with suppress(Rejected):
                    algebra = Proof(Algebra(wanted.formula, wanted.given))
                    yield from (cls(known, each, is_equal, algebra) for each in (bound, bounds[2]))
