"""A whole class: each row's paper and marks, and what only the instructor can settle."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from workbench.deadline import Deadline
from workbench.errors import InputError
from workbench.notation.cells import number
from workbench.notation.rows import read_sheet
from workbench.notation.tables import line_list
from workbench.notation.words import shortened
from workbench.progress import announce
from workbench.sheets.answers import Asked
from workbench.sheets.marks.columns import answers_in, find_columns
from workbench.sheets.marks.issued import Issued
from workbench.sheets.marks.responses import Responses
from workbench.sheets.marks.scoring import Part, Scorer, Verdict
from workbench.sheets.roster import identity, students_table

REPEATS = ("first", "last", "best")
CHANGED = "The problem is not the one that was set. Restore the spec, and the seed, of the papers."


@dataclass(frozen=True)
class Student:
    name: str
    code: str
    line: int | None  # of the responses; None for a student of the roster who sent none
    parts: tuple[Part, ...] = ()
    held: str = ""  # why the instructor must look at the whole paper

    @property
    def earned(self) -> float:
        return round(sum(part.marks or 0 for part in self.parts), 6)

    @property
    def total(self) -> float | None:
        """The marks that are settled. None if none are, so that it is never taken for a zero."""
        settled = [part for part in self.parts if part.marks is not None]
        is_open = len(settled) < len(self.parts) and all(not part.typed for part in settled)
        return None if self.held or is_open else self.earned

    @property
    def pending(self) -> float:
        return round(sum(p.out_of for p in self.parts if p.marks is None or self.held), 6)

    @property
    def out_of(self) -> float:
        return round(sum(part.out_of for part in self.parts), 6)


def mark_class(
    responses: Responses, names: Sequence[str], issued: Issued, deadline: Deadline
) -> tuple[list[Student], list[str]]:
    """A student for each row, and then for each one of the roster who has no row. Also notes."""

    def all_asked(variant: int) -> Iterator[Asked]:
        for place, question in enumerate(issued.papers[variant - 1], 1):
            yield from question.asked(place, question.posed.support)

    @cache
    def collected(variant: int) -> list[list[Asked]]:
        """For each problem. Support that the form did not collect takes no share of the marks."""
        problems = []
        for place, question in enumerate(issued.papers[variant - 1], 1):
            posed, every = question.posed, question.asked(place, question.posed.support)
            support = [x.answer for x in every if x.is_support and x.label in columns]
            answered = {each.part for each in (*posed.answers, *support)}
            support += [each for each in posed.support if each.part not in answered]
            problems.append(question.asked(place, support))
        return problems

    listed = issued.key.students if issued.key else {}
    assigned = {identity(name): (name, variant) for name, variant in listed.items()}
    found = [
        _paper_of(code, assigned.get(identity(name), ("", None))[1], responses, issued)
        for name, code in zip(names, responses.codes, strict=True)
    ]
    asked = [x for variant in sorted({v or 1 for v, _ in found}) for x in all_asked(variant)]
    columns, notes = find_columns(responses, asked)
    unseen = (
        x.label for x in asked if x.is_support and not (x.answer.optional or x.label in columns)
    )
    if labels := ", ".join(dict.fromkeys(unseen)):
        notes.append(f"These have no column, so the other answers share their marks: {labels}.")

    scorer, changed, students = Scorer(deadline), cache(issued.changed), []
    table = responses.table
    rows = zip(names, responses.codes, table.lines, table.rows, found, strict=True)
    for done, (name, code, line, row, (variant, held)) in enumerate(rows):
        announce("Marking", done, len(names))
        parts: list[Part] = []
        for place, problem in enumerate(collected(variant or 1), 1):
            typed, unsplit = answers_in(row, columns, [each.label for each in problem])
            if variant and place not in changed(variant):
                parts += scorer.problem(problem, typed, unsplit)
            else:
                waiting = (Part.of(x, typed.get(x.label, ""), Verdict.REVIEW) for x in problem)
                parts += (replace(p, expected="", comment=CHANGED * bool(variant)) for p in waiting)
        if not name:
            held = "The row names no student."
        elif assigned and identity(name) not in assigned:
            held = held or "The student is not on the roster."
        name = assigned.get(identity(name), (name,))[0]
        students.append(Student(name, code, line, tuple(parts), held))
    present = set(map(identity, names))
    absent = (name for key, (name, _) in assigned.items() if key not in present)
    return students + [
        Student(name, "", None, held="There is no response.") for name in absent
    ], notes


def _paper_of(
    code: str, assigned: int | None, responses: Responses, issued: Issued
) -> tuple[int | None, str]:
    """The row's paper, if that can be told, and any reason to hold back its marks."""
    variant, held = issued.codes.find(code) if code else assigned, ""
    if responses.code_column is None and not (issued.key and len(issued.key.problems) > 1):
        variant = 1
    if variant is None:
        return (
            None,
            f"The code {shortened(code)} identifies no paper." if code else "There is no code.",
        )
    if variant > len(issued.papers):
        return None, "The spec no longer gives this paper. Restore it as it was."
    if assigned not in (None, variant):
        held = f"The code {code} is that of another student's paper."
    elif issued.key and max(issued.key.problems[variant]) > len(issued.papers[0]):
        held = "The paper had more problems than the spec now has."
    return variant, held


