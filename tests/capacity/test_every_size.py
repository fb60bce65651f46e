"""VC dimensions for every size: known values, claims, and random classes against brute force."""

import json
import random
import runpy
from dataclasses import replace
from pathlib import Path

import pytest

import workbench
from workbench.algebra.terms import number
from workbench.capacity.labellings.shattering import shatter_points
from workbench.capacity.sizes.ranges import rounded
from workbench.capacity.vc.rules.sized.construction import Construction
from workbench.capacity.vc.trial import Trial
from workbench.classes.reading import read_class
from workbench.deadline import Deadline
from workbench.errors import InputError, TimeUp
from workbench.notation import tree
from workbench.proof.certificates import replay
from workbench.proof.kernel import Proof, Rejected

ROOT = Path(__file__).parents[2]
JUDGE = runpy.run_path(str(ROOT / "tests/proof/judges/capacity.py"))["judge_every_size"]
TEMPLATES = "all(t_i == 2 or x_i == t_i, i, 1, n)", "x in {0,1}^n and t in {0,1,2}^n"


def vc(*words, **options):
    return workbench.vc(*words, timeout=600, **options)


def said(result):
    return " ".join(str(result).split())


QUICK = [
    ("w·x + b >= 0 dim=d", None, "d + 1"),
    ("||x - c|| <= r", None, "d + 1"),
    ("x^d + sum(a_i*x^i, i, 0, d - 1) > 0", None, "d"),
    ("polygon k=k", "k >= 3", "2*k + 1"),
    ("decision-lists n=n k=k", "k <= n", "sum(binomial(n, i), i, 0, k)"),
    ("k-cnf n=n k=k", None, "<= (2*n + 1)^k"),
]
SLOWER = [
    ("w_0 + sum(w_i*x_i, i, 1, d) > 0", None, "d + 1"),
    ("all(abs(x_i) <= a_i, i, 1, d)", None, "d"),
    ("any(a_i <= x <= b_i, i, 1, M) xor (s > 0)", None, "2*M + 1"),
    ("all(x != a_i, i, 1, k)", None, "k"),
    ("any(x >= a_i, i, 1, k)", None, "1"),
    ("b + sum(a_i*cos(i*x) + c_i*sin(i*x), i, 1, d) > 0", None, "2*d + 1"),
    ("sum(sum(a_ij*x_i*x_j, j, 1, d), i, 1, d) > 0", None, "binomial(d + 1, 2)"),
    ("conjunctions n=n", "n >= 2", "n"),
    ("decision-trees n=M", None, "2^M"),
    ("simplices dim=n", None, ">= 2*(n + 1)*floor(n/2)"),
    (
        "sparse-halfspaces dim=d k=k",
        None,
        ">= max(k, floor(log2(d)), k*floor(log2(d/k)))",
    ),
    ("any(a_i <= x <= b_i and c_i <= y <= d_i, i, 1, k)", None, "<= 8*k*log2(3*k)"),
    ("r <= ||x|| <= R", None, "2"),
    (*TEMPLATES, "< 2^n"),
]


@pytest.mark.parametrize(
    ("text", "where", "claim"),
    [*QUICK, *(pytest.param(*row, marks=pytest.mark.long) for row in SLOWER)],
)
def test_a_true_claim_is_proved_and_its_certificate_verifies(text, where, claim):
    result = vc(text, where=where, claim=claim)
    assert (result.verdict, result.status) == ("proved", 0)
    assert "is proved for every" in said(result)
    assert replay(json.loads(result.certificate()), "saved", Deadline()).conclusion.sizes


@pytest.mark.parametrize(
    ("text", "claim", "sizes"),
    [
        ("polynomials degree=d", "d + 1 + floor(d/1000)", {"d": 1000}),
        ("polynomials degree=d", "<= 10^12", {"d": 10**12}),
        ("polynomials degree=d", "(3*d + 1)/2", {"d": 2}),
        ("polynomials degree=d", "inf", {"d": 1}),
        ("polygon k=k", "> k + floor(k^2/500)", {"k": 501}),
        ("decision-lists n=n k=k", "<= n + 1", {"n": 2, "k": 2}),
        ("conjunctions n=n", "n", {"n": 1}),
        ("cube dim=d", "2*d", {"d": 2}),
    ],
)
def test_a_false_claim_gets_the_least_size_at_which_it_fails(text, claim, sizes):
    result = vc(text, claim=claim)
    assert (result.status, result.counterexample, result.to_json()["least"]) == (1, sizes, True)


