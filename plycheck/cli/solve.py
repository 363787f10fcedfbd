from typing import Any

import click

from plycheck.cli.common import json_option, only_option, report
from plycheck.cli.options import TreeCommand, solve_options, steps_option

EXAMPLES = """\b
Examples:
  plycheck solve "[[3, 12, 8], [2, 4, 6], [14, 5, 2]]" --prune equal --steps
  plycheck solve "max(chance(0.3: 5, 0.7: 1), chance(0.4: 5, X: Y))" --chooses 1
  plycheck solve "max(chance(3, 12, 9), chance(2, 4, 6))" --answer 3
  plycheck solve "max(min(?, ?), min(?, ?))" --can-prune 2.2
  plycheck solve game.efg -o game.json
"""


@click.command(cls=TreeCommand, epilog=EXAMPLES)
@click.argument("source", metavar="INPUT")
@click.argument("more", nargs=-1, metavar="")
@steps_option
@solve_options
@click.option("--deepen", is_flag=True, help="Search to depth 1, 2, ..., reordering each time.")
@click.option("--can-prune", multiple=True, metavar="NODE...", help="Can these be cut together?")
@click.option("--answer", metavar="VALUE", help="Mark your value, condition or 'B=2.2 C=5.9'.")
@click.option("--move", metavar="NODE", help="Mark your move.")
@click.option("--best", metavar="NODES", help="Mark your list of all best moves: 1,2.")
@click.option("--pruned", metavar="NODES", help="Mark your pruned nodes: 2.2,2.3 or none.")
@click.option("-o", "--output", metavar="FILE", help="Save the tree as notation, .json or .efg.")
@only_option
@json_option
def command(
    source: str,
    more: tuple[str, ...],
    can_prune: tuple[str, ...],
    steps: bool,
    as_json: bool,
    output: str | None,
    **options: Any,
) -> None:
    """Solve a game tree: its value, its move, and the working.

    INPUT is notation, a file (notation, .json, .efg, .test), - for standard input, or a problem id.
    A NODE is a name, or positions from 1 such as 2.1.
    """
    from plycheck.api import solve
    from plycheck.formats import save_tree

    if more and not can_prune:
        raise click.UsageError(f"unexpected {more[0]!r} after the tree; put the tree in quotes")
    nodes = [node for word in can_prune + more for node in word.split(",") if node]
    solved = solve(source, can_prune=nodes, **options)
    if output:
        save_tree(solved.written, output)
    report(solved, steps=steps, as_json=as_json)
