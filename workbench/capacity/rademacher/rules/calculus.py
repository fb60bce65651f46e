"""A bound that holds on any m points, and the form that every law of the calculus has."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import Any, ClassVar

from workbench.capacity.rademacher import sets
from workbench.capacity.rademacher.sets import is_class, rad
from workbench.capacity.reasons import Lemma
from workbench.classes.wording import formula
from workbench.deadline import Deadline
from workbench.document.model import Text
from workbench.document.prose import listed
from workbench.errors import InputError
from workbench.notation.parser import parse
from workbench.notation.printing import to_text
from workbench.notation.tree import Comparison, Name, Term, children
from workbench.proof.kernel import Proof, Rejected, Statement, require


@dataclass(frozen=True)
class Bounded(Statement):
    """On any m points, Rad(members) is at most `bound`, or equal to it.

    Rad(F) may occur in the bound. The classes named in `with_zero` must hold the zero function.
    """

    members: Term
    bound: Term
    is_equal: bool = False
    with_zero: frozenset[str] = frozenset()
    inclusions: tuple[tuple[Term, Term], ...] = ()  # Each first class must lie in the second.

    @property
    def comparison(self) -> Comparison:
        return Comparison("==" if self.is_equal else "<=", rad(self.members), self.bound)

    def line(self) -> Text:
        return formula(self.comparison)

    def describe(self) -> Text:
        named = listed(formula(Name(name)) for name in sorted(self.with_zero))
        conditions: list[Text] = [("the zero function is in ", named)] if named else []
        conditions += [(formula(small), " ⊆ ", formula(large)) for small, large in self.inclusions]
        return self.line(), (", if ", listed(conditions)) if conditions else ""

    def to_json(self) -> dict[str, Any]:
        stated = {"statement": to_text(self.comparison), "with_zero": sorted(self.with_zero)}
        inclusions = [" ⊆ ".join(map(to_text, pair)) for pair in self.inclusions]
        return stated | ({"where": inclusions} if inclusions else {})


@dataclass(frozen=True)
class Law(Lemma[Bounded]):
    """A bound for a class, from the bounds for the classes that it is built of."""

    examples: ClassVar[tuple[str, ...]]

    members: Term
    parts: tuple[Proof[Bounded], ...] = ()

    @abstractmethod
    def apply(self, *parts: Bounded) -> Bounded | None:
        """None if the class is not of this law's form."""

    @staticmethod
    def inner(members: Term) -> tuple[Term, ...]:
        return tuple(filter(is_class, children(members)))  # type: ignore[arg-type]

    def built_from(self) -> tuple[Term, ...]:
        return self.inner(self.members)

    def conclude(self, deadline: Deadline) -> Bounded:
        parts = [part.of(Bounded) for part in self.parts]
        try:
            sets.require_class(self.members)
        except InputError as error:
            raise Rejected(str(error)) from None
        fits = tuple(part.members for part in parts) == self.built_from()
        require(fits, "The premises are about other classes.")
        if (found := self.apply(*parts)) is None:
            raise Rejected(f"{to_text(self.members)} is not of the form that this rule covers.")
        return replace(
            found,
            is_equal=found.is_equal and all(part.is_equal for part in parts),
            with_zero=found.with_zero.union(*(part.with_zero for part in parts)),
            inclusions=tuple(dict.fromkeys(x for each in (found, *parts) for x in each.inclusions)),
        )

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Law"]:
        for text in (*cls.examples, "lip(F, 2) + conv(G)", "3*F", "mix(F + b, B)", "lip(F, -1)"):
            members: Any = parse(text)
            yield cls(members, tuple(Proof(Itself(each)) for each in cls.inner(members)))
        yield cls(parse(cls.examples[0]), (Proof(Itself(Name("H"))),))  # type: ignore[arg-type]


@dataclass(frozen=True)
class Itself(Law):
    name, reason, examples = "rademacher/itself", "nothing is known of it", ("F", "conv(F)")

    @staticmethod
    def inner(members: Term) -> tuple[Term, ...]:
        return ()

    def apply(self, *parts: Bounded) -> Bounded:
        return Bounded(self.members, rad(self.members), is_equal=True)
