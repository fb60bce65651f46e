"""Values for a class's inputs or parameters, as formulas in the sizes and in other letters."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from workbench.capacity.sizes.facts import requirements
from workbench.capacity.sizes.ranges import equal
from workbench.classes.kinds import AnyClass, SizedClass
from workbench.classes.wording import formula
from workbench.document.model import Text
from workbench.document.prose import listed
from workbench.notation.indices import families, substitute_family
from workbench.notation.parser import parse_term
from workbench.notation.tree import Formula, Indexed, N, Name, Term, names, substitute
from workbench.proof.kernel import require


@dataclass(frozen=True)
class Definition:
    """The value of a name, or of each member of a family, such as w_i = y_i."""

    stem: str
    indices: tuple[str, ...]
    value: Term

    def at(self, *indices: Term) -> Term:
        return substitute(self.value, dict(zip(self.indices, indices, strict=True)))

    def into(self, node: Any) -> Any:
        """The tree with this value in place of the name."""
        if self.indices:
            return substitute_family(node, self.stem, self.at)
        return substitute(node, {self.stem: self.value})

    @property
    def equation(self) -> Formula:
        own = (
            Indexed(self.stem, tuple(map(Name, self.indices))) if self.indices else Name(self.stem)
        )
        return equal(own, self.value)


Definitions = tuple[Definition, ...]


def filled(node: N, *definitions: Definition) -> N:
    for each in definitions:
        node = each.into(node)
    return node


def at(recipe: Definitions, letter: str, value: Term) -> Definitions:
    return tuple(replace(x, value=substitute(x.value, {letter: value})) for x in recipe)


def written(recipe: Definitions) -> Text:
    return listed(formula(each.equation) for each in recipe)


def read_recipe(text: str) -> Definitions:
    """From "a = s; b = 1", or "x_i = 0"."""
    sides = (each.split(" = ") for each in text.split("; "))
    return tuple(Definition(x[0], tuple(x[2:]), parse_term(value)) for x, value in sides)


def require_recipe(
    cls: SizedClass, recipe: Definitions, stems: Sequence[str], *usable: str
) -> None:
    """Each stem has one value. It is always defined, and uses only the sizes and `usable`."""
    require(sorted(each.stem for each in recipe) == sorted(stems), "A value is missing.")
    for each in recipe:
        own = {*each.indices} - {*cls.sizes, *cls.shapes, *usable}
        require(set(names(each.value)) <= {*cls.sizes, *usable, *own}, "A value uses a stray name.")
        require(set(families(each.value)) <= {*usable}, "A value uses a stray family.")
        require(len(own) == len(each.indices) == len(cls.shapes[each.stem]), "An index is wrong.")
        require(not any(requirements(each.value)), "A value may be undefined.")


def names_in(cls: AnyClass) -> tuple[str, ...]:
    return *cls.inputs, *getattr(cls, "parameters", ()), *getattr(cls, "sizes", ()), "e", "pi"


def spare_letters(cls: AnyClass, candidates: Iterable[str]) -> list[str]:
    return [name for name in candidates if name not in names_in(cls)]


def require_letter(cls: AnyClass, letter: str) -> Name:
    require(letter.isidentifier() and letter not in names_in(cls), "A letter is taken.")
    return Name(letter)
