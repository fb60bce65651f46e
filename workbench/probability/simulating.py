"""A statement put to random draws from its declared distributions. This proves nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.algebra.floats import evaluate
from workbench.algebra.numbers.expansion import expand
from workbench.algebra.terms import ZERO, replaced
from workbench.deadline import Deadline
from workbench.document.model import Block, Heading, Paragraph, Table
from workbench.document.prose import maths
from workbench.errors import InputError
from workbench.notation.printing import to_text
from workbench.notation.symbols import symbols
from workbench.notation.tree import (
    SIGNS,
    Binder,
    Comparison,
    Expectation,
    Formula,
    Indexed,
    Name,
    Node,
    Operation,
    Probability,
    Term,
    Variance,
    rewrite,
    substitute,
    walk,
)
from workbench.probability.declarations import random_names
from workbench.probability.folding import folded
from workbench.probability.laws import Law
from workbench.probability.model import Model
from workbench.probability.reading import fixed_values

ROUNDS = 20  # the spread between them gives the standard error
MOST_TRIALS = 10_000_000
MOST_DRAWS = 20_000_000  # in one round
LARGEST_COUNT = 10**15  # that a float holds exactly
STANDARD_ERRORS = 4  # from 20 rounds, chance goes further about once in 1,300 times
TIE = 1e-13  # numbers that differ by a smaller share are taken to be equal
VERDICTS = {
    True: "The draws agree with the statement.",
    False: "The draws contradict the statement.",
    None: "The two sides are too close for these draws to tell apart.",
}


@dataclass(frozen=True)
class Estimate:
    of: Term
    value: float
    error: float  # one standard error


@dataclass(frozen=True)
class Simulation:
    trials: int
    seed: int
    estimates: tuple[Estimate, ...]  # of each side, or of the one term that was asked for
    agrees: bool | None

    def to_json(self) -> dict[str, Any]:
        sides = [
            {"of": to_text(each.of), "value": each.value, "standard_error": each.error}
            for each in self.estimates
        ]
        return {"trials": self.trials, "seed": self.seed, "sides": sides, "agrees": self.agrees}

    def blocks(self) -> Iterator[Block]:
        yield Heading("Simulation", 2)
        rows = ((maths(e.of), f"{e.value:.4g}", f"{e.error:.2g}") for e in self.estimates)
        caption = f"From {self.trials:,} trials, with seed {self.seed}."
        yield Table(("Quantity", "Value", "Standard error"), tuple(rows), caption)
        if len(self.estimates) > 1:
            yield Paragraph(f"{VERDICTS[self.agrees]} A simulation is evidence, and not a proof.")


def simulate(
    statement: Formula, model: Model, trials: int, seed: int, deadline: Deadline
) -> Simulation:
    if not isinstance(statement, Comparison) or model.is_random(statement):
        raise InputError("A simulation needs one comparison, with each variable in a P, E or Var.")
    if not 50 * ROUNDS <= trials <= MOST_TRIALS:
        raise InputError(f"trials={trials} must be from {50 * ROUNDS:,} to {MOST_TRIALS:,}.")
    sides = tuple(dict.fromkeys((statement.left, statement.right)))
    written = [_at_given_values(side, model) for side in sides]
    laws = _laws(written, model)
    if any(any(map(model.declaration, walk(fact))) for fact in model.given.facts):
        raise InputError("To simulate, leave out the conditions on the random variables.")
    if seed < 0:
        raise InputError(f"seed={seed} must not be negative.")
    size, rng = trials // ROUNDS, np.random.default_rng(seed)
    if size * len(laws) > MOST_DRAWS:
        raise InputError(f"With {len(laws):,} variables, {trials:,} trials are too many.")
    plain = [replaced(side, {m: Name(f"#{n}") for n, m in enumerate(laws)}) for side in written]
    rounds = []
    for _ in range(ROUNDS):
        deadline.check()
        draws = {f"#{n}": _draw(law, size, rng) for n, law in enumerate(laws.values())}
        rounds.append([_value(side, draws) for side in plain])
    if not np.isfinite(values := np.array(rounds)).all():
        raise InputError("A side has no value in some of the trials.")
    estimates = map(Estimate, sides, values.mean(axis=0).tolist(), _error(values).tolist())
    gaps = values[:, 0] - values[:, -1]
    # An event that was never seen may still have a probability of a few in `trials`.
    is_clear = abs(gaps.mean()) > STANDARD_ERRORS * max(_error(gaps), 2 / trials)
    holds = np.sign(gaps.mean()) in SIGNS[statement.relation]
    return Simulation(size * ROUNDS, seed, tuple(estimates), holds if is_clear else None)


def _error(values: Any) -> Any:
    return np.round(values.std(axis=0, ddof=1) / np.sqrt(ROUNDS), 14)


def _at_given_values(node: Term, model: Model) -> Term:
    """Written out, with the values that conditions such as m = 50 give."""
    values = fixed_values(model.given.facts, model.declarations)
    written = folded(expand(substitute(node, values), keeps_members=True))
    written = rewrite(written, lambda part: folded(part) if isinstance(part, Indexed) else part)
    random = random_names(model.declarations)
    if loose := [name for name in symbols(written) if name not in random]:
        raise InputError(f'To simulate, give {loose[0]} a value, as in --where "{loose[0]} = 1/2".')
    if any(isinstance(part, Binder) or model.is_unknown_call(part) for part in walk(written)):
        raise InputError("A simulation needs finitely many terms, each with a formula.")
    return written


def _laws(written: list[Term], model: Model) -> dict[Node, Law]:
    laws: dict[Any, Law] = {}
    for member in (part for side in written for part in walk(side) if model.declaration(part)):
        if not (law := model.law(member)):
            raise InputError(f"To simulate, give {to_text(member)} a distribution, with ~.")
        laws[member] = Law(law.name, tuple(_at_given_values(p, model) for p in law.parameters))
    if not model.independent(*laws):
        raise InputError("To simulate, declare the variables independent. Now they may not be.")
    return laws


def _draw(law: Law, size: int, rng: np.random.Generator) -> Any:
    numbers = [float(evaluate(each, {})) for each in law.parameters]
    match law.name, numbers:
        case "Poisson" | "Binomial", [count, *_] if count > LARGEST_COUNT:
            raise InputError(f"{law.name} counts beyond 10^15 cannot be drawn.")
        case "Uniform", [low, high]:
            return rng.uniform(low, high, size)
        case "Normal", [mean, variance]:
            return rng.normal(mean, np.sqrt(variance), size)
        case "Poisson", [rate]:
            return rng.poisson(rate, size)
        case "Binomial", [count, chance]:
            return rng.binomial(int(count), chance, size)
    rows = [[float(evaluate(cell, {})) for cell in row] for row in law.outcomes() or ()]
    values, chances = np.array(rows).T
    return rng.choice(values, size, p=chances)


def _value(side: Term, draws: dict[str, Any]) -> float:
    values = dict(draws)

    def kept(array: Any) -> Name:
        values[name := f"#{len(values)}"] = array
        return Name(name)

    def gap(left: Term, right: Term) -> Name:
        """Rounding must not break a tie: 0.7 - 0.5 is 0.2."""
        a, b = evaluate(left, values), evaluate(right, values)
        with np.errstate(all="ignore"):
            return kept(np.where(np.isclose(a, b, rtol=TIE, atol=0), 0.0, a - b))

    def averaged(node: Any) -> Any:
        match node:
            case Operation("-", left, right):
                return gap(left, right)
            case Comparison(relation, left, right):
                return Comparison(relation, gap(left, right), ZERO)
            case Variance(operand):
                return kept((sample := evaluate(operand, values)).var(ddof=sample.ndim))
            case Probability(inner) | Expectation(inner):
                return kept(evaluate(inner, values).mean())
        return node

    return float(evaluate(rewrite(side, averaged), values))
