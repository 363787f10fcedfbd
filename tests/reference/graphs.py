"""Small games whose positions can be reached in several ways, and their values by brute force."""

import statistics
from dataclasses import dataclass
from fractions import Fraction as F

from plycheck_spec.game import CHANCE, END, MAX, MEDIAN, MIN


@dataclass
class Graph:
    """`inner` gives a state's turn and children. Any other state is a number, and is its value."""

    inner: dict

    def start(self):
        return "start"

    def turn(self, state):
        return self.inner[state][0] if state in self.inner else END

    def moves(self, state):
        return self.inner[state][1:]

    def play(self, state, move):
        return move

    def weights(self, state):
        """In the ratio 1 : 0 : 2 : 1 : 0."""
        parts = (1, 0, 2, 1, 0)[: len(self.moves(state))]
        return [F(part, sum(parts)) for part in parts]

    def value(self, state):
        return ord(state[0]) % 5 if state in self.inner else state


def random_graph(rng):
    inner, below = {}, [0, 1, 2, 3, 4]
    for name in [*"abcdefghij", "start"]:
        turn = rng.choice([MAX, MIN, MAX, MIN, CHANCE, MEDIAN])
        width = rng.choice([1, 3, 5] if turn is MEDIAN else [2, 3])
        inner[name] = (turn, *rng.choices(below[-8:], k=width))
        below.append(name)
    return Graph(inner)


def true_value(game, state, depth):
    if depth == 0 or game.turn(state) is END:
        return game.value(state)
    below = None if depth is None else depth - 1
    values = [true_value(game, child, below) for child in game.moves(state)]
    if game.turn(state) is CHANCE:
        return sum(w * v for w, v in zip(game.weights(state), values, strict=True))
    return {MAX: max, MIN: min, MEDIAN: statistics.median}[game.turn(state)](values)


def true_answer(game, depth):
    """The start's value, and the first move that gives it."""
    value = true_value(game, "start", depth)
    if game.turn("start") not in (MAX, MIN):
        return value, None
    below = None if depth is None else depth - 1
    return value, [true_value(game, child, below) for child in game.moves("start")].index(value)
