"""The jobs, run in this process."""

import base64
import csv
import io
import math
import re
import zipfile
import zlib
from fractions import Fraction
from itertools import combinations, product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.path import Path as Shape
from openpyxl import load_workbook

import workbench
from workbench.bounds.catalogue import CATALOGUE
from workbench.classes.reading import read_class
from workbench.deadline import Deadline
from workbench.document.formats import html_fragment
from workbench.experiments import catalogue as experiments
from workbench.notation.tree import Number
from workbench.web.jobs.board import View, region_path, view_of
from workbench.web.jobs.bounds import number_in, stops_of
from workbench.web.jobs.charts import is_logarithmic
from workbench.web.jobs.fields import LARGEST_FILE, Fields
from workbench.web.jobs.pairings import PAIRINGS
from workbench.web.jobs.table import JOBS
from workbench.web.worker import FAULT, perform

HAUSSLER = {"bound": "haussler", "for": "m", "values": {"H": "973", "eps": "0.1", "delta": "5%"}}
PROBLEM = {"kind": "derive", **HAUSSLER}
VIEW = [0, 0, 0.25]
POINTS = "-2, 0; 0, 2; 3, 1"


def job(name, fields, **more):
    """Its parts and its failure, merged."""
    merged = {}
    perform(
        name, fields | more, Deadline(120), lambda event: merged.update(event.get("part", event))
    )
    return merged


def shape_of(region):
    [ring] = region.split("Z")[:-1]
    numbers = list(map(float, ring[1:].split()))
    return Shape(list(zip(numbers[::2], numbers[1::2], strict=True)))


def packed(name, text):
    return {name: base64.b64encode(zlib.compress(text.encode())).decode()}


def unzipped(found):
    return zipfile.ZipFile(io.BytesIO(base64.b64decode(found["data"])))


def impossible(grid):
    return {tile["labels"] for tile in grid["tiles"] if tile["status"] == "impossible"}


def inseparable(points):
    """By brute force: in general position, some separator passes through two of the points."""

    def side(p, q, r):
        return (q[0] - p[0]) * (r[1] - p[1]) > (q[1] - p[1]) * (r[0] - p[0])

    separable = {
        "".join(str(int({p: a, q: b}.get(r, side(p, q, r) != flip))) for r in points)
        for p, q in combinations(points, 2)
        for a, b, flip in product([False, True], repeat=3)
    }
    return set(map("".join, product("01", repeat=len(points)))) - separable


def test_the_grid_follows_a_drag_with_the_right_labellings_and_regions():
    fixed = [(-2.5, 2), (2, 3), (3, -2), (-2, -2.5)]
    for moved in [(0, 0.75), (0.25, 0.75), (2, 0.5), (4, 0.5), (-4.5, -4.25)]:
        points = [*fixed, moved]
        typed = "; ".join(f"{x}, {y}" for x, y in points)
        grid = job("labellings", {"class": "halfplane"}, points=typed, view=VIEW, moved="1")["grid"]
        assert impossible(grid) == inseparable(points)
        for tile in (tile for tile in grid["tiles"] if tile["status"] == "realised"):
            a, b, c = map(
                Fraction, re.findall(r"= (\S+?),?(?: |$)", tile["hypothesis"].replace("−", "-"))
            )
            exact = [a * Fraction(x) + b * Fraction(y) + c >= 0 for x, y in points]
            assert exact == [label == "1" for label in tile["labels"]]


@given(st.lists(st.tuples(st.floats(-1e8, 1e8), st.floats(-1e8, 1e8)), max_size=4))
def test_the_view_takes_in_every_point(places):
    assert view_of(places).holds(places)


def test_a_region_is_drawn_where_its_points_are():
    asked = {"class": "disc", "points": "100, 10; 130, 10; 110, 40", "labels": "101"}
    view = (board := job("board", asked))["view"]
    found = job("labellings", asked, view=list(view.values()))
    shape, unit = shape_of(found["chosen"]["region"]), 25 / view["step"]
    screen = [
        (500 + (x - view["x"]) * unit, 500 - (y - view["y"]) * unit) for x, y in board["places"]
    ]
    assert list(shape.contains_points(screen)) == [True, False, True]
    assert all(0 < value < 1000 for place in screen for value in place)


def test_an_impossible_labelling_names_the_points_that_rule_it_out():
    found = job("labellings", {"class": "interval"}, points="1; 2; 3; 4", labels="1010")
    assert found["chosen"]["conflict"] == (0, 1, 2)


