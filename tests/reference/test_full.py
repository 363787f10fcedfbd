from fractions import Fraction as F

import pytest

from plycheck_reference import evaluate
from plycheck_spec.errors import LimitError
from plycheck_spec.game import CHANCE, Belief, Noisy, Player
from tests.reference.trees import chance, high, low, node, steps, tree


@pytest.mark.parametrize(
    ("root", "found"),
    [
        (7, (7, None, 1)),
        (high(low(3, 12, 8), low(2, 4, 6), low(14, 5, 2)), (3, 0, 13)),
        (high(low(0, 3), low(1, 2)), (1, 1, 7)),
        (low(1, high(2, 9)), (1, 0, 5)),
        (high(-5, -2, -2), (-2, 1, 4)),
        (low(5, 2, 2), (2, 1, 4)),
        (high(F("3.2"), F("3.9")), (F("3.9"), 1, 3)),
        (high(2, chance(3, 3)), (3, 1, 5)),
        (high(3, chance(6, 1, weights=(F("0.4"), F("0.6")))), (3, 0, 5)),
        (chance(1, 2, 4), (F(7, 3), None, 4)),
        (chance(5, 9, weights=(1, 0)), (5, None, 3)),
        (high((1, 9), (2, 0), (2, 5)), ((2, 0), 1, 4)),
        (low((2, 0), (1, 9), (1, 5)), ((1, 9), 1, 4)),
        (node(Player(1), (9, 1, 9), (0, 2, 0), (5, 2, 5)), ((0, 2, 0), 1, 4)),
        (node(Player(0), node(Player(1), (9, 1), (2, 3)), (4, 0)), ((4, 0), 1, 5)),
        (chance((4, 0), (0, 8), weights=(F(1, 4), F(3, 4))), ((1, 6), None, 3)),
        (node(Noisy(F(1, 4)), 8, 0, 4), (3, None, 4)),
        (node(Noisy(1), 8, 2), (2, None, 3)),
        (node(Noisy(0), 8, 2), (5, None, 3)),
        (node(Noisy(F(1, 4)), (3, 0), (1, 8), (1, 4)), ((F(3, 2), 5), None, 4)),
        (node(Belief(F(1, 4)), (8, 1), (2, 6), (0, 6), (4, 0)), ((6, 6), 1, 5)),
    ],
)
def test_value_move_and_nodes(root, found):
    assert evaluate(tree(root)) == found


def test_minimax_steps():
    assert steps(evaluate, high(low(4, 2, 3), 1, 5)) == [
        ("enter", 0),
        ("enter", 1),
        ("leaf", 2, 4),
        ("update", 1, 4),
        ("leaf", 3, 2),
        ("update", 1, 2),
        ("leaf", 4, 3),
        ("update", 1, 2),
        ("leave", 1, 2, 1),
        ("update", 0, 2),
        ("leaf", 5, 1),
        ("update", 0, 2),
        ("leaf", 6, 5),
        ("update", 0, 5),
        ("leave", 0, 5, 2),
    ]


def test_chance_and_noisy_steps():
    assert steps(evaluate, chance(node(Noisy(F(1, 2)), 4, 4), 0)) == [
        ("enter", 0),
        ("enter", 1),
        ("leaf", 2, 4),
        ("leaf", 3, 4),
        ("weigh", 1, (F(3, 4), F(1, 4))),
        ("leave", 1, 4, None),
        ("leaf", 4, 0),
        ("leave", 0, 2, None),
    ]


def test_player_and_belief_steps():
    assert steps(evaluate, node(Player(1), node(Belief(F(1, 3)), (0, 0), (3, 3)))) == [
        ("enter", 0),
        ("enter", 1),
        ("leaf", 2, (0, 0)),
        ("leaf", 3, (3, 3)),
        ("leave", 1, (2, 3), 1),
        ("update", 0, (2, 3)),
        ("leave", 0, (2, 3), 0),
    ]


@pytest.mark.parametrize(
    ("depth", "found"),
    [(0, (7, None, 1)), (1, (6, 0, 3)), (2, (3, 1, 5)), (3, (3, 1, 5)), (None, (3, 1, 5))],
)
def test_depth_counts_plies(depth, found):
    assert evaluate(tree(high(low(1, 2, value=6), 3, value=7)), depth) == found


@pytest.mark.parametrize("turn", [CHANCE, Noisy(0), Belief(F(1, 2))])
def test_a_sum_past_the_limit_is_refused(turn):
    a, b = F(1, 3**5000), F(1, 7**3000)
    with pytest.raises(LimitError, match="4,000 digits"):
        evaluate(tree(node(turn, (a, a), (b, b))))
