"""The expression tree: what was typed, in the arrangement it was typed in.

A term has a number for its value and a formula is true or false. Brackets leave no node.
A big operator or a quantifier binds its index: inside its body, that name is not free.
"""

import operator
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from itertools import chain, count
from typing import Any, Literal, TypeVar

Relation = Literal["<", "<=", ">", ">=", "==", "!="]
Signs = frozenset[int]
ANY_SIGN = frozenset({-1, 0, 1})
SIGNS: dict[Relation, Signs] = {  # of the left side minus the right
    "<": frozenset({-1}),
    "<=": frozenset({-1, 0}),
    ">": frozenset({1}),
    ">=": frozenset({0, 1}),
    "==": frozenset({0}),
    "!=": frozenset({-1, 1}),
}
RELATIONS = {signs: relation for relation, signs in SIGNS.items()}
# For any kind of value that has these operations. Powers need more care.
ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}


@dataclass(frozen=True)
class Number:
    value: Fraction


@dataclass(frozen=True)
class Name:
    """A symbol, or a constant such as pi: the reader of the tree decides which."""

    name: str


@dataclass(frozen=True)
class Indexed:
    """a_i, or w_(i, j): one member of the family of numbers called `stem`."""

    stem: str
    indices: tuple["Term", ...]


@dataclass(frozen=True)
class Negative:
    operand: "Term"


@dataclass(frozen=True)
class Operation:
    operator: Literal["+", "-", "*", "/", "^"]
    left: "Term"
    right: "Term"


@dataclass(frozen=True)
class Call:
    function: str
    arguments: tuple["Term", ...]


@dataclass(frozen=True)
class BigOperator:
    """The sum, product, supremum or infimum of `body` as `index` runs from `low` to `high`."""

    operator: Literal["sum", "prod", "sup", "inf"]
    body: "Term"
    index: str
    low: "Term"
    high: "Term"


@dataclass(frozen=True)
class Piecewise:
    """An if ... then ... else whose value is a number."""

    test: "Formula"
    then: "Term"
    otherwise: "Term"


@dataclass(frozen=True)
class Dot:
    left: "Term"
    right: "Term"


@dataclass(frozen=True)
class Norm:
    operand: "Term"
    order: Literal["1", "2", "inf"] = "2"


@dataclass(frozen=True)
class Probability:
    event: "Formula"


@dataclass(frozen=True)
class Expectation:
    operand: "Term"


@dataclass(frozen=True)
class Variance:
    operand: "Term"


@dataclass(frozen=True)
class Comparison:
    """A chain such as a <= x <= b is an `and` of these."""

    relation: Relation
    left: "Term"
    right: "Term"


@dataclass(frozen=True)
class Not:
    operand: "Formula"


@dataclass(frozen=True)
class Connective:
    kind: Literal["and", "or", "xor"]
    operands: tuple["Formula", ...]


@dataclass(frozen=True)
class Conditional:
    test: "Formula"
    then: "Formula"
    otherwise: "Formula"


@dataclass(frozen=True)
class Quantifier:
    """`body` holds for some, or for every, whole number `index` from `low` to `high`."""

    operator: Literal["any", "all"]
    body: "Formula"
    index: str
    low: "Term"
    high: "Term"


@dataclass(frozen=True)
class InSet:
    """s in {-1, 1}"""

    element: "Term"
    values: tuple["Term", ...]


@dataclass(frozen=True)
class InRange:
    """x in 1..10: the whole numbers from `low` to `high`, both included."""

    element: "Term"
    low: "Term"
    high: "Term"


Arithmetic = Number | Name | Negative | Operation | Call
Random = Probability | Expectation | Variance
Term = Arithmetic | Indexed | BigOperator | Piecewise | Dot | Norm | Random
Formula = Comparison | Not | Connective | Conditional | Quantifier | InSet | InRange
Binder = BigOperator | Quantifier
Node = Term | Formula
N = TypeVar("N", bound=Node)
B = TypeVar("B", BigOperator, Quantifier)

ZERO, ONE, TWO = (Number(Fraction(value)) for value in range(3))
INFINITY = Name("inf")  # as the upper limit of a binder


def indicator(test: Formula) -> Piecewise:
    return Piecewise(test, ONE, ZERO)


def children(node: Node) -> tuple[Node, ...]:
    if isinstance(node, (Operation, Comparison)):
        return node.left, node.right
    if isinstance(node, (Number, Name)):
        return ()
    found: list[Node] = []
    for value in vars(node).values():
        if not isinstance(value, str):
            found += value if isinstance(value, tuple) else [value]
    return tuple(found)


def walk(node: Node) -> Iterator[Node]:
    """Every node, parents first and left to right."""
    stack = [node]
    while stack:
        yield (node := stack.pop())
        stack.extend(reversed(children(node)))


