"""A question holds all that its answer rests on, and does not give the answer away."""

import math
import re
from xml.etree import ElementTree

import pytest

import workbench
from workbench.deadline import Deadline
from workbench.document.model import Document
from workbench.document.terminal import to_plain_text
from workbench.errors import InputError
from workbench.sheets import papers as layout
from workbench.sheets.platforms import moodle
from workbench.sheets.platforms.tasks import pools
from workbench.sheets.spec import Front

PAC = {"eps": 0.1, "delta": 0.05}
EXPERTS = {"n": 64, "k": 10}
INTERVALS = {"class": "a <= x <= b", "where": "a in 1..6 and b in 1..6 and x in 1..6"}
NARROWED = {"class": "x >= a", "where": ["a >= 1", "eps < 0.5"]}
TESTED = {"m": 600, "errors": 18, "delta": 0.05}


def text_of(blocks):
    return " ".join(to_plain_text(Document("", tuple(blocks))).split())


def table_sheet(folder, kind, hypotheses, points):
    rows = [[f"h{h}", *(str(h >> i & 1) for i in range(points))] for h in range(hypotheses)]
    header = ["name", *(str(10 + i) for i in range(points))]
    (folder / "t.csv").write_text("\n".join(map(",".join, [header, *rows])))
    spec = {"problem": [{"kind": kind, "class": str(folder / "t.csv")}]}
    workbench.sheet(spec, folder / "q.md", solutions="none")
    return (folder / "q.md").read_text(), rows


@pytest.mark.parametrize("kind", ["vc", "count", "halving"])
def test_a_class_from_a_table_is_printed(tmp_path, kind):
    paper, rows = table_sheet(tmp_path, kind, 13, 4)
    assert all(f"| {' | '.join(row)} |" in paper for row in rows)


def test_a_wide_table_is_turned_and_a_large_one_refused(tmp_path):
    assert "| $11$ | 0 | 0 | 1 |" in table_sheet(tmp_path, "count", 3, 13)[0]
    with pytest.raises(InputError, match="too large to print"):
        table_sheet(tmp_path, "count", 13, 13)


@pytest.mark.parametrize(
    ("problem", "fact"),
    [
        ({"kind": "adaboost", "values": {"rounds": 3}}, "3 rounds"),
        ({"kind": "decision-list", "values": {"k": 2}}, "at most 2 literals, or is the empty test"),
        (
            {"kind": "majority-vote", "values": {"voters": 4, "p": 0.2}},
            "independently. A fair coin",
        ),
        ({"kind": "solve", "bound": "y <= 3 - a", "values": {"a": 5}}, "Here y > 0."),
        ({"kind": "solve", "bound": "2k <= 7"}, "k ≥ 0 is a whole number"),
        ({"kind": "compare", "bounds": ["y <= 3", "2y <= 3"]}, "Here y > 0."),
        ({"kind": "find-the-slip", "bound": "a*x <= 3", "for": "x"}, "a > 0 and x > 0"),
        (
            {"kind": "solve", "bound": "majority-vote", "values": {"voters": 5, "p": 0.3}},
            "X is the number of wrong votes",
        ),
        ({"kind": "solve", "bound": "haussler", "class": "k-dnf n=4 k=2", "values": PAC}, "4,170"),
        ({"kind": "solve", "bound": "haussler", "values": PAC, **INTERVALS}, "count as one"),
        (
            {"kind": "solve", "bound": "vc-blumer", "class": "x >= d", "values": PAC},
            "class’s d is not the bound’s",
        ),
        (
            {"kind": "solve", "bound": "m >= d/eps", "values": {"eps": 0.1}, **NARROWED},
            "where ε < 0.5 .* with a ≥ 1.* d is the VC dimension",
        ),
        ({"kind": "test-set", "method": "hoeffding", "values": TESTED}, "two-sided"),
        ({"kind": "elimination"}, "Start from the conjunction of all 8 literals"),
    ],
)
def test_an_author_s_wording_loses_no_fact(papers, problem, fact):
    [[question]] = papers(problem | {"text": "Go."})
    assert re.search(fact, text_of(layout.statement(question)))


