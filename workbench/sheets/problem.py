"""A problem as the author states it, and as it is posed on one paper."""

import re
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    PrivateAttr,
    model_validator,
)

from workbench.algebra.numbers.constants import whole
from workbench.document.model import Block, Paragraph, Text
from workbench.errors import InputError, did_you_mean
from workbench.notation.values import as_text, catalogue_key
from workbench.notation.words import canonical_name, shortened
from workbench.sheets import formulas, wording
from workbench.sheets.answers import Answer, Asked, labelled
from workbench.sheets.choices import Choices, read_choices
from workbench.sheets.engines import Engines
from workbench.sheets.origin import Origin

MOST_VALUES = 30
_STRAY_SLOT = re.compile(r"(?<![n∈] )(?<![n∈_^])\{([a-zA-Z]\w*)\}")  # not a set or a subscript


def _read_values(given: object) -> dict[str, Choices]:
    if not isinstance(given, Mapping) or len(given) > MOST_VALUES:
        raise InputError("values must be a short table, such as { eps = 0.1, m = [50, 100] }.")
    values: dict[str, Choices] = {}
    for typed, value in given.items():
        if (name := canonical_name(str(typed))) in values:
            raise InputError(f"{name} is given twice in values.")
        values[name] = read_choices(name, value)
    return values


def _one_or_several(given: object) -> object:
    return [given] if isinstance(given, str) else given


def _texts(given: object) -> object:
    return list(map(_cell, given)) if isinstance(given, list | tuple) else [_cell(given)]


def _with_reasons(given: object) -> object:
    """A table gives a sentence for each entry, and a list gives none."""
    if isinstance(given, Mapping):
        return given
    return dict.fromkeys(map(as_text, given if isinstance(given, list | tuple) else [given]), "")


def _cell(given: object) -> object:
    return given if isinstance(given, list | dict) else as_text(given)


def _not_boolean(given: object) -> object:
    return str(given) if isinstance(given, bool) else given


Line = Annotated[str, Field(max_length=300)]
Prose = Annotated[str, Field(max_length=10_000)]
Formula = Annotated[str, Field(min_length=1, max_length=4000)]
Formulas = Annotated[tuple[Formula, ...], BeforeValidator(_one_or_several), Field(max_length=12)]
Cell = Annotated[Line, BeforeValidator(_cell)]
Texts = Annotated[tuple[Prose, ...], BeforeValidator(_texts), Field(max_length=12)]
Reasons = Annotated[dict[Prose, Prose], BeforeValidator(_with_reasons), Field(max_length=12)]
Number = BeforeValidator(_not_boolean)
AnyCase = BeforeValidator(lambda given: given.strip().lower() if isinstance(given, str) else given)


class OutOfRange(InputError):
    """Each value is allowed, but not with the others. A problem that varies draws again."""


class Model(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        str_strip_whitespace=True,
        allow_inf_nan=False,
        defer_build=True,
    )


class Written(Model):
    """Keys that remember which spec they were written in."""

    _origin: Origin = PrivateAttr(default_factory=Origin)

    def model_post_init(self, origin: Origin | None, /) -> None:
        self._origin = origin or self._origin

    @property
    def origin(self) -> Origin:
        return self._origin


@dataclass(frozen=True)
class Draw:
    """One value for each name, and a source of randomness for a problem that makes its own data."""

    values: Mapping[str, str]
    rng: Random
    engines: Engines
    scope: Mapping[str, str] = field(default_factory=dict)  # every value that wording may show

    def required(self, *names: str) -> dict[str, str]:
        for name in names:
            if name not in self.values:
                raise InputError(f"It needs a value for {name}: values = {{ {name} = ... }}.")
        return {name: self.values[name] for name in names}

    def whole(self, name: str, default: int, low: int, high: int) -> int:
        return whole(self.values.get(name, str(default)), name, low, high)


@dataclass(frozen=True)
class Posed:
    """A problem with numbers in it, and its solution.

    Students see `prompt` (or the author's wording), `stated`, `given` and `options`. Nothing else.
    """

    title: str
    prompt: Text
    hint: Text
    solution: tuple[Block, ...]
    answers: tuple[Answer, ...]
    code: str  # Python that finds the answer again
    stated: Mapping[str, Text] = field(default_factory=dict)  # unless the wording shows them
    given: tuple[Block, ...] = ()
    flaw: str = ""  # why it would be a poor question: "the bound is vacuous"
    data: str = ""  # what was made at random, to tell two draws apart
    support: tuple[Answer, ...] = ()  # the working, proof or witness behind the answers
    bound: tuple[Block, ...] = ()  # those of `given` that state a bound
    options: tuple[Block, ...] = ()  # to choose from
    parts: tuple["Question", ...] = ()
    notes: tuple[str, ...] = ()  # for the author


