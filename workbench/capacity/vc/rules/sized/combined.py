"""A class that is built from others, bounded by way of their dimensions."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any, NamedTuple

from workbench.algebra.terms import number
from workbench.capacity.reading.view import NotApplicable
from workbench.capacity.rules.joining import Together
from workbench.capacity.sizes.ranges import (
    ONE,
    ZERO,
    Range,
    Ranges,
    at_least,
    members,
    mentions,
    product,
    total,
)
from workbench.capacity.sizes.reading import (
    formula_of,
    listed_values,
    require_in_order,
    without_not,
)
from workbench.capacity.sizes.statement import ForEverySize, SizedRule, sized_example
from workbench.capacity.statements import VC
from workbench.capacity.vc.rules.sized.changes import FewChanges
from workbench.classes.kinds import SizedClass
from workbench.classes.sizes import clauses_of, sized_class
from workbench.classes.wording import formula
from workbench.deadline import Deadline
from workbench.document.model import Block, Paragraph, Text
from workbench.document.prose import say
from workbench.errors import InputError
from workbench.notation import tree
from workbench.notation.tree import (
    TWO,
    Call,
    Comparison,
    Connective,
    Formula,
    Indexed,
    Name,
    Quantifier,
)
from workbench.proof.kernel import Basis, Proof, require


class Piece(NamedTuple):
    """A class of which there is a copy for each choice of the indices."""

    cls: SizedClass
    ranges: Ranges = ()


@dataclass(frozen=True)
class Combined(SizedRule):
    """`parts` bounds the dimension of each of the formula's `pieces`."""

    name, basis = "vc/combined", Basis.THEOREM
    quotes, citation = "Sauer's lemma", "Sauer, 1972"
    reason = "The classes that it is built from give too few labellings between them."
    examples = (
        "any(a_i*x > 1, i, 1, k) where all(a_i < a_(i + 1), i, 1, k)",
        "any(a_i*x > i, i, 1, k)",
        "any(a_i <= x <= b_i, i, 1, k) where any(a_i > 0, i, 1, k) and all(b_i > 0, i, 1, k - 1)",
        "any(a_i*x > c_1, i, 1, k) where c_1 > 0",
        "any(a_i*x > a_1, i, 1, k)",
        "(j == 1 and x >= a) or (j == 2 and any(b_i <= x <= c_i, i, 1, k)) where j in 1..2",
        "(j == 1 and x >= 0*k) or (j == 2 and any(x < 0*i, i, 1, k)) where j in 1..2",
        "(j == 1 and x > 0) or (j == 2 and any(x > 0, i, 1, k)) where j in 1..3",
        "any(a_i <= x <= a_(i + 1), i, 1, k)",
        "x >= a xor any(x > b_i, i, 1, k)",
        "intervals k=k",
    )
    parts: tuple[Proof[ForEverySize], ...]

    def bound(self, cls: SizedClass, deadline: Deadline) -> ForEverySize:
        own, is_choice = pieces(cls)
        require(len(own) == len(self.parts), "Each piece needs a bound.")
        dimensions = []
        for piece, part in zip(own, self.parts, strict=True):
            known = part.of(ForEverySize)
            is_same = known.measure == VC and not known.where and known.is_about(piece.cls)
            require(is_same and known.upper, "A bound is not an upper bound on its piece.")
            dimensions.append(known.upper or ONE)
        if is_choice:
            most = total([*dimensions, number(len(own) - 1)])
            text = say(
                "The class is the union of these classes. If two have dimensions $a$ and $b$, then "
                "by Sauer's lemma they give $m$ points at most $sum(binomial(m, i), i, 0, a) + "
                "sum(binomial(m, i), i, 0, b)$ labellings. At $m = a + b + 2$ that is less than "
                "$2^m$, so their union has dimension at most $a + b + 1$. Here that gives {most}.",
                most=formula(most),
            )
            return ForEverySize(cls, upper=most, account=partial(self._words, text))
        count = total(members(piece.ranges) for piece in own)
        summed = total(
            product([members(p.ranges), d]) for p, d in zip(own, dimensions, strict=True)
        )
        positive = (at_least(each, ONE) for each in (count, *dimensions))
        queries = require_in_order(cls, [piece.ranges for piece in own], deadline, *positive)
        most = product([TWO, summed, Call("log2", (product([number(3), count]),))])
        text = say(
            "A hypothesis combines {count} hypotheses from such classes. By Sauer's lemma, a class "
            "of dimension $r$ gives $m$ points at most $(e*m/r)^r$ labellings. These numbers "
            "multiply, and the dimensions add up to {summed}. Once $m$ reaches {most}, the product "
            "is less than $2^m$, so no such set is shattered.",
            count=formula(count),
            summed=formula(summed),
            most=formula(most),
        )
        return ForEverySize(cls, upper=most, queries=queries, account=partial(self._words, text))

    def _words(self, closing: Text) -> tuple[Block, ...]:
        blocks: list[Block] = []
        for part in self.parts:
            own = formula(formula_of(part.conclusion.cls))
            blocks.append(Paragraph(("First take the class ", own, " alone.")))
            blocks += part.rule.show(part.conclusion)
        return *blocks, Paragraph(closing)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Combined"]:
        for own in map(sized_example, cls.examples):
            try:
                parts = tuple(Proof(FewChanges(piece.cls)) for piece in pieces(own)[0])
            except NotApplicable:
                parts = (Proof(FewChanges(sized_example("any(x > a, i, 1, k)"))),)
            yield from (cls(own, parts[:1] * count) for count in (1, 2))
            for upper, where in (
                (None, ()),
                (parts[0].conclusion.upper, (at_least(Name("k"), TWO),)),
            ):
                yield cls(own, (Proof(Together(parts[:1], ZERO, upper, where)), *parts[1:]))
            yield cls(own, parts)


