"""Medians, ranges and tables on random games with shared positions, against plain recursion."""

import random
from fractions import Fraction as F
from functools import cache
from itertools import product
from math import inf
from statistics import median

import pytest

from plycheck_oracle import alphabeta, evaluate
from plycheck_spec.game import CHANCE, END, MAX, MEDIAN, MIN, Noisy
from plycheck_spec.rules import Pruning
from plycheck_spec.table import Table
from tests.oracle.games import StandIn

SIZE = 16
NOISY = Noisy(F(1, 3))


class Web:
    """States are numbers, and a move leads to a greater one, so many paths meet."""

    def __init__(self, seed, number=int):
        draw = self.draw = random.Random(seed)
        self.number = number
        turns = [MAX, MIN] * 3 + [CHANCE, MEDIAN] * 2 + [NOISY]
        self.turns = [draw.choice(turns) for _ in range(SIZE - 5)] + [END] * 5
        self.values = [draw.randrange(5) for _ in range(SIZE)]
        self.next, self.shares = [], []
        for state, turn in enumerate(self.turns[:-5]):
            count = draw.choice([1, 3, 5] if turn is MEDIAN else [1, 2, 3])
            self.next.append(draw.choices(range(state + 1, SIZE)[:8], k=count))
            self.shares.append(draw.sample([1, 0, 0, 1, 2, 3][: 2 * count - 1], count))
            self.shares[-1][draw.randrange(count)] += 1
        self.truth = cache(self._truth)

    def start(self):
        return 0

    def turn(self, state):
        return self.turns[state]

    def moves(self, state):
        return self.next[state]

    def play(self, _state, move):
        return move

    def weights(self, state):
        return [F(share, sum(self.shares[state])) for share in self.shares[state]]

    def value(self, state):
        return self.number(self.values[state])

    def _truth(self, state, depth):
        turn = self.turns[state]
        if turn is END or depth == 0:
            return self.values[state]
        values = [self.truth(child, depth and depth - 1) for child in self.next[state]]
        if turn is CHANCE:
            return sum(w * v for w, v in zip(self.weights(state), values, strict=True))
        if turn is NOISY:
            return NOISY.p * min(values) + (1 - NOISY.p) * F(sum(values), len(values))
        return {MAX: max, MIN: min, MEDIAN: median}[turn](values)

    def answer(self, depth):
        value = self.truth(0, depth)
        values = [self.truth(child, depth and depth - 1) for child in self.next[0]]
        return value, values.index(value) if self.turns[0] in (MAX, MIN) else None

    def true_ranges(self):
        def around(state):
            below, above = self.draw.choices([0, 0, 1, 2, inf], k=2)
            value = self.truth(state, None)
            return self.draw.choice([None, *[(value - below, value + above)] * 2])

        return [self.draw.choice([None, *[list(map(around, row))] * 3]) for row in self.next]


@pytest.fixture(params=[range(25), pytest.param(range(25, 300), marks=pytest.mark.slow)], ids=str)
def seeds(request):
    return request.param


def check_entries(game, table):
    assert len(table.entries) <= table.capacity
    for key, (lower, upper) in table.entries.items():
        assert lower <= game.truth(*key) <= upper


@pytest.mark.parametrize("capacity", [1, 3, 100])
def test_the_full_search_with_one_table_for_many_depths(seeds, capacity):
    for seed in seeds:
        game, table = Web(seed), Table(capacity)
        for depth in [2, 4, 3, None]:
            assert evaluate(game, depth)[:2] == game.answer(depth)
            assert evaluate(game, depth, table=table)[:2] == game.answer(depth)
            check_entries(game, table)


@pytest.mark.parametrize(("strict", "capacity"), list(product([False, True], [2, 100])))
@pytest.mark.parametrize("bounds", [(-inf, inf), (0, 4)])
def test_alphabeta_with_one_table_for_many_depths(seeds, strict, capacity, bounds):
    for seed in seeds:
        game, table, pruning = Web(seed), Table(capacity), Pruning(strict, False, *bounds)
        for depth in [2, 4, 3, None, None]:
            assert alphabeta(game, pruning, depth, table=table)[:2] == game.answer(depth)
            check_entries(game, table)


@pytest.mark.parametrize(("strict", "hard"), list(product([False, True], repeat=2)))
@pytest.mark.parametrize("bounds", [(-inf, inf), (0, inf), (0, 4)])
def test_ranges_change_no_answer_for_numbers_or_stand_ins(seeds, strict, hard, bounds):
    for seed in seeds:
        game = Web(seed)
        pruning = Pruning(strict, hard, *bounds, game.true_ranges().__getitem__)
        assert alphabeta(game, Pruning(strict, hard, *bounds))[:2] == game.answer(None)
        found = alphabeta(game, pruning)
        assert found[:2] == game.answer(None)
        value, move, nodes = alphabeta(Web(seed, StandIn), pruning)
        assert (getattr(value, "number", value), move, nodes) == found
        if not hard:
            table = Table(100)
            assert alphabeta(game, pruning, table=table)[:2] == game.answer(None)
            check_entries(game, table)
