"""Solving a bound for one symbol: the formula, the number, and which way it points."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

from workbench.algebra.numbers import evaluation as numbers
from workbench.algebra.numbers.arithmetic import Undefined, Unsettled
from workbench.algebra.numbers.rounding import Rounding, Value, value_of
from workbench.algebra.terms import add, depends
from workbench.bounds.catalogue import Meaning
from workbench.bounds.certifying import Finding, confirmed
from workbench.bounds.naming import TRAIN_ERROR
from workbench.bounds.problem import Problem, listed, read_problem
from workbench.bounds.ranges import narrowed
from workbench.bounds.reading import reading
from workbench.bounds.rules import Solved
from workbench.bounds.search import region_of
from workbench.deadline import Deadline
from workbench.errors import InputError
from workbench.inequalities.rearranging.isolation import Rearrangement, isolate, rearrangements
from workbench.inequalities.rearranging.rules.steps import Rewrite, Step
from workbench.inequalities.sign_chart.regions import Piece, Region, formula_set
from workbench.notation.definitions import has_jumps
from workbench.notation.symbols import ROLES, Domain, Role
from workbench.notation.tree import Comparison, Number, Term
from workbench.proof.kernel import Contradicted, Proof, Rejected

RELATIONS = {"<": "<=", "<=": "<=", ">": ">=", ">=": ">=", "==": "="}
TYPICAL_OTHERS = (Fraction(1, 20), Fraction(100))
# How fast a typed bound shrinks is read between this sample size and its square.
LARGE_SAMPLE = 10**12


@dataclass(frozen=True)
class Solution:
    problem: Problem
    symbol: str
    relation: str | None  # >=, <=, =, between, always or never; None if undecided
    piece: Piece | None = None  # the interval that the answer describes
    region: Region | None = None  # None if other symbols have no value either
    valid: Domain | None = None  # where the bound is a theorem
    found: Rearrangement | None = None  # if the search for the number came across it
    finding: Finding | None = field(default=None, compare=False)
    checked: Proof[Solved] | None = field(default=None, compare=False)  # of the solution set

    @property
    def low(self) -> Value | None:
        return self.piece.low if self.piece else None

    @property
    def high(self) -> Value | None:
        return self.piece.high if self.piece else None

    @property
    def pieces(self) -> tuple[Piece, ...]:
        return self.region.pieces if self.region else ()

    @property
    def value(self) -> Value | None:
        is_least = self.relation == "always" and self.problem.domains[self.symbol].whole
        if self.relation in (">=", "=") or is_least:
            return self.low
        return self.high if self.relation == "<=" else None

    @property
    def is_exact_quantity(self) -> bool:
        """Whether the unknown is the very thing that an exact formula gives."""
        entry = self.problem.entry
        return entry is not None and entry.meaning is Meaning.EXACT and self.symbol == entry.usual

    @property
    def strict(self) -> bool:
        """Whether the value itself is left out."""
        if self.piece and self.relation in (">=", "<="):
            return self.piece.low_open if self.relation == ">=" else self.piece.high_open
        return not self.region and self.problem.statement.relation in ("<", ">")

    @property
    def reason(self) -> str:
        """Why it is undecided, if it is."""
        if self.relation is not None:
            return ""
        if self.region is None:
            others = listed(name for name in self.problem.free if name != self.symbol)
            return f"No formula for {self.symbol} was found. Give values for {others}."
        return f"It could not be shown for which values of {self.symbol} the inequality holds."

    @property
    def vacuous(self) -> bool:
        """Whether the answer, though true, tells nothing."""
        entry = self.problem.entry
        if self.relation == "always":
            return entry is not None and not entry.is_goal
        if not self.problem.is_probability(self.symbol) or (entry and not entry.is_goal):
            return False
        if self.relation == "never":
            is_narrowed = any(depends(clause, self.symbol) for clause in self.problem.where)
            return entry is not None and not is_narrowed
        return self.value is not None and self.value.is_at_least(1)

    @cached_property
    def rearrangement(self) -> Rearrangement:
        """Worked out only when asked for, since a closed form needs sympy."""
        if self.found:
            return self.found
        problem = self.problem
        options = list(rearrangements(problem.statement, self.symbol, problem.context))
        return next((option for option in options if self._agrees(option)), Rearrangement((), None))

    def _agrees(self, option: Rearrangement) -> bool:
        formula, value = option.formula, self.value
        if formula is None or value is None or RELATIONS[formula.relation] != self.relation:
            return False
        domain = Domain(Fraction(0), whole=value.whole and self.relation != "=")
        try:
            [piece] = formula_set(formula, formula, self.symbol, domain, self.problem.values).pieces
        except (Undefined, Unsettled, ValueError):
            return False
        other = piece.high if self.relation == "<=" else piece.low
        return other is not None and other.is_close_to(value)

    @property
    def formula(self) -> Comparison | None:
        return self.rearrangement.formula

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.rearrangement.steps

    def proof(self, deadline: Deadline) -> Proof[Any] | None:
        """Of the number, by way of its formula if it has one; or else of the formula."""
        if self.finding and self.relation:
            proof = self.finding.read_off(self.steps, deadline) or self.checked
            return proof or self.finding.proof((), deadline.patiently())
        with suppress(Rejected):
            if self.region is None and self.formula:
                same = Rewrite(self.problem.statement, self.problem.statement)
                return confirmed(self.steps or [same], self.problem.context, deadline)
        return None

    @cached_property
    def unrounded(self) -> Value | None:
        """The value of the formula, before it is made whole or cut to the symbol's range."""
        if self.formula is None or self.region is None:
            return None
        try:
            return value_of(self.formula.right, self.problem.values, Rounding.NEAREST)
        except (Undefined, Unsettled):
            return None

    @property
    def risk(self) -> Value | None:
        """The training error plus the gap, if the bound does guarantee that gap."""
        problem = self.problem
        is_solved = problem.roles.get(self.symbol) is Role.ACCURACY
        gap = problem.values.get(problem.letter(Role.ACCURACY) or "")
        if is_solved and self.value and isinstance(self.value.number, Fraction):
            gap = Number(self.value.number)
        is_met = self.relation not in ("never", None) and (is_solved or not self.vacuous)
        if problem.train_error is None or gap is None or not is_met:
            return None
        risk = value_of(add(problem.train_error, gap), {}, Rounding.UP)
        is_exact = not is_solved or (self.value is not None and self.value.exact)
        return replace(risk, exact=risk.exact and is_exact)


