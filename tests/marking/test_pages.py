import pytest

from workbench import InputError, check
from workbench.marking.working.reading import has_maths, statements
from workbench.notation.printing import to_text

PAGE = """Homework 3, problem 2
=====================

1. |H|·exp(−ε·m) ≤ δ
2. ε m ≥ ln 973 + ln(1/0.05)   (take logs and move terms across)
3. m ≥ (6.88 + 3.00)/0.1   # ln 973 = 6.88
     = 98.8
Answer: m ≥ {} examples
"""
WORDS = "check", "haussler", "H=973", "eps=0.1", "delta=0.05"


@pytest.mark.parametrize(
    ("encoding", "newline", "answer", "failure"),
    [("utf-8-sig", "\r\n", 98, 8), ("utf-16", "\n", 99, None)],
)
def test_a_file_of_working(cli, tmp_path, encoding, newline, answer, failure):
    path = tmp_path / "my working.txt"
    path.write_text(PAGE.format(answer), encoding=encoding, newline=newline)
    run = cli(*WORDS, path, "--json")
    assert (run.status, run.json["first_failure"]) == (int(bool(failure)), failure)
    assert [line["line"] for line in run.json["lines"]] == [None, 4, 5, 6, 7, 8]
    assert cli(*WORDS, path, "-o", path).status == 2


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("(2) ⇒ m ≥ 5.", ["m >= 5"]),
        ("Step 2: $m >= 5$ ✓", ["m >= 5"]),
        ("Dividing by ln(1 - eps), we get m >= 5", ["m >= 5"]),
        (r"\iff m &\ge \frac{10}{2} \\", ["m >= 10/2"]),
        (r"So \(m \geq 4.5\), hence $\boxed{m = 5}$.", ["m >= 4.5", "m = 5"]),
        ("**m >= 2**3**", ["m >= 2^3"]),
        ("- 2 m <= -10", ["-2*m <= -10"]),
        ("2m >= 10 => m >= 5, so m = 5", ["2*m >= 10", "m >= 5", "m = 5"]),
        ("max(a, b) <= m (ln 2)", ["max(a, b) <= m*ln(2)"]),
        ("m >= 2 (ln 2 + 1)", ["m >= 2*(ln(2) + 1)"]),
        ("m >= 2 (bits + 1)", ["m >= 2*(bits + 1)"]),
        ("m >= 2 (eps + 1)", ["m >= 2*(eps + 1)"]),
        ("m >= 10/2 = 5", ["m >= 10/2", "m >= 5"]),
        ("Given H = 9 and eps = 0.1; N = 3", ["H = 9", "eps = 0.1", "m = 3"]),
    ],
)
def test_what_surrounds_the_maths_is_dropped_and_nothing_else(text, read):
    assert has_maths(text)
    assert [to_text(statement.formula).replace("==", "=") for statement in statements(text)] == read


def test_with_no_bound_it_starts_from_the_first_inequality():
    lines = ["H = 10, delta = 0.2", "H*exp(-0.1*m) <= delta", "m >= 39"]
    assert check(working=lines).first_failure == 3


def test_a_default_gives_way_when_the_working_speaks_of_the_symbol():
    assert check("hoeffding", working=["m >= ln(2/delta)/(2*eps^2)"]).correct
    looser = check("hoeffding", working=["m >= ln(2/delta)/(2*H*eps^2)"], eps=0.1, delta=0.05)
    assert int(looser.lines[1]["counterexample"]["H"]) > 1


FORMULA = "m >= ln(973/0.05)/0.1"
HAUSSLER, EXACT = "haussler H=973 eps=0.1 delta=0.05", "haussler-exact H=973 eps=0.1 delta=0.05"


