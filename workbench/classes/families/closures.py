"""Families whose hypotheses join any number of fixed parts by one connective."""

from collections.abc import Mapping, Sequence
from random import Random

from workbench.classes.bitmasks import CONNECTIVES, members
from workbench.classes.families.base import Condition, Family, Sample, boolean, joined
from workbench.classes.kinds import FiniteClass, FinitePoint
from workbench.deadline import Deadline


class Closure(Family):
    """Unless a subclass says otherwise, the parts are the literals."""

    connective = "and"
    joins_literals = True

    def parts(self, sample: Sample, deadline: Deadline) -> Mapping[int, str]:
        return {mask: text for text, mask in reversed(sample.literals.items())}

    def part(self, text: str, sample: Sample) -> int:
        return sample.literal(text)

    def sample_part(self, rng: Random) -> str:
        return rng.choice(list(self.literals()))

    def evaluate(self, hypothesis: str, sample: Sample) -> int:
        mask, empty = sample.empty(self.connective)
        for text in [] if hypothesis == empty else hypothesis.split(f" {self.connective} "):
            mask = CONNECTIVES[self.connective](mask, self.part(text, sample))
        return mask

    def labellings(self, points: Sequence[FinitePoint], deadline: Deadline) -> Mapping[int, str]:
        sample = Sample(self, points)
        combine = CONNECTIVES[self.connective]
        found = dict([sample.empty(self.connective)])
        for part, text in reversed(list(self.parts(sample, deadline).items())):
            if sample.is_complete(found, deadline):
                break
            if part in found:
                continue
            for mask in list(found):
                if (new := combine(mask, part)) not in found:
                    found[new] = joined(found[mask], self.connective, text)
        return found

    def fit(self, points: Sequence[FinitePoint], labelling: int, deadline: Deadline) -> str | None:
        """Elimination: keep the parts that no example contradicts."""
        sample = Sample(self, points)
        combine = CONNECTIVES[self.connective]
        mask, hypothesis = sample.empty(self.connective)
        for part, text in reversed(list(self.parts(sample, deadline).items())):
            if combine(labelling, part) == labelling and combine(mask, part) != mask:
                mask, hypothesis = combine(mask, part), joined(hypothesis, self.connective, text)
        return hypothesis if mask == labelling else None

    def sample(self, rng: Random) -> str:
        parts = {self.sample_part(rng) for _ in range(rng.randint(1, 3))}
        return f" {self.connective} ".join(sorted(parts))


class Conjunctions(Closure):
    """`x1 and not x1` is the always-false one."""

    degree = 1

    def __init__(self, n: int) -> None:
        super().__init__(boolean(n))


class Disjunctions(Conjunctions):
    connective = "or"


class _Monotone(Closure):
    def __init__(self, n: int) -> None:
        super().__init__(boolean(n))

    def literals(self) -> dict[str, Condition]:
        return {name: Condition(i, 1, 1) for i, name in enumerate(self.inputs)}


class MonotoneConjunctions(_Monotone):
    degree = 1


class MonotoneDisjunctions(_Monotone):
    connective = "or"
    degree = 1


class Parities(_Monotone):
    connective = "xor"

    def fit(self, points: Sequence[FinitePoint], labelling: int, deadline: Deadline) -> str | None:
        """Gaussian elimination modulo 2. A row is a labelling and the attributes that sum to it."""
        basis: list[tuple[int, int]] = []

        def reduced(mask: int, used: int) -> tuple[int, int]:
            for other, its_attributes in basis:
                if mask ^ other < mask:
                    mask, used = mask ^ other, used ^ its_attributes
            return mask, used

        for i, column in enumerate(Sample(self, points).literals.values()):
            basis.append(reduced(column, 1 << i))
        left, used = reduced(labelling, 0)
        return None if left else " xor ".join(self.inputs[i] for i in members(used)) or "false"

    def sample(self, rng: Random) -> str:
        return " xor ".join(self.inputs[i] for i in members(rng.randrange(1, 2**self.n)))


class AttributeConjunctions(Closure):
    """Each attribute, with values 1, 2, ..., is left free or required to have one value."""

    def __init__(self, values: Sequence[int], inputs: Sequence[str] = ()) -> None:
        super().__init__([range(1, count + 1) for count in values], inputs)

    def literals(self) -> dict[str, Condition]:
        return {
            f"{name} = {value}": Condition(i, value, value)
            for i, name in enumerate(self.inputs)
            for value in self.ranges[i]
        }


class GridBoxes(Closure):
    """Axis-parallel boxes, the empty one included, on the grid {1..n}^dim."""

    def __init__(self, n: int, dim: int) -> None:
        super().__init__([range(1, n + 1)] * dim)

    def literals(self) -> dict[str, Condition]:
        conditions: dict[str, Condition] = {}
        for i, (name, values) in enumerate(zip(self.inputs, self.ranges, strict=True)):
            conditions |= {f"{name} >= {v}": Condition(i, v, values[-1]) for v in values[1:]}
            conditions |= {f"{name} <= {v}": Condition(i, 1, v) for v in values[:-1]}
        return conditions


class DNF(Closure):
    """Any number of terms, each of at most k literals."""

    connective = "or"

    def __init__(self, n: int, k: int) -> None:
        super().__init__(boolean(n))
        self.k = self.degree = min(k, n)
        self.joins_literals, self.has_every_function = self.k == 1, self.k == n

    def parts(self, sample: Sample, deadline: Deadline) -> Mapping[int, str]:
        terms = sample.terms(self.k, deadline)
        return {mask: f"({text})" for mask, text in reversed(terms.items())}

    def part(self, text: str, sample: Sample) -> int:
        return sample.term(text.removeprefix("(").removesuffix(")"), self.k)

    def sample_part(self, rng: Random) -> str:
        return f"({' and '.join(self.sample_literals(rng, self.k))})"


class CNF(DNF):
    """Any number of clauses, each of at most k literals. A clause is the negation of a term."""

    connective = "and"

    def parts(self, sample: Sample, deadline: Deadline) -> Mapping[int, str]:
        terms = super().parts(sample, deadline)
        return {sample.everywhere ^ mask: negated(text) for mask, text in terms.items()}

    def part(self, text: str, sample: Sample) -> int:
        literals = text.removeprefix("(").removesuffix(")").split(" or ")
        if len(literals) > self.k:
            self.refuse(text)
        mask = 0
        for literal in literals:
            mask |= 0 if literal == "false" else sample.literal(literal)
        return mask

    def sample_part(self, rng: Random) -> str:
        return negated(super().sample_part(rng))


def negated(term: str) -> str:
    if term == "(true)":
        return "(false)"
    literals = (f"not {literal}".replace("not not ", "") for literal in term[1:-1].split(" and "))
    return f"({' or '.join(literals)})"


def intersected_sets(cls: FiniteClass) -> dict[str, tuple[int, int]] | None:
    """If every hypothesis (or every complement) is an intersection of sets that each restrict one
    attribute: those sets by their text, each as its attribute and a bitmask of values.
    """
    if not (isinstance(cls, Closure) and cls.joins_literals and cls.connective != "xor"):
        return None
    sets = {}
    for text, (attribute, low, high) in cls.literals().items():
        values = cls.ranges[attribute]
        mask = 2 ** (high + 1) - 2**low
        every = 2**values.stop - 2**values.start
        sets[text] = attribute, mask if cls.connective == "and" else every - mask
    return sets
