"""Formulas with a fresh name for each atom, so that they are about real numbers alone.

An atom is a P(..), E(..) or Var(..), an indexed name, a value of a declared function, or a big
operator that holds one of those or a random variable. A plain random variable keeps its name:
algebra holds at every outcome.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from workbench.algebra.terms import ONE
from workbench.inequalities.implication.facts import canonical
from workbench.notation.symbols import REAL
from workbench.notation.tree import (
    Binder,
    Comparison,
    Connective,
    Formula,
    Indexed,
    N,
    Name,
    Node,
    Not,
    Probability,
    Quantifier,
    Random,
    Term,
    Variance,
    conjuncts,
    indicator,
    names,
    substitute,
    walk,
)
from workbench.probability.forms import formula
from workbench.probability.model import Model, outside
from workbench.proof.holds import Given
from workbench.proof.kernel import require

PREFIX = "zeta"


def is_atom(node: Node, model: Model) -> bool:
    if isinstance(node, Binder):
        parts = (part for part in walk(node) if not isinstance(part, Binder))
        return any(is_atom(part, model) or model.declaration(part) for part in parts)
    return isinstance(node, Random | Indexed) or model.is_unknown_call(node)


def is_defined(node: Node) -> Formula:
    """A formula that holds wherever this has a value."""
    if isinstance(node, Term):
        return Comparison("==", node, node)
    return Connective("or", (node, Not(node)))


def atoms(model: Model, *nodes: Node) -> list[Term]:
    found = Abstraction(model)
    for node in nodes:
        found.hide(node)
    return list(found.atoms.values())


@dataclass
class Abstraction:
    model: Model
    atoms: dict[str, Term] = field(default_factory=dict)
    _names: dict[Node, str] = field(default_factory=dict)

    def hide(self, node: N) -> N:
        taken = (*names(node), *self.model.given.whole)
        is_free = not any(name.startswith(PREFIX) for name in taken)
        require(is_free, f'A name cannot start with "{PREFIX}".')
        return outside(node, self._name)

    def reveal(self, node: N) -> N:
        return substitute(node, self.atoms)

    def _name(self, node: Any) -> Node | None:
        if not is_atom(node, self.model):
            return None
        atom = indicator(node) if isinstance(node, Quantifier) else node
        name = self._names.setdefault(canonical(atom), f"{PREFIX}{len(self._names) + 1}")
        self.atoms.setdefault(name, atom)
        return Comparison("==", Name(name), ONE) if isinstance(node, Quantifier) else Name(name)

    def question(self, goal: Formula, premises: Sequence[Formula]) -> tuple[Formula, Given]:
        """The goal, and all that may be assumed in proving it."""
        hidden = self.hide(goal)
        facts = conjuncts(*premises, *self.model.facts_about(goal, *premises))
        known = [self.hide(fact) for fact in facts]
        for name, atom in self.atoms.items():
            if isinstance(atom, Probability):
                known += conjuncts(formula("0 <= p <= 1", p=Name(name)))
            elif isinstance(atom, Variance):
                known.append(formula("v >= 0", v=Name(name)))
        whole = self.model.given.whole | self.model.indices
        return hidden, Given().adding(*known, whole=whole)


@dataclass
class Symbolic(Abstraction):
    """To sympy and back, with a real symbol for each name, each atom and each opaque part."""

    def is_opaque(self, node: Node) -> bool:
        return False

    def to(self, node: Node) -> Any:
        def wrapped(part: Any) -> Node | None:
            return Indexed("#", (part,)) if self.is_opaque(part) else None

        return self.plain(outside(node, wrapped))

    def plain(self, node: Node) -> Any:
        from workbench.notation.symbolic import to_sympy

        hidden = self.hide(node)
        return to_sympy(hidden, dict.fromkeys(names(hidden), REAL))

    def back(self, expression: Any) -> Term:
        from workbench.notation.symbolic import from_sympy

        return outside(self.reveal(from_sympy(expression)), _unwrapped)


def _unwrapped(node: Node) -> Node | None:
    return node.indices[0] if isinstance(node, Indexed) and node.stem == "#" else None
