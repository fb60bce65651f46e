"""The rules confirm what `shatter` finds, so a fault in its search is never an answer."""

from dataclasses import replace

import pytest

from workbench import shatter
from workbench.capacity.labellings import shattering
from workbench.classes.kinds import Witness

SQUARE = "0,0; 1,0; 0,1; 1,1"
CLASSES = ["halfplane", "rectangle", "convex", "conjunctions n=2"]


@pytest.mark.parametrize("cls", CLASSES)
def test_an_answer_is_checked_without_being_saved(cls):
    for labels in None, "1,0,0,1", "1,1,0,0":
        assert shatter(cls, points=SQUARE, labels=labels).to_json()["checked"]


def without_one(hypotheses):
    return dict(list(hypotheses.items())[1:])


def with_two_exchanged(hypotheses):
    one, other, *_ = hypotheses
    return {**hypotheses, one: hypotheses[other], other: hypotheses[one]}


@pytest.mark.parametrize("fault", [without_one, with_two_exchanged])
@pytest.mark.parametrize("cls", CLASSES)
def test_a_wrong_list_of_labellings_is_withdrawn(monkeypatch, cls, fault):
    def spoilt(_, witness, deadline):
        hypotheses = witness.hypotheses
        return Witness(witness.points, fault(hypotheses) if len(hypotheses) > 1 else hypotheses)

    monkeypatch.setattr(shattering, "tidied", spoilt)
    result = shatter(cls, points=SQUARE)
    assert (result.shattered, result.realised, result.undecided) == (None, 0, 16)


@pytest.mark.parametrize("cls", CLASSES)
def test_a_false_conflict_is_withdrawn(monkeypatch, cls):
    def hasty(_, asked, deadline):
        yield replace(asked, conflict=(0, 1, 2))

    monkeypatch.setattr(shattering, "_separations", hasty)
    assert shatter(cls, points=SQUARE, labels="1,1,0,0").realisable is None


def test_an_answer_too_large_to_check_says_so(monkeypatch):
    monkeypatch.setattr(shattering, "MOST_CHECKED", 50)
    result = shatter("halfplane", points=SQUARE)
    assert result.realised == 14 and not result.to_json()["checked"]
    assert "separate check" in " ".join(str(result).split())
