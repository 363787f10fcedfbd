"""The options that say what to ask of a tree. Their names are those of the Python functions."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])


class TreeCommand(click.Command):
    """A tree may start with a minus sign, as -3/5(...) does, and is then still no option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(
            ctx, [re.sub(r"^-(?=[0-9.]+[/(.]|[0-9]+$)", " -", a) for a in args]
        )


def _together(*options: Callable[[F], F]) -> Callable[[F], F]:
    def apply(function: F) -> F:
        for option in reversed(options):
            function = option(function)
        return function

    return apply


def _choice(name: str, choices: str, text: str) -> Callable[[F], F]:
    return click.option(name, type=click.Choice(choices.split(), case_sensitive=False), help=text)


solve_options = _together(
    _choice("--prune", "equal strict", "Alpha-beta, cutting on ≥ or only on >."),
    _choice("--fail", "soft hard", "What a cut node returns.  [default: soft]"),
    _choice(
        "--update", "first last", "Update α or β before the cut test, or after.  [default: last]"
    ),
    click.option("--bounds", metavar="LOW,HIGH", help="Range of unread leaves, for chance cuts."),
    _choice("--order", "reverse best", "Right to left, or the order that prunes most."),
    click.option("--depth", type=int, metavar="N", help="Stop N plies down, at the evaluations."),
    click.option("--map", metavar="EXPR", help="Transform each leaf x, as in 'x**2'."),
    click.option("--chooses", metavar="NODE", help="When is this child strictly best?"),
    click.option("--may-choose", metavar="NODE", help="When is it best, or tied for best?"),
    click.option("--prunes", metavar="NODE", help="When is this node never reached?"),
    click.option("--given", metavar="Y=N", help="Set the unknown to a number."),
    click.option("--layers", metavar="KINDS", help="Layers of a nested list: max,chance,min."),
)

uct_options = _together(
    click.option(
        "--result",
        multiple=True,
        metavar="win|loss|draw|NUMBER",
        help="Back up this result, for the player at the root. Repeat for more iterations.",
    ),
    click.option("--at", metavar="NODE", help="Back up the first result from this node."),
    click.option("--c", metavar="C", help="Such as 1.4 or 1/sqrt(2).  [default: sqrt(2)]"),
    _choice("--log", "e 2 10", "Base of the logarithm.  [default: e]"),
    click.option("--digits", type=int, metavar="N", help="Decimals in a label.  [default: 4]"),
    click.option("--range", metavar="LOW,HIGH", help="Range of one result.  [default: 0,1]"),
    _choice("--credit", "root parent", "Whose wins a record holds.  [default: what fits]"),
    _choice("--variant", "uct lesson", "UCT, or the lesson's V + √N_total/(1+N)."),
)

steps_option = click.option("--steps", is_flag=True, help="Write out the working.")
