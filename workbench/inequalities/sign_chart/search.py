"""Finding where a comparison holds, by joining cells and looking into the slivers between them."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

from workbench.algebra.numbers import evaluation as numbers
from workbench.algebra.numbers.rounding import (
    Rounding,
    Value,
    simplest_between,
)
from workbench.deadline import Deadline
from workbench.inequalities.sign_chart.cells import Cell, Cutter, Mark
from workbench.inequalities.sign_chart.regions import Piece, Region
from workbench.inequalities.sign_chart.touching import touching
from workbench.notation.definitions import has_jumps
from workbench.notation.symbols import Domain
from workbench.notation.tree import SIGNS, Comparison, Number, Operation, Term, substitute

SLIVERS = (Mark.SLIVER, Mark.ROUGH_SLIVER, Mark.TOUCH)
# Slivers within this many widths of one another are round the same point.
CLUSTER = 256
_ZERO_GOES_WITH = {"<=": -1, ">": -1, ">=": 1, "<": 1, "==": 0, "!=": 0}


def solution_set(
    claim: Comparison, unknown: str, domain: Domain, values: numbers.Values, deadline: Deadline
) -> Region:
    """By search, whatever the claim's form. Where a side is undefined, the claim fails."""
    if domain.is_empty:
        return Region(())
    given = {
        name: value if isinstance(value, Term) else Number(Fraction(value))
        for name, value in values.items()
        if name != unknown
    }
    term = substitute(Operation("-", claim.left, claim.right), given)
    cutter = Cutter(term, unknown, _ZERO_GOES_WITH[claim.relation], deadline)
    if domain.whole:
        cells = cutter.wholes(domain.low, domain.high)
    elif domain.low is not None and domain.low == domain.high:
        cells = [cutter.point(domain.low)]
    else:
        cells = _resolved(cutter, cutter.reals(domain.low, domain.high))
        if domain.low is not None and not domain.low_open:
            cells.insert(0, cutter.point(domain.low))
        if domain.high is not None and not domain.high_open:
            cells.append(cutter.point(domain.high))
    return _region(cells, claim, domain.whole, is_continuous=not has_jumps(term))


def _clustered(cells: list[Cell]) -> list[Cell]:
    """Each run of slivers as one, taking in the points at its ends."""
    result: list[Cell] = []
    last: int | None = None
    for cell in cells:
        if cell.sign in SLIVERS:
            assert cell.low is not None and cell.high is not None
            before = None if last is None else result[last]
            if before and cell.low - (before.high or 0) <= CLUSTER * (cell.high - cell.low):
                del result[last:]
                rough = Mark.ROUGH_SLIVER in (before.sign, cell.sign)
                cell = Cell(before.low, cell.high, Mark.ROUGH_SLIVER if rough else Mark.SLIVER)
            elif result and result[-1].low == result[-1].high:
                result.pop()
            last = len(result)
        elif last == len(result) - 1 and cell.low == cell.high:
            continue
        result.append(cell)
    return result


def _resolved(cutter: Cutter, cells: list[Cell], closer: bool = True) -> list[Cell]:
    """Slivers round a simple rational give way to it. Only those between two signs remain."""
    cells = _clustered(cells)
    result = []
    for place, cell in enumerate(cells):
        if cell.sign not in SLIVERS:
            result.append(cell)
            continue
        assert cell.low is not None and cell.high is not None
        before, after = cells[max(place - 1, 0)], cells[min(place + 1, len(cells) - 1)]
        guess = simplest_between(cell.low, cell.high)
        point = None if guess is None else cutter.point(guess)
        crosses = before.sign != after.sign and not {before.sign, after.sign} & {*SLIVERS}
        may_break = cell.sign is Mark.ROUGH_SLIVER or has_jumps(cutter.term)
        if point and point.sign == 0 and crosses and cell.sign is Mark.SLIVER:
            result += _either_side(cell, point, before.sign, after.sign)
        elif not crosses and (touched := _touched(cutter, cell)):
            result += touched
        elif point and closer and (point.sign not in (-1, 1) or may_break):
            width = cell.high - cell.low
            low, high = cell.low - width, cell.high + width
            finer = [*_resolved(cutter, cutter.reals(low, guess), False), point]
            finer += _resolved(cutter, cutter.reals(guess, high), False)
            result += _within(finer, cell.low, cell.high)
        elif crosses:
            result.append(cell)
        else:
            # It took in the points at its ends, and they must not be left to count as failing.
            result += [cutter.point(cell.low)] * (before is not cell)
            result += [replace(cell, sign=Mark.UNKNOWN)]
            result += [cutter.point(cell.high)] * (after is not cell)
    return result


