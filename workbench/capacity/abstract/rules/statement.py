"""What is proved of arbitrary classes, and the form that every fact about them has."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import Any, ClassVar

from workbench.algebra.terms import number
from workbench.capacity.abstract.expressions import (
    MEASURES,
    OPERATORS,
    RUN,
    Inclusion,
    counts,
    is_plain,
    quantities,
    two_labelled,
)
from workbench.capacity.abstract.printing import as_typed, shown
from workbench.capacity.reasons import Lemma
from workbench.deadline import Deadline
from workbench.document.model import Text
from workbench.document.prose import listed
from workbench.notation.parser import parse
from workbench.notation.symbols import CONSTANTS
from workbench.notation.tree import (
    Binder,
    Call,
    Comparison,
    Formula,
    Indexed,
    Name,
    Node,
    Term,
    children,
    names,
    substitute,
)
from workbench.proof.holds import Given
from workbench.proof.kernel import Rejected, Statement, require

EVERY = Name("#")  # VC(F_#) stands for VC(F_i) at every i


@dataclass(frozen=True)
class ForAnyClasses(Statement):
    """The formula holds whenever the named classes are nonempty sets of functions that meet the
    conditions. Each has finitely many labels, and those in `binary` have the labels 0 and 1.

    If the quantities in `finite` are finite, then so are all the others in the formula.
    The dimension of an empty class, which only an intersection can be, is taken as 0.
    """

    formula: Formula
    given: Given = Given()
    inclusions: tuple[Inclusion, ...] = ()
    binary: frozenset[str] = frozenset()
    finite: frozenset[Call] = frozenset()

    def line(self) -> Text:
        return shown(self.formula)

    def conditions(self) -> list[Text]:
        inclusions = [(shown(small), " ⊆ ", shown(large)) for small, large in self.inclusions]
        return [*inclusions, *map(shown, self.given.facts)]

    def assumed_finite(self) -> list[Call]:
        return sorted((substitute(x, {EVERY.name: Name("i")}) for x in self.finite), key=as_typed)

    def describe(self) -> Text:
        conditions = self.conditions()
        conditions += [(shown(Name(name)), " has two labels") for name in sorted(self.binary)]
        conditions += [(shown(each), " is finite") for each in self.assumed_finite()]
        return self.line(), (", where ", listed(conditions)) if conditions else ""

    def to_json(self) -> dict[str, Any]:
        inclusions = [" ⊆ ".join(map(as_typed, pair)) for pair in self.inclusions]
        return {
            "statement": as_typed(self.formula),
            "where": [*inclusions, *map(as_typed, self.given.facts)],
            "whole": sorted(self.given.whole),
            "two_labels": sorted(self.binary),
            "finite": list(map(as_typed, self.assumed_finite())),
        }


def may_be_infinite(*nodes: Node) -> frozenset[Call]:
    """Their quantities, but for growth, which is finite since there are finitely many labels."""
    found: set[Call] = set()
    for node in nodes:
        if isinstance(node, Call) and node.function in MEASURES:
            found |= {node} if node.function not in ("growth", "labels") else set()
        elif isinstance(node, Binder):
            found |= may_be_infinite(substitute(node.body, {node.index: EVERY}))
            found |= may_be_infinite(node.low, node.high)
        else:
            found |= may_be_infinite(*children(node))
    return frozenset(found)


def needing_two_labels(*nodes: Node) -> frozenset[str]:
    require(all(map(is_plain, nodes)), "A quantity is malformed.")
    if (binary := two_labelled(*nodes)) is None:
        raise Rejected("A class whose labels are tuples is used as if it had two labels.")
    return binary


def filled(text: str, **values: Term) -> Any:
    return substitute(parse(text), values)


@dataclass(frozen=True)
class Fact(Lemma[ForAnyClasses]):
    """What can be said of one quantity, whatever the classes. Some facts compare it to `other`."""

    others: ClassVar[tuple[str, ...]] = ()  # to try the rule on, if it takes one

    subject: Call
    other: Term | None = None
    inclusions: tuple[Inclusion, ...] = ()

    @abstractmethod
    def state(self, measure: str, cls: Term) -> Formula | None:
        """None if the quantity is not of this fact's form. A comparison has it on the left."""

    def conditions(self) -> Given:
        return Given()

    def also_binary(self) -> set[str]:
        return set()

    def conclude(self, deadline: Deadline) -> ForAnyClasses:
        require(self.subject.function in MEASURES and is_plain(self.subject), "It is no quantity.")
        if (formula := self.state(self.subject.function, self.subject.arguments[0])) is None:
            raise Rejected(f"This rule says nothing of {as_typed(self.subject)}.")
        binary, given = needing_two_labels(formula) | self.also_binary(), self.conditions()
        for count, least in counts(formula):
            whole = frozenset(names(count))
            require(not whole & CONSTANTS, "A count must be a whole number.")
            facts = (Comparison(">=", Name(name), number(least)) for name in sorted(whole))
            given = given.adding(*facts, whole=whole)
        bound = formula.right if isinstance(formula, Comparison) else formula
        finite = may_be_infinite(bound, *given.facts)
        return ForAnyClasses(formula, given, self.inclusions, binary, finite)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Fact"]:
        ends = Indexed("A", (number(1),)), Indexed("A", (Name("t"),))
        classes: list[Term] = [Name("F"), filled("complement(F)"), filled("meet(F, G, H)")]
        for name in sorted(OPERATORS.keys() - {"complement"}):
            runs = (*ends, Name("t")), (Name("F"), Name("F"), Name("t"))
            classes += [Call(name, (Name("F"), Name("G"))), Call(name + RUN, rng.choice(runs))]
        forms: tuple[str, ...] = "VC(A)", "Ldim(A)", "size(A)", "labels(A)"
        forms += "growth(A, m)", "growth(A, 2*m)", "growth(A, m + 1)"
        others: list[Any] = [parse(text) for text in cls.others] or [None]
        for each, form, other in product(classes, forms, others):
            inclusions = ((Name("F"), Name("H")),) if other == Name("H") else ()
            if rng.random() < 1 / len(others) or each == Name("F"):
                yield cls(quantities(filled(form, A=each))[0], other, inclusions)
        for text in "growth(F)", "growth(F, e)", "growth(intersection(F, G), m)":
            yield cls(filled(text), others[-1])
