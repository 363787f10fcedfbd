"""What a printed text is read as, and which values it matches."""

from fractions import Fraction as F
from math import inf

import pytest

from plycheck import solve, uct
from plycheck.answers.reals import Real
from plycheck.key.fields import NodeRecord
from plycheck.key.matching import is_irrational, matches, value_json
from plycheck.key.prints import (
    read_condition,
    read_function,
    read_list,
    read_number,
    read_range,
    unknown_in,
)
from plycheck.values.forms import Expression, Piecewise, Span
from plycheck.values.intervals import Condition, Interval
from plycheck_spec.errors import InputError

ROOT_2 = Real.of(2).sqrt()


@pytest.mark.parametrize(
    ("text", "number", "places"),
    [
        ("zero", 0, 0),
        ("Fourteen", 14, 0),
        ("fifteen", 15, 0),
        ("twenty", 20, 0),
        ("single", 1, 0),
        ("twice", 2, 0),
        ("half", F(1, 2), None),
        ("a half", F(1, 2), None),
        ("three quarters", F(3, 4), None),
        ("seven tenths", F(7, 10), None),
        ("two hundred", 200, 0),
        ("a thousand", 1000, 0),
        ("five million", 5_000_000, 0),
        ("4 and 1/2", F(9, 2), None),
        ("2^10", 1024, None),
        ("3 to the 4", 81, None),
        ("20/3", F(20, 3), None),
        ("5.90", F(59, 10), 2),
        ("12.5%", F(1, 8), 3),
        ("1.2 x 10^-3", F(12, 10_000), 4),
        ("1.2\u202f×\xa010^3", 1200, -2),
    ],
)
def test_numbers(text, number, places):
    assert read_number(text) == (number, places)


@pytest.mark.parametrize("text", ["a", "two dogs", "two hundred thousand", "", "1 and 2"])
def test_what_is_no_number(text):
    with pytest.raises(InputError):
        read_number(text)


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("", []),
        ("None", []),
        ("[ ]", []),
        ("7", ["7"]),
        ("[1, 2]", ["1", "2"]),
        ("{a, b}", ["a", "b"]),
        ("(1); (2)", ["(1)", "(2)"]),
        ("[1, 2], {3, 4}", ["[1, 2]", "{3, 4}"]),
        ("((1, 2), 3), 4", ["((1, 2), 3)", "4"]),
        ("1, 2; 3", ["1, 2", "3"]),
        ("a, b, and c", ["a", "b", "c"]),
        ("4 and 1/2", ["4 and 1/2"]),
        ("1/3 to 2/3", ["1/3", "2/3"]),
        ("2 to the 3", ["2 to the 3"]),
        ("4 + 8 - 2", ["4", "8", "- 2"]),
    ],
)
def test_lists(text, items):
    assert read_list(text) == items


@pytest.mark.parametrize(
    ("text", "intervals"),
    [
        ("Always", [Interval()]),
        ("Never", []),
        ("Y ≤ 4", [Interval(high=4, has_high=True)]),
        ("Y ≥ 4", [Interval(low=4, has_low=True)]),
        ("4 < Y", [Interval(low=4)]),
        ("Y = 4", [Interval.point(4)]),
        ("4 == Y", [Interval.point(4)]),
        ("5 > Y >= 2", [Interval(2, 5, has_low=True)]),
        ("Y > 2 or Y = 2", [Interval(low=2, has_low=True)]),
        ("Y = -1 or Y < -3", [Interval(high=-3), Interval.point(-1)]),
        ("Y = 1/2 or Y = 0 or Y = -2", [Interval.point(y) for y in (-2, 0, F(1, 2))]),
    ],
)
def test_conditions(text, intervals):
    assert read_condition(text, "Y") == Condition("Y", tuple(intervals))


@pytest.mark.parametrize("text", ["Y", "X < 4", "Y < Y", "Y < 1 < 2", "1 < 2 < Y", "0 < Y < 1 < 2"])
def test_what_is_no_condition(text):
    with pytest.raises(InputError, match=f"^'{text}' is not a condition on Y, such as Y < 4$"):
        read_condition(text, "Y")


def test_a_condition_has_one_end_on_each_side():
    with pytest.raises(InputError, match=r"^'1 < Y > 2' bounds Y twice from one side$"):
        read_condition("1 < Y > 2", "Y")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Y", "Y"),
        ("0.3Y", "Y"),
        ("1 + cost", "cost"),
        ("max(min(1, X), 2)", "X"),
        ("1 if X < 2", "X"),
        ("X + Y", None),
        ("left", None),
        ("1 + 2", None),
    ],
)
def test_the_unknown_of_a_formula(text, name):
    assert unknown_in(text) == name


def test_a_formula_must_be_a_line():
    assert read_function("2 - Y/4", "Y") == Expression(2, F(-1, 4), "Y")
    with pytest.raises(InputError, match=r"^'Y\*Y' is not a sum such as 4.7 \+ 0.3Y$"):
        read_function("Y*Y", "Y")


KINKED = solve("min(8, X)").value
BUMP = "0 if X < 1; {} if 1 <= X < 2; 0 if X >= 2"


