"""Questions that are easily misread, and forged evidence. None may get the wrong verdict."""

import json
from dataclasses import replace

import pytest

from workbench import InputError, WrittenProof, prove, verify
from workbench.deadline import Deadline
from workbench.inequalities.proving.reading import read_question as read_plain
from workbench.inequalities.proving.rules.checks import read, where
from workbench.inequalities.proving.rules.logic import Algebra, evident
from workbench.inequalities.proving.rules.sums import Summed
from workbench.inequalities.proving.search.counterexamples import counterexample
from workbench.notation.tree import Comparison, Probability
from workbench.probability.deciding import read_question
from workbench.probability.refuting import refute
from workbench.probability.rules.logic import Assumed
from workbench.probability.rules.operators import UnionBound
from workbench.probability.rules.samples import situation
from workbench.probability.scripts.reading import read_script
from workbench.proof.holds import Given
from workbench.proof.kernel import Proof, Rejected


@pytest.mark.parametrize(
    ("statement", "random", "facts"),
    [
        ("X_1 >= 2", "X_i; Y_i", ["X_i >= 2*Y_(i+1) and Y_i >= 1"]),
        ("Y <= 2", "X_i; Y", ["X_i <= 1 and Y <= X_1 + X_2"]),
        ("E(Y) = 0", "X, Y iid", ["E(X) = 0"]),
        ("Var(Y) = 0", "X_i independent; Y", ["X_i = Y"]),
        ("p <= 1", "X_i iid ~ Bernoulli(p)", []),
    ],
)
def test_a_counterexample_meets_every_assumption(statement, random, facts):
    assert (
        refute(*read_question(statement, [random], facts, Deadline()), Deadline(), range(4)) is None
    )


@pytest.mark.parametrize(
    ("statement", "random", "facts", "message"),
    [
        ("E(L_(1,1)) = E(L_(1,2))", "L_(j,i) iid over i", None, "one named distribution"),
        ("E(X_1) <= 1", "X_i, L_(j,i) independent over i", None, "one place"),
        ("P(X_1 >= t) <= E(X_1)", "X_t", "X_t >= 0", "t is an index"),
        ("E(X_1) <= 1", "X_e", None, "constant cannot be an index"),
        ("E(ln(X)) = 0", "X ~ Bernoulli(1/2)", None, "can fail"),
        ("E(sqrt(X)^2) <= 0", "X ~ Normal(0, 1)", None, "can fail"),
        ("P(X >= 1) <= 0", "X ~ Normal(0, 1)", "X >= 0", "can fail"),
        ("Var(X + Y) = Var(X) + Var(Y)", "X", None, "Y is not declared"),
        ("E(X*Y) = E(X)*E(Y)", "X", None, "nothing random"),
        ("Var(X + X_1) = Var(X)", "X", None, "not declared"),
        ("E(X_2) = 5", "X_i", "X_i >= 0 and X_1 < 0", "contradict"),
        ("sum(x_i, i, 1, n) >= 0", None, "x_i >= 0 and i >= 2", "cannot restrict"),
        ("sum(x_i, i, 0, n) + x_1 <= -5", None, "x_i <= 1/i", "no values"),
        ("x > 0", None, "x > 1/0", "no values"),
        ("x > 0", None, "x > 1/(y - y)", "no values"),
        ("E(X) > 0", "X", "X > ln(0)", "contradict"),
        ("E(X) = 5/4", "X ~ Binomial(5/2, 1/2)", None, "whole number"),
        ("P(X = 0) <= 1 - p", "X ~ Binomial(n/2, p)", None, "whole number"),
        ("E(X)", "X ~ Bernoulli(1/2)", "E(X) = 1/3", "contradict"),
        ("P(X > 0) >= 0.9", "X ~ Normal(mu, 1)", "P(X > 0) = 1", "can fail"),
        ("P(X > 9) < 10^-99", "X ~ Normal(0, 1)", "P(X > 9) = 0", "can fail"),
        ("P(X > 0) >= 0.9", "X ~ Normal(0, 1)", "E(1[X > 0]) = 1", "do not fit"),
        ("P(X > 0) >= 0.6", "X ~ Normal(0, 1)", "P(X > 0) = p and p > 0.6", "is about 0.5"),
        ("P(X >= 1) <= 1/2", "X ~ Poisson(2)", "P(X >= 1) = 1/2", "do not fit"),
        ("P(X_1 > 0) <= 0.1", "X_i iid ~ Normal(0, 1)", "P(X_i > 0) <= 0.1", "do not fit"),
        ("P(X_2 > 0) <= 0.1", "X_i ~ Normal(0, 1)", "P(X_i > 0) <= 0.1", "do not fit"),
        ("1/E(X) >= 5", "X ~ Rademacher", None, "contradict"),
        ("P(X > 5 and Y > 0)/P(X > 5) = 7", "X, Y", "X <= 1", "contradict"),
        ("E(X^2) <= E(X)^2", None, None, '--random "X"'),
        ("P(A or B) <= P(A) + P(B)", None, None, '--random "A, B events"'),
        ("(for all x > 0: y <= x) implies y <= 0", None, None, "whole numbers only"),
        ("x^2 => 1", None, None, "write >="),
        ("E(X_1*Y_1) = 0", "X_i, Y_i; X_i independent of Y_i", None, "apart"),
        ("E(X) = E(Y)", "X, Y ~ Bernoulli(p), Z ~ Rademacher", None, "semicolons"),
        ("E(sum(X_i, i, 1, floor(x))) = x/2", "X_i ~ Bernoulli(1/2)", None, "whole number"),
        ("sum(E(X), i, 1, a*n) = a*n*E(X)", "X", None, "whole number"),
        ("E((X + Y)/(X + Y))", "X ~ Bernoulli(1/2), Y ~ Rademacher independent", None, "can fail"),
        ("P(X > 0) = 1", "X ~ Uniform(-1, 2)", "relu(X) != 0", "can fail"),
        ("P(X >= 1) = 1", "X ~ Uniform(0, 2)", "floor(X) > 0", "can fail"),
        ("E(1/floor(X)) = 1", "X ~ Uniform(0, 2)", None, "can fail"),
        ("E(X*Y/(X*Y)) = 1", "X ~ Normal(0, 1), Y ~ Bernoulli(1/2) independent", None, "can fail"),
        ("P(X < Y) = 0", "X ~ Normal(0, 1), Y ~ Rademacher independent", "X > Y", "can fail"),
    ],
)
def test_a_question_that_would_change_unseen_is_refused(statement, random, facts, message):
    with pytest.raises(InputError, match=message):
        prove(statement, random=random, where=facts)


