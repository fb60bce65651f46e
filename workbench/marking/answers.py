"""Marking a final answer: a number, a formula, a set of values, or always or never."""

import re
from dataclasses import dataclass, replace

from workbench.algebra.numbers.rounding import Rounding
from workbench.algebra.terms import call, depends, swapped
from workbench.bounds.givens import require_defined
from workbench.bounds.majority import typeable
from workbench.bounds.problem import NOTHING_LEFT, Problem, listed
from workbench.bounds.solution import RELATIONS, Solution, solve_problem
from workbench.deadline import Deadline
from workbench.errors import InputError, in_context
from workbench.inequalities.rearranging.isolation import occurrences
from workbench.marking.numerical import mark_numbers, mark_word
from workbench.marking.precision import is_rounding_of, side, typed_number
from workbench.marking.slips import COMES_OF
from workbench.marking.working.checker import ROUNDING, judge
from workbench.marking.working.judgement import LOOSE, Judgement, Remark, Verdict
from workbench.marking.working.reading import (
    SCALES,
    bare_answer,
    comparisons,
    has_maths,
    read_formula,
)
from workbench.marking.working.setting import Setting
from workbench.marking.working.state import defaulted
from workbench.notation.printing import to_text
from workbench.notation.symbols import symbols
from workbench.notation.tree import Comparison, Formula, Name, joined, substitute
from workbench.notation.words import Source, plain_characters, shortened

Claims = tuple[Comparison, ...]  # all of them hold

UNNAMED = Name("")  # stands for the unknown in an answer such as 99, or >= 99
WORDS = {
    "always": r"always(?: true| holds)?|(?:for )?(?:all|any|every) (?:\w|values)",
    "never": r"never(?: true| holds)?|none|no solutions?|no such \w+|impossible|∅|\\emptyset",
}
MEMBER = re.compile(r"\s*\w+\s*(∈|\bin\b)")
INTERVAL = re.compile(r"([(\[])([^,]+),(?![0-9]{3}[)\]])([^,]+)([)\]])")
_SCALING = rf"{SCALES}|times|less|.*us"
PHRASES = {
    rf"(?<=\d) +(?!(?:{_SCALING})$)[a-z]{{3,}}s$": "",  # what is counted, as in 27 hypotheses
    r"(?<=\d)(?:…| \((?:to )?\d ?(?:s\.?f|d\.?p|sig\w*\.? fig\w*|decimal places)\.?\))$": "",
    r"(?<=\d) ?per ?cent$": "%",
    r"(?<=\d) *(?:→|->|rounded (?:up |down )?to) *(?=[\d.]+$)": " ≈ ",
    r"^(?:the |my |final )*answer is:? (.*)": r"\1",
    r"^(?:at least|no (?:fewer|less) than) (.*)": r">= \1",
    r"^(?:at most|no more than|up to) (.*)": r"<= \1",
    r"^(?:more|greater) than (.*)": r"> \1",
    r"^(?:fewer|less) than (.*)": r"< \1",
    r"^(?:about |approximately |roughly |~)(.*)": r"≈ \1",
    r"^([^<>=≤≥]*) or more$": r">= \1",
    r"^([^<>=≤≥]*) or (?:fewer|less)$": r"<= \1",
}


@dataclass(frozen=True)
class Mark:
    correct: bool | None  # None if it could not be decided
    solution: Solution
    answer: Formula | str  # as it was read
    remark: Remark | None = None
    judgement: Judgement | None = None  # of a formula


