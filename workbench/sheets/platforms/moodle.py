"""Moodle XML: a category for each pool, with a question in it for each different draw."""

import re
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import suppress
from html import escape
from xml.etree.ElementTree import Element

from workbench.algebra.numbers.evaluation import as_float
from workbench.document.characters import printable
from workbench.document.model import Block, Text
from workbench.errors import InputError
from workbench.notation.parser import parse_term
from workbench.sheets import papers
from workbench.sheets.answers import Answer
from workbench.sheets.platforms.elements import fields, node, xml_bytes
from workbench.sheets.platforms.tasks import Pool, Task, option_text, request
from workbench.sheets.platforms.text import Writer
from workbench.sheets.spec import Front

LONGEST_NAME = 200  # Moodle holds 255 characters


def quiz(front: Front, pools: Sequence[Pool], *, solutions: bool) -> bytes:
    root = node("quiz")
    if front.introduction:
        opening = _text("name", "Introduction"), _rich("questiontext", front.opening)
        root.extend([_category(front.title), node("question", *opening, type="description")])
    for pool in pools:
        # A random question is worth 1 until the teacher says otherwise, so the name says what to.
        marks = f" [{papers.marks_text(pool.marks)}]"
        root.append(_category(front.title, pool.name[: LONGEST_NAME - len(marks)] + marks))
        root.extend(_question(task, pool.title(task), solutions) for task in pool.tasks)
    return xml_bytes(root) + b"\n"


def notes(pools: Sequence[Pool]) -> Iterator[str]:
    for pool in pools:
        task = pool.tasks[0]
        if not (task.is_written or task.only) and sum(_weights(task)) != pool.marks:
            yield (
                f'Moodle gives each gap a whole number of marks. Set "{pool.name}" to '
                f"{pool.marks:g} when you add it to the quiz."
            )


def _name(text: str) -> str:
    """Moodle strips tags from a name, and then shows it as HTML."""
    return escape(printable(text)[:LONGEST_NAME], quote=False)


def _category(*levels: str) -> Element:
    """Within one level of a category's path, a slash is doubled."""
    path = (_name(level).strip("/ ").replace("/", "//") or "Sheet" for level in levels)
    return node(
        "question", _text("category", "/".join(["$course$", "top", *path])), type="category"
    )


def _text(tag: str, text: str, *more: Element, **attributes: str) -> Element:
    return node(tag, node("text", text), *more, **attributes)


def _rich(tag: str, blocks: Sequence[Block], ending: str = "") -> Element:
    writer = Writer("@@PLUGINFILE@@")
    text = writer.blocks(blocks) + ending
    files = (
        node("file", b64encode(png).decode(), name=name, path="/", encoding="base64")
        for name, png in writer.pictures.items()
    )
    return _text(tag, text, *files, format="html")


def _question(task: Task, name: str, solutions: bool) -> Element:
    only, kind, details = task.only, "cloze", []
    if task.is_written:
        kind, details = "essay", fields(responseformat="editor", responserequired=0, attachments=1)
    elif only and only.options:
        kind, details = "multichoice", list(_choices(task, only, solutions))
    elif only:
        kind, details = "numerical", list(_numbers(only, solutions))
    asks = ""
    for each, weight in () if task.is_written else zip(task.asked, _weights(task), strict=True):
        gap = "" if only else f" {_gap(task, each.answer, weight)}"
        asks += f"\n<p>{Writer().text(request(each))}:{gap}</p>"
    return node(
        "question",
        _text("name", _name(name)),
        _rich("questiontext", task.statement(), asks),
        _rich("generalfeedback", papers.solution(task.question) if solutions else ()),
        node("defaultgrade", f"{task.marks:g}"),
        *details,
        type=kind,
    )


def _entry(text: str, credit: float, feedback: Text, *more: Element, **html: str) -> Element:
    said = _text("feedback", Writer().text(feedback), format="html")
    return _text("answer", text, said, *more, fraction=f"{credit:.7g}", **html)


def _choices(task: Task, answer: Answer, solutions: bool) -> Iterator[Element]:
    single = str(not answer.several).lower()
    yield from fields(single=single, shuffleanswers=0, answernumbering="none")
    why = {slip.text: slip.sentence for slip in answer.slips()} if solutions else {}
    share = 100 / sum(answer.options.values()) if answer.several else 100
    for option in task.options(answer):
        credit = share if answer.options[option] else -100 * answer.several
        text = Writer().text(option_text(answer, option))
        yield _entry(text, credit, why.get(option, ""), format="html")


def _numbers(answer: Answer, solutions: bool) -> Iterator[Element]:
    """Moodle takes the first entry that fits, so the right ones come first."""
    yield _entry(answer.entered, 100, "", node("tolerance", answer.reach))
    yield from (_entry(text, 100, "", node("tolerance", "0")) for text in answer.roundings)
    for slip in answer.slips() if solutions else ():
        with suppress(InputError, ArithmeticError):
            value = as_float(parse_term(slip.text))
            reach = abs(value) / 200 if answer.tolerance else 0  # so its roundings are known too
            if abs(value) < 1e300:
                yield _entry(f"{value:.12g}", 0, slip.sentence, node("tolerance", f"{reach:g}"))


def _weights(task: Task) -> list[int]:
    """A cloze is worth the sum of its gaps' weights, which are whole numbers from 1."""
    weights = [1] * len(task.asked)
    while sum(weights) < round(task.marks):
        shortfalls = [each.marks - weight for each, weight in zip(task.asked, weights, strict=True)]
        weights[shortfalls.index(max(shortfalls))] += 1
    return weights


def _gap(task: Task, answer: Answer, weight: int) -> str:
    if not answer.options:
        also = "".join(f"~={text}:0" for text in answer.roundings)
        return f"{{{weight}:NUMERICAL:={answer.entered}:{answer.reach}{also}}}"

    def option(text: str) -> str:
        # As an entity, a sign cannot be taken for one of the marks that separate the options.
        sign = "=" if answer.options[text] else "%-100%" * answer.several
        return sign + re.sub(r"[^\w ]", lambda sign: rf"&\#{ord(sign[0])};", printable(text))

    kind = "MULTIRESPONSE_H" if answer.several else "MULTICHOICE"
    return f"{{{weight}:{kind}:{'~'.join(map(option, task.options(answer)))}}}"
