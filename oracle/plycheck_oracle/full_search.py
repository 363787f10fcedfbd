"""Minimax and its relatives, with every child searched (SEMANTICS.md, section 3)."""

from collections.abc import Sequence
from typing import Any

from plycheck_oracle.averages import combine
from plycheck_oracle.tables import key_of, store
from plycheck_spec.errors import InputError
from plycheck_spec.game import CHANCE, END, MAX, MEDIAN, MIN, Belief, Found, Game, Noisy, Player
from plycheck_spec.steps import Emit
from plycheck_spec.table import Table


def evaluate(  # noqa: C901 (one long loop, because a function call per node is slow)
    game: Game[Any, Any],
    depth: int | None = None,
    emit: Emit | None = None,
    table: Table | None = None,
) -> Found:
    """The value of the start, the first move that attains it, and the count of states searched."""
    turn_of, moves_of, play, value_of = game.turn, game.moves, game.play, game.value

    # These locals describe the inner node being searched; `stack` saves them for each ancestor.
    # They begin as a dummy parent of the start, so that the start needs no special case.
    state: Any = None
    turn: Any = None
    moves: Sequence[Any] = ()
    position = 0
    move: int | None = None
    held: Any = None  # the best value at MAX, MIN and Player; else a list of the children's values
    stack: Any = ()  # a chain of tuples, which is quicker than a list
    plies = 0  # the length of `stack`, which is also the depth of the next child
    limit = -1 if depth is None else depth

    child, chosen, nodes = game.start(), None, 1
    while True:
        # Descend through first children until `child` is a leaf, or is in the table.
        while plies != limit and (child_turn := turn_of(child)) is not END:
            if not (
                child_turn is MAX
                or child_turn is MIN
                or child_turn is CHANCE
                or child_turn is MEDIAN
                or isinstance(child_turn, (Player, Belief, Noisy))
            ):
                raise InputError(f"the search does not know the turn {child_turn!r}")
            if (
                table is not None
                and plies
                and (entry := table.entries.get(key_of(child, depth, plies)))
            ):
                value = entry[0]
                if emit is not None:
                    emit(("recall", child, value))
                break
            stack = (state, turn, moves, position, move, held, stack)
            plies += 1
            state, turn, position = child, child_turn, 0
            if emit is not None:
                emit(("enter", state))
            moves = moves_of(state)
            nodes += len(moves)
            child = play(state, moves[0])
        else:
            value = value_of(child)
            if emit is not None:
                emit(("leaf", child, value))

        # Back that value up, finishing nodes until one has a child left to search.
        while plies:
            if turn is MAX:
                if not position or (
                    value[0] > held[0] if isinstance(value, tuple) else value > held
                ):
                    held, move = value, position
            elif turn is MIN:
                if not position or (
                    value[0] < held[0] if isinstance(value, tuple) else value < held
                ):
                    held, move = value, position
            elif turn is not CHANCE and isinstance(turn, Player):
                if not position or value[turn.index] > held[turn.index]:
                    held, move = value, position
            elif position:
                held.append(value)
            else:
                held, move = [value], None
            if emit is not None and move is not None:
                emit(("update", state, held))

            position += 1
            if position < len(moves):
                break
            if move is None:  # a chance, median, noisy or belief node
                held, move = combine(game, state, turn, held, emit)
            value, chosen = held, move
            if emit is not None:
                emit(("leave", state, value, chosen))
            plies -= 1
            if table is not None and plies:
                store(table, key_of(state, depth, plies), value, value)
            state, turn, moves, position, move, held, stack = stack
        else:
            return Found(value, chosen, nodes)
        child = play(state, moves[position])
