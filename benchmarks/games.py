"""Searches of real games, timed as calls."""

from collections.abc import Callable, Iterator
from functools import partial
from math import sqrt
from typing import Any
from unittest.mock import patch

import pyspiel
from numpy.random import RandomState
from open_spiel.python.algorithms import mcts
from open_spiel.python.algorithms import minimax as searches

import plycheck
from benchmarks.measure import Line, call, race

ITERATIONS = 20_000
# Our C = √2 is meant for results from 0 to 1, and OpenSpiel's results span twice that.
THEIR_C = 2 * sqrt(2)
TITLES = {"tic-tac-toe": "tic-tac-toe", "connect-four": "Connect Four"}


def alphabeta(repeats: int) -> Iterator[Line]:
    for name, depth, extent in (("tic-tac-toe", None, "solved"), ("connect-four", 8, "to depth 8")):
        ours = partial(plycheck.search, name, depth=depth, evaluation="zero", only="oracle")
        theirs = partial(searches.alpha_beta_search, _game(name), None, lambda _: 0, depth or 9)
        yield _exact(f"Alpha-beta, {TITLES[name]} {extent}", ours, theirs, "_alpha_beta", repeats)


def minimax(repeats: int) -> Iterator[Line]:
    ours = partial(plycheck.search, "tic-tac-toe", algorithm="minimax", only="oracle")
    start = _game("tic-tac-toe").new_initial_state()

    def theirs() -> Any:
        return searches.expectiminimax(start, 9, None, 0)

    yield _exact("Full minimax, tic-tac-toe", ours, theirs, "expectiminimax", repeats)


def uct(repeats: int) -> Iterator[Line]:
    for name, title in TITLES.items():
        bots = (call(partial(bot, name)) for bot in (_our_bot, _python_bot, _cpp_bot))
        ours, python, cpp = race(repeats, *bots)
        assert ours.result == python.result == cpp.result == ITERATIONS
        work = f"UCT, {ITERATIONS:,} iterations, {title}"
        yield Line(f"{work}: its Python bot", ours.seconds, python.seconds, 6)
        yield Line(f"{work}: its C++ bot", ours.seconds, cpp.seconds, None)


def _game(name: str) -> Any:
    return pyspiel.load_game(name.replace("-", "_"))


def _exact(
    work: str, ours: Callable[[], Any], theirs: Callable[[], Any], recursion: str, repeats: int
) -> Line:
    """Their nodes are the calls of the function named `recursion`, counted in an untimed run."""
    nodes, search = 0, getattr(searches, recursion)

    def counted(*args: Any, **options: Any) -> Any:
        nonlocal nodes
        nodes += 1
        return search(*args, **options)

    with patch.object(searches, recursion, counted):
        value, _ = theirs()
    our, their = race(repeats, call(ours), call(theirs))
    assert (our.result.value, our.result.nodes) == (value, nodes)
    return Line(f"{work} ({nodes:,} nodes)", our.seconds, their.seconds, 2, decimals=4)


def _our_bot(name: str) -> int | None:
    return plycheck.search(name, algorithm="uct", iterations=ITERATIONS, only="oracle").iterations


def _python_bot(name: str) -> int:
    game, stream = _game(name), RandomState(0)
    rollouts = mcts.RandomRolloutEvaluator(n_rollouts=1, random_state=stream)
    bot = mcts.MCTSBot(game, THEIR_C, ITERATIONS, rollouts, solve=False, random_state=stream)
    return bot.mcts_search(game.new_initial_state()).explore_count


def _cpp_bot(name: str) -> int:
    game, rollouts = _game(name), pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=0)
    bot = pyspiel.MCTSBot(
        game, rollouts, THEIR_C, ITERATIONS, max_memory_mb=1000, solve=False, seed=0, verbose=False
    )
    return bot.mcts_search(game.new_initial_state()).explore_count
