"""The reference with some of its steps overridden, as an implementation that answers can run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Self, cast

from plycheck.crosscheck import ORACLE
from plycheck.slips.uct_variant import UctVariant
from plycheck_reference.full import FullSearch
from plycheck_reference.mcts import LessonSearch
from plycheck_reference.pruned import AlphaBeta
from plycheck_reference.search import Outcome, Search, State
from plycheck_spec.contract import Expand, Pick, Rollout, Scores
from plycheck_spec.game import Found, Game, Number, Value
from plycheck_spec.records import Node
from plycheck_spec.rules import Credit, Formula, Pruning, Ucb1
from plycheck_spec.steps import Emit
from plycheck_spec.table import Table


@cache
def _mixed(steps: tuple[type, ...], base: type, unfit: type | tuple[()] = ()) -> Any:
    """`base` with these overrides, less those that are meant for another algorithm."""
    fit = dict.fromkeys(step for step in steps if not issubclass(step, unfit))
    return type("Slipped", (*fit, base), {})


class LessonVariant(UctVariant, LessonSearch):
    """The lesson's MCTS, with the steps that a slip may override."""


class AtOneNode(Search):
    """One of two searches that share a tree: `wrong` works out one node, and `right` the rest."""

    node: int
    right: Search
    wrong: Search

    def inner_value(self, state: State, ply: int, *window: Value) -> Outcome:
        search = self.wrong if state == self.node else self.right
        outcome: Outcome = cast(Any, super(AtOneNode, search)).inner_value(state, ply, *window)
        return outcome


@dataclass(frozen=True)
class Slipped:
    """Each of `steps` subclasses `Search`, `FullSearch`, `AlphaBeta` or `UctVariant`."""

    name: str
    steps: tuple[type, ...]
    # The one node of a game tree at which the steps are overridden; None for all of them.
    node: int | None = None
    # Overrides that hold everywhere, and the attributes that they need.
    pinned: tuple[type, ...] = ()
    attributes: Mapping[str, Any] = field(default_factory=dict)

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
        self,
        game: Game[Any, Any],
        depth: int | None = None,
        emit: Emit | None = None,
        table: Table | None = None,
    ) -> Found:
        assert table is None
        return self._run(FullSearch, AlphaBeta, game, depth, emit)

    def alphabeta(
        self,
        game: Game[Any, Any],
        pruning: Pruning,
        depth: int | None = None,
        emit: Emit | None = None,
        table: Table | None = None,
    ) -> Found:
        assert table is None
        return self._run(AlphaBeta, FullSearch, game, pruning, depth, emit)

    def _run(self, base: type, unfit: type, *arguments: Any) -> Found:
        def made(*steps: type) -> Any:
            return self._made(_mixed((*steps, *self.pinned), base, unfit), *arguments)

        if self.node is None:
            return cast(Found, made(*self.steps).run())
        right, wrong = made(AtOneNode), made(AtOneNode, *self.steps)
        for search in right, wrong:
            search.node, search.right, search.wrong = self.node, right, wrong
        return cast(Found, right.run())

    def _made(self, kind: Any, *arguments: Any) -> Any:
        search = kind(*arguments)
        vars(search).update(self.attributes)
        return search

    def variant(self, formula: Formula, credit: Credit, emit: Emit | None = None) -> UctVariant:
        kind = _mixed((*self.pinned, *self.steps), UctVariant)
        return cast(UctVariant, self._made(kind, formula, credit, emit))

    def best_child(self, node: Node, formula: Formula) -> int:
        return self.variant(formula, Credit()).at(node).best_child(node)

    def iterate(
        self,
        root: Node,
        formula: Formula,
        credit: Credit,
        expand: Expand,
        rollout: Rollout,
        emit: Emit | None = None,
    ) -> None:
        self.variant(formula, credit, emit).at(root).iterate(root, expand, rollout)

    def iterate_lesson(
        self,
        root: Node,
        credit: Credit,
        expand: Expand,
        rollout: Rollout,
        pick: Pick,
        emit: Emit | None = None,
    ) -> None:
        kind = _mixed((*self.pinned, *self.steps), LessonVariant)
        self._made(kind, credit, pick, emit).at(root).iterate(root, expand, rollout)

    def back_up(
        self, path: Sequence[Node], result: Number, credit: Credit, emit: Emit | None = None
    ) -> None:
        self.variant(Ucb1(), credit, emit).back_up(path, result)

    def most_visited(self, root: Node) -> int:
        """Never slipped: a slip in the choice of move reads the finished result."""
        return ORACLE.mcts.most_visited(root)
