"""From a spec to finished files."""

import os
import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from workbench.algebra.numbers.constants import whole
from workbench.deadline import Deadline
from workbench.document.formats import DOCUMENT_FORMATS, render, require_format
from workbench.document.model import Block, Bullets, Document, Paragraph
from workbench.document.prose import plural
from workbench.document.result import Result
from workbench.document.usage import Option, command
from workbench.errors import InputError
from workbench.files import write_files, written_together
from workbench.notation.tables import csv_bytes
from workbench.notation.values import as_text
from workbench.notation.words import first_few
from workbench.progress import announce
from workbench.sheets import catalogue, keys, papers
from workbench.sheets.engines import Engines
from workbench.sheets.platforms import canvas, moodle, tasks
from workbench.sheets.problem import Question
from workbench.sheets.roster import file_names, read_roster
from workbench.sheets.spec import Options, Spec, check_spec, read_spec, validated
from workbench.sheets.variants import Papers, draw_papers

PLATFORMS = {".xml": moodle.quiz, ".zip": canvas.package}
MOST_VARIANTS = 1000
MOST_THREADS = 4
FILES_NAMED = 12

Source = str | Path | Mapping[str, Any]


@dataclass(frozen=True, repr=False)
class Sheet(Result):
    """`answers` has the rows of the CSV: one for each answer to each problem on each paper."""

    title: str
    files: tuple[str, ...]
    answers: tuple[Mapping[str, Any], ...] = ()
    notes: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {"files": list(self.files), "answers": list(self.answers), "notes": list(self.notes)}

    def document(self) -> Document:
        names = self.files
        if len(names) > FILES_NAMED:
            names = (*names[:2], "…", *names[-3:])
        written: tuple[Block, ...] = (
            (Paragraph(f"Wrote {names[0]}"),)
            if len(names) == 1
            else (Paragraph(f"Wrote {plural(len(self.files), 'file')}:"), Bullets(names))
        )
        return Document(self.title, (*map(Paragraph, self.notes), *written))


@command(
    "NAME|SPEC.toml",
    examples=[
        "sheet pac -o pac.pdf",
        "sheet pac --init -o quiz.toml",
        "sheet quiz.toml -o quiz.pdf --variants 30 --seed 1",
    ],
    output=Option("FILE", "A .pdf .html .tex .docx .md .ipynb, Moodle .xml or Canvas .zip.", Path),
    variants=Option("N", "N different papers, with keys and a CSV of answers.", int),
    roster=Option("FILE", "A list of students, each of whom gets a paper with their name.", Path),
    solutions=Option("inline|key|none", "Where they go. Default: inline, or key with --variants."),
    paper=Option("a4|letter", "The page size."),
    init=Option("", "Copy a built-in sheet's spec, to start your own from.", bool),
)
def sheet(
    spec: Source,
    output: str | Path | None = None,
    *,
    variants: int | None = None,
    roster: str | Path | None = None,
    seed: int = 0,
    solutions: str | None = None,
    paper: str | None = None,
    init: bool = False,
    timeout: float | None = None,
) -> Sheet:
    """Write a sheet of problems with worked solutions.

    >>> spec = {"title": "Sample sizes", "problem": [{"kind": "solve", "bound": "haussler"}]}
    >>> sheet(spec, "sizes.md", solutions="inline").files
    ('sizes.md',)

    `spec` is a built-in sheet's name, a TOML file, or a dict of the same shape. The extension of
    `output` chooses the format. `solutions` is "inline", "key" or "none", and `paper` is "a4" or
    "letter". With `init`, a built-in sheet's spec is copied to `output`, to start your own from.
    Each student in the table `roster` gets a paper: their own, or one of the `variants`.

    A problem that the engines cannot settle raises TimeUp, and nothing is written.
    """
    deadline = Deadline(timeout)
    if init:
        if variants or roster or solutions or paper:
            raise InputError("--init only copies a spec. Build the copy with the other options.")
        return _start_spec(str(spec).strip(), output)
    if output is None:
        raise InputError("Name the file to write, as in -o sheet.pdf.")
    with written_together([Path(output)]):
        with deadline.enforced():
            read, _ = load_spec(spec)
            students = read_roster(Path(roster)) if roster else []
        job = _Job.of(read, Path(output), variants, seed, solutions, paper, students)
        drawn, contents = job.build(deadline)
        write_files(contents)
    rows = tuple(keys.rows(drawn.questions, job.seed, students))
    notes = (*drawn.notes, *job.advice(drawn), *job.left_over(contents))
    return Sheet(read.front.title, tuple(map(str, contents)), rows, notes)


