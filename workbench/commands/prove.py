"""prove: a proof of an inequality, or numbers at which it fails."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workbench.algebra.terms import number
from workbench.capacity.abstract.spelling import mentions_classes
from workbench.capacity.rademacher.sets import mentions_rad
from workbench.deadline import Deadline
from workbench.document.model import Block, Callout, Document, Equation, Paragraph, Text
from workbench.document.prose import listed, maths, say, sentences
from workbench.document.result import Result
from workbench.document.usage import Option, command
from workbench.errors import InputError
from workbench.files import MEGABYTE, read_text
from workbench.inequalities.implication.facts import domains_of, given_in
from workbench.inequalities.proving import deciding, wording
from workbench.inequalities.proving.reading import Question, read_question
from workbench.inequalities.proving.verdicts import ProofResult
from workbench.notation.clauses import Clauses, as_list
from workbench.notation.indices import families
from workbench.notation.printing import to_text
from workbench.notation.statements import undeclared, with_conditions
from workbench.notation.tree import Comparison, Formula, Name, Term
from workbench.notation.words import shortened
from workbench.proof.holds import Given
from workbench.proof.writing import rests_on, steps_json

UNDECIDED = "Undecided: no proof was found, and no values at which it fails."


@dataclass(frozen=True, repr=False)
class ProveResult(ProofResult):
    question: Question
    outcome: deciding.Outcome

    @property
    def _attempt(self) -> deciding.Outcome:
        return self.outcome

    @property
    def _needed(self) -> list[Formula]:
        """The conditions that leave out the values at which a side is undefined."""
        stated = *self.question.facts, *given_in(self.question.domains).facts
        return [fact for fact in self.outcome.given.facts if fact not in stated]

    def _unasked_limits(self) -> Iterator[Text]:
        """Whoever types eps > 0 may not expect that eps stays below 1."""
        typed = domains_of(Given(self.question.facts))
        for name, domain in self.question.domains.items():
            if name in typed and typed[name].high is None and domain.high is not None:
                limit = Comparison("<", Name(name), number(domain.high))
                yield say(", but only for {limit}, as is usual for that letter", limit=limit)

    def _fields(self) -> dict[str, Any]:
        proof, point = self.outcome.proof, self.outcome.counterexample
        return {
            "statement": to_text(self.question.statement),
            "where": [to_text(fact) for fact in self.outcome.given.facts],
            "whole": sorted(self.outcome.given.whole),
            "proved": self.outcome.proved,
            "counterexample": None if point is None else {n: to_text(v) for n, v in point.items()},
            "steps": steps_json(proof.steps()) if proof else [],
            "assumes": list(proof.assumes) if proof else [],
        }

    def document(self) -> Document:
        return Document("", tuple(self._blocks()))

    def _blocks(self) -> Iterator[Block]:
        question, outcome = self.question, self.outcome
        yield Equation(maths(question.statement))
        remarks = [wording.names_read(question.domains, families(question.statement))]
        for opening, facts in ("Given: ", question.facts), ("It has a value where ", self._needed):
            remarks += [(opening, listed(map(wording.fact_text, facts)), ".")] * bool(facts)
        if any(remarks):
            yield Paragraph(sentences(*remarks))
        if outcome.proof:
            yield Callout(("Proved", *self._unasked_limits(), "."))
            yield from wording.proof_blocks(outcome.proof, outcome.given)
            yield rests_on(outcome.proof)
        elif outcome.counterexample is not None:
            numbers = wording.counterexample_text(question.statement, outcome.counterexample)
            yield Callout(("False. ", numbers), "caution")
        else:
            yield Callout(UNDECIDED, "caution")


@command(
    "STATEMENT|FILE",
    examples=[
        'prove "1 - x <= exp(-x)"',
        'prove "ln(1 + x) >= x - x^2/2" --where "x >= 0"',
        'prove "sum(1/sqrt(t), t, 1, T) <= 2*sqrt(T)" --save proof.json',
        'prove "VC(H) <= VC(G)" --where "H subset G"',
        'prove "P(X + Y = 7)" --random "X, Y iid ~ Uniform(1..6)" --trials 100000',
        'prove "P(X >= t) <= E(X)/t" --random X --where "X >= 0 and t > 0"',
    ],
    note="A FILE ends in .txt, and holds a proof of your own, which is checked line by line.",
    hint=Option("", "Of a proof in a file: offer the next step.", bool),
    trials=Option("N", "Also simulate a statement about named distributions.", int),
    writes=("save",),
    random=Option("DECLARATION", 'Declare random variables: "X_i iid ~ Bernoulli(p)".', list),
)
def prove(
    *words: str,
    random: Clauses = None,
    where: Clauses = None,
    hint: bool = False,
    trials: int | None = None,
    seed: int = 0,
    timeout: float | None = None,
) -> Result:
    """Prove an inequality step by step, or give numbers at which it fails.

    >>> prove("1 - x <= exp(-x)").proved
    True

    A name with no usual meaning is any real number. Values at which a side has none are left out.
    """
    if not words:
        raise InputError('Give a statement to prove, such as "1 - x <= exp(-x)".')
    deadline = Deadline(timeout)
    declared, facts = as_list(random), as_list(where)
    if trials is not None and not declared:
        raise InputError("--trials needs distributions to draw from. Declare them with --random.")
    if (text := " ".join(map(str, words))).lower().endswith(".txt") or "\n" in text.strip():
        if declared or facts:
            raise InputError("A written proof has its own random and assume lines: put them there.")
        return _written(text, hint, deadline)
    if hint:
        raise InputError("--hint needs a proof in a file, with a line that starts with show.")
    if not declared and (needed := undeclared(text)):
        raise InputError(f'This is about chance. Say what is random: add --random "{needed}".')
    text, conditions = with_conditions(text, " ".join(declared))
    facts += conditions
    if declared or any(re.search(r"(?i)\b(convex|concave|function)\b", fact) for fact in facts):
        return _about_chance(text, declared, facts, trials, seed, deadline)
    if mentions_rad(text):
        from workbench.capacity.rademacher.bounding import bounded  # which loads numpy

        with deadline.enforced():
            return bounded(text, facts, deadline)
    if any(map(mentions_classes, (text, *facts))):
        from workbench.capacity.abstract.result import decide

        return decide(text, facts, deadline)
    with deadline.enforced():
        question = read_question(text, facts)
        given = deciding.given_for(question.statement, question.facts, question.domains, deadline)
        if deciding.is_empty(given, deadline):
            needs = " and ".join(map(to_text, given.facts))
            raise InputError(
                f"There is nothing to prove: it needs {needs}, and no values meet that."
            )
    return ProveResult(question, deciding.settle(question.statement, given, deadline))


def _written(text: str, hint: bool, deadline: Deadline) -> Result:
    from workbench.probability.scripts.checking import check_script
    from workbench.probability.scripts.reading import read_script
    from workbench.probability.scripts.result import ScriptResult

    with deadline.enforced():
        text = text if "\n" in text.strip() else read_text(Path(text), limit=MEGABYTE)
        if not (checked := check_script(read_script(text), deadline)).verdicts:
            raise InputError("The proof has no claim to check.")
        return ScriptResult(checked, hint)


def _about_chance(
    text: str,
    declared: Sequence[str],
    facts: Sequence[str],
    trials: int | None,
    seed: int,
    deadline: Deadline,
) -> Result:
    from workbench.probability import deciding as chance
    from workbench.probability.abstraction import is_defined
    from workbench.probability.result import RandomResult
    from workbench.probability.simulating import simulate

    with deadline.enforced():
        asked, model = chance.read_question(text, declared, facts, deadline)
        statement = is_defined(asked) if isinstance(asked, Term) else asked
        simulation = None if trials is None else simulate(statement, model, trials, seed, deadline)
    if not isinstance(asked, Term):
        return RandomResult(chance.decide(statement, model, deadline), simulation)
    if simulation is None:
        raise InputError(
            f"The declarations give no formula for {shortened(to_text(asked))}. "
            "To prove a bound on it, type the whole inequality. To estimate it, add --trials."
        )
    return RandomResult(chance.Decision(statement, model), simulation, estimated=asked)
