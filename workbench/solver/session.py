"""Ask z3 about a growing script, again and again."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from types import TracebackType
from typing import Any

from flint import fmpq_poly

from workbench.algebra.numbers.arithmetic import as_fraction, exactly
from workbench.deadline import Deadline
from workbench.notation.tree import ARITHMETIC, Call, Negative, Number, Operation, Term
from workbench.solver.answers import Answer, Reply
from workbench.solver.processes import Worker, borrow, give_back
from workbench.solver.script import Script, every

# Time for z3 to read a long script and to heed its own time-out before it is killed.
GRACE_SECONDS = 2.0
FOREVER_SECONDS = 10**6
TOO_LONG = re.compile(r"(?<!\d)\d{2001}")  # A model with such a number could not be saved.
# No procedure for nonlinear arithmetic is best on every query, so they take turns.
# None stands for z3's incremental core.
TACTICS = (
    None,
    "qfnra-nlsat",
    "(using-params qfnra-nlsat :variable_ordering_strategy 1)",
    "(using-params qfnra-nlsat :variable_ordering_strategy 5)",
    "(using-params qfnra-nlsat :shuffle_vars true :seed {turn})",
)
FIRST_TURN_SECONDS = 0.15


class Session:
    def __init__(self, script: Script, deadline: Deadline) -> None:
        self.script = script
        self._deadline = deadline
        self._worker: Worker | None = None
        self._sent, self._has_asked = 0, False
        self._favourite = 0

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, kind: type | None, error: object, trace: TracebackType | None) -> None:
        self.close()

    def close(self) -> None:
        if self._worker:
            give_back(self._worker)
        self._worker = None

    def check(
        self, assuming: Sequence[str] = (), want: Sequence[str] = (), seconds: float | None = None
    ) -> Reply:
        """Can the script hold with these literals? `want` names the values to return."""
        if not self._deadline.expired:
            self._ready_worker()  # However long z3 takes to load, the question gets its seconds.
        limit = self._deadline.within(seconds)
        if not self.script.nonlinear or self.script.has_integers:
            return self._incremental(assuming, want, limit.remaining())
        turn = 0
        while not limit.expired:
            index = (self._favourite + turn) % len(TACTICS)
            share = min(FIRST_TURN_SECONDS * 3 ** min(turn // len(TACTICS), 9), limit.remaining())
            if tactic := TACTICS[index]:
                ask = f"(check-sat-using {tactic.format(turn=turn)})"
                reply = self._run(f"(push)(assert {every(assuming)})", ask, "(pop)", want, share)
            else:
                reply = self._incremental(assuming, want, share)
            if reply.answer is not Answer.UNKNOWN:
                self._favourite = index
                return reply
            turn += 1
        return Reply(Answer.UNKNOWN)

    def _ready_worker(self) -> Worker:
        if self._worker is None or not self._worker.is_ready:
            self.close()
            self._worker, self._sent, self._has_asked = borrow(), 0, False
            self._worker.await_loading(self._deadline)
        return self._worker

    def _incremental(self, assuming: Sequence[str], want: Sequence[str], seconds: float) -> Reply:
        ask = f"(check-sat-assuming ({' '.join(assuming)}))"
        return self._run("", ask, "(get-unsat-core)" if assuming else "", want, seconds)

    def _run(self, before: str, ask: str, after: str, want: Sequence[str], seconds: float) -> Reply:
        if seconds <= 0:
            return Reply(Answer.UNKNOWN)
        seconds = min(seconds, FOREVER_SECONDS)
        worker = self._ready_worker()
        logic = "(set-logic QF_FD)" * self.script.propositional
        start = "" if self._has_asked else f"(reset)(set-option :produce-unsat-cores true){logic}"
        news = "".join(self.script.commands[self._sent :])
        self._sent, self._has_asked = len(self.script.commands), True
        values = f"(get-value ({' '.join(want)}))" if want else ""
        timed = (
            f"(set-option :timeout {int(1000 * seconds) + 1}){ask}(set-option :timeout 4294967295)"
        )
        output = worker.ask(
            start + news + before + timed + values + after,
            self._deadline.within(seconds + GRACE_SECONDS),
        )
        verdict, *rest = _read(output or "") or [""]
        if verdict not in ("sat", "unsat", "unknown"):
            # z3 skips a command that fails, so nothing that it says from here on can be trusted.
            worker.stop()
            return Reply(Answer.UNKNOWN)
        said = [item for item in rest if item[:1] != ["error"]]
        if verdict == "sat" and (said or not want) and not TOO_LONG.search(output or ""):
            pairs = said[0] if want else []
            return Reply(Answer.SAT, {name: _constant(value) for name, value in pairs})
        if verdict == "unsat":
            return Reply(Answer.UNSAT, core=tuple(map(_write, said[0])) if said else None)
        return Reply(Answer.UNKNOWN)


def _read(text: str) -> list[Any]:
    """S-expressions as nested lists."""
    stack: list[list[Any]] = [[]]
    for token in re.findall(r'"[^"]*"|[()]|[^\s()]+', text):
        if token == "(":
            stack.append([])
        elif token == ")" and len(stack) > 1:
            stack[-2].append(stack.pop())
        else:
            stack[-1].append(token)
    return stack[0]


def _write(item: Any) -> str:
    return item if isinstance(item, str) else f"({' '.join(map(_write, item))})"


def _constant(item: Any) -> Term:
    if item[0] != "root-obj":
        return Number(as_fraction(_polynomial(item)[0]))
    coefficients = [*map(as_fraction, _polynomial(item[1]).coeffs())]
    if len(coefficients) == 3:
        c, b, a = coefficients
        middle = -b / (2 * a)
        offset = Call("sqrt", (Number(middle**2 - c / a),))
        if middle == 0:
            return Negative(offset) if item[2] == "1" else offset
        return Operation("-" if item[2] == "1" else "+", Number(middle), offset)
    # root(k, c0, c1, ...) is the k-th real root, from the left, of c0 + c1 t + ...
    return Call("root", tuple(map(Number, [Fraction(item[2]), *coefficients])))


def _polynomial(item: Any) -> fmpq_poly:
    """In x, as z3 prints one."""
    match item:
        case "true" | "false":
            return fmpq_poly([int(item == "true")])
        case "x":
            return fmpq_poly([0, 1])
        case ["^", base, power]:
            return _polynomial(base) ** int(power)
        case ["-", part]:
            return -_polynomial(part)
        case [operator, *parts]:
            return reduce(ARITHMETIC[operator], map(_polynomial, parts))
    return fmpq_poly([exactly(Fraction(item))])
