"""A formula in one input, whose label can change only so often along the line."""

from typing import NamedTuple

from workbench.algebra.numbers.constants import constant
from workbench.algebra.terms import number
from workbench.capacity.reading.view import NotApplicable
from workbench.capacity.sizes.facts import requirements
from workbench.capacity.sizes.ranges import (
    ONE,
    ZERO,
    Range,
    Ranges,
    at_least,
    folded,
    for_all,
    in_order,
    is_whole,
    mentions,
    product,
    total,
)
from workbench.capacity.sizes.reading import formula_of, require_in_order
from workbench.capacity.sizes.statement import ForEverySize, SizedRule
from workbench.capacity.statements import told
from workbench.classes.kinds import SizedClass
from workbench.classes.wording import formula
from workbench.deadline import Deadline
from workbench.document.prose import say
from workbench.notation import tree
from workbench.notation.tree import (
    TWO,
    BigOperator,
    Call,
    Comparison,
    Connective,
    Formula,
    Name,
    Not,
    Operation,
    Quantifier,
    Term,
    joined,
    substitute,
)
from workbench.proof.kernel import Basis


class Degree(NamedTuple):
    """At most this degree. If the leading coefficient's `sign` is known, exactly this degree."""

    most: Term
    sign: int | None = None


class Changes(NamedTuple):
    """The truth changes at most so often, and far to the right it is `last`, if that is known."""

    most: Term
    last: bool | None = None


class FewChanges(SizedRule):
    name, basis = "vc/few-changes", Basis.THEOREM
    reason = "Along the line, the label changes only a few times."
    examples = (
        "all(x > sqrt(a_i), i, 1, k)",
        "all(-(x*2) < a_i/3 and x*0.5 > b_i, i, 1, k)",
        "prod(x^i - a_i, i, 1, k) > 0",
        "prod(a_i - x, i, 1, k) > 0",
        "any(x > sqrt(a_i), i, 1, k)",
        "all(-2*x < a_i and x/2 > b_i, i, 1, k)",
        "any(x*a_i > 1 and x*(-1) < b, i, 1, k)",
        "all((x - a_i)^2 > b_i, i, 1, k)",
        "all((a_i - x)^3 < 0, i, 1, k)",
        "prod(x - a_i, i, 1, k) < 0",
        "any(a_i/x > 1, i, 1, k)",
        "any(x^i > a_i, i, 1, k)",
        "any(x > a_i xor x > b_i xor x > c, i, 1, k)",
        "any(x > a_i xor x > b_i, i, 1, k)",
        "any(x < a_i and s > 0, i, 1, k)",
        "all(x != a_i, i, 1, k)",
        "any(abs(x - c_i) <= r_i, i, 1, k)",
        "any(a_i*x > b_i, i, 1, k)",
        "any(a_i <= x <= b_i, i, 1, k) xor (s > 0)",
        "prod(x - a_i, i, 1, k) > 0",
        "prod(a_i*x - 1, i, 1, k) > 0",
        "sum(a_i*x^(d - i), i, 0, d) > 0",
        "any(a_i <= x <= b_i and y > 0, i, 1, k)",
        "polynomials degree=d",
        "intervals k=k",
    )

    def bound(self, cls: SizedClass, deadline: Deadline) -> ForEverySize:
        line = Line(only_input(cls))
        changes = line.changes(formula_of(cls), ())
        queries = require_in_order(cls, [], deadline, *line.conditions)
        most = total([changes.most, number(changes.last is None)])
        end, other = ("positive", "negative")[:: 1 if changes.last else -1]
        text = say(
            "Put the points in order along the line. A hypothesis changes its label only where a "
            "comparison does, and a polynomial changes sign no more often than its degree. That "
            "allows at most {changes} changes in all.{end} Labels that alternate on {size} points"
            "{ending} need {needed} changes, so no {size} points are shattered.",
            changes=formula(changes.most),
            end=f" Far to the right, every hypothesis is {end}." * (changes.last is not None),
            size=formula(total([most, ONE])),
            ending=f", and end {other}," * (changes.last is not None),
            needed=formula(total([changes.most, ONE])),
        )
        return ForEverySize(cls, upper=most, queries=queries, account=told(text))


def only_input(cls: SizedClass) -> str:
    if len(cls.inputs) != 1 or cls.shapes[cls.inputs[0]]:
        raise NotApplicable
    return cls.inputs[0]


