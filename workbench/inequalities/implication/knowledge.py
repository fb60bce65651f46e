"""What is known about the atoms, and the signs of polynomials that follow from it.

Every clause kept here is true at every point of the domain. Where an atom has no value, as ln(x)
at x = -1, the clauses about it are guarded so that some stand-in value satisfies them.
"""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, reduce

from flint import fmpq, fmpq_mpoly

from workbench.algebra.intervals.enclosures import Encloser
from workbench.algebra.intervals.scales import around
from workbench.algebra.intervals.spans import EVERYTHING, NOUGHT, Span
from workbench.algebra.numbers.arithmetic import Undefined, Unsettled, sign_of
from workbench.algebra.signs import (
    NEGATIVE,
    NOT_NEGATIVE,
    NOT_POSITIVE,
    POSITIVE,
    ZERO,
    Limits,
    interval,
    is_strict,
    product,
)
from workbench.deadline import Deadline
from workbench.inequalities.implication.asking import Question
from workbench.inequalities.implication.ratios import (
    MAX_ATOMS,
    RING,
    Clause,
    Literal,
    Ratio,
    atoms_in,
    parts,
)
from workbench.notation.precision import precision
from workbench.notation.symbols import Domain
from workbench.notation.tree import ANY_SIGN, Signs, Term
from workbench.solver.answers import Answer, TooComplex

BITS = 256
SIGN_SECONDS = 3.0
ENCLOSURE_BITS = 48
EVERYWHERE = -1  # in place of the number of a sample point
SAMPLES = 40
SIZES = [Fraction(size) for size in (0, 0, "1/1024", "1/8", "1/4", "1/2", "7/8", 1, 1, 2, 3, 9, 99)]


@dataclass
class Atom:
    parts: frozenset[int]  # the atoms that it is built from, and itself
    signs: Signs
    enclose: Callable[[int], Span]  # its values at a sample point, or everywhere
    varies: bool
    spans: dict[int, Span] = field(default_factory=dict)
    logarithm: Ratio | None = None  # of an exponential or a root
    root_of: tuple[Ratio, int] | None = None  # the radicand and the order
    lambert_of: tuple[Ratio, int] | None = None  # the argument and the branch
    whole: bool = False


@dataclass(frozen=True)
class Pair:
    """`log` is the logarithm of `value`, wherever `value` is positive."""

    value: Ratio
    log: Ratio

    @property
    def atoms(self) -> frozenset[int]:
        return self.value.atoms | self.log.atoms


