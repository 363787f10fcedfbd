"""Connect Four on seven columns, numbered from the left; X moves first.

Each player's discs are one int. Its low 42 bits are the cells, in reading order. Above them is a
three-bit counter for each of the 69 lines of four, so one addition drops a disc and counts it in
every line through its cell, and one mask finds a win or counts a feature.
"""

import re
from operator import itemgetter
from typing import TypeAlias

from plycheck.games import boards
from plycheck.games.rules import Rules
from plycheck_spec.errors import InputError
from plycheck_spec.game import END, MAX, MIN, Kind

WIDTH, HEIGHT = 7, 6
CELLS = WIDTH * HEIGHT
BOARD = 2**CELLS - 1
RUNS = boards.lines(WIDTH, HEIGHT, 4)
COUNTERS = [1 << CELLS + 3 * line for line in range(len(RUNS))]
ONES = sum(COUNTERS)
FOURS = ONES << 2
DISCS = [
    (1 << cell) + sum(one for one, run in zip(COUNTERS, RUNS, strict=True) if cell in run)
    for cell in range(CELLS)
]
COLUMNS = [boards.bits(range(column, CELLS, WIDTH)) for column in range(WIDTH)]
CENTRE = COLUMNS[WIDTH // 2]
# By column, and by the cells taken in it: the cell where the next disc lands.
LANDINGS = [
    {boards.bits(range(cell + WIDTH, CELLS, WIDTH)): cell for cell in range(column, CELLS, WIDTH)}
    for column in range(WIDTH)
]

# The features' weights. They sum to at most 6·3 + 69·5 = 363, so a win outranks any evaluation.
CENTRE_DISC, OPEN_TWO, OPEN_THREE = 3, 2, 5
WIN = 1000

# Whose turn it is, the open columns, the cells taken, X's discs and O's.
State: TypeAlias = tuple[Kind, tuple[int, ...], int, int, int]


def _features(own: int, other: int) -> int:
    open_lines = ONES & ~(other | other >> 1)
    two_or_three = own >> 1 & open_lines
    threes = (two_or_three & own).bit_count()
    twos = two_or_three.bit_count() - threes
    return CENTRE_DISC * (own & CENTRE).bit_count() + OPEN_TWO * twos + OPEN_THREE * threes


class ConnectFour(Rules[State, int]):
    """The rules of Connect Four. A move is a column, counted from 0."""

    name = "connect-four"
    first = (MAX, tuple(range(WIDTH)), 0, 0, 0)
    sides = ("X", "O")
    evaluations = ("features", "zero")
    evaluation = "features"

    turn = staticmethod(itemgetter(0))
    moves = staticmethod(itemgetter(1))

    def play(self, state: State, column: int, /) -> State:
        turn, columns, taken, x, o = state
        cell = LANDINGS[column][taken & COLUMNS[column]]
        taken |= 1 << cell
        if cell < WIDTH:
            columns = tuple([other for other in columns if other != column])
        if turn is MAX:
            x += DISCS[cell]
            return END if x & FOURS else MIN, columns, taken, x, o
        o += DISCS[cell]
        return END if o & FOURS or not columns else MAX, columns, taken, x, o

    def result(self, state: State, /) -> int:
        return 1 if state[3] & FOURS else -1 if state[4] & FOURS else 0

    def value(self, state: State, /) -> int:
        """X's features less O's. A win counts the empty cells too, so sooner is better."""
        turn, _, taken, x, o = state
        if turn is END:
            return self.result(state) * (WIN + CELLS - taken.bit_count())
        return _features(x, o) - _features(o, x)

    features = value

    def zero(self, state: State, /) -> int:
        return self.result(state) if state[0] is END else 0

    def least_win(self) -> int:
        return WIN if self.evaluation == "features" else 1

    def move_name(self, column: int, /) -> str:
        return str(column + 1)

    def show(self, state: State, /) -> str:
        return "\n".join(" ".join(row) for row in [*self.write(state).split("/"), "1234567"])

    def write(self, state: State, /) -> str:
        return "/".join(boards.write_board(state[3], state[4], WIDTH, HEIGHT))

    def parse(self, text: str, /) -> State:
        if not boards.is_board(text):
            return super().parse(re.sub("([0-9])", r"\1 ", text))
        cells = boards.read_board(text, WIDTH, HEIGHT, RUNS)
        taken = cells[0] | cells[1]
        if floating := taken << WIDTH & BOARD & ~taken:
            column = (floating.bit_length() - 1) % WIDTH
            raise InputError(f"a disc floats in column {column + 1}; rows run from the top down")
        x, o = (sum(DISCS[cell] for cell in range(CELLS) if side >> cell & 1) for side in cells)
        columns = tuple(column for column in range(WIDTH) if not taken >> column & 1)
        if (x | o) & FOURS or not columns:
            return END, columns, taken, x, o
        return MIN if taken.bit_count() % 2 else MAX, columns, taken, x, o
