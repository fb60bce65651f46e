"""A file of points. Every row is a point, and a column that could play two parts is refused."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from workbench.classes.kinds import Point
from workbench.classes.points import (
    are_bit_strings,
    bits,
    coordinate,
    dimension_of,
    parse_labels,
    parse_points,
    read_labels,
)
from workbench.errors import InputError
from workbench.files import read_text
from workbench.notation.cells import TRUTHS, is_missing, label_word, looks_numeric
from workbench.notation.rows import MAX_BYTES, WORKBOOKS, Row
from workbench.notation.tables import Table, counts_up, read_table
from workbench.notation.tree import Term
from workbench.notation.values import as_text, catalogue_key
from workbench.notation.words import shortened

_LABEL = re.compile(r"labels?|class|target|sign")
_NAME = re.compile(
    r"|#|(point|row|sample|example)?(id|name|index|idx|no\.?|nr\.?|num|number)|unnamed:0"
    r"|i|point|pt|row|sample|example|instance"
)
_TUPLES = re.compile(r"[\s{]*(?:\w+ ?[=:]? ?)?[(\[]+ ?[-−+.0-9/]+,")  # as --points takes them
_AXIS = re.compile(r"([xyz])([0-9]*)")


@dataclass(frozen=True)
class PointFile:
    points: tuple[Point, ...]
    labels: tuple[bool, ...] | None = None
    columns: tuple[str, ...] = ()  # where each input was found
    label_column: str | None = None
    notes: tuple[str, ...] = ()  # sentences for the user

    def to_json(self) -> dict[str, object]:
        """How the file was read. Typed points have nothing to tell."""
        read = {"columns": [*self.columns], "label_column": self.label_column}
        return {**read, "notes": [*self.notes]} if self.columns else {}


def given_points(
    points: str | Iterable[Any] | None,
    points_file: str | Path | None,
    labels: str | Iterable[Any] | None = None,
    inputs: Sequence[str] | None = None,
    *,
    needs_labels: bool = False,
) -> PointFile:
    """What --points or --points-file, and --labels, give. With no `inputs`, any dimension."""
    if points is not None and points_file is None:
        dimension = len(inputs or ())
        if not isinstance(points, str):
            rows = [
                [*p] if isinstance(p, Iterable) and not isinstance(p, str) else [p] for p in points
            ]
            if len(rows) == 1 and len(rows[0]) > 1:  # As text, it would be points on a line.
                dimension = dimension or len(rows[0])
            points = "; ".join(", ".join(map(as_text, row)) for row in rows)
        given = PointFile(parse_points(points, dimension or dimension_of(points)))
    elif points is None and points_file is not None:
        given = read_points(Path(points_file), inputs, needs_labels and labels is None)
    else:
        raise InputError('Give either --points "0,0; 1,0" or --points-file with a table of them.')
    if labels is None:
        if needs_labels and given.labels is None:
            raise InputError("Give a label for each point, as in --labels 1,0,1.")
        return given
    if given.labels is not None:
        raise InputError(f"{points_file} has a label column, and --labels was given too. Keep one.")
    typed = labels if isinstance(labels, str) else ",".join(map(as_text, labels))
    return replace(given, labels=parse_labels(typed))


def read_points(path: Path, inputs: Sequence[str] | None, has_labels: bool = False) -> PointFile:
    """Columns are matched to the inputs by name if the header names them, else in order."""
    if path.suffix.lower() not in WORKBOOKS and _TUPLES.match(
        text := read_text(path, limit=MAX_BYTES)
    ):
        points = parse_points(text, len(inputs or ()) or dimension_of(text))
        order = tuple(f"coordinate {i + 1}" for i in range(len(points[0])))
        return PointFile(points, columns=order, notes=(f"{_read(points, path)}.",))
    table = read_table(path, _is_header)
    _require_clear_first_row(table)
    inputs = inputs or _every_input(table, has_labels)
    columns, label = _roles(table, inputs)
    if len(columns) < len(inputs):
        points = tuple(map(bits, table.column(columns[0])))
        columns *= len(inputs)
        source = f"each as a string of bits in {table.names[columns[0]]}"
    else:
        points = tuple(zip(*(_coordinates(table, column) for column in columns), strict=True))
        pairs = (
            f"{name} from {_called(table, i)}" for name, i in zip(inputs, columns, strict=True)
        )
        source = shortened(", ".join(pairs), 200)
    labels = None
    if label is not None:
        places = [table.where(row, label) for row in range(len(points))]
        labels = read_labels(table.column(label), places)
        source += f", and the labels from {_called(table, label)}"
    notes = [f"{_read(points, path)}: {source}."]
    if unused := [_called(table, i) for i in range(len(table.names)) if i not in (*columns, label)]:
        notes.append(f"Not used: {shortened(', '.join(unused), 200)}.")
    return PointFile(
        points,
        labels,
        tuple(table.names[i] for i in columns),
        None if label is None else table.names[label],
        (*notes, *table.left_out),
    )


def _read(points: Sequence[Point], path: Path) -> str:
    return f"Read {len(points):,} point{'s' * (len(points) != 1)} from {path.name}"


def _every_input(table: Table, has_labels: bool) -> list[str]:
    """An input for each column of numbers. Labels that have no heading come last."""
    free = [i for i in range(len(table.names)) if not _names_rows(table, i)]
    plain = [i for i in free if not _LABEL.fullmatch(catalogue_key(table.names[i]))]
    if has_labels and plain == free and plain and _holds_labels(table, plain[-1]):
        plain.pop()
    plain = [i for i in plain if any(re.search("[0-9]", cell) for cell in table.column(i))]
    count = len(plain)
    if count == 1 and are_bit_strings(cells := table.column(plain[0]), len(cells[0]), True):
        count = len(cells[0])
    return [f"x{i + 1}" for i in range(max(count, 1))]


def _called(table: Table, column: int) -> str:
    name = shortened(table.names[column])
    return f"the column “{name}”" if table.header and table.header[column] else name


def _is_header(row: Row, rest: Sequence[Row]) -> bool:
    if not row.cells[0] and counts_up(row.cells[1:]) and len(rest) > 1:  # as pandas writes it
        return counts_up([below.cells[0] for below in rest])
    return not any(map(looks_numeric, row.cells)) and not all(map(is_missing, row.cells))


def _require_clear_first_row(table: Table) -> None:
    """pandas heads the columns of an array 0, 1, 2, and that is a point as well."""
    first, *rest = table.rows
    if table.header or first[0] != "0" or not counts_up(first) or len(rest) < 2:
        return
    if len(first) > 2 or all("." in cell for row in rest for cell in row):
        raise InputError(
            f"The first row of {table.path} is {shortened(', '.join(first))}, which could be a "
            "point or the numbers of the columns. Give the file a header that names the inputs."
        )


def _coordinates(table: Table, column: int) -> list[Term]:
    terms = []
    for row, value in enumerate(table.readings(column)):
        cell, where = table.rows[row][column], table.where(row, column)
        if value and cell.startswith("("):
            raise InputError(f"{where}: {cell} could be positive or, as in accounts, negative.")
        is_spaced = re.search("[0-9] [0-9]", cell)
        terms.append(coordinate(value if value and not is_spaced else cell, where))
    return terms


def _roles(table: Table, inputs: Sequence[str]) -> tuple[list[int], int | None]:
    """The columns of the inputs in their order (or one column of bit strings), and the labels'."""
    keys = [catalogue_key(name) for name in table.names]
    named = [_column_named(table, name) for name in inputs]
    others = [i for i in range(len(keys)) if i not in named and not _names_rows(table, i)]
    labels = [i for i in others if _LABEL.fullmatch(keys[i])]
    if len(labels) > 1:
        both = " and ".join(_called(table, i) for i in labels[:2])
        raise InputError(f"In {table.path}, {both} could each hold the labels. Keep one.")
    others = [i for i in others if i not in labels]
    columns = [i for i in named if i is not None]
    if len(columns) < len(inputs):
        columns, others = _in_order(table, inputs, sorted(columns + others), named)
        if others and (labels or not _holds_labels(table, others[0])):
            raise _mismatch(table, inputs)
    if not labels and len(others) == 1 and _holds_labels(table, others[0]):
        _require_clear_labels(table, columns, others[0])
        labels = [others.pop()]
    if any(_AXIS.fullmatch(keys[i]) for i in others):
        raise _mismatch(table, inputs)
    return columns, labels[0] if labels else None


