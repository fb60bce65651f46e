"""Each thing that a problem asks for, with the key's answer and the judge of a student's."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from functools import cache
from math import inf
from typing import NamedTuple

from workbench.algebra.numbers import evaluation
from workbench.algebra.numbers.rounding import Rounding, Value, value_of
from workbench.algebra.terms import number
from workbench.bounds.problem import Problem
from workbench.document.model import Text, plain
from workbench.marking.judges.bounds import Working
from workbench.marking.judges.choices import Choice
from workbench.marking.judges.formulas import Equivalent
from workbench.marking.judges.minima import Minimiser
from workbench.marking.judges.numbers import Number
from workbench.marking.judges.outcome import Judge
from workbench.marking.precision import LEAST_DIGITS, as_term
from workbench.notation.parser import parse_either, parse_term
from workbench.notation.printing import to_unicode
from workbench.notation.symbols import symbols
from workbench.notation.tree import INFINITY, Call, Formula, Term
from workbench.sheets.choices import decimal

FIGURES = 3
PLACES = 3
LARGEST_EXACT = 10**12  # a learning platform marks in floating point
_YES, _NO = ("yes", "y", "true", "t"), ("no", "n", "false", "f")
TRUTHS: dict[str, tuple[str, ...]] = {"yes": _YES, "true": _YES, "no": _NO, "false": _NO}
_ENDS = {"ceil": ">=", "floor": "<="}  # a number that is rounded up is the least that will do
_WRITTEN = {
    "points": "with semicolons between them",
    "working": "one step on each line",
    "hypothesis": "its parameters, as in a = 1, b = 2, or why there is none",
}


class Wrong(NamedTuple):
    """A wrong answer that a known slip leads to."""

    name: str
    text: str
    sentence: Text


Again = Callable[[Mapping[str, str]], "Answer"]


@dataclass(frozen=True)
class Answer:
    """Without a judge, a person marks whatever differs from the key's text."""

    quantity: str
    text: str
    judge: Judge | None = None
    precision: str = ""  # what the student is told
    # What the judge accepts, for a platform that can only compare numbers or offer a menu.
    tolerance: Fraction | None = None
    roundings: tuple[str, ...] = ()  # shorter numbers that are right too
    options: Mapping[str, bool] = field(default_factory=dict)  # whether each is right
    shown: Mapping[str, Text] = field(default_factory=dict)  # what an option's letter stands for
    several: bool = False  # every right option must be chosen
    stand_in: str = ""  # the number that a student enters for an answer that is no number
    shapeless: bool = False  # no box or menu could take it without giving it away
    optional: bool = False  # the question does not ask for it, but it is marked if collected
    # Wrong answers are found only if they are wanted. `like` gives the judge that accepts one.
    slips: Callable[[], Sequence[Wrong]] = tuple
    like: Callable[[str], Judge] | None = None
    # In a problem with parts.
    part: str = ""
    marks: float | None = None  # of the whole part
    name: str = ""  # by which a later answer uses this one
    uses: tuple[str, ...] = ()
    again: Again | None = None

    @property
    def entered(self) -> str:
        return self.stand_in or self.text

    @property
    def reach(self) -> str:
        """The tolerance, as a platform takes it."""
        return f"{float(self.tolerance or 0):g}"

    @property
    def key_judge(self) -> Judge | None:
        """The judge that holds the key's own number or formula."""
        return self.judge.of_key if isinstance(self.judge, Minimiser) else self.judge

    @property
    def request(self) -> str:
        return f"{self.quantity} ({self.precision})" if self.precision else self.quantity

    def with_slips(self, slips: Callable[[], Iterable[Wrong]]) -> "Answer":
        return replace(self, slips=cache(lambda: tuple(slips())))

    def following(self, uses: Iterable[str], again: Again) -> "Answer":
        """`again` gives the answer that follows from a student's own earlier answers, by name."""
        return replace(self, uses=tuple(uses), again=again)


