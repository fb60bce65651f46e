"""Generated answers to every kind: each right one earns its marks, and no wrong one does."""

import csv
import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from itertools import combinations, product
from random import Random

import pytest

import workbench
from workbench.deadline import Deadline
from workbench.sheets import kinds, papers
from workbench.sheets.engines import Engines
from workbench.sheets.spec import check_spec
from workbench.sheets.variants import draw_papers

PAC = {"eps": [0.05, 0.1, 0.2], "delta": [0.01, 0.05]}
PROBLEMS = [
    {
        "kind": "solve",
        "bound": "haussler",
        "values": {"H": "900..9000", "eps": 0.005, "delta": 0.1},
    },
    {
        "kind": "solve",
        "bound": "hoeffding",
        "values": {"m": "300..900", "delta": 0.05, "train_error": 0.125},
    },
    {"kind": "derive", "bound": "m*eps >= ln(H/delta)", "for": "m"},
    {"kind": "count", "class": "conjunctions", "values": {"n": "4..9", **PAC}},
    {"kind": "compare", "bounds": ["haussler", "hoeffding"], "values": {"H": "50..99", **PAC}},
    {"kind": "find-the-slip", "bound": "m*eps >= ln(H/delta)", "for": "m"},
    {"kind": "shatter", "class": "interval", "points": "1; 2; {x}", "values": {"x": "3..9"}},
    {"kind": "vc", "class": "threshold"},
    {"kind": "littlestone", "class": "parities n=2"},
    {"kind": "teaching", "class": "parities n=2"},
    {"kind": "growth", "class": "threshold", "values": {"m": "3..5"}},
    {"kind": "rademacher", "class": "threshold", "points": "1; 2; 3"},
    {"kind": "kernel", "formula": "x·z - 1"},
    {"kind": "test-set", "values": {"m": "90..200", "errors": 9, "delta": 0.1}},
    {"kind": "majority-vote", "values": {"voters": [3, 5], "p": "0.10..0.30"}},
    {"kind": "experiment", "experiment": "twenty-questions", "values": {"trials": 20}},
    {"kind": "version-space", "class": "parities n=3"},
    {"kind": "halving", "class": "parities n=3"},
    {"kind": "own", "text": "Find it.", "answer": "-1/n", "values": {"n": "3..19"}},
    {"kind": "own", "text": "Find it.", "answer": "2*(k + {c})", "values": {"c": "3..19"}},
    {"kind": "choice", "text": "Which?", "right": ["red", "blue"], "wrong": {"grey": "No."}},
    {"kind": "choice", "text": "Which?", "right": "red", "wrong": {"grey": "No.", "tan": "No."}},
    {"kind": "prove", "statement": "2*x <= x^2 + 1", "form": "true-or-false"},
    {"kind": "minimise", "term": "x + 3/x"},
    {"kind": "command", "text": "Count.", "run": "count parities n=2"},
    *(
        {"kind": kind}
        for kind in (
            *("elimination", "decision-list", "perceptron"),
            *("margin", "information-gain", "adaboost"),
        )
    ),
]
WORDS = {"yes": ["Y", "TRUE", "Yes, it is."], "no": ["N", "False", "No, because of the middle one"]}


def number_spellings(answer):
    text = answer.text
    dressed = [text, f" {text}.", f"= {text}", f"${text}$", f"'{text}", f"The answer is {text}"]
    dressed += [text.replace("-", "−")]
    value = Decimal(text)
    if answer.tolerance == 0:
        right = [f"{value:,}", f"{value}.0", f"{2 * value}/2", f"{value - 1} + 1 = {value}"]
        return dressed + right, [
            f"{value + 1}",
            f"{value - 1}",
            f"{value}.5",
            f"{10 * abs(value) + 2}",
        ]
    short = Decimal(f"{value:.2e}")
    is_tie = abs(value - short) * 2 >= Decimal("0.999").scaleb(value.adjusted() - 2)
    mantissa, power = f"{short:.2e}".split("e")
    right = [
        *(f"{short:f}", f"{short.normalize():f}", f"{short:.2E}", f"≈ {short:f}"),
        *(f"{short.scaleb(2):f}%", f"{mantissa}×10^{int(power)}"),
        *[f"{short:f}".replace(".", ",")] * (abs(short) < 1),
        re.sub(r"^0\.", ".", f"{short:f}"),
    ]
    step = max(abs(value) / 8, Decimal("0.01") * (answer.tolerance > 0.001))
    wrong = [f"{value + step:.3g}", f"{value - step:.3g}", f"{100 * value + 1:.3g}"]
    return dressed + right * (not is_tie), wrong


