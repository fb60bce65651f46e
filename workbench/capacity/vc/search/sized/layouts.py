"""Families of points that textbooks use, each with the form that its parameters might take.

block  the one or two points whose labels the parameters with one index look after
centre a further point, numbered 0, whose label every parameter may look at
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, count, product

from workbench.algebra.numbers.constants import constant
from workbench.algebra.terms import number
from workbench.capacity.sizes import ranges
from workbench.capacity.sizes.definitions import Definition, Definitions
from workbench.capacity.sizes.ranges import ONE, ZERO, Range, Ranges, equal, total
from workbench.capacity.sizes.reading import formula_of, listed_values
from workbench.capacity.vc.rules.sized.construction import Construction
from workbench.classes.kinds import SizedClass
from workbench.notation import tree
from workbench.notation.parser import parse_term
from workbench.notation.tree import TWO, Call, Comparison, Indexed, Name, Operation, Piecewise, Term

UNKNOWN = "#c"  # The start of the name of a number that is still to be found.
# A coordinate's value on its own point's axis, and its value elsewhere.
ON_AND_OFF = (1, 0), (0, 1), (1, -1), (-1, 1), (2, 1)
ROUND_A_CENTRE = (-1, 0), (1, 0), (0, -1), (0, 1)  # in quarters
Labels = Callable[[Term], list[Term]]


@dataclass(frozen=True)
class Layout:
    """The rule's parameters hold the `unknowns`. Those that come first should be 0 if they can."""

    rule: Construction
    unknowns: tuple[str, ...] = ()
    is_coded: bool = False  # The parameters hold a number written in binary.


