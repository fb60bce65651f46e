"""The page in a browser. A test runs in one browser, and under `make long` in the other."""

import io
import json
import zipfile

import pytest
from pypdf import PdfReader

import workbench

from . import browsers
from .pages import Page

PROGRAMS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox", "firefox-esr")}
USUALLY_IN_FIREFOX = "test_a_proof_is_checked_as_it_is_typed_and_its_counterexample_is_drawn"
LOGS = "ln(H) - eps*m <= ln(delta)"


def pytest_generate_tests(metafunc):
    is_firefox_usual = metafunc.function.__name__ == USUALLY_IN_FIREFOX
    programs = [
        pytest.param(
            name, marks=() if is_firefox_usual == (name == "firefox") else pytest.mark.long
        )
        for name in PROGRAMS
    ]
    metafunc.parametrize("browser", programs, indirect=True, scope="module")


# Playwright keeps an event loop running in this thread, which other modules' tests must not meet.
@pytest.fixture(scope="module")
def browser(request, installed, tmp_path_factory):
    program = installed(*PROGRAMS[request.param])
    with getattr(browsers, request.param)(program, tmp_path_factory.mktemp("profile")) as started:
        yield started


@pytest.fixture
def page(browser, server):
    """The test fails on a script error, or on anything that the page's policy blocks."""
    browser.complaints.clear()
    yield Page(browser, server.url)
    assert browser.complaints == []


def on_board(page, x, y):
    box = page.box("#board")
    return box["x"] + box["width"] * (5 + x) / 10, box["y"] + box["height"] * (5 - y) / 10


def test_points_are_added_dragged_and_deleted_and_each_step_is_undone_after_a_reload(page):
    page.open({"points": "-3, -3; 3, -3; 0, 3"})
    page.sees("#verdict", "Shattered: all 8 labellings are realised.")
    page.browser.click(*on_board(page, 0, -1), 1)
    page.has("[data-labels='1110'][data-status=impossible]", 1)

    page.browser.move(*on_board(page, 0, -1))
    page.browser.down()
    for y in -2, -3:
        page.browser.move(*on_board(page, 0, y))
    page.has("[data-status=impossible]", 4)  # in line with two others, and the button still down
    page.browser.up()
    page.reload()
    page.holds("#points", "-3, -3; 3, -3; 0, 3; 0, -3")
    page.has("[data-status=impossible]", 4)
    page.click("#undo")
    page.holds("#points", "-3, -3; 3, -3; 0, 3; 0, -1")
    page.has("[data-status=impossible]", 2)
    page.press("Control+Shift+z")
    page.has("[data-status=impossible]", 4)
    page.click("[aria-label='Point 3 at 0, 3']", times=2)
    page.sees("#verdict", "6 of the 8")


def test_a_typo_or_another_class_destroys_no_points(page):
    own = "1, 1; 2, 3; -4, 0"
    page.open({"class": "a*x + b >= y", "points": own})
    page.sees("#verdict", "8 labellings")
    page.enter("#class", "a*x + b >= y and")
    page.has("#class[aria-invalid]", 1)
    assert (page.text("#verdict"), page.text("#grid"), page.value("#points")) == ("", "", own)
    page.enter("#class", "a*x + b >= y")
    page.click("#narrow summary")
    page.enter("#where", "x > 0")
    page.sees("#stand-ins", "They are kept")
    page.enter("#where", "")
    page.holds("#points", own)

    page.pick("#class-menu", "interval")
    page.holds("#points", "-3; 0; 3")
    page.enter("#points", "1; 2e")
    page.sees("#points-error", "2*e")
    page.enter("#points", "1; 2")
    page.pick("#class-menu", "disc")
    page.holds("#points", own)
    page.pick("#class-menu", "threshold")
    page.holds("#points", "1; 2")


