"""Searches that are given ranges known in advance, or a transposition table.

No option of `diff` asks for either, so these jobs call the specification's functions themselves.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import inf
from typing import Any, NamedTuple

from plycheck.crosscheck import REFERENCE, Implementation
from plycheck.diff.choices import Source
from plycheck.diff.jobs import TreeJob
from plycheck.render.wording import address, value_text
from plycheck.slips.catalogue.repeats import first_copies
from plycheck_spec.game import END, Found, Number, Turn, Value
from plycheck_spec.steps import Emit
from plycheck_spec.table import Table
from plycheck_spec.tree import Tree

# How far an end of a range lies from the child's value.
SLACKS = (0, 1, 3, inf)


class _Graph:
    """A tree as a game in which equal subtrees are one state, so that a table meets them again."""

    def __init__(self, tree: Tree) -> None:
        self.tree, self.states = tree, first_copies(tree)

    def start(self) -> int:
        return 0

    def turn(self, node: int, /) -> Turn:
        return self.tree.turns[node]

    def moves(self, node: int, /) -> Sequence[int]:
        return self.tree.children(node)

    def play(self, _node: int, child: int, /) -> int:
        return self.states[child]

    def weights(self, node: int, /) -> Sequence[Number]:
        return self.tree.weights(node)

    def value(self, node: int, /) -> Value:
        return self.tree.values[node]


class AidedResult(NamedTuple):
    """What each search found, and what the table then holds."""

    found: list[Found]
    entries: dict[Any, Any] | None


@dataclass
class AidedJob(TreeJob):
    """A search of a game tree, or with a table one search for each of `depths`."""

    # By node: the least and the most that its parent is told that it is worth.
    ranges: dict[int, tuple[Value, Value]] = field(default_factory=dict)
    capacity: int | None = None
    depths: Sequence[int | None] = (None,)

    @property
    def family(self) -> str:
        return "ranges" if self.capacity is None else "table"

    def run(self, who: Implementation, emit: Emit | None) -> object:
        table = None if self.capacity is None else Table(self.capacity)
        game = self.tree if table is None else _Graph(self.tree)
        searches: Any = who.searches
        if pruning := self.question.pruning(self.tree):
            pruning = replace(pruning, ranges=self._known if self.ranges else None)
            found = [searches.alphabeta(game, pruning, d, emit, table) for d in self.depths]
        else:
            found = [searches.evaluate(game, depth, emit, table) for depth in self.depths]
        return AidedResult(found, table.entries if table else None)

    def _known(self, node: int) -> list[tuple[Value, Value] | None] | None:
        known = [self.ranges.get(child) for child in self.tree.children(node)]
        return known if any(known) else None

    def aids(self) -> list[str]:
        lines = [
            f"[{address(self.tree, node)}] lies between {value_text(lo)} and {value_text(hi)}"
            for node, (lo, hi) in self.ranges.items()
        ]
        depths = ", ".join("the end" if depth is None else str(depth) for depth in self.depths)
        if self.capacity is not None:
            lines.append(f"a table of {self.capacity} entries; equal subtrees are one position")
        return [*lines, f"depth: {depths}", *filter(None, [" ".join(self.arguments())])]


def random_ranges(source: Source, tree: Tree, depth: int | None) -> dict[int, tuple[Value, Value]]:
    """True ranges for some of the nodes. An end often meets the value, or both do."""
    steps: list[Any] = []
    REFERENCE.searches.evaluate(tree, depth, steps.append)
    values = {step[1]: step[2] for step in steps if step[0] in ("leaf", "leave") and step[1]}
    share, ranges = source.rng.choice((0.2, 0.6, 1)), {}
    for node, value in sorted(values.items()):
        often = share / 2 if tree.turns[node] is END else share
        if source.pick((False, True), int(source.rng.random() < often)):
            ranges[node] = value - source.pick(SLACKS), value + source.pick(SLACKS)
    return ranges