def solve_bound(
    bound: str,
    values: Mapping[str, object],
    unknown: str | None = None,
    deadline: Deadline | None = None,
) -> Solution:
    """`bound` is a catalogue name or an inequality. Values are numbers, text or trees."""
    return solve_problem(read_problem(bound, values, unknown=unknown), deadline)


def solve_problem(
    problem: Problem, deadline: Deadline | None = None, *, is_aside: bool = False
) -> Solution:
    """A rule checks the number, which takes twice as long as finding it, unless it `is_aside`."""
    deadline = deadline or Deadline()
    unknown = problem.unknown
    assert unknown is not None
    if problem.train_error is not None and problem.entry is None:
        _require_gap(problem, deadline)
    if problem.free != (unknown,):
        return _symbolic(problem, unknown, deadline)
    domain = narrowed(problem, problem.domains[unknown], problem.where, deadline)
    valid = narrowed(problem, domain, problem.conditions, deadline)
    finding, found = _searched(problem, unknown, valid, deadline)
    region, checked = finding.region, None
    try:
        checked = None if is_aside else finding.proof(found.steps if found else (), deadline)
    except Contradicted:
        region = Region((), (Piece.of(valid),))
    relation, piece = reading(problem, unknown, region, domain, valid)
    entry = problem.entry
    if entry and entry.meaning is Meaning.EXACT and piece and unknown == entry.usual:
        relation = ">=" if relation == "always" else relation  # the quantity is exactly zero
        piece = replace(piece, low_open=False)
        region = replace(region, pieces=(piece,))
    if entry and not entry.is_goal:
        piece = piece and piece.outwards()
        region = replace(region, pieces=tuple(each.outwards() for each in region.pieces))
    return Solution(problem, unknown, relation, piece, region, valid, found, finding, checked)


