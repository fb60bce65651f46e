import copy
import json
import runpy
from pathlib import Path

import cvc5
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench
from workbench.capacity.migrations import migrated
from workbench.classes.catalogue import CATALOGUE
from workbench.deadline import Deadline
from workbench.errors import InputError
from workbench.proof.certificates import replay
from workbench.proof.kernel import Rejected

PROOFS = Path(__file__).parents[2] / "proofs"
RELEASED = Path(__file__).parents[1] / "released" / "v1"
SQUARE = "0,0; 1,0; 0,1; 1,1"
HARD_FOR_CVC5 = "ball-every-size", "sparse-halfspaces-every-size"
LARGE = (
    "rotated-rectangle",
    "sparse-halfspaces-every-size",
    "disc-or-halfplane",
    "either-side-triangle",
    "two-squares",
    "wedge-or-halfplane",
)
GENERATOR = runpy.run_path(str(PROOFS / "generate.py"))


def load(stem):
    return json.loads((PROOFS / f"{stem}.json").read_text())


def check(data):
    return replay(migrated(data, "test"), "test", Deadline(120)).conclusion


def rows(data):
    return data["steps"][0]["evidence"]["witness"]["hypotheses"]


def construction(data):
    return data["steps"][2]["evidence"]


def upper(data):
    return data["steps"][-2]["evidence"]


def narrow(data, clause):
    for holder in data["class"], *(step["evidence"].get("cls", {}) for step in data["steps"]):
        holder["where"] = [clause]


def cvc5_answer(query, effort=0):
    solver = cvc5.Solver(terms := cvc5.TermManager())
    solver.setOption("rlimit-per", str(effort))
    parser = cvc5.InputParser(solver, symbols := cvc5.SymbolManager(terms))
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, query, "query")
    output = ""
    while not (command := parser.nextCommand()).isNull():
        output += command.invoke(solver, symbols)
    return output.strip()


@pytest.mark.parametrize(
    "path",
    [
        pytest.param(path, id=path.stem, marks=[pytest.mark.long] * (path.stem in LARGE))
        for path in sorted(PROOFS.glob("*.json"))
    ],
)
def test_every_proof_is_valid_and_cvc5_confirms_its_queries(path, tmp_path):
    result = workbench.verify(path)
    assert result.valid is True
    (row,) = result.to_json()["certificates"]
    assert row["lower"] == row["upper"] or path.stem.endswith("every-size")
    queries = result.export_queries(tmp_path)
    assert bool(queries) == any(ground["basis"] == "solver" for ground in row["grounds"])
    if "sizes" not in row:
        assert {cvc5_answer(query.read_text()) for query in queries} <= {"unsat"}
        return
    # Products of unknown whole numbers are undecidable in general, so cvc5 may give up on some.
    texts = (query.read_text() for query in queries)
    answers = [cvc5_answer(text, 3_000) for text in texts if path.stem not in HARD_FOR_CVC5]
    assert all(answer.startswith(("unsat", "unknown")) for answer in answers)
    assert not answers or "unsat" in answers


def test_the_proofs_cover_the_catalogue_and_the_table_is_current():
    assert set(CATALOGUE) <= {text.split()[0] for text in GENERATOR["classes"]().values()}
    assert (PROOFS / "README.md").read_text(encoding="utf-8").endswith(GENERATOR["table"]())


def test_a_saved_certificate_verifies_and_a_tampered_one_does_not(cli, tmp_path):
    path = tmp_path / "disc.json"
    assert cli("vc", "(x-a)^2 + (y-b)^2 <= r^2", "--save", path).status == 0
    assert cli("verify", path, "--json").json["valid"] is True
    path.write_text(path.read_text().replace("<=", ">="))
    run = cli("verify", path, "--json")
    assert (run.status, run.json["valid"]) == (1, False)


@pytest.mark.parametrize(
    "stem",
    [
        "interval",
        "halfplane",
        "rectangle",
        "square",
        "wedge",
        "two-lines",
        "sector",
        "upright-segment",
        "relu-network",
        "solid-wedge",
        "rotated-rectangle",
        "upper-wedge",
        "either-side-rectangle",
        "stump-dim10",
        "xor-of-halfplanes",
        "parities-n4",
    ],
)
def test_an_understated_upper_bound_is_rejected(stem):
    """Even when the witness is dropped, and the labellings are the right length, to hide it."""
    data = load(stem)
    size = data["upper"]
    data |= {"upper": size - 1, "lower": 0, "steps": [data["steps"][-2]]}
    evidence = data["steps"][0]["evidence"]
    if "value" in evidence:
        evidence["value"] = size - 1
    if "labellings" in evidence:
        evidence["labellings"] = [f"{k:0{size}b}" for k in range(2**size)]
    with pytest.raises(Rejected):
        check(data)


def swap_two(data):
    first, second, *_ = table = rows(data)
    table[first], table[second] = table[second], table[first]


