"""Sauer's sum and Cover's, and the base of the rules that use them."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from workbench.capacity.sizes.definitions import require_letter, spare_letters
from workbench.capacity.sizes.ranges import rounded, total
from workbench.capacity.sizes.statement import ForEverySize, SizedRule, sized_example
from workbench.capacity.statements import GROWTH
from workbench.classes.kinds import AnyClass, SizedClass
from workbench.classes.wording import formula
from workbench.deadline import Deadline
from workbench.document.model import Equation
from workbench.notation.parser import parse_term
from workbench.notation.tree import Comparison, Name, Term, names, substitute

SAUER_SUM, COVER_SUM = "sum(binomial(m, i), i, 0, d)", "2*sum(binomial(m - 1, i), i, 0, d)"
# Short sums are written as a textbook writes them.
SAUER = "1", "m + 1", "m*(m + 1)/2 + 1"
COVER = "2", "2*m", "m^2 - m + 2"


def sauer(m: Term, most: Term) -> Term:
    """The subsets of at most so many of m points."""
    return _sum(SAUER, SAUER_SUM, m, most)


def cover(m: Term, most: Term) -> Term:
    """The labellings of m points in a row that change at most so often."""
    return _sum(COVER, COVER_SUM, m, most)


def worked(m: Term, most: Term, short: Term) -> Equation:
    """The sum that `sauer` or `cover` gave as `short`, and then that, if it is another formula."""
    text = COVER_SUM if short == cover(m, most) else SAUER_SUM
    general = _sum((), text, m, most)
    return Equation(formula(general if general == short else Comparison("==", general, short)))


def _sum(short: tuple[str, ...], general: str, m: Term, most: Term) -> Term:
    value = None if names(most := total([most])) else rounded("floor", most, {})
    text = short[value] if value is not None and 0 <= value < len(short) else general
    return substitute(parse_term(text), {"m": m, "d": most})


def free_letter(cls: AnyClass) -> str:
    """A name for the number of points."""
    return spare_letters(cls, ("m", "N", "M", "points"))[0]


@dataclass(frozen=True)
class GrowthRule(SizedRule):
    """The class need have no sizes, since the number of points is one."""

    needs_sizes = False
    m: str

    def bound(self, cls: SizedClass, deadline: Deadline) -> ForEverySize:
        return self.labellings(cls, require_letter(cls, self.m), deadline)

    @abstractmethod
    def labellings(self, cls: SizedClass, m: Name, deadline: Deadline) -> ForEverySize: ...

    def between(self, **fields: Any) -> ForEverySize:
        return ForEverySize(self.cls, GROWTH, m=self.m, **fields)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["GrowthRule"]:
        return (cls(sized_example(text), "m") for text in cls.examples)
