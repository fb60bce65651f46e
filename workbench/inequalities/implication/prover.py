"""Proving that a formula has a value and is true, wherever some facts hold.

The premises, and the denial of the formula, go to the solver as polynomial conditions on the
atoms. While it finds a model, true clauses that the model breaks are added. No model is a proof.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import IntEnum
from itertools import islice

from workbench.algebra.numbers.arithmetic import sign_of
from workbench.algebra.signs import NOT_NEGATIVE
from workbench.deadline import Deadline
from workbench.inequalities.implication.asking import Question
from workbench.inequalities.implication.facts import (
    context_of,
    implied_domains,
    plain_bound,
    series,
    within,
)
from workbench.inequalities.implication.knowledge import Knowledge
from workbench.inequalities.implication.meaning import conditions, constant, is_whole
from workbench.inequalities.implication.ratios import Clause, Literal, Ratio, atoms_in
from workbench.inequalities.implication.reading import Reader
from workbench.inequalities.implication.refinement import Model, Refiner
from workbench.inequalities.implication.views import plainest, views
from workbench.notation.tree import (
    INFINITY,
    SIGNS,
    BigOperator,
    Binder,
    Call,
    Comparison,
    Formula,
    Indexed,
    Name,
    Node,
    Not,
    Operation,
    Quantifier,
    Term,
    children,
    conjuncts,
    names,
    negation,
    substitute,
    walk,
)
from workbench.proof.holds import Given
from workbench.solver.answers import Answer, TooComplex

ROUNDS = 24
WHOLE_ROUNDS = 2  # the solver can go on finding new fractions for ever
CLAUSES_A_ROUND = 10
QUERY_SECONDS = 3.0


class Effort(IntEnum):
    GLANCE = 0  # the formula and a premise take the same form, or its terms show its sign
    ALGEBRA = 1  # also the solver, which knows that ln is increasing and whole numbers lie 1 apart
    TANGENTS = 2  # also that ln lies below its tangents


def follows(
    formula: Formula,
    given: Given,
    deadline: Deadline,
    premises: Sequence[Formula] = (),
    effort: Effort = Effort.ALGEBRA,
) -> bool:
    """False means only that no proof was found. Unlike the facts, premises settle no signs."""
    known = conjuncts(*given.facts, *premises)
    if not (wanted := [part for part in conjuncts(formula) if part not in known]):
        return True
    if not series(formula, anywhere=True) <= {each for fact in known for each in series(fact)}:
        return False  # nothing here shows that an infinite sum converges
    if not (wanted := [part for part in wanted if not _is_enclosed(part, given)]):
        return True
    try:
        prover = _Prover(given, conjuncts(*premises), formula, deadline, effort)
        return all(prover.establishes(part, effort) for part in wanted)
    except TooComplex:
        return False


def _is_enclosed(claim: Formula, given: Given) -> bool:
    """Whether interval arithmetic shows it as it stands, which needs no normal form."""
    context, needed = context_of(given, claim), (*conditions(claim, given.whole), claim)
    return all(isinstance(each, Comparison) and context.proves(each) for each in needed)


class _Prover:
    def __init__(
        self,
        given: Given,
        premises: Sequence[Formula],
        goal: Formula,
        deadline: Deadline,
        effort: Effort,
    ) -> None:
        self.given, self.premises, self.deadline = given, premises, deadline
        self.known = Knowledge(deadline)
        self.reader = Reader(self.known, implied_domains(given), self._throughout)
        self.assumed: set[Formula] = set()
        self.others: list[Clause] = []  # from what is not a single comparison
        facts = conjuncts(*given.facts)
        self.is_polynomial = effort > Effort.GLANCE and all(
            map(_is_rational, (goal, *facts, *premises))
        )
        for fact in facts:
            self._assume(fact)
        for fact in (each for each in facts if isinstance(each, Quantifier)):
            for instance in self._instances(fact, goal):
                self._assume(instance)
        for premise in premises:
            for condition in conditions(premise, given.whole):
                self._assume(condition, is_needed=False)

    def _views(self, claim: Comparison, held: bool = False) -> list[Literal]:
        """The solver needs no help with polynomials."""
        if not self.is_polynomial:
            return views(claim, self.reader, held)
        gap = self.reader.ratio(claim.left) - self.reader.ratio(claim.right)
        return [self.known.clause((gap, SIGNS[claim.relation]))[0]]

    def _assume(self, fact: Formula, is_needed: bool = True) -> None:
        """Take it as known when signs are worked out."""
        if fact in self.assumed:
            return
        self.assumed.add(fact)
        for condition in conditions(fact, self.given.whole):
            self._assume(condition, is_needed=False)
        with suppress(TooComplex):
            if isinstance(fact, Comparison) and not (
                plain_bound(fact) and fact in self.given.facts
            ):
                for view in self._views(fact):
                    self.known.assume(view)
            elif is_needed and not isinstance(fact, Comparison):
                self.others += self.reader.clauses(fact)

    def _instances(self, fact: Quantifier, goal: Formula) -> Iterator[Formula]:
        """What holds for all i, at the indices that are in use."""
        nodes = [part for each in (goal, *self.premises) for part in walk(each)]
        places: list[Term] = [i for x in nodes if isinstance(x, Indexed) for i in x.indices]
        places += [Name(name) for name in names(goal) if name in self.given.whole]
        for place in dict.fromkeys([*places, fact.low]) if fact.operator == "all" else ():
            if is_whole(place, self.given.whole) and self._is_within(place, fact):
                for part in conjuncts(substitute(fact.body, {fact.index: place})):
                    yield from (
                        self._instances(part, goal) if isinstance(part, Quantifier) else [part]
                    )

    def _is_within(self, place: Term, binder: Binder) -> bool:
        ratio = self.reader.ratio
        gaps = [ratio(place) - ratio(binder.low)]
        gaps += [] if binder.high == INFINITY else [ratio(binder.high) - ratio(place)]
        return all(self.known.signs(gap) <= NOT_NEGATIVE for gap in gaps)

    def _throughout(self, binder: Binder, body: Formula) -> bool:
        facts = conjuncts(*self.given.facts)
        plain = (f for f in facts if not any(isinstance(x, BigOperator) for x in walk(f)))
        given, body = within(Given(tuple(plain), self.given.whole), binder, body)
        return follows(body, given, self.deadline, effort=Effort.GLANCE)

    def establishes(self, goal: Formula, effort: Effort) -> bool:
        for condition in conditions(goal, self.given.whole):
            if condition not in self.assumed:
                if not self._follows(condition, max(effort, Effort.ALGEBRA)):
                    return False
                self._assume(condition, is_needed=False)
        return self._follows(goal, effort)

    def _follows(self, claim: Formula, effort: Effort) -> bool:
        if isinstance(claim, Quantifier) and claim.operator == "all":
            inner, body = within(self.given.adding(*self.premises), claim, claim.body)
            return follows(body, inner, self.deadline, effort=effort)
        options = claim.operands if getattr(claim, "kind", "") == "or" else (claim,)  # type: ignore[union-attr]
        options = tuple(negation(x.operand) if isinstance(x, Not) else x for x in options)
        goals = [self._views(each) for each in options if isinstance(each, Comparison)]
        if any(self.known.plain_signs(v.polynomial) <= v.signs for goal in goals for v in goal):
            return True
        firsts = [] if self.is_polynomial else [goal[0] for goal in goals]
        if any(self.known.signs(Ratio(view.polynomial)) <= view.signs for view in firsts):
            return True
        plain = [premise for premise in self.premises if isinstance(premise, Comparison)]
        given = [self._views(premise, held=True) for premise in plain]
        held, wanted = ([view for each in group for view in each] for group in (given, goals))
        if any(p.parts == g.parts and p.signs <= g.signs for p in held for g in wanted):
            return True
        if effort is Effort.GLANCE:
            return False
        others = [*self.others]
        for formula in (*self.premises, *map(negation, options)):
            others += [] if isinstance(formula, Comparison) else self.reader.clauses(formula)
        return self._is_absurd([*given, *([~view for view in g] for g in goals)], others, effort)

    def _is_absurd(self, claims: list[list[Literal]], others: list[Clause], effort: Effort) -> bool:
        """Each claim has several views. The solver is quickest with one, and strongest with all."""
        simplest = tuple(plainest(options, self.reader) for options in claims)
        everything = tuple(view for options in claims for view in options)
        for literals in dict.fromkeys([simplest, everything, tuple(c[0] for c in claims)]):
            answer = self._answer([*((each,) for each in literals), *others], effort)
            if answer is Answer.UNSAT or (answer is Answer.SAT and literals == everything):
                break
        return answer is Answer.UNSAT

    def _answer(self, clauses: list[Clause], effort: Effort) -> Answer:
        used = atoms_in(literal for clause in clauses for literal in clause)
        atoms = self.known.related(self.known.closure(used))
        clauses = clauses + self.known.facts_about(atoms)
        with Question(self.deadline) as question:
            for turn in range(ROUNDS if effort is Effort.TANGENTS else ROUNDS // 3):
                self.deadline.check()
                answer, model = question.ask(clauses, QUERY_SECONDS, atoms)
                if answer is not Answer.SAT:
                    return answer
                refiner = Refiner(self.known, atoms, model)
                levels = [refiner.by_order(), *[refiner.by_wholes()] * (turn < WHOLE_ROUNDS)]
                if effort is Effort.TANGENTS:
                    levels[1:] = [refiner.by_tangent(), refiner.by_concavity()]
                    levels += [refiner.by_wholes(), refiner.by_numbers()]
                if not (clauses := _broken(levels, model, question.clauses)):
                    return answer
        return Answer.UNKNOWN


def _is_rational(node: Node) -> bool:
    """Whether it is free of logarithms, roots and exponentials, outside any sum."""
    match node:
        case BigOperator(_, _, _, low, high) if constant(Operation("-", high, low)) is None:
            return True
        case Call(function) if function not in ("abs", "max", "min"):
            return False
        case Operation("^", _, exponent) if constant(exponent) not in range(-4, 5):
            return False
    return all(map(_is_rational, children(node)))


def _broken(levels: list[Iterator[Clause]], model: Model, had: set[Clause]) -> list[Clause]:
    """Some new clauses that the model breaks, of the most elementary kind that has any."""
    for clauses in levels:
        broken = (c for c in clauses if c not in had and not _satisfies(model, c))
        if some := list(islice(broken, CLAUSES_A_ROUND)):
            return some
    return []


def _satisfies(model: Model, clause: Clause) -> bool:
    return any(sign_of(each.parts.at(model)) in each.signs for each in clause)
