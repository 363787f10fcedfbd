"""Sets of values of the unknown."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeVar

from plycheck_spec.game import Number

T = TypeVar("T")


class Interval(NamedTuple):
    """An end of None is infinite."""

    low: Fraction | None = None
    high: Fraction | None = None
    has_low: bool = False
    has_high: bool = False

    @staticmethod
    def point(at: Fraction) -> "Interval":
        return Interval(at, at, True, True)

    @property
    def is_point(self) -> bool:
        return self.low is not None and self.low == self.high

    def holds(self, y: Number) -> bool:
        above = self.low is None or self.low < y or (self.has_low and self.low == y)
        return above and self.reaches(y)

    def reaches(self, y: Number) -> bool:
        """Does it hold y, or something greater?"""
        return self.high is None or y < self.high or (self.has_high and y == self.high)

    def sample(self) -> Fraction:
        """A value inside, and a plain one where the interval is unbounded."""
        if self.low is None:
            return Fraction(0) if self.high is None else self.high - 1
        return self.low + 1 if self.high is None else (self.low + self.high) / 2

    def meets(self, later: "Interval") -> bool:
        """Does `later` begin just where this ends, with no gap?"""
        return self.high == later.low and (self.has_high or later.has_low)

    def through(self, later: "Interval") -> "Interval":
        return Interval(self.low, later.high, self.has_low, later.has_high)

    def text(self, name: str) -> str:
        if self.is_point:
            return f"{name} = {self.low}"
        if self.high is None:
            return "always" if self.low is None else f"{name} >{'=' * self.has_low} {self.low}"
        start = "" if self.low is None else f"{self.low} <{'=' * self.has_low} "
        return f"{start}{name} <{'=' * self.has_high} {self.high}"


EVERYWHERE = Interval()


def join_equal(rising: Iterable[tuple[Interval, T]]) -> list[tuple[Interval, T]]:
    """Neighbours with the same answer become one interval."""
    joined: list[tuple[Interval, T]] = []
    for where, answer in rising:
        if joined and joined[-1][1] == answer and joined[-1][0].meets(where):
            where = joined.pop()[0].through(where)
        joined.append((where, answer))
    return joined


@dataclass(frozen=True)
class Condition:
    """The values of the unknown for which something holds: disjoint intervals, rising."""

    name: str
    intervals: tuple[Interval, ...]

    @staticmethod
    def union(name: str, rising: Iterable[Interval]) -> "Condition":
        joined = join_equal((interval, None) for interval in rising)
        return Condition(name, tuple(interval for interval, _ in joined))

    def holds(self, y: Number) -> bool:
        return any(interval.holds(y) for interval in self.intervals)

    def __str__(self) -> str:
        return " or ".join(interval.text(self.name) for interval in self.intervals) or "never"


def by_case(name: str, rising: Iterable[tuple[Interval, T]]) -> dict[T, Condition]:
    """Each answer that occurs, and where."""
    found: dict[T, list[Interval]] = {}
    for interval, answer in rising:
        found.setdefault(answer, []).append(interval)
    return {answer: Condition.union(name, intervals) for answer, intervals in found.items()}
