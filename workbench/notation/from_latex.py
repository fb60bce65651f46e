"""LaTeX as problem sheets write it, turned into the plain notation.

Each piece of the result remembers where it was typed, so that an error can point at the place.
"""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from workbench.errors import InputError


class Typed(NamedTuple):
    text: str
    start: int
    end: int


def _each(plain: str, commands: str) -> dict[str, str]:
    return dict.fromkeys(commands.split(), plain)


_RELATIONS = {
    **_each("≤", "le leq leqslant leqq"),
    **_each("≥", "ge geq geqslant geqq"),
    **_each("≠", "ne neq"),
    **_each("≈", "approx simeq"),
    "lt": "<",
    "gt": ">",
}
_SIGNS = {
    **_RELATIONS,
    **_each("|", "vert lvert rvert mid"),
    **_each("||", "| Vert lVert rVert"),
    **_each("...", "dots ldots cdots dotsc"),
    **_each("∧", "land wedge bigwedge"),
    **_each("∨", "lor vee bigvee"),
    **_each("¬", "neg lnot"),
    **_each("T", "top intercal"),
    **_each("*", "ast star"),
    **_each("{", "{ lbrace"),
    **_each("}", "} rbrace"),
    **_each(" mod ", "mod bmod"),
    **_each(" ", ", ; : quad qquad \\ enspace"),
    **_each("", "! ( ) [ ] limits nolimits displaystyle textstyle nonumber notag rm bf cal"),
    **_each("", "mathopen mathclose middle"),
    **_each("", "left right big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr"),
    "cdot": "·",
    "times": "×",
    "div": "/",
    "%": "%",
    "_": "_",
    " ": " ",
    "in": "∈",
    "notin": "∉",
    "oplus": "⊕",
    "exists": "∃",
    "forall": "∀",
    "colon": ":",
    "sum": "∑",
    "prod": "∏",
    "infty": "∞",
    "pm": "±",
    "ell": "l",
    "cup": "∪",
    "cap": "∩",
    **{f"{font}{letter}": letter for font in ("c", "cal") for letter in "HCF"},  # usual macros
    "R": "R",
    "lfloor": "⌊",
    "rfloor": "⌋",
    "lceil": "⌈",
    "rceil": "⌉",
    "langle": "⟨",
    "rangle": "⟩",
    "lbrack": "[",
    "rbrack": "]",
    "llbracket": "[",
    "rrbracket": "]",
    "mapsto": "↦",
}
# #1 and #2 stand for a command's arguments.
_TEMPLATES = {
    **_each("((#1)/(#2))", "frac dfrac tfrac cfrac nicefrac"),
    **_each(" binomial(#1, #2)", "binom dbinom tbinom"),
    **_each(" #1", "mathcal mathbb mathbbm mathds mathscr mathbf boldsymbol bm vec boxed"),
    "num": "#1",
    **_each(" #1_hat", "hat widehat"),
    **_each(" #1_bar", "bar overline"),
    "sqrt": " sqrt(#1)",
    "abs": "|#1|",
    "norm": "||#1||",
}
_INFIXES = {"\\over": _TEMPLATES["frac"], "\\choose": _TEMPLATES["binom"]}
_UPRIGHT = re.compile("text(rm|it|bf)?|math(rm|it|sf)|mbox|operatorname")
_SKIPPED = ("label", "tag", "hspace", "end")

_TOKEN = re.compile(r"\\(?:[A-Za-z]+|.)|[A-Za-z]+|[0-9]+(?:\.[0-9]+)?|.", re.DOTALL)
_THOUSANDS = re.compile(r"(?<=[0-9])(?:\{,\}|\\,)(?=[0-9]{3}(?![0-9]))")
# Python reads the \f of "\frac" as a control character, unless the string is raw.
_ESCAPES = dict(zip("\a\b\f\n\r\t\v", "abfnrtv", strict=True))
_ESCAPED = re.compile(r"\a|\x08|\f(?=rac)|\t(?=imes|ext|heta|op\b|au\b)|\v(?=ar|e)|\r(?=[a-z])")


