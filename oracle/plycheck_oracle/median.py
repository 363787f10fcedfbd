"""The form that alpha-beta pruning takes at a median node (SEMANTICS.md, section 4)."""

from bisect import bisect_right, insort
from collections.abc import Sequence

from plycheck_spec.game import Value


class Median:
    """The bounds on a median node's value, updated as its children are searched.

    `floors` and `ceilings` are sorted, and hold one number for each child: its value if it has
    been searched, and otherwise its end from `ends`.
    """

    __slots__ = ("ceilings", "ends", "floors")

    def __init__(self, ends: Sequence[tuple[Value, Value]]) -> None:
        self.ends = iter(ends)
        self.floors = sorted(low for low, _ in ends)
        self.ceilings = sorted(high for _, high in ends)

    def add(self, value: Value) -> tuple[Value, Value]:
        """Add the next child's value, and return the node's lower and upper bounds."""
        low, high = next(self.ends)
        return _replace(self.floors, low, value), _replace(self.ceilings, high, value)


def _replace(numbers: list[Value], old: Value, new: Value) -> Value:
    """Put `new` in place of `old` in a sorted list, and return the list's median."""
    del numbers[bisect_right(numbers, old) - 1]
    insort(numbers, new)
    return numbers[len(numbers) // 2]
