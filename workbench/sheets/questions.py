"""One problem at one draw of its values, asked in the form that its author chose."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from random import Random

from workbench.bounds.problem import OutOfRange as OutsideBound
from workbench.errors import InputError, TimeUp
from workbench.files import reading_from
from workbench.sheets.engines import Engines
from workbench.sheets.problem import Draw, OutOfRange, Problem, Question


@contextmanager
def located(place: str) -> Iterator[None]:
    """Say which problem or part a failure belongs to."""
    try:
        yield
    except InputError as error:
        kind = OutOfRange if isinstance(error, OutOfRange) else InputError
        raise kind(f"{place}: {error}") from None
    except TimeUp as stop:
        reason = str(stop) if stop.args else "the engines ran out of time"
        reason = reason.removeprefix("Undecided: ").removesuffix(". Nothing was written.")
        raise TimeUp(f"Undecided: {place}: {reason.rstrip('.')}. Nothing was written.") from None


@contextmanager
def drawing(
    problem: Problem,
    values: Mapping[str, str],
    rng: Random,
    engines: Engines,
    scope: Mapping[str, str],
) -> Iterator[tuple[Problem, Draw]]:
    engines.whole_build.check()
    problem.require_known(scope)
    slots = problem.slots
    free = {name: text for name, text in values.items() if name not in slots}
    try:
        with reading_from(problem.origin.folder):
            yield problem.filled(scope), Draw(free, rng, engines, scope)
    except OutsideBound as refusal:
        raise OutOfRange(str(refusal)) from None


def ask(
    problem: Problem,
    values: Mapping[str, str],
    rng: Random,
    engines: Engines,
    scope: Mapping[str, str],
) -> Question:
    """`scope` has every value that the wording may show, and `values` those of the mathematics."""
    with drawing(problem, values, rng, engines, scope) as (filled, draw):
        posed = filled.pose(draw)
    posed = replace(posed, answers=problem.asked(posed.answers))
    if problem.slips or problem.form:
        from workbench.sheets.posing import forms

        posed = forms.with_own_slips(problem, posed, draw)
        if problem.form == "multiple-choice":
            posed = forms.multiple_choice(posed, draw)
        elif problem.form and len(posed.answers[0].options) != 2:  # unless it is so already
            posed = forms.true_or_false(posed, draw)
    if problem.hide == "bound" and not posed.bound:
        raise InputError('This kind states no bound to hide. hide = "all" hides all that it adds.')
    return Question(problem, scope, posed)
