"""Exact search of a real game: depth limits, budgets, tables and iterative deepening."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from time import perf_counter
from typing import Any, NamedTuple, TypeVar

from plycheck import progress
from plycheck.crosscheck import ORACLE, Checked, Computation, Disagreement, Implementation, check
from plycheck.games.rules import AnyGame
from plycheck.games.user import UserGame
from plycheck.games.wrappers import ordered_replies
from plycheck_spec import limits
from plycheck_spec.errors import InputError, LimitError
from plycheck_spec.game import END, MAX, MIN, Found, Number
from plycheck_spec.rules import Pruning
from plycheck_spec.steps import Emit, Step
from plycheck_spec.table import Table
from plycheck_spec.tree import Tree

T = TypeVar("T")

# The limits on a search when no depth is given.
USUAL_SECONDS, LONGEST_GAME = 0.75, 5_000
# The positions that a transposition table holds. A full one is emptied.
TABLE_CAPACITY = 500_000
# Progress is reported after this many leaves or nodes.
STRIDE = 4_096


class BudgetExceeded(Exception):
    """The budget ran out."""


def usual_deadline(game: AnyGame, seconds: float = USUAL_SECONDS) -> float:
    """The time limit for a user's game. Ours have none, so every machine stops at one depth."""
    return perf_counter() + seconds if isinstance(game, UserGame) else inf


def too_large(*, table: bool = False) -> LimitError:
    if table:
        unit, remedy = "nodes", "a smaller depth, or a number of seconds"
    else:
        unit, remedy = "leaves", "a smaller depth or a number of seconds, or ask for a table"
    return LimitError(f"the search is past the limit of {limits.NODES:,} {unit}; give {remedy}")


@dataclass(frozen=True)
class SearchBudget:
    """The limits on one search. Passing any of them raises `BudgetExceeded`."""

    # Leaves; or nodes with a table, where most lines end without a leaf.
    size: float = limits.NODES
    deadline: float = inf
    may_cut_off: bool = True


class DepthResult(NamedTuple):
    """The result of a search to one depth.

    `values` has the value of each move, if each move was searched on its own.
    """

    depth: int | None
    found: Found
    values: tuple[Number, ...]
    solved: bool


@dataclass(frozen=True)
class Lookahead:
    """A full search, or alpha-beta if there is a `pruning`."""

    game: AnyGame
    pruning: Pruning | None
    each_move: bool = False
    table: bool = False
    # Whether the best-evaluated moves come first below the start. This changes no value or move.
    order_replies: bool = False
    # A table to go on with, instead of a new one. Only an implementation that runs alone has one.
    kept: Table | None = None

    def to_depth(self, depth: int | None, only: str | None) -> Checked[DepthResult]:
        try:
            return self.within(SearchBudget(), depth, only)
        except BudgetExceeded:
            raise too_large(table=self.table) from None

    def deepen(
        self, budget: SearchBudget, most: int, only: str | None
    ) -> Iterator[Checked[DepthResult]]:
        """Depth 1, 2, 3... while the budget lasts. A pass that it cuts short counts for nothing."""
        done = self.to_depth(min(1, most), only)
        yield done
        with suppress(BudgetExceeded):
            for depth in range(2, most + 1):
                if done.result.solved:
                    return
                yield (done := self.within(budget, depth, only))

    def within(
        self, budget: SearchBudget, depth: int | None, only: str | None
    ) -> Checked[DepthResult]:
        """One search. With neither a depth nor a table it is known to be quick, so has no limit."""
        game = ordered_replies(self.game) if self.order_replies else self.game

        def run(who: Implementation, emit: Emit | None) -> DepthResult:
            if depth is None and not self.table:
                return DepthResult(depth, *self._search(who, emit, game, depth), solved=True)
            charged, cut_off = metered(game, budget, who, by_nodes=self.table)
            return DepthResult(
                depth, *self._search(who, emit, charged, depth), solved=not cut_off()
            )

        return check_game(game, run, only)

    def _search(
        self, who: Implementation, emit: Emit | None, game: AnyGame, depth: int | None
    ) -> tuple[Found, tuple[Number, ...]]:
        table = (self.kept or Table(TABLE_CAPACITY)) if self.table else None

        def search(game: Any, depth: int | None) -> Found:
            if self.pruning is None:
                return who.searches.evaluate(game, depth, emit, table)
            return who.searches.alphabeta(game, self.pruning, depth, emit, table)

        start, turn = game.first, game.turn(game.first)
        if not self.each_move or depth == 0 or turn not in (MAX, MIN):
            return search(game, depth), ()
        # The search of a tree of one ply then chooses, so that every move's value is kept.
        below = None if depth is None else depth - 1
        children = [search(game.at(game.play(start, move)), below) for move in game.moves(start)]
        values, size = tuple(child.value for child in children), len(children) + 1
        ply = Tree(
            ends=[size, *range(2, size + 1)],
            turns=[turn] + [END] * len(values),
            values=[None, *values],
        )
        nodes = 1 + sum(child.nodes for child in children)
        return search(ply, None)._replace(nodes=nodes), values


def metered(
    game: AnyGame, budget: SearchBudget, who: Implementation, *, by_nodes: bool
) -> tuple[AnyGame, Callable[[], bool]]:
    """The game, charging each leaf or node to the budget; and a test of whether one was cut off."""
    turn, value, play = game.turn, game.value, game.play
    unit = f"{'nodes searched' if by_nodes else 'leaves read'} by the {who.name}"
    # The budget is looked at only when `spent` reaches `due`, since this code runs at every leaf.
    spent, due, cut_off = 0, 1, False

    def audit() -> None:
        nonlocal due
        if spent > budget.size or perf_counter() > budget.deadline:
            raise BudgetExceeded
        if spent % STRIDE == 0:
            progress.report(spent, unit)
        stride = 1 if budget.deadline < inf else STRIDE - spent % STRIDE
        due = int(min(spent + stride, budget.size + 1))

    def read(state: Any) -> Any:
        nonlocal spent, cut_off
        if not by_nodes and (spent := spent + 1) == due:
            audit()
        if not cut_off and turn(state) is not END:
            if not budget.may_cut_off:
                raise BudgetExceeded
            cut_off = True
        return value(state)

    def reach(state: Any, move: Any) -> Any:
        nonlocal spent
        if (spent := spent + 1) == due:
            audit()
        return play(state, move)

    return game.but(value=read, play=reach if by_nodes else play), lambda: cut_off


def check_game(
    game: AnyGame, run: Computation[T], only: str | None, own_policy: bool = False
) -> Checked[T]:
    """Cross-check a run on a game.

    If the implementations disagree and the user's code does not repeat itself, that code is blamed.
    """
    try:
        return check(run, only=only, long=True)
    except Disagreement as error:
        user_code = [game.name] if isinstance(game, UserGame) else []
        if own_policy:
            user_code.append("the rollout policy")
        if user_code and any(_oracle_step(run, error.index) != error.oracle for _ in range(8)):
            raise InputError(
                f"{' or '.join(user_code)} answered differently when the same search was repeated; "
                "an answer may depend on nothing but the arguments, and equal states must be =="
            ) from error
        raise


def _oracle_step(run: Computation[Any], index: int) -> object:
    """The oracle's step at this index, in a fresh run."""
    seen, last = 0, None

    def watch(step: Step) -> None:
        nonlocal seen, last
        seen, last = seen + 1, step
        if seen > index:
            raise BudgetExceeded

    try:
        result = run(ORACLE, watch)
    except BudgetExceeded:
        return last
    return ("result", result) if seen == index else None
