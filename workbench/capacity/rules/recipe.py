"""The evidence of a construction: points, and a rule from their labels to the parameters."""

from dataclasses import dataclass

from workbench.capacity.sizes.definitions import Definitions, filled
from workbench.capacity.sizes.facts import requirements
from workbench.capacity.sizes.ranges import Ranges, for_all, members
from workbench.capacity.sizes.reading import shape
from workbench.capacity.sizes.statement import SizedRule
from workbench.classes.kinds import SizedClass
from workbench.notation import tree
from workbench.notation.tree import Formula, Indexed, N, Name, Operation, Term, joined
from workbench.proof.kernel import require


@dataclass(frozen=True)
class Recipe(SizedRule):
    """There is a point for each choice of the indices `over`. Its `label` is 1 or -1."""

    over: Ranges
    label: str
    points: Definitions
    parameters: Definitions

    @property
    def size(self) -> Term:
        return members(self.over)

    def require_well_formed(self, cls: SizedClass) -> None:
        """Above all, the parameters may not depend on which point is being labelled."""
        indices = [each.index for each in self.over]
        taken = [*cls.sizes, *cls.shapes, "e", "pi", *indices, self.label]
        require(self.over, "The points need an index.")
        require(len(set(taken)) == len(taken), "An index or the label has a name that is taken.")
        require(not any("#" in name for name in taken), "A name holds a #.")
        for own, stems, usable in (
            (self.points, cls.inputs, indices),
            (self.parameters, cls.parameters, [self.label]),
        ):
            defined = sorted(each.stem for each in own)
            require(defined == sorted(stems), f"Give one value each to {', '.join(stems)}.")
            for each in own:
                count = len(cls.shapes[each.stem])
                require(
                    len(each.indices)
                    == len({*each.indices} - {*cls.sizes, *usable, self.label})
                    == count,
                    f"{each.stem} takes {count} indices, with names of their own.",
                )
                why = (
                    "the points are chosen first, before any labels."
                    if own is self.points
                    else "one hypothesis, made from the labels alone, must serve all the points."
                )
                strays = set(tree.names(each.value)) - {*cls.sizes, *usable, *each.indices, "pi"}
                require(
                    not strays, f"{each.stem} may not depend on {', '.join(sorted(strays))}: {why}"
                )
                used = (
                    p
                    for p in tree.walk(each.value)
                    if isinstance(p, Indexed) or p == Name(self.label)
                )
                require(
                    all(
                        isinstance(p, Indexed)
                        and (p.stem, len(p.indices)) == (self.label, len(indices))
                        for p in used
                    ),
                    f"Only the label {self.label} takes indices, and it takes those of a point.",
                )
        for span in self.over:
            ends = tree.names(Operation("-", span.high, span.low))
            require(set(ends) <= set(cls.sizes), "The points' range may depend only on the sizes.")

    def filled(self, node: N) -> N:
        """With the construction's values for the inputs and the parameters."""
        return filled(node, *self.points, *self.parameters)

    def allowed(self, definitions: Definitions) -> Formula:
        """That these values are defined, and lie in their domain."""
        cls = self.sized
        clauses = cls.input_domain if definitions is self.points else cls.parameter_domain
        defined = [
            for_all(shape(cls, each.stem, each.indices), joined("and", needs))
            for each in definitions
            if (needs := list(requirements(each.value)))
        ]
        return joined("and", (*defined, *map(self.filled, clauses)))
