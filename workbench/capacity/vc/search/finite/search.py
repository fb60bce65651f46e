"""Close in on a finite class's VC dimension or growth from both sides, cheap steps first."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, cycle, islice
from random import Random

from workbench.capacity.labellings.evaluation import fractions
from workbench.capacity.labellings.finite import witness
from workbench.capacity.labellings.rules import counted, shattered
from workbench.capacity.race import portion
from workbench.capacity.statements import Capacity
from workbench.capacity.vc.rules.finite.projections import (
    Projections,
    can_project,
    shattered_points,
)
from workbench.capacity.vc.rules.finite.subsets import (
    LARGEST_SEARCHED,
    AllSubsets,
    Columns,
    Search,
    Symmetry,
)
from workbench.capacity.vc.rules.finite.upper import FewPoints
from workbench.capacity.vc.rules.sauer import Sauer
from workbench.capacity.vc.search.finite import arguments
from workbench.capacity.vc.search.finite.building import construction
from workbench.capacity.vc.search.finite.climbing import climb
from workbench.capacity.vc.search.finite.neighbourhoods import around_centres, wander
from workbench.classes.families.base import Family
from workbench.classes.families.counts import counting
from workbench.classes.kinds import MOST_LABELLINGS, FiniteClass, FinitePoint, TooMany, Witness
from workbench.classes.table import Table, tabulate
from workbench.deadline import Deadline
from workbench.errors import TimeUp
from workbench.progress import announce
from workbench.proof.kernel import Proof, Rejected, Rule

Offer = Witness | Rule[Capacity] | Proof[Capacity]
Evidence = Iterator[Proof[Capacity]]

# A witness holds a hypothesis for each of 2^m labellings. Where the largest could not settle the
# dimension anyway, a smaller one is enough. Past that size a rule is preferred, if there is one.
LARGEST_WITNESS = 16
LARGEST_IN_VAIN = 12
MANY_FUNCTIONS = 1_000
FLAGS_IN_A_STEP = 3_000
LEAST_CLIMB = 300_000  # steps
EXHAUSTING_SHARE = 3  # of the work, for each share spent climbing


def dimension_evidence(cls: FiniteClass, deadline: Deadline) -> Evidence:
    """Ever larger shattered sets and ever smaller bounds, until they meet or time is up."""
    with suppress(TimeUp):
        yield from _Dimension(cls, deadline).evidence()


def growth_evidence(cls: FiniteClass, m: int, deadline: Deadline) -> Evidence:
    """The same for the most labellings of m points. Past the domain's size, points repeat."""
    with suppress(TimeUp):
        yield from _Growth(cls, m, deadline).evidence()


class _Pincer(ABC):
    """The best evidence so far on either side."""

    def __init__(self, cls: FiniteClass, deadline: Deadline) -> None:
        self.cls, self.deadline = cls, deadline
        self.lower = 0
        self.points: list[FinitePoint] = []
        self.upper = math.inf

    @abstractmethod
    def worth(self, found: Witness) -> int:
        """The lower bound that it proves."""

    @abstractmethod
    def proved(self, found: Witness) -> Proof[Capacity]: ...

    @property
    def settled(self) -> bool:
        return self.lower == self.upper

    def better(self, offers: Iterable[Offer]) -> Evidence:
        for offer in () if self.settled else offers:
            if not isinstance(offer, Witness):
                proof = offer if isinstance(offer, Proof) else Proof(offer, self.deadline)
                if proof.conclusion.upper < self.upper:
                    self.upper = proof.conclusion.upper
                    yield proof
            elif self.worth(offer) > self.lower:
                self.lower, self.points = self.worth(offer), list(map(fractions, offer.points))
                yield self.proved(offer)
            if self.settled:
                return


