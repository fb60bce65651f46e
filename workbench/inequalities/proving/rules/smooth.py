"""Derivatives and limits, which sympy takes, and the conditions under which they mean anything."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from workbench.algebra import calculus
from workbench.algebra.boundary import trying_sympy
from workbench.algebra.numbers import evaluation
from workbench.algebra.numbers.arithmetic import Undefined, Unsettled
from workbench.algebra.signs import Context
from workbench.algebra.terms import ZERO, depends
from workbench.inequalities.implication.facts import canonical, context_of
from workbench.inequalities.implication.meaning import is_whole
from workbench.notation.definitions import row, unfolded
from workbench.notation.symbols import REAL, symbols
from workbench.notation.tree import (
    Call,
    Comparison,
    Name,
    Negative,
    Node,
    Number,
    Operation,
    Term,
    children,
    map_children,
    substitute,
    walk,
)
from workbench.proof.holds import Given
from workbench.proof.kernel import Rejected, require

SPECIAL = ("factorial", "binomial", "LambertW")  # whose derivatives the notation cannot write


def is_elementary(node: Node) -> bool:
    """Whether it is arithmetic, or a function that has a derivative inside its domain."""
    if isinstance(node, Call):
        return row(node).smooth and node.function not in SPECIAL
    return isinstance(node, Name | Number | Negative | Operation)


def smoothness(term: Term, name: str, whole: frozenset[str], closed: bool) -> Iterator[Comparison]:
    """What makes a term that has a value differentiable or, if `closed`, only continuous."""
    if not depends(term, name) or term == Name(name):
        return
    match term:
        case Operation("^", base, exponent) if depends(exponent, name):
            yield Comparison(">", base, ZERO)
        case Operation("^", base, exponent) if not closed and not is_whole(exponent, whole):
            yield Comparison(">", base, ZERO)
        case Call("sqrt", (operand,)) if not closed:
            yield Comparison(">", operand, ZERO)
        case _:
            require(is_elementary(term), f"It is not a smooth function of {name}.")
    for child in children(term):
        yield from smoothness(child, name, whole, closed)  # type: ignore[arg-type]


class Hidden:
    """Converts to sympy and back. What is not smooth, such as a sum, goes as a plain symbol."""

    def __init__(self) -> None:
        self.names: dict[Node, Name] = {}

    def to_sympy(self, term: Term, domains: Any = None) -> Any:
        from workbench.notation.symbolic import to_sympy

        plain = self.hide(term)
        return to_sympy(plain, dict.fromkeys(symbols(plain), REAL) | (domains or {}))

    def to_tree(self, expression: Any) -> Any:
        from workbench.notation.symbolic import from_sympy

        return self.reveal(from_sympy(expression))

    def reveal(self, term: Term) -> Term:
        return substitute(term, {name.name: part for part, name in self.names.items()})  # type: ignore[misc]

    def hide(self, node: Any) -> Any:
        if isinstance(node, Call) and is_elementary(node):
            node = unfolded(node) or node
        if is_elementary(node):
            return map_children(node, self.hide)
        if node not in self.names:
            twins = (
                name for part, name in self.names.items() if canonical(part) == canonical(node)
            )
            self.names[node] = next(twins, Name(f"#{len(self.names)}"))
        return self.names[node]


@lru_cache(maxsize=1024)
def derivative(term: Term, name: str) -> Term:
    """Right wherever the term is smooth and this has a value."""
    import sympy

    hidden = Hidden()
    plain = hidden.hide(term)
    context = context_of(Given(), plain, Name(name))
    with trying_sympy(Unsettled):
        slope = hidden.to_sympy(calculus.derivative(plain, name, context))
        forms = (sympy.powsimp(each, combine="exp") for each in (sympy.factor(slope), slope))
        return hidden.to_tree(min(forms, key=sympy.count_ops))
    raise Rejected("Its derivative cannot be written.")


@lru_cache(maxsize=256)
def limit(term: Term, name: str, end: Term | None, inwards: int) -> Term:
    """As the one name goes to an end of its interval, or to infinity if that is None."""
    require(set(symbols(term)) <= {name}, "A limit is taken only of a function of one variable.")
    require(all(map(is_elementary, walk(term))), "A limit is taken only of a smooth function.")
    try:
        value = calculus.limit(term, name, end, inwards, Context({name: REAL}))
        require(evaluation.ball(value).is_finite(), "It has no limit.")
    except (Undefined, Unsettled):
        raise Rejected("The limit is not a number.") from None
    return value
