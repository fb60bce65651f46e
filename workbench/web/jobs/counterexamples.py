"""A counterexample as charts: both sides near the place where it fails, or a distribution."""

from collections import Counter
from fractions import Fraction
from typing import Any

from workbench.algebra.numbers.expansion import expand
from workbench.algebra.terms import number, subtract
from workbench.inequalities.implication.meaning import is_numerical
from workbench.inequalities.probing import Point, truth
from workbench.notation.printing import to_unicode
from workbench.notation.symbols import symbols
from workbench.notation.tree import Comparison, Formula, Name, Number, Term, conjuncts
from workbench.probability.worlds import Counterexample, World
from workbench.proof.holds import Given
from workbench.web.jobs.charts import drawn, is_logarithmic

Panel = dict[str, Any]
SAMPLES = 40  # on each side of the failure
WHOLE_SAMPLES = 8
LONGEST_LABEL = 40


def panels(statement: Formula, found: Point | Counterexample | None, given: Given) -> list[Panel]:
    """Nothing where there is nothing to draw, as when the statement has no letter."""
    if isinstance(found, Counterexample):
        if found.world:
            return [_distribution(found.world)]
        statement, found = found.worked, found.point
    if not found:
        return []
    counts = {
        n: int(v.value) for n, v in found.items() if isinstance(v, Number) and v.value % 1 == 0
    }
    for claim in conjuncts(statement if is_numerical(statement) else expand(statement, counts)):
        if isinstance(claim, Comparison) and truth([claim], found, exactly=True) is False:
            letters = [name for name in symbols(claim) if name in found]
            # A real letter gives a smoother picture than a whole one.
            for name in sorted(letters, key=given.whole.__contains__):
                if sides := _sides(claim, found, name, given):
                    return sides
    return []


def _sides(claim: Comparison, point: Point, name: str, given: Given) -> list[Panel]:
    """As one letter moves within the facts. The second panel shows even a narrow gap."""
    if (here := drawn(point[name])) is None:
        return []
    centre = Fraction(here)
    if name in given.whole:
        xs = [centre + i for i in range(-WHOLE_SAMPLES, WHOLE_SAMPLES // 4 + 1)]
    else:
        step = (abs(centre) * 3 / 2 or Fraction(1)) / SAMPLES
        xs = [centre + i * step for i in range(-SAMPLES, SAMPLES // 2 + 1)]
    facts = [f for f in given.facts if name in symbols(f) and set(symbols(f)) <= point.keys()]

    def at(x: Fraction) -> Point:
        return {**point, name: number(x)}

    xs = [x for x in xs if not facts or truth(facts, at(x))]
    if len(xs) < 3:
        return []

    def curve(label: str, term: Term) -> Panel:
        return {
            "label": label,
            "role": "observed" if name in given.whole else "side",
            "x": list(map(float, xs)),
            "y": [drawn(term, at(x)) for x in xs],
        }

    def panel(label: str, marked: Term, *curves: Panel, levels: Any = ()) -> Panel:
        height = drawn(marked, point)
        mark = {"label": f"{letter} = {here:.4g}".replace("-", "−"), "x": here, "y": height}
        heights = [y for each in curves for y in each["y"]]
        return {
            "x": {"label": letter + (f", with {fixed}" if fixed else "")},
            "y": {"label": label, "log": name in given.whole and is_logarithmic(heights)},
            "curves": curves,
            "levels": levels,
            "mark": None if height is None else mark,
        }

    letter, gap = to_unicode(Name(name)), subtract(claim.left, claim.right)
    others = [other for other in symbols(claim) if other != name and other in point][:3]
    fixed = ", ".join(to_unicode(Comparison("==", Name(n), point[n])) for n in others)
    sides = (
        curve(text if len(text := to_unicode(side)) <= LONGEST_LABEL else words, side)
        for side, words in ((claim.left, "the left side"), (claim.right, "the right side"))
    )
    zero = [{"label": "", "axis": "y", "value": 0}]
    return [
        panel("the two sides", claim.left, *sides),
        panel("left side − right side", gap, curve("the gap", gap), levels=zero),
    ]


def _distribution(world: World) -> Panel:
    """One variable's chances as stems, or the joint chances of the first two as discs."""
    names = list(world.outcomes[0].values)[:2]
    chances: Counter[tuple[Fraction, ...]] = Counter()
    for outcome in world.outcomes:
        chances[tuple(outcome.values[name] for name in names)] += outcome.chance  # type: ignore[assignment]
    masses = [
        {"x": float(at[0]), "y": float(at[1] if at[1:] else p), "chance": float(p), "label": str(p)}
        for at, p in chances.items()
    ]

    def axis(place: int) -> Panel:
        low, high = (float(end(at[place] for at in chances)) for end in (min, max))
        room = (high - low) / 4 or 1
        return {"label": to_unicode(Name(names[place])), "range": [low - room, high + room]}

    up = axis(1) if names[1:] else {"label": "probability", "range": [0, 1.1]}
    return {
        "x": axis(0),
        "y": up,
        "curves": [],
        "levels": [],
        "masses": masses,
        "stems": not names[1:],
    }
