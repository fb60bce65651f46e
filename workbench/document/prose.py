"""Sentences with maths in them."""

import re
from collections.abc import Iterable
from functools import lru_cache

from workbench.document.model import Math, Text
from workbench.notation.parser import parse
from workbench.notation.printing import to_latex, to_unicode
from workbench.notation.tree import Node


@lru_cache(4096)  # a bound's formulas are the same on every paper
def maths(source: Node | str) -> Math:
    """A tree, or one of our own formulas in the workbench's notation."""
    node = parse(source) if isinstance(source, str) else source
    return Math(to_latex(node), to_unicode(node))


def related(left: Math, sign: str, right: Math) -> Math:
    """Two pieces of maths with =, <, ≤ or ≈ between them. `left` may be such a chain already."""
    latex = {"≤": r"\le", "≈": r"\approx"}.get(sign, sign)
    return Math(f"{left.latex} {latex} {right.latex}", f"{left.plain} {sign} {right.plain}")


def roughly(math: Math) -> Math:
    return Math(rf"{{\approx}}{math.latex}", f"≈{math.plain}")


def say(template: str, /, **fields: Text | Node | int) -> Text:
    """say("With $m >= 2$ examples, {name} fails.", name=...).

    The template is ours. Users' text goes in a field, where it stays text.
    """
    parts: list[Text] = []
    for piece in re.split(r"(\$[^$]+\$|\{\w+\})", template):
        if piece.startswith("$"):
            parts.append(maths(piece[1:-1]))
        elif re.fullmatch(r"\{\w+\}", piece):
            value = fields[piece[1:-1]]
            if isinstance(value, int):
                value = f"{value:,}"
            parts.append(maths(value) if isinstance(value, Node) else value)
        elif piece:
            parts.append(piece)
    return tuple(parts)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def sentences(*parts: Text) -> Text:
    """With a space between each and the next. Empty ones are left out."""
    return tuple(piece for part in filter(None, parts) for piece in (" ", part))[1:]


def listed(items: Iterable[Text], last: str = " and ") -> Text:
    """One; one and two; one, two and three."""
    shown = list(items)
    joins = [", "] * (len(shown) - 2) + [last] * (len(shown) > 1) + [""]
    return tuple(part for pair in zip(shown, joins, strict=False) for part in pair)