@pytest.mark.parametrize(
    ("statement", "random", "facts"),
    [
        ("E(ln(X)) <= 0", "X ~ Uniform(0, 1)", []),
        ("E(ln(X*(1 - Y))) <= 0", "X, Y iid ~ Uniform(0, 1)", []),
        ("E(X/abs(X)) = 0", "X ~ Normal(0, 1)", []),
        ("P(X > Y) = 1/2", "X, Y iid ~ Uniform(0, 1)", ["X != Y", "2*X != Y", "floor(X) != 1"]),
        ("P(X_1/sum(X_i, i, 1, n) > 0) <= 1", "X_i iid ~ Normal(0, 1)", []),
        ("E(X*Y) = 0", "X, Y ~ Bernoulli(1/2)", ["X + Y = 1"]),
        ("E(ln(X + Y)) <= 0", "X ~ Uniform(0, 1), Y ~ Bernoulli(p) independent", []),
        ("E(ln(sum(exp(X_i), i, 1, n))) >= 0", "X_i iid ~ Normal(0, 1)", []),
    ],
)
def test_a_fact_that_the_law_allows_is_kept(statement, random, facts):
    _, model = read_question(statement, [random], facts, Deadline())
    assert any(map(model.is_random, model.given.facts))


@pytest.mark.parametrize(
    ("statement", "random", "facts"),
    [
        ("2^n >= 2", None, "n >= 0"),
        ("eps^2 <= eps", None, "eps <= 2"),
        ("delta < 1", None, "0 < delta <= 1"),
        ("sum(1, i, 1, floor(x)) = x", None, None),
        ("sum(binomial(n, i), i, 0, a*n) >= 2^n", None, "0 <= a <= 1"),
        ("sum(x_i, i, 1, n) + x_1 <= -5", None, "x_i <= 1/i"),
        ("E(eps*X) <= 1", "X", "0 <= X <= 1 and eps <= 2"),
        ("assume n >= 0\n2^n >= 2", None, None),
        ("assume y > 0\nx^2 >= x for all x", None, None),
    ],
)
def test_a_usual_meaning_gives_way_to_what_is_typed(statement, random, facts):
    assert prove(statement, random=random, where=facts).proved is False


