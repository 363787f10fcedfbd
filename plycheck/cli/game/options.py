"""What the game commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])

AGENTS = """\b
An agent is random, or an algorithm of `game search` with settings after a colon:
  alphabeta:depth=4,order=yes   expectimax:rounds=2,ties=first   uct:iterations=500,reuse=no
"""

_position = click.option("--position", metavar="TEXT", help="A board, a pile, or moves so far.")
_maze = click.option("--maze", metavar="NAME|FILE", help="Pac-Man's maze.  [default: small]")
_depth = click.option("--depth", type=int, metavar="PLIES", help="Stop this many plies down.")
_rounds = click.option("--rounds", type=int, metavar="N", help="Or after N moves by every player.")

evaluation_option = click.option(
    "--evaluation", metavar="NAME", help="How to judge unfinished games, such as zero."
)
seed_option = click.option("--seed", type=int, default=0, show_default=True, help="Fixes the luck.")


def game_options(function: F) -> F:
    return click.argument("game")(_position(_maze(function)))


def depth_options(function: F) -> F:
    return _depth(_rounds(function))
