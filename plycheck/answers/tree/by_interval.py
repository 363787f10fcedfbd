"""Every node's value, interval by interval of the unknown, at both ends of the ranged leaves.

Values rise with every leaf, so a node's range is its value with all ranged leaves low, and high.
Only the **live** nodes, at or above an unknown leaf, are searched more than once. They are taken
in small blocks from the bottom up, so that a flip deep down does not repeat the whole search.
"""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeAlias

from plycheck.answers.tree.run import Budget, Run
from plycheck.answers.tree.transforms import (
    Ordered,
    Side,
    has_leaves_of,
    names_unknown,
    ordered,
    preference,
    stand_in,
    with_leaves,
)
from plycheck.crosscheck import Only
from plycheck.values.intervals import EVERYWHERE, Interval, join_equal
from plycheck.values.linear import SamplePoint, moved, sweep
from plycheck_spec.game import END, Belief, Value
from plycheck_spec.tree import Range, Tree

# Live nodes in a block. A tree drawn on paper is one block.
BLOCK = 32

Values: TypeAlias = Callable[[int], Value]


class Case(NamedTuple):
    """An interval of the unknown on which every comparison comes out the same way."""

    interval: Interval
    low: Values
    high: Values


class ValuesByInterval:
    def __init__(self, tree: Tree, only: Only) -> None:
        self.live = _live_nodes(tree)
        self.low = low = _Extreme(tree, self.live, "low", only)
        self.ranged = has_leaves_of(tree, Range)
        self.high = high = _Extreme(tree, self.live, "high", only) if self.ranged else low
        self._constant = [
            Case(EVERYWHERE, low.base.values.__getitem__, high.base.values.__getitem__)
        ]
        self._by_node: dict[int, list[Case]] = {}
        self._budget = Budget()
        for block in _blocks(tree, self.live):
            cases = [Case(at, *ends) for at, ends in sweep(partial(self._search, block))]
            low.settle(block[0], [(case.interval, case.low(block[0])) for case in cases])
            high.settle(block[0], [(case.interval, case.high(block[0])) for case in cases])
            for node in block:
                self._by_node.setdefault(node, cases)

    def _search(self, block: list[int], site: SamplePoint) -> tuple[Values, Values]:
        lows = self.low.search(block, site, self._budget)
        return lows, self.high.search(block, site, self._budget) if self.ranged else lows

    def at(self, node: int) -> list[Case]:
        """Rising cases that cover every value of the unknown, for this node and its children."""
        return self._by_node.get(node, self._constant)


def _live_nodes(tree: Tree) -> set[int]:
    live: set[int] = set()
    for node, written in enumerate(tree.values if tree.free else ()):
        if tree.turns[node] is END and names_unknown(written):
            while node >= 0 and node not in live:
                live.add(node)
                node = tree.parents[node]
    return live


def _blocks(tree: Tree, live: set[int]) -> list[list[int]]:
    """Lower blocks first. Each starts with its top, which is also a leaf of the block above."""
    blocks: list[list[int]] = []
    below: dict[int, list[int]] = {}
    for node in sorted(live, reverse=True):
        block = [node, *below.pop(node, ())]
        if node == 0 or len(block) >= BLOCK:
            blocks.append(block)
            block = [node]
        if node:
            below.setdefault(tree.parents[node], []).extend(block)
    return blocks


class _Extreme:
    """The tree with its ranges at one end. `base` is a search of all of it, at any one point."""

    def __init__(self, tree: Tree, live: set[int], side: Side, only: Only) -> None:
        self.tree, self.live, self.side, self.only = tree, live, side, only
        self.base = Run(self._filled(), None, only)
        self.rest = self._without_constants() if live else ordered(tree, {})
        # By top of a finished block: its value, interval by interval.
        self.forms: dict[int, list[tuple[Interval, Value]]] = {}

    def _filled(self) -> Tree:
        if not self.live and not has_leaves_of(self.tree, Range):
            return self.tree
        site, tree = SamplePoint(EVERYWHERE), self.tree
        leaves = (node for node, turn in enumerate(tree.turns) if turn is END)
        return with_leaves(tree, ((n, stand_in(tree.values[n], site, self.side)) for n in leaves))

    def _without_constants(self) -> Ordered:
        """Constant subtrees become leaves, and a chooser keeps only the best of them."""
        order, constants = {}, []
        for node in (node for node in self.live if self.tree.turns[node] is not END):
            turn, children = self.tree.turns[node], self.tree.moves(node)
            fixed = [child for child in children if child not in self.live]
            if fixed and (liking := preference(turn)) and not isinstance(turn, Belief):
                likings = [liking(self.base.values[child]) for child in fixed]
                fixed = [fixed[likings.index(max(likings))]]
                children = [child for child in children if child in self.live or child == fixed[0]]
            order[node] = children
            constants += fixed
        return ordered(with_leaves(self.tree, ((n, self.base.values[n]) for n in constants)), order)

    def search(self, block: list[int], site: SamplePoint, budget: Budget) -> Values:
        """The values in a block, with the unknown at this site."""
        for node in block:
            if self.rest.turns[node] is END:
                self.rest.values[node] = self._leaf(node, site)
        game = replace(self.rest, root=block[0])
        found = budget.spend(Run(game, None, self.only, sparse=True)).values
        return lambda node: (found if node in self.live else self.base.values)[node]

    def _leaf(self, node: int, site: SamplePoint) -> Value:
        if node not in self.forms:
            return stand_in(self.tree.values[node], site, self.side)
        forms = self.forms[node]
        where, form = forms[bisect_left(forms, True, key=lambda one: one[0].reaches(site.point))]
        for end in where.low, where.high:
            if end is not None:
                site.flips_at(end)
        return moved(form, site)

    def settle(self, top: int, forms: list[tuple[Interval, Value]]) -> None:
        """A finished block becomes a leaf."""
        self.forms[top], self.rest.turns[top] = join_equal(forms), END
