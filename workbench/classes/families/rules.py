"""Families of rules over Boolean attributes: truth tables, k-term DNF, lists, trees, M-of-N."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from random import Random

from workbench.classes.bitmasks import members
from workbench.classes.families.base import Family, Sample, boolean
from workbench.classes.kinds import FinitePoint, require_room
from workbench.deadline import Deadline


class BooleanFunctions(Family):
    """A hypothesis lists its positive points: {011, 101}."""

    has_every_function = True

    def __init__(self, n: int) -> None:
        super().__init__(boolean(n))
        self._shape = re.compile(rf"\{{([01]{{{n}}}(, [01]{{{n}}})*)?\}}")

    def evaluate(self, hypothesis: str, sample: Sample) -> int:
        if not self._shape.fullmatch(hypothesis):
            self.refuse(hypothesis)
        positive = set(hypothesis[1:-1].split(", "))
        return sum(1 << i for i, point in enumerate(sample.points) if _digits(point) in positive)

    def labellings(self, points: Sequence[FinitePoint], deadline: Deadline) -> Mapping[int, str]:
        sample = Sample(self, points)
        copies = dict.fromkeys(sample.points, 0)
        require_room(2 ** len(copies), sample.size)
        for i, point in enumerate(sample.points):
            copies[point] |= 1 << i
        found = {0: ""}
        for point, part in copies.items():
            found |= {mask | part: f"{text}, {_digits(point)}" for mask, text in found.items()}
        return {mask: f"{{{text[2:]}}}" for mask, text in found.items()}

    def fit(self, points: Sequence[FinitePoint], labelling: int, deadline: Deadline) -> str | None:
        sample = Sample(self, points)
        positive = dict.fromkeys(_digits(sample.points[i]) for i in members(labelling))
        hypothesis = f"{{{', '.join(positive)}}}"
        return hypothesis if self.evaluate(hypothesis, sample) == labelling else None

    def sample(self, rng: Random) -> str:
        drawn = {rng.getrandbits(self.n) for _ in range(min(2**self.n * 2 // 3, 2**16))}
        return f"{{{', '.join(f'{point:0{self.n}b}' for point in sorted(drawn))}}}"


@lru_cache(maxsize=1024)
def _digits(point: tuple[int, ...]) -> str:
    return "".join(map(str, point))


class TermDNF(Family):
    """At most k terms, each of any length."""

    def __init__(self, n: int, k: int) -> None:
        super().__init__(boolean(n))
        self.k = k

    def evaluate(self, hypothesis: str, sample: Sample) -> int:
        terms = [] if hypothesis == "false" else hypothesis.split(" or ")
        if len(terms) > self.k:
            self.refuse(hypothesis)
        mask = 0
        for term in terms:
            mask |= sample.term(term.removeprefix("(").removesuffix(")"))
        return mask

    def labellings(self, points: Sequence[FinitePoint], deadline: Deadline) -> Mapping[int, str]:
        sample = Sample(self, points)
        terms = {f"({text})": mask for mask, text in sample.terms(self.n, deadline).items()}
        return sample.joins("or", terms, self.k, deadline)

    def sample(self, rng: Random) -> str:
        terms = (self.sample_literals(rng, 4) for _ in range(self.k))
        return " or ".join(f"({' and '.join(term)})" for term in terms)


class DecisionLists(Family):
    """if x1 and not x2 then 1 else if x3 then 0 else 1: each test has at most k literals."""

    def __init__(self, n: int, k: int) -> None:
        super().__init__(boolean(n))
        self.k = self.degree = self.list_width = min(k, n)
        self.has_every_function = self.k == n

    def evaluate(self, hypothesis: str, sample: Sample) -> int:
        *rules, default = hypothesis.split(" else ")
        if default not in ("0", "1"):
            self.refuse(default)
        mask = sample.everywhere * int(default)
        for rule in reversed(rules):
            if not (rule.startswith("if ") and rule.endswith((" then 0", " then 1"))):
                self.refuse(rule)
            test = sample.term(rule[len("if ") : -len(" then 0")], self.k)
            mask = mask | test if rule.endswith("1") else mask & ~test
        return mask

    def labellings(self, points: Sequence[FinitePoint], deadline: Deadline) -> Mapping[int, str]:
        sample = Sample(self, points)
        tests = [(test, ~test, text) for test, text in sample.terms(self.k, deadline).items()]
        found = {0: "0", sample.everywhere: "1"}
        queue = list(found)
        for mask in queue:
            if sample.is_complete(found, deadline):
                break
            for passes, fails, text in tests:
                if (new := mask | passes) not in found:
                    found[new] = f"if {text} then 1 else {found[mask]}"
                    queue.append(new)
                if (new := mask & fails) not in found:
                    found[new] = f"if {text} then 0 else {found[mask]}"
                    queue.append(new)
        return found

    def fit(self, points: Sequence[FinitePoint], labelling: int, deadline: Deadline) -> str | None:
        """Greedy: take any test whose remaining examples share a label. It never has to undo."""
        sample = Sample(self, points)
        tests = sample.terms(self.k, deadline)
        left, rules = sample.everywhere, ""
        while labelling & left not in (0, left):
            deadline.check()
            pure = [test for test in tests if labelling & test & left in (0, test & left)]
            best = max(pure, key=lambda test: (test & left).bit_count(), default=0)
            if not best & left:
                return None
            rules += f"if {tests[best]} then {int(bool(labelling & best & left))} else "
            left &= ~best
        return f"{rules}{int(bool(labelling & left))}"

    def sample(self, rng: Random) -> str:
        label, rules = rng.randrange(2), ""
        for _ in range(rng.randint(1, self.n)):
            rules += f"if {' and '.join(self.sample_literals(rng, self.k))} then {label} else "
            label = 1 - label
        return f"{rules}{label}"


class DecisionTrees(Family):
    """if x1 then (if x2 then 1 else 0) else 0: at most `depth` tests on any path."""

    def __init__(self, n: int, depth: int) -> None:
        super().__init__(boolean(n))
        self.depth = self.degree = min(depth, n)
        self.has_every_function = self.depth == n

    def evaluate(self, hypothesis: str, sample: Sample) -> int:
        words = iter(hypothesis.replace("(", "").replace(")", "").split(" "))

        def after(keyword: str, depth: int) -> int:
            return subtree(depth) if next(words, "") == keyword else self.refuse(hypothesis)

        def subtree(depth: int) -> int:
            word = next(words, "")
            if word in ("0", "1"):
                return sample.everywhere * int(word)
            if word != "if" or depth == 0:
                self.refuse(hypothesis)
            test = sample.literal(next(words, ""))
            return after("then", depth - 1) & test | after("else", depth - 1) & ~test

        mask = subtree(self.depth)
        return mask if next(words, None) is None else self.refuse(hypothesis)

    def labellings(self, points: Sequence[FinitePoint], deadline: Deadline) -> Mapping[int, str]:
        sample = Sample(self, points)
        found = {0: "0", sample.everywhere: "1"}
        for _ in range(self.depth):
            shallower = list(reversed(found.items()))
            for name in self.inputs:
                test = sample.literals[name]
                passing = {mask & test: text for mask, text in shallower}
                failing = {mask & ~test: text for mask, text in shallower}
                require_room(len(passing) * len(failing), sample.size)
                for left, then in passing.items():
                    if sample.is_complete(found, deadline):
                        return found
                    for right, otherwise in failing.items():
                        if left | right not in found:
                            found[left | right] = _branch(name, then, otherwise)
        return found

    def fit(self, points: Sequence[FinitePoint], labelling: int, deadline: Deadline) -> str | None:
        sample = Sample(self, points)

        @cache
        def tree(reached: int, depth: int) -> str | None:
            deadline.check()
            if labelling & reached in (0, reached):
                return str(int(bool(labelling & reached)))
            for name in self.inputs if depth else ():
                passing = reached & sample.literals[name]
                if (
                    passing not in (0, reached)
                    and (then := tree(passing, depth - 1))
                    and (otherwise := tree(reached ^ passing, depth - 1))
                ):
                    return _branch(name, then, otherwise)
            return None

        return tree(sample.everywhere, self.depth)

    def sample(self, rng: Random) -> str:
        def tree(unused: list[str], depth: int) -> str:
            if depth == 0:
                return rng.choice("01")
            name, *others = rng.sample(unused, len(unused))
            return _branch(name, tree(others, depth - 1), tree(others, depth - 1))

        return tree(list(self.inputs), min(self.depth, 6))


def _branch(name: str, then: str, otherwise: str) -> str:
    then, otherwise = (tree if len(tree) == 1 else f"({tree})" for tree in (then, otherwise))
    return f"if {name} then {then} else {otherwise}"


class MOfN(Family):
    """at least 2 of x1, not x2, x4: N literals on different attributes, and 1 <= M <= N."""

    degree = 1

    def __init__(self, n: int) -> None:
        super().__init__(boolean(n))

    def evaluate(self, hypothesis: str, sample: Sample) -> int:
        match = re.fullmatch(r"at least ([1-9][0-9]{0,5}) of (.+)", hypothesis)
        if not match:
            self.refuse(hypothesis)
        needed, literals = int(match[1]), match[2].split(", ")
        if not needed <= len(literals) == len({text.removeprefix("not ") for text in literals}):
            self.refuse(hypothesis)
        at_least: tuple[int, ...] = (sample.everywhere,)
        for literal in literals:
            at_least = _count_in(at_least, sample.literal(literal))
        return at_least[needed]

    def labellings(self, points: Sequence[FinitePoint], deadline: Deadline) -> Mapping[int, str]:
        sample = Sample(self, points)
        found: dict[int, str] = {}
        for at_least, literals in self._tallies(sample):
            if sample.is_complete(found, deadline):
                break
            for needed, mask in enumerate(at_least[1:], start=1):
                if mask not in found:
                    found[mask] = f"at least {needed} of {literals[2:]}"
        return found

    def _tallies(self, sample: Sample) -> Iterator[tuple[tuple[int, ...], str]]:
        """For each set of literals that counts differently: where at least 0, 1, ... hold."""
        tallies: dict[tuple[int, ...], str] = {(sample.everywhere,): ""}
        for name in self.inputs:
            require_room(len(tallies), sample.size)
            for at_least, literals in list(tallies.items()):
                for literal in (name, f"not {name}"):
                    if (new := _count_in(at_least, sample.literals[literal])) not in tallies:
                        tallies[new] = f"{literals}, {literal}"
                        yield new, tallies[new]

    def sample(self, rng: Random) -> str:
        literals = self.sample_literals(rng, 7)
        return f"at least {rng.randint(1, len(literals))} of {', '.join(literals)}"


def _count_in(at_least: tuple[int, ...], literal: int) -> tuple[int, ...]:
    pairs = zip((*at_least[1:], 0), at_least, strict=True)
    return (at_least[0], *(already | one_short & literal for already, one_short in pairs))
