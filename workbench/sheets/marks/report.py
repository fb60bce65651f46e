"""The marks as documents: a report for the instructor, and feedback for each student."""

from collections.abc import Iterator, Sequence
from statistics import mean, median

from workbench.document.model import (
    Block,
    Bullets,
    Callout,
    Code,
    Document,
    Heading,
    Paragraph,
    Strong,
    Table,
    Text,
)
from workbench.document.prose import plural
from workbench.notation.words import first_few, shortened
from workbench.sheets.marks import tables
from workbench.sheets.marks.scoring import Part, Verdict
from workbench.sheets.marks.students import Student

NAMES_SHOWN = 4
LONGEST_QUOTE = 3_000  # characters of an answer


def _number(marks: float | None) -> str:
    return "–" if marks is None else f"{round(marks, 2):g}"


def report(
    title: str, students: Sequence[Student], notes: Sequence[str], most: int | None
) -> Document:
    """No table has more than `most` rows, if that is given."""

    def table(heading: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> list[Block]:
        shown = tuple(tuple(map(str, row)) for row in rows[:most])
        cut = f"The first {len(shown)} of {len(rows):,} rows. Write them all with -o."
        caption = cut * (len(shown) < len(rows))
        return [Heading(heading), Table(tuple(header), shown, caption)] if rows else []

    totals = [
        (
            each.name,
            _number(each.total),
            _number(each.pending or None),
            _number(each.out_of or None),
        )
        for each in students
    ]
    summary = list(tables.summary(students))
    columns = ["label", *(v.value for v in Verdict if any(row[v.value] for row in summary))]
    blocks = [
        *table("Marks", ("Student", "Total", "Pending", "Out of"), totals),
        *table(
            "How each answer went",
            ["Answer", *map(str.capitalize, columns[1:])],
            [[row[name] for name in columns] for row in summary],
        ),
        *table(
            "Common slips",
            ("Answer", "Slip", "Students", "For example"),
            [list(row.values()) for row in tables.slips(students)],
        ),
        *table("For you to decide", ("Students", "Answer", "Why"), list(_waiting(students))),
        *([Bullets(tuple(notes))] if notes else []),
        _outcome(students),
    ]
    return Document(title, tuple(blocks))


def _waiting(students: Sequence[Student]) -> Iterator[tuple[str, str, str]]:
    """Those with the same reason share a row."""
    groups: dict[tuple[str, str], list[tables.Record]] = {}
    for row in tables.review(students):
        groups.setdefault((row["label"] or "all", row["reason"]), []).append(row)
    for (label, reason), rows in groups.items():
        names = first_few([row["student"] or f"line {row['line']}" for row in rows], NAMES_SHOWN)
        typed = rows[0]["answer"] if len(rows) == 1 else ""
        yield names, f"{label}: {shortened(typed)}" if typed else label, reason


def _outcome(students: Sequence[Student]) -> Callout:
    done = [each.earned for each in students if not (each.pending or each.held)]
    words = f"Fully marked: {len(done):,} of {plural(len(students), 'paper')}."
    if done:
        words += f" Their mean is {_number(mean(done))}, and their median {_number(median(done))}."
    if len(done) == len(students):
        return Callout(words)
    return Callout(f"{words} The rest wait for you: --review FILE lists them.", "caution")


def feedback(title: str, student: Student) -> Document:
    pending = f", with {_number(student.pending)} still to be marked" * bool(student.pending)
    total = f"{_number(student.earned)} out of {_number(student.out_of)}{pending}."
    blocks = (block for part in student.parts for block in _part_blocks(part))
    code = f" · code {student.code}" * bool(student.code)
    return Document(title, (Callout(total), *blocks), f"Feedback for {student.name}{code}")


def _part_blocks(part: Part) -> Iterator[Block]:
    number, _, support = part.label.partition(" ")
    name = f"{number}. {support.capitalize() or part.quantity}"
    yield Heading(name, 2, aside=f"{_number(part.marks)} / {_number(part.out_of)}")
    typed = part.typed[:LONGEST_QUOTE] + "…" * (len(part.typed) > LONGEST_QUOTE)
    lines = [Code(line) for line in typed.split("\n") if line.strip()]
    if len(lines) > 1:
        yield from (Paragraph("You wrote:"), Bullets(tuple(lines), numbered=True))
    opening: Text = ("You wrote ", lines[0], ". ") if len(lines) == 1 else ""
    verdict = Strong("Right.") if part.verdict is Verdict.RIGHT else tables.feedback(part)
    yield Paragraph((opening, verdict))
