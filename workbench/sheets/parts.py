"""A problem in parts (a), (b), (c). Each part is a problem of any kind."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from functools import partial
from random import Random
from string import ascii_lowercase
from typing import Any, ClassVar

from workbench.document.model import Block, Figure, Paragraph, Text
from workbench.document.prose import maths
from workbench.errors import InputError
from workbench.notation.parser import parse_term
from workbench.notation.symbols import symbols
from workbench.notation.tree import Name
from workbench.sheets import formulas
from workbench.sheets.answers import Again, Answer
from workbench.sheets.problem import Draw, Posed, Problem, Question
from workbench.sheets.questions import ask, located


class Parts(Problem):
    """Its `values` are the shared ones, and each part's own under names such as b.eps."""

    parts: tuple[Problem, ...] = ()

    since: ClassVar[int] = 2
    fills_itself: ClassVar[bool] = True

    def holding(self, parts: Mapping[str, Problem]) -> "Parts":
        values, names = dict(self.values), set(self.values)
        for letter, part in parts.items():
            values |= {f"{letter}.{name}": choices for name, choices in part.values.items()}
            if part.name in names:
                raise InputError(f"The name of part ({letter}), {part.name}, is taken already.")
            names |= {part.name} - {""}
        marks = [part.marks or 0 for part in parts.values()]
        total = round(sum(marks), 6)
        if self.marks and (total != self.marks if all(marks) else total >= self.marks):
            raise InputError(f"It has {self.marks:g} marks, but those of its parts make {total:g}.")
        if any(marks) and not all(marks) and not self.marks:
            raise InputError("Some parts have marks and some do not. Give them to all.")
        whole = {
            "parts": tuple(parts.values()),
            "values": values,
            "marks": self.marks or total or None,
        }
        return self.model_copy(update=whole)

    @property
    def mathematics(self) -> dict[str, Any]:
        return {"parts": [(part.kind, part.settings, part.name) for part in self.parts]}

    @property
    def makes_data(self) -> bool:
        return any(part.makes_data for part in self.parts)

    def pose(self, draw: Draw) -> Posed:
        shared = {name: text for name, text in draw.values.items() if "." not in name}
        seed, earlier, letters = draw.rng.random(), dict[str, str](), dict[str, str]()
        shown = self.origin.mentioned(self.text)
        questions: list[Question] = []
        finals: list[Answer] = []
        support: list[Answer] = []
        for letter, part in zip(ascii_lowercase, self.parts, strict=False):
            own = {name: draw.values[f"{letter}.{name}"] for name in part.values}
            asking = partial(_asked, shared, own, f"{seed} {letter}", draw)
            with located(f"part ({letter})"):
                question = asking(part, earlier)
            used = {name: letters[name] for name in _used(question, own, earlier)}
            if used and part.form:
                which = " and ".join(f"({each})" for each in used.values())
                notes = *question.posed.notes, f"its options may give away the answer to {which}"
                question = replace(question, posed=replace(question.posed, notes=notes))
            questions.append(_without_repeats(_citing(question, used, own, shown), questions))
            # The author's working may hold for the right earlier answer alone.
            unworked = part.model_copy(update={"solution": ""} if hasattr(part, "solution") else {})
            again = partial(_again, partial(asking, unworked), {**earlier})
            finals += _answers(question, letter, used, again)
            support += [replace(a, part=letter, marks=part.marks) for a in question.posed.support]
            if part.name:
                earlier[part.name], letters[part.name] = _carried(question, letter), letter
        posed = [question.posed for question in questions]
        return Posed(
            "",
            "",
            "",
            (),
            tuple(finals),
            "",
            flaw=next(self.flaws(questions, shared), ""),
            data=repr([each.data for each in posed]) * any(each.data for each in posed),
            support=tuple(support),
            parts=tuple(questions),
            notes=tuple(
                f"in part ({letter}), {note}"
                for letter, each in zip(ascii_lowercase, posed, strict=False)
                for note in each.notes
            ),
        )

    def flaws(self, questions: list[Question], shared: Mapping[str, str]) -> Iterator[str]:
        """A part whose values are all fixed may be vacuous on purpose."""
        varying = [name for name in shared if self.values[name].size > 1]
        for part, question in zip(self.parts, questions, strict=True):
            varies = part.makes_data or any(each.size > 1 for each in part.values.values())
            varies = varies or any(_depends(question, name) for name in varying)
            if question.posed.flaw and varies:
                yield question.posed.flaw


def _depends(question: Question, name: str) -> bool:
    """Its formulas can be read only once their slots are filled."""
    return name in question.problem.slots or question.problem.filled(question.values).uses(name)


