"""Learners that make few mistakes, whatever the adversary does."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

from workbench.algebra.terms import call
from workbench.capacity.count.listing import Example, ListingRule, small_tables
from workbench.capacity.count.rules import COUNT, Counted
from workbench.capacity.count.rules.sized import FamilyCount, FromShatteredSet
from workbench.capacity.littlestone.rules import LITTLESTONE
from workbench.capacity.premises import as_concluded, for_all_sizes, whole_logarithm
from workbench.capacity.reading.view import NotApplicable, View
from workbench.capacity.reasons import Reasoned
from workbench.capacity.sizes.ranges import ONE, equal
from workbench.capacity.sizes.statement import ForEverySize, sized_example
from workbench.capacity.statements import Capacity, ClassRule, told
from workbench.capacity.vc.rules.sized.families import EveryTable
from workbench.classes.kinds import FormulaClass
from workbench.classes.reading import read_class
from workbench.classes.table import TableClass
from workbench.classes.wording import abridged, feature, formula
from workbench.deadline import Deadline
from workbench.document.model import Block, Equation, Paragraph, Text
from workbench.document.prose import maths, plural, say
from workbench.notation.tree import Number
from workbench.proof.kernel import Basis, Proof, Rejected, require
from workbench.solver.conditions import SIGNS, Atom, Condition, Gate, atoms, negation, symbols
from workbench.solver.polynomial import Polynomial, basis

MOST_EQUATIONS = 200


@dataclass(frozen=True)
class Halving(Reasoned[Any]):
    """The Littlestone dimension is at most log2|H|, at one size or at every size."""

    name, basis = "littlestone/halving", Basis.DEFINITION
    reason = "Each mistake of the halving learner removes at least half of the hypotheses."
    count: Proof[Any]

    def conclude(self, deadline: Deadline) -> Any:
        known = for_all_sizes(self.count, COUNT)
        if known.upper is None:
            raise Rejected("The premise does not bound |H|.")
        most = whole_logarithm(known.upper)
        return as_concluded(ForEverySize(known.cls, LITTLESTONE, upper=most, where=known.where))

    def show(self, conclusion: Any) -> tuple[Block, ...]:
        text = (
            "The halving learner keeps the hypotheses that agree with every label so far, and "
            "predicts as most of them do. Each mistake removes at least half of them, and the "
            "target is never removed. So the number of mistakes is at most"
        )
        size = for_all_sizes(self.count, COUNT).upper or ONE
        most, general = whole_logarithm(size), call("floor", call("log2", size))
        if isinstance(size, Number) and size.value >= 10**20:
            return Paragraph(text), Equation(maths(f"floor(log2(H)) = {conclusion.upper}"))
        opening = "There are at most ", formula(size), " functions. "
        total = general if general == most else equal(general, most)
        return Paragraph((opening, text)), Equation(formula(total))

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Halving"]:
        shattered = Proof(EveryTable(sized_example("boolean-functions n=n")))
        yield cls(Proof(FromShatteredSet(shattered)))
        for family in "parities n=n", "conjunctions n=n":
            yield cls(Proof(FamilyCount(sized_example(family))))
        for listing in small_tables(rng):
            yield cls(Proof(cls(count := Proof(Counted(listing.cls, 0, len(listing.rows))))))
            yield cls(Proof(Counted(listing.cls, 1, None)))
            yield cls(count)


@dataclass(frozen=True)
class Promise:
    """After these examples, a learner can get by with this many more mistakes.

    With a `renaming` of the points and labels, it copies the learner of an earlier promise.
    """

    examples: tuple[Example, ...]
    mistakes: int
    uses: tuple[int, ...]  # the earlier promises that it rests on
    renaming: tuple[Example, ...] = ()


@dataclass(frozen=True)
class OptimalLearner(ListingRule):
    """At each point, one label leaves an easier version space. Predict the other label."""

    name, basis = "littlestone/optimal-learner", Basis.ARITHMETIC
    citation = "Littlestone, 1988"
    reason = "The standard optimal algorithm was followed through every case."
    promises: tuple[Promise, ...]

    def check(self, deadline: Deadline) -> Capacity:
        listing, kept = self.listing(deadline), dict[int, tuple[int, int]]()
        for number, promise in enumerate(self.promises):
            deadline.check()
            require(0 <= promise.mistakes <= len(listing.points), "A promise is out of range.")
            require(all(i in kept for i in promise.uses), "A promise rests on a later one.")
            space, few = listing.space(promise.examples), 2**promise.mistakes
            if promise.renaming:
                models = (kept[i][0] for i in promise.uses if kept[i][1] <= promise.mistakes)
                require(
                    any(listing.is_renamed(space, model, promise.renaming) for model in models),
                    "The version space is not an earlier one with its points renamed.",
                )
                kept[number] = space, promise.mistakes
                continue
            easier = [kept[i][0] for i in promise.uses if kept[i][1] < promise.mistakes]
            size = space.bit_count()
            for column in listing.columns:
                ones = space & column
                if few <= ones.bit_count() <= size - few:  # Otherwise halving learns one side.
                    require(
                        any(ones & x == ones or (space ^ ones) & x == space ^ ones for x in easier),
                        "At some point, neither label is known to leave an easier version space.",
                    )
            kept[number] = space, promise.mistakes
        require(self.promises and not self.promises[-1].examples, "No promise covers the class.")
        return Capacity(self.cls, LITTLESTONE, upper=self.promises[-1].mistakes)

    def show(self, conclusion: Capacity) -> tuple[Block, ...]:
        most = int(conclusion.upper)
        text = (
            "The standard optimal algorithm keeps the hypotheses that agree with every label so "
            "far: the version space. A new point splits them in two, and it predicts the label of "
            "the part with the deeper mistake tree. A mistake leaves the other part, whose "
            "deepest tree is shallower than before."
        )
        if len(self.promises) == 1:
            checked = (
                f"Here every point has a label that fewer than {2**most:,} hypotheses give. After "
                f"one mistake only those are left, and halving needs at most {most - 1} more."
            )
        else:
            checked = (
                f"No tree has depth {most + 1}. That was checked at every point, for the whole "
                f"class and for {plural(len(self.promises) - 1, 'smaller version space')}."
            )
        if any(promise.renaming for promise in self.promises):
            checked += " Some are earlier ones in disguise, with points renamed or labels swapped."
        return Paragraph(text), Paragraph(checked)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["OptimalLearner"]:
        rays = read_class("x >= a", where="x in 1..3 and a in 1..4")
        halves = Promise(((1, False),), 1, ()), Promise(((1, True),), 1, ())
        yield from (cls(rays, None, each) for each in ((), (*halves, Promise((), 1, (0, 1)))))
        # Either label at the fourth point leaves four functions or more, and one mistake is enough.
        rows = {f"h{i}": row for i, row in enumerate((1, 2, 4, 0, 9, 10, 12, 8))}
        sparse = TableClass("table", ["x"], [(Fraction(i),) for i in range(4)], rows)
        yield cls(sparse, None, (Promise(((3, False),), 1, ()), Promise((), 2, (0,))))
        # Rays are rays again when the line is reversed and the labels are swapped.
        mirror, first = ((2, False), (1, False), (0, False)), Promise(((1, False),), 1, ())
        for examples, mistakes in (((1, True),), 1), (((1, True),), 0), ((), 1):
            copy = Promise(examples, mistakes, (0,), mirror)
            yield cls(
                rays, None, (first, copy, Promise((), mistakes + 1, (1,)))[: 2 + len(examples)]
            )
        for listing in small_tables(rng):
            columns = range(len(listing.points))
            for mistakes, slack in (0, 0), (1, 0), (1, 1), (2, 0), (2, 1), (3, 0):
                steps = [
                    Promise(
                        ((i, listing.columns[i].bit_count() * 2 < len(listing.rows)),),
                        mistakes - 1 + slack,
                        (),
                    )
                    for i in columns
                ]
                whole = Promise((), mistakes, tuple(columns))
                for promises in steps, [*steps, whole], [whole], [Promise((), mistakes, ())]:
                    yield cls(listing.cls, None, tuple(promises))


@dataclass(frozen=True)
class Span(ClassRule[Capacity]):
    """A hypothesis is where some linear functions of the features vanish, or the rest."""

    name, basis = "littlestone/span", Basis.DEFINITION
    reason = "Each mistake adds a dimension to the span of the feature vectors that were seen."

    def check(self, deadline: Deadline) -> Capacity:
        view = View(self.seen_as(FormulaClass), "whole", deadline)
        formula = view.form()(view.cls.formula)
        is_positive = all(test.signs == SIGNS["=="] for test in atoms(formula))
        if any(map(view.is_mixed, symbols(formula))):
            raise NotApplicable
        equations = _equations(formula if is_positive else negation(formula))
        features = basis(f for each in equations for f in view.features(each).values())
        # Weights that no parameter changes keep the equations independent.
        rows = [view.coefficients(each) for each in equations]
        varying = {key for row in rows for key, weight in row.items() if weight.constant is None}
        fixed = basis(
            Polynomial({k: w.leading for k, w in row.items() if k not in varying}) for row in rows
        )
        rank = len(fixed) or int(not all(map(view.may_vanish, equations)))
        account = told(*_span_account(features, rank, is_positive))
        return Capacity(
            self.cls,
            LITTLESTONE,
            upper=len(features) - rank,
            account=account,
            queries=(*view.queries,),
        )

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Span"]:
        texts = "x >= a", "x == a or x != b", "a*x == b", "x != a and x != b", "x == a and y == b"
        for text in (
            *texts,
            "x == a and 2*x == 2*b",
            "floor(x - a) == 0",
            "y == a*x + b",
            "x == a",
            "a != 0 and x != a",
        ):
            yield cls(read_class(text))


def _equations(condition: Condition) -> list[Polynomial]:
    """Polynomials that all vanish exactly where the condition holds."""
    if isinstance(condition, Atom) and condition.signs == SIGNS["=="]:
        return [condition.polynomial]
    if not isinstance(condition, Gate) or condition.kind not in ("and", "or"):
        raise NotApplicable
    found, *others = map(_equations, condition.parts)
    for more in others:
        found = found + more if condition.kind == "and" else [p * q for p in found for q in more]
        require(len(found) <= MOST_EQUATIONS, "There are too many equations.")
    return found


def _span_account(features: tuple[Polynomial, ...], rank: int, is_positive: bool) -> list[Text]:
    label = "positive" if is_positive else "negative"
    reading = say(
        "Write a point as the vector of its {count}: {features}. Each hypothesis is {label} "
        "exactly on a subspace of these vectors, of dimension at most {size}.",
        count=plural(len(features), "feature"),
        features=abridged(map(feature, features)),
        label=label,
        size=len(features) - rank,
    )
    learner = (
        f"The learner predicts {label} only for a vector in the span of the {label} ones that it "
        f"has seen, and that is never wrong. So each mistake is a {label} vector outside the "
        "span, which gains a dimension and stays inside the target's subspace."
    )
    return [reading, learner]
