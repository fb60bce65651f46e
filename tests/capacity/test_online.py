"""Littlestone and teaching dimensions, against their definitions."""

import json
import math
import random
from fractions import Fraction
from functools import cache
from itertools import combinations, product

import pytest

import workbench
from workbench.algebra.numbers.evaluation import rational
from workbench.capacity.count.listing import tabulated
from workbench.capacity.littlestone.search.trees import TreeSearch
from workbench.classes.table import TableClass
from workbench.deadline import Deadline
from workbench.errors import InputError
from workbench.notation.parser import parse_term

RAYS = {"where": "x in 1..7 and a in 1..8"}


def splits(rows):
    width = max(rows).bit_length()
    ones = (frozenset(row for row in rows if row >> i & 1) for i in range(width))
    return [(side, rows - side) for side in ones if side and side != rows]


def game(combine):
    """The value of a version space, from the values and sizes of the two sides of each split."""

    @cache
    def value(rows):
        return combine(
            [[(value(side), len(side)) for side in each] for each in splits(rows)] or None
        )

    return value


littlestone = game(lambda moves: max(1 + min(a[0], b[0]) for a, b in moves) if moves else 0)
queries = game(lambda moves: min(1 + max(a[0], b[0]) for a, b in moves) if moves else 0)
consistent = game(lambda moves: max(1 + max(a[0], b[0]) for a, b in moves) if moves else 0)
halving = game(
    lambda moves: max(
        a[0] + (a[1] <= b[1])
        for move in moves or [[(0, 1), (0, 0)]]
        for a, b in (move, move[::-1])
        if a[1]
    )
)


def smallest_teaching_set(rows, target, width):
    masks = (
        sum(1 << i for i in c) for n in range(width + 1) for c in combinations(range(width), n)
    )
    return next(m for m in masks if all((row ^ target) & m for row in rows - {target})).bit_count()


def random_table(seed):
    rng = random.Random(seed)
    width = rng.randint(2, 7)
    density = rng.choice([0.15, 0.3, 0.5])
    draws = range(rng.randint(1, 40))
    rows = frozenset(sum((rng.random() < density) << i for i in range(width)) for _ in draws)
    points = [(Fraction(i),) for i in range(width)]
    return TableClass("t", ["x"], points, {str(row): row for row in rows}), rows, width


@pytest.mark.parametrize("seed", range(40))
def test_random_tables(seed):
    cls, rows, width = random_table(seed)
    online, taught = workbench.littlestone(cls), workbench.teaching(cls)
    assert online.lower == online.upper == littlestone(rows)
    assert workbench.vc(cls).lower <= online.lower <= math.log2(len(rows))
    assert online.to_json()["learners"] == {
        "halving": dict.fromkeys(["lower", "upper"], halving(rows)),
        "consistent": dict.fromkeys(["lower", "upper"], consistent(rows)),
    }
    needed = {str(row): smallest_teaching_set(rows, row, width) for row in rows}
    assert taught.lower == taught.upper == max(needed.values())
    assert taught.queries == (queries(rows), queries(rows))
    for each in taught.sets:
        assert len(each["points"]) == needed[each["target"]] or not each["smallest"]
    assert len(taught.sets) == len(rows)
    assert str(online) and str(taught)


@pytest.mark.parametrize(
    ("text", "where", "value"),
    [
        ("x >= a", "x in 1..7 and a in 1..8", 3),
        ("x >= a", "x in 1..7", 3),
        ("x == a", "x in 1..9 and a in 1..9", 1),
        ("a <= x <= b", "x, a, b in 1..8", 4),
        ("a <= x <= b", "x in 1..8", 4),
        ("conjunctions n=3", None, 4),
        ("conjunctions n=6", None, 7),
        ("parities n=40", None, 40),
        ("x >= a", "a in 1..8", 3),
        ("x == a", None, 1),
        ("x == a and y == b", None, 1),
        ("y == a*x + b", None, 2),
        ("x != a and x != b", None, 2),
        *((name, None, math.inf) for name in ("threshold", "disc", "triangle", "convex", "sine")),
        ("x^2 <= a", "5 <= a <= 9", math.inf),
    ],
)
def test_known_littlestone_dimensions(text, where, value):
    result = workbench.littlestone(text, where=where, timeout=200)
    assert result.lower == result.upper == value


@pytest.mark.parametrize(
    ("text", "where", "value"),
    [
        ("x >= a", "x in 1..7 and a in 1..8", 2),
        ("x == a", "x in 1..6 and a in 0..6", 6),
        ("monotone-conjunctions n=4", None, 4),
        ("conjunctions n=4", None, 16),
        ("parities n=5", None, 5),
    ],
)
def test_known_teaching_dimensions(text, where, value):
    result = workbench.teaching(text, where=where, timeout=200)
    assert result.lower == result.upper == value


@pytest.mark.parametrize("seed", range(6))
def test_symmetric_version_spaces_are_searched_once(seed):
    """Each class is closed under rotation, but for a stray row that must not be overlooked."""
    rng, width = random.Random(seed), 8
    drawn = rng.sample(range(256), 14)
    rows = {(row << k | row >> width - k) & 255 for row in drawn for k in range(width)}
    rows |= {rng.randrange(256) for _ in range(seed % 2)}
    points = [(Fraction(i),) for i in range(width)]
    cls = TableClass("t", ["x"], points, {str(row): row for row in rows})
    search = TreeSearch(listing := tabulated(cls, Deadline()), Deadline())
    search._renaming_work = -1
    assert search.depth(listing.everything) == littlestone(frozenset(rows))


