"""The search for a world in which the facts hold and a statement fails.

Many worlds are tried at once in floating point, and the simplest that seems to work is then
checked exactly. A source is one die: variables on different sources are independent, and those on
one source are functions of each other.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

import numpy as np

from workbench.algebra.floats import evaluate
from workbench.algebra.numbers.evaluation import rational
from workbench.algebra.numbers.expansion import expand
from workbench.algebra.terms import number, outermost
from workbench.deadline import Deadline
from workbench.errors import InputError
from workbench.notation.tree import (
    Binder,
    Call,
    Comparison,
    Expectation,
    Formula,
    Indexed,
    Name,
    Number,
    Probability,
    Term,
    Variance,
    conjuncts,
    names,
    rewrite,
    substitute,
    walk,
)
from workbench.probability.declarations import random_names
from workbench.probability.forms import term
from workbench.probability.laws import Law
from workbench.probability.model import (
    Declaration,
    Member,
    Model,
    members_of,
    parameters_of,
    stem,
    subscripts,
)
from workbench.probability.worlds import Counterexample, Outcome, World
from workbench.proof.holds import Given
from workbench.proof.kernel import Rejected

WORLDS = 1500
MOST_OUTCOMES = 512
SIZES = 1, 2, 1, 2, 3, 4, 3, 6, 8
CHANCES = np.array([1 / 2] * 4 + [1 / 3, 2 / 3, 1 / 4, 3 / 4, 0.2, 0.8, 0.1, 0.9, 0.01, 0.99])
SHARES = [*CHANCES, 0.05, 0.3, 0.4, 0.6, 0.7]
PARAMETERS = np.array([*SHARES, 0, 0, 1, 1, 1, 1, 1.5, 2, 2, 3, 5, 10, -1, -1, -2, -0.5])
VALUES = np.array(
    [
        [0, 1] * 4,
        [0, 1, 0.5, 0.25] * 2,
        [-1, 1] * 4,
        range(8),
        range(-3, 5),
        4.0 ** np.arange(-2, 6),
    ]
)
EXAMPLES = {"convex": ("x^2", "-x"), "concave": ("-x^2", "x"), "": ("x", "x^2", "-x^2")}
Array = Any


def refute(
    goal: Formula, model: Model, deadline: Deadline, rounds: range = range(36)
) -> Counterexample | None:
    if not all(_holds_of_copies(fact, model) for fact in model.given.facts):
        return None
    if model.functions:
        return _with_a_function(goal, model, deadline, rounds)
    rng, generator = Random(0), np.random.default_rng(0)
    nodes = goal, *model.given.facts, *parameters_of(model.declarations)
    free = {name for node in nodes for name in names(node)}
    whole = sorted((model.given.whole & free) | (model.indices & set(names(goal))))
    for attempt in rounds:
        deadline.check()
        size = SIZES[attempt // 2 % len(SIZES)]
        shift = {name: max((model.least(Name(name)) or 1) - 1, 0) for name in whole}
        sizes = {
            name: shift[name] + (size if attempt < 18 else rng.randint(1, size)) for name in whole
        }
        try:
            with np.errstate(all="ignore"):
                found = _Trial(goal, model, sizes).search(attempt, generator)
        except Rejected:
            continue  # At these sizes a law has no meaning.
        except InputError:
            return None
        if found:
            return found
    return None


def _holds_of_copies(fact: Formula, model: Model) -> bool:
    """A world lists a few members. Copies of them must complete each family, and obey the fact.

    An independent copy of X_1 keeps X_i <= Y_i, if Y_1 is copied with it, but not X_i <= Y.
    """
    variables: list[Any] = [part for part in walk(fact) if model.declaration(part)]
    independent = random_names(each for each in model.declarations if each.independent)
    free = model.indices & set(names(fact))
    copied = {name for each in variables if stem(each) in independent for name in names(each)}
    is_tied = any(not copied & free <= set(names(each)) for each in variables)
    return not (is_tied or model.varies_with_index(fact))


def _with_a_function(
    goal: Formula, model: Model, deadline: Deadline, rounds: range
) -> Counterexample | None:
    """The first declared function becomes, in turn, each of a few that have its shape."""
    function, *others = model.functions
    for text in EXAMPLES[function.shape]:

        def defined(node: Any, text: str = text) -> Any:
            is_call = isinstance(node, Call) and node.function == function.name
            return term(text, x=node.arguments[0]) if is_call else node

        facts = tuple(rewrite(fact, defined) for fact in model.given.facts)
        plain = replace(model, given=Given(facts, model.given.whole), functions=tuple(others))
        if found := refute(rewrite(goal, defined), replace(plain, finite=()), deadline, rounds[:8]):
            return replace(found, point={f"{function.name}(x)": term(text), **found.point})
    return None


def _written_members(node: Any, sizes: dict[str, int]) -> Iterator[Indexed]:
    """The members of families that it mentions, at these sizes."""
    for part in outermost(node, lambda each: isinstance(each, Binder | Indexed)):
        if isinstance(part, Indexed):
            places = [rational(expand(index, sizes)) for index in part.indices]
            if None not in places:
                yield Indexed(part.stem, tuple(number(place or 0) for place in places))
            continue
        low, high = (rational(expand(end, sizes)) for end in (part.low, part.high))
        if low is None or high is None or high - low > MOST_OUTCOMES:
            raise InputError("The family cannot be listed.")
        for at in range(int(low), int(high) + 1):
            yield from _written_members(part.body, sizes | {part.index: at})


def _written_facts(
    model: Model, used: list[Indexed], sizes: dict[str, int]
) -> tuple[list[Formula], list[Indexed]]:
    """The facts at every subscript in use, and the members in use. A fact may bring in more."""
    laws = ((d.law, member) for d in model.declarations for member in d.members)
    ranges = conjuncts(*(fact for law, member in laws if law for fact in law.facts(member)))
    general = *conjuncts(*model.given.facts), *(f for f in ranges if not model.is_random(f))
    for _ in range(3):
        places = range(1, _last(used) + 1)
        facts = [
            substitute(fact, dict(zip(letters, map(number, place), strict=True)))
            for fact in general
            for letters in [[name for name in names(fact) if name in model.indices]]
            for place in product(places, repeat=len(letters))
        ]
        used = used + [member for fact in facts for member in _written_members(fact, sizes)]
        if _last(used) in places:
            return facts, used
    raise InputError("The facts about each member reach on to the next.")


def _last(members: list[Indexed]) -> int:
    return max([1, *(int(i.value) for m in members for i in m.indices if isinstance(i, Number))])


class _Trial:
    """The question written out at fixed sizes."""

    def __init__(self, goal: Formula, model: Model, sizes: dict[str, int]) -> None:
        self.model, self.sizes = model, sizes
        fixed = {name: size for name, size in sizes.items() if name not in model.indices}
        facts, used = _written_facts(model, list(_written_members(goal, sizes)), fixed)
        scalars = [m for m in members_of(model.declarations) if isinstance(m, Name)]
        members: list[Member] = list(dict.fromkeys([*scalars, *filter(model.declaration, used)]))
        self.members = {names(expand(member))[0]: member for member in members}
        self.laws: dict[str, Law] = {
            name: Law(law.name, tuple(expand(each, fixed) for each in law.parameters))
            for name, member in self.members.items()
            if (law := model.law(member))
        }
        facts += [fact for name, law in self.laws.items() for fact in law.facts(Name(name))]
        self.goal, self.facts = expand(goal, sizes), conjuncts(*(expand(f, fixed) for f in facts))
        spoken = (name for node in (self.goal, *self.facts) for name in names(node))
        self.parameters = [n for n in dict.fromkeys(spoken) if n not in {*self.members, "e", "pi"}]
        if not all(0 < len(law.outcomes() or ()) <= MOST_OUTCOMES for law in self.laws.values()):
            raise InputError("A distribution has too many outcomes.")

    def _sources(self, is_tied: bool) -> dict[str, Any]:
        """Variables share a source only as far as the declarations allow."""
        sources: dict[str, Any] = {}
        columns: dict[Declaration, dict[Any, int]] = {}
        coin = next((law for law in self.laws.values() if len(law.outcomes() or ()) == 2), None)
        for name, member in self.members.items():
            declared = self.model.declaration(member)
            assert declared
            column = name if declared.over is None else subscripts(member)[declared.over]
            places = columns.setdefault(declared, {})
            place = places.setdefault(column, len(places) if declared.independent else 0)
            # Copies need dice of their own kind, on which they can have one distribution.
            shared = place, self.laws.get(name) or (declared if declared.identical else coin)
            sources[name] = (shared, declared.apart and declared) if is_tied else name
        return sources

    def search(self, attempt: int, rng: np.random.Generator) -> Counterexample | None:
        sources = self._sources(is_tied=attempt % 2 == 1)
        faces = 3 if attempt >= 18 and 3 ** len(set(sources.values())) <= MOST_OUTCOMES else 2
        drawn = {name: rng.choice(PARAMETERS, (WORLDS, 1)) for name in self.parameters}
        for name in drawn:  # In half of the worlds, mu_1, mu_2 and so on are equal.
            first = next(
                other
                for other in drawn
                if other.rstrip("0123456789_") == name.rstrip("0123456789_")
            )
            drawn[name][::2] = drawn[first][::2]
        chances, values = self._draw(sources, faces, drawn, rng)
        if math.prod(each.shape[1] for each in chances.values()) > MOST_OUTCOMES:
            return None
        cells = list(product(*(range(each.shape[1]) for each in chances.values())))
        face = dict(zip(chances, np.array(cells).T, strict=True))
        shares = (each[:, face[source]] for source, each in chances.items())
        weights = math.prod(shares, start=np.ones((WORLDS, 1)))
        batch = _Batch(weights, drawn | {n: v[:, face[sources[n]]] for n, v in values.items()})
        self._meet_equations(batch, values)
        works = ~batch.holds(self.goal)
        for fact in self.facts:
            works &= batch.holds(fact)
        numbers = [*(batch.values[name] for name in drawn), *values.values(), *chances.values()]

        def exact(array: Array, at: int) -> list[Fraction]:
            return [Fraction(x).limit_denominator(10**6) for x in np.nan_to_num(array[at]).tolist()]

        def intricacy(at: int) -> int:
            return sum(
                x.denominator + abs(x.numerator) for each in numbers for x in exact(each, at)
            )

        for at in sorted(np.flatnonzero(works)[:40], key=intricacy)[:6]:
            parameters = {name: exact(batch.values[name], at)[0] for name in drawn}
            dice = {source: exact(each, at) for source, each in chances.items()}
            for name, law in self.laws.items():
                dice[sources[name]] = [
                    rational(p, parameters) or Fraction(0) for _, p in law.outcomes() or ()
                ]
            world = _world(
                parameters, dice, {n: (sources[n], exact(v, at)) for n, v in values.items()}
            )
            if world and all(map(world.truth, self.facts)) and world.truth(self.goal) is False:
                point = {name: number(x) for name, x in (self.sizes | parameters).items()}
                return Counterexample(point, world, self.goal, world.worked(self.goal))
        return None

    def _draw(
        self, sources: dict[str, Any], faces: int, drawn: dict[str, Array], rng: np.random.Generator
    ) -> tuple[dict[Any, Array], dict[str, Array]]:
        """[world, face]: each source's chances, and each variable's values."""
        chances: dict[Any, Array] = {}
        values: dict[str, Array] = {}
        models: dict[Any, tuple[Array, Array]] = {}
        for name, member in self.members.items():
            declared = self.model.declaration(member)
            assert declared
            first, second = rng.choice(CHANCES, (2, WORLDS, 1))
            parts = (
                [first, 1 - first]
                if faces == 2
                else [first * second, first * (1 - second), 1 - first]
            )
            own = [
                np.hstack(parts),
                VALUES[
                    rng.integers(len(VALUES), size=(WORLDS, 1)),
                    rng.integers(8, size=(WORLDS, faces)),
                ],
            ]
            if law := self.laws.get(name):
                columns = zip(*(law.outcomes() or ()), strict=True)
                own = [
                    np.hstack([evaluate(x, drawn) + 0 * first for x in column])
                    for column in columns
                ][::-1]
            else:
                like = models.setdefault(
                    declared if declared.identical else stem(member), (own[0], own[1])
                )
                copies = slice(None, None, 1 if declared.identical else 2)
                own[0][copies], own[1][copies] = like[0][copies], like[1][copies]
            chances[sources[name]] = own[0] if law else chances.get(sources[name], own[0])
            values[name] = own[1].astype(float)
        return chances, values

    def _meet_equations(self, batch: "_Batch", values: dict[str, Array]) -> None:
        """Chance would seldom meet E(X) = mu, so mu is set from X, or X is shifted."""
        unset = set(self.parameters) - {
            n for law in self.laws.values() for p in law.parameters for n in names(p)
        }
        for fact in self.facts:
            sides = (
                [fact.left, fact.right]
                if isinstance(fact, Comparison) and fact.relation == "=="
                else []
            )
            for one, other in (sides, sides[::-1]) if sides else ():
                if isinstance(one, Name) and one.name in unset:
                    unset.remove(one.name)
                    batch.values[one.name] = batch.of(other)[:, :1]
                    break
                if isinstance(one, Expectation) and isinstance(other, Number):
                    name = getattr(one.operand, "name", None)
                    if name in values and name not in self.laws:
                        shift = batch.of(other)[:, :1] - batch.of(one)[:, :1]
                        for each in self._copies(name):
                            values[each] = values[each] + shift
                            batch.values[each] = batch.values[each] + shift

    def _copies(self, name: str) -> list[str]:
        """The variables that must keep the same distribution as this one."""
        declared = self.model.declaration(self.members[name])
        if not (declared and declared.identical):
            return [name]
        return [n for n, each in self.members.items() if self.model.declaration(each) == declared]


@dataclass
class _Batch:
    weights: Array  # [world, outcome]
    values: dict[str, Array]

    def of(self, node: Any) -> Array:
        return np.broadcast_to(
            evaluate(rewrite(node, self._named), self.values), self.weights.shape
        )

    def holds(self, formula: Formula) -> Array:
        return (self.of(formula) | (self.weights == 0)).all(axis=1)

    def _named(self, node: Any) -> Any:
        """Each term is rounded where it is compared, so that ties are seen as ties."""
        if isinstance(node, Comparison):
            return Comparison(
                node.relation, *(self._kept(self.of(x)) for x in (node.left, node.right))
            )
        if isinstance(node, Probability):
            return self._kept(self._mean(self.of(node.event)))
        if isinstance(node, Expectation | Variance):
            x = self.of(node.operand)
            return self._kept(
                self._mean(x if isinstance(node, Expectation) else (x - self._mean(x)) ** 2)
            )
        return node

    def _mean(self, x: Array) -> Array:
        return (x * self.weights).sum(axis=1, keepdims=True)

    def _kept(self, array: Array) -> Term:
        self.values[name := f"#{len(self.values)}"] = np.round(array, 11)
        return Name(name)


def _world(
    parameters: dict[str, Fraction],
    dice: dict[Any, list[Fraction]],
    variables: dict[str, tuple[Any, Sequence[Fraction]]],
) -> World | None:
    if any(sum(die) != 1 or min(die) < 0 for die in dice.values()):
        return None
    chances: dict[tuple[Fraction, ...], Fraction] = {}
    for cell in product(*(range(len(die)) for die in dice.values())):
        face = dict(zip(dice, cell, strict=True))
        row = tuple(values[face[source]] for source, values in variables.values())
        chance = math.prod((die[face[source]] for source, die in dice.items()), start=Fraction(1))
        chances[row] = chances.get(row, Fraction(0)) + chance
    outcomes = (
        Outcome(p, dict(zip(variables, row, strict=True)))
        for row, p in sorted(chances.items())
        if p
    )
    return World(parameters, tuple(outcomes))
