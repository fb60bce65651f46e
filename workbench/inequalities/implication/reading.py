"""Trees as ratios, and formulas as clauses."""

from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from functools import reduce
from itertools import product
from typing import Any

from workbench.algebra.intervals.spans import EVERYTHING, Span
from workbench.algebra.numbers import evaluation
from workbench.algebra.numbers.arithmetic import Undefined
from workbench.algebra.signs import NOT_NEGATIVE, POSITIVE
from workbench.algebra.terms import ZERO, number
from workbench.inequalities.implication.algebra import Algebra
from workbench.inequalities.implication.facts import canonical
from workbench.inequalities.implication.knowledge import BITS, EVERYWHERE, Knowledge, drawn
from workbench.inequalities.implication.meaning import is_numerical
from workbench.inequalities.implication.ratios import Clause, Literal, Ratio
from workbench.notation import tree
from workbench.notation.definitions import unfolded
from workbench.notation.symbols import REAL, Domain, symbols
from workbench.notation.tree import (
    ANY_SIGN,
    ARITHMETIC,
    INFINITY,
    SIGNS,
    BigOperator,
    Call,
    Comparison,
    Formula,
    Indexed,
    Name,
    Negative,
    Operation,
    Signs,
    Term,
    as_comparisons,
    negation,
    substitute,
)
from workbench.solver.answers import TooComplex

MOST_TERMS = 12  # a longer sum stays an atom
MOST_CLAUSES = 64
RATIONAL_BITS = 256  # a longer constant is kept as it was written, such as 3^211


