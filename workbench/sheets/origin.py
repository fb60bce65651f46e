"""The spec that a problem comes from: how its wording is read, and where its files are."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from workbench.document.model import Block, Figure, Text
from workbench.errors import InputError, in_context
from workbench.files import MEGABYTE, read_bytes, reading_from
from workbench.sheets import markup, wording

LARGEST_PICTURE = 10 * MEGABYTE


@dataclass(frozen=True)
class Origin:
    has_markup: bool = False  # as from format 2 on
    folder: Path | None = None  # without one, no file is read
    figures: dict[tuple[str, Text], Figure] = field(default_factory=dict, compare=False)

    def since(self, version: int) -> "Origin":
        """A kind that is new in format 2 has its wording in any spec, as no old paper has it."""
        return replace(self, has_markup=self.has_markup or version > 1)

    def blocks(self, source: str, values: Mapping[str, str]) -> tuple[Block, ...]:
        if self.has_markup and source:
            return markup.blocks(source, values, self.figure)
        return wording.paragraphs(source, values)

    def mentioned(self, source: str) -> set[str]:
        return (markup if self.has_markup else wording).mentioned(source)

    def figure(self, name: str, caption: Text) -> Figure:
        from workbench.document.figures.pictures import picture_figure

        if not caption:
            raise InputError(f"The figure {name} needs a caption: ![What it shows]({name}).")
        if (name, caption) not in self.figures:
            with reading_from(self.folder):
                data = read_bytes(Path(name), limit=LARGEST_PICTURE)
            with in_context(f"{name}: "):
                self.figures[name, caption] = picture_figure(data, caption)
        return self.figures[name, caption]
