"""The slip that gives a wrong number, if one does.

A slip gives the number if the inequality that it leads to turns from false to true just there.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import chain

from workbench.algebra.numbers.arithmetic import Undefined, Unsettled
from workbench.algebra.numbers.evaluation import prepared
from workbench.algebra.terms import ONE
from workbench.bounds.catalogue import CATALOGUE, Meaning
from workbench.bounds.majority import shown
from workbench.bounds.problem import Problem
from workbench.bounds.solution import Solution, solve_problem
from workbench.deadline import Deadline
from workbench.errors import InputError
from workbench.inequalities.probing import Point, truth
from workbench.inequalities.rearranging.isolation import isolate, occurrences
from workbench.marking.misreadings import common_slips
from workbench.marking.precision import Typed, side
from workbench.marking.slips import COMES_OF, Slip, local_slips
from workbench.marking.working.setting import Setting
from workbench.marking.working.state import defaulted
from workbench.notation.printing import to_unicode
from workbench.notation.symbols import Role, symbols
from workbench.notation.tree import Comparison, Name, Term, substitute

COUNTS = ("mistakes", "questions")  # which are taken for a number of examples
NEAR = Fraction(1, 10**9)  # how closely a slip must give a term that has no digits


def cause(solution: Solution, typed: Typed, deadline: Deadline) -> Slip | None:
    problem, unknown = solution.problem, solution.symbol
    setting = Setting.of(problem)
    values = {name: setting.ground(value) for name, value in setting.values.items()}
    point = {name: prepared(value) for name, value in values.items() if not symbols(value)}
    defined = {name: value for name, value in values.items() if name not in point}
    candidates = list(_slips(problem, setting))
    for low, high, also in _windows(solution, typed):
        ends = prepared(low), prepared(high)
        for slip in candidates:
            deadline.check()
            claim = substitute(slip.statement, defined) if defined else slip.statement
            if _turns(claim, ({**point, unknown: end} for end in ends)):
                return replace(slip, description=slip.description + also)
    return None


def _turns(claim: Comparison, points: Iterable[Point]) -> bool:
    claim = replace(claim, relation=">=") if claim.relation == "==" else claim
    return {truth([claim], point, exactly=True) for point in points} == {True, False}


def _windows(solution: Solution, typed: Typed) -> Iterator[tuple[Term, Term, str]]:
    """Where a slip's threshold must lie for this to be its answer, the likeliest first."""
    assert solution.value is not None
    inwards = -1 if solution.relation == "<=" else 1
    if solution.value.whole and typed.is_whole:
        yield typed.moved(ONE, -inwards), typed.term, ""
        if side(typed.term, ONE) == 1:
            yield typed.term, typed.moved(ONE, inwards), ", and then rounding the wrong way"
    elif typed.units and not typed.is_rough:
        for reach in Fraction(1, 2), Fraction(1):
            yield typed.moved(typed.units[0], -reach), typed.moved(typed.units[0], reach), ""
    else:
        yield typed.moved(typed.term, -NEAR), typed.moved(typed.term, NEAR), ""


def _forms(problem: Problem, setting: Setting) -> list[Comparison]:
    """The bound as it is stated, and as a formula for the unknown."""
    assert problem.unknown is not None
    is_stated = problem.unknown in symbols(setting.start) and not defaulted(problem)
    statement = setting.start if is_stated else problem.statement
    if occurrences(statement, problem.unknown) > 1:
        return [statement]
    formula = isolate(statement, problem.unknown, setting.for_moves).formula
    return [statement, formula] if formula and formula != statement else [statement]


def _slips(problem: Problem, setting: Setting) -> Iterator[Slip]:
    common, local = _changes(tuple(_forms(problem, setting)), tuple(setting.roles.items()))
    others = list(_other_bounds(problem, setting))
    yield from common
    yield from (slip for slip in others if slip.name == "other-book")
    yield from local
    for name in "necessary", "other-question", "other-bound":
        yield from (slip for slip in others if slip.name == name)


@lru_cache(maxsize=64)  # a class's papers have the same bound, with other values
def _changes(
    forms: tuple[Comparison, ...], roles: tuple[tuple[str, Role], ...]
) -> tuple[tuple[Slip, ...], tuple[Slip, ...]]:
    """The common misreadings, and the slips of the pen."""
    common = (slip for form in forms for slip in common_slips(form, dict(roles)))
    return tuple(common), tuple(chain.from_iterable(map(local_slips, reversed(forms))))


def _other_bounds(problem: Problem, setting: Setting) -> Iterator[Slip]:
    """Every bound of the catalogue that the given values could have been put into."""
    unknown = problem.unknown or ""
    given = frozenset(setting.values) - set(defaulted(problem))
    for entry in CATALOGUE.values():
        statement, names = _statement(entry.name, given)
        missing, is_like = set(names - given), names == {*problem.values, unknown}
        if entry is problem.entry or missing not in ({unknown}, {entry.usual}):
            continue
        if missing != {unknown} and not (
            setting.domains[unknown].whole and entry.measures in COUNTS
        ):
            continue
        description = f"using {entry.name}, {to_unicode(shown(entry.tree))}"
        is_goal = not problem.entry or problem.entry.is_goal
        if entry.meaning is Meaning.NECESSARY and is_goal and missing == {unknown}:
            name, description = "necessary", f"{description}, which is necessary but not enough"
        elif missing != {unknown}:
            name, description = "other-question", f"{description}, which counts {entry.measures}"
            statement = replace(statement, relation=">=")  # as a number of examples would be
        else:
            name = "other-book" if is_like else "other-bound"
        yield Slip(name, description, substitute(statement, {missing.pop(): Name(unknown)}))


@lru_cache(maxsize=1024)
def _statement(bound: str, given: frozenset[str]) -> tuple[Comparison, frozenset[str]]:
    """The bound in the symbols that have values, where it can be, and the symbols that it has."""
    entry = CATALOGUE[bound]
    statement = entry.tree
    for name, term in entry.definitions_besides(given).items():
        statement = substitute(statement, {name: term})
    return statement, frozenset(symbols(statement))


@dataclass(frozen=True)
class Slipped:
    name: str
    description: str
    solution: Solution


def slipped_answers(problem: Problem, deadline: Deadline | None = None) -> tuple[Slipped, ...]:
    """The distinct wrong numbers that common slips give, for a question's wrong options."""
    deadline = deadline or Deadline()
    right, setting = solve_problem(problem, deadline), Setting.of(problem)
    seen, found = {right.value.rounded() if right.value else None}, []
    for slip in common_slips(_forms(problem, setting)[0], setting.roles):
        statement = slip.statement
        for name, term in problem.definitions.items():
            statement = substitute(statement, {name: term})
        if problem.unknown not in symbols(statement):
            continue
        try:
            changed = replace(problem, statement=statement)
            solution = solve_problem(changed, deadline, is_aside=True)
        except (InputError, Undefined, Unsettled):
            continue
        is_plausible = solution.relation == right.relation and not solution.vacuous
        if solution.value and is_plausible and solution.value.rounded() not in seen:
            seen.add(solution.value.rounded())
            found.append(Slipped(slip.name, COMES_OF.format(what=slip.description), solution))
    return tuple(found)
