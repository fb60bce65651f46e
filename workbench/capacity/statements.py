"""What the rules of this folder conclude."""

import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, Any, TypeVar

from workbench.algebra.numbers.arithmetic import Undefined, Unsettled
from workbench.capacity.reasons import Reasoned
from workbench.classes.finite_formula import finite_view
from workbench.classes.kinds import HypothesisClass
from workbench.classes.records import from_record, to_record
from workbench.deadline import Deadline
from workbench.document.model import Block, Paragraph, Text
from workbench.document.prose import plural
from workbench.proof.kernel import Rejected, Statement
from workbench.proof.records import Recorded
from workbench.solver.answers import TooComplex

VC, GROWTH = "VC dimension", "growth"
StoredClass = Annotated[HypothesisClass, Recorded(to_record, from_record)]
Account = Callable[[], tuple[Block, ...]]


@dataclass(frozen=True)
class Query:
    """SMT-LIB text that the solver found unsatisfiable, and what that means."""

    meaning: str
    text: str


@dataclass(frozen=True)
class AboutClass(Statement):
    """`account` and `queries` are no part of the claim. They tell how its rule reached it."""

    cls: Any
    account: Account = field(default=tuple, kw_only=True, compare=False)
    queries: tuple[Query, ...] = field(default=(), kw_only=True, compare=False)

    def is_about(self, cls: Any) -> bool:
        return self.cls is cls or definition(self.cls) == definition(cls)


@dataclass(frozen=True)
class Capacity(AboutClass):
    """A measure of the class lies between two numbers. For growth, it is taken on m points."""

    measure: str = VC
    lower: float = 0
    upper: float = math.inf
    m: int | None = None

    @property
    def known_upper(self) -> float | None:
        """None where nothing is known, and infinite only where the measure is."""
        return None if self.lower < self.upper == math.inf else self.upper

    def describe(self) -> Text:
        subject = f"the {self.measure}"
        if self.m is not None:
            subject = f"the largest number of labellings of {plural(self.m, 'point')}"
        if self.lower == 0 < self.upper < math.inf:
            return f"{subject} is at most {self.upper:,}"
        return f"{subject} is {bounds_text(self.lower, self.known_upper)}"

    def to_json(self) -> dict[str, Any]:
        return {
            "measure": self.measure,
            "class": definition(self.cls),
            "m": self.m,
            "lower": json_bound(self.lower),
            "upper": json_bound(self.known_upper),
        }


S = TypeVar("S", bound=AboutClass, covariant=True)


@dataclass(frozen=True)
class ClassRule(Reasoned[S]):
    """A rule whose evidence starts with the class's whole definition."""

    cls: StoredClass

    @abstractmethod
    def check(self, deadline: Deadline) -> S:
        """As `conclude`, but it may also find the evidence too large to work with."""

    def conclude(self, deadline: Deadline) -> S:
        try:
            return self.check(deadline)
        except (TooComplex, Unsettled, Undefined, RecursionError):
            raise Rejected("The evidence is too large to check, or has no exact value.") from None

    def show(self, conclusion: Any) -> tuple[Block, ...]:
        return conclusion.account()

    def subject(self) -> HypothesisClass:
        """The class, as a finite one if it is that."""
        return finite_view(self.cls) or self.cls

    def seen_as(self, kind: type[Any]) -> Any:
        for cls in self.cls, self.subject():
            if isinstance(cls, kind):
                return cls
        raise Rejected(f"The rule {self.name} is not for this kind of class.")


def told(*parts: Text | Block) -> Account:
    """Each text is a paragraph."""
    return partial(tuple, [part if isinstance(part, Block) else Paragraph(part) for part in parts])


def definition(cls: Any) -> dict[str, Any]:
    """The class without its name, which anyone can write and nothing checks."""
    return {key: value for key, value in to_record(cls).items() if key != "name"}


def json_bound(bound: float | None) -> int | str | None:
    return None if bound is None else "inf" if bound == math.inf else int(bound)


def bounds_text(lower: float, upper: float | None) -> str:
    if lower == math.inf:
        return "infinite"
    if upper is None:
        return f"at least {lower:,}"
    return f"{lower:,}" if lower == upper else f"at least {lower:,} and at most {upper:,}"
