"""Generated statements, put to the prover and judged by mpmath.

Run: python tests/inequalities/fuzz.py [COUNT [SEED]]

The search tests each goal at sample points first, which would hide a faulty rule. So false
statements are also put to a search that tests nothing, where only the rules can stop a proof.
"""

import random
import re
import runpy
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path

from workbench.algebra.numbers.expansion import expand
from workbench.deadline import Deadline
from workbench.errors import InputError, TimeUp
from workbench.inequalities.implication.meaning import is_numerical
from workbench.inequalities.implication.prover import Effort, follows
from workbench.inequalities.proving import deciding
from workbench.inequalities.proving.reading import read_question
from workbench.inequalities.proving.search.counterexamples import counterexample
from workbench.inequalities.proving.search.engine import Engine, Exhausted
from workbench.inequalities.proving.search.tactics import NUMERICAL
from workbench.notation.tree import INFINITY, walk
from workbench.proof.kernel import Rejected

HERE = Path(__file__).parent
ORACLE = runpy.run_path(str(HERE / "oracle.py"))
BLIND_SECONDS = 5  # With no test of its goals, a search may chase a false one for ever.
RELATIONS = "<", "<=", "<=", ">=", ">=", ">", "="
ATOMS = "x", "x", "y", "n", "k", "x - 1", "-x", "x*y", "n - k", "n - 2", "1/2", "2", "0", "1"
SHAPES = [
    *("(A) + (B)", "(A) - (B)", "(A)*(B)", "(A)/(B)", "(A)^(B)", "(A)^2", "(A)^n", "(A)^(k + 1)"),
    *("exp(A)", "ln(A)", "sqrt(A)", "abs(A)", "max(A, B)", "floor(A)", "(A)^(1/3)", "1[A > B]"),
    *("factorial(A)", "binomial(n, k)", "binomial(A, B)", "sum(i*(A), i, k, n)", "sum(A, i, 3, n)"),
    *(
        "sum((A)/i, i, 0, k - 1)",
        "prod(i - (A), i, 1, k)",
        "sum(x^2, x, 1, n)",
        "sum(a_i, i, 1, k)",
    ),
]
# Pairs of terms that are equal, or nearly so, but for signs, zeros and empty ranges.
LAWS = [
    ("ln((A)*(B))", "ln(abs(A)) + ln(B)"),
    ("sqrt((A)^2)", "A"),
    ("((A)^2)^(B)", "(A)^(2*(B))"),
    ("(A)^((B) + 1)", "(A)*(A)^(B)"),
    ("(A)^((B) - 1)*(A)", "(A)^(B)"),
    ("(A)^(2*n)", "abs(A)^(2*n)"),
    ("(A)^(B)", "0"),
    ("(A)^k", "1"),
    ("exp((A)/2)^2", "exp(B)"),
    ("exp(ln(A)/2)", "sqrt(abs(A))"),
    ("factorial((A) + 1)", "((A) + 1)*factorial(A)"),
    ("factorial(A)", "1"),
    ("binomial(A, B)", "binomial(A, (A) - (B))"),
    ("binomial(A, B)", "1"),
    ("sum(A, i, k, n)", "(n - k + 1)*(A)"),
    ("sum(i, i, k, n + 1)", "sum(i, i, k, n) + n + 1"),
    ("sum((A)^2 + i, i, 2, k)", "0"),
    ("sum(i*(A), i, 1, n)", "(A)*sum(i, i, 1, n)"),
    ("prod(A, i, 2, k)", "(A)^(k - 1)"),
    ("sum(x*i, i, 1, n)", "sum(x*x, x, 1, n)"),
    ("sum((A)/k, i, 1, k)", "A"),
    ("sum(1/i, i, 1, k)", "1"),
    ("sum(i/k, i, 1, k)", "(k + 1)/2"),
    ("sum(1/(n - k), i, k + 1, n)", "1"),
    ("sum(1/(i*(i + 1)), i, k + 1, n)", "1/(k + 1) - 1/(n + 1)"),
    ("sum((A)^i, i, k, n)*((A) - 1)", "(A)^(n + 1) - (A)^k"),
    ("sum(a_i, i, 1, k) + sum(a_i, i, k + 1, n)", "sum(a_i, i, 1, n)"),
    ("sum(a_i + 1/k, i, 1, k)", "sum(a_i, i, 1, k) + 1"),
    ("sum((a_i^2 + 1)/k, i, 1, k)", "1"),
    ("sum(exp(a_i)/k, i, 1, k)", "exp(sum(a_i/k, i, 1, k))"),
    ("prod(exp((A)/k), i, 1, k)", "exp(A)"),
    ("prod((i + 1)/i, i, k + 1, n)", "(n + 1)/(k + 1)"),
    ("prod(a_i^2, i, k, n)", "prod(a_i, i, k, n)^2"),
    ("ceil(A)", "floor(A) + 1"),
    ("(A)/(A)", "1"),
]
FACTS = "", "", "x > 0", "x >= 0", "x <= y", "0 <= x <= 1", "k <= n", "x != 1", "abs(x) <= 1"


