"""The place in the text that is being cut into tokens, and what can be seen from there."""

import re
from dataclasses import dataclass

from lark import Token

from workbench.errors import InputError
from workbench.notation.words import Source, enclosed, split_outside

_CONDITION = re.compile(r"[<>=∈∉]|\b(in|any|all)\b")


@dataclass(frozen=True)
class Bracket:
    token: Token
    holds_list: bool
    is_random: bool


class Cursor:
    """The lexeme at hand runs from `start` to `end`."""

    def __init__(
        self, source: Source, strict: bool, random: frozenset[str], functions: frozenset[str]
    ) -> None:
        self.source, self.strict, self.text = source, strict, source.plain
        self.text = re.sub(r"(?<=[^.\s])\s*[.,;]\s*$", "", self.text)  # as a sentence ends
        self.random, self.functions = random, functions
        self.tokens: list[Token] = []
        self.brackets: list[Bracket] = []
        self.start = self.end = 0

    def emit(self, kind: str, value: str) -> None:
        self.tokens.append(Token(kind, value, start_pos=self.start, end_pos=self.end))

    def error(self, message: str) -> InputError:
        return self.source.error(message, self.start, self.end)

    def previous(self) -> str:
        return self.tokens[-1].type if self.tokens else ""

    def after_operand(self) -> bool:
        return self.previous() in ("NUMBER", "NAME", "TRUTH", "CLOSE", "BANG")

    def ahead(self, pattern: str) -> re.Match[str] | None:
        return re.compile(pattern).match(self.text, self.end)

    def inside(self, place: int) -> str:
        """What the bracket that opens at this place holds. Empty if none opens there."""
        return enclosed(self.text[place:])

    def holds_comma(self, place: int) -> bool:
        """Whether a bracket opens at this place and holds a comma of its own."""
        return len(split_outside(self.inside(place), ",")) > 1

    def is_inside(self, bracket: str) -> bool:
        return bool(self.brackets) and self.brackets[-1].token == bracket

    def in_list(self) -> bool:
        return bool(self.brackets) and self.brackets[-1].holds_list

    def holds_condition(self, place: int) -> bool:
        return bool(_CONDITION.search(self.inside(place)))
