from fractions import Fraction as F
from math import inf

import pytest

from plycheck_reference import alphabeta
from plycheck_spec.errors import LimitError
from plycheck_spec.game import Noisy
from plycheck_spec.rules import Pruning
from tests.reference.trees import chance, high, leaves, low, median, node, steps, tree


def only(event, root, ranges, **rules):
    emitted = steps(alphabeta, root, Pruning(ranges=ranges.get, **rules))
    return [step[1:] for step in emitted if step[0] == event]


@pytest.mark.parametrize(
    ("known", "strict", "counts_as"),
    [
        (None, False, None),
        ((-inf, inf), False, None),
        ((3, 7), False, None),
        ((-inf, 1), True, 1),
        ((0, 2), False, 2),
        ((0, 2), True, None),
        ((9, inf), True, 9),
        ((8, 9), False, 8),
        ((8, 9), True, None),
        ((5, 5), True, 5),
    ],
)
def test_when_a_child_with_the_window_2_to_8_is_skipped(known, strict, counts_as):
    skips = only("skip", high(2, low(8, high(5))), {4: [known]}, strict=strict)
    assert skips == ([] if counts_as is None else [(4, 0, counts_as)])


def test_a_skipped_child_is_not_played_or_counted_and_may_be_the_move():
    game, played, emitted = tree(high(1, low(4, 6))), [], []
    game.play = lambda _, child: played.append(child) or child
    pruning = Pruning(ranges={0: [None, (4, 4)]}.get)
    assert alphabeta(game, pruning, emit=emitted.append) == (4, 1, 2)
    assert played == [1]
    assert emitted[3:] == [("skip", 0, 1, 4), ("narrow", 0, 4, 4, inf), ("leave", 0, 4, 1)]


def test_a_child_of_no_weight_is_skipped_only_if_it_has_a_range():
    emitted = steps(
        alphabeta,
        chance(7, 8, 9, weights=(0, 0, 1)),
        Pruning(ranges={0: [(7, 7), None, (0, 10)]}.get),
    )
    assert emitted[1:3] == [("skip", 0, 0, 0), ("bracket", 0, 0, 10)]
    assert leaves(emitted) == [8, 9]


@pytest.mark.parametrize("kind", [high, low, median, chance])
def test_a_skip_names_the_parent_and_the_position(kind):
    assert only("skip", high(kind(1, 4, 9)), {1: [None, (4, 4), None]}) == [(1, 1, 4)]


def test_a_noisy_node_skips_only_what_is_known_exactly():
    root = high(9, node(Noisy(0), 1, 2))
    assert only("skip", root, {2: [(0, 3), (2, 2)]}) == [(2, 1, 2)]


def test_a_chance_child_is_tested_against_its_own_window():
    # The first outcome needs more than (5 − 6/2)·2 = 4.
    root, ranges = high(5, chance(1, 6)), {2: [(0, 3), (2, 6)]}
    assert only("skip", root, ranges) == [(2, 0, 3)]
    assert only("cut", root, ranges) == [(2, 1)]
    assert only("leave", root, ranges)[0] == (2, F(9, 2), None)


@pytest.mark.parametrize(
    ("ranges", "bounds", "brackets"),
    [
        ([(0, 8), (2, 6), (4, 12)], {}, [(F(7, 2), F(13, 2)), (4, 6), (5, 5)]),
        ([None, (2, 6), (4, 12)], {"low": 3, "high": 8}, [(F(15, 4), F(11, 2)), (4, 5), (5, 5)]),
        ([None, None, (4, 12)], {}, [(-inf, inf), (4, 6), (5, 5)]),
        ([None, (2, 6), (4, inf)], {}, [(F(7, 2), inf), (4, inf), (5, 5)]),
        ([None, (2, 6), None], {"low": 0}, [(F(5, 2), inf), (3, inf), (5, 5)]),
    ],
)
def test_brackets_at_chance(ranges, bounds, brackets):
    root = chance(4, 4, 8, weights=(F(1, 2), F(1, 4), F(1, 4)))
    assert [step[1:] for step in only("bracket", root, {0: ranges}, **bounds)] == brackets


def test_brackets_at_a_median():
    brackets = only("bracket", median(9, 3, 5), {0: [None, (0, 4), (4, 20)]}, low=1, high=7)
    assert brackets == [(0, 4, 7), (0, 4, 7), (0, 5, 5)]


def test_a_huge_end_never_meets_a_float():
    big = 10**900
    brackets = only("bracket", chance(0, big, 0), {0: [None, (big, big + 1), None]})
    assert brackets[0] == (0, -inf, inf)


@pytest.mark.parametrize("side", [1, -1])
def test_a_sum_of_ends_past_the_limit_is_refused(side):
    ranges = [None, *(sorted((0, F(side, d))) for d in (3**5000, 7**3000))]
    with pytest.raises(LimitError, match="4,000 digits"):
        alphabeta(tree(chance(0, 0, 0)), Pruning(ranges={0: ranges}.get))
