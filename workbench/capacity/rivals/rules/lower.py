"""A target whose rivals are slow to rule out."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Any

from workbench.algebra.terms import depends
from workbench.capacity.rivals.rules.shared import CONSISTENT, TEACHING, OnFormula
from workbench.capacity.sizes.definitions import (
    Definitions,
    at,
    filled,
    read_recipe,
    require_letter,
    require_recipe,
    written,
)
from workbench.capacity.sizes.facts import stated
from workbench.capacity.sizes.logic import Logic
from workbench.capacity.sizes.ranges import ONE, ZERO, Range, differ, equal, is_whole
from workbench.capacity.sizes.reading import formula_of, require_in_order
from workbench.capacity.sizes.statement import ForEverySize, sized_example
from workbench.capacity.statements import Query
from workbench.classes.kinds import SizedClass
from workbench.classes.sizes import sized_class
from workbench.classes.wording import formula
from workbench.deadline import Deadline
from workbench.document.model import Block, Paragraph, Text
from workbench.document.prose import say
from workbench.notation import tree
from workbench.notation.indices import families
from workbench.notation.parser import parse_formula, parse_term
from workbench.notation.tree import INFINITY, Comparison, Formula, Name, Negative, Not, Term
from workbench.proof.kernel import require


@dataclass(frozen=True)
class _WithRivals(OnFormula):
    """Rival s differs from the target at point s. Both are formulas in s, which is `letter`."""

    letter: str
    target: Definitions
    rivals: Definitions
    points: Definitions

    @abstractmethod
    def is_rival(self, s: Term) -> Formula:
        """Whether there is a rival with this number."""

    def refuted(self, deadline: Deadline, meaning: str, *formulas: Formula) -> Query:
        """The formulas may speak of two rivals' numbers, and of any point of the domain."""
        cls, is_counted = self.sized, isinstance(self, _Counted)
        logic = Logic([*cls.sizes, *[_S.name, _T.name] * is_counted])
        logic.assume(*cls.size_domain, *formulas)
        return logic.refutation(meaning, deadline)

    def is_wrong(self, s: Term, t: Term | None = None) -> Formula:
        """Whether rival s differs from the target at point t, or else at the inputs themselves."""
        label = filled(formula_of(self.sized), *(at(self.points, self.letter, t) if t else ()))
        return differ(filled(label, *at(self.rivals, self.letter, s)), filled(label, *self.target))

    def well_made(self, deadline: Deadline) -> Query:
        cls, letter = self.sized, self.letter
        require_letter(cls, letter)
        require_recipe(cls, self.points, cls.inputs, letter)
        for recipe in self.rivals, self.target:
            require_recipe(cls, recipe, cls.parameters, letter)
        values = [x.value for x in (*self.target, *self.rivals, *self.points)]
        require(not families(*values), "A value uses a family.")
        require(not any(depends(x.value, letter) for x in self.target), "The target must be fixed.")
        own = at((*self.rivals, *self.points), letter, _S)
        allowed = [filled(clause, *own) for clause in (*cls.input_domain, *cls.parameter_domain)]
        is_right = tree.joined("and", (*allowed, self.is_wrong(_S, _S)))
        goals = [filled(clause, *self.target) for clause in cls.parameter_domain]
        goals.append(tree.joined("or", (Not(self.is_rival(_S)), is_right)))
        meaning = "Each rival is in the class, and differs from the target at its own point."
        return self.refuted(deadline, meaning, Not(tree.joined("and", goals)))

    def setting(self, values: Text) -> Text:
        return say(
            "Take the target with {target}. For {s} {values}, let rival {s} have {rivals}. It "
            "differs from the target at point {s}, which has {points}. ",
            s=Name(self.letter),
            values=values,
            **{name: written(getattr(self, name)) for name in ("target", "rivals", "points")},
        )


_S, _T = Name("rival#s"), Name("rival#t")