class Line:
    """Counts along the input `x`. They are right if all of `conditions` hold."""

    def __init__(self, x: str) -> None:
        self.x, self.conditions = x, list[Formula]()

    def changes(self, node: Formula, ranges: Ranges) -> Changes:
        if not mentions(node, [self.x]):
            return Changes(ZERO)
        match node:
            case Not(operand):
                most, last = self.changes(operand, ranges)
                return Changes(most, None if last is None else not last)
            case Connective(kind, operands):
                parts = [self.changes(operand, ranges) for operand in operands]
                return Changes(
                    total(part.most for part in parts), _last(kind, [p.last for p in parts])
                )
            case tree.Conditional():
                parts = [
                    self.changes(part, ranges) for part in (node.test, node.then, node.otherwise)
                ]
                return Changes(total(part.most for part in parts))
            case Quantifier(kind, body):
                most, last = self.changes(body, (*ranges, Range.of(node)))
                return Changes(
                    self._times(node, most, ranges), last if last == (kind == "all") else None
                )
            case Comparison("<" | "<=" | ">" | ">=" as relation, Call("abs", (inner,)), limit):
                both = (Comparison(relation, side, limit) for side in (inner, tree.Negative(inner)))
                return self.changes(
                    Connective("and" if "<" in relation else "or", tuple(both)), ranges
                )
            case Comparison(relation, left, right):
                most, sign = self.degree(difference := Operation("-", left, right), ranges)
                is_known = sign is not None and not any(requirements(difference))
                last = sign in tree.SIGNS[relation] if is_known else None
                return Changes(product([TWO, most]) if relation in ("==", "!=") else most, last)
        raise NotApplicable

    def degree(self, term: Term, ranges: Ranges) -> Degree:
        if not mentions(term, [self.x]):
            value = constant(term)
            return Degree(ZERO, (1 if value > 0 else -1) if value else None)
        match term:
            case Name():
                return Degree(ONE, 1)
            case tree.Negative(operand):
                return self.degree(Operation("*", number(-1), operand), ranges)
            case Operation("-", left, right):
                negative = right if right == ZERO else tree.Negative(right)
                return self.degree(Operation("+", left, negative), ranges)
            case Operation("+", left, right):
                return (
                    self.degree(left, ranges)
                    if right == ZERO
                    else _higher(self.degree(left, ranges), self.degree(right, ranges))
                )
            case Operation(kind, left, right) if kind == "*" or (
                kind == "/" and not mentions(right, [self.x])
            ):
                a, b = self.degree(left, ranges), self.degree(right, ranges)
                return Degree(total([a.most, b.most]), a.sign and b.sign and a.sign * b.sign)
            case Operation("^", base, power) if not mentions(power, [self.x]):
                self.conditions.append(
                    for_all(ranges, joined("and", (at_least(power, ZERO), is_whole(power))))
                )
                most, sign = self.degree(base, ranges)
                return Degree(product([most, power]), 1 if sign == 1 else None)
            case BigOperator("prod", body):
                most, sign = self.degree(body, (*ranges, Range.of(term)))
                return Degree(self._times(term, most, ranges), 1 if sign == 1 else None)
            case BigOperator("sum", body, index, low, high):
                inner = (*ranges, Range.of(term))
                each = self.degree(body, inner).most
                most = folded(
                    "max", *(total([substitute(each, {index: end})]) for end in (high, low)), ZERO
                )
                self._require_plain(term)
                self.conditions.append(for_all(inner, at_least(most, each)))
                return Degree(most)
        raise NotApplicable

    def _times(self, binder: tree.Binder, each: Term, ranges: Ranges) -> Term:
        self._require_plain(binder)
        if mentions(each, [binder.index]):
            raise NotApplicable
        self.conditions.append(for_all(ranges, in_order([Range.of(binder)])))
        return product([Range.of(binder).length, each])

    def _require_plain(self, binder: tree.Binder) -> None:
        if mentions(Operation("-", binder.high, binder.low), [self.x]):
            raise NotApplicable


def _higher(a: Degree, b: Degree) -> Degree:
    first, second = constant(a.most), constant(b.most)
    if first is None or second is None or first == second:
        return Degree(folded("max", a.most, b.most))
    return a if first > second else b


def _last(kind: str, parts: list[bool | None]) -> bool | None:
    deciding = {"and": False, "or": True}.get(kind)
    if deciding in parts:  # For xor that is None: one unknown part leaves the whole unknown.
        return deciding
    if None in parts:
        return None
    return parts.count(True) % 2 == 1 if deciding is None else not deciding
