"""Classes and evidence at the edge of what the rules for every size may assume."""

from fractions import Fraction
from itertools import pairwise, product
from random import Random

import pytest

import workbench
from workbench.algebra.numbers.evaluation import is_true
from workbench.capacity.growth_formulas.rules.linear import FewRegions
from workbench.capacity.littlestone.command import LittlestoneResult
from workbench.capacity.littlestone.rules.sized import Thresholds
from workbench.capacity.measure.bracket import Bracket
from workbench.capacity.rules.linear import FewFeatures, IndependentFunctions
from workbench.capacity.sizes.definitions import Definition
from workbench.capacity.sizes.logic import Logic
from workbench.capacity.sizes.ranges import ONE, rounded
from workbench.capacity.sizes.reading import without_not
from workbench.capacity.sizes.statement import sized_example
from workbench.capacity.vc.rules.sized.changes import Line
from workbench.capacity.vc.rules.sized.counting import SauerProduct
from workbench.classes.records import any_from_record, to_record
from workbench.classes.sizes import at
from workbench.deadline import Deadline
from workbench.errors import InputError
from workbench.notation.parser import parse_formula, parse_term
from workbench.notation.tree import Indexed, Name
from workbench.proof.kernel import Proof, Rejected
from workbench.solver.answers import Answer


@pytest.mark.parametrize("weight", ["ln(a_i)", "log10(a_i)", "a_i^0.5 - 1", "sqrt(a_i) - 1"])
def test_a_hypothesis_with_no_value_adds_a_labelling(weight):
    # At d = 1, the points -1 and 1 are both negative only where the weight is undefined.
    cls = sized_example(f"sum(({weight})*x_i, i, 1, d) > -1/2")
    assert rounded("floor", Proof(FewFeatures(cls)).conclusion.upper, {"d": 1}) == 2


@pytest.mark.parametrize(
    "text",
    [
        "sum(a_i*x^i, i, 0, d) > ln(-1 - x^2)",
        "sum(a_i*x^i, i, 0, d) > (-1 - x^2)^0.5",
        "sum(a_i*x^i*i/i, i, 0, d) > 0",
        "sum(a_i*x^i, i, 0, d)*(d - 1)/(d - 1) > 0",
        "sum(a_i*x^i, i, 0, d) + b*sqrt(-1 - x^2)*0 > 0",
    ],
)
def test_a_formula_that_is_never_defined_at_some_size_shatters_nothing(text):
    with pytest.raises(Rejected):
        Proof(IndependentFunctions(sized_example(text)))


def test_parameters_that_are_not_all_zero_may_still_make_every_weight_zero():
    points, values = [(1, 0), (-1, 1), (-1, -1)], range(-3, 4)
    found = {tuple(a * x + b * y > 0 for x, y in points) for a, b in product(values, values)}
    spare = sized_example("a*x + b*y + c*x*0 > 0 where c != 0")
    assert rounded("floor", Proof(FewRegions(spare, "m")).conclusion.upper, {"m": 3}) == len(found)
    quadratic = workbench.growth(
        "sum(sum(a_ij*x_i*x_j*y, j, 1, d), i, 1, d) > 0",
        inputs="x,y",
        where="any(any(a_ij != 0, j, 1, d), i, 1, d)",
        m="m",
    )
    assert rounded("floor", parse_term(quadratic.upper), {"d": 2, "m": 4}) == 15


def test_points_cannot_see_the_labels_by_way_of_an_index():
    with pytest.raises(InputError, match="names of their own"):
        workbench.vc("halfspace dim=d", proof="for j in 1..5*d\nx_y = y_j\nw_i = 1\nb = 0")


def test_points_cannot_see_the_hypothesis_by_way_of_an_index():
    cls = sized_example("all(x_i > w_i, i, 1, n) where x, w in {0,1}^n")  # a finite class
    peeking = Definition("x", ("w",), Indexed("w", (ONE,)))
    with pytest.raises(Rejected, match="stray"):
        Proof(Thresholds(cls, None, ("t", "s"), (peeking,), (Definition("w", ("i",), Name("s")),)))


@pytest.mark.parametrize("size", ["#1", "x", "a", "e", "pi", "2*d"])
def test_a_stored_size_is_a_name_of_its_own(size):
    record = to_record(sized_example("box dim=d"))
    with pytest.raises(InputError):
        any_from_record(record | {"sizes": ["d", size]})


@pytest.mark.parametrize("text", ["sum(w_i*u_i, i, 1, d) > 0", "sum(a_i, i, 1, x) > 0"])
def test_a_class_for_every_size_needs_an_input(text):
    with pytest.raises(InputError, match="has no input"):
        workbench.vc(text)


@pytest.mark.parametrize(
    ("text", "claim"), [("decision-lists n=2*k k=1", "3"), ("intervals k=3*k", "6")]
)
def test_a_letter_in_a_clause_is_the_one_that_the_user_chose(text, claim):
    result = workbench.vc(text, where="k <= 1", claim=claim, timeout=600)
    assert result.verdict == "proved"
    assert to_record(any_from_record(record := to_record(result.known.cls))) == record
    assert workbench.vc(text, where="k <= 2", claim=claim).counterexample == {"k": 2}