@pytest.mark.parametrize(
    ("stem", "tamper"),
    [
        ("halfplane", swap_two),
        ("conjunctions-n4", swap_two),
        ("convex", swap_two),
        ("halfplane", lambda data: rows(data).popitem()),
        ("halfplane", lambda data: data.update(lower=4)),
        ("halfplane", lambda data: data.update(upper=4)),
        ("halfplane", lambda data: data.update(measure="Littlestone dimension")),
        ("halfplane", lambda data: data["class"].update(formula="x >= a")),
        ("halfplane", lambda data: data["steps"][-2].update(rule="vc/extremes")),
        ("halfplane", lambda data: data["steps"].__setitem__(-2, load("disc")["steps"][-2])),
        ("halfplane", lambda data: upper(data).update(m=2)),
        ("halfplane", lambda data: rows(data)["000"].update(x="0")),
        ("upright-segment", lambda data: upper(data).update(labellings=["111"])),
        ("stump-dim2", lambda data: [row.update(s="2") for row in rows(data).values()]),
        ("sine", lambda data: construction(data).update(period="pi")),
        ("sine", lambda data: construction(data).update(cells=[1, 1])),
        ("halfspace-dim20", lambda data: (p := construction(data)["points"]).__setitem__(0, p[1])),
        ("box-dim10", lambda data: construction(data)["parts"].reverse()),
        ("box-dim10", lambda data: narrow(data, "a1 == a2")),
        ("box-dim10", lambda data: narrow(data, "a1 > 5")),
        ("box-dim10", lambda data: construction(data)["parts"][0].update(owns=[5])),
        ("box-dim10", lambda data: (p := construction(data)["points"]).append(p[0])),
    ],
)
def test_tampering_is_rejected(stem, tamper):
    tamper(data := load(stem))
    with pytest.raises(Rejected):
        check(data)


@pytest.mark.parametrize(
    "tamper",
    [
        lambda data: data.update(upper=4),
        lambda data: data.pop("lower"),
        lambda data: data["hypotheses"].popitem(),
        lambda data: data["upper_bound"].update(method="extremes"),
        lambda data: data.update(upper_bound=5),
        lambda data: data.update(points=None),
    ],
)
def test_migration_lets_no_fault_of_a_version_1_file_through(tamper):
    data = json.loads((RELEASED / "certificate-cube-dim3.json").read_text())
    tamper(data)
    with pytest.raises(Rejected):
        check(data)


@pytest.mark.parametrize(
    ("words", "proved"),
    [
        (("growth", "halfplane", "m=5"), {"measure": "growth", "m": 5, "lower": 22, "upper": 22}),
        (("growth", "rectangle", "m=5"), {"lower": 28, "upper": 28}),
        (("growth", "conjunctions", "n=3", "m=10"), {"lower": 28, "upper": 28}),
        (("growth", "convex", "m=9"), {"lower": 512, "upper": 512}),
        (("shatter", "disc", "--points", SQUARE), {"realised": 14, "complete": True}),
        (("shatter", "convex", "--points", "0,0; 1,0; 2,0"), {"realised": 7, "complete": True}),
        (("shatter", "parities n=2", "--points", SQUARE), {"realised": 4, "complete": True}),
        (
            ("shatter", "interval", "--points", "1;2;3;4", "--labels", "1,0,1,0"),
            {"impossible": "101?"},
        ),
        (("shatter", "interval", "--points", "1;2", "--labels", "1,0"), {"realised": 1}),
    ],
)
def test_growth_and_shatter_save_what_verify_checks(cli, tmp_path, words, proved):
    assert cli(*words, "--timeout", 120, "--save", path := tmp_path / "c.json").status == 0
    (row,) = cli("verify", path, "--json").json["certificates"]
    assert row.items() >= (proved | {"valid": True}).items()
    assert "Valid: " in cli("verify", path).out


def test_a_count_of_labellings_that_leaves_one_out_is_rejected():
    data = json.loads(workbench.shatter("disc", points=SQUARE).certificate())
    rows(data).popitem()
    with pytest.raises(Rejected, match="not ruled out"):
        check(data | {"realised": 13})


@pytest.mark.parametrize(
    "text",
    ["", "[]", "{}", "[" * 100_000, '{"format": "workbench-vc-certificate", "version": 2}'],
    ids=len,
)
def test_what_is_no_certificate_gets_one_message(cli, tmp_path, text):
    (path := tmp_path / "c.json").write_text(text)
    run = cli("verify", path)
    assert run.status == 2
    assert len(run.err.splitlines()) == 1


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


junk = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 12)
    | st.floats()
    | st.text(max_size=4)
    | st.sampled_from(
        [
            "inf",
            "1/0",
            "9^9^9^9",
            "x",
            "sqrt(-1)",
            "ln(2)",
            "orders",
            "digits",
            "lifting",
            "0",
            "1",
            "x >= a",
        ]
    ),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["root", "of", "a"]), inner)
    ),
    max_leaves=4,
)


@settings(max_examples=150)
@given(
    st.sampled_from(["threshold", "interval", "sine", "disc", "square", "parities-n4", "convex"]),
    st.data(),
)
def test_a_mutated_certificate_is_refused_or_still_true(stem, choices):
    original = load(stem)
    data = copy.deepcopy(original)
    routes = (p for p in places(data) if p and not any("1" in str(key)[1:] for key in p[5:6]))
    *route, last = choices.draw(st.sampled_from(list(routes)))
    holder = data
    for key in route:
        holder = holder[key]
    holder[last] = choices.draw(junk)
    try:
        proved = check(data)
    except (Rejected, InputError):
        return
    assert data["class"] != original["class"] or proved.lower == float(original["lower"])
    assert data["class"] != original["class"] or proved.upper == float(original["upper"])
