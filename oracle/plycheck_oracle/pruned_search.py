"""Alpha-beta search, with Star1 pruning at chance nodes (SEMANTICS.md, section 4)."""

from collections.abc import Sequence
from math import inf
from typing import Any, TypeAlias

from plycheck_oracle.averages import combine
from plycheck_oracle.median import Median
from plycheck_oracle.star1 import RangedStar1, Star1
from plycheck_oracle.tables import key_of, settle, tighten
from plycheck_spec.errors import InputError
from plycheck_spec.game import CHANCE, END, MAX, MEDIAN, MIN, Found, Game, Noisy, Turn, Value
from plycheck_spec.rules import Pruning
from plycheck_spec.steps import Emit
from plycheck_spec.table import Table

Pair: TypeAlias = tuple[Value, Value]
Known: TypeAlias = Sequence[Pair | None] | None  # the ranges of one node's children


def alphabeta(  # noqa: C901 (one long loop, because a function call per node is slow)
    game: Game[Any, Any],
    pruning: Pruning,
    depth: int | None = None,
    emit: Emit | None = None,
    table: Table | None = None,
) -> Found:
    """The start's value and move, as in a full search, and the count of states searched."""
    turn_of, moves_of, play, value_of = game.turn, game.moves, game.play, game.value
    strict, hard, ranges, minus_inf = pruning.strict, pruning.hard, pruning.ranges, -inf
    if hard and table is not None:
        raise InputError("a transposition table needs fail-soft alpha-beta, not fail-hard")

    # These locals describe the inner node being searched; `stack` saves them for each ancestor.
    # They begin as a dummy parent of the start, so that the start needs no special case.
    state: Any = None
    turn: Any = None
    moves: Sequence[Any] = ()
    position = 0
    move: int | None = None
    held: Any = None  # the best value at MAX and MIN; else what `_begin` gives
    alpha: Value = -inf
    beta: Value = inf
    known: Known = None
    stack: Any = ()  # a chain of tuples, which is quicker than a list
    plies = 0  # the length of `stack`, which is also the depth of the next child
    limit = -1 if depth is None else depth

    chosen, nodes = None, 1  # A node's children are counted when it is left.
    while True:
        # Descend until a child has a value: it is skipped, is a leaf, or is in the table.
        while True:
            if known is not None and (pair := known[position]) is not None:
                value = _skip(pair, turn, held, alpha, beta, strict)
                if value is not None:
                    nodes -= 1
                    if emit is not None:
                        emit(("skip", state, position, value))
                    break
            child = play(state, moves[position]) if plies else game.start()
            if plies == limit or (child_turn := turn_of(child)) is END:
                value = value_of(child)
                if emit is not None:
                    emit(("leaf", child, value))
                break
            if (
                table is not None
                and plies
                and (entry := table.entries.get(key_of(child, depth, plies)))
            ):
                value = settle(entry, *_window(turn, held, alpha, beta), strict)
                if value is not None:
                    if emit is not None:
                        emit(("recall", child, value))
                    break

            stack = (state, turn, moves, position, move, held, alpha, beta, known, stack)
            plies += 1
            if turn is not MAX and turn is not MIN:
                alpha, beta = _window(turn, held, alpha, beta)
            state, turn = child, child_turn
            position, move = 0, None
            if ranges is not None:
                known = ranges(state)
            if turn is MAX:
                held = alpha if hard else minus_inf
            elif turn is MIN:
                held = beta if hard else inf
            else:
                held = _begin(game, state, turn, pruning, known)
            if emit is not None:
                emit(("open", state, alpha, beta))
            moves = moves_of(state)

        # Back that value up, finishing nodes until one has a child left to search. Each
        # branch sets `stops`, and sets `value` to what the node returns if this child is its last.
        while plies:
            if turn is MAX:
                if value > held:
                    held, move = value, position
                value = held
                if stops := held > beta if strict else held >= beta:
                    value = beta if hard else held
                elif held > alpha:
                    alpha = held
                if emit is not None:
                    emit(("narrow", state, held, alpha, beta))
            elif turn is MIN:
                if value < held:
                    held, move = value, position
                value = held
                if stops := alpha > held if strict else alpha >= held:
                    value = alpha if hard else held
                elif held < beta:
                    beta = held
                if emit is not None:
                    emit(("narrow", state, held, alpha, beta))
            elif turn is CHANCE or turn is MEDIAN:
                floor, ceiling = held.add(value)
                if emit is not None:
                    emit(("bracket", state, floor, ceiling))
                if stops := alpha > ceiling if strict else alpha >= ceiling:
                    value = alpha if hard else ceiling
                elif stops := floor > beta if strict else floor >= beta:
                    value = beta if hard else floor
                else:
                    # After the last child the floor is the node's value. A median may settle early.
                    value, stops = floor, turn is MEDIAN and floor >= ceiling
            else:
                held.append(value)
                stops = False
                if len(held) == len(moves):
                    value, move = combine(game, state, turn, held, emit)

            position += 1
            if position < len(moves):
                if not stops:
                    break
                if emit is not None:
                    emit(("cut", state, position))
            chosen = move
            nodes += position
            if emit is not None:
                emit(("leave", state, value, chosen))
            child = state
            state, turn, moves, position, move, held, alpha, beta, known, stack = stack
            plies -= 1
            if table is not None and plies:
                tighten(
                    table, key_of(child, depth, plies), value, *_window(turn, held, alpha, beta)
                )
        else:
            return Found(value, chosen, nodes)


def _begin(
    game: Game[Any, Any], state: Any, turn: Turn, pruning: Pruning, known: Known
) -> Star1 | Median | list[Value]:
    """What a chance, median or noisy node holds while its children are searched."""
    if turn is CHANCE:
        if known is None:
            return Star1(game.weights(state), pruning)
        return RangedStar1(game.weights(state), pruning, _ends(known, pruning))
    if turn is MEDIAN:
        return Median(_ends(known or [None] * len(game.moves(state)), pruning))
    if isinstance(turn, Noisy):
        return []
    raise InputError("alpha-beta can prune only max, min, chance, median and noisy nodes")


def _ends(pairs: Sequence[Pair | None], pruning: Pruning) -> list[Pair]:
    """By child, the least and the most that it can be worth until it is searched."""
    low, high = pruning.low, pruning.high
    return [(max(pair[0], low), min(pair[1], high)) if pair else (low, high) for pair in pairs]


def _window(turn: Turn, held: Any, alpha: Value, beta: Value) -> Pair:
    """The window of a node's next child, when the node's own is (alpha, beta)."""
    if turn is MAX or turn is MIN or turn is MEDIAN:
        return alpha, beta
    return held.window(alpha, beta) if turn is CHANCE else (-inf, inf)


def _skip(
    pair: Pair, turn: Turn, held: Any, alpha: Value, beta: Value, strict: bool
) -> Value | None:
    """What a node's next child counts as, given its range, or None if it must be searched."""
    if turn is CHANCE and not held.weights[held.position]:
        return 0
    alpha, beta = _window(turn, held, alpha, beta)
    low, high = pair
    if alpha > high if strict else alpha >= high:
        return high
    if low > beta if strict else low >= beta:
        return low
    return low if low >= high else None
