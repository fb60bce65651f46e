"""A table with a header and columns of numbers or text, and the one writer of CSV files."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse, takewhile
from pathlib import Path

from workbench.errors import InputError
from workbench.notation.cells import PLAIN_NUMBER, Mark, is_missing, is_value, looks_numeric, number
from workbench.notation.rows import Row, Sheet, read_sheet
from workbench.notation.words import first_few, shortened

HeaderTest = Callable[[Row, Sequence[Row]], bool]  # a row, and the rows beneath it


@dataclass(frozen=True)
class Table:
    path: Path
    header: tuple[str, ...] | None
    rows: tuple[tuple[str, ...], ...]
    lines: tuple[int, ...]  # where each row starts in the file
    left_out: tuple[str, ...]  # sentences for the user
    delimiter: str

    @classmethod
    def of(cls, sheet: Sheet, header: Row | None, body: list[Row], notes: Iterable[str]) -> "Table":
        """Every row must be as wide as the others. Columns that hold nothing are no columns."""
        if not body:
            raise InputError(f"{sheet.path} has a header but no rows.")
        whole = [header, *body] if header else body
        width = table_width(whole)
        cells = [fitted(row, width, sheet.path).cells for row in whole]
        kept = [i for i in range(width) if any(row[i] for row in cells)]
        if len(kept) < width:
            cells = [tuple(row[i] for i in kept) for row in cells]
        names = cells.pop(0) if header else None
        lines = tuple(row.line for row in body)
        return cls(sheet.path, names, tuple(cells), lines, tuple(notes), sheet.delimiter)

    @cached_property
    def names(self) -> tuple[str, ...]:
        header = self.header or [""] * len(self.rows[0])
        return tuple(name or f"column {i}" for i, name in enumerate(header, 1))

    def column(self, index: int) -> tuple[str, ...]:
        return self._columns[index]

    @cached_property
    def _columns(self) -> tuple[tuple[str, ...], ...]:
        return tuple(zip(*self.rows, strict=True))

    def where(self, row: int, column: int) -> str:
        return f"Line {self.lines[row]} of {self.path}, under {shortened(self.names[column])}"

    def numbers(self, index: int) -> list[str | None] | None:
        """As `readings`, or None if the column holds text as well."""
        values, cells = self.readings(index), self.column(index)
        is_clean = all(value or is_missing(cell) for value, cell in zip(values, cells, strict=True))
        return values if is_clean and any(values) else None

    def readings(self, index: int) -> list[str | None]:
        """Each cell as a plain decimal, or None where it is no number."""
        cells = self.column(index)
        if self.delimiter in " ,":
            others = set(filterfalse(PLAIN_NUMBER.fullmatch, cells))
            if all(map(is_missing, others)):
                return [None if cell in others else cell for cell in cells]
        both = {cell: (number(cell, "."), number(cell, ",")) for cell in dict.fromkeys(cells)}
        side = ".,".index(self._decimal_mark(index, both))
        return [both[cell][side] for cell in cells]

    def _decimal_mark(self, index: int, both: dict[str, tuple[str | None, str | None]]) -> Mark:
        """What the column shows, else what the rest of the file does. Never a guess."""
        shown = _marks_shown(both.items())
        if len(shown) == 2:
            raise InputError(
                f"{self.where(self.column(index).index(shown[',']), index)}: {shown[',']} has a "
                f"decimal comma, but {shown['.']} in the same column has a point. Use one of them."
            )
        doubtful = next((cell for cell, (one, other) in both.items() if one != other), None)
        if shown or doubtful is None:
            return next(iter(shown), ".")
        if len(self._marks_in_file) == 1:
            return next(iter(self._marks_in_file))
        if self.delimiter in " ," and not any("," in cell for cell in both if both[cell][0]):
            return "."
        raise InputError(
            f"{self.where(self.column(index).index(doubtful), index)}: {doubtful} could mean "
            f"{' or '.join(map(str, both[doubtful]))}, and no other cell settles it. "
            "Save the file without thousands separators, or with another number of decimals."
        )

    @cached_property
    def _marks_in_file(self) -> dict[Mark, str]:
        cells = {cell for row in self.rows[:1000] for cell in row}
        return _marks_shown((cell, (number(cell, "."), number(cell, ","))) for cell in cells)


def _marks_shown(readings: Iterable[tuple[str, tuple[str | None, str | None]]]) -> dict[Mark, str]:
    """For each decimal mark, a cell that is a number with no other."""
    shown: dict[Mark, str] = {}
    for cell, (with_point, with_comma) in readings:
        if bool(with_point) != bool(with_comma):
            shown.setdefault("." if with_point else ",", cell)
    return shown


def read_table(path: Path, is_header: HeaderTest) -> Table:
    """Every line from the header down is a row. Only a title above the table is passed over."""
    sheet = read_sheet(path)
    start = _title_length(sheet, is_header)
    first, *rest = sheet.rows[start:]
    title = [row.line for row in sheet.rows[:start]]
    notes = [left_out(title, "text above the table")] if title else []
    if is_header(header := _as_header(first, rest, sheet.delimiter), rest):
        return Table.of(sheet, header, rest, notes)
    return Table.of(sheet, None, [first, *rest], notes)


def _title_length(sheet: Sheet, is_header: HeaderTest) -> int:
    """How many lines at the top cannot be rows of the table."""
    rows, is_spaced = sheet.rows, sheet.delimiter == " "
    usual = _commonest(len(row.filled) for row in rows)

    def is_unlike_a_row(row: Row) -> bool:
        has_other_shape = len(row.filled) != usual if is_spaced else len(row.filled) < usual
        return _is_comment(row) or (has_other_shape and not is_value(row.filled[0]))

    above = list(takewhile(is_unlike_a_row, rows[:-1]))
    count = len(above)
    if not above or is_header(rows[count], rows[count + 1 :]):
        return count
    last = _as_header(above[-1], rows[count:], sheet.delimiter)
    fits = len(last.cells) == len(rows[count].cells)
    if len(last.filled) > 1 and fits and is_header(last, rows[count:]):
        return count - 1
    # With no header, a lone word might be the name of a row whose other cells are missing.
    has_names = not is_value(rows[count].filled[0])
    is_title = (_is_comment(row) or (len(row.filled) == 1 and not has_names) for row in above)
    return count if all(is_title) else 0


def _is_comment(row: Row) -> bool:
    return row.cells[0].partition(" ")[0] in ("#", "##")


def _as_header(row: Row, rest: Sequence[Row], delimiter: str) -> Row:
    """numpy starts a header with #, and spaces cannot show an empty cell above the rows' names."""
    cells = (row.cells[0].removeprefix("# "), *row.cells[1:])
    if delimiter == " " and rest:
        extra = len(cells) - len(rest[0].cells)
        if extra == 1 and cells[0] == "#":
            cells = cells[1:]
        elif extra == -1 and not looks_numeric(rest[0].cells[0]):
            cells = ("", *cells)
    return Row(row.line, cells)