class _Tabulated:
    def __init__(self, cls: FiniteClass, table: Table, deadline: Deadline) -> None:
        self.cls, self.table, self.deadline = cls, table, deadline
        self.columns = Columns(table)
        self.rng = Random(0)
        self._has_projected = False

    @cached_property
    def symmetries(self) -> tuple[Symmetry, ...]:
        from workbench.capacity.vc.search.finite.symmetries import symmetries

        return tuple(map(tuple, symmetries(self.table, self.deadline)))

    def exhaust(self, size: int, goal: int) -> Search:
        return (yield from self.columns.exhaust(size, goal, self.symmetries))

    def project(self, climbing: Search, size: int) -> Offer:
        """Climb for a fraction of the time that the projections take, and then take them."""
        flags = math.comb(len(self.table.points), size) << size
        # A climb that has failed once seldom reaches a larger size.
        work = 0 if self._has_projected else LEAST_CLIMB + flags // FLAGS_IN_A_STEP

        def waiting() -> Search:
            yield work
            return None

        if not (numbers := self.race(climbing, waiting())[1]):
            self._has_projected = True
            with suppress(Rejected):
                return Proof(Projections(self.cls, size - 1), self.deadline)
            numbers = shattered_points(self.table, size, self.deadline)
        return self.witness(numbers or [])

    def climb(self, start: Sequence[FinitePoint], size: int, goal: int) -> Search:
        numbers = list(dict.fromkeys(self.table.points.index(tuple(point)) for point in start))
        return climb(self.columns, numbers, size, goal, self.rng)

    def witness(self, numbers: list[int]) -> Witness:
        points = [self.table.points[i] for i in sorted(numbers)]
        return witness(self.cls, points, self.deadline)

    def bound(self, value: int, m: int | None = None) -> AllSubsets:
        return AllSubsets(self.cls, value, self.symmetries, m=m)

    def race(self, climbing: Search, exhausting: Search) -> tuple[Search, list[int] | None]:
        """The search that ends first, and its answer. The other can go on later."""
        lead = 0
        while True:
            self.deadline.check()
            search = climbing if lead >= 0 else exhausting
            try:
                lead += next(search) * (-EXHAUSTING_SHARE if search is climbing else 1)
            except StopIteration as end:
                return search, end.value


class _Dimension(_Pincer):
    def worth(self, found: Witness) -> int:
        return len(found.points) if found.shattered else -1

    def proved(self, found: Witness) -> Proof[Capacity]:
        return shattered(self.cls, found, self.deadline)

    @property
    def reach(self) -> int:
        return int(self.upper) if self.upper <= LARGEST_WITNESS else LARGEST_IN_VAIN

    def evidence(self) -> Evidence:
        yield from self.better(arguments.from_definition(self.cls))
        if isinstance(self.cls, Family):
            rule = construction(self.cls)
            if rule and len(rule.points) > LARGEST_IN_VAIN:
                yield (proof := Proof(rule, self.deadline))
                self.lower = int(proof.conclusion.lower)
        yield from self.better(arguments.from_fewer_attributes(self.cls, self.deadline))
        yield from self.cheap_evidence()
        if self.cls.general and self.lower < self.upper > LARGEST_WITNESS:
            yield from self._from_general()
        if self.settled or self.lower >= MOST_LABELLINGS.bit_length():  # too many for a table
            return
        if table := tabulate(self.cls, self.deadline):
            yield from self.better(arguments.from_table(self.cls, table, self.deadline))
            yield from self.better(self._search(table))
        elif isinstance(self.cls, Family):
            while self.lower == (size := len(self.points)) < self.reach:
                yield from self.better(wander(self.cls, self.points, size + 1, self.deadline))
                if self.lower == size:
                    return

    def _from_general(self) -> Evidence:
        """What is proved for every size of the family, where no set can be written out."""
        from workbench.capacity.vc.search.sized.bounds import bounds_at_one_size

        with suppress(TimeUp):
            for proof in bounds_at_one_size(self.cls, self.upper, portion(self.deadline, 0.2)):
                if proof.conclusion.lower > max(self.lower, LARGEST_WITNESS):
                    self.lower = int(proof.conclusion.lower)
                    yield proof
                yield from self.better([proof])

    def cheap_evidence(self) -> Evidence:
        if isinstance(self.cls, Family):
            if counting(self.cls).distinct:
                yield from self.better(arguments.from_size(self.cls, self.deadline))
            if self.lower < self.reach:
                yield from self.better(around_centres(self.cls, self.reach, self.deadline))
        yield from self.better(arguments.from_size(self.cls, self.deadline))

    def _search(self, table: Table) -> Iterator[Offer]:
        """Climb from below and exhaust from above, where a refutation is quickest."""
        tabulated = _Tabulated(self.cls, table, self.deadline)
        climbing = exhausting = None
        while True:
            announce(f"The VC dimension is from {self.lower} to {self.upper}")
            above, upper = self.lower + 1, int(self.upper)
            climbing = climbing or tabulated.climb(self.points, above, 2**above)
            if len(table.rows) >= MANY_FUNCTIONS and can_project(len(table.points), above):
                yield tabulated.project(climbing, above)
                climbing = exhausting = None
                continue
            exhausting = exhausting or tabulated.exhaust(upper, 2**upper)
            ended, numbers = tabulated.race(climbing, exhausting)
            yield tabulated.bound(upper - 1) if numbers is None else tabulated.witness(numbers)
            climbing, exhausting = (None, exhausting) if ended is climbing else (climbing, None)


