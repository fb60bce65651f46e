import inspect
import math
import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from typing import Annotated, Any, ClassVar

from pydantic import Field

from workbench.commands.calls import Call, read_call
from workbench.document.result import Result, Status
from workbench.errors import InputError, did_you_mean
from workbench.marking.judges.lists import InOrder
from workbench.notation.parser import parse_either
from workbench.sheets import answers, formulas
from workbench.sheets.posing import results
from workbench.sheets.posing.python import calling
from workbench.sheets.problem import Draw, Formula, OutOfRange, Posed, Problem, Prose

VERDICTS = {"proved": "true", "refuted": "false"}


class Command(Problem):
    """Your own question, which any workbench command answers."""

    text: Annotated[Prose, Field(min_length=1)]
    run: Formula

    room: ClassVar[int] = 10
    since: ClassVar[int] = 2
    fills_itself: ClassVar[bool] = True

    @property
    def mathematics(self) -> dict[str, Any]:
        return {"run": self.run, "ask": list(self.ask)}

    def asked(self, found: tuple[answers.Answer, ...]) -> tuple[answers.Answer, ...]:
        return found  # `ask` names fields of --json, and `pose` has read it

    def uses(self, name: str) -> bool:
        return name in formulas.mentioned(self.run)

    def pose(self, draw: Draw) -> Posed:
        line = re.sub(r"\{=[^{}]+\}", lambda mark: mark[0].replace(" ", ""), self.run)
        call = _read([formulas.filled(word, draw.scope) for word in _words(line)])
        keywords = {name: _plain(value) for name, value in call.keywords.items()}
        code = calling(call.function.__name__, *call.words, **keywords)
        timed = replace(call, keywords={"timeout": draw.engines.seconds(), **call.keywords})
        result: Result = draw.engines.once((code, self.origin), timed.run)
        results.require_decided(result)
        fields = result.to_json()
        fields |= {key: [i + 1 for i in fields[key]] for key in result.places if fields.get(key)}
        asked = self.ask or ({"value": ""} if fields.get("value") is not None else {})
        found = [a for path, name in asked.items() for a in _answers(path, name, fields)]
        if result.status is Status.REFUTED and not any(each.options for each in found):
            raise OutOfRange(
                f"The command refutes what it was given.\n{result!r}\n"
                "If the question is whether it holds, name the verdict's field in ask."
            )
        return Posed(
            "",
            "",
            "",
            results.key_blocks(result, with_setting=True),
            tuple(found) or (answers.written("explanation"),),
            code,
            flaw="the bound is vacuous" * (fields.get("vacuous") is True),
        )


def _words(line: str) -> list[str]:
    try:
        words = shlex.split(line)
    except ValueError:
        raise InputError("In run, a quotation mark is never closed.") from None
    return words[1:] if words[0] == "workbench" and words[1:] else words


def _read(words: list[str]) -> Call:
    workbench = import_module("workbench")
    known = [name for name in workbench.HOMES if name.islower()]
    if (name := words[0].lower().replace("mize", "mise")) not in known:
        raise InputError(f"There is no command {words[0]}.{did_you_mean(name, known)}")
    function = getattr(workbench, name)
    if not ({"-h", "--help"} & set(words) or "output" in inspect.signature(function).parameters):
        call = read_call(name, function, words[1:])
        if not call.outputs:
            return call
    raise InputError("run takes a command that answers a question, and that writes no file.")


def _plain(value: object) -> object:
    return value if isinstance(value, list | int | float) else str(value)


def _answers(path: str, name: str, fields: dict[str, Any]) -> Iterator[answers.Answer]:
    """`path` is a field, or goes into one, as at.eta and w.1 do."""
    value: Any = fields
    for step in path.split("."):
        inside = _numbered(value) if isinstance(value, list | dict) else {}
        if inside.get(step) is None:
            given = [key for key, each in inside.items() if each is not None]
            raise InputError(f"The result has no {path} to ask for. It has {', '.join(given)}.")
        value = inside[step]
    name = name or path.replace("_", " ").replace(".", " ").capitalize()
    if isinstance(value, list) and value and all(type(each) in (int, float) for each in value):
        entries = [_answer(name, each) for each in value]
        judge = InOrder(tuple(each.judge for each in entries if each.judge))
        yield answers.Answer(name, ", ".join(each.text for each in entries), judge)
    elif isinstance(value, list | dict):
        for key in _numbered(value):
            yield from _answers(f"{path}.{key}", f"{name} {key}", fields)
    else:
        yield _answer(name, value)


def _numbered(value: list[Any] | dict[str, Any]) -> dict[str, Any]:
    return value if isinstance(value, dict) else {str(i): each for i, each in enumerate(value, 1)}


def _answer(name: str, value: bool | float | str) -> answers.Answer:
    if isinstance(value, bool):
        return answers.yes_or_no(name, value)
    if value in VERDICTS:
        return answers.choice(name, ("true", "false"), VERDICTS[str(value)])
    if value == "inf":
        return answers.whole_or_infinite(name, math.inf)
    if isinstance(value, float):
        return answers.real(name, f"{value:.6g}")
    try:
        return answers.term(name, parse_either(str(value)))
    except InputError:
        return answers.Answer(name, str(value))
