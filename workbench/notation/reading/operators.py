"""The grammar's rules for big operators, vectors and probabilities."""

from fractions import Fraction
from typing import Any

from lark import Token, v_args

from workbench.notation.functions import OPERATORS
from workbench.notation.indices import free_subscripts, with_indices
from workbench.notation.reading.ambiguity import (
    INFINITIES,
    Piece,
)
from workbench.notation.reading.terms import Terms
from workbench.notation.tree import (
    INFINITY,
    ONE,
    BigOperator,
    Call,
    Comparison,
    Connective,
    Dot,
    Expectation,
    InRange,
    Name,
    Node,
    Number,
    Operation,
    Probability,
    Quantifier,
    Term,
    Variance,
    indicator,
    names,
)


@v_args(inline=True)
class Operators(Terms):
    def pair(self, opening: Token, left: Piece, _: Token, right: Piece, closing: Token) -> Piece:
        """<w, x>"""
        return self._piece(Dot(self.as_term(left), self.as_term(right)), opening, closing)

    def operator(self, word: Token, _: Token, arguments: list[Piece], closing: Token) -> Piece:
        node: Node
        match word.value, arguments:
            case _, [body, Piece(node=Name(index)), low, high] if "FROM" in OPERATORS[word]:
                node = self._binder(word, body, index, self.as_term(low), self._limit(high))
            case "indicator", [test]:
                node = indicator(self.as_formula(test))
            case "P", [event]:
                node = Probability(self.as_formula(event))
            case "E", [operand]:
                node = Expectation(self.as_term(operand))
            case "Var", [operand]:
                node = Variance(self.as_term(operand))
            case "Cov", [_, _]:
                x, y = (Operation("-", t, Expectation(t)) for t in map(self.as_term, arguments))
                node = Expectation(Operation("*", x, y))
            case "dot", [left, right]:
                node = Dot(self.as_term(left), self.as_term(right))
            case "norm", [vector]:
                node = self._norm(vector, "2", word)
            case "norm", [vector, order]:
                node = self._norm(vector, "inf" if self._is_infinite(order) else str(order), word)
            case _:
                raise self._error(f"Write {{typed}} as {word}({OPERATORS[word]}).", word)
        return self._piece(node, word, closing, word.value)

    def call(self, function: Token, _: Token, arguments: list[Piece], closing: Token) -> Piece:
        """max(x_i, i, 1, n) is typed as a sum is, and is not the largest of four numbers."""
        match function.value, arguments:
            case "max" | "min" as name, [body, Piece(node=Name(i)), *ends] if len(ends) == 2:
                if _is_index(i, body.node):
                    word = function.update(value={"max": "sup", "min": "inf"}[name])
                    return self.operator(word, _, arguments, closing)
        return super().call(function, _, arguments, closing)

    def limits(self, opening: Token, start: Piece, *rest: Any) -> tuple[str, Term, Term]:
        """The index and its ends, from _{i=1}^n, [i = 1..n], _{i ∈ 1..n} or _{1 <= i <= n}."""
        ends = [self._limit(part) for part in rest if isinstance(part, Piece)]
        match start.node, ends:
            case Comparison("==", Name(index), low), [high]:
                return index, low, high
            case InRange(Name(index), low, high), []:
                return index, low, high
            case Comparison(">=", Name(index), low), []:
                return index, low, INFINITY
            case Comparison(">", Name(index), Number(value)), []:
                return index, Number(Fraction(value // 1 + 1)), INFINITY
            case Comparison(">", Name(index), Name() as last), []:
                return index, Operation("+", Call("floor", (last,)), ONE), INFINITY
            case Connective(
                "and", (Comparison("<=", low, Name(index) as i), Comparison("<=", same, high))
            ), [] if i == same:
                return index, low, high
        raise start.error("Give the index both its ends, as in sum(a_i, i, 1, n).")

    def big(self, sign: Token, limits: tuple[str, Term, Term], body: Piece) -> Piece:
        return self._piece(self._binder(sign, body, *limits), sign, body)

    def _is_infinite(self, piece: Piece) -> bool:
        return piece.node in INFINITIES and piece.rule != "-inf"

    def _limit(self, piece: Piece) -> Term:
        return INFINITY if self._is_infinite(piece) else self.as_term(piece)

    def _binder(self, word: Token, body: Piece, index: str, low: Term, high: Term) -> Node:
        if index in (*names(low), *names(high)):
            message = f"{index} is the index of this {{typed}}, so it cannot be one of its ends."
            raise self._error(message, word)
        if word in ("any", "all"):
            return Quantifier(word.value, self.as_formula(body), index, low, high)
        return BigOperator(word.value, self.as_term(body), index, low, high)


def _is_index(letter: str, body: Node) -> bool:
    [indexed] = with_indices(body, indices=[letter])
    return letter in free_subscripts(indexed) or (letter in ("i", "j") and letter in names(body))
