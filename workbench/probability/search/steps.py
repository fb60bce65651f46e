"""The single steps of a search. Each gives a line, or None if it cannot be taken."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from workbench.algebra.boundary import trying_sympy
from workbench.algebra.numbers.evaluation import is_true
from workbench.algebra.terms import swapped
from workbench.deadline import Deadline
from workbench.errors import InputError, TimeUp
from workbench.inequalities.proving.deciding import find_proof
from workbench.inequalities.proving.rules.calculus import lax
from workbench.inequalities.proving.rules.logic import Algebra as RealAlgebra
from workbench.inequalities.proving.rules.logic import Instance
from workbench.inequalities.proving.search.counterexamples import counterexample
from workbench.inequalities.proving.search.engine import relevant
from workbench.notation.parser import parse_formula
from workbench.notation.tree import (
    Call,
    Comparison,
    Formula,
    N,
    Node,
    Piecewise,
    Random,
    Term,
    conjuncts,
    names,
    rewrite,
    substitute,
    walk,
)
from workbench.probability.abstraction import Abstraction, Symbolic, atoms, is_defined
from workbench.probability.model import Model, outside
from workbench.probability.rules.expectation import TakeExpectations, integrand
from workbench.probability.rules.logic import Algebra, Choose, Line, Named
from workbench.proof.holds import Given, Holds
from workbench.proof.kernel import Proof, Rejected, Rule

STEP_SECONDS = 15
EARNEST = 3
TRIED_POINTS = 15  # before a step is put to the solver. Most false ones fail at once


def claim(line: Line) -> Comparison:
    assert isinstance(line.conclusion.formula, Comparison)
    return line.conclusion.formula


def put_in(node: N, lines: Iterable[Line]) -> N:
    """With the right side of each line in place of its left."""
    sides: dict[Node, Node] = {claim(line).left: claim(line).right for line in lines}
    return outside(node, sides.get)


def erased(goal: Comparison, means: Iterable[Term]) -> Comparison:
    """What must hold at every outcome, for the goal to follow by taking these means."""
    inside: dict[Node, Node] = {each: integrand(each) for each in means if isinstance(each, Random)}
    return outside(lax(goal), inside.get)


@dataclass
class Sketch(Symbolic):
    """For sympy, an indicator, a root or a function of a random variable is one symbol."""

    def is_opaque(self, node: Node) -> bool:
        is_call = isinstance(node, Call) and (node.function == "sqrt" or self.model.is_random(node))
        return is_call or isinstance(node, Piecewise)


@dataclass
class Search:
    """`known` are earlier lines. A step that is given None for a premise gives None."""

    model: Model
    deadline: Deadline
    known: tuple[Line, ...] = ()
    is_exponential: bool = False  # the goal looks like one for Chernoff's method
    memory: dict[Any, Any] = field(default_factory=dict)

    def apply(self, kind: Any, *evidence: Any) -> Line | None:
        if any(each is None for each in evidence):
            return None
        return self.checked(kind(*evidence))

    def checked(self, rule: Rule[Any]) -> Proof[Any] | None:
        self.deadline.check()
        try:
            return Proof(rule, self.deadline)
        except Rejected:
            return None

    def algebra(self, goal: Formula, *lines: Line | None, stages: int = 0) -> Line | None:
        """One elementary step or, with `stages`, that much of the inequality prover's search."""
        premises = tuple(dict.fromkeys(filter(None, lines)))
        if None in lines:
            return None
        if same := next((line for line in premises if line.conclusion.formula == goal), None):
            return same
        if (key := (goal, premises, stages)) not in self.memory:
            self.memory[key] = self._by_prover(goal, premises, stages)
        return self.memory[key]

    def _by_prover(self, goal: Formula, premises: tuple[Line, ...], stages: int) -> Line | None:
        hidden, given = Abstraction(self.model).question(goal, _formulas(premises))
        given = relevant(given, hidden, constants=True)
        if (key := (hidden, given, stages)) not in self.memory:
            self.memory[key] = _about_reals(
                hidden, given, stages, self.deadline.within(STEP_SECONDS)
            )
        return self.apply(Algebra, self.model, goal, premises, self.memory[key])

    def holds(self, goal: Formula, stages: int = 0) -> Line | None:
        """From the facts, or else from the earlier lines too."""
        return self.algebra(goal, stages=stages) or self.algebra(goal, *self.known)

    def defined(self, node: Node) -> Line | None:
        return self.algebra(is_defined(node))

    def instance(self, text: str, where: str, *lines: Line | None, **values: Term) -> Line | None:
        """A lemma about real numbers, with these terms for its letters."""
        if None in lines:
            return None
        lemma, premises = _lemma(text, where), tuple(filter(None, lines))
        goal, abstraction = substitute(lemma.conclusion.formula, values), Abstraction(self.model)
        _, given = abstraction.question(goal, _formulas(premises))
        hidden = {name: abstraction.hide(value) for name, value in values.items()}
        special = self.checked(Instance(lemma, tuple(hidden.items()), given))
        return self.apply(Algebra, self.model, goal, premises, special)

    def expectations(self, pointwise: Line | None, left: Term, right: Term) -> Line | None:
        return self.apply(TakeExpectations, pointwise, left, right)

    def lifted(self, goal: Comparison, *means: Term, stages: int = 0) -> Line | None:
        """The goal, if it holds at every outcome with each of these means erased."""
        return self.expectations(self.holds(erased(goal, means), stages), goal.left, goal.right)

    def choose(self, line: Line | None, letter: str, value: Term) -> Line | None:
        return self.apply(Choose, line, letter, line and self.defined(value))

    def named(self, title: str, line: Line | None) -> Line | None:
        return self.apply(Named, title, line)

    def means(self, *nodes: Node) -> list[Term]:
        """The atoms that hold a P, an E or a Var."""
        return [
            atom
            for atom in atoms(self.model, *nodes)
            if not self.model.is_random(atom) and any(isinstance(p, Random) for p in walk(atom))
        ]

    def single_means(self, node: Node) -> list[Term]:
        """The same, but for sums of them and the like."""
        return [atom for atom in self.means(node) if isinstance(atom, Random)]

    def lines_about(self, term: Term) -> Iterator[tuple[Comparison, Line]]:
        """Each fact or earlier line that compares the term with something, with it on the left."""
        sources: list[tuple[Formula, tuple[Line, ...]]] = [
            *((fact, ()) for fact in self.model.facts_about(term)),
            *((part, (line,)) for line in self.known for part in conjuncts(*_formulas([line]))),
        ]
        for fact, lines in sources:
            if isinstance(fact, Comparison) and fact.relation != "!=":
                for each in fact, swapped(fact):
                    if each.left == term and (line := self.algebra(each, *lines)):
                        yield each, line

    def tidy(self, term: Term) -> Term:
        """The shortest of a few equal forms. A line that uses it is proved like any other."""
        import sympy

        algebra = Sketch(self.model)
        with trying_sympy():
            value = algebra.to(rewrite(term, _decided))
            forms = value, sympy.expand(value), sympy.factor(value)
            return algebra.back(min(forms, key=sympy.count_ops))
        return term


def _about_reals(
    goal: Formula, given: Given, stages: int, deadline: Deadline
) -> Proof[Holds] | None:
    with suppress(TimeUp, InputError, Rejected):
        if counterexample(goal, given, deadline, earnest=False, points=TRIED_POINTS) is None:
            if stages:
                return find_proof(goal, given, deadline, stages)
            return Proof(RealAlgebra(goal, given), deadline)
    return None


def _decided(node: Node) -> Node:
    """1[0 > 1] is 0."""
    if isinstance(node, Piecewise) and not names(node.test):
        return node.then if is_true(node.test, {}) else node.otherwise
    return node


def _formulas(lines: Iterable[Line]) -> list[Formula]:
    return [line.conclusion.formula for line in lines]


@cache
def _lemma(text: str, where: str) -> Proof[Holds]:
    proof = find_proof(parse_formula(text), Given(conjuncts(parse_formula(where))), Deadline())
    assert proof, text
    return proof
