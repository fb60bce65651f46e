"""What the families share.

literal   an attribute or its negation: x3, not x3
term      literals joined by `and`; `true` has none
parts     labellings, each with its text, from which a family builds its hypotheses
"""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, product
from math import prod
from random import Random
from typing import NamedTuple, NoReturn

from workbench.classes.bitmasks import CONNECTIVES, mask_of
from workbench.classes.kinds import FiniteClass, FinitePoint, require_room
from workbench.deadline import Deadline
from workbench.errors import InputError

Sizes = Mapping[str, int | tuple[int, ...]]


class Condition(NamedTuple):
    """An attribute lies between two values, both included."""

    attribute: int
    low: int
    high: int


class Family(FiniteClass):
    """Attribute i takes the whole numbers in `ranges[i]`."""

    # The catalogue's name and sizes, from which a record rebuilds the class.
    family = ""
    sizes: Sizes = {}

    # Part of the definition: every hypothesis is the sign of a polynomial of this degree in
    # Boolean attributes.
    degree: int | None = None
    # Also: it holds every decision list whose tests have at most this many literals.
    list_width = 0
    has_every_function = False

    def __init__(self, ranges: Sequence[range], inputs: Sequence[str] = ()) -> None:
        self.ranges = tuple(ranges)
        self.n = len(self.ranges)
        self.inputs = tuple(inputs) or tuple(f"x{i + 1}" for i in range(self.n))
        self.name = type(self).__name__

    @abstractmethod
    def evaluate(self, hypothesis: str, sample: "Sample") -> int:
        """The hypothesis's labelling. Refuses a text that is outside the family."""

    @property
    def domain_size(self) -> int:
        return prod(map(len, self.ranges))

    @cached_property
    def _values(self) -> list[tuple[Fraction, ...]]:
        exact = {values: tuple(map(Fraction, values)) for values in set(self.ranges)}
        return [exact[values] for values in self.ranges]

    def points(self) -> Iterator[tuple[Fraction, ...]]:
        return product(*self._values)

    def has_point(self, point: FinitePoint) -> bool:
        return len(point) == self.n and all(
            value.denominator == 1 and value.numerator in values
            for value, values in zip(point, self.ranges, strict=True)
        )

    def sample_point(self, rng: Random) -> tuple[Fraction, ...]:
        return tuple(map(rng.choice, self._values))

    def labeller(self, points: Sequence[FinitePoint]) -> Callable[[str], int]:
        sample = Sample(self, points)
        return lambda hypothesis: self.evaluate(hypothesis, sample)

    def literals(self) -> dict[str, Condition]:
        """The conditions on one attribute that a hypothesis may mention, by their text."""
        return {
            text: Condition(i, value, value)
            for i, name in enumerate(self.inputs)
            for text, value in ((name, 1), (f"not {name}", 0))
        }

    def sample_literals(self, rng: Random, most: int) -> list[str]:
        """At least one literal and at most `most`, on different attributes."""
        chosen = rng.sample(range(self.n), rng.randint(1, min(most, self.n)))
        return [rng.choice(["", "not "]) + self.inputs[i] for i in sorted(chosen)]

    def refuse(self, text: str) -> NoReturn:
        raise InputError(f'"{text[:80]}" is not part of any hypothesis of {self.name}.')


def boolean(n: int) -> tuple[range, ...]:
    return (range(2),) * n


class Sample:
    """Some points of a family's domain, and the labelling that each literal gives them."""

    def __init__(self, family: Family, points: Sequence[FinitePoint]) -> None:
        self.family = family
        self.points = [tuple([value.numerator for value in point]) for point in points]
        self.size = len(points)
        self.everywhere = (1 << self.size) - 1
        columns = list(zip(*self.points, strict=True)) or [()] * family.n
        below = list(map(_below, columns, family.ranges))
        self.literals = {
            text: below[attribute][high + 1] ^ below[attribute][low]
            for text, (attribute, low, high) in family.literals().items()
        }

    def literal(self, text: str) -> int:
        if text not in self.literals:
            self.family.refuse(text)
        return self.literals[text]

    def term(self, text: str, most: int | None = None) -> int:
        """The labelling of a term of at most `most` literals."""
        literals = [] if text == "true" else text.split(" and ")
        if most is not None and len(literals) > most:
            self.family.refuse(text)
        mask = self.everywhere
        for literal in literals:
            mask &= self.literal(literal)
        return mask

    def terms(self, most: int, deadline: Deadline) -> dict[int, str]:
        """The labellings of terms of at most `most` literals, each with a shortest term."""
        return self.joins("and", self.literals, most, deadline)

    def joins(
        self, word: str, parts: Mapping[str, int], most: int, deadline: Deadline
    ) -> dict[int, str]:
        """The labellings of at most `most` parts joined by `word`, each with a shortest text."""
        combine, found = CONNECTIVES[word], dict([self.empty(word)])
        frontier = list(found)
        for _ in range(most):
            known = len(found)
            for mask in frontier:
                if self.is_complete(found, deadline):
                    return found
                for text, part in parts.items():
                    if (new := combine(mask, part)) not in found:
                        found[new] = joined(found[mask], word, text)
            frontier = list(found)[known:]
        return found

    def empty(self, word: str) -> tuple[int, str]:
        """What joining no parts gives."""
        return (self.everywhere, "true") if word == "and" else (0, "false")

    def is_complete(self, found: Mapping[int, str], deadline: Deadline) -> bool:
        """Whether every labelling is there. Stops a listing that is out of time or room."""
        deadline.check()
        require_room(len(found), self.size)
        return len(found) > self.everywhere


def _below(column: Sequence[int], values: range) -> list[int]:
    """For each number from 0 to one past the last value, the points that have a smaller one."""
    if values == range(2):
        return [0, 2 ** len(column) - 1 - mask_of(column), 2 ** len(column) - 1]
    exactly = [0] * values.stop
    for i, value in enumerate(column):
        exactly[value] |= 1 << i
    return list(accumulate(exactly, initial=0))


def joined(left: str, word: str, right: str) -> str:
    """`left` is a constant only where it stands for an empty list of operands."""
    return right if left in ("true", "false") else f"{left} {word} {right}"