def mark(problem: Problem, text: str, deadline: Deadline, known: Solution | None = None) -> Mark:
    """`known` is the problem's solution, if that has been found already."""
    text = bare_answer(text)
    if word := next((word for word, said in WORDS.items() if re.fullmatch(said, text, re.I)), None):
        solution = known or solve_problem(_with_unknown(problem, None, ()), deadline)
        return Mark(mark_word(solution, word), solution, word)
    text = _from_set(with_signs(text), problem.unknown or "".join(problem.free[:1]))
    wholes = [name for name in problem.free if problem.domains[name].whole]
    wholes += [UNNAMED.name] * (wholes == list(problem.free))
    options = [_read(part, wholes) for part in _options(text)]
    if len(options) == 1 and _is_a_calculation(claims := options[0], problem):
        named = Comparison("==", UNNAMED, claims[0].left), *claims
        options, text = [_without_working(named, problem, text)], re.split("[=≈]", text)[-1]
    options = [_without_working(claims, problem, text) for claims in options]
    ways = [RELATIONS.get(claims[0].relation) for claims in options if len(claims) == 1]
    lefts = {claims[0].left for claims in options}
    if len(lefts) == 1 and max(ways.count(">="), ways.count("<=")) > 1:  # m >= 99 or m >= 100
        raise InputError(f"{shortened(text)} gives more than one answer.")
    return mark_claims(problem, options, text, deadline, known)


def with_signs(text: str) -> str:
    """With >= for "at least" and so on, and without words that leave a number as it is."""
    for phrase, relation in PHRASES.items():
        text = re.sub(phrase, relation, text, flags=re.IGNORECASE)
    return text


def mark_claims(
    problem: Problem,
    options: list[Claims],
    text: str,
    deadline: Deadline,
    known: Solution | None = None,
) -> Mark:
    """The answer says that one of the options holds. `text` shows the digits that were given."""
    problem, options = _about_unknown(problem, options)
    solution = known or solve_problem(problem, deadline)
    answer = joined("or", (joined("and", claims) for claims in options))
    if solution.relation is None:
        return Mark(None, solution, answer)
    if solution.region is not None and symbols(answer) == (solution.symbol,):
        correct, remark = mark_numbers(solution, options, text, deadline)
        return Mark(correct, solution, answer, remark)
    if len(options) > 1:
        raise InputError("Give an answer that holds other symbols as one formula, with no `or`.")
    return _mark_formula(solution, options[0], text, deadline)


def _is_a_calculation(claims: Claims, problem: Problem) -> bool:
    """As 9.876/0.1 ≈ 99 is. It gives its last number as the answer."""
    names = {name for claim in claims for name in symbols(claim)}
    return names <= set(problem.values) and all(claim.relation == "==" for claim in claims)


def _from_set(text: str, unknown: str) -> str:
    """t ∈ (0, 2) ∪ [3, ∞) and t ∈ {2, 3} as comparisons. Any other text is left as it is."""
    plain = Source.of(text).plain
    name, sets = (
        re.split(r"∈|\bin\b", plain, maxsplit=1) if MEMBER.match(plain) else (unknown, plain)
    )
    if values := re.fullmatch(r"\s*\{([^{}]*)\}\s*", sets):
        return " or ".join(f"{name} = {value}" for value in values[1].split(","))
    options = []
    for part in sets.split("∪"):
        if not (interval := INTERVAL.fullmatch(part.strip())):
            return text
        opening, low, high, closing = interval.groups()
        below = "" if re.search(r"-\s*inf", low) else f"{low} {'<=' if opening == '[' else '<'} "
        above = "" if re.match(r"[\s+]*inf", high) else f" {'<=' if closing == ']' else '<'} {high}"
        options.append(below + name + above)
    return " or ".join(options)


def _options(text: str) -> list[str]:
    """x <= 1 or x >= 2 has two, and so has the list of roots x = 1, 2."""
    is_list = not re.search("[<>]", plain_characters(text))
    return re.split(r"\s+or\s+" + r"|(?:,|\sand)\s(?![^()]*\))" * is_list, text)


def _read(text: str, wholes: list[str]) -> Claims:
    text = text if has_maths(text) else f"= {text}"
    with in_context("In the answer: "):
        return comparisons(read_formula(text, UNNAMED, wholes))


