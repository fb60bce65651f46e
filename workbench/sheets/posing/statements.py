"""A bound as a question states it: the inequality, its values and what its symbols mean."""

from collections.abc import Iterable, Iterator, Mapping

from workbench.algebra.numbers.rounding import Value
from workbench.bounds import problem as bounds
from workbench.bounds.givens import plain_range
from workbench.bounds.majority import shown
from workbench.bounds.naming import TRAIN_ERROR
from workbench.bounds.quantities import piece_math
from workbench.document.model import (
    Block,
    Equation,
    Math,
    Paragraph,
    Text,
)
from workbench.document.prose import listed, maths, say
from workbench.inequalities.sign_chart.regions import Piece
from workbench.notation.symbols import symbols
from workbench.notation.tree import Call, Comparison, Name, walk
from workbench.sheets import wording
from workbench.sheets.posing.outcomes import qualified


def stated(values: Mapping[str, str]) -> dict[str, Text]:
    """Each value as it was typed."""

    def equation(name: str, text: str) -> Text:
        if name == TRAIN_ERROR:
            return "a training error of ", wording.shown(text)
        return maths(Name(name)), "\u00a0=\u00a0", wording.shown(text)

    return {name: equation(name, text) for name, text in values.items()}


def _inequality(problem: bounds.Problem) -> Math:
    is_named = problem.entry is not None and problem.growth is None
    return maths(shown(problem.entry.tree if problem.entry and is_named else problem.statement))


def statement(problem: bounds.Problem) -> tuple[Block, ...]:
    """The inequality, and what its symbols stand for."""
    entry = problem.entry
    present = symbols(entry.tree) + symbols(problem.statement) if entry else ()
    glosses: list[Text] = [
        (maths(Name(name)), f" is {meaning}")
        for name in dict.fromkeys(present)
        if entry and (meaning := entry.describe(name))
    ]
    return Equation(with_definitions(problem)), *key([*glosses, *unspoken(problem)])


def key(glosses: Iterable[Text]) -> tuple[Block, ...]:
    distinct = list(dict.fromkeys(glosses))
    return (Paragraph(("Here ", listed(distinct), ".")),) if distinct else ()


def unspoken(problem: bounds.Problem) -> Iterator[Text]:
    """What the answer rests on, and neither the inequality nor the catalogue's meanings show."""
    entry = problem.entry
    yield from ranges(problem, (n for n in problem.free if not (entry and entry.describe(n))))
    for part in walk(problem.statement):
        match part:
            case Call("majority", (voters, p)):
                yield say(
                    "$X$ is the number of wrong votes, which is binomial with {n} trials and "
                    "probability {p}",
                    n=voters,
                    p=p,
                )


def ranges(problem: bounds.Problem, free: Iterable[str]) -> Iterator[Text]:
    """The values that each symbol may take, unless a `where` clause says just that."""
    for name in free:
        domain = problem.domains[name]
        if any(plain_range(clause, name) == domain for clause in problem.where):
            continue
        low, high = (None if end is None else Value(end) for end, *_ in domain.ends)
        limits = piece_math(Piece(low, high, domain.low_open, domain.high_open), name)
        if low is None and high is None:
            yield limits, " is any real number"
        else:
            yield (limits, " is a whole number") if domain.whole else limits


def with_definitions(problem: bounds.Problem) -> Math:
    defined = (Comparison("==", Name(name), term) for name, term in problem.definitions.items())
    line = _inequality(problem)
    for i, part in enumerate((*defined, *problem.conditions, *problem.where)):
        line = qualified(line, "and" if i else "where", maths(part))
    return line
