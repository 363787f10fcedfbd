"""What the commands do, as Python functions."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from plycheck import formats
from plycheck.answers.tree.question import Question
from plycheck.answers.tree.solution import Solution
from plycheck.answers.tree.solve import solve as solve_tree
from plycheck.answers.uct.result import UctResult
from plycheck.arguments import check_type, checked
from plycheck.formats.files import FilePath
from plycheck.options import (
    SOLVE,
    UCT,
    Address,
    Ends,
    NodeList,
    OptionSpec,
    OwnAnswer,
    Written,
    check_applicable,
    flag,
    those_set,
    with_role,
)
from plycheck.results import Iterated, Solved
from plycheck_spec.errors import InputError
from plycheck_spec.game import Number
from plycheck_spec.records import Records
from plycheck_spec.tree import Tree

if TYPE_CHECKING:
    from plycheck.products import Drawing, ExerciseSet, WebPage

# Notation, a file, `-`, a problem id, nested lists, a JSON tree, or what a reader returned.
Source: TypeAlias = formats.TreeSource | Records
Result: TypeAlias = Solution | UctResult
Options: TypeAlias = dict[str, Any]

_PROBLEM_ID = re.compile(r"[A-Za-z][\w.:-]{0,200}")


@checked
def solve(
    source: Source,
    *,
    prune: str | None = None,
    fail: str | None = None,
    update: str | None = None,
    bounds: Ends | None = None,
    order: str | None = None,
    depth: int | None = None,
    deepen: bool = False,
    map: str | Callable[[Fraction], Number] | None = None,
    chooses: Address | None = None,
    may_choose: Address | None = None,
    prunes: Address | None = None,
    can_prune: str | Collection[Address] = (),
    given: Written | None = None,
    layers: str | Sequence[str] | None = None,
    answer: OwnAnswer | None = None,
    move: Address | int | None = None,
    best: NodeList | None = None,
    pruned: NodeList | None = None,
    only: str | None = None,
) -> Solved:
    """Solve a game tree with both implementations. The options are those of `plycheck solve`.

    Raises `InputError` for bad input, and `Disagreement` if the implementations differ.
    """
    asked, said = _asked_and_said(SOLVE, locals())
    loaded = load(source, layers, formats.read_problem)
    assert isinstance(loaded.tree, Tree)
    options = loaded.overridden(asked)
    if isinstance(options.get("map"), str):
        from plycheck.key.expressions import function_of_x

        options["map"] = function_of_x(options["map"])
    solution, marking = solve_tree(loaded.tree, Question(**options)), None
    if said:
        from plycheck.slips import mark_solution

        marking = mark_solution(solution, **said)
    return Solved.of(solution, marking)


@checked
def uct(
    source: Source,
    *,
    result: Written | Sequence[Written] = (),
    at: Address | None = None,
    c: Written | None = None,
    log: str | int | None = None,
    digits: int | None = None,
    range: Ends | None = None,
    credit: str | None = None,
    variant: str | None = None,
    answer: Address | Mapping[Any, Any] | None = None,
    play: Address | int | None = None,
    only: str | None = None,
) -> Iterated:
    """Score a tree of records, select, and back up each result, as `plycheck uct` does."""
    asked, said = _asked_and_said(UCT, locals())
    from plycheck.answers.uct.question import UctQuestion
    from plycheck.answers.uct.solve import uct as iterate_records

    loaded = load(source, read=formats.read_records)
    assert isinstance(loaded.tree, Records)
    question = UctQuestion(**loaded.overridden(asked))
    iterated, marking = iterate_records(loaded.tree, question), None
    if said:
        from plycheck.slips import mark_uct

        marking = mark_uct(iterated, **said)
    return Iterated.of(iterated, marking)


@checked
def draw(
    source: Source | Result,
    *,
    output: FilePath | None = None,
    question: bool = False,
    fragment: bool = False,
    **options: Any,
) -> "Drawing":
    """Draw a tree, solved or as a question, as `plycheck draw` does.

    `source` may be a result of `solve` or `uct`, and `options` are theirs.
    `output` is a `.svg` or `.tex` file to write.
    """
    from plycheck.formats.outputs import SVG_FIGURE, TEX_FIGURE, write_output
    from plycheck.products import Drawing
    from plycheck.render.figure import check_size
    from plycheck.render.latex import figure_latex
    from plycheck.render.svg import figure_svg

    suffix = (".tex" if fragment else ".svg") if output is None else Path(output).suffix.lower()
    if suffix not in (".svg", ".tex"):
        raise InputError(f"a figure's name ends in .svg or .tex, unlike {str(output)!r}")
    if fragment and suffix != ".tex":
        raise InputError("--fragment is for a .tex file")
    options = _checked_options(options)
    if question:
        subject: Tree | Records | Result = load(source, options.get("layers")).tree
    else:
        subject = answer(source, check_size, **options)
    if suffix == ".svg":
        kind, text = SVG_FIGURE, figure_svg(subject)
    else:
        kind, text = TEX_FIGURE, figure_latex(subject, standalone=not fragment)
    if output is not None:
        write_output(output, text, kind)
    return Drawing(subject, text)


@checked
def view(
    source: Source | Result | None = None,
    *,
    output: FilePath | None = None,
    practice: bool = False,
    title: str | None = None,
    **options: Any,
) -> "WebPage":
    """Make the step-through page, as `plycheck view` does, but open no browser.

    `source` may be a result of `solve` or `uct`, and `options` are theirs. With no source, the page
    holds the whole answer key. `output` is an `.html` file to write.
    """
    from plycheck.formats.outputs import PAGE, check_name, write_output
    from plycheck.products import WebPage
    from plycheck.render.page import Exhibit, check_size, page_html

    if output is not None:
        check_name(output, PAGE)
    options = _checked_options(options)
    if source is not None:
        result = answer(source, check_size, **options)
        title = title or (
            "Game tree" if isinstance(result, Solution) else "Monte Carlo tree search"
        )
        html = page_html([Exhibit(id="tree", title=title, result=result)], title, practice=practice)
    elif options:
        raise InputError(f"{flag(min(options))} needs an INPUT")
    else:
        from plycheck.key.verify import verify
        from plycheck.render.page.key import key_html

        html = key_html(verify(), title, practice=practice)
    if output is not None:
        write_output(output, html, PAGE)
    return WebPage(html)


@checked
def generate(
    kind: str,
    *,
    output: FilePath | None = None,
    seed: int = 1,
    count: int = 5,
    shape: str | None = None,
    values: Ends | None = None,
    deep_cut: bool | None = None,
    pruned: int | None = None,
    iterations: int | None = None,
    credit: str | None = None,
    result: str | None = None,
    force: bool = False,
) -> "ExerciseSet":
    """Make new exercises, as `plycheck generate` does. `output` is a folder for their files."""
    from plycheck.exercises.folder import files, write_folder
    from plycheck.exercises.generate import generate as find_exercises
    from plycheck.exercises.recipe import Recipe
    from plycheck.products import ExerciseSet

    check_type("kind", kind, str)
    recipe = Recipe(
        kind.lower().replace("alpha-beta", "alphabeta"),
        shape=shape,
        values=values if isinstance(values, str | None) else ",".join(map(str, values)),
        deep_cut=deep_cut,
        pruned=pruned,
        iterations=iterations,
        credit=credit,
        result=result,
    )
    exercises = find_exercises(recipe, seed, count)
    contents = files(recipe, seed, exercises)
    if output is None:
        return ExerciseSet(exercises, contents, paths=[])
    write_folder(Path(output), contents, force=force)
    return ExerciseSet(exercises, contents, paths=[Path(output, name) for name in contents])


class Loaded(NamedTuple):
    """A tree, and the options that came with it from the key, a `.test` file or a result."""

    tree: Tree | Records
    options: Options

    def overridden(self, options: Options) -> Options:
        """The user's options win, and what they ask of a node replaces what the input asked."""
        asking = {row.name for row in SOLVE if row.asks}
        dropped = asking if asking & options.keys() else set()
        return {name: v for name, v in self.options.items() if name not in dropped} | options