def statements():
    """The listed statements, each with its conditions and whether it is true."""
    lines = (HERE / "statements.txt").read_text().splitlines()
    for line in (line for line in lines if line and not line.startswith("#")):
        text, _, where = line.removeprefix("! ").partition(" | ")
        yield text, where, not line.startswith("!")


def term(rng, depth):
    if depth == 0 or rng.random() < 0.3:
        return rng.choice(ATOMS)
    return filled(rng.choice(SHAPES), term(rng, depth - 1), term(rng, depth - 1))


def filled(shape, a, b):
    return re.sub("[AB]", lambda letter: a if letter[0] == "A" else b, shape)


def invented(rng):
    a, b = term(rng, 1), term(rng, 1)
    sides = [filled(side, a, b) for side in rng.choice(LAWS)] if rng.random() < 0.7 else [a, b]
    return f" {rng.choice(RELATIONS)} ".join(sides), rng.choice(FACTS)


def mutated(rng, true):
    """A true statement with a number, a relation, a sign or a condition changed."""
    text, where = rng.choice(true)
    changes = [
        (r"\b\d+\b", lambda found: str(max(0, int(found[0]) + rng.choice((-1, 1))))),
        (r"[<>]=?(?= )", lambda found: rng.choice(RELATIONS[:-1])),
        (r" [-+] ", lambda found: rng.choice((" + ", " - "))),
        (r" and [^|]*?(?= and|$)|\|.*", lambda found: ""),
    ]
    line, (pattern, change) = f"{text} | {where}", rng.choice(changes)
    if places := list(re.finditer(pattern, line)):
        found = rng.choice(places)
        line = line[: found.start()] + change(found) + line[found.end() :]
    text, _, where = line.partition("|")
    return text, where.strip()


class Blind(Engine):
    def is_plausible(self, formula, given):
        return True


def judge(text, where, rng, steps):
    """What happened. Raises AssertionError on a wrong answer."""
    deadline = Deadline()
    try:
        question = read_question(text, [where] * bool(where))
    except InputError:
        return "unreadable"
    formula = question.statement
    given = deciding.given_for(formula, question.facts, question.domains, deadline)
    if (point := counterexample(formula, given, deadline, earnest=False)) is not None:
        confirm(formula, given, point, text)
    elif ORACLE["failure"](formula, given, rng) is None:
        return "true, by algebra" if follows(formula, given, deadline) else "not shown false"
    assert not follows(formula, given, deadline, effort=Effort.TANGENTS), (text, where)
    tactics = NUMERICAL[:0:-1] if rng.random() < 0.3 else NUMERICAL
    with suppress(Rejected, Exhausted, TimeUp), (limit := Deadline(BLIND_SECONDS)).enforced():
        Blind(tactics, limit, steps).prove(formula, given, 3)
        raise AssertionError(f"Proved: {text} where {where}")
    return "false, and not proved"


def confirm(formula, given, point, text):
    if INFINITY in walk(formula):
        return
    with ORACLE["mpmath"].workdps(60):
        at = {name: ORACLE["value"](value, {}) for name, value in point.items()}
    sizes = {name: int(at[name]) for name in given.whole if name in at}
    nodes = [
        node if is_numerical(node) else expand(node, sizes) for node in (formula, *given.facts)
    ]
    assert ORACLE["truth"](nodes[0], at) is not True, (text, point)
    assert False not in [ORACLE["truth"](fact, at) for fact in nodes[1:]], (text, point)


def run(count, seed, steps=25):
    rng = random.Random(seed)
    true = [(text, where) for text, where, is_true in statements() if is_true]
    for turn in range(count):
        text, where = mutated(rng, true) if turn % 3 == 0 else invented(rng)
        yield judge(text, where, rng, steps)


if __name__ == "__main__":
    count, seed = [*map(int, sys.argv[1:]), 0][:2] if sys.argv[1:] else (2000, 0)
    print(Counter(run(count, seed)))
