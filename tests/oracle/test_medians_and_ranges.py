import random
from fractions import Fraction as F
from math import inf

import pytest

from plycheck_oracle import alphabeta, evaluate
from plycheck_oracle.median import Median
from plycheck_spec.errors import LimitError
from plycheck_spec.game import MEDIAN, Noisy
from plycheck_spec.rules import Pruning
from tests.oracle.games import HALF, Drawn, bottom, chance, node, steps, top

QUARTER = F(1, 4)


def median(*children):
    return node(MEDIAN, *children)


def only(event, root, pruning):
    return [step[1:] for step in steps(alphabeta, root, pruning) if step[0] == event]


def test_the_full_search_takes_the_middle_value_and_no_move():
    assert evaluate(Drawn(median(9, 1, 7, 2, 8))) == (7, None, 6)
    assert steps(evaluate, median(3)) == [
        ("enter", "r"),
        ("leaf", "r0", 3),
        ("leave", "r", 3, None),
    ]


def test_brackets_at_a_median_node():
    root = median(4, 12, 1, 6, 5)
    assert only("bracket", root, Pruning(low=0, high=10)) == [
        ("r", 0, 10),
        ("r", 0, 10),
        ("r", 1, 10),
        ("r", 4, 6),
        ("r", 5, 5),
    ]
    assert only("bracket", root, Pruning())[1:3] == [("r", -inf, inf), ("r", 1, 12)]


@pytest.mark.parametrize(
    ("root", "pruning", "leaves", "cut"),
    [
        (top(5, median(1, 3, 9)), Pruning(), 3, True),
        (top(5, median(1, 3, 9)), Pruning(hard=True), 5, True),
        (bottom(5, median(9, 7, 1)), Pruning(), 7, True),
        (bottom(5, median(9, 7, 1)), Pruning(hard=True), 5, True),
        (top(5, median(1, 5, 2)), Pruning(), 5, True),
        (top(5, median(1, 5, 2)), Pruning(strict=True), 2, False),
    ],
)
def test_a_median_node_is_cut(root, pruning, leaves, cut):
    assert only("leave", root, pruning)[0] == ("r1", leaves, None)
    assert only("cut", root, pruning) == ([("r1", 2)] if cut else [])


def test_a_median_node_hands_down_its_own_window():
    root = top(2, bottom(8, median(top(5), top(6), top(7))))
    assert only("open", root, Pruning())[3:] == [(f"r11{i}", 2, 8) for i in range(3)]


@pytest.mark.parametrize(
    ("pair", "strict", "counts_as"),
    [
        ((0, 1), False, 1),
        ((-inf, 2), False, 2),
        ((-inf, 2), True, None),
        ((0, 1), True, 1),
        ((9, 10), False, 9),
        ((8, inf), False, 8),
        ((8, inf), True, None),
        ((9, 10), True, 9),
        ((5, 5), False, 5),
        ((1, 9), False, None),
        (None, False, None),
    ],
)
@pytest.mark.parametrize("parent", [top, bottom, median])
def test_when_a_child_is_skipped(pair, strict, counts_as, parent):
    """The child's window is (2, 8)."""
    root, pruning = top(2, bottom(8, parent(5))), Pruning(strict, ranges={"r11": [pair]}.get)
    assert only("skip", root, pruning) == ([] if counts_as is None else [("r11", 0, counts_as)])
    game = Drawn(root)
    assert alphabeta(game, pruning).nodes == len(game.played) + 1 == (5 if counts_as else 6)


def test_the_node_goes_on_after_a_skip():
    pruning = Pruning(ranges={"r": [None, (0, 1), (4, 4)]}.get)
    assert steps(alphabeta, top(top(2), 0, 4), pruning)[5:] == [
        ("narrow", "r", 2, 2, inf),
        ("skip", "r", 1, 1),
        ("narrow", "r", 2, 2, inf),
        ("skip", "r", 2, 4),
        ("narrow", "r", 4, 4, inf),
        ("leave", "r", 4, 2),
    ]


