"""Every node's value, for each interval of the unknown and at both ends of the ranged leaves.

A node's value never falls when a leaf rises, so its range runs from its value with every ranged
leaf low to its value with every one high. Only the **live** nodes, those at or above a leaf that
names the unknown, are searched more than once. They are taken in small blocks from the bottom up,
so that a comparison that flips deep down does not repeat the whole search.
"""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeAlias

from plycheck.answers.tree.domain import sweep_over
from plycheck.answers.tree.leaves import Side, is_ranged, names_unknown, open_leaves, stand_in
from plycheck.answers.tree.run import NodeBudget, Run
from plycheck.answers.tree.transforms import Ordered, ordered, with_leaves
from plycheck.crosscheck import Only
from plycheck.kinds import preference
from plycheck.values.intervals import Condition, Interval, join_equal
from plycheck.values.linear import SamplePoint, moved
from plycheck_spec.game import END, Belief, Value
from plycheck_spec.tree import Tree

# Live nodes in a block. A tree drawn on paper is one block.
BLOCK = 32

Values: TypeAlias = Callable[[int], Value]


class IntervalValues(NamedTuple):
    """The nodes' low and high values, on an interval where no comparison flips."""

    interval: Interval
    low: Values
    high: Values


class ValuesByInterval:
    """The intervals of the domain, with the values on each, block by block."""

    def __init__(self, tree: Tree, only: Only, domain: Condition) -> None:
        leaves = open_leaves(tree)
        self.live = _live_nodes(tree, leaves)
        self.ranged = any(is_ranged(tree.values[leaf]) for leaf in leaves)
        # True if the tree has only plain numbers, so that one search says everything.
        self.plain = not leaves

        def extreme(side: Side) -> _Extreme:
            sample = SamplePoint(domain.intervals[0])
            numbers = [(leaf, stand_in(tree.values[leaf], sample, side)) for leaf in leaves]
            base = Run(with_leaves(tree, numbers) if numbers else tree, None, only)
            return _Extreme(tree, self.live, side, base)

        self.low = low = extreme("low")
        self.high = high = extreme("high") if self.ranged else low
        constants = low.base.values.__getitem__, high.base.values.__getitem__
        self._constant = [IntervalValues(at, *constants) for at in domain.intervals]
        self._by_node: dict[int, list[IntervalValues]] = {}
        self._budget = NodeBudget()
        for block in _blocks(tree, self.live):
            found = sweep_over(domain, partial(self._search, block))
            cases = [IntervalValues(at, *ends) for at, ends in found]
            low.settle(block[0], [(case.interval, case.low(block[0])) for case in cases])
            high.settle(block[0], [(case.interval, case.high(block[0])) for case in cases])
            for node in block:
                self._by_node.setdefault(node, cases)

    def _search(self, block: list[int], sample: SamplePoint) -> tuple[Values, Values]:
        lows = self.low.search(block, sample, self._budget)
        return lows, self.high.search(block, sample, self._budget) if self.ranged else lows

    def at(self, node: int) -> list[IntervalValues]:
        """Rising cases that cover the domain, for this node and its children."""
        return self._by_node.get(node, self._constant)


def _live_nodes(tree: Tree, leaves: list[int]) -> set[int]:
    live: set[int] = set()
    for node in (leaf for leaf in leaves if names_unknown(tree.values[leaf])):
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

    def __init__(self, tree: Tree, live: set[int], side: Side, base: Run) -> None:
        self.tree, self.live, self.side, self.base = tree, live, side, base
        self.rest = self._without_constants() if live else ordered(tree, {})
        # By top of a finished block: its value, interval by interval.
        self.forms: dict[int, list[tuple[Interval, Value]]] = {}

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

    def search(self, block: list[int], sample: SamplePoint, budget: NodeBudget) -> Values:
        """The values in a block, with the unknown at the sample point."""
        for node in block:
            if self.rest.turns[node] is END:
                self.rest.values[node] = self._leaf(node, sample)
        game = replace(self.rest, root=block[0])
        found = budget.spend(Run(game, None, self.base.only, sparse=True)).values
        return lambda node: (found if node in self.live else self.base.values)[node]

    def _leaf(self, node: int, sample: SamplePoint) -> Value:
        if node not in self.forms:
            return stand_in(self.tree.values[node], sample, self.side)
        forms = self.forms[node]
        where, form = forms[bisect_left(forms, True, key=lambda one: one[0].reaches(sample.point))]
        for end in where.low, where.high:
            if end is not None:
                sample.flips_at(end)
        return moved(form, sample)

    def settle(self, top: int, forms: list[tuple[Interval, Value]]) -> None:
        """A finished block becomes a leaf."""
        self.forms[top], self.rest.turns[top] = join_equal(forms), END
