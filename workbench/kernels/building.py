"""Products and powers of terms, with no simplifying that could lose a gap in a domain."""

from workbench.algebra.terms import ONE, ZERO
from workbench.notation.tree import Operation, Term, product


def multiplied(*factors: Term) -> Term:
    return product([factor for factor in factors if factor != ONE] or [ONE])


def raised(base: Term, exponent: Term) -> Term:
    return ONE if exponent == ZERO else base if exponent == ONE else Operation("^", base, exponent)
