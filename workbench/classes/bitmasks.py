"""Sets of points as integers: bit i is set when point i belongs."""

import operator
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from workbench.deadline import Deadline

if TYPE_CHECKING:
    import numpy as np

CONNECTIVES = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}
_DIGITS, _FLAGS = bytes.maketrans(b"\0\1", b"01"), bytes.maketrans(b"01", b"\0\1")


def mask_of(flags: Iterable[object]) -> int:
    return int(bytes(map(bool, flags))[::-1].translate(_DIGITS) or b"0", 2)


def flags_of(mask: int, size: int) -> list[int]:
    return list(f"{mask:0{size}b}".encode()[: -size - 1 : -1].translate(_FLAGS))


def members(mask: int) -> list[int]:
    return [i for i, digit in enumerate(reversed(f"{mask:b}")) if digit == "1"]


def hitting_set(sets: list[int], most: int, deadline: Deadline) -> list[int] | None:
    """At most `most` points that meet every set, or None if there are no such points."""
    deadline.check()
    forced = sum({each for each in sets if each.bit_count() == 1})
    sets, most = [each for each in sets if not each & forced], most - forced.bit_count()
    taken = disjoint = 0
    for each in sets:  # Sets that share no point need a point each.
        if not each & taken:
            taken, disjoint = taken | each, disjoint + 1
    if disjoint > most:
        return None
    if not sets:
        return members(forced)
    for point in members(min(sets, key=int.bit_count)):
        mask = 1 << point
        rest = hitting_set([each for each in sets if not each & mask], most - 1, deadline)
        if rest is not None:
            return [*members(forced), point, *rest]
        sets = [each & ~mask for each in sets]  # No answer uses this point.
    return None


def _octets(masks: Sequence[int], width: int) -> "np.ndarray":
    import numpy as np

    size = (width + 7) // 8
    data = np.frombuffer(b"".join(mask.to_bytes(size, "little") for mask in masks), np.uint8)
    return data.reshape(len(masks), size)


def to_matrix(masks: Sequence[int], width: int) -> "np.ndarray":
    """One row of booleans for each mask."""
    import numpy as np

    return np.unpackbits(_octets(masks, width), axis=1, count=width, bitorder="little").view(bool)


def transposed(masks: Sequence[int], width: int) -> list[int]:
    """For each place, the set of the masks that hold it."""
    columns = _octets(masks, width).T.copy()  # Eight places move at once, which saves most time.
    bits = [from_matrix(columns & 1 << bit) for bit in range(8)]
    return [bits[place % 8][place // 8] for place in range(width)]


def from_matrix(matrix: "np.ndarray") -> list[int]:
    import numpy as np

    packed = np.packbits(matrix, axis=1, bitorder="little")
    if packed.shape[1] > 8:
        return [int.from_bytes(row.tobytes(), "little") for row in packed]
    words = np.zeros((len(packed), 8), np.uint8)
    words[:, : packed.shape[1]] = packed
    return words.view("<u8").ravel().tolist()
