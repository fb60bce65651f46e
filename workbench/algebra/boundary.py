"""The one place where sympy's exceptions stop."""

from collections.abc import Iterator
from contextlib import contextmanager
from traceback import walk_tb

_INSIDE = ("sympy.", "workbench.notation.symbolic")


@contextmanager
def trying_sympy(*others: type[Exception]) -> Iterator[None]:
    """Like `suppress(*others)`, but the block also ends quietly if sympy gives up.

    sympy does that with exceptions of every kind, so they are known by where they were raised.
    A term that cannot be put to it, or an answer that no tree can hold, counts too.
    """
    try:
        yield
    except others:
        pass
    except Exception as error:
        modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_tb(error.__traceback__))
        if isinstance(error, MemoryError) or not any(name.startswith(_INSIDE) for name in modules):
            raise
