"""How far to search when no depth is given, and whether with a transposition table.

Work on our own games is measured in leaves and nodes, so every machine makes the same choice.
"""

from contextlib import suppress
from dataclasses import replace
from math import inf
from time import perf_counter
from typing import Any

from plycheck.answers.search.lookahead import (
    LONGEST_GAME,
    BudgetExceeded,
    DepthResult,
    Lookahead,
    SearchBudget,
    usual_deadline,
)
from plycheck.crosscheck import ORACLE, Checked
from plycheck.games.connect_four import ConnectFour
from plycheck.games.rules import AnyGame
from plycheck_spec import limits
from plycheck_spec.errors import InputError, LimitError

# What counts as quick: leaves without a table, and nodes and a user's game's seconds with one.
USUAL_LEAVES, USUAL_NODES, SOLVING_SECONDS = 40_000, 150_000, 2.0
USUAL_DEPTH = 100
# Connect Four's empty cells: alpha-beta always solves this few, and does not try past this many.
ENDGAME, OPENING = 18, 24


def empty_cells(game: AnyGame, state: Any) -> int | None:
    """Those of a Connect Four board. Any other game has None."""
    return game.write(state).count(".") if isinstance(game, ConnectFour) else None


def is_endgame(look: Lookahead) -> bool:
    """Whether alpha-beta with a table is known to solve this position quickly."""
    cells = empty_cells(look.game, look.game.first)
    return look.pruning is not None and cells is not None and cells <= ENDGAME


def with_table(look: Lookahead) -> Lookahead:
    """The same search, set up to reach the end of the game."""
    # Without the ordering, Connect Four's endgames take about ten times as long.
    ordering = look.pruning is not None and isinstance(look.game, ConnectFour)
    return replace(look, table=True, order_replies=ordering)


def solver(look: Lookahead, table: bool | None, leaves: int, deadline: float) -> Lookahead | None:
    """A search that reaches the end quickly, if there is one. It has a table only if need be."""
    game = look.game
    if (empty_cells(game, game.first) or 0) > OPENING:
        return None
    if not table:
        budget = SearchBudget(leaves, min(deadline, usual_deadline(game)), may_cut_off=False)
        if game.small or _fits(look, budget, LONGEST_GAME):
            return look
        if table is False:
            return None
    look, sure = with_table(look), is_endgame(look)
    if sure and deadline == inf:
        return look
    deadline = min(deadline, usual_deadline(game, SOLVING_SECONDS))
    budget = SearchBudget(limits.NODES if sure else USUAL_NODES, deadline)
    return look if _fits(look, budget, None) else None


def _fits(look: Lookahead, budget: SearchBudget, depth: int | None) -> bool:
    with suppress(BudgetExceeded, LimitError):
        look.within(budget, depth, ORACLE.name)
        return True
    return False


def plan(
    look: Lookahead, table: bool | None, leaves: int = USUAL_LEAVES
) -> tuple[Lookahead, int | None]:
    """A search to the end if that is quick, and else one to the greatest depth that is."""
    if solving := solver(look, table, leaves, inf):
        return solving, None
    nodes, budget = 0, SearchBudget(leaves, usual_deadline(look.game))
    for done in look.deepen(budget, USUAL_DEPTH, ORACLE.name):
        # A narrow game grows so slowly that the passes together cost far more than the last.
        nodes += done.result.found.nodes
        if nodes > 2 * leaves:
            break
    return look, done.result.depth


def for_seconds(
    look: Lookahead, table: bool | None, seconds: float, depth: int | None, only: str | None
) -> tuple[Lookahead, list[Checked[DepthResult]]]:
    """The passes that fit in this time: one to the end if a table allows, or else ever deeper."""
    if not 0 < seconds < inf:
        raise InputError(f"seconds must be a number above 0, not {seconds}")
    began, seconds = perf_counter(), float(seconds)
    if depth is None and table is not False:
        # The trial gets a quarter of the time, as the cross-check of its answer needs the rest.
        solving = solver(look, table, USUAL_LEAVES, began + seconds / 4)
        if solving and solving.table:
            return solving, [solving.to_depth(None, only)]
    most = limits.DEPTH if depth is None else depth
    return look, list(look.deepen(SearchBudget(inf, began + seconds), most, only))