def is_latex(text: str) -> bool:
    return "\\" in text or "$" in text or "{,}" in text or bool(_ESCAPED.search(text))


def commands_for(relations: str) -> str:
    """A pattern for every command that stands for one of these signs, such as "≤≥"."""
    names = (name for name, sign in _RELATIONS.items() if sign in relations)
    return rf"\\(?:{'|'.join(names)})(?![A-Za-z])"


def from_latex(text: str, words: Collection[str]) -> list[Typed]:
    """`words` are the names that stay whole. A command that is not known keeps its backslash."""
    try:
        return _Translation(list(_tokens(text)), words).until()
    except RecursionError:
        raise InputError("The LaTeX is nested deeper than the limit.") from None


def _tokens(text: str) -> Iterator[Typed]:
    place = 0
    while place < len(text):
        if separator := _THOUSANDS.match(text, place):
            place = separator.end()
        escaped = _ESCAPED.match(text, place) or re.match(r"\n(?:eq?|otin)\b", text[place:])
        if escaped and (rest := re.match("[A-Za-z]*", text[place + 1 :])):
            token, end = f"\\{_ESCAPES[text[place]]}{rest[0]}", place + 1 + rest.end()
        elif found := _TOKEN.match(text, place):
            token, end = found[0], found.end()
        yield Typed(token, place, end)
        place = end


def _joined(pieces: list[Typed]) -> str:
    return "".join(piece.text for piece in pieces).strip()


def _stripped(pieces: list[Typed]) -> list[Typed]:
    places = [place for place, piece in enumerate(pieces) if piece.text.strip()]
    return pieces[places[0] : places[-1] + 1] if places else []


