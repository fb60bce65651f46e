"""A command's result as a question and its key."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile

from workbench.document.model import (
    Block,
    Callout,
    Heading,
    Paragraph,
    Reveal,
    Steps,
    Strong,
    Table,
    Text,
)
from workbench.document.prose import listed
from workbench.document.result import Result, Status
from workbench.errors import TimeUp


def require_decided(result: Result) -> None:
    if result.status is Status.UNDECIDED:
        reason = str(result.to_json().get("reason") or "the workbench could not settle it")
        raise TimeUp(reason)


def setting(result: Result) -> tuple[Block, ...]:
    """What a result says before it gives an answer or an argument."""
    blocks = result.document().blocks
    return tuple(takewhile(lambda block: not isinstance(block, Callout | Heading | Steps), blocks))


def key_blocks(result: Result, *, with_setting: bool = False) -> tuple[Block, ...]:
    blocks = result.document().blocks[0 if with_setting else len(setting(result)) :]
    return *as_argument(_without_lone_heading(blocks)), *quoted(result)


def _without_lone_heading(blocks: Sequence[Block]) -> Sequence[Block]:
    """A label, such as Solution, stands above it already."""
    others = [block for block in blocks if not isinstance(block, Heading)]
    return others if len(others) == len(blocks) - 1 else blocks


def quoted(result: Result) -> list[Block]:
    names = result.to_json().get("assumes")
    return [Paragraph(("This quotes ", listed(names), " without proof."))] if names else []


def as_argument(blocks: Iterable[Block]) -> list[Block]:
    """Without what is said of the tool, and with each heading run into its text."""
    kept: list[Block] = []
    for block in reversed(list(blocks)):
        if isinstance(block, Paragraph | Table) and block.about_tool:
            kept.insert(0, _GAP)
        elif isinstance(block, Heading):
            if kept and kept[0] is not _GAP and not isinstance(kept[0], Callout):
                kept = run_in((block.text, "."), kept)
        elif isinstance(block, Reveal):
            inside = as_argument(_without_lone_heading(block.blocks))
            kept.insert(0, replace(block, blocks=tuple(inside)))
        else:
            kept.insert(0, block)
    return [block for block in kept if block is not _GAP]


_GAP = Paragraph("")


def run_in(title: Text, blocks: Sequence[Block]) -> list[Block]:
    """A heading on the first line of its text."""
    return opened(Strong(title), blocks)


def opened(label: Text, blocks: Sequence[Block]) -> list[Block]:
    match blocks:
        case [Paragraph(text), *rest]:
            return [Paragraph((label, " ", text)), *rest]
    return [Paragraph(label), *blocks] if blocks else []
