"""Putting bounds together, at one size or for every size, and taking a general one at one size."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from workbench.algebra.terms import number
from workbench.capacity.labellings.rules import Counted, Realised, on_grid
from workbench.capacity.reasons import Reasoned
from workbench.capacity.rules.linear import FewFeatures, IndependentFunctions
from workbench.capacity.sizes.ranges import ONE, ZERO, at_least, equal, is_met, rounded
from workbench.capacity.sizes.statement import (
    ForEverySize,
    Sizes,
    always,
    sized_example,
    sizes_text,
)
from workbench.capacity.statements import Capacity
from workbench.deadline import Deadline
from workbench.document.model import Block, Paragraph, Text
from workbench.errors import InputError
from workbench.notation.parser import parse_term
from workbench.notation.tree import TWO, Call, Formula, Name, Term, joined, names
from workbench.proof.holds import Holds
from workbench.proof.kernel import Basis, Proof, Rejected, Rule, require
from workbench.solver.answers import TooComplex


@dataclass(frozen=True)
class Between(Reasoned[Capacity]):
    """The best lower bound and the best upper bound, among bounds on one quantity."""

    name, basis = "capacity/between", Basis.ARITHMETIC
    reason = "These bounds are put together."
    parts: tuple[Proof[Capacity], ...]

    def conclude(self, deadline: Deadline) -> Capacity:
        require(self.parts, "There is no bound.")
        first, *_ = bounds = [part.of(Capacity) for part in self.parts]
        for bound in bounds:
            is_same = (bound.measure, bound.m) == (first.measure, first.m)
            require(is_same and bound.is_about(first.cls), "The bounds are on different things.")
        lower, upper = max(b.lower for b in bounds), min(b.upper for b in bounds)
        return Capacity(first.cls, first.measure, lower, upper, first.m)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Between"]:
        spaces = sized_example("halfspace dim=d")
        general = Proof(IndependentFunctions(spaces)), Proof(FewFeatures(spaces))
        line, plane = (tuple(Proof(AtSize(each, {"d": d})) for each in general) for d in (1, 2))
        own = line[0].conclusion.cls
        growth = Proof(Counted(Proof(Realised(own, on_grid(own, "-1; 1"))), 2))
        for parts in (), (plane[0], line[1]), (growth, line[1]), line, plane:
            yield cls(parts)


@dataclass(frozen=True)
class Together(Reasoned[ForEverySize]):
    """Bounds that, at each size, are no stronger than one that is proved.

    At a few `places`, the proof may instead be one of `cases`, each about that size alone.
    """

    name, basis = "sizes/together", Basis.SOLVER
    reason = "These bounds are put together."
    parts: tuple[Proof[ForEverySize], ...]
    lower: Term
    upper: Term | None
    where: tuple[Formula, ...] = ()
    places: tuple[Sizes, ...] = ()
    cases: tuple[Proof[Capacity], ...] = ()
    comparisons: tuple[Proof[Holds], ...] = ()  # that the solver could not make by itself

    def conclude(self, deadline: Deadline) -> ForEverySize:
        require(self.parts and len(self.places) == len(self.cases), "A premise is missing.")
        first, *_ = parts = [part.of(ForEverySize) for part in self.parts]
        for part in parts:
            is_same = (part.measure, part.m) == (first.measure, first.m)
            require(is_same and part.is_about(first.cls), "The bounds are on different things.")
            require(set(part.where) <= set(self.where), "A bound is for fewer sizes.")
        own = ForEverySize(first.cls, first.measure, self.lower, self.upper, first.m, self.where)
        for node in filter(None, (self.lower, self.upper, *self.where)):
            require(set(names(node)) <= {*own.sizes, "e", "pi"}, "A name is not a size.")
        for sizes, case in zip(self.places, self.cases, strict=True):
            _require_case(own, sizes, case.of(Capacity))
        known = [own.given.use(each) for each in self.comparisons]
        ends = [(part.lower, part.upper) for part in parts]
        goals = [goal for goal in implied(self.lower, self.upper, ends) if not {*goal} & {*known}]
        if not goals:
            return own
        elsewhere = [
            joined("and", (equal(Name(s), number(own[s])) for s in own)) for own in self.places
        ]
        follows = joined("and", (joined("or", goal) for goal in goals))
        try:
            meaning = "At no size are the stated bounds stronger than those proved."
            query = always(own, joined("or", (follows, *elsewhere)), meaning, deadline)
        except TooComplex:
            raise Rejected("The solver cannot compare these formulas.") from None
        return replace(own, queries=(query,))

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Together"]:
        own = sized_example("polynomials degree=d")
        parts = Proof(IndependentFunctions(own)), Proof(FewFeatures(own))
        other = Proof(FewFeatures(sized_example("w·x > 0 dim=d")))
        two, wrong = (Proof(AtSize(parts[0], {"d": d})) for d in (1, 2))
        exact = Proof(Between((two, Proof(AtSize(parts[1], {"d": 1})))))
        narrow = Proof(cls(parts, parse_term("3"), None, (at_least(Name("d"), TWO),)))
        yield from (cls(each, ZERO, parse_term("d")) for each in ((), (parts[0], other)))
        elsewhere = Proof(
            AtSize(Proof(IndependentFunctions(sized_example("halfspace dim=d"))), {"d": 2})
        )
        yield cls(parts, parse_term("max(3, d + 1)"), None, (), ({"d": 1},), (elsewhere,))
        yield cls((parts[1],), ONE, None)
        yield cls((narrow,), parse_term("3"), None)
        yield cls(parts, ZERO, None, (at_least(Name("k"), TWO),))
        for sizes, case in ({"d": 1}, wrong), ({"d": 0}, two), ({}, two), ({"d": 1}, exact):
            for lower, upper in (
                ("max(3, d + 1)", "9*d"),
                ("1", "2*d - 1"),
                ("1/(d - 1)", "9*d"),
                ("d", "2*d"),
            ):
                yield cls(parts, parse_term(lower), parse_term(upper), (), (sizes,), (case,))
        for lower, upper in ("d + 2", "9*d"), ("1", "d"), ("d", "2*d"), ("d + 1", "d + 1"):
            yield cls(parts, parse_term(lower), parse_term(upper))


def implied(
    lower: Term, upper: Term | None, proved: Sequence[tuple[Term, Term | None]]
) -> list[list[Formula]]:
    """For each side that is not plainly proved, formulas of which one is enough."""
    goals = []
    if lower != ZERO and all(lower != low for low, _ in proved):
        goals.append([at_least(low, lower) for low, _ in proved])
    if upper is not None and all(upper != high for _, high in proved):
        ends = [high for _, high in proved if high is not None]
        goals.append(
            [at_least(upper, end) for high in ends for end in (high, Call("floor", (high,)))]
        )
    return goals


def _require_case(own: ForEverySize, sizes: Sizes, case: Capacity) -> None:
    is_same = (case.measure, case.m) == (own.measure, own.m and sizes.get(own.m))
    require(is_same and case.is_about(_class_at(own, sizes)), "A case is about something else.")
    lower, upper = (
        rounded("ceil", own.lower, sizes),
        own.upper and rounded("floor", own.upper, sizes),
    )
    require(lower is not None and lower <= case.lower, "A case does not reach the lower bound.")
    require(
        own.upper is None or (isinstance(upper, int) and case.upper <= upper),
        "A case does not keep to the upper bound.",
    )


def _class_at(known: ForEverySize, sizes: Sizes) -> Any:
    require(sizes.keys() == set(known.sizes), "Each size needs a value.")
    require(all(is_met(fact, sizes) for fact in known.given.facts), "These sizes are not allowed.")
    try:
        return known.class_at(sizes)
    except InputError as error:
        raise Rejected(str(error)) from None


@dataclass(frozen=True)
class AtSize(Rule[Capacity]):
    """What holds at every size holds at this one."""

    name, basis = "sizes/at", Basis.ARITHMETIC
    general: Proof[ForEverySize]
    sizes: Sizes

    def conclude(self, deadline: Deadline) -> Capacity:
        known = self.general.of(ForEverySize)
        cls = _class_at(known, self.sizes)
        lower = rounded("ceil", known.lower, self.sizes)
        upper = rounded("floor", known.upper, self.sizes) if known.upper else math.inf
        if lower is None or upper is None:
            raise Rejected("A bound has no value at these sizes.")
        m = self.sizes[known.m] if known.m else None
        return Capacity(cls, known.measure, max(lower, 0), upper, m)

    def explain(self, conclusion: Capacity) -> Text:
        return "Here ", sizes_text(self.sizes), "."

    def show(self, conclusion: Capacity) -> tuple[Block, ...]:
        known = self.general.conclusion
        opening = "This argument works ", known.scope(), ". ", self.explain(conclusion)
        return Paragraph(opening), *self.general.rule.show(known)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["AtSize"]:
        for rule in FewFeatures, IndependentFunctions:
            general = Proof(rule(sized_example("halfspace dim=d where d <= 2")))
            yield from (cls(general, sizes) for sizes in ({}, {"d": 0}, {"d": 3}, {"d": 2}))