def _number(quantity: str, text: str, judge: Number, precision: str, tolerance: Fraction) -> Answer:
    def like(wrong: str) -> Judge:
        return replace(judge, exact=parse_term(wrong))

    return Answer(quantity, text, judge, precision, tolerance, like=like)


def whole(quantity: str, value: int, sign: str = "") -> Answer:
    if abs(value) > LARGEST_EXACT:
        return real(quantity, str(value), number(value), slack=Fraction(0))
    judge = Number(number(value), True, sign=sign)
    return _number(quantity, str(value), judge, "a whole number", Fraction(0))


def whole_or_infinite(quantity: str, value: float) -> Answer:
    """Asked for alike in both cases, so that the way of asking tells nothing."""
    precision = "a whole number, or -1 if it is infinite"
    judge = Number(INFINITY if value == inf else number(int(value)), True, may_be_infinite=True)
    answer = _number(quantity, f"{value:.0f}", judge, precision, Fraction(0))
    return replace(answer, text="infinite", stand_in="-1") if value == inf else answer


def rational(quantity: str, value: Fraction) -> Answer:
    text = decimal(value)
    return real(quantity, f"{float(value):.6g}" if "/" in text else text, number(value))


def rounded(quantity: str, value: Value) -> Answer:
    """A value that may be rounded to its safe side, as well as to nearest."""
    if value.whole and value.exact:
        return whole(quantity, int(value))
    return real(quantity, value.rounded(), as_term(value), value.rounding)


def real(
    quantity: str,
    text: str,
    exact: Term | None = None,
    safe: Rounding = Rounding.NEAREST,
    slack: Fraction | None = None,
) -> Answer:
    """Without the `exact` value, the text is taken to be right to six figures."""
    size = Decimal(text).adjusted()
    if slack is None:
        slack = Fraction(10) ** (size - (14 if exact else 5)) if Decimal(text) else Fraction(0)
    judge = Number(exact or parse_term(text), safe=safe, slack=slack)
    if abs(size) >= 300:
        return Answer(quantity, text, judge, shapeless=True)
    tolerance = Fraction(10) ** (size - FIGURES) if Decimal(text) else Fraction(0)
    answer = _number(quantity, text, judge, f"{FIGURES} significant figures", tolerance)
    return _with_roundings(answer, judge)


def fixed(quantity: str, value: float | Fraction) -> Answer:
    """For a quantity of about 1, reached by hand through rounded logarithms."""
    text, slack = f"{float(value):.{PLACES + 1}f}", Fraction(2, 10**PLACES)
    judge = Number(number(Fraction(f"{float(value):.12f}")), slack=slack)
    return _with_roundings(_number(quantity, text, judge, f"{PLACES} decimal places", slack), judge)


def _with_roundings(answer: Answer, judge: Number) -> Answer:
    """Those to two or three figures that lie outside the tolerance."""
    values = [value_of(judge.exact, {}, way) for way in (Rounding.NEAREST, judge.safe)]
    short = {each.rounded(LEAST_DIGITS) for each in values}
    # A platform cannot tell 0.10 from 0.1, and one figure is too few.
    texts = {text for text in short if len(Decimal(text).normalize().as_tuple().digits) > 1}
    texts |= {each.rounded(FIGURES) for each in values}
    key, tolerance = Fraction(answer.text), answer.tolerance or 0
    outside = (text for text in texts if abs(Fraction(text) - key) > tolerance)
    return replace(answer, roundings=tuple(sorted(outside, key=Fraction)))


def term(
    quantity: str,
    key: Term | Formula,
    where: Sequence[Formula] = (),
    sizes: Sequence[str] = (),
    *,
    signed: bool = False,
) -> Answer:
    """A number if no symbol is left in it. Otherwise any equivalent formula is right."""
    if isinstance(key, Formula) or symbols(key) or sizes:
        judge = Equivalent(key, tuple(where), tuple(sizes), signed)
        return Answer(
            quantity,
            to_unicode(key),
            judge,
            like=lambda wrong: replace(judge, key=parse_either(wrong)),
        )
    if (exact := evaluation.rational(key)) is not None and exact.denominator == 1:
        sign = _ENDS.get(key.function, "") if isinstance(key, Call) else ""
        return whole(quantity, int(exact), sign)
    return real(quantity, value_of(key, {}, Rounding.NEAREST).rounded(), key)


