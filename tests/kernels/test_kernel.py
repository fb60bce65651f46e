"""`kernel` on textbook cases, and against numpy on random polynomials."""

import runpy
from itertools import product
from math import comb
from pathlib import Path
from random import Random

import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn.metrics.pairwise import polynomial_kernel

import workbench
from workbench import InputError, kernel
from workbench.algebra.floats import evaluate
from workbench.algebra.numbers.expansion import expand
from workbench.kernels import deciding
from workbench.kernels.floats import float_gram
from workbench.kernels.gram import Gram
from workbench.kernels.reading import read_kernel
from workbench.notation.parser import parse_term

JUDGES = runpy.run_path(str(Path(__file__).parents[1] / "proof/judges/kernels.py"))["JUDGES"]
# The formula, dim, --where, and the least number of features (None if it is left open).
KERNELS = [
    ("(x·z + 1)^3", 2, "", 10),
    ("(x·z)^3 + 49*(x·z + 4)^2 + 64*(x·z)", 2, "", 10),
    ("K(x, z) = (x^T z)^2", 3, "", 6),
    ("(x·z + c)^2", "d", "c > 0", "binomial(d + 2, 2)"),
    ("(x·z + 1)^d", 2, "", None),
    ("exp(-||x - z||^2)", "d", "", "inf"),
    ("exp(-|x - z|^2/(2*sigma^2))", 2, "", "inf"),
    ("exp(-norm(x - z, 1))", 3, "", "inf"),
    ("laplace", 1, "", "inf"),
    ("1/sqrt(1 + ||x - z||^2)", 2, "", "inf"),
    ("min(x, z)", 1, "x >= 0 and z >= 0", "inf"),
    ("min(x, z)/max(x, z)", None, "x > 0", "inf"),
    ("1/(x + z)", None, "x > 0", "inf"),
    ("1/(1 - x*z)", 1, "-1 < x < 1", "inf"),
    ("1[x == z]", 2, "", "inf"),
    ("sum(min(x_i, z_i), i, 1, d)", None, "x >= 0", None),
    ("prod(1 + x_i*z_i, i, 1, 3)", None, "", 8),
    ("C(x·z, k)", None, "x in {0,1}^n", None),
    ("2^(x·z)", 3, "x in {0,1}^3", 8),
    ("(x·z + 1)^3", 2, "x in {0,1}^2", 4),
    ("cos(x - z)", None, "", 2),
    ("exp(-2*sin(x - z)^2)", 1, "", None),
    ("x·z/(||x||*||z||)", 2, "", 2),
    ("(x·z)^2 + x·z - x1*z1", 2, "", 4),
    ("sqrt(x*z)", 1, "x >= 0", 1),
    ("sum(2*x_i*z_i/(x_i + z_i), i, 1, d)", None, "x > 0", None),
    ("0", 1, "", 0),
]
NOT_KERNELS = [
    ("(x·z - 1)^2", 2, ""),
    ("(x·z + c)^2", "d", ""),
    ("(x·z + 1)^p", 2, "p > 0"),
    ("(x·z)^2 - 0.001*x·z", 2, ""),
    ("min(x, z)", 1, ""),
    ("max(x, z)", 1, "x >= 0"),
    ("1/(1 - x*z)", 1, ""),
    ("cos(x + z)", 1, ""),
    ("x - z", 1, ""),
    ("x1*z1 - x2*z2", None, ""),
    ("exp(-||x - z||^3)", 1, ""),
    ("ln(1 + x·z)", 2, "x >= 0"),
    ("C(x·z, 2)", 3, "x >= 0"),
]


@pytest.mark.parametrize(("formula", "dim", "where", "features"), KERNELS)
def test_kernels(formula, dim, where, features):
    found = kernel(formula, dim=dim, where=where or None, timeout=600)
    assert (found.valid, found.counterexample) == (True, None)
    assert found.features == features or features is None
    JUDGES[type(claim := found.proof.conclusion)](claim, Random(0))
    assert "It is a kernel" in repr(found)


@pytest.mark.parametrize(("formula", "dim", "where"), NOT_KERNELS)
def test_counterexamples(formula, dim, where):
    found = kernel(formula, dim=dim, where=where or None, timeout=600)
    assert (found.valid, found.features, found.status) == (False, None, 0)
    gram, c = (np.array(found.counterexample[key]) for key in ("gram", "weights"))
    assert c @ gram @ c < 0 if len(c) else gram[0, 1] != gram[1, 0]
    assert "It is not" in repr(found)


@pytest.mark.parametrize(("dim", "degree"), [(1, 4), (2, 3), (3, 2)])
def test_the_feature_map_gives_scikit_learns_kernel(dim, degree):
    found = kernel(f"(x·z/2 + 3)^{degree}", dim=dim)
    X = np.random.default_rng(0).normal(size=(5, dim))
    at = {"x": X[:, 0]} | {f"x{i + 1}": X[:, i] for i in range(dim)}
    mapped = np.array([evaluate(expand(parse_term(f)), at) + 0 * X[:, 0] for f in found.map]).T
    assert mapped.shape[1] == found.features == comb(dim + degree, degree)
    assert mapped @ mapped.T == pytest.approx(polynomial_kernel(X, None, degree, 0.5, 3))