@pytest.mark.parametrize(
    ("statement", "facts"),
    [
        ("sum(x_i, i, 1, 20) + sum(x_i, i, 1, 30) >= 0", ["x_i >= 0"]),
        ("x_1 <= 0", ["all(x_(i+1) >= 2*x_i, i, 1, inf)", "all(x_i <= 1, i, 1, inf)"]),
    ],
)
def test_a_fact_about_every_index_is_not_cut_short(statement, facts):
    question = read_plain(statement, facts)
    assert counterexample(question.statement, Given(question.facts), Deadline(), False) is None


@pytest.mark.parametrize(
    ("statement", "random", "facts", "verdict"),
    [
        ("sum(X_i, i, 1, n) >= 0", "X_i", "X_i >= 0", True),
        ("sup(E(X_i), i, 1, n) <= E(sup(X_i, i, 1, n))", "X_i", None, True),
        ("sup(E(X_i), i, 1, n) >= E(sup(X_i, i, 1, n))", "X_i", None, False),
        ("E(sup(X_i, i, 1, n)) >= E(X_1)", "X_i", None, True),
        ("E(sup(X_i, i, 1, n)) >= E(X_2)", "X_i", None, False),
        ("P(X > a xor X > b) = P(a < X <= b)", "X", "a <= b", True),
        ("G(E(X)) <= E(G(X))", "X", "G is convex", True),
        ("G(E(X)) <= E(G(X))", "X", "function G", False),
        ("P(Z != Y) >= 1/2", "Y ~ Rademacher independent of Z", None, True),
        ("P(Z != Y) >= 1/2", "Y ~ Rademacher; Z", None, False),
        ("P(A or B) <= P(A) + P(B)", "A, B events", None, True),
        ("P(A and B) = P(A)*P(B)", "A, B events", None, False),
        ("Cov(X, Y) = E(X*Y) - E(X)*E(Y)", "X, Y", None, True),
        ("P(X >= 3*E(X)) <= 1/3", "X", "X > 0", True),
        ("P(X >= 3*E(X)) <= 1/3", "X", "X >= 0", False),
        ("E(1[X > 0]) <= 1/2", "X", None, False),
        ("P(A and B)/P(B) <= 1", "A, B events", None, True),
        ("P(1[X >= X] > 1) <= 0", "X ~ Normal(0, 1)", None, True),
        ("P(X = 1) = e", "X ~ Bernoulli(1/2)", None, False),
        ("G(E(X)) <= E(G(X))", "X", "G is convex and X >= 0", True),
        ("E(X_2) <= 1/2", "X_i ~ Bernoulli(p/i)", None, None),
        ("Var(X) >= 0", "X ~ Binomial(n - k, p)", None, True),
        ("E(X) >= 0", "X ~ Binomial(n - 2, p)", None, True),
        ("x >= 0 => ln(1 + x) <= x", None, None, True),
        ("for all x > 0, ln x <= x - 1", None, None, True),
        ("for all x > 0: x^2 >= x", None, None, False),
        ("x^2 >= x for all 0 <= x <= 1", None, None, False),
        (r"x^3 >= 0 for all x \ge 0", None, None, True),
        ("x^3 >= 0 for all x ⩾ 0", None, None, True),
        ("x^2 > 0 for all x ∉ {0}", None, None, True),
        ("x^2 >= x for all integers x", None, None, True),
        ("for all real x > 0, x^3 > 0", None, None, True),
        ("m^2 >= m for all real m", None, None, False),
        ("P(X >= t) <= E(X)/t for all real t > 0", "X", "X >= 0", True),
        ("for all i >= 0: i^2 >= i", None, None, True),
        ("for all t > 0: P(X >= t) <= E(X)", "X", "X >= 0", False),
        ("t > 0 => P(X >= t) <= E(X)/t", "X", "X >= 0", True),
        ("if X > 0 then E(X) > 0", "X", None, False),
        ("E(X*Y) = E(X)*E(Y)", "X, Y; X independent of Y", None, True),
        ("random X, Y\nX is independent of Y\nE(X*Y) = E(X)*E(Y)", None, None, True),
        ("E(X) = x/2", "X ~ Binomial(floor(x), 1/2)", None, False),
        ("E(X) = floor(x)/2", "X ~ Binomial(floor(x), 1/2)", None, True),
    ],
)
def test_a_statement_and_its_near_miss(statement, random, facts, verdict):
    assert prove(statement, random=random, where=facts).proved is verdict


