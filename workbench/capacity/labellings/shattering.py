"""Which labellings of given points a class realises, and what rules out one that it does not."""

import contextlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import TypeVar

from workbench.capacity.evidence import Census, to_bits
from workbench.capacity.labellings.dependence import Dependence, hulls_meet
from workbench.capacity.labellings.evaluation import in_domain, is_constant
from workbench.capacity.labellings.finite import census as finite_census
from workbench.capacity.labellings.realising import WORTH_A_ROUND, Realiser, realiser
from workbench.capacity.labellings.rules import (
    Impossible,
    Labellings,
    NoOtherCones,
    NoOthers,
    Realised,
)
from workbench.capacity.labellings.tidying import tidied
from workbench.capacity.race import portion
from workbench.classes.bitmasks import hitting_set, mask_of, members
from workbench.classes.finite_formula import finite_view
from workbench.classes.kinds import (
    FiniteClass,
    FormulaClass,
    Hypothesis,
    HypothesisClass,
    Labelling,
    Point,
    Witness,
)
from workbench.deadline import Deadline
from workbench.errors import InputError, TimeUp
from workbench.notation.printing import to_text
from workbench.progress import announce
from workbench.proof.kernel import Contradicted, Proof, Rejected
from workbench.solver.answers import Answer
from workbench.solver.queries import satisfy

MAX_POINTS = 200
MAX_LABELLED_POINTS = 2_000
MAX_REALISED = 200_000
MISSING_SHOWN = 64
MAX_EXPLAINED = 12
MOST_FOR_SOLVER = 8
# The rules take about as long as the search, so past this many labels they wait for --save.
MOST_CHECKED, CHECK_SECONDS = 100_000, 3.0
FIRST_PATIENCE = 1.0
MOST_FOR_SMALLEST, TRIES_FOR_SMALLEST = 60, 10


@dataclass(frozen=True)
class Shattering:
    cls: HypothesisClass
    census: Census
    example: "Separation | None" = None  # What rules out the first labelling that is missing.
    checked: bool = False  # whether the rules have confirmed it

    @property
    def points(self) -> tuple[Point, ...]:
        return self.census.witness.points

    @property
    def realised(self) -> int:
        return len(self.census.witness.hypotheses)

    @property
    def impossible(self) -> int:
        return 2 ** len(self.points) - self.realised - self.census.undecided

    @property
    def shattered(self) -> bool | None:
        return False if self.impossible else None if self.census.undecided else True

    def proof(self, deadline: Deadline) -> Proof[Labellings]:
        """Of the exact count if that is known, and otherwise of whether they are shattered."""
        if self.census.undecided and self.census.missing:
            labels = to_bits(self.census.missing[0], len(self.points))
            return Proof(Impossible(self.cls, self.points, labels), deadline)
        found = Proof(Realised(self.cls, self.census.witness), deadline)
        if self.census.undecided:
            return found
        # The solver shares nothing with the search, but is slow on many points.
        with contextlib.suppress(Rejected):
            if len(self.points) > MOST_FOR_SOLVER:
                return Proof(NoOtherCones(found), deadline)
        return Proof(NoOthers(found), deadline)


@dataclass(frozen=True)
class Separation:
    """One labelling. It has a hypothesis, or a conflict, or was not decided."""

    cls: HypothesisClass
    points: tuple[Point, ...]
    labelling: Labelling
    hypothesis: Hypothesis | None = None
    conflict: tuple[int, ...] = ()  # places of points whose labels no hypothesis gives
    is_smallest: bool = False
    hulls: Dependence | None = None  # For half-spaces, on the points of the conflict.
    checked: bool = False

    def proof(self, deadline: Deadline) -> Proof[Labellings]:
        if self.conflict:
            bits = enumerate(to_bits(self.labelling, len(self.points)))
            labels = "".join(bit if place in self.conflict else "?" for place, bit in bits)
            return Proof(Impossible(self.cls, self.points, labels), deadline)
        found = {} if self.hypothesis is None else {self.labelling: self.hypothesis}
        return Proof(Realised(self.cls, Witness(self.points, found)), deadline)


Found = TypeVar("Found", Shattering, Separation)


