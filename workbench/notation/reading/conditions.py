"""The grammar's rules for conditions. With the rules that it inherits, it builds a whole tree."""

import re
from itertools import pairwise
from typing import Any

from lark import Token, v_args

from workbench.notation.indices import real_vector
from workbench.notation.reading.ambiguity import (
    INFINITIES,
    Piece,
)
from workbench.notation.reading.operators import Operators
from workbench.notation.symbols import is_counter
from workbench.notation.tree import (
    ONE,
    Comparison,
    Conditional,
    Connective,
    Formula,
    Indexed,
    InRange,
    InSet,
    Name,
    Node,
    Not,
    Number,
    Piecewise,
    Quantifier,
    Term,
    conjuncts,
    fresh_index,
    joined,
    letters,
    names,
    negation,
    substitute,
    truth,
)
from workbench.notation.words import NAME, canonical_name


@v_args(inline=True)
class Builder(Operators):
    def conditional(self, *parts: Any) -> Piece:
        test, *branches = parts[1::2]
        node: Node
        if any(isinstance(branch.node, Formula) for branch in branches):
            node = Conditional(self.as_formula(test), *map(self.as_formula, branches))
        else:
            node = Piecewise(self.as_formula(test), *map(self.as_term, branches))
        return self._piece(node, parts[0], parts[-1])

    def two_cases(self, opening: Token, *parts: Any) -> Piece:
        """if A then B else if not A then C"""
        if self.as_formula(parts[6]) != negation(self.as_formula(parts[0])):
            raise parts[6].error(f"{parts[6]} may leave a case out. End with else or otherwise.")
        return self.conditional(opening, *parts[:4], parts[8])

    def quantified(self, sign: Token, domain: Piece, _: Token, body: Piece) -> Piece:
        """∃ i ∈ 1..k: A"""
        return self.big(sign, self._counted(sign, domain, body), body)

    def quantified_after(self, body: Piece, sign: Token, domain: Piece) -> Piece:
        """A for some i in 1..k"""
        return self._piece(
            self._binder(sign, body, *self._counted(sign, domain, body)), body, domain
        )

    def _counted(self, sign: Token, domain: Piece, body: Piece) -> tuple[str, Term, Term]:
        """Whoever types "for all x > 0" does not mean 1, 2, 3, ..."""
        index, low, high = self.limits(sign, domain, sign)
        if not (isinstance(domain.node, InRange) or is_counter(index, body.node)):
            raise domain.error(
                f"Here {index} can run over whole numbers only. "
                f"If you mean that, write a range such as {index} in 1..n."
            )
        return index, low, high

    def implication(self, premise: Piece, _: Token, conclusion: Piece) -> Piece:
        either = Not(self.as_formula(premise)), self.as_formula(conclusion)
        return self._piece(Connective("or", either), premise, conclusion)

    def _relation(self, node: Formula, first: Piece, final: Piece | Token) -> Piece:
        """`a, b in 1..4` says the same of each name."""
        if isinstance(first.node, Name) and "," in first.node.name:
            each = first.node.name.split(",")
            node = joined("and", (substitute(node, {first.node.name: Name(n)}) for n in each))
        return self._piece(node, first, final)

    def disjunction(self, *parts: Any) -> Piece:
        operands = tuple(map(self.as_formula, parts[::2]))
        return self._piece(Connective(parts[1].value, operands), parts[0], parts[-1])

    exclusion = conjunction = disjunction

    def denial(self, sign: Token, operand: Piece) -> Piece:
        return self._piece(Not(self.as_formula(operand)), sign, operand)

    def truth(self, word: Token) -> Piece:
        return self._piece(truth(word == "true"), word, word)

    def chain(self, *parts: Any) -> Piece:
        sides, relations = parts[::2], [sign.value for sign in parts[1::2]]
        if relations in (["=="], ["!="]) and all(isinstance(side.node, Formula) for side in sides):
            differ = Connective("xor", (sides[0].node, sides[1].node))
            return self._piece(Not(differ) if relations == ["=="] else differ, *sides)
        if relations.count("!=") > 1:
            message = "A chain of {typed} does not say which pairs differ. Join pairs with and."
            raise self._error(message, parts[1 + 2 * relations.index("!=")])
        terms = [self.as_term(side) for side in sides]
        links = list(map(Comparison, relations, terms, terms[1:]))
        return self._relation(joined("and", links), parts[0], parts[-1])

    def in_range(self, element: Piece, sign: Token, *parts: Any) -> Piece:
        if isinstance(parts[0], Token) and parts[0] + parts[-1] not in ("{}", "[]"):
            raise self._error("A range includes both its ends: write it as 1..10.", parts[0])
        low, high = (self.as_term(part) for part in parts if isinstance(part, Piece))
        node = InRange(self.as_term(element), low, high)
        return self._relation(node if sign == "in" else Not(node), element, parts[-1])

    def in_run(self, element: Piece, sign: Token, opening: Token, *parts: Any) -> Piece:
        """x in {1, 2, ..., 10}"""
        firsts, _, dots, _, high, closing = parts
        for one, other in pairwise(piece.node for piece in firsts):
            if not (isinstance(one, Number) and other == Number(one.value + 1)):
                raise self._error("A range rises by 1, as 1..10 does. List other sets.", dots)
        return self.in_range(element, sign, opening, firsts[0], high, closing)

    def in_list(
        self, element: Piece, sign: Token, opening: Token, items: list[Piece], closing: Token
    ) -> Piece:
        node: Formula
        if opening == "{":
            node = InSet(self.as_term(element), tuple(map(self.as_term, items)))
        else:
            node = self._in_interval(self.as_term(element), opening, items, closing)
        return self._relation(node if sign == "in" else Not(node), element, closing)

    def in_power(self, membership: Piece, sign: Token, size: Piece) -> Piece:
        """x in {0, 1}^n says that each of x_1, ..., x_n is in {0, 1}."""
        typed = re.split(r"\bin\b|∈", self._source.plain[membership.start_pos :])[0]
        if not re.fullmatch(rf"\s*{NAME}\s*(,\s*{NAME}\s*)*", typed):
            raise self._error("A vector's domain is written x in {0,1}^n.", sign)
        vectors = [canonical_name(name) for name in typed.split(",")]
        clauses = []
        for vector in vectors:
            own = [c for c in conjuncts(membership.node) if vector in names(c)]
            clauses.append(self._each_coordinate(vector, joined("and", own), size))
        return self._piece(joined("and", clauses), membership, size)

    def in_space(self, element: Piece, sign: Token, _: Token, __: Token, size: Piece) -> Piece:
        """x in R^d gives x its length, and restricts nothing."""
        if sign != "in" or not isinstance(element.node, Name):
            raise self._error("A vector's domain is written x in R^d.", sign)
        each = element.node.name.split(",")
        clauses = (real_vector(vector, self.as_term(size)) for vector in each)
        return self._piece(joined("and", clauses), element, size)

    def _each_coordinate(self, vector: str, condition: Formula, size: Piece) -> Formula:
        length = self.as_term(size)
        index = fresh_index(letters(condition) | letters(length))
        body = substitute(condition, {vector: Indexed(vector, (Name(index),))})
        return Quantifier("all", body, index, ONE, length)

    def _in_interval(self, x: Term, opening: Token, ends: list[Piece], closing: Token) -> Formula:
        if len(ends) != 2:
            raise self._error("An interval is written [0, 1], and a set {0, 1, 2}.", opening)
        low, high = ends
        limits = []
        if low.rule != "-inf":
            limits.append(Comparison("<=" if opening == "[" else "<", self.as_term(low), x))
        if high.rule == "-inf" or high.node not in INFINITIES:
            limits.append(Comparison("<=" if closing == "]" else "<", x, self.as_term(high)))
        if not limits:
            raise self._error("This interval is the whole line: leave the condition out.", opening)
        return joined("and", limits)
