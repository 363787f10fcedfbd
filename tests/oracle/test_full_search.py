from fractions import Fraction as F

import pytest

from plycheck_oracle import evaluate
from plycheck_spec.errors import InputError, LimitError
from plycheck_spec.game import CHANCE, MAX, MIN, Belief, Noisy, Player
from tests.oracle.games import (
    DEPTHS,
    HALF,
    UNKNOWN_TURNS,
    Chain,
    Drawn,
    StandIn,
    bottom,
    chance,
    node,
    steps,
    top,
)


@pytest.mark.parametrize(
    ("root", "found"),
    [
        (7, (7, None, 1)),
        (top(1, bottom(1, 0)), (1, 0, 5)),
        (top(bottom(0, 3), bottom(1, 2)), (1, 1, 7)),
        (top(1, 3, 3, 2), (3, 1, 5)),
        (bottom(3, 1, 1, 2), (1, 1, 5)),
        (top(F("3.2"), F("3.9")), (F("3.9"), 1, 3)),
        (top(2, chance(3, 3)), (3, 1, 5)),
        (top(3, chance(6, 1, weights=[F("0.4"), F("0.6")])), (3, 0, 5)),
        (chance(top(1, 2), F(1, 3), -1, weights=[HALF, F(1, 5), F(3, 10)]), (F(23, 30), None, 6)),
        (chance(9, 4, weights=[0, 1]), (4, None, 3)),
        (top((1, 9), (2, 0), (2, 5), (0, 9)), ((2, 0), 1, 5)),
        (bottom((2, 0), (1, 5), (1, 0), (3, 0)), ((1, 5), 1, 5)),
        (node(Player(1), (9, 1), (0, 2), (5, 2), (9, 0)), ((0, 2), 1, 5)),
        (chance((1, 2, 3), (2, 6, 0)), ((F(3, 2), 4, F(3, 2)), None, 3)),
        (node(Noisy(F(1, 4)), 8, 0, 4), (3, None, 4)),
        (node(Noisy(HALF), (2, 0), (1, 12), (1, 6)), ((F(7, 6), 9), None, 4)),
        (node(Noisy(1), 8, 2), (2, None, 3)),
        (node(Noisy(0), 8, 2), (5, None, 3)),
        (node(Belief(F(1, 4)), (4, 1), (2, 7), (10, 7), (0, 3)), ((F(15, 2), 7), 1, 5)),
    ],
)
def test_value_move_and_nodes(root, found):
    assert evaluate(Drawn(root)) == found


def test_steps_of_choosers():
    assert steps(evaluate, top(bottom((3, 0), (4, 1)), node(Player(1), (5, 2)))) == [
        ("enter", "r"),
        ("enter", "r0"),
        ("leaf", "r00", (3, 0)),
        ("update", "r0", (3, 0)),
        ("leaf", "r01", (4, 1)),
        ("update", "r0", (3, 0)),
        ("leave", "r0", (3, 0), 0),
        ("update", "r", (3, 0)),
        ("enter", "r1"),
        ("leaf", "r10", (5, 2)),
        ("update", "r1", (5, 2)),
        ("leave", "r1", (5, 2), 0),
        ("update", "r", (5, 2)),
        ("leave", "r", (5, 2), 1),
    ]


def test_steps_of_averages():
    assert steps(evaluate, top(0, chance(node(Noisy(HALF), 5, 1), 4))) == [
        ("enter", "r"),
        ("leaf", "r0", 0),
        ("update", "r", 0),
        ("enter", "r1"),
        ("enter", "r10"),
        ("leaf", "r100", 5),
        ("leaf", "r101", 1),
        ("weigh", "r10", (F(1, 4), F(3, 4))),
        ("leave", "r10", 2, None),
        ("leaf", "r11", 4),
        ("leave", "r1", 3, None),
        ("update", "r", 3),
        ("leave", "r", 3, 1),
    ]


def test_steps_of_a_belief_node():
    assert steps(evaluate, node(Belief(HALF), (4, 1), (2, 7))) == [
        ("enter", "r"),
        ("leaf", "r0", (4, 1)),
        ("leaf", "r1", (2, 7)),
        ("leave", "r", (3, 7), 1),
    ]


@pytest.mark.parametrize(
    ("depth", "found", "read"),
    [
        (0, (9, None, 1), ["r"]),
        (1, (5, 0, 3), ["r0", "r1"]),
        (2, (3, 1, 5), ["r00", "r01", "r1"]),
    ],
)
def test_depth_counts_plies(depth, found, read):
    game = Drawn(top(chance(1, 2, evaluation=5), 3, evaluation=9))
    assert evaluate(game, depth) == found
    assert game.read == read
    assert len(game.played) == found[2] - 1


@pytest.mark.parametrize("turn", UNKNOWN_TURNS)
def test_an_unknown_turn_is_refused_unless_cut_off(turn):
    unknown = node(turn, 2, 6, evaluation=5)
    for root, read in [(unknown, []), (top(1, unknown), ["r0"]), (chance(unknown, 1), [])]:
        game = Drawn(root)
        with pytest.raises(InputError) as refusal:
            evaluate(game)
        assert str(refusal.value) == f"the search does not know the turn {turn!r}"
        assert game.read == read
    assert evaluate(Drawn(top(1, unknown)), 1) == (5, 1, 3)


def test_a_whole_sum_is_an_int():
    assert type(evaluate(Drawn(chance(1, 3))).value) is int


def test_stand_ins_mix_with_numbers():
    mixed = chance(StandIn(3), 6, StandIn(12))
    found = evaluate(Drawn(top(StandIn(1), bottom(mixed, 8), node(Noisy(HALF), StandIn(4), 8))))
    assert (found.value.number, found.move) == (7, 1)


@pytest.mark.parametrize("depth", DEPTHS)
def test_any_depth(depth):
    assert evaluate(Chain([MAX, MIN, CHANCE], depth)) == (depth, 0, depth + 1)


def test_a_sum_may_have_4000_digits_and_no_more():
    assert evaluate(Drawn(chance(F(1, 10**3999), 0))).value == F(1, 2 * 10**3999)
    for value in [F(1, 5 * 10**3999), 2 * 10**4000]:
        with pytest.raises(LimitError):
            evaluate(Drawn(chance(value, 0)))


def test_a_running_total_is_held_to_the_limit():
    tiny = F(1, 25 * 10**3998)
    with pytest.raises(LimitError):
        evaluate(Drawn(chance(tiny, -tiny, 0, 0)))


def test_the_limit_counts_lowest_terms():
    a, b = F(1, 3**6000), F(1, 7**3000)
    assert evaluate(Drawn(chance(a, -a, b, 1))).value == (b + 1) / 4


def test_whole_weights_and_values():
    assert evaluate(Drawn(chance(5, 7, 9, weights=[0, 1, 0]))).value == 7
    assert evaluate(Drawn(chance(5, HALF, weights=[0, 1]))).value == HALF
    assert evaluate(Drawn(chance(10**4000 - 1, weights=[1]))).value == 10**4000 - 1
    with pytest.raises(LimitError):
        evaluate(Drawn(chance(-(10**4000), weights=[1])))


def test_whole_weights_need_not_sum_to_one():
    assert evaluate(Drawn(chance(5, 7, weights=[2, 3]))).value == 31
    assert evaluate(Drawn(chance(StandIn(5), StandIn(7), weights=[2, 3]))).value.number == 31