class Problem(Written):
    """The keys that every kind takes."""

    kind: str
    title: Line = ""
    text: Prose = ""
    hint: Prose = ""
    remark: Prose = ""
    marks: Annotated[float, Field(gt=0, le=1000), Number] | None = None
    lines: Annotated[int, Field(ge=0, le=35), Number] | None = None
    values: Annotated[dict[str, Any], PlainValidator(_read_values)] = Field(default_factory=dict)
    form: Annotated[Literal["multiple-choice", "true-or-false"], AnyCase] | None = None
    slips: Reasons = Field(default_factory=dict)
    ask: Reasons = Field(default_factory=dict)  # some of its answers, each with what to call it
    hide: Annotated[Literal["bound", "all"], AnyCase] | None = None
    name: Annotated[Line, AfterValidator(canonical_name)] = ""  # of a part's answer

    since: ClassVar[int] = 1  # the format that brought the kind, whose wording it always has
    prose: ClassVar[tuple[str, ...]] = ()  # keys of its own that do not decide the answer
    fills_itself: ClassVar[bool] = False  # whether it puts the values into its own keys
    room: ClassVar[int] = 7  # lines to write in
    takes: ClassVar[tuple[str, ...] | None] = None  # the names of its values, if they are fixed

    @abstractmethod
    def pose(self, draw: Draw) -> Posed:
        """Raises InputError for a problem that makes no sense, and TimeUp for an unsettled one."""

    def sentence(self, source: str, values: Mapping[str, str]) -> Text:
        match self.origin.blocks(source, values):
            case []:
                return ""
            case [Paragraph(text)]:
                return text
        raise InputError(f'"{shortened(source)}" must be one paragraph, with no list or display.')

    def uses(self, name: str) -> bool:
        """Whether, as a part, it wants this one of the values that the parts share."""
        return name in (self.takes or ())

    def asked(self, found: tuple[Answer, ...]) -> tuple[Answer, ...]:
        """Those of the answers that `ask` names."""
        by_name = {catalogue_key(answer.quantity): answer for answer in found}
        chosen = []
        for typed, label in self.ask.items():
            if (answer := by_name.get(catalogue_key(typed))) is None:
                known = "; ".join(each.quantity for each in found)
                raise InputError(f"It has no answer {typed} to ask for. It has these: {known}.")
            chosen.append(replace(answer, quantity=label or answer.quantity))
        # An answer can be carried through only from one that is asked for too.
        dropped = {each.name for each in found} - {each.name for each in chosen}
        return (
            tuple(
                replace(each, uses=(), again=None) if dropped & set(each.uses) else each
                for each in chosen
            )
            or found
        )

    def vet(self, draw: Draw) -> None:
        """Refuse bad values. A kind whose work is slow does less than pose the problem."""
        self.pose(draw)

    @property
    def makes_data(self) -> bool:
        """Whether two draws with the same values can differ."""
        return False

    @property
    def mathematics(self) -> dict[str, Any]:
        """The keys of this kind alone, which with the values decide the answer."""
        own = (name for name in type(self).model_fields if name not in Problem.model_fields)
        return {name: getattr(self, name) for name in own if name not in self.prose}

    @property
    def settings(self) -> list[tuple[str, Any]]:
        """Keys left at their defaults are left out, so that a new key changes no old paper."""
        fields = type(self).model_fields
        return sorted((k, v) for k, v in self.mathematics.items() if v != fields[k].default)

    @property
    def slots(self) -> set[str]:
        """The values that are put into a formula, a class or a list of points."""
        return set() if self.fills_itself else formulas.mentioned(repr(self.mathematics))

    def filled(self, values: Mapping[str, str]) -> Self:
        def fill(part: Any) -> Any:
            if isinstance(part, tuple):
                return tuple(map(fill, part))
            return formulas.filled(part, values) if isinstance(part, str) else part

        if not self.slots:
            return self
        return self.model_copy(update={key: fill(part) for key, part in self.mathematics.items()})

    @model_validator(mode="after")
    def _check(self) -> Self:
        for name in self.values:
            if self.takes is not None and name not in (*self.takes, *self.slots):
                raise InputError(
                    f"This kind has no value {name}.{did_you_mean(name, self.takes)} "
                    f"Its values are {', '.join(self.takes)}."
                )
        if (self.hide or self.ask) and not self.text:
            raise InputError("With hide or ask, give the question in your own words, as text.")
        return self

    def require_known(self, values: Mapping[str, str]) -> None:
        """Refuse a {name} that is not one of these values."""
        for part in () if self.fills_itself else self.mathematics.values():
            if isinstance(part, str) and (slot := _STRAY_SLOT.search(wording.filled(part, values))):
                raise InputError(
                    f"{slot[0]} is not one of the values.{did_you_mean(slot[1], values)}"
                )
        for source in (self.text, self.hint, self.remark):
            self.origin.blocks(source, values)


@dataclass(frozen=True, eq=False)
class Question:
    problem: Problem
    values: Mapping[str, str]
    posed: Posed

    def asked(self, number: int, support: Sequence[Answer]) -> list[Asked]:
        """Its answers and this much of its support, each with a label and a share of the marks."""
        return labelled(number, self.posed.answers, support, self.problem.marks)
