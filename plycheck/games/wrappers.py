"""Variants of a game, which give move ordering and expectimax with no change to the searches."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from plycheck.games.rules import AnyGame
from plycheck_spec.game import CHANCE, MAX, MIN, Number, Turn, uniform


def ordered(game: AnyGame) -> AnyGame:
    """Each player tries first the moves that the evaluation likes best."""

    def moves(state: Any) -> Sequence[Any]:
        turn = game.turn(state)
        if turn is CHANCE:
            return game.moves(state)
        return sorted(
            game.moves(state),
            key=lambda move: game.value(game.play(state, move)),
            reverse=turn is MAX,
        )

    return game.but(moves=moves)


def ordered_replies(game: AnyGame) -> AnyGame:
    """As `ordered`, but the start's moves keep their order, and so its first best move."""
    # Sorting costs more than searching, and each implementation asks for the same positions.
    start, sort = game.first, lru_cache(100_000)(ordered(game).moves)
    return game.but(moves=lambda state: game.moves(state) if state == start else sort(state))


def against_chance(game: AnyGame) -> AnyGame:
    """The opponent of the side to move plays uniformly at random, as expectimax assumes."""
    opponent = MAX if game.turn(game.first) is MIN else MIN

    def turn(state: Any) -> Turn:
        own = game.turn(state)
        return CHANCE if own is opponent else own

    def weights(state: Any) -> Sequence[Number]:
        if game.turn(state) is opponent:
            return uniform(len(game.moves(state)))
        return game.weights(state)

    return game.but(turn=turn, weights=weights)
