"""The labellings of some points, and how one is written.

A labelling is a bitmask: bit i is set when point i is positive.
"""

from dataclasses import dataclass

from workbench.classes.kinds import Labelling, Witness
from workbench.proof.kernel import Rejected


@dataclass(frozen=True)
class Census:
    """The labellings of given points. Those neither realised nor undecided are impossible."""

    witness: Witness
    undecided: int = 0
    missing: tuple[Labelling, ...] = ()  # some of the impossible ones


def to_bits(labelling: Labelling, size: int) -> str:
    """The labels from the first point to the last: "011"."""
    return f"{labelling:0{size}b}"[: -size - 1 : -1]


def from_bits(bits: object, size: int) -> Labelling:
    if not isinstance(bits, str) or len(bits) != size or bits.strip("01"):
        raise Rejected(f"{str(bits)[:40]!r} is not a labelling of {size} points.")
    return int("0" + bits[::-1], 2)
