"""The one protocol behind drawn trees and real games (SEMANTICS.md, sections 1 and 2)."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from typing import Any, Final, NamedTuple, Protocol, TypeAlias, TypeVar

Number: TypeAlias = int | Fraction
# A number, a tuple of numbers, or any stand-in that can be added, scaled and ordered.
Value: TypeAlias = Any

State = TypeVar("State")
Move = TypeVar("Move")


class Kind(Enum):
    """The turns that need no parameter."""

    END = "leaf"
    MAX = "max"
    MIN = "min"
    CHANCE = "chance"
    MEDIAN = "median"

    # Enum's own hash is slow, and a state that holds a turn is hashed at each table look-up.
    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return self.name


END: Final = Kind.END
MAX: Final = Kind.MAX
MIN: Final = Kind.MIN
CHANCE: Final = Kind.CHANCE
MEDIAN: Final = Kind.MEDIAN


@dataclass(frozen=True, slots=True)
class Player:
    """Maximises component `index` of a tuple. The notation's `p1` is `Player(0)`."""

    index: int


@dataclass(frozen=True, slots=True)
class Belief:
    """Really maximises, but is believed to minimise with probability `p`."""

    p: Number


@dataclass(frozen=True, slots=True)
class Noisy:
    """Minimises with probability `p`, and otherwise moves uniformly."""

    p: Number


Turn: TypeAlias = Kind | Player | Belief | Noisy


@lru_cache(maxsize=64)
def uniform(count: int) -> tuple[Number, ...]:
    return (Fraction(1, count),) * count


class Game(Protocol[State, Move]):
    """A game of perfect information. States never change, and equal positions are `==`."""

    def start(self) -> State: ...

    def turn(self, state: State, /) -> Turn: ...

    def moves(self, state: State, /) -> Sequence[Move]: ...

    def play(self, state: State, move: Move, /) -> State: ...

    def value(self, state: State, /) -> Value:
        """The utility of a finished game, or the evaluation of an unfinished one."""

    def weights(self, state: State, /) -> Sequence[Number]:
        """One probability per move, asked for only when it is chance's turn."""
        return uniform(len(self.moves(state)))


class Found(NamedTuple):
    """What a search returns. `move` is a position in the start's `moves`."""

    value: Value
    move: int | None
    nodes: int
