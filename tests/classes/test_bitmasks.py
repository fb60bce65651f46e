"""Sets of points as integers, against brute force."""

from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.classes.bitmasks import hitting_set
from workbench.deadline import Deadline


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 127), max_size=9), st.integers(0, 5))
def test_a_small_hitting_set_is_found_exactly_when_there_is_one(sets, most):
    hitting = [each for each in range(128) if all(each & other for other in sets)]
    found = hitting_set(sets, most, Deadline())
    assert (found is not None) == any(each.bit_count() <= most for each in hitting)
    assert found is None or (len(found) <= most and sum(1 << i for i in found) in hitting)