def test_mistakes_are_whole(papers, answers):
    most = math.floor(16 / math.log2(4 / 3))
    assert answers(kind="solve", bound="weighted-majority", values=EXPERTS) == {
        "Greatest M": str(most)
    }
    both = ["weighted-majority", "weighted-majority-beta"]
    found = answers(kind="compare", bounds=both, values=EXPERTS | {"beta": 0.5})
    assert list(found.values()) == [str(most)] * 2
    [[question]] = papers({"kind": "solve", "bound": "weighted-majority", "values": EXPERTS})
    *_, call = question.posed.code.splitlines()
    assert eval(call).value == most  # noqa: S307
    said = " ".join(repr(workbench.solve("weighted-majority", **EXPERTS)).split())
    assert "M ≤ 38.55" in said
    assert f"at most {most} mistakes" in said


@pytest.mark.parametrize("kind", ["derive", "solve"])
def test_a_question_is_never_its_own_answer(papers, kind):
    with pytest.raises(InputError, match="its own answer"):
        papers({"kind": kind, "bound": "pac-bayes"})


def test_a_derivation_says_what_is_to_be_shown(papers):
    [[question]] = papers({"kind": "derive", "bound": "adaboost"})
    assert "holds, then after T rounds" in text_of(layout.statement(question))


def test_a_student_may_quote_what_the_key_quotes(papers):
    [[question]] = papers({"kind": "derive", "bound": "vc-blumer"})
    assert "may quote the theorem of Blumer" in text_of(layout.statement(question))


def test_a_formula_keeps_its_proviso(answers):
    [formula] = answers(kind="derive", bound="(a-1)*x <= c", for_="x").values()
    assert formula.endswith("provided that a > 1")


def test_a_count_is_one_that_can_be_made_by_hand(answers):
    found = answers(kind="count", class_="k-dnf n=4 k=2")
    assert found == {"Bound on |H|": str(2 ** (4 * math.comb(4, 2)))}


def test_a_listed_class_is_broken_down_in_the_key(papers):
    [[question]] = papers({"kind": "count", **INTERVALS})
    assert question.posed.answers[0].text == str(math.comb(7, 2) + 1)
    assert "Functions 1 6 5 4 3 2 1" in text_of(question.posed.solution)


def test_a_clause_on_a_symbol_of_the_class_narrows_the_class(answers):
    assert answers(kind="count", class_="x >= m", where=["m in 1..3", "x in 1..3"]) == {"|H|": "3"}


def test_a_count_does_not_become_a_bound_on_a_slow_computer(answers, monkeypatch):
    within = Deadline.within
    monkeypatch.setattr(Deadline, "within", lambda d, s: within(d, s / 1e9 if s and s < 60 else s))
    monkeypatch.setattr("workbench.deadline.PATIENCE", 1e10)
    assert answers(kind="count", class_="x >= a^2", where="a in -2..2") == {"|H|": "3"}


@pytest.mark.parametrize(
    ("bound", "expected"),
    [
        ("(x-1)*(x-2) = 0", "x = 1 or x = 2"),
        ("(x-1)*(x-2)*(x-3)*(x-4) <= 0", "1 ≤ x ≤ 2 or 3 ≤ x ≤ 4"),
        ("x^2 + 1 <= x", "never"),
        ("m + 1 > 0", "always"),
    ],
)
def test_an_answer_that_is_no_threshold_is_given_whole_and_gets_no_menu(papers, bound, expected):
    questions = papers({"kind": "solve", "bound": bound})
    assert [answer.text for answer in questions[0][0].posed.answers] == [expected]
    quiz = moodle.quiz(Front(), list(pools(questions)), solutions=False).decode()
    assert 'type="essay"' in quiz
    assert not re.search("always|never| or ", quiz)


