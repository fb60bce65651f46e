"""Try each rule that may bound a class at every size."""

import contextlib
import math
from collections.abc import Iterable, Iterator
from itertools import chain, product
from operator import le, lt
from typing import Any, Literal

from workbench.capacity.labellings.candidates import as_points
from workbench.capacity.rules import linear
from workbench.capacity.rules.joining import AtSize
from workbench.capacity.sizes.comparing import Sampled, share
from workbench.capacity.sizes.ranges import members, mentions, rounded, total, values_at
from workbench.capacity.sizes.statement import ForEverySize, SizedRule, Sizes
from workbench.capacity.statements import Capacity
from workbench.capacity.vc.rules.sized import changes, counting, families
from workbench.capacity.vc.rules.sized.combined import Combined, pieces
from workbench.capacity.vc.rules.sized.construction import Construction
from workbench.capacity.vc.rules.sized.parts import FewPositive, LeftOut
from workbench.capacity.vc.rules.sized.scaling import Rescaled, without_limit
from workbench.capacity.vc.search.sized.fitting import fitted
from workbench.capacity.vc.search.sized.layouts import Layouts
from workbench.capacity.vc.trial import Trial
from workbench.classes.kinds import Point, SizedClass
from workbench.deadline import Deadline
from workbench.errors import TimeUp
from workbench.notation.tree import BigOperator, Comparison, Formula, walk
from workbench.progress import announce
from workbench.proof.kernel import Proof, Rejected
from workbench.solver.answers import TooComplex

# Where two give the same bound, the earlier is the easier to read.
FROM_ABOVE: tuple[type[SizedRule], ...] = (
    changes.FewChanges,
    linear.FewFeatures,
    linear.Alternation,
    counting.ListedParameters,
    counting.ListedInputs,
    families.PolynomialSigns,
)
FROM_BELOW: tuple[type[SizedRule], ...] = (
    linear.IndependentFunctions,
    linear.MomentCurve,
    families.EveryList,
    families.EveryTerm,
    families.EveryTable,
)
PER_PART = (1, False), (1, True), (2, False)  # points, and whether a spare one is kept in
FAR = 300  # Bounds are compared where a size is about this large.
RULE_SECONDS = 3.0
CONSTRUCTING_SECONDS = 4.0  # After these, no further attempt of that kind is begun.
SPLITTING_SECONDS = 1.0


def bounds_for_every_size(cls: SizedClass, deadline: Deadline) -> Iterator[Proof[ForEverySize]]:
    return Search(cls, deadline).proofs()


def bounds_at_one_size(cls: Any, upper: float, deadline: Deadline) -> Iterator[Proof[Capacity]]:
    """For a class that is one size of a family: the arguments that work for all its sizes."""
    general, sizes = cls.general
    search = Search(general, deadline)
    search.sizes, search.lower, search.upper = [sizes], [0], [upper]
    for proof in search.proofs():
        with contextlib.suppress(Rejected):
            if (own := Proof(AtSize(proof, sizes))).conclusion.is_about(cls):
                yield own


def points_of(rule: AtSize) -> tuple[Point, ...]:
    """The shattered set, if the argument names one."""
    general, known = rule.general.rule, rule.general.conclusion
    if isinstance(general, Construction):
        return Trial(general, rule.sizes).points()
    if not isinstance(general, linear.MomentCurve):
        return ()
    powers = range(1, len(known.class_at(rule.sizes).inputs) + 1)
    size = rounded("floor", known.lower, rule.sizes) or 0
    return as_points([[t**power for power in powers] for t in range(1, size + 1)])


