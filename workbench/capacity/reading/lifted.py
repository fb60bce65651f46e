"""A class seen as the signs of a linear function of some features of the input."""

from dataclasses import dataclass

from workbench.capacity.reading.view import NotApplicable, View
from workbench.solver.conditions import Atom
from workbench.solver.polynomial import Monomial, Polynomial, basis, remainder

ZERO, ONE = Polynomial.of(0), Polynomial.of(1)


@dataclass(frozen=True)
class Lifted:
    """Every hypothesis tests `fixed` plus some combination of `features` against 0."""

    features: tuple[Polynomial, ...]
    fixed: Polynomial = ZERO
    divisor: Polynomial | None = None
    is_equation: bool = False
    is_nudged: bool = False  # The divisor may have to be moved off 0.
    has_constants: bool = False  # There are constant hypotheses besides these.
    is_proper: bool = False  # An equation whose weights are never all 0.


def lift(view: View) -> Lifted:
    tests = [case for case in view.cases if not isinstance(case, bool)]
    constants = {case for case in view.cases if isinstance(case, bool)}
    found = [test for test in tests if isinstance(test, Atom)]
    if len(found) < len(tests):
        raise NotApplicable
    is_equation = not all(test.is_inequality for test in found)
    # Shifting an equation makes it false everywhere, but never true everywhere.
    if is_equation and (len({t.signs for t in found}) > 1 or (0 in found[0].signs) in constants):
        raise NotApplicable
    parts = [view.features(t.polynomial if is_equation else t.upward) for t in found]
    offsets = [part.pop((), ZERO) for part in parts] or [ZERO]
    fixed = offsets[0]
    features = basis([*(f for p in parts for f in p.values()), *(o - fixed for o in offsets)])
    divisor, is_nudged = None, False
    if len(found) == 1 and remainder(fixed, features) == ZERO:
        polynomial = found[0].polynomial if is_equation else found[0].upward
        can_shift = not is_equation and remainder(ONE, features) == ZERO
        if weight := _signed_weight(view, polynomial, can_shift):
            monomial, coefficient, sign, is_nudged = weight
            pivot = next(f * (1 / f.terms[monomial]) for f in features if monomial in f.terms)
            features = basis(f - pivot * f.terms.get(monomial, 0) for f in features)
            fixed, divisor = pivot * sign, coefficient * sign
    if (
        is_equation
        and len(view.cases) == 1
        and remainder(fixed, features) == ZERO
        and not view.cases.may_vanish(found[0].polynomial)
    ):
        return Lifted(features, ZERO, divisor, True, is_proper=True)
    # A constant term turns > into >=, and any test into a constant one, on finitely many points.
    if (constants and (found or len(constants) > 1)) or len({0 in t.signs for t in found}) > 1:
        features = basis([*features, ONE])
    fixed = remainder(fixed, features)
    return Lifted(features, fixed, divisor, is_equation, is_nudged, bool(constants))


def _signed_weight(
    view: View, polynomial: Polynomial, can_shift: bool
) -> tuple[Monomial, Polynomial, int, bool] | None:
    """A monomial, its coefficient, the one sign that this takes, and whether it may be 0.

    A shift takes the boundary off the points. Then a weight of 0 can move and change no label.
    """
    for may_vanish in (False, True) if can_shift else (False,):
        for monomial, coefficient in view.coefficients(polynomial).items():
            signs = view.cases.signs(coefficient)
            if len(nonzero := signs - {0}) == 1 and (0 not in signs or (may_vanish and monomial)):
                return monomial, coefficient, min(nonzero), 0 in signs
    return None
