"""Alpha-beta, with Star1 at chance nodes (SEMANTICS.md, section 4)."""

from fractions import Fraction
from math import inf
from typing import Any

from plycheck_reference.search import Outcome, Search, State, unknown_turn
from plycheck_spec.errors import InputError
from plycheck_spec.game import (
    CHANCE,
    MAX,
    MIN,
    Belief,
    Found,
    Game,
    Kind,
    Noisy,
    Number,
    Player,
    Value,
)
from plycheck_spec.limits import bounded
from plycheck_spec.rules import Pruning
from plycheck_spec.steps import Emit


class AlphaBeta(Search):
    """Alpha-beta search. α and β go down the tree as arguments, and only a value comes back."""

    def __init__(
        self,
        game: Game[Any, Any],
        pruning: Pruning,
        depth: int | None = None,
        emit: Emit | None = None,
    ) -> None:
        super().__init__(game, depth, emit)
        self.pruning = pruning

    def run(self) -> Found:
        value, move = self.value(self.game.start(), 0, -inf, inf)
        return Found(value, move, self.nodes)

    def value(self, state: State, ply: int, alpha: Value, beta: Value) -> Outcome:
        self.nodes += 1
        if self.is_leaf(state, ply):
            return self.leaf_value(state)
        self.emit(("open", state, alpha, beta))
        outcome = self.inner_value(state, ply, alpha, beta)
        self.emit(("leave", state, outcome.value, outcome.move))
        return outcome

    def inner_value(self, state: State, ply: int, alpha: Value, beta: Value) -> Outcome:
        match self.game.turn(state):
            case Kind.MAX:
                return self.max_value(state, ply, alpha, beta)
            case Kind.MIN:
                return self.min_value(state, ply, alpha, beta)
            case Kind.CHANCE:
                return self.exp_value(state, ply, alpha, beta)
            case Noisy(p):
                values = [self.value(c, ply + 1, -inf, inf).value for c in self.children(state)]
                return self.noisy_value(state, p, values)
            case Player() | Belief():
                raise InputError("alpha-beta cannot prune a game with player or belief nodes")
            case turn:
                raise unknown_turn("alpha-beta", turn)

    def max_value(self, state: State, ply: int, alpha: Value, beta: Value) -> Outcome:
        v = alpha if self.pruning.hard else self.initial(MAX)
        move = None
        for j, child in enumerate(self.children(state)):
            value = self.value(child, ply + 1, alpha, beta).value
            if self.better(MAX, value, v):  # value > v
                v, move = value, j
            if self.cuts(v, beta):  # v ≥ β
                return self.cut(state, j, v, alpha, beta, move)
            alpha = max(alpha, v)
            self.emit(("narrow", state, v, alpha, beta))
        return Outcome(v, move)

    def min_value(self, state: State, ply: int, alpha: Value, beta: Value) -> Outcome:
        v = beta if self.pruning.hard else self.initial(MIN)
        move = None
        for j, child in enumerate(self.children(state)):
            value = self.value(child, ply + 1, alpha, beta).value
            if self.better(MIN, value, v):  # value < v
                v, move = value, j
            if self.cuts(alpha, v):  # v ≤ α
                return self.cut(state, j, v, alpha, beta, move)
            beta = min(beta, v)
            self.emit(("narrow", state, v, alpha, beta))
        return Outcome(v, move)

    def cuts(self, x: Value, y: Value) -> bool:
        """The cut test: x ≥ y, or x > y when cuts are strict."""
        return bool(x > y if self.pruning.strict else x >= y)

    def cut(
        self, state: State, j: int, v: Value, alpha: Value, beta: Value, move: int | None
    ) -> Outcome:
        """Stop a MAX or MIN node after child j. It returns v, or under fail-hard the bound met."""
        self.emit(("narrow", state, v, alpha, beta))
        self.skip(state, j + 1)
        if self.pruning.hard:
            return Outcome(beta if self.game.turn(state) is MAX else alpha, move)
        return Outcome(v, move)

    def skip(self, state: State, first: int) -> None:
        """Report that the children from position `first` on are pruned, if there are any."""
        if first < len(self.game.moves(state)):
            self.emit(("cut", state, first))

    def exp_value(self, state: State, ply: int, alpha: Value, beta: Value) -> Outcome:
        """Star1. `total` is the weighted sum so far, and `rest` the weight of later children."""
        weights = self.game.weights(state)
        total, rest = self.initial(CHANCE), Fraction(1)
        for j, child in enumerate(self.children(state)):
            rest -= weights[j]
            child_alpha, child_beta = self.chance_window(alpha, beta, total, weights[j], rest)
            value = self.value(child, ply + 1, child_alpha, child_beta).value
            total = bounded(total + weights[j] * value)
            if (bound := self.chance_cut(state, alpha, beta, total, rest)) is not None:
                self.skip(state, j + 1)
                return Outcome(bound)
        return Outcome(total)

    def chance_window(
        self, alpha: Value, beta: Value, total: Value, weight: Number, rest: Number
    ) -> tuple[Value, Value]:
        """The next child's window: the values of it that could leave the sum between α and β."""
        if weight == 0 or (self.pruning.hard and self.pruning.strict):
            return -inf, inf
        floor, ceiling = self.bracket(total, rest)
        return (
            needed(alpha, ceiling, weight, otherwise=-inf),
            needed(beta, floor, weight, otherwise=inf),
        )

    def chance_cut(
        self, state: State, alpha: Value, beta: Value, total: Value, rest: Number
    ) -> Value | None:
        """A chance node's cut test: the bound that it returns if it stops, or None to go on."""
        floor, ceiling = self.bracket(total, rest)
        self.emit(("bracket", state, floor, ceiling))
        if self.cuts(alpha, ceiling):
            return alpha if self.pruning.hard else ceiling
        if self.cuts(floor, beta):
            return beta if self.pruning.hard else floor
        return None

    def bracket(self, total: Value, rest: Number) -> tuple[Value, Value]:
        """The floor and the ceiling of a sum that still lacks children of weight `rest`."""
        return reach(total, rest, self.pruning.low), reach(total, rest, self.pruning.high)


def reach(total: Value, rest: Number, bound: Value) -> Value:
    """The final sum if the later children, which weigh `rest`, are all worth `bound`."""
    if rest == 0:
        return total
    return bound if infinite(bound) else total + rest * bound


def needed(edge: Value, others: Value, weight: Number, otherwise: float) -> Value:
    """The value x for which others + weight·x = edge, or `otherwise` if a term is infinite."""
    if infinite(edge) or infinite(others):
        return otherwise
    return bounded((edge - others) / Fraction(weight))


def infinite(x: Value) -> bool:
    """Whether x is −∞ or +∞. Numbers are exact, so these are the only floats."""
    return isinstance(x, float)


def alphabeta(
    game: Game[Any, Any], pruning: Pruning, depth: int | None = None, emit: Emit | None = None
) -> Found:
    """Alpha-beta search: the value and move of `evaluate`, skipping what cannot change them."""
    return AlphaBeta(game, pruning, depth, emit).run()
