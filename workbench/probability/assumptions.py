"""Typed assumptions that would change the question unseen, or make anything follow."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from workbench.algebra.terms import ONE, ZERO, add, number, top_down
from workbench.deadline import Deadline
from workbench.errors import InputError
from workbench.inequalities.implication.prover import follows
from workbench.inequalities.proving.deciding import is_empty
from workbench.inequalities.proving.rules.calculus import lax
from workbench.notation.definitions import unfolded
from workbench.notation.indices import families, family_of, free_subscripts
from workbench.notation.printing import to_text
from workbench.notation.tree import (
    Binder,
    Call,
    Comparison,
    Formula,
    Node,
    Operation,
    Piecewise,
    Probability,
    Random,
    Term,
    children,
    joined,
    names,
    negation,
    rewrite,
    substitute,
    walk,
)
from workbench.notation.words import shortened
from workbench.probability.abstraction import Abstraction, is_defined
from workbench.probability.declarations import random_names
from workbench.probability.faults import Fault
from workbench.probability.forms import comparison, term
from workbench.probability.model import Declaration, Model
from workbench.probability.moments import EXPONENTIALS, order
from workbench.proof.holds import Given
from workbench.proof.kernel import require

_CONTINUOUS = ("Uniform", "Normal")
_ENDLESS = frozenset({*_CONTINUOUS, "Poisson"})
DRAWS = 40_000


def require_possible(
    model: Model, statement: Formula, contradiction: str, deadline: Deadline
) -> None:
    """As far as can be seen, at the subscripts which the statement and the facts use."""
    known, chances = _of_means(model, deadline)

    def is_possible() -> bool:
        given = Abstraction(model).question(statement, (*model.given.facts, *known))[1]
        return not is_empty(given, deadline)

    require(is_possible(), contradiction)
    for fact in model.given.facts:
        _require_lawful(fact, model, deadline)
    for chance in (each for each in chances if all(map(model.law, model.members(each.event)))):
        for end, certain in (ONE, chance.event), (ZERO, negation(chance.event)):
            if is_implied(Comparison("==", chance, end), model, deadline):
                _require_lawful(certain, model, deadline, chance)
        first = substitute(chance, dict.fromkeys(model.indices, ONE))
        if (share := _drawn_share(first, model, deadline)) is not None:
            known += _near(first, share)
            if not is_possible():
                seen = f"In {DRAWS:,} random draws, {_short(first)} is about {share:.2g}."
                raise Fault(f"The conditions do not fit the declared distributions. {seen}", chance)


def _of_means(model: Model, deadline: Deadline) -> tuple[list[Formula], list[Probability]]:
    """What is known, in any case, of each mean that a fact speaks of.

    So a fact cannot give a fair coin the mean 1/3, and nobody divides by the probability 0.
    With that come the probabilities in those means for which there is no formula.
    """
    from workbench.probability.search.ranges import simple_bounds
    from workbench.probability.search.steps import Search
    from workbench.probability.search.values import atom_value, valued

    search = Search(model, deadline)
    plain = tuple(fact for fact in model.given.facts if not search.means(fact))
    bare = Search(replace(model, given=Given(plain, model.given.whole)), deadline)
    lines, means = [], search.means(*model.given.facts)
    for mean in means:
        lines += [*simple_bounds(search, mean), atom_value(bare, mean)]
        if isinstance(mean, Probability):
            lines.append(bare.lifted(Comparison("<=", mean, ZERO), mean))
    left = search.means(*(valued(bare, mean) for mean in means))
    chances = [mean for mean in left if isinstance(mean, Probability)]
    return [line.conclusion.formula for line in lines if line], chances


def _drawn_share(chance: Probability, model: Model, deadline: Deadline) -> float | None:
    """How often it happens, if the declarations say enough to draw it. No proof rests on that."""
    from workbench.probability.simulating import simulate

    if not any(isinstance(part, Random) for part in walk(chance.event)):
        with suppress(InputError):
            draws = simulate(is_defined(chance), _laws_alone(model), DRAWS, 0, deadline)
            return draws.estimates[0].value
    return None


def _near(chance: Probability, share: float) -> list[Formula]:
    """By the empirical Bernstein bound, these fail less than once in 10^11 sets of draws."""
    reach = math.sqrt(56 * share * (1 - share) / DRAWS) + 84 / DRAWS
    low, high = (number(Fraction(f"{end:.6f}")) for end in (share - reach, share + reach))
    return [Comparison(">=", chance, low), Comparison("<=", chance, high)]


def require_declared(model: Model, formulas: Iterable[Formula]) -> None:
    """A name that was not declared is a fixed number, whose variance is 0."""
    stems, advice = random_names(model.declarations), "Declare every random variable."
    for formula in (*formulas, *model.given.facts):
        for name in sorted(set(names(formula)) - stems):
            if name in ("P", "E", "Var"):
                raise Fault(f"In {_short(formula)}, {name} is of nothing random. {advice}", formula)
            is_member = name in families(formula) or re.fullmatch(r"[^\d_]+(\d+|_\w)", name)
            if is_member and family_of(name) in map(family_of, stems):
                raise Fault(
                    f"In {_short(formula)}, {name} is not declared. "
                    f"A family is declared as {family_of(name)}_i.",
                    formula,
                )
        for part in walk(formula):
            is_fixed = isinstance(part, Random) and not stems & set(names(part))
            if is_fixed and (capitals := [name for name in names(part) if name[0].isupper()]):
                raise Fault(f"In {_short(part)}, {capitals[0]} is not declared. {advice}", part)


def require_indices_in_use(model: Model, statement: Formula) -> None:
    """Beside a family X_t, a threshold t would run over the whole numbers only."""
    limits = (part.high for part in walk(statement) if isinstance(part, Binder))
    used = {*free_subscripts(statement), *(name for end in limits for name in names(end))}
    if loose := model.indices & set(names(statement)) - used:
        raise InputError(
            f"{min(loose)} is an index, which runs over 1, 2, 3, ... "
            "Use another letter for a number."
        )


def _require_lawful(
    fact: Formula, model: Model, deadline: Deadline, typed: Node | None = None
) -> None:
    """Where the declarations settle the distribution, a fact cannot rule out some outcomes."""
    used = defaultdict[Declaration | None, list[Node]](list)
    for member in model.members(fact):
        used[model.declaration(member)].append(member)
    declared = [each for each in model.declarations if each in used]
    is_apart = len(declared) == 1 or all(each.apart for each in declared)
    if not (declared and is_apart and all(_settles(each, used[each], fact) for each in declared)):
        return
    laws = [each.law.name for each in declared if each.law]
    bare, continuous = replace(_laws_alone(model), declarations=tuple(declared)), list[Node]()
    for each in declared:
        if each.law and each.law.name in _CONTINUOUS:
            # Any other variable with the same range will do, once single points are ignored.
            ranges = (part for member in each.members for part in each.law.facts(member))
            lawless = tuple(replace(d, law=None) if d == each else d for d in bare.declarations)
            bare = replace(bare.adding(*ranges), declarations=lawless)
            continuous += used[each]
    claim = rewrite(fact, partial(_but_for_ties, continuous)) if continuous else fact
    if is_implied(claim, bare, deadline):
        return
    if "Poisson" in laws:
        every = "a Poisson variable takes every value 0, 1, 2, ..."
        raise Fault(f"This needs {_short(fact)}, but {every}", typed or fact)
    from workbench.probability.refuting import refute

    if refute(claim, bare, deadline, range(4)):
        law = "declared" if laws[0] == "Table" else laws[0]
        raise Fault(
            f"This needs {_short(fact)}, which can fail under the {law} distribution. "
            "A condition may restrict its parameters, but not its outcomes.",
            typed or fact,
        )


def without_doubtful_means(model: Model, deadline: Deadline) -> Model:
    """A named law settles whether a mean exists, so that of X/Y cannot be assumed of normals."""
    bare = _laws_alone(model)
    return replace(model, finite=tuple(t for t in model.finite if _is_tame(t, bare, deadline)))


def _is_tame(node: Node, bare: Model, deadline: Deadline) -> bool:
    """Whether a variable with infinitely many values can give it no pole and no fast growth."""

    def laws(part: Node) -> set[str]:
        found = filter(None, map(bare.law, bare.members(part)))
        return {law.name for law in found if law.name in _ENDLESS}

    def is_far_from_zero(divisor: Term) -> bool:
        distance = "t != 0" if laws(divisor) == {"Uniform"} else "abs(t) >= 1/1000"
        return is_implied(comparison(distance, t=divisor), bare, deadline)

    def is_tame(*parts: Node) -> bool:
        return all(_is_tame(part, bare, deadline) for part in parts)

    match node:
        case _ if not laws(node):
            return True
        case Call() if definition := unfolded(node):
            return is_tame(definition)
        case Call("exp", (power,)):
            is_slow = order(power, bare) >= EXPONENTIALS
            return is_slow or is_implied(Comparison("<=", power, ZERO), bare, deadline)
        case Call("factorial" | "binomial"):
            return False
        case Operation("^", base, power) if laws(power):
            return is_tame(term("exp(p*ln(b))", p=power, b=base))
        case Operation("^", base, power):
            is_rising = is_implied(Comparison(">=", power, ZERO), bare, deadline)
            return is_tame(base) and (is_rising or is_far_from_zero(base))
        case Operation("/", top, divisor) if laws(divisor):
            return is_tame(top) and is_far_from_zero(divisor)
        case Piecewise(_, then, otherwise):
            return is_tame(then, otherwise)
    return is_tame(*children(node))


def _settles(declared: Declaration, members: Sequence[Node], fact: Formula) -> bool:
    """Whether it gives the joint distribution of those of its variables that are in the fact."""
    is_single = len(members) == 1 and not any(isinstance(part, Binder) for part in walk(fact))
    return bool(declared.law) and (is_single or (declared.independent and declared.over is None))


def _laws_alone(model: Model) -> Model:
    """With nothing assumed of the variables but their declarations."""
    plain = tuple(f for f in model.given.facts if not any(map(model.declaration, walk(f))))
    return replace(model, given=Given(plain, model.given.whole), finite=())


def is_implied(claim: Formula, model: Model, deadline: Deadline) -> bool:
    return follows(*Abstraction(model).question(claim, []), deadline)


def _but_for_ties(continuous: Sequence[Any], node: Any) -> Any:
    """An equation that survives a nudge either way, as floor(X) = 0 does, is no mere tie."""

    def nudged(part: Comparison, way: int) -> Comparison:
        # Each moves by its own amount, so that X - Y changes too.
        steps = {x: Fraction(way, 997 + 10 * place) for place, x in enumerate(continuous)}
        moved: dict[Node, Node] = {x: add(x, number(step)) for x, step in steps.items()}
        return top_down(part, moved.get, Random)

    if not isinstance(node, Comparison) or node.relation not in ("<", ">", "!="):
        return node
    differs = replace(node, relation="!=")
    nearby = joined("or", [differs, nudged(differs, 1), nudged(differs, -1)])
    return nearby if node == differs else joined("and", [lax(node), nearby])


def _short(node: Any) -> str:
    return shortened(to_text(node))
