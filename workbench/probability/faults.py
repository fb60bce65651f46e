"""What a rule would reject is, in a question as it was typed, for the user to mend."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from workbench.errors import InputError
from workbench.notation.tree import Node
from workbench.proof.kernel import Rejected


class Fault(Rejected):
    """In one part of a formula, so that a written proof can name the line."""

    def __init__(self, message: str, part: Node) -> None:
        super().__init__(message)
        self.part = part


@contextmanager
def as_input_error(place_of: Callable[[Node], str] = lambda part: "") -> Iterator[None]:
    try:
        yield
    except Rejected as fault:
        place = place_of(fault.part) if isinstance(fault, Fault) else ""
        raise InputError(f"{place}{fault}") from None