def _without_working(answer: Claims, problem: Problem, text: str) -> Claims:
    """m >= 98.76 = 99 is m >= 99, if the last number is a rounding of the one before."""
    match answer:
        case (first, Comparison("==", middle, last), *rest) if first.right == middle:
            exact = substitute(middle, problem.values)
            if symbols(exact) or symbols(last):
                return answer
            require_defined(Comparison("==", exact, last), {})
            roundings = exact, call("ceil", exact), call("floor", exact)
            is_rounded = is_rounding_of(typed_number(last, text), exact, set(Rounding))
            if not (is_rounded or any(side(last, term) == 0 for term in roundings)):
                one, other = (shortened(to_text(term)) for term in (middle, last))
                raise InputError(f"In the answer: {one} is not {other}.")
            return _without_working((replace(first, right=last), *rest), problem, text)
    return answer


def _about_unknown(problem: Problem, options: list[Claims]) -> tuple[Problem, list[Claims]]:
    """The answer with the unknown alone on the left of each claim."""
    alone = [s.name for c in options[0] for s in (c.left, c.right) if isinstance(s, Name)]
    named = next((name for name in alone if name in problem.free), None)
    named = None if UNNAMED.name in alone else named
    problem = _with_unknown(problem, named, symbols(options[0][0]))
    unknown = problem.unknown or ""

    def about(claim: Comparison) -> Comparison:
        claim = substitute(claim, {UNNAMED.name: Name(unknown)})
        claim = claim if claim.left == Name(unknown) else swapped(claim)
        if claim.left != Name(unknown) or depends(claim.right, unknown):
            raise InputError(
                f"The answer must be a value for {unknown}, or {unknown} >= a value, "
                f"with no {unknown} in that value."
            )
        return claim

    return problem, [tuple(map(about, claims)) for claims in options]


def _with_unknown(problem: Problem, named: str | None, used: tuple[str, ...]) -> Problem:
    absent = [name for name in problem.free if name not in used]
    usual = problem.entry.usual if problem.entry and problem.entry.usual in absent else None
    unknown = problem.unknown or named or (absent[0] if len(absent) == 1 else usual)
    if not problem.free:
        raise InputError(NOTHING_LEFT)
    if unknown is None or (len(problem.free) > 1 and not set(used) & set(problem.free) - {unknown}):
        raise InputError(
            f"{listed(problem.free)} have no value. Give all but one of them, or give the answer "
            "as a formula."
        )
    return replace(problem, unknown=unknown)


def _mark_formula(solution: Solution, claims: Claims, text: str, deadline: Deadline) -> Mark:
    """It must say what the bound says: being enough is not enough."""
    problem = solution.problem
    written = [name for claim in claims for name in symbols(claim)]
    setting = Setting.of(problem, opened=[n for n in defaulted(problem) if n in written])
    for claim in claims:
        setting.require_known(claim, advice="")
        require_defined(setting.ground(claim), {})
    if len(claims) == 1 and claims[0].relation == "==" and solution.relation in (">=", "<="):
        relation = solution.formula.relation if solution.formula else solution.relation
        claims = (replace(claims[0], relation=relation),)  # type: ignore[arg-type]
    answer = joined("and", claims)
    if len(setting.free) == 1:
        if mark_numbers(solution, [tuple(map(setting.ground, claims))], text, deadline)[0]:
            return Mark(True, solution, answer)
        # Two formulas that round to the same whole number may still differ.
        real = replace(setting.domains[solution.symbol], whole=False)
        setting = replace(setting, domains={**setting.domains, solution.symbol: real})
    target = setting.start
    if solution.formula and occurrences(problem.statement, solution.symbol) > 1:
        target = typeable(solution.formula)
        setting = setting.assume(*solution.rearrangement.provided)
    judgement = judge([target], claims, setting, deadline, text)
    remark = judgement.remark
    if judgement.verdict is Verdict.EQUIVALENT:
        return Mark(True, solution, answer)
    if judgement.verdict is Verdict.ROUNDED:
        return Mark(False, solution, answer, ROUNDING)
    if judgement.point is None:
        return Mark(None, solution, answer)
    if remark and remark.name == "backwards":
        remark = replace(remark, sentence="It allows values that the bound does not.")
    if judgement.verdict is not Verdict.WRONG:
        remark = replace(remark, sentence=COMES_OF) if remark and "what" in remark.fields else LOOSE
    return Mark(False, solution, answer, remark, judgement)
