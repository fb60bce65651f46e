"""Subscripts as indices.

d_VC and x_j are plain names until something makes the subscript an index: a big operator over j,
or another member of the same family, such as x_i. Then x_1 is a member of that family too.
"""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from workbench.notation.tree import (
    ONE,
    Binder,
    Comparison,
    Connective,
    Formula,
    Indexed,
    InSet,
    N,
    Name,
    Node,
    Number,
    Quantifier,
    Term,
    children,
    fresh_index,
    letters,
    map_children,
    names,
    walk,
    with_index,
)


def with_indices(
    *nodes: N, indices: Collection[str] = (), stems: Collection[str] = ()
) -> tuple[N, ...]:
    """Trees that belong together, such as a formula and its --where, read in the same way.

    `indices` are free names that serve as indices, and `stems` are known to be families.
    """
    if not (indices or stems or any(map(is_indexed, nodes))):
        return nodes
    nodes = tuple(_resolved(node, frozenset(indices), frozenset()) for node in nodes)
    known = frozenset({*stems, *families(*nodes)})
    return tuple(_resolved(node, frozenset(indices), known) for node in nodes)


def families(*nodes: Node) -> dict[str, int]:
    """Each stem, with the number of its indices."""
    members = (part for node in nodes for part in walk(node) if isinstance(part, Indexed))
    return {member.stem: len(member.indices) for member in members}


def free_subscripts(node: Node) -> set[str]:
    """The letters in its subscripts that no big operator binds."""
    if isinstance(node, Indexed):
        return {name for index in node.indices for name in names(index)}
    found = {name for child in children(node) for name in free_subscripts(child)}
    return found - {node.index} if isinstance(node, Binder) else found


def member_name(stem: str, places: Sequence[int]) -> str:
    """The plain name of one member: x1 for x_1, and w1_2 for w_(1, 2)."""
    return stem + "_" * stem[-1].isdigit() + "_".join(map(str, places))


def family_of(name: str) -> str:
    """x for x1 and for x_i."""
    return re.split("[_0-9]", name)[0]


def real_vector(stem: str, length: Term) -> Formula:
    """x in R^d, which gives x its length and restricts nothing."""
    index = fresh_index({stem, *letters(length)})
    member = Indexed(stem, (Name(index),))
    return Quantifier("all", Comparison("==", member, member), index, ONE, length)


def substitute_family(node: N, stem: str, member: Callable[..., Term]) -> N:
    """The tree with `member(i)` in place of each a_i, whatever the index i is."""
    if isinstance(node, Binder) and (count := families(node.body).get(stem)):
        mentioned = letters(member(*[ONE] * count))
        if node.index in mentioned:
            node = with_index(node, fresh_index(mentioned | letters(node.body)))  # type: ignore[type-var]
    node = map_children(node, lambda child: substitute_family(child, stem, member))
    if isinstance(node, Indexed) and node.stem == stem:
        return member(*node.indices)  # type: ignore[return-value]
    return node


def vector_domain(clause: Formula) -> tuple[str, Formula, Term] | None:
    """x, what each x_i must meet, and n, if the clause is x in {0,1}^n, [0,1]^n or R^n."""
    if not isinstance(clause, Quantifier) or clause.operator != "all":
        return None
    ends: tuple[Term, ...]
    match clause.body:
        case InSet(member, values):
            ends = values
        case Connective("and", (Comparison("<=", low, member), Comparison("<=", same, high))) if (
            member == same
        ):
            ends = low, high
        case Comparison("==", member, same) if member == same:
            ends = ()
        case _:
            return None
    is_member = isinstance(member, Indexed) and member.indices == (Name(clause.index),)
    if not is_member or clause.low != ONE:
        return None
    if any(clause.index in names(end) for end in ends):
        return None
    return member.stem, clause.body, clause.high  # type: ignore[union-attr]


def is_indexed(node: Node) -> bool:
    return any(isinstance(part, Binder | Indexed) for part in walk(node))


def _resolved(node: Any, indices: frozenset[str], stems: frozenset[str]) -> Any:
    if isinstance(node, Name):
        return node if node.name in indices else _member(node.name, indices, stems) or node
    if isinstance(node, Binder):
        low, high = (_resolved(end, indices, stems) for end in (node.low, node.high))
        body = _resolved(node.body, indices | {node.index}, stems)
        return replace(node, body=body, low=low, high=high)
    return map_children(node, lambda child: _resolved(child, indices, stems))


def _member(name: str, indices: frozenset[str], stems: frozenset[str]) -> Indexed | None:
    words = re.sub("^([A-Za-z]+)([0-9]+)", r"\1_\2", name).split("_")
    for cut in range(1, len(words)):
        stem, subscripts = "_".join(words[:cut]), words[cut:]
        if len(subscripts) == 1 and subscripts[0] not in indices and set(subscripts[0]) <= indices:
            subscripts = list(subscripts[0])  # w_ij
        is_index = [word in indices or word.isdigit() or len(word) == 1 for word in subscripts]
        if all(is_index) and (stem in stems or indices & set(subscripts)):
            parts = (
                Number(Fraction(word)) if word.isdigit() else Name(word) for word in subscripts
            )
            return Indexed(stem, tuple(parts))
    return None
