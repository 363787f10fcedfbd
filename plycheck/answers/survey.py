"""The full search of a tree, for every value of its unknown and at both ends of its ranges.

Values rise with every leaf, so a node's range is its value with all ranged leaves low, and high.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar

from plycheck.answers.intervals import EVERYWHERE, Condition, Interval, by_case
from plycheck.answers.probes import Site, moved, sweep
from plycheck.answers.values import piecewise, settled, span
from plycheck.answers.views import (
    Side,
    has_leaves_of,
    names_unknown,
    ordered,
    paired,
    preference,
    stand_in,
    with_leaves,
)
from plycheck.answers.working import Working
from plycheck.crosscheck import Only
from plycheck_spec import limits
from plycheck_spec.errors import LimitError
from plycheck_spec.game import END, Belief, Value
from plycheck_spec.tree import Range, Tree

T = TypeVar("T")


class Budget:
    """An unknown takes one search per interval. Together they keep to the limit on nodes."""

    def __init__(self) -> None:
        self.spent = 0

    def spend(self, working: Working) -> Working:
        self.spent += working.nodes
        if self.spent > limits.NODES:
            raise LimitError(f"the unknown needs searches past the limit of {limits.NODES:,} nodes")
        return working


class Extreme:
    """The tree with its ranges at one end. What the unknown cannot reach is searched only once."""

    def __init__(self, tree: Tree, side: Side, only: Only) -> None:
        self.tree, self.side, self.only = tree, side, only
        self.moving = [
            node
            for node, written in enumerate(tree.values if tree.free else ())
            if tree.turns[node] is END and names_unknown(written)
        ]
        self.base = Working(self._filled(), None, only)
        self.live = self._ancestry()
        self.rest = self._without_constants() if self.live else tree

    def _filled(self) -> Tree:
        if not self.moving and not has_leaves_of(self.tree, Range):
            return self.tree
        site, tree = Site(EVERYWHERE), self.tree
        leaves = (node for node, turn in enumerate(tree.turns) if turn is END)
        return with_leaves(tree, ((n, stand_in(tree.values[n], site, self.side)) for n in leaves))

    def _ancestry(self) -> set[int]:
        live: set[int] = set()
        for node in self.moving:
            while node >= 0 and node not in live:
                live.add(node)
                node = self.tree.parents[node]
        return live

    def _without_constants(self) -> Tree:
        """Constant subtrees become leaves, and a chooser keeps only the best of them."""
        order, constants = {}, []
        for node in self.live.difference(self.moving):
            turn, children = self.tree.turns[node], self.tree.moves(node)
            fixed = [child for child in children if child not in self.live]
            if fixed and (liking := preference(turn)) and not isinstance(turn, Belief):
                likings = [liking(self.base.values[child]) for child in fixed]
                fixed = [fixed[likings.index(max(likings))]]
                children = [child for child in children if child in self.live or child == fixed[0]]
            order[node] = list(children)
            constants += fixed
        return ordered(with_leaves(self.tree, ((n, self.base.values[n]) for n in constants)), order)

    def search(self, site: Site, budget: Budget) -> Callable[[int], Value]:
        """Each node's value with the unknown at this site."""
        found = {}
        if self.live:
            for node in self.moving:
                self.rest.values[node] = stand_in(self.tree.values[node], site, self.side)
            found = budget.spend(Working(self.rest, None, self.only, sparse=True)).values
        return lambda node: (found if node in self.live else self.base.values)[node]


class Case(NamedTuple):
    """An interval of the unknown on which every comparison comes out the same way."""

    interval: Interval
    low: Callable[[int], Value]
    high: Callable[[int], Value]


class Standing(NamedTuple):
    """How a child fares against its siblings, whatever the ranged leaves hold."""

    wins: bool
    ties_or_wins: bool
    is_move: bool
    loses: bool


