"""Which labellings given points have, and which they cannot have."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random
from typing import Any

from workbench.capacity.evidence import from_bits, to_bits
from workbench.capacity.labellings.evaluation import (
    check_witness,
    fractions,
    hull_of,
    labeller,
    require_in_domain,
)
from workbench.capacity.labellings.lifting import lifted
from workbench.capacity.labellings.query import Query
from workbench.capacity.labellings.records import Points, StoredWitness, write_points
from workbench.capacity.statements import GROWTH, VC, AboutClass, Capacity, ClassRule, definition
from workbench.classes.bitmasks import mask_of, members
from workbench.classes.finite_formula import finite_view
from workbench.classes.kinds import (
    ConvexSets,
    FiniteClass,
    FormulaClass,
    HypothesisClass,
    Labelling,
    Point,
    TooMany,
    Witness,
)
from workbench.classes.points import parse_points
from workbench.classes.reading import read_class
from workbench.deadline import Deadline
from workbench.document.model import Text
from workbench.document.prose import plural
from workbench.errors import TimeUp
from workbench.notation.tree import Number
from workbench.proof.kernel import Basis, Contradicted, Proof, Rejected, Rule, require
from workbench.solver.answers import Answer, TooComplex

SQUARE, NESTED = "0,0; 1,0; 0,1; 1,1", "0,0; 3,0; 0,3; 1,1"


@dataclass(frozen=True)
class Labellings(AboutClass):
    """The class gives the points each of `realised`: and no other, if `is_complete`.

    It never gives them `impossible`, such as "10?1", where ? stands for either label.
    """

    points: tuple[Point, ...]
    realised: frozenset[Labelling] = frozenset()
    is_complete: bool = False
    impossible: str | None = None

    def describe(self) -> Text:
        points = plural(len(self.points), "point")
        if self.impossible is not None:
            return f"no hypothesis gives these {points} the labels {self.impossible}"
        count = plural(len(self.realised), "labelling")
        how = "exactly" if self.is_complete else "at least"
        return f"the class gives these {points} {how} {count}"

    def to_json(self) -> dict[str, Any]:
        return {
            "measure": "labellings",
            "class": definition(self.cls),
            "points": write_points(self.points),
            "realised": len(self.realised),
            "complete": self.is_complete,
            "impossible": self.impossible,
        }


@dataclass(frozen=True)
class Realised(ClassRule[Labellings]):
    """Each hypothesis is evaluated at each point."""

    name, basis = "labellings/realised", Basis.ARITHMETIC
    witness: StoredWitness

    def check(self, deadline: Deadline) -> Labellings:
        check_witness(self.subject(), self.witness, deadline)
        return Labellings(self.cls, self.witness.points, frozenset(self.witness.hypotheses))

    def explain(self, conclusion: Labellings) -> Text:
        return f"Each of {len(conclusion.realised):,} hypotheses gives its labelling of the points."

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Realised"]:
        plane, positive = read_class("halfplane"), read_class("interval", where="x > 1")
        good = on_grid(plane, SQUARE)
        yield cls(plane, Witness(good.points, {**good.hypotheses, 0b0110: good.hypotheses[0]}))
        yield cls(positive, on_grid(positive, "1; 2"))
        yield cls(read_class("halfplane", where="a >= 0"), good)
        yield cls(plane, good)


@dataclass(frozen=True)
class Shattered(Rule[Capacity]):
    """Points that have every labelling."""

    name, basis = "vc/witness", Basis.DEFINITION
    labellings: Proof[Labellings]

    def conclude(self, deadline: Deadline) -> Capacity:
        known = self.labellings.of(Labellings)
        size = len(known.points)
        require(len(known.realised) == 2**size or not size, "Some labelling has no hypothesis.")
        return Capacity(known.cls, VC, size)

    def explain(self, conclusion: Capacity) -> Text:
        return "These are all the labellings, so the points are shattered."

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Shattered"]:
        return (cls(realised("interval", points)) for points in ("1; 2; 3", "1; 2"))


@dataclass(frozen=True)
class Counted(Rule[Capacity]):
    """The labellings of the first m points."""

    name, basis = "growth/witness", Basis.DEFINITION
    labellings: Proof[Labellings]
    m: int

    def conclude(self, deadline: Deadline) -> Capacity:
        known = self.labellings.of(Labellings)
        require(0 < self.m <= len(known.points), "There are not that many points.")
        count = len({labelling % 2**self.m for labelling in known.realised})
        return Capacity(known.cls, GROWTH, count, m=self.m)

    def explain(self, conclusion: Capacity) -> Text:
        return f"That gives {conclusion.lower:,} labellings of {plural(self.m, 'point')}."

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Counted"]:
        return (cls(realised("interval", "1; 2; 3"), m) for m in range(5))


@dataclass(frozen=True)
class Impossible(ClassRule[Labellings]):
    """No choice of parameters gives these labels."""

    name, basis = "labellings/impossible", Basis.SOLVER
    points: Points
    labels: str

    def check(self, deadline: Deadline) -> Labellings:
        size = len(self.points)
        labelling = from_bits(self.labels.replace("?", "0"), size)
        among = from_bits(self.labels.replace("0", "1").replace("?", "0"), size)
        require_in_domain(self.subject(), self.points)
        places = members(among)
        with _refuter(self.subject(), tuple(self.points[i] for i in places), deadline) as refute:
            refute(mask_of(labelling >> i & 1 for i in places), 2 ** len(places) - 1)
        return Labellings(self.cls, self.points, impossible=self.labels)

    def explain(self, conclusion: Labellings) -> Text:
        return "Every hypothesis was covered, and none gives these labels."

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Impossible"]:
        for text, points in (
            ("convex", NESTED),
            ("threshold-functions n=2", SQUARE),
            ("disc", SQUARE),
        ):
            for labels in "1110", "1001", "100?", "0110":
                yield cls(read_class(text), parse_points(points, 2), labels)


@dataclass(frozen=True)
class NoOthers(Rule[Labellings]):
    """Every other labelling starts with labels that no hypothesis gives."""

    name, basis = "labellings/no-others", Basis.SOLVER
    labellings: Proof[Labellings]

    def conclude(self, deadline: Deadline) -> Labellings:
        known = self.labellings.of(Labellings)
        with _refuter(known.cls, known.points, deadline) as refute:
            starts = {0}
            for place in range(len(known.points)):
                possible = starts | {start | 1 << place for start in starts}
                starts = {labelling % 2 ** (place + 1) for labelling in known.realised}
                conflicts: dict[int, set[Labelling]] = {}  # by the points that they involve
                for start in sorted(possible - starts):
                    if not any(start & mask in seen for mask, seen in conflicts.items()):
                        mask = refute(start, 2 ** (place + 1) - 1)
                        conflicts.setdefault(mask, set()).add(start & mask)
        require(known.points or known.realised, "There are no points.")
        return Labellings(known.cls, known.points, known.realised, is_complete=True)

    def explain(self, conclusion: Labellings) -> Text:
        return "Every hypothesis was covered, and none gives any other labelling."

    @classmethod
    def instances(cls, rng: Random) -> Iterator["NoOthers"]:
        for text, points in ("interval", "1; 1.1; 1.2"), ("interval", "1; 2; 3; 4"):
            yield cls(realised(text, points))


@dataclass(frozen=True)
class NoOtherCones(Rule[Labellings]):
    """Each labelling is a cone of an arrangement, and any cone left over has no hypothesis."""

    name, basis = "labellings/no-other-cones", Basis.SOLVER
    labellings: Proof[Labellings]

    def conclude(self, deadline: Deadline) -> Labellings:
        known = self.labellings.of(Labellings)
        lifting = lifted(known.cls, known.points)
        if lifting is None or (cones := lifting.candidates(deadline)) is None:
            raise Rejected("The labellings are not the cones of a small enough arrangement.")
        if others := cones.keys() - known.realised:
            with _refuter(known.cls, known.points, deadline) as refute:
                for labelling in others:
                    refute(labelling, 2 ** len(known.points) - 1)
        return Labellings(known.cls, known.points, known.realised, is_complete=True)

    def explain(self, conclusion: Labellings) -> Text:
        return (
            "Each point divides the parameters in two. Every region that results was covered, and "
            "none gives any other labelling."
        )

    @classmethod
    def instances(cls, rng: Random) -> Iterator["NoOtherCones"]:
        for text, points in (
            ("interval", "1; 1.1; 1.2"),
            ("a*x >= 0", "-1; 1; 2"),
            ("sin(a*x) > 0", "1; 2"),
            ("halfplane", SQUARE),
        ):
            yield cls(realised(text, points))


@contextlib.contextmanager
def _refuter(
    cls: HypothesisClass, points: tuple[Point, ...], deadline: Deadline
) -> Iterator[Callable[[Labelling, int], int]]:
    """`refute(labelling, among)` gives the points, among those, whose labels already conflict."""
    cls = finite_view(cls) or cls
    label = cache(lambda: labeller(cls, points))

    def refute(labelling: Labelling, among: int) -> int:
        deadline.check()
        places = members(among)
        if isinstance(cls, ConvexSets):
            hull = label()(hull_of([points[i] for i in members(labelling & among)]))
            is_impossible = bool((hull ^ labelling) & among)
        elif isinstance(cls, FiniteClass):
            labels = sum((labelling >> i & 1) << n for n, i in enumerate(places))
            is_impossible = (
                cls.fit([fractions(points[i]) for i in places], labels, deadline) is None
            )
        else:
            wanted = {i: bool(labelling >> i & 1) for i in places}
            answer, values, places = query.solve(wanted, deadline)
            if answer is Answer.UNKNOWN:
                raise TimeUp
            is_impossible = answer is Answer.UNSAT
            # The solver knows sin and exp only by name, so its solution may be none.
            if not is_impossible and (label()(values) ^ labelling) & among:
                raise Rejected("The solver cannot rule out a labelling.")
        if not is_impossible:
            raise Contradicted(f"The labelling {to_bits(labelling, len(points))} is not ruled out.")
        return sum(1 << i for i in places)

    try:
        with contextlib.ExitStack() as stack:
            if isinstance(cls, FormulaClass):
                query = stack.enter_context(contextlib.closing(Query(cls, points, deadline)))
            yield refute
    except (TooMany, TooComplex):
        raise Rejected("The class is too large to go through.") from None


def shattered(cls: HypothesisClass, witness: Witness, deadline: Deadline) -> Proof[Capacity]:
    return Proof(Shattered(Proof(Realised(cls, witness), deadline)))


def counted(cls: HypothesisClass, witness: Witness, deadline: Deadline) -> Proof[Capacity]:
    return Proof(Counted(Proof(Realised(cls, witness), deadline), len(witness.points)))


def witness_of(proof: Proof[Any] | None) -> Witness:
    """The hypotheses that a proof lists, if any."""
    rules = [step.rule for step in proof.steps()] if proof else []
    return next((rule.witness for rule in rules if isinstance(rule, Realised)), Witness((), {}))


def on_grid(cls: Any, typed: str) -> Witness:
    """For the rules' own instances: the labellings that a few small parameters give."""
    points = parse_points(typed, len(cls.inputs))
    label, grid = (
        labeller(cls, points),
        [Number(Fraction(n, 2)) for n in (-2, -1, 0, 1, 2, 4, 6, 8)],
    )
    choices = product(grid, repeat=len(cls.parameters))
    hypotheses = (dict(zip(cls.parameters, values, strict=True)) for values in choices)
    return Witness(points, {label(each): each for each in hypotheses})


def realised(text: str, points: str) -> Proof[Labellings]:
    cls = read_class(text)
    return Proof(Realised(cls, on_grid(cls, points)))
