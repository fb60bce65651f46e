"""What a proof about random variables concludes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from workbench.document.model import Math, Text, plain
from workbench.document.prose import listed, maths, say
from workbench.notation.printing import to_text
from workbench.notation.tree import Comparison, Expectation, Formula, Name, Random, names, walk
from workbench.probability.declarations import random_names
from workbench.probability.laws import Law
from workbench.probability.model import Declaration, Function, Model, members_of, subscripts
from workbench.proof.kernel import Proof, Rejected, Statement, require


@dataclass(frozen=True)
class AlmostSurely(Statement):
    """In every distribution that the model allows, the formula holds with probability 1.

    The formula is defined wherever it does not stand inside an atom (see `abstraction`). Inside
    one, whatever is undefined counts as 0, and so does an expectation that does not exist. No rule
    reveals that 0; it only gives every atom a value, so that algebra may treat it as a number.
    """

    formula: Formula
    model: Model

    def __post_init__(self) -> None:
        self.model.require_well_formed(self.formula)

    def describe(self) -> Text:
        conditions = self.model.given.describe()
        declared = [
            *map(declaration_text, self.model.declarations),
            *[conditions] * bool(conditions),
            *understood(self.model, self.formula),
        ]
        if self.model.finite:
            means = listed(maths(Expectation(each)) for each in self.model.finite)
            declared.append((means, " exist", "s" * (len(self.model.finite) == 1)))
        return self.line(), ", where ", listed(declared, "; and ")

    def line(self) -> Text:
        return maths(self.formula)

    def to_json(self) -> dict[str, Any]:
        return {
            "statement": to_text(self.formula),
            "random": [plain(declaration_text(each)) for each in self.model.declarations],
            "where": [to_text(fact) for fact in self.model.given.facts],
            "whole": sorted(self.model.given.whole),
            "indices": sorted(self.model.indices),
            "finite": [to_text(each) for each in self.model.finite],
        }


def used(premise: Proof[Any], model: Model) -> Formula:
    proved = premise.of(AlmostSurely)
    require(proved.model == model, "A premise is about other random variables, or other facts.")
    return proved.formula


def compared(premise: Proof[Any]) -> tuple[Comparison, Model]:
    proved = premise.of(AlmostSurely)
    if not isinstance(proved.formula, Comparison) or proved.formula.relation == "!=":
        raise Rejected("The premise must be an equation or an inequality.")
    return proved.formula, proved.model


def understood(model: Model, *formulas: Formula) -> Iterator[Text]:
    """What the model assumes besides its declarations and its facts."""
    yield from map(function_text, model.functions)
    if apart := members_of(each for each in model.declarations if each.apart):
        yield listed(map(maths, apart)), " are independent of one another"
    free = {name for node in (*formulas, *model.given.facts) for name in names(node)}
    if indices := [maths(Name(name)) for name in sorted(free & model.indices)]:
        yield listed(indices), " stand", "s" * (len(indices) == 1), " for each of 1, 2, 3 and so on"
    declared = random_names(model.declarations)
    inside = (p for node in (*formulas, *model.given.facts) for p in walk(node))
    letters = {name for part in inside if isinstance(part, Random) for name in names(part)}
    capitals = {name for name in letters & free if name[0].isupper()} - declared - model.given.whole
    if fixed := [maths(Name(n)) for n in sorted(capitals)]:
        yield listed(fixed), " is" if len(fixed) == 1 else " are", " not random"


def function_text(function: Function) -> Text:
    kind = f"a {function.shape}" if function.shape else "any"
    return maths(Name(function.name)), f" is {kind} function on the real numbers"


def declaration_text(declared: Declaration) -> Text:
    places = subscripts(declared.members[0])
    is_many = len(declared.members) > 1 or bool(places)
    who = "the " * bool(places), listed(map(maths, declared.members))
    what: Text = " are random variables" if is_many else " is a random variable"
    if declared.apart and len(declared.members) == 2 and not declared.independent:
        return say(
            "{one} is independent of {other}", one=declared.members[0], other=declared.members[1]
        )
    if declared.over is not None and places:
        what = say(" are independent for different {index}", index=places[declared.over])
    elif declared.independent and is_many:
        what = " are independent"
    if (law := declared.law) and law.name == "Table":
        return who, what, ", each" * is_many, " ", _table_text(law)
    if law:
        parameters = ("(", listed(map(maths, law.parameters), ", "), ")") if law.parameters else ""
        name = Math(rf"\mathrm{{{law.name}}}", law.name)
        return who, what, ", each" * is_many, " with the ", name, parameters, " distribution"
    return who, what, " and identically distributed" * declared.identical


def _table_text(law: Law) -> Text:
    values, chances = law.parameters[::2], law.parameters[1::2]
    if len(set(chances)) == 1:
        return "equally likely to be ", listed(map(maths, values), " or ")
    rows = (say("{x} with probability {p}", x=x, p=p) for x, p in law.outcomes() or ())
    return "equal to ", listed(rows, " or ")
