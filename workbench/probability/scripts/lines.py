"""A written proof, once it has been read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import reduce

from workbench.errors import InputError
from workbench.notation.tree import (
    Binder,
    Comparison,
    Formula,
    Indexed,
    Node,
    Number,
    Quantifier,
    Term,
    names,
    walk,
)
from workbench.probability.declarations import (
    merged,
)
from workbench.probability.model import Declaration, Function
from workbench.probability.scripts.ranges import Range, require_covers, require_ranged


class Kind(Enum):
    RANDOM = auto()
    FUNCTION = auto()
    WHOLE = auto()
    ASSUME = auto()
    QUOTE = auto()  # an assumption that is a named theorem
    REQUIRE = auto()  # an assumption that the result is to be solved for
    LET = auto()
    SHOW = auto()  # what the last line must be
    CLAIM = auto()


@dataclass(frozen=True)
class Line:
    """A chain such as a <= b <= c gives a `Line` for each link."""

    number: int
    kind: Kind
    written: Formula | Declaration | Function
    by: str = ""
    remark: str = ""
    start: Term | None = None  # of the chain that it carries on
    meant: Formula | None = None  # with the definitions put in
    spans: tuple[Range, ...] = ()  # of its "for", the innermost first
    is_general: bool = False  # whether they were left out, so that it speaks of every subscript
    label: str = ""  # the number that the writer gave it

    @property
    def formula(self) -> Formula:
        assert self.meant is not None
        return self.meant

    @property
    def limits(self) -> list[Range]:
        """The ranges that were typed, and that `formula` leaves out."""
        return [span for span in self.spans if self.is_general and span.is_typed]

    @property
    def bounded(self) -> Formula:
        return over(self.limits, self.formula)


def over(spans: Sequence[Range], formula: Formula) -> Formula:
    return reduce(lambda inner, span: span.over(inner), spans, formula)


@dataclass(frozen=True)
class Script:
    lines: tuple[Line, ...]

    def of(self, *kinds: Kind) -> tuple[Line, ...]:
        return tuple(line for line in self.lines if line.kind in kinds)

    def numbers_of(self, cited: Sequence[str]) -> list[int]:
        """The writer's own labels count, if there are any. Empty if a line does not exist."""
        found = {line.label: line.number for line in self.lines if line.label}
        found = found or {str(line.number): line.number for line in self.lines}
        return [found[each] for each in cited] if set(cited) <= found.keys() else []

    def place_of(self, part: Node) -> str:
        """The opening of a message about it."""
        found = (line for line in self.lines if line.meant and part in walk(line.meant))
        return next((f"Line {line.number}: " for line in found), "")

    @property
    def declarations(self) -> tuple[Declaration, ...]:
        return merged(line.written for line in self.lines if isinstance(line.written, Declaration))

    @property
    def functions(self) -> tuple[Function, ...]:
        return tuple(line.written for line in self.lines if isinstance(line.written, Function))

    @property
    def definitions(self) -> list[Comparison]:
        return [line.written for line in self.of(Kind.LET) if isinstance(line.written, Comparison)]

    @property
    def is_plain(self) -> bool:
        """Whether it is about numbers and sequences alone."""
        return not self.of(Kind.RANDOM, Kind.FUNCTION)

    @property
    def assumes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(line.by for line in self.of(Kind.QUOTE)))


def ranged(line: Line, formulas: Sequence[Formula], is_plain: bool) -> Line:
    """The line, if each "for", or the lack of one, means what it seems to."""
    written, meant = line.written, line.meant
    if not isinstance(written, Formula) or meant is None or line.kind in (Kind.LET, Kind.WHOLE):
        return line
    is_claim, kept = line.kind in (Kind.CLAIM, Kind.SHOW), list[Range]()
    members = (p for each in (written, meant) for p in walk(each) if isinstance(p, Indexed))
    places = {name for member in members for place in member.indices for name in names(place)}
    limits = (p.high for p in walk(meant) if isinstance(p, Binder))
    places |= {name for limit in limits for name in names(limit)} if not is_plain else set()
    for span in reversed(line.spans):
        is_index = span.index in places
        if not (span.is_typed or is_index):
            is_outermost = isinstance(meant, Quantifier) and meant.index == span.index
            if not is_claim or not (line.is_general or is_outermost):
                raise InputError(
                    f'"for all {span.index}" needs {span.index} to be a subscript. '
                    "Write the line at the value that you need."
                )
            if not line.is_general:
                written, meant = written.body, meant.body  # type: ignore[union-attr]
            continue
        kept.insert(0, span)
        if line.is_general and not is_claim:
            require_covers(span, meant, formulas)
    is_loose = any(
        not (span.index in places and isinstance(span.low, Number) and span.low.value >= 1)
        for span in kept
    )
    if line.is_general and is_claim and is_loose:
        written, meant, kept = over(kept, written), over(kept, meant), []
    if is_plain and not is_claim:
        require_ranged(meant, formulas)
    return replace(line, written=written, meant=meant, spans=tuple(kept))
