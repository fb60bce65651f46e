"""Common misreadings of a bound, as changes to its inequality."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

from workbench.algebra.terms import (
    TWO,
    factors,
    replaced,
)
from workbench.marking.slips import (
    BASES,
    LOG_NAMES,
    Slip,
    base_name,
    distinct,
    everywhere,
    exponent_of,
    rebased,
)
from workbench.notation.parser import parse_term
from workbench.notation.printing import to_unicode
from workbench.notation.symbols import ROLES, Role, symbols
from workbench.notation.tree import (
    Call,
    Comparison,
    Name,
    Node,
    Operation,
    substitute,
    walk,
)

HALF = Fraction(1, 2)
MISREAD = Role.ACCURACY, Role.CONFIDENCE, Role.CLASS_SIZE

# The name, the description, and what is put for each symbol. All of those must occur: gamma is an
# edge beside T rounds, and elsewhere a margin or a fraction.
MISREADINGS: tuple[tuple[str, str, dict[str, str]], ...] = (
    (
        "confidence-for-delta",
        "using the confidence for δ, which is the chance of failure: 95% confidence is δ = 0.05",
        {"delta": "1 - delta"},
    ),
    ("eps-delta-swapped", "swapping ε and δ", {"eps": "delta", "delta": "eps"}),
    (
        "no-union-bound",
        "leaving out the union bound over the hypotheses, as if one had been fixed before the data "
        "were seen",
        {"H": "1"},
    ),
    (
        "too-few-events",
        "taking the union bound over only half of the events",
        {"H": "H/2"},
    ),
    (
        "bits-for-nats",
        "taking log₂|H| for ln|H|, which is in nats and not bits",
        {"H": "exp(log2(H))"},
    ),
    ("log-base-10", "taking log₁₀|H| for ln|H|", {"H": "exp(log10(H))"}),
    ("size-for-log", "using |H| itself where the bound has ln|H|", {"H": "exp(H)"}),
    ("log-for-size", "taking the logarithm of |H| twice", {"H": "ln(H)"}),
    ("delta-inverted", "writing ln δ for ln(1/δ), which has the other sign", {"delta": "1/delta"}),
    (
        "accuracy-for-eps",
        "using the accuracy for ε, which is the error: 90% accuracy is ε = 0.1",
        {"eps": "1 - eps"},
    ),
    (
        "accuracy-for-edge",
        "using the weak learner's accuracy for γ, which is its edge over one half",
        {"gamma": "1/2 + gamma", "T": "T"},
    ),
    (
        "error-for-edge",
        "using the weak learner's error for γ, which is its edge over one half",
        {"gamma": "1/2 - gamma", "T": "T"},
    ),
    ("per-cent", "reading ε in per cent: 10% is ε = 0.1", {"eps": "100*eps"}),
    ("per-cent", "reading δ in per cent: 5% is δ = 0.05", {"delta": "100*delta"}),
)


def common_slips(claim: Comparison, roles: Mapping[str, Role]) -> Iterator[Slip]:
    """The likeliest come first, since two may lead to one answer.

    The slips below are written in the usual letter of each role, and the claim may use another.
    """
    names = symbols(claim)
    usual = {n: roles[n].letters[0] for n in names if roles.get(n) in MISREAD}
    usual |= {n: f"{n}_other" for n in names if n not in usual and ROLES.get(n) in MISREAD}
    renamed = substitute(claim, {own: Name(letter) for own, letter in usual.items()})
    back = {letter: Name(own) for own, letter in usual.items()}
    for slip in distinct(renamed, _sides, _bases, _squares, _misreadings, _bands):
        yield replace(slip, statement=substitute(slip.statement, back))


def _bases(claim: Comparison) -> Iterator[Slip]:
    for old, new in BASES:
        description = f"using {LOG_NAMES[new]} where the bound has {LOG_NAMES[old]}"
        yield Slip(base_name(new), description, everywhere(claim, rebased(old, new)))


def _sides(claim: Comparison) -> Iterator[Slip]:
    """A two-sided bound is a one-sided bound with half of delta for each tail."""
    if "delta" not in symbols(claim):
        return
    if any(map(_has_two_tails, walk(claim))):
        description = "using the one-sided bound, without the factor 2 that covers both tails"
        yield Slip("one-sided", description, substitute(claim, {"delta": parse_term("2*delta")}))
    else:
        description = "using the two-sided bound, with a factor 2 that this one does not have"
        yield Slip("two-sided", description, substitute(claim, {"delta": parse_term("delta/2")}))


def _bands(claim: Comparison) -> Iterator[Slip]:
    """A bound in eps/2 and delta/2 comes of two bands, each of which the sample must hit."""
    one = substitute(claim, {"eps": parse_term("2*eps"), "delta": parse_term("2*delta")})
    for part in walk(claim):
        if isinstance(part, Operation) and part.operator in "*/":
            size, parts = factors(part)
            if (size, dict(parts).get(Name("eps"))) in ((2, -1), (HALF, 1), (-HALF, 1)):
                yield Slip("one-band", "using one band where the argument needs two", one)


def _has_two_tails(node: Node) -> bool:
    """As in 2 exp(...), ln(2/delta) and ln(2) + ..."""
    match node:
        case Call("ln", (inner,)):
            size, parts = factors(inner)
            is_about_delta = not parts or any(base == Name("delta") for base, _ in parts)
            return is_about_delta and size in (2, Fraction(1, 2))
        case Operation("*"):
            size, parts = factors(node)
            return size == 2 and any(exponent_of(base) for base, _ in parts)
    return False


def _squares(claim: Comparison) -> Iterator[Slip]:
    squares = [
        p for p in walk(claim) if isinstance(p, Operation) and (p.operator, p.right) == ("^", TWO)
    ]
    for square in squares:
        description = f"using {to_unicode(square.left)} where the bound has {to_unicode(square)}"
        yield Slip("square-lost", description, replaced(claim, {square: square.left}))
    for part in walk(claim):
        if isinstance(part, Call) and part.function == "sqrt":
            statement = replaced(claim, {part: part.arguments[0]})
            yield Slip("square-lost", "leaving out the square root", statement)
    if "eps" in symbols(claim) and not any(square.left == Name("eps") for square in squares):
        statement = substitute(claim, {"eps": parse_term("eps^2")})
        yield Slip("square-added", "using ε² where the bound has ε", statement)


def _misreadings(claim: Comparison) -> Iterator[Slip]:
    for name, description, values in MISREADINGS:
        if set(values) <= set(symbols(claim)):
            terms = {symbol: parse_term(text) for symbol, text in values.items()}
            yield Slip(name, description, substitute(claim, terms))
