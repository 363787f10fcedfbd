"""What full search and alpha-beta share: leaves, ties, sums and tables (SEMANTICS.md, 1 to 4)."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import inf
from typing import Any, NamedTuple, TypeAlias

from plycheck_spec.errors import InputError
from plycheck_spec.game import CHANCE, END, MAX, MIN, Game, Kind, Number, Value
from plycheck_spec.limits import bounded
from plycheck_spec.steps import Emit, Step
from plycheck_spec.table import Table

State: TypeAlias = Any
# The least and the greatest that a value can be.
Range: TypeAlias = tuple[Value, Value]
# A state, and the depth that remains below it.
TableKey: TypeAlias = tuple[State, int | None]


class Outcome(NamedTuple):
    """What a node is worth, and the position of the child chosen there, if one is."""

    value: Value
    move: int | None = None


def key(value: Value, index: int = 0) -> Value:
    """The number by which a value is ordered."""
    return value[index] if isinstance(value, tuple) else value


def middle(ordered: Sequence[Value]) -> Value:
    """The median of an odd number of sorted values."""
    return ordered[len(ordered) // 2]


def ignore(step: Step) -> None:
    """Discard a step. This is the default `emit`."""


def unknown_turn(search: str, turn: object) -> InputError:
    """The error for a turn that the named search has no rule for."""
    return InputError(f"{search} has no rule for the turn {turn!r}")


class Search:
    """One search of one game. `ply` counts the moves from the start down to a state."""

    def __init__(
        self,
        game: Game[Any, Any],
        depth: int | None = None,
        emit: Emit | None = None,
        table: Table | None = None,
    ) -> None:
        self.game = game
        self.depth = depth
        self.emit: Emit = ignore if emit is None else emit
        self.table = table
        self.nodes = 0

    def is_leaf(self, state: State, ply: int) -> bool:
        cut_off = self.depth is not None and ply >= self.depth
        return cut_off or self.game.turn(state) is END

    def leaf_value(self, state: State) -> Outcome:
        value = self.game.value(state)
        self.emit(("leaf", state, value))
        return Outcome(value)

    def children(self, state: State) -> Iterator[State]:
        """The children in order, made lazily so that a skipped move is never played."""
        for move in self.game.moves(state):
            yield self.game.play(state, move)

    def uses_table(self, ply: int) -> bool:
        """Whether an inner node is looked up and stored. The start is not: its move is wanted."""
        return self.table is not None and ply > 0

    def table_key(self, state: State, ply: int) -> TableKey:
        return state, None if self.depth is None else self.depth - ply

    def entry(self, state: State, ply: int) -> Range | None:
        """The bounds on the state's value that the table holds, if it holds any."""
        assert self.table is not None
        return self.table.entries.get(self.table_key(state, ply))

    def write_entry(self, state: State, ply: int, lower: Value, upper: Value) -> None:
        """Put bounds in the table. A full table is emptied to make room for a new key."""
        assert self.table is not None
        entries, table_key = self.table.entries, self.table_key(state, ply)
        if table_key not in entries and len(entries) >= self.table.capacity:
            entries.clear()
        entries[table_key] = lower, upper

    def recall(self, state: State, value: Value) -> Outcome:
        self.emit(("recall", state, value))
        return Outcome(value)

    def initial(self, turn: Kind) -> Value:
        """The starting value: of v at MAX and MIN, and of the sum at CHANCE."""
        return {MAX: -inf, MIN: inf, CHANCE: 0}[turn]

    def better(self, turn: Kind, later: Value, earlier: Value) -> bool:
        """The tie rule: a later number replaces an earlier one only if it is strictly better."""
        return bool(later > earlier if turn is MAX else later < earlier)

    def best(self, turn: Kind, numbers: Sequence[Value]) -> int:
        """The position of the first greatest number for MAX, or of the first least for MIN."""
        best = 0
        for j in range(1, len(numbers)):
            if self.better(turn, numbers[j], numbers[best]):
                best = j
        return best

    def expectation(self, weights: Sequence[Number], values: Sequence[Value]) -> Value:
        """The expected value Σ w·v. Tuples are averaged component by component."""
        if isinstance(values[0], tuple):
            return tuple(self.weighted_sum(weights, part) for part in zip(*values, strict=True))
        return self.weighted_sum(weights, values)

    def weighted_sum(self, weights: Sequence[Number], numbers: Sequence[Value]) -> Value:
        total = self.initial(CHANCE)
        for weight, number in zip(weights, numbers, strict=True):
            total = bounded(total + weight * number)
        return total

    def noisy_value(self, state: State, p: Number, values: Sequence[Value]) -> Outcome:
        weights = self.noisy_weights(p, values)
        self.emit(("weigh", state, weights))
        return Outcome(self.expectation(weights, values))

    def noisy_weights(self, p: Number, values: Sequence[Value]) -> tuple[Number, ...]:
        """A noisy node's weights: an equal share of 1 − p each, plus p for the least child."""
        weights = [Fraction(1 - p, len(values))] * len(values)
        weights[self.best(MIN, [key(value) for value in values])] += p
        return tuple(weights)
