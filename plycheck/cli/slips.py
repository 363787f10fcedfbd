import click

from plycheck.cli.common import json_option, say, say_json

EXAMPLES = """\b
Examples:
  plycheck slips
  plycheck slips min-at-chance
  plycheck solve "max(chance(3, 12, 9), chance(2, 4, 6))" --answer 3
"""


@click.command(epilog=EXAMPLES)
@click.argument("name", required=False)
@json_option
def command(name: str | None, as_json: bool) -> None:
    """List the known mistakes, or show one at work.

    With a NAME, it explains that slip on a small tree, the right answer beside the wrong one.
    """
    from plycheck.slips import CATALOGUE, slip_named
    from plycheck.slips.report import catalogue_text, slip_text

    if name is None:
        if as_json:
            say_json({"slips": [slip.to_json() for slip in CATALOGUE.values()]})
        else:
            say(catalogue_text())
        return
    slip = slip_named(name)
    if as_json:
        right, wrong = slip.on_witness()
        say_json(slip.to_json() | {"right": right.to_json(), "wrong": wrong.to_json()})
    else:
        say(slip_text(slip), bold=True)