def test_the_board_works_from_the_keyboard_alone(page):
    page.open({"class": "threshold", "points": "0; 2", "labels": "00"})
    page.sees("#verdict", "3 of the 4")
    page.tab_to(".point")
    page.press("Shift+ArrowRight", "Shift+ArrowRight", "ArrowRight")
    page.holds("#points", "2.25; 2")
    page.has("[data-labels='01'][data-status=impossible]", 1)
    page.tab_to(".tile")
    page.press("ArrowRight", "ArrowRight")
    page.sees("#chosen", "no hypothesis has 2.25 negative and 2 positive")
    page.has(".point.conflict", 2)

    page.focus("[name=measure]:checked")
    page.press("ArrowRight")
    page.sees("#verdict", "= 0.125")  # half of the gap between the two points
    page.press("ArrowRight")
    page.sees("#chosen", "matches 1 of them")
    page.tab_to(".point")
    page.press("Space")
    page.sees("#chosen", "matches 2 of them")
    page.press("Delete")
    page.sees("#verdict", "on 1 point is 1")


def test_a_search_keeps_its_bounds_however_often_it_is_cancelled(page, tmp_path):
    endless = " or ".join(f"(x-a{i})^2 + (y-b{i})^2 <= r" for i in range(4))
    page.open({"class": endless, "points": ""})
    page.click("#find-dimension")
    page.sees("#dimension-activity", "at most")
    cancel = page.of("#dimension-activity button", ".click()")
    page.run(f"[{cancel}, {cancel}]")
    page.sees("#dimension-verdict", "Undecided. The VC dimension is at")

    page.enter("#class", "a <= x <= b")
    assert page.text("#dimension-verdict") == page.text("#dimension-report") == ""
    page.click("#find-dimension")
    page.sees("#dimension-report", "The VC dimension is 2.")
    name, certificate = page.download("#save-certificate")
    (tmp_path / name).write_bytes(certificate)
    assert workbench.verify(tmp_path / name).valid
    page.click("#show-witness")
    page.sees("#verdict", "Shattered: all 4 labellings are realised.")


def test_the_number_the_curve_and_the_derivation_follow_the_sliders(page):
    page.open({"tab": "bounds", "values.eps": "0.19"})
    page.sees("#headline", "m ≥ 52")
    page.tab_to("#slider-eps")
    page.press("ArrowRight")
    page.holds("#value-eps", "0.2")
    page.sees("#curve .marked", "m ≥ 50")
    page.sees("#derivation .callout", "m≥50")
    page.hold("answer")
    page.press("ArrowRight")
    page.until("!document.querySelector('#headline').textContent")  # The old number does not stay.
    page.press("ArrowLeft")
    page.release()
    page.sees("#headline", "m ≥ 50")

    page.click("#unknown [value=eps]")
    page.holds("#value-m", "50")
    page.sees("#headline", "ε ≥ 0.197523")
    page.enter("#value-delta", "95")
    page.sees("#value-delta-error", "delta=95 must lie strictly between")
    assert page.text("#headline") == page.text("#derivation") == ""
    page.enter("#value-delta", "5%")
    page.enter("#bound", "2 H exp(-2 eps^2 m) <= delta")
    page.reload()
    page.sees("#headline", "ε ≥ 0.325105")


