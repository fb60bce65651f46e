"""Naming what was done to get a line. A guess is only offered once it has been reproduced."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import product

from workbench.algebra.terms import split, summands
from workbench.deadline import Deadline
from workbench.inequalities.probing import Point, Search, truth
from workbench.inequalities.rearranging.isolation import isolate
from workbench.inequalities.rearranging.lemmas import LEMMAS
from workbench.inequalities.rearranging.moves import Stuck, apply_lemma
from workbench.inequalities.rearranging.rules.steps import Link
from workbench.marking.misreadings import common_slips
from workbench.marking.slips import COMES_OF, Slip, local_slips, turned_round
from workbench.marking.working.inclusion import decide, implies
from workbench.marking.working.judgement import Remark
from workbench.marking.working.setting import Setting
from workbench.notation.symbols import symbols
from workbench.notation.tree import Call, Comparison, Name, Relation, Term, walk

_OTHER_STRICTNESS: dict[Relation, Relation] = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}


class Diagnosis:
    def __init__(
        self, before: Comparison, line: Comparison, setting: Setting, deadline: Deadline
    ) -> None:
        self.before, self.line, self.setting, self.deadline = before, line, setting, deadline
        self._focus = line.left.name if isinstance(line.left, Name) else setting.focus

    def of_error(self) -> Remark | None:
        """Why the line is wrong."""
        if self.line.relation not in _OTHER_STRICTNESS:
            return None
        if self._same(self.before, turned_round(self.line)):
            return self._not_turned()
        if name := self._lemma(Link.SUFFICIENT if self.setting.forwards else Link.CONSEQUENCE):
            sentence = "The lemma {lemma} is used in the wrong direction. {why}"
            fields = {"lemma": LEMMAS[name].statement, "why": self._backwards}
            return Remark("lemma-reversed", sentence, fields)  # type: ignore[arg-type]
        if slip := self._slip(COMES_OF, self._misreadings, local_slips):
            return slip
        if self._same(
            self.before, replace(self.line, relation=_OTHER_STRICTNESS[self.line.relation])
        ):
            return Remark(
                "strictness",
                "Only the case of equality is at fault: mind $a < b$ against $a <= b$.",
            )
        one, other = (self.line, self.before) if self.setting.forwards else (self.before, self.line)
        return (
            Remark("backwards", "{why}", {"why": self._backwards})
            if self._implies(one, other)
            else None
        )

    def of_loss(self) -> Remark | None:
        """What makes a valid line differ from the one before."""
        if name := self._lemma(Link.CONSEQUENCE if self.setting.forwards else Link.SUFFICIENT):
            return Remark("lemma", "It uses the lemma {lemma}.", {"lemma": LEMMAS[name].statement})
        return self._slip(
            "It is valid, but it may be a slip: you get this by {what}.", self._misreadings
        )

    def _misreadings(self, claim: Comparison) -> Iterator[Slip]:
        return common_slips(claim, self.setting.roles)

    @property
    def _backwards(self) -> str:
        if self.setting.forwards:
            return "This line claims more than the one before gives."
        return "This line follows from the one before, but is not enough to ensure it."

    def _implies(self, one: Comparison, other: Comparison) -> bool:
        claims = [self.setting.ground(one)], [self.setting.ground(other)]
        return decide(*claims, self.setting.context, self.setting.focus, self.deadline).proved

    def _same(self, one: Comparison, other: Comparison) -> bool:
        return self._implies(one, other) and self._implies(other, one)

    @cached_property
    def _edges(self) -> list[tuple[Point, Point]]:
        search = Search([self.setting.ground(self.line)], (), self.setting.context, self.deadline)
        return search.astride(self.setting.focus, 3)

    def _is_the_line(self, candidate: Comparison) -> bool:
        """Points on either side of the line's edge rule out nearly every candidate cheaply."""
        self.deadline.check()
        grounded, line = self.setting.ground(candidate), self.setting.ground(self.line)
        if not set(symbols(grounded)) <= set(symbols(line)):
            return False
        if not self._edges:  # any two lines that always hold, or never do, are equivalent
            return self._has_the_same_form(candidate)
        return all(
            truth([grounded], inside) is True and truth([grounded], outside) is False
            for inside, outside in self._edges
        ) and self._same(candidate, self.line)

    def _has_the_same_form(self, candidate: Comparison) -> bool:
        if (candidate.left, candidate.relation) != (self.line.left, self.line.relation):
            return False
        equal = self.setting.ground(Comparison("==", candidate.right, self.line.right))
        return implies((), [equal], self.setting.context, self.deadline, search=False)

    def _lemma(self, link: Link) -> str | None:
        for name in LEMMAS:
            for source in self._sources:
                try:
                    step = apply_lemma(source, name, self.setting.for_moves, link)
                except Stuck:
                    continue
                # Any sum matches max(a, b) <= a + b, which is no reason to think that it was used.
                if _has_max(step.statement) <= _has_max(source) and self._is_the_line(
                    step.statement
                ):
                    return name
        return None

    def _slip(self, sentence: str, *kinds: Callable[[Comparison], Iterator[Slip]]) -> Remark | None:
        # The start still has the symbols that later lines may have replaced by numbers.
        sources = dict.fromkeys([*self._sources, self.setting.start])
        for slips, source in product(kinds, sources):
            for slip in slips(source):
                if self._is_the_line(slip.statement):
                    return Remark(slip.name, sentence, {"what": slip.description})
        return None

    @cached_property
    def _sources(self) -> list[Comparison]:
        """The line before, and the right lines on the way from it to an answer."""
        if self._focus is None:
            return [self.before]
        steps = isolate(self.before, self._focus, self.setting.for_moves).steps
        return [self.before, *(step.statement for step in reversed(steps))]

    def _not_turned(self) -> Remark:
        start = "The inequality points the wrong way."
        if factor := next(self._negative_factors(), None):
            why = "Dividing by {factor}, which is negative, turns it round."
            return Remark("not-flipped", f"{start} {why}", {"factor": factor})
        return Remark("not-flipped", start)

    def _negative_factors(self) -> Iterator[Term]:
        """Of a side of the line before that holds the unknown, if the line has lost them."""
        for source in self._sources if isinstance(self.line.left, Name) else [self.before]:
            for side in source.left, source.right:
                if self._focus in symbols(side) and len(summands(side)) == 1:
                    free = split(side, self._focus or "")[0]
                    if self.setting.context.sign(self.setting.ground(free)) == -1:
                        yield free


def _has_max(claim: Comparison) -> bool:
    return any(isinstance(part, Call) and part.function == "max" for part in walk(claim))
