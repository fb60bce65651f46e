"""Each claim of a written proof is confirmed, refuted or left undecided."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

from workbench.deadline import Deadline
from workbench.errors import TimeUp
from workbench.inequalities.proving.rules.logic import Lemma
from workbench.inequalities.proving.search.counterexamples import counterexample
from workbench.inequalities.proving.verdicts import Attempted
from workbench.notation.symbols import Domain
from workbench.notation.tree import (
    RELATIONS,
    SIGNS,
    Comparison,
    Formula,
    Relation,
)
from workbench.probability.assumptions import without_doubtful_means
from workbench.probability.deciding import refute_by_values
from workbench.probability.faults import as_input_error
from workbench.probability.model import Model
from workbench.probability.rules.logic import Named
from workbench.probability.scripts.chances import prove_chance
from workbench.probability.scripts.conditions import (
    Condition,
    Setting,
    missing,
    undeclared_independence,
)
from workbench.probability.scripts.lines import Kind, Line, Script
from workbench.probability.scripts.reasons import INDUCTION, LINE, Citation
from workbench.probability.scripts.rules import Quoting, WithMoreFacts
from workbench.probability.scripts.sequences import prove_plain
from workbench.probability.scripts.setting import require_sense, setting_of
from workbench.probability.search.strategy import prove_random
from workbench.probability.statement import AlmostSurely
from workbench.probability.worlds import Counterexample
from workbench.proof.holds import Given
from workbench.proof.kernel import Proof, Rejected

LINE_SECONDS = 60
REASON_SECONDS = 30  # for a proof by the rule that is cited, or for a condition that is missing


@dataclass(frozen=True)
class Verdict(Attempted):
    line: Line
    proof: Proof[Any] | None = None
    counterexample: Any = None
    missing: tuple[Condition, ...] = ()  # with these it would follow
    as_cited: bool | None = None  # whether it does so by the reason given, if one is recognised


@dataclass(frozen=True)
class Checked(Attempted):
    script: Script
    setting: Setting
    verdicts: tuple[Verdict, ...]  # of the claims, and last of what was to be shown
    proof: Proof[Any] | None  # of the result, if every claim is confirmed
    counterexample: Verdict | None = None  # the first claim that is false


def check_script(
    script: Script,
    deadline: Deadline,
    domains: Mapping[str, Domain] | None = None,
    doubts: bool = True,
    earlier: Checked | None = None,
) -> Checked:
    """A line that is not confirmed is not used again. A letter with no domain is any real.

    Without `doubts`, no counterexample is looked for, and the first failure ends the check.
    The lines that an `earlier` check confirmed are not searched for again.
    """
    with as_input_error(script.place_of):
        setting = setting_of(script, domains)
        if isinstance(setting, Model):
            setting = without_doubtful_means(setting, deadline)
        if doubts:
            require_sense(script, setting, deadline)
    judge = _Judge(script, setting, deadline, doubts)
    done = {v.line: v for v in earlier.verdicts if v.proof} if earlier else {}
    verdicts: list[Verdict] = []
    result = None
    for _, claims in groupby(_claims(script), lambda claim: claim[0].number):
        links = []
        for line, whole_chain in claims:
            links.append(judge.again(done.get(line)) or judge.verdict(line))
            result = judge.keep(links[-1].proof, line)
            if result and whole_chain:
                result = judge.keep(judge.proof(whole_chain), line)
        verdicts += judge.with_reasons(links) if doubts else links
        if not (doubts or all(link.proof for link in links)):
            break
    result = result if all(verdict.proof for verdict in verdicts) else None
    for theorem in script.assumes:
        result = result and Proof(Quoting(theorem, result))
    refuted = next((verdict for verdict in verdicts if verdict.proved is False), None)
    return Checked(script, setting, tuple(verdicts), result, refuted)


@dataclass
class _Judge:
    script: Script
    setting: Setting
    deadline: Deadline
    doubts: bool
    known: list[tuple[Line, Proof[Any]]] = field(default_factory=list)

    def keep(self, proof: Proof[Any] | None, line: Line) -> Proof[Any] | None:
        """Under the line's number, so that a later line which uses it does not repeat its proof."""
        if proof:
            rule = Named if isinstance(proof.conclusion, AlmostSurely) else Lemma
            self.known.append((line, Proof(rule(f"{LINE}{line.number}", proof))))
        return proof

    def proof(self, goal: Formula, inducts: bool = False) -> Proof[Any] | None:
        known = [proof for _, proof in self.known]
        return prove_line(goal, self.setting, known, self.deadline, inducts)

    def again(self, verdict: Verdict | None) -> Verdict | None:
        """An earlier verdict, if the lines since then have only added to what is assumed."""
        if verdict is None or verdict.proof is None:
            return None
        with suppress(Rejected):
            if isinstance(self.setting, Model):
                return replace(verdict, proof=Proof(WithMoreFacts(verdict.proof, self.setting)))
            self.setting.use(verdict.proof)
            return verdict
        return None

    def verdict(self, line: Line) -> Verdict:
        """A quick hunt for a counterexample comes first, since most false lines fall to it."""
        found = self._counterexample(line, earnest=False)
        inducts = INDUCTION in (cited := Citation.read(line.by)).reasons
        for goal in dict.fromkeys([line.formula, line.bounded]) if found is None else ():
            if proof := self.proof(goal, inducts):
                return Verdict(line, proof)
        if not self.doubts:
            return Verdict(line)
        found = self._counterexample(line, earnest=True) if found is None else found
        with suppress(TimeUp), (limit := self.deadline.within(REASON_SECONDS)).enforced():
            needed, proof = missing(
                line.formula,
                self.setting,
                lambda wider: prove_line(line.formula, wider, self._lifted(wider), limit, inducts),
                limit,
            )
            if proof:
                return Verdict(line, None, found, needed, cited.fits(proof))
        if any(reason.needs_independence for reason in cited.reasons):
            needed = undeclared_independence(line.formula, self.setting)
            return Verdict(line, None, found, needed, True)
        return Verdict(line, None, found)

    def _lifted(self, wider: Setting) -> list[Proof[Any]]:
        found = []
        for _, proof in self.known:
            with suppress(Rejected):
                found.append(
                    Proof(WithMoreFacts(proof, wider)) if isinstance(wider, Model) else proof
                )
        return found

    def _counterexample(self, line: Line, earnest: bool) -> Any:
        if not self.doubts:
            return None
        if isinstance(self.setting, Given):
            return counterexample(line.formula, self.setting, self.deadline, earnest=earnest)
        # One member that fails is the plainest counterexample, if it lies within the ranges.
        found = self._world(line.formula, self.setting, earnest)
        if found and all(span.holds_at(found.point) for span in line.limits):
            return found
        is_open = line.limits and (found or earnest)
        return self._world(line.bounded, self.setting, earnest) if is_open else None

    def _world(self, goal: Formula, model: Model, earnest: bool) -> Counterexample | None:
        from workbench.probability.refuting import refute

        if not earnest:
            return refute(goal, model, self.deadline, range(4))
        found = refute_by_values(goal, model, self.deadline)
        return found or refute(goal, model, self.deadline, range(4, 36))

    def with_reasons(self, links: list[Verdict]) -> list[Verdict]:
        """The links of one line share its "by". Each rule that it names must serve one of them."""
        cited = Citation.read(links[0].line.by)
        if not cited or not all(link.proof for link in links) or links[0].as_cited is not None:
            return links
        if not cited.lines and cited.fits(*(link.proof for link in links if link.proof)):
            return [replace(link, as_cited=True) for link in links]
        number = links[0].line.number
        above = [proof for line, proof in self.known if line.number < number]
        if cited.lines:
            numbers = self.script.numbers_of(cited.lines)
            if not numbers or max(numbers) >= number:
                return [replace(link, as_cited=False) for link in links]
            above = [proof for line, proof in self.known if line.number in numbers]
        others = [self._as_cited(link.line, cited, above) for link in links]
        proofs = [other or link.proof for other, link in zip(others, links, strict=True)]
        fits = (all(others) or not cited.lines) and cited.fits(*filter(None, proofs))
        if not fits:
            return [replace(link, as_cited=False) for link in links]
        return [
            replace(link, proof=p, as_cited=True) for link, p in zip(links, proofs, strict=True)
        ]

    def _as_cited(self, line: Line, cited: Citation, known: list[Proof[Any]]) -> Proof[Any] | None:
        """The first proof that was found may have taken another way."""
        with suppress(TimeUp), (limit := self.deadline.within(REASON_SECONDS)).enforced():
            for lines in dict.fromkeys([(), tuple(known)]) if cited.reasons else ():
                if isinstance(self.setting, Model) and (
                    proof := prove_random(line.formula, self.setting, lines, limit, cited.fits)
                ):
                    return proof
            if cited.lines:
                inducts = INDUCTION in cited.reasons
                return prove_line(line.formula, self.setting, known, limit, inducts)
        return None