def _searched(
    problem: Problem, unknown: str, valid: Domain, deadline: Deadline
) -> tuple[Finding, Rearrangement | None]:
    """An equation with no whole root is solved among the reals."""
    region, found = region_of(problem, unknown, valid, deadline)
    is_rootless = valid.whole and problem.statement.relation == "==" and region == Region(())
    if is_rootless and not has_jumps(problem.statement):
        reals = replace(valid, whole=False)
        roots, found = region_of(problem, unknown, reals, deadline)
        if not roots.gaps:
            return Finding(problem, unknown, reals, roots), found
    return Finding(problem, unknown, valid, region), found


def _require_gap(problem: Problem, deadline: Deadline) -> None:
    """A typed bound does not say what it limits, but how fast it shrinks can rule a gap out.

    By the central limit theorem, a measured error is off by about 1/sqrt(m) unless it is zero.
    """
    gap, size = problem.letter(Role.ACCURACY), problem.letter(Role.SAMPLE_SIZE)
    assert problem.train_error is not None and gap is not None
    values = {name: problem.values.get(name, _everyday(name)) for name in problem.domains}
    del values[gap]
    bare = replace(problem, unknown=gap, train_error=None, conditions=(), where=())
    is_consistent = numbers.sign(problem.train_error) == 0
    for name in [size] if size else values:
        solved = []
        for large in (LARGE_SAMPLE, LARGE_SAMPLE**2):
            with suppress(InputError):
                there = replace(bare, values=values).at(name, Number(Fraction(large)))
                solved.append(solve_problem(there, deadline, is_aside=True))
        gaps = [float(each.value) for each in solved if each.value]
        shrinks = len(gaps) == 2 and gaps[1] < gaps[0]
        if shrinks and (is_consistent or 2 * gaps[1] * LARGE_SAMPLE**0.5 > gaps[0]):
            if solved[0].relation == "<=" and problem.unknown != gap:
                raise InputError(
                    f"{TRAIN_ERROR} is added to a gap that is guaranteed, so write the bound as "
                    f"{gap} >= ..., or solve it for {gap}."
                )
            return
    raise InputError(
        f"{TRAIN_ERROR} is added to a gap between training and true error. No gap shrinks faster "
        f"than 1/sqrt({size or 'm'}), and this inequality does not limit {gap} in that way. "
        "Use a bound on the gap, such as hoeffding or vc-uniform."
    )


def _everyday(name: str, other: Fraction = TYPICAL_OTHERS[0]) -> Term:
    role = ROLES.get(name)
    return Number(role.typical if role else other)


def _symbolic(problem: Problem, unknown: str, deadline: Deadline) -> Solution:
    """Where a sign or a branch depends on the values, it is chosen as at typical ones."""
    found = isolate(problem.statement, unknown, problem.context)
    relation = None
    if (found.formula is None or found.provided) and (typical := _typical(problem, deadline)):
        found = typical.rearrangement if typical.formula else found
        relation = typical.relation if problem.entry else None
    if found.formula is None:
        return Solution(problem, unknown, relation, found=Rearrangement((), None))
    return Solution(problem, unknown, RELATIONS[found.formula.relation], found=found)


def _typical(problem: Problem, deadline: Deadline) -> Solution | None:
    """The threshold at an everyday value of each other symbol that has none."""
    usual: dict[str, Term] = {}
    if entry := problem.entry:
        usual_problem = read_problem(entry.name, entry.example, unknown=entry.usual)
        example = solve_problem(usual_problem, is_aside=True)
        assert example.value is not None
        usual |= {**example.problem.values, entry.usual: Number(example.value.number)}
    for other in TYPICAL_OTHERS:
        with suppress(InputError):
            filled = problem
            for name in (name for name in problem.free if name != problem.unknown):
                filled = filled.at(name, usual.get(name, _everyday(name, other)))
            solution = solve_problem(filled, deadline, is_aside=True)
            if solution.relation in (">=", "<="):
                return solution
    return None