class Layouts:
    def __init__(self, cls: SizedClass) -> None:
        self.cls = cls
        taken = {*cls.sizes, *cls.shapes, "e"}

        def letter(choices: str) -> str:
            spare = (f"{choices[0]}{n}" for n in count(1))
            taken.add(name := next(name for name in (*choices, next(spare)) if name not in taken))
            return name

        self.label = letter("ysuv")
        self.i, self.j, self.t, self.l = (Name(letter(c)) for c in ("ihg", "jpq", "tuv", "lhg"))
        self.vectors = [stem for stem in cls.inputs if cls.shapes[stem]]

    def all(self) -> Iterator[Layout]:
        spans = dict.fromkeys(
            self.cls.shapes[stem][0]
            for stem in (*self.cls.parameters, *self.vectors)
            if self.cls.shapes[stem]
        )
        highs = [high for low, high in spans if low == ONE]
        # A selector moves a weight about. It does not let the weight serve a second point.
        widths = (1,) if self._selectors() else (2, 1)
        for blocks in dict.fromkeys(
            [*highs, *(total([high, number(-1)]) for high in highs), TWO, ONE]
        ):
            for width, has_centre in product(widths, (True, False)):
                yield from self._in_blocks(blocks, width, has_centre)
            if len(self.cls.inputs) == 2 and not self.vectors:
                yield from (self._in_clusters(blocks, width) for width in (4, 3))
            elif not self.vectors:
                yield self._in_clusters(blocks, 2)
        for low, high in spans:
            if low != ONE:
                yield self._staircase(low, high)
        if self.vectors:
            yield from self._in_binary()

    def _y(self, *indices: Term) -> Term:
        return Indexed(self.label, indices)

    def _in_blocks(self, blocks: Term, width: int, has_centre: bool) -> Iterator[Layout]:
        """On the axes if there are any, and otherwise along a line."""

        def places(block: Term) -> list[Term]:
            return [
                total([ranges.product([number(width), block]), number(n - width)])
                for n in range(1, width + 1)
            ]

        over = (Range(self.j.name, ZERO if has_centre else ONE, places(blocks)[-1]),)
        centre = [self._y(ZERO)] * has_centre
        coordinates: list[Term] = [self.j]
        settings = ON_AND_OFF if self.cls.input_domain else ON_AND_OFF[:2]
        if self.vectors and width == 1:
            coordinates = [_if(equal(self.i, self.j), on, off) for on, off in settings]
        elif self.vectors:
            low, high = (equal(self.j, place) for place in places(self.i))
            coordinates = [
                Piecewise(low, number(mid - 1), _if(high, mid + 1, mid))
                for mid in ((0, 2) if self.cls.input_domain else (0,))
            ]
        if self.vectors and constant(blocks):  # A few points can also share the first axis.
            coordinates.append(Piecewise(equal(self.i, ONE), self.j, ZERO))
        for x in coordinates:
            points = [x] if self.vectors else [x, ZERO]
            if self.vectors and width == 1 and any(map(self._is_radius, self.cls.parameters)):
                # A centre moves towards the positive points, or away if the outside is positive.
                ways: list[Labels] = [lambda i: [self._y(i)], lambda i: [tree.Negative(self._y(i))]]
                yield from (self._layout(over, points, blocks, way, centre, True) for way in ways)
            yield self._layout(
                over, points, blocks, lambda i: list(map(self._y, places(i))), centre
            )

    def _in_clusters(self, blocks: Term, width: int) -> Layout:
        """A few points round each of some centres that lie far apart."""
        x, y = ZERO, ZERO  # type: Term, Term
        for place, (across, up) in reversed(list(enumerate(ROUND_A_CENTRE[:width], 1))):
            here = equal(self.t, number(place))
            x, y = (
                Piecewise(here, number(Fraction(n, 4)), rest) if n else rest
                for n, rest in ((across, x), (up, y))
            )
        over = Range(self.j.name, ONE, blocks), Range(self.t.name, ONE, number(width))
        points = [total([ranges.product([number(4), self.j]), x]), y]
        return self._layout(
            over, points, blocks, lambda i: [self._y(i, number(n + 1)) for n in range(width)]
        )

    def _staircase(self, low: Term, high: Term) -> Layout:
        """Point j has j ones, or lies at j on the line."""
        x = _if(Comparison("<=", self.i, self.j), 1, 0) if self.vectors else self.j
        return self._layout((Range(self.j.name, low, high),), [x], high, lambda i: [self._y(i)])

    def _points(self, values: Sequence[Term]) -> Definitions:
        """The last value serves for any further inputs. Beside a vector, a lone input is 0."""
        return tuple(
            Definition(stem, (self.i.name,), values[0])
            if stem in self.vectors
            else Definition(stem, (), ZERO if self.vectors else values[min(place, len(values) - 1)])
            for place, stem in enumerate(self.cls.inputs)
        )

    def _layout(
        self,
        over: Ranges,
        points: Sequence[Term],
        blocks: Term,
        labels: Labels,
        centre: Sequence[Term] = (),
        is_plain: bool = False,
    ) -> Layout:
        """Each parameter is a combination of its index, the sizes and the labels that it can see.

        If `is_plain`, a family is just its label, since the solver is slow to fit squares.
        """
        unknowns: list[tuple[int, str]] = []

        def combination(*groups: Sequence[Term]) -> Term:
            term: Term = ZERO
            for rank, feature in ((rank, f) for rank, group in enumerate(groups) for f in group):
                unknowns.append((-rank, name := f"{UNKNOWN}{len(unknowns)}"))
                term = Operation("+", term, Operation("*", Name(name), feature))
            return term

        def value(stem: str) -> Term:
            if not (shape := self.cls.shapes[stem]):
                few = [y for n in range(int(constant(blocks) or 0)) for y in labels(number(n + 1))]
                sizes = [Name(size) for size in self.cls.sizes]
                term = combination([*centre, *few], [ONE], sizes)
                return Call("sqrt", (term,)) if self._is_radius(stem) else term
            place = next((n for n, (_, high) in enumerate(shape) if high == blocks), 0)
            own = labels(i := Name(self._indices(stem)[place]))
            if is_plain:
                return own[0]
            paired = [Operation("*", a, b) for a, b in product(centre, own)]
            mixed = [Operation("*", a, b) for a, b in combinations(own, 2)]
            term = combination(own, [ONE], centre, [i], paired, mixed)
            if shape[place][1] == blocks:
                return term
            return Piecewise(Comparison("<=", i, blocks), term, combination([], [ONE], centre, [i]))

        parameters = tuple(
            Definition(stem, self._indices(stem), value(stem)) for stem in self.cls.parameters
        )
        rule = Construction(self.cls, over, self.label, self._points(points), parameters)
        return Layout(rule, tuple(name for _, name in sorted(unknowns, key=lambda each: each[0])))

    def _indices(self, stem: str) -> tuple[str, ...]:
        return (self.i.name, self.l.name, self.t.name)[: len(self.cls.shapes[stem])]

    def _is_radius(self, stem: str) -> bool:
        """Whether it matters only through its square, or is compared with a square root."""
        parts, name = list(tree.walk(formula_of(self.cls))), Name(stem)
        tests = (tree.children(part) for part in parts if isinstance(part, Comparison))
        is_compared = any(
            name in sides and any(getattr(s, "function", "") == "sqrt" for s in sides)
            for sides in tests
        )
        return is_compared or parts.count(Operation("^", name, TWO)) == parts.count(name) > 0

    def _selectors(self) -> list[str]:
        """The parameters that range over the coordinates."""
        lengths = [self.cls.shapes[stem][0][1] for stem in self.vectors[:1]]
        return [
            stem
            for stem, length in product(self.cls.parameters, lengths)
            if _is_selector(listed_values(self.cls, stem), length)
        ]

    def _in_binary(self) -> Iterator[Layout]:
        """Each coordinate spells one labelling, and the parameters select a coordinate."""
        cls, i, j, t = self.cls, self.i, self.j, self.t
        ((_, length),) = cls.shapes[self.vectors[0]]
        selectors = self._selectors()
        several = [cls.shapes[stem][0][1] for stem in selectors if cls.shapes[stem]]

        def term(text: str, **values: Term) -> Term:
            return tree.substitute(parse_term(text), {"d": length, "i": i, "j": j, "t": t} | values)

        def code(digits: Term, *block: Term) -> Term:
            is_set = equal(self._y(*block, self.l), ONE)
            body = Operation("*", tree.indicator(is_set), term("2^(l - 1)", l=self.l))
            return tree.BigOperator("sum", body, self.l.name, ONE, digits)

        def digit(of: Term, place: Term, on: int, off: int) -> Term:
            return _if(equal(term("mod(floor(a/2^(p - 1)), 2)", a=of, p=place), ONE), on, off)

        digits = term("floor(log2(d))")
        chosen = term("c + 1", c=code(digits))
        for on, off in (1, -1), (1, 0), (0, 1):
            over, x = (Range(j.name, ONE, digits),), digit(term("i - 1"), j, on, off)
            if not several:
                yield self._coded(
                    over, x, dict.fromkeys(selectors, chosen), equal(i, chosen), ONE, ZERO
                )
                continue
            # One heavy weight, in a window of k coordinates.
            k = several[0]
            place = chosen if k == ONE else term("min(c, d - k + 1) + i - 1", c=chosen, k=k)
            yield self._coded(
                over, x, dict.fromkeys(selectors, place), equal(place, chosen), k, ONE
            )
            # Or a stretch of coordinates for each of the k weights.
            width, each = term("floor(d/k)", k=k), term("floor(log2(d/k))", k=k)
            offset = term("i - 1 - (j - 1)*w", w=width)
            is_own = tree.joined(
                "and", (Comparison(">=", offset, ZERO), Comparison("<", offset, width))
            )
            x = Piecewise(is_own, digit(offset, t, on, off), ZERO)
            place = term("(i - 1)*w + c + 1", w=width, c=code(each, i))
            blocks = Range(j.name, ONE, k), Range(t.name, ONE, each)
            yield self._coded(
                blocks, x, dict.fromkeys(selectors, place), tree.truth(True), ONE, ONE
            )

    def _coded(
        self,
        over: Ranges,
        x: Term,
        selected: dict[str, Term],
        is_heavy: tree.Formula,
        heavy: Term,
        light: Term,
    ) -> Layout:
        weight = heavy if heavy == light else Piecewise(is_heavy, heavy, light)
        scalars = [s for s in self.cls.parameters if s not in selected and not self.cls.shapes[s]]
        values = {stem: Name(f"{UNKNOWN}{n}") for n, stem in enumerate(scalars)}
        parameters = tuple(
            Definition(stem, self._indices(stem), selected.get(stem) or values.get(stem) or weight)
            for stem in self.cls.parameters
        )
        rule = Construction(self.cls, over, self.label, self._points([x]), parameters)
        return Layout(rule, tuple(name.name for name in values.values()), is_coded=True)


def _is_selector(values: tree.InSet | tree.InRange | None, length: Term) -> bool:
    return isinstance(values, tree.InRange) and (values.low, values.high) == (ONE, length)


def _if(test: tree.Formula, then: int, otherwise: int) -> Term:
    return Piecewise(test, number(then), number(otherwise))
