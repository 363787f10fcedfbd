"""The greatest or least that a value can be, over the values of its one unknown."""

from collections.abc import Iterator
from fractions import Fraction
from math import inf
from typing import Any, NamedTuple

from plycheck.values.forms import Expression, Piecewise
from plycheck.values.intervals import Condition, Interval


class PieceBest(NamedTuple):
    """The best that one `form` comes to on its interval."""

    where: Interval
    form: Fraction | Expression
    # The end of the interval at which it is best, which may be infinite. None if it is level.
    end: Fraction | float | None
    value: Fraction | float

    @property
    def attained(self) -> Interval | None:
        if self.end is None:
            return self.where
        inside = isinstance(self.end, Fraction) and self.where.holds(self.end)
        return Interval.point(Fraction(self.end)) if inside else None


class Optimum(NamedTuple):
    """The best `value`, and the values of the unknown `at` which it is attained.

    If there are none, `near` has those towards which it is approached. It is infinite if unbounded.
    """

    at: Condition
    value: Fraction | float
    near: tuple[Fraction | float, ...]
    pieces: tuple[PieceBest, ...]

    def to_json(self) -> dict[str, Any]:
        near = {"near": list(map(str, self.near))} if self.near else {}
        return {"at": str(self.at), "value": str(self.value), **near}


def optimum(value: Piecewise, *, greatest: bool) -> Optimum:
    pieces = tuple(_piece_bests(value, greatest))
    best = (max if greatest else min)(piece.value for piece in pieces)
    tied = [piece for piece in pieces if piece.value == best]
    at = Condition.union(value.name, (piece.attained for piece in tied if piece.attained))
    near = [] if at.intervals else [piece.end for piece in tied if piece.end is not None]
    return Optimum(at, best, tuple(dict.fromkeys(near)), pieces)


def _piece_bests(value: Piecewise, greatest: bool) -> Iterator[PieceBest]:
    for where, form in value.pieces:
        assert isinstance(form, Fraction | Expression)
        if not isinstance(form, Expression):
            yield PieceBest(where, form, None, form)
            continue
        end, far = (where.high, inf) if (form.slope > 0) == greatest else (where.low, -inf)
        if end is None:
            yield PieceBest(where, form, far, inf if greatest else -inf)
        else:
            yield PieceBest(where, form, end, form.at(end))
