"""No convention, range or table changes the answer, and every bound that is given is true."""

from itertools import product
from math import inf
from random import Random

import pytest

from plycheck_reference import alphabeta, evaluate
from plycheck_spec.rules import Pruning
from plycheck_spec.table import Table
from tests.reference.graphs import random_graph, true_answer, true_value

SEEDS = range(40)
BOUNDS = [(-inf, inf), (0, 4)]


def random_ranges(game, rng):
    def around(child):
        t = true_value(game, child, None)
        lo, hi = rng.choice([t, t - 1, -inf]), rng.choice([t, t + 1, inf])
        return rng.choice([None, (lo, hi), (lo, hi)])

    return {state: [around(child) for child in game.moves(state)] for state in game.inner}.get


def assert_true_entries(game, table):
    assert len(table.entries) <= table.capacity
    for (state, remaining), (lower, upper) in table.entries.items():
        assert lower <= true_value(game, state, remaining) <= upper


@pytest.mark.parametrize("seed", SEEDS)
def test_ranges(seed):
    rng = Random(seed)
    game = random_graph(rng)
    answer, both = true_answer(game, None), (False, True)
    assert evaluate(game)[:2] == answer
    for strict, hard, bounds, ranges in product(
        both, both, BOUNDS, (None, random_ranges(game, rng))
    ):
        pruning = Pruning(strict, hard, *bounds, ranges)
        assert alphabeta(game, pruning)[:2] == answer
        if not hard:
            table = Table(100)
            assert alphabeta(game, pruning, table=table)[:2] == answer
            assert_true_entries(game, table)


@pytest.mark.parametrize("seed", SEEDS)
def test_one_table_through_deepening_searches(seed):
    game = random_graph(Random(seed))
    for strict, bounds, capacity in product((False, True), BOUNDS, (2, 100)):
        full, pruned = Table(capacity), Table(capacity)
        for depth in (2, 3, 4, 3):
            answer = true_answer(game, depth)
            assert evaluate(game, depth, table=full)[:2] == answer
            assert (
                alphabeta(game, Pruning(strict, False, *bounds), depth, table=pruned)[:2] == answer
            )
        assert_true_entries(game, full)
        assert_true_entries(game, pruned)