def map_children(node: N, change: Callable[[Any], Node]) -> N:
    def changed(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(change, value))
        return value if isinstance(value, (str, Fraction)) else change(value)

    return type(node)(*map(changed, vars(node).values()))


def rewrite(node: N, change: Callable[[Any], Node]) -> N:
    """The tree with `change` applied to every node, children first."""
    return change(map_children(node, lambda child: rewrite(child, change)))  # type: ignore[return-value]


def names(node: Node, leaving_out: frozenset[str] = frozenset()) -> tuple[str, ...]:
    """The free names, in order of first appearance. The family a_i counts as the name a."""
    found: dict[str, None] = {}
    _gather(node, leaving_out, found)
    return tuple(found)


def _gather(node: Node, bound: frozenset[str], found: dict[str, None]) -> None:
    # Every search and every step comes through here, and `match` is slower than isinstance.
    if isinstance(node, Operation):
        _gather(node.left, bound, found)
        _gather(node.right, bound, found)
    elif isinstance(node, Name):
        if node.name not in bound:
            found[node.name] = None
    elif isinstance(node, (BigOperator, Quantifier)):
        _gather(node.body, bound | {node.index}, found)
        _gather(node.low, bound, found)
        _gather(node.high, bound | {INFINITY.name}, found)
    elif not isinstance(node, Number):
        if isinstance(node, Indexed):
            found[node.stem] = None
        for child in children(node):
            _gather(child, bound, found)


def substitute(node: N, values: Mapping[str, Term]) -> N:
    """The tree with values for its free names. An index is renamed if a value mentions it."""
    if isinstance(node, Name):
        return values.get(node.name, node)  # type: ignore[return-value]
    if not isinstance(node, (BigOperator, Quantifier)):
        return map_children(node, lambda child: substitute(child, values))
    free = [name for name in names(node.body) if name != node.index]
    inner = {name: values[name] for name in free if name in values}
    mentioned = {letter for value in inner.values() for letter in letters(value)}
    index = node.index
    if index in mentioned:
        index = fresh_index({*mentioned, *letters(node.body)})
        inner[node.index] = Name(index)
    body = substitute(node.body, inner)
    low, high = substitute(node.low, values), substitute(node.high, values)
    return replace(node, body=body, index=index, low=low, high=high)  # type: ignore[arg-type]


def letters(node: Node) -> set[str]:
    """The free names and their subscripts: an index called j would turn x_j into a family."""
    return {part for name in names(node) for part in (name, *name.split("_"))}


def fresh_index(taken: Collection[str]) -> str:
    candidates = chain("ijl", (f"i{number}" for number in count(1)))
    return next(name for name in candidates if name not in taken)


def with_index(binder: B, index: str) -> B:
    """The same binder with another name for its index, which must not be free in it."""
    return replace(binder, body=substitute(binder.body, {binder.index: Name(index)}), index=index)


def factors(term: Term) -> list[Term]:
    """The factors of a product, however it was bracketed."""
    found, stack = [], [term]
    while stack:
        part = stack.pop()
        if isinstance(part, Operation) and part.operator == "*":
            stack += [part.right, part.left]
        else:
            found.append(part)
    return found


def product(parts: Iterable[Term]) -> Term:
    """From left to right, with nothing cancelled. There must be at least one factor."""
    return reduce(lambda left, right: Operation("*", left, right), parts)


def conjuncts(*formulas: Formula) -> tuple[Formula, ...]:
    """The formulas, with every `and` taken apart."""
    parts: list[Formula] = []
    for formula in formulas:
        if isinstance(formula, Connective) and formula.kind == "and":
            parts += conjuncts(*formula.operands)
        else:
            parts.append(formula)
    return tuple(parts)


def joined(kind: Literal["and", "or", "xor"], formulas: Iterable[Formula]) -> Formula:
    """The `and` of no formulas is true, and their `or` is false."""
    parts = conjuncts(*formulas) if kind == "and" else tuple(formulas)
    if not parts:
        return truth(kind == "and")
    return parts[0] if len(parts) == 1 else Connective(kind, parts)


def negation(formula: Formula) -> Formula:
    """x > a for x <= a. Any other formula gains or loses a `not`."""
    if isinstance(formula, Comparison):
        return replace(formula, relation=RELATIONS[ANY_SIGN - SIGNS[formula.relation]])
    return formula.operand if isinstance(formula, Not) else Not(formula)


def truth(value: bool) -> Formula:
    return Comparison("==", ONE if value else ZERO, ONE)


def as_comparisons(formula: Formula) -> Formula:
    """What `in` means."""
    assert isinstance(formula, InSet | InRange)  # quantifiers were written out before
    element = formula.element
    if isinstance(formula, InSet):
        return Connective("or", tuple(Comparison("==", element, v) for v in formula.values))
    whole = Comparison("==", element, Call("floor", (element,)))
    ends = Comparison("<=", formula.low, element), Comparison("<=", element, formula.high)
    return Connective("and", (*ends, whole))
