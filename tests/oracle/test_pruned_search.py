import random
from fractions import Fraction as F
from itertools import product
from math import inf

import pytest

from plycheck_oracle import alphabeta, evaluate
from plycheck_spec.errors import InputError, LimitError
from plycheck_spec.game import CHANCE, MAX, MIN, Belief, Noisy, Player
from plycheck_spec.rules import Pruning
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

SOFT, STRICT, HARD = Pruning(), Pruning(strict=True), Pruning(hard=True)
TEN = {"low": 0, "high": 10}
UNEVEN = [HALF, F(1, 4), F(1, 4)]


def only(event, root, pruning):
    return [step[1:] for step in steps(alphabeta, root, pruning) if step[0] == event]


@pytest.mark.parametrize(
    ("root", "pruning", "found", "read"),
    [
        (7, SOFT, (7, None, 1), "r"),
        (top(1, bottom(1, 2)), SOFT, (1, 0, 4), "r0 r10"),
        (top(1, bottom(1, 2)), STRICT, (1, 0, 5), "r0 r10 r11"),
        (bottom(1, top(1, 0)), SOFT, (1, 0, 4), "r0 r10"),
        (bottom(1, top(1, 0)), STRICT, (1, 0, 5), "r0 r10 r11"),
        (top(2, bottom(1, 3)), STRICT, (2, 0, 4), "r0 r10"),
        (bottom(1, top(2, 9)), STRICT, (1, 0, 4), "r0 r10"),
        (top(bottom(0, 3), bottom(1, 2)), HARD, (1, 1, 7), "r00 r01 r10 r11"),
        (top(5, bottom(9, top(bottom(4, 7), 6))), SOFT, (6, 1, 8), "r0 r10 r1100 r111"),
        (top(5, chance(0, 10)), Pruning(**TEN), (5, 0, 4), "r0 r10"),
        (top(5, chance(0, 10)), Pruning(strict=True, **TEN), (5, 0, 5), "r0 r10 r11"),
        (top(6, chance(0, 10)), Pruning(strict=True, high=10), (6, 0, 4), "r0 r10"),
        (bottom(5, chance(10, 0)), Pruning(**TEN), (5, 0, 4), "r0 r10"),
        (bottom(5, chance(10, 0)), Pruning(strict=True, **TEN), (5, 0, 5), "r0 r10 r11"),
        (bottom(4, chance(10, 0)), Pruning(strict=True, low=0), (4, 0, 4), "r0 r10"),
        (top(5, chance(0, 10)), SOFT, (5, 0, 5), "r0 r10 r11"),
        (top(5, chance(1, 9, 9, weights=[1, 0, 0])), SOFT, (5, 0, 4), "r0 r10"),
        (chance(top(1, 2), 5), HARD, (F(7, 2), None, 5), "r00 r01 r1"),
    ],
)
def test_what_is_found_and_read(root, pruning, found, read):
    game = Drawn(root)
    assert alphabeta(game, pruning) == found
    assert game.read == read.split()
    assert len(game.played) == found[2] - 1


def test_fail_soft_steps():
    assert steps(alphabeta, top(2, bottom(5, top(6, 9), 1, 3)), SOFT) == [
        ("open", "r", -inf, inf),
        ("leaf", "r0", 2),
        ("narrow", "r", 2, 2, inf),
        ("open", "r1", 2, inf),
        ("leaf", "r10", 5),
        ("narrow", "r1", 5, 2, 5),
        ("open", "r11", 2, 5),
        ("leaf", "r110", 6),
        ("narrow", "r11", 6, 2, 5),
        ("cut", "r11", 1),
        ("leave", "r11", 6, 0),
        ("narrow", "r1", 5, 2, 5),
        ("leaf", "r12", 1),
        ("narrow", "r1", 1, 2, 5),
        ("cut", "r1", 3),
        ("leave", "r1", 1, 2),
        ("narrow", "r", 2, 2, inf),
        ("leave", "r", 2, 0),
    ]


