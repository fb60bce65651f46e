"""What a proof for every size concludes, and what its rules share."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from random import Random
from typing import Annotated, Any, ClassVar

from workbench.algebra.terms import number
from workbench.capacity.sizes.logic import Logic
from workbench.capacity.sizes.ranges import ONE, ZERO, at_least, equal
from workbench.capacity.statements import VC, AboutClass, ClassRule, Query, definition
from workbench.classes.kinds import AnyClass, SizedClass
from workbench.classes.reading import read_any_class
from workbench.classes.records import any_from_record, to_record
from workbench.classes.sizes import as_sized, at
from workbench.classes.wording import formula, strongest
from workbench.deadline import Deadline
from workbench.document.model import Text
from workbench.document.prose import listed
from workbench.notation.printing import to_text
from workbench.notation.tree import (
    INFINITY,
    Binder,
    Comparison,
    Formula,
    Name,
    Node,
    Not,
    Piecewise,
    Term,
    children,
    names,
)
from workbench.proof.holds import Given
from workbench.proof.kernel import require
from workbench.proof.records import Recorded

Sizes = Mapping[str, int]
StoredAnyClass = Annotated[AnyClass, Recorded(to_record, any_from_record)]


@dataclass(frozen=True)
class ForEverySize(AboutClass):
    """At every size, a measure of the class lies between two formulas.

    `m` names the number of points, for a measure that is taken on so many. `where` narrows the
    sizes further than the class does.
    """

    measure: str = VC
    lower: Term = ZERO
    upper: Term | None = None
    m: str | None = None
    where: tuple[Formula, ...] = ()

    @property
    def sizes(self) -> tuple[str, ...]:
        return (self.cls.sizes if isinstance(self.cls, SizedClass) else ()) + (
            (self.m,) if self.m else ()
        )

    @property
    def given(self) -> Given:
        own = self.cls.size_domain if isinstance(self.cls, SizedClass) else ()
        points = [at_least(Name(self.m), ONE)] if self.m else []
        return Given(tuple(dict.fromkeys((*own, *points, *self.where))), frozenset(self.sizes))

    def logic(self) -> Logic:
        logic = Logic(self.sizes)
        logic.assume(*self.given.facts)
        return logic

    def class_at(self, sizes: Sizes) -> Any:
        return at(self.cls, sizes) if isinstance(self.cls, SizedClass) else self.cls

    def bounds(self) -> Text:
        if self.lower == self.upper:
            return "infinite" if self.lower == INFINITY else formula(self.lower)
        below = [("at least ", _end(self.lower))] * (self.lower != ZERO or self.upper is None)
        return listed([*below, *([("at most ", _end(self.upper))] if self.upper else [])])

    def scope(self) -> Text:
        """That n ≥ 1 goes without saying only where nothing else is said of n, such as n ≥ 0."""
        again = [Comparison("<=", ONE, Name(size)) for size in self.sizes]
        facts = [fact for fact in self.given.facts if fact not in again]
        unsaid = [
            at_least(Name(size), ONE)
            for size in self.sizes
            if sum(size in names(fact) for fact in facts) == 1
        ]
        others = [formula(fact) for fact in strongest(facts) if fact not in unsaid]
        sizes = listed(formula(Name(size)) for size in self.sizes)
        return "for every ", sizes, (" with ", listed(others)) if others else ""

    def describe(self) -> Text:
        scope = (" ", self.scope()) if self.sizes else ""
        return f"the {NOUNS.get(self.measure, self.measure)} is ", self.bounds(), scope

    def to_json(self) -> dict[str, Any]:
        return {
            "measure": self.measure,
            "class": definition(self.cls),
            "sizes": list(self.sizes),
            "where": list(map(to_text, self.given.facts)),
            "lower": to_text(self.lower),
            "upper": self.upper and to_text(self.upper),
        }


NOUNS = {"growth": "growth function"}


@dataclass(frozen=True)
class SizedRule(ClassRule[ForEverySize]):
    """A rule about a class whose sizes are names."""

    # Classes to try the rule on, as "CLASS where CLAUSES". Some only just fail its conditions.
    examples: ClassVar[tuple[str, ...]]
    needs_sizes: ClassVar[bool] = True
    cls: StoredAnyClass  # type: ignore[assignment]

    @property
    def sized(self) -> SizedClass:
        require(isinstance(self.cls, SizedClass) or not self.needs_sizes, "The class has no sizes.")
        return as_sized(self.cls)

    def check(self, deadline: Deadline) -> ForEverySize:
        cls = self.sized
        for node in filter(None, (cls.formula, *cls.input_domain, *cls.parameter_domain)):
            _require_own_indices(node, {*cls.sizes, *cls.shapes})
        known = self.bound(cls, deadline)
        for end in filter(None, (known.lower, known.upper)):
            require(
                set(names(end)) <= {*known.sizes, INFINITY.name},
                "The count depends on more than the sizes.",
            )
        return known

    @abstractmethod
    def bound(self, cls: SizedClass, deadline: Deadline) -> ForEverySize: ...

    @classmethod
    def instances(cls, rng: Random) -> Iterator["SizedRule"]:
        return (cls(sized_example(text)) for text in cls.examples)


def _end(bound: Term) -> Text:
    """Without brackets, "at least if ... else 1 and at most 2" cannot be read."""
    return ("(", formula(bound), ")") if isinstance(bound, Piecewise) else formula(bound)


def _require_own_indices(node: Node, taken: set[str]) -> None:
    """The rules take big operators apart, which is safe only if no index hides another name."""
    if isinstance(node, Binder):
        require(node.index not in taken, f"The index {node.index} hides another name.")
        taken = taken | {node.index}
    for child in children(node):
        _require_own_indices(child, taken)


def sized_example(text: str) -> Any:
    typed, _, where = text.partition(" where ")
    return read_any_class(typed, where=where)


def always(known: ForEverySize, goal: Formula, meaning: str, deadline: Deadline) -> Query:
    """That a formula in the sizes is true at all of them. Raises Rejected if that is not shown."""
    logic = known.logic()
    logic.assume(Not(goal))
    return logic.refutation(meaning, deadline)


def sizes_text(sizes: Sizes) -> Text:
    return listed(formula(equal(Name(size), number(value))) for size, value in sizes.items())
