"""Prints at the edges of what the key accepts, each of which a mutant once got wrong."""

from fractions import Fraction as F

import pytest

from plycheck import solve
from plycheck.key.matching import matches
from plycheck.key.prints import decimals, read_condition, read_function, read_list
from plycheck.values.forms import Expression
from plycheck.values.intervals import Interval
from plycheck_spec.errors import InputError


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.33 + 0Y", F(1, 3)),
        ("0.33X if X < 1; 0.33X if X >= 1", Expression(F(0), F(1, 3), "X")),
        ("0.33 if X < 1/3; X if X >= 1/3", solve("max(1/3, X)").value),
    ],
)
def test_a_constant_or_a_line_is_not_rounded_in_another_shape(text, value):
    assert not matches(text, value, rounded=True)


def test_rounded_cases_must_all_rise():
    value = solve("max(chance(0, 0, X), chance(X, -1), chance(X, X, X, -9))").value
    cases = ["0.33X if X < 3", "0.5X - 0.5 if 3 <= X < 7", "0.75X - 2.25 if X >= 7"]
    assert matches("; ".join(cases), value, rounded=True)
    assert not matches("; ".join([cases[1], cases[0], cases[2]]), value, rounded=True)


def test_the_intervals_of_a_printed_condition():
    assert read_condition("9 < Y < 5", "Y").intervals == (Interval(F(0), F(0)),)
    assert read_condition("Y < two", "Y").intervals == (Interval(high=F(2)),)


def test_the_decimals_of_a_print():
    assert {number for _, number in decimals("1..2.5")} == {F(5, 2), F(-5, 2)}
    assert decimals("2.5e3") == {}


def test_refusals():
    with pytest.raises(InputError, match="closes a bracket that is not open"):
        read_list("1) (2")
    with pytest.raises(InputError, match="is not a sum"):
        read_function("2 + pass", "pass")
