"""The value of a series of bounds, for a union over all times."""

from workbench.algebra.boundary import trying_sympy
from workbench.notation.tree import INFINITY, BigOperator, Comparison, Term
from workbench.probability.abstraction import Symbolic
from workbench.probability.rules.logic import Line
from workbench.probability.search.steps import EARNEST, Search


def series_bound(search: Search, total: Term) -> Line | None:
    if not isinstance(total, BigOperator) or total.high != INFINITY:
        return None
    for fact, line in search.lines_about(total):
        if ">" not in fact.relation:
            return line
    algebra = Symbolic(search.model)
    with trying_sympy():
        value = algebra.back(algebra.to(total).doit())
        return search.algebra(Comparison("==", total, value), stages=EARNEST)
    return None