def sheet_files(
    spec: Source,
    name: str,
    *,
    variants: int | None = None,
    seed: int = 0,
    solutions: str | None = None,
    paper: str | None = None,
    deadline: Deadline,
) -> dict[str, bytes]:
    """As `sheet`, but nothing is written. Only a spec that is given as a Path may read files."""
    job = _Job.of(_in_memory(spec), Path(Path(name).name), variants, seed, solutions, paper)
    _, contents = job.build(deadline)
    return {path.name: data for path, data in contents.items()}


def sheet_document(
    spec: Source, *, seed: int = 0, solutions: str = "inline", deadline: Deadline
) -> Document:
    """The first paper, to show on a screen."""
    job = _Job.of(_in_memory(spec), Path("sheet.html"), None, seed, solutions, None)
    [questions] = draw_papers(job.spec, 1, job.seed, Engines(deadline)).questions
    return next(job.documents(questions, 0, ""))[1]


def load_spec(spec: Source) -> tuple[Spec, Path | None]:
    """The spec, and its file if it is the user's own."""
    if isinstance(spec, Path) or (isinstance(spec, str) and catalogue.is_file(spec)):
        return read_spec(Path(spec), str(spec)), Path(spec)
    return _in_memory(spec, Path()), None


def _in_memory(spec: Source, folder: Path | None = None) -> Spec:
    if isinstance(spec, Path):
        return read_spec(spec, str(spec))
    if isinstance(spec, str):
        return check_spec(catalogue.table(spec.strip()), catalogue.find(spec.strip()).stem)
    if not isinstance(spec, Mapping):
        raise InputError("A spec is a built-in sheet's name, or a table with a list of problems.")
    return check_spec(spec, "The spec", folder)


def _start_spec(name: str, output: str | Path | None) -> Sheet:
    source = catalogue.find(name.removesuffix(".toml"))
    path = Path(output or source.name)
    if path.suffix.lower() != ".toml":
        raise InputError(f"--init writes a spec, so {path} must end in .toml.")
    if path.exists():
        raise InputError(f"{path} already exists, and may hold your work. Choose another with -o.")
    write_files({path: source.read_bytes()})
    advice = f"Edit it, then build it with: workbench sheet {path} -o {path.with_suffix('.pdf')}"
    return Sheet(f"A copy of the sheet {source.stem}", (str(path),), notes=(advice,))


