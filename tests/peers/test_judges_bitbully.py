"""BitBully, a perfect Connect Four solver, judges the endgames that plycheck solves."""

import pytest
from bitbully import BitBully, Board

from plycheck import search
from plycheck.arena.agents import AgentSpec
from plycheck.games import load_game
from tests.games.endgames import endgame


@pytest.fixture(scope="module")
def judge():
    return BitBully(opening_book=None)


@pytest.mark.parametrize("seed", range(60))
def test_the_winner_the_best_moves_and_the_length_of_a_win(judge, seed):
    empty = 18 if seed < 40 else 17 - seed % 4
    position = endgame(seed, empty)
    board = Board([int(column) - 1 for column in position])
    scores = judge.score_all_moves(board)
    score = max(scores.values())
    best = sorted(str(column + 1) for column in scores if scores[column] == score)

    found = search("connect-four", position=position)
    assert (found.solved, found.checked_by) == (True, ("reference", "oracle"))
    assert found.move == best[0]
    plies = judge.score_to_moves_left(score, board)
    for_mover = -found.value if empty % 2 else found.value
    assert for_mover == ((score > 0) - (score < 0)) * (1000 + empty - plies)
    assert (found.quickest_win and found.quickest_win.plies) == (plies if score > 0 else None)

    game = load_game("connect-four", position=position)
    choices = AgentSpec.parse("alphabeta:depth=1,endgame=yes").agent(game).choices(game.first)
    assert [game.move_name(game.moves(game.first)[i]) for i in choices] == best
