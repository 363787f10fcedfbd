"""How well a typed value or condition fits a computed one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from itertools import pairwise, product
from math import isfinite, isinf

from plycheck.values.forms import Expression, Piecewise, Span, value_at
from plycheck.values.formulas import Decimals, Role
from plycheck.values.intervals import EVERYWHERE, Condition, Interval
from plycheck.values.rounding import round_half_up
from plycheck_spec.game import Value

# A value with at most this many decimals is short enough to be written in full.
SHORT_PLACES = 2

Pieces = list[tuple[Interval, Value]]


class Fit(IntEnum):
    """The fit of a whole is that of its worst part."""

    WRONG = 0
    ROUNDED = 1
    EXACT = 2


@dataclass(frozen=True)
class Comparison:
    """The rules for comparing one typed value.

    Only `decimals` may be roundings, and of a short value only with `rounds_short`. Only the
    values of the unknown in `domain` count. Cases may leave out a boundary, or have it where two
    rounded forms cross. If `strict`, as for a print in the key, they may not cross so, and only
    cases with decimals may leave a boundary out.
    """

    decimals: Decimals
    domain: Condition | None = None
    rounds_short: bool = False
    strict: bool = False

    def fit(self, said: Value, found: Value) -> Fit:
        if isinstance(said, Condition) != isinstance(found, Condition):
            return Fit.WRONG
        if len(_names(said) | _names(found)) > 1:
            return Fit.WRONG
        mine, theirs = _pieces(said), _pieces(found)
        fit = self._everywhere(mine, theirs)
        if not fit and (meant := self._meant_boundaries(mine, theirs)):
            mine = [(_with_ends(where, meant), form) for where, form in mine]
            return min(self._everywhere(mine, theirs), Fit.ROUNDED)
        return fit

    def _everywhere(self, mine: Pieces, theirs: Pieces) -> Fit:
        """Nothing changes between two boundaries, so one point stands for each such stretch."""
        ends = sorted({*_ends(mine), *_ends(theirs), *_ends(_pieces(self.domain))})
        between = [Interval(low, high).sample() for low, high in pairwise([None, *ends, None])]
        fits = [self._form(_at(mine, y), _at(theirs, y)) for y in self._possible(between)]
        fits += [self._at_boundary(mine, theirs, y) for y in self._possible(ends)]
        return min(fits, default=Fit.WRONG)

    def _possible(self, points: Iterable[Fraction]) -> Iterator[Fraction]:
        return (y for y in points if self.domain is None or self.domain.holds(y))

    def _at_boundary(self, mine: Pieces, theirs: Pieces, y: Fraction) -> Fit:
        """Where two forms give the same value, the boundary may go to either."""
        said, found = _at(mine, y), _at(theirs, y)
        if found is None or found is True:
            return self._form(said, found)
        value = value_at(found, y)
        left_out = said is None and (self.decimals or not self.strict)
        offered = _beside(mine, y) if left_out else [said]
        if any(value_at(form, y) == value for form in offered):
            return Fit.EXACT
        right = [value, found, *(one for one in _beside(theirs, y) if value_at(one, y) == value)]
        return max((self._form(*pair) for pair in product(offered, right)), default=Fit.WRONG)

    def _form(self, said: Value, found: Value) -> Fit:
        match said, found:
            case Span(), Span():
                return min(self._form(said.low, found.low), self._form(said.high, found.high))
            case Fraction() | Expression(), Fraction() | Expression():
                roles = (Role.CONSTANT, Role.SLOPE)
                return min(map(self._number, roles, _terms(said), _terms(found)))
        return Fit.EXACT if said == found else Fit.WRONG

    def _number(self, role: Role, said: Fraction, found: Fraction) -> Fit:
        if said == found:
            return Fit.EXACT
        places = self.decimals.get((role, said))
        short = round_half_up(found, SHORT_PLACES) == found
        if places is None or (short and not self.rounds_short):
            return Fit.WRONG
        return Fit.ROUNDED if round_half_up(found, places) == said else Fit.WRONG

    def _meant_boundaries(self, mine: Pieces, theirs: Pieces) -> dict[Fraction, Fraction]:
        """The true boundary for each one that is rounded, or is where two rounded forms cross."""
        true = {*_ends(theirs), *_ends(_pieces(self.domain))}
        meant = {}
        for (y, *forms), (end, *right) in product(_crossings(mine), _crossings(theirs)):
            if not self.strict and all(map(self._form, forms, right)):
                meant[y] = end
        for y in _ends(mine) - true:
            if near := [end for end in true if self._number(Role.BOUNDARY, y, end)]:
                meant[y] = min(near)
        return meant


def _names(value: Value) -> set[str]:
    if isinstance(value, Span):
        return _names(value.low) | _names(value.high)
    return {value.name} if isinstance(value, Expression | Piecewise) else set()


def _pieces(value: Value) -> Pieces:
    """Any value as forms on intervals. A condition has the form True wherever it holds."""
    if isinstance(value, Condition):
        return [(where, True) for where in value.intervals]
    pieces = value.pieces if isinstance(value, Piecewise) else [(EVERYWHERE, value)]
    return [(where, _exact(form)) for where, form in pieces]


def _exact(form: Value) -> Value:
    """A form with fractions for its numbers. What is no value becomes one that equals nothing."""
    if isinstance(form, Span):
        return Span(_exact(form.low), _exact(form.high))
    if isinstance(form, Fraction | Expression) or (isinstance(form, float) and isinf(form)):
        return form
    if isinstance(form, float) and isfinite(form):
        return Fraction(str(form))
    return Fraction(form) if type(form) is int else object()


def _terms(form: Fraction | Expression) -> tuple[Fraction, Fraction]:
    return (form.constant, form.slope) if isinstance(form, Expression) else (form, Fraction(0))


def _at(pieces: Pieces, y: Fraction) -> Value:
    return next((form for where, form in pieces if where.holds(y)), None)


def _beside(pieces: Pieces, y: Fraction) -> list[Value]:
    return [form for where, form in pieces if y in (where.low, where.high)]


def _ends(pieces: Pieces) -> set[Fraction]:
    return {end for where, _ in pieces for end in (where.low, where.high) if end is not None}


def _with_ends(where: Interval, meant: dict[Fraction, Fraction]) -> Interval:
    low, high = (None if end is None else meant.get(end, end) for end in (where.low, where.high))
    return where._replace(low=low, high=high)


def _crossings(pieces: Pieces) -> Iterator[tuple[Fraction, Value, Value]]:
    """Each boundary at which two different forms have the same value, and the two forms."""
    for (below, left), (above, right) in pairwise(pieces):
        y = below.high
        meet = y is not None and y == above.low and value_at(left, y) == value_at(right, y)
        if y is not None and meet and left != right:
            yield y, left, right
