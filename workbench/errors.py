"""The three failures that a caller acts on."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any


class InputError(ValueError):
    """The user can fix this. The command line prints it and exits with 2."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Whatever a subclass's arguments: an error that cannot be unpickled hangs a pool."""
        return _rebuilt, (type(self), self.args), vars(self)


class TimeUp(Exception):
    """The deadline passed with nothing decided. The command line exits with 3."""

    def __str__(self) -> str:
        return super().__str__() or "Undecided: stopped before an answer was found."


class Failure(RuntimeError):
    """The computer let us down, as with a full disk. The command line exits with 4."""


def _rebuilt(kind: type[Exception], args: tuple[Any, ...]) -> Exception:
    return kind.__new__(kind, *args)


@contextmanager
def in_context(before: str, after: str = "") -> Iterator[None]:
    """Put these words round the message of any InputError, to say where the fault lies."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{before}{error}{after}") from None


def require_known_version(version: object, newest: int) -> None:
    """Ask this first of a stored file: a newer one may be laid out in any way."""
    if isinstance(version, int) and version > newest:
        raise InputError(
            f"It has format version {version}, from a newer release. This one reads up to version "
            f"{newest}. Upgrade the workbench."
        )


def did_you_mean(typed: str, names: Iterable[str]) -> str:
    """A sentence to append to a message, or nothing if no name is near."""
    spelling = {name.lower(): name for name in names}
    near = get_close_matches(typed.lower(), spelling, n=1)
    return f" Did you mean {spelling[near[0]]}?" if near else ""
