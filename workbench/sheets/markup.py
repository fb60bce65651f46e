"""An author's wording from format 2 on: LaTeX formulas, emphasis, lists, tables and figures.

Formulas and values are lifted out first, so that Markdown never sees their stars and bars, and a
value is never read as markup. Whatever else Markdown has, such as HTML and links, stays text.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import unquote

from workbench.document import model
from workbench.document.model import Block, Equation, Figure, Math, Paragraph, Text
from workbench.errors import InputError, in_context
from workbench.notation.words import shortened
from workbench.sheets import formulas, wording

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

Pictures = Callable[[str, Text], Figure]  # from a file's name and a caption

_MARKS = re.compile(
    r"(?P<code>`[^`\n]+`)|\\(?P<dollar>\$)"
    r"|\$\$(?P<display>.+?)\$\$|\\\[(?P<display2>.+?)\\\]"
    r"|\\begin\{(?P<environment>(?:align|equation)\*?)\}(?P<display3>.+?)\\end\{(?P=environment)\}"
    rf"|{wording.FORMULA}|\\\((?P<formula2>.+?)\\\)"
    rf"|\{{(?P<braced>\{{[^{{}}]*\}})\}}|(?P<value>{formulas.VALUE})"
    r"|(?P<times>(?<=[\w)}])\*(?=[\w({]))|(?P<stray>[\ue000\ue001])",
    re.DOTALL,
)
_PLACE = re.compile("\ue000(\\d+)\ue001")  # characters for private use, round a mark's number


def blocks(source: str, values: Mapping[str, str], pictures: Pictures) -> tuple[Block, ...]:
    tree, marks = _read(source)
    writer = _Writer([_meaning(mark, values) for mark in marks], pictures)
    return tuple(block for node in tree.children for block in writer.blocks(node))


def formulas_in(source: str) -> Iterator[tuple[str, bool]]:
    """Each formula as it was typed, and whether it is displayed on a line of its own."""
    return filter(None, map(_formula, _MARKS.finditer(source)))


def outside_formulas(source: str, change: Callable[[str], str]) -> str:
    """With `change` applied to each whole line that no formula runs through."""
    inside = [mark.span() for mark in _MARKS.finditer(source) if _formula(mark)]

    def changed(line: re.Match[str]) -> str:
        is_crossed = any(start < line.end() and line.start() < end for start, end in inside)
        return line[0] if is_crossed else change(line[0])

    return re.sub(".+", changed, source)


def mentioned(source: str) -> set[str]:
    """The values that a text shows."""
    shown = [mark["value"] for mark in _MARKS.finditer(source) if mark["value"]]
    shown += [each for typed, _ in formulas_in(source) for each in formulas.values_in(typed)]
    return formulas.mentioned(" ".join(shown))


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable(["list", "table", "emphasis", "escape", "image"])


@lru_cache(1024)
def _read(source: str) -> tuple["SyntaxTreeNode", list[re.Match[str]]]:
    from markdown_it.tree import SyntaxTreeNode

    if re.search(r"[\a\b\f]", source):  # what TOML makes of \alpha, \beta and \frac
        raise InputError(formulas.BACKSLASH)
    marks: list[re.Match[str]] = []

    def lifted(mark: re.Match[str]) -> str:
        marks.append(mark)
        return f"\ue000{len(marks) - 1}\ue001"

    return SyntaxTreeNode(_markdown().parse(_MARKS.sub(lifted, source))), marks


def _formula(mark: re.Match[str]) -> tuple[str, bool] | None:
    if display := mark["display"] or mark["display2"] or mark["display3"]:
        is_aligned = (mark["environment"] or "").startswith("align")
        return (rf"\begin{{aligned}}{display}\end{{aligned}}" if is_aligned else display), True
    inline = mark["formula"] or mark["formula2"]
    return (inline, False) if inline else None


def _meaning(mark: re.Match[str], values: Mapping[str, str]) -> Text | Equation:
    if formula := _formula(mark):
        typed, is_displayed = formula
        with in_context(f"${shortened(typed)}$ in the wording cannot be read. "):
            math = formulas.typeset(typed, values)
        return Equation(math) if is_displayed else math
    if mark["value"]:
        is_quoted_latex = re.search(r"\\[a-zA-Z]+$", mark.string[: mark.start()])
        return mark[0] if is_quoted_latex else formulas.value_text(mark[0], values)
    if mark["code"]:
        return model.Code(mark["code"][1:-1])
    return mark["dollar"] or mark["braced"] or mark["times"] or ""


class _Writer:
    def __init__(self, meanings: list[Text | Equation], pictures: Pictures) -> None:
        self.meanings, self.pictures = meanings, pictures

    def blocks(self, node: "SyntaxTreeNode") -> Iterator[Block]:
        if node.type == "paragraph":
            yield from self.paragraph(node.children[0])
        elif node.type == "table":
            rows = (row for section in node.children for row in section.children)
            header, *body = (tuple(map(self.text, row.children)) for row in rows)
            yield model.Table(header, tuple(body))
        elif start := node.attrs.get("start"):  # a sentence may begin "2024. "
            for number, item in enumerate(node.children, int(start)):
                yield Paragraph((f"{number}{node.markup} ", self.text(item)))
        else:
            yield model.Bullets(tuple(map(self.text, node.children)), node.type == "ordered_list")

    def paragraph(self, inline: "SyntaxTreeNode") -> Iterator[Block]:
        """A displayed formula or a figure breaks it."""
        run: list[Text] = []
        for piece in (*(piece for node in inline.children for piece in self.pieces(node)), None):
            if piece is not None and not isinstance(piece, Equation | Figure):
                run.append(piece.lstrip() if isinstance(piece, str) and not any(run) else piece)
                continue
            if model.plain(tuple(run)).strip():
                yield Paragraph(tuple(run))
            yield from filter(None, [piece])
            run = []

    def pieces(self, node: "SyntaxTreeNode") -> Iterator[Text | Equation | Figure]:
        match node.type:
            case "text" | "text_special":
                for i, part in enumerate(_PLACE.split(node.content)):
                    yield self.meanings[int(part)] if i % 2 else re.sub(r"[ \t\n]+", " ", part)
            case "image":
                yield self.pictures(unquote(str(node.attrs["src"])), self.text(node))
            case "em" | "strong":
                yield (model.Emphasis if node.type == "em" else model.Strong)(self.text(node))
            case "inline" | "paragraph":
                yield from [" "] * (node.previous_sibling is not None)
                yield self.text(node)
            case _:
                raise InputError("A list cannot hold another list or a table. Put it afterwards.")

    def text(self, node: "SyntaxTreeNode") -> Text:
        return tuple(_in_line(piece) for child in node.children for piece in self.pieces(child))


def _in_line(piece: Text | Equation | Figure) -> Text | Math:
    if isinstance(piece, Figure):
        raise InputError("A figure cannot stand inside a list or a table. Give it its own line.")
    return piece.math if isinstance(piece, Equation) else piece
