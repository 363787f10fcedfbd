"""Mirrored moves on a board, which a drawing of the game needs only once."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from plycheck.games.connect_four import ConnectFour
from plycheck.games.rules import AnyGame
from plycheck.games.tic_tac_toe import TicTacToe
from plycheck_spec.errors import InputError

Rows = tuple[str, ...]


def _left_and_right(rows: Rows) -> list[Rows]:
    return [rows, tuple(row[::-1] for row in rows)]


def _turned_and_flipped(rows: Rows) -> list[Rows]:
    columns = tuple(map("".join, zip(*rows, strict=True)))
    upright = rows, rows[::-1], columns, columns[::-1]
    return [image for board in upright for image in _left_and_right(board)]


# By game: all the images of a board that are the same position.
IMAGES: dict[type, Callable[[Rows], list[Rows]]] = {
    TicTacToe: _turned_and_flipped,
    ConnectFour: _left_and_right,
}


def without_mirrored_moves(game: AnyGame) -> AnyGame:
    """Of the moves that lead to images of one position, only the first is kept."""
    images = IMAGES.get(type(game))
    if images is None:
        raise InputError(f"only tic-tac-toe and connect-four have mirrored moves, not {game.name}")

    @lru_cache(maxsize=10_000)
    def moves(state: Any) -> Sequence[Any]:
        first: dict[Rows, Any] = {}
        for move in game.moves(state):
            rows = tuple(game.write(game.play(state, move)).split("/"))
            first.setdefault(min(images(rows)), move)
        return list(first.values())

    return game.but(moves=moves)