def _within(cells: list[Cell], low: Fraction, high: Fraction) -> Iterator[Cell]:
    """The parts from `low` to `high`, ends included, so that none overlaps the cells beside."""
    for cell in cells:
        assert cell.low is not None and cell.high is not None
        start, end = max(cell.low, low), min(cell.high, high)
        if start < end or low <= cell.low == cell.high <= high:
            has_sign = cell.sign not in SLIVERS
            yield from [Cell(low, low, cell.sign)] * (has_sign and cell.low < low)
            yield Cell(start, end, cell.sign)
            yield from [Cell(high, high, cell.sign)] * (has_sign and high < cell.high)


def _either_side(sliver: Cell, point: Cell, before: int | Mark, after: int | Mark) -> list[Cell]:
    left, right = Cell(sliver.low, point.low, before), Cell(point.low, sliver.high, after)
    return [cell for cell in (left, point, right) if cell is point or cell.low != cell.high]


def _touched(cutter: Cutter, sliver: Cell) -> list[Cell]:
    """The sliver's cells, if the term only touches zero in it."""
    assert sliver.low is not None and sliver.high is not None
    if not (found := touching(cutter.term, cutter.name, sliver.low, sliver.high)):
        return []
    where, sign = found
    if (exact := numbers.rational(where)) is not None:
        return _either_side(sliver, Cell(exact, exact, 0), sign, sign)
    return [replace(sliver, sign=sign if sign == cutter.zero else Mark.TOUCH)]


def _region(cells: list[Cell], claim: Comparison, whole: bool, is_continuous: bool) -> Region:
    def truth(cell: Cell) -> bool | None:
        return None if cell.sign is Mark.UNKNOWN else cell.sign in SIGNS[claim.relation]

    def end(place: int, beyond: int, rounding: Rounding) -> tuple[Value | None, bool]:
        cell = cells[place]
        at = cell.low if rounding is Rounding.UP else cell.high
        exact = not 0 <= beyond < len(cells) or cells[beyond].sign not in SLIVERS
        is_open = not whole and cell.low != cell.high and (exact or claim.relation in ("<", ">"))
        return None if at is None else Value(at, exact, rounding, whole), is_open

    pieces: list[Piece] = []
    gaps: list[Piece] = []
    for holds, run in groupby(range(len(cells)), key=lambda place: truth(cells[place])):
        places = list(run)
        low, low_open = end(places[0], places[0] - 1, Rounding.UP)
        high, high_open = end(places[-1], places[-1] + 1, Rounding.DOWN)
        if holds is not False:
            (pieces if holds else gaps).append(Piece(low, high, low_open, high_open))
        elif 0 in SIGNS[claim.relation]:
            for cell in (cells[place] for place in places):
                root = Piece(Value(cell.low, exact=False), Value(cell.low, exact=False))
                if cell.sign is Mark.TOUCH:
                    pieces.append(root)
                elif cell.sign is Mark.SLIVER and claim.relation == "==":
                    (pieces if is_continuous and not whole else gaps).append(root)
    return Region(tuple(pieces), tuple(gaps))
