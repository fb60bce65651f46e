"""A limit on the length of the weights, which a linear class does not feel."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from workbench.algebra.numbers.constants import constant
from workbench.algebra.terms import factors
from workbench.capacity.reading.view import NotApplicable
from workbench.capacity.rules.linear import IndependentFunctions
from workbench.capacity.sizes.facts import requirements
from workbench.capacity.sizes.features import Reader
from workbench.capacity.sizes.ranges import ONE, ZERO, mentions, product
from workbench.capacity.sizes.reading import formula_of, without_not
from workbench.capacity.sizes.statement import ForEverySize, SizedRule, sized_example
from workbench.capacity.statements import VC
from workbench.classes.kinds import SizedClass
from workbench.deadline import Deadline
from workbench.document.model import Block, Paragraph
from workbench.notation import tree
from workbench.notation.tree import BigOperator, Call, Comparison, Indexed, Name, Number, Operation
from workbench.proof.kernel import Basis, Proof, require


@dataclass(frozen=True)
class Rescaled(SizedRule):
    """`free` bounds the class that has no such limit."""

    name, basis = "vc/rescaled", Basis.DEFINITION
    reason = (
        "Multiplying every parameter by the same positive number changes no label, and the number "
        "can be chosen so that the weights have a length that is allowed."
    )
    examples = (
        "w·x >= 0 dim=d where ||w|| <= 0",
        "w·x >= 0 dim=d where ||w|| = 1",
        "w·x >= 1 dim=d where ||w|| <= 1",
        "w·x >= 0 dim=d where ||w|| <= 1 and w >= 0",
        "w·x >= 0 dim=d where exp(sum(w_i^2, i, 1, d)) <= 1",
        "w·x + b >= 0 dim=d where ||w||_1 <= 2",
    )
    free: Proof[ForEverySize]

    def bound(self, cls: SizedClass, deadline: Deadline) -> ForEverySize:
        known = self.free.of(ForEverySize)
        is_same = known.measure == VC and not known.where and known.is_about(without_limit(cls))
        require(is_same, "The premise is about another class.")
        return ForEverySize(cls, lower=known.lower, upper=known.upper)

    def show(self, conclusion: ForEverySize) -> tuple[Block, ...]:
        opening = Paragraph((self.explain(conclusion), " So leave out the limit on that length."))
        return opening, *self.free.rule.show(self.free.conclusion)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Rescaled"]:
        for own in map(sized_example, cls.examples):
            yield cls(own, Proof(IndependentFunctions(replace(own, parameter_domain=()))))


def without_limit(cls: SizedClass) -> SizedClass:
    """The same functions, with weights of any length. A fixed length only rules out w = 0."""
    match cls.parameter_domain:
        case [Comparison("<" | "<=" | "==" as relation, length, level)]:
            require((constant(level) or 0) > 0, "The limit must be a positive number.")
            _require_linear(cls)
            if isinstance(length, Call) and length.function == "sqrt":
                length = length.arguments[0]
        case _:
            raise NotApplicable
    match length:
        case BigOperator(
            "sum" | "sup", Operation("^", weight, Number(2)) | Call("abs", (weight,)), i, low, high
        ) if isinstance(weight, Indexed) and weight.indices == (Name(i),):
            require(cls.shapes[weight.stem] == ((low, high),), "Some weights are left out.")
            require(low == ONE and high in [*map(Name, cls.sizes)], "There may be none.")
            some = tree.Quantifier("any", Comparison("!=", weight, ZERO), i, low, high)
            return replace(cls, parameter_domain=(some,) * (relation == "=="))
    raise NotApplicable


def _require_linear(cls: SizedClass) -> None:
    """Each term has one parameter as a factor, and so grows in step with them."""
    test = without_not(formula_of(cls))
    if not isinstance(test, Comparison):
        raise NotApplicable
    difference = Operation("-", test.left, test.right)
    if any(mentions(need, cls.parameters) for need in requirements(difference)):
        raise NotApplicable
    for summand in Reader(cls.inputs, cls.parameters).summands(difference):
        match factors(product(summand.weights))[1]:
            case [(Name(stem) | Indexed(stem) as weight, 1)] if stem in cls.parameters:
                if any(mentions(index, cls.shapes) for index in tree.children(weight)):
                    raise NotApplicable
            case _:
                raise NotApplicable
