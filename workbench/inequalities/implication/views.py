"""The views of a comparison: literals that are each equivalent to it, wherever it has a value.

Factors of known sign are dropped, logarithms are taken and roots are squared. Two lines that
differ only by such moves therefore share a view.
"""

from collections.abc import Iterator

from flint import fmpq_mpoly

from workbench.algebra.signs import NEGATIVE, NOT_NEGATIVE, NOT_POSITIVE, ZERO, is_strict, product
from workbench.inequalities.implication.algebra import Algebra
from workbench.inequalities.implication.ratios import RING, Literal, Ratio, parts
from workbench.inequalities.implication.reading import Reader
from workbench.notation.tree import SIGNS, Comparison, Signs

MOST_VIEWS = 8


def views(claim: Comparison, algebra: Reader, held: bool = False) -> list[Literal]:
    """The first is the comparison as it was written, but for factors of known sign.

    If it is `held` to be true, what merely follows from it is a view too.
    """
    left, right = algebra.ratio(claim.left), algebra.ratio(claim.right)
    signs = SIGNS[claim.relation]
    found = [_core(left - right, signs, algebra), *_by_logs(left, -right, signs, algebra)]
    for literal in found:
        for view in _further(literal, algebra, held):
            if view not in found and len(found) < MOST_VIEWS:
                found.append(view)
    return list(dict.fromkeys(found))


def plainest(literals: list[Literal], algebra: Algebra) -> Literal:
    """The view that rests on the fewest powers, and then on the fewest atoms."""

    def cost(literal: Literal) -> tuple[int, int]:
        atoms = [algebra.known.atoms[atom] for atom in algebra.known.closure(literal.parts.atoms)]
        powers = [atom for atom in atoms if atom.logarithm or atom.root_of or atom.lambert_of]
        return len(powers), len(atoms)

    return min(literals, key=cost)


def _core(gap: Ratio, signs: Signs, algebra: Algebra) -> Literal:
    known, core = algebra.known, RING.constant(1)
    gap = _with_roots_raised(gap.top, algebra) / _with_roots_raised(gap.bottom, algebra)
    for polynomial, never_zero in (gap.top, False), (gap.bottom, True):
        content, factors = parts(polynomial).factors
        core *= content
        for factor, times in factors:
            own = known.factor_signs(factor)
            own = frozenset(sign**times for sign in (own - ZERO if never_zero else own))
            core *= min(own) if is_strict(own) else factor**times
    return Literal.of(core, signs)


def _with_roots_raised(polynomial: fmpq_mpoly, algebra: Algebra) -> Ratio:
    """With x for the square of sqrt(x)."""
    for index in parts(polynomial).atoms:
        root_of = algebra.known.atoms[index].root_of
        if root_of and polynomial.degrees()[index] >= root_of[1]:
            times, rest = divmod(polynomial, RING.gen(index) ** root_of[1])
            high, low = (_with_roots_raised(part, algebra) for part in (times, rest))
            return high * root_of[0] + low
    return Ratio(polynomial)


def _further(literal: Literal, algebra: Algebra, held: bool) -> Iterator[Literal]:
    for index in sorted(literal.parts.atoms):
        atom = algebra.known.atoms[index]
        if not (atom.logarithm or atom.root_of or atom.lambert_of):
            continue
        rest = Ratio(literal.polynomial.subs({index: 0}))
        holding = Ratio(literal.polynomial) - rest
        if atom.root_of and literal.polynomial.degrees()[index] == 1:
            radicand, order = atom.root_of
            if side := _opposed(holding, rest, algebra, ZERO):
                scale = holding / Ratio(RING.gen(index))
                gap = (scale * side) ** order * radicand - (rest * -side) ** order
                yield _core(gap * side, literal.signs, algebra)
        if atom.logarithm:
            yield from _by_logs(holding, rest, literal.signs, algebra)
        if atom.lambert_of and literal.polynomial.degrees()[index] == 1:
            scale = holding / Ratio(RING.gen(index))
            if is_strict(own := algebra.known.signs(scale)):
                signs = product(literal.signs, own)
                yield from _without_lambert(*atom.lambert_of, -rest / scale, signs, algebra, held)


def _without_lambert(
    z: Ratio, branch: int, y: Ratio, signs: Signs, algebra: Algebra, held: bool
) -> Iterator[Literal]:
    """W(z) - y has these signs. On either side of -1, ln|y| + y is monotone, and is ln|z| at W."""
    side = algebra.known.signs(z)
    if algebra.known.signs(y) != side:
        return
    outwards = NOT_POSITIVE if branch else NOT_NEGATIVE
    is_beyond = held and product(signs, NEGATIVE) <= outwards
    if is_beyond or algebra.known.signs(y + 1) <= outwards:
        gap = algebra.ln(z * min(side)) - algebra.ln(y * min(side)) - y
        yield _core(gap, signs if branch else product(signs, side), algebra)


def _by_logs(one: Ratio, other: Ratio, signs: Signs, algebra: Algebra) -> list[Literal]:
    """A sum of two parts of opposite sign takes the sign of the larger."""
    if not (side := _opposed(one, other, algebra)):
        return []
    gap = algebra.ln(one * side) - algebra.ln(other * -side)
    return [_core(gap, product(signs, frozenset({side})), algebra)]


def _opposed(one: Ratio, other: Ratio, algebra: Algebra, allowed: Signs = frozenset()) -> int:
    """The sign of the first, if the second has the other sign throughout. Otherwise 0."""
    first = algebra.known.signs(one) - allowed
    if is_strict(first) and algebra.known.signs(-other) - allowed <= first:
        return min(first)
    return 0
