from typing import Any

import click

from plycheck.cli.common import json_option, say, say_json
from plycheck.cli.game.options import depth_options, game_options
from plycheck.cli.status import working

EXAMPLES = """\b
Examples:
  plycheck game count tic-tac-toe
  plycheck game count connect-four --depth 8 --json
"""


@click.command("count", epilog=EXAMPLES)
@game_options
@depth_options
@json_option
def command(game: str, as_json: bool, **options: Any) -> None:
    """Count nodes, distinct positions and finished games.

    With no depth, it counts to the end of the game, or as far as is quick.
    """
    from plycheck.answers.search.counting import count
    from plycheck.render.game import count_text

    with working():
        counted = count(game, **options)
    if as_json:
        say_json(counted.to_json())
    else:
        say(count_text(counted))
