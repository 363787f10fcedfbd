from decimal import Decimal
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plycheck.values.numbers import (
    decimal_text,
    number_text,
    parse_number,
    parse_pair,
    to_number,
)
from plycheck_spec.errors import InputError, LimitError


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("3", 3),
        ("+3", 3),
        ("−12", -12),
        ("– 12", -12),
        ("4.0", 4),
        ("5.", 5),
        ("6/3", 2),
        ("0.1", F(1, 10)),
        ("-0.5", F(-1, 2)),
        ("-.80", F(-4, 5)),
        ("-1 / 3", F(-1, 3)),
        ("12.5\u00a0%", F(1, 8)),
        ("1e3", 1000),
        ("2.5E-2", F(1, 40)),
        ("⅓", F(1, 3)),
        ("-½", F(-1, 2)),
        ("− ¾", F(-3, 4)),
        ("9" * 1000, 10**1000 - 1),
        ("1e-999", F(1, 10**999)),
    ],
    ids=lambda x: str(x)[:12],
)
def test_numbers_are_read_exactly(text, number):
    assert parse_number(text) == number
    assert type(parse_number(text)) is type(number)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "missing"),
        ("1O", "letter O"),
        ("1,000", "thousands"),
        ("1 000", "no spaces"),
        ("1 1/2", "no spaces"),
        ("1½", "not a number"),
        ("1_000", "not a number"),
        ("٣", "not a number"),
        ("nan", "not a number"),
        ("-inf", "end of a range"),
        ("1/0", "divides by zero"),
        ("1-p", "arithmetic"),
    ],
)
def test_what_is_no_number_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_number(text)


@pytest.mark.parametrize(
    "x", ["1" * 1001, "1e1000", "1e-1000", "1e999999999", "1e" + "9" * 5000, 10**1000], ids=type
)
def test_the_digit_limit(x):
    with pytest.raises(LimitError, match="1,000 digits"):
        to_number(x)


def test_a_number_alone_may_have_a_decimal_comma():
    texts = ["4,5", " −0,250 ", "12,5%", "1,2500", "1234,567"]
    assert list(map(to_number, texts)) == [F(9, 2), F(-1, 4), F(1, 8), F(5, 4), F(1234567, 1000)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1,000", "1.000 or 1000"), ("1,000,000", "thousands"), ("1,2.5", "thousands"), ("4,", "not")],
)
def test_a_comma_that_may_mean_something_else_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        to_number(text)


def test_python_numbers():
    given = [0.1, 1e23, Decimal("2.50"), F(4, 2), "1/3"]
    assert [to_number(x) for x in given] == [F(1, 10), 10**23, F(5, 2), 2, F(1, 3)]
    assert type(to_number(F(4, 2))) is int


@pytest.mark.parametrize("x", [True, None, float("nan"), float("inf"), Decimal("NaN"), 1j, [1]])
def test_other_python_values_are_refused(x):
    with pytest.raises(InputError, match="not a number"):
        to_number(x)


@pytest.mark.parametrize("text", ["-0.5,10", "−0.5 .. 10", "-0,5;10", "-0,5..10", "[-0.5, 10]"])
def test_pairs(text):
    assert parse_pair(text) == ("-0.5", "10")


@pytest.mark.parametrize("text", ["1", "0,5,1", "1,", "1...5"])
def test_what_is_no_pair_is_refused(text):
    with pytest.raises(InputError, match="LOW,HIGH"):
        parse_pair(text)


def test_decimal_text():
    numbers = [0, 100, F(59, 10), F(-1, 8), F(1, 10**7), F(1, 3)]
    assert list(map(decimal_text, numbers)) == ["0", "100", "5.9", "-0.125", "0.0000001", None]
    assert len(decimal_text(F(1, 2**13000))) == 13002


@given(st.fractions() | st.decimals(-1e9, 1e9, places=12).map(F))
def test_a_written_number_is_read_back(number):
    assert parse_number(number_text(number)) == F(number_text(number)) == number