def test_a_labelling_is_never_called_impossible_for_want_of_time():
    deadline, events = Deadline(), []
    deadline.cancel()
    perform("labellings", {"class": "disc", "points": "0,0; 7,1"}, deadline, events.append)
    grid = events[-1]["part"]["grid"]
    assert {tile["status"] for tile in grid["tiles"]} == {"undecided"} and not grid["settled"]


@pytest.mark.parametrize(
    ("cls", "where", "points"),
    [
        ("disc", "", ["0, 0", "1, 2"]),
        ("interval", "", ["-3", "0", "3"]),
        ("x >= a", "x >= 1", ["3", "1", "2"]),
        ("halfspace dim=3", "", ["0, 0, 0", "1, 0, 0", "0, 1, 0", "0, 0, 1"]),
    ],
)
def test_a_new_class_keeps_the_points_only_if_they_suit_it(cls, where, points):
    found = job("board", {"class": cls}, where=where, points="0,0; 1,2", adapt="1")
    assert (found["points"], found["areStandIns"]) == (points, cls != "disc")


@pytest.mark.parametrize("point", ["1,2e", "ln(2), 1", "e, 0", "sqrt(-1), 0", "1/0, 1", "1e99, 1"])
@pytest.mark.parametrize("measure", ["labellings", "margin", "rademacher"])
def test_an_odd_point_gets_an_answer_or_a_message(measure, point):
    asked = {"class": "halfplane", "measure": measure, "labels": "10", "view": VIEW}
    for name in "board", measure:
        assert job(name, asked, points=f"0, 0; {point}").get("error") != FAULT


def test_a_region_with_too_many_bands_is_not_drawn():
    sine = read_class("sine")
    slow, quick = ({"w": Number(Fraction(w))} for w in (2, 590))
    assert region_path(sine, slow, View(), 44).count("Z") == 4  # sin(2x) > 0 from -5.3 to 5.3
    assert region_path(sine, quick, View(), 44) is None


def test_the_margin_is_drawn_where_it_lies():
    found = job("margin", {"measure": "margin"}, points=POINTS, labels="100", view=VIEW)
    assert "√2" in found["verdict"] and found["drawn"]["ringed"] == [0, 1]
    # The separator is x + y = 0, and the edges pass through the support vectors.
    edges = [list(map(float, each.split())) for each in found["drawn"]["edges"].split("M")[1:]]
    sums = [{round((x - y) / 100, 1) for x, y in zip(e[::2], e[1::2], strict=True)} for e in edges]
    assert sums == [{2}, {-2}]
    inside = shape_of(found["drawn"]["region"]).contains_points([(490, 510), (510, 490)])
    assert list(inside) == [True, False]


def test_the_best_fits_of_all_tosses_average_to_the_complexity():
    asked = {"measure": "rademacher", "class": "threshold", "points": "1; 2; 3"}
    tosses = [job("rademacher", asked, labels="".join(signs)) for signs in product("01", repeat=3)]
    mean = Fraction(sum(3 - 2 * len(each["drawn"]["conflict"]) for each in tosses), 24)
    assert mean == Fraction(2, 3) and "2/3" in tosses[0]["verdict"]


