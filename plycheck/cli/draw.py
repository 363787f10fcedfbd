from pathlib import Path
from typing import Any

import click

from plycheck.cli.options import TreeCommand, solve_options, uct_options

EXAMPLES = """\b
Examples:
  plycheck draw "[[3, 12, 8], [2, 4, 6], [14, 5, 2]]" --prune equal -o cuts.svg
  plycheck draw fai8-ex3 --question -o question.tex
  plycheck draw fai8-ex5 --result loss --digits 2 -o uct.svg
"""


@click.command(cls=TreeCommand, epilog=EXAMPLES)
@click.argument("source", metavar="INPUT")
@click.option("-o", "--output", metavar="FILE", required=True, help="A .svg or .tex file.")
@click.option("--question", is_flag=True, help="Draw only what is given, with no answer.")
@click.option("--fragment", is_flag=True, help="Write LaTeX to \\input, not a whole document.")
@solve_options
@uct_options
def command(
    source: str, output: str, question: bool, fragment: bool, layers: str | None, **options: Any
) -> None:
    """Draw a tree, solved or as a question, in SVG or LaTeX.

    INPUT is a game tree or a tree of records: notation, a file, - for standard input, or a
    problem id. The options for the answer are those of solve and uct.
    """
    from plycheck.api import answer, load
    from plycheck.formats.files import write_file
    from plycheck.render.figure import Drawable, check_size
    from plycheck.render.latex import figure_latex
    from plycheck.render.svg import figure_svg

    suffix = Path(output).suffix.lower()
    if suffix not in (".svg", ".tex"):
        raise click.UsageError(f"the output's name ends in .svg or .tex, unlike {output!r}")
    if fragment and suffix != ".tex":
        raise click.UsageError("--fragment is for a .tex file")
    loaded = load(source, layers)
    tree, options = loaded.tree, loaded.overridden(**options)
    if "depth" not in options:
        check_size(tree)  # before a long search, not after it
    subject: Drawable = tree if question else answer(tree, **options)
    svg = suffix == ".svg"
    write_file(output, figure_svg(subject) if svg else figure_latex(subject, False, not fragment))