def test_fail_hard_returns_the_end_of_the_window():
    root = top(2, bottom(5, top(6), top(bottom(7), bottom(1)), top(0)))
    assert only("leave", root, HARD) == [
        ("r11", 5, 0),
        ("r120", 5, None),
        ("r12", 5, 0),
        ("r13", 2, None),
        ("r1", 2, 3),
        ("r", 2, 0),
    ]
    assert only("leave", top(2, bottom(1)), HARD)[0] == ("r1", 2, 0)
    assert only("cut", top(2, bottom(1)), HARD) == []


def test_a_worse_value_leaves_the_window_alone():
    assert ("r10", 1, 2, inf) in only("narrow", top(2, bottom(top(1))), SOFT)
    assert ("r10", 3, -inf, 2) in only("narrow", bottom(2, top(bottom(3))), SOFT)


def test_star1_steps():
    root = top(5, bottom(7, chance(top(4), top(1), 9, weights=UNEVEN)))
    assert steps(alphabeta, root, Pruning(low=2, high=10))[6:-4] == [
        ("open", "r11", 5, 7),
        ("open", "r110", 0, 12),
        ("leaf", "r1100", 4),
        ("narrow", "r110", 4, 4, 12),
        ("leave", "r110", 4, 0),
        ("bracket", "r11", 3, 7),
        ("open", "r111", 2, 18),
        ("leaf", "r1110", 1),
        ("narrow", "r111", 1, 2, 18),
        ("leave", "r111", 1, 0),
        ("bracket", "r11", F(11, 4), F(19, 4)),
        ("cut", "r11", 2),
        ("leave", "r11", F(19, 4), None),
    ]


@pytest.mark.parametrize(
    ("pruning", "windows", "brackets"),
    [
        (SOFT, [(-inf, inf), (4, 8)], [(-inf, inf), (6, 6)]),
        (STRICT, [(-inf, inf), (4, 8)], [(-inf, inf), (6, 6)]),
        (Pruning(low=2), [(-inf, 12), (4, 8)], [(4, inf), (6, 6)]),
        (Pruning(high=8), [(2, inf), (4, 8)], [(-inf, 7), (6, 6)]),
        (Pruning(hard=True, **TEN), [(0, 14), (4, 8)], [(3, 8), (6, 6)]),
        (Pruning(hard=True, strict=True, **TEN), [(-inf, inf)] * 2, [(3, 8), (6, 6)]),
    ],
)
def test_windows_and_brackets_below_chance(pruning, windows, brackets):
    root = top(5, bottom(7, chance(top(6), top(6))))
    assert [step[1:] for step in only("open", root, pruning)[3:]] == windows
    assert [step[1:] for step in only("bracket", root, pruning)] == brackets


def test_weights_of_zero_and_one():
    root = top(1, chance(top(9), top(2), top(9), weights=[0, 1, 0]))
    windows = only("open", root, SOFT)[2:]
    assert windows == [("r10", -inf, inf), ("r11", 1, inf), ("r12", -inf, inf)]
    assert not isinstance(windows[1][1], float)
    assert only("bracket", root, SOFT) == [("r1", -inf, inf), ("r1", 2, 2), ("r1", 2, 2)]


@pytest.mark.parametrize(
    ("pruning", "floor", "ceiling"), [(Pruning(low=0), 0, inf), (Pruning(high=0), -inf, 0)]
)
def test_a_weight_too_small_for_a_float_leaves_a_bound_infinite(pruning, floor, ceiling):
    rare = F(1, 10**400)
    assert only("bracket", chance(0, 0, weights=[1 - rare, rare]), pruning)[0][1:] == (
        floor,
        ceiling,
    )


def test_the_first_whole_number_past_the_limit_is_refused():
    assert alphabeta(Drawn(chance(10**4000 - 1)), SOFT).value == 10**4000 - 1
    with pytest.raises(LimitError):
        alphabeta(Drawn(chance(10**4000)), SOFT)