def option_spellings(answer):
    right = [option for option, is_right in answer.options.items() if is_right]
    wrong = [option for option in answer.options if option not in right]
    if answer.several:
        joined = [gap.join(right) for gap in (", ", "", ";", " and ")]
        return [*joined, ",".join(right[::-1]).lower()], [right[0], ", ".join(answer.options)]

    def ways(x):
        plain = unicodedata.normalize("NFKC", x)
        return [x, x.upper(), f"({x.lower()})", f"{plain}.", *WORDS.get(x, [])]

    both = f"{right[0]} or {wrong[0]}", f"{right[0]}, {wrong[0]}"
    return [y for x in right for y in ways(x)], [*(y for x in wrong for y in ways(x)), *both]


def formula_spellings(answer):
    text = answer.text
    typed = unicodedata.normalize("NFKC", text)
    for sign, plain in {"∧": "and", "¬": "not ", "≥": ">=", "ε": "eps", "δ": "delta"}.items():
        typed = typed.replace(sign, plain)
    right = [text, typed, f"{typed}."]
    if answer.quantity == "Final hypothesis":
        right += [" & ".join(text.replace("¬", "~").split(" ∧ ")[::-1])]
        return right, [f"{text} ∧ x₁ ∧ ¬x₁", "true" if text != "true" else "x1"]
    if answer.quantity == "List":
        return right, [re.sub(r"\b[01]\b", lambda bit: str(1 - int(bit[0])), text), "none"]
    return [*right, f"{typed} + 0"], [f"{typed} + 1", f"{typed} - 1/1000", f"{typed}*3"]


def spellings(answer):
    if answer.tolerance is not None:
        return number_spellings(answer)
    return option_spellings(answer) if answer.options else formula_spellings(answer)


def marked(tmp_path, problems, rows, **options):
    path = tmp_path / "responses.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
        writer.writeheader()
        writer.writerows(rows)
    return workbench.mark({"format": 2, "problem": problems}, path, **options).students


def test_every_kind_is_generated():
    assert {problem["kind"] for problem in PROBLEMS} == set(kinds.names())


@pytest.mark.parametrize(
    ("seed", "count"), [(1, 1), *(pytest.param(s, 8, marks=pytest.mark.long) for s in (2, 3))]
)
def test_right_answers_earn_full_marks_and_wrong_ones_none(tmp_path, seed, count):
    spec = check_spec({"format": 2, "problem": PROBLEMS}, "all.toml")
    drawn = draw_papers(spec, count, seed, Engines(Deadline())).questions
    rows = []
    for code, paper in zip(papers.codes(drawn), drawn, strict=True):
        asked = [
            x
            for n, q in enumerate(paper, 1)
            for x in q.asked(n, q.posed.support)
            if not x.is_support
        ]
        ways = {each.label: spellings(each.answer) for each in asked}
        keyed = {each.label: each.answer.text for each in asked}
        for turn in range(max(len(right) for right, _ in ways.values())):
            row = {label: right[turn % len(right)] for label, (right, _) in ways.items()}
            rows.append({"student": f"right {len(rows)}", "code": code, **row})
        # One wrong answer to a problem at a time, or it might be carried through.
        for label, (_, wrong) in ways.items():
            rows += (
                {"student": f"{label} {len(rows)} {i}", "code": code, **keyed, label: text}
                for i, text in enumerate(wrong)
            )
    faults = []
    for student in marked(tmp_path, PROBLEMS, rows, seed=seed):
        spoilt = student["name"].split()[0]
        for part in student["parts"]:
            is_full = part["marks"] == part["out_of"]
            if (spoilt == "right" and not is_full) or (spoilt == part["label"] and is_full):
                faults.append((part["label"], part["answer"], part["expected"], part["verdict"]))
    assert not faults, "\n".join(map(str, faults))