def shatter_points(cls: HypothesisClass, points: Sequence[Point], deadline: Deadline) -> Shattering:
    searched = searchable(cls, points, MAX_POINTS, deadline)
    found = census(searched, points, deadline)
    witness = tidied(searched, found.witness, deadline)
    example = None
    if found.missing and len(points) <= MAX_EXPLAINED and not deadline.expired:
        labels = [bool(found.missing[0] >> i & 1) for i in range(len(points))]
        example = separate(cls, points, labels, deadline.within(FIRST_PATIENCE))
    result = Shattering(cls, Census(witness, found.undecided, found.missing), example)
    if result.realised * len(points) > MOST_CHECKED:
        return result
    unknown = Census(Witness(tuple(points), {}), 2 ** len(points))
    return _checked(result, deadline) or Shattering(cls, unknown)


def _checked(found: Found, deadline: Deadline) -> Found | None:
    """None if a rule shows that the search was wrong."""
    try:
        with (limit := deadline.within(CHECK_SECONDS)).enforced():
            found.proof(limit)
    except Contradicted:
        return None
    except (Rejected, TimeUp, KeyboardInterrupt):
        return found
    return replace(found, checked=True)


def census(
    cls: HypothesisClass,
    points: Sequence[Point],
    deadline: Deadline,
    guesses: Iterable[Hypothesis] = (),
) -> Census:
    """The candidates are the cones of an arrangement, if the class has one.

    Otherwise it extends only those labellings of the first points that exist.
    """
    if isinstance(cls, FiniteClass):
        return finite_census(cls, tuple(points), deadline)
    size, walk = len(points), None
    with (
        contextlib.suppress(TimeUp, KeyboardInterrupt),
        deadline.enforced(),
        realiser(cls, points, deadline) as search,
    ):
        walk = _Walk(search)
        for guess in guesses:
            search.record(guess)
        candidates = search.candidates(MAX_REALISED)
        branches = [(0, 0)] if candidates is None else walk.only(candidates)
        if candidates is None or WORTH_A_ROUND < len(branches) < MAX_REALISED - len(search.found):
            search.sample()
        stuck = walk.extend(branches, FIRST_PATIENCE)
        # Hard labellings wait until the easy ones are done, then share the time that is left.
        walk.extend(stuck, min(deadline.remaining() / max(len(stuck), 1), 30 * FIRST_PATIENCE))
    if walk is None:
        return Census(Witness(tuple(points), {}), 2**size)
    witness = walk.search.witness()
    return Census(
        witness, 2**size - len(witness.hypotheses) - walk.impossible, tuple(sorted(walk.missing))
    )


class _Walk:
    """A branch is (depth, labels): the labellings that begin with those labels."""

    def __init__(self, search: Realiser) -> None:
        self.search, self.size = search, len(search.points)
        self.impossible = 0
        self.missing: list[Labelling] = []
        # By last point, then by set of points: labels that are known to conflict.
        self._conflicts: list[dict[int, set[Labelling]]] = [{} for _ in range(self.size + 1)]

    def only(self, candidates: Collection[Labelling]) -> list[tuple[int, Labelling]]:
        """Rule out every other labelling. Returns the branches that are still to be decided."""
        self.impossible = 2**self.size - len(candidates)
        others = (each for each in range(2**self.size) if each not in candidates)
        self.missing = list(islice(others, MISSING_SHOWN))
        return [(self.size, each) for each in candidates if each not in self.search.found]

    def extend(
        self, branches: list[tuple[int, Labelling]], patience: float
    ) -> list[tuple[int, Labelling]]:
        """Returns the branches that could not be decided."""
        found, stuck = self.search.found, []
        stack = [
            (
                depth,
                labels,
                [k for k in found if k % 2**depth == labels] if depth < self.size else [],
            )
            for depth, labels in branches
        ]
        while stack and len(found) < MAX_REALISED:
            depth, labels, known = stack.pop()
            if not known:
                answer, known = self._decide(depth, labels, patience)
                if answer is Answer.UNKNOWN:
                    stuck.append((depth, labels))
            for bit in (1, 0) if known and depth < self.size else ():
                stack.append(
                    (depth + 1, labels | bit << depth, [k for k in known if k >> depth & 1 == bit])
                )
        return stuck

    def _decide(
        self, depth: int, labels: Labelling, patience: float
    ) -> tuple[Answer, list[Labelling]]:
        conflicts = self._conflicts[depth]
        if not any(labels & mask in seen for mask, seen in conflicts.items()):
            fit = self.search.realise(labels, 2**depth - 1, max(patience, 0.01))
            if fit.answer is not Answer.UNSAT:
                announce("Labellings found", len(self.search.found))
                return fit.answer, [fit.mask] if fit.answer is Answer.SAT else []
            conflicts.setdefault(fit.mask, set()).add(labels & fit.mask)
        ruled_out = 2 ** (self.size - depth)
        self.impossible += ruled_out
        self.missing += (
            labels | rest << depth
            for rest in range(min(ruled_out, MISSING_SHOWN - len(self.missing)))
        )
        return Answer.UNSAT, []


