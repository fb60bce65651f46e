"""From a typed statement about random variables to a proof, a counterexample, or neither."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from workbench.deadline import Deadline
from workbench.errors import TimeUp
from workbench.inequalities.implication.facts import as_stated, given_in
from workbench.inequalities.implication.meaning import conditions
from workbench.inequalities.proving.deciding import settle
from workbench.inequalities.proving.verdicts import Attempted
from workbench.notation.indices import families
from workbench.notation.parser import parse_either, parse_formula
from workbench.notation.symbols import CONSTANTS, DOMAINS, symbols
from workbench.notation.tree import (
    Binder,
    Comparison,
    Formula,
    Indexed,
    Name,
    Node,
    Random,
    Term,
    children,
    conjuncts,
    indicator,
    names,
    substitute,
    walk,
)
from workbench.probability.abstraction import Abstraction, is_atom, is_defined
from workbench.probability.assumptions import (
    is_implied,
    require_declared,
    require_indices_in_use,
    require_possible,
    without_doubtful_means,
)
from workbench.probability.declarations import (
    declared_events,
    random_names,
    read_context,
    read_function,
    with_events,
)
from workbench.probability.faults import as_input_error
from workbench.probability.model import Declaration, Model, parameters_of
from workbench.probability.reading import fixed_values, read_model, with_members
from workbench.probability.rules.logic import Line
from workbench.probability.worlds import Counterexample
from workbench.proof.holds import Given

SEARCH_SECONDS = 60.0


@dataclass(frozen=True)
class Decision(Attempted):
    statement: Formula
    model: Model
    proof: Line | None = None
    counterexample: Counterexample | None = None


@as_input_error()
def read_question(
    text: str, random: Sequence[str], where: Sequence[str], deadline: Deadline
) -> tuple[Formula | Term, Model]:
    """A term by itself, or one that equals an unknown, asks for its value.

    That gives an equation to prove. A term by itself that has no formula comes back as it is.
    """
    where = [part for each in where for part in _apart_from_functions(each)]
    declarations, functions = read_context(random, where)
    stems, called = random_names(declarations), [each.name for each in functions]
    text, *where = (with_events(each, declared_events(random)) for each in (text, *where))
    asked = parse_either(re.sub(r"=+\s*\?\s*$", "", text).strip(), stems, called)
    opening = is_defined(asked) if isinstance(asked, Term) else asked
    typed = (
        parse_formula(each.strip(), stems, called) for each in where if not read_function(each)
    )
    statement, *facts = with_members(declarations, opening, *typed)
    statement, facts, declarations = _with_sizes(statement, conjuncts(*facts), declarations)
    model = read_model(declarations, Given(tuple(facts)), [statement], functions)
    parameters = parameters_of(declarations)
    nodes = statement, *facts, *parameters
    taken = stems | model.indices | set(families(*nodes))
    used = (name for node in nodes for name in symbols(node) if name in DOMAINS.keys() - taken)
    usual = given_in({name: as_stated(name, DOMAINS[name], facts) for name in used})
    require_declared(model, [statement])
    require_indices_in_use(model, statement)
    model = replace(model, given=model.given.adding(*usual.facts, whole=usual.whole))
    model = without_doubtful_means(where_defined(statement, model, deadline), deadline)
    contradiction = "There is nothing to prove: the conditions contradict one another."
    require_possible(model, statement, contradiction, deadline)
    if isinstance(statement, Comparison) and (
        isinstance(asked, Term) or _has_unknown(statement, (*facts, *parameters, *map(Name, stems)))
    ):
        if (found := _value(statement.left, model, deadline)) != statement.left:
            return replace(statement, right=found), model
        return (statement.left if isinstance(asked, Term) else statement), model
    return statement, model


def _apart_from_functions(clause: str) -> list[str]:
    """A clause such as "G is convex and X >= 0" is a declaration and a fact."""
    parts = re.split(r"\s+and\s+", clause)
    facts = " and ".join(part for part in parts if not read_function(part))
    return [*filter(read_function, parts), *filter(None, [facts])]


def _has_unknown(claim: Comparison, others: Sequence[Node]) -> bool:
    """Whether it is P(...) = x, and nothing else speaks of x."""
    spoken = {name for node in (claim.left, *others) for name in names(node)} | CONSTANTS
    is_letter = isinstance(claim.right, Name) and claim.right.name not in spoken
    return claim.relation == "==" and is_letter and isinstance(claim.left, Random)


def _with_sizes(
    statement: Formula, facts: Sequence[Formula], declarations: Sequence[Declaration]
) -> tuple[Formula, list[Formula], tuple[Declaration, ...]]:
    """Given m = 5, a sum of m terms has 5, and the other given values are put in as well."""
    counts = [d.law.parameters[0] for d in declarations if d.law and d.law.name == "Binomial"]
    limits = (*counts, *(part.high for part in walk(statement) if isinstance(part, Binder)))
    sizes = {name for limit in limits for name in names(limit)}
    values = fixed_values(facts, declarations)
    values = values if sizes & values.keys() else {}
    kept = {Comparison("==", Name(name), value) for name, value in values.items()}

    def sized(declared: Declaration) -> Declaration:
        if not declared.law:
            return declared
        parameters = tuple(substitute(each, values) for each in declared.law.parameters)
        return replace(declared, law=replace(declared.law, parameters=parameters))

    facts = [fact if fact in kept else substitute(fact, values) for fact in facts]
    return substitute(statement, values), facts, tuple(map(sized, declarations))


def _value(asked: Term, model: Model, deadline: Deadline) -> Term:
    from workbench.probability.search.steps import Search
    from workbench.probability.search.values import valued

    search = Search(model, deadline)
    found = valued(search, asked)
    if search.means(found):
        return asked
    return search.tidy(substitute(found, fixed_values(model.given.facts, model.declarations)))


def where_defined(statement: Formula, model: Model, deadline: Deadline) -> Model:
    """The model, less the values at which a part of the statement is undefined."""
    for condition in _conditions(statement, model):
        if not (model.varies_with_index(condition) or is_implied(condition, model, deadline)):
            model = model.adding(condition)
    return model


def _conditions(node: Node, model: Model) -> Iterator[Formula]:
    abstraction = Abstraction(model)
    hidden = abstraction.hide(node)
    for atom in list(abstraction.atoms.values()):
        for inner in children(atom)[: None if model.is_unknown_call(atom) else 1]:
            inner = inner.body if isinstance(inner, Binder) and atom == indicator(inner) else inner  # type: ignore[arg-type]
            yield from _conditions(inner, model) if not isinstance(atom, Indexed) else ()
    yield from map(abstraction.reveal, conditions(hidden, model.given.whole | model.indices))


def decide(statement: Formula, model: Model, deadline: Deadline) -> Decision:
    """A quick hunt for a counterexample comes first, since most false statements fall to it."""
    from workbench.probability.refuting import refute
    from workbench.probability.search.strategy import prove_random

    limit = deadline.within(SEARCH_SECONDS)
    with suppress(TimeUp), limit.enforced():
        if found := refute(statement, model, limit, range(4)):
            return Decision(statement, model, counterexample=found)
        if found := refute_by_values(statement, model, limit):
            return Decision(statement, model, counterexample=found)
        with suppress(TimeUp):
            if proof := prove_random(statement, model, (), limit.within(0.8 * limit.remaining())):
                return Decision(statement, model, proof)
        return Decision(statement, model, None, refute(statement, model, limit, range(4, 36)))
    return Decision(statement, model)


def refute_by_values(statement: Formula, model: Model, deadline: Deadline) -> Counterexample | None:
    """If the named laws give every mean a formula, any values of its letters make a model."""
    from workbench.probability.search.steps import Search, put_in
    from workbench.probability.search.values import atom_value

    laws = [each.law for each in model.declarations]
    has_size = any(names(part.high) for part in walk(statement) if isinstance(part, Binder))
    if not all(laws) or (has_size and all(law and law.outcomes() for law in laws)):
        return None
    search = Search(model, deadline)
    lines = filter(None, (atom_value(search, mean) for mean in search.means(statement)))
    worked = put_in(statement, lines)
    general = model.facts_about(statement)
    facts = [f for f in general if not model.is_random(f) or f in model.given.facts]
    parts = [part for node in (worked, *facts) for part in walk(node)]
    if any(is_atom(part, model) or model.declaration(part) for part in parts):
        return None
    # One point cannot show that p/i <= 1 holds for every i.
    if any(model.varies_with_index(f) and set(symbols(f)) - model.indices for f in facts):
        return None
    given = Given(tuple(facts), model.given.whole | model.indices)
    point = settle(worked, given, deadline).counterexample
    return None if point is None else Counterexample(point, None, statement, worked)
