"""Lower bounds for classes whose hypotheses can cut a line at will.

A *cut* either changes the label from there on, or changes it at one point alone. With c cuts that
can be put anywhere, every set of at most c points gives a labelling of its own: the one in which
just those points differ from what the cuts before them leave. That is Sauer's sum.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from workbench.algebra.terms import number
from workbench.capacity.growth_formulas.rules.changes import distinct_points
from workbench.capacity.growth_formulas.rules.sums import GrowthRule, cover, sauer, worked
from workbench.capacity.lines.crossing import Crossing, Place
from workbench.capacity.reading.view import NotApplicable
from workbench.capacity.sizes.definitions import (
    Definition,
    Definitions,
    filled,
    require_recipe,
    written,
)
from workbench.capacity.sizes.facts import stated
from workbench.capacity.sizes.logic import Logic
from workbench.capacity.sizes.ranges import ONE, ZERO, Range, at_least, differ, is_whole
from workbench.capacity.sizes.reading import formula_of, require_in_order
from workbench.capacity.sizes.statement import ForEverySize, sized_example
from workbench.capacity.statements import Query, told
from workbench.capacity.vc.rules.sized.changes import only_input
from workbench.classes.kinds import FormulaClass, SizedClass
from workbench.classes.wording import formula, values_text
from workbench.deadline import Deadline
from workbench.document.model import Block, Paragraph
from workbench.document.prose import listed, say
from workbench.notation import tree
from workbench.notation.parser import parse_term
from workbench.notation.tree import Formula, Indexed, Name, Not, Number, Quantifier, Term
from workbench.proof.kernel import Basis, require

CUT = "t"


@dataclass(frozen=True)
class AnyCuts(GrowthRule):
    """For any cuts t_1 < t_2 < ..., a recipe gives parameters that cut the line just there.

    The label before the first cut is `first`. A second recipe starts with the other label.
    """

    name, basis = "growth/any-cuts", Basis.SOLVER
    reason = "The parameters can put the cuts anywhere on the line."
    count: Term
    are_points: bool  # Each cut changes the label at one point alone.
    first: bool
    recipes: tuple[Definitions, ...]

    def labellings(self, cls: SizedClass, m: Name, deadline: Deadline) -> ForEverySize:
        require(
            len(self.recipes) in (1, 2), "There must be one recipe, or one for each first label."
        )
        if not (distinct := distinct_points(cls, m)):
            raise NotApplicable
        points, conditions = distinct
        whole = is_whole(self.count), at_least(self.count, ZERO)
        queries = require_in_order(cls, [], deadline, *conditions, *whole)
        for recipe, first in zip(self.recipes, (self.first, not self.first), strict=False):
            queries += tuple(self._check(cls, recipe, first, deadline))
        least = (cover if len(self.recipes) == 2 else sauer)(points, self.count)
        return self.between(lower=least, queries=queries)

    def _check(
        self, cls: SizedClass, recipe: Definitions, first: bool, deadline: Deadline
    ) -> Iterator[Query]:
        x, cut = Name(only_input(cls)), self.stem
        require_recipe(cls, recipe, cls.parameters, cut)
        changed = differ(filled(formula_of(cls), *recipe), tree.truth(first))

        def each_cut(test: str, low: Term, high: Term) -> Formula:
            i = Name("#i")
            cuts = {"t": Indexed(cut, (i,)), "u": Indexed(cut, (tree.Operation("+", i, ONE),))}
            return Quantifier("all", stated(test, x=x, **cuts)[0], i.name, low, high)

        def term(text: str, **values: Term) -> Term:
            return tree.substitute(parse_term(text), {"c": self.count, **values})

        def cases(j: Term) -> Iterator[tuple[str, list[Formula]]]:
            allowed = filled(tree.joined("and", cls.parameter_domain), *recipe)
            yield "The parameters are always allowed.", [Not(allowed)]
            if self.are_points:
                at_cut = [
                    Range("", ONE, self.count).holds(j),
                    tree.Comparison("==", x, Indexed(cut, (j,))),
                ]
                yield "The label differs at each cut.", [*at_cut, Not(changed)]
                yield (
                    "The label differs nowhere else.",
                    [each_cut("t != x", ONE, self.count), changed],
                )
                return
            for passed, wrong in (term("2*j", j=j), changed), (term("2*j - 1", j=j), Not(changed)):
                sides = (
                    each_cut("t < x", ONE, passed),
                    each_cut("t > x", term("j + 1", j=passed), self.count),
                )
                inside = Range("", ZERO, self.count).holds(passed)
                yield "The label changes at each cut, and nowhere else.", [inside, *sides, wrong]

        for case in range(3):
            logic = Logic(cls.sizes)
            [j] = logic.some_member([Range("j", ZERO, self.count)]).values()
            meaning, exception = [*cases(j)][case]
            logic.assume(*cls.size_domain, each_cut("t < u", ONE, term("c - 1")), *exception)
            yield logic.refutation(meaning, deadline)

    @property
    def stem(self) -> str:
        return cut_stem(self.sized, self.m)

    def show(self, conclusion: ForEverySize) -> tuple[Block, ...]:
        text = say(
            "Choose any {count} places on the line, the cuts, and call them {cuts} from "
            "left to right. Put {recipes}. The label then {effect}.",
            count=formula(self.count),
            cuts=(
                formula(Indexed(self.stem, (ONE,))),
                ", ",
                formula(Indexed(self.stem, (number(2),))),
                ", …",
            ),
            recipes=listed(map(written, self.recipes), "; or, for the other first label, "),
            effect="differs from the rest at just those places"
            if self.are_points
            else "changes at just those places",
        )
        return Paragraph(text), *_anywhere(self.m, self.count, len(self.recipes), conclusion.lower)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["AnyCuts"]:
        def attempt(text: str, count: str, are_points: bool, *recipes: str) -> "AnyCuts":
            def defined(stem: str, index: str) -> Definition:
                return Definition(stem, ("i",), Indexed(CUT, (parse_term(index),)))

            own = (tuple(map(defined, "ab", recipe.split(", "))) for recipe in recipes)
            return cls(sized_example(text), "m", parse_term(count), are_points, False, tuple(own))

        ends = "2*i - 1, 2*i"
        yield attempt("intervals k=k", "2*k + 1", False, ends)
        yield attempt("intervals k=k", "2*k + 2", False, ends)
        yield attempt("intervals k=k", "2*k", False, ends, ends)
        yield attempt("intervals k=k where a_1 == b_1", "2*k", False, ends)
        yield attempt("intervals k=k where x in {0, 1}", "2*k", False, ends)
        yield attempt("intervals k=k", "2*k", False)
        yield attempt("intervals k=k", "2*k", False, "2*i - 1, x")
        yield attempt("intervals k=k", "2*k - 4", False, ends)
        yield attempt("intervals k=k where all(b_i > a_i + 1, i, 1, k)", "2*k", False, ends)
        yield attempt("any(a_i <= x <= b_i, i, 1, k) or x < a_1 - 1", "2*k", False, ends)
        yield attempt("any(x == a_i, i, 1, k) and x != a_1", "k", True, "i")
        yield attempt("point-sets k=k", "k + 1", True, "i")
        yield attempt("point-sets k=k", "k", True, "i")
        yield attempt("intervals k=k where x in 1..3", "2*k", False, ends)
        yield attempt("intervals k=k", "2*k", False, ends)


def cut_stem(cls: SizedClass, m: str) -> str:
    taken = {name.rstrip("0123456789") for name in (*cls.shapes, *cls.sizes, m)}
    return next(name for name in (CUT, "u", "v", "z", "cut", "place") if name not in taken)


@dataclass(frozen=True)
class NearbyCuts(GrowthRule):
    """The cuts of one hypothesis that meet at a point can be moved apart at will.

    A second hypothesis at the same point starts with the other label.
    """

    name, basis = "growth/nearby-cuts", Basis.DEFINITION
    reason = "Near one point, the parameters can put the cuts anywhere on a line."
    places: tuple[Place, ...]
    orders: tuple[tuple[int, ...], ...]

    def labellings(self, cls: SizedClass, m: Name, deadline: Deadline) -> ForEverySize:
        fixed = self.seen_as(FormulaClass)
        require(len(self.places) == len(self.orders) in (1, 2), "One place or two are needed.")
        runs = [Crossing(fixed, p).labels(o) for p, o in zip(self.places, self.orders, strict=True)]
        lines = {(p.moving[0], *(p.values[name] for name in fixed.inputs)) for p in self.places}
        require(len(lines) == 1, "The hypotheses must cross one line, at one point.")
        require(len({run[0] for run in runs}) == len(runs), "The first labels must differ.")
        count = number(min(map(working_cuts, runs)))
        least = (cover if len(runs) == 2 else sauer)(m, count)
        text = say(
            "Take the point with {point}, and let {axis} vary a little. With {hypotheses}, {cuts} "
            "at this point. A small change of the parameters moves {them} anywhere nearby, to "
            "cut the line there.",
            point=values_text({name: self.places[0].values[name] for name in fixed.inputs}),
            axis=Name(self.places[0].moving[0]),
            hypotheses=listed(
                (values_text({n: p.values[n] for n in fixed.parameters}) for p in self.places),
                ", or with ",
            ),
            cuts="a boundary lies" if count == ONE else say("{count} boundaries meet", count=count),
            them="it" if count == ONE else "each of them",
        )
        account = told(text, *_anywhere(self.m, count, len(runs), least))
        return self.between(lower=least, account=account)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["NearbyCuts"]:
        def place(**values: int) -> Place:
            given = {name: Number(Fraction(value)) for name, value in values.items()}
            return Place(given, tuple(name for name in values if name != "s"))

        rays = sized_example("s*(x - a) > 0 where s in {-1, 1}")
        up, down, far = place(x=1, a=1, s=1), place(x=1, a=1, s=-1), place(x=2, a=2, s=-1)
        yield from (cls(rays, "m", (up, other), ((0,), (0,))) for other in (up, far, down))
        yield cls(rays, "m", (), ())
        yield cls(sized_example("a <= x <= 2*a - 1"), "m", (place(x=1, a=1),), ((0, 1),))
        for text in (
            "x == a or x > b",
            "x > a or x > b",
            "x > a and x > b",
            "interval where a >= b",
            "interval where a < b",
            "interval",
        ):
            for order in (0, 1), (1, 0):
                yield cls(sized_example(text), "m", (place(x=1, a=1, b=1),), (order,))


def working_cuts(labels: Sequence[bool]) -> int:
    """Of the labels before, at and after each cut: the cuts that make a difference."""
    return sum(len(set(labels[i : i + 3])) > 1 for i in range(0, len(labels) - 1, 2))


def _anywhere(m: str, count: Term, starts: int, least: Term) -> tuple[Block, ...]:
    one = "Choose at most {count} of the points, and use a cut to change the label at each."
    both = (
        "Choose the first point's label. Then choose at most {count} of the other {m} − 1 points, "
        "and use a cut to change the label at each."
    )
    closing = (
        " Put any spare cuts beyond the last point. Different choices give different labellings, "
        "so their number is at least"
    )
    text = "Now take {m} points in a row. " + (one, both)[starts - 1] + closing
    return Paragraph(say(text, count=formula(count), m=Name(m))), worked(Name(m), count, least)
