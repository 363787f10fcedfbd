"""Any input of a command, as a tree and the options that come with it."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from plycheck import formats
from plycheck.answers.tree.solution import Solution
from plycheck.answers.uct.result import UctResult
from plycheck.options import (
    SOLVE,
    those_set,
)
from plycheck_spec.records import Records
from plycheck_spec.tree import Tree

# Notation, a file, `-`, a problem id, nested lists, a JSON tree, or what a reader returned.
Source: TypeAlias = formats.TreeSource | Records
Result: TypeAlias = Solution | UctResult
Options: TypeAlias = dict[str, Any]

_PROBLEM_ID = re.compile(r"[A-Za-z][\w.:-]{0,200}")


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
