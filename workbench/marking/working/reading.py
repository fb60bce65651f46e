"""A line of working as people write it, with numbers, arrows and remarks round the maths."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from workbench.algebra.numbers.expansion import as_arithmetic
from workbench.errors import InputError
from workbench.marking.working.decimals import ungrouped
from workbench.notation.from_latex import commands_for
from workbench.notation.parser import parse_formula, parse_term
from workbench.notation.statements import is_balanced
from workbench.notation.symbols import rename
from workbench.notation.tree import (
    Comparison,
    Formula,
    Name,
    Term,
    conjuncts,
    joined,
    names,
)
from workbench.notation.words import is_letter, plain_characters, shortened

LONGEST_LINE = 2_000

_ARROW = r"<==?>|<->|==?>|-?->|[⇒⇔⟹⟺⟸⇐→↔∴]"
_JOINING = (
    r"(?i:so|hence|thus|therefore|then|iff|i\.e\.|we|need|want|get|have|obtain|require|which|this|"
    r"gives|giving|given|that|now|finally)(?=[\s,])"
)
_NUMBERING = r"(?:\d{1,3}[.):]|\(\d{1,3}\)|\[\d{1,3}\]|\(?[a-h]\)|[•◦▪*])(?:\s|$)"
_LABEL = r"[A-Za-z]{2}(?:[^<>=≤≥≈,:()]|\([^()]*\))*?(?:[:,]|\d\.)\s"  # Step 2: Dividing by eps,
_OPENING = re.compile(rf"^(?:[\s,]|{_NUMBERING}|{_ARROW}|{_JOINING}|{_LABEL})*")
_BREAK = re.compile(rf"{_ARROW}|(?:\sand)?\s{_JOINING}|;|(?<!\d),|,(?!\d)")
_DASH = re.compile(r"^\s*[-–]\s")
_COMMENT = re.compile(r"\s*(#|//|\s--\s|\s%\s).*")
_WHY = (
    r"(?:by|since|because|as|from|(?:tak|divid|us|rearrang|mov|substitut|squar)(?:e|ing)|"
    r"(?:multiply|subtract|add|round|apply)(?:ing)?|flip(?:ping)?)\b"
)
_REASON = re.compile(rf"\s[(\[](?i:{_WHY})(?:[^()]|\([^()]*\))*[)\]]$")
_COUNTED = "examples|samples|points|mistakes|rounds|questions|voters|instances|draws|observations"
_UNIT = re.compile(rf"(?<=\d)\s+(?:training\s)?(?:{_COUNTED})\b[^\d<>=≤≥]*$")
_KEYWORD = re.compile(r"(?i:(let|put|set|assume|suppose|where))\s+(?![<>=≤≥])")
_RELATION = re.compile(r"[<>=≈]")
_AMOUNT = r"(?:(?:at least|at most|(?:more|fewer|less) than|about) )?\d(?:[\d,.]*\d)?(?:e-?\d+)?%?"
SCALES = r"(?:ten|dozen|hundred|thousand|\w*illion)s?|\w*ths|halves|thirds|quarters"
# What goes on after a number and changes it is kept with it, to be read or refused.
_GOES_ON = (
    rf" or \d+| and an? (?:half|third|quarter)\b| (?:{SCALES}|per ?cent|pi|[b-hj-z])\b(?![.'’-]\w)|"
    r" [+*/^×] ?\d+(?:\.\d+)?"
)
_BEGUN = r"(?:(?<![\w.])\d+ (?:or |to |(?=\d{3}\b)))"  # 50 or 99, and 1 099
_STATED = rf"\s+({_AMOUNT}(?:{_GOES_ON})*)(?![\w(/*^])"
_ANSWERS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"\b(?:answer|ans|result)\s*(?:is\b:?|:)\s*(always|never)",
        rf"({_BEGUN}?{_AMOUNT})\s+(?:training\s)?(?:{_COUNTED}|suffices?|(?:is|are) enough)",
        rf"\b(?:answer|ans|result)(?:[:.]| -| is\b:?)?{_STATED}",
    )
)
_LABELLED = re.compile(r"^(?:the |my |final )*(?:answer|ans)(?: is\b:?|:)\s*(\S.*)", re.I)
_CONCLUSION = re.compile(rf"\b(?:needs?|requires?|is|be|equals|so|hence)\b:?{_STATED}", re.I)
_RATE = re.compile(r"(?i)error|confiden|probabilit|accura")
_DENIAL = re.compile(r"(?i)(?:not|n.t)(?: be)? (?:enough|suffic)|insufficient|too few")
_ROUNDED_TO = re.compile(r"\s[(\[](?i:round\w*(?: up| down)? to) ([\d.,]+)[)\]]$")
# Markup that shapes a line, each with what it stands for. The parser reads the LaTeX that is left.
_MARKUP = {
    **{commands_for(sign): f" {sign} " for sign in "≤≥<>"},
    f"{commands_for('≠')}|≠": " != ",
    f"{commands_for('≈')}|[≃≅]": " ≈ ",
    r"(?i)\\(?:iff|implies|impliedby|therefore|to|(?:long)?(?:left|right)+arrow)(?![a-z])": " ⇒ ",
    r"\\(?:text|textbf|mbox|boxed)\{([^{}]*)\}": r"\1",
    r"(?<!\S)\*\*(\S.*?)\*\*(?=[\s.:]|$)": r"\1",
    r"\\(?:begin|end|label|tag)\{[^{}]*\}|\\(?:\\|[][()]|q?quad|item\b)|(?<!&)&(?!&)|[$`✓✔]": " ",
    r"\\(?:qed|square|blacksquare)\b|[∎□■]|\(?\bQ\.?E\.?D\b\.?\)?": " ",
}
NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
HEDGE = re.compile(r"(?i)\b(?:or|not|either|maybe|perhaps|possibly|too)\b")
QUALIFIER = re.compile(  # beside a number, these make it mean another
    r"(?i)n['’]t\b|\b(?:cannot|never|than|times|plus|minus|squared|cubed|factorial|to the power|"
    r"at (?:least|most)|more|less|fewer|above|below)\b"
)
_ANY_NUMBER = re.compile(rf"(?i)(?<!\w)(?:\d|(?:{'|'.join(NUMBER_WORDS)})\b)")
_ASSUMING = ("assume", "suppose", "where")


@dataclass(frozen=True)
class Statement:
    """One thing that a line says."""

    formula: Formula
    keyword: str = ""  # let or assume
    equation: Comparison | None = None  # by which it comes from the statement before


def has_maths(text: str) -> bool:
    """A title or a remark holds no relation, but for an underline."""
    return bool(_RELATION.search(plain_characters(bare(text))) and re.search(r"\w", text))


def stated_answer(text: str, unknown: str, is_whole: bool) -> str | None:
    """What a line with no relation gives as the answer, as "So we need 99 examples" does."""
    text = " ".join(_without_markup(text).split()).removesuffix(".")
    if _DENIAL.search(text):  # "So 98 examples are not enough" gives no answer
        return None
    # An unknown sign, as in m ~ 99, may hide an answer. It is read or refused, never skipped.
    is_about_unknown = unknown and re.match(rf"{unknown}\s*[^\w\s,'’].*\d", text)
    if is_about_unknown or is_expression(text):
        return bare(text)
    is_aside = is_whole and _RATE.search(text)  # "So the error is at most 5%"
    patterns = _ANSWERS if is_aside else (*_ANSWERS, _CONCLUSION)
    found = next(filter(None, (pattern.search(text) for pattern in (*patterns, _LABELLED))), None)
    return found[1] if found else None


def is_page_number(text: str, before: str) -> bool:
    """A number of one digit that stands apart, after an empty line."""
    return bool(re.fullmatch(r"[\s-]*[1-9][\s-]*", text)) and not before.strip()


def is_expression(text: str) -> bool:
    """Whether it is maths without a relation, which it would be unsafe to skip as words."""
    try:
        term = as_arithmetic(parse_term(bare(text)))
    except InputError:
        return False
    if _DENIAL.search(text):
        return False
    is_date = re.fullmatch(r"\d+([-/.])\d+\1\d+", text.strip())
    return all(map(is_letter, names(term))) and not is_date and not isinstance(term, Name)


def bare(text: str) -> str:
    """Without its label, its opening arrow and any closing remark."""
    if len(text) > LONGEST_LINE:
        raise InputError(f"{shortened(text)} passes the limit of {LONGEST_LINE:,} characters.")
    text = _ROUNDED_TO.sub(r" ≈ \1", _without_markup(text))
    return _UNIT.sub("", _REASON.sub("", _OPENING.sub("", text)).strip())


def bare_answer(text: str) -> str:
    """As `bare`, but what is left out must hold no second answer, as in "maybe 4, 3"."""
    kept = bare(text := text.strip().removesuffix("."))
    rest = _ROUNDED_TO.sub(r" ≈ \1", _unmarked(text)).replace(kept, " ", 1)
    words = _REASON.sub("", rest)
    if HEDGE.search(rest) or _ANY_NUMBER.search(words) or QUALIFIER.search(words):
        raise InputError(f"{shortened(text)} may give more than one answer.")
    return kept


def _unmarked(text: str) -> str:
    for markup, plain in _MARKUP.items():
        text = re.sub(markup, plain, text)
    return text.strip()


def _without_markup(text: str) -> str:
    return _COMMENT.sub("", _unmarked(text)).strip()


def without_bullets(lines: Sequence[str]) -> Sequence[str]:
    """A dash is a minus sign, unless one opens every line of the maths."""
    maths = [line for line in lines if has_maths(line)]
    if len(maths) < 2 or not all(map(_DASH.match, maths)):
        return lines
    return [_DASH.sub("", line) for line in lines]


def statements(
    text: str, last: Comparison | None = None, wholes: Collection[str] = ()
) -> Iterator[Statement]:
    """`last` is the line before, which one such as `= 98.76` carries on."""
    keyword = ""
    for part in _parts(bare(text)):
        if opening := _KEYWORD.match(part):
            keyword = "assume" if opening[1].lower() in _ASSUMING else "let"
            part = part[opening.end() :]
        for statement in _statements(part, last, keyword, wholes):
            last = statement.formula if isinstance(statement.formula, Comparison) else None
            yield statement


def read_formula(text: str, left: Term, wholes: Collection[str]) -> Formula:
    """`left` is the left side, if the text starts with a relation.

    The comma of 1,761 may be a decimal comma. It separates thousands if the text has a decimal
    point too, or if the number is compared with one of the `wholes`.
    """
    carries_on = bool(_RELATION.match(plain_characters(text)))

    def parsed(text: str) -> Formula:
        formula = rename(as_arithmetic(parse_formula("0 " * carries_on + text.replace("≈", "="))))
        first, *rest = conjuncts(formula)
        if not (carries_on and isinstance(first, Comparison)):
            return formula
        return joined("and", (replace(first, left=left), *rest))

    try:
        return parsed(text)
    except InputError:
        if ungrouped(text) == text:
            raise
        formula = parsed(ungrouped(text))
        sides = {side for part in comparisons(formula) for side in (part.left, part.right)}
        if not (re.search(r"\d\.\d|,\d{3},\d", text) or sides & set(map(Name, wholes))):
            raise
        return formula


def comparisons(formula: Formula) -> tuple[Comparison, ...]:
    parts = tuple(part for part in conjuncts(formula) if isinstance(part, Comparison))
    if parts != conjuncts(formula):
        raise InputError("A line of working is an inequality or an equation, or a chain of them.")
    return parts


def _parts(text: str) -> Iterator[str]:
    """Cut at commas and arrows, where there is a whole statement on either side."""
    start = 0
    for cut in _BREAK.finditer(text):
        head, tail = text[start : cut.start()], text[cut.end() :]
        if is_balanced(head) and has_maths(head) and has_maths(tail):
            yield bare(head)
            start = cut.end()
    yield bare(text[start:])


def _statements(
    text: str, last: Comparison | None, keyword: str, wholes: Collection[str]
) -> Iterator[Statement]:
    is_rough = "≈" in text
    carries_on = bool(_RELATION.match(plain_characters(text)))
    if carries_on and last is None:
        raise InputError(f"{shortened(text)} has nothing on its left.")
    formula = read_formula(text, last.left if last else Name(""), wholes)
    if keyword == "assume":
        yield from (Statement(part, keyword) for part in conjuncts(formula))
        return
    links = list(comparisons(formula))
    is_list = all(link.relation == "==" and isinstance(link.left, Name) for link in links)
    if keyword or any(one.right != other.left for one, other in pairwise(links)):
        yield from (Statement(f, keyword) for f in (links if keyword or is_list else [formula]))
        return
    first, equation = links[0], None
    if last and (carries_on or (is_rough and first.relation == "==" and first.left == last.left)):
        is_equal = first.relation == "=="
        equation = Comparison("==", last.right, first.right) if is_equal else None
        links[0] = Comparison(last.relation if is_equal else first.relation, last.left, first.right)
    for claim, reason in _unchained(links, equation):
        yield Statement(claim, equation=None if is_rough else reason)


def _unchained(
    links: list[Comparison], equation: Comparison | None
) -> Iterator[tuple[Formula, Comparison | None]]:
    """m >= a = b says that m >= a, and then that m >= b, since a = b."""
    kept = [link for link in links if link.relation != "=="] or links[:1]
    groups: list[list[Term]] = [[links[0].left]]
    for link in links:
        if link in kept:
            groups.append([])
        groups[-1].append(link.right)
    sides = [group[0] for group in groups]

    def claim() -> Formula:
        parts = (Comparison(link.relation, *sides[i : i + 2]) for i, link in enumerate(kept))
        return joined("and", parts)

    yield claim(), equation
    for place, group in enumerate(groups):
        for old, new in pairwise(group):
            sides[place] = new
            yield claim(), Comparison("==", old, new)
