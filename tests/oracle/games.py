"""Small games to search, written as nested calls."""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial

import pytest

from plycheck_spec.game import CHANCE, END, MAX, MIN, Noisy, uniform

HALF = Fraction(1, 2)
# Not turns, though a game might return them by mistake.
UNKNOWN_TURNS = [None, "chance", 0, Noisy]
# Both are past Python's limit on recursion.
DEPTHS = [3_000, pytest.param(100_000, marks=pytest.mark.slow)]


@dataclass
class Inner:
    turn: object
    children: tuple
    weights: tuple
    evaluation: object


def node(turn, *children, weights=(), evaluation=None):
    return Inner(turn, children, tuple(weights) or uniform(len(children)), evaluation)


top, bottom, chance = partial(node, MAX), partial(node, MIN), partial(node, CHANCE)


class Drawn:
    """The start is the state "r", its first child "r0", and so on. Calls are logged."""

    def __init__(self, root):
        self.nodes = {"r": root}
        self.played, self.read = [], []

    def start(self):
        return "r"

    def turn(self, state):
        return getattr(self.nodes[state], "turn", END)

    def moves(self, state):
        return [str(position) for position in range(len(self.nodes[state].children))]

    def play(self, state, move):
        self.played.append(state + move)
        self.nodes[state + move] = self.nodes[state].children[int(move)]
        return state + move

    def weights(self, state):
        return self.nodes[state].weights

    def value(self, state):
        self.read.append(state)
        return getattr(self.nodes[state], "evaluation", self.nodes[state])


class Chain:
    """One line of play through the given turns, over and over. A state is its own depth."""

    def __init__(self, turns, length):
        self.turns, self.length = turns, length

    def start(self):
        return 0

    def turn(self, state):
        return END if state == self.length else self.turns[state % len(self.turns)]

    def moves(self, state):
        return (1,)

    def play(self, state, move):
        return state + move

    def weights(self, state):
        return (1,)

    def value(self, state):
        return state


def _ordering(name):
    def method(self, other):
        return getattr(self.number, name)(getattr(other, "number", other))

    return method


def _arithmetic(name):
    def method(self, other):
        assert not isinstance(other, float)
        return StandIn(_ordering(name)(self, other))

    return method


class StandIn:
    """A number with only the operations that a search may use."""

    def __init__(self, number):
        self.number = Fraction(number)

    __lt__, __le__, __gt__, __ge__ = map(_ordering, ["__lt__", "__le__", "__gt__", "__ge__"])
    __add__, __sub__, __mul__ = map(_arithmetic, ["__add__", "__sub__", "__mul__"])
    __radd__, __rsub__, __truediv__ = map(_arithmetic, ["__radd__", "__rsub__", "__truediv__"])
    __eq__ = __hash__ = __bool__ = None


def steps(search, root, *args):
    emitted = []
    search(Drawn(root), *args, emit=emitted.append)
    return emitted
