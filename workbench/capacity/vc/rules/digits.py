"""Infinite dimension for a formula that is a periodic function of one product t = x^a w^b.

Cut a period into `base` equal cells. If the formula is true on one whole cell and false on
another, then where x^a is a power of the base it reads one digit of w^b / period, and w can spell
out any labelling.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product as pairs
from random import Random

from flint import arb, fmpq

from workbench.algebra.numbers.arithmetic import Unsettled
from workbench.algebra.numbers.evaluation import PRECISIONS, ball, is_true, sign
from workbench.algebra.terms import ONE, ZERO
from workbench.capacity.labellings.records import Constant, Values
from workbench.capacity.reading.products import InProduct, T, in_product
from workbench.capacity.statements import VC, Capacity, ClassRule
from workbench.capacity.vc.rules.upper import example
from workbench.classes.kinds import FormulaClass
from workbench.classes.wording import formula, values_text
from workbench.deadline import Deadline
from workbench.document.model import Block, Paragraph
from workbench.document.prose import maths, say
from workbench.notation import tree
from workbench.notation.parser import parse_term
from workbench.notation.precision import precision
from workbench.notation.tree import Comparison, Connective, Formula, Name, Not, Number, Term
from workbench.proof.kernel import Basis, require
from workbench.solver.answers import Answer
from workbench.solver.expansion import expand
from workbench.solver.polynomial import Polynomial, Symbol
from workbench.solver.queries import satisfy

MAX_BASE = 1024
FAR = Fraction(10**6)


@dataclass(frozen=True)
class Digits(ClassRule[Capacity]):
    name, basis = "vc/digits", Basis.ARITHMETIC
    reason = "The formula repeats, so one parameter's digits can spell out any labelling."
    input: str
    frequency: str
    fixed: Values  # every other input and parameter
    period: Constant
    base: int
    cells: tuple[int, int]  # one where the formula is false, and one where it is true
    shrinking: bool  # x^a goes to 0 and w^b grows, for a domain that does not allow the reverse.

    def check(self, deadline: Deadline) -> Capacity:
        cls, x, w = self.seen_as(FormulaClass), self.input, self.frequency
        require(0 <= min(self.cells) <= max(self.cells) < self.base <= MAX_BASE, "No such cells.")
        others = {*cls.inputs, *cls.parameters} - {x, w}
        require(
            x in cls.inputs and w in cls.parameters and self.fixed.keys() == others,
            "The construction does not name the class's inputs and parameters.",
        )
        product = self.product()
        require(
            sign(self.period) == 1 and is_periodic(product, self.period),
            "The formula is not seen to repeat with that period.",
        )
        require(
            self.truths(self.cells) == [False, True],
            "The formula is not false on the first cell and true on the second.",
        )
        if clauses := (*cls.input_domain, *cls.parameter_domain):
            a, b = product.powers
            used = *_extreme(x, (a > 0) != self.shrinking), *_extreme(w, (b < 0) != self.shrinking)
            outside = Not(tree.substitute(Connective("and", clauses), self.fixed))
            is_inside = satisfy([*used, outside], deadline).answer is Answer.UNSAT
            deadline.check()
            require(is_inside, "The construction may leave the class's domain.")
        return Capacity(cls, VC, math.inf)

    def product(self) -> InProduct:
        return in_product(self._formula(), self.input, self.frequency)

    def truths(self, cells: Iterable[int]) -> list[bool | None]:
        """Evaluates once for each cell, on a ball that covers all of it in the second period."""
        period, formula = ball(self.period), self._formula()
        root = 1 / fmpq(*self.product().powers[0].as_integer_ratio())

        def truth(cell: int) -> bool | None:
            with precision(PRECISIONS[0]):
                covering = (period * (1 + arb(cell + 0.5, 0.5) / self.base)) ** arb(root)
            try:
                return is_true(formula, {self.input: covering, self.frequency: 1})
            except Unsettled:
                return None

        return list(map(truth, cells))

    def _formula(self) -> Formula:
        return tree.substitute(self.seen_as(FormulaClass).formula, self.fixed)

    def show(self, conclusion: Capacity) -> tuple[Block, ...]:
        cls, x, w = self.seen_as(FormulaClass), self.input, self.frequency
        a, b = self.product().powers
        if b < 0:
            product = tree.Operation("/", raised(Name(x), a), raised(Name(w), -b))
        else:
            product = tree.Operation("*/"[a < 0], raised(Name(w), b), raised(Name(x), abs(a)))  # type: ignore[arg-type]
        moved = " To stay in the domain, scale the one factor up and the other down equally."
        text = say(
            "{fixing} formula depends only on {product}, where {x} and {w} are positive, and "
            "repeats with period {period}. Cut the period into {base} equal cells, numbered from "
            "0. The formula is false throughout cell {false} and true throughout cell {true}. "
            "These facts are checked by machine. The rest is the classical argument: at {input} "
            "= {steps} that quantity falls in the cell named by the first, second, third, … "
            "digit after the point of {ratio} in base {base}. Choosing each digit to be {false} "
            "or {true} gives any labelling of as many points as you like.{moved}",
            fixing=("With ", values_text(self.fixed), ", the") if self.fixed else "The",
            product=formula(product),
            x=formula(Name(x)),
            w=formula(Name(w)),
            period=formula(self.period),
            base=self.base,
            false=self.cells[0],
            true=self.cells[1],
            input=formula(raised(Name(x), a)),
            steps=(maths("1"), ", ", maths(str(self.base)), ", ", maths(f"{self.base}^2"), ", …"),
            ratio=formula(tree.Operation("/", raised(Name(w), b), self.period)),
            moved=moved * bool(cls.input_domain or cls.parameter_domain),
        )
        return (Paragraph(text),)

    @classmethod
    def instances(cls, rng: Random) -> Iterator["Digits"]:
        # Each is false on cell 5 of 8, and true on cell 1. Not all of them go on so.
        for text, periods in (
            ("sin(w*x) > w*x/99", "2*pi"),
            ("sin(w*x) > floor(w*x)/99", "2*pi"),
            ("sin(w*x)*(w*x)^2 > 1", "2*pi"),
            ("sin(w*x)*floor(w*x/99 + 1) > 0", "2*pi"),
            ("mod(w*x, 2) < 0.9", "2; 2.1"),
            ("(w*x - floor(w*x))^2 < 0.2", "1"),
            ("(-1)^floor(w*x) > 0", "2; 2.1"),
            ("2^floor(w*x) < 5", "2"),
            ("sin(w*x) > 0 where x in [1, 1.01] and w in [1, 4]", "2*pi"),
            ("sin(w*x) > 0 where x > 1 and 0 < w < 9", "2*pi"),
            ("sin(x/w) > 0 where x > 1 and w > 1", "2*pi"),
            ("sin(w/x) > 0 where 0 < x < 9 and 0 < w < 9", "2*pi"),
            ("sine", "-2*pi; pi; 6.3; 2*pi"),
        ):
            for period, shrinking in pairs(periods.split(";"), (True, False)):
                good = cls(example(text), "x", "w", {}, parse_term(period), 8, (5, 1), shrinking)
                yield good
        for change in {"cells": (0, 6)}, {"cells": (13, 1)}, {"fixed": {"z": ONE}}, {}:
            yield replace(good, **change)
        yield replace(good, input="w", frequency="x")


def _extreme(name: str, is_large: bool) -> list[Formula]:
    """The digits can be moved as far along as we like, so only the far end need be allowed."""
    limit = Comparison(">" if is_large else "<", Name(name), Number(FAR if is_large else 1 / FAR))
    return [Comparison(">", Name(name), ZERO), limit]


def raised(term: Term, exponent: Fraction) -> Term:
    if exponent < 0:
        return tree.Operation("/", ONE, raised(term, -exponent))
    return term if exponent == 1 else tree.Operation("^", term, Number(exponent))


def is_periodic(product: InProduct, period: Term) -> bool:
    def shift(polynomial: Polynomial) -> Polynomial | None:
        """What it gains when t gains a period. None if that varies."""
        gain = Polynomial({})
        for monomial, scale in polynomial.collect(lambda symbol: bool(symbol.names)).items():
            gains = [expand(period)] if monomial == T.top else [step(s) for s, _ in monomial]
            if all(each is not None and not each.terms for each in gains):
                continue
            if len(gains) > 1 or gains[0] is None or any(power > 1 for _, power in monomial):
                return None
            gain += scale * gains[0]
        return gain

    def step(symbol: Symbol) -> Polynomial | None:
        if symbol.function == "defined":
            return step(expand(symbol.arguments[0]).symbols[0])
        gains = [shift(expand(argument)) for argument in symbol.arguments]
        if not gains or gains[-1] is None or None in gains:
            return None
        last, pi = gains[-1], Polynomial.of(Name("pi"))
        if symbol.function == "floor" and _is_multiple(last, Polynomial.of(1)):
            return last
        is_wave = symbol.function in ("sin", "cos") and _is_multiple(last, pi * 2)
        alternates = symbol.function == "power" and expand(symbol.arguments[0]).constant == -1
        is_still = all(each == Polynomial({}) for each in gains)
        repeats = is_wave or is_still or (alternates and _is_multiple(last, Polynomial.of(2)))
        return Polynomial({}) if repeats else None

    return all(shift(polynomial) == Polynomial({}) for polynomial in product.tested)


def _is_multiple(polynomial: Polynomial, unit: Polynomial) -> bool:
    times = polynomial.terms.get(unit.top, Fraction(0)) / unit.leading
    return times.denominator == 1 and polynomial == unit * times
