"""A solved bound in words: what it assumes, how it is found, and what it promises."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from workbench.algebra.numbers.rounding import DIGITS, LONGEST_WHOLE, Rounding, value_of, value_term
from workbench.algebra.terms import ONE, depends, number
from workbench.bounds.catalogue import Meaning
from workbench.bounds.quantities import joined, one_sided, piece_math, with_value
from workbench.bounds.scaling import Scaling
from workbench.bounds.solution import Solution
from workbench.bounds.wording.scaling import scaling_blocks
from workbench.bounds.wording.statement import assumption_blocks, folded, statement_blocks
from workbench.document.model import (
    Block,
    Callout,
    Equation,
    Heading,
    Math,
    Paragraph,
    Text,
)
from workbench.document.prose import maths, say, sentences
from workbench.notation.parser import parse
from workbench.notation.symbols import POSITIVE, Role, symbols
from workbench.notation.tree import (
    Comparison,
    Formula,
    Name,
    Number,
    Operation,
    Term,
    substitute,
)

_CAVEATS = {
    Meaning.SUFFICIENT: "This is sufficient, not necessary: the bound allows for the worst case.",
    Meaning.NECESSARY: "This is necessary, not sufficient: more may be needed.",
    Meaning.LIMIT: "This is a limit for the worst case, and the actual value is often far less.",
    Meaning.EXACT: "The formula is exact, not a bound.",
}
_RULED_OUT = {
    Meaning.NECESSARY: "the given values are not enough to be sure of success.",
    Meaning.LIMIT: "the given values cannot occur together.",
}
# The nouns that follow a count in a guarantee, for when the count is 1.
_SINGULAR = {"hypotheses": "hypothesis"} | {
    f"{noun}s": noun for noun in ("example", "mistake", "point", "round", "step", "trial", "value")
}


def solution_blocks(
    solution: Solution, derivation: Sequence[Block] = (), scalings: Sequence[Scaling] = ()
) -> tuple[Block, ...]:
    problem = solution.problem
    sections = {
        "": statement_blocks(problem),
        "Assumptions": assumption_blocks(problem),
        "Derivation": derivation,
        "Answer": conclusion_blocks(solution),
        "Scaling": scaling_blocks(scalings),
    }
    return tuple(
        block
        for title, blocks in sections.items()
        if blocks
        for block in ((Heading(title), *blocks) if title else blocks)
    )


def conclusion_blocks(solution: Solution) -> tuple[Block, ...]:
    return (
        *formula_blocks(solution),
        *substitution_blocks(solution),
        *answer_blocks(solution),
        *meaning_blocks(solution),
    )


def _as_stated(line: Comparison, solution: Solution) -> Comparison:
    return replace(line, relation="==") if solution.is_exact_quantity else line


def formula_blocks(solution: Solution) -> tuple[Block, ...]:
    problem, formula = solution.problem, solution.formula
    if formula is None:
        if solution.region is None and solution.relation is None:
            return (Callout(solution.reason, "caution"),)
        if solution.region is None:
            sentence = "No formula for {x} was found. Give the other values to get its number."
            return (Paragraph(say(sentence, x=Name(solution.symbol))),)
        return ()
    math = maths(folded(_as_stated(formula, solution), problem))
    if not problem.values and solution.unrounded and not isinstance(formula.right, Number):
        math = with_value(math, solution.unrounded)
    blocks: list[Block] = [Equation(math, "the formula")]
    if solution.rearrangement.provided:
        conditions = (folded(condition, problem) for condition in solution.rearrangement.provided)
        blocks.append(Paragraph(("This needs ", joined(conditions), ".")))
    return tuple(blocks)


def substitution_blocks(solution: Solution) -> tuple[Block, ...]:
    problem = solution.problem
    if not problem.values:
        return ()
    line = folded(_as_stated(solution.formula or problem.statement, solution), problem)
    values = dict(problem.values)
    blocks: list[Block] = []
    for name, term in problem.definitions.items():
        if depends(line, name) and set(symbols(term)) <= set(values):
            worked = value_of(term, problem.values, Rounding.NEAREST)
            equation = maths(Comparison("==", Name(name), substitute(term, values)))
            blocks.append(Equation(with_value(equation, worked)))
            values[name] = value_term(worked) if worked.exact else substitute(term, values)
    filled = substitute(line, values)
    math = maths(filled)
    if solution.unrounded and not isinstance(filled.right, Number):
        math = with_value(math, solution.unrounded)
    return (*blocks, Equation(math, "with the values put in"))


def answer_math(solution: Solution) -> Math:
    """The answer as one line of maths, or in a word if it has no number."""
    if solution.region is None and solution.formula:
        return maths(folded(_as_stated(solution.formula, solution), solution.problem))
    if solution.is_exact_quantity and solution.unrounded:
        return with_value(maths(Name(solution.symbol)), solution.unrounded)
    if solution.piece and solution.relation in (">=", "<="):
        return one_sided(solution.piece, solution.symbol, solution.relation == ">=")
    if solution.piece and solution.relation in ("=", "between"):
        return piece_math(solution.piece, solution.symbol)
    word = "no closed form" if solution.region is None else solution.relation or "undecided"
    return Math(rf"\text{{{word}}}", word)


def answer_blocks(solution: Solution) -> tuple[Block, ...]:
    if solution.region is None:
        return ()
    x = Name(solution.symbol)
    is_positive = not solution.problem.entry and solution.problem.domains[x.name] == POSITIVE
    limited = " in the range considered" if solution.problem.where else " above 0" * is_positive
    limited += " at which the bound is valid" * bool(_validity(solution))
    headline = {
        None: say("Undecided: it could not be shown for which {x} the inequality holds.", x=x),
        "always": say("It always holds: that is, for every {x}{limited}.", x=x, limited=limited),
        "never": say("It never holds: there is no such {x}{limited}.", x=x, limited=limited),
    }.get(solution.relation, answer_math(solution))
    blocks: list[Block] = [Callout(headline, "result" if solution.relation else "caution")]
    if remarks := [*_elsewhere(solution), *_how_found(solution)]:
        blocks.append(Paragraph(sentences(*remarks)))
    if is_positive and not solution.problem.where:
        lift = f'For any real number, add --where "{x.name} is real".'
        blocks.append(Paragraph((say("Only positive {x} were tried. ", x=x), lift)))
    if risk := solution.risk:
        sentence = "With a training error of {train}, the true error is at most {risk}."
        if solution.problem.entry is None:
            sentence += " That is, if the inequality is a bound on the gap between the two."
        train = solution.problem.train_error or ONE
        blocks.append(Callout(say(sentence, train=train, risk=value_term(risk))))
    return tuple(blocks)


def _validity(solution: Solution) -> list[Formula]:
    """The conditions of the theorem that limit the unknown."""
    return [each for each in solution.problem.conditions if depends(each, solution.symbol)]


def _how_found(solution: Solution) -> Iterable[Text]:
    value, x = solution.value, Name(solution.symbol)
    if value is None or solution.relation == "always" or solution.is_exact_quantity:
        return
    upwards = solution.relation == ">="
    if solution.relation == "=":
        if solution.problem.domains[solution.symbol].whole and not value.whole:
            yield say("No whole {x} gives equality. Write <= or >= to have it rounded.", x=x)
    elif value.whole and value.exact and value.number < LONGEST_WHOLE:
        edge = int(value) + (-1 if upwards else 1)
        if solution.valid and solution.valid.contains(Fraction(edge)):
            yield say("The inequality fails at {at}.", at=Comparison("==", x, number(edge)))
    elif replace(value, whole=False).is_rounded(DIGITS):
        yield f"The number is rounded {value.rounding.name.lower()}, which is the safe side."
    if solution.found is None:
        yield say("It was found by a search, which checks the whole range of {x} exactly.", x=x)


def _elsewhere(solution: Solution) -> Iterable[Text]:
    assert solution.region is not None
    low, valid = solution.low, solution.valid
    if (
        solution.relation in ("<=", "always")
        and valid
        and low
        and (valid.low, low.number) == (0, 1)
    ):
        yield say("It does not hold at {x} = 0.", x=Name(solution.symbol))
    others = [piece for piece in solution.pieces if piece != solution.piece]
    for pieces, opening in (
        (others, "It also holds for " if solution.piece else "It does hold for "),
        ([gap.outwards() for gap in solution.region.gaps], "Nothing is proved for "),
    ):
        if pieces:
            listed = joined(piece_math(piece, solution.symbol) for piece in pieces[:4])
            yield opening, listed, ", among others." if len(pieces) > 4 else "."


def meaning_blocks(solution: Solution) -> tuple[Block, ...]:
    blocks, conditions = _meaning(solution), _validity(solution)
    value, valid, entry = solution.value, solution.valid, solution.problem.entry
    if not conditions or valid is None:
        return blocks
    if entry and entry.is_goal and value and value.number not in (valid.low, valid.high):
        return blocks
    sentence = "The theorem needs {c}. About any other {x} it says nothing, either way."
    return *blocks, Paragraph(say(sentence, c=joined(conditions), x=Name(solution.symbol)))


def _meaning(solution: Solution) -> tuple[Block, ...]:
    problem, entry, x = solution.problem, solution.problem.entry, Name(solution.symbol)
    if solution.vacuous:
        why = {
            "always": "it holds whatever {x} is",
            "never": "no {x} in its range meets it",
            "<=": "{x} is at most 1 in any case",
        }.get(solution.relation or "", "it needs {x} to be 1 or more, and {x} cannot exceed 1")
        sentence = f"The bound is vacuous here, and says nothing: {why}."
        return (Callout(say(sentence, x=x), "caution"),)
    if entry is None or solution.relation not in (">=", "<=", "=", "always"):
        return ()
    if not entry.is_goal and solution.symbol != entry.usual:
        sentence = "For any other {x}{valid}, " + _RULED_OUT[entry.meaning]
        valid = " at which the bound is valid" * bool(_validity(solution))
        if entry.meaning is Meaning.LIMIT and entry.usual in problem.values:
            sentence += " That is where the bound promises {promise}."
        usual = Name(entry.usual)
        below = Comparison("<", usual, problem.values.get(entry.usual, usual))
        return (Paragraph(say(sentence, x=x, valid=valid, promise=below)),)
    values = {**problem.values, **{n: t for n, t in problem.definitions.items() if not symbols(t)}}
    if solution.value:
        values[solution.symbol] = value_term(solution.value)
        if solution.symbol in entry.counts and not solution.value.is_at_least(10**DIGITS):
            values[solution.symbol] = number(int(solution.value))
    promise = entry.guarantee
    if solution.is_exact_quantity and solution.unrounded:
        promise, values[solution.symbol] = entry.exactly, value_term(solution.unrounded)
    blocks: list[Block] = [
        Paragraph((_best(solution), _filled(promise, values), " ", _CAVEATS[entry.meaning]))
    ]
    if solution.risk and solution.risk.is_at_least(1):
        blocks.append(
            Callout("No error exceeds 1, so that says nothing about the true error.", "caution")
        )
    return tuple(blocks)


def _best(solution: Solution) -> Text:
    """Why an error or a chance of failure, which should be small, comes out with a >= sign."""
    problem, value = solution.problem, solution.value
    is_allowance = problem.roles.get(solution.symbol) in (Role.ACCURACY, Role.CONFIDENCE)
    is_promise = problem.entry and problem.entry.is_goal and not solution.is_exact_quantity
    if not (is_allowance and is_promise and value and solution.relation == ">="):
        return ()
    sentence = "So {value} is the smallest {x} that this bound can guarantee. "
    return say(sentence, value=value_term(value), x=Name(solution.symbol))


def _filled(sentence: str, values: dict[str, Term]) -> Text:
    """One of our sentences, with values for the symbols in its maths."""

    def piece(source: str) -> Math:
        match term := substitute(parse(source), values):
            case Operation("-", Number(one), Number(small)) if 1e-9 < small < one:
                return maths(Number(one - small))
        return maths(term)

    parts = re.split(r"\$([^$]+)\$", sentence)
    for place in range(1, len(parts), 2):
        if values.get(parts[place]) == ONE:
            parts[place + 1] = re.sub(r"\w+", _singular, parts[place + 1], count=1)
    return tuple(piece(part) if place % 2 else part for place, part in enumerate(parts) if part)


def _singular(word: re.Match[str]) -> str:
    return _SINGULAR.get(word[0], word[0])
