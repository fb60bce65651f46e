"""Fill in a layout's unknown numbers, so that it works at a few small sizes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import islice, product
from typing import Any

from workbench.algebra.numbers.arithmetic import Unsettled
from workbench.algebra.numbers.constants import constant
from workbench.algebra.terms import add, multiply, number, replaced
from workbench.capacity.sizes.logic import Logic
from workbench.capacity.sizes.ranges import ONE, ZERO, differ, equal, is_met
from workbench.capacity.sizes.reading import formula_of, member
from workbench.capacity.sizes.statement import Sizes
from workbench.capacity.vc.rules.sized.construction import Construction
from workbench.capacity.vc.search.sized.layouts import Layout
from workbench.capacity.vc.trial import Trial
from workbench.deadline import Deadline
from workbench.notation import tree
from workbench.notation.indices import substitute_family
from workbench.notation.tree import Indexed, Name, Number, Operation, Term, joined, substitute
from workbench.solver.answers import Answer
from workbench.solver.script import every
from workbench.solver.session import Session

# The values that an unknown may take, the plainest first.
VALUES = tuple(Fraction(n, 4) for n in (0, 4, -4, 2, -2, 8, -8, 6, -6, 1, -1, 3, -3, 10, 12, 16))
MOST_POINTS = 9
MOST_GUESSES = 100


def fitted(layout: Layout, small: Sequence[Sizes], deadline: Deadline) -> Iterator[Construction]:
    """Rules that work at the small sizes. Whether they work at all sizes is still to be checked."""
    trials = [Trial(layout.rule, sizes) for sizes in small[:12]]
    trials = [each for each in trials if len(each.indices) <= MOST_POINTS] or trials[:1]
    if layout.is_coded:
        return _by_guessing(layout, max(trials, key=lambda each: len(each.indices)).sizes, deadline)
    # A rule that fails mostly does so at the smallest size, where that is quickest to see.
    largest = max(
        trials,
        key=lambda each: (len(each.indices) <= 7) * (len(each.indices) + min(each.sizes.values())),
    )
    chosen = list(dict.fromkeys([*trials[: 1 + len(small[0])], largest]))
    values = _by_solving(layout, chosen, deadline)
    return iter([] if values is None else [_filled(layout.rule, values)])


def _by_guessing(layout: Layout, sizes: Sizes, deadline: Deadline) -> Iterator[Construction]:
    guesses = product(VALUES[:4], repeat=len(layout.unknowns))
    for values in islice(guesses, MOST_GUESSES):
        rule = _filled(layout.rule, dict(zip(layout.unknowns, values, strict=True)))
        try:
            if not Trial(rule, sizes).fault(deadline):
                yield rule
        except Unsettled:
            return


def _by_solving(
    layout: Layout, trials: Sequence[Trial], deadline: Deadline
) -> dict[str, Fraction] | None:
    rule, most = layout.rule, max(len(trial.indices) for trial in trials)
    if not all(
        is_met(rule.allowed(rule.points), t.at(p)) for t in trials for p in range(len(t.indices))
    ):
        return None
    bits = [f"#y{place}" for place in range(most)]
    indices = [each.index for each in rule.over]
    logic = Logic([*bits, *indices, *layout.unknowns])
    quarters = {name: Operation("/", Name(name), number(4)) for name in layout.unknowns}
    is_positive = equal(member(rule.label, rule.over), ONE)
    works = tree.Not(differ(rule.filled(formula_of(rule.sized)), is_positive))
    goal = _whole_indices(joined("and", (rule.allowed(rule.parameters), works)))

    def require(n: int, trial: Trial) -> None:
        arguments = [*indices, *bits[: len(trial.indices)]]
        sizes = {size: number(value) for size, value in trial.sizes.items()}
        body = logic.formula(_with_bits(substitute(goal, quarters | sizes), trial, bits), 1)
        # Stated once as a function, which the solver writes out far faster than we could.
        declared = " ".join(f"({logic.term(Name(name)).text} Int)" for name in arguments)
        logic.script.commands.append(
            f"(define-fun works{n} ({declared}) Bool {every([*logic.facts, body])})"
        )
        logic.facts.clear()
        for labelling, own in product(trial.labellings(), trial.indices):
            given = [*own, *(labelling >> place & 1 for place in range(len(trial.indices)))]
            texts = (logic.term(Number(Fraction(value))).text for value in given)
            logic.script.require(f"(works{n} {' '.join(texts)})")

    symbols = {name: logic.term(Name(name)).text for name in layout.unknowns}

    def has(name: str, value: Fraction) -> str:
        return f"(= {symbols[name]} {logic.term(Number(4 * value)).text})"

    for name in symbols:
        logic.script.require(f"(or {' '.join(has(name, value) for value in VALUES)})")
    with Session(logic.script, deadline) as session:
        for n, trial in enumerate(trials):
            require(n, trial)
            reply = session.check(want=list(symbols.values()))
            if reply.answer is not Answer.SAT:
                return None
        chosen: dict[str, Fraction] = {}
        # First drop every term that can go, and then give the rest their plainest values.
        for name, value in [
            *product(layout.unknowns, VALUES[:1]),
            *product(layout.unknowns, VALUES[1:]),
        ]:
            if name not in chosen and reply.model[symbols[name]] != Number(4 * value):
                plainer = session.check([has(name, value)], list(symbols.values()))
                reply = plainer if plainer.answer is Answer.SAT else reply
            if name not in chosen and reply.model[symbols[name]] == Number(4 * value):
                chosen[name] = value
                logic.script.require(has(name, value))
    return {
        name: (constant(reply.model[text]) or Fraction(0)) / 4 for name, text in symbols.items()
    }


def _whole_indices(node: Any) -> Any:
    """An index that holds an unknown may not be seen to be whole, so it is rounded."""

    def rounded(part: Any) -> Any:
        if not isinstance(part, Indexed):
            return part
        return Indexed(part.stem, tuple(tree.Call("floor", (index,)) for index in part.indices))

    return tree.rewrite(node, rounded)


def _with_bits(node: Any, trial: Trial, bits: Sequence[str]) -> Any:
    def label(*indices: Term) -> Term:
        tests = (
            joined("and", (*map(equal, indices, map(number, own)), equal(Name(bit), ONE)))
            for own, bit in zip(trial.indices, bits, strict=False)
        )
        return tree.Piecewise(joined("or", tests), ONE, number(-1))

    return substitute_family(node, trial.rule.label, label)


def _filled(rule: Construction, values: Mapping[str, Fraction]) -> Construction:
    numbers = {name: Number(value) for name, value in values.items()}
    parameters = (
        replace(each, value=_tidy(substitute(each.value, numbers))) for each in rule.parameters
    )
    return replace(rule, parameters=tuple(parameters)) if values else rule


def _tidy(term: Term) -> Term:
    """Without the terms that came to 0. A value that one label decides is written as a choice."""
    match term:
        case tree.Call("sqrt", (inner,)):
            root = tree.Call("sqrt", (_tidy(inner),))
            return root if (value := constant(root)) is None else number(value)
        case tree.Piecewise(test, then, otherwise):
            own = _tidy(then), _tidy(otherwise)
            return own[0] if own[0] == own[1] else tree.Piecewise(test, *own)
        case Number(value):
            return number(value)
    if (parts := _combination(term)) is None:
        return term
    parts.sort(
        key=lambda part: (any(isinstance(p, Indexed) for p in tree.walk(part[1])), part[1] == ONE)
    )
    term = reduce(add, (multiply(number(scale), f) for scale, f in parts if scale), number(0))
    labels = {part for part in tree.walk(term) if isinstance(part, Indexed)}
    if len(labels) != 1 or sum(bool(scale) for scale, _ in parts) == 1:
        return term
    (label,) = labels
    then, otherwise = (replaced(term, {label: number(y)}) for y in (1, -1))
    if tree.names(then):
        return term
    return tree.Piecewise(
        equal(label, ONE), *(number(constant(each) or 0) for each in (then, otherwise))
    )


def _combination(term: Term) -> list[tuple[Fraction, Term]] | None:
    match term:
        case Operation("+", rest, Operation("*", Number(scale), feature)):
            earlier = _combination(rest)
            return None if earlier is None else [*earlier, (scale, feature)]
    return [] if term == ZERO else None
