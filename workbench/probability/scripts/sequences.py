"""The claims of a proof that has no random variables: about numbers, and about sequences."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, combinations, filterfalse, product
from typing import Any

from workbench.algebra.terms import ONE, ZERO, add, depends, subtract
from workbench.deadline import Deadline
from workbench.inequalities.implication.facts import plain_bound, within
from workbench.inequalities.implication.prover import Effort, follows
from workbench.inequalities.proving.deciding import find_proof
from workbench.inequalities.proving.rules.checks import Premise
from workbench.inequalities.proving.rules.logic import (
    Algebra,
    Cases,
    Induction,
    Instance,
    Substitution,
    at_next,
    is_about_first,
)
from workbench.inequalities.proving.rules.sums import Split
from workbench.inequalities.proving.search import library
from workbench.inequalities.proving.search.counterexamples import counterexample
from workbench.inequalities.proving.search.engine import Engine, outer_parts
from workbench.inequalities.proving.search.tactics import BY_HAND
from workbench.notation.indices import families, free_subscripts, is_indexed
from workbench.notation.symbols import symbols
from workbench.notation.tree import (
    BigOperator,
    Comparison,
    Formula,
    Indexed,
    Name,
    Node,
    Operation,
    Quantifier,
    Term,
    children,
    names,
    negation,
    rewrite,
    substitute,
    walk,
)
from workbench.probability.scripts.rules import AtIndex, ForEach, FromLines
from workbench.proof.holds import Given
from workbench.proof.kernel import Proof, Rejected


def prove_plain(
    goal: Formula, given: Given, lines: Sequence[Premise], deadline: Deadline, inducts: bool = False
) -> Premise | None:
    """The facts must be conjuncts. `inducts` has induction tried first."""
    known = given.adding(*(line.conclusion.formula for line in lines))
    first = _by_induction(goal, known, deadline) if inducts else ()
    proof = next(chain(first, _proofs(goal, known, deadline)), None)
    if proof is None or given.includes(proof.conclusion.given):
        return proof
    used = (line for line in lines if line.conclusion.formula in proof.conclusion.given.facts)
    return Proof(FromLines(given, tuple(used), proof), deadline)


def _proofs(goal: Formula, given: Given, deadline: Deadline) -> Iterator[Premise]:
    if isinstance(goal, Quantifier) and goal.operator == "all":
        yield from _for_each(goal, given, deadline)
        yield from _inductions(goal, given, deadline)
        return
    for links in _links(goal, given):
        yield from _by_algebra(goal, Given(links, given.whole), deadline)
    own, *wider = _selections(goal, given)
    yield from _from_library(goal, own, deadline)
    if families(goal):
        yield from _at_indices(goal, given, deadline)
    yield from _by_algebra(goal, given, deadline, Effort.GLANCE)
    if not families(goal) and counterexample(goal, own, deadline, earnest=False) is None:
        yield from filter(None, [find_proof(goal, own, deadline)])
    for facts in (own, *wider):
        yield from _by_algebra(goal, facts, deadline)
    yield from _inductions(goal, given, deadline)
    for facts in own, given:
        yield from filter(None, [find_proof(goal, facts, deadline)])


def _links(goal: Formula, given: Given) -> Iterator[tuple[Formula, ...]]:
    """Each two facts that lead from one side of the goal to the other."""
    comparisons = [fact for fact in given.facts if isinstance(fact, Comparison)]
    for one, other in combinations(comparisons, 2) if isinstance(goal, Comparison) else ():
        if {one.left, one.right} ^ {other.left, other.right} == set(children(goal)):
            yield one, other


def _at_indices(goal: Formula, given: Given, deadline: Deadline) -> Iterator[Premise]:
    """By algebra, from what the facts about every index say of the members in the goal.

    A recurrence brings in earlier members, so a second round asks what is known of those.
    """
    found: dict[Formula, Premise] = {}
    single = [fact for fact in given.facts if not isinstance(fact, Quantifier)]
    tried = set()
    for _ in range(2):
        members = [x for formula in (goal, *found) for x in walk(formula) if isinstance(x, Indexed)]
        for fact in (fact for fact in given.facts if isinstance(fact, Quantifier)):
            for places in (p for p in _places(fact, members) if (fact, p) not in tried):
                tried.add((fact, places))
                with suppress(Rejected):
                    instance = Proof(AtIndex(fact, places, given), deadline)
                    found[instance.conclusion.formula] = instance
        for facts in _selections(goal, Given((*single, *found), given.whole)):
            for proof in _by_algebra(goal, facts, deadline):
                used = tuple(found[fact] for fact in facts.facts if fact in found)
                yield Proof(FromLines(given, used, proof), deadline)


def _places(fact: Formula, members: Sequence[Indexed]) -> Iterator[tuple[Term, ...]]:
    """The indices at which the fact speaks of one of these members; if of none, its own letters."""
    letters = []
    while isinstance(fact, Quantifier):
        letters.append(Name(fact.index))
        fact = fact.body
    patterns = [part for part in walk(fact) if isinstance(part, Indexed)]
    yield from [tuple(letters)] * (not patterns)
    for pattern, member in product(patterns, members):
        at = dict(zip(pattern.indices, member.indices, strict=False))
        if pattern.stem == member.stem and set(letters) <= set(at):
            yield tuple(add(at[letter], ZERO) for letter in letters)


def _selections(goal: Formula, given: Given) -> list[Given]:
    """Provers are quickest with few facts. First come those about the goal's own quantities, then
    those that bring in one more, the latest first, and then all of them."""
    ours = _quantities(goal)
    extras = {fact: _quantities(fact) - ours for fact in given.facts}
    single = (extra for fact, extra in reversed(extras.items()) if not plain_bound(fact))
    choices = [set(), *(extra for extra in single if len(extra) == 1)]
    selections = [tuple(f for f in given.facts if extras[f] <= choice) for choice in choices]
    plain = tuple(fact for fact in given.facts if not isinstance(fact, Quantifier))
    return [Given(facts, given.whole) for facts in dict.fromkeys([*selections, plain, given.facts])]


def _quantities(node: Node) -> set[Node]:
    """Its letters, its members of families, and its sums."""
    if isinstance(node, Name):
        return {node} if symbols(node) else set()
    if isinstance(node, Quantifier):
        return {node}
    inner = {each for child in children(node) for each in _quantities(child)}
    if isinstance(node, BigOperator):
        return {node, *(Name(name) for name in symbols(node) if name not in families(node))}
    return inner | {node} if isinstance(node, Indexed) else inner


def _from_library(goal: Formula, given: Given, deadline: Deadline) -> Iterator[Premise]:
    for key, result in library.LIBRARY.items():
        values: dict[str, Term] = {}
        if library.matched(result.claim, goal, values):
            general = library.proved(key, Engine(BY_HAND, deadline, library.STEPS))
            with suppress(Rejected):
                instance = Proof(Instance(general, tuple(values.items()), given), deadline)
                yield Proof(Algebra(goal, given, (instance,)), deadline)


def _by_algebra(
    goal: Formula, given: Given, deadline: Deadline, effort: Effort = Effort.ALGEBRA
) -> Iterator[Premise]:
    if follows(goal, given, deadline, effort=effort):
        yield Proof(Algebra(goal, given), deadline)


def _for_each(goal: Quantifier, given: Given, deadline: Deadline) -> Iterator[Premise]:
    inner, body = within(given, goal, goal.body)
    [index] = inner.whole - given.whole
    proofs = _proofs(body, inner, deadline)
    if families(body) and not isinstance(body, Quantifier):
        apart = _first_apart(body, index, goal.low, inner, deadline)
        known = _from_library(body, inner, deadline)
        proofs = chain(known, _at_indices(body, inner, deadline), apart)
    yield from (Proof(ForEach(goal, given, proof), deadline) for proof in proofs)


def _first_apart(
    body: Formula, index: str, low: Term, given: Given, deadline: Deadline
) -> Iterator[Premise]:
    """A recurrence often says nothing of the first index, which is then a case of its own."""
    is_later = Comparison(">=", Name(index), add(low, ONE))
    for start in _at_indices(substitute(body, {index: low}), given, deadline):
        first = Substitution(body, given.adding(negation(is_later)), index, low, start)
        for later in _at_indices(body, given.adding(is_later), deadline):
            yield Proof(Cases(is_later, given, later, Proof(first, deadline)), deadline)
        return


def _sequences(formula: Formula) -> set[object]:
    """Its families and its sums."""
    return {*families(formula), *(part for part in walk(formula) if isinstance(part, BigOperator))}


def _by_induction(goal: Formula, given: Given, deadline: Deadline) -> Iterator[Premise]:
    """Where induction is asked for, a recurrence is restated to suit it if need be."""
    yield from _inductions(goal, given, deadline)
    for name in sorted(free_subscripts(goal)):
        restated = (_up_to(fact, name) for fact in given.facts if not is_about_first(fact, name))
        found = (next(_for_each(each, given, deadline), None) for each in restated if each)
        if lines := tuple(filter(None, found)):
            others = (f for f in given.facts if not _up_to(f, name) or is_about_first(f, name))
            known = Given(tuple(others), given.whole).adding(*(p.conclusion.formula for p in lines))
            for proof in _inductions(goal, known, deadline):
                yield Proof(FromLines(given, lines, proof), deadline)


def _up_to(fact: Formula, name: str) -> Quantifier | None:
    """A fact about W_(t + 1) for each t, as one about W_t for t up to `name`."""
    if not isinstance(fact, Quantifier) or fact.operator != "all" or not families(fact):
        return None
    index = Name(fact.index)
    places = {i for part in walk(fact) if isinstance(part, Indexed) for i in part.indices}
    shift = ONE if Operation("+", index, ONE) in places else ZERO

    def shifted(node: Any) -> Any:
        if not isinstance(node, Indexed):
            return node
        return replace(node, indices=tuple(add(each, ZERO) for each in node.indices))

    body = rewrite(substitute(fact.body, {fact.index: subtract(index, shift)}), shifted)
    return Quantifier("all", body, fact.index, add(fact.low, shift), Name(name))


def _inductions(goal: Formula, given: Given, deadline: Deadline) -> Iterator[Premise]:
    """On each letter that counts the steps of a recurrence, first with the goal's own facts."""
    own = tuple(fact for fact in given.facts if _sequences(fact) <= _sequences(goal))
    choices = product(names(goal), dict.fromkeys([own, given.facts]), (ZERO, ONE))
    for name, known, start in choices:
        recurrences = [fact for fact in known if is_about_first(fact, name)]
        if not any(map(families, recurrences)):
            continue
        is_started = Comparison(">=", Name(name), start)
        constant = (fact for fact in known if not depends(fact, name))
        wider = Given((*constant, *recurrences, is_started), given.whole)
        later = (at_next(fact, name) for fact in (*recurrences, is_started))
        with suppress(Rejected):
            started = _step(
                is_started, Given(tuple(filterfalse(is_indexed, known)), given.whole), deadline
            )
            first = _step(substitute(goal, {name: start}), wider, deadline)
            step = wider.adding(goal, *later)
            growing = (p for p in outer_parts(goal) if getattr(p, "high", None) == Name(name))
            totals = (p for p in growing if p.operator in ("sum", "prod"))
            splits = (Proof(Split(at_next(p, name), p.high, step), deadline) for p in totals)
            rest = _step(at_next(goal, name), step, deadline, *splits)
            proof = Proof(Induction(goal, wider, name, start, first, rest), deadline)
            yield Proof(FromLines(given, (started,), proof), deadline)


def _step(claim: Formula, given: Given, deadline: Deadline, *using: Premise) -> Premise:
    """Raises Rejected unless it follows by algebra."""
    each = isinstance(claim, Quantifier) and next(_for_each(claim, given, deadline), None)
    return each or Proof(Algebra(claim, given, using), deadline)
