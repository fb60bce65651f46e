import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import ClassVar

import numpy as np

from workbench.algebra.numbers.constants import rational
from workbench.document.model import Callout, Math, Paragraph, Table, Text
from workbench.document.prose import maths, plural, say
from workbench.errors import InputError
from workbench.learners.boosting import Round, boost, boost_pool
from workbench.sheets import answers
from workbench.sheets.answers import Answer, Wrong
from workbench.sheets.posing.examples import Trace, cell, italicised, signed, subscripted
from workbench.sheets.posing.pools import Pool, read_pool
from workbench.sheets.posing.python import fractions
from workbench.sheets.problem import Draw, Formulas, OutOfRange, Posed

HALF = Fraction(1, 2)
_UPDATE = (
    "The weights start equal. A {weak} with weighted error $eps$ gets the weight $alpha$ in the "
    "vote. Each example’s weight is then multiplied by $e^alpha$ if the {weak} is wrong on it and "
    "by $e^(-alpha)$ if not. Dividing by their sum $Z$ makes the weights sum to 1 again. A "
    "shortcut gives the same result: divide by $2 eps$ where the {weak} is wrong, and by "
    "$2 (1 - eps)$ elsewhere."
)


class AdaBoost(Trace):
    """Trace rounds of AdaBoost on decision stumps or on your own rules, in exact fractions."""

    rules: Formulas = ()

    takes: ClassVar[tuple[str, ...]] = ("n", "m", "rounds")

    def pose(self, draw: Draw) -> Posed:
        X, labels = (self.numbers(), self.labels()) if self.examples else _random_examples(draw)
        y = [1 if label else -1 for label in labels]
        wanted = draw.whole("rounds", 2, 1, 6)
        pool = read_pool(self.rules, self.attributes, X) if self.rules else None
        boosting = boost_pool(pool.says, y) if pool else boost(np.array(X, dtype=object), y)
        rounds, weak = list(islice(boosting, wanted)), "rule" if pool else "stump"
        for t, each in enumerate(rounds, 1):
            if not 0 < each.error < HALF:
                raise OutOfRange(
                    f"The best {weak} in round {t} has error {each.error}, so there is nothing to "
                    "boost. Use other examples or fewer rounds."
                )
        names = self.names(len(X[0]))
        wrong = _wrong_votes(rounds)
        bound = math.prod(map(_normaliser, rounds))
        vote = " + ".join(
            f"{float(r.alpha):.3f} {subscripted('h', t)}" for t, r in enumerate(rounds, 1)
        )
        verdict = f"{wrong} of the {len(y)} examples"
        return Posed(
            "Rounds of AdaBoost",
            f"Run AdaBoost with {'the rules given' if pool else 'decision stumps'} on the examples "
            f"below. For each round give the {weak}, its weighted error, its weight in the vote "
            "and the new weights of the examples. How many examples does the final vote get wrong?",
            f"After each update, the examples that the {weak} got wrong hold half the weight.",
            (
                Paragraph(say(_UPDATE, weak=weak)),
                *([pool.errors_table(rounds, y)] if pool else []),
                _rounds_table(rounds, names, pool),
                _weights_table(rounds),
                Callout(italicised(f"The vote is the sign of {vote}. It gets {verdict} wrong.")),
                Paragraph(
                    say(
                        "The training error is at most the product of $2 sqrt(eps_t (1 - eps_t))$ "
                        "over the rounds, which here is {bound}. That product falls to zero if "
                        "every $eps_t$ stays a fixed distance below one half.",
                        bound=f"{math.ceil(bound * 1000) / 1000:.3f}",
                    )
                ),
            ),
            (
                *(
                    answer
                    for t, each in enumerate(rounds, 1)
                    for answer in _round_answers(t, each.error)
                ),
                answers.whole("Examples that the vote gets wrong", wrong),
            ),
            _code(X, y, wanted, pool),
            given=(
                self.table(X, list(map(signed, y))),
                *(pool.blocks() if pool else ()),
                Paragraph(_rules(len(names), wanted, pool)),
            ),
            flaw="a stump is constant"
            if any(r.stump.threshold == math.inf for r in rounds)
            else "",
            data=repr((X, y)),
        )


def _code(X: list[list[Fraction]], y: list[int], rounds: int, pool: Pool | None) -> str:
    function = "boost_pool" if pool else "boost"
    return (
        "from fractions import Fraction\nfrom itertools import islice\n\n"
        f"from workbench.learners.boosting import {function}\n\n"
        f"X = {pool.says if pool else fractions(X)}\n"
        f"[str(each.error) for each in islice({function}(X, {y}), {rounds})]"
    )


