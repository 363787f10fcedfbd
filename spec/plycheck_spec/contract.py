"""What each implementation exports (SEMANTICS.md, section 8). Modules meet these protocols."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, Protocol, TypeAlias

from plycheck_spec.game import Found, Game, Number
from plycheck_spec.records import Node, Tally
from plycheck_spec.rules import Credit, Formula, Pruning
from plycheck_spec.steps import Emit
from plycheck_spec.table import Table

Enclosure: TypeAlias = tuple[Fraction, Fraction]
Expand: TypeAlias = Callable[[Node], int]
Rollout: TypeAlias = Callable[[Node], Number]
Pick: TypeAlias = Callable[[int], int]


class Searches(Protocol):
    def evaluate(
        self,
        game: Game[Any, Any],
        depth: int | None = None,
        emit: Emit | None = None,
        table: Table | None = None,
    ) -> Found: ...

    def alphabeta(
        self,
        game: Game[Any, Any],
        pruning: Pruning,
        depth: int | None = None,
        emit: Emit | None = None,
        table: Table | None = None,
    ) -> Found: ...


class Scores(Protocol):
    def ln(self, x: Number, digits: int) -> Enclosure: ...

    def sqrt(self, x: Number, digits: int) -> Enclosure: ...

    def enclose(self, tally: Tally, formula: Formula, digits: int) -> Enclosure: ...

    def compare(self, a: Tally, b: Tally, formula: Formula) -> int: ...


class Mcts(Protocol):
    def best_child(self, node: Node, formula: Formula) -> int: ...

    def iterate(
        self,
        root: Node,
        formula: Formula,
        credit: Credit,
        expand: Expand,
        rollout: Rollout,
        emit: Emit | None = None,
    ) -> None: ...

    def iterate_lesson(
        self,
        root: Node,
        credit: Credit,
        expand: Expand,
        rollout: Rollout,
        pick: Pick,
        emit: Emit | None = None,
    ) -> None: ...

    def back_up(
        self, path: Sequence[Node], result: Number, credit: Credit, emit: Emit | None = None
    ) -> None: ...

    def most_visited(self, root: Node) -> int: ...
