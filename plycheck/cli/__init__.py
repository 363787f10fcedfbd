"""The command line. Each command is the `command` of its own module, loaded only when used."""

import io
import sys
from importlib import import_module
from typing import Any

import click

from plycheck.cli.common import complain
from plycheck.crosscheck import Disagreement
from plycheck.version import __version__
from plycheck_spec.errors import InputError

COMMANDS = [
    "solve",
    "uct",
    "verify",
    "show",
    "slips",
    "draw",
    "view",
    "generate",
    "diff",
    "game",
    "completion",
]

EXAMPLES = """\b
Examples:
  plycheck solve "max(min(3, 12, 8), min(2, 4, 6))" --prune equal --steps
  plycheck uct "2/5(3/4, 0/1)"
  plycheck verify

Exit status: 0 fine, 1 a check failed, 2 bad input or usage.
"""


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"plycheck.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            complain(error)
            ctx.exit(2)
        except Disagreement as error:
            complain(error)
            ctx.exit(1)


@click.group(
    cls=Commands,
    epilog=EXAMPLES,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="plycheck", message="%(prog)s %(version)s")
def main() -> None:
    """Exact, cross-checked answers for game-tree search."""
    # A pipe on Windows would otherwise fail at the first α.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
