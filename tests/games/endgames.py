"""Seeded Connect Four positions in which the side to move cannot win at once."""

from random import Random

from plycheck import END
from plycheck.games import load_game


def endgame(seed, empty):
    """The columns played, as `--position` takes them."""
    game, stream = load_game("connect-four"), Random(seed)

    def is_quiet(state):
        after = (game.play(state, move) for move in game.moves(state))
        return game.turn(state) is not END and all(game.turn(one) is not END for one in after)

    state, played = game.first, ""
    while len(played) < 42 - empty:
        if moves := [move for move in game.moves(state) if is_quiet(game.play(state, move))]:
            move = stream.choice(moves)
            state, played = game.play(state, move), played + game.move_name(move)
        else:
            state, played = game.first, ""
    return played
