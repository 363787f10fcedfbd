"""A transposition table (SEMANTICS.md, section 4)."""

from dataclasses import dataclass, field
from typing import Any

from plycheck_spec.game import Value


@dataclass(slots=True)
class Table:
    """By (state, remaining depth), the lower and upper bounds found on that state's value."""

    capacity: int
    entries: dict[tuple[Any, int | None], tuple[Value, Value]] = field(default_factory=dict)
