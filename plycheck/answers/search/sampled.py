"""Monte Carlo search of a real game, with both implementations."""

from random import Random
from time import perf_counter
from typing import Any

from plycheck.answers.formula import DEFAULT_C, parse_formula
from plycheck.answers.search.counting import whole
from plycheck.answers.search.lookahead import check_game
from plycheck.answers.search.playouts import (
    MOST_ITERATIONS,
    MctsTree,
    Policy,
    Sampling,
    load_policy,
)
from plycheck.answers.search.result import MoveValue, Searched
from plycheck.crosscheck import Implementation
from plycheck.games.rules import AnyGame
from plycheck_spec.errors import InputError
from plycheck_spec.game import CHANCE, END, Number
from plycheck_spec.steps import Emit


def sampling(
    algorithm: str, c: str | Number | float | None, rollout: str | Policy | None
) -> Sampling:
    """The settings that a Monte Carlo algorithm's name and options stand for."""
    formula = parse_formula(DEFAULT_C if c is None else c)
    return Sampling(algorithm, formula, load_policy(rollout or "random"))


def iteration_count(game: AnyGame, how: Sampling, iterations: int | None) -> int:
    if iterations is None:
        return how.usual_iterations(game)
    return whole(iterations, "iterations", 1, MOST_ITERATIONS)


def sampled_search(
    game: AnyGame,
    algorithm: str,
    iterations: int | None,
    seed: int,
    c: str | Number | float | None,
    rollout: str | Policy | None,
    only: str | None,
) -> Searched:
    if game.turn(game.first) is END:
        raise InputError("the game is over at this position, so there is nothing to sample")
    names = list(map(game.move_name, game.moves(game.first)))
    how = sampling(algorithm, c, rollout)
    budget = iteration_count(game, how, iterations)

    def run(who: Implementation, emit: Emit | None) -> tuple[dict[str, Any], object]:
        tree = MctsTree(game, how, Random(seed), who)
        tree.grow(budget, emit)
        root = tree.root
        best = root if root.turn is CHANCE else tree.best()
        children = sorted(root.children, key=lambda child: child.move)
        fields = {
            "value": tree.mean(best),
            "move": None if best is root else names[best.move],
            "nodes": tree.size(),
            "iterations": root.n,
            "options": tuple(MoveValue(names[c.move], tree.mean(c), c.n) for c in children),
        }
        return fields, None if only else tree.records()

    began = perf_counter()
    done = check_game(game, run, only, own_policy=how.own_policy)
    return Searched(
        game=game,
        algorithm=algorithm,
        **done.result[0],
        seconds=perf_counter() - began,
        checked_by=done.checked_by,
        seed=seed,
        c=str(DEFAULT_C if c is None else c) if algorithm == "uct" else None,
        rollout=getattr(rollout, "__name__", None) or str(rollout or "random"),
    )