@pytest.mark.parametrize(
    ("bound", "page", "correct", "failure"),
    [
        (HAUSSLER, f"{FORMULA}|n = 98", False, 2),
        (HAUSSLER, f"{FORMULA}|n = 98|ln(20) = 2.996", False, 2),
        (HAUSSLER, f"{FORMULA}|Answer = 50", False, 2),
        (HAUSSLER, f"{FORMULA}|So we need 50 examples.|Thank you", False, 2),
        (HAUSSLER, f"{FORMULA}|So we need 9 * 11.", True, None),
        (HAUSSLER, f"{FORMULA}|So we need 99 + 50.", False, 2),
        (HAUSSLER, f"{FORMULA}|So we need 50 or 99 examples.", False, 2),
        (HAUSSLER, f"{FORMULA}|m >= 200", False, 2),
        (HAUSSLER, f"{FORMULA}|m >= 99||2", True, None),
        (HAUSSLER, f"{FORMULA}|m = 98.76", False, 2),
        (HAUSSLER, "assume m >= 1000|m >= 5", False, 2),
        (HAUSSLER, "eps*m >= ln(H/delta)", False, None),
        (HAUSSLER, "ln(20) = 2.996", False, None),
        (HAUSSLER, f"ln(20) ≈ 2|{FORMULA}", False, 1),
        (HAUSSLER, f"ln(20) ≈ 3|{FORMULA}|Answer: 99", True, None),
        (HAUSSLER, "m = ln(973/0.05)/0.1 = 98.76|So m = 99|Page 2", True, None),
        (HAUSSLER, f"{FORMULA}|So 99 examples suffice for 95% confidence.", True, None),
        (EXACT, "H*(1-eps)^m <= H*exp(-eps*m) <= delta|m >= 99", True, None),
        (EXACT, "H*exp(-eps*m) <= delta|m >= 120", False, 2),
        (EXACT, "m >= 99", False, 1),
        ("haussler", "m >= 2*ln(H/delta)/eps", False, 1),
        ("haussler", "H = 973, eps = 0.1, delta = 0.05|m = 120", False, 2),
        ("hoeffding H=100 eps=0.05 delta=0.03", "m >= 1,760.98 ≈ 1,761", True, None),
        ("hoeffding H=1000 m=400 delta=0.05", "eps >= sqrt(10.6/800) = 0.11511", True, None),
        ("", "exp(t) >= 1149/1000|exp(t) >= 1.1|0.0953 <= t", False, 3),
        ("", "exp(t) >= 1149/1000|exp(t) >= 1.1|t >= ln(1.1)", False, 3),
        ("", "(t - 2)^2 >= 1|t - 2 >= 1|t >= 3", False, 3),
        ("", "2*t = 10|t >= 5", False, 2),
        ("", "1 - x >= exp(-x)", False, None),
    ],
)
def test_a_page_must_reach_the_answer(bound, page, correct, failure):
    result = check(*bound.split(), working=page.split("|"))
    assert (result.correct, result.first_failure) == (correct, failure)
    assert (result.diagnosis is None) == correct


def test_working_may_stop_short_of_an_answer_that_is_given_apart():
    assert check(HAUSSLER, working=["eps*m >= ln(H/delta)"], answer=99).correct


def test_an_undecided_line_is_neither_right_nor_wrong():
    result = check("sin(x)^2 <= a", working=["1 - cos(x)^2 <= a"])
    assert (result.correct, result.first_failure, result.status) == (None, None, 3)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["", "m >= ln(H/delt)/eps"], "Line 2: delt is not one of the symbols"),
        (["ln(H) - eps*m"], "Line 1: .* has no relation"),
        (["M = 99"], "Line 1: M is not one of the symbols"),
        (["m >= ln(H/delta)/eps", "Answer: fifty"], "Line 2: "),
        (["just words"], "holds no inequality"),
        (["m >= 1"] * 201, "limit of 200 lines"),
        (["let a = b + 1", "let b = a"], "defines b by itself"),
        ([f"let a{i + 1} = a{i}*a{i}" for i in range(30)], "passes the limit"),
        (["let eps = 2"], "strictly between 0 and 1"),
        (["assume eps > 2"], "No values were found"),
    ],
)
def test_bad_working_gets_one_message(lines, message):
    with pytest.raises(InputError, match=message):
        check("haussler", working=lines)


@pytest.mark.parametrize(
    ("page", "correct"),
    [
        ([r"m \ge 10\ln 19460", r"&\approx 98.76 \\", "So $m = 99$."], True),
        ([r"m \ge 10\ln 19460", r"m \ge 50", "m = 99"], False),
        (["m >= 99", r"m \le 50"], False),
        (["m >= 99", "So we need $50$ examples."], False),
        (["m >= 99", "So 98 examples are not enough."], True),
        (["m >= 99 ∎", "So the error is at most 10%."], True),
        (["m >= 99", "m ∈ [50, ∞)"], False),
        (["m >= 99", "Ans. 50"], False),
        (["m >= 99", "50 suffice"], False),
        (["m >= 99", "Answer: 99 or 50"], False),
        (["m >= 99", "Answer: 99 - 50"], False),
        (["m >= 98.76 (round up to 99)"], True),
        (["m >= 98.76 (round down to 98)"], False),
        (["- m >= 10*ln(19460)", "- m >= 99"], True),
    ],
)
def test_markup_hides_no_line(page, correct):
    assert check(*WORDS[1:], working=page).correct is correct


def test_a_last_line_with_an_unknown_sign_is_not_skipped():
    with pytest.raises(InputError, match="Line 2"):
        check(*WORDS[1:], working=["m >= 99", r"m \sim 50"])


@pytest.mark.parametrize("closing", ["1 099", "99 thousand"])
def test_a_closing_number_is_not_cut_down_to_the_right_one(closing):
    with pytest.raises(InputError, match="Line 2"):
        check(HAUSSLER, working=[FORMULA, f"So we need {closing} examples."])
