"""Declarations as typed, such as "X_i iid ~ Bernoulli(p)"."""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import Any

from workbench.algebra.numbers.expansion import added
from workbench.algebra.terms import number
from workbench.errors import InputError, did_you_mean
from workbench.inequalities.implication.meaning import constant
from workbench.notation.indices import families, family_of, with_indices
from workbench.notation.parser import parse_formula, parse_term
from workbench.notation.tree import (
    InRange,
    InSet,
    Name,
    Term,
    names,
)
from workbench.notation.words import NAME, canonical_name, shortened
from workbench.probability.faults import as_input_error
from workbench.probability.laws import LAWS, MOST_VALUES, Law, LawName
from workbench.probability.model import Declaration, Function, Member, members_of, stem, subscripts

_KIND = re.compile(
    r"\b(?:(?:are|is)\s+)?(?:(?P<iid>i\.?i\.?d\b\.?|independent,?\s+(?:and\s+)?identically\s+distributed)|(?P<alike>identically\s+distributed)|independent)(?:\s+over\s+(?P<over>\w+))?",
    re.I,
)
_FUNCTION = re.compile(
    rf"function\s+(?P<plain>{NAME})|(?P<name>{NAME})\s+(?:(?:is|be)\s+)?(?:an?y?\s+)?"
    r"(?:(?P<shape>convex|concave)(?:\s+function)?|function)",
    re.I,
)
_EVENTS = re.compile(r"\bevents?\b", re.I)
_OF = re.compile(r",?\s*(?:\b(?:is|are|and)\s+)?\bindependent\s+of\b", re.I)
_LAW = re.compile(r"\s*([A-Za-z]+)\s*(?:[(\[](.*)[)\]])?\s*")
_TABLE = re.compile(r"\s*\{(.*:.*)\}\s*")
_EQUALLY_LIKELY = re.compile(
    r"\s*u(?:nif(?:orm)?)?\s*(?:on\s*)?\(?\s*(\{.*\}|[^,]*\.\.[^,]*?)\s*\)?\s*", re.I
)
_SPELLINGS: dict[str, LawName] = {name.lower(): name for name in LAWS} | {
    "ber": "Bernoulli",
    "bern": "Bernoulli",
    "bin": "Binomial",
    "u": "Uniform",
    "unif": "Uniform",
    "n": "Normal",
    "gaussian": "Normal",
}
_EXAMPLES = 'Write, for example, "X", "X, Y independent" or "X_i iid ~ Bernoulli(p)".'


def read_context(
    random: Sequence[str], where: Sequence[str] = ()
) -> tuple[tuple[Declaration, ...], list[Function]]:
    """The variables of --random, and the functions that it or --where declares."""
    parts = [part for each in random for part in each.split(";")]
    kept = (part for part in parts if not read_function(part))
    variables = (declared for part in kept for declared in read_declarations(part))
    return merged(variables), list(filter(None, map(read_function, (*parts, *where))))


def declared_events(random: Sequence[str]) -> frozenset[str]:
    parts = (part for each in random for part in each.split(";") if _EVENTS.search(part))
    return random_names(read_context(list(parts))[0])


def with_events(text: str, events: Collection[str]) -> str:
    """An event is kept as its indicator, so its name A is read as A = 1."""
    for event in events:
        member = rf"\b{re.escape(event)}(?:_(?:\w+|\([^()]*\)|\{{[^{{}}]*\}}))?(?!\w)"
        text = re.sub(member, r"(\g<0> == 1)", text.replace("∪", " or ").replace("∩", " and "))
    return text


def read_function(text: str) -> Function | None:
    """From "function G", "G convex" or "G is a concave function". None for any other text."""
    if not (typed := _FUNCTION.fullmatch(text.strip())):
        return None
    shape: Any = (typed["shape"] or "").lower()
    return Function(canonical_name(typed["name"] or typed["plain"]), shape)


def read_declarations(text: str) -> Iterator[Declaration]:
    """One that is `apart` only says that its members are independent: see `merged`."""
    for part in _EVENTS.sub(" ", text).split(";"):
        subject, *other = _OF.split(part, maxsplit=1)
        subjects = items(re.sub(r"\band\b", ",", _KIND.sub(" ", subject)))
        if other:
            own, sides = _declaration(subject), _declaration(other[0])
            if len(own.members) + len(sides.members) != 2 or sides != Declaration(sides.members):
                raise InputError('"independent of" takes one variable or family on each side.')
            yield from [own] * (own != Declaration(own.members))
            yield Declaration(own.members + sides.members, apart=True)
        elif len(subjects) > 1 and any(re.search("[~∼]", item) for item in subjects[:-1]):
            each = [_declaration(item) for item in subjects]
            if any(later.law and not one.law for one, later in pairwise(each)):
                raise InputError(
                    f'In "{shortened(part)}", a distribution may be meant for one variable or for '
                    "several. Part the declarations with semicolons."
                )
            yield from each
            if kind := _KIND.search(subject):
                if kind["iid"] or kind["alike"] or kind["over"]:
                    raise InputError(f'Declare each law of "{shortened(part)}" by itself.')
                yield Declaration(tuple(d.members[0] for d in each), None, True, apart=True)
        else:
            yield _declaration(subject)


