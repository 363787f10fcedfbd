from pathlib import Path
from typing import Any

import click

from plycheck.cli.common import say
from plycheck.cli.options import TreeCommand, solve_options, uct_options

EXAMPLES = """\b
Examples:
  plycheck view
  plycheck view fai8-ex5
  plycheck view "[[3, 12, 8], [2, 4, 6], [14, 5, 2]]" --prune equal --practice -o cuts.html
  plycheck view "4/9(4/7(2/3, 0/1, 2/2), 0/1, 0/1)" --result loss
"""


@click.command(cls=TreeCommand, epilog=EXAMPLES)
@click.argument("source", metavar="[INPUT]", required=False)
@click.option("-o", "--output", metavar="FILE", help="Write this .html file, and open nothing.")
@click.option("--practice", is_flag=True, help="Open with the answers hidden.")
@click.option("--title", help="The heading of the page.")
@solve_options
@uct_options
def command(
    source: str | None, output: str | None, practice: bool, title: str | None, **options: Any
) -> None:
    """Step through a search, try mistakes and practise, on a page that works offline.

    INPUT is a game tree or a tree of records: notation, a file, - for standard input, or a
    problem id. With no INPUT the page holds the whole answer key.
    """
    from plycheck.formats.files import write_file

    if output is not None and Path(output).suffix.lower() not in (".html", ".htm"):
        raise click.UsageError(f"the output's name ends in .html, unlike {output!r}")
    options = {name: value for name, value in options.items() if value not in (None, ())}
    if source is not None:
        page = _tree_page(source, title, practice, options)
    elif options:
        raise click.UsageError(f"--{min(options).replace('_', '-')} needs an INPUT")
    else:
        from plycheck.key.verify import verify
        from plycheck.render.page.key import key_html

        page = key_html(verify(), title, practice=practice)
    write_file(path := output or _temporary_file(), page)
    if output is None:
        _open(path)


def _tree_page(source: str, title: str | None, practice: bool, options: dict[str, Any]) -> str:
    from plycheck.api import answer, load
    from plycheck.render.page import Exhibit, check_size, page_html
    from plycheck_spec.records import Records

    loaded = load(source, options.pop("layers", None))
    tree, options = loaded.tree, loaded.overridden(**options)
    records = isinstance(tree, Records)
    if "depth" not in options:
        check_size(tree)  # before a long search, not after it
    result = answer(tree, **options)
    title = title or ("Monte Carlo tree search" if records else "Game tree")
    return page_html([Exhibit(id="tree", title=title, result=result)], title, practice=practice)


def _temporary_file() -> str:
    """It outlives the command, as the browser reads it later."""
    from tempfile import NamedTemporaryFile

    with NamedTemporaryFile(prefix="plycheck-", suffix=".html", delete=False) as file:
        return file.name


def _open(path: str) -> None:
    import webbrowser

    say(f"The page is {path}")
    if not webbrowser.open(Path(path).as_uri()):
        say("No browser could be started, so open that file yourself.", err=True)
