"""The growth function, from what is known of the VC dimension."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from workbench.capacity.growth_formulas.rules.sums import sauer
from workbench.capacity.labellings.rules import Counted, Shattered, realised
from workbench.capacity.premises import for_all_sizes, require_hypotheses, shatters, whole_part
from workbench.capacity.reasons import Reasoned
from workbench.capacity.rules.linear import FewFeatures, IndependentFunctions
from workbench.capacity.sizes.definitions import require_letter
from workbench.capacity.sizes.ranges import ZERO, folded
from workbench.capacity.sizes.statement import ForEverySize, sized_example
from workbench.capacity.statements import GROWTH, VC
from workbench.capacity.vc.rules.theorems.alternation import SignChanges
from workbench.classes.wording import formula
from workbench.deadline import Deadline
from workbench.document.model import Block, Equation, Paragraph, Text
from workbench.document.prose import say
from workbench.notation.tree import INFINITY, TWO, Name, Operation
from workbench.proof.kernel import Basis, Proof, Rule


@dataclass(frozen=True)
class BySauer(Reasoned[ForEverySize]):
    name, basis = "growth/sauer-sum", Basis.THEOREM
    quotes, citation = "Sauer's lemma", "Sauer, 1972"
    dimension: Proof[Any]
    m: str

    def conclude(self, deadline: Deadline) -> ForEverySize:
        known = for_all_sizes(self.dimension, VC)
        m = require_letter(known.cls, self.m)
        most = sauer(m, whole_part(known.upper)) if known.upper else Operation("^", TWO, m)
        return ForEverySize(known.cls, GROWTH, ZERO, most, self.m, known.where)

    def explain(self, conclusion: ForEverySize) -> Text:
        if for_all_sizes(self.dimension, VC).upper is None:
            return "Each point takes one of two labels."
        return "The VC dimension limits the labellings of any larger set."

    def show(self, conclusion: ForEverySize) -> tuple[Block, ...]:
        most = for_all_sizes(self.dimension, VC).upper
        if most is None or conclusion.upper is None:
            return (Paragraph(self.explain(conclusion)),)
        text = say(
            "The VC dimension is at most {most}, as `vc` shows. By Sauer's lemma, {m} points have "
            "no more labellings than they have subsets of at most that size:",
            most=formula(most),
            m=Name(self.m),
        )
        return Paragraph(text), Equation(formula(conclusion.upper))

    @classmethod
    def instances(cls, rng: Random) -> Iterator["BySauer"]:
        return (cls(proof, m) for proof in small_dimensions() for m in "am")


@dataclass(frozen=True)
class ByShattering(Reasoned[ForEverySize]):
    name, basis = "growth/shattered", Basis.DEFINITION
    reason = "A shattered set has every labelling."
    dimension: Proof[Any]
    m: str

    def conclude(self, deadline: Deadline) -> ForEverySize:
        known = for_all_sizes(self.dimension, VC)
        m = require_letter(known.cls, self.m)
        require_hypotheses(known)
        size = m if known.lower == INFINITY else folded("min", m, known.lower)
        return ForEverySize(known.cls, GROWTH, Operation("^", TWO, size), None, self.m, known.where)

    def show(self, conclusion: ForEverySize) -> tuple[Block, ...]:
        return (Paragraph((shatters(self.dimension), "Any of those have every labelling.")),)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["ByShattering"]:
        return (cls(proof, "m") for proof in small_dimensions())


def small_dimensions() -> Iterator[Proof[Any]]:
    """For the rules' own instances. The first is of another measure."""
    pair, polynomials = realised("interval", "1; 2"), sized_example("polynomials degree=d")
    rules: list[Rule[Any]] = [
        Counted(pair, 2),
        Shattered(pair),
        SignChanges(pair.conclusion.cls, "whole"),
        FewFeatures(polynomials),
        IndependentFunctions(polynomials),
    ]
    return map(Proof, rules)