class Knowledge:
    def __init__(self, deadline: Deadline) -> None:
        self.deadline = deadline
        self.atoms: list[Atom] = []
        self.facts: list[Clause] = []
        self.pairs: dict[str, Pair] = {}
        self._assumed: list[Literal] = []
        self._limits = Limits()
        self._signs: dict[str, Signs] = {}
        self._spans: dict[tuple[str, int], Span] = {}

    def new_atom(
        self, arguments: Sequence[Ratio], signs: Signs, enclose: Callable[[int], Span], varies: bool
    ) -> int:
        if (index := len(self.atoms)) == MAX_ATOMS:
            raise TooComplex
        inner = self.closure(atom for argument in arguments for atom in argument.atoms)
        atom = Atom(inner | {index}, signs, enclose, varies or self.atoms_vary(inner))
        self.atoms.append(atom)
        span = self._atom_span(index, EVERYWHERE)
        atom.signs = signs & span.signs or signs
        this, (low, high) = RING.gen(index), rational_ends(span)
        self.facts.append((Literal.of(this, atom.signs),))
        self.facts += [(Literal.of(this - low, NOT_NEGATIVE),)] if low else []
        self.facts += [(Literal.of(this - high, NOT_POSITIVE),)] if high else []
        return index

    def closure(self, atoms: Iterable[int]) -> frozenset[int]:
        return frozenset().union(*(self.atoms[atom].parts for atom in atoms))

    def related(self, atoms: frozenset[int]) -> frozenset[int]:
        """With the atoms that an assumption ties to them, as m >= d ties d to m."""
        for _ in range(2):
            for literal in self._assumed:
                own = self.closure(literal.parts.atoms)
                atoms |= own if self.atoms_vary(own & atoms) else frozenset()
        return atoms

    def assume(self, literal: Literal) -> None:
        if not self.plain_signs(literal.polynomial) <= literal.signs:
            self.facts.append((literal,))
            self._assumed.append(literal)
            self._limits.add(*literal.parts.apart, literal.signs)
            if (
                literal.signs == ZERO
                and literal.polynomial.total_degree() == len(literal.parts.atoms) == 1
            ):
                [index] = literal.parts.atoms  # no sample would meet an equation by chance
                value = Span.of(-literal.parts.at({index: fmpq(0)}))
                self.atoms[index].spans |= dict.fromkeys(range(SAMPLES), value)
            self._signs = {key: signs for key, signs in self._signs.items() if is_strict(signs)}

    def clause(self, *options: tuple[Ratio, Signs]) -> Clause:
        """One of the ratios has one of its signs, unless a denominator is zero."""
        literals = []
        for ratio, signs in options:
            below = self.plain_signs(ratio.bottom)
            if is_strict(below):
                literals.append(Literal.of(ratio.top, product(signs, below)))
            else:
                literals.append(Literal.of(ratio.top * ratio.bottom, signs))
                literals.append(Literal.of(ratio.bottom, ZERO))
        return tuple(dict.fromkeys(literals))

    def learn(self, *options: tuple[Ratio, Signs]) -> None:
        self.facts.append(self.clause(*options))

    def learn_pair(self, value: Ratio, log: Ratio) -> None:
        if value.key not in self.pairs and value.rational != 1:
            self.pairs[value.key] = Pair(value, log)

    def same_signs(self, one: Ratio, other: Ratio, *positive: Ratio) -> list[Clause]:
        """The clauses which say that two ratios agree in sign, if some others are positive."""
        unless = [(value, NOT_POSITIVE) for value in positive]
        return [
            self.clause(*unless, (one, ANY_SIGN - signs), (other, signs))
            for signs in (POSITIVE, NEGATIVE, ZERO)
        ]

    def is_whole(self, value: Ratio) -> bool:
        are_whole = value.bottom.is_one() and all(self.atoms[atom].whole for atom in value.atoms)
        return are_whole and all(size.q == 1 for size, _ in parts(value.top).monomials)

    def enclosure(self, term: Term, values: Mapping[str, Ratio]) -> Callable[[int], Span]:
        """The span, at each place, of a term whose names stand for these ratios."""
        wholes = frozenset(name for name, value in values.items() if self.is_whole(value))
        encloser = Encloser[Span]({}, wholes)
        return lambda place: encloser.enclose(
            term, {name: self._ratio_span(value, place) for name, value in values.items()}
        )

    def _ratio_span(self, ratio: Ratio, place: int) -> Span:
        """Raises Unsettled if the denominator may be zero."""
        return self._span(ratio.top, place) * self._span(ratio.bottom, place).inverse()

    def _span(self, polynomial: fmpq_mpoly, place: int) -> Span:
        taken = parts(polynomial)
        if (taken.key, place) not in self._spans:
            total = NOUGHT
            for size, powers in taken.monomials:
                spans = (self._atom_span(atom, place, n) for atom, n in powers.items())
                total += reduce(Span.__mul__, spans, Span.of(size))
            self._spans[taken.key, place] = total
        return self._spans[taken.key, place]

    def _atom_span(self, index: int, place: int, power: int = 1) -> Span:
        atom = self.atoms[index]
        place = place if atom.varies else EVERYWHERE
        if place not in atom.spans:
            try:
                with precision(BITS):
                    span = atom.enclose(place)
            except (Undefined, Unsettled):
                span = EVERYTHING
            if not (signs := span.signs) <= atom.signs and signs & atom.signs:
                span = span.within(Span.over(interval(atom.signs)))
            if place != EVERYWHERE and atom.varies and not span.is_bounded:
                span = Span.of(drawn(interval(atom.signs), index, place))
            atom.spans[place] = span
        return atom.spans[place].power(Fraction(power)) if power > 1 else atom.spans[place]

    def signs(self, ratio: Ratio) -> Signs:
        """The signs that a ratio may have. Any, if its denominator may be zero."""
        above, below = self._factored_signs(ratio.top), self._factored_signs(ratio.bottom)
        return ANY_SIGN if 0 in below else product(above, below)

    def _factored_signs(self, polynomial: fmpq_mpoly) -> Signs:
        if is_strict(signs := self.plain_signs(polynomial)) or polynomial.is_zero():
            return signs
        content, factors = parts(polynomial).factors
        found = frozenset({sign_of(content)})
        for factor, times in factors:
            found = product(found, frozenset(s**times for s in self.factor_signs(factor)))
        return found & signs

    def plain_signs(self, polynomial: fmpq_mpoly) -> Signs:
        """What interval arithmetic and the assumptions show at a glance."""
        with precision(BITS):
            found = frozenset(self._span(polynomial, EVERYWHERE).signs)
        if len(found) > 1:
            unit = Literal.of(polynomial, POSITIVE)
            found &= product(self._limits.signs(*unit.parts.apart), unit.signs)
        return found

    def factor_signs(self, polynomial: fmpq_mpoly) -> Signs:
        """The same, after asking the solver."""
        key = str(polynomial)
        if key not in self._signs:
            signs = self.plain_signs(polynomial)
            for doubt in NEGATIVE, POSITIVE, ZERO:
                is_worth_asking = doubt < signs and not (doubt == ZERO and signs == ANY_SIGN)
                if is_worth_asking and self._is_impossible(Literal.of(polynomial, doubt)):
                    signs -= doubt
            self._signs[key] = signs
        return self._signs[key]

    def _is_seen(self, literals: list[Literal]) -> bool:
        """Whether they hold at a sample point. No proof rests on that: it spares a question."""
        with precision(BITS):
            return any(
                all(self._span(each.polynomial, place).signs <= each.signs for each in literals)
                for place in range(SAMPLES)
            )

    def _is_impossible(self, literal: Literal) -> bool:
        atoms = self.related(self.closure(literal.parts.atoms))
        if self._is_seen([literal, *(each for each in self._assumed if each.parts.atoms <= atoms)]):
            return False
        clauses = [(literal,), *self.facts_about(atoms)]
        for pair in self.pairs_about(atoms):
            if self.atoms_vary(pair.atoms):
                clauses += self.same_signs(pair.value - 1, pair.log, pair.value)
        with Question(self.deadline) as question:
            return question.ask(clauses, SIGN_SECONDS)[0] is Answer.UNSAT

    def atoms_vary(self, atoms: Iterable[int]) -> bool:
        return any(self.atoms[atom].varies for atom in atoms)

    def facts_about(self, atoms: frozenset[int]) -> list[Clause]:
        return [clause for clause in self.facts if atoms_in(clause) <= atoms]

    def pairs_about(self, atoms: frozenset[int]) -> list[Pair]:
        return [pair for pair in self.pairs.values() if pair.atoms <= atoms]


@lru_cache(maxsize=4096)
def drawn(domain: Domain, atom: int, place: int) -> Fraction:
    """An atom's value at a sample point, if nothing else fixes it."""
    near = list(around(domain, SIZES))
    return random.Random(atom * SAMPLES + place).choice([*filter(domain.contains, near)] or near)


def rational_ends(span: Span) -> list[fmpq | None]:
    """Short rationals on either side of a span, but for an end that is infinite or absurd."""
    with precision(ENCLOSURE_BITS):
        return [
            getattr(end, outwards)().fmpq() if 2.0**-200 < abs(end) < 2.0**200 else None
            for end, outwards in ((span.low, "lower"), (span.high, "upper"))
        ]
