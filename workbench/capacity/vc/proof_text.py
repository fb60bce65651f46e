"""A user's construction, read from a few lines of text. docs/every-size.md gives the format."""

import re
from typing import Any

from workbench.algebra.numbers.constants import constant
from workbench.capacity.sizes.definitions import Definition
from workbench.capacity.sizes.ranges import ONE, Range, equal
from workbench.capacity.vc.rules.sized.construction import Construction
from workbench.classes.kinds import SizedClass
from workbench.errors import InputError, in_context
from workbench.notation import tree
from workbench.notation.indices import substitute_family, with_indices
from workbench.notation.parser import parse_formula, parse_term
from workbench.notation.tree import Indexed, InRange, InSet, Name, Term
from workbench.proof.kernel import Rejected

MOST_LINES = 100
OPENING = re.compile(r"(?i)^(for( each| all| every)?\b|points?\s*:|labels?\s*:)\s*|\s*:$")
UNSHATTERED = re.compile(r"(?i)\b(not|cannot|can't|isn't|aren't)( be)? shatter|^upper\b")


def read_proof(cls: SizedClass, text: str) -> tuple[Construction | None, bool]:
    """The construction, if any, and whether one arrangement is offered as an upper bound."""
    if cls.formula is None:
        raise InputError(
            f"{cls.name} has no formula, so there are no parameters to give a rule for."
        )
    lines = [own for line in text.splitlines() if (own := line.partition("#")[0].strip())]
    if len(lines) > MOST_LINES:
        raise InputError(f"The proof has more than the limit of {MOST_LINES} lines.")
    has_slip = any(map(UNSHATTERED.search, lines))
    lines = [line for line in lines if not UNSHATTERED.search(line)]
    if has_slip and not lines:
        return None, True
    reader = _Reader(cls)
    for line in sorted(lines, key=lambda line: _sides(line) is not None):
        with in_context(f'In the line "{line[:60]}": '):
            reader.read(line)
    try:
        return reader.construction(), has_slip
    except Rejected as fault:
        raise InputError(str(fault)) from None


def _sides(line: str) -> tuple[str, str] | None:
    found = re.fullmatch(r"([^=<>!≤≥]+?)\s*:?==?\s*(.+)", line)
    return (found[1], found[2]) if found and not OPENING.match(line) else None


class _Reader:
    def __init__(self, cls: SizedClass) -> None:
        self.cls = cls
        self.over: list[Range] = []
        self.definitions: dict[str, Definition] = {}
        self.label = next(letter for letter in ("y", "s", "label") if letter not in cls.shapes)
        self.counts_from_zero = False  # The labels are 0 and 1.

    def read(self, line: str) -> None:
        if sides := _sides(line):
            self._define(*sides)
            return
        typed = re.sub(r"^(\w+)\s*=\s*(?=\S+\s*\.\.)", r"\1 in ", OPENING.sub("", line))
        for clause in tree.conjuncts(parse_formula(typed)):
            match clause:
                case InRange(Name(index), low, high):
                    self.over.append(Range(index, low, high))
                case InSet(Name(name), values) if (pair := set(map(constant, values))) in (
                    {0, 1},
                    {-1, 1},
                ):
                    self.label, self.counts_from_zero = name.partition("_")[0], 0 in pair
                case _:
                    raise InputError(
                        "expected a range, as in for j in 0..d, or a value, as in w_i = y_i."
                    )

    def _define(self, left: str, right: str) -> None:
        stems = [self.label, "e", *(stem for stem, shape in self.cls.shapes.items() if shape)]
        (target,) = with_indices(parse_term(left), stems=stems)
        own = tuple(name for child in tree.children(target) for name in tree.names(child))
        stem = tree.names(target)[0] if isinstance(target, Name | Indexed) else ""
        if stem not in self.cls.shapes or tree.children(target) != tuple(map(Name, own)):
            known = ", ".join(s + "_i" * bool(shape) for s, shape in self.cls.shapes.items())
            raise InputError(
                f"the left side must be one of {known}. For cases, use if ... then ... else."
            )
        if stem in self.definitions:
            raise InputError(f"{stem} has been given a value already.")
        indices = [*own, *(each.index for each in self.over)]
        (value,) = with_indices(parse_term(right), indices=indices, stems=stems)
        if len(self.cls.shapes[stem]) == 1 and not own:
            own = (
                tree.fresh_index(
                    {*indices, *self.cls.sizes, *self.cls.shapes, *tree.letters(value)}
                ),
            )
            value = self._coordinate(value, Name(own[0]), stems)
        if self.counts_from_zero:
            value = substitute_family(
                value, self.label, lambda *at: tree.indicator(equal(Indexed(self.label, at), ONE))
            )
        for earlier in self.definitions.values():
            if (earlier.stem in self.cls.inputs) == (stem in self.cls.inputs):
                value = earlier.into(value)
        self.definitions[stem] = Definition(stem, own, value)

    def _coordinate(self, vector: Term, index: Name, stems: list[str]) -> Term:
        """Of a vector such as 2*e_j, or y."""

        def own(node: Any) -> Any:
            if isinstance(node, Indexed) and node.stem == "e" and len(node.indices) == 1:
                return tree.indicator(equal(index, node.indices[0]))
            is_vector = isinstance(node, Name) and node.name in stems and node.name != "e"
            return Indexed(node.name, (index,)) if is_vector else node

        return tree.rewrite(vector, own)

    def construction(self) -> Construction:
        if not self.over:
            raise InputError("Say how the points are numbered, in a line such as: for j in 0..d")
        if missing := [stem for stem in self.cls.shapes if stem not in self.definitions]:
            raise InputError(f"The proof gives no value to {', '.join(missing)}.")
        points, parameters = (
            tuple(self.definitions[stem] for stem in stems)
            for stems in (self.cls.inputs, self.cls.parameters)
        )
        rule = Construction(self.cls, tuple(self.over), self.label, points, parameters)
        rule.require_well_formed(self.cls)
        assert rule.size
        return rule