def test_the_learner_makes_no_more_mistakes_than_the_dimension():
    asked, moves = {"class": "x >= a", "where": "x in 1..7 and a in 1..8", "side": "adversary"}, []
    while choices := (found := job("game", asked, moves=moves))["choices"]:
        middle = choices[len(choices) // 2]
        moves.append(f"{middle['typed']}:{int(not middle['prediction'])}")
    assert (len(moves), found["counts"], len(found["left"])) == (3, [8, 4, 2, 1], 1)


def test_a_counterexample_is_drawn_within_the_facts():
    sides, gap = job("proof", {"statement": "ln(1 - x) >= -2*x", "where": "0 < x < 1"})["panels"]
    left, right = sides["curves"]
    assert all(0 < x < 1 for x in left["x"]) and gap["mark"]["y"] < 0
    assert left["y"] == pytest.approx([math.log(1 - x) for x in left["x"]])
    assert right["y"] == pytest.approx([-2 * x for x in right["x"]])
    [joint] = job("proof", {"statement": "E(X*Y) = E(X)*E(Y)", "random": "X; Y"})["panels"]
    ones, xs, ys, xys = (
        sum(m["chance"] * m["x"] ** i * m["y"] ** j for m in joint["masses"])
        for j, i in product((0, 1), repeat=2)
    )
    assert ones == pytest.approx(1) and xys != pytest.approx(xs * ys)


def test_a_line_that_was_confirmed_is_judged_afresh_when_its_assumption_goes():
    above = [f"{first}\nln(1 + x) >= x - x^2/2" for first in ("assume x >= 0", "")]
    assert [job("proof", {"proof": each})["lines"] for each in above] == [[[2, True]], [[2, False]]]
    below = [f"random X\nP(X >= 2) <= E(X)/2\n{more}" for more in ("assume X >= 0", "")]
    assert [job("proof", {"proof": each})["lines"] for each in below] == [[[2, True]], [[2, False]]]


def test_a_message_names_the_pages_fields():
    found = job("board", {"class": "x >= a", "where": "q > 1", "points": "1"})
    assert found["error"].startswith("“Where” q > 1 mentions q")


def test_no_job_opens_a_file_that_a_request_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "rules.csv": "p,q\n0,1\n1,1\n1,0\n",
        "own.toml": '[[problem]]\nkind = "vc"\nclass = "threshold"\n',
        "proof.txt": "x^2 >= 0\n",
        "dot.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
    }
    for name, text in files.items():
        Path(name).write_text(text)
    assert workbench.count("rules.csv").value == 3 and workbench.prove("proof.txt").proved

    def own(spec):
        return {"sheet": "own", "spec": f"format = 2\n[[problem]]\n{spec}"}

    for folder in "", f"{tmp_path}/":
        table = {"class": f"{folder}rules.csv", "points": "1", "measure": "vc"}
        asked = [(name, table) for name in ("board", "labellings", "report", "dimension", "claim")]
        asked += [("game", table), ("supply", HAUSSLER | table), ("rademacher", table)]
        asked += [
            ("proof", {"statement": f"{folder}proof.txt"}),
            ("preview", {"problems": [{"kind": "count", "class": table["class"]}]}),
            ("preview", own(f'include = "{folder}own.toml"')),
            ("preview", own(f'kind = "vc"\nclass = "x > a"\nhint = "![A dot]({folder}dot.svg)"')),
        ]
        for name, fields in asked:
            assert "the page opens none" in job(name, fields)["error"], name
    assert "error" in job("proof", {"proof": "proof.txt"})
    assert "no built-in sheet" in job("preview", {"sheet": str(tmp_path / "own.toml")})["error"]
    saved = job("download", {"problems": [PROBLEM], "title": "../../x", "format": "html"})
    assert saved["name"] == "x.html" and {path.name for path in tmp_path.iterdir()} == set(files)
    opened = packed("own.toml", files["own.toml"].replace("threshold", "interval"))
    assert "interval" in job("preview", own('include = "own.toml"'), attached=opened)["html"]


def test_a_file_that_swells_past_the_limit_is_refused():
    found = job("marks", {"sheet": "pac"}, responses=packed("big.csv", "0" * (LARGEST_FILE + 1)))
    assert "larger than the page takes" in found["error"]


def test_the_documents_are_those_of_the_public_functions():
    derived = workbench.derive("haussler", **HAUSSLER["values"])
    assert job("derivation", HAUSSLER)["html"] == html_fragment(derived.document())


def test_a_class_and_conditions_give_the_document_of_the_public_function():
    cls = {"class": "a <= u <= b", "inputs": "u"}
    given = job("supply", cls, bound="vc-blumer", where="a == 0 and eps < 1/2")
    assert (given["supplied"], given["classWhere"]) == ({"d": "1"}, "(a == 0)")
    values = {"eps": "0.1", "delta": "5%"}
    asked = given | {"bound": "vc-blumer", "for": "m", "values": values}
    derived = workbench.derive(
        "vc-blumer", class_=cls["class"], inputs="u", where=["a == 0", "eps < 1/2"], **values
    )
    assert job("derivation", asked)["html"] == html_fragment(derived.document())
    assert [each["name"] for each in job("symbols", asked)["symbols"]] == ["m", "delta", "eps"]
    assert "is false at" in job("answer", asked, values=values | {"eps": "0.6"})["error"]


