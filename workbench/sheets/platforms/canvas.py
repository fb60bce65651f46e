"""A QTI 1.2 package for Canvas: one quiz, which picks a question from each pool.

Canvas reads only the arrangements of QTI that it writes itself, so these follow its own exports.
"""

import hashlib
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from io import BytesIO
from unicodedata import normalize
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from workbench.document.characters import printable
from workbench.document.model import Text
from workbench.sheets import keys, papers
from workbench.sheets.answers import FIGURES, Answer
from workbench.sheets.platforms.elements import fields, node, xml_bytes
from workbench.sheets.platforms.tasks import Pool, Task, option_text, request
from workbench.sheets.platforms.text import Writer
from workbench.sheets.spec import Front

QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
PACKAGE = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
CANVAS = "http://canvas.instructure.com/xsd/cccv1p0"
FILES = "%24IMS-CC-FILEBASE%24/images"
SMALLEST_NUMBER = Decimal("0.01")  # a numerical box keeps four decimal places of what is typed
RESPONSE = "response1"


def package(front: Front, pools: Sequence[Pool], *, solutions: bool) -> bytes:
    writer, title = Writer(FILES), printable(front.title)
    # Canvas overwrites what it has imported under the same name, so other content gets another.
    digests = [keys.digest(task.question) for pool in pools for task in pool.tasks]
    name = "quiz" + hashlib.sha256(repr([title, digests]).encode()).hexdigest()[:16]
    groups = [_group(pool, f"{name}_{i}", writer, solutions) for i, pool in enumerate(pools, 1)]
    section = node("section", *groups, ident="root_section")
    quiz = node("assessment", _metadata(cc_maxattempts="1"), section, ident=name, title=title)
    settings = node(
        "quiz",
        node("title", title),
        node("description", writer.blocks(front.opening)),
        node("quiz_type", "assignment"),
        node("points_possible", f"{sum(pool.marks for pool in pools):g}"),
        *fields(shuffle_answers="false", allowed_attempts=1, available="false"),
        identifier=name,
        xmlns=CANVAS,
    )
    pictures = {f"images/{file}": png for file, png in writer.pictures.items()}
    paths = f"{name}/{name}.xml", f"{name}/assessment_meta.xml"
    documents = {
        "imsmanifest.xml": _manifest(name, *paths, list(pictures)),
        paths[0]: node("questestinterop", quiz, xmlns=QTI),
        paths[1]: settings,
    }
    with ZipFile(file := BytesIO(), "w") as archive:
        for path, root in documents.items():
            archive.writestr(ZipInfo(path), xml_bytes(root), ZIP_DEFLATED)
        for path, png in pictures.items():
            archive.writestr(ZipInfo(path), png)
    return file.getvalue()


def _manifest(name: str, quiz: str, settings: str, pictures: Sequence[str]) -> Element:
    def resource(identifier: str, kind: str, path: str, *more: Element) -> Element:
        file = node("file", href=path)
        return node("resource", file, *more, identifier=identifier, type=kind, href=path)

    dependency = node("dependency", identifierref=f"{name}_meta")
    associated = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
    resources = (
        resource(name, "imsqti_xmlv1p2", quiz, dependency),
        resource(f"{name}_meta", associated, settings),
        *(resource(f"{name}_image{i}", "webcontent", path) for i, path in enumerate(pictures)),
    )
    del resources[0].attrib["href"]  # as in Canvas's own
    about = node("metadata", node("schema", "IMS Content"), node("schemaversion", "1.1.3"))
    parts = about, node("organizations"), node("resources", *resources)
    return node("manifest", *parts, identifier=f"{name}_manifest", xmlns=PACKAGE)


def _metadata(**values: str) -> Element:
    entries = (
        node("qtimetadatafield", *fields(fieldlabel=label, fieldentry=entry))
        for label, entry in values.items()
    )
    return node("qtimetadata", *entries)


def _material(text: str, kind: str = "text/html") -> Element:
    return node("material", node("mattext", text, texttype=kind))


def _group(pool: Pool, name: str, writer: Writer, solutions: bool) -> Element:
    points = node("selection_extension", node("points_per_item", f"{pool.marks:g}"))
    one = node("selection_ordering", node("selection", node("selection_number", "1"), points))
    items = (
        _item(task, f"{name}_{task.variant}", printable(pool.title(task)), writer, solutions)
        for task in pool.tasks
    )
    return node("section", one, *items, ident=name, title=printable(pool.name))


