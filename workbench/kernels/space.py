"""What x, z and the parameters of a kernel range over, and a term's value there.

With dim = 1, x and z are numbers. Otherwise they are vectors, and x_1 is a coordinate.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from workbench.algebra.numbers import evaluation as numbers
from workbench.algebra.numbers.expansion import as_arithmetic, expand
from workbench.algebra.terms import ONE, number
from workbench.document.model import Text
from workbench.document.prose import listed, maths, say
from workbench.errors import InputError
from workbench.notation import tree
from workbench.notation.indices import families, member_name, with_indices
from workbench.notation.symbols import CONSTANTS, symbols
from workbench.notation.tree import Formula, N, Name, Node, Number, Term
from workbench.notation.vectors import in_coordinates, with_dots
from workbench.proof.kernel import Rejected, require

INPUTS = frozenset("xz")
X, Z = Name("x"), Name("z")
DOT = tree.Dot(X, Z)
MOST_COORDINATES = 1000

Point = tuple[Term, ...]


def renamed(node: N, **letters: str) -> N:
    """renamed(K, z="x") is K(x, x), and renamed(f, x="z") is f(z)."""

    def change(part: Any) -> Node:
        if isinstance(part, tree.Indexed):
            return replace(part, stem=letters.get(part.stem, part.stem))
        return Name(letters.get(part.name, part.name)) if isinstance(part, Name) else part

    return tree.rewrite(node, change)


def on_a_line(node: N) -> N:
    """With vectors of one coordinate as plain numbers."""
    return tree.rewrite(node, _as_numbers)


def _as_numbers(node: Any) -> Node:
    match node:
        case tree.Dot(left, right):
            return tree.Operation("*", left, right)
        case tree.Norm(operand):
            return tree.Call("abs", (operand,))
        case tree.Indexed("x" | "z" as stem, (i,)) if i == ONE or not isinstance(i, Number):
            return Name(stem)
        case tree.Quantifier(_, body, index) | tree.BigOperator(_, body, index):
            if (node.low, node.high) == (ONE, ONE):
                return tree.substitute(body, {index: ONE})
    return node


def inputs_of(node: Node) -> set[str]:
    return set(INPUTS.intersection(tree.names(node)))


def arbitrary_names(*nodes: Node) -> dict[str, int]:
    """Each with its number of arguments. With two it is any kernel, and with one any function."""
    return {stem: count for stem, count in families(*nodes).items() if stem not in INPUTS}


@dataclass(frozen=True)
class Space:
    """The facts are about x and the parameters. Whatever they say of x is true of z as well."""

    dim: Term
    facts: tuple[Formula, ...] = ()
    whole: frozenset[str] = frozenset()  # the parameters that are integers

    @property
    def size(self) -> int | None:
        """The dimension, if it is a number."""
        return int(self.dim.value) if isinstance(self.dim, Number) else None

    @property
    def dot(self) -> Term:
        return tree.Operation("*", X, Z) if self.size == 1 else DOT

    def adding(self, *facts: Formula, whole: frozenset[str] = frozenset()) -> "Space":
        return Space(self.dim, (*self.facts, *facts), self.whole | whole)

    def parameters(self, *nodes: Node) -> list[str]:
        found = (name for node in (self.dim, *nodes, *self.facts) for name in symbols(node))
        others = {*INPUTS, *arbitrary_names(*nodes, *self.facts)}
        return [name for name in dict.fromkeys(found) if name not in others]

    def require_sense(self, node: Node) -> None:
        """A certificate can hold any tree, so each is looked at before it is trusted."""
        if isinstance(self.dim, Name):
            require(self.dim.name in self.whole, "The dimension must be a whole number.")
        else:
            is_count = self.dim == number(size := self.size or 0) and 0 < size <= MOST_COORDINATES
            require(is_count, "The dimension is out of range.")
        require(self.whole.isdisjoint(INPUTS | CONSTANTS), "Only a parameter can be whole.")
        require(not any("z" in tree.names(fact) for fact in self.facts), "A fact mentions z.")
        nodes = node, self.dim, *self.facts
        for part in (part for each in nodes for part in tree.walk(each)):
            self._require_plain(part)
        require(
            with_indices(*nodes, stems=INPUTS) == nodes, "A parameter is named as a coordinate."
        )
        try:
            read, vectors = (nodes, set()) if self.size == 1 else with_dots(nodes, INPUTS)
        except InputError as error:
            raise Rejected(str(error)) from None
        require(read == nodes and vectors <= INPUTS, "Only x and z may be vectors.")

    def _require_plain(self, part: Node) -> None:
        if isinstance(part, tree.Indexed) and part.stem not in INPUTS:
            require(self.size == 1 and len(part.indices) < 3, "Only x and z have coordinates.")
            return
        is_of_vectors = isinstance(part, tree.Dot | tree.Norm | tree.Indexed)
        require(self.size != 1 or not is_of_vectors, "With dim=1, x and z are numbers.")
        require(not isinstance(part, tree.Random), "A kernel holds nothing random.")
        match part:
            case Name(name):
                require(not name.endswith("_"), f"{name} cannot be a name.")
            case tree.Indexed(stem, indices):
                require(len(indices) == 1, f"{stem} has one subscript.")
                first = indices[0]
                if isinstance(first, Number) and first.value not in range(1, (self.size or 1) + 1):
                    raise Rejected(f"There is no coordinate {first.value} unless dim= allows it.")
            case tree.BigOperator() | tree.Quantifier():
                taken = {*INPUTS, *CONSTANTS, *tree.names(self.dim)}
                require(part.index not in taken, f"{part.index} cannot be the index of a sum.")
                require(part.high != tree.INFINITY, "A sum in a kernel must be finite.")

    def in_coordinates(self, node: N) -> N:
        """With sums over the coordinates in place of dot products and norms."""
        return node if self.size == 1 else in_coordinates([node], INPUTS, self.dim)[0]

    def written_out(self, node: N) -> N:
        """In the plain names x1, x2, ..., if the dimension is a number."""
        return expand(self.in_coordinates(node))

    def at(self, term: Term, values: Mapping[str, Term]) -> tuple[Term, "Space"]:
        """A term and its space, at these values of the parameters."""
        nodes: list[Any] = [tree.substitute(each, values) for each in (self.dim, term, *self.facts)]
        dim, term, *facts = map(on_a_line, nodes) if nodes[0] == ONE else nodes
        return term, Space(dim, tuple(facts), self.whole - set(values))

    def coordinates(self, letter: str) -> list[str]:
        size = self.size or 0
        return [letter] if size == 1 else [member_name(letter, [i + 1]) for i in range(size)]

    def coordinate(self, letter: str, index: Term = ONE) -> Term:
        return Name(letter) if self.size == 1 else tree.Indexed(letter, (index,))

    def members(self, points: Sequence[Point], *, surely: bool = True) -> list[Point]:
        """The points that surely, or else possibly, meet every fact."""
        facts = [as_arithmetic(self.written_out(fact)) for fact in self.facts]
        names = self.coordinates("x")

        def meets(fact: Formula, point: Point) -> bool:
            try:
                truth = numbers.holds(fact, dict(zip(names, point, strict=True)))
            except ArithmeticError:
                truth = None
            return not surely if truth is None else truth

        return [p for p in points if len(p) == len(names) and all(meets(f, p) for f in facts)]

    def describe(self) -> Text:
        """As in "for all x and z in R^2, where c >= 0"."""
        if self.size == 1:
            inputs = say("for all numbers $x$ and $z$")
        else:
            inputs = say("for all vectors $x$ and $z$ with {n} coordinates", n=self.dim)
            inputs = inputs if self.size else (inputs, say(", for every {n}", n=self.dim))
        both = (each for fact in self.facts for each in (fact, renamed(fact, x="z")))
        facts = conditions_text(dict.fromkeys(both), self.whole - set(tree.names(self.dim)))
        return (inputs, ", where ", facts) if facts else inputs


def conditions_text(facts: Iterable[Formula], whole: Iterable[str]) -> Text:
    counts = (say("{name} is a whole number", name=Name(name)) for name in sorted(whole))
    return listed([*map(maths, facts), *counts])