def test_chance_skips_by_its_childs_window_or_for_want_of_weight():
    """With at most 1 to come, the first child must beat 9."""
    root = top(5, chance(9, 0))
    assert only("skip", root, Pruning(ranges={"r1": [(6, 9), (0, 1)]}.get)) == [("r1", 0, 9)]
    assert only("skip", root, Pruning(ranges={"r1": [(6, 9), (0, 2)]}.get)) == []
    root = chance(7, 9, weights=[0, 1])
    assert only("skip", root, Pruning(ranges={"r": [(7, 8), (6, 9)]}.get)) == [("r", 0, 0)]


def test_a_noisy_node_skips_only_what_is_known_exactly():
    root = top(9, node(Noisy(HALF), 1, 3))
    assert only("skip", root, Pruning(ranges={"r1": [(0, 2), (3, 3)]}.get)) == [("r1", 1, 3)]


@pytest.mark.parametrize(
    ("pairs", "bounds", "first"),
    [
        ([None, (0, 4), None, (4, 8)], (-inf, inf), (2, 4)),
        ([None, (0, 4), (-inf, inf), (4, 8)], (2, 6), (F(5, 2), F(7, 2))),
        ([None, None, None, (4, 8)], (0, inf), (2, inf)),
        ([None, (0, 4), None, (-inf, 8)], (-inf, inf), (-inf, 4)),
    ],
)
def test_ranges_narrow_the_brackets_of_chance(pairs, bounds, first):
    root = chance(2, 3, 5, 5, weights=[HALF, QUARTER, 0, QUARTER])
    found = only("bracket", root, Pruning(False, False, *bounds, {"r": pairs}.get))
    assert (found[0][1:], found[-1][1:]) == (first, (3, 3))


def test_ranges_narrow_the_brackets_of_a_median():
    pruning = Pruning(low=2, high=8, ranges={"r": [None, (0, 6), (3, 9)]}.get)
    assert only("bracket", median(1, 5, 4), pruning) == [("r", 2, 6), ("r", 3, 5), ("r", 4, 4)]


def test_an_infinite_end_enters_no_sum():
    pruning = Pruning(ranges={"r": [None, (-(10**400), 10**400), (-inf, inf)]}.get)
    assert only("bracket", chance(0, 0, 0), pruning)[0] == ("r", -inf, inf)


def test_a_sum_of_ends_is_held_to_the_limit():
    pairs = [None, (0, F(1, 3**6000)), (0, F(1, 7**3000))]
    with pytest.raises(LimitError):
        alphabeta(Drawn(chance(0, 0, 0)), Pruning(ranges={"r": pairs}.get))


@pytest.mark.parametrize("pruning", [Pruning(), Pruning(strict=True), Pruning(hard=True)])
def test_a_settled_median_stops_early(pruning):
    assert steps(alphabeta, median(4, 4, 9), pruning)[-3:] == [
        ("bracket", "r", 4, 4),
        ("cut", "r", 2),
        ("leave", "r", 4, None),
    ]
    assert only("cut", chance(4, 9, weights=[1, 0]), pruning) == []


@pytest.mark.parametrize("count", [1, 3, 9, 41])
def test_brackets_are_the_medians_of_sorted_lists(count):
    """A child that is read may lie outside its ends."""
    draw = random.Random(count)
    for _ in range(30):
        values = [draw.randrange(30) for _ in range(count)]
        lows = [draw.choice([-inf, *range(9)]) for _ in values]
        highs = [draw.choice([inf, *range(20, 29)]) for _ in values]
        bounds = Median(list(zip(lows, highs, strict=True)))
        for position, value in enumerate(values):
            lows[position] = highs[position] = value
            assert bounds.add(value) == (sorted(lows)[count // 2], sorted(highs)[count // 2])


def test_an_infinite_end_is_neither_weighed_nor_added():
    """A float would take the weight for 0, and cannot hold the later end."""
    rare = F(1, 10**400)
    root = chance(0, 0, 0, weights=[HALF - rare, rare, HALF])
    pruning = Pruning(ranges={"r": [None, (-inf, inf), (-(10**400), 10**400)]}.get)
    assert only("bracket", root, pruning)[0] == ("r", -inf, inf)


def test_ranges_narrow_the_windows_below_chance():
    """The node's window is (5, 7). The first child gives 3, and 2 to 4 are to come."""
    root = top(5, bottom(7, chance(top(6), top(6))))
    pruning = Pruning(ranges={"r11": [None, (4, 8)]}.get)
    assert only("open", root, pruning)[3:] == [("r110", 2, 10), ("r111", 4, 8)]
