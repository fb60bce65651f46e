"""What the printers share: where brackets go, and how numbers, names and formulas are arranged."""

import re
from abc import ABC, abstractmethod
from decimal import Decimal
from enum import IntEnum, auto
from fractions import Fraction

from workbench.notation.indices import vector_domain
from workbench.notation.tree import (
    BigOperator,
    Call,
    Comparison,
    Conditional,
    Connective,
    Dot,
    Expectation,
    Formula,
    Indexed,
    InRange,
    InSet,
    Name,
    Negative,
    Node,
    Norm,
    Not,
    Number,
    Operation,
    Piecewise,
    Probability,
    Quantifier,
    Term,
    Variance,
    indicator,
)
from workbench.notation.words import GREEK


class Level(IntEnum):
    """How tightly a piece of text holds together."""

    CONDITIONAL = auto()
    OR = auto()
    XOR = auto()
    AND = auto()
    NOT = auto()
    RELATION = auto()
    SUM = auto()
    PRODUCT = auto()
    SIGNED = auto()
    POWER = auto()
    FACTORIAL = auto()
    ATOM = auto()


Printed = tuple[str, Level]


class Printer(ABC):
    signs: dict[str, str] = {}  # those that differ from ASCII

    def __init__(self, cardinality: bool = False) -> None:
        self.cardinality = cardinality

    @abstractmethod
    def scientific(self, mantissa: str, exponent: int) -> Printed: ...

    @abstractmethod
    def name(self, name: str) -> str: ...

    @abstractmethod
    def product(self, left: Term, right: Term) -> Printed: ...

    @abstractmethod
    def quotient(self, top: Term, bottom: Term) -> Printed: ...

    @abstractmethod
    def power(self, base: Term, exponent: Term) -> Printed: ...

    @abstractmethod
    def call(self, function: str, arguments: tuple[Term, ...]) -> Printed: ...

    @abstractmethod
    def indexed(self, stem: str, indices: tuple[Term, ...]) -> str: ...

    @abstractmethod
    def binder(self, node: BigOperator | Quantifier) -> Printed: ...

    @abstractmethod
    def dot(self, left: Term, right: Term) -> Printed: ...

    @abstractmethod
    def norm(self, operand: Term, order: str) -> str: ...

    @abstractmethod
    def raised(self, base: str, exponent: Term) -> str: ...

    def square(self, head: str, text: str) -> str:
        return f"{self.sign(head)}[{text}]"

    def sign(self, plain: str) -> str:
        return self.signs.get(plain, plain)

    def bracket(self, text: str) -> str:
        return f"({text})"

    def probability(self, event: str) -> str:
        return f"P{self.bracket(event)}"

    def show(self, node: Node, least: Level = Level.CONDITIONAL) -> str:
        """The node, in brackets if it holds together less tightly than `least`."""
        text, level = self.printed(node)
        return text if level >= least else self.bracket(text)

    def after_operator(self, node: Node, least: Level) -> str:
        """Two signs never meet: a - (-b)."""
        text = self.show(node, least)
        return self.bracket(text) if text.startswith(self.sign("-")) else text

    def listing(self, nodes: tuple[Term, ...]) -> str:
        return ", ".join([self.show(node) for node in nodes])

    def printed(self, node: Node) -> Printed:
        match node:
            case Number(value):
                return self.number(value)
            case Name(name):
                return self.name(name), Level.ATOM
            case Negative(operand):
                return self.negative(operand)
            case Operation("*", left, right):
                return self.product(left, right)
            case Operation("/", left, right):
                return self.quotient(left, right)
            case Operation("^", left, right):
                return self.power(left, right)
            case Operation(operator, left, right):
                first, second = (
                    self.show(left, Level.SUM),
                    self.after_operator(right, Level.PRODUCT),
                )
                return f"{first} {self.sign(operator)} {second}", Level.SUM
            case Call("binomcdf", (count, trials, chance)):
                event = Comparison("<=", Call("Binomial", (trials, chance)), count)
                return self.probability(self.show(event)), Level.ATOM
            case Call(function, arguments):
                return self.call(function, arguments)
            case Indexed(stem, indices):
                return self.indexed(stem, indices), Level.ATOM
            case Quantifier() if domain := vector_domain(node):
                return self.in_power(*domain), Level.RELATION
            case BigOperator() | Quantifier():
                return self.binder(node)
            case Piecewise(test) if node == indicator(test):
                return self.square("1", self.show(test)), Level.FACTORIAL
            case Dot(left, right):
                return self.dot(left, right)
            case Norm(operand, order):
                return self.norm(operand, order), Level.ATOM
            case Probability(event):
                return self.probability(self.show(event)), Level.ATOM
            case Expectation(operand):
                return self.square("E", self.show(operand)), Level.ATOM
            case Variance(operand):
                return self.sign("Var") + self.bracket(self.show(operand)), Level.ATOM
        return self.formula(node)

    def negative(self, operand: Term) -> Printed:
        text, level = self.printed(operand)
        if level < Level.PRODUCT or text.startswith(self.sign("-")):
            text, level = self.bracket(text), Level.ATOM
        return self.sign("-") + text, min(level, Level.SIGNED)

    def number(self, value: Fraction) -> Printed:
        if value < 0:
            return self.negative(Number(-value))
        decimal = _as_decimal(value)
        if decimal is None:
            top, bottom = (Number(Fraction(part)) for part in value.as_integer_ratio())
            return self.quotient(top, bottom)
        digits = "".join(map(str, decimal.as_tuple().digits)).rstrip("0")
        exponent = decimal.adjusted()
        if exponent < -5 or (exponent - len(digits) >= 6 and len(digits) <= 4):
            return self.scientific(f"{digits[0]}.{digits[1:]}".rstrip("."), exponent)
        return f"{decimal:f}", Level.ATOM

    def formula(self, node: Node) -> Printed:
        match node:
            case Comparison():
                return self.chain([node]), Level.RELATION
            case InSet() | InRange():
                return self.membership(node, "in"), Level.RELATION
            case Not(InSet() | InRange() as member):
                return self.membership(member, "not in"), Level.RELATION
            case Not(operand):
                return f"{self.sign('not')} {self.show(operand, Level.ATOM)}", Level.NOT
            case Connective(kind, operands):
                return self.connective(kind, operands)
            case Conditional(test, then, otherwise) | Piecewise(test, then, otherwise):
                parts = self.show(test, Level.OR), self.show(then, Level.OR)
                words = self.sign("if"), self.sign("then"), self.sign("else")
                pairs = zip(words, [*parts, self.show(otherwise, Level.OR)], strict=True)
                return " ".join(f"{word} {part}" for word, part in pairs), Level.CONDITIONAL
        raise TypeError(f"{node!r} is not a node of the expression tree.")

    def connective(self, kind: str, operands: tuple[Node, ...]) -> Printed:
        if len(operands) == 1:
            return self.printed(operands[0])
        if not operands:
            return "true" if kind == "and" else "false", Level.ATOM
        if kind == "and" and (links := _links(operands)):
            return self.chain(links), Level.RELATION
        # Few readers know whether `and` binds before `or`, so mixed connectives get brackets.
        parts = [self.show(operand, Level.NOT) for operand in operands]
        return f" {self.sign(kind)} ".join(parts), Level[kind.upper()]

    def chain(self, links: list[Comparison]) -> str:
        parts = [self.show(links[0].left, Level.SUM)]
        for link in links:
            parts += [self.sign(link.relation), self.show(link.right, Level.SUM)]
        return " ".join(parts)

    def membership(self, node: InSet | InRange, sign: str) -> str:
        if isinstance(node, InSet):
            domain = self.sign("{") + self.listing(node.values) + self.sign("}")
        else:
            domain = self.whole_numbers(self.show(node.low), self.show(node.high))
        return f"{self.show(node.element, Level.SUM)} {self.sign(sign)} {domain}"

    def in_power(self, vector: str, condition: Formula, length: Term) -> str:
        """x in {0, 1}^n"""
        match condition:
            case InSet(_, values):
                domain = self.sign("{") + self.listing(values) + self.sign("}")
            case Connective(_, (Comparison(_, low), Comparison(_, _, high))):
                domain = f"[{self.listing((low, high))}]"
            case _:
                domain = self.sign("R")
        return f"{self.name(vector)} {self.sign('in')} {self.raised(domain, length)}"

    def whole_numbers(self, low: str, high: str) -> str:
        return f"{low}..{high}"


