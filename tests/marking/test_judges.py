"""Answers that hold the key's own words or numbers, and yet say something else."""

import pytest

from workbench.deadline import Deadline
from workbench.errors import InputError
from workbench.kernels.reading import read_kernel
from workbench.marking.judges.choices import Choice
from workbench.marking.judges.formulas import Equivalent
from workbench.marking.judges.lists import InOrder
from workbench.marking.judges.numbers import Number
from workbench.marking.judges.proofs import NotAKernel
from workbench.marking.judges.witnesses import Conjunction
from workbench.notation.parser import parse_formula, parse_term

ONE, TWO, THREE = (Number(parse_term(text), whole=True) for text in "123")
A_AND_C = Choice(dict.fromkeys("ABCD", ()), frozenset("AC"), several=True)
NOT_A_AND_B = Conjunction(("a", "b"), frozenset({2, 1}))


def verdict(judge, text):
    """None if a person must decide."""
    try:
        return judge(text, Deadline()).correct
    except InputError:
        return None


@pytest.mark.parametrize(
    ("judge", "right", "others"),
    [
        (
            THREE,
            ["d is 3", "The dimension is 3 points", "It is 3 because more cannot be shattered"],
            ["It cannot be 3", "It can't be 3", "It is 3 + d", "It is 3 squared"],
        ),
        (THREE, ["Answer: 3", "3 points"], ["Greater than: 3", "3 points fewer than n"]),
        (
            THREE,
            ["It is 3 I think", "It is 3 e.g. on a triangle", "It is 300 per cent"],
            ["It is 3 billion", "It is 3 and a half", "The dimension is 3 d", "3 tens"],
        ),
        (
            ONE,
            ["It is 1 for this class", "It is 1 by symmetry", "The entropy is 1 bit"],
            ["It is 1 over n", "It is 1 third", "It is 1 ± ε", "It is 1 log n", "It is 1 eps"],
        ),
        (InOrder((ONE, TWO)), ["w = (1, 2)"], ["w != (1, 2)", "w = (3, 4) or w = (1, 2)"]),
        (A_AND_C, ["AC", "A C", "(A) (C)", "A + C", "A. C."], ["A-C", "A..C", "A/C", "A ¬C"]),
        (NOT_A_AND_B, ["(not a) and b", "not(a) and b"], ["not (a and b)", "¬((a) ∧ b)"]),
        (Equivalent(parse_term("m*p")), ["mp", "pm = mp"], ["2mp = mp"]),
    ],
)
def test_only_what_is_read_whole_is_marked(judge, right, others):
    assert [verdict(judge, text) for text in right] == [True] * len(right)
    assert [verdict(judge, text) for text in others] == [None] * len(others)


@pytest.mark.parametrize(
    ("key", "where", "answer", "correct"),
    [
        ("abs(x)", "x < 0", "-x", True),
        ("abs(x)", "x < 0", "7", False),
        ("eps^2", "eps > 1", "eps", False),
        ("max(n, 1)", "n >= 0", "n", False),
        ("x*y", "x + y < 0", "7", None),
    ],
)
def test_a_usual_meaning_gives_way_to_the_conditions(key, where, answer, correct):
    assert verdict(Equivalent(parse_term(key), (parse_formula(where),)), answer) is correct


@pytest.mark.parametrize(
    ("kernel", "points", "correct"),
    [
        ("x*z*(sin(x)^2 + cos(x)^2)", "1; 2", None),  # symmetric, though no precision shows it
        ("exp(-(x - z)^4)", "0; 0.001; 0.002", True),  # its negative eigenvalue is tiny
        ("1/(x + z)", "1; -1", None),
    ],
)
def test_a_gram_matrix_refutes_a_kernel_only_if_its_fault_is_proved(kernel, points, correct):
    assert verdict(NotAKernel(*read_kernel(kernel, {"dim": "1"})), points) is correct
