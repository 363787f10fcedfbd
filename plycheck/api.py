"""What the commands do, as Python functions."""

import re
from collections.abc import Callable, Sequence
from dataclasses import fields
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from plycheck import formats
from plycheck.answers.tree.question import ASKINGS, Address, Question, Written
from plycheck.answers.tree.solve import solve as solve_tree
from plycheck.answers.uct.question import UctQuestion
from plycheck.answers.uct.solve import uct as iterate_records
from plycheck.results import Iterated, Solved
from plycheck_spec.errors import InputError
from plycheck_spec.game import Number
from plycheck_spec.records import Records
from plycheck_spec.tree import Tree

# Notation, a file, `-`, a problem id, nested lists, a JSON tree, or what a reader returned.
Source: TypeAlias = formats.TreeSource | Records


class Loaded(NamedTuple):
    """A tree, and the options that came with it from a problem of the key or a `.test` file."""

    tree: Tree | Records
    options: dict[str, Any]

    def overridden(self, **options: Any) -> dict[str, Any]:
        """The user's options come first, and their question replaces any that came along."""
        options = _given(**options)
        dropped = ASKINGS if options.keys() & ASKINGS else ()
        return {name: v for name, v in self.options.items() if name not in dropped} | options


def load(
    source: Source,
    layers: str | Sequence[str] | None = None,
    read: Callable[..., formats.TreeInput | Records] = formats.read_input,
) -> Loaded:
    options: dict[str, Any] = {}
    if isinstance(source, str) and re.fullmatch(r"[A-Za-z][\w.:-]{0,200}", source):
        from plycheck.key.lookup import problem_input

        if not Path(source).is_file() and (call := problem_input(source)):
            source, options = call.source, dict(call.options)
    suggested = options.pop("layers", None)
    found = read(source, **_given(layers=layers or suggested))
    if isinstance(found, Records):
        return Loaded(found, options)
    return Loaded(found.tree, options | _given(prune=found.prune))


def _given(**options: Any) -> dict[str, Any]:
    """The options that are set. A repeatable one that was never given is empty."""
    return {
        name: value
        for name, value in options.items()
        if value is not None and value is not False
        if name not in ("result", "can_prune") or value not in ((), [])
    }


def answer(source: Source, **options: Any) -> Solved | Iterated:
    """`solve` or `uct`, whichever suits the input. Options for the other must not be set."""
    options = _given(**options)
    loaded = load(source, options.pop("layers", None))
    records = isinstance(loaded.tree, Records)
    known = {part.name for part in fields(UctQuestion if records else Question)}
    if foreign := options.keys() - known:
        kind = "a tree of records" if records else "a game tree"
        raise InputError(f"--{min(foreign).replace('_', '-')} does not apply to {kind}")
    return (uct if records else solve)(loaded.tree, **loaded.overridden(**options))


def solve(
    source: Source,
    *,
    prune: str | None = None,
    fail: str | None = None,
    update: str | None = None,
    bounds: str | Sequence[Written] | None = None,
    chooses: Address | None = None,
    may_choose: Address | None = None,
    prunes: Address | None = None,
    can_prune: Sequence[Address] = (),
    order: str | None = None,
    depth: int | None = None,
    deepen: bool = False,
    map: str | Callable[[Fraction], Number] | None = None,
    given: Written | None = None,
    layers: str | Sequence[str] | None = None,
    only: str | None = None,
    answer: Written | None = None,
    pruned: str | Sequence[str] | None = None,
    move: str | None = None,
    best: str | Sequence[str] | None = None,
) -> Solved:
    """Solve a game tree with both implementations. The options are those of `plycheck solve`.

    Raises `InputError` for bad input, and `Disagreement` if the implementations differ.
    """
    loaded = load(source, layers, formats.read_problem)
    assert isinstance(loaded.tree, Tree)
    nodes = (can_prune,) if isinstance(can_prune, str) else tuple(can_prune)
    options = loaded.overridden(
        chooses=chooses, may_choose=may_choose, prunes=prunes, can_prune=nodes
    )
    options |= _given(
        prune=prune, fail=fail, update=update, bounds=bounds, order=order, depth=depth
    )
    options |= _given(deepen=deepen, map=map, given=given, only=only)
    if isinstance(options.get("map"), str):
        from plycheck.key.expressions import function_of_x

        options["map"] = function_of_x(options["map"])
    solution, marking = solve_tree(loaded.tree, Question(**options)), None
    if said := _given(answer=answer, pruned=pruned, move=move, best=best):
        from plycheck.slips import mark_solution

        marking = mark_solution(solution, **said)
    return Solved.of(solution, marking)


def uct(
    source: Source,
    *,
    result: Written | Sequence[Written] = (),
    at: Address | None = None,
    c: Written | None = None,
    log: str | int | None = None,
    digits: int | None = None,
    range: str | Sequence[Written] | None = None,
    credit: str | None = None,
    variant: str | None = None,
    only: str | None = None,
    answer: str | None = None,
    play: str | None = None,
) -> Iterated:
    """Score a figure of records, select, and back up each result, as `plycheck uct` does."""
    records, options = load(source, read=formats.read_records)
    assert isinstance(records, Records)
    options |= _given(result=result, at=at, c=c, log=log, digits=digits, range=range)
    options |= _given(credit=credit, variant=variant, only=only)
    trial, marking = iterate_records(records, UctQuestion(**options)), None
    if said := _given(answer=answer, play=play):
        from plycheck.slips import mark_uct

        marking = mark_uct(trial, **said)
    return Iterated.of(trial, marking)
