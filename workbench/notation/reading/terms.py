"""The grammar's rules for arithmetic and functions. Each method builds the node of one rule."""

from fractions import Fraction
from typing import Any

from lark import Token, v_args
from lark.visitors import Transformer_NonRecursive

from workbench.errors import InputError
from workbench.notation.functions import FUNCTIONS, UNLISTED
from workbench.notation.reading.ambiguity import (
    INFINITIES,
    Piece,
    check_juxtaposition,
    check_modulo,
    check_product,
)
from workbench.notation.tree import (
    ONE,
    Call,
    Comparison,
    Formula,
    Indexed,
    Name,
    Negative,
    Node,
    Norm,
    Number,
    Operation,
    Term,
)
from workbench.notation.words import Source

MAX_DIGITS = 4000  # Python will not print a whole number of over 4,300
_FENCED = {row.fences[0]: name for name, row in FUNCTIONS.items() if row.fences}


@v_args(inline=True)
class Terms(Transformer_NonRecursive):
    def __init__(self, source: Source, strict: bool) -> None:
        super().__init__(visit_tokens=False)
        self._source, self._strict = source, strict

    def _piece(
        self, node: Node, first: Piece | Token, final: Piece | Token, rule: str = ""
    ) -> Piece:
        last = final if isinstance(final, Piece) else None
        return Piece(node, self._source, first.start_pos or 0, final.end_pos or 0, rule, last)

    def _error(self, message: str, token: Token) -> InputError:
        """{typed} in the message stands for the token as it was typed."""
        span = token.start_pos or 0, token.end_pos or 0
        return self._source.error(message.replace("{typed}", self._source.quote(*span)), *span)

    def as_term(self, piece: Piece) -> Term:
        return piece.as_term() if self._strict else piece.node

    def as_formula(self, piece: Piece) -> Formula:
        return piece.as_formula() if self._strict else piece.node

    def _operation(self, operator: Any, left: Piece, right: Piece, rule: str) -> Piece:
        node = Operation(operator, self.as_term(left), self.as_term(right))
        return self._piece(node, left, right, rule)

    def modulo(self, left: Piece, _: Token, right: Piece) -> Piece:
        check_modulo(left, right)
        return self._piece(Call("mod", (self.as_term(left), self.as_term(right))), left, right)

    def addition(self, left: Piece, sign: Token, right: Piece) -> Piece:
        return self._operation(sign.value, left, right, "sum")

    def multiplication(self, left: Piece, sign: Token, right: Piece) -> Piece:
        check_product(left, sign.value, right)
        return self._operation(sign.value, left, right, "product" if sign == "*" else "quotient")

    def juxtaposition(self, left: Piece, right: Piece) -> Piece:
        check_juxtaposition(left, right)
        return self._operation("*", left, right, "product")

    def exponentiation(self, base: Piece, _: Token, exponent: Piece) -> Piece:
        return self._operation("^", base, exponent, "power")

    def sign(self, sign: Token, operand: Piece) -> Piece:
        if self._strict and operand.node in INFINITIES and not operand.rule:
            return self._piece(operand.node, sign, operand, f"{sign}inf")
        term = self.as_term(operand)
        return self._piece(Negative(term) if sign == "-" else term, sign, operand, "sign")

    def factorial(self, operand: Piece, bang: Token) -> Piece:
        if operand.rule == "factorial":
            message = f"Double factorials are not read. For two in turn write ({operand})!."
            raise self._error(message, bang)
        return self._piece(Call("factorial", (self.as_term(operand),)), operand, bang, "factorial")

    def number(self, token: Token) -> Piece:
        digits = token.rstrip("%").strip().lower()
        if len(digits) > MAX_DIGITS:
            limit = f"has more than {MAX_DIGITS:,} digits, which is the limit"
            raise self._error(f"{{typed}} {limit}. Write it as a power, such as 10^5000.", token)
        digits, exponent = held_exponent(digits)
        node: Term = Number(Fraction(digits) / (100 if token.endswith("%") else 1))
        if exponent:
            size = Number(Fraction(abs(exponent)))
            scale = Operation("^", Number(Fraction(10)), size if exponent > 0 else Negative(size))
            node = Operation("*", node, scale)
        return self._piece(node, token, token, "number")

    def name(self, token: Token) -> Piece:
        return self._piece(Name(token.value), token, token)

    def group(self, opening: Token, inside: Piece, closing: Token) -> Piece:
        if opening == "||":
            return self._piece(self._norm(inside, closing.value, closing), opening, closing, "bars")
        function = _FENCED.get(opening)
        if not function or (function == "abs" and inside.node == Name("H")):
            rule = "bars" if function else "square brackets" if opening == "[" else "brackets"
            return self._piece(inside.node, opening, closing, rule)
        node = Call(function, (self.as_term(inside),))
        return self._piece(node, opening, closing, "bars")

    def _norm(self, vector: Piece, order: Any, token: Token) -> Term:
        if order not in ("1", "2", "inf"):
            raise self._error("The norms are norm(w, 1), norm(w, 2) and norm(w, inf).", token)
        return Norm(self.as_term(vector), order)

    def indexed(self, stem: Token, _: Token, indices: list[Piece], closing: Token) -> Piece:
        return self._piece(Indexed(stem.value, tuple(map(self.as_term, indices))), stem, closing)

    def items(self, first: Piece) -> list[Piece]:
        return [first]

    def more_items(self, earlier: list[Piece], _: Token, item: Piece) -> list[Piece]:
        return [*earlier, item]

    def call(self, function: Token, _: Token, arguments: list[Piece], closing: Token) -> Piece:
        build = self._binomial_tail if function == "binomcdf" else self._apply
        return self._piece(build(function, arguments), function, closing)

    def bare_call(self, function: Token, argument: Piece) -> Piece:
        rule = "" if argument.rule == "bars" else "bare call"  # ln|H| is as closed as ln(H)
        return self._piece(self._apply(function, [argument]), function, argument, rule)

    def _binomial_tail(self, function: Token, event: list[Piece]) -> Term:
        match [piece.node for piece in event]:
            case [Comparison(relation, Call("binomial", (trials, chance)), count)]:
                if relation in ("<", ">="):
                    count = Operation("-", Call("ceil", (count,)), ONE)
                below = Call("binomcdf", (count, trials, chance))
                if relation not in ("==", "!="):
                    return below if relation in ("<", "<=") else Operation("-", ONE, below)
        message = "A binomial tail is written P(Binomial(m, p) <= k), or with <, > or >=."
        raise self._error(message, function)

    def _apply(self, function: Token, pieces: list[Piece]) -> Term:
        """The token reads NAME, with the base of a logarithm and a power if any: log 3^2."""
        name, _, power = function.value.partition("^")
        name, _, base = name.partition(" ")
        arguments = tuple(map(self.as_term, pieces))
        row = FUNCTIONS.get(name, UNLISTED)
        least, most = (1, 1 if base else 2) if name == "log" else (row.least, row.most)
        if not least <= len(arguments) <= (most or len(arguments)):
            raise self._error(
                f"Write {{typed}} as {name}({'x, y' if least > 1 else 'x'}).", function
            )
        if max(len(base), len(power)) > 9:
            raise self._error("The number in {typed} is too large.", function)
        if base:
            arguments += (Number(Fraction(base)) if base.isdigit() else Name(base),)
        node = _logarithm(*arguments) if name == "log" else Call(name, arguments)
        return Operation("^", node, Number(Fraction(power))) if power else node


def held_exponent(numeral: str) -> tuple[str, int]:
    """The numeral and 0, unless it is too long to write out: 2.5e-9000 stays 2.5*10^-9000."""
    mantissa, _, exponent = numeral.lower().partition("e")
    is_long = len(mantissa) + abs(int(exponent or 0)) > MAX_DIGITS + 1
    return (mantissa, int(exponent)) if is_long else (numeral, 0)


def _logarithm(argument: Term, base: Term | None = None) -> Term:
    if base is None or base == Name("e"):
        return Call("ln", (argument,))
    if isinstance(base, Number) and base.value in (2, 10):
        return Call(f"log{base.value}", (argument,))
    return Operation("/", Call("ln", (argument,)), Call("ln", (base,)))