@pytest.mark.parametrize(
    ("root", "soft", "hard"),
    [(top(7, chance(2, 0)), 6, 7), (bottom(3, chance(8, 0)), 4, 3), (top(1, chance(2, 4)), 3, 3)],
)
def test_what_chance_returns(root, soft, hard):
    assert only("leave", root, Pruning(**TEN))[0] == ("r1", soft, None)
    assert only("leave", root, Pruning(hard=True, **TEN))[0] == ("r1", hard, None)


def test_noisy_ignores_its_window():
    assert steps(alphabeta, top(9, node(Noisy(HALF), 5, bottom(1))), HARD)[3:-2] == [
        ("open", "r1", 9, inf),
        ("leaf", "r10", 5),
        ("open", "r11", -inf, inf),
        ("leaf", "r110", 1),
        ("narrow", "r11", 1, -inf, 1),
        ("leave", "r11", 1, 0),
        ("weigh", "r1", (F(1, 4), F(3, 4))),
        ("leave", "r1", 2, None),
    ]


@pytest.mark.parametrize("turn", [Player(0), Belief(HALF), *UNKNOWN_TURNS])
def test_other_turns_are_refused_unless_cut_off(turn):
    root = top(1, node(turn, (1, 1), evaluation=4), evaluation=9)
    with pytest.raises(InputError, match=r"^alpha-beta can prune only .* and noisy nodes$"):
        alphabeta(Drawn(root), SOFT)
    assert alphabeta(Drawn(root), SOFT, 1) == (4, 1, 3)
    assert alphabeta(Drawn(root), SOFT, 0) == (9, None, 1)


@pytest.mark.parametrize("depth", DEPTHS)
def test_any_depth(depth):
    assert alphabeta(Chain([MAX, MIN, CHANCE], depth), SOFT) == (depth, 0, depth + 1)


def test_the_weight_that_remains_is_held_to_the_limit():
    a, b = F(1, 3**6000), F(1, 7**3000)
    with pytest.raises(LimitError):
        alphabeta(Drawn(chance(0, 0, 0, 0, weights=[a, b, HALF - a, HALF - b])), Pruning(**TEN))


@pytest.mark.parametrize("chooser", [top, bottom])
def test_the_window_of_an_inner_node_is_held_to_the_limit(chooser):
    """The chooser's 1 becomes 10^(1000·k) below k chance nodes."""
    rare = F(1, 10**1000)

    def nest(tree, levels):
        for _ in range(levels):
            tree = chance(0, tree, weights=[1 - rare, rare])
        return Drawn(chooser(1, tree))

    assert alphabeta(nest(0, 4), SOFT).nodes == 11
    with pytest.raises(LimitError):
        alphabeta(nest(top(0), 4), SOFT)


def random_tree(draw, depth, leaf):
    if depth == 0 or draw.random() < 0.15:
        return leaf(draw.randrange(4))
    shares = [draw.randrange(3) for _ in range(draw.randrange(3))] + [1]
    draw.shuffle(shares)
    children = [random_tree(draw, depth - 1, leaf) for _ in shares]
    turn = draw.choice([MAX, MIN, CHANCE] * 3 + [Noisy(F(1, 3))])
    return node(turn, *children, weights=[F(share, sum(shares)) for share in shares])


@pytest.mark.parametrize(("strict", "hard"), list(product([False, True], repeat=2)))
@pytest.mark.parametrize(("low", "high"), list(product([-inf, 0], [3, inf])))
def test_pruning_changes_no_answer_for_numbers_or_stand_ins(strict, hard, low, high):
    pruning = Pruning(strict, hard, low, high)
    for seed in range(60):
        game = Drawn(random_tree(random.Random(seed), 4, int))
        found = alphabeta(game, pruning)
        assert found[:2] == evaluate(game)[:2]
        value, move, nodes = alphabeta(Drawn(random_tree(random.Random(seed), 4, StandIn)), pruning)
        assert (value.number, move, nodes) == found
