"""A number as it was typed: its value, and how finely its digits pin it down."""

from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction

from workbench.algebra.numbers import evaluation as numbers
from workbench.algebra.numbers.arithmetic import Undefined
from workbench.algebra.numbers.rounding import Rounding, Value
from workbench.algebra.terms import call, number
from workbench.marking.working.decimals import CLOSE, nudged, numerals, rounded_numbers
from workbench.marking.working.judgement import Remark
from workbench.notation.tree import Comparison, Name, Negative, Node, Number, Operation, Term

TEN = Number(Fraction(10))
LEAST_DIGITS = 2


@dataclass(frozen=True)
class Typed:
    term: Term
    units: tuple[Term, ...] = ()  # of its last digit; 1600 may be given to 1, to 10 or to 100
    is_rough: bool = False  # it has only one digit

    @property
    def is_whole(self) -> bool:
        return side(self.term, call("floor", self.term)) == 0

    def moved(self, unit: Term, share: Fraction | int) -> Term:
        return Operation("+", self.term, Operation("*", number(share), unit))


def typed_number(term: Term, text: str) -> Typed:
    """0.115, 11.5%, 1.15e-1 and 1.15*10^-1 have digits. Any other term is meant exactly."""
    mantissa, scale = term, number(1)
    match term:
        case Operation("*", left, Operation("^", base, _) as right) if base == TEN:
            mantissa, scale = left, right
    mantissa = mantissa.operand if isinstance(mantissa, Negative) else mantissa
    numeral = next((n for n in numerals(text) if Number(n.value) == mantissa), None)
    if numeral is None:
        return Typed(term)
    # What rounds up to 1000 has one digit fewer than that has.
    digits = numeral.digits - (numeral.value == numeral.unit * 10 ** (numeral.digits - 1))
    spare = 0 if numeral.is_decimal else max(0, digits - LEAST_DIGITS)
    units = [numeral.unit * 10**zeros for zeros in range(spare + 1)]
    units = [unit for unit in units if numeral.value % unit == 0]
    terms = tuple(Operation("*", Number(unit), scale) for unit in units)
    return Typed(term, terms, numeral.digits < LEAST_DIGITS)


def as_term(value: Value) -> Term:
    if isinstance(value.number, Fraction):
        return Number(value.number)
    mantissa, exponent = value.digits(17)
    return Operation("*", number(mantissa), Operation("^", TEN, number(exponent)))


def side(term: Term, of: Term) -> int | None:
    return numbers.sign(Operation("-", term, of))


def is_close(term: Term, exact: Term, share: Fraction = CLOSE) -> bool:
    error = call("abs", Operation("-", term, exact))
    return side(Operation("*", Number(share), call("abs", exact)), error) == 1


def is_rounding_of(typed: Typed, exact: Term, ways: set[Rounding]) -> bool:
    """Whether the exact value, rounded one of these ways, gives the digits that were typed."""

    def is_between(unit: Term, low: Fraction | int, high: Fraction | int, least: int) -> bool:
        above, below = side(exact, typed.moved(unit, low)), side(typed.moved(unit, high), exact)
        return above is not None and below is not None and min(above, below) >= least

    reach = {
        Rounding.NEAREST: (Fraction(-1, 2), Fraction(1, 2), 0),
        Rounding.UP: (-1, 0, 1),
        Rounding.DOWN: (0, 1, 1),
    }
    return any(is_between(unit, *reach[way]) for unit in typed.units for way in ways)  # type: ignore[arg-type]


def is_near(
    term: Term, exact: Term, safe: Rounding, text: str, given: Collection[Node] = ()
) -> bool:
    """The one rule for a real number: right to its digits, rounded to nearest or safely."""
    typed = typed_number(term, text)
    if typed.units:
        return not typed.is_rough and is_rounding_of(typed, exact, {Rounding.NEAREST, safe})
    return _rests_on_roundings(term, exact, safe, text, set(given))


def last_digit(typed: Typed, exact: Term) -> Remark | None:
    """The slip in a wrong real number, if only its last digit is at fault."""
    if not is_rounding_of(typed, exact, set(Rounding)):
        return None
    if typed.is_rough:
        return Remark("too-few-digits", "One digit is too few to tell. Give at least two.")
    return Remark("rounded-unsafely", "The last digit is rounded the wrong way.")


def _rests_on_roundings(
    term: Term, exact: Term, safe: Rounding, text: str, given: set[Node]
) -> bool:
    """Whether a term such as sqrt(10.6/800) is exact but for the last digits of its decimals.

    It must also err safely or very little, as 2.4 for 2.409 does not.
    """
    claim = Comparison("==", term, Name("exact"))
    halves = {n: unit / 2 for n, unit in rounded_numbers(claim, text, given).items()}
    try:
        ends = [nudged(claim, halves, way, {"exact": exact}).left for way in (-1, 1)]
        is_between = [side(end, exact) for end in ends] == [-1, 1]
    except Undefined:
        return False
    return is_between and (is_close(term, exact) or side(term, exact) == safe.value)
