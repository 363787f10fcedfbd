from typing import Any

import click

from plycheck.cli.common import json_option, say, say_json
from plycheck.cli.game.options import AGENTS, game_options, seed_option
from plycheck.cli.status import working
from plycheck.workers import cores

EXAMPLES = f"""{AGENTS}
\b
Examples:
  plycheck game match tic-tac-toe uct:iterations=200 alphabeta --swap
  plycheck game match pacman expectimax:rounds=2,evaluation=food random --games 500
"""


@click.command("match", epilog=EXAMPLES)
@game_options
@click.argument("first")
@click.argument("second")
@click.option("--games", type=int, default=100, show_default=True, help="How many to play.")
@click.option("--swap", is_flag=True, help="Change sides after each game.")
@click.option("--jobs", type=int, default=cores(), help="Processes.  [default: all cores]")
@seed_option
@json_option
def command(game: str, as_json: bool, **options: Any) -> None:
    """Play seeded games between the agents FIRST and SECOND, with the oracle."""
    from plycheck.arena.match_report import match_text
    from plycheck.arena.matches import match

    with working():
        played = match(game, **options)
    if as_json:
        say_json(played.to_json())
    else:
        say(match_text(played))