def _rules(attributes: int, rounds: int, pool: Pool | None) -> Text:
    stumps = (
        "A stump predicts +1 on one side of a threshold (either side) and −1 on the other. "
        "Thresholds lie midway between neighbouring values, or beyond the largest. If several "
        f"stumps are equally good, take the {'first attribute, then the ' * (attributes > 1)}"
        "lowest threshold. "
    )
    return say(
        "Run {rounds}, starting from equal weights. {stumps}Use {alpha}, and count a tied vote as "
        "wrong.",
        rounds=plural(rounds, "round"),
        stumps="" if pool else stumps,
        alpha=Math(
            r"\alpha = \frac{1}{2} \ln((1 - \varepsilon) / \varepsilon)", "α = ½ ln((1 − ε)/ε)"
        ),
    )


def _normaliser(each: Round) -> float:
    return 2 * math.sqrt(each.error * (1 - each.error))


def _round_answers(t: int, error: Fraction) -> tuple[Answer, Answer]:
    def alpha(error: Fraction) -> Answer:
        if not 0 < error < 1:
            raise InputError("A weighted error lies between 0 and 1.")
        odds = (1 - error) / error
        slips = [
            Wrong("factor-lost", f"{math.log(odds):.6f}", "It lacks the factor 1/2."),
            Wrong("log-base-2", f"{math.log2(odds) / 2:.6f}", "It uses log₂ in place of ln."),
            Wrong("log-base-10", f"{math.log10(odds) / 2:.6f}", "It uses log₁₀ in place of ln."),
        ]
        return answers.fixed(f"α in round {t}", math.log(odds) / 2).with_slips(lambda: slips)

    name = f"error{t}"
    return (
        replace(answers.fixed(f"Weighted error in round {t}", error), name=name),
        alpha(error).following([name], lambda own: alpha(rational(own[name], "error"))),
    )


def _wrong_votes(rounds: Sequence[Round]) -> int:
    """The weighted sum is half the logarithm of a product of odds, so its sign is found exactly."""
    odds = [np.where(r.wrong, r.error / (1 - r.error), (1 - r.error) / r.error) for r in rounds]
    return sum(math.prod(example) <= 1 for example in zip(*odds, strict=True))


def _stump(each: Round, names: Sequence[str]) -> str:
    cut = each.stump
    if cut.threshold == math.inf:
        return "everywhere" if cut.sign < 0 else "nowhere"
    threshold = cell(Fraction(np.asarray(cut.threshold).item()))
    return f"{names[int(cut.feature)]} {'>' if cut.sign > 0 else '<'} {threshold}"


def _rounds_table(rounds: Sequence[Round], names: Sequence[str], pool: Pool | None) -> Table:
    rows = tuple(
        (
            maths(f"h{t}"),
            pool.labels[int(each.stump.feature)] if pool else italicised(_stump(each, names)),
            ", ".join(str(i + 1) for i in each.wrong.nonzero()[0]),
            str(each.error),
            f"{float(each.alpha):.4f}",
            f"{_normaliser(each):.4f}",
        )
        for t, each in enumerate(rounds, 1)
    )
    return Table(
        (
            "Rule" if pool else "Stump",
            "Predicts +1 where",
            "Wrong on examples",
            say("Error $eps$"),
            say("Weight $alpha$"),
            maths("Z"),
        ),
        rows,
    )


def _weights_table(rounds: Sequence[Round]) -> Table:
    columns = [rounds[0].weights, *(each.next_weights for each in rounds)]
    header: tuple[Text, ...] = (
        "Example",
        "At the start",
        *(f"After round {t + 1}" for t in range(len(rounds))),
    )
    rows = [(str(i), *map(str, row)) for i, row in enumerate(zip(*columns, strict=True), 1)]
    if len(rows) <= 12:
        header, *rows = zip(header, *rows, strict=True)
    return Table(header, tuple(rows), "The weights of the examples.")


def _random_examples(draw: Draw) -> tuple[list[list[Fraction]], list[bool]]:
    n, m = draw.whole("n", 1, 1, 3), draw.whole("m", 7, 4, 12)
    rng = draw.rng
    columns = [
        sorted(rng.sample(range(1, m + 4), m)),
        *(rng.sample(range(1, m + 4), m) for _ in range(n - 1)),
    ]
    X = [list(map(Fraction, x)) for x in zip(*columns, strict=True)]
    return X, [rng.random() < 0.5 for _ in X]
