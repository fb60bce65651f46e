"""Class files: a class defined in TOML, perhaps from other classes."""

import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from workbench.classes import catalogue
from workbench.classes.combining import Combination, combine
from workbench.classes.definitions import read_definition
from workbench.classes.formulas import (
    formula_class,
    read_inputs,
    require_inputs_used,
)
from workbench.classes.kinds import AnyClass, FormulaClass, SizedClass
from workbench.classes.sized_combining import combine_sized, k_fold
from workbench.classes.sizes import clauses_of
from workbench.classes.table import TableClass
from workbench.classes.typed import general_class, read_size, read_typed
from workbench.errors import InputError, did_you_mean, in_context, require_known_version
from workbench.files import read_text
from workbench.notation.parser import parse_formula
from workbench.notation.tree import Number
from workbench.notation.values import assignments

FORMAT = 1
MOST_PARTS = 50
DEEPEST = 8
DEFINING: dict[str, Combination | None] = {
    "formula": None,
    "class": None,
    "complement": "not",
    "union": "union",
    "any-of": "or",
    "all-of": "and",
    "k-fold-union": "or",
    "k-fold-intersection": "and",
}
KEYS = ["format", "name", "inputs", "where", "k", *DEFINING]


def _spelt_plainly(value: Any) -> Any:
    """A text stands for {class = text}. Keys ignore case, and _ is -."""
    if isinstance(value, str):
        return {"class": value}
    if not isinstance(value, dict):
        return value
    plain = {key.strip().lower().replace("_", "-"): item for key, item in value.items()}
    if len(plain) < len(value):
        raise ValueError("a key is given twice, in two spellings")
    return plain


Part = Annotated["Definition", BeforeValidator(_spelt_plainly)]
Parts = Annotated[list[Part], Field(min_length=2, max_length=MOST_PARTS)]
Texts = Annotated[list[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)]


class Definition(BaseModel):
    model_config = ConfigDict(
        extra="forbid", strict=True, alias_generator=lambda key: key.strip("_").replace("_", "-")
    )

    name: str = ""
    inputs: Texts | None = None
    where: Texts = []
    k: Annotated[int, Field(ge=1, le=MOST_PARTS)] | str | None = None
    formula: str | None = None
    class_: str | None = None
    complement: Part | None = None
    union: Parts | None = None
    any_of: Parts | None = None
    all_of: Parts | None = None
    k_fold_union: Part | None = None
    k_fold_intersection: Part | None = None


def read_class_file(path: Path, where: tuple[str, ...] = ()) -> AnyClass:
    text = read_text(path).replace("\N{NO-BREAK SPACE}", " ")  # as pasted from a web page
    with in_context(f"{path}: "):
        definition = _validate(text)
        cls = _narrowed(_build(definition, inherited=None, depth=0), where)
    name = definition.name or path.stem
    if isinstance(cls, TableClass):
        cls.name = name
    return replace(cls, name=name) if isinstance(cls, FormulaClass | SizedClass) else cls


def _validate(text: str) -> Definition:
    try:
        data = _spelt_plainly(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not valid TOML: {error}.") from None
    version = data.pop("format", FORMAT)
    if type(version) is not int or version < 1:
        raise InputError(f"format must be a whole number, as in format = {FORMAT}.")
    require_known_version(version, FORMAT)
    try:
        return Definition.model_validate(data)
    except ValidationError as error:
        fault = error.errors()[0]
    place = ".".join(str(step + 1 if isinstance(step, int) else step) for step in fault["loc"][:9])
    if fault["type"] == "extra_forbidden":
        near = did_you_mean(str(fault["loc"][-1]), KEYS) or f" The keys are {', '.join(KEYS)}."
        raise InputError(f"{place} is not a key of a class file.{near}")
    if fault["type"] == "model_type":
        raise InputError(f"{place} must be one class: a name, a formula or a table of keys.")
    raise InputError(f"{place}: {fault['msg']}.")


def _build(definition: Definition, inherited: tuple[str, ...] | None, depth: int) -> AnyClass:
    """The typed formulas among a definition's parts inherit its inputs."""
    if depth > DEEPEST:
        raise InputError(f"classes are nested more than the limit of {DEEPEST} deep.")
    key, value = _defining(definition)
    own = None if definition.inputs is None else read_inputs(",".join(definition.inputs))
    where = tuple(definition.where)
    if (how := DEFINING[key]) is None:
        return _leaf(value, own, inherited, where)
    listed = value if isinstance(value, list) else [value]
    parts = [_build(part, own or inherited, depth + 1) for part in listed]
    cls = _narrowed(_combined(how, parts, definition.k or 1, definition.name or key), where)
    if own and isinstance(cls, FormulaClass):
        if set(own) != set(cls.inputs):
            raise InputError(
                f"inputs lists {', '.join(own)}, but the parts have {', '.join(cls.inputs)}."
            )
        cls = replace(cls, inputs=own)
        require_inputs_used(cls)
    return cls


def _combined(how: Combination, parts: list[AnyClass], k: int | str, name: str) -> AnyClass:
    copies = read_size("k", str(k), high=MOST_PARTS)
    fixed = [part for part in parts if not isinstance(part, SizedClass)]
    if fixed == parts and isinstance(copies, Number):
        return combine(how, fixed * int(copies.value), name)
    return combine_sized(how, parts, name) if k == 1 else k_fold(how, parts[0], copies, name)


def _defining(definition: Definition) -> tuple[str, Any]:
    fields = {key.strip("_").replace("_", "-"): value for key, value in definition}
    given = [key for key in DEFINING if fields[key] is not None]
    if len(given) != 1:
        found = f"both {given[0]} and {given[1]}" if given else "none"
        raise InputError(f"a class needs exactly one of {', '.join(DEFINING)}, and has {found}.")
    key = given[0]
    if key.startswith("k-fold") and definition.k is None:
        raise InputError(f"{key} needs the number of copies beside it, as in k = 3.")
    if not key.startswith("k-fold") and definition.k is not None:
        raise InputError(
            "k goes with k-fold-union or k-fold-intersection. A size follows its name, as in "
            'class = "intervals k=3".'
        )
    return key, fields[key]


def _leaf(
    text: str,
    own: tuple[str, ...] | None,
    inherited: tuple[str, ...] | None,
    where: tuple[str, ...],
) -> AnyClass:
    subject, sizes = assignments([text])
    if inherited and not own and not sizes and not catalogue.find(subject, sizes):
        return read_typed(subject, {}, inherited, where, may_ignore_inputs=True)
    return read_definition(subject, sizes, own, where)


def _narrowed(cls: AnyClass, where: tuple[str, ...]) -> AnyClass:
    if not where:
        return cls
    if isinstance(cls, SizedClass) and cls.formula and not cls.family:
        narrower = [*clauses_of(cls), *map(parse_formula, where)]
        return general_class(cls.name, cls.formula, cls.inputs, narrower, {}, cls.sizes)
    if not isinstance(cls, FormulaClass):
        raise InputError("`where` narrows the names of a formula, and this class has none.")
    clauses = [*cls.input_domain, *cls.parameter_domain, *map(parse_formula, where)]
    return formula_class(cls.name, cls.formula, cls.inputs, clauses)
