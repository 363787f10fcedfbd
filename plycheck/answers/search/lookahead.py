"""Exact search of a real game: depth limits, budgets and iterative deepening."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import inf
from time import perf_counter
from typing import Any, NamedTuple, TypeVar

from plycheck.crosscheck import ORACLE, Checked, Computation, Disagreement, Implementation, check
from plycheck.games.rules import AnyGame
from plycheck.games.user import UserGame
from plycheck_spec import limits
from plycheck_spec.errors import InputError, LimitError
from plycheck_spec.game import END, MAX, MIN, Found, Number
from plycheck_spec.rules import Pruning
from plycheck_spec.steps import Emit, Step
from plycheck_spec.tree import Tree

T = TypeVar("T")

# The limits on a search when no depth is given.
USUAL_LEAVES, USUAL_SECONDS, USUAL_DEPTH, LONGEST_GAME = 40_000, 0.75, 100, 5_000


class BudgetExceeded(Exception):
    """The budget ran out."""


def usual_deadline(game: AnyGame) -> float:
    """The time limit for a user's game. Ours have none, so every machine stops at one depth."""
    return perf_counter() + USUAL_SECONDS if isinstance(game, UserGame) else inf


def too_many_leaves() -> LimitError:
    return LimitError(
        f"the search is past the limit of {limits.NODES:,} leaves; "
        "give a smaller depth, or a number of seconds"
    )


@dataclass(frozen=True)
class SearchBudget:
    """The limits on one search. Passing any of them raises `BudgetExceeded`."""

    leaves: float = limits.NODES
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

    def to_depth(self, depth: int | None, only: str | None) -> Checked[DepthResult]:
        try:
            return self._within(SearchBudget(), depth, only)
        except BudgetExceeded:
            raise too_many_leaves() from None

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
                yield (done := self._within(budget, depth, only))

    def usual_depth(self, leaves: int = USUAL_LEAVES) -> int | None:
        """None if a search to the end is quick, and else the greatest depth that is."""
        if self.game.small:
            return None
        with suppress(BudgetExceeded):
            self._within(
                SearchBudget(leaves, usual_deadline(self.game), may_cut_off=False),
                LONGEST_GAME,
                ORACLE.name,
            )
            return None
        nodes, budget = 0, SearchBudget(leaves, usual_deadline(self.game))
        for done in self.deepen(budget, USUAL_DEPTH, ORACLE.name):
            # A narrow game grows so slowly that the passes together cost far more than the last.
            nodes += done.result.found.nodes
            if nodes > 2 * leaves:
                break
        return done.result.depth

    def _within(
        self, budget: SearchBudget, depth: int | None, only: str | None
    ) -> Checked[DepthResult]:
        def run(who: Implementation, emit: Emit | None) -> DepthResult:
            game, cut_off = _metered(self.game, budget) if depth is not None else (self.game, bool)
            found, values = self._search(who, emit, game, depth)
            return DepthResult(depth, found, values, solved=not cut_off())

        return check_game(self.game, run, only)

    def _search(
        self, who: Implementation, emit: Emit | None, game: AnyGame, depth: int | None
    ) -> tuple[Found, tuple[Number, ...]]:
        def search(game: Any, depth: int | None) -> Found:
            if self.pruning is None:
                return who.searches.evaluate(game, depth, emit)
            return who.searches.alphabeta(game, self.pruning, depth, emit)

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


def _metered(game: AnyGame, budget: SearchBudget) -> tuple[AnyGame, Callable[[], bool]]:
    """The game, charging each leaf to the budget; and a test of whether one was cut off."""
    turn, value = game.turn, game.value
    left, deadline, timed, cut_off = budget.leaves, budget.deadline, budget.deadline < inf, False

    def read(state: Any) -> int | Fraction:
        nonlocal left, cut_off
        left -= 1
        if left < 0 or (timed and perf_counter() > deadline):
            raise BudgetExceeded
        if not cut_off and turn(state) is not END:
            if not budget.may_cut_off:
                raise BudgetExceeded
            cut_off = True
        return value(state)  # type: ignore[no-any-return]

    return game.but(value=read), lambda: cut_off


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
