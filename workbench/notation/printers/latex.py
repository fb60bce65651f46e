"""Trees as a textbook sets them, in the LaTeX that both pdflatex and pandoc read."""

import re
from itertools import pairwise

from workbench.notation.functions import FUNCTIONS, UNLISTED
from workbench.notation.printers.layout import Level, Printed, Printer, name_parts
from workbench.notation.tree import (
    BigOperator,
    Call,
    Name,
    Negative,
    Number,
    Operation,
    Quantifier,
    Term,
    factors,
    walk,
)
from workbench.notation.words import GREEK

_OPERATORS = {name: row.latex for name, row in FUNCTIONS.items() if row.latex} | {"Pr": r"\Pr"}
_FENCES = {"||": ("|", "|"), "⌊⌋": (r"\lfloor ", r"\rfloor"), "⌈⌉": (r"\lceil ", r"\rceil")}
_TALL = re.compile(r"\\(frac|sum|prod|binom)|\\left[(\\]")


class LatexPrinter(Printer):
    signs = {
        "<=": r"\le",
        ">=": r"\ge",
        "==": "=",
        "!=": r"\ne",
        "{": r"\{",
        "}": r"\}",
        "in": r"\in",
        "not in": r"\notin",
        "any": r"\exists",
        "all": r"\forall",
        "1": r"\mathbf{1}",
        "E": r"\mathbb{E}",
        "R": r"\mathbb{R}",
        "Var": r"\mathrm{Var}",
        "if": r"\text{if}\;",
        "not": r"\text{not}\;",
        **{word: rf"\;\text{{{word}}}\;" for word in ["and", "or", "xor", "then", "else"]},
    }

    def bracket(self, text: str) -> str:
        return rf"\left({text}\right)" if _TALL.search(text) else f"({text})"

    def square(self, head: str, text: str) -> str:
        return self.sign(head) + (rf"\left[{text}\right]" if _TALL.search(text) else f"[{text}]")

    def raised(self, base: str, exponent: Term) -> str:
        return f"{base}^{{{self.small(exponent)}}}"

    def indexed(self, stem: str, indices: tuple[Term, ...]) -> str:
        letter = _symbol(stem)
        letter = f"{{{letter}}}" if re.search("[_^]{", letter) else letter
        return f"{letter}_{{{','.join(map(self.small, indices))}}}"

    def binder(self, node: BigOperator | Quantifier) -> Printed:
        index, low, high = self.name(node.index), self.small(node.low), self.small(node.high)
        if isinstance(node, Quantifier):
            domain = rf"{index} \in {self.whole_numbers(low, high)}"
            return (
                rf"{self.sign(node.operator)} {domain} :\; {self.show(node.body)}",
                Level.CONDITIONAL,
            )
        is_extreme = node.operator in ("sup", "inf")
        limits = (
            rf"_{{{low} \le {index} \le {high}}}"
            if is_extreme
            else f"_{{{index}={low}}}^{{{high}}}"
        )
        return (
            rf"\{node.operator}{limits} {self.after_operator(node.body, Level.PRODUCT)}",
            Level.SUM,
        )

    def dot(self, left: Term, right: Term) -> Printed:
        return rf"\langle {self.listing((left, right))} \rangle", Level.ATOM

    def norm(self, operand: Term, order: str) -> str:
        subscript = {"1": "_{1}", "2": "", "inf": r"_{\infty}"}[order]
        return rf"\left\| {self.show(operand)} \right\|{subscript}"

    def whole_numbers(self, low: str, high: str) -> str:
        return rf"\{{{low}, \ldots, {high}\}}"

    def scientific(self, mantissa: str, exponent: int) -> Printed:
        power = f"10^{{{exponent}}}"
        if mantissa == "1":
            return power, Level.POWER
        return rf"{mantissa} \times {power}", Level.PRODUCT

    def name(self, name: str) -> str:
        if name == "H" and self.cardinality:
            return r"\left|H\right|"
        return {"inf": r"\infty", "ellipsis": r"\cdots"}.get(name) or _symbol(name)

    def product(self, left: Term, right: Term) -> Printed:
        return self.joined(factors(Operation("*", left, right))), Level.PRODUCT

    def joined(self, parts: list[Term], is_followed: bool = False) -> str:
        sign = ""
        if isinstance(parts[0], Negative):
            sign, parts = "-", [*factors(parts[0].operand), *parts[1:]]
        shown = [
            self.factor(part, place == 0 and not sign, place == len(parts) - 1 and not is_followed)
            for place, part in enumerate(parts)
        ]
        return (
            sign + shown[0] + "".join(_times(one, other) + other for one, other in pairwise(shown))
        )

    def factor(self, node: Term, is_first: bool, is_last: bool) -> str:
        """Only the last factor may be open on its right, as ln m and a sum are."""
        if isinstance(node, BigOperator) and is_last:
            return self.show(node)
        if isinstance(node, Call) and self.is_bare(node.function, node.arguments) and not is_last:
            return self.applied(node.function, node.arguments)
        show = self.show if is_first else self.after_operator
        return show(node, Level.PRODUCT)

    def quotient(self, top: Term, bottom: Term) -> Printed:
        return rf"\frac{{{self.small(top)}}}{{{self.small(bottom)}}}", Level.POWER

    def power(self, base: Term, exponent: Term) -> Printed:
        below = self.show(base, Level.ATOM)
        if below.endswith("^{*}"):
            below = self.bracket(below)
        return self.raised(below, exponent), Level.POWER

    def small(self, node: Term) -> str:
        return _InlinePrinter(self.cardinality).show(node)

    def call(self, function: str, arguments: tuple[Term, ...]) -> Printed:
        match function, arguments:
            case "sqrt", (radicand,):
                return rf"\sqrt{{{self.show(radicand)}}}", Level.POWER
            case "factorial", (operand,):
                return f"{self.show(operand, Level.ATOM)}!", Level.FACTORIAL
            case "binomial", (top, bottom):
                return rf"\binom{{{self.show(top)}}}{{{self.show(bottom)}}}", Level.ATOM
            case "exp", (exponent,) if self.cardinality and _fits_exponent(exponent):
                return self.power(Name("e"), exponent)
            case "mod", (operand, modulus):
                sides = self.show(operand, Level.ATOM), self.show(modulus, Level.ATOM)
                return self.bracket(r" \bmod ".join(sides)), Level.ATOM
            case "LambertW", (operand, *branch):
                subscript = "".join(f"_{{{self.small(number)}}}" for number in branch)
                return f"W{subscript}{self.bracket(self.show(operand))}", Level.ATOM
            case _, (operand,) if fences := FUNCTIONS.get(function, UNLISTED).fences:
                opening, closing = _FENCES[fences]
                return rf"\left{opening}{self.show(operand)}\right{closing}", Level.ATOM
        if self.is_bare(function, arguments):
            return f"{_OPERATORS[function]} {self.show(arguments[0])}", Level.POWER
        level = Level.POWER if function in _OPERATORS else Level.ATOM
        return self.applied(function, arguments), level

    def is_bare(self, function: str, arguments: tuple[Term, ...]) -> bool:
        """Whether a textbook would leave out the brackets."""
        if function not in _OPERATORS or function in ("exp", "Pr") or arguments[1:]:
            return False
        match arguments[0]:
            case Name() | Call("abs"):
                return True
            case Operation("/"):
                return function.startswith("l")
            case Number(value):
                return value >= 0 and self.number(value)[1] == Level.ATOM
        return False

    def applied(self, function: str, arguments: tuple[Term, ...]) -> str:
        inside = self.listing(arguments)
        if function in _OPERATORS:
            is_fenced = arguments == (Name("H"),) and self.cardinality
            return _OPERATORS[function] + (inside if is_fenced else self.bracket(inside))
        return _symbol(function) + self.bracket(inside)


