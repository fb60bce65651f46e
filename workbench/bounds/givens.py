"""Checks on the values that a user gives."""

from collections.abc import Iterable
from fractions import Fraction

from flint import arb

from workbench.algebra.numbers import evaluation as numbers
from workbench.algebra.numbers.arithmetic import MOST_TERMS, Undefined, Unsettled
from workbench.algebra.numbers.constants import list_items
from workbench.algebra.numbers.expansion import as_arithmetic
from workbench.algebra.terms import number
from workbench.errors import InputError
from workbench.inequalities.implication.facts import plain_bound
from workbench.notation.parser import parse_term
from workbench.notation.printing import to_text
from workbench.notation.symbols import POSITIVE, REAL, ROLES, UNIT, Domain, Role, symbols
from workbench.notation.tree import (
    Call,
    Comparison,
    Formula,
    InRange,
    Name,
    Node,
    Number,
    Operation,
    Term,
    children,
)
from workbench.notation.words import shortened


class BadValue(InputError):
    """One symbol cannot take the value that it was given."""

    def __init__(self, symbol: str, message: str) -> None:
        super().__init__(message)
        self.symbol = symbol


def read_value(name: str, value: Term | str) -> Term:
    if not isinstance(value, str):
        return value
    if value.isascii() and value.isdigit() and len(value) < 20:  # curves ask for many of these
        return Number(Fraction(int(value)))
    try:
        return as_arithmetic(parse_term(value))
    except InputError as error:
        if len(list_items(value, are_whole=False)) > 2:
            raise InputError(f"{name} has a list of values. For a table, use compare.") from None
        raise InputError(f"In the value of {name}: {error}") from None


def plain_range(clause: Formula, name: str) -> Domain | None:
    """The interval that a clause such as eta < 1/2 allows, if it is as plain as that."""
    match clause:
        case InRange(Name(found), low, high) if found == name and not symbols(low) + symbols(high):
            ends = numbers.rational(low), numbers.rational(high)
            return None if None in ends else Domain(*ends, whole=True)
        case Comparison("==", Name(found), Call("floor", (Name(same),))) if found == same == name:
            return Domain(whole=True)
    found, interval = plain_bound(clause) or ("", None)
    return interval if found == name else None


def narrowed_by(domain: Domain, name: str, clauses: Iterable[Formula]) -> Domain:
    for clause in clauses:
        domain = domain.within(plain_range(clause, name) or REAL)
    return domain


def describe(domain: Domain) -> str:
    """What follows the word "must"."""
    if domain == UNIT:
        return "lie strictly between 0 and 1, as 0.05 or 5% does"
    if domain == POSITIVE:
        return "be positive"
    limits = [
        f"{words[is_open]} {to_text(number(end))}"
        for end, is_open, words in (
            (domain.low, domain.low_open, ("at least", "more than")),
            (domain.high, domain.high_open, ("at most", "less than")),
        )
        if end is not None
    ]
    return f"be {'a whole number, ' * domain.whole}{' and '.join(limits)}"


def require_within(name: str, value: Term, domain: Domain, typed: Term | str | None = None) -> None:
    def refusal(why: str) -> InputError:
        shown = shortened(typed if isinstance(typed, str) else to_text(value))
        return BadValue(name, f"{name}={shown} {why}.")

    try:
        size = numbers.settled(lambda: _finite(value, {}))
    except Undefined as error:
        raise refusal(f"has no value: it holds {error}") from None
    except Unsettled:
        raise refusal("is too large or too small to work with, even as a logarithm") from None
    # A symbol with no domain of its own may be given as zero: a rate of noise, a divergence.
    allowed = Domain(Fraction(0)) if domain == POSITIVE and name not in ROLES else domain
    for end, is_open, inwards in allowed.ends:
        side = inwards if end is None else numbers.sign(Operation("-", value, Number(end)))
        if side != inwards and (side != 0 or is_open):
            raise refusal(f"must {describe(domain)}")
    # The size of a class is often known only through its logarithm, so H may be exp(10).
    may_be_irrational = ROLES.get(name) is Role.CLASS_SIZE and isinstance(size, arb)
    if domain.whole and not may_be_irrational and not _may_be_whole(value):
        raise refusal(f"must {describe(domain)}")


def _may_be_whole(value: Term) -> bool:
    return numbers.sign(Operation("-", value, Call("floor", (value,)))) != 1


def _finite(term: Term, values: numbers.Values) -> object:
    value = numbers.evaluate(term, values)
    if isinstance(value, arb) and not value.is_finite():
        raise Unsettled
    return value


def require_defined(node: Node, values: numbers.Values) -> None:
    """Every part that the values fix must have a value."""
    if not isinstance(node, Term) or not set(symbols(node)) <= set(values):
        for child in children(node):
            require_defined(child, values)
        return
    term = node
    try:
        numbers.settled(lambda: _finite(term, values))
    except Undefined as error:
        raise InputError(
            f"{shortened(to_text(term))} has no value here: it holds {error}."
        ) from None
    except Unsettled:
        raise InputError(
            f"{shortened(to_text(term))} is too large to work out here. The limits are "
            f"{MOST_TERMS:,} terms in a sum, and an exponent of 2^8192."
        ) from None
