"""Vectors: which names are vectors, and the same formula in their coordinates.

A name is a vector if it is known to be one, stands in a norm or a dot product, or multiplies a
vector where a number is needed. Then w·x becomes sum(w_i*x_i, i, 1, dim).
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from workbench.errors import InputError
from workbench.notation.indices import with_indices
from workbench.notation.printing import to_text
from workbench.notation.tree import (
    ONE,
    TWO,
    ZERO,
    BigOperator,
    Binder,
    Call,
    Comparison,
    Dot,
    Indexed,
    N,
    Name,
    Negative,
    Node,
    Norm,
    Operation,
    Quantifier,
    Term,
    factors,
    fresh_index,
    letters,
    map_children,
    names,
    product,
    rewrite,
    walk,
)


def has_vectors(node: Node) -> bool:
    """Whether it holds a spelling that only vectors have. w*x is not one."""
    return any(isinstance(part, Dot | Norm) for part in walk(rewrite(node, _transposed)))


def with_dots(nodes: Sequence[N], vectors: Collection[str]) -> tuple[tuple[N, ...], set[str]]:
    """The trees with each product of two vectors as a Dot, and every name that is a vector."""
    trees = tuple(rewrite(node, _transposed) for node in nodes)
    reader = _Reader(vectors)
    while True:
        before = len(reader.vectors)
        reader.doubts.clear()
        read = tuple(map(reader.scalar, trees))
        if len(reader.vectors) == before:
            break
    if reader.doubts:
        raise InputError(reader.doubts[0])
    return read, reader.vectors


def in_coordinates(nodes: Sequence[N], vectors: Collection[str], dim: Term) -> tuple[N, ...]:
    """The trees with no Dot and no Norm. `vectors` are the names already known to be vectors."""
    trees, found = with_dots(nodes, vectors)
    trees = with_indices(*trees, stems=found)
    parts = [part for tree in trees for part in walk(tree)]
    bound = {part.index for part in parts if isinstance(part, Binder)}
    index = fresh_index(bound.union(*map(letters, (*trees, dim))))
    return tuple(_Coordinates(found, index, dim).written(tree) for tree in trees)


def _transposed(node: Node) -> Node:
    """w^T x as a dot product. The parser cannot tell it from a power, such as beta^T n."""
    if not (isinstance(node, Operation) and node.operator == "*"):
        return node
    *before, last = factors(node.left)
    sign = isinstance(last, Negative)
    match last.operand if isinstance(last, Negative) else last:
        case Operation("^", vector, Name("T")) if names(vector):
            dot = Dot(vector, node.right)
            return product([*before, Negative(dot) if sign else dot])
    return node


def _is_vector(term: Node, vectors: Collection[str]) -> bool:
    match term:
        case Name(name):
            return name in vectors
        case Negative(operand) | Operation("/", operand):
            return _is_vector(operand, vectors)
        case Operation("+" | "-", left, right):
            return _is_vector(left, vectors) or _is_vector(right, vectors)
        case Operation("*"):
            return sum(_is_vector(factor, vectors) for factor in factors(term)) % 2 == 1
    return False


def _may_be_vector(term: Term) -> bool:
    match term:
        case Negative(operand) | Operation("/", operand):
            return _may_be_vector(operand)
        case Operation("+" | "-", left, right):
            return _may_be_vector(left) and _may_be_vector(right)
        case Operation("*"):
            return any(map(_may_be_vector, factors(term)))
    return isinstance(term, Name) and term.name != "pi"


class _Reader:
    """One pass over the trees. A doubt may be settled by a vector that is found later."""

    def __init__(self, vectors: Collection[str]) -> None:
        self.vectors = set(vectors)
        self.doubts: list[str] = []

    def is_vector(self, term: Term) -> bool:
        return _is_vector(term, self.vectors)

    def scalar(self, node: Any) -> Any:
        """A formula, or a term that must be a number."""
        match node:
            case Dot(left, right):
                return Dot(self.vector(left), self.vector(right))
            case Norm(operand):
                return replace(node, operand=self.vector(operand))
            case Comparison(relation, left, right) if self.compares_vectors(node):
                return Comparison(relation, self.vector(left), self.vector(right))
            case Operation("*"):
                return self.multiplied(node)
            case Name(name) if name in self.vectors:
                self.doubts.append(
                    f"{name} is a vector, but here it stands for a number. Write a dot product "
                    f"such as w·{name}, a norm, or a coordinate such as {name}_1."
                )
        return map_children(node, self.scalar)

    def compares_vectors(self, node: Comparison) -> bool:
        """x == a makes a vector of a. In x >= a, it could as well be one number."""
        sides = node.left, node.right
        is_plain = [self.is_vector(side) and not self.may_be_dot(side) for side in sides]
        if node.relation in ("==", "!="):
            return any(is_plain) and all(side == ZERO or _may_be_vector(side) for side in sides)
        return any(is_plain) and all(self.is_vector(side) or side == ZERO for side in sides)

    def is_unknown(self, term: Term) -> bool:
        return _may_be_vector(term) and not self.is_vector(term)

    def may_be_dot(self, term: Term) -> bool:
        products = (p for p in walk(term) if isinstance(p, Operation) and p.operator == "*")
        return any(sum(map(_may_be_vector, factors(p))) > 1 for p in products)

    def multiplied(self, node: Operation) -> Term:
        parts = factors(node)
        places = [place for place, part in enumerate(parts) if self.is_vector(part)]
        if len(places) > 1:  # in w·x·(v·x + b), the bracket is a number
            places = [place for place in places if not self.may_be_dot(parts[place])]
        elif places and self.may_be_dot(parts[places[0]]):
            places = []
        if len(places) == 1:
            beside = [p for p in (places[0] - 1, places[0] + 1) if 0 <= p < len(parts)]
            places = sorted(places + [p for p in beside if self.is_unknown(parts[p])])
        if len(places) > 2:
            self.doubts.append(
                f"In {to_text(node)} it is unclear which two vectors are multiplied. "
                "Write each dot product as <w, x>."
            )
            return node
        if len(places) < 2:
            return map_children(node, self.scalar)
        first, second = places
        dot = Dot(self.vector(parts[first]), self.vector(parts[second]))
        rest = [(place, part) for place, part in enumerate(parts) if place != second]
        return product([dot if place == first else self.scalar(part) for place, part in rest])

    def vector(self, term: Term) -> Term:
        match term:
            case Name(name) if name != "pi":
                self.vectors.add(name)
                return term
            case Negative() | Operation("+" | "-"):
                return map_children(term, self.vector)
            case Operation("/", top, bottom):
                return Operation("/", self.vector(top), self.scalar(bottom))
            case Operation("*"):
                parts = factors(term)
                known = [part for part in parts if self.is_vector(part)]
                chosen = known or list(filter(_may_be_vector, parts))[-1:]
                if len(chosen) == 1:
                    return product(
                        [self.vector(p) if p is chosen[0] else self.scalar(p) for p in parts]
                    )
        if term != ZERO:
            self.doubts.append(f"{to_text(term)} is a number, but a vector is needed in its place.")
        return term


class _Coordinates:
    def __init__(self, vectors: Collection[str], index: str, dim: Term) -> None:
        self.vectors, self.index, self.dim = vectors, index, dim

    def over(self, operator: Any, body: Any) -> Any:
        binder = Quantifier if operator in ("any", "all") else BigOperator
        return binder(operator, body, self.index, ONE, self.dim)

    def written(self, node: Any) -> Any:
        match node:
            case Name(name) if name in self.vectors:
                return Indexed(name, (Name(self.index),))
            case Dot(left, right):
                return self.over("sum", Operation("*", self.written(left), self.written(right)))
            case Operation("^", Norm(operand, "2"), exponent) if exponent == TWO:
                return self.over("sum", Operation("^", self.written(operand), TWO))
            case Norm(_, "2"):
                return Call("sqrt", (self.written(Operation("^", node, TWO)),))
            case Norm(operand, order):
                return self.over(
                    "sum" if order == "1" else "sup", Call("abs", (self.written(operand),))
                )
            case Comparison(relation, left, right) if any(
                _is_vector(side, self.vectors) for side in (left, right)
            ):
                return self.over(
                    "any" if relation == "!=" else "all", map_children(node, self.written)
                )
        return map_children(node, self.written)
