"""The leaves that alpha-beta reads when the best move always comes first, and always last."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

from plycheck.crosscheck import check
from plycheck_spec.game import END, MAX, MIN, Game, Kind
from plycheck_spec.rules import Pruning

SHAPES = ((2, 4), (2, 9), (3, 2), (3, 5), (4, 6), (7, 5), (35, 3))


@dataclass(frozen=True)
class Ranked(Game[tuple[int, int], int]):
    """A uniform tree of distinct leaves, in which every node's moves are ranked.

    A state is its level and its value so far. Move k costs its player k, in a digit that outweighs
    all later moves, so move 0 is always the best.
    """

    branching: int
    depth: int
    best_first: bool

    def start(self) -> tuple[int, int]:
        return 0, 0

    def turn(self, state: tuple[int, int], /) -> Kind:
        return END if state[0] == self.depth else MIN if state[0] % 2 else MAX

    def moves(self, _state: tuple[int, int], /) -> range:
        return range(self.branching)[:: 1 if self.best_first else -1]

    def play(self, state: tuple[int, int], cost: int, /) -> tuple[int, int]:
        level, value = state
        return level + 1, 2 * self.branching * value + (cost if level % 2 else -cost)

    def value(self, state: tuple[int, int], /) -> int:
        return state[1]


class LeafCounts(NamedTuple):
    """The leaves read on one shape of tree, and Knuth and Moore's count for the best case."""

    branching: int
    depth: int
    worst: int
    best: int
    formula: int


@dataclass(frozen=True)
class BestCase:
    """The result of the best-case experiment."""

    rows: tuple[LeafCounts, ...]
    checked_by: tuple[str, ...]

    @property
    def claims(self) -> dict[str, bool]:
        return {
            "best-case": all(row.best == row.formula for row in self.rows),
            "worst-case": all(row.worst == row.branching**row.depth for row in self.rows),
        }

    def to_json(self) -> dict[str, Any]:
        rows = [row._asdict() for row in self.rows]
        return {"rows": rows, "claims": self.claims, "checked_by": list(self.checked_by)}


def best_case(only: str | None = None) -> BestCase:
    rows = []
    for b, d in SHAPES:
        worst, _ = _leaves(Ranked(b, d, best_first=False), only)
        best, checked_by = _leaves(Ranked(b, d, best_first=True), only)
        rows.append(LeafCounts(b, d, worst, best, b ** ((d + 1) // 2) + b ** (d // 2) - 1))
    return BestCase(tuple(rows), checked_by)


def _leaves(game: Ranked, only: str | None) -> tuple[int, tuple[str, ...]]:
    events = Counter[str]()
    done = check(
        lambda who, emit: who.searches.alphabeta(game, Pruning(), None, emit),
        only=only,
        emit=lambda step: events.update(step[:1]),
    )
    return events["leaf"], done.checked_by
