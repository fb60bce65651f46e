"""Conditions that are listed with commas, as in "a > 0, b > 0"."""

import re
from collections.abc import Sequence

from workbench.notation.from_latex import commands_for
from workbench.notation.words import NAME, plain_characters, split_outside

Clauses = str | Sequence[str] | None

_DOT_PRODUCT = re.compile(r"[<⟨](?=\S)[^<>=,]+,[^<>=,]*[^<>=,\s][>⟩](?!\s*[\w(])")
_CONDITION = re.compile(rf"[<>=∈∉⊆⊂]|\b(in|is|subset|has)\b|{commands_for('≤≥≠<>')}")


def is_condition(text: str) -> bool:
    """Whether it holds the sign or the word of a relation, in any spelling."""
    return bool(_CONDITION.search(plain_characters(text)))


def as_list(clauses: Clauses) -> list[str]:
    """An option that may be left out, given once, or given several times."""
    return [clauses] if isinstance(clauses, str) else list(clauses or ())


def listed_clauses(text: str) -> list[str]:
    """A comma that could mean something else is kept, for the parser to read or to refuse."""
    masked = _DOT_PRODUCT.sub(lambda found: f"({found[0][1:-1]})", text)
    clauses, start, end = [], 0, 0
    for part in split_outside(masked, ",;")[:-1]:
        end = masked.index(part, end) + len(part)
        comma = end + len(masked[end:]) - len(masked[end:].lstrip())
        if _separates(plain_characters(masked[start:comma]), plain_characters(masked[comma + 1 :])):
            clauses.append(text[start:comma])
            start = comma + 1
        end = comma + 1
    return [*clauses, text[start:]]


def _separates(before: str, after: str) -> bool:
    if not (is_condition(before) and is_condition(after)):
        return False
    if re.search(r"\d$", before) and re.match(r"\d", after):  # 0,5 or 1,000
        return False
    # The comma of "a, b > 0" and of "0 < a, b < 1" lists names.
    last = re.search(rf"(?:([<>])=?|\band|\bor|[,∧∨])\s*({NAME})\s*$", before)
    first = re.match(rf"\s*({NAME})\s*(?:,|([<>]))", after)
    if last and not last[1]:
        return False
    return not (last and first and last[2] != first[1] and first[2] in (last[1], None))
