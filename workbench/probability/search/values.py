"""Equations for a P, an E or a Var: by the facts, linearity, independence and the named laws."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from workbench.algebra.boundary import trying_sympy
from workbench.algebra.terms import ONE, ZERO, factors, product, summands, swapped
from workbench.notation.symbols import symbols
from workbench.notation.tree import (
    BigOperator,
    Call,
    Comparison,
    Expectation,
    Indexed,
    Number,
    Operation,
    Piecewise,
    Probability,
    Random,
    Term,
    Variance,
    indicator,
    names,
    rewrite,
    walk,
)
from workbench.probability.abstraction import atoms
from workbench.probability.averaging import mean_under_laws
from workbench.probability.forms import term
from workbench.probability.rules.expectation import ByLaw, Identical, integrand
from workbench.probability.rules.independence import Independence
from workbench.probability.rules.logic import Line
from workbench.probability.rules.operators import AddUp, MultiplyUp, summed
from workbench.probability.search.steps import Search, Sketch, claim, put_in
from workbench.proof.kernel import Rejected

LONGEST_FORMULA = 1_000  # nodes. A longer value with letters in it would help nobody
Parts = list[tuple[Term, Term]]  # each a constant, and the random term that it multiplies


def value(search: Search, of: Term) -> Line | None:
    """`of` equals something simpler, if anything is known of the means in it."""
    lines = list(filter(None, (atom_value(search, atom) for atom in search.means(of))))
    if not lines or claim(lines[0]).left == of:
        return next(iter(lines), None)
    return search.algebra(Comparison("==", of, search.tidy(put_in(of, lines))), *lines)


def valued(search: Search, of: Term) -> Term:
    line = value(search, of)
    return claim(line).right if line else of


def atom_value(search: Search, atom: Term) -> Line | None:
    key = "value", atom
    if key not in search.memory:
        search.memory[key] = None  # An equation that leads back here is not followed again.
        if first := next(filter(None, _equations(search, atom)), None):
            rest = value(search, claim(first).right)
            whole = rest and search.algebra(Comparison("==", atom, claim(rest).right), first, rest)
            search.memory[key] = whole or first
    return search.memory[key]


def _equations(search: Search, atom: Term) -> Iterator[Line | None]:
    model = search.model
    for fact, line in search.lines_about(atom):
        if fact.relation == "==" and not search.means(fact.right):
            yield line
    if isinstance(atom, BigOperator):
        yield _of_operator(search, atom)
    if not isinstance(atom, Random):
        return
    if all(map(model.law, model.members(integrand(atom)))):
        yield by_law(search, atom)
    yield search.apply(Independence, model, atom)
    yield _by_linearity(search, atom)
    yield from _by_plainer_event(search, atom)
    match atom:
        case Expectation(Operation("^", base, Number(power))) if power == 2:
            if not _is_spoken_of(search, atom):
                identity = variance_identity(search, base)
                right = term("v + m^2", v=Variance(base), m=Expectation(base))
                yield search.algebra(Comparison("==", atom, right), identity)
        case Variance(base) if _is_spoken_of(search, Expectation(term("t^2", t=base))):
            yield variance_identity(search, base)
    yield from _by_copy(search, atom)


def _is_spoken_of(search: Search, atom: Term) -> bool:
    return atom in atoms(search.model, *search.model.facts_about(atom))


def variance_identity(search: Search, base: Term) -> Line | None:
    mean, square = Expectation(base), Expectation(term("t^2", t=base))
    pointwise = Comparison(
        "==", integrand(Variance(base)), term("t^2 - 2*m*t + m^2", t=base, m=mean)
    )
    right = term("s - 2*m*m + m^2", s=square, m=mean)
    line = search.expectations(search.algebra(pointwise), Variance(base), right)
    return search.algebra(Comparison("==", Variance(base), term("s - m^2", s=square, m=mean)), line)


def by_law(search: Search, atom: Term) -> Line | None:
    try:
        exact = mean_under_laws(integrand(atom), search.model)
    except Rejected:
        return None
    if symbols(exact) and sum(1 for _ in walk(exact)) > LONGEST_FORMULA:
        return None
    simpler = search.algebra(Comparison("==", exact, search.tidy(_settled(search, exact))))
    return search.apply(ByLaw, atom, search.defined(integrand(atom)), simpler)


def _settled(search: Search, of: Term) -> Term:
    """Without the arguments of max and min that the facts rule out."""

    def settled(node: Any) -> Any:
        if not isinstance(node, Call) or node.function not in ("max", "min"):
            return node
        kept = list(node.arguments)
        for each in node.arguments:
            others = [other for other in kept if other is not each]
            relation: Any = "<=" if node.function == "max" else ">="
            if any(search.algebra(Comparison(relation, each, other)) for other in others):
                kept = others
        return replace(node, arguments=tuple(kept)) if kept[1:] else kept[0]

    return of if isinstance(of, Random) else rewrite(of, settled)


def linear(search: Search, of: Term) -> tuple[Term, Term, Term] | None:
    """c, X and d, if the term is c*X + d with only X random."""
    parts = {part: constant for constant, part in random_parts(search, of)}
    rest = parts.pop(ONE, ZERO)
    return next(((c, x, rest) for x, c in parts.items()), None) if len(parts) == 1 else None


def _by_plainer_event(search: Search, chance: Term) -> Iterator[Line | None]:
    """2*X + 1 > t is X > (t - 1)/2, whose probability a named law may give."""
    event = chance.event if isinstance(chance, Probability) else None
    if not isinstance(event, Comparison):
        return
    shape = linear(search, Operation("-", event.left, event.right))
    if shape and shape[1] != event.left:
        c, x, d = shape
        for relation in event.relation, swapped(event).relation:
            other = Probability(Comparison(relation, x, search.tidy(term("-d/c", d=d, c=c))))
            if by_law(search, other):
                yield search.lifted(Comparison("==", chance, other), chance, other)


def _by_copy(search: Search, atom: Term) -> Iterator[Line | None]:
    """Copies are all expressed by the first of them, unless the facts speak of another."""
    for member in search.model.members(integrand(atom))[:1]:
        declared = search.model.declaration(member)
        assert declared
        spoken = (
            p for fact in search.model.given.facts for p in walk(fact) if p in declared.members
        )
        first = next(spoken, declared.members[0])
        if isinstance(first, Indexed):
            first = replace(first, indices=(ONE,) * len(first.indices))
        if first != member:
            yield search.apply(Identical, search.model, atom, first)


def random_parts(search: Search, of: Term) -> Parts:
    """The term multiplied out. The constant part multiplies 1."""
    import sympy

    algebra = Sketch(search.model)
    parts: dict[Any, Any] = {}
    with trying_sympy():
        expanded = sympy.expand(algebra.to(of))
        random = [s for s in expanded.free_symbols if search.model.is_random(algebra.back(s))]
        for part in sympy.Add.make_args(expanded):
            constant, rest = part.as_independent(*random, as_Add=False)
            parts[rest] = parts.get(rest, 0) + constant
        return [(algebra.back(sympy.factor(c)), algebra.back(rest)) for rest, c in parts.items()]
    return [(ONE, of)]


def combination(parts: Parts) -> Term:
    """The constants stay apart from the terms, as a linear rule needs them."""
    signed = [(sign, c, t) for constant, t in parts for sign, c in _signed(constant)]
    signed.sort(key=lambda part: -part[0])
    result: Term = ZERO
    for place, (sign, c, t) in enumerate(signed):
        piece = c if t == ONE else t if c == ONE else Operation("*", c, t)
        is_first = place == 0 and sign > 0
        result = piece if is_first else Operation("+" if sign > 0 else "-", result, piece)
    return result


def _signed(constant: Term) -> list[tuple[int, Term]]:
    parts = summands(constant)
    return parts if len(parts) <= 1 else [(1, constant)]


def mean_of(of: Term) -> Term:
    if isinstance(of, Piecewise) and of == indicator(of.test):
        return Probability(of.test)
    return ONE if of == ONE else Expectation(of)


def _by_linearity(search: Search, atom: Term) -> Line | None:
    if isinstance(atom, Probability):
        return None
    of = integrand(atom)
    parts = random_parts(search, of)
    if isinstance(atom, Variance) and random_parts(search, atom.operand) == [(ONE, atom.operand)]:
        return None
    if parts != [(ONE, of)]:
        pointwise = search.algebra(Comparison("==", of, combination(parts)))
        return search.expectations(
            pointwise, atom, combination([(c, mean_of(t)) for c, t in parts])
        )
    if isinstance(of, BigOperator) and of.operator == "sum":
        return search.expectations(search.defined(of), atom, replace(of, body=mean_of(of.body)))
    return (
        search.expectations(search.defined(of), atom, mean_of(of)) if mean_of(of) != atom else None
    )


def _of_operator(search: Search, atom: BigOperator) -> Line | None:
    each = value(search, atom.body)
    if each is None and atom.operator == "sum" and atom.index not in names(atom.body):
        each = search.defined(atom.body)
    return each and over_family(search, atom, each)


def over_family(search: Search, family: BigOperator, each: Line) -> Line | None:
    """The sum or the product of a line about one of its terms."""
    if family.operator == "sum":
        return add_up(search, family, each)
    smaller = claim(each).right if ">" in claim(each).relation else family.body
    sign = Comparison("<=", ZERO, smaller)
    signed = search.algebra(sign) or search.algebra(sign, each) or search.lifted(sign, smaller)
    return search.apply(MultiplyUp, each, signed, family)


def add_up(search: Search, family: BigOperator, each: Line) -> Line | None:
    """Constants are taken out of the sum, so that equal sums look alike."""
    parts: Parts = []
    for sign, part in summands(claim(each).right):
        number, powers = factors(part)
        varying = [power for power in powers if family.index in names(power[0])]
        fixed = product(sign * number, [power for power in powers if power not in varying])
        parts.append((fixed, product(1, varying)) if varying else (ONE, fixed))
    line = search.algebra(replace(claim(each), right=combination(parts)), each)
    images = [(c, summed(t, family)) for c, t in parts]
    if any(t == ONE for _, t in parts) or not parts:
        return search.apply(AddUp, each, family, summed(claim(each).right, family))
    return search.apply(AddUp, line, family, combination(images))


def sum_in_parts(search: Search, total: BigOperator) -> Line | None:
    """A sum of numbers, with each letter that does not vary taken outside."""
    import sympy

    algebra = Sketch(search.model)
    with trying_sympy():
        expanded = sympy.expand(algebra.to(total.body))
        fixed = [s for s in expanded.free_symbols if total.index not in names(algebra.back(s))]
        parts = sympy.collect(expanded, sorted(fixed, key=str), sympy.factor)
        each = search.algebra(Comparison("==", total.body, algebra.back(parts)))
        return each and add_up(search, total, each)
    return None
