"""Marking an answer that is given in numbers, and saying what is wrong with it."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from workbench.algebra.numbers.rounding import Value, value_of
from workbench.algebra.terms import ONE, add, subtract
from workbench.bounds.givens import require_defined
from workbench.bounds.solution import RELATIONS, Solution
from workbench.deadline import Deadline
from workbench.inequalities.probing import truth
from workbench.inequalities.rearranging.isolation import occurrences
from workbench.inequalities.sign_chart.regions import Piece
from workbench.marking.causes import cause
from workbench.marking.precision import (
    Typed,
    as_term,
    is_near,
    last_digit,
    side,
    typed_number,
)
from workbench.marking.sets import End, Interval, Options, agrees, described
from workbench.marking.slips import COMES_OF
from workbench.marking.working.judgement import Remark
from workbench.marking.working.reading import has_maths
from workbench.notation.symbols import Domain, Role
from workbench.notation.tree import Comparison, Name, Term, substitute, walk

EARLY = Fraction(1, 100)  # how far short of its limit an iteration is likely to be stopped
INCOMPLETE = Remark("incomplete", "It leaves out other values at which the statement holds.")
GAP_FOR_RISK = Remark(
    "gap-for-risk", "That is the gap. Add the training error to get the bound on the true error."
)
STRICTNESS = Remark(
    "strictness", "Only the end point is at fault. Check whether the statement holds exactly there."
)


def mark_word(solution: Solution, word: str) -> bool | None:
    """Whether it always holds, or never does."""
    if solution.relation in (None, word):
        return None if solution.relation is None else True
    if word == "never" or solution.valid is None:
        return False
    domain = solution.problem.domains[solution.symbol]
    domain = domain if solution.problem.conditions else solution.valid
    return agrees([Interval()], solution.pieces, domain, lambda *_: False)


def mark_numbers(
    solution: Solution, options: Options, text: str, deadline: Deadline
) -> tuple[bool | None, Remark | None]:
    """Whether the answer describes the solution set, or names the threshold that was asked for."""
    assert solution.region is not None
    claims = [claim for option in options for claim in option]
    for claim in claims:
        require_defined(claim.right, {})
    is_value = len(claims) == 1 and claims[0].relation == "=="
    if is_value and not has_maths(text) and (risk := _asked_risk(solution)):
        return _mark_risk(claims[0].right, risk, solution, text, deadline)
    if is_value and solution.value and _names_value(claims[0], solution, text):
        is_one_of_several = solution.relation == "=" and len(solution.pieces) > 1
        return (False, INCOMPLETE) if is_one_of_several else (True, None)
    if is_value and not solution.pieces:  # m = -7 describes no m, but it does not say so
        return False, None
    domain = _domain(solution)
    intervals = described(options, domain)

    def describes(pieces: tuple[Piece, ...], strictly: bool = True) -> bool:
        return agrees(intervals, pieces, domain, _end_test(solution, text, strictly))

    if describes(solution.pieces):
        return (None if solution.region.gaps and len(intervals) > 1 else True), None
    if (asked := threshold(solution)) and describes((asked,)):
        return True, None
    if describes(solution.pieces, strictly=False):
        return False, STRICTNESS
    if any(describes((piece,)) for piece in solution.pieces) and not is_value:
        return False, INCOMPLETE
    if len(claims) > 1 or solution.value is None:
        return False, None
    return False, _diagnosis(claims[0], solution, text, deadline)


def _asked_risk(solution: Solution) -> Value | None:
    """With a training error, a number alone is the bound on the true error, and not the gap."""
    is_gap = solution.problem.roles.get(solution.symbol) is Role.ACCURACY
    return solution.risk if is_gap else None


def _mark_risk(
    term: Term, risk: Value, solution: Solution, text: str, deadline: Deadline
) -> tuple[bool, Remark | None]:
    assert solution.value is not None and solution.problem.train_error is not None
    is_right = _end_test(solution, text, strictly=False)
    train_error, typed = solution.problem.train_error, typed_number(term, text)
    exact = add(train_error, _exact(solution.value, solution))
    if side(term, exact) == 0 or is_right(End(term), risk, False):
        return True, None
    if is_right(End(term), solution.value, False):
        return False, GAP_FOR_RISK
    gap = replace(typed, term=subtract(term, train_error))
    remark = last_digit(typed, exact) or _slip(gap, solution, deadline)
    return False, remark or _distance(gap, solution.value, solution)


def _domain(solution: Solution) -> Domain:
    """The values that the answer speaks of. A bound's range of validity is part of its answer."""
    problem, value = solution.problem, solution.value
    domain = problem.domains[solution.symbol]
    domain = domain if problem.conditions and not problem.where else solution.valid or domain
    if value and domain.high is not None and not domain.whole and value.is_at_least(domain.high):
        return replace(domain, high=None, high_open=False) if solution.vacuous else domain
    return replace(domain, whole=False) if value and not value.whole else domain


