"""`margin` against scikit-learn, a linear program and worked examples."""

import pickle
from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.svm import SVC

import workbench
from workbench import InputError, margin
from workbench.kernels.search import margins

SIX = {"points": "-2,0; -2.4,-1.6; 1.3,2.6; -0.3,-2.5; 3,0.2; 0,2", "labels": "++-+--"}
XOR = {"points": "1,1; -1,-1; 1,-1; -1,1", "labels": "0,0,1,1"}
KERNELS = {
    None: {"kernel": "linear"},
    "(x·z + 1)^2": {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1},
    "exp(-||x - z||^2/4)": {"kernel": "rbf", "gamma": 0.25},
}


def examples(seed, size, dim, reach):
    """With a small reach, many points coincide or lie in line."""
    rng = np.random.default_rng(seed)
    X = rng.integers(-reach, reach + 1, (size, dim))
    y = X @ rng.normal(size=dim) + rng.normal(0, reach * (seed % 3) / 2, size) > 0
    y[0] = ~y[0] if len(set(y)) == 1 else y[0]
    return X, y


def test_six_points(cli):
    found = cli("margin", "--points", SIX["points"], "--labels", SIX["labels"], "--json").json
    assert (found["w"], found["b"], found["support"]) == ([-0.5, -0.5], 0, [0, 5])
    assert (found["alpha"], found["objective"]) == ([0.25, 0, 0, 0, 0, 0.25], 0.25)
    assert (found["scores"], found["hard_from"]) == ([1, 2, 1.95, 1.4, 1.6, 1], 0.25)
    assert found["exact"]["margin"] == "sqrt(2)" and found["margin"] == pytest.approx(2**0.5)


@pytest.mark.parametrize(
    ("price", "w"), [("inf", -0.5), (1, -0.5), ("1/4", -0.5), (0.2, None), (0, 0)]
)
def test_a_low_price_leaves_the_hard_margin(price, w):
    found = margin(**SIX, C=price)
    assert found.w == [w, w] if w is not None else found.margin > 2**0.5


def test_xor_needs_a_kernel():
    assert (margin(**XOR).separable, margin(**XOR).hull_weights) == (False, [0.5] * 4)
    found = margin(**XOR, kernel="quadratic")
    assert (found.alpha, found.w, found.exact["margin"]) == ([0.125] * 4, None, "sqrt(2)")
    assert "f(x) = −x₁·x₂" in repr(found)
    assert margin(**XOR, C=1).margin is None


def test_roots_stay_exact():
    found = margin(points="1,0,0; 1,2,2; 1,sqrt(2),1", labels="-++")
    assert found.exact["w"] == ["0", "2*sqrt(2)/3", "2/3"] and found.support == [0, 2]


def test_a_tie_among_irrational_points():
    """All three positives are on the margin, where intervals could not put them."""
    found = margin(points="0,0; sqrt(2),-1; sqrt(2),0; sqrt(2),1", labels="-+++")
    assert found.exact["w"] == ["sqrt(2)", "0"] and found.scores == [1] * 4


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("seed", range(8))
def test_soft_margins_agree_with_scikit_learn(seed, kernel):
    X, y = examples(seed, 14, 1 + seed % 3, 2 + seed % 4)
    price = [0.05, 1, 20][seed % 3]
    ours = margin(points=X, labels=y.astype(int), kernel=kernel, C=price)
    theirs = SVC(C=price, tol=1e-9, **KERNELS[kernel]).fit(X, y)
    signs, scores = np.where(y, 1, -1), theirs.decision_function(X)
    assert signs * ours.scores - ours.b == pytest.approx(scores - theirs.intercept_, abs=2e-3)
    dual = theirs.dual_coef_[0]
    objective = abs(dual).sum() - dual @ (scores - theirs.intercept_)[theirs.support_] / 2
    assert ours.objective == pytest.approx(objective, rel=1e-4)


