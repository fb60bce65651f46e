"""The worst cases of halving and of a consistent learner, for every size."""

from contextlib import suppress
from dataclasses import replace

from workbench.capacity.count.closed_forms import counts
from workbench.capacity.littlestone.rules.learners import Halving
from workbench.capacity.littlestone.wording import COIN_FLIPS, LEARNERS
from workbench.capacity.measure.sized_result import EverySizeResult
from workbench.capacity.rivals.search import consistent_bounds
from workbench.capacity.sizes.comparing import Sampled
from workbench.capacity.sizes.ranges import ZERO, at_least, equal
from workbench.capacity.sizes.shortlist import Shortlist
from workbench.capacity.sizes.statement import ForEverySize
from workbench.deadline import Deadline
from workbench.document.model import Block, Heading, Paragraph, Strong
from workbench.errors import TimeUp
from workbench.notation.printing import to_text
from workbench.notation.tree import INFINITY
from workbench.proof.kernel import Proof

SECONDS = 8.0
NO_BETTER = "No learner can promise fewer than the Littlestone dimension."


def with_learners(result: EverySizeResult, deadline: Deadline) -> EverySizeResult:
    """They are left out if time is short, and for a claim, which asks about one number only."""
    known, limit = result.known, deadline.within(SECONDS)
    found: dict[str, list[Proof[ForEverySize]]] = {}
    if known.lower != INFINITY and result.claim is None:
        with suppress(TimeUp), limit.enforced():
            halving = Shortlist(known, limit)
            halving.offer(map(Halving, counts(known.cls, limit, with_dimension=False)))
            found["halving"] = halving.proofs()[:1]
            found["consistent"] = consistent_bounds(known.cls, limit)
    blocks: list[Block] = []
    fields, sampled = {}, Sampled(known, deadline)
    given = result.argument_blocks() if found else ()
    for name, proofs in filter(lambda pair: pair[1], found.items()):
        below = [each for each in proofs if each.conclusion.lower != ZERO][:1]
        above = [each for each in proofs if each.conclusion.upper][:1]
        if below and sampled.is_always(at_least(known.lower, below[0].conclusion.lower)):
            below = []
        lower = sampled.simplest(below[0].conclusion.lower) if below else known.lower
        upper = above[0].conclusion.upper if above else None
        if upper and lower != upper and sampled.is_always(equal(lower, upper)):
            lower = upper
        most = Strong(replace(known, lower=lower, upper=upper).bounds())
        blocks += (
            Heading(LEARNERS[name], 2),
            Paragraph(("Its number of mistakes, in the worst case, is ", most, ".")),
        )
        blocks += [Paragraph(NO_BETTER)] * (not below and lower != ZERO)
        for argument in (each.rule.show(each.conclusion) for each in below + above):
            is_given = all(block in given for block in argument)
            blocks += (
                [Paragraph("The upper bound is the one proved above.")] if is_given else argument
            )
        fields[name] = {"lower": to_text(lower), "upper": upper and to_text(upper)}
    blocks += (Heading("Guessing", 2), Paragraph(COIN_FLIPS)) if blocks else ()
    result = result.adding(learners=fields)
    return replace(result, closing=(Heading("Other learners"), *blocks) if blocks else ())
