from pathlib import Path
from typing import Any

import click

from plycheck.cli.common import json_option, say, say_json
from plycheck.cli.game.options import depth_options, evaluation_option, game_options
from plycheck.cli.status import working

EXAMPLES = """\b
Examples:
  plycheck game tree nim --position 4 | plycheck solve - --prune equal --steps
  plycheck game tree tic-tac-toe --depth 2 --evaluation lines --symmetry -o opening.txt
"""


@click.command("tree", epilog=EXAMPLES)
@game_options
@depth_options
@evaluation_option
@click.option("--symmetry", is_flag=True, help="Keep one of each set of mirrored moves.")
@click.option("-o", "--output", metavar="FILE", help="Save the tree, as .txt, .json or .efg.")
@json_option
def command(
    game: str,
    position: str | None,
    maze: str | None,
    output: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Write a small game's tree in the notation, for solve, draw and view.

    Each node is named by the moves that lead to it. JSON and .efg label the moves instead.
    """
    from plycheck.answers.search.unfolding import MOST_NAMED, unfold, with_names
    from plycheck.formats.outputs import GAME_TREE, check_output
    from plycheck.formats.sources import save_tree, tree_to_json, write_tree
    from plycheck.games import load_game
    from plycheck.render.wording import counted

    if output:
        check_output(output, GAME_TREE)
    with working():
        rules = load_game(game, position=position, maze=maze)
        tree = unfold(rules, most=MOST_NAMED, **options)
    if output:
        labels_moves = Path(output).suffix.lower() in (".json", ".efg")
        save_tree(tree if labels_moves else with_names(tree, rules.name), output)
    if as_json:
        say_json(tree_to_json(tree))
    elif output:
        say(f"Wrote {counted(len(tree), 'node')} to {output}")
    else:
        say(write_tree(with_names(tree, rules.name)))
