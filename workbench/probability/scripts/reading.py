"""A proof as people write it: one declaration, assumption, definition or claim to a line."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from workbench.algebra.terms import ONE
from workbench.errors import InputError, in_context
from workbench.notation.clauses import listed_clauses
from workbench.notation.functions import OPERATORS, SPELLINGS
from workbench.notation.indices import families, with_indices
from workbench.notation.parser import parse_either, parse_formula, parse_term
from workbench.notation.statements import undeclared
from workbench.notation.symbols import is_counter
from workbench.notation.tree import (
    Call,
    Comparison,
    Formula,
    Indexed,
    Name,
    Probability,
    Term,
    conjuncts,
    indicator,
    names,
    rewrite,
    substitute,
    walk,
)
from workbench.notation.words import NAME, canonical_name, plain_characters, shortened
from workbench.probability.declarations import (
    declared_events,
    is_link,
    random_names,
    read_declarations,
    read_function,
    with_events,
)
from workbench.probability.model import Declaration, members_of, subscripts
from workbench.probability.scripts.definitions import expanded
from workbench.probability.scripts.lines import Kind, Line, Script, over, ranged
from workbench.probability.scripts.ranges import Range
from workbench.probability.scripts.sentences import (
    Sentence,
    as_declaration,
    compared_letter,
    read_range,
    read_sentence,
)

MOST_LINES = 200


_DECLARES = re.compile(
    r"[~∼]|\b(?:independent|i\.?i\.?d|identically distributed|random variables?|events)\b", re.I
)
_EVENT = re.compile(
    r"(\S+)\s+(?:be|=|is)\s+the event(?: that|:)?\s+(.+)|(\S+)\s*:?=\s*(.*[<>=≤≥].*)", re.I
)
_FIRST = Name("leftSideOfChain")  # stands in for the side that a line leaves out


def read_script(text: str) -> Script:
    rows = []
    for number, row in enumerate(text.splitlines(), start=1):
        with in_context(f"Line {number}: "):
            rows.append((number, read_sentence(row)))
    rows = [row for row in rows if row[1].maths]
    if len(rows) > MOST_LINES:
        raise InputError(f"A proof may have {MOST_LINES} lines, and this has {len(rows):,}.")
    lines: list[Line] = []
    reader = _Reader(lines, _labelled([sentence for _, sentence in rows]))
    # What is to be shown may stand above the declarations and definitions that it uses.
    for number, sentence in sorted(rows, key=lambda row: row[1].keyword == "show"):
        with in_context(f"Line {number}: "):
            lines += reader.read(number, sentence)
    lines = list(expanded(_indexed(lines)))
    formulas = [line.bounded for line in lines if line.meant and line.kind is not Kind.LET]
    for place, line in enumerate(lines):
        with in_context(f"Line {line.number}: "):
            lines[place] = ranged(line, formulas, Script(tuple(lines)).is_plain)
    return Script(tuple(sorted(lines, key=lambda line: line.number)))


def _labelled(sentences: Sequence[Sentence]) -> set[str]:
    """The L of L(h), or of L(x) beside "for all x". Then L(h) is the member L_h of a family."""
    return {
        canonical_name(name)
        for each in sentences
        for letter in (*map(re.escape, each.ranges), r"[fgh](?:_\w+)?")
        for name in re.findall(rf"({NAME})\({letter}\)", each.maths)
        if canonical_name(name).lower() not in (*SPELLINGS, *map(str.lower, OPERATORS))
    }


@dataclass
class _Reader:
    lines: list[Line]  # those that have been read
    labelled: set[str]
    events: set[str] = field(default_factory=set)  # the names that stand for one
    chance: str = ""  # the probability that was last stated

    def read(self, number: int, sentence: Sentence) -> list[Line]:
        text, kind = sentence.maths, Kind[(sentence.keyword or "claim").upper()]
        blank = Line(
            number, kind, Declaration(()), sentence.by, sentence.remark, label=sentence.label
        )
        function = read_function(text)
        declares = function or kind is Kind.RANDOM or _DECLARES.search(text)
        if declares and (kind is Kind.SHOW or sentence.is_inferred):
            raise InputError(
                "A distribution, independence or convexity is declared, and not shown or deduced."
            )
        if function:
            return [replace(blank, kind=Kind.FUNCTION, written=function)]
        if declares:
            if any(read_range(each).low != ONE for each in sentence.ranges):
                raise InputError("A declaration is about every member of a family, from the first.")
            return list(self._declarations(text, replace(blank, kind=Kind.RANDOM)))
        if kind is Kind.WHOLE:
            whole = [Name(canonical_name(name)) for name in re.split(r",|\band\b", text)]
            return [replace(blank, written=Comparison("==", name, name)) for name in whole]
        if not self._random and (needed := undeclared(text)):
            raise InputError(f"This is about chance. Declare above it: random {needed}")
        if sentence.by.lower().startswith("quoted "):
            blank = replace(blank, kind=Kind.QUOTE, by=sentence.by[len("quoted ") :])
        if kind is Kind.LET and not re.search(r"(?<![<>=!])=|\bbe\b", text):
            blank = replace(blank, kind=Kind.ASSUME)  # as in "let t > 0"
        if blank.kind is Kind.ASSUME:
            sentence = replace(sentence, maths=_with_ands(text))
        if blank.kind is Kind.LET:
            return [self._definition(sentence, blank)]
        return list(self._links(*self._claim(sentence, blank)))

    @property
    def _random(self) -> frozenset[str]:
        above = Script(tuple(self.lines))
        random = random_names(above.declarations)
        for definition in above.definitions:
            defined, *used = (name.split("_")[0] for name in names(definition))
            random |= {defined} if random & set(used) else set()
        return random

    def _declarations(self, text: str, blank: Line) -> Iterator[Line]:
        for part in text.split(";"):
            yield from self._declared(*as_declaration(part), blank)

    def _declared(self, text: str, condition: str, blank: Line) -> Iterator[Line]:
        self.events |= declared_events([text])
        for declared in read_declarations(text):
            is_added = is_link(declared, Script(tuple(self.lines)).declarations)
            yield replace(blank, written=replace(declared, apart=is_added))
            for member in declared.members if condition else ():
                fact = substitute(
                    parse_formula(f"{_FIRST.name} {condition}"), {_FIRST.name: member}
                )
                yield replace(blank, kind=Kind.ASSUME, written=fact, remark="")

    def _formula(self, text: str) -> Formula:
        text = with_events(text, self.events)
        declared = [each.name for each in Script(tuple(self.lines)).functions]
        labelled = self.labelled - set(declared)

        def as_member(node: Any) -> Any:
            is_member = isinstance(node, Call) and node.function in labelled
            return Indexed(node.function, node.arguments) if is_member else node

        return rewrite(parse_formula(text, self._random, [*declared, *labelled]), as_member)

    def _definition(self, sentence: Sentence, blank: Line) -> Line:
        event = _EVENT.fullmatch(sentence.maths)
        name, meaning = filter(None, event.groups()) if event else ("", "")
        meaning = re.sub(r"^\{(.*)\}$", r"\1", meaning)
        if event and (event[1] or not _is_term(meaning, self._random)):
            each = self._formula(meaning)
            happens = over(self._spans(sentence, each), each)
            self.events.add(name.partition("_")[0])
            return replace(blank, written=Comparison("==", parse_term(name), indicator(happens)))
        text = re.sub(r"\s+be\s+|:=", " = ", sentence.maths, count=1)
        return replace(blank, written=self._formula(text))

    def _claim(self, sentence: Sentence, blank: Line) -> tuple[Formula, Line]:
        text, last = sentence.maths, self.lines[-1] if self.lines else blank
        if plain_characters(text).lstrip()[0] in "<>=":
            if last.kind not in (Kind.CLAIM, Kind.QUOTE) or not isinstance(
                last.written, Comparison
            ):
                raise InputError(f"{shortened(text)} has nothing on its left.")
            formula = substitute(
                self._formula(f"{_FIRST.name} {text}"), {_FIRST.name: last.written.right}
            )
            blank = replace(blank, start=last.start or last.written.left)
        else:
            formula = self._formula(text)
        if sentence.is_on_event and not self.chance:
            raise InputError('No line above says "with probability at least".')
        chance = self.chance if sentence.is_on_event else sentence.chance
        self.chance = chance or self.chance
        # With random variables, a line holds for every value of its subscripts in any case.
        is_general = not (chance or Script(tuple(self.lines)).is_plain)
        spans = self._spans(sentence, formula)
        formula = formula if is_general else over(spans, formula)
        if chance:
            formula = Comparison(">=", Probability(formula), parse_term(chance, self._random))
        return formula, replace(blank, spans=spans, is_general=is_general)

    def _spans(self, sentence: Sentence, formula: Formula) -> tuple[Range, ...]:
        whole = [line.written for line in self.lines if line.kind is Kind.WHOLE]
        for text in sentence.ranges:
            letter = compared_letter(text)
            is_whole = Comparison("==", Name(letter), Name(letter)) in whole
            if letter and not (is_whole or is_counter(letter, formula)):
                raise InputError(
                    f'"for all" counts through whole numbers. To claim this of a real {letter}, '
                    f"leave those words out, and write above it: assume {shortened(text)}"
                )
        return tuple(map(read_range, sentence.ranges))

    def _links(self, formula: Formula, line: Line) -> Iterator[Line]:
        links = [part for part in conjuncts(formula) if isinstance(part, Comparison)]
        is_chain = len(links) == len(conjuncts(formula)) and all(
            a.right == b.left for a, b in pairwise(links)
        )
        if line.kind is not Kind.CLAIM or not is_chain:
            yield replace(line, written=formula)
            return
        for place, link in enumerate(links):
            yield replace(
                line, written=link, start=line.start or (links[0].left if place else None)
            )


def _with_ands(text: str) -> str:
    parts = listed_clauses(text)
    return " and ".join(f"({part})" for part in parts) if parts[1:] else text


def _is_term(text: str, random: Collection[str]) -> bool:
    with suppress(InputError):
        return isinstance(parse_either(text, random), Term)
    return False


def _indexed(lines: Sequence[Line]) -> list[Line]:
    """W_t, W_0 and W_(t - 1) are members of one family, on whichever lines they stand."""
    members = members_of(Script(tuple(lines)).declarations)
    indices = {name for member in members for part in subscripts(member) for name in names(part)}
    indices |= {span.index for line in lines for span in line.spans}
    trees = [node for line in lines for node in (line.written, line.start) if _is_tree(node)]
    indices |= {n.index for tree in trees for n in walk(tree) if hasattr(n, "index")}  # type: ignore[arg-type]
    found = with_indices(*trees, indices=indices, stems=families(*members))  # type: ignore[type-var]
    read = dict(zip(trees, found, strict=True))
    return [
        replace(line, written=read.get(line.written, line.written), start=read.get(line.start))  # type: ignore[arg-type]
        for line in lines
    ]


def _is_tree(part: object) -> bool:
    return isinstance(part, Term | Formula)
