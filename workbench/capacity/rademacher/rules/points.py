"""The Rademacher complexity of a class on given points."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random
from typing import TYPE_CHECKING, Any

from workbench.algebra.terms import ONE
from workbench.capacity.labellings.records import Points, write_points
from workbench.capacity.labellings.rules import Labellings, NoOthers, Realised, realised
from workbench.capacity.rademacher.functions import Functions, Typed
from workbench.capacity.reasons import Reasoned
from workbench.capacity.statements import definition
from workbench.classes.kinds import HypothesisClass, Point, Witness
from workbench.classes.points import parse_points
from workbench.classes.reading import read_class
from workbench.deadline import Deadline
from workbench.document.model import Text
from workbench.document.prose import plural
from workbench.errors import InputError
from workbench.notation.parser import parse_formula, parse_term
from workbench.notation.printing import to_text
from workbench.notation.tree import Term
from workbench.proof.kernel import Basis, Proof, Rejected, Rule, Statement, require

if TYPE_CHECKING:
    from workbench.capacity.rademacher.exact import Average

MEASURE = "Rademacher complexity"


@dataclass(frozen=True)
class Complexity(Statement):
    """E sup (1/m) Σ σᵢh(xᵢ) lies from `low` to `high`, and equals `formula` if there is one."""

    cls: HypothesisClass | Functions
    points: tuple[Point, ...]
    low: Fraction | float  # a float only if infinite
    high: Fraction | float
    formula: Term | None = None
    working: Any = field(default=None, compare=False)

    def describe(self) -> Text:
        low, high = (f"{float(end):.10g}" for end in (self.low, self.high))
        value = to_text(self.formula) if self.formula else f"between {low} and {high}"
        if not self.formula and low == high:
            value = "infinite" if self.low == math.inf else f"about {low}"
        return f"the {MEASURE} on these {plural(len(self.points), 'point')} is {value}"

    def to_json(self) -> dict[str, Any]:
        return {
            "measure": MEASURE,
            "class": class_record(self.cls),
            "points": write_points(self.points),
            "formula": to_text(self.formula) if self.formula else None,
            # The last digits of a floating-point sum differ from one computer to another.
            "lower": "inf" if self.low == math.inf else _rounded(self.low, math.floor),
            "upper": "inf" if self.high == math.inf else _rounded(self.high, math.ceil),
        }


def _rounded(end: Fraction | float, direction: Any) -> float:
    step = Fraction(10) ** (math.floor(math.log10(end or 1)) - 8)
    return float(direction(Fraction(end) / step) * step)


def class_record(cls: HypothesisClass | Functions) -> dict[str, Any]:
    if not isinstance(cls, Functions):
        return definition(cls)
    where = list(map(to_text, cls.conditions))
    return {"term": to_text(cls.term), "inputs": list(cls.inputs), "where": where}


@dataclass(frozen=True)
class NearestLabelling(Reasoned[Complexity]):
    """For each sign vector, the best hypothesis has the labelling that is nearest to it."""

    name, basis = "rademacher/labellings", Basis.ARITHMETIC
    reason = "Each sign vector was matched with the nearest of these labellings."
    labellings: Proof[Labellings]

    def conclude(self, deadline: Deadline) -> Complexity:
        from workbench.capacity.rademacher.averages import can_list
        from workbench.capacity.rademacher.exact import over_labellings

        known = self.labellings.of(Labellings)
        require(known.realised and known.points, "There are no labellings to choose from.")
        require(can_list(len(known.points)), "There are too many sign vectors to go through.")
        found = over_labellings(known.realised, len(known.points))
        if known.is_complete:
            return Complexity(known.cls, known.points, found.low, found.high, found.formula)
        return Complexity(known.cls, known.points, found.low, Fraction(1))

    @classmethod
    def instances(cls, rng: Random) -> Iterator["NearestLabelling"]:
        for text, points in ("threshold", "1; 2; 3"), ("interval", "1; 2; 3; 4"):
            yield cls(Proof(NoOthers(realised(text, points))))
        yield cls(Proof(Realised(read_class("interval"), Witness((), {0: {"a": ONE, "b": ONE}}))))
        yield cls(realised("interval", "1; 1.1; 1.2"))  # which misses some labellings


@dataclass(frozen=True)
class DualNorms(Rule[Complexity]):
    """Over a ball, the supremum of a linear function is a norm. Over a finite set it is listed."""

    name, basis = "rademacher/functions", Basis.ALGEBRA
    cls: Functions
    points: Points

    def conclude(self, deadline: Deadline) -> Complexity:
        from workbench.capacity.rademacher.averages import can_list
        from workbench.capacity.rademacher.exact import over_parts
        from workbench.capacity.rademacher.parts import Unbounded, split

        sizes = {len(point) for point in self.points}
        require(sizes == {len(self.cls.inputs)}, "The points do not fit the class's inputs.")
        try:
            parts = split(self.cls, self.points, deadline)
        except InputError as error:
            raise Rejected(str(error)) from None
        if isinstance(parts, Unbounded):
            return Complexity(self.cls, self.points, math.inf, math.inf)
        require(can_list(len(self.points), parts), "There are too many sign vectors to go through.")
        found: Average = over_parts(parts, deadline)
        return Complexity(self.cls, self.points, found.low, found.high, found.formula, found)

    def explain(self, conclusion: Complexity) -> Text:
        if conclusion.low == math.inf:
            return "Some parameter can grow without limit, and the function's values with it."
        return "For each sign vector, the supremum is a dual norm or the best of a finite list."

    @classmethod
    def instances(cls, rng: Random) -> Iterator["DualNorms"]:
        for term, where in (
            ("w*x", "||w|| <= 2"),
            ("w*x + b", "norm(w, 1) <= 3 and -1 <= b <= 2"),
            ("w*x + b", "norm(w, inf) <= 1"),
            ("a*x + b*y + x*y", "a^2 + 4*(b - 1)^2 <= 2"),
            ("a*x + b*y", "a >= 0 and b >= 0 and a + 2*b <= 1"),
            ("a*x + b*y", "a >= 0 and a + b == 1"),
            ("a*x + b*y", "a^2 - b^2 <= 1"),
            ("a*x + b*y", "a^2 + b^2 >= 1"),
            ("max(a*x, b*y)", "a in {-1, 2} and b in 0..2"),
        ):
            typed = "; ".join(f"{rng.randint(1, 4)}/2, {rng.randint(-3, 3)}" for _ in range(4))
            yield cls(
                Typed(parse_term(term), (parse_formula(where),)).at(2), parse_points(typed, 2)
            )
        yield cls(Typed(parse_term("a*x + y"), ()).at(2), parse_points("1; 2", 1))
