"""The search for the growth function as a formula in the number of points."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, permutations, product
from typing import Any

from workbench.algebra.numbers.evaluation import is_true
from workbench.algebra.numbers.expansion import expand
from workbench.algebra.terms import number
from workbench.capacity.growth_formulas.rules import changes, cuts, linear, subspace
from workbench.capacity.lines.crossing import Crossing, Place
from workbench.capacity.lines.search import places
from workbench.capacity.sizes.comparing import Sampled
from workbench.capacity.sizes.definitions import Definition, Definitions, filled
from workbench.capacity.sizes.ranges import ONE, members, rounded, total
from workbench.capacity.sizes.ranges import product as times
from workbench.capacity.sizes.reading import formula_of, shape
from workbench.capacity.sizes.shortlist import Shortlist
from workbench.capacity.sizes.statement import ForEverySize, Sizes
from workbench.classes.finite_formula import finite_view
from workbench.classes.kinds import AnyClass, FormulaClass, SizedClass
from workbench.deadline import Deadline
from workbench.errors import InputError
from workbench.notation.indices import substitute_family
from workbench.notation.parser import parse_term
from workbench.notation.tree import Indexed, Name, Term, fresh_index, substitute, walk
from workbench.proof.kernel import Rejected, Rule
from workbench.solver.answers import TooComplex

MOST_PLACES = 60
MOST_ORDERS = 24
MOST_RECIPES = 600


def from_formula(found: Shortlist, cls: AnyClass, m: str) -> None:
    """Offer every rule that reads the class's formula."""
    rules = changes.FewCuts, linear.FewRegions, linear.GeneralPosition, subspace.Subspace
    found.offer(rule(cls, m) for rule in rules)
    if isinstance(cls, SizedClass):
        found.offer(recipes(cls, m, found.deadline), first_only=True)
    elif isinstance(cls, FormulaClass) and not finite_view(cls):
        found.offer([changes.FewCutsAlongFeature(cls, m)])
        found.offer(_near_places(cls, m, found.deadline))


def _near_places(cls: FormulaClass, m: str, deadline: Deadline) -> Iterator[Rule[ForEverySize]]:
    """Each rule has more cuts than the last of its kind, or moves the boundary in more ways."""
    best: dict[Any, tuple[int, Place, tuple[int, ...]]] = {}  # by the line, and the first label
    most, boundaries = {1: 0, 2: 0}, 0
    for place in islice(places(cls, deadline), MOST_PLACES):
        if len(cls.inputs) > 1 and (boundaries := boundaries + 1) <= MOST_PLACES // 3:
            others = (name for name in cls.inputs if name not in place.moving)
            yield linear.NearBoundary(cls, m, Place(place.values, (*place.moving, *others)))
        where = place.moving[0], *(place.values[name] for name in cls.inputs)
        for order, labels in _orders(cls, place):
            own = cuts.working_cuts(labels), place, order
            best[where, labels[0]] = max(best.get((where, labels[0]), own), own, key=lambda b: b[0])
            for chosen in [own], [own, best.get((where, not labels[0]), (0, place, order))]:
                if (count := min(each[0] for each in chosen)) > most[len(chosen)]:
                    most[len(chosen)] = count
                    _, starts, orders = zip(*chosen, strict=True)
                    yield cuts.NearbyCuts(cls, m, starts, orders)


def _orders(cls: FormulaClass, place: Place) -> Iterator[tuple[tuple[int, ...], tuple[bool, ...]]]:
    with suppress(Rejected, TooComplex):
        crossing = Crossing(cls, place)
        written = range(len(crossing.cuts))
        for order in (*islice(permutations(written), MOST_ORDERS), tuple(reversed(written))):
            with suppress(Rejected):
                yield order, crossing.labels(order)


def recipes(cls: SizedClass, m: str, deadline: Deadline) -> Iterator[cuts.AnyCuts]:
    """Ways to make the parameters from the cuts, among those that work at one small size."""
    if cls.formula is None or len(cls.inputs) != 1 or cls.shapes[cls.inputs[0]]:
        return
    families = [stem for stem in cls.parameters if cls.shapes[stem]]
    if any(len(cls.shapes[stem]) > 1 for stem in families):
        return
    small = Sampled(ForEverySize(cls), deadline).small
    sizes = small[min(len(small) - 1, 2 * len(cls.sizes) ** 2)]
    pieces = members(shape(cls, families[0])) if families else ONE
    for each, are_points in (2, False), (1, False), (1, True):
        count, works = times([number(each), pieces]), dict[bool, Definitions]()
        for recipe in islice(_recipes(cls, m, each, bool(families)), MOST_RECIPES):
            deadline.check()
            with suppress(InputError):
                if (first := _first_label(cls, recipe, sizes, count, are_points)) is not None:
                    works.setdefault(first, recipe)
        for starts in ([False, True], [False], [True]):
            if set(starts) <= works.keys():
                yield cuts.AnyCuts(
                    cls, m, count, are_points, starts[0], (*map(works.__getitem__, starts),)
                )


def _recipes(cls: SizedClass, m: str, each: int, has_families: bool) -> Iterator[Definitions]:
    """Member i of a family takes its value from the i-th group of `each` cuts."""
    cut, index = cuts.cut_stem(cls, m), fresh_index({*cls.shapes, *cls.sizes, m})

    def values(stem: str) -> Iterator[Definition]:
        ends = cls.shapes[stem]
        if not ends and has_families:
            yield from (Definition(stem, (), number(value)) for value in (1, -1, 0))
            return
        group = total([Name(index), ONE, times([number(-1), ends[0][0]])]) if ends else ONE
        last = total([times([number(each), group])])
        own = {"a": Indexed(cut, (total([last, number(1 - each)]),)), "b": Indexed(cut, (last,))}
        texts = ["a", "b", "(a + b)/2", "(b - a)/2", "b - a"] if each == 2 else ["a", "-a"]
        for text in (*texts, "1", "-1"):
            yield Definition(stem, (index,) * len(ends), substitute(parse_term(text), own))

    return product(*map(values, cls.parameters))


def _first_label(
    cls: SizedClass, recipe: Definitions, sizes: Sizes, count: Term, are_points: bool
) -> bool | None:
    """With the cuts at 10, 20, ...: the label at the left, if the others are as they should be."""
    last = rounded("floor", count, sizes) or 0
    placed = filled(formula_of(cls), *recipe)
    for stem in {part.stem for part in walk(placed) if isinstance(part, Indexed)}:
        placed = substitute_family(placed, stem, lambda i: times([number(10), i]))
    written = expand(substitute(placed, {size: number(value) for size, value in sizes.items()}))
    probes = [
        (10 * j + step, j % 2 == 1 and not are_points) for j in range(last + 1) for step in (1, 9)
    ]
    probes += [(10 * j, True) for j in range(1, last + 1) if are_points]
    labels = (is_true(written, {cls.inputs[0]: Fraction(x)}) != differs for x, differs in probes)
    first = next(labels)
    return first if all(label == first for label in labels) else None
