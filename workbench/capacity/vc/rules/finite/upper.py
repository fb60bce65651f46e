"""Upper bounds that need no search through sets of points."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise, product
from operator import and_, or_
from random import Random

from workbench.algebra.terms import number
from workbench.capacity.arguments import dependent_features
from workbench.capacity.counts import require_size, sauer
from workbench.capacity.statements import GROWTH, VC, Capacity, ClassRule
from workbench.capacity.vc.rules.upper import example
from workbench.classes.counting.count import count_class
from workbench.classes.families import closures, rules
from workbench.classes.families.base import Family
from workbench.classes.families.thresholds import ThresholdFunctions
from workbench.classes.kinds import FiniteClass
from workbench.classes.table import Table, tabulate
from workbench.deadline import Deadline
from workbench.document.model import Block, Bullets, Equation, Paragraph, Text
from workbench.document.prose import maths, plural, say
from workbench.proof.kernel import Basis, Rejected, require

GROUPS_SHOWN = 12
SETS_SHOWN = 4


@dataclass(frozen=True)
class FiniteBound(ClassRule[Capacity]):
    """A bound on the VC dimension or, if m is given, on the labellings of m points."""

    basis = Basis.ARITHMETIC
    m: int | None = field(default=None, kw_only=True)

    @abstractmethod
    def bound(self, cls: FiniteClass, deadline: Deadline) -> int: ...

    def check(self, deadline: Deadline) -> Capacity:
        require_size(self.m)
        value = self.bound(self.seen_as(FiniteClass), deadline)
        return Capacity(self.cls, VC if self.m is None else GROWTH, upper=value, m=self.m)


class FewPoints(FiniteBound):
    name = "vc/finite-points"

    def bound(self, cls: FiniteClass, deadline: Deadline) -> int:
        return cls.domain_size if self.m is None else 2 ** min(self.m, cls.domain_size)

    def explain(self, conclusion: Capacity) -> Text:
        size = plural(self.seen_as(FiniteClass).domain_size, "point")
        return f"The domain has only {size}, and each point takes one of two labels."

    def show(self, conclusion: Capacity) -> tuple[Block, ...]:
        return (Paragraph(self.explain(conclusion)),)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["FewPoints"]:
        return (cls(example("boolean-functions n=2"), m=m) for m in (0, 3, 6, None))


@dataclass(frozen=True)
class FewFunctions(FiniteBound):
    name = "vc/finite-size"
    size: int
    exact: bool = False

    def bound(self, cls: FiniteClass, deadline: Deadline) -> int:
        count = count_class(cls, deadline)
        deadline.check()
        require(count.value is not None and count.value <= self.size, "The class may be larger.")
        require(not self.exact or (count.exact and count.value == self.size), "The size is wrong.")
        return self.size.bit_length() - 1 if self.m is None else self.size

    def explain(self, conclusion: Capacity) -> Text:
        size = f"{'only' if self.exact else 'at most'} {min(self.size, 10**15):,}"
        if self.size >= 10**15:
            size = f"fewer than 2^{self.size.bit_length()}"
        return f"Each labelling needs a function of its own, and the class has {size}."

    def show(self, conclusion: Capacity) -> tuple[Block, ...]:
        reason, more = self.explain(conclusion), int(conclusion.upper) + 1
        if self.m is not None:
            return (Paragraph(reason),)
        needed = maths(f"2^{more} = {2**more}" if more < 40 else f"2^{more}")
        text = reason, f" To shatter {plural(more, 'point')} it would need ", needed, "."
        return Paragraph(text), Equation(maths(f"d <= floor(log2(H)) <= {more - 1}"))

    @classmethod
    def instances(cls, rng: Random) -> Iterator["FewFunctions"]:
        return (cls(example("parities n=2"), size, m=m) for size in (3, 4) for m in (3, None))


class LowDegree(FiniteBound):
    """Each hypothesis is the sign of a polynomial, whose degree is part of the family."""

    name, basis = "vc/finite-degree", Basis.THEOREM

    def bound(self, cls: FiniteClass, deadline: Deadline) -> int:
        if not isinstance(cls, Family) or cls.degree is None or self.m is not None:
            raise Rejected("The class's definition gives its hypotheses no degree.")
        return sauer(cls.degree, cls.n)

    def explain(self, conclusion: Capacity) -> Text:
        return (
            f"Each hypothesis is the sign of a polynomial with {conclusion.upper:,} coefficients."
        )

    def show(self, conclusion: Capacity) -> tuple[Block, ...]:
        family, d = self.seen_as(Family), int(conclusion.upper)
        sign = say(
            " So each hypothesis is the sign of a polynomial $q$ of degree at most {degree} in "
            "the {n} attributes. An attribute is 0 or 1, so $x^2 = x$, and $q$ has one weight for "
            "each product of at most that many different attributes:",
            degree=family.degree or 0,
            n=family.n,
        )
        return (
            Paragraph((as_polynomial(family), sign)),
            Equation(maths(f"sum(binomial({family.n}, i), i, 0, {family.degree}) = {d}")),
            *dependent_features(number(d), "these products", is_equation=False, has_fixed=False),
        )

    @classmethod
    def instances(cls, rng: Random) -> Iterator["LowDegree"]:
        for text in "parities n=3", "2-dl n=3", "2-dnf n=3", "threshold-functions n=3":
            yield from (cls(example(text), m=m) for m in (4, None))


@dataclass(frozen=True)
class Intersections(FiniteBound):
    """Hypotheses are intersections of basic sets, in groups that are each nested or disjoint.

    The basic sets are the family's literals or, if `complemented` is given, rows of the table.
    """

    name = "vc/finite-intersections"
    groups: tuple[tuple[str, ...], ...]
    complemented: bool | None = None

    def bound(self, cls: FiniteClass, deadline: Deadline) -> int:
        require(self.m is None, "The rule bounds only the dimension.")
        named = {name for group in self.groups for name in group}
        if self.complemented is None:
            sets = closures.intersected_sets(cls) or {}
        else:
            sets = _factors(table_of(cls, deadline), named, self.complemented, deadline)
        require(sets and set(sets) == named, "The groups do not hold just the basic sets.")
        for group in self.groups:
            require(len({sets[name][0] for name in group}) == 1, "A group mixes attributes.")
            masks = sorted((sets[name][1] for name in group), key=int.bit_count)
            nested = all(small & large == small for small, large in pairwise(masks))
            disjoint = sum(masks) == reduce(or_, masks)
            require(nested or disjoint, "A group is neither nested nor disjoint.")
        return max(2, len(self.groups))

    def explain(self, conclusion: Capacity) -> Text:
        return f"Each shattered point needs one of {len(self.groups):,} groups of sets to itself."

    def show(self, conclusion: Capacity) -> tuple[Block, ...]:
        cls, groups = self.cls, self.groups
        is_union = isinstance(cls, closures.Closure) and cls.connective == "or"
        if is_union if self.complemented is None else self.complemented:
            opening = (
                "Swapping the two labels changes no dimension. After the swap, every hypothesis "
                "is an intersection of the complements of some of the basic sets below."
            )
        else:
            opening = "Every hypothesis is an intersection of some of the basic sets below."
        shown = [
            "; ".join(group[:SETS_SHOWN]) + "; ..." * (len(group) > SETS_SHOWN)
            for group in groups[:GROUPS_SHOWN]
        ]
        if len(groups) > GROUPS_SHOWN:
            shown.append(f"and {len(groups) - GROUPS_SHOWN:,} more")
        return (
            Paragraph(
                f"{opening} They fall into {plural(len(groups), 'group')}, and within a group "
                "the sets are either nested or disjoint."
            ),
            Bullets(tuple(shown)),
            Paragraph(
                "Suppose that three or more points are shattered. Each point can be the only "
                "negative one, so some basic set leaves it out and holds all the others. Two of "
                "these sets are not nested, since each holds the point that the other leaves "
                "out, and not disjoint, since both hold a third point. So each point needs a "
                f"group of its own, and at most {conclusion.upper:,} points are shattered."
            ),
        )

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Intersections"]:
        apart, together = (("x1",), ("x2",), ("x3",)), (("x1", "x2", "x3"),)
        yield cls(example("conjunctions n=1"), (("x1", "not x1"),))
        yield cls(example("monotone-conjunctions n=3"), apart, m=3)
        yield cls(example("m-of-n n=3"), ())
        yield cls(example("parities n=3"), (("x1",), ("x2",)), False)
        for groups, complemented in product((together, apart[:2], apart), (False, None)):
            yield cls(example("monotone-conjunctions n=3"), groups, complemented)


def table_of(cls: FiniteClass, deadline: Deadline) -> Table:
    if (table := tabulate(cls, deadline)) is None:
        raise Rejected("The bound needs a table of the class, which is too large for one.")
    return table


def _factors(
    table: Table, names: set[str], complemented: bool, deadline: Deadline
) -> dict[str, tuple[int, int]]:
    everywhere = 2 ** len(table.points) - 1
    rows = {text: everywhere - row if complemented else row for row, text in table.rows.items()}
    factors = {name: rows[name] for name in names if name in rows}
    for row in rows.values():
        deadline.check()
        supersets = (factor for factor in factors.values() if factor & row == row)
        require(reduce(and_, supersets, everywhere) == row, "A row is not an intersection.")
    return {name: (0, factor) for name, factor in factors.items()}


def as_polynomial(family: Family) -> Text:
    literal = say("A literal is $x$ or $1 - x$")
    match family:
        case ThresholdFunctions():
            return "A hypothesis compares a weighted sum with a threshold."
        case rules.DecisionLists():
            return literal, (
                ", and a test is a product of literals. Add up the tests, each with the sign of "
                "its label and a weight larger than all later weights together: the first test "
                "that holds decides the sign."
            )
        case rules.DecisionTrees():
            return literal, (
                ", and a path is a product of literals. Add up the paths, each with the sign of "
                "its leaf: exactly one of them holds."
            )
        case closures.DNF():
            return literal, (
                ", and a term that holds, or a clause that fails, is a product of literals. "
                "The hypothesis asks only whether the sum of these is above 1/2."
            )
    return literal, ", and a hypothesis compares a sum of literals with a threshold."
