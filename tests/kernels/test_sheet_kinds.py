"""The sheet problems on kernels and margins, against scikit-learn."""

import ast
import re

import numpy as np
import pytest
from sklearn.svm import SVC

import workbench
from workbench.deadline import Deadline
from workbench.sheets.engines import Engines
from workbench.sheets.spec import check_spec
from workbench.sheets.variants import draw_papers


def answers(folder, **problem):
    found = workbench.sheet({"problem": [problem]}, folder / "sheet.ipynb").answers
    return {row["quantity"]: row["answer"] for row in found}


def test_kernel_problems(tmp_path):
    shifted = {"kind": "kernel", "formula": "(x·z + {c})^3"}
    assert answers(tmp_path, **shifted, values={"c": -1, "dim": 2}) == {"A kernel": "no"}
    assert answers(tmp_path, **shifted, values={"c": 2, "dim": 2}, features=True) == {
        "Features": "10"
    }
    with pytest.raises(workbench.InputError, match="not a kernel"):
        answers(tmp_path, **shifted, values={"c": -1, "dim": 2}, features=True)


def test_a_part_takes_shared_values_however_its_kernel_is_spelt(tmp_path):
    part = {"kind": "kernel", "formula": "K(u, v) = (u·v + c)^2"}
    shared = {"text": "Consider this.", "values": {"c": -1, "dim": 2}}
    assert answers(tmp_path, **shared, part=[part]) == {"A kernel": "no"}


def test_margin_problems_with_their_own_examples(tmp_path):
    xor = {"kind": "margin", "examples": "1,1,0; -1,-1,0; 1,-1,1; -1,1,1"}
    assert answers(tmp_path, **xor) == {"Separable": "no"}
    assert answers(tmp_path, **xor, kernel="quadratic")["Margin"] == "1.41421"


def test_random_margin_problems():
    spec = check_spec({"problem": [{"kind": "margin"}]}, "quiz.toml")
    for [question] in draw_papers(spec, 4, 0, Engines(Deadline())).questions:
        X, y = ast.literal_eval(re.sub(r"Fraction\((-?\d+), 1\)", r"\1", question.posed.data))
        key = {answer.quantity: float(answer.text) for answer in question.posed.answers}
        svm = SVC(kernel="linear", C=1e6, tol=1e-9).fit(X, y)
        wanted = [1 / np.linalg.norm(svm.coef_), *svm.coef_[0], *svm.intercept_]
        assert list(key.values())[:4] == pytest.approx(wanted, abs=1e-4)
