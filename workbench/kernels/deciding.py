"""Whether a function is a kernel: a few quick tries at a counterexample, a proof, then more."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

import numpy as np

from workbench.algebra.terms import ZERO
from workbench.deadline import Deadline
from workbench.errors import InputError, TimeUp
from workbench.kernels import arbitrary
from workbench.kernels.floats import float_gram
from workbench.kernels.gram import Gram
from workbench.kernels.rules.base import KernelRule
from workbench.kernels.rules.finite import WholeDomain
from workbench.kernels.rules.known import FeatureMap
from workbench.kernels.search import refutation
from workbench.kernels.search.construction import as_typed, construct
from workbench.kernels.search.features import counted, feature_map
from workbench.kernels.space import Space, arbitrary_names
from workbench.kernels.statements import IsKernel, NotKernel
from workbench.kernels.symbolic import shows
from workbench.notation.tree import Comparison, Name, Term, names
from workbench.proof.kernel import Proof, Rejected

QUICK_TRIES, MOST_TRIES = 2, 64


@dataclass(frozen=True)
class Decision:
    term: Term
    space: Space
    proof: Proof[IsKernel] | None = None
    refutation: Proof[NotKernel] | None = None
    count: Proof[IsKernel] | None = None  # of the least number of features
    features: FeatureMap | None = None
    narrowed: Space | None = None  # for a refuted one: parameters at which it is a kernel
    choice: arbitrary.Choice | None = None  # for a refuted one: what its names were taken to be


def decide(term: Term, space: Space, deadline: Deadline) -> Decision:
    """If the time runs out, it gives what was proved by then."""
    found = Decision(term, space)
    with suppress(TimeUp), deadline.enforced():
        if arbitrary_names(term):
            return _for_any(found, deadline)
        _require_points(term, space)
        attempts = refutation.attempts(term, space, deadline)
        refuted = next(filter(None, islice(attempts, QUICK_TRIES)), None)
        if not refuted and (proof := prove(term, space, deadline)):
            found = replace(found, proof=proof, count=proof if proof.conclusion.features else None)
            is_explicit = isinstance(proof.rule, KernelRule) and proof.rule.most_features()
            explicit = proof if is_explicit else None
            with suppress(Rejected, InputError):
                if features := feature_map(term, space):
                    explicit = as_typed(Proof(features, deadline), term, deadline)
                    found = replace(found, features=features)
            return replace(found, count=found.count or counted(proof, explicit, deadline))
        refuted = refuted or next(filter(None, islice(attempts, MOST_TRIES)), None)
        found = replace(found, refutation=refuted)
        return replace(found, narrowed=_narrowed(term, space, deadline))
    return found


def _for_any(found: Decision, deadline: Deadline) -> Decision:
    """A proof whatever its names stand for, or simple examples of them for which it fails."""
    term, space = found.term, found.space
    if proof := construct(term, space, deadline):
        return replace(found, proof=proof)
    for choice in islice(arbitrary.choices(term), MOST_TRIES):
        known = arbitrary.known_facts(term)
        facts = (arbitrary.with_choice(fact, choice) for fact in space.facts if fact not in known)
        example = arbitrary.with_choice(term, choice), replace(space, facts=tuple(facts))
        attempts = refutation.attempts(*example, deadline)
        if refuted := next(filter(None, islice(attempts, 2 * QUICK_TRIES)), None):
            narrowed = _narrowed(term, space, deadline)
            return replace(found, refutation=refuted, choice=choice, narrowed=narrowed)
    return found


def prove(term: Term, space: Space, deadline: Deadline) -> Proof[IsKernel] | None:
    with suppress(Rejected):
        return construct(term, space, deadline) or Proof(WholeDomain(term, space), deadline)
    return None


def _require_points(term: Term, space: Space) -> None:
    """Where there are no points, or the function has no value, anything would be a kernel."""
    has_points = False
    for values, scale in zip(refutation.settings(term, space), refutation.SCALES, strict=False):
        fixed, at = space.at(term, values)
        points = refutation.sample(at, Random(0), 8, scale)
        grams = (Gram(fixed, at, [point]) for point in points)
        if any(np.isfinite(float_gram(each)).all() or each.has_value(0, 0) for each in grams):
            return
        has_points |= bool(points)
    if has_points:
        raise InputError(
            "The function has no value at any point that was tried. Give its domain with --where."
        )
    if shows(Comparison("!=", Name("any_"), Name("any_")), space, Deadline(), with_value=True):
        raise InputError("No values meet all that --where asks.")


def _narrowed(term: Term, space: Space, deadline: Deadline) -> Space | None:
    """The usual reading of (x·z + c)^p: each parameter at least 0, and whole if need be."""
    free = [name for name in space.parameters(term) if name not in names(space.dim)]
    signed = space.adding(*(Comparison(">=", Name(name), ZERO) for name in free))
    options = [signed, *(signed.adding(whole=frozenset([name])) for name in free)]
    return next((each for each in options if free and construct(term, each, deadline)), None)
