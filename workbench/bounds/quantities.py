"""Values and intervals as maths, rounded so that what they claim stays true."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

from workbench.algebra.numbers.rounding import DIGITS, Rounding, Value, value_term
from workbench.document.model import Math, Text
from workbench.document.prose import listed, maths, related
from workbench.inequalities.sign_chart.regions import Piece
from workbench.notation.tree import Comparison, Name, Node, Number, Relation


def joined(parts: Iterable[Text | Node]) -> Text:
    return listed([maths(part) if isinstance(part, Node) else part for part in parts])


def with_value(math: Math, value: Value) -> Math:
    is_whole = value.exact and value.number.denominator == 1
    term = value_term(replace(value, whole=is_whole))
    if not is_whole and value.is_at_least(10 ** (DIGITS - 2)) and not value.is_at_least(10**15):
        term = Number(Fraction(value.rounded(len(str(int(value))) + 2)))
    return related(math, "=" if value.exact and term == Number(value.number) else "≈", maths(term))


def piece_math(piece: Piece, symbol: str) -> Math:
    name = Name(symbol)
    if piece.is_point and piece.low:
        return maths(Comparison("==", name, value_term(piece.low)))
    if piece.low is None or piece.high is None:
        return one_sided(piece, symbol, piece.high is None)
    ends = [replace(end, whole=False).rounded(DIGITS) for end in (piece.low, piece.high)]
    if not piece.low.whole and float(ends[0]) > float(ends[1]):  # too narrow to round inwards
        return with_value(maths(name), replace(piece.low, exact=False, rounding=Rounding.NEAREST))
    low = maths(Comparison("<" if piece.low_open else "<=", value_term(piece.low), name))
    return related(low, "<" if piece.high_open else "≤", maths(value_term(piece.high)))


def one_sided(piece: Piece, symbol: str, upwards: bool) -> Math:
    value, is_open = (piece.low, piece.low_open) if upwards else (piece.high, piece.high_open)
    relation: Relation = (">" if is_open else ">=") if upwards else ("<" if is_open else "<=")
    return maths(Comparison(relation, Name(symbol), value_term(value)) if value else Name(symbol))
