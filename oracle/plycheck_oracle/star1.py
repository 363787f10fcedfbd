"""Star1, the form that alpha-beta pruning takes at a chance node (SEMANTICS.md, section 4)."""

from collections.abc import Sequence
from fractions import Fraction
from math import inf

from plycheck_oracle.averages import Sum
from plycheck_spec.game import Number, Value
from plycheck_spec.limits import bounded
from plycheck_spec.rules import Pruning


class Star1:
    """The bounds on a chance node's value, updated as its children are searched.

    `sum` is the weighted sum of the children searched, and `position` is the next child. The
    children after that one weigh `rest` in all, and add between `least` and `most`. SEMANTICS.md
    calls these S, R, L and H. `rest` is updated only while a finite bound needs it.

    `isinstance(x, float)` tests for ±∞, which are the only floats and must not enter arithmetic.
    """

    __slots__ = ("last", "least", "most", "position", "pruning", "rest", "sum", "weights")

    def __init__(self, weights: Sequence[Number], pruning: Pruning) -> None:
        self.weights, self.pruning = weights, pruning
        self.sum = Sum()
        self.rest: Number = 1
        self.least, self.most = pruning.low, pruning.high
        self.last = len(weights) - 1  # the position of the last child whose weight is not 0
        while not weights[self.last]:
            self.last -= 1
        self._turn_to(0)

    def window(self, alpha: Value, beta: Value) -> tuple[Value, Value]:
        """The window of the next child, when this node's own is (alpha, beta)."""
        weight = self.weights[self.position]
        if not weight or (self.pruning.hard and self.pruning.strict):
            return -inf, inf
        return self._end(alpha, self.most, weight, -inf), self._end(beta, self.least, weight, inf)

    def add(self, value: Value) -> tuple[Value, Value]:
        """Add the next child's value, and return the node's lower and upper bounds."""
        self.sum.add(self.weights[self.position], value)
        floor, ceiling = self.least, self.most
        if self.position >= self.last:
            floor = ceiling = self.sum.total()
        elif not (isinstance(floor, float) and isinstance(ceiling, float)):
            total = self.sum.total()
            floor = floor if isinstance(floor, float) else total + floor
            ceiling = ceiling if isinstance(ceiling, float) else total + ceiling
        self._turn_to(self.position + 1)
        return floor, ceiling

    def _turn_to(self, position: int) -> None:
        """Make `position` the next child, and bound what the children after it can add."""
        self.position = position
        low, high = self.pruning.low, self.pruning.high
        if position >= self.last:
            self.least = self.most = 0
        elif not (isinstance(low, float) and isinstance(high, float)):
            self.rest = bounded(self.rest - self.weights[position])
            self.least = low if isinstance(low, float) else low * self.rest
            self.most = high if isinstance(high, float) else high * self.rest

    def _end(self, edge: Value, later: Value, weight: Number, infinite: float) -> Value:
        """One end of the next child's window: (edge − S − later) / weight, or else `infinite`.

        With that value from the child, and `later` from those after it, this node is worth `edge`.
        """
        if isinstance(edge, float) or isinstance(later, float):
            return infinite
        return bounded((edge - (self.sum.total() + later)) / Fraction(weight))


class RangedStar1(Star1):
    """Star1 where each child has ends of its own, so that L and H are sums over the children."""

    __slots__ = ("tails",)

    def __init__(
        self, weights: Sequence[Number], pruning: Pruning, ends: Sequence[tuple[Value, Value]]
    ) -> None:
        lows, highs = zip(*ends, strict=True)
        self.tails = list(zip(_tails(weights, lows), _tails(weights, highs), strict=True))
        super().__init__(weights, pruning)

    def _turn_to(self, position: int) -> None:
        self.position = position
        self.least, self.most = self.tails[position] if position < self.last else (0, 0)


def _tails(weights: Sequence[Number], ends: Sequence[Value]) -> list[Value]:
    """By position, the weighted sum of the ends after it."""
    tails: list[Value] = []
    total: Value = 0
    for weight, end in zip(reversed(weights), reversed(ends), strict=True):
        tails.append(total)
        if weight and not isinstance(total, float):
            total = end if isinstance(end, float) else bounded(total + end * weight)
    return tails[::-1]
