"""Points at which some facts hold. A claim that fails at one is not worth trying to prove."""

import random
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import product

from workbench.algebra.numbers import evaluation
from workbench.algebra.numbers.arithmetic import Undefined, Unsettled
from workbench.algebra.numbers.expansion import expand
from workbench.algebra.terms import ZERO, number
from workbench.errors import InputError
from workbench.inequalities.implication.facts import context_of, domains_of, plain_bound
from workbench.inequalities.implication.meaning import is_numerical
from workbench.inequalities.probing import Point, truth
from workbench.inequalities.rearranging.isolation import isolate, occurrences
from workbench.notation.symbols import REAL, Domain, symbols
from workbench.notation.tree import (
    INFINITY,
    Comparison,
    Formula,
    Name,
    Number,
    Quantifier,
    Term,
    conjuncts,
    joined,
    substitute,
)
from workbench.proof.holds import Given

# The plainest come first, so that a counterexample is easy to check by hand.
STEPS = [Fraction(x) for x in (0, 1, 2, "1/2", 3, "1/4", 5, "1/10", 10, "3/4", 4, "9/10", "3/2")]
STEPS += [Fraction(x) for x in (7, 20, "1/100", "0.99", 40, "0.6", "0.35", "0.001", 6, 300)]
LARGEST_WHOLE = 40  # a sum is worked out term by term at every point
SIZES = 2, 3, 1, 4, 0, 6
TRIES = 12  # for each point that is wanted


def ladder(domain: Domain) -> list[Fraction]:
    ends = [(end, inwards) for end, _, inwards in domain.ends if end is not None]
    values = [end + inwards * step for step in STEPS for end, inwards in ends]
    if len(ends) == 2:
        values += [ends[0][0] + (ends[1][0] - ends[0][0]) * step for step in STEPS]
    values = [*(sign * step for step in STEPS[:4] for sign in (1, -1)), *values]
    values += [sign * step for step in STEPS for sign in (1, -1)] * (
        not ends or domain.contains(Fraction(-1))
    )
    inside = [value for value in dict.fromkeys(values) if domain.contains(value)]
    modest = [value for value in inside if not domain.whole or abs(value) <= LARGEST_WHOLE]
    return modest or inside


def solved(equation: Comparison, name: str) -> Term | None:
    """The value of a name that occurs once, at which the sides are equal. It is only a guess."""
    if occurrences(equation, name) != 1:
        return None
    with suppress(InputError, Undefined, Unsettled):
        context = context_of(Given(), equation)
        formula = isolate(replace(equation, relation="=="), name, context).formula
        return formula.right if formula and formula.left == Name(name) else None
    return None


class Sampler:
    def __init__(self, given: Given, names: Sequence[str]) -> None:
        self.facts = [fact for fact in conjuncts(*given.facts) if is_numerical(fact)]
        self.names = [*dict.fromkeys([*names, *(n for f in self.facts for n in symbols(f))])]
        known = domains_of(given)
        self.domains = {name: known.get(name, REAL) for name in self.names}
        self.ladders = {name: ladder(domain) for name, domain in self.domains.items()}
        ties = [f for f in self.facts if isinstance(f, Comparison) and not plain_bound(f)]
        self.edges = [
            (fact.relation == "==", edges)
            for fact in ties
            if fact.relation != "!=" and (edges := list(self._edges(fact)))
        ]

    def _edges(self, fact: Comparison) -> Iterator[tuple[str, Term]]:
        for name in symbols(fact):
            if fact.relation == "==" or Name(name) in (fact.left, fact.right):
                yield from ((name, edge) for edge in [solved(fact, name)] if edge)

    def points(self, count: int) -> Iterator[Point]:
        """Up to this many, the plainest first."""
        chance, seen, found = random.Random(0), set(), 0
        for turn in range(count * TRIES if all(self.ladders.values()) else 0):
            reach = 2 + turn // 2
            point = {n: Number(chance.choice(rungs[:reach])) for n, rungs in self.ladders.items()}
            moved = self.on_edges(point, chance)
            if (key := tuple(moved.values())) not in seen:
                seen.add(key)
                if self.allows(moved):
                    yield moved
                    if (found := found + 1) == count:
                        return

    def on_edges(self, point: Point, chance: random.Random | None = None) -> Point:
        """Moved so that the equations hold and, by chance, to the edge of an inequality."""
        moved = dict(point)
        for is_equation, edges in self.edges:
            if not (is_equation or (chance and chance.random() < 0.3)):
                continue
            name, edge = chance.choice(edges) if chance else edges[-1]
            with suppress(Undefined, Unsettled, OverflowError, ValueError):
                value = substitute(edge, moved)
                if (exact := evaluation.rational(value)) is None and not is_equation:
                    exact = Fraction(f"{evaluation.as_float(value):.3g}")
                moved[name] = value if exact is None else Number(exact)
        return moved

    def allows(self, point: Point) -> bool:
        for name, value in point.items():
            if self.domains[name].whole and not (
                isinstance(value, Number) and value.value % 1 == 0
            ):
                return False
        return all(truth([fact], point, exactly=is_tie(fact)) for fact in self.facts)


def at_small_sizes(
    formula: Formula, given: Given
) -> Iterator[tuple[dict[str, int], Formula, Given]]:
    """A statement about x_1, ..., x_n, written out for some values of its whole numbers."""
    names = [n for n in symbols(joined("and", [formula, *given.facts])) if n in given.whole]
    plain = [
        f for f in conjuncts(*given.facts) if is_numerical(f) and set(symbols(f)) <= set(names)
    ]
    choices = sorted(product(SIZES, repeat=len(names[:4])), key=lambda c: sum(map(SIZES.index, c)))
    for choice in choices:
        sizes = dict(zip(names, choice, strict=False))
        if truth(plain, {name: number(size) for name, size in sizes.items()}, exactly=True):
            with suppress(InputError):
                written = expand(formula, sizes)
                last = _last([written, *(expand(fact, sizes) for fact in given.facts)])
                facts = conjuncts(*(expand(_finite(fact, last), sizes) for fact in given.facts))
                if is_numerical(joined("and", [written, *facts])):
                    yield sizes, written, Given(facts, given.whole - set(sizes))


def _last(written: Sequence[Formula]) -> int:
    """No subscript in use is larger."""
    places = (x for each in written for name in symbols(each) for x in re.findall(r"\d+", name))
    return max([2 * max(SIZES), *map(int, places)])


def _finite(fact: Formula, last: int) -> Formula:
    """What holds for all i is needed only for the few that small sizes reach."""
    if isinstance(fact, Quantifier) and fact.operator == "all" and fact.high == INFINITY:
        return replace(fact, high=number(last + 2))
    return fact


def is_tie(fact: Formula) -> bool:
    return isinstance(fact, Comparison) and fact.relation == "==" and fact.right != ZERO


def fails(formula: Formula, point: Point) -> bool:
    """Whether it is plainly false there, or has no value."""
    try:
        for part in conjuncts(formula):
            if truth([part], point) is False:
                return True
            if isinstance(part, Comparison):
                evaluation.ball(part.left, point), evaluation.ball(part.right, point)
    except Undefined:
        return True
    return False
