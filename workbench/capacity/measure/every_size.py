"""A measure whose sizes are names. capacity/sizes proves it, and a gap gets a conjecture."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from workbench.capacity.measure.base import Measure
from workbench.capacity.measure.bracket import Goal
from workbench.capacity.measure.fitting import fitted_formula
from workbench.capacity.measure.settling import AtOneSize
from workbench.capacity.measure.sized_result import EverySizeResult, for_every_size
from workbench.capacity.race import Enough, never
from workbench.capacity.sizes.comparing import Sampled
from workbench.capacity.sizes.definitions import names_in
from workbench.capacity.sizes.ranges import at_least, is_met
from workbench.capacity.sizes.statement import ForEverySize
from workbench.capacity.statements import Capacity
from workbench.classes.kinds import AnyClass
from workbench.classes.wording import formula
from workbench.deadline import Deadline
from workbench.document.model import Paragraph
from workbench.document.prose import listed, say
from workbench.errors import InputError, TimeUp
from workbench.notation.printing import to_text
from workbench.notation.tree import Formula, Name, names
from workbench.proof.kernel import Proof, Rejected

CONJECTURE_SECONDS = 3.0
MOST_FITTED = 7


def at_every_size(
    measure: type[Measure[Any]],
    cls: AnyClass,
    m: str | None,
    where: Sequence[Formula],
    claim: str | None,
    deadline: Deadline,
) -> EverySizeResult:
    """`m` names the number of points, and `where` holds the conditions on it."""
    if m in names_in(cls):
        raise InputError(f"{m} has another meaning here. Give the number of points another name.")

    sizes = {*getattr(cls, "sizes", ()), m, "e", "pi"}
    for fact in where:
        if strays := [name for name in names(fact) if name not in sizes]:
            raise InputError(f"--where {to_text(fact)} ties {strays[0]} to the number of points.")

    def at_one_size(
        own: Any, points: int | None, limit: Deadline, enough: Enough
    ) -> Proof[Capacity]:
        if points and points > measure.most_points:
            raise TimeUp
        return measure.find(own, Goal(limit, enough, points, is_alone=False)).proof

    question = ForEverySize(cls, measure.key or measure.noun, m=m, where=tuple(where))
    proofs = measure.for_every_size(cls, m, deadline)
    result = for_every_size(question, proofs, claim, at_one_size, deadline)
    if claim is None and result.value is None and len(question.sizes) == 1:
        result = _with_conjecture(result, at_one_size, deadline.within(CONJECTURE_SECONDS))
    return measure.completed(result, deadline)


def _with_conjecture(
    result: EverySizeResult, at_one_size: AtOneSize, limit: Deadline
) -> EverySizeResult:
    known, table = result.known, {}
    [size] = known.sizes
    small = []
    with suppress(InputError, Rejected, TimeUp):
        small = Sampled(known, limit).small
        for sizes in small[:MOST_FITTED]:
            found = at_one_size(
                known.class_at(sizes), sizes.get(known.m or ""), limit, never
            ).conclusion
            if not found.lower == found.upper < math.inf:
                break
            table[sizes[size]] = int(found.lower)
    if not table:
        return result
    values = listed(f"{value:,}" for value in table.values())
    text = say(
        "At {size} = {sizes} it is exactly {values}.",
        size=Name(size),
        sizes=listed(map(str, table)),
        values=values,
    )
    fit = fitted_formula(size, table, spare=2)
    tests = [at_least(fit, known.lower), at_least(known.upper or fit, fit)] if fit else []
    if not all(is_met(test, sizes) for test in tests for sizes in small):
        fit = None  # It leaves the proved bounds later on.
    if fit:
        text = (
            text,
            " These values fit ",
            formula(fit),
            ". That is a conjecture, and may fail later.",
        )
    return result.adding(Paragraph(text), conjecture=fit and to_text(fit))
