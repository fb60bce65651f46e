"""Points and their labels, as they are typed."""

import re
from collections.abc import Sequence
from fractions import Fraction

from workbench.algebra.numbers.constants import constant
from workbench.classes.kinds import Point
from workbench.errors import InputError, in_context
from workbench.notation.cells import (
    PLAIN_NUMBER,
    TRUTHS,
    clash,
    is_missing,
    label_word,
    looks_numeric,
)
from workbench.notation.from_latex import is_latex
from workbench.notation.parser import parse_term
from workbench.notation.tree import Number, Term, names
from workbench.notation.words import Source, plain_characters, shortened, split_outside

_PUNCTUATION = str.maketrans("，；（）［］⟨⟩−–", ",;()[]()--")
_PROSE = re.compile(
    r"(?<![\w/*^])(?:[A-Za-z](?:_?\{?[0-9₀-₉]+\}?)?)\s*(?:=|:?(?=\s*\([^()]*,))"  # a name
    r"|(?<=[)\]}])(?:ᵀ|\^\(?T\)?|,?\s+and\b|\s*\.\s*$)"
)
_RUN = re.compile(r"\{?(-?[0-9]{1,3})(?: ?(?:\.\.\.?|…) ?|, ?(?:\.\.\.|…), ?)([0-9]{1,3})\}?")


def parse_points(text: str, dimension: int) -> tuple[Point, ...]:
    """0,0; 1,0 or (0,0), (1,0) or [[0,0],[1,0]]. On a line, 1; 2; 3. As bits, 011; 101."""
    text = _plain(text)
    if dimension == 1 and (run := _RUN.fullmatch(text)) and int(run[1]) < int(run[2]):
        return tuple((Number(Fraction(x)),) for x in range(int(run[1]), int(run[2]) + 1))
    if sum(map(text.count, "([{")) != sum(map(text.count, ")]}")):
        raise InputError(f"The brackets in the points {shortened(text)} do not match.")
    words = re.findall(r"[^\s,;()\[\]{}]+", text)
    groups = re.split(r"[;\n()\[\]]", text)
    could_be_coordinates = any(len(re.findall("[01]+", group)) == dimension for group in groups)
    if are_bit_strings(words, dimension, could_be_coordinates):
        return tuple(map(bits, words))
    points = _point_texts(text, dimension)
    if not points:
        raise InputError('No points were given. Write them as "0,0; 1,0; 0,1".')
    return tuple(_point(point, dimension) for point in points)


def _plain(text: str) -> str:
    """Without LaTeX, and without the words round the points: A = (0,0) and B = (1,0)."""
    text = Source.of(text).plain if is_latex(text) else text
    return _PROSE.sub(" ", text.translate(_PUNCTUATION)).strip()


def dimension_of(text: str) -> int:
    """The number of coordinates in the first point. A plain list, 1, 2, 3, is points on a line."""
    text = _plain(text)
    words = re.findall(r"[^\s,;()\[\]{}]+", text)
    if words and are_bit_strings(words, len(words[0]), could_be_coordinates=True):
        return len(words[0])
    if len(points := _point_texts(text, 2)) < 2:
        return 1
    first = (_inside(points[0]) or points[0]).rstrip(",")
    is_spaced = "," not in first and all(map(looks_numeric, first.split()))
    return len(first.split() if is_spaced else split_outside(first, ",")) or 1


def are_bit_strings(words: Sequence[str], dimension: int, could_be_coordinates: bool) -> bool:
    """10, 11 could be one point in the plane. But no coordinate is written 01."""
    if dimension == 1 or not all(re.fullmatch(f"[01]{{{dimension}}}", word) for word in words):
        return False
    return any(word[0] == "0" for word in words) if could_be_coordinates else bool(words)


def bits(word: str) -> Point:
    return tuple(Number(Fraction(bit)) for bit in word)


def _inside(text: str) -> str | None:
    """What a pair of brackets round the whole text holds."""
    if text[:1] + text[-1:] in ("()", "[]", "{}") and len(split_outside(text, ")]}")) == 2:
        return text[1:-1].strip()
    return None