class Search:
    """It keeps the best bounds at a few large sizes, to tell which rules are still worth trying."""

    def __init__(self, cls: SizedClass, deadline: Deadline) -> None:
        self.cls, self.deadline = cls, deadline
        self.sampled = Sampled(ForEverySize(cls), deadline)
        small = self.sampled.small
        stretches = [cls.sizes, *((size,) for size in cls.sizes)]
        far = [{s: n + 2 + FAR * (s in own) for s, n in small[0].items()} for own in stretches]
        self.sizes: list[Sizes] = [*filter(self.sampled.allows, far)] or [small[-1]]
        self.lower, self.upper = [0.0] * len(self.sizes), [math.inf] * len(self.sizes)

    def proofs(self) -> Iterator[Proof[ForEverySize]]:
        announce("Bounds for every size")
        with contextlib.suppress(Rejected):
            free = Search(without_limit(self.cls), self.deadline)
            free.sizes, free.lower, free.upper = self.sizes, self.lower, self.upper
            yield from self.accepted(Rescaled(self.cls, proof) for proof in free.proofs())
            return
        yield from self.accepted(rule(self.cls) for rule in FROM_ABOVE)
        by_theorem = list(self.accepted(rule(self.cls) for rule in FROM_BELOW))
        loose = (
            [] if self.lower == self.upper else [*self.accepted([counting.SauerProduct(self.cls)])]
        )
        if self.cls.formula is not None:
            yield from self.accepted(self._by_parts(2, 1))
            # Where coordinates are at hand, actual points say more than a theorem does.
            is_wanted = any(self.cls.shapes[stem] for stem in self.cls.inputs)
            yield from self.constructions(or_equal=is_wanted and bool(by_theorem))
            yield from self.accepted(self._by_parts(0))
        yield from by_theorem
        if self.lower != self.upper:
            yield from loose
            yield from self.accepted(self._combined())

    def _combined(self) -> Iterator[SizedRule]:
        with contextlib.suppress(Rejected):
            own = [piece.cls for piece in pieces(self.cls)[0]]
            if not all(isinstance(piece.formula, Comparison) for piece in own):
                parts = [Search(piece, self.deadline).best_from_above() for piece in own]
                yield Combined(self.cls, tuple(filter(None, parts)))

    def best_from_above(self) -> Proof[ForEverySize] | None:
        theorems = [*(rule(self.cls) for rule in FROM_ABOVE), counting.SauerProduct(self.cls)]
        proofs = self.accepted(chain(theorems, self._by_parts(2, 1, 0)))
        return min(proofs, key=lambda p: values_at(p.conclusion.upper, self.sizes), default=None)

    def accepted(self, rules: Iterable[SizedRule]) -> Iterator[Proof[ForEverySize]]:
        for rule in rules:
            self.deadline.check()
            try:
                proof = Proof(rule, share(self.deadline, RULE_SECONDS))
            except (Rejected, TimeUp):
                continue
            known = proof.conclusion
            self.lower = list(map(max, self.lower, values_at(known.lower, self.sizes, 0)))
            self.upper = list(map(min, self.upper, values_at(known.upper, self.sizes)))
            yield proof

    def constructions(self, or_equal: bool = False) -> Iterator[Proof[ForEverySize]]:
        limit = share(self.deadline, CONSTRUCTING_SECONDS)
        layouts = [
            (values_at(each.rule.size, self.sizes, 0), each) for each in Layouts(self.cls).all()
        ]
        for counts, layout in sorted(layouts, key=lambda each: -each[0][0]):
            is_better = any(map(lt, self.lower, counts)) or (or_equal and counts == self.lower)
            if is_better and all(map(le, counts, self.upper)):
                with contextlib.suppress(Rejected, TooComplex, TimeUp):
                    rules = fitted(layout, self.sampled.small, share(self.deadline, RULE_SECONDS))
                    for proof in self.accepted(rules):
                        or_equal = False
                        yield proof
                        break
            if limit.expired:
                return

    def _by_parts(self, *depths: Literal[0, 1, 2]) -> Iterator[SizedRule]:
        """Only splits that could improve the bound, and each split once."""
        seen, limit = set(), share(self.deadline, SPLITTING_SECONDS)
        for (each, spare), depth, flip in product(PER_PART, depths, (False, True)):
            rules: list[LeftOut | FewPositive] = [LeftOut(self.cls, depth, each, flip, spare)]
            rules += [FewPositive(self.cls, depth, each, flip)] * (not spare)
            for rule in () if limit.expired else rules:
                with contextlib.suppress(Rejected):
                    parts = tuple(rule.parts(self.cls))
                    counts = values_at(total(members(own) for own, _ in parts), self.sizes)
                    promised = [max(each * n, each + spare) for n in counts]
                    is_useful = any(map(lt, promised, self.upper)) and all(
                        map(le, self.lower, promised)
                    )
                    is_new = (key := (rule.name, each, spare, parts)) not in seen
                    if is_useful and is_new and not any(self._is_opaque(part) for _, part in parts):
                        seen.add(key)
                        yield rule

    def _is_opaque(self, part: Formula) -> bool:
        """The solver knows too little of a sum that mixes inputs with parameters."""
        sums = (node for node in walk(part) if isinstance(node, BigOperator))
        return any(mentions(s, self.cls.inputs) and mentions(s, self.cls.parameters) for s in sums)
