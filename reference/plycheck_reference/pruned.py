"""Alpha-beta, with Star1 at chance nodes (SEMANTICS.md, section 4)."""

from dataclasses import dataclass
from fractions import Fraction
from math import inf
from typing import Any

from plycheck_reference.search import Outcome, Search, State
from plycheck_spec.errors import InputError
from plycheck_spec.game import CHANCE, MAX, MIN, Found, Game, Kind, Noisy, Number, Value
from plycheck_spec.limits import bounded
from plycheck_spec.rules import Pruning
from plycheck_spec.steps import Emit


@dataclass
class Window:
    """Each node has a window of its own, which it narrows as it goes."""

    alpha: Value = -inf
    beta: Value = inf


def infinite(x: Value) -> bool:
    """Numbers are exact, so the only floats are −∞ and +∞."""
    return isinstance(x, float)


def reach(total: Value, rest: Number, bound: Value) -> Value:
    """Where a sum ends if the children still to come, which weigh `rest`, are all at `bound`."""
    if rest == 0:
        return total
    return bound if infinite(bound) else total + rest * bound


def needed(edge: Value, others: Value, weight: Number, otherwise: float) -> Value:
    """The value at which a child of this weight, added to the others, just meets the edge."""
    if infinite(edge) or infinite(others):
        return otherwise
    return bounded((edge - others) / Fraction(weight))


class AlphaBeta(Search):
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
        value, move = self.value(self.game.start(), 0, Window())
        return Found(value, move, self.nodes)

    def value(self, state: State, ply: int, window: Window) -> Outcome:
        self.nodes += 1
        if self.is_leaf(state, ply):
            return self.leaf_value(state)
        self.emit(("open", state, window.alpha, window.beta))
        outcome = self.inner_value(state, ply, window)
        self.emit(("leave", state, outcome.value, outcome.move))
        return outcome

    def inner_value(self, state: State, ply: int, window: Window) -> Outcome:
        match self.game.turn(state):
            case Kind.MAX:
                return self.max_value(state, ply, window)
            case Kind.MIN:
                return self.min_value(state, ply, window)
            case Kind.CHANCE:
                return self.exp_value(state, ply, window)
            case Noisy(p):
                values = [self.value(c, ply + 1, Window()).value for c in self.children(state)]
                return self.noisy_value(state, p, values)
            case _:
                raise InputError("alpha-beta cannot prune a game with player or belief nodes")

    def max_value(self, state: State, ply: int, window: Window) -> Outcome:
        v, move = self.soft_or_hard(self.initial(MAX), window.alpha), None
        for j, child in enumerate(self.children(state)):
            value = self.value(child, ply + 1, self.child_window(child, ply + 1, window)).value
            if self.better(MAX, value, v):
                v, move = value, j
            if self.stops_or_narrows(state, MAX, v, window):
                self.skip(state, j + 1)
                return Outcome(self.soft_or_hard(v, window.beta), move)
        return Outcome(v, move)

    def min_value(self, state: State, ply: int, window: Window) -> Outcome:
        v, move = self.soft_or_hard(self.initial(MIN), window.beta), None
        for j, child in enumerate(self.children(state)):
            value = self.value(child, ply + 1, self.child_window(child, ply + 1, window)).value
            if self.better(MIN, value, v):
                v, move = value, j
            if self.stops_or_narrows(state, MIN, v, window):
                self.skip(state, j + 1)
                return Outcome(self.soft_or_hard(v, window.alpha), move)
        return Outcome(v, move)

    def child_window(self, child: State, ply: int, window: Window) -> Window:
        """Any child, at any ply, gets a copy: what it narrows must not come back up."""
        return Window(window.alpha, window.beta)

    def stops_or_narrows(self, state: State, turn: Kind, v: Value, window: Window) -> bool:
        """Whether the node stops at v. If it goes on, v narrows its window."""
        stops = self.stops(turn, v, window)
        if not stops:
            self.narrow(turn, v, window)
        self.emit(("narrow", state, v, window.alpha, window.beta))
        return stops

    def stops(self, turn: Kind, v: Value, window: Window) -> bool:
        """The cut test: v ≽ β for MAX, and α ≽ v for MIN."""
        return self.cuts(v, window.beta) if turn is MAX else self.cuts(window.alpha, v)

    def cuts(self, x: Value, y: Value) -> bool:
        """x ≽ y."""
        return bool(x > y if self.pruning.strict else x >= y)

    def narrow(self, turn: Kind, v: Value, window: Window) -> None:
        if turn is MAX:
            window.alpha = max(window.alpha, v)
        else:
            window.beta = min(window.beta, v)

    def soft_or_hard(self, v: Value, edge: Value) -> Value:
        """Where fail-soft takes v, fail-hard takes the window's edge."""
        return edge if self.pruning.hard else v

    def skip(self, state: State, first: int) -> None:
        if first < len(self.game.moves(state)):
            self.emit(("cut", state, first))

    def exp_value(self, state: State, ply: int, window: Window) -> Outcome:
        weights = self.game.weights(state)
        total, rest = self.initial(CHANCE), Fraction(1)
        for j, child in enumerate(self.children(state)):
            rest -= weights[j]
            inner = self.chance_window(window, total, weights[j], rest)
            total = bounded(total + weights[j] * self.value(child, ply + 1, inner).value)
            if (bound := self.chance_cut(state, window, total, rest)) is not None:
                self.skip(state, j + 1)
                return Outcome(bound)
        return Outcome(total)

    def bracket(self, total: Value, rest: Number) -> tuple[Value, Value]:
        """The floor and the ceiling of a sum that still lacks children of weight `rest`."""
        return reach(total, rest, self.pruning.low), reach(total, rest, self.pruning.high)

    def chance_window(self, window: Window, total: Value, weight: Number, rest: Number) -> Window:
        """The values of the next child that could leave the sum inside the node's own window."""
        if weight == 0 or (self.pruning.hard and self.pruning.strict):
            return Window()
        floor, ceiling = self.bracket(total, rest)
        alpha = needed(window.alpha, ceiling, weight, otherwise=-inf)
        beta = needed(window.beta, floor, weight, otherwise=inf)
        return Window(alpha, beta)

    def chance_cut(self, state: State, window: Window, total: Value, rest: Number) -> Value | None:
        """What the node returns if the sum can no longer end inside its window; else None."""
        floor, ceiling = self.bracket(total, rest)
        self.emit(("bracket", state, floor, ceiling))
        if self.cuts(window.alpha, ceiling):
            return self.soft_or_hard(ceiling, window.alpha)
        if self.cuts(floor, window.beta):
            return self.soft_or_hard(floor, window.beta)
        return None


def alphabeta(
    game: Game[Any, Any], pruning: Pruning, depth: int | None = None, emit: Emit | None = None
) -> Found:
    """The value and the move of `evaluate`, without the children that cannot change them."""
    return AlphaBeta(game, pruning, depth, emit).run()