def _point_texts(text: str, dimension: int) -> list[str]:
    inner = _inside(text)
    if inner is not None and (dimension == 1 or not inner or _holds_points(inner)):
        text = inner
    text = re.sub(r"(?<=[)\]])(?=[(\[][^()\[\]]*,)", " ", text)  # (0,0)(1,0)
    if len(parts := split_outside(text, ";")) > 1:
        return [line for part in parts for line in split_outside(part, "\n") if line]
    groups = list(filter(None, split_outside(text, ", \t\n")))
    if all(_inside(group) is not None for group in groups) and (
        dimension == 1 or _holds_points(text)
    ):
        return groups
    if "\n" in text:
        return [line.rstrip(",") for line in split_outside(text, "\n") if line]
    if dimension == 1:
        return _points_on_line(text)
    words = list(filter(None, split_outside(text, " ")))
    return words if all(len(split_outside(word, ",")) == dimension for word in words) else [text]


def _holds_points(text: str) -> bool:
    groups = [_inside(group) or "" for group in split_outside(text, ", \t\n")]
    return ";" in text or any(len(split_outside(group, ",")) > 1 for group in groups)


def _points_on_line(text: str) -> list[str]:
    tight = re.findall(r"[0-9],(?=[0-9])", text)
    is_doubtful = tight and (
        re.fullmatch(r"[-+]?[0-9]+,[0-9]+", text) or re.search(r"[0-9],? +[-+0-9]|,0[0-9]", text)
    )
    if is_doubtful or re.search(r"[0-9] [0-9]{3}\b", text):
        raise InputError(
            f"{shortened(text)} could be several points, or hold a number written with a comma or "
            "a space. Put semicolons between points and write numbers plainly: 0.5; 1000."
        )
    words = text.split()
    if all(map(PLAIN_NUMBER.fullmatch, words)):
        return words
    return split_outside(text.rstrip(","), ",")


def _point(text: str, dimension: int) -> Point:
    inner = (_inside(text) or text).rstrip(",")
    parts = split_outside(inner, ",")
    if len(parts) == 1 and dimension > 1 and all(map(looks_numeric, inner.split())):
        parts = inner.split()
    if len(parts) != dimension:
        raise InputError(
            f"The point {shortened(text)} has {len(parts)} coordinate{'s' * (len(parts) != 1)}, "
            f"but each needs {dimension}. Put semicolons between "
            "points and commas between coordinates, and write decimals as 0.5."
        )
    place = f"In the point {shortened(text)}"
    return tuple(coordinate(part, place) for part in parts)


def coordinate(text: str, where: str) -> Term:
    if PLAIN_NUMBER.fullmatch(text):
        return Number(Fraction(text))
    if is_missing(text):
        raise InputError(f"{where}: a coordinate is missing{f' ({text})' if text else ''}.")
    if re.search(r"[0-9] +[0-9]", text):
        raise InputError(
            f"{where}: {shortened(text)} could be one number or two. Take out the space, or put a "
            "separator in its place."
        )
    if re.search("[A-Za-z]", text) and not re.search(r"[(√π]|\b(pi|e)\b|[0-9](pi|e)", text):
        raise InputError(f"{where}: {shortened(text)} is not a number.")
    with in_context(f"{where}: "):
        term = parse_term(text)
        value = constant(term)
    if value is None and set(names(term)) - {"pi", "e"}:
        raise InputError(f"{where}: {shortened(text)} is not a number.")
    return term if value is None else Number(value)


def parse_labels(text: str) -> tuple[bool, ...]:
    """1,0,1 or 101 or +-+ or +1,-1 or true,false."""
    plain = plain_characters(text).strip()
    plain = _inside(plain) or plain
    if re.fullmatch("[01]+|[-+]+", plain):
        words = list(plain)
    else:
        words = re.split(r"\s*[,;]\s*|\s+", plain.rstrip(",; "))
    return read_labels(words, [f"In the labels {shortened(text)}"] * len(words))


def read_labels(words: Sequence[str], places: Sequence[str]) -> tuple[bool, ...]:
    keys = [label_word(word) for word in words]
    for word, key, place in zip(words, keys, places, strict=True):
        if key not in TRUTHS:
            typed = shortened(word) or "an empty entry"
            raise InputError(
                f"{place}: {typed} is not a label. Use 1 and 0, + and -, or true and false."
            )
    if mixed := clash(set(keys)):
        place = places[keys.index("-" if "-" in keys else "-1")]
        raise InputError(f"{place}: {mixed} occur. Use 1 and 0, 1 and -1, or + and -.")
    return tuple(TRUTHS[key] for key in keys)
