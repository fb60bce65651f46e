"""For rules that carry bounds from one measure to another."""

import math
from contextlib import suppress
from typing import Any

from workbench.algebra.terms import number
from workbench.capacity.arguments import counted
from workbench.capacity.sizes.ranges import ZERO, folded
from workbench.capacity.sizes.reading import require_in_order
from workbench.capacity.sizes.statement import ForEverySize
from workbench.capacity.statements import VC, Capacity
from workbench.capacity.vc.rules.sized.counting import Choices
from workbench.classes.finite_formula import finite_view
from workbench.classes.kinds import AnyClass, SizedClass
from workbench.deadline import Deadline
from workbench.document.model import Text
from workbench.notation.tree import INFINITY, TWO, Call, Number, Operation, Term, rewrite, walk
from workbench.proof.kernel import Proof, Rejected, require


def for_all_sizes(premise: Proof[Any], measure: str) -> ForEverySize:
    """A bound on a class with no sizes holds for all of them. Its lower end may be infinite."""
    if isinstance(fixed := premise.conclusion, Capacity):
        lower = INFINITY if fixed.lower == math.inf else number(int(fixed.lower))
        upper = None if fixed.upper == math.inf else number(int(fixed.upper))
        known = ForEverySize(fixed.cls, fixed.measure, lower, upper)
    else:
        known = premise.of(ForEverySize)
    require(known.measure == measure, f"The premise is not about the {measure}.")
    return known


def as_concluded(known: ForEverySize) -> Any:
    """The reverse of `for_all_sizes`: the bounds on a class with no sizes are plain numbers."""

    def value(end: Term | None) -> float:
        if isinstance(end, Number):
            return int(end.value)
        require(end in (None, INFINITY), "Without sizes, a bound must be a number.")
        return math.inf

    if isinstance(known.cls, SizedClass):
        return known
    lower, upper = value(known.lower), value(known.upper)
    return Capacity(known.cls, known.measure, lower, upper, queries=known.queries)


def shatters(dimension: Proof[Any]) -> Text:
    least = for_all_sizes(dimension, VC).lower
    sets = "sets of every size" if least == INFINITY else counted(least, "point")
    return "The class shatters ", sets, ", as `vc` shows. "


def require_hypotheses(dimension: ForEverySize) -> None:
    """Even an empty class has a dimension of at least 0, so that bound shows no labelling."""
    clauses = getattr(dimension.cls, "parameter_domain", ())
    require(dimension.lower != ZERO or not clauses, "The class may have no hypotheses.")


def whole_part(term: Term) -> Term:
    """Rounded down, unless it is plainly a whole number."""

    def may_be_fractional(part: Any) -> bool:
        if isinstance(part, Call):
            return part.function not in ("min", "max", "binomial")
        is_division = isinstance(part, Operation) and part.operator in "/^"
        return is_division or (isinstance(part, Number) and part.value.denominator > 1)

    is_rounded = isinstance(term, Call) and term.function in ("floor", "ceil")
    return (
        Call("floor", (term,))
        if not is_rounded and any(map(may_be_fractional, walk(term)))
        else term
    )


def domain_size(cls: AnyClass, deadline: Deadline) -> Term | None:
    """At least the number of points, if they are finitely many."""
    if not isinstance(cls, SizedClass):
        return number(finite.domain_size) if (finite := finite_view(cls)) else None
    with suppress(Rejected):
        points = Choices.of(cls, cls.inputs)
        require_in_order(cls, points.shapes, deadline, *points.conditions)
        return points.number
    return None


def tidied(node: Any) -> Any:
    """min(n, n) is n."""
    is_least = isinstance(node, Call) and node.function == "min"
    return folded("min", *node.arguments) if is_least else node


def power_of_two(exponent: Term) -> Term:
    return Operation("^", TWO, rewrite(exponent, tidied))


def whole_logarithm(count: Term) -> Term:
    """log2 of a count, rounded down."""
    if isinstance(count, Operation) and count.operator == "^" and count.left == TWO:
        return whole_part(count.right)
    if isinstance(count, Number) and count.value >= 1:
        return number(int(count.value).bit_length() - 1)
    return Call("floor", (Call("log2", (count,)),))
