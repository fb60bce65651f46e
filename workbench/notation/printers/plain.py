"""Trees on one line: in ASCII, and in Unicode for the terminal."""

import re
import unicodedata

from workbench.notation.functions import FUNCTIONS, UNLISTED
from workbench.notation.printers.layout import Level, Printed, Printer, name_parts
from workbench.notation.tree import (
    BigOperator,
    Indexed,
    Name,
    Number,
    Operation,
    Quantifier,
    Term,
    factors,
    walk,
)
from workbench.notation.words import GREEK, split_outside

_RAISED = dict(zip("0123456789−+ndkmiT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿᵈᵏᵐⁱᵀ", strict=True))
_LOWERED = dict(zip("0123456789ijklmnt+−", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₗₘₙₜ₊₋", strict=True))
_ACCENTS = {"hat": "\N{COMBINING CIRCUMFLEX ACCENT}", "bar": "\N{COMBINING MACRON}", "star": "*"}


class TextPrinter(Printer):
    def __init__(self) -> None:
        super().__init__()
        self.families: set[str] = set()  # the stems that the parser is sure to take as indexed

    def scientific(self, mantissa: str, exponent: int) -> Printed:
        return f"{mantissa}e{exponent}", Level.ATOM

    def name(self, name: str) -> str:
        return name

    def negative(self, operand: Term) -> Printed:
        return f"-{self.show(operand, Level.POWER)}", Level.SIGNED

    def product(self, left: Term, right: Term) -> Printed:
        return f"{self.show(left, Level.PRODUCT)}*{self.show(right, Level.POWER)}", Level.PRODUCT

    def quotient(self, top: Term, bottom: Term) -> Printed:
        return f"{self.show(top, Level.PRODUCT)}/{self.show(bottom, Level.POWER)}", Level.PRODUCT

    def power(self, base: Term, exponent: Term) -> Printed:
        return self.raised(self.show(base, Level.ATOM), exponent), Level.POWER

    def raised(self, base: str, exponent: Term) -> str:
        return f"{base}^{self.show(exponent, Level.ATOM)}"

    def indexed(self, stem: str, indices: tuple[Term, ...]) -> str:
        inside = self.listing(indices)
        is_plain = stem in self.families and stem.isalpha() and re.fullmatch("[a-z]|[0-9]+", inside)
        return f"{stem}_{inside if is_plain else self.bracket(inside)}"

    def binder(self, node: BigOperator | Quantifier) -> Printed:
        members = (part for part in walk(node.body) if isinstance(part, Indexed))
        self.families |= {part.stem for part in members if Name(node.index) in part.indices}
        ends = self.listing((node.low, node.high))
        return f"{node.operator}({self.show(node.body)}, {node.index}, {ends})", Level.ATOM

    def dot(self, left: Term, right: Term) -> Printed:
        return self.call("dot", (left, right))

    def norm(self, operand: Term, order: str) -> str:
        return f"norm({self.show(operand)}{'' if order == '2' else f', {order}'})"

    def call(self, function: str, arguments: tuple[Term, ...]) -> Printed:
        return f"{function}({self.listing(arguments)})", Level.ATOM


class UnicodePrinter(Printer):
    signs = {
        "-": "−",
        "<=": "≤",
        ">=": "≥",
        "==": "=",
        "!=": "≠",
        "in": "∈",
        "not in": "∉",
        "sum": "Σ",
        "prod": "Π",
        "any": "∃",
        "all": "∀",
        "R": "ℝ",
    }

    def scientific(self, mantissa: str, exponent: int) -> Printed:
        power = "10" + "".join(_RAISED[char] for char in str(exponent).replace("-", "−"))
        return (power, Level.POWER) if mantissa == "1" else (f"{mantissa}×{power}", Level.PRODUCT)

    def name(self, name: str) -> str:
        special = {"inf": "∞", "ellipsis": "⋯", "H": "|H|" if self.cardinality else "H"}
        return special.get(name) or self.letter(name)

    def letter(self, name: str) -> str:
        if not (parts := name_parts(name)):
            return name
        stem, subscript, accent = parts
        letter = unicodedata.normalize("NFC", GREEK.get(stem, stem) + _ACCENTS.get(accent, ""))
        if subscript.isdigit() or subscript in _LOWERED:
            return letter + "".join(_LOWERED[char] for char in subscript)
        return f"{letter}_{subscript}" if subscript else letter

    def product(self, left: Term, right: Term) -> Printed:
        first, *rest = factors(Operation("*", left, right))
        text = last = self.factor(first, self.show(first, Level.PRODUCT))
        for factor in rest:
            shown = self.factor(factor, self.after_operator(factor, Level.PRODUCT))
            is_coefficient = re.fullmatch("−?[0-9.]+", last) and text == last
            is_letter = re.match(r"\(|(?![eE])[^\W\d](?![A-Za-z_(])", shown)
            text += shown if is_coefficient and is_letter and shown[0] != "Σ" else f"·{shown}"
            last = shown
        return text, Level.PRODUCT

    def factor(self, node: Term, text: str) -> str:
        """(1/ε)·m, since 1/ε·m is easily misread."""
        is_quotient = isinstance(node, Operation) and node.operator == "/"
        is_bare = (is_quotient or isinstance(node, Number)) and len(split_outside(text, "/")) > 1
        return self.bracket(text) if is_bare else text

    def quotient(self, top: Term, bottom: Term) -> Printed:
        above = self.factor(top, self.show(top, Level.PRODUCT))
        return f"{above}/{self.show(bottom, Level.POWER)}", Level.PRODUCT

    def power(self, base: Term, exponent: Term) -> Printed:
        return self.raised(self.show(base, Level.ATOM), exponent), Level.POWER

    def raised(self, base: str, exponent: Term) -> str:
        above, level = self.printed(exponent)
        if re.fullmatch("−?([0-9]+|[ndkmiT])", above):
            return base + "".join(_RAISED[char] for char in above)
        return f"{base}^{above if level == Level.ATOM else self.bracket(above)}"

    def indexed(self, stem: str, indices: tuple[Term, ...]) -> str:
        inside = self.listing(indices)
        tight = inside.replace(" ", "")
        if set(tight) <= set(_LOWERED):
            return self.letter(stem) + "".join(_LOWERED[char] for char in tight)
        return f"{self.letter(stem)}_{inside if len(inside) == 1 else self.bracket(inside)}"

    def binder(self, node: BigOperator | Quantifier) -> Printed:
        sign, index = self.sign(node.operator), self.name(node.index)
        ends = self.whole_numbers(self.show(node.low), self.show(node.high))
        if isinstance(node, Quantifier):
            return f"{sign}{index} ∈ {ends}: {self.show(node.body)}", Level.CONDITIONAL
        return f"{sign}[{index} = {ends}] {self.show(node.body, Level.PRODUCT)}", Level.SUM

    def dot(self, left: Term, right: Term) -> Printed:
        return f"⟨{self.listing((left, right))}⟩", Level.ATOM

    def norm(self, operand: Term, order: str) -> str:
        return f"‖{self.show(operand)}‖" + {"1": "₁", "2": "", "inf": "_∞"}[order]

    def call(self, function: str, arguments: tuple[Term, ...]) -> Printed:
        if function == "factorial":
            return f"{self.show(arguments[0], Level.ATOM)}!", Level.FACTORIAL
        inside, row = self.listing(arguments), FUNCTIONS.get(function, UNLISTED)
        if row.fences:
            return inside.join(row.fences), Level.ATOM
        if function == "sqrt" and inside.isdigit():
            return f"√{inside}", Level.POWER
        shown = row.unicode or self.letter(function)
        if function in ("ln", "log2") and self.cardinality and arguments == (Name("H"),):
            return f"{shown}|H|", Level.POWER
        return f"{shown}({inside})", Level.ATOM