def separate(
    cls: HypothesisClass, points: Sequence[Point], labels: Sequence[bool], deadline: Deadline
) -> Separation:
    if len(labels) != len(points):
        raise InputError(f"There are {len(points)} points but {len(labels)} labels: give one each.")
    searched = searchable(cls, points, MAX_LABELLED_POINTS, deadline)
    found = asked = Separation(cls, tuple(points), mask_of(labels))
    with contextlib.suppress(TimeUp, KeyboardInterrupt), deadline.enforced():
        for better in _separations(searched, asked, deadline):
            found = better
    return asked if found is asked else _checked(found, deadline) or asked


def _separations(
    searched: HypothesisClass, asked: Separation, deadline: Deadline
) -> Iterator[Separation]:
    """Each says more than the last."""
    points, labelling = asked.points, asked.labelling
    with realiser(searched, points, deadline) as search:
        fit = search.realise(labelling)
        if fit.answer is Answer.SAT:
            yield replace(asked, hypothesis=search.found[labelling])
            witness = Witness(points, {labelling: search.found[labelling]})
            witness = tidied(searched, witness, portion(deadline, 1 / 2))
            yield replace(asked, hypothesis=witness.hypotheses[labelling])
        if fit.answer is not Answer.UNSAT:
            return
        for conflict, is_smallest in _conflicts(search, labelling, fit.mask):
            yield (found := replace(asked, conflict=(*members(conflict),), is_smallest=is_smallest))
    if isinstance(searched, FormulaClass):
        own = mask_of(labelling >> i & 1 for i in found.conflict)
        chosen = [points[i] for i in found.conflict]
        yield replace(found, hulls=hulls_meet(searched, chosen, own, deadline))


def _conflicts(search: Realiser, labelling: Labelling, conflict: int) -> Iterator[tuple[int, bool]]:
    """Ever smaller sets of points whose labels conflict, and whether each is a smallest."""
    yield conflict, False
    for i in members(conflict):
        if conflict >> i & 1:
            fit = search.realise(labelling, conflict ^ 1 << i)
            conflict = fit.mask if fit.answer is Answer.UNSAT else conflict
    # A smaller conflict must hold a mistake of every hypothesis, so each one met narrows it.
    for _ in count() if len(search.points) <= MOST_FOR_SMALLEST else range(TRIES_FOR_SMALLEST):
        yield conflict, False
        mistakes = sorted((found ^ labelling for found in search.found), key=int.bit_count)
        if (places := hitting_set(mistakes, conflict.bit_count() - 1, search.deadline)) is None:
            yield conflict, True
            return
        smaller = sum(1 << place for place in places)
        if (fit := search.realise(labelling, smaller)).answer is Answer.UNKNOWN:
            return
        conflict = fit.mask if fit.answer is Answer.UNSAT else conflict
    yield conflict, False


def require_members(cls: FormulaClass, deadline: Deadline) -> None:
    for clauses, what in (cls.parameter_domain, "parameters"), (cls.input_domain, "inputs"):
        if clauses and satisfy(clauses, deadline.within(2)).answer is Answer.UNSAT:
            raise InputError(
                f"No {what} satisfy all of the --where clauses, so the class is empty."
            )


def searchable(
    cls: HypothesisClass, points: Sequence[Point], most: int, deadline: Deadline
) -> HypothesisClass:
    if not 0 < len(points) <= most:
        raise InputError(f"There are {len(points):,} points; give from 1 to {most:,}.")
    searched = finite_view(cls) or cls
    for point in points:
        for odd in (x for x in point if not is_constant(x)):
            raise InputError(
                f"The coordinate {to_text(odd)} cannot be handled exactly. Use numbers, pi, "
                "roots, sin and cos."
            )
        if not in_domain(searched, point):
            typed = ", ".join(map(to_text, point))
            raise InputError(f"The point ({typed}) lies outside the domain of {cls.name}.")
    if isinstance(searched, FormulaClass):
        require_members(searched, deadline)
    return searched