@pytest.mark.parametrize(
    ("value", "right", "wrong"),
    [
        (False, ["false", "No"], ["true", "yes"]),
        (inf, ["Infinity", "INF"], ["-inf", "0"]),
        (-inf, ["-inf"], ["inf"]),
        (3, ["3 + 0Y"], ["inf", "3 + Y", "3 if Y < 0"]),
        (0, [BUMP.format(0)], [BUMP.format("X - 1"), BUMP.format("3X - 4"), BUMP.format("2 - X")]),
        (
            0,
            [],
            ["0 if X < 1; 0 if X > 1", "0 if X <= 1; X - 2 if X > 1", "X if X < 0; 0 if X >= 0"],
        ),
        (0, [], [f"0 if X <= 1; 3X - {k} if 1 < X < 2; 0 if X >= 2" for k in (4, 5)]),
        (frozenset([1, 2]), ["1, 2", "2, 1"], ["1, 1", "1, 3"]),
        (solve("max(0, min(a=1, 2))").at("a"), ["A", "2.1"], ["1.2", "2"]),
        (KINKED, ["min(X, 8)"], ["min(Y, 8)", "min(X, 9)"]),
        (Span(Expression(1, 1, "X"), inf), ["(1 + X)..inf", "X + 1 .. inf"], ["X..inf", "1 + X"]),
        (NodeRecord(F(1, 2), 3, None, None, False), ["1/2/3", "0.5/3"], ["1/3", "0.5/4"]),
        (uct("2/5(a=3/4, b=0/1)").at("b"), ["b", "2"], ["a", "root"]),
        ("up", ["Up"], ["down"]),
        ("Left  Half", ["left half"], ["left"]),
    ],
)
def test_matches(value, right, wrong):
    assert [text for text in right + wrong if matches(text, value, rounded=False)] == right


@pytest.mark.parametrize(
    ("value", "text"),
    [([F(1, 3)], "0.33"), (frozenset([F(1, 3)]), "0.33"), (Span(F(1, 3), 1), "0.33..1")],
)
def test_rounding_reaches_the_parts_of_a_value(value, text):
    assert matches(text, value, rounded=True)
    assert not matches(text, value, rounded=False)


@pytest.mark.parametrize(
    ("value", "texts"),
    [
        (F(20, 3), ["6 2/3", "(2+9+9)/3", "6,67", "= 20/3", "20/3 ≈ 6.67"]),
        (F(7, 2), ["3½"]),
        (Expression(F(5), F(1, 3), "Y"), ["(15 + Y)/3", "5 + 1/3Y", "5 + y/3", "4 2/2 + Y/3"]),
        (
            Condition("Y", (Interval(high=F(4)),)),
            ["2Y < 8", "(-inf, 4)", "y < 4", "Y < 4 and Y < 5"],
        ),
        ([1, 2], ["1) (2"]),
    ],
)
def test_a_print_is_read_more_strictly_than_a_typed_answer(value, texts):
    for text in texts:
        with pytest.raises(InputError):
            matches(text, value, rounded=True)


@pytest.mark.parametrize("text", ["Y < 4 or Y < 3", "Y < 4 or 9 < Y < 5"])
def test_a_printed_condition_has_no_needless_part(text):
    assert not matches(text, Condition("Y", (Interval(high=F(4)),)), rounded=True)


def test_printed_cases_are_rounded_only_one_for_one():
    value = solve("max(chance(0, 0, X), chance(X, -1))").value
    assert matches("0.33X if X < 3; 0.5X - 0.5 if X > 3", value, rounded=True)
    assert not matches("0.5X - 0.5 if X >= 3; 0.33X if X < 3", value, rounded=True)
    assert not matches("0.3X if X < 2.5; 0.5X - 0.5 if X >= 2.5", value, rounded=True)


def test_a_print_may_round_a_short_value():
    assert matches("0.8", F(3, 4), rounded=True)
    assert matches("0.8Y", Expression(F(0), F(3, 4), "Y"), rounded=True)


def test_a_record_is_never_rounded():
    assert not matches("1/3", NodeRecord(F(1, 2), 3, None, None, False), rounded=True)


def test_a_truth_is_printed_as_one():
    with pytest.raises(InputError, match=r"^'1' is neither true nor false$"):
        matches("1", True, rounded=False)


def test_a_list_is_irrational_if_any_part_is():
    assert [is_irrational(value) for value in (1, [1], ROOT_2, [1, [ROOT_2]])] == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (frozenset(["b", 10, "a", 9]), ["9", "10", "a", "b"]),
        ([None, True, (F(1, 2), inf)], ["none", "true", ["1/2", "inf"]]),
        (solve("max(a=1, 2)").at("a"), "a"),
        (Piecewise("X", ((Interval(high=1), 2),)), "2 if X < 1"),
    ],
)
def test_values_as_json(value, written):
    assert value_json(value) == written


def test_a_whole_search_is_no_value():
    with pytest.raises(InputError, match=r"^the question gives a whole .* such as .value$"):
        value_json(solve("max(1, 2)"))


@pytest.mark.parametrize(
    ("text", "ends"),
    [("(1 + X)..9", ["1 + X", "9"]), ("≤ 2", ["-inf", "2"]), (">= -2", ["-2", "inf"])],
)
def test_ranges(text, ends):
    assert read_range(text) == ends
