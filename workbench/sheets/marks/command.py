"""mark: a spreadsheet of answers in, marks and feedback out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from glob import escape
from pathlib import Path
from typing import Any

from workbench.algebra.numbers.constants import whole
from workbench.deadline import Deadline
from workbench.document.formats import DOCUMENT_FORMATS, render, require_format
from workbench.document.model import Document
from workbench.document.prose import plural
from workbench.document.result import Result, Status
from workbench.document.usage import Option, command
from workbench.errors import InputError
from workbench.files import files_like, write_files, written_together
from workbench.notation.tables import csv_bytes
from workbench.notation.values import as_text
from workbench.notation.words import first_few
from workbench.progress import announce
from workbench.sheets.build import Source, load_spec
from workbench.sheets.engines import Engines
from workbench.sheets.marks import report, tables
from workbench.sheets.marks.glyphs import settable, settable_text
from workbench.sheets.marks.issued import fitting_key, issue, keys_in, own_key, read_key
from workbench.sheets.marks.responses import read_responses
from workbench.sheets.marks.students import (
    REPEATS,
    Student,
    decided,
    mark_class,
    read_decisions,
    without_repeats,
)
from workbench.sheets.roster import file_names, namings

SPREADSHEETS = (".csv", ".xlsx")
ROWS_SHOWN = 30
SUSPICIOUS = 5  # wrong answers, with no right one


@dataclass(frozen=True, repr=False)
class Marks(Result):
    """`students`, `review`, `summary` and `slips` are lists of dicts, as pandas takes them."""

    title: str
    marked: tuple[Student, ...]
    notes: tuple[str, ...] = ()
    files: tuple[str, ...] = ()

    @property
    def status(self) -> Status:
        is_open = any(each.held or each.pending for each in self.marked)
        return Status.UNDECIDED if is_open else Status.ANSWERED

    def to_json(self) -> dict[str, Any]:
        students = [
            {name: getattr(each, name) for name in ("name", "code", "total", "pending", "out_of")}
            | {"parts": list(map(tables.part_record, each.parts))}
            for each in self.marked
        ]
        return {
            "students": students,
            "review": list(tables.review(self.marked)),
            "summary": list(tables.summary(self.marked)),
            "slips": list(tables.slips(self.marked)),
            "notes": list(self.notes),
            "files": list(self.files),
        }

    def document(self) -> Document:
        wrote = [f"Wrote {first_few(self.files, 3)}."] * bool(self.files)
        return report.report(self.title, self.marked, [*self.notes, *wrote], ROWS_SHOWN)

    def save(self, path: str | Path) -> None:
        """Write the marks as a spreadsheet, or the whole report as a document."""
        write_files(self._marks_files(Path(path)))

    def _marks_files(self, path: Path) -> dict[Path, bytes]:
        if require_format(path, (*SPREADSHEETS, *DOCUMENT_FORMATS)) in DOCUMENT_FORMATS:
            try:
                return render(report.report(self.title, self.marked, self.notes, None), path)
            except InputError:
                marked, notes = map(settable, self.marked), map(settable_text, self.notes)
                return render(report.report(self.title, [*marked], [*notes], None), path)
        every = tables.marks, tables.answers, tables.review, tables.summary, tables.slips
        rows = {each.__name__.capitalize(): list(each(self.marked)) for each in every}
        return _spreadsheet(path, {name: (list(x[0]), x) for name, x in rows.items() if x})

    def _feedback_files(self, path: Path) -> dict[Path, bytes]:
        """A paper that is held back gets none."""
        students, contents = [each for each in self.marked if not each.held], dict[Path, bytes]()
        everyone = list({each.name for each in self.marked} - {""})
        names = dict(zip(everyone, file_names(everyone), strict=True))
        for done, student in enumerate(students):
            announce("Writing feedback", done, len(students))
            own = path.with_stem(f"{path.stem}-{names[student.name]}")
            try:
                contents |= render(report.feedback(self.title, student), own)
            except InputError:
                contents |= render(report.feedback(self.title, settable(student)), own)
        return contents


def _spreadsheet(
    path: Path, sheets: dict[str, tuple[Sequence[str], Sequence[tables.Record]]]
) -> dict[Path, bytes]:
    """A CSV file holds only the first of the sheets."""
    if path.suffix.lower() == ".xlsx":
        return {path: tables.workbook(sheets)}
    header, rows = next(iter(sheets.values()))
    cells = ([f"{x:g}" if isinstance(x, float) else x for x in map(r.get, header)] for r in rows)
    return {path: csv_bytes(header, cells)}


@command(
    "SPEC RESPONSES",
    examples=[
        "mark quiz.toml responses.csv --seed 1",
        "mark quiz.toml responses.xlsx -o marks.xlsx --review review.xlsx",
        "mark quiz.toml responses.csv --feedback feedback/quiz.pdf",
    ],
    note="RESPONSES has the columns student and code, and then one for each answer: 1, 2a, 2b.",
    output=Option("FILE", "The marks as .xlsx or .csv, or a report as .pdf, .html, ...", Path),
    seed=Option("N", "The seed of the papers. Default: that in their answers file, or 0.", int),
    key=Option("FILE", "The papers' answers file, if it is not beside SPEC or RESPONSES.", Path),
    review=Option("FILE", "Write the list for you to decide or, if it exists, read it.", Path),
    feedback=Option("FILE", "Write a document for each student, with their name added.", Path),
    repeats=Option("first|last|best", "Which row counts, if a student has several."),
)
def mark(
    spec: Source,
    responses: str | Path,
    *,
    output: str | Path | None = None,
    seed: int | None = None,
    key: str | Path | None = None,
    review: str | Path | None = None,
    feedback: str | Path | None = None,
    repeats: str | None = None,
    timeout: float | None = None,
) -> Marks:
    """Mark a class's answers to a sheet, and name each student's slips.

    >>> spec = {"title": "Quiz", "problem": [{"kind": "vc", "class": "interval"}]}
    >>> mark(spec, [{"student": "s001", "1": 2}]).students[0]["total"]
    1.0

    `responses` is a file or a DataFrame. What cannot be read or decided is listed in the
    result's `review`, and its marks are None. The file `review` gets that list if it does not
    exist. If it does, the marks that you have filled in there are used, and it is left as it is.
    """
    deadline = Deadline(timeout)
    if repeats not in (None, *REPEATS):
        raise InputError(f"repeats={repeats} must be first, last or best.")
    output, review, feedback = (Path(each) if each else None for each in (output, review, feedback))
    formats = (*SPREADSHEETS, *DOCUMENT_FORMATS), SPREADSHEETS, DOCUMENT_FORMATS
    for path, known in zip((output, review, feedback), formats, strict=True):
        if path:
            require_format(path, known)
    is_reviewed = bool(review and files_like(review.parent, escape(review.name)))
    with written_together():
        decisions = read_decisions(review) if review and is_reviewed else {}
        seed = None if seed is None else whole(as_text(seed), "seed")
        title, students, notes = _marked(spec, Path(responses), seed, key, deadline)
        students, repeated = without_repeats(decided(students, decisions), repeats)
        notes += [f"Took {plural(len(decisions), 'decision')} from {review}."] * is_reviewed
        result = Marks(title, tuple(students), (*notes, *repeated))
        contents = result._marks_files(output) if output else {}
        if review and not is_reviewed and (waiting := list(tables.review(students))):
            contents |= _spreadsheet(review, {"Review": (tables.REVIEW, waiting)})
        contents |= result._feedback_files(feedback) if feedback else {}
        write_files(contents)
    return replace(result, files=tuple(map(str, contents)))


def _marked(
    source: Source, path: Path, seed: int | None, key_path: str | Path | None, deadline: Deadline
) -> tuple[str, list[Student], list[str]]:
    with deadline.enforced():
        spec, own = load_spec(source)
        responses = read_responses(path)
        codes, folder = set(filter(None, responses.codes)), own.parent if own else Path()
        nearby = [] if key_path else keys_in([folder, path.parent, Path()])
        key = read_key(Path(key_path)) if key_path else None
        key = key or fitting_key(nearby, codes, namings(responses.table), seed)
    engines = Engines(deadline)
    if not (key or codes):
        key = own_key([each for each in nearby if seed in (None, each.seed)], spec, engines)
    if key and len(key.problems) > 1 and not (codes or key.students):
        raise InputError(
            f"{path} has no codes, and {key.path} lists several papers. Add a column named code."
        )
    issued = issue(spec, engines, codes, key, seed)
    named = responses.names(key.students if key else ())
    students, notes = mark_class(responses, named, issued, deadline)
    for row in tables.summary(students):
        if row["wrong"] >= SUSPICIOUS and not row["right"]:
            notes.append(
                f"Nobody has {row['label']} right. Check the key, and the column's heading."
            )
    unmarked = [str(i) for i, problem in enumerate(spec.problems, 1) if not problem.marks]
    if 0 < len(unmarked) < len(spec.problems):
        notes.append(
            f"The spec gives no marks for problem {', '.join(unmarked)}. "
            "Such a problem, or each of its parts, is worth 1."
        )
    return spec.front.title, students, [*issued.notes, *notes]
