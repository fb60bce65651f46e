"""A bound in words: its symbols, and what it assumes."""

from workbench.algebra.terms import replaced
from workbench.bounds.majority import shown
from workbench.bounds.problem import Problem
from workbench.bounds.quantities import joined
from workbench.document.model import (
    Block,
    Bullets,
    Equation,
    Paragraph,
)
from workbench.document.prose import maths, say
from workbench.notation.symbols import Role, symbols
from workbench.notation.tree import (
    Comparison,
    N,
    Name,
    Node,
)


def folded(node: N, problem: Problem | None) -> N:
    """With the letters of the bound's own definitions, such as c, in place of their formulas."""
    entry = problem and problem.entry
    own = [name for name in entry.definitions if entry.role(name) is None] if entry else []
    letters: dict[Node, Node] = {problem.definitions[name]: Name(name) for name in own if problem}
    return shown(replaced(node, letters) if letters else node)


def statement_blocks(problem: Problem) -> tuple[Block, ...]:
    entry = problem.entry
    statement = entry.tree if entry and problem.growth is None else problem.statement
    blocks: list[Block] = [Equation(maths(shown(statement)))]
    if problem.definitions:
        equations = (Comparison("==", Name(n), term) for n, term in problem.definitions.items())
        blocks.append(Paragraph(("with ", joined(equations), ".")))
    if entry:
        present = dict.fromkeys((*symbols(statement), *problem.definitions, *problem.domains))
        meanings = [(maths(Name(n)), f" is {text}") for n in present if (text := entry.describe(n))]
        blocks += [Paragraph(("Here ", joined(meanings), f". Source: {entry.source}."))]
    if problem.values:
        given = (Comparison("==", Name(name), term) for name, term in problem.values.items())
        blocks.append(Paragraph(("Given: ", joined(given), ".")))
    return (*blocks, *map(Paragraph, problem.notes))


def assumption_blocks(problem: Problem) -> tuple[Bullets, ...]:
    sentences = (*problem.entry.assumptions, problem.entry.dimension) if problem.entry else ()
    items = [say(text) for text in sentences if text]
    if problem.growth is not None:
        sentence = "The class labels {m} points in at most {g} ways."
        items.append(
            say(sentence, m=Name(problem.letter(Role.SAMPLE_SIZE) or ""), g=problem.growth)
        )
    if problem.conditions:
        items.append(("The bound is valid only when ", joined(problem.conditions), "."))
    if problem.where:
        items.append(("Only values with ", joined(problem.where), " are considered."))
    return (Bullets(tuple(items)),) if items else ()
