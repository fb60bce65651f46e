"""New classes from old, where a size or the number of copies is a name."""

from collections.abc import Sequence
from string import ascii_letters
from typing import Any

from workbench.algebra.terms import ONE
from workbench.classes.combining import Combination, combined_formula
from workbench.classes.kinds import AnyClass, SizedClass
from workbench.classes.sizes import as_sized, clauses_of, sized_class
from workbench.errors import InputError
from workbench.notation.tree import (
    Binder,
    Formula,
    Indexed,
    Name,
    Quantifier,
    Term,
    names,
    rewrite,
    walk,
)

_RESERVED = "xyzeEIPTH"  # inputs, and letters that the notation may read in another way


def combine_sized(how: Combination, classes: Sequence[AnyClass], name: str) -> SizedClass:
    """Parts that use the same name for a size share it."""
    parts = _alike(classes)
    taken = {n for part in parts for n in (*part.inputs, *part.sizes, *_indices(part))}
    formulas, where = zip(*(_apart(part, taken) for part in parts), strict=True)
    clauses = [clause for own in where for clause in own]
    formula, *domain = combined_formula(how, formulas, Name(_fresh("j", taken)))
    sizes = list(dict.fromkeys(size for part in parts for size in part.sizes))
    return sized_class(name, formula, parts[0].inputs, [*clauses, *domain], sizes)


def k_fold(how: Combination, cls: AnyClass, k: Term, name: str) -> SizedClass:
    """Each parameter gains a first index, which numbers the copies."""
    (part,) = _alike([cls])
    sizes = list(dict.fromkeys([*part.sizes, *names(k)]))
    taken = {*part.inputs, *sizes, *_indices(part)}
    copy = _fresh("l", taken)
    formula, where = _apart(part, taken, Name(copy))
    shared = len(where) - len(part.parameter_domain)
    each = (Quantifier("all", clause, copy, ONE, k) for clause in where[shared:])
    whole = Quantifier("any" if how == "or" else "all", formula, copy, ONE, k)
    return sized_class(name, whole, part.inputs, [*where[:shared], *each], sizes)


def _alike(classes: Sequence[AnyClass]) -> list[SizedClass]:
    parts = list(map(as_sized, classes))
    for cls in (part for part in parts if part.formula is None):
        raise InputError(f"{cls.name} has no formula, so it combines only where sizes are numbers.")
    if len({(p.inputs, tuple(p.shapes[x] for x in p.inputs), p.input_domain) for p in parts}) > 1:
        raise InputError("The classes to combine must have the same inputs, with the same domain.")
    return parts


def _indices(cls: SizedClass) -> set[str]:
    assert cls.formula
    parts = (part for tree in (cls.formula, *cls.parameter_domain) for part in walk(tree))
    return {part.index for part in parts if isinstance(part, Binder)}


def _fresh(wanted: str, taken: set[str]) -> str:
    letters = (letter for letter in ascii_letters if letter not in _RESERVED)
    candidates = (wanted, *letters) if wanted.isalpha() else letters
    if (name := next((name for name in candidates if name not in taken), None)) is None:
        raise InputError("The combined class has more parameters than there are letters.")
    taken.add(name)
    return name


def _apart(cls: SizedClass, taken: set[str], *copy: Term) -> tuple[Formula, list[Formula]]:
    """The formula and clauses, with parameters that no other part or copy has."""
    assert cls.formula
    if clash := _indices(cls) & set(cls.parameters):
        raise InputError(f"{min(clash)} is both an index and a parameter of {cls.name}.")
    new = {name: _fresh(name, taken) for name in cls.parameters}

    def renamed(node: Any) -> Any:
        match node:
            case Name(name) if name in new:
                return Indexed(new[name], copy) if copy else Name(new[name])
            case Indexed(stem, indices) if stem in new:
                return Indexed(new[stem], (*copy, *indices))
        return node

    return rewrite(cls.formula, renamed), [rewrite(clause, renamed) for clause in clauses_of(cls)]
