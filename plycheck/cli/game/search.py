from typing import Any

import click

from plycheck.cli.common import json_option, say, say_json
from plycheck.cli.game.options import depth_options, evaluation_option, game_options, seed_option
from plycheck.cli.options import only_option
from plycheck.cli.status import working

ALGORITHMS = ["minimax", "alphabeta", "expectimax", "expectiminimax", "flat", "uct", "lesson"]
EXAMPLES = """\b
Examples:
  plycheck game search tic-tac-toe --position "X../.O./..X" --algorithm minimax
  plycheck game search connect-four --position 4453 --seconds 2 --order
  plycheck game search pacman --maze trapped --algorithm expectimax --rounds 3
  plycheck game search my_game.py:MyGame --algorithm uct --iterations 500 --seed 7
"""


@click.command("search", epilog=EXAMPLES)
@game_options
@click.option("--algorithm", type=click.Choice(ALGORITHMS), default="alphabeta", show_default=True)
@depth_options
@click.option("--seconds", type=float, help="Deepen one ply at a time for this long.")
@evaluation_option
@click.option("--order", is_flag=True, help="Alpha-beta tries the best-evaluated moves first.")
@click.option("--prune", type=click.Choice(["equal", "strict"]), help="Cut on ≥, or only on >.")
@click.option(
    "--table/--no-table",
    default=None,
    help="Recall positions met before.  [default: if that solves the game]",
)
@click.option("--iterations", type=int, metavar="N", help="Rollouts to play.  [default: 1000]")
@click.option("--c", metavar="C", help="UCT's constant, for results of 0 to 1.  [default: sqrt(2)]")
@click.option("--rollout", metavar="POLICY", help="random (default), greedy or FILE.py:FUNCTION.")
@seed_option
@only_option
@json_option
def command(game: str, as_json: bool, **options: Any) -> None:
    """Find a position's value and move, with both implementations.

    With no depth, an exact search goes to the end of the game if that is quick, and else as deep
    as is. Values are for the first player.
    """
    from plycheck.answers.search import search

    with working():
        searched = search(game, **options)
    if as_json:
        say_json(searched.to_json())
    else:
        from plycheck.render.game import search_text

        say(search_text(searched, alone=bool(options["only"])), bold=True)
