import json
import runpy
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from random import Random

import pytest

from workbench import InputError, prove, verify
from workbench.algebra.boundary import trying_sympy
from workbench.deadline import Deadline
from workbench.inequalities.proving import deciding
from workbench.inequalities.proving.rules.checks import read, where
from workbench.inequalities.proving.rules.logic import evident
from workbench.inequalities.proving.rules.products import ProductByLogs
from workbench.inequalities.proving.rules.sums import Summed
from workbench.inequalities.proving.search import library
from workbench.inequalities.proving.search.engine import Engine
from workbench.inequalities.proving.search.library import LIBRARY
from workbench.inequalities.proving.search.tactics import BY_HAND
from workbench.inequalities.rearranging.lemmas import LEMMAS
from workbench.notation.tree import Call, walk
from workbench.proof.kernel import Proof, Rejected

FUZZ = runpy.run_path(str(Path(__file__).with_name("fuzz.py")))
failure = FUZZ["ORACLE"]["failure"]
STATEMENTS = list(FUZZ["statements"]())


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """No answer in these tests may turn on how busy the machine is."""
    for limit, seconds in {
        "proving.deciding.SEARCH_SECONDS": 600.0,
        "proving.search.engine.STEP_SECONDS": 60.0,
        "proving.search.counterexamples.SOLVER_SECONDS": 30.0,
        "implication.prover.QUERY_SECONDS": 15.0,
        "implication.knowledge.SIGN_SECONDS": 15.0,
    }.items():
        monkeypatch.setattr(f"workbench.inequalities.{limit}", seconds)


def some_are_long(cases, every):
    marks = [pytest.mark.long] * (every - 1)
    return [
        pytest.param(*case, marks=marks[: place % every][:1]) for place, case in enumerate(cases)
    ]


@pytest.mark.parametrize(("text", "conditions", "is_true"), some_are_long(STATEMENTS, 25))
def test_statements(text, conditions, is_true):
    result = prove(text, where=conditions or None)
    assert result.proved is is_true
    outcome = result.outcome
    assert repr(result)
    if is_true:
        for step in outcome.proof.steps():
            assert failure(step.conclusion.formula, step.conclusion.given, Random(0), 60, 6) is None
    else:
        FUZZ["confirm"](result.question.statement, outcome.given, outcome.counterexample, text)


@pytest.mark.parametrize(("key",), some_are_long([(key,) for key in LIBRARY], 12))  # noqa: PT006
def test_the_library_is_proved_and_quotes_nothing(key):
    proof = library.proved(key, Engine(BY_HAND, Deadline(), deciding.STEPS))
    assert (proof.conclusion.formula, proof.assumes) == (LIBRARY[key].claim, ())
    assert LIBRARY[key].given.includes(proof.conclusion.given)


@pytest.mark.parametrize(("name",), some_are_long([(name,) for name in LEMMAS], 6))  # noqa: PT006
def test_each_lemma_of_the_shell_is_a_theorem(name):
    lemma = LEMMAS[name]
    counted = any(isinstance(x, Call) and x.function == "factorial" for x in walk(lemma.statement))
    given = where(*lemma.when, whole="n" if counted else " ".join(lemma.whole))
    assert deciding.settle(lemma.statement, given, Deadline()).proved


@pytest.mark.parametrize(
    ("text", "conditions", "proved"),
    [
        ("x/x = 1", None, True),  # x = 0 is left out
        ("sum(x*i, i, 1, 3) = sum(x*x, x, 1, 3)", None, False),  # the second x is bound
        ("sum(1, i, 1, j) = j", None, True),  # a limit is a whole number from 1
        ("sum(i, i, 1, k) > 0", None, False),  # but k starts from 0, where the sum is empty
        ("j^2 >= j", None, False),
        ("j^2 >= j", "j in -5..5", True),
        ("eps^2 < eps", None, True),
        ("x^y >= 0", None, False),  # (-1)^1 has a value
        ("x <= 1 or x^2 > x", None, True),
        ("0 < 1/(1 + x^2) <= 1", None, True),
        ("x_1 <= sum(x_i, i, 1, n)", "x_i >= 0", True),
        ("x_0 + sum(x_(i + 1), i, 1, n) >= 0", "x_i >= 0", True),  # of every member
        ("sum(1, i, 1, p*n) <= n/2", "0 < p < 1", False),  # p is no count
    ],
)
def test_how_a_statement_is_read(text, conditions, proved):
    assert prove(text, where=conditions).proved is proved


