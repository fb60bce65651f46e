"""What is assumed of some random variables.

member   one random variable: X, or X_i of a family
index    a letter that runs over 1, 2, 3, ...: a fact or a statement holds for all its values
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Any, Literal

from workbench.algebra.terms import ONE, outermost, top_down
from workbench.notation.functions import FUNCTIONS
from workbench.notation.tree import (
    INFINITY,
    Binder,
    Call,
    Comparison,
    Formula,
    Indexed,
    InRange,
    N,
    Name,
    Node,
    Number,
    Operation,
    Random,
    Term,
    conjuncts,
    names,
    rewrite,
    substitute,
    walk,
)
from workbench.probability.faults import Fault
from workbench.probability.laws import Law
from workbench.proof.holds import Given
from workbench.proof.kernel import Rejected, require

Member = Name | Indexed


def stem(member: Member) -> str:
    return member.name if isinstance(member, Name) else member.stem


def subscripts(member: Member) -> tuple[Term, ...]:
    return () if isinstance(member, Name) else member.indices


def outside_subscripts(node: Node) -> set[str]:
    """The free names that stand somewhere other than in a subscript."""
    return set(names(rewrite(node, lambda p: Name(p.stem) if isinstance(p, Indexed) else p)))


@dataclass(frozen=True)
class Declaration:
    """Variables of different declarations may depend on each other, unless both are `apart`."""

    members: tuple[Member, ...]
    law: Law | None = None
    independent: bool = False
    identical: bool = False
    over: int | None = None  # Only members that differ in this subscript are independent.
    apart: bool = False  # The declarations that have this are independent of one another.

    def separates(self, one: Member, other: Member) -> bool:
        """Whether the two are surely different variables, and independent."""
        if self.over is None and stem(one) != stem(other):
            return self.independent
        pairs = list(zip(subscripts(one), subscripts(other), strict=False))
        return self.independent and any(
            isinstance(a, Number) and isinstance(b, Number) and a != b
            for a, b in (pairs if self.over is None else pairs[self.over : self.over + 1])
        )

    def splits(self, members: Sequence[Member], index: str) -> bool:
        """Whether these members at different values of the index are independent."""
        places = range(len(subscripts(members[0]))) if self.over is None else [self.over]
        return self.independent and any(
            all(subscripts(member)[place : place + 1] == (Name(index),) for member in members)
            for place in places
        )


def members_of(declarations: Iterable[Declaration]) -> list[Member]:
    return [member for each in declarations for member in each.members]


def parameters_of(declarations: Iterable[Declaration]) -> list[Term]:
    """Those of their named laws."""
    return [parameter for each in declarations if each.law for parameter in each.law.parameters]


@dataclass(frozen=True)
class Function:
    """A fixed function on all the real numbers, of which at most the shape is known."""

    name: str
    shape: Literal["", "convex", "concave"] = ""

    @property
    def slope(self) -> str:
        """The name of its derivative or, at a corner, of the slope of a line that touches it."""
        return f"slope_{self.name}"


@dataclass(frozen=True)
class Model:
    """A fact that holds a random variable holds almost surely."""

    declarations: tuple[Declaration, ...]
    given: Given = Given()
    indices: frozenset[str] = frozenset()
    finite: tuple[Term, ...] = ()  # the terms whose expectations are taken to exist
    functions: tuple[Function, ...] = ()

    def __post_init__(self) -> None:
        stems = [*map(stem, members_of(self.declarations))]
        require(len(set(stems)) == len(stems), "A random variable is declared twice.")
        called = [name for each in self.functions for name in (each.name, each.slope)]
        require(len({*called, *stems}) == len(called + stems), "A name is declared twice.")
        require(not FUNCTIONS.keys() & called, "That function has a meaning already.")
        constants = {"e", "pi", "inf"}
        require(not self.indices & constants, "A constant cannot be an index.")
        fixed = self.indices | self.given.whole | constants
        require(not fixed & set(stems), "An index or a constant cannot be random.")
        for each in self.declarations:
            is_plain = each.independent or len(each.members) == 1
            require(is_plain or not each.apart, "Declare each of these variables by itself.")
            for member in each.members:
                letters = {part.name for part in subscripts(member) if isinstance(part, Name)}
                is_general = len(letters & self.indices) == len(subscripts(member))
                require(is_general, "The subscripts of a family must be different index letters.")
                require((each.over or 0) in range(max(len(letters), 1)), "No such subscript.")
                if each.over is not None:
                    at = slice(each.over, each.over + 1)
                    is_aligned = subscripts(member)[at] == subscripts(each.members[0])[at]
                    require(is_aligned, "The subscript after over must be in one place in each.")
                for parameter in parameters_of([each]):
                    require(not set(names(parameter)) & set(stems), "A law cannot be random.")
                    varies = self.indices & set(names(parameter))
                    require(varies <= letters, "A law uses an index that its family lacks.")
                    require(not varies or not each.identical, "Copies must share one law.")
        for node in (*self.given.facts, *self.finite):
            self.require_well_formed(node)

    def adding(self, *facts: Formula) -> "Model":
        return replace(self, given=self.given.adding(*facts))

    def declaration(self, node: Node) -> Declaration | None:
        if not isinstance(node, Member):
            return None
        return next((d for d in self.declarations if stem(node) in map(stem, d.members)), None)

    def law(self, member: Node) -> Law | None:
        declared = self.declaration(member)
        if not isinstance(member, Member) or declared is None or declared.law is None:
            return None
        letters = [name for part in subscripts(self._pattern(member)) for name in names(part)]
        at = dict(zip(letters, subscripts(member), strict=True))
        return Law(declared.law.name, tuple(substitute(p, at) for p in declared.law.parameters))

    def _pattern(self, member: Member) -> Member:
        return next(m for m in members_of(self.declarations) if stem(m) == stem(member))

    def members(self, node: Node) -> tuple[Member, ...]:
        """The variables that make it random. P, E and Var are plain numbers."""
        parts = outermost(node, lambda part: isinstance(part, Random) or self.declaration(part))
        return tuple(dict.fromkeys(filter(self.declaration, parts)))

    def sources(self, node: Node) -> tuple[Node, ...]:
        """The same, but a sum or another big operator counts as one."""
        parts = outermost(node, lambda part: isinstance(part, Member | Binder | Random))
        return tuple(dict.fromkeys(filter(self.is_random, parts)))

    def is_unknown_call(self, node: Node) -> bool:
        called = (name for each in self.functions for name in (each.name, each.slope))
        return isinstance(node, Call) and node.function in called

    def is_random(self, node: Node) -> bool:
        return bool(self.members(node))

    def least(self, term: Term) -> int | None:
        """A lower bound of a term that is plainly a whole number, and not random."""
        match term:
            case Number(value) if value.denominator == 1:
                return int(value)
            case Name(name) if name in self.indices:
                return 1
            case Name(name) if name in self.given.whole:
                ends = (end for side, end in self.limits(term) if side == "low")
                return max((int(e.value // 1) for e in ends if isinstance(e, Number)), default=None)
            case Call("floor", (inner,)):
                return self.least(inner)
            case Indexed() if not self.is_random(term):
                ranges = (f for f in conjuncts(*self.given.facts) if isinstance(f, InRange))
                lows = (self.least(f.low) for f in ranges if self._covers(f, term))
                return max((low for low in lows if low is not None), default=None)
            case Operation("-", left, Number(value)) if value.denominator == 1:
                return None if (low := self.least(left)) is None else low - int(value)
            case Operation("+" | "*" as operator, left, right):
                a, b = self.least(left), self.least(right)
                if a is not None and b is not None and min(a, b) >= 0:
                    return a + b if operator == "+" else a * b
        return None

    def _covers(self, fact: InRange, member: Indexed) -> bool:
        """Whether a fact such as n_j in 1..t speaks of this member."""
        if not isinstance(pattern := fact.element, Indexed) or pattern.stem != member.stem:
            return False
        letters = {part.name for part in pattern.indices if isinstance(part, Name)} & self.indices
        is_general = len(letters) == len(pattern.indices) == len(member.indices)
        is_fixed = isinstance(fact.low, Number)
        return is_general and is_fixed and all(map(self.is_subscript, member.indices))

    def limits(self, term: Term) -> Iterator[tuple[str, Term]]:
        """("low", a) for each fact a <= term, and ("high", b) for term <= b."""
        facts = self.given.facts if isinstance(term, Name) else self.facts_about(term)
        for fact in conjuncts(*facts, *self._supports(term)):
            if isinstance(fact, Comparison) and fact.relation not in ("==", "!="):
                small, large = (fact.left, fact.right)[:: 1 if "<" in fact.relation else -1]
                if large == term and not self.is_random(small):
                    yield "low", small
                if small == term and not self.is_random(large):
                    yield "high", large

    def is_subscript(self, term: Term) -> bool:
        return (self.least(term) or 0) >= 1

    def varies_with_index(self, fact: Formula) -> bool:
        """Whether it holds an index outside the subscripts, as E(X_i) <= 1/i does."""
        return bool(self.indices & outside_subscripts(fact))

    def instances(self, node: N, *about: Node) -> Iterator[N]:
        """What is assumed for every index, at the subscripts that `about` uses."""
        used = (
            i for n in about for part in walk(n) if isinstance(part, Indexed) for i in part.indices
        )
        places = list(filter(self.is_subscript, dict.fromkeys(used)))
        letters = [name for name in names(node) if name in self.indices]
        for chosen in product(*([Name(letter), *places] for letter in letters)):
            yield substitute(node, dict(zip(letters, chosen, strict=True)))

    def facts_about(self, *nodes: Node) -> tuple[Formula, ...]:
        general = conjuncts(*self.given.facts)
        facts = [each for fact in general for each in self.instances(fact, *nodes)]
        facts += [Comparison(">=", Name(index), ONE) for index in sorted(self.indices)]
        patterns = members_of(self.declarations)
        return conjuncts(*dict.fromkeys((*facts, *self._supports(*nodes, *patterns))))

    def _supports(self, *nodes: Node) -> Iterator[Formula]:
        for part in (part for node in nodes for part in walk(node)):
            if isinstance(part, Member) and (law := self.law(part)):
                yield from law.facts(part)

    def independent(self, *nodes: Node) -> bool:
        groups = [self.members(node) for node in nodes]
        pairs = (pair for two in combinations(groups, 2) for pair in product(*two))
        return all(self._separates(*pair) for pair in pairs)

    def _separates(self, a: Member, b: Member) -> bool:
        one, other = self.declaration(a), self.declaration(b)
        assert one and other
        return one.separates(a, b) if one == other else one.apart and other.apart

    def independent_terms(self, binder: Binder) -> bool:
        """Whether the terms of this sum, or the events of this `all`, are independent."""
        groups: dict[Any, list[Member]] = {}
        for member in self.members(binder.body):
            groups.setdefault(self.declaration(member), []).append(member)
        inner = (part.index for part in walk(binder.body) if isinstance(part, Binder))
        is_apart = len(groups) == 1 or (bool(groups) and all(each.apart for each in groups))
        is_split = all(each.splits(members, binder.index) for each, members in groups.items())
        return is_apart and is_split and binder.index not in inner

    def require_range(self, binder: Binder, terms: float = 0) -> None:
        """The index stays among 1, 2, 3, ..., and takes at least so many values."""
        require(binder.index in self.indices, f"{binder.index} is not an index.")
        is_fixed = isinstance(binder.low, Number) or binder.low == binder.high
        is_start = is_fixed and self.is_subscript(binder.low)
        require(is_start, "The lower limit must be a whole number, 1 or more.")
        require(binder.high != INFINITY, "The upper limit must be finite here.")
        high = None if binder.index in names(binder.high) else self.least(binder.high)
        is_enough = high is not None and high - (self.least(binder.low) or 0) + 1 >= terms
        require(is_enough, "The upper limit must be a whole number, and not below the lower.")

    def require_well_formed(self, node: Node) -> None:
        """Every variable that it mentions is one that the declarations speak of."""
        for part in walk(node):
            try:
                self._require_declared_form(part)
            except Rejected as fault:
                raise Fault(str(fault), part) from None

    def _require_declared_form(self, part: Node) -> None:
        if isinstance(part, Member) and self.declaration(part):
            fits = len(subscripts(part)) == len(subscripts(self._pattern(part)))
            require(fits, f"{stem(part)} has other subscripts than in its declaration.")
            require(
                all(map(self.is_subscript, subscripts(part))),
                f"The subscripts of {stem(part)} must be whole numbers, 1 or more.",
            )
        elif isinstance(part, Call):
            is_curved = any(f.shape and f.name == part.function for f in self.functions)
            is_single = len(part.arguments) == 1
            require(is_single or not is_curved, f"{part.function} takes one argument.")
        elif isinstance(part, Binder) and any(map(self.declaration, walk(part))):
            finite = replace(part, high=part.low) if part.high == INFINITY else part
            self.require_range(finite, terms=-math.inf)
        elif isinstance(part, Binder):
            require(not self.declaration(Name(part.index)), "An index cannot be random.")


def outside(node: N, change: Callable[[Any], Node | None]) -> N:
    """The tree with `change` applied from the top down, but not inside P, E, Var or a binder."""
    return top_down(node, change, (Random, Binder, Indexed))