def verdicts(tmp_path, problem, label, texts, **others):
    rows = [{"student": f"s{i}", **others, label: text} for i, text in enumerate(texts)]
    parts = (student["parts"] for student in marked(tmp_path, [problem], rows))
    return [next(part for part in row if part["label"] == label) for row in parts]


def test_any_three_points_off_a_line_are_a_witness_for_half_planes(tmp_path):
    triples = Random(0).sample(list(combinations(product(range(3), repeat=2), 3)), 25)
    texts = [", ".join(map(str, triple)) for triple in triples]
    found = verdicts(tmp_path, {"kind": "vc", "class": "halfplane"}, "1 points", texts, **{"1": 3})
    off_a_line = [(b - a) * (z - x) != (c - a) * (y - x) for (a, x), (b, y), (c, z) in triples]
    assert [part["verdict"] for part in found] == [["wrong", "right"][x] for x in off_a_line]
    assert set(off_a_line) == {True, False}


def test_any_hypothesis_that_gives_the_labels_is_a_witness(tmp_path):
    problem = {"kind": "shatter", "class": "interval", "points": "1; 2; 3", "labels": "0,1,0"}
    pairs = list(product([Fraction(n, 2) for n in range(2, 7)], repeat=2))
    texts = [f"a = {a}, b={float(b)}" for a, b in pairs]
    found = verdicts(tmp_path, problem, "1 hypothesis", texts, **{"1": "yes"})
    assert [bool(part["marks"]) for part in found] == [1 < a <= 2 <= b < 3 for a, b in pairs]


def test_any_labelling_that_is_missed_is_a_witness(tmp_path):
    problem = {"kind": "shatter", "class": "interval", "points": "1; 2; 3; 4"}
    texts = ["".join(signs) for signs in product("+-", repeat=4)]
    found = verdicts(tmp_path, problem, "1 labelling", texts, **{"1a": 11, "1b": "no"})
    assert [bool(part["marks"]) for part in found] == ["-" in text.strip("-") for text in texts]


def test_the_marker_of_a_sheet_is_that_of_check(tmp_path):
    values = {"H": 1000, "m": 400, "delta": 0.05}
    texts = [f"{n / 1000:g}" for n in range(109, 122)] + ["0.1151", "0.11509", "0.1152"]
    problem = {"kind": "solve", "bound": "hoeffding", "values": values}
    by_check = [workbench.check("hoeffding", answer=text, **values).correct for text in texts]
    assert [bool(part["marks"]) for part in verdicts(tmp_path, problem, "1", texts)] == by_check
    [[question]] = draw_papers(
        check_spec({"problem": [problem]}, ""), 1, 0, Engines(Deadline())
    ).questions
    [answer] = question.posed.answers
    by_platform = [
        text in answer.roundings or abs(Fraction(text) - Fraction(answer.text)) <= answer.tolerance
        for text in texts
    ]
    assert by_platform == by_check


SOLVE = {"kind": "solve", "bound": "haussler", "values": {"H": 973, "eps": 0.1, "delta": 0.05}}
DERIVE = {"kind": "derive", "bound": "H*exp(-eps*m) <= delta", "for": "m"}
RING = {"kind": "solve", "bound": "m >= 2/eps*ln(2/delta)", "values": {"eps": 0.1, "delta": 0.05}}
CUBE = {"kind": "vc", "class": "halfspace dim=d"}
MARKOV = {"kind": "prove", "statement": "E(X + Y) = E(X) + E(Y)", "random": ["X, Y"]}
GROWTH = {"kind": "growth", "class": "interval", "values": {"m": 1}}
KERNEL = {"kind": "kernel", "formula": "x*z - 1", "values": {"dim": 1}}
LIST = {"kind": "decision-list", "attributes": ["hot", "wet"], "examples": "0 0 0; 0 1 1; 1 0 1"}


def own(answer):
    return {"kind": "own", "text": "Find it.", "answer": answer}


