"""The values that answers hold. Each one's `str` is its form in JSON.

A value is a `Fraction`, an `Expression` in the unknown, a `Span` of these, a `Piecewise` of any of
them, or a tuple with one per player.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import inf
from typing import TypeAlias

from plycheck.values.intervals import EVERYWHERE, Interval, join_equal
from plycheck.values.linear import Linear
from plycheck_spec.errors import InputError
from plycheck_spec.game import Number, Value


@dataclass(frozen=True)
class Expression:
    """constant + slope × the unknown."""

    constant: Fraction
    slope: Fraction
    name: str

    def at(self, y: Number) -> Fraction:
        return self.constant + self.slope * y

    def __str__(self) -> str:
        term = self.name if abs(self.slope) == 1 else f"{abs(self.slope)}*{self.name}"
        if self.constant:
            return f"{self.constant} {'+' if self.slope > 0 else '-'} {term}"
        return term if self.slope > 0 else f"-{term}"


# A float is always one of the two infinities.
End: TypeAlias = Fraction | Expression | float


@dataclass(frozen=True)
class Span:
    """Anything from `low` to `high`."""

    low: End
    high: End

    def at(self, y: Number) -> "Plain":
        return span(value_at(self.low, y), value_at(self.high, y))

    def __str__(self) -> str:
        ends = (str(self.low), str(self.high))
        return "..".join(f"({end})" if " " in end else end for end in ends)


Plain: TypeAlias = End | Span


@dataclass(frozen=True)
class Piecewise:
    name: str
    pieces: tuple[tuple[Interval, Plain], ...]

    def at(self, y: Number) -> Value:
        for interval, value in self.pieces:
            if interval.holds(y):
                return value_at(value, y)
        raise InputError(f"there is no value at {self.name} = {y}")

    def __str__(self) -> str:
        return "; ".join(f"{value} if {where.text(self.name)}" for where, value in self.pieces)


def value_at(value: Value, y: Number) -> Value:
    """Any value, with the unknown set to y."""
    if isinstance(value, tuple):
        return tuple(value_at(part, y) for part in value)
    return value.at(y) if isinstance(value, Expression | Span | Piecewise) else value


def span(low: End, high: End) -> Plain:
    return low if low == high else Span(low, high)


def settled(computed: Value, name: str = "") -> Value:
    """What a search computed, as an answer holds it."""
    if isinstance(computed, tuple):
        return tuple(settled(part, name) for part in computed)
    if not isinstance(computed, Linear):
        return computed if isinstance(computed, float) else Fraction(computed)
    if computed.huge:
        return inf if computed.huge > 0 else -inf
    return Expression(Fraction(computed.constant), Fraction(computed.slope), name)


def piecewise(name: str, rising: Sequence[tuple[Interval, Value]]) -> Value:
    """One value from many intervals, in as few pieces as will do."""
    if isinstance(rising[0][1], tuple):
        parts = range(len(rising[0][1]))
        return tuple(piecewise(name, [(at, value[i]) for at, value in rising]) for i in parts)
    # A boundary stays on the side whose form it took, so equal forms are joined first.
    pieces = _absorb_points(join_equal(rising))
    if len(pieces) == 1 and pieces[0][0] == EVERYWHERE:
        return pieces[0][1]
    return Piecewise(name, tuple(pieces))


def _absorb_points(pieces: list[tuple[Interval, Plain]]) -> list[tuple[Interval, Plain]]:
    """Give each lone point the form of a neighbour that has the same value there."""
    for index, (where, value) in enumerate(pieces):
        if where.is_point:
            y = where.sample()
            forms = [
                form
                for _, form in pieces[max(index - 1, 0) : index] + pieces[index + 1 : index + 2]
            ]
            here = value_at(value, y)
            pieces[index] = where, next((form for form in forms if value_at(form, y) == here), here)
    return join_equal(pieces)


def value_json(value: Value) -> str | list[str]:
    return [str(part) for part in value] if isinstance(value, tuple) else str(value)
