"""Whether a typed value or condition is the same as a computed one."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from plycheck.values.forms import Expression, Piecewise, Span, value_at
from plycheck.values.intervals import EVERYWHERE, Condition, Interval
from plycheck.values.rounding import round_half_up
from plycheck.values.typed import Typed
from plycheck_spec.errors import InputError
from plycheck_spec.game import Value


@dataclass(frozen=True)
class Precision:
    """`places` holds the decimals that were typed. Any other number must be exact."""

    places: dict[Fraction, int]

    def same(self, said: Value, found: Value) -> bool:
        if isinstance(said, Typed):
            said = said.value
        match said, found:
            case Fraction(), Fraction() if abs(said) in self.places:
                return round_half_up(found, self.places[abs(said)]) == said
            case (Piecewise(), _) | (_, Piecewise()):
                return self._same_pieces(said, found)
            case Expression(), Expression():
                return self._all((said.constant, said.slope), (found.constant, found.slope))
            case Span(), Span():
                return self._all((said.low, said.high), (found.low, found.high))
            case Condition(), Condition():
                return self._all(said.intervals, found.intervals)
            case tuple(), tuple():
                return self._all(said, found)
        return bool(said == found)

    def _all(self, said: tuple[Value, ...], found: tuple[Value, ...]) -> bool:
        return len(said) == len(found) and all(map(self.same, said, found))

    def _same_pieces(self, said: Value, found: Value) -> bool:
        """A boundary may go to either side, or be left out, as long as no wrong value is given."""
        mine, theirs = _stretches(said), _stretches(found)
        if mine != theirs:
            return self._all(mine, theirs)
        for where, _ in (*_pieces(said), *_pieces(found)):
            for y in where.low, where.high:
                with suppress(InputError):
                    if y is not None and not self.same(value_at(said, y), value_at(found, y)):
                        return False
        return True


def _pieces(value: Value) -> tuple[tuple[Interval, Value], ...]:
    return value.pieces if isinstance(value, Piecewise) else ((EVERYWHERE, value),)


def _stretches(value: Value) -> tuple[Value, ...]:
    return tuple((at.low, at.high, form) for at, form in _pieces(value) if not at.is_point)