@pytest.mark.parametrize("seed", range(12))
def test_a_polynomial_is_a_kernel_just_if_its_coefficients_are_semidefinite(seed):
    rng = np.random.default_rng(seed)
    root = rng.integers(-2, 3, (3, 1 + seed % 3))
    table = root @ root.T - np.diag(rng.integers(0, 2, 3)) * (seed % 2)
    x, z = ("1", "x1", "x1*x2"), ("1", "z1", "z1*z2")
    formula = " + ".join(f"({c})*{x[i]}*{z[j]}" for (i, j), c in np.ndenumerate(table))
    found, is_valid = kernel(formula, dim=2), np.linalg.eigvalsh(table)[0] > -1e-9
    assert (found.valid, found.features) == (
        is_valid,
        np.linalg.matrix_rank(table) if is_valid else None,
    )


def test_what_a_student_is_told():
    assert "takes 4 multiplications" in repr(kernel("(x·z + 1)^3", dim=2))
    assert "It is a kernel if c ≥ 0." in repr(kernel("(x·z + c)^2"))
    assert kernel("laplace", dim=2).assumes == ["Schoenberg's theorem"]


def test_a_kernel_that_no_rule_covers_is_undecided(monkeypatch):
    monkeypatch.setattr(deciding, "MOST_TRIES", 3)
    found = kernel("min(x, z) - x*z", where="0 <= x <= 1", timeout=600)
    assert (found.valid, found.status) == (None, 3)


@pytest.mark.parametrize(
    ("rule", "features", "w", "b"),
    [
        ("17*x1^4 - 16*x2^3 <= r", ["x1^4", "x2^3"], ["-17", "16"], "r"),
        (
            "p*(x - a)^2 + y^2 < 1",
            ["x^2", "y^2", "x"],
            ["-p", "-1", "2*a*p"],
            "1 - a^2*p",
        ),
        ("sin(x + a) > 0", ["cos(x)", "sin(x)"], ["sin(a)", "cos(a)"], "0"),
    ],
)
def test_the_features_in_which_a_class_is_linear(rule, features, w, b):
    found = kernel(rule)
    assert (found.map, found.w, found.b) == (features, w, b)


@pytest.mark.parametrize("words", ["(x·z+1)^3 dim=2", "gaussian", "x·z-1", "disc", "cos(x-z)"])
def test_certificates_are_checked_again(cli, words, tmp_path):
    assert cli("kernel", *words.split(), "--save", path := tmp_path / "kernel.json").status == 0
    assert workbench.verify(path).valid


def test_a_certificate_cannot_claim_fewer_features(tmp_path):
    kernel("(x·z + 1)^3", dim=2).save_certificate(path := tmp_path / "kernel.json")
    path.write_text(path.read_text().replace('"features": 10', '"features": 9'))
    assert workbench.verify(path).valid is False


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("(u·v + 1)^2", {}, "written in x and z"),
        ("gauss", {}, "kernels with names"),
        ("(a·x)*(a·z)", {"dim": 2}, "Only x and z may be vectors"),
        ("x3*z3", {"dim": 2}, "no coordinate 3"),
        ("min(x, z)", {"dim": 2}, "x is a vector"),
        ("x·z", {"dim": 0}, "dim=0"),
        ("x·z", {"c": 1}, "no parameter c"),
        ("x·z", {"dim": 2, "where": "x in {0,1}^3"}, "does not match"),
        ("x*z", {"dim": 1, "where": "x <= z"}, "ties x to z"),
        ("x*z", {"dim": 1, "where": "x > 0 and z < 0"}, "different things"),
        ("-x*z", {"dim": 1, "where": "x > 1 and x < 0"}, "No values meet"),
        ("ln(-1 - x^2*z^2)", {}, "no value at any point"),
        ("rectangle", {}, "one inequality"),
        ("sqrt((x - a)^2 + y^2) <= r", {}, "does not multiply out"),
    ],
)
def test_bad_input_is_named(formula, options, message):
    with pytest.raises(InputError, match=message):
        kernel(formula, **options)


def random_function(rng, depth, dim):
    leaves = ["x·z", "x·z", "norm(x - z)^2", "norm(x - z)", "x1*z1", "x1*z2", "norm(x)*norm(z)"]
    if dim == 1:
        leaves = ["x*z", "abs(x - z)", "min(x, z)", "max(x, z)", "x + z", "cos(x - z)", "(x - z)^2"]
    if not depth:
        return rng.choice([*leaves, "1", "2", "1/2"])
    shapes = (
        "A + B",
        "A * B",
        "A - B",
        "A^2",
        "exp(A)",
        "exp(-A)",
        "1/(1 + A)",
        "1/(2 - A)",
        "sqrt(A)",
    )
    parts = (f"({random_function(rng, rng.randrange(depth), dim)})" for _ in "AB")
    return rng.choice(shapes).replace("A", next(parts)).replace("B", next(parts))


