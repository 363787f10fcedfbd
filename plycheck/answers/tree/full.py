"""The full search of a tree: values and choices, whatever the unknown and the ranges hold."""

from collections.abc import Iterator
from typing import NamedTuple, TypeVar

from plycheck.answers.tree.by_interval import IntervalValues, ValuesByInterval
from plycheck.answers.tree.domain import sweep_over
from plycheck.answers.tree.transforms import paired
from plycheck.crosscheck import Only
from plycheck.kinds import preference
from plycheck.values.forms import Piecewise, piecewise, settled, span
from plycheck.values.intervals import Condition, Interval, by_case
from plycheck.values.linear import SamplePoint, moved
from plycheck_spec.game import Value
from plycheck_spec.tree import Tree

T = TypeVar("T")


class Standing(NamedTuple):
    """How a child fares against its siblings, whatever the ranged leaves hold."""

    wins: bool
    ties_or_wins: bool
    is_move: bool
    loses: bool


class FullAnalysis:
    """Minimax and its kin without cuts, for each value of the unknown in `domain`."""

    def __init__(self, tree: Tree, only: Only, domain: Condition) -> None:
        self.tree, self.name, self.domain = paired(tree), domain.name, domain
        self.cases = ValuesByInterval(self.tree, only, domain)
        base = self.cases.low.base
        self.checked_by, self.leaves = base.checked_by, len(base.visited)
        # Where no leaf is in doubt, there is just one search to show.
        self.run = base if self.cases.plain else None

    def value(self, node: int) -> Value:
        """None for a node below one that was made a leaf.

        A root that depends on the unknown states the domain; other nodes do not repeat it.
        """
        cases = self.cases.at(node)
        if cases[0].low(node) is None:
            return None
        pieces = [
            (at, span(settled(low(node), self.name), settled(high(node), self.name)))
            for at, low, high in cases
        ]
        value = piecewise(self.name, pieces)
        return value if node == 0 and self.cases.live else _without_domain(value)

    def standings(self, node: int) -> Iterator[tuple[Interval, dict[int, Standing]]]:
        """The standing of each child of a chooser, interval by interval."""
        liking, children = preference(self.tree.turns[node]), self.tree.moves(node)
        assert liking is not None
        for case in self.cases.at(node):

            def compare(sample: SamplePoint, case: IntervalValues = case) -> dict[int, Standing]:
                ends = [
                    sorted(liking(moved(end(child), sample)) for end in (case.low, case.high))
                    for child in children
                ]
                return dict(zip(children, _standings(ends), strict=True))

            yield from sweep_over(Condition(self.name, (case.interval,)), compare)

    def chosen_when(self, child: int, *, strictly: bool) -> Condition:
        found = self.standings(self.tree.parents[child])
        return Condition.union(
            self.name,
            (
                at
                for at, standings in found
                if (standings[child].wins if strictly else standings[child].ties_or_wins)
            ),
        )

    def choices(self, node: int) -> dict[int | None, Condition]:
        """Where each child is the move. The key None is for where the ranged leaves decide."""
        return by_case(
            self.name,
            (
                (at, next((child for child, its in standings.items() if its.is_move), None))
                for at, standings in self.standings(node)
            ),
        )

    def choice(self, node: int) -> int | None:
        """The child that is the move in every case, if there is one."""
        if self.run:
            return self.run.choice(node)
        return agreed(iter(self.choices(node))) if preference(self.tree.turns[node]) else None

    def best(self, node: int) -> list[int] | None:
        """The children that tie for best, if they are the same in every case."""
        liking = preference(self.tree.turns[node])
        if liking is None:
            return None
        if self.run:
            values = self.run.values
            top = liking(values[node])
            return [child for child in self.tree.moves(node) if liking(values[child]) == top]
        return agreed(
            [child for child, standing in standings.items() if standing.ties_or_wins]
            if all(standing.ties_or_wins or standing.loses for standing in standings.values())
            else None
            for _, standings in self.standings(node)
        )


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


def _standings(ends: list[list[Value]]) -> Iterator[Standing]:
    """Each child's standing, from its worst and best outcome.

    A child has only to beat its strongest sibling: the leader or, for the leader, the runner-up.
    """
    positions = range(len(ends))
    leader = max(positions, key=lambda position: ends[position][1])
    runner_up = max((p for p in positions if p != leader), key=lambda p: ends[p][1], default=None)
    assured = max(worst for worst, _ in ends)
    for position, (worst, best) in enumerate(ends):
        rival = runner_up if position == leader else leader
        wins = rival is None or worst > ends[rival][1]
        ties = rival is not None and worst >= ends[rival][1]
        first = rival is not None and position < rival
        yield Standing(wins, wins or ties, wins or (ties and first), best < assured)