def _column_named(table: Table, name: str) -> int | None:
    header = table.header or ()
    found = [i for i, each in enumerate(header) if each == name]  # inputs may differ by case alone
    found = found or [
        i for i, each in enumerate(header) if catalogue_key(each) == catalogue_key(name)
    ]
    if len(found) > 1:
        raise InputError(f"{table.path} has two columns named {name}.")
    return found[0] if found else None


def _names_rows(table: Table, column: int) -> bool:
    """The header says so, or the first column holds words where coordinates would be numbers."""
    cells = table.column(column)
    if table.header and _NAME.fullmatch(catalogue_key(table.header[column])):
        return bool(table.header[column]) or column == 0
    is_words = all(
        re.fullmatch(r"[^\W\d][\w ]*", cell) and not looks_numeric(cell) for cell in cells
    )
    return column == 0 and is_words and len(cells) > 1 and not _holds_labels(table, column)


def _in_order(
    table: Table, inputs: Sequence[str], free: list[int], named: list[int | None]
) -> tuple[list[int], list[int]]:
    """The first of the free columns as the inputs, and at most one more."""
    size = len(inputs)
    if free and are_bit_strings(table.column(free[0]), size, len(free) >= size):
        size = 1
    columns, extra = free[:size], free[size:]
    axes = [_AXIS.fullmatch(catalogue_key(table.names[i])) for i in columns]
    if all(axes):  # x2 comes after x1, wherever it stands
        order = [(axis[1], int(axis[2] or 0)) for axis in axes if axis]
        columns = [i for _, i in sorted(zip(order, columns, strict=True))]
    is_misplaced = size > 1 and any(
        column in named and column != own for column, own in zip(columns, named, strict=False)
    )
    if len(columns) < size or len(extra) > 1 or is_misplaced:
        raise _mismatch(table, inputs)
    return columns, extra


