"""The search for bounds on the Littlestone dimension at every size."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product

from workbench.algebra.numbers.arithmetic import Unsettled
from workbench.algebra.numbers.evaluation import is_true
from workbench.algebra.numbers.expansion import expand
from workbench.capacity.count.closed_forms import counts
from workbench.capacity.littlestone.rules import LITTLESTONE
from workbench.capacity.littlestone.rules.adversaries import FromShattering
from workbench.capacity.littlestone.rules.learners import Halving
from workbench.capacity.littlestone.rules.sized import FewExceptions, Thresholds
from workbench.capacity.sizes.comparing import Sampled
from workbench.capacity.sizes.definitions import Definition, Definitions, filled, spare_letters
from workbench.capacity.sizes.ranges import ONE, ZERO, Range, total
from workbench.capacity.sizes.reading import listed_values
from workbench.capacity.sizes.shortlist import Shortlist, first_proof
from workbench.capacity.sizes.statement import ForEverySize
from workbench.capacity.vc.search.sized.bounds import bounds_for_every_size
from workbench.classes.kinds import SizedClass
from workbench.deadline import Deadline
from workbench.errors import InputError
from workbench.notation.parser import parse_term
from workbench.notation.tree import InRange, Name, Negative, Term, joined, substitute
from workbench.proof.kernel import Proof

LETTERS = "tsijluvz"
MOST_ATTEMPTS = 48
MOST_GUESSES, MOST_BISECTIONS = 600, 4
MOVING, STILL = ("s", "-s", "1[i == 1] - s*1[i == 0]"), ("1", "0", "-1", "1[i == 1]")
PROBES = (51, 50), (49, 50), (11, 10), (89, 90)  # t and s, in hundredths


def mistake_bounds(cls: SizedClass, deadline: Deadline) -> list[Proof[ForEverySize]]:
    if endless := first_proof(_bisections(cls, deadline), deadline, MOST_BISECTIONS):
        return endless
    found = Shortlist(ForEverySize(cls, LITTLESTONE), deadline)
    ways = product((True, False), (False, True))
    found.offer((FewExceptions(cls, *way) for way in ways), first_only=True)
    found.offer(map(Halving, counts(cls, deadline, with_dimension=False)))
    found.offer(islice(_thresholds(cls), MOST_ATTEMPTS), first_only=True)
    found.offer(map(FromShattering, bounds_for_every_size(cls, deadline)))
    return found.proofs()


def _thresholds(cls: SizedClass) -> Iterator[Thresholds]:
    """On a range of whole numbers, each parameter follows the threshold or stays at one end."""
    values = listed_values(cls, cls.inputs[0]) if cls.formula and len(cls.inputs) == 1 else None
    if not isinstance(values, InRange) or any(cls.shapes.values()):
        return
    t, s = spare_letters(cls, LETTERS)[:2]
    size, before = Range("", values.low, values.high).length, total([values.low, Negative(ONE)])
    for fewer, skipped in (0, ZERO), (1, ZERO), (1, ONE):
        point = Definition(cls.inputs[0], (), total([Name(t), before, skipped]))
        moving = [total([Name(s), before, skipped, step]) for step in (ONE, ZERO)]
        options: list[Term] = [*moving, values.low, values.high]
        last = total([size, *[Negative(ONE)] * fewer])
        for chosen in product(options, repeat=len(cls.parameters)):
            if sum(each in moving for each in chosen) == 1:
                own = tuple(
                    Definition(stem, (), each)
                    for stem, each in zip(cls.parameters, chosen, strict=True)
                )
                yield from (
                    Thresholds(cls, last, (t, s), (point,), own, rises) for rises in (True, False)
                )


def _bisections(cls: SizedClass, deadline: Deadline) -> Iterator[Thresholds]:
    """The inputs follow t, and one parameter follows s. Those that work at one size are kept."""
    if cls.formula is None or any(listed_values(cls, stem) for stem in cls.inputs):
        return
    t, s, *indices = spare_letters(cls, LETTERS)
    sizes = Sampled(ForEverySize(cls), deadline).small[:3][-1]

    def defined(stem: str, text: str) -> Definition:
        own = indices[: len(cls.shapes[stem])]
        letters: dict[str, Term] = {"t": Name(t), "s": Name(s), "i": Name(own[-1]) if own else ONE}
        return Definition(stem, tuple(own), substitute(parse_term(text), letters))

    def guesses() -> Iterator[tuple[Definitions, Definitions]]:
        for point, moving in product(("t*1[i == 1]", "t"), cls.parameters):
            points = tuple(defined(stem, point) for stem in cls.inputs)
            options = (MOVING if stem == moving else STILL for stem in cls.parameters)
            for texts in islice(product(*options), MOST_GUESSES // len(cls.parameters)):
                yield points, tuple(map(defined, cls.parameters, texts))

    domain = joined("and", (*cls.input_domain, *cls.parameter_domain))
    for points, parameters in guesses():
        deadline.check()
        with suppress(InputError, Unsettled):
            allowed, label = (
                expand(filled(f, *points, *parameters), sizes) for f in (domain, cls.formula)
            )
            values = [{t: Fraction(a, 100), s: Fraction(b, 100)} for a, b in PROBES]
            labels = [is_true(label, each) for each in values]
            if labels[0] != labels[1] and labels[:2] == labels[2:] and is_true(allowed, values[0]):
                yield Thresholds(cls, None, (t, s), points, parameters, labels[0])
