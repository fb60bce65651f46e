"""Points that may tell two hypotheses apart. They are guesses: a bad one only loses a proof."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product

from workbench.algebra.terms import number
from workbench.capacity.sizes.definitions import Definition, filled
from workbench.capacity.sizes.ranges import ONE, ZERO, total
from workbench.capacity.sizes.reading import copied, formula_of, listed_values
from workbench.classes.kinds import SizedClass
from workbench.notation.tree import (
    Comparison,
    Formula,
    Indexed,
    Name,
    Piecewise,
    Term,
    children,
    joined,
)

MOST_PROBES = 64
INDEX = Name("#p")


def probes(cls: SizedClass, stem: str, place: Sequence[Term]) -> Iterator[tuple[Formula, ...]]:
    """For each point: that it is in the domain, and its labels under hypotheses 0 and 1.

    The points are made from the hypotheses' own values, above all from `stem` at `place`, where
    the two differ. With no `stem` there is only hypothesis 0.
    """
    inside = copied(joined("and", cls.input_domain), cls, 0, 0)
    labels = [copied(formula_of(cls), cls, 0, n) for n in (0, 1)]
    options = [[*_definitions(cls, name, stem, place)] for name in cls.inputs]
    for point in islice(product(*options), MOST_PROBES):
        yield tuple(filled(each, *point) for each in (inside, *labels))


def _definitions(
    cls: SizedClass, name: str, stem: str, place: Sequence[Term]
) -> Iterator[Definition]:
    def own(parameter: str, *indices: Term) -> list[Term]:
        copies = (f"{parameter}#{n}" for n in range(1 + bool(stem)))
        return [Indexed(each, indices) if indices else Name(each) for each in copies]

    values = listed_values(cls, name)
    ends: list[Term] = [*children(values)[1:3]] if values else [ZERO, ONE]  # type: ignore[list-item]
    alike = [each for each in cls.parameters if cls.shapes[each] == cls.shapes[name]]
    differing = own(stem, *place) if stem else []
    if not cls.shapes[name]:
        near = [total([differing[0], ONE]), total([differing[1], number(-1)])] if stem else []
        terms = [*differing, *near, *(value for each in alike for value in own(each)), *ends]
        yield from (Definition(f"{name}#0", (), term) for term in dict.fromkeys(terms))
        return
    # A vector is constant, or a hypothesis's own, but for the coordinate where the two differ.
    bases = [*ends]
    for value in own(stem if stem in alike else alike[0], INDEX) if alike else ():
        is_allowed = values and replace(values, element=value)
        bases.append(Piecewise(is_allowed, value, ends[0]) if is_allowed else value)
    terms = [*bases]
    for mark in place[:1] or differing:
        for relation in ("==",) if alike else ("==", "<="):
            test = Comparison(relation, INDEX, mark)  # type: ignore[arg-type]
            changes = [*ends, *(differing if stem in alike else ())]
            terms += [
                Piecewise(test, change, base)
                for change in changes
                for base in bases
                if change != base
            ]
    yield from (Definition(f"{name}#0", (INDEX.name,), term) for term in terms)