def _claims(script: Script) -> Iterator[tuple[Line, Formula | None]]:
    """Each claim, and what the chain that it carries on has shown so far."""
    chain: Comparison | None = None
    for line in script.of(Kind.CLAIM, Kind.QUOTE):
        link = line.formula
        if not isinstance(link, Comparison):
            chain = None
        elif line.start and chain and (relation := _joined(chain.relation, link.relation)):
            chain = Comparison(relation, chain.left, link.right)
        else:
            chain = link
        if line.kind is Kind.CLAIM:
            yield line, None if chain == link else chain
    yield from ((line, None) for line in script.of(Kind.SHOW))


def _joined(first: Relation, second: Relation) -> Relation | None:
    if {-1, 1} <= SIGNS[first] | SIGNS[second]:
        return None
    return RELATIONS[frozenset(a or b for a in SIGNS[first] for b in SIGNS[second])]


def prove_line(
    goal: Formula,
    setting: Setting,
    known: Sequence[Proof[Any]],
    deadline: Deadline,
    inducts: bool = False,
) -> Proof[Any] | None:
    if same := [proof for proof in known if proof.conclusion.formula == goal]:
        return same[0]
    with suppress(TimeUp, Rejected), (limit := deadline.within(LINE_SECONDS)).enforced():
        if isinstance(setting, Model):
            return prove_chance(goal, setting, known, limit)
        return prove_plain(goal, setting, known, limit, inducts)
    deadline.check()
    return None