def test_no_gap_is_missing_for_a_bound_that_never_holds(papers):
    questions = papers({"kind": "compare", "bounds": ["m >= 5", "m <= -1"]})
    assert b'type="essay"' in moodle.quiz(Front(), list(pools(questions)), solutions=False)


def test_an_equation_with_no_whole_root_is_refused(papers):
    with pytest.raises(InputError, match="No whole m"):
        papers({"kind": "solve", "bound": "2m = 7"})


@pytest.mark.parametrize(
    ("kind", "key", "outcomes"),
    [
        ("decision-list", "examples", ["0 0 0; 0 1 1; 1 0 1; 1 1 0", "0 0 0; 0 1 1; 1 0 1"]),
        ("vc", "class", ["convex-sets", "conjunctions n=2"]),
        ("information-gain", "examples", ["0 0 n; 1 1 y", "0 0 n; 1 0 y"]),
        ("perceptron", "examples", ["0.5 +; -1 -", "1 +; -0.5 -; -2 -"]),
    ],
)
def test_moodle_asks_alike_whatever_the_answer(papers, kind, key, outcomes):
    questions = papers(*({"kind": kind, key: outcome} for outcome in outcomes))
    quiz = ElementTree.fromstring(moodle.quiz(Front(), list(pools(questions)), solutions=False))
    one, other = (
        (each.get("type"), re.findall(r"<p>([^<{]*):(?: \{1:(\w+)|</p>)", each[1].findtext("text")))
        for each in quiz[1::2]
        if each.get("type") != "essay"
    )
    assert one[1]
    assert one == other
    assert kind != "vc" or quiz[1].findtext("answer/text") == "-1"


def test_an_error_bar_is_given_with_its_confidence(papers):
    [[question]] = papers({"kind": "test-set", "method": "hoeffding", "values": TESTED})
    assert "with confidence 95%" in text_of(question.posed.solution)


def test_a_vacuous_prediction_is_not_drawn(papers):
    values = {"H": 50, "m": [2, 3], "trials": 20}
    with pytest.raises(InputError, match="vacuous"):
        papers({"kind": "experiment", "experiment": "haussler", "values": values})


def test_papers_left_by_an_earlier_build_are_named_and_kept(tmp_path):
    spec = {"problem": [{"kind": "elimination"}]}
    assert not workbench.sheet(spec, tmp_path / "q.md", variants=3).notes
    [note] = workbench.sheet(spec, tmp_path / "q.md", variants=2, seed=1).notes
    assert "q-03-key.md, q-03.md." in note
    assert (tmp_path / "q-03.md").exists()


@pytest.mark.parametrize(
    ("part", "values"),
    [
        ({"kind": "margin", "examples": ["0, 0", "1, 1"]}, {"C": "1/2"}),
        ({"kind": "margin", "examples": ["0, 0", "1, 1"], "kernel": "polynomial"}, {"degree": 3}),
        ({"kind": "kernel", "formula": "polynomial"}, {"degree": 3, "dim": 2}),
        ({"kind": "experiment", "experiment": "majority-vote"}, {"voters": 3}),
    ],
)
def test_a_part_takes_the_shared_values_that_it_has_a_use_for(papers, part, values):
    [[alone]] = papers(part | {"values": values})
    [[shared]] = papers({"values": values, "part": [part]})
    assert text_of(shared.posed.parts[0].posed.solution) == text_of(alone.posed.solution)


@pytest.mark.parametrize(
    "part",
    [
        {"kind": "kernel", "formula": "(x*z + {=a + 1})^2"},
        {"kind": "margin", "examples": ["0, 0", "1, 1"], "kernel": "(x·z + {=a + 1})^2"},
        {"kind": "minimise", "term": "x + {=a + 1}/x", "over": ["x"]},
    ],
)
def test_a_part_may_work_a_shared_value_into_its_formula(papers, part):
    [[question]] = papers({"values": {"a": 3, "b": [1, 2]}, "text": "{b}", "part": [part]})
    assert "4" in text_of(question.posed.parts[0].posed.given)