class Survey:
    def __init__(self, tree: Tree, only: Only) -> None:
        self.tree, self.name = paired(tree), tree.free or ""
        low = Extreme(self.tree, "low", only)
        high = Extreme(self.tree, "high", only) if has_leaves_of(tree, Range) else low
        budget = Budget()

        def search(site: Site) -> tuple[Callable[[int], Value], Callable[[int], Value]]:
            lows = low.search(site, budget)
            return lows, lows if high is low else high.search(site, budget)

        self.cases = [Case(interval, *ends) for interval, ends in sweep(search)]
        self.checked_by, self.leaves = low.base.checked_by, len(low.base.visited)
        self.varying = low.live
        # Where no leaf is in doubt, there is just one search to show.
        self.working = low.base if high is low and not low.live else None

    def value(self, node: int) -> Value:
        """None for a node below one that was made a leaf."""
        everywhere = self.cases[0]._replace(interval=EVERYWHERE)
        if everywhere.low(node) is None:
            return None
        pieces = [
            (at, span(settled(low(node), self.name), settled(high(node), self.name)))
            for at, low, high in (self.cases if node in self.varying else [everywhere])
        ]
        return piecewise(self.name, pieces)

    def standings(self, node: int) -> Iterator[tuple[Interval, dict[int, Standing]]]:
        """The standing of each child of a chooser, interval by interval."""
        liking, children = preference(self.tree.turns[node]), self.tree.moves(node)
        assert liking is not None
        for case in self.cases:

            def compare(site: Site, case: Case = case) -> dict[int, Standing]:
                ends = [
                    sorted(liking(moved(end(child), site)) for end in (case.low, case.high))
                    for child in children
                ]
                return dict(zip(children, _standings(ends), strict=True))

            yield from sweep(compare, case.interval)

    def chosen_when(self, child: int, *, strictly: bool) -> Condition:
        found = self.standings(self.tree.parents[child])
        return Condition.union(
            self.name,
            (
                at
                for at, all_ in found
                if (all_[child].wins if strictly else all_[child].ties_or_wins)
            ),
        )

    def choices(self, node: int) -> dict[int | None, Condition]:
        """Where each child is the move. Under None, that is up to the ranged leaves."""
        return by_case(
            self.name,
            (
                (at, next((child for child, its in standings.items() if its.is_move), None))
                for at, standings in self.standings(node)
            ),
        )

    def choice(self, node: int) -> int | None:
        """The child that is the move in every case, if there is one."""
        if self.working:
            return self.working.choice(node)
        return agreed(iter(self.choices(node))) if preference(self.tree.turns[node]) else None

    def best(self, node: int) -> list[int] | None:
        """The children that tie for best, if they are the same in every case."""
        liking = preference(self.tree.turns[node])
        if liking is None:
            return None
        if self.working:
            values = self.working.values
            top = liking(values[node])
            return [child for child in self.tree.moves(node) if liking(values[child]) == top]
        return agreed(
            [child for child, standing in all_.items() if standing.ties_or_wins]
            if all(standing.ties_or_wins or standing.loses for standing in all_.values())
            else None
            for _, all_ in self.standings(node)
        )


def agreed(answers: Iterator[T]) -> T | None:
    """The answer, if every case gives the same one."""
    first = next(answers)
    return first if all(answer == first for answer in answers) else None


def _standings(ends: list[list[Value]]) -> Iterator[Standing]:
    """From each child's worst and best outcome. Only the two strongest can be anyone's rival."""
    places = range(len(ends))
    leader = max(places, key=lambda place: ends[place][1])
    runner_up = max((p for p in places if p != leader), key=lambda p: ends[p][1], default=None)
    assured = max(worst for worst, _ in ends)
    for place, (worst, best) in enumerate(ends):
        rival = runner_up if place == leader else leader
        wins = rival is None or worst > ends[rival][1]
        ties = rival is not None and worst >= ends[rival][1]
        first = rival is not None and place < rival
        yield Standing(wins, wins or ties, wins or (ties and first), best < assured)
