"""The names that `let` gives, put into the lines below it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from workbench.algebra.terms import ONE
from workbench.errors import InputError
from workbench.notation.indices import families, substitute_family
from workbench.notation.tree import (
    Comparison,
    Formula,
    Indexed,
    N,
    Name,
    Piecewise,
    indicator,
    names,
    rewrite,
    substitute,
    walk,
)
from workbench.probability.declarations import (
    random_names,
)
from workbench.probability.model import Declaration, Function, parameters_of, subscripts
from workbench.probability.scripts.lines import Kind, Line

MOST_NODES = 2_000  # in one line, once its definitions are put in


def expanded(lines: Sequence[Line]) -> Iterator[Line]:
    definitions: list[Comparison] = []
    used: set[str] = set()
    random: set[str] = set()
    for line in lines:
        if isinstance(line.written, Declaration):
            declared = _declared(line.written, definitions, used, random, line.number)
            random |= random_names([declared])
            parameters = parameters_of([declared])
            used |= random_names([declared]) | {n for each in parameters for n in names(each)}
            yield replace(line, written=declared)
            continue
        if isinstance(line.written, Function):
            if line.written.name in used:
                raise InputError(
                    f"Line {line.number}: declare {line.written.name} before it is used."
                )
            yield line
            continue
        if line.kind is Kind.LET:
            definitions.append(_definition(line.written, used, line.number))
        used |= set(names(line.written))
        yield replace(line, meant=unfolded(line.written, definitions))


def _declared(
    declared: Declaration,
    definitions: Sequence[Comparison],
    used: set[str],
    random: set[str],
    number: int,
) -> Declaration:
    """With the definitions put into its law. Of a name in use, it would be an unchecked claim."""
    if taken := random_names([declared]) & used - (random if declared.apart else set()):
        raise InputError(f"Line {number}: {min(taken)} is in use, so it cannot be declared here.")
    if declared.law is None:
        return declared
    parameters = tuple(unfolded(each, definitions) for each in declared.law.parameters)
    return replace(declared, law=replace(declared.law, parameters=parameters))


def _definition(formula: Formula, used: set[str], number: int) -> Comparison:
    match formula:
        case Comparison("==", Name(name) | Indexed(name, _) as left, right):
            letters = {part for part in subscripts(left) if isinstance(part, Name)}
            if name in used or name in names(right) or name in ("e", "pi"):
                raise InputError(f"Line {number}: {name} is in use, so it cannot be defined here.")
            if len(letters) == len(subscripts(left)):
                return formula
    raise InputError(f"Line {number}: define a name, as in let t = eps/2 or let S_j = X_j + 1.")


def unfolded(formula: N, definitions: Sequence[Comparison]) -> N:
    for definition in reversed(definitions):
        formula = _put(definition, formula)
        if sum(1 for _ in walk(formula)) > MOST_NODES:
            raise InputError(f"With its definitions put in, a line passes {MOST_NODES:,} parts.")
    return rewrite(formula, _as_event)


def _as_event(node: Any) -> Any:
    match node:
        case Comparison("==", Piecewise(test) as value, one) if (value, one) == (
            indicator(test),
            ONE,
        ):
            return test
    return node


def _put(definition: Comparison, formula: N) -> N:
    left, right = definition.left, definition.right
    if not isinstance(left, Indexed):
        return substitute(formula, dict.fromkeys(names(left), right))
    letters = [name for index in left.indices for name in names(index)]
    if families(formula).get(left.stem, len(letters)) != len(letters):
        raise InputError(f"{left.stem} has other subscripts than in its definition.")
    return substitute_family(
        formula, left.stem, lambda *at: substitute(right, dict(zip(letters, at, strict=True)))
    )
