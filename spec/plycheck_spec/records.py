"""Monte Carlo search trees: as drawn, and as the search grows them (SEMANTICS.md, section 6)."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from plycheck_spec.game import Number, Turn
from plycheck_spec.shape import Shape

# What a childless node is taken to have, as figures leave it unsaid.
UNTRIED_BY_DEFAULT = 2


@dataclass(kw_only=True)
class Records(Shape):
    """A figure of utility/visits records. A node with no child and no untried move is finished."""

    u: list[Number]
    n: list[int]
    untried: list[int]

    @cached_property
    def visits_below(self) -> list[int]:
        """By node, the visits of its children together."""
        return [sum(self.n[child] for child in self.children(node)) for node in range(len(self))]


@dataclass(slots=True, eq=False, repr=False)
class Node:
    state: Any
    turn: Turn
    untried: list[Any]
    u: Number = 0
    n: int = 0
    children: list["Node"] = field(default_factory=list)
    # The move that led here. It is the caller's: no algorithm reads it.
    move: Any = None


class Tally(NamedTuple):
    """All that a score depends on. What `total` counts is up to the formula."""

    u: Number
    n: int
    total: int
