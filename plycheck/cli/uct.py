from typing import Any

import click

from plycheck.cli.common import json_option, report
from plycheck.cli.options import TreeCommand, steps_option, table_options
from plycheck.options import UCT

EXAMPLES = """\b
Examples:
  plycheck uct "2/5(3/4, 0/1)"
  plycheck uct "4/9(4/7(2/3, 0/1, 2/2), 0/1, 0/1)" --result win --steps
  plycheck uct "?/20(8/12, 3/6, 1/2)" --selects 1
  plycheck uct fai8-ex5 --result loss --digits 2
"""


@click.command(cls=TreeCommand, epilog=EXAMPLES)
@click.argument("source", metavar="INPUT")
@steps_option
@table_options(UCT)
@click.option("-o", "--output", metavar="FILE", help="Save the final tree, as notation or .json.")
@json_option
def command(source: str, steps: bool, as_json: bool, output: str | None, **options: Any) -> None:
    """Do UCT on a tree of utility/visits records: labels, selection, back-up.

    INPUT is notation, a file, - for standard input, or a problem id. Each ... is an untried move;
    a childless node has two, unless it is written 1/1(end).
    """
    from plycheck.api import uct
    from plycheck.formats import save_records
    from plycheck.formats.outputs import RECORDS, check_output

    if output is not None:
        check_output(output, RECORDS)
    iterated = uct(source, **options)
    if output is not None:
        save_records(iterated.after, output)
    report(iterated, steps=steps, as_json=as_json)
