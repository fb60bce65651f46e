"""Guesses at a target and its rivals. Those that work at one size go to the solver."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import islice, permutations, product
from typing import Any

from workbench.algebra.numbers.arithmetic import Undefined, Unsettled
from workbench.algebra.numbers.evaluation import is_true
from workbench.algebra.numbers.expansion import expand
from workbench.algebra.terms import number
from workbench.capacity.count.closed_forms import counts
from workbench.capacity.rivals.rules.lower import EverCloser, InTurn, OneAtATime
from workbench.capacity.rivals.rules.shared import CONSISTENT, TEACHING
from workbench.capacity.rivals.rules.upper import FewFunctions, FewPoints, Lesson
from workbench.capacity.sizes.comparing import Sampled
from workbench.capacity.sizes.definitions import Definition, Definitions, at, filled, spare_letters
from workbench.capacity.sizes.ranges import ONE, ZERO, Range, folded, rounded, total
from workbench.capacity.sizes.reading import formula_of, listed_values
from workbench.capacity.sizes.shortlist import Shortlist, first_proof
from workbench.capacity.sizes.statement import ForEverySize
from workbench.classes.kinds import FormulaClass, SizedClass
from workbench.classes.sizes import as_sized
from workbench.deadline import Deadline
from workbench.errors import InputError
from workbench.notation.parser import parse_term
from workbench.notation.tree import TWO, Indexed, InRange, Name, Negative, Term, joined, substitute
from workbench.proof.kernel import Proof, Rule

MOST_GUESSES, MOST_EXAMPLES = 3000, 12
# For one number between `low` and `high`, and for member i of a family.
FIXED = ("high", "low", "low + 1"), ("0", "1")
MOVING = ("low + s - 1", "low + s", "high - s + 1", "low + 2*s - 2"), ("1[i == s]", "1[i != s]")


def teaching_bounds(cls: FormulaClass | SizedClass, deadline: Deadline) -> list[Proof[Any]]:
    if cls.formula is None:
        return _with_counts(cls, [], TEACHING, deadline)
    guesser = _Guesser(cls, deadline)
    if endless := first_proof(guesser.ever_closer(), deadline):
        return endless
    found = _lesson(guesser, deadline) + first_proof(guesser.counted(OneAtATime), deadline)
    return _with_counts(cls, found, TEACHING, deadline) if isinstance(cls, SizedClass) else found


def consistent_bounds(cls: SizedClass, deadline: Deadline) -> list[Proof[Any]]:
    guesses = _Guesser(cls, deadline).counted(InTurn) if cls.formula else ()
    return _with_counts(cls, first_proof(guesses, deadline), CONSISTENT, deadline)


def _with_counts(
    cls: Any, found: list[Proof[Any]], measure: str, deadline: Deadline
) -> list[Proof[Any]]:
    best = Shortlist(ForEverySize(cls, measure), deadline)
    best.offer(proof.rule for proof in found)
    best.offer([FewPoints(cls, measure == TEACHING)])
    for count in () if best.settled else counts(cls, deadline, with_dimension=False):
        best.offer([FewFunctions(count, measure == TEACHING)])
    return best.proofs()


def _lesson(guesser: "_Guesser", deadline: Deadline) -> list[Proof[Any]]:
    """All the likely examples, and then as few of them as will do."""
    points = tuple(islice(guesser.examples(), MOST_EXAMPLES))
    found = first_proof([Lesson(guesser.asked, points)], deadline)
    for point in points[::-1] if found else ():
        fewer = tuple(each for each in points if each != point)
        if shorter := first_proof([Lesson(guesser.asked, fewer)], deadline):
            found, points = shorter, fewer
    return found


class _Guesser:
    def __init__(self, asked: FormulaClass | SizedClass, deadline: Deadline) -> None:
        self.asked, self.cls, self.deadline = asked, as_sized(asked), deadline
        self.letter, *self.indices = spare_letters(asked, "sijltuvz")
        small = Sampled(ForEverySize(self.cls), deadline).small
        self.sizes = max(small[:12], key=lambda sizes: min([4, *sizes.values()]))
        self.label = cache(self._label)

    def defined(self, stem: str, text: str, **values: Term) -> Definition:
        own = self.indices[: len(self.cls.shapes[stem])]
        span = listed_values(self.cls, stem)
        low, high = (span.low, span.high) if isinstance(span, InRange) else (ZERO, ONE)
        letters = {"s": Name(self.letter), "i": Name(own[-1]) if own else ONE}
        value = substitute(parse_term(text), {**letters, "low": low, "high": high, **values})
        return Definition(stem, tuple(own), total([value]))

    def _label(self, point: Definitions, hypothesis: Definitions) -> bool | None:
        """None if either is outside its domain."""
        self.deadline.check()
        cls = self.cls
        tests = joined("and", (*cls.input_domain, *cls.parameter_domain)), formula_of(cls)
        with suppress(InputError, Undefined, Unsettled):
            allowed, label = (expand(filled(x, *point, *hypothesis), self.sizes) for x in tests)
            return is_true(label, {}) if is_true(allowed, {}) else None
        return None

    def is_wrong(
        self, made: tuple[Definitions, Definitions, Definitions], s: Any, t: Any
    ) -> bool | None:
        """Whether rival s differs from the target at point t."""
        target, rivals, points = made
        point, rival = at(points, self.letter, number(t)), at(rivals, self.letter, number(s))
        labels = self.label(point, target), self.label(point, rival)
        return None if None in labels else labels[0] != labels[1]

    def recipes(self, stems: Sequence[str], *kinds: Sequence[Sequence[str]]) -> list[Definitions]:
        options = (
            [self.defined(stem, x) for kind in kinds for x in kind[bool(self.cls.shapes[stem])]]
            for stem in stems
        )
        return list(islice(product(*options), MOST_GUESSES))

    def counted(self, rule: type[OneAtATime | InTurn]) -> Iterator[Rule[Any]]:
        """The guesses with the most rivals come first, and a few of each number are tried."""
        cls, found = self.cls, []
        hypotheses = (
            self.recipes(cls.parameters, FIXED),
            self.recipes(cls.parameters, MOVING, FIXED),
        )
        lengths = self._lengths()
        for made in islice(product(*hypotheses, self.recipes(cls.inputs, MOVING)), MOST_GUESSES):
            s = 1
            while s <= max(lengths.values()) and self.is_wrong(made, s, s):
                pairs = [(s, t) for t in range(1, s)]
                pairs += [(t, s) for s, t in pairs if rule is OneAtATime]
                if any(self.is_wrong(made, *pair) is not False for pair in pairs):
                    break
                s += 1
            found.append((s - 1, made))
        for last, length in lengths.items():
            enough = (made for most, made in found if most >= length > 0)
            yield from (rule(self.asked, self.letter, *made, last) for made in islice(enough, 3))

    def _lengths(self) -> dict[Term, int]:
        spans = [listed_values(self.cls, stem) for stem in self.cls.shapes]
        ends = [(x.low, x.high) for x in spans if isinstance(x, InRange)]
        ends += [each for shape in self.cls.shapes.values() for each in shape]
        full = [Range("", low, high).length for low, high in ends]
        terms = [*full, *(total([each, Negative(ONE)]) for each in full)]
        terms += [folded("min", few, each) for few in (TWO, ONE) for each in terms] or [TWO, ONE]
        lengths = {each: rounded("floor", each, self.sizes) or 0 for each in terms}
        small = (pair for pair in lengths.items() if pair[1] <= MOST_EXAMPLES)
        return dict(sorted(small, key=lambda pair: -pair[1])) or {ONE: 1}

    def ever_closer(self) -> Iterator[Rule[Any]]:
        """One parameter may be 1 and the rest are 0. One of them moves."""
        cls = self.cls

        def first(stems: Sequence[str], **texts: str) -> Definitions:
            forms = ((x, "({})*1[i == 1]" if cls.shapes[x] else "{}") for x in stems)
            return tuple(
                self.defined(x, f.format(texts[x]) if x in texts else "0") for x, f in forms
            )

        real = [stem for stem in cls.parameters if not listed_values(cls, stem)]
        choices = product((None, *cls.parameters), real, "+-", ("s/2", "-s/2", "s"))
        for one, moving, sign, place in islice(choices, MOST_GUESSES):
            fixed = {one: "1"} if one else {}
            moved = fixed | {moving: f"{fixed.get(moving, 0)} {sign} s"}
            hypotheses = first(cls.parameters, **fixed), first(cls.parameters, **moved)
            made = *hypotheses, first(cls.inputs, **{cls.inputs[0]: place})
            near, far = Fraction(1, 100), Fraction(1, 2)
            if self.is_wrong(made, near, near) and self.is_wrong(made, near, far) is False:
                yield EverCloser(self.asked, self.letter, *made)

    def examples(self) -> Iterator[Definitions]:
        """Points at the target's parameters, and next to them."""
        cls = self.cls
        for chosen in permutations(cls.parameters, len(cls.inputs)):
            options = [self._near(*pair) for pair in zip(cls.inputs, chosen, strict=True)]
            yield from product(*options)

    def _near(self, stem: str, parameter: str) -> list[Definition]:
        ranks = len(self.cls.shapes[stem]), len(self.cls.shapes[parameter])
        texts = {(0, 0): ("p", "p - 1", "p + 1"), (1, 0): ("1[i == p]",), (1, 1): ("p",)}
        value = Indexed(parameter, (Name(self.indices[0]),)) if ranks[1] else Name(parameter)
        return [self.defined(stem, text, p=value) for text in texts.get(ranks, ())]
