"""The model that some declarations and facts make."""

from collections.abc import Iterable, Iterator, Sequence, Set
from typing import Any

from workbench.algebra.terms import ONE
from workbench.inequalities.implication.facts import as_stated, given_in
from workbench.inequalities.proving.reading import counts_in
from workbench.notation.definitions import row
from workbench.notation.indices import free_subscripts, with_indices
from workbench.notation.symbols import FROM_ONE, domain_of, symbols
from workbench.notation.tree import (
    INFINITY,
    Binder,
    Call,
    Comparison,
    Expectation,
    Formula,
    Indexed,
    Name,
    Node,
    Term,
    Variance,
    conjuncts,
    names,
    rewrite,
    walk,
)
from workbench.probability.declarations import random_names
from workbench.probability.faults import Fault
from workbench.probability.forms import term
from workbench.probability.model import Declaration, Function, Model, members_of
from workbench.proof.holds import Given


def with_members(declarations: Sequence[Declaration], *formulas: Formula) -> tuple[Formula, ...]:
    """X_i and X_1 as members of their family, where the parser left them as plain names."""
    members = members_of(declarations)
    stems = {member.stem for member in members if isinstance(member, Indexed)}
    return with_indices(*formulas, indices=_subscript_letters(*members), stems=stems)


def fixed_values(facts: Iterable[Formula], declarations: Sequence[Declaration]) -> dict[str, Term]:
    """The letters that a fact such as m = 50 sets to a number."""
    taken = random_names(declarations) | {"e", "pi"}
    return {
        fact.left.name: fact.right
        for fact in conjuncts(*facts)
        if isinstance(fact, Comparison) and fact.relation == "==" and isinstance(fact.left, Name)
        if fact.left.name not in taken and not symbols(fact.right)
    }


def read_model(
    declarations: Sequence[Declaration],
    given: Given,
    mentioned: Sequence[Formula],
    functions: Sequence[Function] = (),
    general: Set[str] = frozenset(),
) -> Model:
    """`mentioned` are the statements to be proved: their expectations are taken to exist.

    Every fact that holds a `general` letter is meant for all its values.
    """
    facts = conjuncts(*given.facts)
    parts = [part for node in (*mentioned, *facts) for part in walk(node)]
    binders = [part for part in parts if isinstance(part, Binder)]
    own = _subscript_letters(*members_of(declarations)).union(general)
    used = {name for node in (*mentioned, *facts) for name in names(node)}
    subscripted = _subscript_letters(*mentioned, *facts)
    sizes = set(_counts(declarations, binders, given.whole)) - own
    plain = {name for fact in facts for name in names(fact) if name not in _subscript_letters(fact)}
    require_unrestricted(facts, own - general)
    indices = own | (subscripted - sizes - plain)
    indices |= {binder.index for binder in binders} - (used - (sizes - plain))
    sizes = (sizes | subscripted & used) - indices - random_names(declarations)
    ranges = {
        size: FROM_ONE if size in subscripted else as_stated(size, FROM_ONE, facts)
        for size in sorted(sizes)
    }
    at_least_one = given_in(ranges).facts
    whole = (given.whole | sizes) - random_names(declarations)
    finite = dict.fromkeys(each for part in parts for each in _integrands(part))
    given = Given(facts, whole).adding(*at_least_one)
    model = Model(tuple(declarations), given, frozenset(indices), tuple(finite), tuple(functions))
    for formula in mentioned:
        model.require_well_formed(formula)
    return model


def require_unrestricted(facts: Iterable[Formula], indices: Set[str]) -> None:
    """A fact may hold an index only where it is also a subscript."""
    for fact in conjuncts(*facts):
        if clash := indices & set(names(fact)) - free_subscripts(fact):
            every = f"{min(clash)} stands for every index 1, 2, 3, ..."
            raise Fault(f"{every}, so a condition cannot restrict it.", fact)


def _counts(
    declarations: Sequence[Declaration], binders: Sequence[Binder], whole: frozenset[str]
) -> Iterator[str]:
    """The letters that count terms or trials. The x of floor(x) may be any number."""

    def without_reals(part: Any) -> Any:
        is_rounded = isinstance(part, Call) and row(part).whole
        return ONE if is_rounded or isinstance(part, Indexed) else part

    for law in (each.law for each in declarations):
        if law and law.name == "Binomial":
            yield from names(rewrite(law.parameters[0], without_reals))
    for end in (end for each in binders for end in (each.low, each.high) if end != INFINITY):
        yield from counts_in(end)
        others = names(rewrite(end, lambda part: ONE if isinstance(part, Indexed) else part))
        yield from (name for name in others if name in whole or domain_of(name).whole)


def _subscript_letters(*nodes: Node) -> set[str]:
    members = (part for node in nodes for part in walk(node) if isinstance(part, Indexed))
    return {name for member in members for index in member.indices for name in names(index)}


def _integrands(node: Node) -> tuple[Term, ...]:
    if isinstance(node, Variance):
        return (term("t^2", t=node.operand),)
    return (node.operand,) if isinstance(node, Expectation) else ()
