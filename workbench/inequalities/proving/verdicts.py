"""What every kind of `prove` shares: three outcomes, and a result that reports them."""

from abc import abstractmethod
from typing import Any

from workbench.document.result import Result, Status
from workbench.proof.certificates import write_certificate
from workbench.proof.kernel import Proof


class Attempted:
    """A claim with a proof, a counterexample or, if it is undecided, neither."""

    proof: Proof[Any] | None
    counterexample: Any

    @property
    def proved(self) -> bool | None:
        return True if self.proof else None if self.counterexample is None else False


class ProofResult(Result):
    @property
    @abstractmethod
    def _attempt(self) -> Attempted: ...

    @abstractmethod
    def _fields(self) -> dict[str, Any]:
        """Those of the JSON that differ from one kind of statement to another."""

    @property
    def proved(self) -> bool | None:
        return self._attempt.proved

    @property
    def status(self) -> Status:
        return Status.of(self.proved)

    def to_json(self) -> dict[str, Any]:
        return self._fields() | ({"undecided": True} if self.proved is None else {})

    def certificate(self) -> bytes:
        return write_certificate(self._attempt.proof)
