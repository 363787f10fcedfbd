"""The nodes whose value is an average: a weighted sum or a median (SEMANTICS.md, section 3)."""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd
from typing import Any

from plycheck_spec.game import MEDIAN, Belief, Game, Noisy, Number, Turn, Value
from plycheck_spec.limits import TOO_LONG, bounded
from plycheck_spec.steps import Emit


class Sum:
    """A running weighted sum, Σ w·v.

    It is kept as a numerator `top` and a denominator `bottom`, because a `Fraction` would spend
    time on reducing itself after every term.
    """

    __slots__ = ("bottom", "stand_in", "top")

    def __init__(self) -> None:
        self.top = 0
        self.bottom = 1
        self.stand_in: Value = None  # the sum of the terms that are not `int` or `Fraction`

    def add(self, weight: Number, value: Value) -> None:
        if not isinstance(value, (int, Fraction)):
            term = value * weight
            self.stand_in = term if self.stand_in is None else self.stand_in + term
            return
        weight_top, weight_bottom = weight.as_integer_ratio()
        value_top, value_bottom = value.as_integer_ratio()
        top, bottom = weight_top * value_top, weight_bottom * value_bottom
        if bottom == self.bottom:
            self.top += top
            return
        shared = gcd(bottom, self.bottom)
        self.top = (self.top * bottom + top * self.bottom) // shared
        self.bottom *= bottom // shared
        # Hold the running total to the digit limit. Only the denominator is watched, because only
        # it can multiply with every term. The limit applies to lowest terms, so reduce first.
        if self.bottom >= TOO_LONG:
            self.top, self.bottom = bounded(Fraction(self.top, self.bottom)).as_integer_ratio()

    def total(self) -> Value:
        """The sum so far; an `int` when it is whole."""
        top, bottom = self.top, self.bottom
        number = Fraction(top, bottom) if top % bottom else top // bottom
        if self.stand_in is not None:
            return bounded(self.stand_in + number)
        # Only the numerator can be too long here, because `add` has checked the denominator.
        return number if abs(top) < TOO_LONG else bounded(number)


def combine(
    game: Game[Any, Any], state: Any, turn: Turn, values: Sequence[Value], emit: Emit | None
) -> tuple[Value, int | None]:
    """The value and the move of a chance, median, noisy or belief node, from its children's."""
    if turn is MEDIAN:
        return sorted(values)[len(values) // 2], None
    if isinstance(turn, Belief):
        return _believe(turn.p, values)
    weights: Sequence[Number]
    if isinstance(turn, Noisy):
        weights = _noisy_weights(turn.p, values)
        if emit is not None:
            emit(("weigh", state, weights))
    else:
        weights = game.weights(state)
    if isinstance(values[0], tuple):
        return tuple([_weighted_sum(weights, column) for column in zip(*values, strict=True)]), None
    return _weighted_sum(weights, values), None


def _noisy_weights(p: Number, values: Sequence[Value]) -> tuple[Number, ...]:
    """A noisy node's weights: 1 − p shared evenly, plus p for the first child of least key."""
    keys = [value[0] for value in values] if isinstance(values[0], tuple) else values
    weights = [Fraction(1 - p, len(keys))] * len(keys)
    weights[min(range(len(keys)), key=keys.__getitem__)] += p
    return tuple(weights)


def _believe(p: Number, pairs: Sequence[Value]) -> tuple[Value, int]:
    """The (believed, actual) pair of a belief node, and the move that it really makes."""
    believed, actual = zip(*pairs, strict=True)
    move = max(range(len(actual)), key=actual.__getitem__)
    return (_weighted_sum((p, 1 - p), (min(believed), max(believed))), actual[move]), move


def _weighted_sum(weights: Sequence[Number], numbers: Sequence[Value]) -> Value:
    total = 0
    for weight, number in zip(weights, numbers):  # noqa: B905 (`strict` is slow)
        if type(weight) is not int or type(number) is not int:
            break
        total += weight * number
    else:  # Whole numbers need no denominator.
        return total if abs(total) < TOO_LONG else bounded(total)
    running = Sum()
    for position, number in enumerate(numbers):
        running.add(weights[position], number)
    return running.total()