def threshold(solution: Solution) -> Piece | None:
    """A count, or a bound of the catalogue, asks from which value on the inequality holds."""
    is_asked = solution.problem.entry or solution.problem.domains[solution.symbol].whole
    if not (is_asked and solution.piece and solution.relation in (">=", "<=")):
        return None
    if solution.relation == ">=":
        return replace(solution.piece, high=None)
    return replace(solution.piece, low=None)


def _names_value(claim: Comparison, solution: Solution, text: str) -> bool:
    """A number alone gives the threshold. So does m = 99, if the inequality holds there."""
    is_bare = not has_maths(text)
    accepted = [solution.value]
    if solution.relation == "=":
        accepted += [piece.low for piece in solution.pieces if piece.is_point]
    is_right = _end_test(solution, text, strictly=not is_bare and not solution.problem.entry)
    return any(is_right(End(claim.right), value, solution.strict) for value in accepted if value)


def _end_test(solution: Solution, text: str, strictly: bool) -> Callable[[End, Value, bool], bool]:
    """A rounded end hides the difference between < and <=, but an exact one shows it."""

    def is_right(end: End, value: Value, is_open: bool) -> bool:
        exact = _exact(value, solution)
        if side(end.at, exact) == 0:
            return end.is_open == is_open or not strictly
        return not (value.whole and value.exact) and _is_near(end.at, value, solution, text)

    return is_right


def _exact(value: Value, solution: Solution) -> Term:
    if value == solution.value and not value.exact and solution.formula:
        return substitute(solution.formula.right, solution.problem.values)
    return as_term(value)


def _is_near(term: Term, value: Value, solution: Solution, text: str) -> bool:
    statement = substitute(solution.problem.statement, solution.problem.values)
    if not value.exact and value_of(term, {}, value.rounding).is_close_to(value):
        return True  # such as sqrt(2), for an end that was found by search
    return is_near(term, _exact(value, solution), value.rounding, text, set(walk(statement)))


def _diagnosis(
    claim: Comparison, solution: Solution, text: str, deadline: Deadline
) -> Remark | None:
    value, direction = solution.value, RELATIONS.get(claim.relation)
    assert value is not None
    if direction != "=" and solution.relation == "=":
        sentence = "The question is an equation, so the answer is a value of {x} and not a range."
        return Remark("not-an-equation", sentence, {"x": Name(solution.symbol)})
    if direction not in ("=", solution.relation):
        is_one_sided = direction and solution.relation in (">=", "<=")
        return Remark("not-flipped", "It points the wrong way.") if is_one_sided else None
    typed = typed_number(claim.right, text)
    if value.whole and claim.relation in ("<", ">") and typed.is_whole:  # m > 98 is m >= 99
        typed = Typed(typed.moved(ONE, 1 if claim.relation == ">" else -1))
    if side(typed.term, _exact(value, solution)) == 0:
        return STRICTNESS
    remark = _rounding(typed, value, solution) or _slip(typed, solution, deadline)
    return remark or _distance(typed, value, solution)


def _slip(typed: Typed, solution: Solution, deadline: Deadline) -> Remark | None:
    slip = cause(solution, typed, deadline)
    return Remark(slip.name, COMES_OF, {"what": slip.description}) if slip else None


def _rounding(typed: Typed, value: Value, solution: Solution) -> Remark | None:
    """A slip in the last digit, which needs no other explanation."""
    exact, fields = as_term(value), {"x": Name(solution.symbol)}
    if not (value.whole and value.exact):
        return last_digit(typed, exact)
    inwards = -1 if solution.relation == "<=" else 1
    is_short = side(exact, typed.term) == inwards
    if not is_short or side(typed.moved(ONE, inwards), exact) == -inwards:
        return None
    right, wrong = ("up", "down") if inwards > 0 else ("down", "up")
    if typed.is_whole:
        sentence = f"It is out by one. {{x}} must be rounded {right}, and not {wrong}."
        return Remark(f"rounded-{wrong}", sentence, fields)
    return Remark("not-whole", f"{{x}} is a whole number, so round it {right}.", fields)


def _distance(typed: Typed, value: Value, solution: Solution) -> Remark | None:
    """Which side of the answer it is on, when no slip accounts for it."""
    exact, problem = as_term(value), solution.problem
    if solution.relation not in (">=", "<=") or not (way := side(typed.term, exact)):
        return None
    size = "large" if way > 0 else "small"
    holds = truth([problem.statement], {**problem.values, solution.symbol: typed.term}, True)
    if (way > 0) == (solution.relation == ">="):
        if holds and not (problem.entry and not problem.entry.is_goal):
            return Remark("not-tight", f"It meets the bound, but is too {size} to be the answer.")
        return Remark(f"too-{size}", f"It is too {size}: the bound does not go that far.")
    if holds:
        return Remark(
            "by-accident", "The inequality holds there, but not at every value beyond it."
        )
    is_near = side(typed.moved(exact, -way * EARLY), exact) == -way
    if is_near and occurrences(problem.statement, solution.symbol) > 1:
        sentence = "It falls just short. If you iterated, you may have stopped too early."
        return Remark("stopped-early", sentence)
    return Remark(f"too-{size}", f"It is too {size}: the inequality fails there.")