@dataclass(frozen=True)
class _Counted(_WithRivals):
    last: Term

    def is_rival(self, s: Term) -> Formula:
        return Range("", ONE, self.last).holds(s)

    def shown(self, deadline: Deadline, meaning: str, *never: Formula) -> tuple[Query, ...]:
        """That the rivals are well made, and that for t < s these never hold together."""
        two = self.is_rival(_S), self.is_rival(_T), Comparison("<", _T, _S)
        counted = require_in_order(self.sized, [], deadline, is_whole(self.last))
        return *counted, self.well_made(deadline), self.refuted(deadline, meaning, *two, *never)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["_Counted"]:
        for text, target, rivals, last in [
            ("x == a where x in 1..n and a in 1..n + 1", "n + 1", "s", "n"),
            ("x == a where x, a in 1..n", "n", "s", "n - 1"),
            ("x == a where x, a in 1..n", "n + 1", "s", "n"),
            ("x == a where x in 1..n and a in 1..n + 1", "n + 1", "s", "n + 1"),
            ("x >= a where x in 1..n and a in 1..n + 1", "n + 1", "s", "n"),
            ("x >= a where x in 1..n and a in 1..n + 1", "s + 1", "s", "n"),
            ("x >= a where x in 1..n and a in 1..2", "1", "2", "n"),
            ("x >= a*n where x in 1..n and a in 0..2", "2", "0", "n"),
            ("x == a where x in 1..n and a in 2..n + 1", "n + 1", "s", "n"),
            ("x == a where x, a in 1..n", "n + 0*s", "s", "n - 1"),
            ("x == a where x, a in 1..3", "3", "s", "2"),
            ("x == a where x, a in 1..3", "3", "s", "1 + 1"),
        ]:
            recipes = map(read_recipe, (f"a = {target}", f"a = {rivals}", "x = s"))
            yield cls(sized_example(text), "s", *recipes, parse_term(last))  # type: ignore[call-arg, arg-type]
        own = sized_example("x == a where x in 1..n and a in 1..n + 1")
        for letter, *texts in [
            ("n", "a = 2", "a = n", "x = n"),
            ("a", "a = n + 1", "a = 1", "x = 1"),
            ("s", "a = n + 1", "a = s", "x = s; x = s"),
            ("s", "a = n + 1", "a = s; a = s", "x = s"),
            ("s", "a = n + 1", "a = s", "x = s + 0*sum(s_i, i, 1, n)"),
        ]:
            yield cls(own, letter, *map(read_recipe, texts), ONE)  # type: ignore[call-arg, arg-type]


class OneAtATime(_Counted):
    name = "rivals/one-at-a-time"
    reason = "One target has rivals that must be ruled out one at a time."

    def bound(self, cls: SizedClass, deadline: Deadline) -> ForEverySize:
        both = *cls.input_domain, self.is_wrong(_S), self.is_wrong(_T)
        queries = self.shown(deadline, "No example rules out two of the rivals.", *both)
        return ForEverySize(cls, TEACHING, self.last, queries=queries)

    def show(self, conclusion: Any) -> tuple[Block, ...]:
        ending = "No example rules out two of these rivals, so a teacher needs one for each."
        return (Paragraph((self.setting(("from 1 to ", formula(self.last))), ending)),)


class InTurn(_Counted):
    name = "rivals/in-turn"
    reason = "The learner may use the rivals in turn, and each errs on its own point."

    def bound(self, cls: SizedClass, deadline: Deadline) -> ForEverySize:
        queries = self.shown(deadline, "Each rival fits the earlier points.", self.is_wrong(_S, _T))
        return ForEverySize(cls, CONSISTENT, self.last, queries=queries)

    def show(self, conclusion: Any) -> tuple[Block, ...]:
        ending = (
            "It agrees with the target at all the earlier points. Show the points in order. In "
            "each round the learner may be using that round's rival, and then it errs every time."
        )
        return (Paragraph((self.setting(("from 1 to ", formula(self.last))), ending)),)