def without_repeats(
    students: Sequence[Student], keep: str | None
) -> tuple[list[Student], list[str]]:
    """Rows that differ are all held, unless `keep` says which one counts."""
    groups: dict[object, list[Student]] = {}
    for student in students:
        groups.setdefault(identity(student.name) or student.line, []).append(student)
    kept, notes = [], []
    for group in groups.values():
        lines = line_list([student.line or 0 for student in group])
        is_same = len({(each.code, *(p.typed for p in each.parts)) for each in group}) == 1
        if len(group) == 1:
            kept += group
        elif keep == "best" and any(each.pending for each in group) or not keep:
            fault = (
                f"The student has several rows, {'alike' if is_same else 'which differ'}: {lines}."
            )
            kept += [replace(each, held=f"{fault} {each.held}".strip()) for each in group]
        else:
            best = max(group, key=lambda each: each.earned)
            kept.append(chosen := {"first": group[0], "last": group[-1], "best": best}[keep])
            notes.append(f"{chosen.name} has {lines}. Line {chosen.line} counts.")
    return kept, notes


class Decision(NamedTuple):
    marks: float
    comment: str
    place: str  # for a message


def read_decisions(path: Path) -> dict[tuple[str, str], Decision]:
    """The rows of a review list whose marks the instructor has filled in, by student and label."""
    table = students_table(read_sheet(path))
    headings = [name.casefold() for name in table.names]
    if not {"student", "label", "marks"} <= set(headings):
        raise InputError(
            f"{path} is no review list: it needs the columns student, label and marks."
        )
    found: dict[tuple[str, str], Decision] = {}
    for index, cells in enumerate(table.rows):
        row, place = dict(zip(headings, cells, strict=True)), f"Line {table.lines[index]} of {path}"
        if not row["marks"]:
            continue
        marks = number(row["marks"], ".") or number(row["marks"], ",")
        if marks is None or "%" in row["marks"]:
            raise InputError(f"{place}: the marks, {shortened(row['marks'])}, are not a number.")
        key = identity(row["student"]), row["label"].casefold()
        if key in found and found[key].marks != float(marks):
            raise InputError(f"{place} and an earlier line give one answer different marks.")
        found[key] = Decision(float(marks), row.get("comment", ""), place)
    return found


def decided(
    students: Sequence[Student], decisions: Mapping[tuple[str, str], Decision]
) -> list[Student]:
    def settled(name: str, part: Part) -> Part:
        if not (decision := decisions.get((identity(name), part.label))):
            return part
        if not 0 <= decision.marks <= part.out_of:
            raise InputError(
                f"{decision.place}: {part.label} takes from 0 to {part.out_of:g} marks."
            )
        return replace(
            part, verdict=Verdict.DECIDED, marks=decision.marks, comment=decision.comment, slip=""
        )

    known = {(identity(each.name), part.label) for each in students for part in each.parts}
    for key in decisions.keys() - known:
        raise InputError(
            f"{decisions[key].place} gives marks, but not to a student and a label of the "
            "responses. A fault in a whole paper is put right in the responses themselves."
        )
    return [replace(s, parts=tuple(settled(s.name, p) for p in s.parts)) for s in students]
