"""What full search and alpha-beta share: leaves, ties and sums (SEMANTICS.md, sections 1 to 3)."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import inf
from typing import Any, NamedTuple, TypeAlias

from plycheck_spec.errors import InputError
from plycheck_spec.game import CHANCE, END, MAX, MIN, Game, Kind, Number, Value
from plycheck_spec.limits import bounded
from plycheck_spec.steps import Emit, Step

State: TypeAlias = Any


class Outcome(NamedTuple):
    """What a node is worth, and the position of the child chosen there, if one is."""

    value: Value
    move: int | None = None


def key(value: Value, index: int = 0) -> Value:
    """The number by which a value is ordered."""
    return value[index] if isinstance(value, tuple) else value


def ignore(step: Step) -> None:
    """Discard a step. This is the default `emit`."""


def unknown_turn(search: str, turn: object) -> InputError:
    """The error for a turn that the named search has no rule for."""
    return InputError(f"{search} has no rule for the turn {turn!r}")


class Search:
    """One search of one game. `ply` counts the moves from the start down to a state."""

    def __init__(
        self, game: Game[Any, Any], depth: int | None = None, emit: Emit | None = None
    ) -> None:
        self.game = game
        self.depth = depth
        self.emit: Emit = ignore if emit is None else emit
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
