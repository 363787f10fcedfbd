"""Tic-tac-toe. Columns are a to c and rows 1 to 3, from the top left; X moves first.

A state is one int: X's cells in bits 0 to 8, and O's in bits 9 to 17. A move is the bit that it
sets. There are only 5,478 states, so each rule is worked out once per state and then looked up.
"""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import TypeVar

from plycheck.formats.words import Memo
from plycheck.games import boards
from plycheck.games.rules import Rules
from plycheck_spec.game import END, MAX, MIN, Kind, Number

T = TypeVar("T")

CELLS = 9
FULL = 2**CELLS - 1
RUNS = boards.lines(3, 3, 3)
LINES = [boards.bits(run) for run in RUNS]


def _tabled(rule: Callable[[int], T]) -> Callable[[int], T]:
    """Cache a rule. A lookup costs little more than half of one through `functools.cache`."""
    return Memo(rule).__getitem__


def _sides(state: int) -> tuple[int, int]:
    return state & FULL, state >> CELLS


@_tabled
def _has_line(cells: int) -> bool:
    return any(line & cells == line for line in LINES)


@_tabled
def _winner(state: int) -> int:
    x, o = _sides(state)
    return _has_line(x) - _has_line(o)


@_tabled
def _turn(state: int) -> Kind:
    if _winner(state) or state.bit_count() == CELLS:
        return END
    return MIN if state.bit_count() % 2 else MAX


@_tabled
def _moves(state: int) -> tuple[int, ...]:
    x, o = _sides(state)
    offset = CELLS if _turn(state) is MIN else 0
    return tuple(1 << offset + cell for cell in range(CELLS) if not (x | o) >> cell & 1)


class TicTacToe(Rules[int, int]):
    """The rules of tic-tac-toe."""

    name = "tic-tac-toe"
    first = 0
    sides = ("X", "O")
    evaluations = ("zero", "lines")
    small = True

    turn = staticmethod(_turn)
    moves = staticmethod(_moves)
    play = staticmethod(operator.or_)
    value = result = staticmethod(_winner)

    def lines(self, state: int, /) -> Number:
        """The lines still open to X less those open to O, in tenths, so that a win is more."""
        if _turn(state) is END:
            return _winner(state)
        x, o = _sides(state)
        return Fraction(sum(bool(line & x) - bool(line & o) for line in LINES), 10)

    def least_win(self) -> int:
        return 1

    def move_name(self, move: int, /) -> str:
        row, column = divmod((move.bit_length() - 1) % CELLS, 3)
        return f"{'abc'[column]}{row + 1}"

    def show(self, state: int, /) -> str:
        rows = enumerate(self.write(state).split("/"), 1)
        return "\n".join(["  a b c", *(f"{number} {' '.join(row)}" for number, row in rows)])

    def write(self, state: int, /) -> str:
        return "/".join(boards.write_board(*_sides(state), 3, 3))

    def parse(self, text: str, /) -> int:
        if not boards.is_board(text):
            return super().parse(text)
        x, o = boards.read_board(text, 3, 3, RUNS)
        return x | o << CELLS