@pytest.mark.long
@pytest.mark.parametrize("seed", range(100))
def test_random_functions_are_never_proved_falsely(seed):
    rng, dim = Random(seed), 1 + seed % 2
    formula, where = random_function(rng, 2, dim), rng.choice([None, "x > 0", "0 < x and x < 1"])
    if dim == 2 and where == "0 < x and x < 1":
        where = "x in [0, 1]^2"
    try:
        found = kernel(formula, dim=dim, where=where, timeout=20)
    except InputError as error:
        assert "no value" in str(error)
        return
    assert repr(found) and found.to_json()
    if found.valid:
        JUDGES[type(claim := found.proof.conclusion)](claim, rng)


def test_a_letter_that_was_given_a_value_does_not_become_the_dimension():
    assert kernel("(x·z + 1)^d", d=3).features == "binomial(n + 3, 3)"


@pytest.mark.parametrize(
    ("formula", "counts"),
    [("(x·z + 1)^2", ["6 positive", "4 zero"]), ("(x·z - 1)^2", ["1 positive", "1 negative"])],
)
def test_the_figure_counts_the_eigenvalues_of_each_sign(formula, counts):
    _, axes = kernel(formula, dim=2).plot(ax=Figure().subplots(1, 2))
    assert axes.get_legend_handles_labels()[1] == counts


@pytest.mark.parametrize(
    "typed",
    [
        "(x·y + 1)^2",
        "(x^T x' + 1)^2",
        "k(u, v) = (<u, v> + 1)^2",
        r"K(\mathbf{x}, \mathbf{y}) = (\mathbf{x}^T \mathbf{y} + 1)^2",
    ],
)
def test_other_letters_for_the_inputs(typed):
    assert read_kernel(typed, {}) == read_kernel("(x·z + 1)^2", {})


@pytest.mark.parametrize(
    "typed",
    ["(x'*z + 1)^2", "x'*y", "K(x, x) = x*x", "K(x, y) = x*y + z", "K(x, z)*x·z", "x*z + cxz"],
)
def test_inputs_that_could_be_misread_are_refused(typed):
    with pytest.raises(InputError):
        kernel(typed)


@pytest.mark.parametrize(
    ("typed", "valid"),
    [
        ("f(x)*exp(K1(z, x))*f(z) + K2(g(x), g(z))^3", True),
        ("K(x, z) - f(x)*f(z)", False),
        ("f(x)*K(x, z)", False),
        ("exp(-K(x, z))", False),
    ],
)
def test_rules_for_any_kernels(typed, valid, tmp_path):
    found = kernel(typed)
    assert found.valid is valid
    JUDGES[type(claim := found.proof.conclusion)](claim, Random(0))
    found.save_certificate(tmp_path / "kernel.json")
    assert workbench.verify(tmp_path / "kernel.json").status == 0


@pytest.mark.parametrize("limit", [None, "== 2", "<= 2"])
@pytest.mark.parametrize("signs", [(0, 1), (-1, 0), (-1, 0, 1)])
def test_the_kernel_of_a_class_counts_its_hypotheses(signs, limit):
    where = f"x in {{0,1}}^n and all(s_i in {set(signs)}, i, 1, n)"
    where += f" and sum(|s_i|, i, 1, n) {limit}" if limit else ""
    found = kernel("all(s_i*(2*x_i - 1) >= 0, i, 1, n)", where=where).decision
    term, space = found.space.at(found.term, {"n": parse_term("3")})
    sizes = {None: (0, 1, 2, 3), "== 2": (2,), "<= 2": (0, 1, 2)}[limit]
    rules = np.array([s for s in product(signs, repeat=3) if np.count_nonzero(s) in sizes])
    points = np.array(list(product((0, 1), repeat=3)))
    features = (rules * (2 * points[:, None] - 1) >= 0).all(axis=2).astype(int)
    gram = Gram(term, space, [tuple(parse_term(str(bit)) for bit in x) for x in points])
    assert float_gram(gram) == pytest.approx(features @ features.T)


@pytest.mark.parametrize("typed", ["(xz + 1)^2", "(xx' + 1)^2", "K(u, v) = (uv + 1)^2"])
def test_inputs_that_touch_are_a_product(typed):
    assert read_kernel(typed, {}) == read_kernel("(x*z + 1)^2", {})


def test_the_bias_does_not_take_a_letter_of_the_class():
    assert "β = c − b²" in str(kernel("w*x^2 + c >= b^2"))


def test_values_too_large_for_a_float_are_still_values():
    assert workbench.kernel("exp(800 + x*z)", dim=1).valid
