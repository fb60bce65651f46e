"""Try the standard arguments in turn, the simplest first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, permutations, takewhile
from typing import Any

from workbench.algebra.terms import ONE, ZERO, swapped
from workbench.deadline import Deadline
from workbench.inequalities.proving.rules.sums import count
from workbench.notation.tree import (
    INFINITY,
    BigOperator,
    Call,
    Comparison,
    Expectation,
    Formula,
    Negative,
    Operation,
    Probability,
    Quantifier,
    Term,
    children,
    conjuncts,
    joined,
    negation,
    walk,
)
from workbench.probability.abstraction import atoms
from workbench.probability.forms import term
from workbench.probability.model import Model, members_of
from workbench.probability.rules.logic import Cases, Line
from workbench.probability.rules.operators import UnionBound
from workbench.probability.search.chernoff import generating_bounds, maximum_bounds
from workbench.probability.search.families import by_members, lifted
from workbench.probability.search.pointwise import by_convexity, by_erasing, by_tangent
from workbench.probability.search.ranges import limits, mean_range, simple_bounds
from workbench.probability.search.steps import EARNEST, Search, claim, put_in
from workbench.probability.search.tails import (
    by_earlier_events,
    complement,
    lower_bounds,
    upper_bounds,
)
from workbench.probability.search.values import add_up, atom_value, by_law, sum_in_parts

MOST_CANDIDATES = 40


def prove_random(
    goal: Formula,
    model: Model,
    known: Sequence[Line],
    deadline: Deadline,
    accepts: Callable[[Line], bool] = bool,
) -> Line | None:
    """A proof from the model's facts and the `known` lines, of a kind that the caller `accepts`."""
    words = (part for node in (goal, *model.given.facts) for part in walk(node))
    is_exponential = any(isinstance(w, Call) and w.function in ("exp", "ln", "log2") for w in words)
    search = Search(model, deadline, tuple(known), is_exponential)
    search.known += tuple(filter(None, _preliminaries(search, goal)))
    searches = [search, *[replace(search, is_exponential=True)] * (not is_exponential)]
    lines = (line for each in searches for line in _attempts(each, goal))
    return next((line for line in lines if line and accepts(line)), None) or _by_cases(search, goal)


def _preliminaries(search: Search, goal: Formula) -> Iterator[Line | None]:
    """What is plain of the goal's sums of numbers, and of the means inside its events."""
    for atom in atoms(search.model, goal):
        if isinstance(atom, Probability):
            yield from (atom_value(search, mean) for mean in search.means(atom.event))
        elif isinstance(atom, BigOperator) and _is_plain_sum(search, atom):
            sign = search.algebra(Comparison(">=", atom.body, ZERO))
            yield sign and add_up(search, atom, sign)
            yield sum_in_parts(search, atom)


def _is_plain_sum(search: Search, atom: BigOperator) -> bool:
    return atom.operator == "sum" and not search.means(atom) and not search.model.is_random(atom)


def _prove(search: Search, goal: Formula) -> Line | None:
    return next(filter(None, _attempts(search, goal)), None)


def _attempts(search: Search, goal: Formula) -> Iterator[Line | None]:
    yield _by_fewest(search, goal, search.known)
    if parts := _parts(goal):
        proofs = list(takewhile(bool, (_prove(search, part) for part in parts)))
        if len(proofs) == len(parts):
            yield search.algebra(goal, *proofs)
    if not isinstance(goal, Comparison) or goal.relation == "!=":
        yield _conclude(search, goal, [])
        yield by_members(search, goal)
        return
    # A lone probability is 0 or 1 if it can be erased, and that is seldom what is claimed.
    is_lone = [type(mean) for mean in search.means(goal)] == [Probability]
    is_lone &= not {goal.left, goal.right} & {ZERO, ONE}
    yield from _by_events_above(search, goal) if search.known and is_lone else ()
    yield None if is_lone else by_erasing(search, goal)
    yield _by_equal_shares(search, goal)
    for lines in islice(_arguments(search, goal), MOST_CANDIDATES):
        yield _conclude(search, goal, lines)
        yield from (line for line in lines if line.conclusion.formula == goal)
    yield by_erasing(search, goal) if is_lone else None
    yield by_members(search, goal)
    yield _by_erasing_values(search, goal)


def _by_events_above(search: Search, goal: Comparison) -> Iterator[Line | None]:
    """In a written proof, an event is most often compared with those of the lines above it."""
    match goal if isinstance(goal.left, Probability) else swapped(goal):
        case Comparison("<" | "<=", Probability(event)):
            lines = by_earlier_events(search, event)
        case Comparison(">" | ">=", Probability(event)):
            failures = filter(None, by_earlier_events(search, negation(event)))
            lines = complement(search, event, failures)
        case _:
            return
    yield from (search.algebra(goal, line) for line in lines)


def _by_erasing_values(search: Search, goal: Comparison) -> Line | None:
    """Once a fair coin has been averaged out, what is left may hold at every outcome."""
    lines = list(filter(None, (by_law(search, mean) for mean in search.means(goal))))
    rest = put_in(goal, lines)
    return search.algebra(goal, *lines, by_erasing(search, rest)) if lines else None


def _parts(goal: Formula) -> Sequence[Formula]:
    """Goals that together say the same: max(a, b) <= c is a <= c and b <= c."""
    if not isinstance(goal, Comparison):
        return parts if len(parts := conjuncts(goal)) > 1 else ()
    match goal := swapped(goal) if ">" in goal.relation else goal:
        case Comparison("<" | "<=", Call("max", terms)):
            return [replace(goal, left=each) for each in terms]
        case Comparison("<" | "<=", Call("abs", (inner,))):
            return [replace(goal, left=each) for each in (inner, Negative(inner))]
        case Comparison("<" | "<=", _, Call("min", terms)):
            return [replace(goal, right=each) for each in terms]
    return ()