def test_small_cases_alone_prove_nothing(cli):
    run = cli("vc", "simplices", "dim=d", "--claim", "<= 9*d^2", "--json", "--timeout", 1)
    assert (run.status, run.json["verdict"], run.json["value"]) == (3, "undecided", None)


@pytest.mark.parametrize(
    "options",
    [{"claim": "k + 1"}, {"claim": "<= inf"}, {"where": "d > 3 and d < 2"}, {"where": "2*d == 5"}],
)
def test_a_question_that_means_nothing_is_refused(options):
    with pytest.raises(InputError):
        vc("halfspace dim=d", **options)


def test_the_construction_reads_as_in_a_textbook():
    text = said(vc("halfspace", dim="d"))
    for part in "is d + 1 for every d.", "the origin and unit vectors", "wᵢ = yᵢ", "b = y₀/2":
        assert part in text


@pytest.mark.parametrize("text", ["ball dim=20", "polygon k=10"])
def test_the_same_rule_settles_a_large_fixed_size(text):
    result = vc(text)
    assert (result.lower, result.upper, len(result.points)) == (21, 21, 21)
    assert len(set(map(tuple, result.points))) == 21
    assert (
        "ball" in text or workbench.shatter(text, points=result.points[:4], timeout=600).shattered
    )
    proved = replay(json.loads(result.certificate()), "saved", Deadline()).conclusion
    assert proved.is_about(read_class(text)) and proved.lower == 21


def test_a_bound_takes_the_formula():
    formula = workbench.solve("vc-blumer", for_="m", class_="polynomials degree=n").formula
    given = workbench.solve("vc-blumer", for_="m", d="n + 1").formula
    assert formula == given


def test_a_sheet_can_ask_for_every_size(tmp_path):
    spec = {"title": "Quiz", "problem": [{"kind": "vc", "class": "point-sets k=k"}]}
    workbench.sheet(spec, tmp_path / "quiz.md", solutions="inline", timeout=600)
    text = (tmp_path / "quiz.md").read_text(encoding="utf-8")
    assert "for every $k$" in text and "At least $k$" in text and "At most $k$" in text


ALONG = ["x - a_i", "x - b_i", "x + a_i - i", "a_i*x - 1", "abs(x - a_i) - 1", "x^2 - b_i", "x - c"]
ACROSS = ["x_i - a_i", "x_i + b_i", "x_i - c", "abs(x_i) - a_i", "a_i*x_i", "x_i - a_i - c"]
SUMMED = ["a_i*x_i", "a_i*x_i^2", "c*x_i", "(x_i - a_i)^2", "a_i*x_1", "a_i*x_i + b_i", "a_i^2*x_i"]
POWERS = ["a_i*x^i", "a_i*x^(2*i)", "c*x^i", "a_i*x", "a_i*x^(d - i)"]
CLAUSES = ["", "", "", "c > 0", "all(a_i >= 0, i, 1, d)", "all(a_i in {0, 1}, i, 1, d)"]


def random_class(rng):
    def test(side):
        return f"{side} {rng.choice(['<', '<=', '>', '>=', '>=', '==', '!='])} 0"

    if rng.random() < 0.35:
        text = test(
            f"sum({rng.choice(SUMMED + POWERS)}, i, 1, d){rng.choice(['', ' + c', ' - 1'])}"
        )
    else:
        sides = rng.choice([ALONG, ACROSS])
        parts = (test(rng.choice(sides)) for _ in range(rng.randint(1, 2)))
        body = rng.choice([" and ", " and ", " or "]).join(parts)
        text = f"{rng.choice(['any', 'all'])}({body}, i, 1, d)"
    return rng.choice(["{}", "{}", "{}", "not ({})", "({}) xor (s > 0)"]).format(text)


