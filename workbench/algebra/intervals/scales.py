"""Where to cut an interval or to try it, and what precision it needs."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from workbench.algebra.intervals.expansions import EARLIEST_START
from workbench.notation.symbols import Domain

FARTHEST = 2**4096  # nothing is cut beyond this, or nearer to zero than its reciprocal


def middle(low: Fraction, high: Fraction | None) -> Fraction:
    """Squaring towards infinity and zero, then halving the exponent, then halving the width."""
    if high is None:
        return Fraction(1 if low < 1 else max(EARLIEST_START, (low // 1) ** 2))
    if low == 0:
        return Fraction(2) ** (2 * _log2(high) - 2) if high <= 1 else Fraction(1)
    if _log2(high) - _log2(low) >= 4:
        return Fraction(2) ** ((_log2(low) + _log2(high)) // 2)
    return (low + high) / 2


def around(domain: Domain, distances: Sequence[Fraction]) -> Iterator[Fraction]:
    """The values so far to either side of each end, or of zero if it has none."""
    ends = [end for end, *_ in domain.ends if end is not None] or [Fraction(0)]
    return (end + way * distance for end in ends for distance in distances for way in (1, -1))


def bits_for(*points: Fraction | None) -> int:
    """Enough to tell a point from its neighbours, in a few fixed sizes."""
    size = max((abs(_log2(point)) for point in points if point), default=0)
    return 64 << (2 + size // 24).bit_length() - 1


def _log2(value: Fraction) -> int:
    """To within one."""
    return value.numerator.bit_length() - value.denominator.bit_length()
