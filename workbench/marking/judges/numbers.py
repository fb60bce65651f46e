"""An answer that is one number."""

import re
from dataclasses import dataclass
from fractions import Fraction

from workbench.algebra.numbers.rounding import Rounding
from workbench.algebra.terms import call, negate, number, subtract
from workbench.bounds.givens import require_defined
from workbench.deadline import Deadline
from workbench.errors import InputError
from workbench.marking.answers import with_signs
from workbench.marking.judges.outcome import Outcome
from workbench.marking.precision import is_near, last_digit, side, typed_number
from workbench.marking.working.reading import (
    HEDGE,
    NUMBER_WORDS,
    QUALIFIER,
    bare_answer,
    stated_answer,
)
from workbench.notation.parser import parse_term
from workbench.notation.printing import to_text
from workbench.notation.symbols import symbols
from workbench.notation.tree import INFINITY, Term
from workbench.notation.words import plain_characters, shortened, split_outside

INFINITE = re.compile(r"(?i)\+?(∞|\\infty|inf(init[ey])?|unbounded|no limit|[-−]1)")
_CHANCE = re.compile(r"^(?:P|Pr)\s*(?:\([^()]*\)|\[[^][]*\])(?=\s*=)")  # a name: P(X > 1) =
# What may follow a number in a sentence: a stop, the things counted, or a new clause.
_HARMLESS = re.compile(
    r"(?i)\s*(?:$|[.,;]|(?:[a-z]{4,} )?[a-z]{3,}s\b|e\.g\.|"
    r"\(?(?:for|on|with|when|which|so|by|from|using|after|see|I|in (?:total|all|the|this)|"
    r"here|exactly|overall|bit|nat|point|mistake)\b)"
)
_SAFE_SIGNS = {Rounding.UP: "<=", Rounding.DOWN: ">=", Rounding.NEAREST: "="}


@dataclass(frozen=True)
class Number:
    exact: Term
    whole: bool = False  # it must be met exactly
    safe: Rounding = Rounding.NEAREST  # the way that it may be rounded, besides to nearest
    slack: Fraction = Fraction(0)  # an error this small is allowed, whatever the digits
    may_be_infinite: bool = False
    sign: str = ""  # that may stand for =, as >= does before the least size that is enough

    def __call__(self, text: str, deadline: Deadline) -> Outcome:
        *working, last = sides(text, self.sign or _SAFE_SIGNS[self.safe])
        if self.may_be_infinite and INFINITE.fullmatch(last):
            return Outcome(self.exact == INFINITY)
        term = read_number(last)
        if self.exact == INFINITY:
            return Outcome(False, value=to_text(term))
        is_right = self.is_right(term, last)
        for earlier in working:
            _require_equal(earlier, term, last)
        if is_right is not False:
            return Outcome(is_right, value=to_text(term))
        remark = None if self.whole else last_digit(typed_number(term, last), self.exact)
        if remark:
            return Outcome(False, remark.sentence, remark.name, to_text(term))
        if side(negate(term), self.exact) == 0:
            return Outcome(False, "It has the wrong sign.", "sign-lost", to_text(term))
        return Outcome(False, value=to_text(term))

    def is_right(self, term: Term, text: str) -> bool | None:
        way = side(term, self.exact)
        if not way:
            return None if way is None else True
        if self.whole:
            return False
        is_within = side(number(self.slack), call("abs", subtract(term, self.exact))) in (0, 1)
        return is_within or is_near(term, self.exact, self.safe, text)


def sides(text: str, sign: str = "=") -> list[str]:
    """The parts of `gain = 1 - 0.75 ≈ 0.25`. The first relation may be `sign` and not `=`."""
    text = with_signs(bare_answer(text))
    for symbol, plain in ("≤", "<="), ("≥", ">="), ("≈", "="):
        text = text.replace(symbol, plain)
    parts = [part.strip() for part in _CHANCE.sub("P", text).replace(sign, "=", 1).split("=")]
    is_list = any(len(split_outside(x.replace(" and ", ";"), ",;")) > 1 for x in parts[1:-1])
    if is_list or any(map(HEDGE.search, parts)):  # d = 4, d = 3
        raise InputError(f"{shortened(text)} may give more than one answer.")
    if re.search("[<>]|!=", "=".join(parts)):
        raise InputError(f"{shortened(text)} gives a range, and one value was asked for.")
    return parts


def read_number(text: str) -> Term:
    if text.lower() in NUMBER_WORDS:
        return number(NUMBER_WORDS.index(text.lower()))
    try:
        term = parse_term(text)
        if symbols(term):
            raise InputError(f"{shortened(text)} is not a number.")
    except InputError:
        stated = stated_answer(text, "", False)  # as in "The answer is 3"
        if not stated or stated == text or len(re.findall(r"\d[\d.,]*", text)) > 1:
            raise
        before, _, after = text.partition(stated)
        after = re.split(r"\b(?:because|since|as)\b", after)[0]
        if QUALIFIER.search(before + after) or not _HARMLESS.match(after):
            raise
        return read_number(sides(stated)[-1])
    require_defined(term, {})
    return term


def _require_equal(earlier: str, term: Term, text: str) -> None:
    """Of `3 = 4`, nobody can tell which is meant. A name, such as `w1 =`, says nothing."""
    if re.search(r"[^\W\d]", plain_characters(re.sub("sqrt|ln|log|exp", "", earlier))):
        return
    if earlier and not Number(read_number(earlier)).is_right(term, text):
        raise InputError(f"{shortened(earlier)} is not {shortened(text)}.")