def test_the_curve_passes_through_the_answer():
    for H, m in (973, 99), (3**10, 140):
        found = job("answer", HAUSSLER, values=HAUSSLER["values"] | {"H": str(H)}, along="eps")
        [curve], mark = found["chart"]["curves"], found["chart"]["mark"]
        assert found["answer"]["headline"] == f"m ≥ {m}" and (mark["x"], mark["y"]) == (0.1, m)
        assert curve["y"] == [math.ceil(math.log(H / 0.05) / eps) for eps in curve["x"]]


def test_one_zero_leaves_an_axis_logarithmic():
    assert is_logarithmic([0, 1, None, 100])
    assert not is_logarithmic([-1, 1, 100]) and not is_logarithmic([0, 1, 2])


def test_a_slider_keeps_to_the_range_in_which_the_bound_holds():
    asked = {"bound": "vc-vapnik", "for": "eps", "values": {"d": "500", "m": "900", "delta": "5%"}}
    stops = job("answer", asked, centres=asked["values"] | {"d": "5000"})["stops"]
    assert (stops["d"][0], stops["d"][-1], stops["m"][0]) == ("1", "900", "500")


def test_a_value_left_empty_gives_a_formula_and_no_curve():
    found = job("answer", HAUSSLER, values={"H": " ", "eps": "0.1", "delta": "0.05"}, along="eps")
    assert "ln|H|" in found["answer"]["headline"].replace(" ", "") and found["chart"] is None


@pytest.mark.parametrize("name", CATALOGUE)
def test_every_bound_opens_at_its_example_with_sliders_that_hold_it(name):
    form, entry = job("symbols", {"bound": name}), CATALOGUE[name]
    given = {each["name"]: each for each in form["symbols"] if each["name"] != form["unknown"]}
    assert {symbol: each["value"] for symbol, each in given.items()} == entry.example
    for symbol, stops in stops_of(Fields({"bound": name, "values": dict(entry.example)})).items():
        assert stops == sorted(set(stops)) and 9 <= len(stops) <= 250
        assert number_in(entry.example[symbol]) in stops


@pytest.mark.parametrize(
    ("changes", "field", "message"),
    [
        ({"where": "eps <"}, "bound-where", "missing"),
        ({"bound": "hausler"}, "bound", "Did you mean haussler?"),
        ({"values": {"H": "973", "eps": "1.5", "delta": "5%"}}, "value-eps", "eps=1.5 must lie"),
        ({"values": {"H": "1,000", "eps": "0.1", "delta": "5%"}}, "value-H", "1,000"),
        (
            {"bound": "vc-vapnik", "for": "eps", "values": {"d": "9", "m": "3", "delta": "5%"}},
            "values",
            "valid only when",
        ),
    ],
)
def test_an_error_names_its_field(changes, field, message):
    found = job("answer", HAUSSLER | changes)
    assert found["field"] == field and message in found["error"]


def test_a_step_is_kept_unless_it_is_wrong():
    logs = "ln(H) - eps*m <= ln(delta)"
    assert job("step", HAUSSLER, line=logs)["isKept"]
    assert not job("step", HAUSSLER, lines=[logs], line="m <= ln(H/delta)/eps")["isKept"]
    assert "Wrong" not in job("working", HAUSSLER, lines=[logs, "m >= 99"])["html"]
    harder = HAUSSLER | {"values": HAUSSLER["values"] | {"eps": "0.01"}}
    assert "Wrong" in job("working", harder, lines=[logs, "m >= 99"])["html"]


@pytest.mark.parametrize("name", PAIRINGS)
def test_a_paired_experiment_leaves_out_none_of_the_bounds_symbols(name):
    paired, entry = PAIRINGS[name], CATALOGUE[name]
    settings = {setting.name for setting in experiments.find(paired.experiment)[1].settings}
    in_words = re.findall(r"\{(\w+)\}", " ".join(paired.words))
    taken = {*paired.settings, *in_words, paired.measured, paired.predicted} - {""}
    assert set(paired.settings) <= settings and taken == {*entry.example, entry.usual}


def test_the_experiment_is_that_of_simulate_even_for_a_typed_bound():
    [panel] = job("experiment", HAUSSLER, bound="|H| exp(−ε m) ≤ δ")["panels"]
    series = workbench.simulate("haussler", H=973, eps=0.1, delta=0.05).to_json()["series"]
    drawn = {each["label"]: each["y"] for each in series if each["role"] != "level"}
    assert {curve["label"]: curve["y"] for curve in panel["curves"]} == drawn
    assert "bound" in drawn and len(drawn) > 1


