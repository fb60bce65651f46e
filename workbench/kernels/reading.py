"""A kernel as it is typed."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from workbench.algebra.numbers.constants import whole
from workbench.algebra.terms import ONE, number
from workbench.classes.touching import with_products
from workbench.document.model import plain
from workbench.document.prose import listed
from workbench.errors import InputError
from workbench.inequalities.implication.facts import domain_facts
from workbench.inequalities.implication.meaning import conditions
from workbench.kernels import arbitrary
from workbench.kernels.space import (
    INPUTS,
    MOST_COORDINATES,
    Space,
    arbitrary_names,
    inputs_of,
    on_a_line,
    renamed,
)
from workbench.kernels.spelling import in_x_and_z, without_head
from workbench.notation import tree
from workbench.notation.indices import vector_domain, with_indices
from workbench.notation.parser import parse_formula, parse_term
from workbench.notation.printing import to_text
from workbench.notation.symbols import DOMAINS, symbols
from workbench.notation.tree import Comparison, Formula, Name, Node, Number, Term
from workbench.notation.values import catalogue_key
from workbench.notation.vectors import has_vectors, with_dots
from workbench.notation.words import shortened
from workbench.proof.kernel import Rejected

# Each with the values that it has unless others are given.
NAMED = {
    "linear": ("x·z", {}),
    "quadratic": ("(x·z + 1)^2", {}),
    "polynomial": ("(x·z + c)^degree", {"c": "1", "degree": "2"}),
    "gaussian": ("exp(-gamma*||x - z||^2)", {"gamma": "1"}),
    "laplace": ("exp(-gamma*||x - z||)", {"gamma": "1"}),
}
_SPELLINGS = {"poly": "polynomial", "rbf": "gaussian", "laplacian": "laplace"}


def definition(text: str) -> tuple[str, Mapping[str, str]]:
    """The formula, without any K(x, z) = before it, and its usual values."""
    key = catalogue_key(text).removesuffix("kernel")
    return NAMED.get(_SPELLINGS.get(key, key)) or (without_head(text), {})


def takes_value(text: str, name: str) -> bool:
    """Whether the kernel, named or typed, has this parameter."""
    formula = in_x_and_z(definition(text)[0], text)
    return name not in INPUTS and name in symbols(parse_term(formula))


def read_kernel(
    text: str, values: Mapping[str, str], where: Sequence[str] = ()
) -> tuple[Term, Space]:
    """`values` may give dim, and any of the parameters."""
    formula, usual = definition(text)
    values = {**usual, **values}
    typed = text if formula == without_head(text) else formula
    formula, *where = (in_x_and_z(each, typed) for each in (formula, *where))
    clauses = tree.conjuncts(*map(parse_formula, where))
    nodes: list[Any] = [parse_term(formula), *clauses]
    with_products(tree.Comparison(">=", nodes[0], ONE), None)  # refuses cx, which may be c*x
    term, *facts = with_indices(*nodes, stems=INPUTS)
    _require_inputs(term, text)
    typed_dim = values.pop("dim", None)
    if arbitrary_names(term):
        term, typed_dim = arbitrary.checked(term), "1"
        facts += arbitrary.known_facts(term)
    given = {name: _value(name, each, [term, *facts]) for name, each in values.items()}
    nodes = [tree.rewrite(tree.substitute(each, given), _without_ones) for each in (term, *facts)]
    dim = _dimension(typed_dim, nodes, given)
    if dim == ONE:
        nodes = [on_a_line(each) for each in _with_dots(nodes, lenient=True)]
    else:
        nodes = list(_with_dots([tree.rewrite(each, _as_norm) for each in nodes]))
    term, *facts = nodes
    space = _space(term, dim, facts)
    try:
        space.require_sense(term)
    except Rejected as fault:
        raise InputError(str(fault)) from None
    if space.size and space.size > 1:
        known = {*space.coordinates("x"), *space.coordinates("z"), *space.parameters(term)}
        for node in (term, *space.facts):
            if stray := set(symbols(space.written_out(node))) - known:
                raise InputError(f"There is no coordinate {min(stray)} when dim={space.size}.")
    return term, space


def _require_inputs(term: Term, text: str) -> None:
    others = [name for name in symbols(term) if name not in INPUTS]
    if others and inputs_of(term) != INPUTS:
        raise InputError(
            f"A kernel is written in x and z, as in (x·z + 1)^2, but {shortened(text)} uses "
            f"{plain(listed(symbols(term)))}. The kernels with names are {plain(listed(NAMED))}."
        )


def _value(name: str, text: str, nodes: Sequence[Node]) -> Term:
    if name in INPUTS or not any(name in symbols(each) for each in nodes):
        raise InputError(f"The kernel has no parameter {name}.")
    if symbols(value := parse_term(text)):
        raise InputError(f"{name}={shortened(text)} must be a number.")
    return value


def _dimension(typed: str | None, nodes: Sequence[Node], given: Collection[str]) -> Term:
    parts = [part for node in nodes for part in tree.walk(node)]
    stated = [found[2] for node in nodes[1:] if (found := vector_domain(node))]  # type: ignore[arg-type]
    if typed is not None:
        is_name = isinstance(dim := parse_term(typed), Name) and dim.name not in INPUTS
        dim = dim if is_name else number(whole(typed, "dim", 1, MOST_COORDINATES))
        if other := next((each for each in stated if each != dim), None):
            raise InputError(f"dim={typed} does not match the {to_text(other)} in --where.")
        return dim
    members = [part for part in parts if isinstance(part, tree.Indexed)]
    stated += [
        p.high
        for p in parts
        if isinstance(p, tree.Binder) and any(m in members for m in tree.walk(p))
    ]
    places = [each.indices[0].value for each in members if isinstance(each.indices[0], Number)]
    if stated or places:
        return stated[0] if stated else number(max(places))
    try:
        _with_dots(nodes)
    except InputError:
        if not any(map(has_vectors, nodes)):
            return ONE
    taken = {*given, *(name for node in nodes for name in symbols(node))}
    return Name(next((name for name in "dnN" if name not in taken), "dim"))


def _with_dots(nodes: Sequence[Node], lenient: bool = False) -> Sequence[Node]:
    """On a line, x may be written as a number or as a vector."""
    read = []
    for node in nodes:
        if lenient and not has_vectors(node):
            read.append(node)
            continue
        [dotted], vectors = with_dots([node], () if lenient else INPUTS)
        vectors |= set() if lenient else set(_bracketed_with_an_input(node))
        if others := sorted(vectors - INPUTS):
            raise InputError(
                f"Only x and z may be vectors in a kernel, and here {others[0]} is one."
            )
        read.append(dotted)
    return read


def _bracketed_with_an_input(node: Node) -> Iterator[str]:
    """The brackets in (a·x)(a·z) make a vector of a, though a·a·(x·z) has the same factors."""
    for part in tree.walk(node):
        match part:
            case tree.Operation("*", _, tree.Operation("*", Name(one), Name(other))):
                yield from {one, other} - INPUTS if {one, other} & INPUTS else ()


def _without_ones(node: Any) -> Node:
    """What gamma=1 leaves behind."""
    match node:
        case tree.Operation("*", Number(1), right):
            return right
        case tree.Operation("*", tree.Negative(Number(1)), right):
            return tree.Negative(right)
    return node


def _as_norm(node: Any) -> Node:
    """Many books write |x - z| for the length of a vector."""
    if isinstance(node, tree.Call) and node.function == "abs":
        parts = list(tree.walk(node.arguments[0]))
        is_linear = all(
            isinstance(p, Name | tree.Negative) or getattr(p, "operator", "") in ("+", "-")
            for p in parts
        )
        if is_linear and set(symbols(node)) <= INPUTS:
            return tree.Norm(node.arguments[0])
    return node


def _space(term: Term, dim: Term, clauses: Sequence[Formula]) -> Space:
    for clause in clauses:
        if inputs_of(clause) == INPUTS:
            raise InputError(
                f"{to_text(clause)} ties x to z. They range over one set, so say what x may be."
            )
    about_x, about_z = ({renamed(c, z="x") for c in clauses if v in inputs_of(c)} for v in "xz")
    if about_x and about_z and about_x != about_z:
        raise InputError("x and z range over one set, but --where says different things of them.")
    facts = [renamed(clause, z="x") for clause in clauses]
    needed = (each for each in conditions(term) if isinstance(each, Comparison) and symbols(each))
    facts += [each for each in needed if not inputs_of(each)]  # such as sigma != 0
    counts = set(symbols(dim))
    for name in Space(dim, tuple(facts)).parameters(term):
        if name in DOMAINS and name not in counts:
            counts |= {name} if DOMAINS[name].whole else set()
            facts += domain_facts(name, DOMAINS[name])
    if stray := [
        n for c in clauses for n in symbols(c) if n not in {*INPUTS, *symbols(term), *counts}
    ]:
        raise InputError(f"--where mentions {stray[0]}, which is not in the kernel.")
    return Space(dim, tuple(dict.fromkeys(facts)), frozenset(counts))
