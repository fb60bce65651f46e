"""A teaching set is a set of examples that only the target agrees with."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from random import Random

from workbench.capacity.count.listing import Example, Listing, ListingRule, small_tables
from workbench.capacity.rivals.rules.shared import TEACHING as TEACHING
from workbench.capacity.statements import Capacity, told
from workbench.classes.bitmasks import hitting_set
from workbench.deadline import Deadline
from workbench.document.model import Text
from workbench.document.prose import plural
from workbench.proof.kernel import Basis, require


@dataclass(frozen=True)
class TeachingSets(ListingRule):
    """A teaching set for every function. With none given, each is taught the whole domain."""

    name, basis = "teaching/sets", Basis.ARITHMETIC
    citation = "Goldman and Kearns, 1995"
    sets: tuple[tuple[Example, ...], ...]

    def check(self, deadline: Deadline) -> Capacity:
        listing = self.listing(deadline)
        if not self.sets:
            return Capacity(self.cls, TEACHING, upper=len(listing.points))
        taught = {_only_row(listing, examples) for examples in self.sets}
        require(len(taught) == len(listing.rows), "Some function has no teaching set.")
        return Capacity(self.cls, TEACHING, upper=max(map(len, self.sets)))

    def explain(self, conclusion: Capacity) -> Text:
        if not self.sets:
            return "The labels of all the points single out any function."
        return f"Each of {len(self.sets):,} functions has examples that no other agrees with."

    @classmethod
    def instances(cls, rng: Random) -> Iterator["TeachingSets"]:
        for listing in small_tables(rng):
            columns = range(len(listing.points))
            whole = [examples_of(row, columns) for row in listing.rows]
            for sets in [], whole[:1], [each[1:] for each in whole], whole:
                yield cls(listing.cls, None, tuple(sets))
            yield cls(listing.cls, None, (examples_of(listing.rows[0], columns[:1]),))


@dataclass(frozen=True)
class HardTarget(ListingRule):
    """One function, named by a teaching set, that no set of fewer than `size` examples teaches."""

    name, basis = "teaching/hard-target", Basis.ARITHMETIC
    target: tuple[Example, ...]
    size: int

    def check(self, deadline: Deadline) -> Capacity:
        listing = self.listing(deadline)
        row = listing.rows[_only_row(listing, self.target)]
        rivals = differences(listing, row)
        require(self.size >= 0, "The size is negative.")
        require(hitting_set(rivals, self.size - 1, deadline) is None, "Fewer examples are enough.")
        if sum(each.bit_count() == 1 for each in rivals) >= self.size:
            reason = (
                f"At each of {plural(self.size, 'point')}, changing its label alone gives another "
                "function of the class. So a teacher must show every one of those points."
            )
        else:
            reason = (
                f"Every set of fewer than {plural(self.size, 'example')} leaves another function "
                "that agrees with it. That was checked by going through the cases."
            )
        return Capacity(self.cls, TEACHING, self.size, account=told(reason))

    def explain(self, conclusion: Capacity) -> Text:
        return f"One target cannot be taught with fewer than {plural(self.size, 'example')}."

    @classmethod
    def instances(cls, rng: Random) -> Iterator["HardTarget"]:
        for listing in small_tables(rng):
            target = examples_of(rng.choice(listing.rows), range(len(listing.points)))
            yield from (cls(listing.cls, None, target, size) for size in range(6, -2, -1))


def examples_of(row: int, columns: Iterable[int]) -> tuple[Example, ...]:
    return tuple((column, bool(row >> column & 1)) for column in columns)


def _only_row(listing: Listing, examples: tuple[Example, ...]) -> int:
    space = listing.space(examples)
    require(space.bit_count() == 1, "Some examples do not single out one function.")
    return space.bit_length() - 1


def differences(listing: Listing, target: int) -> list[int]:
    """For each other function, the points where it differs. A teaching set meets them all."""
    return sorted((row ^ target for row in listing.rows if row != target), key=int.bit_count)