def _holds_labels(table: Table, column: int) -> bool:
    return all(label_word(cell) in TRUTHS for cell in table.column(column))


def _require_clear_labels(table: Table, columns: list[int], label: int) -> None:
    """A column of 0s and 1s that is not called `label` might hold something else."""
    cells, key = table.column(label), catalogue_key(table.names[label])
    if key == "y" or not all(map(looks_numeric, cells)):
        return
    rest = {tuple(row[i] for i in (*columns[1:], label)) for row in table.rows}
    first = table.names[columns[0]]
    # Without a first column that numbers the rows, the others would be distinct points.
    is_shifted = counts_up(table.column(columns[0])) and len(rest) == len(cells) > 2
    is_unknown = bool(table.header) and len(set(cells)) == 1
    if _AXIS.fullmatch(key) or is_unknown or (is_shifted and not _AXIS.fullmatch(first)):
        raise InputError(
            f"In {table.path}, {_called(table, label)} could hold labels or a coordinate. Say "
            "which in a header: call the labels “label”, and a column of row numbers “id”."
        )


def _mismatch(table: Table, inputs: Sequence[str]) -> InputError:
    count = len(table.names)
    names = f"the columns {shortened(', '.join(table.names))}"
    return InputError(
        f"{table.path} has {names if table.header else f'{count} column' + 's' * (count != 1)}, "
        f"but the class needs one for each of {shortened(', '.join(inputs))}. It may also have "
        "columns called “label” and “id”. Name them all in a header row."
    )
