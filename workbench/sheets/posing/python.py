"""The Python that finds an answer again, for a notebook."""

from collections.abc import Mapping, Sequence
from fractions import Fraction


def calling(function: str, /, *words: object, **keywords: object) -> str:
    return f"import workbench\n\nworkbench.{function}({arguments(*words, **keywords)})"


def arguments(*words: object, **keywords: object) -> str:
    given = (f"{key}={value!r}" for key, value in keywords.items() if value)
    return ", ".join([*map(repr, words), *given])


def assigned(values: Mapping[str, str]) -> list[str]:
    """As a command takes them: eps=0.1."""
    return [f"{name}={text}" for name, text in values.items()]


def fractions(table: Sequence[Sequence[Fraction]]) -> str:
    return f"[list(map(Fraction, x)) for x in {[list(map(str, x)) for x in table]}]"
