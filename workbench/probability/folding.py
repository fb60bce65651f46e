"""A tree with its arithmetic on numbers done, so that equal cases look alike."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from workbench.algebra.numbers.arithmetic import Undefined, Unsettled
from workbench.algebra.numbers.evaluation import rational
from workbench.algebra.terms import number, top_down
from workbench.notation.functions import FUNCTIONS
from workbench.notation.tree import (
    SIGNS,
    Binder,
    Call,
    Comparison,
    Conditional,
    Connective,
    Indexed,
    InRange,
    InSet,
    N,
    Name,
    Negative,
    Not,
    Number,
    Operation,
    Piecewise,
    Random,
    Term,
    as_comparisons,
    children,
    joined,
    map_children,
    truth,
)

_TRUE, _FALSE = truth(True), truth(False)


def folded(node: N) -> N:
    """It has the same value, wherever the tree has one."""
    return top_down(compact(node), _shown, (Random, Binder))


def _shown(node: Any) -> Term | None:
    return number(node.value) if isinstance(node, Number) else None


def compact(node: Any, values: Mapping[Any, Term] = {}) -> Any:
    """The same with `values` for some parts, and each number as one node, which cannot be shown."""
    if isinstance(node, Name | Indexed | Binder) and node in values:
        return compact(values[node])
    if isinstance(node, Number | Random | Binder):
        return node
    if isinstance(node, InSet | InRange):
        node = as_comparisons(node)
    match node := map_children(node, lambda child: compact(child, values)):
        case Operation("+", Number(a), Number(b)):
            return Number(a + b)
        case Operation() | Negative() | Call() if all(type(c) is Number for c in children(node)):
            with suppress(Undefined, Unsettled):
                if isinstance(node, Call) and node.function not in FUNCTIONS:
                    return node
                return node if (value := rational(node)) is None else Number(Fraction(value))
        case Comparison(relation, Number(a), Number(b)):
            return _TRUE if (a > b) - (a < b) in SIGNS[relation] else _FALSE
        case Not(operand) if operand in (_TRUE, _FALSE):
            return truth(operand == _FALSE)
        case Piecewise(test, then, otherwise) | Conditional(test, then, otherwise):
            return then if test == _TRUE else otherwise if test == _FALSE else node
        case Connective("and" | "or" as kind, operands):
            neutral, decisive = (_TRUE, _FALSE) if kind == "and" else (_FALSE, _TRUE)
            rest = [each for each in operands if each != neutral]
            return decisive if decisive in rest else joined(kind, rest)
        case Connective("xor", operands) if set(operands) <= {_TRUE, _FALSE}:
            return truth(operands.count(_TRUE) % 2 == 1)
    return node