def _by_equal_shares(search: Search, goal: Comparison) -> Line | None:
    """For a union of n events to have probability at most b, ask b/n of each."""
    match goal if isinstance(goal.left, Probability) else swapped(goal):
        case Comparison("<=", Probability(Quantifier("any", event) as family), bound):
            pass
        case Comparison(">=", Probability(Quantifier("all", success) as family), least):
            event, bound = negation(success), term("1 - p", p=least)
        case _:
            return None
    if family.high == INFINITY or search.means(bound):
        return None
    share = search.tidy(Operation("/", bound, count(family)))
    each = _prove(search, Comparison("<=", Probability(event), share))
    return search.algebra(goal, search.apply(UnionBound, search.model, family, each))


def _by_cases(search: Search, goal: Formula) -> Line | None:
    """A variable in [a, b] is a constant if a = b. The usual arguments divide by b - a."""
    for member in members_of(search.model.declarations):
        low, high = limits(search, member)
        if low is None or high is None or search.algebra(test := Comparison("<", low, high)):
            continue
        defined = search.algebra(joined("and", [Comparison("==", x, x) for x in (low, high)]))
        flat = Search(search.model.adding(negation(test)), search.deadline)
        flat.known = tuple(mean_range(flat, member, Expectation(member)))
        if not search.known and (fails := _prove(flat, goal)):
            holds = prove_random(goal, search.model.adding(test), (), search.deadline)
            return search.apply(Cases, search.model, test, defined, holds, fails)
    return None


def _arguments(search: Search, goal: Comparison) -> Iterator[list[Line]]:
    yield []
    yield from ([line] for line in by_convexity(search, goal) if line)
    small, large = (goal.left, goal.right)[:: -1 if ">" in goal.relation else 1]
    for atom in search.means(small, large):
        if isinstance(atom, Probability):
            # A probability that is subtracted, or divides, is taken to need the other bound.
            is_above = (atom in search.means(small)) != _is_inverted(search, atom, small, large)
            bounds = upper_bounds if is_above else lower_bounds
            yield from ([line] for line in bounds(search, atom.event))
        elif isinstance(atom, Expectation):
            yield from _of_expectation(search, atom)
    yield from ([line] for line in by_tangent(search, goal) if line)
    # In a ratio such as P(A and B)/P(B), one event may imply another.
    chances = [atom for atom in search.means(goal) if isinstance(atom, Probability)]
    inclusions = (lifted(search, Comparison("<=", *pair)) for pair in permutations(chances[:4], 2))
    if lines := list(filter(None, inclusions)):
        yield lines


def _is_inverted(search: Search, atom: Term, *sides: Term) -> bool:
    return any(
        isinstance(side, Operation) and side.operator in "-/" and atom in search.means(side.right)
        for side in sides
    )


def _of_expectation(search: Search, mean: Expectation) -> Iterator[list[Line]]:
    match mean.operand:
        case BigOperator("sup") as extreme:
            yield from maximum_bounds(search, mean, extreme)
        case Call("exp", (exponent,)):
            is_scaled = isinstance(exponent, Operation) and exponent.operator == "*"
            rate: Any
            of: Any
            rate, of = children(exponent) if is_scaled else (ONE, exponent)
            if search.model.is_random(rate):
                rate, of = ONE, exponent
            for bound in generating_bounds(search, rate, of):
                other = claim(bound).left
                assert isinstance(other, Expectation)
                same = Comparison("==", mean, other)
                link = search.lifted(same, mean, other)
                yield [bound] if mean == other or not link else [link, bound]


def _conclude(search: Search, goal: Formula, lines: Sequence[Line]) -> Line | None:
    """By algebra from the lines; then with the values of the means; then with their ranges too."""
    if lines and (line := _by_chain(search, goal, lines)):
        return line
    premises = [*lines, *search.known]

    def means() -> list[Term]:
        formulas = [line.conclusion.formula for line in premises]
        return search.means(goal, *formulas, *search.model.facts_about(goal))

    def add_values() -> None:
        premises.extend(filter(None, (atom_value(search, atom) for atom in means())))

    add_values()
    if line := _by_fewest(search, goal, premises) or _by_chain(search, goal, premises):
        return line
    for _ in range(2):
        premises += [line for atom in means() for line in simple_bounds(search, atom) if line]
        add_values()
        if line := _by_fewest(search, goal, premises):
            return line
    return None


def _by_chain(search: Search, goal: Formula, lines: Sequence[Line]) -> Line | None:
    """Put what the lines give in place of the means. What is left may need calculus."""
    left, used = goal, list[Line]()
    for line in lines:
        bound = line.conclusion.formula
        if isinstance(bound, Comparison) and bound.left in search.means(left):
            left, used = put_in(left, [line]), [*used, line]
    if not used:
        return None
    return search.algebra(goal, *used) or search.algebra(
        goal, *used, search.algebra(left, stages=EARNEST)
    )


def _by_fewest(search: Search, goal: Formula, lines: Sequence[Line]) -> Line | None:
    """A line that is not needed would only puzzle the reader."""
    kept = list(dict.fromkeys(lines))
    best = search.algebra(goal, *kept)
    for line in list(kept) if best else ():
        fewer = [other for other in kept if other is not line]
        if shorter := search.algebra(goal, *fewer):
            kept, best = fewer, shorter
    return best