def each(verdict, *texts):
    return dict.fromkeys(texts, verdict)


STEPS = "exp(-eps*m) <= delta/H\n-eps*m <= ln(delta/H)\n"


@pytest.mark.parametrize(
    ("problem", "label", "expected"),
    [
        (SOLVE, "1", {"30": "no-union-bound", "92": "too-few-events", "ln(H/delta)/eps": "review"}),
        (SOLVE, "1", {f"{STEPS}m >= 99": "right", "9^9^9^9": "review", "1/0": "review"}),
        (SOLVE, "1", each("review", "m >= 99 or m >= 100", "maybe 12, 99", "99 # or 100")),
        (SOLVE, "1", each("right", "98.76 → 99", "98.76 rounded up to 99", "99 emails")),
        (own("3"), "1", each("review", "3 points or four", "not d = 3", "4) 3", "3 // 4", "3 (4)")),
        (own("3"), "1", each("right", "Q1: 3", "3 hypotheses", "3 (6/2)", "~3", "3 (1 s.f.)")),
        (own("3"), "1", each("review", "3 millions", "3 tenths", "d = 4, d = 3", "3" * 200_000)),
        (own("1/4"), "1", each("right", "P(X > 1) = 1/4", "25 percent", "0.25 (25%)")),
        (own("2^50"), "1", {"2^50 - 1": "wrong", "1.13e15": "right", "2^50": "right"}),
        (own("ceil(10*ln(20))"), "1", {"m >= 30": "right", "m <= 30": "review"}),
        (own("log2(10)"), "1", {"log(10)": "review", "ln(10)": "wrong"}),
        (own("no"), "1", {"No.": "right", "false": "right", "yes": "wrong"}),
        (own("true"), "1", {"true, or maybe not": "review"}),
        (own("m*p + 1"), "1", {"1 + pm": "right", "m*p = m*p + 1": "review"}),
        (own("abs(x)"), "1", {"x": "review", "max(x, -x)": "right"}),
        (own("x <= -1"), "1", {"x <= -7": "not-tight", "-1 >= x": "right"}),
        (own("x >= 10*ln(20)"), "1", {"x >= 29.96": "right", "29.96": "right"}),
        (own("t <= a/b"), "1", {"t = a/b": "right", "b*t <= a": "review", "t >= a/b": "wrong"}),
        (RING, "1", {"30": "one-band"}),
        (
            DERIVE,
            "1 working",
            {
                f"{STEPS}m >= ln(H/delta)/eps": "right",
                f"{STEPS}m <= ln(H/delta)/eps": "not-flipped",
                "m >= ln(H/delta)/eps": "review",
            },
        ),
        (CUBE, "1", {"1 + d": "right", "d^2 - 2d + 3": "small-cases", "n + 1": "review"}),
        (
            CUBE,
            "1 construction",
            {
                "for j in 0..d\nx_i = 1[i == j]\nw_i = y_i\nb = y_0/2": "right",
                "for j in 0..d\nx_i = 1[i == j]\nw_i = y_i\nb = 0": "not-shattered",
            },
        ),
        (
            {"kind": "vc", "class": "interval"},
            "1 proof",
            {"1; 2; 3": "one-arrangement", "Of any three, the middle one is trapped.": "review"},
        ),
        (GROWTH, "1", {"1": "outside-range"}),
        pytest.param(
            MARKOV,
            "1",
            {
                "E(X*Y) = E(X)*E(Y)": "dependent",
                "P(X >= 1) <= E(X)": "condition-unmet",
                "1 = 1": "review",
                "It is obvious.": "review",
            },
            marks=pytest.mark.long,
        ),
        (KERNEL, "1 proof", {"0": "right", "2; 3": "right", "2": "no-fault"}),
        (
            LIST,
            "1c",
            {
                "If wet then 1, else if hot then 1, otherwise 0": "right",
                "if ¬hot then 0 else 1": "mislabels",
            },
        ),
    ],
)
def test_slips_and_written_work(tmp_path, problem, label, expected):
    found = verdicts(tmp_path, problem, label, list(expected))
    assert [part["slip"] or part["verdict"] for part in found] == list(expected.values())