def choice(
    quantity: str, options: Sequence[str], *right: str, shown: Mapping[str, Text] | None = None
) -> Answer:
    """Any one of the `right` options earns the marks."""
    shown = shown or {}
    spellings = {each: TRUTHS.get(each.lower(), ()) for each in options}
    spellings |= {each: (plain(text), f"{each}) {plain(text)}") for each, text in shown.items()}
    judge = Choice(spellings, frozenset(right))
    marked = {option: option in right for option in options}
    return Answer(
        quantity,
        " or ".join(right),
        judge,
        options=marked if len(marked) > 1 else {},
        shown=shown,
        like=lambda wrong: replace(judge, right=frozenset([wrong])),
    )


def selection(
    quantity: str, options: Sequence[str], *right: str, shown: Mapping[str, Text] | None = None
) -> Answer:
    """All of the `right` options must be given, and no other."""
    one = choice(quantity, options, *right, shown=shown)
    assert isinstance(one.judge, Choice)
    judge = replace(one.judge, several=True)
    return replace(one, text=", ".join(right) or "none", judge=judge, several=True, like=None)


def yes_or_no(quantity: str, right: bool) -> Answer:
    return choice(quantity, ("yes", "no"), "yes" if right else "no")


def written(word: str, judge: Judge | None = None, *, optional: bool = False) -> Answer:
    """A proof, an explanation or a witness. The one `word` names its column, as in "2 proof"."""
    return Answer(word, "", judge, _WRITTEN.get(word, ""), optional=optional)


def working(problem: Problem, *, optional: bool = False) -> Answer:
    return written("working", Working(problem), optional=optional)


def proof(statement: str, random: Sequence[str] = (), where: Sequence[str] = ()) -> Answer:
    from workbench.marking.judges.proofs import Steps

    return written("proof", Steps(statement, random, where))


@dataclass(frozen=True)
class Asked:
    label: str  # of its column in a file of responses
    answer: Answer
    marks: float
    is_support: bool = False


def labelled(
    number: int, answers: Sequence[Answer], support: Sequence[Answer], marks: float | None
) -> list[Asked]:
    """A part's marks are shared equally by its answers. Any support takes half of them."""
    parts = sorted({each.part for each in (*answers, *support)})
    own = {each.part: each.marks for each in (*answers, *support) if each.marks}
    unmarked = [part for part in parts if part not in own]
    left = max(marks - sum(own.values()), 0) if marks else len(unmarked)
    worth = own | dict(zip(unmarked, _shares(left, len(unmarked)), strict=True))
    asked = []
    for part in parts:
        finals = [each for each in answers if each.part == part]
        backing = [each for each in support if each.part == part]
        halves = _shares(worth[part], bool(finals) + bool(backing))
        for place, share in enumerate(_shares(halves[0], len(finals))):
            ending = "" if len(finals) == 1 else f".{place + 1}" if part else _letters(place)
            asked.append(Asked(f"{number}{part}{ending}", finals[place], share))
        for each, share in zip(backing, _shares(halves[-1], len(backing)), strict=True):
            asked.append(Asked(f"{number}{part} {each.quantity}", each, share, True))
    return asked


def _shares(total: float, count: int) -> list[float]:
    """As equal as hundredths allow, and adding up to the total."""
    ends = [round(total * i / count, 2) for i in range(count)] + [total]
    return [round(ends[i + 1] - ends[i], 6) for i in range(count)]


def _letters(place: int) -> str:
    """a to z, and then aa, ab, ..."""
    return (_letters(place // 26 - 1) if place >= 26 else "") + chr(ord("a") + place % 26)
