"""An answer that is a formula or a condition. It is right if it is proved to be the key's."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from workbench.algebra.terms import call, depends, number, subtract, swapped
from workbench.bounds.problem import read_problem
from workbench.bounds.solution import solve_problem
from workbench.deadline import Deadline
from workbench.document.model import Text
from workbench.document.prose import maths
from workbench.errors import InputError
from workbench.inequalities.implication.facts import as_stated, domains_of
from workbench.inequalities.probing import truth
from workbench.inequalities.proving import deciding
from workbench.marking.answers import with_signs
from workbench.marking.judges.bounds import Solves
from workbench.marking.judges.numbers import INFINITE, sides
from workbench.marking.judges.outcome import Outcome
from workbench.marking.wording import equations
from workbench.marking.working.reading import bare_answer, has_maths
from workbench.notation.parser import parse_formula, parse_term
from workbench.notation.printing import to_text
from workbench.notation.symbols import DOMAINS, FROM_ONE, REAL, Domain, domain_of, symbols
from workbench.notation.tree import (
    INFINITY,
    Comparison,
    Connective,
    Formula,
    Name,
    Not,
    Operation,
    Term,
    substitute,
)
from workbench.notation.words import is_reserved, shortened
from workbench.proof.holds import Given

ROUNDED = Fraction(1, 100)  # a formula with decimals that is this near may only be rounded
SMALL_SIZES = 2  # as many as a student might try before guessing a pattern
Point = Mapping[str, Term]


@dataclass(frozen=True)
class Equivalent:
    key: Term | Formula
    where: tuple[Formula, ...] = ()
    sizes: tuple[str, ...] = ()  # the symbols that are whole numbers from 1
    signed: bool = False  # a letter with no usual meaning may be meant to go below 0

    def __call__(self, text: str, deadline: Deadline) -> Outcome:
        if isinstance(self.key, Formula):
            return self.condition(self.key, text, deadline)
        *working, last = sides(text)
        if self.sizes and INFINITE.fullmatch(last):
            return Outcome(self.key == INFINITY)
        typed = parse_term(self.with_products(last))
        self.require_known(typed)
        if self.key == INFINITY:
            return Outcome(False)
        is_equal, point = self.holds(claim := Comparison("==", typed, self.key), deadline)
        if is_equal and any(self.differs(each, typed, deadline) for each in working):
            return Outcome(None, "It sets the right formula equal to another that is not.")
        if point is None:
            return self.needs_signs([claim], deadline) or Outcome(is_equal, value=to_text(typed))
        if re.search(r"\.\d", last) and _is_close(typed, self.key, point):
            return Outcome(None, "It is the key's formula only if its decimals are rounded.")
        comment = "It gives the wrong value", _at(point), "."
        if self.fits_small_sizes(typed, self.key):
            advice = " It fits the smallest cases, but a fit to small cases is not a proof."
            return Outcome(False, (comment, advice), "small-cases", to_text(typed))
        return Outcome(False, comment, value=to_text(typed))

    def condition(self, key: Formula, text: str, deadline: Deadline) -> Outcome:
        """A key such as m >= 1/eps is solved for m. The answer must be too, and may omit m >=."""
        solved, typed = _solved(key), self.with_products(with_signs(bare_answer(text)))
        if solved and len(self.domains) == 1:
            return self.threshold(text, deadline)
        if solved:
            name = to_text(solved.left)
            typed = re.sub(rf"^(?:{name}\s*)?=+", "", typed)
            typed = typed if has_maths(typed) else f"{solved.relation} {typed}"
            typed = f"{name} {typed}" if re.match("[<>=≤≥]", typed) else typed
        self.require_known(formula := parse_formula(typed))
        claims = {
            "holds": Connective("or", (Not(formula), key)),
            "fails": Connective("or", (Not(key), formula)),
        }
        verdicts = []
        for fault, claim in claims.items():
            follows, point = self.holds(claim, deadline)
            if point is not None:
                return Outcome(False, (f"It {fault}", _at(point), ", where it should not."))
            verdicts.append(follows)
        if solved and not _solved(formula, solved.left):
            return Outcome(None, ("It is not solved for ", maths(solved.left), "."))
        doubt = self.needs_signs(list(claims.values()), deadline)
        return doubt or Outcome(all(verdicts) or None, value=to_text(formula))

    @cached_property
    def threshold(self) -> Solves:
        """The judge of `check`, which knows how the number in m >= 29.96 may be rounded."""
        where = [*map(to_text, self.where), *(f"{name} is real" for name in self.unsigned)]
        problem = read_problem(to_text(self.key), {}, where=where)
        return Solves(solve_problem(problem, Deadline()))

    def with_products(self, text: str) -> str:
        """mp is m times p, if both are symbols of the key."""

        def spaced(word: re.Match[str]) -> str:
            is_product = word[0] not in self.domains and set(word[0]) <= set(self.domains)
            return " ".join(word[0]) if is_product and not is_reserved(word[0]) else word[0]

        return re.sub(r"(?<![\\_A-Za-z])[A-Za-z]{2,}", spaced, text)

    def differs(self, earlier: str, typed: Term, deadline: Deadline) -> bool:
        """Whether a side before the last is another formula. A name, as in `VC =`, is none."""
        with suppress(InputError):
            self.require_known(term := parse_term(self.with_products(earlier)))
            claim = Comparison("==", term, typed)
            return not isinstance(term, Name) and not self.holds(claim, deadline)[0]
        return False

    @property
    def unsigned(self) -> list[str]:
        return [name for name in self.domains if self.signed and name not in DOMAINS]

    def needs_signs(self, claims: Sequence[Formula], deadline: Deadline) -> Outcome | None:
        """x is |x| only for positive x, and only the author knows whether x is."""
        domains = self.domains | dict.fromkeys(self.unsigned, REAL)
        for claim in claims if self.unsigned else ():
            given = deciding.given_for(claim, self.where, domains, deadline)
            if point := deciding.settle(claim, given, deadline).counterexample:
                return Outcome(
                    None, ("It is the key's for positive values, but not", _at(point), ".")
                )
        return None

    @cached_property
    def domains(self) -> dict[str, Domain]:
        names = [name for node in (self.key, *self.where) for name in symbols(node)]
        stated = domains_of(Given(self.where))

        def domain(name: str) -> Domain:
            usual = as_stated(name, domain_of(name), self.where)
            return stated[name] if usual.within(stated.get(name, REAL)).is_empty else usual

        return {name: domain(name) for name in names} | dict.fromkeys(self.sizes, FROM_ONE)

    def require_known(self, typed: Term | Formula) -> None:
        for name in symbols(typed):
            if name not in self.domains:
                raise InputError(
                    f"{shortened(name)} is not one of the symbols, {', '.join(self.domains)}."
                )

    def holds(self, claim: Formula, deadline: Deadline) -> tuple[bool | None, Point | None]:
        """Whether it does wherever the key has a value, and if not, a point at which it fails."""
        known = self.key if isinstance(self.key, Formula) else Comparison("==", self.key, self.key)
        given = deciding.given_for(known, self.where, self.domains, deadline)
        found = deciding.settle(claim, given, deadline)
        is_vacuous = found.proof and self.where and deciding.is_empty(given, deadline)
        return (True if found.proof and not is_vacuous else None), found.counterexample

    def fits_small_sizes(self, typed: Term, key: Term) -> bool:
        if len(self.sizes) != 1:
            return False
        points = ({self.sizes[0]: number(size)} for size in range(1, 20))
        allowed = [point for point in points if truth(self.where, point, True)][:SMALL_SIZES]
        return all(truth([Comparison("==", typed, key)], point, True) for point in allowed)


def _solved(formula: Formula, name: Term | None = None) -> Comparison | None:
    """The comparison with a name alone on its left, if it has one that is not on its right too."""
    for claim in (formula, swapped(formula)) if isinstance(formula, Comparison) else ():
        is_alone = isinstance(claim.left, Name) and not depends(claim.right, claim.left.name)
        if is_alone and name in (None, claim.left) and claim.relation != "!=":
            return claim
    return None


def _is_close(typed: Term, key: Term, point: Point) -> bool:
    most = Operation("*", number(ROUNDED), call("abs", key))
    claim = Comparison("<=", call("abs", subtract(typed, key)), most)
    return bool(truth([substitute(claim, point)], {}, True))


def _at(point: Point) -> Text:
    return (" at ", equations(point)) if point else ()
