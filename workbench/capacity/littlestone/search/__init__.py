"""Evidence for the Littlestone dimension: exact on a listed class, and by argument otherwise."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from workbench.capacity.count.listing import Listing
from workbench.capacity.count.rules import ByCensus
from workbench.capacity.count.search import count_hypotheses, list_functions
from workbench.capacity.labellings.evaluation import in_domain, labeller
from workbench.capacity.lines.crossing import Crossing
from workbench.capacity.lines.search import places
from workbench.capacity.littlestone.rules import LITTLESTONE
from workbench.capacity.littlestone.rules.adversaries import (
    BinarySearch,
    FromShattering,
    MistakeTree,
)
from workbench.capacity.littlestone.rules.learners import Halving, OptimalLearner, Promise, Span
from workbench.capacity.littlestone.search.trees import TreeSearch
from workbench.capacity.measure.bracket import Bracket, Goal
from workbench.capacity.race import Race, portion
from workbench.capacity.statements import Capacity
from workbench.capacity.vc.dimension import dimension_bounds
from workbench.classes.finite_formula import choices
from workbench.classes.kinds import FormulaClass, HypothesisClass
from workbench.errors import InputError, TimeUp
from workbench.notation.tree import Number
from workbench.proof.kernel import Proof, Rejected, Rule
from workbench.solver.answers import TooComplex

MOST_SAMPLED = 300
DEEPEST_FIRST = 14


@dataclass(frozen=True)
class Mistakes(Bracket):
    listing: Listing | None


def littlestone(cls: HypothesisClass, goal: Goal, may_list: bool = True) -> Mistakes:
    race, listing = Race(goal.deadline), None
    with suppress(TimeUp):
        listing = list_functions(cls, portion(goal.deadline, 0.6)) if may_list else None

    def search() -> None:
        for rule in _on_listing(listing, race) if listing else _by_argument(cls, race):
            with suppress(Rejected):
                race.offer(Proof(rule, race.deadline))
            if race.settled:
                return

    race.run(LITTLESTONE, search, enough=goal.enough)
    return Mistakes(cls, race.best_lower, race.best_upper, listing, tried=(*race.tried.values(),))


def _on_listing(listing: Listing, race: Race) -> Iterator[Rule[Capacity]]:
    """Deeper and deeper trees, and then the learner that shows there is no deeper one."""
    race.tried["trees"] = "A search through the class's mistake trees: it did not finish."
    cls, census = listing.cls, listing.census
    yield Halving(Proof(ByCensus(census)) if census else count_hypotheses(cls, race.deadline).proof)
    if race.upper > DEEPEST_FIRST:  # A shattered set may spare a tree with so many leaves.
        yield _shattering(cls, race, 0.1)
    search = TreeSearch(listing, race.deadline)
    yield from _trees(listing, search)
    depth = search.depth(listing.everything)
    numbers = {shallow: i for i, shallow in enumerate(search.refutation())}
    promises = tuple(
        Promise(x.examples, x.depth - 1, tuple(numbers[side] for side in x.sides), x.renaming)
        for x in numbers
    )
    yield OptimalLearner(cls, census, promises or (Promise((), depth, ()),))


def _trees(listing: Listing, search: TreeSearch) -> Iterator[MistakeTree]:
    depth = 0
    while search.has_tree(listing.everything, depth + 1):
        depth += 1
        points, rows = search.tree(depth)
        leaves = tuple(listing.hypotheses[row] for row in rows)
        yield MistakeTree(listing.cls, tuple(listing.points[i] for i in points), leaves)


def _on_some_points(cls: FormulaClass) -> Listing | None:
    """With few hypotheses and real inputs: their labels at and between the parameters' values."""
    allowed = choices(cls, cls.parameters, cls.parameter_domain)
    if allowed is None or allowed.size > MOST_SAMPLED:
        return None
    values = {value for domain in allowed.domains.values() for value in domain}
    line = sorted({Fraction(0), *(v + Fraction(step, 2) for v in values for step in (-1, 0, 1))})
    rng = Random(0)
    drawn = (tuple(Number(rng.choice(line)) for _ in cls.inputs) for _ in range(MOST_SAMPLED))
    points = tuple(point for point in dict.fromkeys(drawn) if in_domain(cls, point))
    label = labeller(cls, points)
    hypotheses = ({n: Number(v) for n, v in allowed[i].items()} for i in range(allowed.size))
    rows = {label(hypothesis): hypothesis for hypothesis in hypotheses}
    return Listing(cls, points, tuple(rows), tuple(rows.values())) if points else None


def _by_argument(cls: HypothesisClass, race: Race) -> Iterator[Rule[Capacity]]:
    race.tried["listing"] = "Listing the functions: they are infinitely many, or too many."
    with suppress(InputError):  # It cannot be counted.
        yield Halving(count_hypotheses(cls, portion(race.deadline, 0.3)).proof)
    if isinstance(cls, FormulaClass) and (part := _on_some_points(cls)):
        yield from _trees(part, TreeSearch(part, race.deadline))
    if isinstance(cls, FormulaClass) and race.best_upper is None:
        race.tried["thresholds"] = "Looking for a line on which the class holds every threshold."
        yield Span(cls)
        for place in places(cls, race.deadline) if race.best_upper is None else ():
            with suppress(Rejected, TooComplex):
                order = tuple(range(len(Crossing(cls, place).cuts)))
                yield from (BinarySearch(cls, place, each) for each in (order, order[::-1]))
    yield _shattering(cls, race, 0.8)


def _shattering(cls: HypothesisClass, race: Race, share: float) -> FromShattering:
    found = dimension_bounds(
        cls, portion(race.deadline, share), lambda lower, _: lower >= race.upper
    )
    return FromShattering(found.construction or found.listed)
