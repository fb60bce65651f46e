"""Problems about a hypothesis class."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from workbench.capacity.figures.labellings import has_picture
from workbench.classes import catalogue
from workbench.classes.families.base import Family
from workbench.classes.kinds import (
    ConvexSets,
    FiniteClass,
    FormulaClass,
    HypothesisClass,
    Point,
    SizedClass,
)
from workbench.classes.records import to_record
from workbench.classes.table import TableClass
from workbench.classes.wording import class_blocks, point_text
from workbench.document.model import Block, Emphasis, Figure, Paragraph, Strong, Table, Text
from workbench.document.prose import listed
from workbench.errors import InputError, did_you_mean
from workbench.notation.tree import Number
from workbench.notation.values import as_text
from workbench.sheets.posing.python import arguments, assigned
from workbench.sheets.posing.results import run_in
from workbench.sheets.problem import Draw, Formula, Formulas, Line, Problem

SIZES = frozenset(size.name for entry in catalogue.ENTRIES for size in entry.sizes)
MOST_ACROSS, MOST_DOWN = 12, 40  # what a page holds of a class's table


def _points(given: object) -> object:
    return "; ".join(map(as_text, given)) if isinstance(given, list | tuple) else given


PointList = Annotated[Formula, BeforeValidator(_points)]


class MayHaveClass(Problem):
    """A catalogue class takes its sizes from the values, so that they can vary."""

    class_: Formula | None = Field(None, alias="class")
    inputs: Line | None = None
    where: Formulas = ()

    @property
    def class_clauses(self) -> Sequence[str]:
        return self.where

    def read_class(self, draw: Draw) -> HypothesisClass:
        """One with a name for a size is read again, to be refused with the usual message."""
        return self._read(draw, every_size=not self.sized(draw))

    def _read(self, draw: Draw, every_size: bool) -> Any:
        text, sizes, folder = self.class_ or "", self.sizes(draw), self.origin.folder
        return draw.engines.read_class(
            text, self.inputs, self.class_clauses, sizes, every_size, folder
        )

    def sized(self, draw: Draw) -> SizedClass | None:
        """The class, if one of its sizes is a name and so stands for every size."""
        cls = self._read(draw, every_size=True)
        return cls if isinstance(cls, SizedClass) else None

    def uses(self, name: str) -> bool:
        return self.is_size(name) or super().uses(name)

    def is_size(self, name: str) -> bool:
        return bool(self.class_ and name in SIZES and name in _size_names(self.class_, (name,)))

    def sizes(self, draw: Draw) -> dict[str, str]:
        offered = {name: text for name, text in draw.values.items() if name in SIZES}
        own = _size_names(self.class_, tuple(offered)) if self.class_ and offered else set()
        return {name: text for name, text in offered.items() if name in own}

    def other_values(self, draw: Draw) -> dict[str, str]:
        sizes = self.sizes(draw)
        return {name: text for name, text in draw.values.items() if name not in sizes}

    def require_only(self, draw: Draw, *allowed: str) -> None:
        for name in self.other_values(draw):
            if name not in allowed:
                near = did_you_mean(name, [*allowed, *SIZES])
                raise InputError(f"Nothing in this problem uses the value {name}.{near}")

    def vet(self, draw: Draw) -> None:
        if self.class_:
            self.sized(draw)

    def class_blocks(self, draw: Draw) -> tuple[Block, ...]:
        """The class as a question states it."""
        cls = self.sized(draw) or self.read_class(draw)
        if isinstance(cls, TableClass):
            return _tabulated(cls)
        name, *sizes = cls.name.split()
        is_own = cls in draw.engines.from_files and not isinstance(cls, Family)
        entry = None if is_own else catalogue.CATALOGUE.get(name)
        blocks = class_blocks(cls)
        if entry is None or isinstance(cls, ConvexSets):
            return tuple(run_in("Class.", blocks))
        pairs = [(size, value) for size, value in (s.split("=") for s in sizes) if size != value]
        equations: list[Text] = [(Emphasis(size), f"\u00a0=\u00a0{value}") for size, value in pairs]
        is_cube = isinstance(cls, FiniteClass) and f"n={cls.domain_size.bit_length() - 1}" in sizes
        if is_cube and not entry.explains_n:
            equations[0] = equations[0], " Boolean attributes"
        sizing = (" Take ", listed(equations), ".") if pairs else ""
        sentence = Strong("Class."), f" {entry.summary}.", sizing
        if isinstance(cls, FormulaClass | SizedClass) and isinstance(blocks[0], Paragraph):
            return Paragraph((sentence, " ", blocks[0].text)), *blocks[1:]
        return (Paragraph(sentence),)

    def class_code(self, draw: Draw) -> tuple[str, str]:
        """Python for a notebook: any imports, and the arguments that name the class."""
        cls = self.sized(draw) or self.read_class(draw)
        if cls in draw.engines.from_files:  # the notebook may travel without the file
            imports = "from workbench.classes.records import from_record\n"
            return imports, f"from_record({to_record(cls)!r})"
        words = [self.class_, *assigned(self.sizes(draw))]
        return "", arguments(*words, inputs=self.inputs, where=list(self.class_clauses))

    def call(self, function: str, draw: Draw, /, *words: str, **keywords: object) -> str:
        imports, named = self.class_code(draw) if self.class_ else ("", "")
        listing = ", ".join(filter(None, [arguments(*words), named, arguments(**keywords)]))
        return f"import workbench\n{imports}\nworkbench.{function}({listing})"


class AboutClass(MayHaveClass):
    class_: Formula = Field(alias="class")


def _tabulated(cls: TableClass) -> tuple[Block, ...]:
    """Students do not have the file, so the question holds the whole table."""
    shape = len(cls.hypotheses), cls.domain_size
    if min(shape) > MOST_ACROSS or max(shape) > MOST_DOWN:
        raise InputError(
            f"The table of {cls.name} is too large to print in a question: it has {shape[0]:,} "
            f"hypotheses and {shape[1]:,} points. A page holds {MOST_ACROSS} of one and "
            f"{MOST_DOWN} of the other."
        )
    points = (point_text(tuple(map(Number, point))) for point in cls.points())
    rows: list[tuple[Text, ...]] = [("Hypothesis", *points)]
    for name, labels in cls.hypotheses.items():
        rows.append((name, *(str(labels >> i & 1) for i in range(cls.domain_size))))
    layout = "a row for each hypothesis and a column for each point"
    if cls.domain_size > MOST_ACROSS:
        rows[0] = ("Point", *rows[0][1:])
        rows = list(zip(*rows, strict=True))
        layout = "a column for each hypothesis and a row for each point"
    sentence = Strong("Class."), f" The table has {layout} of the domain, and 1 means positive."
    return Paragraph(sentence), Table(rows[0], tuple(rows[1:]))


@lru_cache(maxsize=256)
def _size_names(typed: str, offered: tuple[str, ...]) -> set[str]:
    entry = catalogue.find(re.sub(r"\s\w+\s*=.*", "", typed), dict.fromkeys(offered))
    return {size.name for size in entry.sizes} if entry else set()


def pictured(blocks: Iterable[Block], cls: HypothesisClass, points: Sequence[Point]) -> list[Block]:
    """Labellings are shown once: drawn if the class can be drawn, and otherwise in a table."""
    dropped = Table if has_picture(cls, points) else Figure
    kept = [block for block in blocks if not isinstance(block, dropped)]
    return list(map(_smaller, kept)) if len(points) <= 4 else kept


def _smaller(block: Block) -> Block:
    """A few points need no more than a third of the page."""
    if not isinstance(block, Figure):
        return block
    width, height = block.inches
    scale = min(1.0, max(0.62, 2 / height))
    return replace(block, inches=(scale * width, scale * height))
