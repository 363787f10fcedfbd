"""The full search of a tree: values and choices, whatever the unknown and the ranges hold."""

from collections.abc import Iterator
from typing import TypeVar

from plycheck.answers.tree.by_interval import ValuesByInterval
from plycheck.answers.tree.choices import Contest
from plycheck.answers.tree.transforms import paired
from plycheck.crosscheck import Only
from plycheck.kinds import preference
from plycheck.values.forms import Piecewise, piecewise, settled, span
from plycheck.values.intervals import Condition, by_case
from plycheck_spec.game import Value
from plycheck_spec.tree import Tree

T = TypeVar("T")


class FullAnalysis:
    """Minimax and its kin without cuts, for each value of the unknown in `domain`."""

    def __init__(self, tree: Tree, only: Only, domain: Condition) -> None:
        self.tree, self.name, self.domain = paired(tree), domain.name, domain
        self.cases = ValuesByInterval(self.tree, only, domain)
        base = self.cases.low.base
        self.checked_by, self.leaves = base.checked_by, base.leaves_read
        # Where no leaf is in doubt, there is just one search to show.
        self.run = base if self.cases.plain else None
        self._contests: dict[int, Contest] = {}
        self._values: dict[int, Value] = {}

    def value(self, node: int) -> Value:
        """None for a node below one that was made a leaf.

        A root that depends on the unknown states the domain; other nodes do not repeat it.
        """
        if (found := self.cases.low.base.values[node]) is None:
            return None
        if self.run:
            return settled(found)
        if node not in self._values:
            pieces = [
                (at, span(settled(low, self.name), settled(high, self.name)))
                for at, (low, high) in self.cases.at(node)
            ]
            self._values[node] = piecewise(self.name, pieces)
        value = self._values[node]
        return value if node == 0 and self.cases.live else _without_domain(value)

    def _contest(self, node: int) -> Contest:
        if node not in self._contests:
            self._contests[node] = Contest(self.tree, node, self.cases)
        return self._contests[node]

    def chosen_when(self, child: int, *, strictly: bool) -> Condition:
        contest = self._contest(self.tree.parents[child])
        return Condition.union(self.name, contest.chosen_when(child, strictly=strictly))

    def choices(self, node: int) -> dict[int | None, Condition]:
        """Where each child is the move. The key None is for where the ranged leaves decide."""
        return by_case(self.name, self._contest(node).moves)

    def choice(self, node: int) -> int | None:
        """The child that is the move in every case, if there is one."""
        if self.run:
            return self.run.choice(node)
        if preference(self.tree.turns[node]) is None:
            return None
        return agreed(child for _, child in self._contest(node).moves)

    def best(self, node: int) -> list[int] | None:
        """The children that tie for best, if they are the same in every case."""
        liking = preference(self.tree.turns[node])
        if liking is None:
            return None
        if self.run:
            values = self.run.values
            top = liking(values[node])
            return [child for child in self.tree.moves(node) if liking(values[child]) == top]
        return None if self.choice(node) is None else agreed(self._contest(node).best_children())


def _without_domain(value: Value) -> Value:
    """A value that has one form wherever the unknown can be is just that form."""
    if isinstance(value, tuple):
        return tuple(map(_without_domain, value))
    if isinstance(value, Piecewise) and len({form for _, form in value.pieces}) == 1:
        return value.pieces[0][1]
    return value


def agreed(answers: Iterator[T]) -> T | None:
    """The answer, if every case gives the same one."""
    first = next(answers)
    return first if all(answer == first for answer in answers) else None