def _commonest(counts: Iterable[int]) -> int:
    """A tie goes to the one that comes last, since titles come first."""
    return Counter(reversed(list(counts))).most_common(1)[0][0]


def table_width(rows: Sequence[Row]) -> int:
    usual = _commonest(len(row.cells) for row in rows)
    alike = [row for row in rows if len(row.cells) == usual]
    return usual if any(row.cells[-1] for row in alike) else max(row.extent for row in alike)


def fitted(row: Row, width: int, path: Path) -> Row:
    if len(row.cells) == width:
        return row
    if len(row.cells) < width or row.extent > width:
        count = len(row.cells) if len(row.cells) < width else row.extent
        raise InputError(
            f"Line {row.line} of {path} has {count} cell{'s' * (count != 1)} where most lines have "
            f"{width}: {shortened(', '.join(row.cells))}. Delete it if it is not a row of the "
            "table, and put quotes round any cell that holds the separator."
        )
    return Row(row.line, row.cells[:width])


def counts_up(cells: Sequence[str]) -> bool:
    """Whether the cells are 0, 1, 2, ... or 1, 2, 3, ..., as numbers of rows or columns are."""
    return any(all(cell == str(i) for i, cell in enumerate(cells, first)) for first in (0, 1))


def line_list(lines: Sequence[int]) -> str:
    """line 3; lines 3 and 8; lines 3, 8, 9, 12 and 40 more"""
    if len(lines) == 1:
        return f"line {lines[0]}"
    *others, last = typed = list(map(str, lines))
    shown = first_few(typed, 4) if len(lines) > 5 else f"{', '.join(others)} and {last}"
    return f"lines {shown}"


def left_out(lines: Sequence[int], reason: str) -> str:
    return f"Left out {line_list(lines)}: {reason}."


def csv_bytes(header: Sequence[object], rows: Iterable[Sequence[object]]) -> bytes:
    """UTF-8 that a spreadsheet opens as it is, with no cell that it would run as a formula."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows([_inert(cell) for cell in row] for row in [header, *rows])
    text = buffer.getvalue()
    return text.encode("ascii" if text.isascii() else "utf-8-sig")  # Excel needs the mark


def _inert(cell: object) -> str:
    text = "" if cell is None else str(cell)
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    return f"'{text}" if is_formula and not PLAIN_NUMBER.fullmatch(text) else text