def _asked(
    shared: Mapping[str, str],
    own: Mapping[str, str],
    seed: str,
    draw: Draw,
    part: Problem,
    earlier: Mapping[str, str],
) -> Question:
    known = {**shared, **earlier}
    filled = {name: formulas.filled(text, known) for name, text in own.items()}
    wanted = {name: text for name, text in known.items() if part.filled(known).uses(name)}
    question = ask(part, wanted | filled, Random(seed), draw.engines, known | filled)
    secret = set(earlier) | {name for name in own if formulas.mentioned(own[name]) & set(earlier)}
    printed = part.origin.mentioned(f"{part.text} {part.hint}") | part.slots
    for name in sorted(secret & printed):
        raise InputError(f"{{{name}}} would print the answer to an earlier part in this one.")
    for name, text in (wanted | filled).items():
        if name in secret and _would_show(question, name, text):
            raise InputError(
                f"Its question would print {name}, which is the answer to an earlier part. "
                'Give your own text, with hide = "all".'
            )
    return question


def _would_show(question: Question, name: str, text: str) -> bool:
    """A pointer can replace a number that is stated, but not one inside a class or a formula."""
    hide, posed = question.problem.hide, question.posed
    if hide == "all" or not posed.given:
        return False
    return name not in posed.stated or (hide is None and bool(symbols(parse_term(text))))


def _used(question: Question, own: Mapping[str, str], earlier: Mapping[str, str]) -> list[str]:
    inside = formulas.mentioned(" ".join(own.values()))
    return [
        name for name in earlier if name in inside or name not in own and _depends(question, name)
    ]


def _answers(
    question: Question, letter: str, used: Collection[str], again: Callable[..., Answer]
) -> Iterator[Answer]:
    """A kind may name its own answers. Those names get the part's letter, to keep them apart."""
    part, found = question.problem, question.posed.answers
    names = {each.name: f"{letter}.{each.name}" for each in found if each.name}
    names |= {found[0].name: part.name} if part.name and found[0].name else {}
    for place, answer in enumerate(found):
        if inner := answer.again:
            own = {names[name]: name for name in answer.uses}
            answer = answer.following(own, partial(_renamed, inner, own))
        elif used and not answer.shown:  # a list of options stays as it was printed
            answer = answer.following(used, partial(again, place))
        name = part.name if part.name and not place else names.get(answer.name, "")
        yield replace(answer, name=name, part=letter, marks=part.marks)


def _renamed(again: Again, names: Mapping[str, str], given: Mapping[str, str]) -> Answer:
    return again({names[name]: text for name, text in given.items()})


def _again(
    asking: Callable[..., Question],
    earlier: Mapping[str, str],
    place: int,
    given: Mapping[str, str],
) -> Answer:
    """The answer that follows from a student's own earlier ones."""
    found = asking({**earlier, **given}).posed.answers
    if place >= len(found):
        raise InputError("That value leads to another kind of answer.")
    return found[place]


def _carried(question: Question, letter: str) -> str:
    first = question.posed.answers[0]
    try:
        if not first.options:
            parse_term(formulas.of_answer(first))
            return formulas.of_answer(first)
    except InputError:
        pass
    raise InputError(f"The answer to part ({letter}) is no number or formula, so it has no name.")


def _citing(
    question: Question, used: Mapping[str, str], own: Mapping[str, str], shown: Collection[str]
) -> Question:
    """A part states no value that the opening has shown, and only points to an earlier answer."""
    stated: dict[str, Text] = {}
    for name, text in question.posed.stated.items():
        sources = (formulas.mentioned(own[name]) if name in own else {name}) & set(used)
        which = " and ".join(f"({used[each]})" for each in sorted(sources))
        if sources and question.posed.given:  # where the student sees the letter
            stated[name] = maths(Name(name)), f" from your answer to {which}"
        elif not sources and (name in own or name not in shown):
            stated[name] = text
    return replace(question, posed=replace(question.posed, stated=stated))


def _without_repeats(question: Question, before: list[Question]) -> Question:
    """What an earlier part has printed is not printed again, if the author's words stand in."""
    posed = question.posed
    seen = [_look(block) for each in before for block in each.posed.given]
    new = tuple(block for block in posed.given if _look(block) not in seen)
    if question.problem.hide == "all" or (question.problem.text and not new):
        posed = replace(posed, given=new)
    working = list(map(_look, posed.solution))
    for letter, each in zip(ascii_lowercase, before, strict=False):
        if working[1:] and working == list(map(_look, each.posed.solution)):
            posed = replace(posed, solution=(Paragraph(f"See the solution to ({letter})."),))
    return replace(question, posed=posed)


def _look(block: Block) -> object:
    return (block.caption, block.alt) if isinstance(block, Figure) else block