@pytest.mark.parametrize("words", ["positive x", "x odd", "even x > -3", "x > -3 even", "integers"])
def test_no_word_after_for_all_is_dropped(words):
    with pytest.raises(InputError, match="not understood"):
        prove(f"x^3 > 0 for all {words}")


@pytest.mark.parametrize(
    ("term", "law", "exists"),
    [
        ("X/Y", "Normal(0, 1)", False),
        ("X*Y^(-2)", "Uniform(-1, 1)", False),
        ("X*exp(Y^2)", "Normal(0, 1)", False),
        ("X*cosh(Y^2)", "Normal(0, 1)", False),
        ("X/exp(-Y^2)", "Normal(0, 1)", False),
        ("exp(-ln(X))", "Uniform(0, 1)", False),
        ("X^X", "Poisson(1)", False),
        ("factorial(X)", "Poisson(1)", False),
        ("X/Y", "Uniform(1, 2)", True),
        ("X/Y", "Rademacher", True),
        ("ln(X)*sqrt(Y)", "Uniform(0, 1)", True),
        ("sigmoid(X)*exp(-Y^2)", "Normal(0, 1)", True),
        ("2^X/(1 + Y)", "Poisson(1)", True),
    ],
)
def test_a_mean_is_taken_to_exist_only_if_the_law_allows_it(term, law, exists):
    _, model = read_question(f"E({term}) <= 0", [f"X, Y iid ~ {law}"], [], Deadline())
    assert bool(model.finite) is exists


def test_a_ratio_of_normals_has_no_mean():
    assert prove("E(X/Y) = 0", random="X, Y iid ~ Normal(0, 1)").proved is None
    assert prove("random X, Y iid ~ Normal(0, 1)\nassume Y != 0\nE(X/Y) = 0").proved is None


def test_a_usual_limit_that_stays_is_in_the_verdict():
    assert "Proved, but only for ε < 1" in repr(prove("eps^2 <= eps", where="eps > 0"))


def test_a_fact_about_x_i_is_about_x_1():
    assert prove("x_1 + x_2 >= 0", where="x_i >= 0").proved is True