class _Growth(_Pincer):
    def __init__(self, cls: FiniteClass, m: int, deadline: Deadline) -> None:
        super().__init__(cls, deadline)
        self.m = m
        self.size = min(m, cls.domain_size)

    def worth(self, found: Witness) -> int:
        return len(found.hypotheses)

    def proved(self, found: Witness) -> Proof[Capacity]:
        return counted(self.cls, found, self.deadline)

    def evidence(self) -> Evidence:
        yield from self.better([FewPoints(self.cls, m=self.m)])
        yield from self.better(self._from_dimension())
        yield from self.better(arguments.from_size(self.cls, self.deadline, self.m))
        if self.settled or self.size > LARGEST_SEARCHED:
            return
        if table := tabulate(self.cls, self.deadline):
            yield from self.better(self._search(table))
        elif isinstance(self.cls, Family) and self.size == self.m:
            yield from self.better(wander(self.cls, self.points, self.m, self.deadline))

    def _from_dimension(self) -> Iterator[Offer]:
        yield self._repeated([next(self.cls.points())])
        dimension = _Dimension(self.cls, self.deadline)
        at_once = dimension.better(arguments.from_definition(self.cls))
        for offer in chain(at_once, dimension.cheap_evidence()):
            if offer.conclusion.upper < self.size:
                yield Sauer(offer, self.m)
            if dimension.lower >= self.size:
                break
        others = (point for point in self.cls.points() if point not in dimension.points)
        points = [*dimension.points, *islice(others, self.size - len(dimension.points))]
        for chosen in filter(None, (dimension.points, points)):
            with suppress(TooMany):
                yield self._repeated(chosen)

    def _repeated(self, points: Sequence[FinitePoint]) -> Witness:
        return witness(self.cls, list(islice(cycle(points), self.m)), self.deadline)

    def _search(self, table: Table) -> Iterator[Offer]:
        tabulated = _Tabulated(self.cls, table, self.deadline)
        while True:
            announce(f"The most labellings is from {self.lower:,} to {self.upper:,}")
            climbing = tabulated.climb(self.points, self.size, self.lower + 1)
            _, numbers = tabulated.race(climbing, tabulated.exhaust(self.size, self.lower + 1))
            if numbers is None:
                yield tabulated.bound(self.lower, self.m)
            else:
                yield self._repeated([table.points[i] for i in sorted(numbers)])
