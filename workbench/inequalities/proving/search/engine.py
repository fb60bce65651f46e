"""Trying tactics on a goal, to a given depth."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from workbench.algebra.boundary import trying_sympy
from workbench.algebra.numbers.arithmetic import Undefined, Unsettled
from workbench.algebra.terms import top_down
from workbench.deadline import Deadline
from workbench.errors import TimeUp
from workbench.inequalities.implication.meaning import is_numerical
from workbench.inequalities.probing import Point
from workbench.inequalities.proving.rules.checks import Premise
from workbench.inequalities.proving.rules.logic import Algebra, Cases, Instance
from workbench.inequalities.proving.search.samples import Sampler, at_small_sizes, fails
from workbench.notation.symbols import symbols
from workbench.notation.tree import (
    Binder,
    Formula,
    N,
    Node,
    Term,
    children,
    conjuncts,
    joined,
    negation,
)
from workbench.proof.holds import Given, Holds
from workbench.proof.kernel import Proof, Rejected, Rule, require

POINTS = 36
SMALL_SIZES = 3
STEP_SECONDS = 5.0
DEAD_ENDS = Rejected, Undefined, Unsettled

Attempt = Callable[[], Premise]
Tactic = Callable[["Goal"], Iterable[Attempt]]


class Exhausted(Exception):
    """The search has checked as many steps as it was allowed."""


class Engine:
    def __init__(self, tactics: Sequence[Tactic], deadline: Deadline, steps: int) -> None:
        self.tactics, self.deadline, self.steps = tactics, deadline, steps
        self.before: str | None = None  # it may use only the library's results before this one
        self.unproved: set[str] = set()  # those of which it found no proof
        self.failed: dict[Holds, float] = {}  # with the greatest depth that was tried
        self._proved: dict[Holds, Premise] = {}
        self._checked: dict[Any, Premise | None] = {}
        self._points: dict[tuple[Given, frozenset[str]], list[Point]] = {}

    def by(self, rule: Rule[Holds]) -> Premise:
        if rule not in self._checked:
            if self.steps <= 0:
                raise Exhausted
            self.steps -= 1
            try:
                self._checked[rule] = Proof(rule, self.deadline.within(STEP_SECONDS))
            except (Rejected, TimeUp):
                self._checked[rule] = None
            self.deadline.check()
        if (proof := self._checked[rule]) is None:
            raise Rejected(f"The rule {rule.name} does not apply.")
        return proof

    def points(self, given: Given, node: Node) -> list[Point]:
        key = given, frozenset(symbols(node))
        if key not in self._points:
            self._points[key] = list(Sampler(given, symbols(node)).points(POINTS))
        return self._points[key]

    def is_plausible(self, formula: Formula, given: Given) -> bool:
        self.deadline.check()
        given = relevant(given, formula)
        if is_numerical(joined("and", [formula, *given.facts])):
            cases = [(formula, given)]
        else:
            cases = [case[1:] for case in islice(at_small_sizes(formula, given), SMALL_SIZES)]
        return not any(fails(f, point) for f, facts in cases for point in self.points(facts, f))

    def prove(self, formula: Formula, given: Given, depth: int) -> Premise:
        """A proof that assumes no more than is given. Raises Rejected if none is found."""
        given = relevant(given, formula)
        key = Holds(formula, given)
        if key not in self._proved:
            require(self.failed.get(key, -1) < depth, "It has been tried.")
            is_new, self.failed[key] = key not in self.failed, depth
            if is_new and not self.is_plausible(formula, given):
                self.failed[key] = float("inf")
                raise Rejected("It is false.")
            self._proved[key] = first(self._attempts(Goal(self, formula, given, depth)))
        return self._proved[key]

    def _attempts(self, goal: "Goal") -> Iterator[Attempt]:
        yield goal.by_algebra
        for tactic in self.tactics if goal.depth > 0 else ():
            with trying_sympy(*DEAD_ENDS):
                yield from tactic(goal)


@dataclass(frozen=True)
class Goal:
    engine: Engine
    formula: Any  # a Formula; most tactics look only at a Comparison
    given: Given
    depth: int

    def by(self, rule: Rule[Holds]) -> Premise:
        return self.engine.by(rule)

    def by_algebra(self, *using: Premise) -> Premise:
        if len(using) == 1 and using[0].conclusion.formula == self.formula:
            return using[0]
        return self.by(Algebra(self.formula, self.given, using))

    def to(self, formula: Formula, *facts: Formula) -> "Goal":
        """Another goal at the same depth, perhaps with more facts."""
        return replace(self, formula=formula, given=self.given.adding(*facts))

    def prove(self, formula: Formula, *facts: Formula, cost: int = 1) -> Premise:
        return self.engine.prove(formula, self.given.adding(*facts), self.depth - cost)

    def is_plausible(self, formula: Formula, *facts: Formula) -> bool:
        return self.engine.is_plausible(formula, self.given.adding(*facts))

    def is_evident(self, formula: Formula) -> bool:
        try:
            return bool(self.engine.prove(formula, self.given, 0))
        except Rejected:
            return False

    def instance(
        self, general: Premise, values: Mapping[str, Term] = {}, *using: Premise
    ) -> Premise:
        if not values and self.given.includes(general.conclusion.given):
            return general
        return self.by(Instance(general, tuple(values.items()), self.given, using))

    def by_cases(self, test: Formula, prove: Callable[["Goal"], Premise]) -> Premise:
        def case(fact: Formula) -> Premise:
            branch = self.to(self.formula, fact)
            is_empty = is_numerical(fact) and not self.engine.points(branch.given, fact)
            return first([branch.by_algebra] * is_empty + [lambda: prove(branch)])

        return self.by(Cases(test, self.given, case(test), case(negation(test))))


def first(attempts: Iterable[Attempt]) -> Premise:
    for attempt in attempts:
        with trying_sympy(*DEAD_ENDS):
            return attempt()
    raise Rejected("No proof was found.")


def relevant(given: Given, node: Node, constants: bool = False) -> Given:
    """The facts that are tied to its names, however distantly, and perhaps those with none."""
    facts = {fact: set(symbols(fact)) for fact in conjuncts(*given.facts)}
    names = set(symbols(node))
    while more := {name for own in facts.values() if own & names for name in own} - names:
        names |= more
    kept = (fact for fact, own in facts.items() if own & names or (constants and not own))
    return Given(tuple(kept), given.whole & names)


def outer_parts(node: Node) -> list[Any]:
    """Its distinct parts that are not under a binder, innermost first."""
    inner = [] if isinstance(node, Binder) else [p for c in children(node) for p in outer_parts(c)]
    return list(dict.fromkeys([*inner, node]))


def swap(node: N, parts: Mapping[Any, Any]) -> N:
    """With other terms for some of its outer parts."""
    return top_down(node, parts.get, Binder)


def new_names(*nodes: Node, letters: str = "uvwstcabyz") -> Iterator[str]:
    taken = {name for node in nodes for name in symbols(node)}
    candidates = [*letters, *(f"{letters[0]}{number}" for number in range(1, 99))]
    return (name for name in candidates if name not in taken)
