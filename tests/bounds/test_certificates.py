"""The rules confirm what `solve` finds, and `verify` rejects any change to what it saves."""

import json
import shlex
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import pytest

from workbench import solve, verify
from workbench.bounds.catalogue import CATALOGUE
from workbench.bounds.search import region_of
from workbench.bounds.solution import solve_bound


@pytest.mark.parametrize(
    ("line", "holds"),
    [
        ("haussler H=973 eps=0.1 delta=0.05", ["m ≥ 99"]),
        ("haussler-exact H=2^(2^40) eps=0.1 delta=0.05", ["m ≥ 7233481917116"]),
        ("hoeffding m=1000 eps=0.01", ["δ ≥ 1.63747"]),
        ("vc-vapnik d=3 eps=0.1 delta=0.05", ["m ≥ 3021"]),
        ("halving H=2^29", ["0 ≤ k ≤ 29"]),
        ("'2^m >= m^10'", ["m = 1", "m ≥ 59"]),
        ("'m + 1 <= m/2'", []),
        ("'2*m = 7'", ["m = 3.5"]),
        ("vc-vapnik --for m", None),
        ("perceptron --for k", None),
    ],
)
def test_a_saved_answer_is_valid(cli, tmp_path, line, holds):
    assert cli("solve", *shlex.split(line), "--save", tmp_path / "a.json").status == 0
    [checked] = verify(tmp_path / "a.json").to_json()["certificates"]
    assert checked["valid"] and checked.get("holds") == holds


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\\u2265 99", "\\u2265 98"),
        ('"973"]', '"800"]'),
        ('["Comparison", ">=", ["m"]', '["Comparison", "<=", ["m"]'),
        ('["Comparison", ">", ["eps"], "0"], ', ""),
    ],
)
def test_a_changed_certificate_is_rejected(tmp_path, old, new):
    text = solve("haussler", H=973, eps=0.1, delta=0.05).certificate().decode()
    assert old in text and json.loads(text)["version"] == 2
    (tmp_path / "a.json").write_text(text.replace(old, new))
    assert verify(tmp_path / "a.json").valid is False


def test_an_undecided_answer_writes_nothing(cli, tmp_path):
    run = cli("solve", "m + sqrt(m) + ln(m) >= a", "--for", "m", "--save", tmp_path / "a.json")
    assert run.status == 2 and not (tmp_path / "a.json").exists()


@pytest.mark.parametrize("name", CATALOGUE)
def test_each_bound_is_checked_without_being_saved(name):
    entry = CATALOGUE[name]
    usual = solve_bound(name, entry.example, entry.usual)
    values = {**entry.example, entry.usual: usual.value.rounded(3)}
    for symbol in values:
        others = {other: value for other, value in values.items() if other != symbol}
        assert solve_bound(name, others, symbol).checked, symbol


@pytest.mark.parametrize(
    "line",
    [
        "haussler H=10 m=10^6 eps=0.1",
        "vc-uniform d=1 m=100 eps=0.1",
        "'2*m = 7'",
        "'2^(2^m) >= m^5'",
        "hoeffding --for eps",
    ],
)
def test_unusual_answers_are_checked_too(line):
    words = shlex.split(line.replace("--for eps", ""))
    result = solve(*words, for_="eps" if "--for" in line else None)
    assert result.to_json()["checked"] and "separate check" not in str(result)


def test_an_answer_that_no_rule_confirms_says_so():
    result = solve("ln(x) <= x/e")
    assert result.relation == "always" and not result.to_json()["checked"]
    assert "separate check" in " ".join(str(result).split())


@pytest.mark.parametrize("shift", [-1, 1])
@pytest.mark.parametrize(
    "words",
    [
        ("haussler", "H=973", "eps=0.1", "delta=0.05"),
        ("vc-vapnik", "d=3", "eps=0.1", "delta=0.05"),
        ("x + ln(x) >= 30",),
    ],
)
def test_a_faulty_search_gives_no_answer(monkeypatch, words, shift):
    def shifted(*question):
        region, found = region_of(*question)
        last = region.pieces[-1]
        low = replace(last.low, number=last.low.number + shift)
        return replace(region, pieces=(*region.pieces[:-1], replace(last, low=low))), found

    assert solve(*words).value
    monkeypatch.setattr("workbench.bounds.solution.region_of", shifted)
    result = solve(*words)
    assert (result.relation, result.value, result.to_json()["undecided"]) == (None, None, True)


@pytest.mark.parametrize(
    ("claim", "inside"),
    [("(3 - x)^x*max(x, x) < x", 2.5), ("(3 - x)^x < 1", 2.5), ("sqrt(floor(x) - x) < ln(x)", 2)],
)
def test_looking_closer_at_a_point_loses_no_piece_beside_it(claim, inside):
    region = solve_bound(claim, {}, "x").region
    pieces, gaps = ([p.as_domain(False) for p in kind] for kind in (region.pieces, region.gaps))
    assert any(piece.contains(Fraction(inside)) for piece in pieces)
    for one, other in combinations([*pieces[:20], *gaps[:20]], 2):
        assert one.within(other).is_empty
