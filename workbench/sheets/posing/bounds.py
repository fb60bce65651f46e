"""Problems about a bound."""

import re
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from math import log
from typing import TYPE_CHECKING

from pydantic import Field

from workbench.bounds import problem as bounds
from workbench.bounds.solution import Solution, solve_problem
from workbench.classes.kinds import FormulaClass, HypothesisClass
from workbench.commands.supplied import Supplier, about_bounds, from_class
from workbench.document.model import (
    Block,
    Paragraph,
)
from workbench.document.prose import say
from workbench.errors import InputError, TimeUp
from workbench.inequalities.rearranging.isolation import Rearrangement
from workbench.notation.parser import parse_formula
from workbench.notation.symbols import Domain, symbols
from workbench.notation.tree import Name, names
from workbench.notation.words import NAME, canonical_name
from workbench.sheets.engines import Engines
from workbench.sheets.posing.classes import MayHaveClass
from workbench.sheets.posing.python import arguments, assigned, calling
from workbench.sheets.problem import Draw, Formula, Line, OutOfRange

if TYPE_CHECKING:
    from workbench.capacity.vc.dimension import Dimension
    from workbench.classes.counting.count import Count

COUNTED_BY_HAND = 30  # functions
_SUPPLIED = {
    "H": "Here $H$ is the size of the class.",
    "d": "Here $d$ is the VC dimension of the class.",
}


class _Supplier(Supplier):
    """Takes a class's size and dimension from those that this build has already found."""

    def __init__(self, cls: HypothesisClass, engines: Engines, size: Callable[[], "Count"]) -> None:
        super().__init__(cls, None, (), engines.deadline())
        self.engines, self.counted = engines, size

    @property
    def subject(self) -> str:
        return "The class"  # which the question has set out

    @property
    def count(self) -> "Count":
        return self.counted()

    @property
    def dimension(self) -> "Dimension":
        return self.engines.dimension(self.cls)


class UsesBounds(MayHaveClass):
    """A class supplies H or d. Each `where` clause narrows the bound or else the class."""

    for_: Line | None = Field(None, alias="for")

    @property
    @abstractmethod
    def subjects(self) -> Sequence[str]:
        """The bounds, as they were typed."""

    def uses(self, name: str) -> bool:
        """A symbol of a bound, unless it is the unknown or the class supplies it."""
        if super().uses(name):
            return True
        if (self.for_ and name == canonical_name(self.for_)) or (self.class_ and name in _SUPPLIED):
            return False
        problems = [read(bound, {}) for bound in self.subjects]
        trees = [tree for p in problems for tree in (p.statement, p.entry and p.entry.tree) if tree]
        return any(name in symbols(tree) for tree in trees)

    def size(self, draw: Draw) -> "Count":
        return draw.engines.count(self.read_class(draw))

    def supplied(self, bound: str, draw: Draw) -> tuple[dict[str, object], tuple[str, ...]]:
        supplier = None
        if self.class_:
            supplier = _Supplier(self.read_class(draw), draw.engines, lambda: self.size(draw))
        return from_class(bound, self.other_values(draw), self.for_, supplier)

    @property
    def clauses(self) -> Sequence[str]:
        if not self.class_:
            return self.where
        typed = set(re.findall(NAME, self.class_))  # a slope m is the class's, not the bound's
        kept = about_bounds(self.subjects, self.where)
        return [clause for clause in kept if typed.isdisjoint(names(parse_formula(clause)))]

    @property
    def class_clauses(self) -> Sequence[str]:
        return [clause for clause in self.where if clause not in self.clauses]

    def class_given(self, problems: Sequence[bounds.Problem], draw: Draw) -> tuple[Block, ...]:
        if not self.class_:
            return ()
        blocks = list(self.class_blocks(draw))
        cls = self.read_class(draw)
        used = {name for problem in problems for name in symbols(problem.statement)}
        unexplained = {name for p in problems if p.entry is None for name in p.values}
        blocks += [Paragraph(say(text)) for name, text in _SUPPLIED.items() if name in unexplained]
        for name in (*cls.inputs, *cls.parameters) if isinstance(cls, FormulaClass) else ():
            if name in used:
                blocks.append(Paragraph(say("The class’s {x} is not the bound’s.", x=Name(name))))
        if any("H" in problem.values for problem in problems) and "H" not in draw.values:
            blocks += self.counting_rule(draw)
        return tuple(blocks)

    def counting_rule(self, draw: Draw) -> tuple[Block, ...]:
        """Many upper bounds are right, so a question that wants one must say which.

        A size that has no formula cannot be found by hand, so it is given.
        """
        count = self.size(draw)
        if not count.exact:
            return (Paragraph(("Bound its size in this way. ", say(count.functions.reason))),)
        if count.rule is None:
            rule = "Hypotheses that agree at every point count as one."
            return (Paragraph(rule + " A computer may help." * (count.ln > log(COUNTED_BY_HAND))),)
        given = f"A computer finds that it has {count.value or 0:,} different functions."
        return () if count.rule.distinct else (Paragraph(given),)

    def bounds_code(self, function: str, problem: bounds.Problem, draw: Draw) -> str:
        words = [*self.subjects, *assigned(self.other_values(draw))]
        where = [*self.clauses, *[f"{problem.unknown} in 0..10^30"] * _is_a_count(problem)]
        if not self.class_:
            return calling(function, *words, for_=self.for_, where=where)
        listing = arguments(*words, for_=self.for_, where=where)
        imports, named = self.class_code(draw)
        return (
            f"import workbench\nfrom workbench.classes.reading import read_class\n{imports}\n"
            f"hypotheses = read_class({named})\nworkbench.{function}({listing}, class_=hypotheses)"
        )


