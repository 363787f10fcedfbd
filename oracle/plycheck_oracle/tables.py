"""Reading and writing a transposition table (SEMANTICS.md, section 4)."""

from math import inf
from typing import Any, TypeAlias

from plycheck_spec.game import Value
from plycheck_spec.table import Table

Key: TypeAlias = tuple[Any, int | None]
_UNBOUNDED = (-inf, inf)


def key_of(state: Any, depth: int | None, plies: int) -> Key:
    return state, None if depth is None else depth - plies


def settle(bounds: tuple[Value, Value], alpha: Value, beta: Value, strict: bool) -> Value | None:
    """The value that bounds alone give for a window, or None if the state must be searched."""
    lower, upper = bounds
    if lower > beta if strict else lower >= beta:
        return lower
    if alpha > upper if strict else alpha >= upper:
        return upper
    return lower if lower >= upper else None


def store(table: Table, key: Key, lower: Value, upper: Value) -> None:
    if len(table.entries) >= table.capacity and key not in table.entries:
        table.entries.clear()
    table.entries[key] = lower, upper


def tighten(table: Table, key: Key, value: Value, alpha: Value, beta: Value) -> None:
    """Store what follows from a state's returning `value` for the window (alpha, beta)."""
    lower, upper = table.entries.get(key, _UNBOUNDED)
    if value > alpha:
        lower = max(lower, value)
    if value < beta:
        upper = min(upper, value)
    store(table, key, lower, upper)
