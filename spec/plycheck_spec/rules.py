"""The conventions on which courses differ."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any, Literal, TypeAlias

from plycheck_spec.game import Number, Value

# Given a state, what is known in advance of each child's value: (lo, hi), or None.
Ranges: TypeAlias = Callable[[Any], Sequence[tuple[Value, Value] | None] | None]


@dataclass(frozen=True, slots=True)
class Pruning:
    """How alpha-beta cuts, and what is promised of the leaves that it does not read."""

    strict: bool = False
    hard: bool = False
    low: Value = -inf
    high: Value = inf
    ranges: Ranges | None = None


@dataclass(frozen=True, slots=True)
class Ucb1:
    """C is kept as its square, which is rational for √2. A `base` of None is e."""

    c_squared: Number = 2
    base: int | None = None


@dataclass(frozen=True, slots=True)
class Lesson:
    """The score V + √N_total / (1 + N)."""


Formula: TypeAlias = Ucb1 | Lesson
CreditRule: TypeAlias = Literal["root", "parent"]


@dataclass(frozen=True, slots=True)
class Credit:
    """Whose utility a record holds, and the range of one result."""

    rule: CreditRule = "parent"
    low: Number = 0
    high: Number = 1
