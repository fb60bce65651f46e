"""The verdict on a statement about arbitrary classes, with its proof or its counterexample."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from workbench.capacity.abstract.expressions import (
    OPERATORS,
    class_names,
    length_of,
    member,
    operator_of,
    parts,
    quantities,
)
from workbench.capacity.abstract.letters import Letters
from workbench.capacity.abstract.printing import as_typed, shown
from workbench.capacity.abstract.reading import Question, read_question
from workbench.capacity.abstract.rules.consequence import Consequence, in_letters
from workbench.capacity.abstract.rules.statement import ForAnyClasses, may_be_infinite
from workbench.capacity.abstract.search import Known, Search
from workbench.capacity.abstract.tables import Unfit, World, counterexample
from workbench.deadline import Deadline
from workbench.document.model import (
    Block,
    Callout,
    Document,
    Equation,
    Heading,
    Paragraph,
    Steps,
    Table,
    Text,
)
from workbench.document.prose import listed, say, sentences
from workbench.document.result import Result, Status
from workbench.errors import InputError, TimeUp
from workbench.inequalities.implication.facts import domain_facts
from workbench.inequalities.proving import wording
from workbench.inequalities.proving.deciding import SEARCH_SECONDS, given_for
from workbench.inequalities.proving.rules.logic import Algebra
from workbench.notation.indices import free_subscripts
from workbench.notation.symbols import Domain
from workbench.notation.tree import Call, Comparison, Name, substitute, walk
from workbench.proof.certificates import write_certificate
from workbench.proof.holds import Given
from workbench.proof.writing import rests_on, steps_json

FEW_TRIALS, MANY_TRIALS = 300, 6000
UNDECIDED = "Undecided: no proof was found, and no small classes for which it fails."
WEAKENED = (
    "Undecided: no proof was found. A condition may be meant for all values of a letter, but was "
    "used at only one. Write out the cases that you need, as in growth(H, 2) <= 3."
)
IMPOSSIBLE = "There is nothing to prove: no classes meet these conditions."
MEANINGS = {
    "growth": "growth(H, m) is the largest number of labellings that a class H gives to m points.",
    "Ldim": "Ldim is the Littlestone dimension.",
    "labels": "labels(H) is the number of different labels that a class H uses.",
    "ln": "log and ln are the natural logarithm. For base 2, write log2.",
}


def decide(text: str, where: Sequence[str], deadline: Deadline) -> "ClassesResult":
    with deadline.enforced():
        question = read_question(text, where)
        given = _given(question, deadline)
    search = Search(question, given, limit := deadline.within(SEARCH_SECONDS))
    proof = world = None
    with suppress(TimeUp), limit.enforced():
        world = counterexample(question, FEW_TRIALS, limit)
        if not world and question.facts and search.is_impossible():
            raise InputError(IMPOSSIBLE)
        proof = None if world else search.by_algebra() or search.by_inequalities()
        world = None if proof else world or counterexample(question, MANY_TRIALS, limit)
        proof = None if world else proof or search.by_any_means()
    if not (proof or world):
        deadline.check()
    if proof and replace(search, deadline=deadline).is_impossible(proof.rule.facts):  # type: ignore[attr-defined]
        raise InputError(IMPOSSIBLE)
    return ClassesResult(question, given, proof, world)


def _given(question: Question, deadline: Deadline) -> Given:
    """The conditions, with whatever more the statement needs to have a value."""
    letters = Letters(question.statement, *question.facts)
    evident = letters.given(Given())
    facts = *evident.facts, *map(letters.put_in, question.facts)
    domains = dict.fromkeys(evident.whole, Domain(whole=True)) | question.domains
    given = given_for(letters.put_in(question.statement), facts, domains, deadline)
    stated = (fact for fact in given.facts if fact not in evident.facts)
    return Given(tuple(map(letters.take_out, stated)), given.whole - evident.whole)


@dataclass(frozen=True, repr=False)
class ClassesResult(Result):
    question: Question
    given: Given
    proof: Known | None
    world: World | None

    @property
    def proved(self) -> bool | None:
        return True if self.proof else False if self.world else None

    @property
    def status(self) -> Status:
        return Status.of(self.proved)

    def certificate(self) -> bytes:
        return write_certificate(self.proof)

    def to_json(self) -> dict[str, Any]:
        question, proof, world = self.question, self.proof, self.world
        asked = ForAnyClasses(question.statement, self.given, question.inclusions, question.binary)
        return (
            (proof.conclusion if proof else asked).to_json()
            | {
                "proved": self.proved,
                "counterexample": world
                and {name: as_typed(value) for name, value in world.numbers.items()}
                | {
                    as_typed(cls): sorted(map(list, rows), key=str)
                    for cls, rows in world.tables.items()
                },
                "steps": steps_json(proof.steps()) if proof else [],
                "assumes": list(proof.assumes) if proof else [],
            }
            | ({"undecided": True} if self.proved is None else {})
        )

    def document(self) -> Document:
        blocks: list[Block] = [Equation(shown(self.question.statement)), *self._setting()]
        if self.proof:
            blocks += [Callout("Proved."), *_finiteness(self.proof.conclusion)]
            blocks += [*_proof_blocks(self.proof), rests_on(self.proof)]
        elif self.world:
            blocks += _counterexample_blocks(self.question, self.world)
        else:
            blocks.append(Callout(WEAKENED if self.question.is_weakened else UNDECIDED, "caution"))
        return Document("", tuple(blocks))

    def _setting(self) -> Iterator[Block]:
        """How each name and each sign was read."""
        question = self.question
        # A proof may need fewer classes to have two labels. That is said only if it needs none.
        binary = question.binary if not self.proof or self.proof.conclusion.binary else frozenset()
        runs = {member(cls, Name("i")) for cls in question.classes if length_of(cls)}
        stems = {name for each in runs for name in class_names(each)}
        named = [c for c in question.classes if not parts(c) and not class_names(c) & stems]
        named += sorted(runs, key=as_typed)
        remarks: list[Text] = []
        for is_binary, labels in (True, "two labels"), (False, "any finite number of labels"):
            if group := [shown(c) for c in named if (class_names(c) <= binary) == is_binary]:
                opening = "Each of " if len(group) > 1 else ""
                remarks.append((opening, listed(group), f" is a nonempty class with {labels}."))
        remarks.append(wording.names_read(question.domains, {}))
        for name in dict.fromkeys(filter(None, map(operator_of, question.classes))):
            form = Call(name, (Name("F"), Name("G"))[: 1 if name == "complement" else 2])
            remarks.append((shown(form), f" holds {OPERATORS[name].meaning}."))
        nodes = (part for each in (question.statement, *question.facts) for part in walk(each))
        used = {each.function for each in nodes if isinstance(each, Call)}
        remarks += [meaning for name, meaning in MEANINGS.items() if name in used]
        yield Paragraph(sentences(*remarks))
        usual = {
            fact for name, each in question.domains.items() for fact in domain_facts(name, each)
        }
        facts = tuple(
            fact for fact in self.given.facts if fact not in usual or fact in question.facts
        )
        if stated := ForAnyClasses(
            question.statement, Given(facts), question.inclusions
        ).conditions():
            yield Paragraph(("Given: ", listed(stated), "."))


def _proof_blocks(proof: Known) -> Iterator[Block]:
    rule, known = proof.rule, proof.conclusion
    assert isinstance(rule, Consequence)
    lines = [
        Equation(shown(f.conclusion.formula), f.rule.explain(f.conclusion)) for f in rule.facts
    ]
    is_short = isinstance(rule.algebra.rule, Algebra) and not rule.algebra.rule.using
    if [fact.conclusion.formula for fact in rule.facts] != [known.formula]:
        source = (", from ", listed(f"({n + 1})" for n in range(len(lines)))) if lines else ""
        reason = "by algebra" if is_short else "by the inequality below"
        lines.append(Equation(shown(known.formula), (reason, source)))
    yield from (Heading("Proof", 2), Steps(tuple(lines)))
    yield from dict.fromkeys(block for f in rule.facts for block in f.rule.show(f.conclusion))
    if not is_short:
        letters, wanted = in_letters(known.formula, known.given, [f.conclusion for f in rule.facts])
        yield Heading("The inequality", 2)
        yield Paragraph(("Write ", listed(map(shown, letters.definitions())), "."))
        yield from wording.proof_blocks(rule.algebra, wanted.given)


def _finiteness(known: ForAnyClasses) -> Iterator[Block]:
    if finite := known.assumed_finite():
        verb = "are" if len(finite) > 1 else "is"
        is_more = not may_be_infinite(known.formula) <= known.finite
        more = " The rest of the statement is then finite too." * is_more
        yield Paragraph(
            ("This holds whenever ", listed(map(shown, finite)), f" {verb} finite.", more)
        )


def _counterexample_blocks(question: Question, world: World) -> Iterator[Block]:
    values = [Comparison("==", Name(name), value) for name, value in world.numbers.items()]
    for quantity in quantities(question.statement, *question.facts):
        with suppress(Unfit):
            if not free_subscripts(substitute(quantity, world.numbers)):
                values.append(Comparison("==", quantity, world.worked_out(quantity)))
    yield Callout("False. It fails for these classes.", "caution")
    rows: list[tuple[Text, ...]] = [
        (shown(c), *map(str, row))
        for c, table in world.tables.items()
        for row in sorted(table, key=str)
    ]
    header = "Class", *(f"Point {x}" for x in range(max(map(len, rows), default=0) - 1))
    caption = "Each row is one hypothesis, with the label that it gives to each point."
    if "compose" in map(operator_of, question.classes):
        caption += " In a composition, the label 0 is the next class's point 0, and so on."
    yield Table(header, tuple(rows), caption)
    false = shown(world.worked_out(question.statement))
    yield Paragraph(
        say(
            "Here {values}. So the statement would say {false}.",
            values=listed(map(shown, values)),
            false=false,
        )
    )
