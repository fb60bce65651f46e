"""A derivation that the user drives."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from workbench.bounds.givens import read_value
from workbench.commands.lines import Hint, LineResult, line_json
from workbench.commands.objects import taking_objects
from workbench.commands.solve import pose
from workbench.deadline import Deadline
from workbench.document.model import Document
from workbench.document.result import Result, Status
from workbench.errors import InputError, in_context
from workbench.files import read_text, write_files
from workbench.marking.wording import working_blocks
from workbench.marking.working import driving
from workbench.marking.working.judgement import Verdict
from workbench.marking.working.state import Working
from workbench.notation.clauses import Clauses
from workbench.notation.printing import to_latex, to_text
from workbench.notation.symbols import symbol_named
from workbench.notation.values import pairs
from workbench.notation.words import shortened

LOGARITHMS = {"e": "ln", "2": "log2", "10": "log10"}


class Derivation(Result):
    """Start from a catalogue bound or any inequality, and go on by moves or by typed lines.

    >>> d = Derivation("haussler", H=973, eps=0.1, delta=0.05)
    >>> d.write("ln(H) - eps*m <= ln(delta)").verdict
    'equivalent'

    Each line must imply the one before, so that the last one ensures the first. With `forwards`,
    as in the catalogue's mistake bounds, each must follow from the one before. `timeout` limits
    each move. A move that fails, or is interrupted, changes nothing.
    """

    @taking_objects
    def __init__(
        self,
        *words: str,
        for_: str | None = None,
        where: Clauses = None,
        class_: object = None,
        inputs: str | None = None,
        forwards: bool = False,
        timeout: float | None = None,
        **values: object,
    ) -> None:
        problem = pose(words, values, for_, where, class_, inputs, Deadline(timeout), True)
        self._begin([Working.start(problem, forwards)], timeout)

    def _begin(self, history: list[Working], timeout: float | None) -> None:
        self._history, self._timeout = history, timeout
        self._undone: list[Working] = []

    @classmethod
    def load(cls, path: str | Path, *, timeout: float | None = None) -> "Derivation":
        """Open what `save` wrote to a .json file, and check every line again."""
        from workbench.marking.working.saved import loads

        with (deadline := Deadline(timeout)).enforced():
            text = read_text(Path(path))
        with in_context(f"Cannot open {path}. "), deadline.enforced():
            history = list(loads(text, deadline))
        derivation = cls.__new__(cls)
        derivation._begin(history, timeout)
        return derivation

    @property
    def working(self) -> Working:
        return self._history[-1]

    def _move(self, move: Callable[[Working, Deadline], Working]) -> LineResult:
        before, deadline = self.working, Deadline(self._timeout)
        with deadline.enforced():
            after = move(before, deadline)
        new = after.lines[len(before.lines) :]
        if new[-1].verdict is Verdict.WRONG:
            after = Working(after.name, after.lines[:-1])
        if len(after.lines) > len(before.lines):
            self._history, self._undone = [*self._history, after], []
        (result := LineResult(new)).remember(self._own)
        return result

    @taking_objects
    def write(self, line: str) -> LineResult:
        """Judge the next line. It is kept unless it is wrong.

        `let H = 3^n` gives a symbol a value, and `assume eps <= 1/2` narrows a domain.
        """
        return self._move(lambda working, deadline: working.write(line, deadline))

    def logs(self, base: int | str = "e") -> LineResult:
        """Take logarithms of both sides, to the base e, 2 or 10."""
        if str(base) not in LOGARITHMS:
            raise InputError(f"base={shortened(str(base))} must be e, 2 or 10.")
        return self._move(lambda now, limit: driving.take_logs(now, LOGARITHMS[str(base)], limit))

    def lemma(self, name: str) -> LineResult:
        """Apply a named lemma, in whichever direction is valid here."""
        return self._move(lambda working, deadline: driving.apply_lemma(working, name, deadline))

    @taking_objects
    def substitute(self, *words: str, **values: object) -> LineResult:
        """Put terms for symbols, as in substitute(H="3^n"). With none, put in the given values."""
        terms = {symbol_named(n): read_value(n, text) for n, text in pairs(words, values).items()}
        return self._move(lambda working, deadline: driving.substitute(working, terms, deadline))

    @taking_objects
    def isolate(self, symbol: str | None = None) -> LineResult:
        """Rearrange, step by step, until the symbol stands alone."""
        name = None if symbol is None else symbol_named(symbol)
        return self._move(lambda working, deadline: driving.solve_for(working, name, deadline))

    def evaluate(self) -> LineResult:
        """Work out the number, once every symbol but one has a value."""
        return self._move(driving.evaluate)

    def hint(self) -> Hint:
        """The next move, and the lemmas that would apply."""
        with Deadline(self._timeout).enforced():
            return Hint(tuple(driving.hints(self.working)))

    def undo(self) -> "Derivation":
        if len(self._history) == 1:
            raise InputError("There is nothing to undo.")
        self._history, self._undone = self._history[:-1], [*self._undone, self.working]
        return self

    def redo(self) -> "Derivation":
        if not self._undone:
            raise InputError("There is nothing to redo.")
        self._history, self._undone = [*self._history, self._undone[-1]], self._undone[:-1]
        return self

    def save(self, path: str | Path) -> None:
        """As .json, to open again with `load`, or as a sheet: .pdf .html .tex .docx .md .ipynb."""
        from workbench.marking.working.saved import dumps

        if Path(path).suffix.lower() == ".json":
            write_files({Path(path): dumps(self.working)})
        else:
            super().save(path)

    def latex(self) -> str:
        """The lines as an amsmath environment, to paste into a document."""
        lines = " \\\\\n".join(f"  {to_latex(line.formula)}" for line in self.working.lines)
        return f"\\begin{{gather}}\n{lines}\n\\end{{gather}}"

    @property
    def lines(self) -> list[dict[str, Any]]:
        return [line_json(line) for line in self.working.lines]

    @property
    def statement(self) -> str:
        """The line that the next one answers to."""
        return to_text(self.working.current)

    @property
    def status(self) -> Status:
        if any(line.verdict is Verdict.WRONG for line in self.working.lines):
            return Status.REFUTED
        return LineResult(self.working.lines).status

    def to_json(self) -> dict[str, Any]:
        return {"statement": self.statement, "lines": self.lines}

    def document(self) -> Document:
        name = self.working.name
        return Document(f"Working from {name}" if name else "Working", working_blocks(self.working))