def pieces(cls: SizedClass) -> tuple[list[Piece], bool]:
    """And whether a hypothesis uses just one of them, as in a union of classes."""
    match without_not(formula_of(cls)):
        case Quantifier() as whole:
            return [_one_copy(cls, whole)], False
        case Connective(kind, operands):
            alternatives = _alternatives(cls, operands) if kind == "or" else None
            own = [_part(cls, each, cls.parameter_domain) for each in alternatives or operands]
            return list(map(Piece, own)), alternatives is not None
    raise NotApplicable


def _alternatives(cls: SizedClass, operands: tuple[Formula, ...]) -> list[Formula] | None:
    """A and B, if the formula is (j == 1 and A) or (j == 2 and B), with j in 1..2."""
    for name in cls.parameters:
        if listed_values(cls, name) == tree.InRange(Name(name), ONE, number(len(operands))):
            split = [tree.conjuncts(operand) for operand in operands]
            tests = [Comparison("==", Name(name), number(n + 1)) for n in range(len(operands))]
            if [own[0] for own in split] == tests:
                return [tree.joined("and", own[1:]) for own in split]
    return None


def _one_copy(cls: SizedClass, whole: Quantifier) -> Piece:
    """The body, where each parameter has lost the first index, which numbers the copies."""
    used = [p for p in tree.walk(whole.body) if isinstance(p, Indexed) and p.stem in cls.parameters]
    copied = {member.stem for member in used if member.indices[0] == Name(whole.index)}

    def plain(node: Any) -> Any:
        if not (isinstance(node, Indexed) and node.stem in copied):
            return node
        if node.indices[0] != Name(whole.index):
            raise NotApplicable
        return Indexed(node.stem, node.indices[1:]) if node.indices[1:] else Name(node.stem)

    clauses = []
    for clause in cls.parameter_domain:
        if (
            isinstance(clause, Quantifier)
            and clause.operator == "all"
            and Range.of(clause) == Range.of(whole)
        ):
            clauses.append(tree.rewrite(clause.body, plain))
    if mentions(body := tree.rewrite(whole.body, plain), [whole.index]):
        raise NotApplicable
    return Piece(_part(cls, body, clauses), (Range.of(whole),))


def _part(cls: SizedClass, own: Formula, clauses: Any) -> SizedClass:
    """A clause that speaks of other names is dropped, which can only add hypotheses."""
    known = {*tree.names(own), *cls.sizes}
    kept = [clause for clause in clauses if set(tree.names(clause)) <= known]
    shared = [clause for clause in clauses_of(cls) if clause not in cls.parameter_domain]
    try:
        part = sized_class(cls.name, own, cls.inputs, [*shared, *kept], cls.sizes)
    except InputError:
        raise NotApplicable from None
    require(set(part.size_domain) <= set(cls.size_domain), "A piece allows fewer sizes.")
    return part