@pytest.mark.parametrize("has_bias", [True, False])
@pytest.mark.parametrize("in_floats", [True, False])
def test_separability_agrees_with_a_linear_program(has_bias, in_floats, monkeypatch):
    if not in_floats:
        monkeypatch.setattr(margins.np.linalg, "solve", lambda A, b: 0 * b - 1)
    outcomes = set()
    for seed in range(20):
        X, y = examples(seed, 9, 1 + seed % 3, 2)
        rows = np.where(y, 1, -1)[:, None] * np.column_stack([X, np.full(len(X), has_bias)])
        wanted = linprog(0 * rows[0], -rows, -np.ones(len(X)), bounds=(None, None)).success
        found = margin(points=X, labels=y.astype(int), b=None if has_bias else 0)
        assert found.separable == wanted
        if wanted:
            assert min(rows @ [*found.w, found.b]) == pytest.approx(1)
            assert sum(found.machine.mistakes) <= found.perceptron_bound
        outcomes.add(wanted)
    assert outcomes == {True, False}


def test_a_gap_that_floats_cannot_see():
    gap = Fraction(1, 10**30)
    found = margin(points=[[0], [1], [1 + gap], [2]], labels="--++")
    assert found.support == [1, 2] and found.margin == pytest.approx(5e-31, abs=0)
    assert not margin(points=[[0], [1], [1 - gap], [2]], labels="--++").separable


def test_the_leave_one_out_bound_holds():
    for seed in range(6):
        X, y = examples(3 * seed + 1, 12, 2, 9)
        bound = margin(points=X, labels=y.astype(int), C=1).leave_one_out
        fits = [SVC(kernel="linear").fit(np.delete(X, i, 0), np.delete(y, i)) for i in range(12)]
        assert np.mean([f.predict([x])[0] for f, x in zip(fits, X, strict=True)] != y) <= (
            bound or 1
        )


@pytest.mark.parametrize(
    "question", [SIX, XOR, XOR | {"C": 2}, XOR | {"kernel": "rbf"}, XOR | {"kernel": "poly"}]
)
def test_certificates_are_checked_again(question, tmp_path):
    margin(**question).save_certificate(path := tmp_path / "margin.json")
    assert workbench.verify(path).valid
    head, steps = path.read_text().split('"steps"')
    path.write_text(head + '"steps"' + steps.replace("true", "false", 1))
    assert workbench.verify(path).valid is False


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"labels": "++++"}, "same label"),
        ({"labels": "+-"}, "4 points but 2 labels"),
        ({"labels": None}, "a label for each point"),
        ({"points": "1,1; 2; 3,3; 4,4"}, "has 1 coordinate, but each needs 2"),
        ({"C": -1}, "cannot be negative"),
        ({"b": 1}, "through the origin"),
        ({"gamma": 1}, "not gamma="),
        ({"kernel": "(u·v + 1)^2"}, "written in x and z"),
        ({"kernel": "(x·z + c)^2"}, "c a value"),
        ({"kernel": "-x·z"}, "not a kernel on these points"),
        ({"kernel": "0/(x·z + 2)"}, "no value at points 1 and 2"),
        ({"points": "1; -1", "labels": "+-", "kernel": "1/(x + z)"}, "no value at points 1 and 2"),
        ({"kernel": "1/(x·z - 2)"}, "no value at point 1"),
        ({"points": [[i] for i in range(600)], "labels": "+-" * 300, "kernel": "rbf"}, "of 500"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(InputError, match=message):
        margin(**XOR | change)


def test_a_result_that_was_shown_can_be_pickled():
    result = workbench.margin(points="-2,0; 0,2; 3,1", labels="+--")
    shown = repr(result)
    assert repr(pickle.loads(pickle.dumps(result))) == shown  # noqa: S301


def test_a_repeated_point_is_drawn_with_all_its_numbers():
    from matplotlib.figure import Figure

    from workbench.kernels.figures import margin_figure

    found = margin(points="0,0; 2,1; 0,0", labels="+-+")
    margin_figure(found.machine).draw(canvas := Figure())
    assert [text.get_text() for text in canvas.axes[0].texts] == ["1, 3", "2"]


def test_an_indicator_of_two_numbers_is_a_constant():
    plain, padded = (margin(**XOR, kernel=f"(x·z)^2{more}") for more in ("", " + 1[2 <= 0]"))
    assert padded.margin == plain.margin