def load(
    source: Source | Result,
    layers: str | Sequence[str] | None = None,
    read: Callable[..., formats.TreeInput | Records] = formats.read_input,
) -> Loaded:
    """Read any input. `read` may be a reader of one kind of tree, which then refuses the other."""
    options: Options = {}
    if isinstance(source, Solution):
        options, source = those_set(vars(source.question)), source.written
    elif isinstance(source, UctResult):
        options, source = those_set(vars(source.question)), source.before
    elif isinstance(source, str) and _PROBLEM_ID.fullmatch(source):
        from plycheck.key.lookup import problem_input

        if not Path(source).is_file() and (call := problem_input(source)):
            source, options = call.source, dict(call.options)
    suggested = options.pop("layers", None)
    found = read(source, **those_set({"layers": layers or suggested}))
    if isinstance(found, Records):
        return Loaded(found, options)
    return Loaded(found.tree, options | those_set({"prune": found.prune}))


def _asked_and_said(rows: Sequence[OptionSpec], arguments: Options) -> tuple[Options, Options]:
    """From a function's arguments, the options of its question, and the answers to be marked."""
    asked = {name: arguments[name] for name in with_role(rows, "question", "check")}
    said = {name: arguments[name] for name in with_role(rows, "marking")}
    return those_set(asked), those_set(said)


def _checked_options(options: Options) -> Options:
    """Those that are set, among the options that `draw` and `view` pass on to `solve` or `uct`."""
    rows = with_role(SOLVE + UCT, "input", "question", "check")
    check_applicable(options, rows, "a figure or a page")
    options = those_set(options)
    for name, value in options.items():
        check_type(name, value, rows[name].type)
    return options


def answer(
    source: Source | Result,
    check_size: Callable[[Tree | Records], None] | None = None,
    **options: Any,
) -> Result:
    """`solve` or `uct`, whichever suits the input. `check_size` may refuse the tree beforehand."""
    if isinstance(source, Solution | UctResult) and not options:
        return source
    loaded = load(source, options.pop("layers", None))
    tree, asked = loaded.tree, loaded.overridden(those_set(options))
    if check_size and "depth" not in asked:
        check_size(tree)
    if isinstance(tree, Records):
        check_applicable(asked, (row.name for row in UCT), "a tree of records")
        return uct(tree, **asked)
    check_applicable(asked, (row.name for row in SOLVE), "a game tree")
    return solve(tree, **asked)
