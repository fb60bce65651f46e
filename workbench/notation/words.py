"""The vocabulary: names, and the plain spelling of pasted characters."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from workbench.errors import InputError
from workbench.notation.from_latex import Typed, from_latex, is_latex
from workbench.notation.functions import SPELLINGS

_GREEK_NAMES = """alpha beta gamma delta eps zeta eta theta iota kappa lambda mu nu xi pi rho sigma
    tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"""
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", strict=True))
_STEMS = {letter: name for name, letter in GREEK.items()} | {
    "epsilon": "eps",
    "varepsilon": "eps",
    "Epsilon": "eps",
    "EPSILON": "eps",
    "Eps": "eps",
    "EPS": "eps",
    "PI": "pi",
}

# What LaTeX may write as a command, or with letters that touch.
_WORDS = frozenset({*GREEK, *_STEMS, *SPELLINGS, "lg", "sup", "inf", "Pr", "if", "in", "or", "VC"})

# A Greek letter stands alone, and so does a letter after digits: εm and w1x1 are products.
_LETTER = f"[{''.join(GREEK.values())}]"
_SUBSCRIPT = r"(?:[A-Za-z]+[0-9]*|[0-9]+)"
NAME = rf"(?:[A-Za-z]+|{_LETTER})[0-9]*(?:_{_SUBSCRIPT}|_\{{{_SUBSCRIPT}\}})*"
# As slides write d.
VC_OF_CLASS = re.compile(r"(?:VC[- ]*(?:[dD]im)?|d_\{?(?:VC|vc)\}?)\s*\(\s*[HC]\s*\)")

_LOOK_ALIKES = {
    "-": "−–—‐‑‒―˗➖",
    "*": "×·⋅∙•∗✕✖⨯⁎\N{INVISIBLE TIMES}",
    "/": "÷∕⁄⧸",
    "^": "ˆ",
    "|": "∣│ǀ",
    "||": "‖∥",
    "<=": "≤⩽≦",
    ">=": "≥⩾≧",
    "!=": "≠",
    "∈": "∊",
    "∧": "⋀",
    "∨": "⋁",
    "⊕": "⊻",
    "⟨": "\N{LEFT ANGLE BRACKET}",
    "⟩": "\N{RIGHT ANGLE BRACKET}",
    "[": "⟦",
    "]": "⟧",
    " inf ": "∞",
    "ε": "ɛԑєℇ",
    "δ": "ẟ",
    "Δ": "∆",
    # Cyrillic and Greek letters that are drawn like Latin ones.
    **dict(zip("aceopxyk", "асеорхук", strict=True)),
    **dict(zip("ABEHKMPTX", ["АΑ", "ВΒ", "ЕΕ", "НΗ", "КΚ", "МΜ", "РΡ", "ТΤ⊤", "ХΧ"], strict=True)),
    "N": "Ν",
}
_PLAIN = {ord(glyph): plain for plain, glyphs in _LOOK_ALIKES.items() for glyph in glyphs}
_SCRIPTS = {"<super>": ("^(", ")"), "<sub>": ("_{", "}"), "<fraction>": ("(", ")")}
_SHOWN = 72  # characters of the text that an error quotes


def plain_characters(text: str) -> str:
    """Look-alikes as the characters that they stand for. Superscripts lose their height."""
    text = unicodedata.normalize("NFKC", text.translate(_PLAIN)).translate(_PLAIN)
    return "".join(char for char in text if unicodedata.category(char) != "Cf")


def shortened(text: str, width: int = 60) -> str:
    """Users' text, fit to be quoted in a message."""
    text = "".join(char if char.isprintable() else " " for char in text.strip())
    return text if len(text) <= width else f"{text[: width - 3]}..."


def split_outside(text: str, separators: str) -> list[str]:
    """Split at the separators that no bracket encloses."""
    parts, start, depth = [], 0, 0
    for place, char in enumerate(text):
        depth += (char in "([{") - (char in ")]}")
        if depth == 0 and char in separators:
            parts.append(text[start:place].strip())
            start = place + 1
    return [*parts, text[start:].strip()]


