"""A drawn game tree, as a game whose states and moves are both node numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from plycheck_spec.game import Number, Turn, Value, uniform
from plycheck_spec.shape import Shape


@dataclass(frozen=True, slots=True)
class Unknown:
    """A number that the tree names but does not give."""

    name: str


@dataclass(frozen=True, slots=True)
class Range:
    """A value that may be anything between its ends. `?` has both ends infinite."""

    low: Value
    high: Value


@dataclass(kw_only=True)
class Tree(Shape):
    turns: list[Turn]
    # A leaf holds a number, an Unknown, a sum that is linear in the unknowns, a Range of these,
    # or a tuple of them.
    # An inner node holds its evaluation, or None. One that is a Range bounds the node's true value.
    values: list[Value]
    # The weights of each chance node that has them written; the others are uniform.
    # A weight that names a free unknown is a linear sum, which the caller rewrites for a search.
    arcs: dict[int, tuple[Value, ...]] = field(default_factory=dict)
    # By child: the name of the move that leads to it, as `.efg` and `.test` files give one.
    actions: dict[int, str] = field(default_factory=dict)
    # By child: the unknown written as its weight. `arcs` holds the number all the same.
    arc_names: dict[int, str] = field(default_factory=dict)
    # The same for a weight written as a sum, such as `2p`. Only the working needs it.
    arc_sums: dict[int, Value] = field(default_factory=dict, compare=False)
    # The unknowns that sum-to-one settles. A leaf that named one holds its number.
    solved: dict[str, Number] = field(default_factory=dict)
    # The unknowns that are left in `values` and `arcs`, in alphabetical order: `Y`, `x, y`.
    free: str | None = None

    def start(self) -> int:
        return 0

    def turn(self, node: int, /) -> Turn:
        return self.turns[node]

    moves = Shape.children

    def play(self, _node: int, child: int, /) -> int:
        return child

    def value(self, node: int, /) -> Value:
        return self.values[node]

    def weights(self, node: int, /) -> Sequence[Number]:
        return self.arcs.get(node) or uniform(len(self.children(node)))