class Reader(Algebra):
    """`throughout` tells whether a formula holds at each index of a sum or product."""

    def __init__(
        self,
        known: Knowledge,
        domains: Mapping[str, Domain],
        throughout: Callable[[BigOperator, Formula], bool],
    ) -> None:
        super().__init__(known)
        self.domains, self.throughout = domains, throughout
        self._bigs: dict[Term, Ratio] = {}

    def ratio(self, term: Term) -> Ratio:
        if not symbols(term) and (value := _short_rational(term)) is not None:
            return Ratio.of(value)
        match term:
            case Name("e"):
                return self.exp(Ratio.of(1))
            case Name("pi"):
                return self._opaque(term, [], term)
            case Name(name) if term != INFINITY:
                return self._symbol(name, [], self.domains.get(name, REAL))
            case Indexed(stem, indices):
                return self._symbol((stem,), [*map(self.ratio, indices)], REAL)
            case Negative(operand):
                return -self.ratio(operand)
            case Operation(sign, left, right):
                return ARITHMETIC.get(sign, self.power)(self.ratio(left), self.ratio(right))
            case Call(function, operands):
                arguments = [*map(self.ratio, operands)]
                if known := self._call(function, arguments):
                    return known
                if definition := unfolded(term):
                    return self.ratio(definition)
                return self._opaque(function, arguments, term)
            case BigOperator():
                if (alike := canonical(term)) not in self._bigs:
                    self._bigs[alike] = self._big(term)
                return self._bigs[alike]
            case tree.Piecewise():
                return self._piecewise(term)
        raise TooComplex

    def _call(self, function: str, arguments: list[Ratio]) -> Ratio | None:
        x = arguments[0]
        match function:
            case "exp":
                return self.exp(x)
            case "ln":
                return self.ln(x)
            case "sqrt":
                return self.root(x, 2)
            case "ceil":
                return self.ceiling(x)
            case "floor":
                return -self.ceiling(-x)
            case "max":
                return reduce(self.larger, arguments)
            case "min":
                return -reduce(self.larger, (-each for each in arguments))
            case "abs":
                return self.larger(x, -x)
            case "factorial":
                return self.factorial(x)
            case "binomial":
                return self.binomial(*arguments)
            case "LambertW" if (branch := arguments[1].rational if arguments[1:] else 0) in (0, -1):
                return self.lambert(x, int(branch or 0))
            case "binomcdf" if x.rational in range(MOST_TERMS):
                return self._binomial_cdf(int(x.rational or 0), *arguments[1:])
        return None

    def _binomial_cdf(self, most: int, n: Ratio, p: Ratio) -> Ratio | None:
        if n.rational is None and self.known.signs(-p + 1) != POSITIVE:
            return None
        places = range(int(min(most, most if n.rational is None else n.rational)) + 1)
        chances = (self.binomial(n, Ratio.of(i)) * p**i * self.power(-p + 1, n - i) for i in places)
        return sum(chances, Ratio.of(0))

    def _symbol(self, key: Hashable, indices: list[Ratio], domain: Domain) -> Ratio:
        index = len(self.known.atoms)

        def enclose(place: int) -> Span:
            return (
                Span.over(domain) if place == EVERYWHERE else Span.of(drawn(domain, index, place))
            )

        this, new = self.atom(key, indices, ANY_SIGN, enclose, varies=True)
        if new is not None:
            self.known.atoms[new].whole = domain.whole
            for end, is_open, inwards in domain.ends:
                if end is not None:
                    signs = POSITIVE if is_open else NOT_NEGATIVE
                    self.known.learn(((this - end) * inwards, signs))
                    self.known.assume(Literal.of(((this - end) * inwards).top, signs))
        return this

    def _big(self, term: BigOperator) -> Ratio:
        """A short sum or product is written out. Others are equal if they are written alike."""
        ends = [self.ratio(end) for end in (term.low, term.high) if end != INFINITY]
        are_whole = term.high != INFINITY and all(map(self.known.is_whole, ends))
        signs = ANY_SIGN
        if term.operator in ("sum", "prod"):
            join = Ratio.__add__ if term.operator == "sum" else Ratio.__mul__
            count = ends[1] - ends[0] + 1 if are_whole else None
            size = count.rational if count else None
            if size is not None and size <= MOST_TERMS:
                places = (Operation("+", term.low, number(i)) for i in range(int(size)))
                terms = (self.ratio(substitute(term.body, {term.index: at})) for at in places)
                return reduce(join, terms, Ratio.of(int(term.operator == "prod")))
            if self.throughout(term, Comparison(">=", term.body, ZERO)):
                has_terms = count and self.known.signs(count) == POSITIVE
                is_strict = has_terms and self.throughout(term, Comparison(">", term.body, ZERO))
                signs = POSITIVE if is_strict else NOT_NEGATIVE
        alike = canonical(term)
        ends = [self.ceiling(ends[0]), *(-self.ceiling(-end) for end in ends[1:])]
        return self._opaque((term.operator, alike.body, alike.index, len(ends)), ends, term, signs)

    def _piecewise(self, term: tree.Piecewise) -> Ratio:
        branches = (term.test, term.then), (negation(term.test), term.otherwise)
        for test, value in branches:
            if isinstance(test, Comparison):
                gap = self.ratio(test.left) - self.ratio(test.right)
                if self.known.signs(gap) <= SIGNS[test.relation]:
                    return self.ratio(value)
        this = self._opaque(term, [], term)
        for test, value in branches:
            equal = self.known.clause((this - self.ratio(value), SIGNS["=="]))
            clauses = [(*clause, *equal) for clause in self.clauses(negation(test))]
            self.known.facts += clauses
            used = {atom for clause in clauses for each in clause for atom in each.parts.atoms}
            self.known.atoms[min(this.atoms)].parts |= self.known.closure(used)
        return this

    def _opaque(
        self, key: Hashable, arguments: list[Ratio], term: Term, signs: Signs = ANY_SIGN
    ) -> Ratio:
        """What has no algebra is known only by its span, and is equal to its like."""
        inner = term.body if isinstance(term, BigOperator) else term
        names = [name for name in symbols(term) if name in symbols(inner) or arguments]
        free = {name: self.ratio(Name(name)) for name in names}
        is_plain = is_numerical(term)

        def enclose(place: int) -> Span:
            if not is_plain or (free and place != EVERYWHERE):
                return EVERYTHING
            if not free:
                return Span.of(evaluation.ball(term, bits=BITS))
            return self.known.enclosure(term, free)(place)

        this, new = self.atom(key, arguments, signs, enclose, varies=True)
        if new is not None:
            atom = self.known.atoms[new]
            atom.parts |= self.known.closure(a for value in free.values() for a in value.atoms)
            atom.varies = bool(free)
        return this

    def clauses(self, formula: Formula) -> list[Clause]:
        """Clauses that hold wherever the formula has a value and is true."""
        match formula:
            case Comparison(relation, left, right):
                return [self.known.clause((self.ratio(left) - self.ratio(right), SIGNS[relation]))]
            case tree.Connective("and", operands):
                return [clause for operand in operands for clause in self.clauses(operand)]
            case tree.Connective("or", operands):
                found: list[Clause] = [()]
                for operand in operands:
                    found = [(*a, *b) for a, b in product(found, self.clauses(operand))]
                return found[:MOST_CLAUSES]
            case tree.Conditional(test, then, otherwise):
                branches = (negation(test), then), (test, otherwise)
                return [c for each in branches for c in self.clauses(tree.Connective("or", each))]
            case tree.Connective("xor") | tree.Not(tree.Connective("xor")):
                return self.clauses(_by_cases(formula))
            case tree.InSet() | tree.InRange():
                return self.clauses(as_comparisons(formula))
            case tree.Not(tree.Connective("and" | "or" as kind, operands)):
                opposite = tuple(map(negation, operands))
                return self.clauses(tree.Connective("or" if kind == "and" else "and", opposite))
            case tree.Not(tree.Conditional(test, then, otherwise)):
                return self.clauses(tree.Conditional(test, negation(then), negation(otherwise)))
            case tree.Not(tree.InSet() | tree.InRange() as inner):
                return self.clauses(negation(as_comparisons(inner)))
            case tree.Not(Comparison() | tree.Not() as inner):
                return self.clauses(negation(inner))
        return []


def _by_cases(formula: Any) -> Formula:
    """A xor B is: if A then not B else B."""
    if isinstance(formula, tree.Not):
        return tree.Not(_by_cases(formula.operand))
    first, *others = formula.operands
    rest = tree.joined("xor", others)
    return tree.Conditional(first, negation(rest), rest)


def _short_rational(term: Term) -> Fraction | None:
    try:
        value = evaluation.rational(term) if is_numerical(term) else None
    except Undefined:
        raise TooComplex from None
    is_long = value is not None and max(abs(value.numerator), value.denominator) >> RATIONAL_BITS
    return None if is_long and isinstance(term, Operation | Call) else value
