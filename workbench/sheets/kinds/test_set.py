from fractions import Fraction
from typing import Annotated, ClassVar, Literal

from workbench.algebra.numbers.constants import probability, whole
from workbench.algebra.numbers.rounding import Rounding, Value, value_term
from workbench.bounds.solution import Solution
from workbench.bounds.wording import answer as explain
from workbench.document.model import Block, Callout, Paragraph, Strong
from workbench.document.prose import maths, say
from workbench.sheets import answers, wording
from workbench.sheets.answers import Answer
from workbench.sheets.posing import bounds, outcomes, statements
from workbench.sheets.posing.python import arguments, assigned
from workbench.sheets.problem import AnyCase, Draw, OutOfRange, Posed, Problem

_REQUESTS = {
    "hoeffding": "Use Hoeffding’s inequality to put an error bar on its error rate, with "
    "confidence $1 - delta$.",
    "exact": "Use the binomial distribution to find the upper limit on its true error, with "
    "confidence $1 - delta$.",
    "both": "Use Hoeffding’s inequality to put an error bar on its error rate, with confidence "
    "$1 - delta$. Then, with a computer, find the upper limit that the binomial distribution "
    "gives.",
}
_RULES = {
    "hoeffding": "The error bar is two-sided, and comes from Hoeffding’s inequality.",
    "exact": "The upper limit is one-sided, and comes from the binomial distribution.",
    "both": "Hoeffding’s error bar is two-sided, and the binomial upper limit is one-sided.",
}


class ErrorBar(Problem):
    """Put an error bar on a test error, by Hoeffding's inequality and exactly."""

    method: Annotated[Literal["hoeffding", "exact", "both"], AnyCase] = "both"

    takes: ClassVar[tuple[str, ...]] = ("m", "errors", "delta")

    def vet(self, draw: Draw) -> None:
        self.observed(draw)

    def observed(self, draw: Draw) -> tuple[int, int]:
        values = draw.required(*self.takes)
        m, errors = whole(values["m"], "m", 1), whole(values["errors"], "errors")
        probability(values["delta"], "delta")
        if errors > m:
            raise OutOfRange(f"errors={errors} is more than the m={m} test examples.")
        return errors, m

    def code(self, values: dict[str, str]) -> str:
        m, errors, delta = assigned(values)
        bar = f"workbench.solve({arguments('hoeffding', m, delta)})"
        limit = f"workbench.solve({arguments('test-set', m, errors, delta)})"
        calls = {"hoeffding": bar, "exact": limit, "both": f"print({bar})\n{limit}"}
        return f"import workbench\n\n{calls[self.method]}"

    def pose(self, draw: Draw) -> Posed:
        values, (errors, m) = draw.required(*self.takes), self.observed(draw)
        rate = Fraction(errors, m)
        observed = value_term(Value(rate))
        sign = "≈" if Value(rate).is_rounded() else "="
        solution: list[Block] = [
            Paragraph((f"The observed error is {errors:,}/{m:,} {sign} ", maths(observed), "."))
        ]
        found: list[Answer] = []
        solved: list[Solution] = []
        if self.method != "exact":
            given = {"m": values["m"], "delta": values["delta"]}
            solved.append(bar := bounds.solved(bounds.read("hoeffding", given, "eps"), draw))
            solution += _hoeffding(bar, rate, wording.confidence(values["delta"]))
            found += [outcomes.threshold("Hoeffding error bar", bar)] if bar.value else []
        if self.method != "hoeffding":
            solved.append(exact := bounds.solved(bounds.read("test-set", values, "eps"), draw))
            opening = say(
                "If the true error is $eps$, the number of test errors is binomial. The upper "
                "limit is the least $eps$ at which seeing this few errors has probability at "
                "most $delta$:"
            )
            limit = exact.value or Value(Fraction(1))  # when every answer was wrong
            solution += [
                Paragraph((Strong("Exactly. "), opening)),
                *explain.substitution_blocks(exact),
                Callout(say("The upper limit is {limit}.", limit=value_term(limit))),
                *explain.meaning_blocks(exact),
            ]
            found.append(answers.rounded("Exact upper limit", limit))
        return Posed(
            "An error bar from a test set",
            say(
                "A classifier, fixed in advance, gets some of $m$ independent test examples wrong. "
                + _REQUESTS[self.method]
            ),
            "Only one hypothesis is tested, so no union bound is needed.",
            outcomes.chained(solution),
            tuple(found),
            self.code(values),
            statements.stated(values),
            (Paragraph(_RULES[self.method]),),
            flaw=next(filter(None, map(outcomes.flaw, solved)), ""),
        )


def _hoeffding(bar: Solution, rate: Fraction, confidence: str) -> list[Block]:
    assert bar.value is not None
    low = Value(max(Fraction(0), rate - bar.value.number), rounding=Rounding.DOWN)
    high = Value(min(Fraction(1), rate + bar.value.number), rounding=Rounding.UP)
    return [
        Paragraph(
            (
                Strong("By Hoeffding. "),
                say("With one hypothesis, {bound} gives", bound=bar.problem.statement),
            )
        ),
        *explain.formula_blocks(bar),
        *explain.substitution_blocks(bar),
        Callout(
            say(
                "The error bar is ±{bar}: with confidence {confidence}, the true error lies "
                "between {low} and {high}.",
                confidence=confidence,
                bar=value_term(bar.value),
                low=low.rounded(4),
                high=high.rounded(4),
            )
        ),
    ]
