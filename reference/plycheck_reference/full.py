"""Minimax, expectiminimax and their kin, which search every child (SEMANTICS.md, section 3)."""

from collections.abc import Iterator, Sequence
from typing import Any

from plycheck_reference.search import Outcome, Search, State, key, middle, unknown_turn
from plycheck_spec.game import MAX, MIN, Belief, Found, Game, Kind, Noisy, Number, Player, Value
from plycheck_spec.steps import Emit
from plycheck_spec.table import Table


class FullSearch(Search):
    """Depth-first search with no pruning."""

    def run(self) -> Found:
        value, move = self.value(self.game.start(), 0)
        return Found(value, move, self.nodes)

    def value(self, state: State, ply: int) -> Outcome:
        self.nodes += 1
        if self.is_leaf(state, ply):
            return self.leaf_value(state)
        if self.uses_table(ply) and (known := self.look_up(state, ply)) is not None:
            return self.recall(state, known)
        self.emit(("enter", state))
        outcome = self.inner_value(state, ply)
        self.emit(("leave", state, outcome.value, outcome.move))
        if self.uses_table(ply):
            self.store(state, ply, outcome.value)
        return outcome

    def inner_value(self, state: State, ply: int) -> Outcome:
        values = self.child_values(state, ply)
        match self.game.turn(state):
            case Kind.MAX:
                return self.max_value(state, values)
            case Kind.MIN:
                return self.min_value(state, values)
            case Kind.CHANCE:
                return self.exp_value(state, list(values))
            case Kind.MEDIAN:
                return self.median_value(list(values))
            case Player(index):
                return self.player_value(state, index, values)
            case Noisy(p):
                return self.noisy_value(state, p, list(values))
            case Belief(p):
                return self.belief_value(p, list(values))
            case turn:
                raise unknown_turn("full search", turn)

    def child_values(self, state: State, ply: int) -> Iterator[Value]:
        """The children's values, searched lazily so that each update follows its own child."""
        for child in self.children(state):
            yield self.value(child, ply + 1).value

    def max_value(self, state: State, values: Iterator[Value], index: int = 0) -> Outcome:
        v, move = self.initial(MAX), None
        for j, value in enumerate(values):
            if self.better(MAX, key(value, index), key(v, index)):
                v, move = value, j
            self.emit(("update", state, v))
        return Outcome(v, move)

    def min_value(self, state: State, values: Iterator[Value]) -> Outcome:
        v, move = self.initial(MIN), None
        for j, value in enumerate(values):
            if self.better(MIN, key(value), key(v)):
                v, move = value, j
            self.emit(("update", state, v))
        return Outcome(v, move)

    def exp_value(self, state: State, values: Sequence[Value]) -> Outcome:
        return Outcome(self.expectation(self.game.weights(state), values))

    def median_value(self, values: Sequence[Value]) -> Outcome:
        return Outcome(middle(sorted(values)))

    def player_value(self, state: State, index: int, values: Iterator[Value]) -> Outcome:
        """The value at a player's node: that of the child with the greatest component `index`."""
        return self.max_value(state, values, index)

    def belief_value(self, p: Number, values: Sequence[Value]) -> Outcome:
        """The pair (believed, actual) at a node that is believed to minimise with chance p."""
        believed, actual = zip(*values, strict=True)
        least, greatest = believed[self.best(MIN, believed)], believed[self.best(MAX, believed)]
        move = self.best(MAX, actual)
        return Outcome((self.weighted_sum([p, 1 - p], [least, greatest]), actual[move]), move)

    def look_up(self, state: State, ply: int) -> Value | None:
        """The state's value, if the table holds it."""
        entry = self.entry(state, ply)
        return None if entry is None else entry[0]

    def store(self, state: State, ply: int, v: Value) -> None:
        self.write_entry(state, ply, v, v)


def evaluate(
    game: Game[Any, Any],
    depth: int | None = None,
    emit: Emit | None = None,
    table: Table | None = None,
) -> Found:
    """The value of the start and the move chosen there, from a search of every child."""
    return FullSearch(game, depth, emit, table).run()