def test_the_experiment_runs_on_the_class_that_supplied_the_size():
    cls = {"class": "monotone-conjunctions n=3"}
    asked = job("supply", cls, bound="haussler") | {"values": {"eps": "0.3", "delta": "0.2"}}
    found = job("experiment", HAUSSLER | asked, hypotheses=cls)
    assert found["isConsistent"] and cls["class"] in found["html"]


def test_an_experiment_judges_the_bound_on_screen_at_its_own_values():
    exact = job("experiment", HAUSSLER, bound="haussler-exact")
    assert exact["claim"].startswith("With 94 examples")  # 973 * 0.9^94 < 0.05, and haussler has 99
    boosting = job("experiment", {"bound": "adaboost"}, values={"gamma": "0.2", "eps": "0.05"})
    assert boosting["isConsistent"]
    assert "0.2, the training error after 38 rounds is at most 0.05" in boosting["claim"]


@pytest.mark.parametrize(
    ("bound", "cls"), [("vc-uniform", "interval"), ("hoeffding", "conjunctions n=10")]
)
def test_a_bound_on_the_gap_is_tested_on_a_class_too_large_to_list(bound, cls):
    values = {"eps": "0.3", "delta": "0.3"}
    asked = job("supply", {"class": cls}, bound=bound) | {"for": "m", "values": values}
    found = job("experiment", asked, bound=bound, hypotheses={"class": cls})
    needed = workbench.solve(bound, class_=cls, **values).value
    assert found["isConsistent"] and found["claim"].startswith(f"With {needed:,} examples")
    assert f"{bound}, by experiment" in found["html"] and "picked at random" in found["html"]


def test_several_files_come_as_one_archive():
    fields = {"problems": [PROBLEM], "title": "Week 3", "format": "html", "solutions": "key"}
    found = job("download", fields)
    archive = unzipped(found)
    assert found["name"] == "week-3.zip"
    assert archive.namelist() == ["week-3.html", "week-3-key.html"]


@pytest.mark.parametrize(
    "problem", [PROBLEM, {"kind": "shatter", "class": "x >= a", "where": "x > 0", "points": "1; 2"}]
)
def test_added_problems_have_variants_and_no_solutions_means_no_answers(problem):
    fields = {"problems": [problem], "format": "md", "solutions": "none", "variants": "3"}
    archive = unzipped(job("download", fields))
    names = [name for name in archive.namelist() if not name.endswith(".png")]
    assert names == [f"sheet-0{n}.md" for n in (1, 2, 3)]


def test_a_spec_that_asks_for_no_solutions_gets_no_answers_file_either():
    spec = 'title = "Exam"\nsolutions = "none"\n[[problem]]\nkind = "elimination"'
    fields = {"sheet": "own", "spec": spec, "format": "md", "variants": "2"}
    assert unzipped(job("download", fields)).namelist() == ["exam-01.md", "exam-02.md"]
    assert "exam-answers.csv" in unzipped(job("download", fields, solutions="key")).namelist()


def test_the_papers_that_the_page_sets_are_marked_by_it():
    sheet = {"problems": [PROBLEM], "variants": "2", "seed": "7"}
    key = unzipped(job("download", sheet, format="md", solutions="key")).read("sheet-answers.csv")
    first, second = csv.DictReader(io.StringIO(key.decode("utf-8-sig")))
    table = f"student,code,1\ns001,{first['code']},{first['answer']}\ns002,{second['code']},1\n"
    for more in {}, {"key": packed("k.csv", key.decode()), "seed": "0"}:
        asked = sheet | more | {"responses": packed("answers.csv", table), "wanted": "output"}
        book = load_workbook(io.BytesIO(base64.b64decode(job("marks-download", asked)["data"])))
        header, *rows = book.active.values
        assert [row[header.index("total")] for row in rows] == [1, 0]


FIELDS = """class where inputs points labels view adapt bound for values along centres lines line
    sheet problems title seed format variants supplied notes measure claim construction m moves side
    proof statement random kernel spec attached responses wanted shelf"""
ODD = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=6),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=4,
)


@given(
    st.sampled_from(sorted(set(JOBS) - {"dimension", "experiment", "report"})),
    st.dictionaries(st.sampled_from(FIELDS.split()), ODD, min_size=1, max_size=4),
)
def test_an_odd_request_gets_an_answer_or_a_refusal(name, odd):
    found = job(name, HAUSSLER | {"class": "threshold", "points": "1"} | odd)
    assert found and found.get("error") != FAULT
