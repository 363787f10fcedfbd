from math import inf

import pytest

from plycheck_reference import alphabeta, evaluate
from plycheck_spec.rules import Pruning
from tests.reference.trees import high, leaves, low, median, steps, tree


@pytest.mark.parametrize(
    ("values", "value"), [((4,), 4), ((9, 1, 2), 2), ((3, 8, 3), 3), ((7, 9, 0, 8, 1), 7)]
)
def test_the_value_is_the_middle_one_and_nobody_moves(values, value):
    game = tree(median(*values))
    assert evaluate(game) == alphabeta(game, Pruning()) == (value, None, len(values) + 1)


def test_full_steps():
    assert steps(evaluate, median(5)) == [("enter", 0), ("leaf", 1, 5), ("leave", 0, 5, None)]


@pytest.mark.parametrize(("hard", "value"), [(False, 3), (True, 5)])
def test_steps_of_a_cut(hard, value):
    assert steps(alphabeta, high(5, median(3, 1, 9)), Pruning(hard=hard))[3:-2] == [
        ("open", 2, 5, inf),
        ("leaf", 3, 3),
        ("bracket", 2, -inf, inf),
        ("leaf", 4, 1),
        ("bracket", 2, 1, 3),
        ("cut", 2, 2),
        ("leave", 2, value, None),
    ]


@pytest.mark.parametrize(("strict", "read"), [(False, [5, 5, 8]), (True, [5, 5, 8, 0])])
def test_a_floor_on_beta_cuts_unless_cuts_are_strict(strict, read):
    assert leaves(steps(alphabeta, low(5, median(5, 8, 0)), Pruning(strict))) == read


def test_bounds_stand_in_for_later_children():
    emitted = steps(alphabeta, median(12, 4, 6), Pruning(low=0, high=10))
    assert [step[2:] for step in emitted if step[0] == "bracket"] == [(0, 10), (4, 10), (6, 6)]


def test_each_child_gets_the_window_as_it_came():
    emitted = steps(alphabeta, high(2, low(8, median(low(4), low(5), low(6)))), Pruning())
    assert [step[2:] for step in emitted if step[0] == "open"][2:] == [(2, 8)] * 4
