import click

from plycheck.cli.game import count, experiments, match, play, search, tree

EXAMPLES = """\b
Examples:
  plycheck game search tic-tac-toe
  plycheck game count connect-four --depth 6
  plycheck game tree nim --position 4 | plycheck solve -
  plycheck game match tic-tac-toe uct random
  plycheck game play connect-four
  plycheck game experiments
"""


@click.group("game", epilog=EXAMPLES)
def command() -> None:
    """Search, count, write out and play real games.

    GAME is nim, tic-tac-toe, connect-four, pacman, or your own as FILE.py:CLASS.
    """


for module in (search, count, tree, match, play, experiments):
    command.add_command(module.command)
