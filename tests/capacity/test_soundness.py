"""No method's bound may lie below what brute force finds, on random small formulas."""

import contextlib
import random
import runpy
from dataclasses import replace
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import workbench
from workbench.algebra.floats import evaluate
from workbench.capacity.littlestone.rules.learners import Span
from workbench.capacity.reading.orders import Orders
from workbench.capacity.reading.view import VIEWS, NotApplicable, View
from workbench.capacity.vc.rules.upper import example
from workbench.capacity.vc.search.methods import QUERIES, theorem_bounds
from workbench.classes.reading import read_class
from workbench.deadline import Deadline
from workbench.errors import InputError
from workbench.proof.kernel import Proof
from workbench.solver.answers import Answer
from workbench.solver.session import Session

HAS_TREE = runpy.run_path(str(Path(__file__).parents[1] / "proof/judges/capacity.py"))["has_tree"]
LINE = [
    "x - a",
    "x + b",
    "a*x - 1",
    "a*x + b",
    "(x - a)^2 - b",
    "abs(x - a) - 1",
    "x/a - 1",
    "s*(x - b)",
    "x^2 - c",
    "(x - a)*(x - b)",
    "1/(x - a) - c",
    "c",
    "x",
]
PLANE = [
    *LINE[:4],
    "y - b",
    "y - c",
    "s*(y - c)",
    "a*x + b*y",
    "a*x + b*y - c",
    "y - a*x - b",
    "b*x - a*y + c",
    "x + y - c",
    "x*y - a",
    "a*x^2 + b*y - c",
    "(x - a)^2 + y^2 - c",
    "max(x, y) - a",
    "s",
    "y",
]
CENTRAL = ["a*x + b*y", "b*x - a*y", "c*x + y", "s*x + c*y", "x - y", "a*x*y + b*y"]
BENT = [
    "a*abs(x - b) + c*x + s",
    "s*max(a*x, b, 0) - c",
    "abs(x - a)*abs(x - b) - c",
    "min(x, a)*x + b",
]
SPACE = [
    "a*x + b*y + c*z + s",
    "a*x + b*y - z",
    "x + s*y + c*z - a",
    "z - b",
    "x - c",
    "a*x*y + b*z",
]
DOMAINS = [
    "",
    "",
    "",
    "a > 0",
    "b >= 0",
    "a <= 0 and c >= 0",
    "s in {-1, 1}",
    "a > 0 and b < 0",
    "c in {0, 1}",
    "a != 0 or b != 0",
]
SHAPES = [
    "{}",
    "{}",
    "{} and {}",
    "{} or {}",
    "{} xor {}",
    "{} and {} and {}",
    "({} or {}) and not {}",
    "if {} then {} else {}",
]
EXAMPLES = [15, pytest.param(100, marks=pytest.mark.long)]
# Halves and small whole numbers are exact in floating point, so ties are real ties.
VALUES = np.arange(-8, 9) / 2


@st.composite
def classes(draw):
    sides = st.sampled_from(draw(st.sampled_from([LINE, PLANE, PLANE[:12], CENTRAL, BENT, SPACE])))
    atom = st.builds(
        "{} {} 0".format, sides, st.sampled_from(["<", "<=", ">", ">=", ">=", "==", "!="])
    )
    text = draw(st.sampled_from(SHAPES)).format(draw(atom), draw(atom), draw(atom))
    try:
        return read_class(text, where=draw(st.sampled_from(DOMAINS)))
    except InputError:
        return assume(False)


def sampled_table(cls):
    """A row for each hypothesis, over small grids of points and of parameters."""
    rng = np.random.default_rng(0)
    points = np.array(
        list(product(VALUES[2:-2:2] if len(cls.inputs) > 1 else VALUES, repeat=len(cls.inputs)))
    )
    values = {name: rng.choice(VALUES, (6000, 1)) for name in cls.parameters}
    labels = np.broadcast_to(
        evaluate(cls.formula, values | dict(zip(cls.inputs, points.T, strict=True))),
        (6000, len(points)),
    )
    for clause in cls.parameter_domain:
        labels = labels * np.where(evaluate(clause, values), 1, np.nan)
    return np.unique(labels[~np.isnan(labels.sum(axis=1))].astype(int), axis=0)


def most_labellings(cls, sizes):
    """The best count for each size."""
    table, best, picker = sampled_table(cls), {}, random.Random(0)
    for size in sizes:
        subsets = (picker.sample(range(table.shape[1]), size) for _ in range(150))
        best[size] = max(len(set(table[:, subset] @ 2 ** np.arange(size))) for subset in subsets)
    return best


@st.composite
def boxes(draw):
    def side(axis, corner):
        low, high = (draw(st.sampled_from(["<=", "<=", "<=", "<"])) for _ in range(2))
        width = draw(st.sampled_from(["s", "s", "2*s", "1", "s + 1", "c", "s*c"]))
        return f"{corner} {low} {axis} {high} {corner} + {width}"

    return read_class(f"{side('x', 'a')} and {side(draw(st.sampled_from(['y', 'x + y'])), 'b')}")


@pytest.mark.parametrize("examples", EXAMPLES)
def test_no_theorem_or_order_search_is_below_brute_force(examples):
    settings(max_examples=examples)(given(classes() | boxes())(check_theorems_and_orders))()


