"""How an answer scales, in words."""

from collections.abc import Sequence
from fractions import Fraction

from workbench.algebra.numbers.rounding import value_term
from workbench.algebra.terms import ONE, TWO, ZERO, factors, negate, number
from workbench.bounds.quantities import joined
from workbench.bounds.scaling import Scaling
from workbench.document.model import Block, Bullets, Text
from workbench.document.prose import say
from workbench.notation.tree import Name, Operation

_FACTOR_VERBS = {TWO: "doubles", number(Fraction(1, 2)): "halves", ONE: "does not change"}


def scaling_sentence(scaling: Scaling) -> Text:
    change = say("{how} {s} ", how=scaling.change.capitalize(), s=Name(scaling.symbol))
    return change, _outcome(scaling), "."


def _outcome(scaling: Scaling) -> Text:
    x = Name(scaling.unknown)
    if scaling.impossible:
        return say("leaves no {x} for which the inequality holds", x=x)
    if scaling.before is None or scaling.after is None:
        limits = (", as long as ", joined(scaling.provided)) if scaling.provided else ()
        return _law(scaling), *limits
    before, after = value_term(scaling.before), value_term(scaling.after)
    if scaling.effect:
        rounding = " before rounding" if scaling.before.whole else ""
        figures = "{x} stays at {a}" if before == after else "{a} becomes {b}"
        return _law(scaling), rounding, ": ", say(figures, x=x, a=before, b=after)
    if before != after:
        return say("takes {x} from {a} to {b}", x=x, a=before, b=after)
    if scaling.before.number == scaling.after.number:
        return say("does not change {x} here", x=x)
    return say("changes {x} by too little to show", x=x)


def _law(scaling: Scaling) -> Text:
    x, amount = Name(scaling.unknown), scaling.amount
    assert amount is not None
    if scaling.effect == "multiplies":
        if amount in _FACTOR_VERBS:
            return say("{verb} {x}", verb=_FACTOR_VERBS[amount], x=x)
        return say("multiplies {x} by {a}", x=x, a=amount)
    target = x if scaling.effect == "adds" else Operation("^", x, TWO)
    if amount == ZERO:
        return say("does not change {x}", x=x)
    if factors(amount)[0] < 0:
        return say("subtracts {a} from {x}", a=negate(amount), x=target)
    return say("adds {a} to {x}", a=amount, x=target)


def scaling_blocks(scalings: Sequence[Scaling]) -> tuple[Block, ...]:
    items = tuple(map(scaling_sentence, scalings))
    return (Bullets(items),) if items else ()