def test_a_fact_about_the_last_member_is_not_about_all():
    fact = "x_n >= 1"
    assert read_plain("y >= 0", [fact, "y = sum(x_i, i, 1, n)"]).facts[0].left.stem == "x"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("random X_i\nassume E(X_i) = 0 for i in 2..n\nE(X_1) = 0", "cannot be kept"),
        ("random X_i\nassume X_i = 0 for i in 1..n\nsum(X_i, i, 1, m) = 0", "cannot be kept"),
        ("random X_i\nassume X_i = 0 for i in 1..3\nX_4 = 0", "cannot be kept"),
        ("random X\nassume E(exp(s*X)) <= exp(s^2) for all s\nE(X) = 0", "to be a subscript"),
        ("random X\nwhole zeta1\nP(X > 0) in {0, 1}", "zeta"),
        ("random X\nwhole X\nX^2 >= X", "plain letters"),
        ("assume a_i >= 0\nsum(a_i, i, 1, n) >= 0", "for which i"),
        ("random X\nlet S = 2*X\nS ~ Bernoulli(1/3)\nS = 2*X", "in use"),
        ("random X, Y\nso X, Y are independent\nE(X*Y) = E(X)*E(Y)", "deduced"),
        ("random X_i iid\nrandom X_1 ~ Bernoulli(p)\nE(X_1) = p", "in a family"),
        ("random X in [0, 1], Y\nY <= 1", "line of their own"),
        ("random X in [0, 1] independent of Y\nY <= 1", "line of their own"),
        ("random X\nX <= 1 with probability at most delta", "at least"),
        ("random X\nwith probability less than delta, X <= 1", "at least"),
        ("x^2 >= x for all x > 0\n1 < 2", "assume x > 0"),
        ("for all 0 <= x <= 1: x^2 >= x\n1 < 2", "assume 0 <= x <= 1"),
        ("E(X^2) <= E(X)^2\n1 < 2", "random X"),
        ("random X ~ Rademacher\nassume E(X) = 1\nE(X) > 0", "contradict"),
        ("random X ~ Bernoulli(p)\nlet p = 1/2\nE(X) = p", "in use"),
        ("random X\nX = X\nshow Y ~ Rademacher", "not shown"),
        ("random X_i\nassume X_i >= 0\nassume X_1 < 0\nX_1 > 5", "contradict"),
        ("random X ~ Normal(0, 1)\nassume X >= 0\nP(X >= 1) <= 0", "can fail"),
        ("assume x > 1\nx > 0 by algebra, so x > 5", "new line"),
        ("assume x > 1\nx > 0 by algebra; x > 5", 'new line at "x > 5"'),
        ("assume x > 1\nx > 0 by algebra. Clearly x > 5", "new line"),
        ("assume x > 1\nx > 0 by algebra, which implies x > 5", "new line"),
        ("assume x > 1\nx > 0 by algebra => x > 5", "new line"),
        ("assume x > 1\nx > 0 since x > 1 and hence x > 5", "new line"),
        ("random X_i\nassume X_i = 0 for i in 1..n\nassume b > n\nX_b = 0", "cannot be kept"),
        ("random X_i\nassume X_i = 0 for i in 1..n\nX_m = 0", "cannot be kept"),
        ("random X_i\nassume X_k >= 0 for all k\nassume k <= 3\nX_1 >= 0", "cannot restrict"),
    ],
)
def test_a_line_that_would_change_unseen_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        prove(text)


@pytest.mark.parametrize(
    "text",
    [
        "let p = eps/2\nrandom A ~ Bernoulli(p)\nE(A) = p",
        "random X_i\nassume X_i >= 0 for i in 1..n\nX_1 + X_n >= 0",
        "random X_i iid from Bernoulli(p)\nE(X_1) = p",
        "random X_i\nassume X_i >= 0 for i in 1..n\nassume b <= n\nX_b + X_j >= 0",
        "random X_i\nassume X_k >= 0 for all k\nX_1 >= 0",
        "random X_i\nassume X_s >= 0 for all s\nsum(X_i, i, 1, s) >= 0",
        "random X_n\nassume X_n >= 0\nX_1 >= 0",
        "assume x <= 1 or x >= 2, x > 1\nx >= 2",
        "Let A, B be events\nP(A or B) <= P(A) + P(B)",
        "random X ~ Rademacher\nX > 0 by counting with probability at least 1/2",
    ],
)
def test_definitions_and_harmless_ranges_are_read(text):
    assert prove(text).proved is True


@pytest.mark.parametrize(
    "text", ["assume x_i >= 0 for i from 2 to n\nx_1 >= 0", "random X; Y nonnegative\nX >= 0"]
)
def test_an_assumption_reaches_no_further_than_it_was_typed(text):
    assert prove(text).proved is False


def test_a_later_assumption_cannot_undo_a_confirmed_line():
    proof = WrittenProof("eps^2 <= eps")
    with pytest.raises(InputError, match="line 1 would no longer follow"):
        proof.write("assume eps <= 2")
    assert proof.result().proved


def test_a_claim_is_refuted_only_within_its_range():
    [claim] = read_script("random X_t\nt*X_t <= 3 for t in 1..3").lines[1:]
    assert (claim.bounded.low, claim.bounded.high) == (read("1"), read("3"))
    known = "random X_i\nassume X_1 >= 0 and X_2 >= 0\n"
    assert prove(known + "X_i >= 0 for i in 1..2").proved is not False
    assert prove(known + "X_i >= 0 for i in 1..3").proved is False
    assert prove(known + "X_i >= 0 for i in 1..n").proved is False
    coins = "random X_i ~ Bernoulli(1/i)\n"
    assert prove(coins + "E(X_i) >= 1/3 for i in 1..3").proved is not False
    assert prove(coins + "E(X_i) >= 1/3 for i in 1..4").proved is False


