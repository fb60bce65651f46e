"""Written proofs. A false step loses the marks. Whether true steps are enough is for a person."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.algebra.numbers.arithmetic import Undefined, Unsettled
from workbench.capacity.vc.own_proof import ONE_ARRANGEMENT, check_own_proof
from workbench.classes.kinds import HypothesisClass, SizedClass
from workbench.classes.points import parse_points
from workbench.deadline import Deadline
from workbench.document.prose import listed, maths
from workbench.errors import InputError
from workbench.kernels.gram import Gram, semidefinite_rank
from workbench.kernels.space import Space
from workbench.marking.judges.formulas import Equivalent
from workbench.marking.judges.outcome import FOR_A_PERSON, Outcome
from workbench.notation.tree import Random, Term, walk
from workbench.probability.model import Declaration
from workbench.probability.scripts.checking import check_script
from workbench.probability.scripts.lines import Kind
from workbench.probability.scripts.reading import read_script

MOST_POINTS = 20
_CHECKED = Kind.CLAIM, Kind.LET, Kind.SHOW


@dataclass(frozen=True)
class Steps:
    """A proof in the language of `prove`, from the question's assumptions alone."""

    statement: str
    random: Sequence[str] = ()
    where: Sequence[str] = ()

    def __call__(self, text: str, deadline: Deadline) -> Outcome:
        given = [*(f"random {each}" for each in self.random), *(f"assume {f}" for f in self.where)]
        own = text.split("\n")
        try:
            script = read_script("\n".join([*given, *own, f"show {self.statement}"]))
            *verdicts, _ = check_script(script, deadline).verdicts
        except InputError:
            return Outcome(None, FOR_A_PERSON)
        for verdict in verdicts:
            line, missing = f"Line {verdict.line.number - len(given)}", verdict.missing
            fault = verdict.proved  # None unless a counterexample was found as well
            if any(isinstance(each, Declaration) for each in missing):
                return Outcome(
                    fault, f"{line} needs independence, which is not given.", "dependent"
                )
            if missing:
                facts = listed(maths(each) for each in missing if not isinstance(each, Declaration))
                needs = f"{line} needs ", facts, ", which is not given."
                return Outcome(fault, needs, "condition-unmet")
            if verdict.proved is False:
                # Without chance, a line such as x = 0 may only name a case or a turning point.
                claim = f"{line} is false as it stands: ", maths(verdict.line.formula), "."
                is_about_chance = any(isinstance(x, Random) for x in walk(verdict.line.formula))
                return Outcome(False if is_about_chance else None, claim, "false-step")
            if not verdict.proved:
                return Outcome(None, f"{line} was neither confirmed nor refuted.")
            if verdict.as_cited is False:
                return Outcome(None, f"{line} is true, but not for the reason that it gives.")
        added = [x for x in script.lines if x.number > len(given) and x.kind not in _CHECKED]
        assumes = f" Line {added[0].number - len(given)} adds an assumption." if added else ""
        return Outcome(None, f"Every line is true.{assumes} Are the steps enough for the marks?")


@dataclass(frozen=True)
class UpperBound:
    """An argument that no larger set is shattered. A list of points is never one."""

    cls: HypothesisClass

    def __call__(self, text: str, deadline: Deadline) -> Outcome:
        try:
            is_arrangement = len(parse_points(text, len(self.cls.inputs))) > 1
        except InputError:
            is_arrangement = False
        if is_arrangement:
            return Outcome(False, ONE_ARRANGEMENT, "one-arrangement")
        return Outcome(None, FOR_A_PERSON)


@dataclass(frozen=True)
class Construction:
    """Points and a rule for the parameters, which shatter as many as the key says at every size."""

    cls: SizedClass
    dimension: Equivalent

    def __call__(self, text: str, deadline: Deadline) -> Outcome:
        found = check_own_proof(self.cls, text, deadline)
        if found.fault:
            sizes = ", ".join(f"{name} = {size}" for name, size in found.fault.sizes.items())
            return Outcome(False, f"The rule misses a labelling at {sizes}.", "not-shattered")
        if found.has_slip or found.lower is None:
            return Outcome(None, FOR_A_PERSON)
        if (is_enough := self.dimension(found.lower, deadline).correct) is False:
            return Outcome(False, f"It shatters only {found.lower} points.", "wrong-size")
        return Outcome(is_enough)


@dataclass(frozen=True)
class NotAKernel:
    """Points whose Gram matrix is not symmetric, or has a negative eigenvalue."""

    term: Term
    space: Space

    def __call__(self, text: str, deadline: Deadline) -> Outcome:
        size = self.space.size
        if size is None or self.space.parameters(self.term):
            return Outcome(None, FOR_A_PERSON)
        points = parse_points(text, size)
        if len(points) > MOST_POINTS or self.space.members(points) != list(points):
            return Outcome(None, "There are too many points, or one is outside the domain.")
        try:
            is_semidefinite = semidefinite_rank(Gram(self.term, self.space, points)) is not None
        except Undefined:
            return Outcome(None, "The function has no value at some pair of these points.")
        except Unsettled:
            return Outcome(None)
        if is_semidefinite:
            return Outcome(False, "Their Gram matrix has no negative eigenvalue.", "no-fault")
        return Outcome(True)