def check_theorems_and_orders(cls):
    found = most_labellings(cls, range(1, 6))
    views = [View(cls, name, Deadline(60)) for name in VIEWS]
    for value, rule, view in theorem_bounds(views):
        for size, count in found.items():
            assert replace(rule, m=size).bound(view).value >= count, (rule.name, size)
            assert count < 2**size or value >= size, (rule.name, size)
    for view in views:
        with contextlib.suppress(NotApplicable):
            orders = Orders(view)
            for size in 1, 2, 3, 4 if len(orders.axes) < 4 else 3:
                assert orders.richest(size, view.deadline)[0] >= found[size]
                assert found[size] < 2**size or orders.shattered(size, view.deadline)


@pytest.mark.parametrize("relation", ["==", "!="])
@pytest.mark.parametrize("shape", ["{0}", "{0} and {1}", "{0} or {1}"])
def test_no_mistake_tree_is_deeper_than_the_span_allows(shape, relation):
    sides = ["x - a", "a*x - b", "x/a - a", "a", "b*(x - a)", "x^2 - b", "1/(x - a) - b"]
    checked = 0
    for pair in combinations(sides, 2):
        with contextlib.suppress(InputError, NotApplicable):
            cls = read_class(shape.format(*(f"{side} {relation} 0" for side in pair)))
            most = Proof(Span(cls)).conclusion.upper
            assert not HAS_TREE(frozenset(map(tuple, sampled_table(cls))), most + 1), cls.name
            checked += 1
    assert checked >= 8


@pytest.mark.parametrize("examples", EXAMPLES)
def test_no_query_refutes_what_brute_force_finds(examples):
    drawn = given(classes(), st.sampled_from(VIEWS), st.sampled_from([2, 3, 4]))
    settings(max_examples=examples)(drawn(check_queries))()


def check_queries(cls, view_name, size):
    count = most_labellings(cls, [size])[size]
    for method in QUERIES:
        with contextlib.suppress(NotApplicable):
            encoding = method.encoding(View(cls, view_name, Deadline(60)), size)
            for labelling in range(2**size) if count == 2**size else ():
                encoding.script.require(encoding.realises(labelling))
            if count < 2**size:
                encoding.script.require(encoding.realises_more_than(count - 1))
            with Session(
                encoding.script, Deadline(0.2 if encoding.script.nonlinear else 20)
            ) as session:
                assert session.check().answer is not Answer.UNSAT, method


@pytest.mark.parametrize(
    "seed", [0, 1, 2, *(pytest.param(n, marks=pytest.mark.long) for n in (3, 4, 5))]
)
def test_renaming_reordering_and_negating_leave_the_answer_alone(seed):
    rng = random.Random(seed)
    sides = rng.sample(["x - a", "y - b", "x + y - c", "x - a - 1", "y + a", "x - c"], 2)
    first, second = (f"{side} {rng.choice(['<', '>=', '=='])} 0" for side in sides)
    join = rng.choice(["and", "or", "xor"])
    text = f"{first} {join} {second}"
    renamed = text.replace("a ", "t ").replace("b ", "q ").replace("c ", "w ").replace("y", "z")
    results = [
        workbench.vc(each) for each in (text, renamed, f"{second} {join} {first}", f"not ({text})")
    ]
    assert len({bound for result in results for bound in (result.lower, result.upper)}) == 1


@pytest.mark.parametrize(
    "text", ["halfplane", "rectangle", "y == a*x + b", "(x-a)^2 + (y-b)^2 <= 2"]
)
def test_shatter_finds_all_that_a_grid_of_parameters_finds(text):
    cls, points = read_class(text), [(0, 0), (1, 0), (2, 0), (1, 1), (0, 2)]
    grid = np.meshgrid(*[np.arange(-12, 13) / 4] * len(cls.parameters))
    values = {name: axis.reshape(-1, 1) for name, axis in zip(cls.parameters, grid, strict=True)}
    labels = evaluate(cls.formula, values | dict(zip("xy", np.array(points).T, strict=True)))
    result = workbench.shatter(text, points=points)
    assert result.undecided == 0
    assert set(labels @ 2 ** np.arange(5)) <= result.shattering.census.witness.hypotheses.keys()
    assert not {tuple(row) for row in labels.astype(int)} & set(map(tuple, result.missing))


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=4, max_size=7), st.data())
def test_a_conflict_is_a_smallest_one(points, data):
    labels = data.draw(st.lists(st.booleans(), min_size=len(points), max_size=len(points)))

    def conflicts(places):
        positive = np.array([points[i] for i in places if labels[i]])
        return len(positive) > 0 and any(
            all(positive.min(axis=0) <= points[i]) and all(points[i] <= positive.max(axis=0))
            for i in places
            if not labels[i]
        )

    sizes = [n for n in range(1, 6) if any(map(conflicts, combinations(range(len(points)), n)))]
    result = workbench.shatter("rectangle", points=points, labels=[int(label) for label in labels])
    assert result.realisable == (not sizes)
    assert len(result.conflict) == min(sizes, default=0)
    assert not sizes or conflicts(result.conflict)


def test_only_the_cases_assume_that_the_hypothesis_is_not_empty():
    view = View(example("a != 0 and a*x > 0"), "whole", Deadline())
    [test] = [case for case in view.cases if case is not False]
    assert view.may_vanish(test.polynomial) and not view.cases.may_vanish(test.polynomial)
    assert "A hypothesis with a == 0 has no positive point." in [q.meaning for q in view.queries]
