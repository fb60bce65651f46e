"""The mean over one variable whose outcomes cannot be listed. All else is held fixed."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from workbench.algebra.terms import ONE, ZERO, number
from workbench.notation.tree import (
    SIGNS,
    Call,
    Comparison,
    Indexed,
    Negative,
    Node,
    Operation,
    Piecewise,
    Term,
    children,
    indicator,
    truth,
)
from workbench.probability.abstraction import Symbolic
from workbench.probability.folding import folded
from workbench.probability.forms import term
from workbench.probability.laws import Law
from workbench.probability.model import Model, outside
from workbench.proof.kernel import Rejected, require

HIGHEST_MOMENT = 12
MOST_CUTS = 8  # in a row


@dataclass
class _InOneVariable(Symbolic):
    """For sympy, an indicator is one symbol, and so is a function that is free of the variable."""

    variable: Term = ZERO

    def is_opaque(self, node: Node) -> bool:
        return isinstance(node, Piecewise) or (isinstance(node, Call) and not self.varies(node))

    def varies(self, node: Node) -> bool:
        return self.variable in self.model.sources(node)

    def parts(self, of: Term) -> Iterator[tuple[Any, int, Any]]:
        """c, k and s for each of its terms, which must have the form c*x^k*exp(s*x)."""
        import sympy

        x = self.to(self.variable)
        for part in sympy.Add.make_args(sympy.expand(self.to(of))):
            constant, rest = part.as_independent(x, as_Add=False)
            growth = sympy.Mul(*(f for f in sympy.Mul.make_args(rest) if f.func == sympy.exp))
            rate = sympy.expand(sympy.diff(growth, x) / growth)
            k = next((k for k in range(HIGHEST_MOMENT + 1) if rest / growth == x**k), None)
            if part == 0:
                continue
            if k is None or self.model.is_random(self.back(rate)) or growth.subs(x, 0) != 1:
                raise Rejected("The term is not a sum of powers times exponentials.")
            require(not self.varies(self.back(constant)), "The term is beyond the algebra.")
            yield constant, k, rate


def mean_over(of: Term, variable: Term, law: Law, model: Model) -> Term:
    """For most laws, the mean of X^k*exp(s*X) is a derivative of E(exp(s*X))."""
    algebra = _InOneVariable(model, variable=variable)
    if not algebra.varies(of):
        return of
    if law.name == "Binomial" and of == indicator(Comparison("==", variable, ZERO)):
        return term("(1 - p)^n", **law.values)
    if law.name == "Uniform":
        area = _integral(of, algebra, law.parameters[:1], law.parameters[1:])
        return term("t/(b - a)", t=area, **law.values)
    unknown = Indexed("#s", ())
    s, generating = algebra.to(unknown), algebra.plain(law.generating(unknown))
    means = (c * generating.diff(s, k).subs(s, rate) for c, k, rate in algebra.parts(of))
    return algebra.back(sum(means, 0 * s))


def _integral(
    of: Term, algebra: _InOneVariable, lows: tuple[Term, ...], highs: tuple[Term, ...]
) -> Term:
    """Over the values above all the lows and below all the highs, cut where `of` changes form."""
    import sympy

    require(len(lows) + len(highs) <= MOST_CUTS + 2, "The term has too many pieces.")
    of, x = folded(of), algebra.to(algebra.variable)
    low, high = _extreme("max", lows), _extreme("min", highs)
    if of == ZERO or folded(Comparison("<", low, high)) == truth(False):
        return ZERO
    if switch := next(_switches(of, algebra), None):
        part, gap, *forms = switch
        line = sympy.expand(algebra.to(gap))
        require((slope := line.diff(x)).is_Rational and slope != 0, "A boundary is not linear.")
        cut = algebra.back(sympy.expand(x - line / slope))
        require(not algebra.varies(cut), "A boundary is not linear.")
        below, above = (outside(of, {part: f}.get) for f in forms[:: 1 if slope > 0 else -1])
        left = _integral(below, algebra, lows, (*highs, cut))
        return Operation("+", left, _integral(above, algebra, (*lows, cut), highs))
    if len(lows) + len(highs) > 2:
        high = _extreme("max", (low, high))
    pieces = (
        c * sympy.integrate(x**k * sympy.exp(rate * x), x, conds="none")
        for c, k, rate in algebra.parts(of)
    )
    primitive = algebra.back(sum(pieces, 0 * x))
    return Operation("-", *(outside(primitive, {algebra.variable: e}.get) for e in (high, low)))


def _extreme(function: str, ends: tuple[Term, ...]) -> Term:
    ends = tuple(dict.fromkeys(ends))
    return folded(Call(function, ends) if ends[1:] else ends[0])


def _switches(node: Node, algebra: _InOneVariable) -> Iterator[tuple[Node, Term, Node, Node]]:
    """Each part that changes form, innermost first: a gap, and the forms where it is < 0 and > 0.

    A linear gap is 0 with probability 0, so the form there does not matter.
    """
    if node == algebra.variable or not algebra.varies(node):
        return
    for child in children(node):
        yield from _switches(child, algebra)
    match node:
        case Comparison(relation, left, right):
            signs = SIGNS[relation]
            yield node, Operation("-", left, right), truth(-1 in signs), truth(1 in signs)
        case Call("sign", (gap,)):
            yield node, gap, number(-1), ONE
        case Call("abs", (gap,)):
            yield node, gap, Negative(gap), gap
        case Call("max" | "min" as function, arguments):
            one = next(filter(algebra.varies, arguments))
            other = next((each for each in arguments if each != one), one)
            dropped = (one, other) if function == "max" else (other, one)
            kept = (tuple(each for each in arguments if each != d) or (d,) for d in dropped)
            below, above = (_extreme(function, ends) for ends in kept)
            yield node, Operation("-", one, other), below, above
