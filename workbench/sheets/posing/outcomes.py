"""A solved bound as a request, a hint, worked steps and answers."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import reduce
from itertools import groupby

from workbench.algebra.numbers.arithmetic import Undefined, Unsettled
from workbench.algebra.numbers.evaluation import as_float, holds
from workbench.algebra.numbers.rounding import Rounding, value_of
from workbench.algebra.terms import add, number
from workbench.bounds.majority import shown
from workbench.bounds.quantities import piece_math
from workbench.bounds.solution import Solution
from workbench.bounds.wording import answer as explain
from workbench.bounds.wording.derivation import step_blocks
from workbench.document.model import (
    Block,
    Callout,
    Equation,
    Math,
    Paragraph,
    Steps,
    Table,
    Text,
    plain,
)
from workbench.document.prose import maths, say
from workbench.errors import InputError
from workbench.marking.causes import slipped_answers
from workbench.marking.judges.bounds import Solves
from workbench.marking.numerical import GAP_FOR_RISK
from workbench.notation.parser import parse_term
from workbench.notation.symbols import Role
from workbench.notation.tree import Name, substitute
from workbench.sheets import answers
from workbench.sheets.answers import Answer, Wrong

_ENDS = {">=": "Least", "<=": "Greatest"}


def result(solution: Solution) -> Math:
    """The answer, which is still a formula if some symbols have no value."""
    values = solution.problem.values
    if _is_scattered(solution):
        first, *others = (piece_math(piece, solution.symbol) for piece in solution.pieces)
        return reduce(lambda line, part: qualified(line, "or", part), others, first)
    if solution.region is not None or solution.formula is None:
        return explain.answer_math(solution)
    line = (
        maths(shown(substitute(solution.formula, values)))
        if values
        else explain.answer_math(solution)
    )
    for i, condition in enumerate(solution.rearrangement.provided):
        proviso = maths(shown(substitute(condition, values)))
        line = qualified(line, "and" if i else "provided that", proviso)
    return line


def qualified(line: Math, words: str, part: Math) -> Math:
    latex = rf"{line.latex} \quad \text{{{words}}} \quad {part.latex}"
    return Math(latex, f"{line.plain} {words} {part.plain}")


def conclusion(solution: Solution) -> tuple[Block, ...]:
    """The substitution, the result and what it means."""
    if solution.region is None:
        return Callout(result(solution)), *explain.meaning_blocks(solution)
    if _is_scattered(solution):
        return *explain.substitution_blocks(solution), Callout(result(solution))
    return (
        *explain.substitution_blocks(solution),
        *either_side(solution),
        *explain.answer_blocks(solution),
        *explain.meaning_blocks(solution),
    )


def either_side(solution: Solution) -> tuple[Block, ...]:
    """A whole number that came from a search, and its neighbour, for a student to check."""
    value, problem = solution.value, solution.problem
    if solution.formula or not (value and value.whole and value.exact):
        return ()
    if solution.relation not in _ENDS or not 1 < value.number < 10**9:
        return ()
    claim, rows = problem.statement, []
    for x in sorted([int(value), int(value) + (1 if solution.relation == "<=" else -1)]):
        values = {**problem.values, solution.symbol: number(x)}
        try:
            sides = [value_of(side, values, Rounding.NEAREST) for side in (claim.left, claim.right)]
            verdict = holds(claim, values)
        except (Undefined, Unsettled):
            return ()
        if verdict != (x == int(value)):  # the edge is that of the bound's validity
            return ()
        digits = (side.rounded(len(str(x)) + 3) for side in sides)
        rows.append((str(x), *digits, "yes" if verdict else "no"))
    header = maths(Name(solution.symbol)), "Left side", "Right side", "Holds"
    return Paragraph("Try values and close in. The search ends with these two:"), Table(
        header, tuple(rows)
    )


def chained(blocks: Iterable[Block]) -> tuple[Block, ...]:
    """Equations that follow one another become the steps of one calculation."""
    joined: list[Block] = []
    for is_maths, run in groupby(blocks, lambda block: isinstance(block, Equation | Steps)):
        parts = list(run)
        lines = [line for part in parts for line in getattr(part, "lines", [part])]
        joined += [Steps(tuple(lines))] if is_maths and len(lines) > 1 else parts
    return tuple(joined)


def working(solution: Solution) -> tuple[Block, ...]:
    rearranged = step_blocks(solution.steps, solution.problem)
    formula = () if rearranged else explain.formula_blocks(solution)
    notes = map(Paragraph, solution.problem.notes)
    return chained((*notes, *rearranged, *formula, *conclusion(solution)))


def flaw(solution: Solution) -> str:
    if solution.vacuous or (solution.risk and solution.risk.is_at_least(1)):
        return "the bound is vacuous"
    value = solution.value
    if solution.relation in ("always", "never") or (
        value and value.whole and not value.is_at_least(2)
    ):
        return "the answer is trivial"
    return ""


def symbol(name: str) -> str:
    return plain(maths(Name(name)))


def _is_scattered(solution: Solution) -> bool:
    """Whether it holds at several values or in several ranges, with no threshold to report."""
    return solution.relation in ("=", "between") and len(solution.pieces) > 1


def _is_open(solution: Solution) -> bool:
    return solution.relation in ("always", "never") or _is_scattered(solution)


def _limit(solution: Solution) -> str:
    """Which limit is meant, where the inequality also holds elsewhere."""
    if len(solution.pieces) == 1:
        return "for which"
    return "from which on" if solution.relation == ">=" else "up to which"


def found(solution: Solution, label: str = "") -> Iterator[Answer]:
    name, judge = symbol(solution.symbol) + label, Solves(solution)
    if solution.region is None:
        yield Answer(f"Formula for {name}", result(solution).plain, judge)
    elif _is_open(solution):
        yield Answer(f"When it holds{label}", result(solution).plain, judge, shapeless=True)
    elif solution.value:
        end = "Limit on" if solution.strict else _ENDS.get(solution.relation or "", "")
        which = f" {_limit(solution)} it holds" * (len(solution.pieces) > 1)
        yield replace(threshold(f"{end} {name}{which}".strip(), solution), name=name)
    elif solution.low and solution.high:
        yield answers.rounded(f"Lower end for {name}", solution.low)
        yield answers.rounded(f"Upper end for {name}", solution.high)
    if solution.risk:
        yield _risk(f"Bound on the true error{label}", solution, name)


def threshold(quantity: str, solution: Solution) -> Answer:
    """The one number that solves the bound. Its judge is that of `check`, and names the slip."""

    def slips() -> Iterator[Wrong]:
        for slip in slipped_answers(solution.problem):
            if slip.solution.value:
                yield Wrong(slip.name, slip.solution.value.rounded(), slip.description)

    assert solution.value is not None
    answer = answers.rounded(quantity, solution.value).with_slips(slips)
    return replace(answer, judge=Solves(solution), like=None)


def _risk(quantity: str, solution: Solution, gap: str) -> Answer:
    train_error = solution.problem.train_error
    assert solution.risk is not None and train_error is not None
    answer = answers.rounded(quantity, solution.risk)
    if solution.problem.roles.get(solution.symbol) is not Role.ACCURACY or not solution.value:
        return answer

    def again(own: Mapping[str, str]) -> Answer:
        if abs(as_float(given := parse_term(own[gap]))) >= 1:
            raise InputError("A gap so large would hide the training error.")
        risk = add(train_error, given)
        return answers.rounded(quantity, value_of(risk, {}, Rounding.UP))

    slip = Wrong(GAP_FOR_RISK.name, solution.value.rounded(17), GAP_FOR_RISK.sentence)
    return answer.with_slips(lambda: [slip]).following([gap], again)


def request(solution: Solution) -> Text:
    """What to ask for, in words that have just one right answer."""
    if solution.region is None:
        template = "Solve the inequality below for {x}."
    elif solution.problem.statement.relation == "==":
        template = "Solve the equation below for {x}."
    elif _is_open(solution) or solution.relation == "=":
        template = "For which {x} does the inequality below hold?"
    elif solution.relation == "between":
        template = "Find the two ends of the range of {x} in which the inequality below holds."
    elif solution.strict and solution.relation == ">=":
        template = "Find the least limit above which the inequality below holds for every {x}."
    elif solution.strict:
        template = "Find the greatest limit under which the inequality below holds for every {x}."
    else:
        end = _ENDS[solution.relation or ""].lower()
        whole = "whole number " * solution.problem.domains[solution.symbol].whole
        template = f"Find the {end} {whole}{{x}} {_limit(solution)} the inequality below holds."
    return say(template, x=Name(solution.symbol)), risk_request(solution)


def risk_request(*solutions: Solution) -> str:
    return " What bound on the true error follows?" * any(each.risk for each in solutions)


def hint(solution: Solution) -> Text:
    x = maths(Name(solution.symbol))
    if solution.formula is None:
        return "Rearranging will not easily free ", x, ". Try some values, and close in."
    rounding = " Then decide which way to round." * solution.problem.domains[solution.symbol].whole
    return "Get ", x, " alone on one side before you put any numbers in.", rounding
