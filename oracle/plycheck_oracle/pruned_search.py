"""Alpha-beta search, with Star1 pruning at chance nodes (SEMANTICS.md, section 4)."""

from collections.abc import Sequence
from math import inf
from typing import Any

from plycheck_oracle.averages import combine
from plycheck_oracle.star1 import Star1
from plycheck_spec.errors import InputError
from plycheck_spec.game import CHANCE, END, MAX, MIN, Found, Game, Noisy, Value
from plycheck_spec.rules import Pruning
from plycheck_spec.steps import Emit


def alphabeta(  # noqa: C901 (one long loop, because a function call per node is slow)
    game: Game[Any, Any], pruning: Pruning, depth: int | None = None, emit: Emit | None = None
) -> Found:
    """The start's value and move, as in a full search, and the count of states searched."""
    turn_of, moves_of, play, value_of = game.turn, game.moves, game.play, game.value
    strict, hard = pruning.strict, pruning.hard

    # These locals describe the inner node being searched; `stack` saves them for each ancestor.
    # They begin as a dummy parent of the start, so that the start needs no special case.
    state: Any = None
    turn: Any = None
    moves: Sequence[Any] = ()
    position = 0
    move: int | None = None
    held: Any = None  # the best value at MAX and MIN; a Star1 at CHANCE; a list of values at Noisy
    alpha: Value = -inf
    beta: Value = inf
    stack: list[tuple[Any, ...]] = []

    child, nodes = game.start(), 1
    while True:
        # Descend through first children until `child` is a leaf. Only inner nodes are given a
        # window, because a leaf's value does not depend on one.
        while len(stack) != depth and (child_turn := turn_of(child)) is not END:
            stack.append((state, turn, moves, position, move, held, alpha, beta))
            if turn is not MAX and turn is not MIN:
                alpha, beta = held.window(alpha, beta) if turn is CHANCE else (-inf, inf)
            state, turn = child, child_turn
            position, move = 0, None
            if turn is MAX:
                held = alpha if hard else -inf
            elif turn is MIN:
                held = beta if hard else inf
            elif turn is CHANCE:
                held = Star1(game.weights(state), pruning)
            elif isinstance(turn, Noisy):
                held = []
            else:
                raise InputError("alpha-beta can prune only max, min, chance and noisy nodes")
            if emit is not None:
                emit(("open", state, alpha, beta))
            moves = moves_of(state)
            child = play(state, moves[0])
            nodes += 1
        value, chosen = value_of(child), None
        if emit is not None:
            emit(("leaf", child, value))

        # Back the leaf's value up, finishing nodes until one has a child left to search. Each
        # branch sets `stops`, and sets `value` to what the node returns if this child is its last.
        while stack:
            if turn is MAX:
                if value > held:
                    held, move = value, position
                stops = held > beta if strict else held >= beta
                if not stops and held > alpha:
                    alpha = held
                if emit is not None:
                    emit(("narrow", state, held, alpha, beta))
                value = beta if stops and hard else held
            elif turn is MIN:
                if value < held:
                    held, move = value, position
                stops = alpha > held if strict else alpha >= held
                if not stops and held < beta:
                    beta = held
                if emit is not None:
                    emit(("narrow", state, held, alpha, beta))
                value = alpha if stops and hard else held
            elif turn is CHANCE:
                floor, ceiling = held.add(value)
                if emit is not None:
                    emit(("bracket", state, floor, ceiling))
                if stops := alpha > ceiling if strict else alpha >= ceiling:
                    value = alpha if hard else ceiling
                else:
                    stops = floor > beta if strict else floor >= beta
                    # After the last child the floor is the whole sum, as nothing is left to add.
                    value = beta if stops and hard else floor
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
            if emit is not None:
                emit(("leave", state, value, chosen))
            state, turn, moves, position, move, held, alpha, beta = stack.pop()
        else:
            return Found(value, chosen, nodes)
        child = play(state, moves[position])
        nodes += 1
