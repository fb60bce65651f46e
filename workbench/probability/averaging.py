"""The mean of a term, taken over one independent variable after another."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from workbench.algebra.boundary import trying_sympy
from workbench.algebra.numbers.expansion import added, expand
from workbench.algebra.terms import ONE, ZERO
from workbench.errors import InputError
from workbench.notation.definitions import is_total
from workbench.notation.tree import (
    BigOperator,
    Binder,
    Call,
    Expectation,
    Node,
    Operation,
    Term,
    names,
    walk,
)
from workbench.probability.abstraction import Symbolic
from workbench.probability.folding import compact, folded
from workbench.probability.integrals import mean_over
from workbench.probability.laws import Law
from workbench.probability.model import Model, outside
from workbench.probability.moments import has_mean
from workbench.proof.kernel import Rejected, require

MOST_WORK = 1_000_000  # nodes, over all the cases that are looked at
MOST_CASES = 300  # that remain different to the end


def mean_under_laws(of: Term, model: Model) -> Term:
    """What has no named law stays inside an expectation, if it is independent of the rest."""
    whole, of = of, _written_out(of, model)
    laws = named_laws(of, model)
    rest: Any = tuple(each for each in model.sources(of) if each not in laws)
    require(laws or not rest, "No variable has a named distribution.")
    require(model.independent(*laws, Call("max", rest)), "They are not declared independent.")
    listed = {variable: law for variable, law in laws.items() if law.outcomes()}
    if len(listed) < len(laws) and of != folded(whole):
        # An integral would cancel a/a, and nothing has shown that a sum's terms have values.
        require(is_total(of), "A term may be undefined.")
    if rest or len(laws) - len(listed) > 1:
        # Only then could the order of the means matter.
        require(has_mean(whole, model), "The expectation is not known to exist.")
    parts: list[Term] = []
    with trying_sympy():
        for case, chance in _cases(of, listed, model):
            for variable in (each for each in laws if each not in listed):
                case = folded(mean_over(case, variable, laws[variable], model))
            parts += [Operation("*", chance, case)] * (case != ZERO)
        mean = added(parts)
        return Expectation(mean) if model.is_random(mean) else mean
    raise Rejected("The term is beyond the algebra.")


def named_laws(of: Term, model: Model) -> dict[Term, Law]:
    laws: dict[Any, Law | None] = {each: _law(each, model) for each in model.sources(of)}
    return {variable: law for variable, law in laws.items() if law}


def _law(source: Node, model: Model) -> Law | None:
    """A sum of coins counts as one variable."""
    if not isinstance(source, BigOperator):
        return model.law(source)
    law = model.law(source.body)
    if not (law and law.name == "Bernoulli" and source.operator == "sum" and source.low == ONE):
        return None
    if source.index in names(law.parameters[0]) or not model.independent_terms(source):
        return None
    model.require_range(source)
    return Law("Binomial", (source.high, *law.parameters))


def _written_out(of: Term, model: Model) -> Term:
    """With the terms of each sum listed, if its ends are numbers and the sum has no law to use."""
    laws = named_laws(of := folded(of), model)
    if len(laws) == len(model.sources(of)) and model.independent(*laws):
        return of

    def written(node: Node) -> Node | None:
        is_family = isinstance(node, Binder) and model.is_random(node)
        return expand(node, keeps_members=True) if is_family else None

    try:
        return folded(outside(of, written))
    except InputError as error:
        raise Rejected(str(error)) from None


def _cases(of: Term, laws: dict[Term, Law], model: Model) -> Sequence[tuple[Term, Term]]:
    """What the term becomes as these variables take their values, each with its probability.

    Cases that have become alike are merged, so ten dice need far fewer than 6^10 steps.
    """
    from sympy import Add, S

    algebra, work = Symbolic(model), 0
    cases = {compact(of): S.One}
    for variable, law in laws.items():
        outcomes = [(value, algebra.to(chance)) for value, chance in law.outcomes() or ()]
        work += len(outcomes) * sum(1 for case in cases for _ in walk(case))
        require(work <= MOST_WORK, "There are too many outcomes to list.")
        shares: dict[Term, list[Any]] = defaultdict(list)
        for case, weight in cases.items():
            for value, chance in outcomes:
                later = compact(case, {variable: value})
                shares[later] += [each * chance for each in Add.make_args(weight)]
        cases = {case: Add(*chances) for case, chances in shares.items()}
    require(len(cases) <= MOST_CASES, "There are too many outcomes to list.")
    return [(folded(case), algebra.back(weight)) for case, weight in cases.items()]
