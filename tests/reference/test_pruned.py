from fractions import Fraction as F
from math import inf

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plycheck_reference import alphabeta, evaluate
from plycheck_spec.errors import InputError, LimitError
from plycheck_spec.game import CHANCE, MAX, MIN, Belief, Noisy, Player
from plycheck_spec.rules import Pruning
from tests.reference.trees import chance, high, leaves, low, node, steps, tree

SOFT, HARD, STRICT = Pruning(), Pruning(hard=True), Pruning(strict=True)
BOUNDED = Pruning(low=0, high=10)


def only(event, root, pruning):
    return [step[1:] for step in steps(alphabeta, root, pruning) if step[0] == event]


@pytest.mark.parametrize(
    ("root", "pruning", "found", "read"),
    [
        (7, SOFT, (7, None, 1), [7]),
        (high(1, low(1, 0)), SOFT, (1, 0, 4), [1, 1]),
        (high(1, low(1, 2)), STRICT, (1, 0, 5), [1, 1, 2]),
        (high(1, low(0, 2)), STRICT, (1, 0, 4), [1, 0]),
        (low(1, high(1, 2)), SOFT, (1, 0, 4), [1, 1]),
        (low(1, high(1, 0)), STRICT, (1, 0, 5), [1, 1, 0]),
        (high(2, low(1, 3)), HARD, (2, 0, 4), [2, 1]),
        (high(5, low(9, high(low(4, 7), 6))), SOFT, (6, 1, 8), [5, 9, 4, 6]),
        (high(5, chance(0, 9)), BOUNDED, (5, 0, 4), [5, 0]),
        (low(5, chance(10, 1)), BOUNDED, (5, 0, 4), [5, 10]),
        (high(5, chance(0, 9)), Pruning(strict=True, low=0, high=10), (5, 0, 5), [5, 0, 9]),
        (low(5, chance(10, 1)), Pruning(strict=True, low=0, high=10), (5, 0, 5), [5, 10, 1]),
        (high(5, chance(0, 9)), SOFT, (5, 0, 5), [5, 0, 9]),
        (high(5, chance(2, low(8, 0))), SOFT, (5, 0, 6), [5, 2, 8]),
        (high(5, chance(2, 9, weights=(1, 0))), SOFT, (5, 0, 4), [5, 2]),
    ],
)
def test_result_and_leaves_read(root, pruning, found, read):
    assert alphabeta(tree(root), pruning) == found
    assert leaves(steps(alphabeta, root, pruning)) == read


@pytest.mark.parametrize(
    ("pruning", "v", "move"), [(SOFT, 1, 1), (HARD, 2, 1)], ids=["soft", "hard"]
)
def test_steps_of_a_cut_at_min(pruning, v, move):
    assert steps(alphabeta, high(2, low(4, 1, 3)), pruning) == [
        ("open", 0, -inf, inf),
        ("leaf", 1, 2),
        ("narrow", 0, 2, 2, inf),
        ("open", 2, 2, inf),
        ("leaf", 3, 4),
        ("narrow", 2, 4, 2, 4),
        ("leaf", 4, 1),
        ("narrow", 2, 1, 2, 4),
        ("cut", 2, 2),
        ("leave", 2, v, move),
        ("narrow", 0, 2, 2, inf),
        ("leave", 0, 2, 0),
    ]


@pytest.mark.parametrize(("pruning", "v"), [(SOFT, 9), (HARD, 5)], ids=["soft", "hard"])
def test_steps_of_a_cut_at_max(pruning, v):
    assert steps(alphabeta, low(5, high(1, 9, 3)), pruning) == [
        ("open", 0, -inf, inf),
        ("leaf", 1, 5),
        ("narrow", 0, 5, -inf, 5),
        ("open", 2, -inf, 5),
        ("leaf", 3, 1),
        ("narrow", 2, 1, 1, 5),
        ("leaf", 4, 9),
        ("narrow", 2, 9, 1, 5),
        ("cut", 2, 2),
        ("leave", 2, v, 1),
        ("narrow", 0, 5, -inf, 5),
        ("leave", 0, 5, 0),
    ]


@pytest.mark.parametrize("root", [high(2, low(4, 1)), low(2, high(1, 4)), high(5, chance(1, 1))])
def test_a_stop_at_the_last_child_is_no_cut(root):
    assert only("cut", root, SOFT) == []


def test_fail_hard_starts_at_the_edge_with_no_move():
    assert only("leave", high(5, high(1, 5)), HARD)[0] == (2, 5, None)
    assert only("leave", low(5, low(9, 5)), HARD)[0] == (2, 5, None)


def test_fail_soft_keeps_a_value_outside_the_window_and_never_widens_it():
    assert only("narrow", high(5, high(1)), SOFT)[1] == (2, 1, 5, inf)
    assert only("narrow", low(5, low(9)), SOFT)[1] == (2, 9, -inf, 5)