@pytest.mark.parametrize(
    ("link", "field", "text", "before", "after"),
    [
        (
            {"report": "1", "class": "threshold", "points": "1"},
            "#points",
            "1; 2",
            {"#verdict": "all 2", "#report": "all 2", "#chosen": "Realised"},
            "3 of the 4",
        ),
        (
            {"tab": "bounds", "experiment": "1", "values.H": "9", "values.delta": "0.5"},
            "#value-eps",
            "0.01",
            {"#headline": "29", "#derivation": "29", "#experiment-verdict": "Consistent"},
            "290",
        ),
        (
            {"tab": "claims", "claim-class": "any(x == a_i, i, 1, k)", "claim": "k"},
            "#claim",
            "k + 1",
            {"#claim-verdict": "proved", "#claim-report": "k for every k"},
            "false",
        ),
    ],
    ids=["points", "bounds", "claims"],
)
def test_an_answer_goes_with_its_question_and_a_late_one_is_dropped(
    page, link, field, text, before, after
):
    page.open(link)
    for place, words in before.items():
        page.until(page.of(place, ".textContent.normalize('NFKC')"), lambda t, w=words: w in t)
    page.hold("jobs")
    page.fill(field, page.value(field) + "0")
    assert [page.text(place) for place in before] == [""] * len(before)
    page.until("waiting.length")
    page.hold(None)
    page.enter(field, text)
    page.sees(first := next(iter(before)), after)
    page.release()
    page.has("section:not([hidden]) [aria-busy=true]", 0)
    assert after in page.text(first)


@pytest.mark.long
def test_a_class_supplies_a_value_and_a_condition_narrows_a_slider(page):
    page.open({"tab": "bounds", "bound-where": "eps <= 1/4"})
    page.enter("#bound-class", "disc")
    page.sees("#bound-class-error", "cannot be counted")
    page.enter("#bound-class", "conjunctions n=10")
    page.sees("#headline", "m ≥ 140")
    page.has("#value-H", 0)
    page.focus("#slider-eps")
    page.press("End")
    page.holds("#value-eps", "0.24")
    page.enter("#value-eps", "0.3")
    page.sees("#values-error", "“Where” eps <= 1/4 is false")


def test_steps_outlast_a_change_of_unknown_or_bound(page):
    page.open({"tab": "bounds"})
    page.has("#working li", 1)  # the line to start from
    page.enter("#line", LOGS)
    page.has("#working li", 2)
    page.enter("#line", "m <= ln(H/delta)/eps")
    page.sees("#feedback", "Wrong")
    page.click("#unknown [value=delta]")
    page.sees("#headline", "δ ≥")
    page.has("#working li", 2)
    assert page.text("#feedback") == ""
    page.pick("#bound-menu", "hoeffding")
    page.has("#working li", 1)
    page.reload()
    page.focus("#kept button")
    page.press("Enter")
    page.has("#working li", 2)
    page.holds("#line", "m <= ln(H/delta)/eps")


def test_added_problems_and_the_theme_outlast_back_a_link_and_a_new_window(page):
    page.open({"sheet": "", "theme": "light"})
    page.click("#tab-bounds")
    page.enter("#value-H", "ten")
    page.click("#add-bound")
    page.sees("#notice", "Not added")
    page.hold("symbols")
    page.fill("#value-H", "10")
    page.fill("#bound", "H*exp(-eps*m) <= delta")
    page.click("#add-bound")  # before the page has read what was typed
    page.click("#theme")
    page.click("#tab-sheets")
    page.release()
    page.sees("#problems", "H*exp(-eps*m) <= deltaH = 10")

    for _ in range(2):
        page.run(
            "new Promise((done) => (addEventListener('popstate', () => done()), history.back()))"
        )
    page.sees("#verdict", "14 of the 16")
    page.visit({"tab": "bounds", "bound": "sauer"})
    page.holds("#bound", "sauer")
    page.browser.go(f"{page.url}icon.svg")
    page.run("sessionStorage.clear()")
    page.visit()
    page.click("#undo")
    page.holds("#value-H", "10")
    assert page.text("#added-count") == "1"
    assert (
        page.run("getComputedStyle(document.documentElement).backgroundColor") == "rgb(20, 23, 28)"
    )


def test_a_link_from_the_first_release_opens_whole(page):
    problem = json.dumps({"kind": "derive", "bound": "haussler", "for": "m", "values": {"H": "9"}})
    old = {"tab": "bounds", "for": "eps", "values.m": "50", "lines": [LOGS], "class": "disc"}
    page.open(old | {"sheet": "", "problems": problem, "title": "<img src=x>", "solutions": "none"})
    page.sees("#headline", "ε ≥ 0.197523")
    page.has("#working li", 2)
    page.click("#tab-sheets")
    page.sees("#preview h1", "<img src=x>")
    pdf = PdfReader(io.BytesIO(page.download("#download")[1]))
    assert "<img src=x>" in pdf.pages[0].extract_text()
    page.click("#tab-shatter")
    page.holds("#class", "disc")


