"""Bounds from how often the label can change along a line."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from workbench.algebra.terms import number
from workbench.capacity.arguments import in_gaps
from workbench.capacity.counts import sauer
from workbench.capacity.reading.view import NotApplicable, View, sides
from workbench.capacity.vc.rules.theorems.theorem import Theorem
from workbench.capacity.vc.rules.upper import Bound
from workbench.classes.wording import feature, labels_text
from workbench.document.model import Block, Equation, Paragraph
from workbench.document.prose import maths, plural, say
from workbench.notation.tree import Comparison, Name, Operation, names
from workbench.solver.conditions import SIGNS, Atom, atoms, rewrite
from workbench.solver.expansion import expand, requirements
from workbench.solver.polynomial import Monomial, Polynomial, degree


@dataclass(frozen=True)
class Changes:
    """Along `axis` the label changes at most `count` times, and ends as `last` if that is known."""

    axis: Polynomial
    count: int
    last: bool | None
    why: str


class SignChanges(Theorem):
    name = "vc/sign-changes"
    reason = "Along a line, the label changes only a few times."
    examples: ClassVar[tuple[str, ...]] = (
        "x >= a",
        "a <= x <= b",
        "a*x^2 + b*x + c > 0",
        "x == a or x > b",
        "(x >= a) xor (s > 0)",
        "if s > 0 then x > a else x < a",
        "x >= a and y >= b",
    )

    def changes(self, view: View) -> Changes:
        axes = view.axes(*view.cases)
        variables = {symbol for axis in axes for symbol in axis.symbols}
        if 1 not in (len(axes), len(variables)):
            raise NotApplicable

        def leading(test: Atom) -> tuple[int, frozenset[int]]:
            """The degree along the axis, and the signs of the leading coefficient."""
            if len(axes) == 1:
                return 1, view.cases.slope(test.polynomial, axes[0])
            terms = view.coefficients(test.polynomial)
            top = max(terms, key=degree)
            return degree(top), view.cases.signs(terms[top])

        tests = [case for case in view.cases if not isinstance(case, bool)]
        changes = max(
            sum(leading(s)[0] for s in {s for a in atoms(c) for s in sides(a)}) for c in tests
        )
        last = None
        if all(leading(a)[1] in (SIGNS[">"], SIGNS["<"]) for case in tests for a in atoms(case)):
            ends = {rewrite(case, lambda a: leading(a)[1] <= a.signs) for case in tests}
            last = bool(ends.pop()) if len(ends) == 1 else None
        axis = axes[0] if len(axes) == 1 else Polynomial.of(variables.pop().term)
        return Changes(axis, changes, last, "The label changes only where a comparison does, so")

    def dimension(self, view: View) -> Bound:
        changes = self.changes(view)
        value = changes.count + (changes.last is None)
        return Bound(value, partial(self._alternating, changes, value + 1))

    def labellings(self, view: View, m: int) -> Bound:
        changes = self.changes(view)
        most = 2 * sauer(changes.count, m - 1)
        return Bound(most, partial(self._placed_in_gaps, changes, m, most))

    @staticmethod
    def _alternating(changes: Changes, size: int) -> tuple[Block, ...]:
        labels = sum(((size - 1 - i) % 2 == bool(changes.last)) << i for i in range(size))
        end = "positive" if changes.last else "negative"
        is_known = changes.last is not None
        text = say(
            "Put the points in order of {axis}. {why} it changes at most {times}.{end} The "
            "labelling {labels} of {size} points needs {needed}{after}, so no {size} points are "
            "shattered.",
            axis=feature(changes.axis),
            why=changes.why,
            times={1: "once", 2: "twice"}.get(changes.count, f"{changes.count} times"),
            end=f" Far to the right, any hypothesis that is not constant is {end}." * is_known,
            labels=labels_text(labels, size) if size <= 15 else "that alternates",
            size=size,
            needed=plural(changes.count + 1, "change"),
            after=", counting the one after the last point" * is_known,
        )
        return (Paragraph(text),)

    @staticmethod
    def _placed_in_gaps(changes: Changes, m: int, most: int) -> tuple[Block, ...]:
        text = in_gaps(feature(changes.axis), number(m), number(changes.count))
        total = f"2*sum(binomial({m - 1}, i), i, 0, {changes.count}) = {most}"
        return Paragraph(text), Equation(maths(total))


class Kinks(SignChanges):
    name = "vc/kinks"
    reason = "The formula is the sign of a continuous function made of a few polynomial pieces."
    examples = (
        "a*abs(x) + b*x/x > 0",
        "a*abs(x - b) + c > 0",
        "s*max(a*x, b, 0) - c >= 0",
        "a*x^2 + b*x + c > 0",
        "a*abs(x^2 - b) + c > 0",
        "a*x + b != 0",
        "a/x + b > 0",
        "a*abs(x) + b*y + c > 0",
    )

    def changes(self, view: View) -> Changes:
        formula = view.cls.formula
        if not isinstance(formula, Comparison) or formula.relation in ("==", "!="):
            raise NotApplicable
        difference = Operation("-", formula.left, formula.right)
        inputs = view.inputs.intersection(names(difference))
        if len(inputs) != 1 or any(p.names & inputs for p, _ in requirements(difference)):
            raise NotApplicable
        axis = Polynomial.of(Name(min(inputs)))

        def moving(polynomial: Polynomial) -> set[Monomial]:
            return set(polynomial.collect(lambda symbol: bool(symbol.names & inputs)))

        monomials = moving(expand(difference))
        bent = {symbol for monomial in monomials for symbol, _ in monomial} - set(axis.symbols)
        for symbol in bent:
            are_lines = all(moving(expand(each)) <= {(), axis.top} for each in symbol.arguments)
            if symbol.function not in ("abs", "max", "min") or not are_lines:
                raise NotApplicable
        corners = sum(max(len(symbol.arguments) - 1, 1) for symbol in bent)
        highest = max(map(degree, monomials), default=0)
        why = (
            "The difference of the two sides, if defined, is continuous, with at most "
            f"{plural(corners, 'kink')}. On each piece between and beyond them it is a polynomial "
            f"of degree at most {highest}. The label is its sign, so"
        )
        return Changes(axis, highest * (corners + 1), None, why)
