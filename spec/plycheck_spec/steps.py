"""What the algorithms emit: an event, a state, and numbers.

Steps are plain tuples, since a search may emit millions. Take them apart with `match`.
"""

from collections.abc import Callable
from typing import Any, Literal, TypeAlias

from plycheck_spec.game import Number, Value

Step: TypeAlias = (
    # Both searches
    tuple[Literal["leaf"], Any, Value]
    | tuple[Literal["weigh"], Any, tuple[Number, ...]]
    | tuple[Literal["leave"], Any, Value, int | None]  # value, move
    | tuple[Literal["recall"], Any, Value]  # from a table
    # Full search
    | tuple[Literal["enter"], Any]
    | tuple[Literal["update"], Any, Value]  # the best so far
    # Alpha-beta
    | tuple[Literal["open"], Any, Value, Value]  # alpha, beta
    | tuple[Literal["narrow"], Any, Value, Value, Value]  # v, alpha, beta
    | tuple[Literal["bracket"], Any, Value, Value]  # floor, ceiling
    | tuple[Literal["cut"], Any, int]  # the first child skipped
    | tuple[Literal["skip"], Any, int, Value]  # the child, and the value that it counts as
    # Monte Carlo
    | tuple[Literal["select"], Any, int]  # the child
    | tuple[Literal["expand"], Any, int]  # the child
    | tuple[Literal["rollout"], Any, Number]  # the result
    | tuple[Literal["backup"], Any, Number, int]  # u, n
)

Emit: TypeAlias = Callable[[Step], object]