def test_a_sample_may_have_more_points_than_the_domain():
    result = workbench.growth("x == a", where="x in 1..2", m=3, timeout=600)
    assert (result.lower, result.upper) == (3, 3)


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("any(-2*x > a_i, i, 1, k)", False),
        ("all(-x/2 < a_i, i, 1, k)", True),
        ("all(abs(x - a_i) > 1, i, 1, k)", True),
        ("any(abs(x - a_i) <= 1, i, 1, k)", False),
        ("all(x > sqrt(a_i), i, 1, k)", None),
        ("all(x > ln(a_i), i, 1, k)", None),
        ("prod(x - a_i, i, 1, k) > 0", True),
        ("prod(a_i - x, i, 1, k) > 0", None),
        ("all(b*x > a_i, i, 1, k)", None),
        ("all((x - a_i)^2*(b - x) < 0, i, 1, k)", True),
        ("any(x == a_i, i, 1, k) xor (x > b)", True),
        ("all(x > a_i, i, 1, k) xor (x > b)", False),
        ("any(b*x > a_i, i, 1, k) or x > c", True),
        ("any(b*x > a_i, i, 1, k) and x < c", False),
        ("all(x > a_i, i, 1, k) and x > c", True),
    ],
)
def test_the_changes_along_a_line_and_the_last_label(text, last):
    cls, rng = sized_example(text), Random(text)
    changes = Line("x").changes(cls.formula, ())
    assert changes.last is last
    line = [*(Fraction(x, 2) for x in range(-14, 15)), Fraction(1000)]
    for k in 1, 2, 3:
        fixed = at(cls, {"k": k})
        values = {name: Fraction(rng.choice((-3, -2, -1, 2, 3))) for name in fixed.parameters}
        labels = [is_true(fixed.formula, values | {"x": x}) for x in line]
        assert sum(a != b for a, b in pairwise(labels)) <= rounded("floor", changes.most, {"k": k})
        assert last in (None, labels[-1])


def test_a_factor_of_zero_does_not_hide_where_a_formula_is_defined():
    # It is true just where sin(a*x) >= 0, and those sets shatter any number of points.
    with pytest.raises(Rejected):
        Proof(FewFeatures(sized_example("0*sqrt(sin(a*x)) + sum(b*x^i, i, 1, d) >= 0")))
    intervals = workbench.growth("0*sqrt((x - a)*(c - x)) + b > 0", m=20, timeout=600)
    assert (intervals.lower, intervals.upper) == (211, 211)


@pytest.mark.parametrize(
    ("text", "where"),
    [("x > a", "a in 1..n and a > 1"), ("a <= x <= b", "x in 1..n + 5 and a, b in 1..n and a < b")],
)
def test_a_class_that_is_empty_at_one_size_has_no_labelling_there(text, where):
    result = workbench.growth(text, where=where, m="m", timeout=600)
    assert rounded("ceil", parse_term(result.lower), {"n": 1, "m": 1}) == 0


@pytest.mark.parametrize("relation", ["<", "<=", ">", ">=", "==", "!="])
def test_a_comparison_of_a_sign_keeps_its_truth_when_the_sign_is_dropped(relation):
    for value, x in product(("-2", "-1", "0", "1/2", "1"), (-3, 0, 1, 2)):
        for sides in ("sign(x/(x - 1))", value), (value, "sign(x/(x - 1))"):
            test, point = parse_formula(f" {relation} ".join(sides)), {"x": Fraction(x)}
            assert is_true(without_not(test), point) == is_true(test, point)


@pytest.mark.parametrize(
    ("text", "value"), [("sign(w·x) == 1 dim=d", "d"), ("||x - c|| >= r", "d + 1")]
)
def test_another_spelling_or_the_complement_has_the_same_dimension(text, value):
    assert workbench.vc(text, timeout=600).value == value


def test_a_network_may_divide_by_the_outcome_of_a_comparison():
    divided, multiplied = (
        Proof(SauerProduct(sized_example(f"sum(v_i{by}(if x > a_i then 1 else 2), i, 1, k) > b")))
        for by in "/*"
    )
    assert divided.conclusion.upper == multiplied.conclusion.upper


def test_a_range_with_no_whole_number_in_it_rules_out_no_size():
    logic = Logic(["d"])
    logic.assume(parse_formula("d == 1 and not sup(i, i, d/2, d/2) > 0"))
    assert logic.solve(Deadline()).answer is Answer.SAT


@pytest.mark.parametrize(
    ("text", "where", "value"),
    [
        ("1/2 <= 1/(1 + exp(-(<w, x> + b)))", None, "d + 1"),
        ("relu(<w, x>) > 0", None, "d"),
        ("<w, x> + b >= 0", "||w|| = 1", "d + 1"),
    ],
)
def test_half_spaces_in_disguise(text, where, value):
    assert workbench.vc(text, where=where, claim=value, timeout=200).verdict == "proved"


def test_a_comparison_of_two_constant_calls_is_left_alone():
    from workbench.capacity.sizes.reading import formula_of
    from workbench.capacity.sizes.statement import sized_example

    cls = sized_example("w·x >= 0 and abs(1) >= abs(0) dim=d")
    assert formula_of(cls) == cls.formula


@pytest.mark.parametrize("where", ["d >= 0", "0 <= d", "d > -1", "d != 3"])
def test_a_verdict_covers_no_size_below_one(where):
    # At d = 0 the dimension is 1, so "for every d with d ≥ 0" would be false.
    result = workbench.vc("polynomials degree=d", where=where, claim=">= 2")
    assert "proved for every d with d ≥ 1" in " ".join(str(result).split())


def test_a_small_size_with_no_bound_leaves_the_question_undecided(monkeypatch):
    def nothing_found(cls, goal):
        return Bracket(cls, None, None)

    monkeypatch.setattr(LittlestoneResult, "for_every_size", staticmethod(lambda *_: ()))
    monkeypatch.setattr(LittlestoneResult, "find", staticmethod(nothing_found))
    assert "Undecided" in repr(workbench.littlestone("any(x = a_i, i, 1, n)"))
