import click

from plycheck.cli.common import json_option, say, say_json
from plycheck.cli.options import only_option

NAMES = ["ghosts", "trapped", "thrashing", "lookahead", "cooperation", "best-case", "convergence"]
EXAMPLES = """\b
Examples:
  plycheck game experiments
  plycheck game experiments trapped thrashing --json
  plycheck game experiments convergence -o convergence.svg
"""


@click.command("experiments", epilog=EXAMPLES)
@click.argument("names", nargs=-1, type=click.Choice(NAMES), metavar="[NAME]...")
@click.option("-o", "--output", metavar="FILE.svg", help="Save the plot of convergence.")
@only_option
@json_option
def command(names: tuple[str, ...], output: str | None, only: str | None, as_json: bool) -> None:
    """Rerun the course's experiments, on mazes of our own.

    NAME is ghosts, trapped, thrashing, lookahead, cooperation, best-case or convergence. With none,
    all are run.
    """
    from plycheck.arena.convergence import Convergence
    from plycheck.arena.experiments import run
    from plycheck.arena.plot import convergence_svg
    from plycheck.arena.report import experiment_text
    from plycheck.formats.files import write_file
    from plycheck.formats.outputs import PLOT, check_output

    wanted = list(dict.fromkeys(names or NAMES))
    if output:
        if "convergence" not in wanted:
            raise click.UsageError("-o saves the plot of the experiment 'convergence', as FILE.svg")
        check_output(output, PLOT)
    results = {}
    for name in wanted:
        result = run(name, only=only)
        results[name] = result.to_json()
        if not as_json:
            if name != wanted[0]:
                say("")
            say(experiment_text(result, alone=bool(only)))
        if output and isinstance(result, Convergence):
            write_file(output, convergence_svg(result))
    if as_json:
        say_json(results)