def test_star1_steps():
    outcomes = chance(high(4), high(2), 7, weights=(F(1, 4), F(1, 2), F(1, 4)))
    assert steps(alphabeta, high(6, low(8, outcomes)), Pruning(low=2, high=10))[6:-3] == [
        ("open", 4, 6, 8),
        ("open", 5, -6, 26),  # (6 − 7.5)·4 and (8 − 1.5)·4: not clipped to [2, 10]
        ("leaf", 6, 4),
        ("narrow", 5, 4, 4, 26),
        ("leave", 5, 4, 0),
        ("bracket", 4, F(5, 2), F(17, 2)),
        ("open", 7, 5, 13),  # (6 − 1 − 2.5)·2 and (8 − 1 − 0.5)·2
        ("leaf", 8, 2),
        ("narrow", 7, 2, 5, 13),
        ("leave", 7, 2, 0),
        ("bracket", 4, F(5, 2), F(9, 2)),
        ("cut", 4, 2),
        ("leave", 4, F(9, 2), None),
        ("narrow", 2, F(9, 2), 6, 8),
    ]


@pytest.mark.parametrize(
    ("root", "hard", "value"),
    [
        (high(7, chance(2, 9)), False, 6),
        (high(7, chance(2, 9)), True, 7),
        (low(3, chance(8, 1)), False, 4),
        (low(3, chance(8, 1)), True, 3),
    ],
)
def test_what_a_stopped_chance_node_returns(root, hard, value):
    assert only("leave", root, Pruning(hard=hard, low=0, high=10))[0] == (2, value, None)


def test_without_bounds_only_the_last_child_is_bracketed():
    assert only("bracket", chance(2, 4), SOFT) == [(0, -inf, inf), (0, 3, 3)]


@pytest.mark.parametrize(
    ("weights", "pruning", "window"),
    [
        ((), SOFT, (-inf, inf)),
        ((), Pruning(low=0), (-inf, 16)),
        ((), Pruning(high=10), (2, inf)),
        ((), Pruning(hard=True, low=0, high=10), (2, 16)),
        ((), Pruning(strict=True, low=0, high=10), (2, 16)),
        ((), Pruning(strict=True, hard=True, low=0, high=10), (-inf, inf)),
        ((0, 1), BOUNDED, (-inf, inf)),
        ((1, 0), SOFT, (6, 8)),
    ],
)
def test_the_window_of_a_chance_child(weights, pruning, window):
    root = high(6, low(8, chance(high(7), 7, weights=weights)))
    assert only("open", root, pruning)[-1] == (5, *window)


def test_huge_numbers_never_meet_a_float():
    big = 10**900
    root = high(big, chance(low(big + 1), low(big + 3)))
    assert alphabeta(tree(root), SOFT) == (big + 2, 1, 7)
    assert alphabeta(tree(root), Pruning(low=-big, high=2 * big)) == (big + 2, 1, 7)


def test_a_noisy_node_is_searched_whole_and_returned_as_it_is():
    assert steps(alphabeta, high(9, node(Noisy(F(1, 2)), low(4), 0)), HARD)[3:-2] == [
        ("open", 2, 9, inf),
        ("open", 3, -inf, inf),
        ("leaf", 4, 4),
        ("narrow", 3, 4, -inf, 4),
        ("leave", 3, 4, 0),
        ("leaf", 5, 0),
        ("weigh", 2, (F(1, 4), F(3, 4))),
        ("leave", 2, 1, None),
    ]


@pytest.mark.parametrize("turn", [MAX, MIN, CHANCE, Noisy(1)])
def test_every_turn_is_one_ply(turn):
    game = tree(node(turn, high(low(1, value=2), value=3)))
    assert [alphabeta(game, SOFT, depth).value for depth in (1, 2, 3)] == [3, 2, 1]


@pytest.mark.parametrize("turn", [Player(0), Belief(F(1, 2))])
def test_other_turns_are_refused(turn):
    with pytest.raises(InputError, match=r"^alpha-beta cannot prune .* belief nodes$"):
        alphabeta(tree(node(turn, (1, 1))), SOFT)


def test_a_sum_past_the_limit_is_refused():
    with pytest.raises(LimitError, match="4,000 digits"):
        alphabeta(tree(chance(F(1, 3**5000), F(1, 7**3000))), SOFT)


@pytest.mark.parametrize("turn", [MAX, MIN])
def test_a_window_past_the_limit_is_refused(turn):
    def nested(levels):
        """Each level divides the window by 10^-900, while every sum stays 0."""
        tiny = F(1, 10**900)
        return chance(0, nested(levels - 1), weights=(1 - tiny, tiny)) if levels else high(0)

    assert alphabeta(tree(node(turn, 1, nested(4))), SOFT).nodes == 12
    with pytest.raises(LimitError, match="4,000 digits"):
        alphabeta(tree(node(turn, 1, nested(5))), SOFT)


def test_a_skipped_child_is_never_played():
    game, played = tree(high(2, low(1, 3))), []
    game.play = lambda _, child: played.append(child) or child
    alphabeta(game, SOFT)
    assert played == [1, 2, 3]


def parents(children):
    turns = st.sampled_from([MAX, MIN, CHANCE, Noisy(F(1, 3))])
    return st.builds(lambda t, c: node(t, *c), turns, st.lists(children, min_size=1, max_size=3))


@settings(max_examples=60)
@given(st.recursive(st.integers(0, 3), parents, max_leaves=20))
def test_pruning_changes_neither_value_nor_move(root):
    game = tree(root)
    for strict in (False, True):
        for hard in (False, True):
            for bounds in ((-inf, inf), (0, 3)):
                assert alphabeta(game, Pruning(strict, hard, *bounds))[:2] == evaluate(game)[:2]