@pytest.mark.parametrize(
    ("text", "conditions"),
    [
        ("sqrt(-1 - x^2) >= 0", None),
        ("1/0 > 1", None),
        ("x > 5", "x > 1 and x < 0"),
        ("x + 1", None),
    ],
)
def test_what_says_nothing_is_refused(text, conditions):
    with pytest.raises(InputError):
        prove(text, where=conditions)


def test_a_divergent_series_is_never_bounded():
    formula = read("sum(1/i, i, 1, inf) >= 0")
    assert deciding.find_proof(formula, where(), Deadline(), 1) is None


def test_a_series_with_no_sum_is_undecided():
    assert prove("sum((-1)^i, i, 0, inf) = 1/2").proved is None


def test_the_command_saves_what_verify_accepts(cli, tmp_path):
    path = tmp_path / "proof.json"
    run = cli("prove", "ln(1 + x) >= x - x^2/2", "--where", "x >= 0", "--json", "--save", path)
    assert (run.status, run.json["proved"], run.json["assumes"]) == (0, True, [])
    assert run.json["steps"][-1]["rule"] == "inequalities/monotone"
    assert verify(path).valid
    data = json.loads(path.read_text())
    data["steps"][-1]["evidence"]["given"]["facts"] = []
    path.write_text(json.dumps({key: data[key] for key in ("format", "version", "steps")}))
    assert not verify(path).valid
    refuted = cli("prove", "ln(1 + x) >= x - x^2/2", "--json")
    assert refuted.status == 1 and -1 < float(refuted.json["counterexample"]["x"]) < 0


@pytest.mark.parametrize("count", [6, pytest.param(1500, marks=pytest.mark.long)])
def test_no_false_statement_is_proved(count):
    assert Counter(FUZZ["run"](count, seed=count, steps=6))["false, and not proved"] > count / 4


@pytest.mark.parametrize(
    "text", ["x_(i+1) >= 0", "x_i + x_j >= 0", "x_i + x_1 > 0", "sum(x_j, j, 1, i) >= 0*x_i"]
)
def test_a_condition_that_may_or_may_not_cover_other_members_is_refused(text):
    with pytest.raises(InputError, match="alone, or also about"):
        prove(text, where="x_i > 0")


@pytest.mark.parametrize(
    ("text", "conditions", "proved"),
    [
        ("x_(i+1) >= 0", "x_t > 0", True),
        ("x_i + x_j >= 0", "x_t > 0", True),
        ("x_i - x_j >= 0", "x_t > 0", False),
        ("x_i < x_j", "x_i < x_k and x_k < x_j", True),
        ("x_j < x_i", "x_i < x_k and x_k < x_j", False),
    ],
)
def test_a_subscript_of_its_own_covers_every_member(text, conditions, proved):
    assert prove(text, where=conditions).proved is proved


def test_any_exception_inside_sympy_is_only_a_dead_end(monkeypatch):
    monkeypatch.setattr("sympy.polys.polytools._generic_factor", lambda *_, **__: {}["key"])
    assert prove("exp(x/7) >= 1 + x/7").proved is not False
    assert prove("E(3*X + 1) = 3*E(X) + 1", random="X").proved is True


def test_a_fault_of_our_own_is_not_taken_for_sympy_giving_up():
    with pytest.raises(KeyError), trying_sympy():
        {}["key"]


@pytest.mark.parametrize("least", [0, 1])
def test_a_count_is_cancelled_only_if_there_are_terms(least):
    """At n = 0 these would say that 1 <= 0, and that 1 = e."""
    given, each = where(f"n >= {least}", whole="n"), ("i >= 1", "i <= n")
    for rule in (
        Summed(evident("1/n <= 1/i", *each, whole="i n"), read("sum(i, i, 1, n)"), given),
        ProductByLogs(read("prod(exp(1/n), i, 1, n)"), read("1/n"), given),
    ):
        with nullcontext() if least else pytest.raises(Rejected):
            Proof(rule)
