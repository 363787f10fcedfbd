"""A median node stops once its floor reaches its ceiling (SEMANTICS.md, section 4)."""

from math import inf

import pytest

from plycheck_reference import alphabeta
from plycheck_spec.rules import Pruning
from tests.reference.trees import high, leaves, low, median, steps, tree

either_cut = pytest.mark.parametrize("strict", [False, True])
either_failure = pytest.mark.parametrize("hard", [False, True])


@either_cut
@either_failure
@pytest.mark.parametrize("value", [-3, 0, 4])
def test_two_equal_values_of_three_settle_it_under_every_convention(strict, hard, value):
    assert steps(alphabeta, median(value, value, 9), Pruning(strict=strict, hard=hard)) == [
        ("open", 0, -inf, inf),
        ("leaf", 1, value),
        ("bracket", 0, -inf, inf),
        ("leaf", 2, value),
        ("bracket", 0, value, value),
        ("cut", 0, 2),
        ("leave", 0, value, None),
    ]


def test_equal_values_settle_it_only_once_they_hold_the_middle():
    # After 4, 4, 1 the bracket is [1, 4]. The 7 makes it [4, 4].
    assert alphabeta(tree(median(4, 4, 1, 7, 9)), Pruning()) == (4, None, 5)


def test_the_last_child_settles_it_with_nothing_to_cut():
    assert steps(alphabeta, median(4, 6, 5), Pruning())[-4:] == [
        ("bracket", 0, 4, 6),
        ("leaf", 3, 5),
        ("bracket", 0, 5, 5),
        ("leave", 0, 5, None),
    ]


@pytest.mark.parametrize(("parent", "value"), [(high, 3), (low, 7)])
@either_failure
def test_the_window_is_tested_first(parent, value, hard):
    emitted = steps(alphabeta, parent(5, median(value, value, 9)), Pruning(hard=hard))
    assert emitted[-4:-2] == [("cut", 2, 2), ("leave", 2, 5 if hard else value, None)]


@pytest.mark.parametrize("parent", [high, low])
@either_failure
def test_it_stops_on_the_edge_of_a_strict_window(parent, hard):
    emitted = steps(alphabeta, parent(5, median(5, 5, 9)), Pruning(strict=True, hard=hard))
    assert emitted[-4:-2] == [("cut", 2, 2), ("leave", 2, 5, None)]


def test_equal_bounds_settle_it_after_the_first_child():
    assert alphabeta(tree(median(9, 2, 2)), Pruning(low=2, high=2)) == (2, None, 2)


def test_ranges_settle_it_and_the_rest_are_cut_not_skipped():
    ranges = {0: [None, (0, 3), (6, 9)]}
    assert steps(alphabeta, median(5, 1, 8), Pruning(ranges=ranges.get))[1:] == [
        ("leaf", 1, 5),
        ("bracket", 0, 5, 5),
        ("cut", 0, 1),
        ("leave", 0, 5, None),
    ]


def test_a_floor_above_the_ceiling_is_returned():
    # The ranges lie above `high`, so each later child stands in with 8 and with 7.
    ranges = {0: [None, (8, 9), (8, 9)]}
    emitted = steps(alphabeta, median(1, 8, 9), Pruning(high=7, ranges=ranges.get))
    assert leaves(emitted) == [1]
    assert emitted[-3:] == [("bracket", 0, 8, 7), ("cut", 0, 1), ("leave", 0, 8, None)]
