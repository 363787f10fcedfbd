"""The reference with some of its steps overridden, as an implementation that answers can run."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

from plycheck.crosscheck import ORACLE
from plycheck.slips.uct_variant import UctVariant
from plycheck_reference.full import FullSearch
from plycheck_reference.mcts import LessonSearch
from plycheck_reference.pruned import AlphaBeta
from plycheck_spec.contract import Expand, Pick, Rollout, Scores
from plycheck_spec.game import Found, Game, Number
from plycheck_spec.records import Node
from plycheck_spec.rules import Credit, Formula, Pruning, Ucb1
from plycheck_spec.steps import Emit


@cache
def _mixed(steps: tuple[type, ...], base: type, unfit: type | tuple[()] = ()) -> Any:
    """`base` with these overrides, less those that are meant for another algorithm."""
    return type("Slipped", (*(step for step in steps if not issubclass(step, unfit)), base), {})


class LessonVariant(UctVariant, LessonSearch):
    pass


@dataclass(frozen=True)
class Slipped:
    """Each of `steps` subclasses `Search`, `FullSearch`, `AlphaBeta` or `UctVariant`."""

    name: str
    steps: tuple[type, ...]

    @property
    def searches(self) -> Self:
        return self

    @property
    def mcts(self) -> Self:
        return self

    @property
    def scores(self) -> Scores:
        return ORACLE.scores

    def evaluate(
        self, game: Game[Any, Any], depth: int | None = None, emit: Emit | None = None
    ) -> Found:
        search: FullSearch = _mixed(self.steps, FullSearch, AlphaBeta)(game, depth, emit)
        return search.run()

    def alphabeta(
        self,
        game: Game[Any, Any],
        pruning: Pruning,
        depth: int | None = None,
        emit: Emit | None = None,
    ) -> Found:
        search: AlphaBeta = _mixed(self.steps, AlphaBeta, FullSearch)(game, pruning, depth, emit)
        return search.run()

    def habits(self, formula: Formula, credit: Credit, emit: Emit | None = None) -> UctVariant:
        habits: UctVariant = _mixed(self.steps, UctVariant)(formula, credit, emit)
        return habits

    def best_child(self, node: Node, formula: Formula) -> int:
        return self.habits(formula, Credit()).at(node).best_child(node)

    def iterate(
        self,
        root: Node,
        formula: Formula,
        credit: Credit,
        expand: Expand,
        rollout: Rollout,
        emit: Emit | None = None,
    ) -> None:
        self.habits(formula, credit, emit).at(root).iterate(root, expand, rollout)

    def iterate_lesson(
        self,
        root: Node,
        credit: Credit,
        expand: Expand,
        rollout: Rollout,
        pick: Pick,
        emit: Emit | None = None,
    ) -> None:
        _mixed(self.steps, LessonVariant)(credit, pick, emit).at(root).iterate(
            root, expand, rollout
        )

    def back_up(
        self, path: Sequence[Node], result: Number, credit: Credit, emit: Emit | None = None
    ) -> None:
        self.habits(Ucb1(), credit, emit).back_up(path, result)

    def most_visited(self, root: Node) -> int:
        """Right as it stands: a slip in the choice of move reads the finished trial."""
        return ORACLE.mcts.most_visited(root)