@dataclass(frozen=True)
class _Job:
    spec: Spec
    output: Path
    variants: int | None
    seed: int
    solutions: str
    layout: papers.Layout
    students: Sequence[str]

    @classmethod
    def of(
        cls,
        spec: Spec,
        output: Path,
        variants: int | None,
        seed: int,
        solutions: str | None,
        paper: str | None,
        students: Sequence[str] = (),
    ) -> "_Job":
        extension = require_format(output, (*DOCUMENT_FORMATS, *PLATFORMS))
        asked = validated(Options, {"solutions": solutions, "paper": paper})
        if variants is not None:
            variants = whole(as_text(variants), "variants", 1, MOST_VARIANTS)
        if students and extension not in DOCUMENT_FORMATS:
            raise InputError("A learning platform hands out the questions itself. Omit --roster.")
        if students:
            variants = min(variants or len(students), len(students))
        placing = asked.solutions or spec.front.solutions or ("key" if variants else "inline")
        layout = papers.Layout(spec.front, asked.paper or spec.front.paper or "a4", extension)
        return cls(spec, output, variants, whole(as_text(seed), "seed"), placing, layout, students)

    def named(self, ending: str) -> Path:
        return self.output.with_stem(self.output.stem + ending)

    def advice(self, drawn: Papers) -> Iterator[str]:
        """What a platform leaves for the teacher to do."""
        if quiz := PLATFORMS.get(self.layout.extension):
            yield from tasks.notes(pools := list(tasks.pools(drawn.questions)))
            yield from moodle.notes(pools) if quiz is moodle.quiz else ()

    def left_over(self, written: Container[Path]) -> Iterator[str]:
        """A warning about papers and keys that an earlier build seems to have left."""
        stem, extension = map(re.escape, (self.output.stem, self.output.suffix))
        ending = r"-\d{2,4}(-key)?" if self.variants else "-key"
        stale = sorted(
            path.name
            for path in self.output.parent.glob("*")
            if re.fullmatch(stem + ending + extension, path.name) and path not in written
        )
        if stale:
            yield (
                f"Not from this build, and left untouched: {first_few(stale, 3)}. "
                "Old papers and keys may not match the new ones."
            )

    @cached_property
    def numbers(self) -> list[str]:
        digits = max(2, len(str(self.variants)))
        return [f"{number:0{digits}}" for number in range(1, (self.variants or 1) + 1)]

    @cached_property
    def names(self) -> list[str]:
        return file_names(self.students, (f"{number}-key" for number in self.numbers))

    def documents(
        self, questions: Sequence[Question], place: int, code: str
    ) -> Iterator[tuple[Path, Document]]:
        """The copies of one paper, and its key."""
        copy: papers.Copy = "worked" if self.solutions == "inline" else "student"
        ending = f"-{self.numbers[place]}" * bool(self.variants)
        variant = papers.Variant(place + 1, code) if self.variants else None
        for own in range(place, len(self.names), len(self.numbers)):
            named = self.layout.document(questions, copy, variant, self.students[own])
            yield self.named(f"-{self.names[own]}"), named
        if not self.students:
            yield self.named(ending), self.layout.document(questions, copy, variant)
        if self.solutions == "key":
            yield self.named(f"{ending}-key"), self.layout.document(questions, "key", variant)

    def build(self, deadline: Deadline) -> tuple[Papers, dict[Path, bytes]]:
        draw = partial(draw_papers, self.spec, self.variants or 1, self.seed, Engines(deadline))
        if quiz := PLATFORMS.get(self.layout.extension):
            drawn = draw()
            with deadline.enforced():
                pools = list(tasks.pools(drawn.questions))
                bank = quiz(self.spec.front, pools, solutions=self.solutions != "none")
            contents = {self.output: bank}
        else:
            drawn, contents = self.typeset(draw, deadline)
        if self.variants:
            rows = keys.rows(drawn.questions, self.seed, self.students)
            table = csv_bytes(keys.COLUMNS, ([*row.values()] for row in rows))
            contents[self.named(keys.ENDING).with_suffix(".csv")] = table
        return drawn, contents

    def typeset(
        self, draw: Callable[..., Papers], deadline: Deadline
    ) -> tuple[Papers, dict[Path, bytes]]:
        """Typst lets other threads run, so it sets each paper while the next are drawn."""
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS))
        pending: list[Future[dict[Path, bytes]]] = []
        codes: set[str] = set()

        def ready(questions: Sequence[Question]) -> None:
            code = papers.code(questions, codes)
            for path, document in self.documents(questions, len(codes), code):
                pending.append(pool.submit(render, document, path))
            codes.add(code)

        try:
            drawn, contents = draw(ready=ready), dict[Path, bytes]()
            for done, files in enumerate(pending):
                deadline.check()
                announce("Setting the papers", done, len(pending))
                contents |= files.result()
        finally:
            pool.shutdown(cancel_futures=True)
        return drawn, contents
