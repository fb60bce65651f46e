"""How an answer responds when one of the other symbols changes."""

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from workbench.algebra.numbers import evaluation as numbers
from workbench.algebra.numbers.arithmetic import Undefined, Unsettled
from workbench.algebra.numbers.rounding import Rounding, Value, value_of
from workbench.algebra.terms import (
    LOGARITHMS,
    ONE,
    TWO,
    ZERO,
    call,
    depends,
    factors,
    multiply,
    number,
    power,
    split,
    summands,
    total,
)
from workbench.bounds.solution import Solution, solve_problem
from workbench.deadline import Deadline
from workbench.errors import InputError, TimeUp
from workbench.notation.symbols import Role, symbols
from workbench.notation.tree import BigOperator, Call, Formula, Name, Operation, Term

Change = Literal["halving", "doubling", "adding 1 to"]
Effect = Literal["multiplies", "adds", "adds to the square"]

# These are asides, and must not hold up the answer.
SECONDS = 10


@dataclass(frozen=True)
class Scaling:
    unknown: str
    before: Value | None
    symbol: str
    change: Change
    effect: Effect | None = None  # None if the formula has no simple law in this symbol
    amount: Term | None = None
    after: Value | None = None  # the answer once the change is made
    provided: tuple[Formula, ...] = ()  # what the law needs of the symbol, before and after
    impossible: bool = False  # whether no value of the unknown will do once the change is made


def scalings(solution: Solution, deadline: Deadline | None = None) -> tuple[Scaling, ...]:
    """With numbers, a law is stated only if solving again bears it out."""
    if solution.relation not in (">=", "<=", "=") or solution.vacuous:
        return ()
    problem, held = solution.problem, {solution.symbol}
    present = symbols(problem.statement)
    if problem.letter(Role.COMPLEXITY) in set(present) - held:
        held.add(problem.letter(Role.SAMPLE_SIZE) or "")  # that is for one size of sample only
    others = (name for name in present if name not in held)
    laws = [_law(solution, name) for name in others]
    if solution.value is None:
        return tuple(_with_conditions(law, solution) for law in laws if law.effect)
    found: list[Scaling] = []
    limit = (deadline or Deadline()).within(SECONDS)
    with suppress(TimeUp), limit.enforced():
        for law in laws:
            if tried := _solved_again(law, solution, limit):
                found.append(tried)
    return tuple(found)


def _law(solution: Solution, name: str) -> Scaling:
    is_capped = solution.problem.domains[name].high is not None
    change: Change = "halving" if is_capped else "doubling"
    scaling = Scaling(solution.symbol, solution.value, name, change)
    if solution.formula is None or not depends(solution.formula.right, name):
        return scaling
    formula, way = solution.formula.right, -1 if is_capped else 1
    if (degree := _degree(formula, name)) is not None:
        return replace(scaling, effect="multiplies", amount=_power_of_two(way * degree))
    effect: Effect = "adds"
    if isinstance(formula, Call) and formula.function == "sqrt":
        formula, effect = formula.arguments[0], "adds to the square"
    if (gain := _gain(formula, name, way)) is not None:
        return replace(scaling, effect=effect, amount=gain)
    if solution.problem.domains[name].whole and (gain := _gain(formula, name, None)) is not None:
        return replace(scaling, change="adding 1 to", effect=effect, amount=gain)
    return scaling


def _with_conditions(law: Scaling, solution: Solution) -> Scaling:
    needed = (*solution.rearrangement.provided, *solution.problem.conditions)
    limits = (clause for clause in needed if depends(clause, law.symbol))
    return replace(law, provided=tuple(dict.fromkeys(limits)))


def _power_of_two(exponent: Fraction) -> Term:
    if exponent.denominator == 1 and abs(exponent) < 20:
        return number(Fraction(2) ** int(exponent))
    raised = power(TWO, number(abs(exponent)))
    return raised if exponent > 0 else Operation("/", ONE, raised)


def _degree(term: Term, name: str) -> Fraction | None:
    """p, if multiplying the symbol by t multiplies the term by t^p."""
    if not depends(term, name):
        return Fraction(0)
    parts: list[tuple[Term, Fraction | int | None]]
    match term:
        case Name():
            return Fraction(1)
        case Call("sqrt", (inner,)):
            parts = [(inner, Fraction(1, 2))]
        case Operation("^", base, exponent):
            parts = [(base, None if symbols(exponent) else numbers.rational(exponent))]
        case Operation("+" | "-") | Call("max" | "min"):
            operands = term.arguments if isinstance(term, Call) else (term.left, term.right)
            degrees = {_degree(operand, name) for operand in operands}
            return degrees.pop() if len(degrees) == 1 else None
        case Call() | BigOperator():
            return None
        case _:
            parts = list(factors(term)[1])
    degree = Fraction(0)
    for base, times in parts:
        inner_degree = _degree(base, name) if base != term else None
        if inner_degree is None or times is None:
            return None
        degree += inner_degree * times
    return degree


def _gain(term: Term, name: str, way: int | None) -> Term | None:
    """What the term gains if the symbol is multiplied by 2^way (or, for None, raised by 1).

    None unless that is the same at every value of the symbol.
    """
    free, kept = split(term, name)
    gain: Term | None = None
    match kept:
        case _ if not depends(term, name):
            return ZERO
        case Name() if way is None:
            gain = ONE
        case Operation("+" | "-"):
            gains = [(sign, _gain(part, name, way)) for sign, part in summands(kept)]
            if all(part is not None for _, part in gains):
                gain = total(
                    (sign * inner, piece)
                    for sign, part in gains
                    for inner, piece in summands(part or ZERO)
                )
        case Call(function, (inner,)) if function in LOGARITHMS and way is not None:
            if (degree := _degree(inner, name)) is not None:
                gain = multiply(
                    number(way * degree), ONE if function == "log2" else call(function, TWO)
                )
    return None if gain is None else multiply(gain, free)


def _solved_again(law: Scaling, solution: Solution, deadline: Deadline) -> Scaling | None:
    """None if there is nothing to say: the change is no change, or it leaves the valid range."""
    before = solution.problem.values[law.symbol]
    if law.change != "adding 1 to" and numbers.sign(before) == 0:
        return None
    changed = {
        "halving": Operation("/", before, TWO),
        "doubling": Operation("*", TWO, before),
        "adding 1 to": Operation("+", before, ONE),
    }[law.change]
    try:
        again = solve_problem(solution.problem.at(law.symbol, changed), deadline, is_aside=True)
    except InputError:
        return None
    lawless = replace(law, effect=None, amount=None)
    if again.relation == "never" and not again.vacuous:
        return replace(lawless, impossible=True)
    if again.relation != solution.relation:
        return None
    formula = solution.formula
    obeys = law.effect and formula and all(_gives(formula.right, s) for s in (solution, again))
    return replace(law if obeys else lawless, after=again.value)


def _gives(formula: Term, solution: Solution) -> bool:
    """Whether the answer is the formula's value, rounded. The edge of a range may be it instead."""
    answer = solution.value
    try:
        value = value_of(formula, solution.problem.values, Rounding.NEAREST)
    except (Undefined, Unsettled):
        return False
    if answer and answer.whole and answer.exact:
        return value.is_at_least(answer.number - 1) and not value.exceeds(answer.number + 1)
    return answer is not None and answer.is_close_to(value)