class EverCloser(_WithRivals):
    """As s falls to 0, the rivals come to agree with the target at any one point."""

    name = "rivals/ever-closer"
    reason = "Whatever examples are shown, a hypothesis very near to the target fits them too."

    def is_rival(self, s: Term) -> Formula:
        return tree.joined("and", stated("0 < s < 1", s=s))

    def bound(self, cls: SizedClass, deadline: Deadline) -> ForEverySize:
        made = self.well_made(deadline)
        label = filled(formula_of(cls), *at(self.rivals, self.letter, _S))
        is_wrong = differ(_for_small(label), filled(formula_of(cls), *self.target))
        meaning = "At each point, a near enough rival agrees with the target."
        query = self.refuted(deadline, meaning, *cls.input_domain, self.is_rival(_S), is_wrong)
        return ForEverySize(cls, TEACHING, INFINITY, INFINITY, queries=(made, query))

    def show(self, conclusion: Any) -> tuple[Block, ...]:
        ending = say(
            "But at any fixed point, it agrees with the target once {s} is small enough. So any "
            "finite set of examples leaves some rival that fits them all.",
            s=Name(self.letter),
        )
        return (Paragraph((self.setting("between 0 and 1"), ending)),)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["EverCloser"]:
        falling = [f"x >= {term}" for term in _MOVING_TERMS]
        falling += "x >= a where a >= 0", "floor(a) <= x", "a <= x <= a + 1"
        falling += ["x >= a or a in 2..3"]
        cases = [(text, "-s", "-s/2") for text in falling]
        cases += ("x >= a", "s", "s/2"), ("x == a", "s", "s"), ("x >= 0 and a == 0", "s", "s")
        for text, rivals, point in cases:
            recipes = map(read_recipe, ("a = 0", f"a = {rivals}", f"x = {point}"))
            yield cls(sized_example(text), "s", *recipes)
        # Only a certificate can make the end of a sum a parameter.
        label, listed = map(parse_formula, ("x >= a + 0*sum(i, i, 1, b)", "b in 1..k"))
        ends = sized_class("ends", label, ["x"], [listed], ["k"])
        recipes = map(read_recipe, ("a = 0; b = 1", "a = -s; b = 1 + 1[s > 2]", "x = -s/2"))
        yield cls(ends, "s", *recipes)


# For the instances: terms that are continuous in a, and terms that cannot be taken to be.
_MOVING_TERMS = (
    *("a", "a^1", "a + a^0 - 1", "floor(a)", "floor(a)^1", "floor(a)/2", "a/(1 + a^2)"),
    *("sum(a/k, i, 1, k)", "sum(floor(a), i, 1, k)"),
)


def _for_small(node: Any) -> Any:
    """What the formula comes to for all small enough s.

    Where the two sides of a comparison differ at s = 0, they are in the same order nearby.
    """
    if not depends(node, _S.name):
        return node
    if isinstance(node, Comparison):
        require(_is_continuous(node.left) and _is_continuous(node.right), "A side may jump.")
        start = tree.substitute(node, {_S.name: ZERO})
        return tree.Conditional(equal(start.left, start.right), node, start)
    # A quantifier's ends are among its children, so they are refused if they move with s.
    is_logic = isinstance(node, Not | tree.Connective | tree.Conditional | tree.Quantifier)
    require(is_logic, "It may jump.")
    return tree.map_children(node, _for_small)


def _is_continuous(term: Any) -> bool:
    """In s, wherever it has a value at all."""
    match term:
        case _ if term == _S or not depends(term, _S.name):
            return True
        case tree.Operation("^", base, tree.Number(power)):  # A class has only whole powers.
            return power > 0 and _is_continuous(base)
        case tree.Operation("/", top, bottom):
            return _is_continuous(top) and not depends(bottom, _S.name)
        case tree.Operation("+" | "-" | "*") | Negative() | tree.Call("abs" | "min" | "max"):
            return all(map(_is_continuous, tree.children(term)))
        case tree.BigOperator(_, body, _, low, high):  # A class has no endless sum.
            return _is_continuous(body) and not any(depends(end, _S.name) for end in (low, high))
    return False