def test_threshold_functions_need_few_version_spaces():
    result = workbench.littlestone("threshold-functions n=4", timeout=200)
    assert result.lower == result.upper == 9
    assert len(result.bracket.above.rule.promises) < 1000


@pytest.mark.parametrize("text", ["point-sets k=k", "all(x != a_i, i, 1, k)"])
def test_few_exceptional_points(text):
    found = workbench.littlestone(text, claim="k", timeout=200).to_json()
    assert found["lower"] == found["upper"] == "k"


def test_the_best_learner_keeps_its_promise_and_the_adversary_forces_it():
    rng = random.Random(0)
    for target in range(1, 9):
        points = rng.sample(range(1, 8), 7)
        labels = [x >= target for x in points]
        played = workbench.littlestone("x >= a", **RAYS, points=points, labels=labels)
        assert played.game.mistakes <= 3 and played.game.target == f"a = {target}"
    for guesses in product("01", repeat=3):
        game = workbench.littlestone("x >= a", **RAYS, predict="".join(guesses)).to_json()["game"]
        labelled = [*zip(game["points"], game["labels"], strict=True)]
        assert (game["mistakes"], game["next"]) == (3, None)
        assert any(all((x >= a) == y for [x], y in labelled) for a in range(1, 9))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"points": "1; 2", "labels": "1,0"}, "No hypothesis gives the first 2"),
        ({"points": "9", "labels": "1"}, "9 is not a point"),
        ({"predict": "1111"}, "stops there"),
        ({"predict": "1", "points": "1"}, "one side"),
    ],
)
def test_a_bad_game(options, message):
    with pytest.raises(InputError, match=message):
        workbench.littlestone("x >= a", **RAYS, **options)


@pytest.mark.parametrize(
    ("text", "lower", "upper"),
    [
        ("threshold", math.inf, math.inf),
        ("x == a", 1, 1),
        ("a <= x <= a + 1", 1, 2),  # Its ends teach it, though it holds every threshold nearby.
    ],
)
def test_teaching_an_infinite_class(text, lower, upper):
    result = workbench.teaching(text)
    assert (result.lower, result.upper) == (lower, upper)
    assert "teaching set" in str(result)


def test_teaching_says_when_it_has_no_argument():
    with pytest.raises(InputError, match="finite domain"):
        workbench.teaching("sin(w*x) > 0")


@pytest.mark.parametrize(
    ("text", "where"),
    [
        ("dictators", None),
        pytest.param("x >= a", "x in 1..n and a in 1..n + 1", marks=pytest.mark.long),
        pytest.param("x == a", "x in 1..n and a in 1..n + 1", marks=pytest.mark.long),
    ],
)
def test_formulas_for_every_size_match_the_search_at_one_size(text, where):
    sizes = {} if where else {"n": "n"}
    taught = workbench.teaching(text, where=where, timeout=200, **sizes).value
    found = workbench.littlestone(text, where=where, timeout=200, **sizes).to_json()["learners"]
    assert found["consistent"]["lower"] == found["consistent"]["upper"]
    for n in 1, 2, 5:
        formulas = taught, found["consistent"]["upper"], *found["halving"].values()
        taught_n, most, low, high = (rational(parse_term(f), {"n": Fraction(n)}) for f in formulas)
        learners = workbench.littlestone(text, where=where, n=n).learners
        assert workbench.teaching(text, where=where, n=n).upper == taught_n
        assert learners["consistent"].least == most
        assert low <= learners["halving"].least <= high


@pytest.mark.parametrize("measure", ["littlestone", "teaching", "count"])
def test_a_certificate_verifies_and_a_changed_one_does_not(measure, tmp_path):
    path = tmp_path / "proof.json"
    getattr(workbench, measure)("a <= x <= b", where="x in 1..8").save_certificate(path)
    assert workbench.verify(path).to_json()["valid"]
    saved = json.loads(path.read_text())
    path.write_text(json.dumps(saved | {"upper": saved["upper"] - 1}))
    assert not workbench.verify(path).to_json()["valid"]


def test_every_measure_takes_claims_and_ranges(cli):
    assert cli("littlestone", "conjunctions", "n=3", "--claim", "3").status == 1
    assert workbench.littlestone("conjunctions n=2..4", claim="n + 1").verdict == "proved"
    assert workbench.teaching("monotone-conjunctions n=1..4").formula == "n"
    assert workbench.count("conjunctions n=1..3", claim="3^n").verdict == "refuted"
    assert workbench.count("decision-lists n=10 k=2", claim="5").verdict == "undecided"
    assert workbench.growth("intervals k=1..2 m=4", claim="2^m").verdict == "refuted"


def test_a_certificate_with_the_older_names_for_every_size_verifies(tmp_path):
    saved = workbench.littlestone("parities", n="n").certificate().decode()
    for rule in "littlestone/halving", "littlestone/shattered":
        assert f'"{rule}"' in saved
        saved = saved.replace(f'"{rule}"', f'"{rule}-at-every-size"')
    (path := tmp_path / "older.json").write_text(saved)
    assert workbench.verify(path).valid