def test_the_page_says_what_the_letters_are():
    page = repr(prove("E(X_i + Y) = E(X_i) + Y", random="X_i"))
    assert "i stands for each of 1, 2, 3" in page
    assert "Y is not random" in page


@pytest.mark.parametrize("name", ["-x", "#0", "2"])
def test_a_certificate_cannot_disguise_a_name(name, tmp_path):
    data = json.loads(prove("x^2 >= 0").certificate())
    steps = json.loads(json.dumps(data["steps"]).replace('["x"]', json.dumps([name])))
    path = tmp_path / "forged.json"
    path.write_text(json.dumps({"format": data["format"], "version": 2, "steps": steps}))
    assert "A name is malformed" in repr(verify(path))


def test_a_constant_is_not_mistaken_for_an_index():
    with pytest.raises(Rejected):
        Proof(Algebra(read("sum(e - 5/2, e, 1, n) >= 0"), where("n >= 1", whole="n")))
    with pytest.raises(Rejected):
        Proof(Summed(evident("e >= 5/2"), read("sum(e, e, 1, n)"), where("n >= 1", whole="n")))


def test_an_endless_union_runs_over_an_index():
    model, (event, series) = situation("X", "", "any(x < 5, x, 1, inf)", "sum(0, x, 1, inf) <= 0")
    each = Comparison("<=", Probability(event.body), series.right)
    # These hold where the free x is 100, which says nothing of the bound one.
    model = replace(model, indices=frozenset()).adding(each, series)
    with pytest.raises(Rejected, match="not an index"):
        Proof(UnionBound(model, event, *(Proof(Assumed(model, f)) for f in (each, series))))


def test_a_proof_stops_once_it_has_reached_its_goal():
    steps = prove("Var(X) = E(X^2) - E(X)^2", random="X").to_json()["steps"]
    assert [step["statement"] for step in steps].count(steps[-1]["statement"]) == 1


@pytest.mark.parametrize(
    ("random", "fact"),
    [
        ("X ~ Normal(0, 1)", "P(X > 0) = 1/2"),
        ("X ~ Normal(0, 1)", "P(X > 1.96) <= 0.025"),
        ("X ~ Normal(0, 1)", "P(X = 0) = 0"),
        ("X ~ Normal(0, 1)", "P(X > t) <= delta"),
        ("X ~ Poisson(2)", "P(X = 0) = exp(-2)"),
        ("X ~ Poisson(10^30)", "P(X >= 1) >= 1/2"),
        ("X ~ Uniform(a, b)", "P(X > 0) = 1"),
        ("X, Y ~ Normal(0, 1)", "P(X = Y) = 1"),
    ],
)
def test_a_probability_that_the_laws_allow_may_be_assumed(random, fact):
    assert prove(fact, random=random, where=fact).proved is True


def test_a_mean_that_has_no_formula_equals_itself():
    assert prove("E(X) = E(X)", random="X").proved is True
    with pytest.raises(InputError, match="no formula"):
        prove("E(X)", random="X")


@pytest.mark.parametrize("law", ["Poisson(10^30)", "Binomial(10^30, 1/2)"])
def test_counts_too_large_to_draw_are_refused(law):
    with pytest.raises(InputError, match="cannot be drawn"):
        prove("P(X > 5)", random=f"X ~ {law}", trials=1000)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("E(sum(X_i, i, 1, n/2)) >= 0", "The upper limit"),
        ("assume sum(X_i, i, 1, n/2) >= 0", "The upper limit"),
        ("E(X_0) >= 0", "The subscripts"),
        ("assume i <= 3", "i stands for every index"),
        ("assume X_i >= 0", "This needs"),
        ("Var(X_1) >= E(Y)", "In .* nothing random"),
    ],
)
def test_a_fault_in_the_setting_names_its_line(line, message):
    with pytest.raises(InputError, match=f"^Line 3: {message}"):
        prove(f"random X_i ~ Normal(0, 1)\nE(X_1) = 0\n{line}")