def merged(typed: Iterable[Declaration]) -> tuple[Declaration, ...]:
    """After X and Y have been declared, "X, Y independent" adds to what was said of them."""
    found: list[Declaration] = []
    for new in typed:
        stems = random_names([new])
        if not is_link(new, found):
            found.append(new)
            continue
        fresh = [member for member in new.members if stem(member) not in random_names(found)]
        found += [Declaration((member,)) for member in fresh]
        linked = [each for each in found if random_names([each]) & stems]
        if any(each.apart for each in found) or random_names(linked) != stems:
            raise InputError(
                "Name all the independent variables in one declaration, as in "
                '"X, Y, Z independent". Independence in pairs would say less.'
            )
        is_together = len(linked) == 1  # then "X independent of Y" is "X, Y independent"
        if is_together and not new.independent:
            _require_plain_pair(linked[0])
        changes: Any = {"independent": True, "over": None} if new.independent or is_together else {}
        found = [replace(d, apart=not is_together, **changes) if d in linked else d for d in found]
    members = members_of(found)
    for member in (each for each in members if not subscripts(each) and stem(each)[-1].isdigit()):
        if family_of(stem(member)) in families(*members):
            raise InputError(f"{stem(member)} is in a family, so it cannot be declared by itself.")
    return tuple(found)


def _require_plain_pair(both: Declaration) -> None:
    """One family may be independent of another while its own members depend on each other."""
    if families(*both.members) and not (both.independent and both.over is None):
        raise InputError(
            'Declare the two sides of "independent of" apart, as in "X_i; Y independent of X_i". '
            'For the members of one family, write "X_i independent".'
        )


def is_link(new: Declaration, earlier: Sequence[Declaration]) -> bool:
    is_bare = new == Declaration(new.members, independent=True)
    return new.apart or (is_bare and bool(random_names([new]) & random_names(earlier)))


def _declaration(text: str) -> Declaration:
    kind = _KIND.search(text)
    subject, *law = re.split("[~∼]", _KIND.sub(" ", text).strip(" ,"), maxsplit=1)
    listed = items(re.sub(r"\band\b", ",", subject))
    letters = {letter for item in listed for letter in re.findall("[a-z]", item.partition("_")[2])}
    members = with_indices(*map(parse_term, listed), indices=letters)
    if not members or not all(isinstance(member, Member) for member in members):
        raise InputError(f'"{shortened(text)}" declares no random variable. {_EXAMPLES}')
    found: tuple[Member, ...] = members  # type: ignore[assignment]
    over = None
    if kind and kind["over"]:
        if any(Name(kind["over"]) not in subscripts(member) for member in found):
            raise InputError(f'In "{shortened(text)}", {kind["over"]} is not a subscript.')
        over = subscripts(found[0]).index(Name(kind["over"]))
    named, is_identical = _law(law[0], letters) if law else None, bool(kind and kind["iid"])
    if kind and is_identical and over is not None:
        parameters = named.parameters if named else ()
        if not named or any(kind["over"] in names(each) for each in parameters):
            raise InputError(
                f'"iid over {kind["over"]}" needs one named distribution. Write "independent over '
                f'{kind["over"]}", and say in a condition which means are equal.'
            )
    if kind and kind["alike"]:
        return Declaration(found, named, identical=True)
    return Declaration(found, named, bool(kind), is_identical and over is None, over)


def items(text: str) -> list[str]:
    """Split at the commas that are outside brackets."""
    found, depth = [""], 0
    for character in text:
        depth += (character in "([{") - (character in ")]}")
        if character == "," and not depth:
            found.append("")
        else:
            found[-1] += character
    return [item.strip() for item in found if item.strip()]


def _law(text: str, letters: set[str]) -> Law:
    with as_input_error():
        name, parameters = _table(text) or _named(text)
        return Law(name, with_indices(*parameters, indices=letters))


def _table(text: str) -> tuple[LawName, list[Term]] | None:
    """{0: 1/4, 1: 3/4}, or the equally likely values of Uniform{0, 1} and Uniform(1..6)."""
    if typed := _TABLE.fullmatch(text):
        cells = [parse_term(cell) for row in items(typed[1]) for cell in row.partition(":")[::2]]
        if (total := constant(added(cells[1::2]))) not in (1, None):
            raise InputError(f"The probabilities in {shortened(text.strip())} add up to {total}.")
        return "Table", cells
    if not (typed := _EQUALLY_LIKELY.fullmatch(text)):
        return None
    listed = parse_formula(f"x in {typed[1]}")
    values = list(listed.values) if isinstance(listed, InSet) else []
    if isinstance(listed, InRange):
        low, high = constant(listed.low), constant(listed.high)
        if low is not None and high is not None and high - low < MOST_VALUES:
            values = list(map(number, range(math.ceil(low), math.floor(high) + 1)))
    if not values or len(set(values)) < len(values):
        raise InputError(
            f"{shortened(text.strip())} must list from 1 to {MOST_VALUES} different values, as "
            "Uniform(1..6) does."
        )
    return "Table", [cell for value in values for cell in (value, number(Fraction(1, len(values))))]


def _named(text: str) -> tuple[LawName, list[Term]]:
    typed = _LAW.fullmatch(text)
    if not typed or typed[1].lower() not in _SPELLINGS:
        hint = did_you_mean(typed[1], LAWS) if typed else ""
        raise InputError(
            f'"{shortened(text.strip())}" is not a distribution.{hint} They are {", ".join(LAWS)}, '
            "and a table such as {0: 1/4, 1: 3/4}."
        )
    return _SPELLINGS[typed[1].lower()], list(map(parse_term, items(typed[2] or "")))


def random_names(declarations: Iterable[Declaration]) -> frozenset[str]:
    """For the parser, which reads E(...) as an expectation if it holds one of these."""
    return frozenset(map(stem, members_of(declarations)))
