"""What every public function returns."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from workbench.document.fields import in_sympy, records
from workbench.document.model import Document
from workbench.errors import InputError
from workbench.files import write_files

LARGEST_EXACT = 2**53  # of the whole numbers that a double holds
MAIN_FORMULAS = ("formula", "statement", "kernel", "value")


class Status(IntEnum):
    """The command line's exit status. Bad input (2) and a failure (4) have no result."""

    ANSWERED = 0
    REFUTED = 1
    UNDECIDED = 3

    @classmethod
    def of(cls, is_true: bool | None) -> "Status":
        """The status of a verdict, where None is undecided."""
        return {True: cls.ANSWERED, False: cls.REFUTED, None: cls.UNDECIDED}[is_true]


def all_true(verdicts: Iterable[bool | None]) -> bool | None:
    """False if any is. Otherwise None if any is undecided."""
    found = set(verdicts)
    return False if False in found else None if None in found else True


class Result(ABC):
    """An answer that prints as text, displays in a notebook and saves as a document."""

    # JSON fields that list places counted from 0, where the document counts from 1.
    places: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """The fields that `--json` prints."""

    @abstractmethod
    def document(self) -> Document: ...

    @property
    def status(self) -> Status:
        return Status.ANSWERED

    @property
    def is_empty(self) -> bool:
        """Whether the time ran out with nothing worth saving."""
        return False

    def certificate(self) -> bytes:
        """The answer with its evidence, as `verify` reads it."""
        raise InputError("This result has no certificate to save.")

    def save_certificate(self, path: str | Path) -> None:
        write_files({Path(path): self.certificate()})

    def save(self, path: str | Path) -> None:
        """Write the document in the format that the file's extension names."""
        from workbench.document.formats import save_document

        save_document(self.document(), Path(path))

    def plot(self, path: str | Path | None = None, *, ax: Any = None) -> Any:
        """Write the first figure as PNG, SVG or PDF. With no path, draw it and return the axes.

        `ax` is your own matplotlib axes, or as many of them as the figure has panels.
        """
        from workbench.document.figures.axes import draw_on
        from workbench.document.formats import first_figure, save_figure

        if path is not None:
            save_figure(self.document(), Path(path))
        if path is None or ax is not None:
            return draw_on(first_figure(self.document()), ax)
        return None

    def to_records(self, table: str | None = None) -> list[dict[str, Any]]:
        """Rows for pandas.DataFrame: those of the main table, or of the JSON field `table`."""
        return records(self.to_json(), table)

    @property
    def sympy(self) -> Any:
        """The JSON fields with every formula as sympy, in the symbols that you passed in."""
        return in_sympy(self.to_json(), self._own)

    @property
    def expression(self) -> Any:
        """The main formula as sympy, or None if there is none."""
        fields = self.to_json()
        name = next((name for name in MAIN_FORMULAS if fields.get(name) is not None), None)
        return name and in_sympy(str(fields[name]), self._own, "formula")

    @property
    def _own(self) -> dict[str, Any]:
        return vars(self).get("_symbols", {})

    def remember(self, symbols: Mapping[str, Any]) -> None:
        """Keep the user's sympy symbols, to give formulas back in."""
        vars(self)["_symbols"] = {**self._own, **symbols}

    if not TYPE_CHECKING:  # or a type checker would let every misspelt attribute pass

        def __getattr__(self, name):
            """Every JSON field is an attribute."""
            is_field = not (name.startswith("_") or hasattr(type(self), name))
            if is_field and name in (fields := self.to_json()):
                return fields[name]
            return object.__getattribute__(self, name)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self.to_json()})

    def __reduce__(self) -> tuple[Any, ...]:
        """Plain pickle refuses a function with no name, such as a user's own distribution."""
        import cloudpickle

        return _unpickled, (type(self), cloudpickle.dumps(vars(self)))

    def __repr__(self) -> str:
        from workbench.document.terminal import to_plain_text

        return to_plain_text(self.document())

    def _ipython_display_(self) -> None:
        from workbench.document.formats import display_in_notebook

        display_in_notebook(self.document())


def json_whole(value: int) -> int | str:
    return value if abs(value) <= LARGEST_EXACT else str(value)


def _unpickled(kind: type[Result], state: bytes) -> Result:
    import pickle

    result = kind.__new__(kind)
    vars(result).update(pickle.loads(state))
    return result
