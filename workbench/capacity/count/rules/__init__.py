"""Proofs of how many distinct functions a class has. Those in this file are for one size.

sized     for every size, by a family's own argument or from another measure
distinct  by counting choices of parameters, which `probes` tells apart
growth    what the count says of the growth function
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from workbench.capacity.counts import sauer
from workbench.capacity.labellings.rules import Labellings, NoOthers, Realised, on_grid, shattered
from workbench.capacity.statements import VC, Capacity, ClassRule
from workbench.classes.counting.count import count_class
from workbench.classes.finite_formula import choices
from workbench.classes.kinds import FormulaClass, HypothesisClass, Point, Witness
from workbench.classes.reading import read_class
from workbench.deadline import Deadline
from workbench.document.model import Text
from workbench.errors import InputError
from workbench.notation.tree import Number
from workbench.proof.kernel import Basis, Proof, Rejected, Rule, require

COUNT = "number of distinct functions"
LARGEST = 10**4000  # Python writes out no longer numbers.
MOST_CENSUS_POINTS = 200


@dataclass(frozen=True)
class Counted(ClassRule[Capacity]):
    """The count by a family's formula, or by listing. Listing is needed only for a lower bound."""

    name, basis = "count/counted", Basis.ARITHMETIC
    reason = "The functions were counted, as `count` shows."
    least: int
    most: int | None

    def check(self, deadline: Deadline) -> Capacity:
        limit = deadline.within(None)
        if not self.least:
            limit.cancel()
        try:
            count = count_class(self.cls, limit)
        except InputError as error:
            raise Rejected(str(error)) from None
        deadline.check()
        value = count.value or LARGEST + 1
        require(self.least <= (value if count.exact else 0), "There may be fewer functions.")
        require(self.most is None or value <= self.most <= LARGEST, "There may be more.")
        return Capacity(self.cls, COUNT, self.least, self.most or math.inf)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Counted"]:
        rays = read_class("x >= a", where="x in 1..3 and a in 1..6")
        for counted in read_class("interval"), read_class("k-term-dnf n=2 k=2"), rays:
            yield from (
                cls(counted, *ends) for ends in [(0, 3), (17, 100), (6, 6), (16, 16), (4, 4)]
            )


@dataclass(frozen=True)
class ByCensus(Rule[Capacity]):
    """On a finite domain, a function is a labelling of all the points."""

    name, basis = "count/census", Basis.DEFINITION
    labellings: Proof[Labellings]

    def conclude(self, deadline: Deadline) -> Capacity:
        known = whole_census(self.labellings)
        return Capacity(known.cls, COUNT, len(known.realised), len(known.realised))

    def explain(self, conclusion: Capacity) -> Text:
        points = len(self.labellings.conclusion.points)
        return f"The solver decided which labellings of all {points:,} points occur."

    @classmethod
    def instances(cls, rng: Random) -> Iterator["ByCensus"]:
        rays = read_class("threshold", where="x in 1..3")
        some, every = (Proof(Realised(rays, on_grid(rays, each))) for each in ("1; 2", "1; 2; 3"))
        yield from map(cls, [Proof(NoOthers(some)), some, every, Proof(NoOthers(every))])


@dataclass(frozen=True)
class ByDimension(Rule[Capacity]):
    """Sauer's lemma, on the whole of a finite domain."""

    name, basis = "count/sauer", Basis.THEOREM
    quotes, citation = "Sauer's lemma", "Sauer, 1972"
    dimension: Proof[Capacity]

    def conclude(self, deadline: Deadline) -> Capacity:
        known = self.dimension.of(Capacity)
        require(known.measure == VC and known.upper < 1000, "No small VC dimension is proved.")
        return Capacity(known.cls, COUNT, upper=sauer(known.upper, _domain_size(known.cls)))

    def explain(self, conclusion: Capacity) -> Text:
        most, points = self.dimension.conclusion.upper, _domain_size(conclusion.cls)
        return (
            f"The VC dimension is proved to be at most {most}. By Sauer's lemma the {points:,} "
            f"points have no more labellings than they have subsets of at most {most}."
        )

    @classmethod
    def instances(cls, rng: Random) -> Iterator["ByDimension"]:
        from workbench.capacity.vc.rules.theorems.alternation import SignChanges

        for where in None, "x in 1..3":
            yield cls(Proof(SignChanges(read_class("threshold", where=where), "whole")))
        rays = read_class("x >= a", where="x in 1..3 and a in 1..4")
        yield from (
            cls(Proof(Counted(rays, 0, 4))),
            cls(shattered(rays, Witness((), {}), Deadline())),
        )


def _domain_size(cls: HypothesisClass) -> int:
    domain = choices(cls, cls.inputs, cls.input_domain) if isinstance(cls, FormulaClass) else None
    if domain is None:
        raise Rejected("The domain is not a list of points.")
    return domain.size


def small_domain(cls: HypothesisClass) -> tuple[Point, ...] | None:
    """All the points, if they are few enough for the solver to find every labelling of them."""
    domain = choices(cls, cls.inputs, cls.input_domain) if isinstance(cls, FormulaClass) else None
    if domain is None or domain.size > MOST_CENSUS_POINTS:
        return None
    return tuple(tuple(map(Number, domain[i].values())) for i in range(domain.size))


def whole_census(proof: Proof[Labellings]) -> Labellings:
    known = proof.of(Labellings)
    is_whole = known.is_complete and known.points == small_domain(known.cls)
    require(is_whole, "The labellings of the whole domain are not all known.")
    return known