def test_a_proof_is_checked_as_it_is_typed_and_its_counterexample_is_drawn(page):
    page.open({"tab": "proofs", "proof": "\nassume 0 < x < 1\nln(1 - x) <= -x\nln(1 - x) >= "})
    page.sees("#proof-card-error", "ine 4")
    page.tab_to("#proof")
    page.press("Control+End", "-", "x")
    page.sees("#proof-verdict", "Line 4 is false.")
    page.has("#counterexample .mark", 2)
    assert page.text("#proof-gutter") == " 1 2✓ 3✗ 4"
    page.press("/")
    assert (page.text("#proof-gutter"), page.text("#counterexample")) == (" 1 2 3 4", "")
    page.press("(", "1", "-", "x", ")")
    page.reload()
    page.sees("#proof-verdict", "Proved: every line follows.")


def test_the_adversary_forces_its_mistakes_on_a_phone_by_keyboard(page):
    page.open({"tab": "game"}, width=340)
    page.sees("#game-turn", "What is the label of 4?")
    page.tab_to("#game-moves button")
    for number in 1, 2, 3:
        page.press("Enter")
        page.has("#game-rounds .mistake", number)
    page.reload()
    page.sees("#game-turn", "Game over: 3 mistakes.")
    page.sees("#game-left", "a = 8")  # Every + was called wrong.


def test_a_sheet_is_written_set_and_marked(page):
    page.open({"tab": "sheets", "sheet": "", "format": "md", "solutions": "none", "variants": "2"})
    page.pick("#sheet", "own")
    page.fill("#spec", "[[problem]\n")
    page.sees("#problems-error", "not valid TOML")
    values = 'values = { H = [10, 20], eps = 0.1, delta = "5%" }'
    bank = f'[[problem]]\nkind = "solve"\nbound = "haussler"\n{values}'
    spec = 'format = 2\ntitle = "Exam"\n[[problem]]\ninclude = "bank.toml"'
    page.upload("#spec-file", {"bank.toml": bank, "exam.toml": spec})
    page.sees("#preview h1", "Exam")
    papers = zipfile.ZipFile(io.BytesIO(page.download("#download")[1]))
    assert papers.namelist() == ["exam-01.md", "exam-02.md"]
    assert "Exam" not in page.run("location.href")

    page.pick("#solutions", "")
    page.sees("#preview", "Solution")  # Until then the page may shrink, and move the button.
    key = zipfile.ZipFile(io.BytesIO(page.download("#download")[1])).read("exam-answers.csv")
    code = key.decode().splitlines()[1].split(",")[1]
    page.click("#tab-marks")
    page.upload("#responses", {"form.csv": f"student,code,1\ns001,{code},53\ns002,{code},60\n"})
    page.sees("#marks-report", "s002")
    assert page.download("#save-output")[0] == "marks.xlsx"


def test_every_page_fits_a_phone_and_is_reached_by_keyboard(page):
    problem = json.dumps({"kind": "derive", "bound": "vc-blumer"})
    page.open({"bound": "vc-blumer", "sheet": "", "problems": problem, "task": "find"}, width=340)
    page.tab_to("#tab-shatter")
    for ready in (
        ".tile",
        "#claim-report math",
        "#game-moves button",
        "#derivation math",
        "#counterexample .mark",
        "#preview h1",
        "#responses",
    ):
        page.until(page.of(ready, "?.checkVisibility()"))
        assert page.run("document.documentElement.scrollWidth") <= 340, ready
        page.press("ArrowRight")
