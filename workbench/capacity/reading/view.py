"""A class seen as a few cases, each a Boolean combination of atoms that depend on the input.

Every hypothesis labels points as one of the cases does. Ties between the atoms' parameters are
forgotten, which can only add hypotheses, so a bound for the cases is a bound for the class.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Literal, get_args

from workbench.capacity.statements import Query
from workbench.classes.domains import finite_values
from workbench.classes.kinds import FormulaClass
from workbench.deadline import Deadline
from workbench.notation.printing import to_text
from workbench.notation.tree import ANY_SIGN, Number, Signs, substitute
from workbench.proof.kernel import Rejected
from workbench.solver.answers import Answer, TooComplex
from workbench.solver.conditions import (
    SIGNS,
    Atom,
    Condition,
    all_of,
    any_of,
    atom,
    atoms,
    negation,
    operands,
    rewrite,
    symbols,
    to_formula,
)
from workbench.solver.normal_form import NormalForm
from workbench.solver.polynomial import Monomial, Polynomial, Symbol, basis
from workbench.solver.script import Script
from workbench.solver.session import Session

MAX_ASSIGNMENTS = 256
MAX_CASES = 2_000
SIDE_CONDITION_SECONDS = 3.0
# "whole" takes abs(x) or 1/a as one feature or coefficient; "expanded" splits and factors.
ViewName = Literal["whole", "expanded"]
VIEWS: tuple[ViewName, ...] = get_args(ViewName)


class NotApplicable(Rejected):
    def __str__(self) -> str:
        return "The formula does not have the shape that the rule needs."


class View:
    def __init__(self, cls: FormulaClass, name: ViewName, deadline: Deadline) -> None:
        self.cls, self.name, self.deadline = cls, name, deadline
        self.inputs = frozenset(cls.inputs)
        self.queries: list[Query] = []
        self.in_play: Condition = True  # Any other point has one label under every hypothesis.

    def form(self) -> NormalForm:
        if self.name == "expanded":
            return NormalForm(self.inputs)
        return NormalForm(self.inputs, keep=lambda s: not self.is_mixed(s), factor=False)

    def is_mixed(self, symbol: Symbol) -> bool:
        return bool(symbol.names & self.inputs) and not symbol.names <= self.inputs

    @cached_property
    def branches(self) -> list[tuple[Condition, Condition]]:
        """(domain, formula) for each value of the parameters that take only a few."""
        few: dict[str, tuple[Fraction, ...]] = {}
        for name in self.cls.parameters:
            values = finite_values(self.cls, name)
            if values and len(values) * math.prod(map(len, few.values())) <= MAX_ASSIGNMENTS:
                few[name] = values
        found = []
        for values in product(*few.values()):
            self.deadline.check()
            given = dict(zip(few, map(Number, values), strict=True))
            form = self.form()
            domain = all_of(form(substitute(c, given)) for c in self.cls.parameter_domain)
            if domain is not False:
                found.append((domain, form(substitute(self.cls.formula, given))))
        return list(dict.fromkeys(found))

    @cached_property
    def cases(self) -> "Cases":
        return Cases(self)

    def may_vanish(self, polynomial: Polynomial, *guards: Condition) -> bool:
        """Whether some parameters might make it 0 at every input."""
        zeros = (atom(c, frozenset({0})) for c in self.coefficients(polynomial).values())
        return self.allows(all_of(zeros), *guards)

    def allows(self, condition: Condition, *guards: Condition) -> bool:
        """False only if no parameters that meet the guards satisfy it."""
        if isinstance(condition, bool):
            return condition
        domain = all_of([any_of(domain for domain, _ in self.branches), *guards])
        if domain is True and isinstance(condition, Atom) and condition.polynomial.degree == 1:
            return True
        script = Script()
        script.require(script.condition(domain))
        script.require(script.condition(condition))
        meaning = (
            "A hypothesis with {} has no positive point." if guards else "No parameters have {}."
        )
        return not self.refutes(script, meaning.format(to_text(to_formula(condition))))

    def refutes(self, script: Script, meaning: str) -> bool:
        """Whether the solver soon finds that it has no solution. If so, the proof rests on that."""
        with Session(script, self.deadline) as session:
            if session.check(seconds=SIDE_CONDITION_SECONDS).answer is not Answer.UNSAT:
                return False
        self.queries.append(Query(meaning, script.text()))
        return True

    def coefficients(self, polynomial: Polynomial) -> dict[Monomial, Polynomial]:
        """Each monomial in the inputs, with its coefficient in the parameters."""
        return _grouped(self._split(polynomial))

    def features(self, polynomial: Polynomial) -> dict[Monomial, Polynomial]:
        """Each monomial in the parameters, with the function of the inputs that it multiplies."""
        return _grouped((outer, inner, c) for inner, outer, c in self._split(polynomial))

    def axes(self, *conditions: Condition) -> tuple[Polynomial, ...]:
        """The fewest functions of the inputs in which every atom is affine."""
        polynomials = dict.fromkeys(a.polynomial for each in conditions for a in atoms(each))
        spanning = (f for p in polynomials for f in self.features(p).values())
        return basis(f - f.terms.get((), 0) for f in spanning)

    def _split(self, polynomial: Polynomial) -> list[tuple[Monomial, Monomial, Fraction]]:
        parts = []
        for monomial, value in polynomial.terms.items():
            # A constant such as pi goes with the inputs if there are any, else with the parameters.
            has_input = any(symbol.names & self.inputs for symbol, _ in monomial)
            inner = tuple(p for p in monomial if has_input and p[0].names <= self.inputs)
            parts.append((inner, tuple(p for p in monomial if p not in inner), value))
        return parts


class Cases:
    """The cases, and what is known of their parameters. That may be false of the whole class.

    A *guard* is a condition on the parameters without which the hypothesis is empty. That
    hypothesis is a case of its own, so the others may assume the guards.
    """

    def __init__(self, view: View) -> None:
        self._view, self._signs = view, dict[Polynomial, Signs]()
        pending = [formula for _, formula in view.branches]
        if any(map(view.is_mixed, symbols(*pending))):
            raise NotApplicable
        guards = [part for part in _shared(pending, "and") if not _names(part) & view.inputs]
        self._guards = guards if view.allows(negation(all_of(guards))) else []
        # A point that one of these decides has one label only, so it adds no labelling.
        for kind, join in ("and", all_of), ("or", any_of):
            fixed = [part for part in _shared(pending, kind) if _names(part) <= view.inputs]
            passes = all_of(fixed) if kind == "and" else negation(any_of(fixed))
            view.in_play = all_of([view.in_play, passes])
            pending = [join(p for p in operands(c, kind) if p not in fixed) for c in pending]
        self._cases = self._without_switches(pending)
        if self._guards and False not in self._cases:
            self._cases.append(False)

    def __iter__(self) -> Iterator[Condition]:
        return iter(self._cases)

    def __len__(self) -> int:
        return len(self._cases)

    def _without_switches(self, pending: list[Condition]) -> list[Condition]:
        """A switch is an atom with no input. It gives a case for each sign that it may take."""
        seen, cases = dict.fromkeys(pending), []
        while pending:
            self._view.deadline.check()
            if len(seen) > MAX_CASES:
                raise TooComplex
            condition = pending.pop(0)
            switches = (a for a in atoms(condition) if not a.polynomial.names & self._view.inputs)
            if (switch := next(switches, None)) is None:
                cases.append(condition)
                continue
            for sign in sorted(self.signs(switch.polynomial)):
                if (case := _given(condition, switch.polynomial, sign)) not in seen:
                    seen[case] = None
                    pending.append(case)
        return cases

    def signs(self, coefficient: Polynomial) -> Signs:
        """The signs that a polynomial in the parameters may take."""
        if coefficient not in self._signs:
            tests = {sign: atom(coefficient, frozenset({sign})) for sign in sorted(ANY_SIGN)}
            self._signs[coefficient] = frozenset(
                s for s in tests if self._view.allows(tests[s], *self._guards)
            )
        return self._signs[coefficient]

    def may_vanish(self, polynomial: Polynomial) -> bool:
        return self._view.may_vanish(polynomial, *self._guards)

    def slope(self, polynomial: Polynomial, axis: Polynomial) -> Signs:
        return self.signs(self._view.coefficients(polynomial).get(axis.top, Polynomial({})))

    def directions(self, inequality: Atom) -> set[Polynomial]:
        """For a threshold on one axis f: f if it may keep large values, -f if small ones."""
        if len(axes := self._view.axes(inequality)) != 1:
            raise NotApplicable
        return {axes[0] * sign for sign in self.slope(inequality.upward, axes[0]) if sign}


def sides(test: Atom) -> list[Atom]:
    """The one or two tests, p > 0 or p >= 0, whose outcomes settle the atom."""
    cuts = [(">=", -1), (">", 1)]
    return [
        Atom(test.polynomial, SIGNS[relation])
        for relation, sign in cuts
        if (sign in test.signs) != (0 in test.signs)
    ]


def _grouped(triples: Iterable[tuple[Monomial, Monomial, Fraction]]) -> dict[Monomial, Polynomial]:
    groups: dict[Monomial, dict[Monomial, Fraction]] = defaultdict(dict)
    for key, monomial, value in triples:
        groups[key][monomial] = value
    return {key: Polynomial(terms) for key, terms in groups.items()}


def _names(condition: Condition) -> frozenset[str]:
    return frozenset().union(*(symbol.names for symbol in symbols(condition)))


def _shared(conditions: list[Condition], kind: str) -> list[Condition]:
    first = operands(conditions[0], kind) if conditions else ()
    return [
        p
        for p in first
        if not isinstance(p, bool) and all(p in operands(c, kind) for c in conditions)
    ]


def _given(condition: Condition, polynomial: Polynomial, sign: int) -> Condition:
    return rewrite(condition, lambda a: sign in a.signs if a.polynomial == polynomial else a)