class _InlinePrinter(LatexPrinter):
    """In an exponent or another fraction, a stacked fraction is too small to read."""

    def quotient(self, top: Term, bottom: Term) -> Printed:
        above = self.joined(factors(top), is_followed=True)
        return f"{above}/{self.show(bottom, Level.POWER)}", Level.PRODUCT

    def is_bare(self, function: str, arguments: tuple[Term, ...]) -> bool:
        return not isinstance(arguments[0], Operation) and super().is_bare(function, arguments)

    def factor(self, node: Term, is_first: bool, is_last: bool) -> str:
        is_quotient = isinstance(node, Operation) and node.operator == "/"
        if not is_last and (is_quotient or isinstance(node, Number) and "/" in self.show(node)):
            return self.bracket(self.show(node))
        return super().factor(node, is_first, is_last)


def _fits_exponent(exponent: Term) -> bool:
    parts = list(walk(exponent))
    return len(parts) <= 16 and not any(isinstance(part, Call | BigOperator) for part in parts)


def _times(before: str, after: str) -> str:
    """What stands between two factors: nothing, unless they would read as one."""
    is_word = before.startswith((r"\mathrm", r"-\mathrm")) or after.startswith(r"\mathrm")
    if after[0].isdigit() or after.startswith((r"\frac", r"\cdots")) or is_word:
        return r" \cdot "
    return r"\," if before.endswith("!") or before.startswith(r"\sqrt") else " "


def _symbol(name: str) -> str:
    if not (parts := name_parts(name)):
        return _word(name)
    stem, subscript, accent = parts
    text = _word(stem)
    if accent in ("hat", "bar"):
        text = rf"\{accent}{{{text}}}"
    if subscript:
        text += f"_{{{subscript if subscript.isdigit() else _word(subscript)}}}"
    return text + "^{*}" * (accent == "star")


def _word(word: str) -> str:
    if word in GREEK:
        return r"\varepsilon" if word == "eps" else f"\\{word}"
    inert = re.sub("[^A-Za-z0-9]+", r"\\_", word)
    return inert if len(inert) == 1 else rf"\mathrm{{{inert}}}"