@pytest.mark.parametrize(
    "seed", [2, *(pytest.param(n, marks=pytest.mark.long) for n in range(3, 60))]
)
def test_what_is_proved_of_a_random_class_holds_at_small_sizes(seed):
    rng = random.Random(seed)
    text, where = random_class(rng), rng.choice(CLAUSES)
    try:
        result = workbench.vc(text, where=where, timeout=2)
    except InputError:  # The clause is about a name that the formula lacks.
        result = workbench.vc(text, timeout=2)
    known = result.known
    for d in 1, 2:
        fixed = workbench.vc(known.class_at({"d": d}), timeout=0.5)
        assert fixed.upper is None or rounded("ceil", known.lower, {"d": d}) <= fixed.upper, text
        assert known.upper is None or rounded("floor", known.upper, {"d": d}) >= fixed.lower, text
    # Sampled parameters can miss a labelling, so the points are given to the exact engine.
    JUDGE(replace(known, lower=number(0)), rng)
    for step in result.proof.steps() if result.proof else ():
        if isinstance(step.rule, Construction) and (points := Trial(step.rule, {"d": 3}).points()):
            assert shatter_points(known.class_at({"d": 3}), points, Deadline(600)).shattered, text


def mutants(term):
    """The term with one number changed, one sign flipped, or one index moved."""
    parts = tree.children(term)
    if isinstance(term, tree.Number):
        yield from (number(term.value + 1), number(term.value * 3 - 1))
    if isinstance(term, tree.Indexed):
        yield tree.Negative(term)
        yield replace(term, indices=tuple(tree.Operation("+", i, number(1)) for i in term.indices))
    for place, part in enumerate(parts):
        for mutant in mutants(part):
            others = iter([*parts[:place], mutant, *parts[place + 1 :]])
            yield tree.map_children(term, lambda _: next(others))  # noqa: B023


@pytest.mark.parametrize(
    "name",
    [
        "halfspace",
        *(
            pytest.param(n, marks=pytest.mark.long)
            for n in ("box", "intervals", "dictators", "parities")
        ),
    ],
)
def test_a_mutated_construction_is_rejected_unless_it_still_works(name):
    data = json.loads((ROOT / "proofs" / f"{name}-every-size.json").read_text())
    rules = (step.rule for step in replay(data, name, Deadline()).steps())
    rule, rejected = next(each for each in rules if isinstance(each, Construction)), 0
    changed = [
        replace(
            rule,
            over=(replace(rule.over[0], high=tree.Operation("+", rule.over[0].high, number(1))),),
        )
    ]
    for field in "points", "parameters":
        for place, own in enumerate(known := getattr(rule, field)):
            for value in mutants(own.value):
                others = *known[:place], replace(own, value=value), *known[place + 1 :]
                changed.append(replace(rule, **{field: others}))
    for mutant in changed[:12]:
        try:
            Proof(mutant, Deadline(2))
        except (Rejected, TimeUp):
            rejected += 1
        else:
            assert mutant.size == rule.size
            trials = (Trial(mutant, dict.fromkeys(rule.cls.sizes, size)) for size in (1, 2, 4))
            assert not any(trial.fault(Deadline()) for trial in trials)
    assert rejected > 3


@pytest.mark.parametrize(
    ("command", "words", "unwanted"),
    [
        ("vc", "decision-trees n=n", ["min(n, n)"]),
        ("vc", "sparse-halfspaces dim=d k=1", ["1 − 1", "w₁, …, w₁", "for every d with"]),
        ("growth", "symmetric-functions n=n m=k", ["(if k ≥"]),
    ],
)
def test_a_page_leaves_out_what_says_nothing(command, words, unwanted):
    page = " ".join(repr(getattr(workbench, command)(*words.split())).split())
    assert [text for text in unwanted if text in page] == []


def test_the_halving_argument_is_given_once():
    page = " ".join(repr(workbench.littlestone("parities", n="n")).split())
    assert page.count("The halving learner keeps") == 1


def test_a_family_too_large_to_search_gets_the_bound_for_every_size(tmp_path):
    result = workbench.vc("decision-trees", n=40, depth=20, timeout=60)
    assert result.lower == 2**20
    result.save_certificate(tmp_path / "trees.json")
    assert workbench.verify(tmp_path / "trees.json").valid
