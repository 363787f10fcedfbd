"""Alpha-beta, with Star1 at chance nodes (SEMANTICS.md, section 4)."""

from bisect import bisect_left, insort
from collections.abc import Sequence
from fractions import Fraction
from math import inf
from typing import Any, NamedTuple

from plycheck_reference.search import Outcome, Range, Search, State, middle, unknown_turn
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
from plycheck_spec.table import Table


class Arc(NamedTuple):
    """The way to a child: its position, its move, and its range if that is known in advance."""

    position: int
    move: Any
    known: Range | None


class AlphaBeta(Search):
    """Alpha-beta search. α and β go down the tree as arguments, and only a value comes back."""

    def __init__(
        self,
        game: Game[Any, Any],
        pruning: Pruning,
        depth: int | None = None,
        emit: Emit | None = None,
        table: Table | None = None,
    ) -> None:
        if table is not None and pruning.hard:
            raise InputError("alpha-beta cannot use a transposition table under fail-hard")
        super().__init__(game, depth, emit, table)
        self.pruning = pruning

    def run(self) -> Found:
        value, move = self.value(self.game.start(), 0, -inf, inf)
        return Found(value, move, self.nodes)

    def value(self, state: State, ply: int, alpha: Value, beta: Value) -> Outcome:
        self.nodes += 1
        if self.is_leaf(state, ply):
            return self.leaf_value(state)
        if self.uses_table(ply) and (known := self.look_up(state, ply, alpha, beta)) is not None:
            return self.recall(state, known)
        self.emit(("open", state, alpha, beta))
        outcome = self.inner_value(state, ply, alpha, beta)
        self.emit(("leave", state, outcome.value, outcome.move))
        if self.uses_table(ply):
            self.store(state, ply, outcome.value, alpha, beta)
        return outcome

    def inner_value(self, state: State, ply: int, alpha: Value, beta: Value) -> Outcome:
        match self.game.turn(state):
            case Kind.MAX:
                return self.max_value(state, ply, alpha, beta)
            case Kind.MIN:
                return self.min_value(state, ply, alpha, beta)
            case Kind.CHANCE:
                return self.exp_value(state, ply, alpha, beta)
            case Kind.MEDIAN:
                return self.median_value(state, ply, alpha, beta)
            case Noisy(p):
                values = [self.child_value(state, arc, ply, -inf, inf) for arc in self.arcs(state)]
                return self.noisy_value(state, p, values)
            case Player() | Belief():
                raise InputError("alpha-beta cannot prune a game with player or belief nodes")
            case turn:
                raise unknown_turn("alpha-beta", turn)

    def max_value(self, state: State, ply: int, alpha: Value, beta: Value) -> Outcome:
        v = alpha if self.pruning.hard else self.initial(MAX)
        move = None
        for j, arc in enumerate(self.arcs(state)):
            value = self.child_value(state, arc, ply, alpha, beta)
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
        for j, arc in enumerate(self.arcs(state)):
            value = self.child_value(state, arc, ply, alpha, beta)
            if self.better(MIN, value, v):  # value < v
                v, move = value, j
            if self.cuts(alpha, v):  # v ≤ α
                return self.cut(state, j, v, alpha, beta, move)
            beta = min(beta, v)
            self.emit(("narrow", state, v, alpha, beta))
        return Outcome(v, move)

    def arcs(self, state: State) -> list[Arc]:
        moves = self.game.moves(state)
        ranges = None if self.pruning.ranges is None else self.pruning.ranges(state)
        return [Arc(j, move, ranges[j] if ranges else None) for j, move in enumerate(moves)]

    def child_value(self, state: State, arc: Arc, ply: int, alpha: Value, beta: Value) -> Value:
        """Skip a child of `state` if its range settles it, or else search it with (α, β)."""
        if arc.known is not None and (value := self.settled(arc.known, alpha, beta)) is not None:
            return self.skip_child(state, arc, value)
        return self.value(self.game.play(state, arc.move), ply + 1, alpha, beta).value

    def settled(self, known: Range, alpha: Value, beta: Value) -> Value | None:
        """What a child in this range counts as, or None if it has to be searched."""
        lo, hi = known
        if self.cuts(alpha, hi):
            return hi
        return lo if self.cuts(lo, beta) or lo >= hi else None

    def skip_child(self, state: State, arc: Arc, value: Value) -> Value:
        self.emit(("skip", state, arc.position, value))
        return value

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
        arcs, weights = self.arcs(state), self.game.weights(state)
        total, rest = self.initial(CHANCE), Fraction(1)
        for arc, weight, later in zip(arcs, weights, self.later_sums(arcs, weights), strict=True):
            rest -= weight
            if weight == 0 and arc.known is not None:
                value = self.skip_child(state, arc, 0)
            else:
                window = self.chance_window(alpha, beta, total, weight, rest, later)
                value = self.child_value(state, arc, ply, *window)
            total = bounded(total + weight * value)
            if later is None:
                bound = self.chance_cut(state, alpha, beta, total, rest)
            else:
                bound = self.bracket_cut(state, alpha, beta, *self.bracket(total, rest, later))
            if bound is not None:
                self.skip(state, arc.position + 1)
                return Outcome(bound)
        return Outcome(total)

    def chance_window(
        self,
        alpha: Value,
        beta: Value,
        total: Value,
        weight: Number,
        rest: Number,
        later: Range | None = None,
    ) -> tuple[Value, Value]:
        """The next child's window: the values of it that could leave the sum between α and β."""
        if weight == 0 or (self.pruning.hard and self.pruning.strict):
            return -inf, inf
        floor, ceiling = self.bracket(total, rest, later)
        return (
            needed(alpha, ceiling, weight, otherwise=-inf),
            needed(beta, floor, weight, otherwise=inf),
        )

    def chance_cut(
        self, state: State, alpha: Value, beta: Value, total: Value, rest: Number
    ) -> Value | None:
        """A chance node's cut test when only the bounds on the leaves are known."""
        return self.bracket_cut(state, alpha, beta, *self.bracket(total, rest))

    def bracket_cut(
        self, state: State, alpha: Value, beta: Value, floor: Value, ceiling: Value
    ) -> Value | None:
        """The bound that a chance or median node returns if it stops, or None to go on."""
        self.emit(("bracket", state, floor, ceiling))
        if self.cuts(alpha, ceiling):
            return alpha if self.pruning.hard else ceiling
        if self.cuts(floor, beta):
            return beta if self.pruning.hard else floor
        return None

    def bracket(self, total: Value, rest: Number, later: Range | None = None) -> Range:
        """The floor and the ceiling of a sum that still lacks children of weight `rest`.

        `later` is the least and the most that they add, where ranges are known in advance.
        """
        if later is None:
            return reach(total, rest, self.pruning.low), reach(total, rest, self.pruning.high)
        return reach(total, 1, later[0]), reach(total, 1, later[1])

    def later_sums(self, arcs: Sequence[Arc], weights: Sequence[Number]) -> Sequence[Range | None]:
        """By child, the least and the most that the later ones add; None if none has a range."""
        if all(arc.known is None for arc in arcs):
            return [None] * len(arcs)
        sums: list[Range] = [(0, 0)]
        for j in reversed(range(1, len(arcs))):
            (least, most), (lo, hi) = sums[-1], self.stand_in(arcs[j])
            sums.append(
                (bounded(reach(least, weights[j], lo)), bounded(reach(most, weights[j], hi)))
            )
        return sums[::-1]

    def stand_in(self, arc: Arc) -> Range:
        """The least and the most that a child can be worth, before it is searched."""
        if arc.known is None:
            return self.pruning.low, self.pruning.high
        lo, hi = arc.known
        return max(lo, self.pruning.low), min(hi, self.pruning.high)

    def median_value(self, state: State, ply: int, alpha: Value, beta: Value) -> Outcome:
        """`lows` and `highs` hold the values so far and each later child's stand-in, sorted."""
        arcs = self.arcs(state)
        stand_ins = [self.stand_in(arc) for arc in arcs]
        lows, highs = sorted(lo for lo, _ in stand_ins), sorted(hi for _, hi in stand_ins)
        j, result = 0, None
        while result is None:  # the last child settles the median, if no earlier one does
            value = self.child_value(state, arcs[j], ply, alpha, beta)
            lo, hi = stand_ins[j]
            exchange(lows, lo, value)
            exchange(highs, hi, value)
            floor, ceiling = middle(lows), middle(highs)
            result = self.bracket_cut(state, alpha, beta, floor, ceiling)
            if result is None and floor >= ceiling:
                result = floor
            j += 1
        self.skip(state, j)
        return Outcome(result)

    def look_up(self, state: State, ply: int, alpha: Value, beta: Value) -> Value | None:
        """What the table lets the state return for this window, or None if it must be searched."""
        lower, upper = self.entry(state, ply) or (-inf, inf)
        if self.cuts(lower, beta):
            return lower
        if self.cuts(alpha, upper):
            return upper
        return lower if lower >= upper else None

    def store(self, state: State, ply: int, v: Value, alpha: Value, beta: Value) -> None:
        """Record what v proves. α and β are those with which the state was entered."""
        lower, upper = self.entry(state, ply) or (-inf, inf)
        if v > alpha:
            lower = max(lower, v)
        if v < beta:
            upper = min(upper, v)
        self.write_entry(state, ply, lower, upper)


def exchange(ordered: list[Value], old: Value, new: Value) -> None:
    """Put `new` in place of `old` in a sorted list, and keep the list sorted."""
    del ordered[bisect_left(ordered, old)]
    insort(ordered, new)


def reach(total: Value, weight: Number, bound: Value) -> Value:
    """The sum once children of this weight are added, if they are all worth `bound`."""
    if weight == 0 or infinite(total):
        return total
    return bound if infinite(bound) else total + weight * bound


def needed(edge: Value, others: Value, weight: Number, otherwise: float) -> Value:
    """The value x for which others + weight·x = edge, or `otherwise` if a term is infinite."""
    if infinite(edge) or infinite(others):
        return otherwise
    return bounded((edge - others) / Fraction(weight))


def infinite(x: Value) -> bool:
    """Whether x is −∞ or +∞. Numbers are exact, so these are the only floats."""
    return isinstance(x, float)


def alphabeta(
    game: Game[Any, Any],
    pruning: Pruning,
    depth: int | None = None,
    emit: Emit | None = None,
    table: Table | None = None,
) -> Found:
    """Alpha-beta search: the value and move of `evaluate`, skipping what cannot change them."""
    return AlphaBeta(game, pruning, depth, emit, table).run()
