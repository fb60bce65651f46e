"""What follows by algebra from facts about classes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from workbench.capacity.abstract.expressions import counts
from workbench.capacity.abstract.letters import Letters
from workbench.capacity.abstract.rules.facts import FiniteClass, MorePoints, ShatteredTree, Subclass
from workbench.capacity.abstract.rules.statement import (
    Fact,
    ForAnyClasses,
    filled,
    may_be_infinite,
    needing_two_labels,
)
from workbench.capacity.reasons import Reasoned
from workbench.deadline import Deadline
from workbench.inequalities.implication.prover import follows
from workbench.inequalities.proving.rules.logic import Algebra
from workbench.notation.tree import Call, Comparison, Formula, Name, conjuncts
from workbench.proof.holds import Given, Holds
from workbench.proof.kernel import Basis, Proof, Rejected, require


def in_letters(
    formula: Formula, given: Given, facts: Sequence[ForAnyClasses]
) -> tuple[Letters, Holds]:
    """What is left for the inequality prover to show."""
    known = [fact.formula for fact in facts]
    letters = Letters(formula, *given.facts, *known)
    return letters, Holds(letters.put_in(formula), letters.given(given, *known))


def applies(fact: ForAnyClasses, given: Given, deadline: Deadline) -> bool:
    """Whether the fact's own conditions are met."""
    letters = Letters(*given.facts, *fact.given.facts)
    known, wanted = letters.given(given), map(letters.put_in, fact.given.facts)
    return fact.given.whole <= given.whole and all(follows(x, known, deadline) for x in wanted)


def shown_finite(assumed: Iterable[Call], facts: Sequence[ForAnyClasses]) -> frozenset[Call]:
    """Those quantities, and all that the facts then bound."""
    finite = frozenset(assumed)
    for _ in facts:
        finite |= may_be_infinite(*(fact.formula for fact in facts if fact.finite <= finite))
    return finite


@dataclass(frozen=True)
class Consequence(Reasoned[ForAnyClasses]):
    """Algebra is about real numbers, so every quantity that it uses must be known to be finite."""

    name, basis = "abstract/consequence", Basis.DEFINITION
    reason = "by algebra"
    formula: Formula
    given: Given
    facts: tuple[Proof[ForAnyClasses], ...]
    algebra: Proof[Holds]

    def conclude(self, deadline: Deadline) -> ForAnyClasses:
        facts = [fact.of(ForAnyClasses) for fact in self.facts]
        binary = needing_two_labels(self.formula, *self.given.facts)
        require(all(applies(x, self.given, deadline) for x in facts), "A condition is not met.")
        wanted = in_letters(self.formula, self.given, facts)[1]
        require(wanted.given.use(self.algebra) == wanted.formula, "The algebra shows another line.")
        return ForAnyClasses(
            self.formula,
            self.given,
            tuple(dict.fromkeys(pair for fact in facts for pair in fact.inclusions)),
            binary.union(*(fact.binary for fact in facts)),
            self._assumed_finite(facts),
        )

    def _assumed_finite(self, facts: Sequence[ForAnyClasses]) -> frozenset[Call]:
        """The quantities of the conditions and of the larger side, if that is enough."""
        claim, stated = self.formula, may_be_infinite(*self.given.facts)
        links = [link for link in conjuncts(claim) if isinstance(link, Comparison)]
        larger = [link.left if ">" in link.relation else link.right for link in links]
        used = may_be_infinite(claim, *(x for f in facts for x in (f.formula, *f.given.facts)))
        for nodes in larger[-1:], larger, [claim]:
            assumed = stated | may_be_infinite(*nodes)
            if used <= shown_finite(assumed, facts):
                return assumed
        raise Rejected("It uses a quantity that may be infinite.")

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Consequence"]:
        dimension, inside = filled("VC(F)"), ((Name("F"), Name("G")),)
        wider = MorePoints(filled("growth(F, m)"), filled("1"))
        chain: list[Fact] = [ShatteredTree(dimension), FiniteClass(filled("Ldim(F)"))]
        cases: list[tuple[str, list[Fact], list[str]]] = [
            ("VC(F) <= log2(size(F)) + 1", [FiniteClass(dimension)], []),
            ("VC(F) >= 0", chain, []),
            ("VC(F) <= log2(size(F))", chain, []),
            ("VC(F) < 3", [Subclass(dimension, Name("G"), inside)], ["VC(G) <= 2"]),
            ("growth(F, m) <= growth(F, 1)", [wider], ["m >= 0", "m <= 1"]),
            ("growth(F, m) <= growth(F, 1)", [wider], ["m >= 0"]),
        ]
        for text, rules, supposed in cases:
            formula, facts = filled(text), tuple(Proof(rule) for rule in rules)
            given = Given(tuple(map(filled, supposed)), frozenset("m" * any(counts(formula))))
            wanted = in_letters(formula, given, [fact.conclusion for fact in facts])[1]
            algebra = Proof(Algebra(wanted.formula, wanted.given))
            yield cls(formula, given, facts, algebra)
            yield cls(formula, given, (), algebra)
            loose = in_letters(formula, Given(given.facts), [x.conclusion for x in facts])[1]
            yield cls(
                formula, Given(given.facts), facts, Proof(Algebra(loose.formula, loose.given))
            )
            yield cls(filled("VC(F) < 1"), given, facts, algebra)
