"""The form that alpha-beta pruning takes at a median node (SEMANTICS.md, section 4)."""

from collections.abc import Sequence
from heapq import heappop, heappush, heappushpop

from plycheck_spec.game import Value


class Median:
    """The bounds on a median node's value, updated as its children are searched.

    `floors` and `ceilings` hold one number for each child: its value if it has been searched, and
    otherwise its end from `ends`.
    """

    __slots__ = ("ceilings", "floors")

    def __init__(self, ends: Sequence[tuple[Value, Value]]) -> None:
        self.floors = _Halves([low for low, _ in ends])
        self.ceilings = _Halves([high for _, high in ends])

    def add(self, value: Value) -> tuple[Value, Value]:
        """Add the next child's value, and return the node's lower and upper bounds."""
        return self.floors.replace_next(value), self.ceilings.replace_next(value)


class _Entry:
    """A number in a heap, where the one nearest to the median comes first."""

    __slots__ = ("is_upper", "number", "replaced")

    def __init__(self, number: Value, is_upper: bool) -> None:
        self.number, self.is_upper, self.replaced = number, is_upper, False

    def __lt__(self, other: "_Entry") -> Value:
        return self.number < other.number if self.is_upper else other.number < self.number


class _Halves:
    """An odd count of numbers, in two heaps: the median and those above it, and those below it.

    An entry that has been replaced stays in its heap until it comes to the top.
    """

    __slots__ = ("lower", "upper", "waiting")

    def __init__(self, numbers: Sequence[Value]) -> None:
        entries = [_Entry(number, True) for number in numbers]
        self.waiting = iter(entries)
        ranked, middle = sorted(entries), len(entries) // 2
        self.lower, self.upper = ranked[:middle][::-1], ranked[middle:]
        for entry in self.lower:
            entry.is_upper = False

    def replace_next(self, number: Value) -> Value:
        """Put this in place of the first number not yet replaced, and return the median."""
        old = next(self.waiting)
        old.replaced = True
        own, other = (self.upper, self.lower) if old.is_upper else (self.lower, self.upper)
        # The gap is filled by the new number or the other half's nearest, whichever is nearer.
        filler = heappushpop(other, _Entry(number, not old.is_upper))
        filler.is_upper = old.is_upper
        heappush(own, filler)
        for heap in own, other:
            while heap and heap[0].replaced:
                heappop(heap)
        return self.upper[0].number