class AboutBound(UsesBounds):
    bound: Formula

    @property
    def subjects(self) -> Sequence[str]:
        return (self.bound,)

    def read_problem(self, draw: Draw) -> bounds.Problem:
        supplied, notes = self.supplied(self.bound, draw)
        if self.class_ and not supplied:
            raise InputError(f"A class supplies H or d, and {self.bound} has neither.")
        values = {**self.other_values(draw), **supplied}
        problem = read(self.bound, values, self.for_, self.clauses)
        if not values and problem.entry and "H" in problem.entry.defaults:
            # With no numbers at all, H stays a symbol and does not default to 1.
            problem = replace(read(self.bound, {}, "H", self.clauses), unknown=problem.unknown)
        if problem.unknown is None:
            usual = problem.entry.usual if problem.entry and not self.other_values(draw) else None
            if usual not in problem.free:
                raise InputError(_no_unknown(problem))
            problem = replace(problem, unknown=usual)
        return in_whole_numbers(replace(problem, notes=notes))

    def vet(self, draw: Draw) -> None:
        super().vet(draw)
        read(self.bound, self.other_values(draw), self.for_, self.clauses)


def read(
    bound: str, values: Mapping[str, object], unknown: str | None = None, where: Sequence[str] = ()
) -> bounds.Problem:
    return bounds.read_problem(bound, values, unknown=unknown, where=where, open_ended=True)


def _is_a_count(problem: bounds.Problem) -> bool:
    return problem.entry is not None and problem.unknown in problem.entry.counts


def in_whole_numbers(problem: bounds.Problem) -> bounds.Problem:
    """A student who is asked for a number of mistakes should answer with a whole one."""
    name = problem.unknown
    if name is None or not _is_a_count(problem):
        return problem
    whole = problem.domains[name].within(Domain(whole=True))
    return replace(problem, domains={**problem.domains, name: whole})


def require_work(solution: Solution, draw: Draw) -> None:
    """Refuse a question that would print its own answer."""
    problem = solution.problem
    if solution.region or problem.values or draw.values or solution.steps:
        return
    others = [name for name in problem.free if name != solution.symbol]
    raise InputError(
        f"{problem.name} is already solved for {solution.symbol}, so the question would be its own "
        f'answer. Give values, or choose another symbol, as in for = "{[*others, "x"][0]}".'
    )


def solved(problem: bounds.Problem, draw: Draw) -> Solution:
    with (deadline := draw.engines.patient()).enforced():
        solution = solve_problem(problem, deadline)
    if solution.relation is None:
        raise TimeUp(f"it could not be shown for which {solution.symbol} the inequality holds")
    if solution.region is None and solution.formula is None:
        raise InputError(
            f"There is no formula for {solution.symbol}. Give the other symbols values."
        )
    value, is_whole = solution.value, problem.domains[solution.symbol].whole
    if solution.relation == "=" and is_whole and value and not value.whole:
        raise OutOfRange(f"No whole {solution.symbol} solves the equation. Use <= or >= instead.")
    return solution


def by_hand(solution: Solution) -> Solution:
    """Without a closed form that played no part in finding the number, such as Lambert's."""
    return solution if solution.found else replace(solution, found=Rearrangement((), None))


def _no_unknown(problem: bounds.Problem) -> str:
    if not problem.free:
        return "Nothing is left to solve for. Leave out the value of the symbol that you want."
    return (
        f"{bounds.listed(problem.free)} have no value. Give all but one of them in values, "
        f'or choose one, as in for = "{problem.free[-1]}".'
    )