def _links(operands: tuple[Node, ...]) -> list[Comparison]:
    """The comparisons, if each starts where the last ended and all point one way."""
    links = [operand for operand in operands if isinstance(operand, Comparison)]
    if len(links) < len(operands):
        return []
    joined = all(one.right == other.left for one, other in zip(links, links[1:], strict=False))
    directions = {link.relation[0] for link in links} - {"="}
    return links if joined and directions in ({"<"}, {">"}, set()) else []


def _as_decimal(value: Fraction) -> Decimal | None:
    """The exact decimal, unless it never ends or is far longer than the fraction."""
    twos = (value.denominator & -value.denominator).bit_length() - 1
    rest, fives = value.denominator >> twos, 0
    while rest % 5 == 0:
        rest, fives = rest // 5, fives + 1
    if rest > 1 or abs(twos - fives) > 12:
        return None
    places = max(twos, fives)
    digits = Decimal(value.numerator * 10**places // value.denominator).as_tuple().digits
    return Decimal((0, digits, -places))


def name_parts(name: str) -> tuple[str, str, str] | None:
    """The letter, subscript and accent (hat, bar or star) of a name that is written with them."""
    words = re.sub("^([A-Za-z]+)([0-9]+)", r"\1_\2", name).split("_")
    accent = next((word for word in words if word in ("hat", "bar", "star")), "")
    if accent:
        words.remove(accent)
    if not 1 <= len(words) <= 2 or not all(word.isascii() and word.isalnum() for word in words):
        return None
    stem, subscript = words[0], "".join(words[1:])
    is_short = (len(stem) == 1 and stem.isalpha()) or stem in GREEK
    if is_short or (len(subscript) <= 1 and (subscript or accent) and stem.isalpha()):
        return stem, subscript, accent
    return None
