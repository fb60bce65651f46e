"""The signs that a quantity may have: those of its span, narrowed by the facts about it.

`Context` asks this of a term as it was typed, in about 0.1 ms and without the solver. It is the
prover's first stage too. The later ones, in `inequalities/implication`, ask the same `Encloser`
and `Limits` of a normal form, and then ask z3. They take 3 ms for a sign, and would make
`solve vc-sauer` a third slower, so rearranging stops here.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction

from workbench.algebra.intervals.enclosures import Encloser
from workbench.algebra.intervals.spans import EVERYTHING, Span
from workbench.algebra.numbers import evaluation as numbers
from workbench.algebra.numbers.arithmetic import Undefined, Unsettled
from workbench.algebra.numbers.zero_test import rational_apart
from workbench.algebra.terms import has_whole_form, subtract, summands, swapped, tidied
from workbench.notation.precision import precision
from workbench.notation.symbols import Domain, domain_of, symbols
from workbench.notation.tree import (
    ANY_SIGN,
    SIGNS,
    Comparison,
    Formula,
    Name,
    Number,
    Operation,
    Signs,
    Term,
    conjuncts,
    substitute,
)

POSITIVE, NEGATIVE, ZERO = SIGNS[">"], SIGNS["<"], SIGNS["=="]
NOT_NEGATIVE, NOT_POSITIVE, NOT_ZERO = SIGNS[">="], SIGNS["<="], SIGNS["!="]


def product(left: Signs, right: Signs) -> Signs:
    return frozenset(a * b for a in left for b in right)


def is_strict(signs: Signs) -> bool:
    return signs in (POSITIVE, NEGATIVE)


def interval(signs: Signs, end: Fraction = Fraction(0)) -> Domain:
    """The least that holds each x for which x - end has one of these signs."""
    low, high = (None if side in signs else end for side in (-1, 1))
    return Domain(low, high, 0 not in signs, 0 not in signs)


class Limits:
    """Facts of the form: a quantity plus a constant has one of some signs."""

    def __init__(self) -> None:
        self._facts: dict[Hashable, list[tuple[Fraction, Signs]]] = defaultdict(list)

    def __contains__(self, quantity: Hashable) -> bool:
        return quantity in self._facts

    def add(self, quantity: Hashable, constant: Fraction, signs: Signs) -> None:
        self._facts[quantity].append((constant, signs))

    def narrowed(self, quantity: Hashable, constant: Fraction, span: Span) -> Span:
        """What they leave of a span of the quantity plus this constant."""
        for other, signs in self._facts.get(quantity, ()):
            span = span.within(Span.over(interval(signs, constant - other)))
        return span

    def signs(self, quantity: Hashable, constant: Fraction) -> Signs:
        """Of the quantity plus this constant. Unlike a span, they can leave out zero alone."""
        stated = (signs for other, signs in self._facts.get(quantity, ()) if other == constant)
        return ANY_SIGN.intersection(self.narrowed(quantity, constant, EVERYTHING).signs, *stated)


@dataclass(frozen=True)
class Context:
    """A symbol with a value is fixed at it. The others range over their domains."""

    domains: Mapping[str, Domain] = field(default_factory=dict)
    values: Mapping[str, Term] = field(default_factory=dict)
    facts: tuple[Formula, ...] = ()

    def __post_init__(self) -> None:
        # What is proved for all values must cover the given ones, which may be a rate of 0, or a
        # size such as exp(10) that is known only by its logarithm.
        wider = {name: _admitting(self.domain(name), value) for name, value in self.values.items()}
        object.__setattr__(self, "domains", {**self.domains, **wider})

    def domain(self, name: str) -> Domain:
        return self.domains.get(name) or domain_of(name)

    @property
    def general(self) -> "Context":
        """The same with no symbol fixed: what it proves is true of the formula as a formula."""
        return replace(self, values={})

    def restricted(self, name: str, domain: Domain) -> "Context":
        return replace(self, domains={**self.domains, name: domain})

    def is_defined(self, term: Term) -> bool:
        """Whether it can be shown to have a value throughout."""
        if self._is_fixed(term):
            return self.sign(term) is not None
        return bool(self._span(term) or (self.facts and self._span(term, self.facts)))

    def signs(self, term: Term) -> Signs:
        """The signs that the term may take. All three, if it may be undefined."""
        if self._is_fixed(term):
            with suppress(Undefined):
                if (found := numbers.sign(term, self.values)) is not None:
                    return frozenset({found})
            return ANY_SIGN
        signs = _signs(self._span(term))
        if len(signs) > 1 and self.facts:
            signs &= _signs(self._span(term, self.facts)) & self._by_ratio(term)
        return signs

    def is_whole(self, term: Term) -> bool:
        wholes = self.encloser(term).wholes
        counts = [name for name in wholes if -1 not in self.signs(Name(name))]
        return has_whole_form(term, lambda x: numbers.rational(x, self.values), wholes, counts)

    def _is_fixed(self, term: Term) -> bool:
        return all(name in self.values for name in symbols(term))

    def _by_ratio(self, term: Term) -> Signs:
        """Given m >= d > 0, put d t for m, with t >= 1: that settles ln(m/d)."""
        for fact in self.facts:
            match fact:
                case Comparison(">=", Name(large), Name(small) as unit) if {large, small} <= set(
                    symbols(term)
                ) - set(self.values) and Context(self.domains).is_positive(unit):
                    ratio = Context({**self.domains, large: Domain(Fraction(1))}, self.values)
                    scaled = substitute(term, {large: Operation("*", unit, Name(large))})
                    return ratio.signs(tidied(scaled))
        return ANY_SIGN

    def _span(self, term: Term, facts: tuple[Formula, ...] = ()) -> Span | None:
        free = (name for name in symbols(term) if name not in self.values)
        with precision(numbers.PRECISIONS[0]), suppress(Undefined, Unsettled):
            plain = self.encloser(term)
            encloser = _Informed(self.values, plain.wholes, facts) if facts else plain
            return encloser.enclose(term, {name: Span.over(self.domain(name)) for name in free})
        return None

    def encloser(self, term: Term) -> Encloser:
        return Encloser(self.values, frozenset(n for n in symbols(term) if self.domain(n).whole))

    def sign(self, term: Term) -> int | None:
        """The one sign that the term has throughout, if that can be shown."""
        signs = self.signs(term)
        return next(iter(signs)) if len(signs) == 1 else None

    def is_positive(self, term: Term) -> bool:
        return self.sign(term) == 1

    def _difference(self, claim: Comparison) -> Signs:
        is_zero = not summands(claim.right)
        return self.signs(claim.left if is_zero else Operation("-", claim.left, claim.right))

    def proves(self, claim: Comparison) -> bool:
        return self._difference(claim) <= SIGNS[claim.relation]

    def refutes(self, claim: Comparison) -> bool:
        return not self._difference(claim) & SIGNS[claim.relation]


class _Informed(Encloser[Span]):
    """It narrows each part that a fact is about: given 4 g^2 < 1, 1 - 4 g^2 is positive."""

    def __init__(
        self, values: numbers.Values, wholes: frozenset[str], facts: Iterable[Formula]
    ) -> None:
        super().__init__(values, wholes)
        self.limits = Limits()
        for fact in conjuncts(*facts):
            if isinstance(fact, Comparison) and fact.relation != "!=":
                for claim in (fact, swapped(fact)):
                    varying, constant = _apart(subtract(claim.left, claim.right))
                    if varying:
                        self.limits.add(varying, constant, SIGNS[claim.relation])

    def enclose(self, term: Term, variables: Mapping[str, Span]) -> Span:
        varying, constant = _apart(term)
        try:
            span = super().enclose(term, variables)
        except Unsettled:
            if varying not in self.limits:
                raise
            span = EVERYTHING  # a fact is defined, and so are its summands
        return self.limits.narrowed(varying, constant, span)


def _apart(term: Term) -> tuple[frozenset[object], Fraction]:
    """Its summands in no order, but for the rational ones, and the total of those."""
    others, constant = rational_apart(term)
    return frozenset(Counter(others).items()), constant


def _signs(span: Span | None) -> Signs:
    return ANY_SIGN if span is None else frozenset(span.signs)


def _admitting(domain: Domain, value: Term) -> Domain:
    exact = value.value if isinstance(value, Number) else numbers.rational(value)
    if domain.whole:
        return domain if exact is not None else replace(domain, whole=False)
    if domain.low == 0 and domain.low_open and not exact and not numbers.sign(value):
        return replace(domain, low_open=False)
    return domain
