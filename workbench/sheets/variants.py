"""Papers that differ from one another, and are the same on every run.

Each problem draws from a random stream of its own, seeded by its mathematics and not by its
place or its wording. It uses up its acceptable draws before it repeats one.
"""

import math
from collections import Counter
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, product
from random import Random

from workbench.errors import InputError
from workbench.progress import announce
from workbench.sheets.engines import Engines
from workbench.sheets.problem import OutOfRange, Problem, Question
from workbench.sheets.questions import ask, drawing, located
from workbench.sheets.spec import Spec

FRUITLESS_DRAWS = 300  # in a row, before a problem's range counts as used up


@dataclass(frozen=True)
class Papers:
    questions: tuple[tuple[Question, ...], ...]  # for each paper
    notes: tuple[str, ...]


def draw_papers(
    spec: Spec,
    wanted: int,
    seed: int,
    engines: Engines,
    *,
    or_fewer: bool = False,
    ready: Callable[[tuple[Question, ...]], object] = tuple,
) -> Papers:
    """Each paper is handed to `ready` at once, so that it can be set while the next is drawn."""
    pools = [
        _Pool(problem, spec.place(index), stream, wanted, engines)
        for index, (problem, stream) in enumerate(
            zip(spec.problems, _streams(spec, seed), strict=True)
        )
    ]
    papers: dict[tuple[int, ...], tuple[Question, ...]] = {}
    moved = 0
    for number in range(wanted):
        first = []
        for index, pool in enumerate(pools):
            if number == 0:
                announce(f"Solving problem {index + 1}", index, len(pools))
            first.append(pool.pick(number))
        sizes = [len(pool.questions) for pool in pools]
        if all(pool.order for pool in pools) and math.prod(sizes) < wanted and not or_fewer:
            raise InputError(_too_few(spec, sizes, wanted, list(_notes(pools))))
        if (picks := _unused(first, sizes, papers)) is None:
            break
        moved += picks != tuple(first)
        papers[picks] = tuple(pool.questions[i] for pool, i in zip(pools, picks, strict=True))
        announce("Drawing the papers", number, wanted)
        ready(papers[picks])
    notes = list(_notes(pools))
    if moved:
        notes.append(
            f"The ranges are narrow, so {moved} of the papers came out like earlier ones and had "
            "values changed. Adding a problem may change those papers, and no others."
        )
    return Papers(tuple(papers.values()), tuple(notes))


def _streams(spec: Spec, seed: int) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for problem in spec.problems:
        values = sorted((name, each.size, each.extremes) for name, each in problem.values.items())
        identity = repr((seed, problem.kind, problem.settings, values))
        seen[identity] += 1
        yield f"{identity} {seen[identity]}"


class _Pool:
    """One problem's different questions, each drawn when it is first needed."""

    def __init__(
        self, problem: Problem, place: str, stream: str, wanted: int, engines: Engines
    ) -> None:
        self.problem, self.stream, self.wanted = problem, stream, wanted
        self.questions: list[Question] = []
        self.flaws: Counter[str] = Counter()  # why other draws were rejected
        self.order: list[int] = []  # for every paper, once the questions have run out
        self._fresh = self._drawn(place, engines)

    def pick(self, paper: int) -> int:
        if question := next(self._fresh, None):
            self.questions.append(question)
            return paper
        if not self.order:
            self.order = _order(len(self.questions), self.wanted, Random(f"{self.stream} order"))
        return self.order[paper]

    def _drawn(self, place: str, engines: Engines) -> Iterator[Question]:
        problem, stream = self.problem, self.stream
        size = math.prod(choices.size for choices in problem.values.values())
        varies = size > 1 or problem.makes_data
        _vet(problem, place, engines)
        seen, fruitless, example = set[object](), 0, ""
        for turn, index in enumerate(_shuffled(size, Random(stream), endless=problem.makes_data)):
            values = _values(problem, index)
            with located(_placed(problem, place, values)):
                try:
                    question = ask(problem, values, Random(f"{stream} {turn}"), engines, values)
                except OutOfRange as refusal:
                    if not varies:
                        raise
                    self.flaws["the values do not suit one another"] += 1
                    question, example = None, f" For example: {refusal}"
            fruitless += 1
            # An author who fixes every value may well want a vacuous bound.
            if question and question.posed.flaw and varies:
                self.flaws[question.posed.flaw] += 1
            elif question and (index, question.posed.data) not in seen:
                seen.add((index, question.posed.data))
                fruitless = 0
                yield question
            if fruitless == FRUITLESS_DRAWS:
                break
        if not seen:
            reasons = _rejections(self.flaws)
            raise InputError(f"{place}: No usable values were found: {reasons}.{example}")