def enclosed(text: str) -> str:
    """What the bracket that opens the text holds. Empty if none opens it."""
    text, depth = text.lstrip(), 0
    for place, char in enumerate(text):
        depth += (char in "([{") - (char in ")]}")
        if depth <= 0:
            return text[1:place]
    return text[1:]


def first_few(items: Sequence[str], most: int) -> str:
    """a, b, c and 40 more"""
    return ", ".join(items[:most]) + f" and {len(items) - most:,} more" * (len(items) > most)


@dataclass(frozen=True)
class Source:
    """What was typed, and its plain spelling. Positions are those of the plain spelling."""

    typed: str
    plain: str
    origins: tuple[tuple[int, int], ...]  # where each plain character was typed

    @classmethod
    def of(cls, typed: str) -> "Source":
        if typed.isascii() and not is_latex(typed):  # nearly every name, and most formulas
            return cls(typed, typed, tuple(pairwise(range(len(typed) + 1))))
        spelt = (Typed(char, place, place + 1) for place, char in enumerate(typed))
        read = from_latex(typed, _WORDS) if is_latex(typed) else spelt
        pieces: list[Typed] = []
        # Scripts are read first: normalising Unicode would turn 3¹⁰ into 310.
        for script, run in groupby(read, _script):
            opening, closing = _SCRIPTS.get(script, ("", ""))
            plain = [piece._replace(text=plain_characters(piece.text)) for piece in run]
            pieces += [plain[0]._replace(text=opening), *plain, plain[-1]._replace(text=closing)]
        origins = tuple((start, end) for text, start, end in pieces for _ in text)
        return cls(typed, "".join(piece.text for piece in pieces), origins)

    def quote(self, start: int, end: int) -> str:
        first, last = self._typed_span(start, end)
        return shortened(self.typed[first:last])

    def error(self, message: str, start: int, end: int) -> InputError:
        """The message, then the text with the place marked beneath it."""
        first, last = self._typed_span(start, end)
        left = max(0, min(first - _SHOWN // 3, len(self.typed) - _SHOWN))
        right = left + _SHOWN
        line = "".join(char if char.isprintable() else " " for char in self.typed[left:right])
        before, after = "..." * (left > 0), "..." * (right < len(self.typed))
        marks = " " * (len(before) + first - left) + "^" * max(1, min(last, right) - first)
        return InputError(f"{message}\n  {before}{line}{after}\n  {marks}")

    def two_readings(self, one: str, other: str, start: int, end: int) -> InputError:
        message = f"{self.quote(start, end)} could mean {one} or {other}. Write the one you mean."
        return self.error(message, start, end)

    def _typed_span(self, start: int, end: int) -> tuple[int, int]:
        if start >= len(self.origins):
            return len(self.typed), len(self.typed)
        starts, ends = zip(*self.origins[start : max(end, start + 1)], strict=True)
        return min(starts), max(ends)


def _script(piece: Typed) -> str:
    char = piece.text[:1]
    return "" if char.isascii() else unicodedata.decomposition(char).partition(" ")[0]


def canonical_name(typed: str) -> str:
    """The one spelling of a symbol: eps for ε and epsilon, C for |C|, x1 for x_1 and x₁."""
    plain = Source.of(typed).plain.strip()
    if size := re.fullmatch(r"\|\s*([A-Z])\s*\|", plain):
        return size[1]
    if VC_OF_CLASS.fullmatch(plain):
        return "d"
    if not re.fullmatch(NAME, plain):
        raise InputError(f'"{shortened(typed)}" is not a name, as m, eps and x1 are.')
    plain = re.sub(r"^([^_0-9]+)_(?=[0-9])", r"\1", re.sub("[{}]", "", plain))
    return re.sub("^[^_0-9]+", lambda stem: _STEMS.get(stem[0], stem[0]), plain)


def is_reserved(word: str) -> bool:
    """Whether the notation has a meaning of its own for these letters, as for ln and mu."""
    return word in _WORDS


def is_letter(name: str) -> bool:
    """Whether a name is written as one letter, perhaps with a subscript."""
    stem = re.split("[_0-9]", name)[0]
    return len(stem) == 1 or stem in GREEK