class _Translation:
    def __init__(self, tokens: list[Typed], words: Collection[str]) -> None:
        self.waiting, self.words = tokens[::-1], words
        self.last = Typed("", 0, 0)
        self.is_upright = False  # in \text and subscripts, letters that touch are one word

    def take(self) -> Typed:
        if self.waiting:
            self.last = self.waiting.pop()
        return self.last

    def peek(self) -> str:
        """The next token, after any spaces."""
        while self.waiting and self.waiting[-1].text.isspace():
            self.take()
        return self.waiting[-1].text if self.waiting else ""

    def until(self, *closers: str) -> list[Typed]:
        pieces: list[Typed] = []
        while self.waiting and self.waiting[-1].text not in closers:
            token = self.take()
            if token.text in _INFIXES:
                return self.filled(_INFIXES[token.text], token, pieces, self.until(*closers))
            if token.text in ("_", "^"):
                while pieces and not pieces[-1].text.strip():  # a name must touch its subscript
                    pieces.pop()
            pieces += self.translated(token)
        return pieces

    def argument(self, whole_number: bool = False) -> list[Typed]:
        """A group in braces, or else one character: \\frac12 is a half."""
        if not self.peek():
            return []
        token = self.take()
        if token.text == "{":
            return _stripped(self.closed("}"))
        if (
            token.text[1:]
            and token.text[0].isalnum()
            and not (whole_number and token.text[0].isdigit())
        ):
            self.waiting.append(Typed(token.text[1:], token.start + 1, token.end))
            token = self.last = Typed(token.text[0], token.start, token.start + 1)
        return _stripped(self.translated(token))

    def closed(self, closer: str) -> list[Typed]:
        """What is left of a group. If it never closes, a { is left for the parser to report."""
        opening, pieces = self.last, self.until(closer)
        if not self.waiting:
            return [opening, *pieces]
        self.take()
        return pieces

    def upright(self, whole_number: bool = False) -> list[Typed]:
        before, self.is_upright = self.is_upright, True
        pieces = self.argument(whole_number)
        self.is_upright = before
        return pieces

    def filled(self, template: str, command: Typed, *arguments: list[Typed]) -> list[Typed]:
        first, *parts = re.split("#([0-9])", template)
        pieces = [Typed(char, command.start, command.end) for char in first]
        if first == " " and arguments[0]:  # so that \hat{R} is quoted whole
            arguments[0][0] = arguments[0][0]._replace(start=command.start)
            arguments[0][-1] = arguments[0][-1]._replace(end=self.last.end)
        for number, after in zip(parts[::2], parts[1::2], strict=True):
            pieces += [*arguments[int(number) - 1], self.last._replace(text=after)]
        return pieces

    def translated(self, token: Typed) -> list[Typed]:
        match token.text:
            case "$" | "&" | "~":
                return [token._replace(text=" ")]
            case "{":
                return self.filled("{#1}", token, inside) if (inside := self.closed("}")) else []
            case "^" | "_":
                return self.script(token)
            case text if text.startswith("\\") and text[1:]:
                return self.command(token)
            case text if len(text) == 2 and text.isalpha() and self.is_product(text):
                return [token._replace(text=f"{text[0]} {text[1]}")]
        return [token]

    def is_product(self, letters: str) -> bool:
        """The em of \\frac{em}{d}. A longer run, such as err, is more likely to be a name."""
        return (
            not self.is_upright and letters not in self.words and letters.lower() not in self.words
        )

    def script(self, sign: Typed) -> list[Typed]:
        following = self.peek()
        is_word = following[1:].isalpha() and following[0].isalpha()
        if following in ("(", "-") or (is_word and sign.text == "^" and following in self.words):
            return [sign]  # the plain notation, mixed in
        if sign.text == "^":
            exponent = self.argument(whole_number=True)
            return self.filled("_star" if _joined(exponent) == "*" else "^(#1)", sign, exponent)
        if is_word and not re.fullmatch("[ijkt][a-z]", following):
            return [sign, self.take()]  # train_error, but not w_ix
        return self.filled("_{#1}", sign, self.upright(whole_number=True))

    def command(self, token: Typed) -> list[Typed]:
        name = token.text[1:]
        if name in ("left", "right") and self.peek() == ".":
            self.take()
        if name == "left" and self.peek() == "\\{" and self.is_array():
            self.take()
        if name == "sqrt" and self.peek() == "[":
            self.take()
            return self.filled("((#2)^(1/(#1)))", token, self.closed("]"), self.argument())
        if name in _SIGNS:
            return [token._replace(text=_SIGNS[name])]
        if template := _TEMPLATES.get(name):
            return self.filled(
                template, token, *(self.argument() for _ in range(template.count("#")))
            )
        if _UPRIGHT.fullmatch(name):
            return self.filled(" #1 ", token, self.upright())
        if name == "begin":
            return self.environment(token)
        if name in _SKIPPED:
            self.argument()
            return []
        word = name if name in self.words else name.removeprefix("var")
        return (
            self.filled(" #1 ", token, [token._replace(text=word)])
            if word in self.words
            else [token]
        )

    def is_array(self) -> bool:
        """Whether the brace that comes next only opens a list of cases."""
        return _joined(self.waiting[-2:-8:-1]).startswith("\\begin{array")

    def environment(self, opening: Typed) -> list[Typed]:
        name = _joined(self.upright())
        if name == "array":
            self.argument()  # how its columns are aligned
        return self.cases(opening) if name == "array" or "cases" in name else []

    def cases(self, opening: Typed) -> list[Typed]:
        """Rows of VALUE & CONDITION. The last may be `otherwise`."""
        value = _stripped(self.until("&", "\\end"))
        value = value[:-1] if value and value[-1].text == "," else value
        self.take()
        test = _stripped(self.until("\\\\", "\\end"))
        test = test[:-1] if test and test[-1].text in (",", ".", ";") else test
        test = test[1:] if test and test[0].text in ("if", "for", "when") else test
        if self.peek() == "\\\\":
            self.take()
        if self.peek() in ("\\end", ""):
            if re.fullmatch(r"otherwise|else|o\.?w\.?", _joined(test).rstrip("., ")):
                return value
            return self.filled("(if #1 then #2)", opening, test, value)
        return self.filled("(if #1 then #2 else #3)", opening, test, value, self.cases(opening))
