"""The rules that take a bound to its numbers."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

from workbench.algebra.numbers import evaluation as numbers
from workbench.algebra.numbers.arithmetic import Undefined, Unsettled
from workbench.algebra.signs import Context
from workbench.algebra.terms import call, depends, swapped
from workbench.bounds.quantities import joined, piece_math
from workbench.deadline import Deadline
from workbench.document.model import Text, plain
from workbench.document.prose import listed, maths, say
from workbench.inequalities.implication.facts import domain_facts
from workbench.inequalities.implication.meaning import conditions
from workbench.inequalities.rearranging.lemmas import comparison
from workbench.inequalities.rearranging.rules.monotone import Multiply
from workbench.inequalities.rearranging.rules.replacing import Bindings, UseLemma
from workbench.inequalities.rearranging.rules.steps import Follows, Link, Rewrite
from workbench.inequalities.sign_chart.checking import Stretch, check_solution_set
from workbench.inequalities.sign_chart.regions import Piece, Region, formula_set
from workbench.notation.parser import parse_term
from workbench.notation.printing import to_text
from workbench.notation.symbols import FROM_ONE, POSITIVE, REAL, Domain, symbols
from workbench.notation.tree import Comparison, Formula, Name, Operation, substitute
from workbench.proof.holds import Given
from workbench.proof.kernel import Basis, Proof, Rejected, Rule, Statement, require


@dataclass(frozen=True)
class Solved(Statement):
    """Within the domain, the claim holds on the region's pieces, and fails off them and its gaps.

    An end that is not exact errs inwards, in its 16th digit at most.
    """

    claim: Comparison
    unknown: str
    values: Bindings
    domain: Domain
    region: Region = field(compare=False)

    def _listed(self, pieces: tuple[Piece, ...]) -> list[Text]:
        return [piece_math(piece, self.unknown) for piece in pieces]

    def line(self) -> Text:
        return listed(self._listed(self.region.pieces), " or ") or "it never holds"

    def describe(self) -> Text:
        values = [Comparison("==", Name(name), value) for name, value in self.values]
        whole = [say("{x} whole", x=Name(self.unknown))] * self.domain.whole
        facts = joined([*values, *domain_facts(self.unknown, self.domain), *whole])
        gaps = listed(self._listed(self.region.gaps))
        solved = "the solution of ", maths(self.claim), (", with ", facts, ",") if facts else ""
        return solved, " is: ", self.line(), (" (nothing is proved for ", gaps, ")") if gaps else ""

    def to_json(self) -> dict[str, Any]:
        return {
            "statement": to_text(self.claim),
            "values": {name: to_text(value) for name, value in self.values},
            "symbol": self.unknown,
            "where": [to_text(fact) for fact in domain_facts(self.unknown, self.domain)],
            "whole": [self.unknown] * self.domain.whole,
            "holds": list(map(plain, self._listed(self.region.pieces))),
            "undecided": list(map(plain, self._listed(self.region.gaps))),
        }


@dataclass(frozen=True)
class _Solving(Rule[Solved]):
    basis = Basis.ARITHMETIC

    claim: Comparison
    unknown: str
    values: Bindings
    domain: Domain
    rearranged: Proof[Follows] | None = None

    @abstractmethod
    def region(self, line: Comparison, deadline: Deadline) -> Region:
        """From a line that says what the claim says."""

    def conclude(self, deadline: Deadline) -> Solved:
        named = [self.unknown, *(name for name, _ in self.values)]
        require(sorted(named) == sorted(symbols(self.claim)), "Each other symbol needs one value.")
        require(not any(symbols(value) for _, value in self.values), "A value must be a number.")
        require(not self.domain.is_empty and self.domain == self.domain.within(REAL), "No domain.")
        try:
            region = self.region(self._line(deadline), deadline)
        except (Undefined, Unsettled):
            raise Rejected("A number cannot be worked out.") from None
        return Solved(self.claim, self.unknown, self.values, self.domain, region)

    def _line(self, deadline: Deadline) -> Comparison:
        if self.rearranged is None:
            return self.claim
        proved, values = self.rearranged.of(Follows), dict(self.values)
        require(proved.before in (self.claim, swapped(self.claim)), "It rearranges another line.")
        require(proved.link is Link.EQUIVALENT, "The rearrangement goes one way only.")
        for name in proved.given.whole:
            if name in values:
                is_whole = (
                    numbers.sign(Operation("-", values[name], call("floor", values[name]))) == 0
                )
            else:
                is_whole = self.domain.whole
            require(is_whole, f"{name} must be a whole number.")
        for fact in (*proved.given.facts, *conditions(self.claim, proved.given.whole)):
            require(self._is_given(fact, deadline), f"It needs {to_text(fact)} throughout.")
        return proved.after

    def _is_given(self, fact: Formula, deadline: Deadline) -> bool:
        from workbench.inequalities.implication.prover import follows

        domains = dict.fromkeys(symbols(fact), REAL) | {self.unknown: self.domain}
        if isinstance(fact, Comparison) and Context(domains, dict(self.values)).proves(fact):
            return True
        whole = frozenset([self.unknown] * self.domain.whole)
        given = Given(tuple(domain_facts(self.unknown, self.domain)), whole)
        return follows(substitute(fact, dict(self.values)), given, deadline)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["_Solving"]:
        rounded, whole = comparison("x >= floor(a)"), Given(whole=frozenset("a"))
        dropped = Proof(Rewrite(rounded, comparison("x >= a"), given=whole))
        for value in "7/2", "x", "4":
            yield cls(rounded, "x", (("a", parse_term(value)),), POSITIVE, dropped)
        weaker = UseLemma(comparison("x >= 3"), comparison("x >= 4"), "larger", (), True)
        yield cls(weaker.before, "x", (), POSITIVE, Proof(weaker))
        for text in "2*x >= 7", "x >= 7 - x", "x == 7/2", "x != 3", "x >= a":
            yield from (cls(comparison(text), "x", (), domain) for domain in (FROM_ONE, POSITIVE))
        claim, given = comparison("a*x >= 7"), Given((comparison("a > 0"),))
        step = Multiply(claim, comparison("x >= 7/a"), Name("a"), True, given=given)
        for value in "-2", "ln(3)", "2":
            for domain in FROM_ONE, POSITIVE:
                rule = cls(claim, "x", (("a", parse_term(value)),), domain, Proof(step))
                yield from (replace(rule, claim=comparison("a*x >= 9")), rule)


@dataclass(frozen=True)
class ReadOff(_Solving):
    name = "bounds/read-off"

    def region(self, line: Comparison, deadline: Deadline) -> Region:
        line = line if line.left == Name(self.unknown) else swapped(line)
        is_alone = line.left == Name(self.unknown) and not depends(line.right, self.unknown)
        require(is_alone, f"{self.unknown} does not stand alone.")
        is_equation = line.relation == "==" and self.domain.whole
        require(line.relation != "!=" and not is_equation, "The line must be an inequality.")
        return formula_set(line, self.claim, self.unknown, self.domain, dict(self.values))

    def explain(self, conclusion: Solved) -> Text:
        return "put in the values" + ", and round to a whole number" * self.domain.whole


@dataclass(frozen=True)
class SignChart(_Solving):
    name = "bounds/sign-chart"

    pieces: tuple[Stretch, ...] = ()
    gaps: tuple[Stretch, ...] = ()

    def region(self, line: Comparison, deadline: Deadline) -> Region:
        claim = substitute(line, dict(self.values))
        check_solution_set(claim, self.unknown, self.domain, self.pieces, self.gaps, deadline)
        return Region(*(tuple(each.piece for each in kind) for kind in (self.pieces, self.gaps)))

    def explain(self, conclusion: Solved) -> Text:
        return "the domain is cut into intervals, and on each the two sides keep their order"

    @classmethod
    def instances(cls, rng: Random) -> Iterator["_Solving"]:
        for rule in super().instances(rng):
            yield rule
            for least, is_open in product((3, 4, 3.5, 5), (True, False)):
                values = rule.domain.within(Domain(Fraction(least), None, is_open))
                yield replace(rule, pieces=(Stretch(values),))  # type: ignore[call-arg]


@dataclass(frozen=True)
class Derived(Statement):
    """Both hold: a bound's theorem, and the solution of its inequality."""

    theorem: Statement
    answer: Statement

    def describe(self) -> Text:
        return self.theorem.describe(), "; and ", self.answer.describe()

    def line(self) -> Text:
        return self.theorem.line(), ", and ", self.answer.line()

    def to_json(self) -> dict[str, Any]:
        return self.answer.to_json() | {"theorem": self.theorem.to_json()}


@dataclass(frozen=True)
class Together(Rule[Derived]):
    name, basis = "bounds/together", Basis.DEFINITION
    theorem: Proof[Any]
    answer: Proof[Any]

    def conclude(self, deadline: Deadline) -> Derived:
        return Derived(self.theorem.conclusion, self.answer.conclusion)

    def explain(self, conclusion: Derived) -> Text:
        return "the theorem, and the solution of its inequality"

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Together"]:
        solved = Proof(ReadOff(comparison("x >= 7/2"), "x", (), FROM_ONE))
        yield cls(solved, solved)
