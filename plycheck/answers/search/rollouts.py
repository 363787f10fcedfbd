"""One game played on to its end (SEMANTICS.md, section 7), in Python that can also be compiled."""

from collections.abc import Callable
from math import floor
from random import Random
from typing import Any, TypeAlias

from plycheck.games.rules import AnyGame
from plycheck_spec.game import CHANCE, END, Number, Turn

# A game that is still going after this many plies is taken to be endless.
LONGEST_PLAYOUT = 20_000

# Gives the move at a state. All its luck must come from the stream.
Chooser: TypeAlias = Callable[[Any, Random], Any]


def play_out(
    game: AnyGame, by_chance: Chooser, by_policy: Chooser | None
) -> Callable[[Any, Turn, Random], Number | None]:
    """A function that gives the result of one game from a state, or None if the game is endless.

    With no policy, MAX and MIN move uniformly at random.
    """
    turn_at, moves_at, play, result = game.turn, game.moves, game.play, game.result

    def rollout(state: Any, turn: Turn, stream: Random) -> Number | None:
        for _ in range(LONGEST_PLAYOUT):
            if turn is END:
                return result(state)
            if turn is CHANCE:
                move = by_chance(state, stream)
            elif by_policy is None:
                moves = moves_at(state)
                move = moves[floor(stream.random() * len(moves))]
            else:
                move = by_policy(state, stream)
            state = play(state, move)
            turn = turn_at(state)
        return None

    return rollout
