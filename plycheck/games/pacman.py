"""A small Pac-Man. Pac-Man is MAX and moves first; then each ghost moves, as MIN."""

import re
from fractions import Fraction
from operator import itemgetter
from typing import TypeAlias

from plycheck.games.boards import bits
from plycheck.games.mazes import Maze
from plycheck.games.rules import Rules
from plycheck_spec.errors import InputError
from plycheck_spec.game import END, MAX, MIN, Kind, Number

FOOD, WIN, CAUGHT = 10, 500, -500
# What the end of a game adds to the score, by its outcome.
BONUSES = {1: WIN, 0: 0, -1: CAUGHT}
# The game is drawn after this many of Pac-Man's moves and the ghosts' replies.
CAP = 200
REVERSE = {"north": "south", "west": "east", "east": "west", "south": "north", "": ""}

# A ghost's cell and heading. The heading is "" before its first move.
Ghost: TypeAlias = tuple[int, str]
# The turn, who moves (0 is Pac-Man), his cell, the ghosts, the food as bits, and his moves so far.
State: TypeAlias = tuple[Kind, int, int, tuple[Ghost, ...], int, int]


class PacMan(Rules[State, str]):
    """The rules of Pac-Man on one maze. A move is a direction, or "stop"."""

    name = "pacman"
    sides = ("Pac-Man", "the ghosts")
    evaluations = ("score", "food", "chase", "zero")
    evaluation = "score"

    turn = staticmethod(itemgetter(0))

    def __init__(self, maze: Maze) -> None:
        self.maze = maze
        self.plies_per_round = 1 + len(maze.ghosts)
        self.all_food = FOOD * len(maze.food)
        self.results = (CAUGHT - CAP, WIN + self.all_food)
        ghosts = tuple((cell, "") for cell in maze.ghosts)
        self.first = (MAX, 0, maze.pacman, ghosts, bits(maze.food), 0)
        self.steps = {cell: {**exits, "stop": cell} for cell, exits in maze.exits.items()}
        self.pacman_moves = {cell: tuple(steps) for cell, steps in self.steps.items()}
        # A ghost never stops, and turns back only at a dead end.
        self.ghost_moves = {
            (cell, heading): tuple(way for way in exits if way != back) or tuple(exits)
            for cell, exits in maze.exits.items()
            for heading, back in REVERSE.items()
        }

    def moves(self, state: State, /) -> tuple[str, ...]:
        agent = state[1]
        return self.ghost_moves[state[3][agent - 1]] if agent else self.pacman_moves[state[2]]

    def play(self, state: State, move: str, /) -> State:
        _, agent, pacman, ghosts, food, clock = state
        if agent:
            cell = self.steps[ghosts[agent - 1][0]][move]
            ghosts = (*ghosts[: agent - 1], (cell, move), *ghosts[agent:])
            over = cell == pacman
        else:
            pacman = self.steps[pacman][move]
            food &= ~(1 << pacman)
            clock += 1
            over = not food or _caught(pacman, ghosts)
        if agent < len(ghosts):
            return END if over else MIN, agent + 1, pacman, ghosts, food, clock
        return END if over or clock >= CAP else MAX, 0, pacman, ghosts, food, clock

    def outcome(self, state: State, /) -> int:
        return 1 if not state[4] else -_caught(state[2], state[3])

    def value(self, state: State, /) -> int:
        """The score."""
        score = self.all_food - FOOD * state[4].bit_count() - state[5]
        return score + BONUSES[self.outcome(state)] if state[0] is END else score

    score = result = value

    def food(self, state: State, /) -> Number:
        """The score, and up to half a point for being near food."""
        turn, _, pacman, _, food, _ = state
        if turn is not END:
            for cell, steps in self.maze.distances(pacman).items():
                if food >> cell & 1:
                    return self.score(state) + Fraction(1, 1 + steps)
        return self.score(state)

    def chase(self, state: State, /) -> Number:
        """The score, and less than a point for the ghosts' distance, which they will shorten."""
        turn, _, pacman, ghosts, _, _ = state
        if turn is END or not ghosts:
            return self.score(state)
        distances = self.maze.distances(pacman)
        steps = sum(distances.get(cell, 0) for cell, _ in ghosts)
        return self.score(state) + Fraction(steps, len(distances) * len(ghosts))

    def clock(self, state: State) -> int:
        return state[5]

    def untimed(self, state: State) -> State:
        """The same position with the clock at 0, which shifts every score alike."""
        return (*state[:5], 0)

    def side(self, state: State) -> str:
        return f"ghost {state[1]}" if state[1] else self.sides[0]

    def show(self, state: State, /) -> str:
        _, _, pacman, ghosts, food, _ = state
        marks = [
            "%" if mark == "%" else "." if food >> cell & 1 else " "
            for cell, mark in enumerate(self.maze.marks)
        ]
        marks[pacman] = "P"
        for cell, _ in ghosts:
            marks[cell] = "X" if cell == pacman else "G"
        text, width = "".join(marks), self.maze.width
        return "\n".join(text[first : first + width] for first in range(0, len(text), width))

    def write(self, state: State, /) -> str:
        _, agent, pacman, ghosts, food, clock = state
        dots = [self._xy(cell) for cell in self.maze.food if food >> cell & 1]
        fields = [
            f"pacman {self._xy(pacman)}",
            *(f"ghost {self._xy(cell)} {heading}".strip() for cell, heading in ghosts),
            " ".join(["food", *dots]),
            f"moves {clock}",
            f"turn {agent}",
        ]
        return "; ".join(fields)

    def parse(self, text: str, /) -> State:
        """Moves from the start, or fields as `write` gives them. A field left out is the maze's."""
        if not re.search("[0-9;]", text):
            return super().parse(text)
        _, agent, pacman, ghosts, food, clock = self.first
        given = []
        for field in re.sub(r"\s*,\s*", ",", text.lower()).split(";"):
            match field.split():
                case []:
                    pass
                case ["pacman", xy]:
                    pacman = self._cell(xy)
                case ["ghost", xy, *way] if " ".join(way) in REVERSE:
                    given.append((self._cell(xy), "".join(way)))
                case ["food", *dots]:
                    food = bits({self._cell(xy) for xy in dots})
                case ["moves", number] if number in map(str, range(CAP + 1)):
                    clock = int(number)
                case ["turn", number] if number in map(str, range(len(ghosts) + 1)):
                    agent = int(number)
                case _:
                    raise InputError(
                        f"cannot read {field.strip()!r}; "
                        f"a position looks like {self.write(self.first)!r}"
                    )
        return self._position(agent, pacman, tuple(given) or ghosts, food & ~(1 << pacman), clock)

    def _position(
        self, agent: int, pacman: int, ghosts: tuple[Ghost, ...], food: int, clock: int
    ) -> State:
        if len(ghosts) != len(self.maze.ghosts):
            wanted = len(self.maze.ghosts)
            raise InputError(f"ghosts: the maze has {wanted}, and the position {len(ghosts)}")
        if not all(self.ghost_moves[ghost] for ghost in ghosts):
            raise InputError("a ghost is walled in, and a ghost cannot stop")
        if extra := food & ~bits(self.maze.food):
            raise InputError(f"the maze has no food at {self._xy(extra.bit_length() - 1)}")
        over = not food or _caught(pacman, ghosts) or (clock >= CAP and not agent)
        return END if over else MIN if agent else MAX, agent, pacman, ghosts, food, clock

    def _xy(self, cell: int) -> str:
        return "{},{}".format(*self.maze.coordinates(cell))

    def _cell(self, xy: str) -> int:
        match = re.fullmatch(r"([0-9]{1,9}),([0-9]{1,9})", xy)
        cell = self.maze.cell(int(match[1]), int(match[2])) if match else None
        if cell is None:
            raise InputError(f"{xy!r} is no open cell; give x,y from 0 at the bottom left")
        return cell


def _caught(pacman: int, ghosts: tuple[Ghost, ...]) -> bool:
    return pacman in map(itemgetter(0), ghosts)