def _notes(pools: Sequence[_Pool]) -> Iterator[str]:
    for number, pool in enumerate(pools, 1):
        said = dict.fromkeys(note for question in pool.questions for note in question.posed.notes)
        rejected = [_rejections(pool.flaws)] * bool(pool.flaws and not pool.problem.makes_data)
        yield from (f"Problem {number}: {note}." for note in (*rejected, *said))


def _vet(problem: Problem, place: str, engines: Engines) -> None:
    """A bad value is reported whether or not this seed would have drawn it."""
    for name, choices in problem.values.items():
        for text in choices.extremes if choices.size > 1 else ():
            values = _values(problem, 0) | {name: text}
            with (
                located(_placed(problem, place, values)),
                suppress(OutOfRange),
                drawing(problem, values, Random(""), engines, values) as (filled, draw),
            ):
                filled.vet(draw)


def _placed(problem: Problem, place: str, values: Mapping[str, str]) -> str:
    varying = [f"{name}={text}" for name, text in values.items() if problem.values[name].size > 1]
    return f"{place}, with {', '.join(varying)}" if varying else place


def _shuffled(size: int, rng: Random, *, endless: bool) -> Iterator[int]:
    """0 to size - 1 in random order, without listing them first."""
    for _ in count() if endless else range(1):
        swapped: dict[int, int] = {}
        for i in range(size):
            j = rng.randrange(i, size)
            yield swapped.get(j, j)
            swapped[j] = swapped.get(i, i)


def _values(problem: Problem, index: int) -> dict[str, str]:
    picked = {}
    for name in sorted(problem.values):
        index, place = divmod(index, problem.values[name].size)
        picked[name] = problem.values[name][place]
    return {name: picked[name] for name in problem.values}


def _order(size: int, wanted: int, rng: Random) -> list[int]:
    """Every question once, and then again in a new order each time round."""
    order = list(range(size))
    while len(order) < wanted:
        order += rng.sample(range(size), size)
    return order[:wanted]


def _unused(
    picks: Sequence[int], sizes: Sequence[int], used: Container[tuple[int, ...]]
) -> tuple[int, ...] | None:
    """These picks, or the next ones that no paper has."""
    onwards = (
        [(start + i) % size for i in range(size)] for start, size in zip(picks, sizes, strict=True)
    )
    return next((other for other in product(*onwards) if other not in used), None)


def _rejections(flaws: Counter[str]) -> str:
    return "; ".join(
        f"{times} draw{' was' if times == 1 else 's were'} rejected because {flaw}"
        for flaw, times in flaws.most_common()
    )


def _too_few(spec: Spec, sizes: Sequence[int], wanted: int, notes: Sequence[str]) -> str:
    varied = [f"problem {i} has {size}" for i, size in enumerate(sizes, 1) if size > 1]
    detail = (
        f"of usable draws, {', '.join(varied)}" if varied else "no problem has a choice of values"
    )
    return " ".join(
        [
            f"{spec.source}: The ranges are too small for {wanted} different papers. They allow "
            f"only {math.prod(sizes)}: {detail}.",
            *notes,
            'Widen a range, as in values = { eps = "0.01..0.2" }.',
            f"Or give --variants {math.prod(sizes)}, and students will share papers.",
        ]
    )
