"""Alpha-beta on a tree, for every value of its unknown."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from plycheck.answers.tree.full import FullAnalysis, agreed
from plycheck.answers.tree.run import Budget, Run
from plycheck.answers.tree.transforms import has_leaves_of, paired, stand_in, with_leaves
from plycheck.crosscheck import Only
from plycheck.values.forms import piecewise, settled
from plycheck.values.intervals import EVERYWHERE, Condition, by_case
from plycheck.values.linear import Linear, SamplePoint, sweep
from plycheck_spec.errors import InputError
from plycheck_spec.game import END, Value
from plycheck_spec.rules import Pruning
from plycheck_spec.tree import Range, Tree, Unknown


class Pass(NamedTuple):
    working: Run
    pruned: list[int]
    # False once a ranged leaf was read: what came after rests on a made-up number.
    whole: bool


class PrunedAnalysis:
    """`asked` is a node whose fate is the question; ranged leaves after it may then be read."""

    def __init__(
        self, tree: Tree, pruning: Pruning, only: Only, name: str, asked: int | None = None
    ) -> None:
        if has_leaves_of(paired(tree), tuple):
            raise InputError("alpha-beta needs one number per node, so not tuples or beliefs")
        self.tree, self.pruning, self.only, self.name, self.asked = tree, pruning, only, name, asked
        self._doubtful = [
            node
            for node, written in enumerate(
                tree.values if name or has_leaves_of(tree, Range) else ()
            )
            if isinstance(written, Range | Unknown) and tree.turns[node] is END
        ]
        self._budget, self._breach = Budget(), ""
        self.cases = [(at, found) for at, found in sweep(self._search) if found]
        if not self.cases:
            raise InputError(self._breach)
        first = self.cases[0][1]
        self.checked_by = first.working.checked_by
        self.whole = all(found.whole for _, found in self.cases)
        self.working = first.working if self.whole and not self._varies() else None

    def _varies(self) -> bool:
        """An unknown that is never read makes no difference."""
        if not self.name:
            return False
        where, (working, *_) = self.cases[0]
        met = [self.pruning.low, self.pruning.high, *(self.tree.values[n] for n in working.visited)]
        return where != EVERYWHERE or any(isinstance(written, Unknown) for written in met)

    def _search(self, site: SamplePoint) -> Pass | None:
        """None if the unknown, at this site, breaks the bounds."""
        written, game = self.tree.values, self.tree
        if self._doubtful:
            leaves = (
                (node, 0 if isinstance(written[node], Range) else stand_in(written[node], site))
                for node in self._doubtful
            )
            game = with_leaves(game, leaves)
        low, high = stand_in(self.pruning.low, site), stand_in(self.pruning.high, site)
        pruning = replace(self.pruning, low=low, high=high)
        working = self._budget.spend(Run(game, pruning, self.only, sparse=bool(self.name)))
        read = (node for node in working.visited if isinstance(written[node], Range))
        ranged = next(read, None) if self._doubtful else None
        if ranged is not None and not self._comes_too_late(ranged):
            raise InputError(
                f"alpha-beta reads leaf {self.tree.address(ranged)}, whose value is not given; "
                "give it a number or name it as an unknown"
            )
        skipped = working.pruned if ranged is None else self._before(ranged, working.pruned)
        if pruning != Pruning(pruning.strict, pruning.hard) and not self._kept(
            skipped, pruning, site
        ):
            return None
        return Pass(working, skipped, whole=ranged is None)

    def _rank(self, node: int) -> list[int]:
        """Orders nodes as the search reaches them."""
        line = self.tree.lineage(node)
        return [self.tree.moves(parent).index(child) for parent, child in itertools.pairwise(line)]

    def _comes_too_late(self, leaf: int) -> bool:
        return self.asked is not None and self._rank(leaf) >= self._rank(self.asked)

    def _before(self, leaf: int, nodes: list[int]) -> list[int]:
        rank = self._rank(leaf)
        return [node for node in nodes if self._rank(node) < rank]

    def _kept(self, skipped: list[int], pruning: Pruning, site: SamplePoint) -> bool:
        """Do the skipped leaves keep the promise that the cuts relied on?"""
        for leaf, number in self._numbers_under(skipped, site):
            for bound, broken in (
                (pruning.low, number < pruning.low),
                (pruning.high, number > pruning.high),
            ):
                if broken:
                    self._breach = (
                        f"the skipped leaf {self.tree.address(leaf)} holds "
                        f"{settled(number, self.name)}, which is outside the bounds"
                    )
                    if isinstance(number, Linear) or isinstance(bound, Linear):
                        return False
                    raise InputError(self._breach)
        return True

    def _numbers_under(self, tops: list[int], site: SamplePoint) -> Iterator[tuple[int, Value]]:
        for top in tops:
            for node in range(top, self.tree.ends[top]):
                if self.tree.turns[node] is END:
                    written = self.tree.values[node]
                    ends = (written.low, written.high) if isinstance(written, Range) else (written,)
                    yield from ((node, stand_in(e, site)) for e in ends if not isinstance(e, float))

    @cached_property
    def _known(self) -> FullAnalysis:
        """What the leaves that were read tell of each node. The rest could be anything."""
        assert self.working is not None
        unread = Range(self.pruning.low, self.pruning.high)
        read = with_leaves(self.tree, ((top, unread) for top in self.working.pruned))
        return FullAnalysis(replace(read, free=None), self.only)

    def value(self, node: int) -> Value:
        """Exact at the root. Elsewhere a `Span` where only a bound is known, and None if unread."""
        if node == 0 and self.whole:
            found = [(at, settled(run.working.values[0], self.name)) for at, run in self.cases]
            return piecewise(self.name, found)
        return self._known.value(node) if self.working and self.reached(node) else None

    def reached(self, node: int) -> bool | None:
        return agreed(run.working.values[node] is not None for _, run in self.cases)

    def choices(self, node: int) -> dict[int | None, Condition]:
        found = ((at, run.working.choice(node) if run.whole else None) for at, run in self.cases)
        return by_case(self.name, found)

    def choice(self, node: int) -> int | None:
        return agreed(run.working.choice(node) for _, run in self.cases) if self.whole else None

    @property
    def visited(self) -> list[int] | None:
        return agreed(list(run.working.visited) for _, run in self.cases) if self.whole else None

    @property
    def pruned(self) -> list[int] | None:
        return agreed(run.pruned for _, run in self.cases) if self.whole else None

    @property
    def domain(self) -> Condition:
        """The values of the unknown for which every skipped leaf keeps the bounds."""
        return Condition.union(self.name, (at for at, _ in self.cases))

    def pruned_by_case(self) -> dict[tuple[int, ...], Condition]:
        return by_case(self.name, ((at, tuple(run.pruned)) for at, run in self.cases))

    def pruned_when(self, node: int) -> Condition:
        unreached = (at for at, run in self.cases if run.working.values[node] is None)
        return Condition.union(self.name, unreached)
