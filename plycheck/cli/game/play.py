from typing import TYPE_CHECKING, Any

import click

from plycheck.cli.common import complain, say
from plycheck.cli.game.options import AGENTS, game_options
from plycheck_spec.errors import InputError
from plycheck_spec.game import MAX, MIN

if TYPE_CHECKING:
    from plycheck.games.rules import AnyGame

EXAMPLES = f"""{AGENTS}
\b
Examples:
  plycheck game play tic-tac-toe
  plycheck game play connect-four --against uct:iterations=20000 --second
"""


@click.command("play", epilog=EXAMPLES)
@game_options
@click.option("--against", metavar="AGENT", default="alphabeta", show_default=True)
@click.option("--second", is_flag=True, help="Take the second player's side.")
@click.option("--seed", type=click.IntRange(0), help="Fixes the luck.  [default: new each time]")
def command(game: str, against: str, second: bool, seed: int | None, **options: Any) -> None:
    """Play against the oracle in the terminal. Type a move, or quit."""
    from random import Random

    from plycheck.arena.agents import AgentSpec, Person, play_game
    from plycheck.arena.match_report import ply_text
    from plycheck.games import load_game
    from plycheck.render.game import position_text

    rules = load_game(game, **options)
    recipe = AgentSpec.parse(against).settled(rules)
    agents = [Person(rules, _ask), recipe.agent(rules)]
    state = rules.first
    say(f"{rules.sides[second]}: you\n{rules.sides[not second]}: {recipe}")
    for ply in play_game(rules, agents[::-1] if second else agents, Random(seed)):
        if rules.turn(ply.before) is not (MIN if second else MAX):
            say(ply_text(rules, ply))
        state = ply.after
    say(f"\n{position_text(rules, state)}")


def _ask(game: "AnyGame", state: Any) -> int:
    from plycheck.render.game import moves_text, position_text

    say(f"\n{position_text(game, state)}\n{moves_text(game, state)}")
    while True:
        typed = click.prompt("", prompt_suffix="> ").strip()
        try:
            return game.find_move(state, typed)
        except InputError as error:
            if typed.lower() in ("q", "quit"):
                raise click.exceptions.Exit from None
            complain(error)
