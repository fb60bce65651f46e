"""The number of functions, for every size: by a family's own argument, or from another measure."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from workbench.capacity.count.rules import COUNT
from workbench.capacity.growth_formulas.rules.changes import FewCuts
from workbench.capacity.premises import (
    domain_size,
    for_all_sizes,
    power_of_two,
    require_hypotheses,
    shatters,
    tidied,
)
from workbench.capacity.reading.view import NotApplicable
from workbench.capacity.reasons import Reasoned
from workbench.capacity.sizes.ranges import ZERO, rounded
from workbench.capacity.sizes.statement import ForEverySize, SizedRule, sized_example
from workbench.capacity.statements import GROWTH, VC, told
from workbench.capacity.vc.rules.sized.families import EveryTable
from workbench.classes.families.base import Family
from workbench.classes.families.counts import Tally, counting
from workbench.classes.kinds import SizedClass
from workbench.classes.wording import formula
from workbench.deadline import Deadline
from workbench.document.model import Block, Equation, Paragraph, Strong
from workbench.document.prose import listed, say
from workbench.notation.parser import parse_term
from workbench.notation.tree import Comparison, Name, Term, names, rewrite, substitute
from workbench.proof.kernel import Basis, Proof, require

# With its other sizes this large, and n larger, no family has a special case.
GENERAL = 3


class FamilyCount(SizedRule):
    """The count that classes/families gives at each size, with the sizes left as names."""

    name, basis = "count/family", Basis.DEFINITION
    reason = "The family's descriptions are counted, by an argument that is the same at every size."
    examples = (
        "halfspace dim=d",
        *(f"{name} n=n" for name in ("conjunctions", "disjunctions", "parities", "m-of-n")),
        *(f"{name} n=n" for name in ("boolean-functions", "threshold-functions")),
        *(f"{name} n=n k=k" for name in ("k-cnf", "k-term-dnf", "decision-lists")),
        "decision-trees n=n depth=k",
        *(f"{name} n=n k=1" for name in ("k-cnf", "k-term-dnf", "decision-lists")),
        "decision-trees n=n depth=2",
        "grid-boxes n=n dim=d",
    )

    def bound(self, cls: SizedClass, deadline: Deadline) -> ForEverySize:
        fixed = {size: rounded("floor", term, {}) for size, term in cls.arguments.items()}
        sizes = {size: value or GENERAL for size, value in fixed.items() if size != "n"}
        sizes["n"] = GENERAL + max(sizes.values(), default=1)
        if not cls.build or not isinstance(family := cls.build(sizes), Family):
            raise NotApplicable
        rule = counting(family)
        if rule.distinct and "n" not in names(parse_term(rule.distinct.formula)):
            rule = replace(rule, distinct=None)  # It was worked out for one n only.
        named = {name: parse_term(text) for name, text in rule.definitions.items()}

        def term(tally: Tally) -> Term:
            return substitute(substitute(parse_term(tally.formula), named), cls.arguments)

        def step(title: str, tally: Tally) -> list[Block]:
            return [
                Paragraph((Strong(title), " ", say(tally.reason))),
                Equation(formula(term(tally))),
            ]

        letters = [Comparison("==", Name(s), t) for s, t in cls.arguments.items() if t != Name(s)]
        letters += [
            Comparison("==", Name(n), substitute(t, cls.arguments)) for n, t in named.items()
        ]
        blocks: list[Block] = (
            [Paragraph(("Write ", listed(map(formula, letters)), "."))] if letters else []
        )
        blocks += step("Descriptions.", rule.descriptions) if rule.descriptions else []
        blocks += step("Distinct functions.", rule.distinct) if rule.distinct else []
        most = rule.distinct or rule.descriptions or rule.bound
        assert most
        blocks += step("Regions.", most) if most is rule.bound else []
        lower = term(rule.distinct) if rule.distinct else ZERO
        return ForEverySize(cls, COUNT, lower, term(most), account=told(*blocks))


class EveryLabelling(SizedRule):
    name, basis = "count/every-labelling", Basis.DEFINITION
    reason = "A function is a labelling of the whole domain."
    examples = ("halfspace dim=d", "decision-trees n=n depth=k")

    def bound(self, cls: SizedClass, deadline: Deadline) -> ForEverySize:
        if not (points := domain_size(cls, deadline)):
            raise NotApplicable
        text = say(
            "There are {points} points, and each takes one of two labels.", points=formula(points)
        )
        return ForEverySize(cls, COUNT, upper=power_of_two(points), account=told(text))


@dataclass(frozen=True)
class FromShatteredSet(Reasoned[ForEverySize]):
    name, basis = "count/shattered", Basis.DEFINITION
    reason = "Each labelling of a shattered set needs a function of its own."
    dimension: Proof[ForEverySize]

    def conclude(self, deadline: Deadline) -> ForEverySize:
        known = for_all_sizes(self.dimension, VC)
        require(isinstance(known.cls, SizedClass), "The class has no sizes.")
        require_hypotheses(known)
        return ForEverySize(known.cls, COUNT, power_of_two(known.lower), where=known.where)

    def show(self, conclusion: ForEverySize) -> tuple[Block, ...]:
        return (Paragraph((shatters(self.dimension), self.reason)),)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["FromShatteredSet"]:
        tables = sized_example("boolean-functions n=n")
        return (cls(Proof(rule(tables))) for rule in (FamilyCount, EveryTable))


@dataclass(frozen=True)
class FromGrowth(Reasoned[ForEverySize]):
    """The functions are the labellings of the whole domain."""

    name, basis = "count/growth", Basis.DEFINITION
    reason = "A function is a labelling of the whole domain."
    growth: Proof[ForEverySize]

    def conclude(self, deadline: Deadline) -> ForEverySize:
        known = for_all_sizes(self.growth, GROWTH)
        require(isinstance(known.cls, SizedClass) and not known.where, "Some sizes are left out.")
        points = domain_size(known.cls, deadline)
        if not points or not known.m:
            raise NotApplicable

        lower, upper = (
            end and rewrite(substitute(end, {known.m: points}), tidied)
            for end in (known.lower, known.upper)
        )
        text = say(
            "A function is a labelling of all {points} points, so below, {m} is {points}.",
            points=formula(points),
            m=Name(known.m),
        )
        account = told(text, *self.growth.rule.show(known))
        return ForEverySize(known.cls, COUNT, lower or ZERO, upper, account=account)

    def show(self, conclusion: ForEverySize) -> tuple[Block, ...]:
        return conclusion.account()

    @classmethod
    def instances(cls, rng: Random) -> Iterator["FromGrowth"]:
        for text in "intervals k=k", "interval where x in 1..3", "interval where x, a, b in 1..n":
            yield cls(Proof(FewCuts(sized_example(text), "m")))
