"""One cross-checked search of a tree, and what its steps say about each node."""

from array import array
from collections import defaultdict
from functools import cached_property
from math import inf
from typing import Any

from plycheck.collector import collector_paused
from plycheck.crosscheck import CHUNK, Implementation, Only, check
from plycheck_spec import limits
from plycheck_spec.errors import LimitError
from plycheck_spec.game import Found, Number, Value
from plycheck_spec.rules import Pruning
from plycheck_spec.steps import Emit, Step
from plycheck_spec.tree import Tree


class Run:
    """Searches `game` at once. A `sparse` one holds only the nodes that were reached."""

    def __init__(
        self, game: Tree, pruning: Pruning | None, only: Only, *, sparse: bool = False
    ) -> None:
        self.game, self.pruning, self.only = game, pruning, only
        # By node, or None: the value returned, and the position of the move in search order.
        self.values: Any = defaultdict(type(None)) if sparse else [None] * len(game)
        self.picks: Any = defaultdict(type(None)) if sparse else [None] * len(game)
        self.visited = array("I")
        # The tops of the subtrees that were not searched, whether cut or skipped.
        self.pruned: list[int] = []
        # By child that was skipped for its range: the value that it counted as.
        self.skipped: dict[int, Value] = {}
        # By child of a noisy node: the weight that it came to have.
        self.noise: dict[int, Number] = {}
        long = len(game) > CHUNK and not sparse
        with collector_paused():
            checked = check(self._search, only=only, emit=self._record, long=long)
        self.nodes, self.checked_by = checked.result.nodes, checked.checked_by

    def _search(self, who: Implementation, emit: Emit | None) -> Found:
        if self.pruning is None:
            return who.searches.evaluate(self.game, emit=emit)
        return who.searches.alphabeta(self.game, self.pruning, emit=emit)

    def _record(self, step: Any) -> None:
        event = step[0]
        if event == "leaf":
            _, node, self.values[node] = step
            self.visited.append(node)
        elif event == "leave":
            _, node, self.values[node], self.picks[node] = step
        elif event == "cut":
            self.pruned += self.game.moves(step[1])[step[2] :]
        elif event == "skip":
            child = self.game.moves(step[1])[step[2]]
            self.pruned.append(child)
            self.skipped[child] = step[3]
        elif event == "weigh":
            self.noise.update(zip(self.game.moves(step[1]), step[2], strict=True))

    @property
    def leaves_read(self) -> int:
        return len(self.visited)

    def choice(self, node: int) -> int | None:
        """The child that became the move."""
        pick = self.picks[node]
        return None if pick is None else self.game.moves(node)[pick]

    @cached_property
    def steps(self) -> list[Step]:
        """Every step. They are many, so the search is run again for whoever asks."""
        steps: list[Step] = []
        check(self._search, only=self.only, emit=steps.append)
        return steps


def is_unchanged(only: Only) -> bool:
    """Is the search that of the specification, and not a slip's?"""
    return only is None or isinstance(only, str)


class NodeBudget:
    """The limit on nodes, shared by all the searches that one question takes."""

    def __init__(self, most: float = inf) -> None:
        self.spent, self.most = 0, min(most, limits.NODES)

    def spend(self, run: Run) -> Run:
        self.spent += run.nodes
        if self.spent > self.most:
            raise LimitError(f"this question needs searches past the limit of {self.most:,} nodes")
        return run