def _item(task: Task, name: str, title: str, writer: Writer, solutions: bool) -> Element:
    only, writer.figures = task.only, 0
    text = writer.blocks(task.statement())
    feedback = {"general_fb": writer.blocks(papers.solution(task.question))} if solutions else {}
    conditions = [_condition(node("other"), feedback="general_fb")] * solutions
    if task.is_written:
        kind, responses = "essay_question", [_box()]
        conditions.append(node("respcondition", node("conditionvar", node("other"))))
    elif only and only.options:
        kind = "multiple_answers_question" if only.several else "multiple_choice_question"
        labels = {option: str(1001 + i) for i, option in enumerate(task.options(only))}
        shown = {label: _material(writer.text(option_text(only, x))) for x, label in labels.items()}
        responses = [_menu(RESPONSE, shown, rcardinality="Multiple" if only.several else "Single")]
        for slip in only.slips() if solutions else ():
            feedback[f"{labels[slip.text]}_fb"] = writer.text(slip.sentence)
            conditions.append(
                _condition(_is(labels[slip.text]), feedback=f"{labels[slip.text]}_fb")
            )
        conditions += _chosen(only, labels)
    elif only and not 0 < abs(Decimal(only.entered)) < SMALLEST_NUMBER:
        kind, responses = "numerical_question", [_box(fibtype="Decimal")]
        conditions += _numbers(only)
    else:
        kind, (responses, scored), only = "fill_in_multiple_blanks_question", _blanks(task), None
        conditions += scored
    for place, each in enumerate(() if task.is_written else task.asked, 1):
        typing, gap = ("", "") if only else (_typing(task, each.answer), f" [answer{place}]")
        text += f"<p>{writer.text((request(each), typing))}:{gap}</p>"
    score = node("decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    return node(
        "item",
        node("itemmetadata", _metadata(question_type=kind, points_possible=f"{task.marks:g}")),
        node("presentation", _material(f"<div>{text}</div>"), *responses),
        node("resprocessing", node("outcomes", score), *conditions),
        *(
            node("itemfeedback", node("flow_mat", _material(words)), ident=label)
            for label, words in feedback.items()
        ),
        ident=name,
        title=title,
    )


def _box(**kind: str) -> Element:
    field = node("render_fib", node("response_label", ident="answer1", rshuffle="No"), **kind)
    return node("response_str", field, ident=RESPONSE, rcardinality="Single")


def _menu(name: str, options: dict[str, Element], *before: Element, **more: str) -> Element:
    labels = (node("response_label", shown, ident=label) for label, shown in options.items())
    return node("response_lid", *before, node("render_choice", *labels), ident=name, **more)


def _is(value: object, test: str = "varequal", response: str = RESPONSE) -> Element:
    return node(test, str(value), respident=response)


def _condition(test: Element, *, feedback: str = "", share: float | None = None) -> Element:
    """It shows feedback, or adds a share of the marks, or else gives them all."""
    if feedback:
        effect = node("displayfeedback", feedbacktype="Response", linkrefid=feedback)
    else:
        action = "Set" if share is None else "Add"
        effect = node("setvar", f"{share or 100:.4g}", action=action, varname="SCORE")
    goes_on = "Yes" if feedback or share else "No"
    return node("respcondition", node("conditionvar", test), effect, continue_=goes_on)


def _chosen(answer: Answer, labels: dict[str, str]) -> list[Element]:
    if not answer.several:
        return [_condition(_is(label)) for x, label in labels.items() if answer.options[x]]
    tests = (_is(y) if answer.options[x] else node("not", _is(y)) for x, y in labels.items())
    return [_condition(node("and", *tests))]


def _numbers(answer: Answer) -> Iterator[Element]:
    """Canvas takes every number that is listed to be right, so no slip can be."""
    margins = {answer.entered: answer.reach, **dict.fromkeys(answer.roundings, "0")}
    for text, margin in margins.items():
        value, reach = Decimal(text), Decimal(margin)
        ends = _is(f"{value - reach:f}", "vargte"), _is(f"{value + reach:f}", "varlte")
        yield _condition(node("or", _is(f"{value:f}"), node("and", *ends)))


def _blanks(task: Task) -> tuple[list[Element], list[Element]]:
    """Each blank lists the texts that are right for it."""
    menus, conditions = [], []
    for place, each in enumerate(task.asked, 1):
        name, texts = f"response_answer{place}", sorted(_spellings(each.answer))
        options = {str(1000 * place + i): _material(x, "text/plain") for i, x in enumerate(texts)}
        menus.append(_menu(name, options, _material(f"answer{place}", "text/plain")))
        conditions.append(_condition(_is(1000 * place, response=name), share=100 / len(task.asked)))
    return menus, conditions


def _typing(task: Task, answer: Answer) -> Text:
    if not answer.options:
        return ", with no further digits" if answer.tolerance else ""
    which = "all that apply, in order, with commas between" if answer.several else "one"
    return f" (type {which} of these: {', '.join(task.options(answer))})"


def _spellings(answer: Answer) -> set[str]:
    """A blank compares text, so it needs each way of typing each number that is right."""
    if answer.options:
        right = [printable(option) for option, is_right in answer.options.items() if is_right]
        if answer.several:
            return {gap.join(right) for gap in (", ", ",", " ", "")}
        return {*right, *(normalize("NFKC", option) for option in right)}
    key, reach = Decimal(answer.entered), Decimal(answer.reach)
    values = {key, *map(Decimal, answer.roundings)}
    if reach:
        unit = Decimal(1).scaleb(reach.adjusted())
        steps = (key.quantize(unit) + step * unit for step in range(-3, 4))
        values |= {value for value in steps if abs(value - key) <= reach}
    return {text for value in values for text in _ways(value.normalize(), bool(reach))}


def _ways(value: Decimal, is_real: bool) -> Iterator[str]:
    """With and without last zeros, a first zero and a power of ten."""
    figures = len(value.as_tuple().digits)
    for count in range(figures, max(figures, FIGURES + 1) + 1) if is_real else [figures]:
        plain = f"{value:.{max(count - 1 - value.adjusted(), 0)}f}"
        yield from (plain, re.sub(r"^(-?)0\.", r"\1.", plain))
        if is_real and value and not -3 < value.adjusted() < 4:
            digits, _, power = f"{value:.{count - 1}e}".partition("e")
            yield from (f"{digits}e{int(power)}", f"{digits}e{int(power):+03}")
    if not is_real:
        yield from (f"{value:,f}", f"{value:.1f}")
