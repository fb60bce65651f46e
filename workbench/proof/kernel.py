"""A search proposes a rule with its evidence. Only if the rule accepts it is there a `Proof`."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import InitVar, dataclass, field, fields
from enum import StrEnum
from random import Random
from typing import Any, ClassVar, Generic, TypeVar

from workbench.deadline import Deadline
from workbench.document.model import Block, Text


class Rejected(Exception):
    """The evidence does not establish its claim. The message names the missing condition."""


class Contradicted(Rejected):
    """The claim was shown to be false, and not merely left unproved."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Rejected(otherwise)


class Basis(StrEnum):
    """What a reader must trust, besides the rule's own short argument."""

    ARITHMETIC = "exact arithmetic"
    ALGEBRA = "computer algebra"
    SOLVER = "solver"
    DEFINITION = "first principles"
    THEOREM = "cited theorem"


class Statement(ABC):
    """What a proof proves. Each kind is a frozen dataclass that stands alone, context included."""

    @abstractmethod
    def describe(self) -> Text:
        """The whole statement, as a sentence."""

    def line(self) -> Text:
        """The statement as one line of a proof whose context has been given."""
        return self.describe()

    def to_json(self) -> dict[str, Any]:
        """What a certificate claims at its top, and `verify --json` prints."""
        return {}


S = TypeVar("S", bound=Statement, covariant=True)
T = TypeVar("T", bound=Statement)


@dataclass(frozen=True)
class Rule(ABC, Generic[S]):
    """One step of reasoning. Its fields are its evidence, and the proofs among them its premises.

    Certificates store `name` and the fields' names, so a change to either needs a migration.
    """

    name: ClassVar[str]  # "topic/rule"
    basis: ClassVar[Basis]
    citation: ClassVar[str] = ""
    quotes: ClassVar[str] = ""  # the name of a theorem that is taken on trust, if this is one

    @abstractmethod
    def conclude(self, deadline: Deadline) -> S:
        """Check the evidence, and say what follows from it. Raises Rejected, or TimeUp."""

    @abstractmethod
    def explain(self, conclusion: Any) -> Text:
        """The reason that a student would write beside the conclusion."""

    def show(self, conclusion: Any) -> tuple[Block, ...]:
        """The argument at length, where one line is not enough."""
        return ()

    @classmethod
    @abstractmethod
    def instances(cls, rng: Random) -> Iterator["Rule[S]"]:
        """A few small uses of the rule, and near misses that it must reject.

        The tests judge each accepted conclusion by code that knows nothing of the rule.
        """

    @property
    def premises(self) -> tuple["Proof[Any]", ...]:
        return tuple(_proofs_in(tuple(getattr(self, each.name) for each in fields(self))))


@dataclass(frozen=True, eq=False)
class Proof(Generic[S]):
    """Proof(rule, deadline) runs the rule's check. There is no other way to make one."""

    rule: Rule[S]
    deadline: InitVar[Deadline | None] = None
    conclusion: S = field(init=False)

    def __post_init__(self, deadline: Deadline | None) -> None:
        object.__setattr__(self, "conclusion", self.rule.conclude(deadline or Deadline()))

    def of(self, kind: type[T]) -> T:
        """The conclusion of a premise, which a file may have replaced by one of another kind."""
        if not isinstance(self.conclusion, kind):
            raise Rejected(f"A premise by {self.rule.name} is of the wrong kind for its use.")
        return self.conclusion

    def steps(self) -> tuple["Proof[Any]", ...]:
        """Every proof that this one rests on, once each and premises first, and then this one."""
        done: dict[Proof[Any], None] = {}
        stack: list[Proof[Any]] = [self]
        while stack:
            if waiting := [each for each in stack[-1].rule.premises if each not in done]:
                stack += reversed(waiting)
            else:
                done[stack.pop()] = None
        return tuple(done)

    @property
    def assumes(self) -> tuple[str, ...]:
        """The names of the quoted theorems that it rests on."""
        return tuple(dict.fromkeys(step.rule.quotes for step in self.steps() if step.rule.quotes))


def _proofs_in(evidence: object) -> Iterator[Proof[Any]]:
    if isinstance(evidence, Proof):
        yield evidence
    elif isinstance(evidence, tuple):
        for item in evidence:
            yield from _proofs_in(item)
