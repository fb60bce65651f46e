"""Problems that trace a learner on a small table of examples, the author's or a random one."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Annotated, ClassVar, Self

from pydantic import BeforeValidator, Field, model_validator

from workbench.algebra.numbers.constants import rational
from workbench.document.model import Math, Table, Text
from workbench.document.prose import maths
from workbench.errors import InputError
from workbench.notation.cells import TRUTHS, label_word
from workbench.notation.printing import to_unicode
from workbench.notation.tree import Name, Number
from workbench.sheets.problem import Cell, Draw, Line, Problem

MOST_EXAMPLES = 40
MOST_ATTRIBUTES = 12


def _rows(given: object) -> object:
    """Rows may be typed as the points of `shatter` are: "1,0,1; 0,0,0"."""
    if isinstance(given, str):
        given = [line for line in given.replace("\n", ";").split(";") if line.strip()]
    if not isinstance(given, list | tuple):
        return given
    return [
        row.split("," if "," in row else None) if isinstance(row, str) else row for row in given
    ]


Rows = Annotated[
    tuple[tuple[Cell, ...], ...], BeforeValidator(_rows), Field(max_length=MOST_EXAMPLES)
]


class Trace(Problem):
    """Each row of `examples` is its attributes and then its label."""

    examples: Rows = ()
    attributes: tuple[Line, ...] = ()

    room: ClassVar[int] = 10

    @property
    def makes_data(self) -> bool:
        return not self.examples

    @model_validator(mode="after")
    def _check_examples(self) -> Self:
        width = len(self.examples[0]) if self.examples else 0
        for number, row in enumerate(self.examples, 1):
            if len(row) != width:
                raise InputError(
                    f"Example {number} has {len(row)} entries, and the first has {width}."
                )
        if self.examples and not 2 <= width <= MOST_ATTRIBUTES + 1:
            raise InputError(
                f"An example is from 1 to {MOST_ATTRIBUTES} attributes and then its label."
            )
        if self.attributes and len(self.attributes) != width - 1:
            raise InputError(
                f"attributes has {len(self.attributes)} names. It needs one for each column of "
                "examples but the last, which is the label."
            )
        if len(set(self.attributes)) < len(self.attributes):
            raise InputError("attributes has the same name twice.")
        if self.examples and (sizes := {"n", "m"} & (set(self.values) - self.slots)):
            raise InputError(f"{min(sizes)} sizes random examples. Give it or examples, not both.")
        return self

    def names(self, count: int) -> list[str]:
        if self.attributes or count == 1:
            return list(self.attributes or "x")
        return [subscripted("x", i + 1) for i in range(count)]

    def headings(self, count: int) -> list[Text]:
        return list(self.attributes or map(maths, self.names(count)))

    def labels(self) -> list[bool]:
        return [truth(row[-1], "label") for row in self.examples]

    def bits(self) -> list[list[int]]:
        return [[int(truth(cell, "attribute")) for cell in row[:-1]] for row in self.examples]

    def numbers(self) -> list[list[Fraction]]:
        return [[rational(cell, "attribute") for cell in row[:-1]] for row in self.examples]

    def table(self, X: Sequence[Sequence[object]], labels: Sequence[object]) -> Table:
        return examples_table(self.headings(len(X[0])), X, labels)


def examples_table(
    headings: Sequence[Text], X: Sequence[Sequence[object]], labels: Sequence[object]
) -> Table:
    """A column for each example, if they are few and short, since that takes less of the page."""
    header: tuple[Text, ...] = ("Example", *headings, "Label")
    rows = [
        (str(i), *map(cell, x), cell(y)) for i, (x, y) in enumerate(zip(X, labels, strict=True), 1)
    ]
    if len(header) < len(rows) <= 12 and all(len(str(v)) <= 4 for x in [*X, labels] for v in x):
        header, *rows = zip(header, *rows, strict=True)
    return Table(header, tuple(rows))


def separable_examples(draw: Draw, usual_size: int) -> tuple[list[list[Fraction]], list[bool]]:
    n, m = draw.whole("n", 2, 1, MOST_ATTRIBUTES), draw.whole("m", usual_size, 3, 7)
    rng = draw.rng
    w, b = [rng.choice((-2, -1, 1, 2)) for _ in range(n)], rng.choice((-1.5, -0.5, 0.5, 1.5))
    X = [[Fraction(code // 7**i % 7 - 3) for i in range(n)] for code in rng.sample(range(7**n), m)]
    return X, [sum(wi * xi for wi, xi in zip(w, x, strict=True)) + b > 0 for x in X]


def truth(typed: str, what: str) -> bool:
    if (value := TRUTHS.get(label_word(typed))) is None:
        raise InputError(f'The {what} "{typed}" must be 1 or 0 (or + or -, or yes or no).')
    return value


def subscripted(letter: str, index: int) -> str:
    return to_unicode(Name(f"{letter}{index}"))


def italicised(text: str) -> Text:
    """With each letter that has a subscript set as maths."""
    parts = re.split(r"\b([a-z][₀-₉]+)", text)
    return tuple(maths(part) if i % 2 else part for i, part in enumerate(parts) if part)


def cell(value: object) -> str:
    return number(value).plain if isinstance(value, Fraction) else str(value)


def signed(sign: int) -> str:
    return "+1" if sign > 0 else "−1"


@lru_cache(maxsize=4096)  # every paper's tables hold the same few
def number(value: Fraction | int) -> Math:
    return maths(Number(Fraction(value)))


def vector(values: Sequence[Fraction]) -> str:
    return f"({', '.join(cell(Fraction(value)) for value in values)})"


def conjunction(literals: Sequence[int], names: Sequence[str]) -> str:
    """Literal i is attribute i, and literal n + i its negation."""
    n = len(names)
    ordered = sorted(literals, key=lambda literal: (literal % n, literal))
    return " ∧ ".join("¬" * (literal >= n) + names[literal % n] for literal in ordered) or "true"


def accepts(literals: Sequence[int], x: Sequence[int]) -> bool:
    return all(x[literal % len(x)] == (literal < len(x)) for literal in literals)
