"""The Littlestone dimension for every size."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from random import Random

from workbench.capacity.littlestone.rules import LITTLESTONE
from workbench.capacity.premises import whole_logarithm
from workbench.capacity.sizes.definitions import (
    Definitions,
    filled,
    read_recipe,
    require_letter,
    require_recipe,
    written,
)
from workbench.capacity.sizes.facts import stated
from workbench.capacity.sizes.logic import Logic
from workbench.capacity.sizes.ranges import (
    ONE,
    ZERO,
    Range,
    at_least,
    differ,
    is_whole,
    members,
    total,
)
from workbench.capacity.sizes.reading import formula_of, require_in_order
from workbench.capacity.sizes.statement import ForEverySize, SizedRule, sized_example
from workbench.capacity.statements import Query
from workbench.capacity.vc.rules.sized.parts import FewPositive
from workbench.classes.kinds import SizedClass
from workbench.classes.wording import formula
from workbench.deadline import Deadline
from workbench.document.model import Block, Paragraph
from workbench.document.prose import say
from workbench.notation import tree
from workbench.notation.parser import parse_term
from workbench.notation.tree import INFINITY, Comparison, Formula, Name, Not, Term
from workbench.proof.kernel import Basis, require


@dataclass(frozen=True)
class FewExceptions(SizedRule):
    """The formula gives `label` in one of several cases, and each case fits at most one point."""

    name, basis = "littlestone/few-exceptions", Basis.SOLVER
    reason = "Each mistake finds one of the target's few exceptional points."
    label: bool = True
    is_split: bool = False  # Otherwise the whole formula is one case.

    def bound(self, cls: SizedClass, deadline: Deadline) -> ForEverySize:
        few = FewPositive(cls, 2 if self.is_split else 0, each=1, complement=not self.label)
        cases, meaning = few.parts(cls), "No case of the formula fits two points."
        queries = require_in_order(cls, [ranges for ranges, _ in cases], deadline)
        queries += tuple(few.too_many(cls, *case).refutation(meaning, deadline) for case in cases)
        most = total(members(ranges) for ranges, _ in cases)
        return ForEverySize(cls, LITTLESTONE, upper=most, queries=queries)

    def show(self, conclusion: ForEverySize) -> tuple[Block, ...]:
        rare, usual = ("positive", "negative")[:: 1 if self.label else -1]
        text = (
            f". So predict {usual}, except at a point that is already known to be {rare}. Each "
            f"mistake then finds a new {rare} point."
        )
        most = formula(conclusion.upper or ZERO)
        return (Paragraph((f"The number of a hypothesis's {rare} points is at most ", most, text)),)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["FewExceptions"]:
        for text in "dictators n=n", "x >= a where x, a in 1..n", "boolean-singletons n=n":
            yield cls(sized_example(text))
        for text in (
            "any(x == a_i, i, 1, k)",
            "x == b or any(x <= a_i, i, 2, k)",
            "all(x != a_i, i, 1, k)",
        ):
            own = sized_example(f"{text} where x in 1..3 and a in {{1, 2, 3}}^k")
            yield from (cls(own, *each) for each in product((True, False), repeat=2))


@dataclass(frozen=True)
class Thresholds(SizedRule):
    """Hypothesis s is positive at point t just when t > s, or else just when t <= s.

    t runs from 1 to `last`, and s from 0. With no `last`, both are any numbers between 0 and 1.
    """

    name, basis = "littlestone/bisection", Basis.SOLVER
    reason = "The class holds the thresholds on some points, and an adversary can bisect them."
    last: Term | None
    letters: tuple[str, str]  # for t and s
    points: Definitions
    parameters: Definitions
    is_rising: bool = True

    @property
    def wanted(self) -> Formula:
        return Comparison(">" if self.is_rising else "<=", *map(Name, self.letters))

    def bound(self, cls: SizedClass, deadline: Deadline) -> ForEverySize:
        t, s = (require_letter(cls, letter) for letter in self.letters)
        require(s != t, "The two letters are the same.")
        require_recipe(cls, self.points, cls.inputs, self.letters[0])
        require_recipe(cls, self.parameters, cls.parameters, self.letters[1])
        logic = Logic([*cls.sizes, *(self.letters if self.last else ())])
        queries: tuple[Query, ...] = ()
        if last := self.last:
            queries = require_in_order(cls, [], deadline, is_whole(last), at_least(last, ZERO))
            logic.assume(Range("", ONE, last).holds(t), Range("", ZERO, last).holds(s))
        else:
            logic.assume(*stated("0 < t < 1", "0 < s < 1", "s != t", s=s, t=t))
        agrees = Not(differ(formula_of(cls), self.wanted))
        goal = tree.joined("and", (agrees, *cls.input_domain, *cls.parameter_domain))
        logic.assume(*cls.size_domain, Not(filled(goal, *self.points, *self.parameters)))
        queries += (logic.refutation("These hypotheses are thresholds on these points.", deadline),)
        if not last:
            return ForEverySize(cls, LITTLESTONE, INFINITY, INFINITY, queries=queries)
        return ForEverySize(cls, LITTLESTONE, whole_logarithm(total([last, ONE])), queries=queries)

    def show(self, conclusion: ForEverySize) -> tuple[Block, ...]:
        last = formula(self.last or ONE)
        text = say(
            "For {t} {some}, take the point with {points}. For {s} {others}, take the hypothesis "
            "with {parameters}. It is positive just when {wanted}{apart}. An adversary shows the "
            "middle point of those still in doubt, and gives the label that the learner did not "
            "predict. Half of the hypotheses remain each time{ending}.",
            t=Name(self.letters[0]),
            s=Name(self.letters[1]),
            some=("from 1 to ", last) if self.last else "between 0 and 1",
            others=("from 0 to ", last) if self.last else "between 0 and 1",
            points=written(self.points),
            parameters=written(self.parameters),
            wanted=formula(self.wanted),
            apart="" if self.last else ", if the two differ",
            ending=", rounded down" if self.last else ", so this never ends",
        )
        return (Paragraph(text),)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Thresholds"]:
        point, ray = read_recipe("x = t"), read_recipe("a = s + 1")
        for text in "x == a", "x < a", "x >= a":
            for values, last in ("1..n", "n"), ("1..n + 1", "n + 1"), ("1..n + 1", "n"):
                own = sized_example(f"{text} where x in 1..n and a in {values}")
                yield cls(own, parse_term(last), ("t", "s"), point, ray)
        for test, ends, last, letters, value, rises in [
            ("x >= a", "x in 2..n + 1 and a in 1..n + 1", "n", "ts", "s + 1", True),
            ("x >= a", "x in 1..n and a in 2..n + 1", "n", "ts", "s + 1", True),
            ("x >= a", "x in 1..n and a in 1..2*n", "n - 2", "ts", "s + 1", True),
            ("x >= a", "x in 1..n and a in 1..2*n", "a", "ts", "s + 1", True),
            ("x >= a", "x in 1..n and a in 1..n + 1", "n", "tn", "n + 1", True),
            ("x >= a", "x in 1..n and a == n + 1", "n", "tt", "n + 1", True),
            ("a == 1 and x > 0", "x in 1..n and a in 0..1", "n", "ts", "1[t > s]", True),
            ("x < a", "x in 1..n and a in 1..n + 1", "n", "ts", "s + 1", False),
            ("x >= a", "x in 1..n and a in 1..n", "n - 1", "ts", "s + 1", True),
        ]:
            own, recipe = sized_example(f"{test} where {ends}"), read_recipe(f"a = {value}")
            yield cls(own, parse_term(last), (letters[0], letters[1]), point, recipe, rises)
        for text in "point-sets k=k", "all(x >= a_i, i, 1, k)":
            yield cls(sized_example(text), None, ("t", "s"), point, read_recipe("a_i = s"))
