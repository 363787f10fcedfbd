"""Stand-ins for numbers, with which the unchanged searches solve for an unknown.

A search only adds, scales and compares. So it can run on a + bY, with Y held at one point, while
each comparison notes where it would flip. The run stands for every Y between the nearest flips.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeAlias, TypeVar, cast

from plycheck.values.intervals import EVERYWHERE, Interval
from plycheck_spec.game import Number, Value
from plycheck_spec.limits import bounded

T = TypeVar("T")
Operand: TypeAlias = "Linear | Number"


class SamplePoint:
    """The value at which the unknown is held in one run.

    `interval` is where every comparison so far would have come out as it did at `point`.
    """

    def __init__(self, within: Interval) -> None:
        self.point = within.sample()
        self.interval = within

    def flips_at(self, flip: Fraction) -> None:
        """Note that a comparison changes its outcome at `flip`."""
        if flip == self.point:
            self.interval = Interval.point(flip)
        elif self.interval.holds(flip):
            low, high = self.interval.low, self.interval.high
            self.interval = Interval(flip, high) if flip < self.point else Interval(low, flip)


@dataclass(frozen=True, slots=True)
class Linear:
    """constant + slope·Y + huge·M, where M outgrows any number: the far end of an open range.

    `==` compares the three terms, as the cross-check needs. Only `<` and `>` use the sample.
    """

    constant: Number = 0
    slope: Number = 0
    huge: Number = 0
    sample: SamplePoint | None = field(default=None, compare=False, repr=False)

    def __add__(self, other: Operand) -> Operand:
        if not isinstance(other, Linear):
            return _simplest(self.constant + other, self.slope, self.huge, self.sample)
        terms = self.constant + other.constant, self.slope + other.slope, self.huge + other.huge
        return _simplest(*terms, self.sample or other.sample)

    def __mul__(self, factor: Number) -> Operand:
        return _simplest(
            self.constant * factor, self.slope * factor, self.huge * factor, self.sample
        )

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Operand:
        return self * -1

    def __sub__(self, other: Operand) -> Operand:
        return self + -other

    def __rsub__(self, other: Number) -> Operand:
        return -self + other

    def __truediv__(self, divisor: Number) -> Operand:
        return self * Fraction(1, divisor)

    def _excess(self, other: "Operand | float") -> Number | float:
        """Something with the sign of self − other at the sample point."""
        if isinstance(other, float):
            return -other  # the infinite end of a window, which is beyond even M
        constant, slope, huge = self.constant, self.slope, self.huge
        if isinstance(other, Linear):
            constant, slope, huge = (
                constant - other.constant,
                slope - other.slope,
                huge - other.huge,
            )
        else:
            constant -= other
        if huge or not slope:
            return huge or constant
        sample = self.sample or cast(Linear, other).sample
        assert sample is not None
        flip = Fraction(-constant, slope)
        sample.flips_at(flip)
        return 0 if flip == sample.point else slope if flip < sample.point else -slope

    def __lt__(self, other: "Operand | float") -> bool:
        return self._excess(other) < 0

    def __le__(self, other: "Operand | float") -> bool:
        return self._excess(other) <= 0

    def __gt__(self, other: "Operand | float") -> bool:
        return self._excess(other) > 0

    def __ge__(self, other: "Operand | float") -> bool:
        return self._excess(other) >= 0


def _simplest(constant: Number, slope: Number, huge: Number, sample: SamplePoint | None) -> Operand:
    """A plain number wherever one will do."""
    if slope or huge:
        return Linear(bounded(constant), bounded(slope), bounded(huge), sample)
    return constant


def moved(value: Value, sample: SamplePoint) -> Value:
    """The same value, to be compared at another sample point."""
    if isinstance(value, tuple):
        return tuple(moved(part, sample) for part in value)
    if isinstance(value, Linear):
        return Linear(value.constant, value.slope, value.huge, sample)
    return value


def sweep(
    run: Callable[[SamplePoint], T], within: Interval = EVERYWHERE
) -> Iterator[tuple[Interval, T]]:
    """Cover a point or an open interval with runs, in rising order. Each boundary gets its own."""
    pending: list[Interval | tuple[Interval, T]] = [within]
    while pending:
        task = pending.pop()
        if not isinstance(task, Interval):
            yield task
            continue
        sample = SamplePoint(task)
        result = run(sample)
        done = sample.interval
        above = _rest(done, done.high, task.high, Interval(done.high, task.high))
        below = _rest(done, done.low, task.low, Interval(task.low, done.low))
        pending += [*above, (done, result), *reversed(below)]


def _rest(
    done: Interval, end: Fraction | None, limit: Fraction | None, gap: Interval
) -> list[Interval]:
    """What is left on one side of a finished interval, farthest first."""
    if end is None or end == limit:
        return []
    return [gap] if done.is_point else [gap, Interval.point(end)]
