"""The reader of typed values: what is printed reads back, and what the table cannot hold."""

import random
from fractions import Fraction as F
from math import inf, nan

import pytest

from plycheck import solve
from plycheck.render.wording import relation, value_in_full, value_text
from plycheck.values.forms import Expression, Piecewise, Span, value_json
from plycheck.values.intervals import Condition, Interval
from plycheck.values.typed import Fit, read_condition, read_record, read_truth, read_value
from plycheck_spec.errors import InputError, LimitError


def number(rng):
    return F(rng.randint(-999, 999), rng.choice([1, 1, 2, 3, 7, 10, 100, 128, 10**7, 3 * 10**9]))


def line(rng):
    slope = rng.choice([F(1), F(-1), number(rng) or F(2)])
    return Expression(rng.choice([F(0), number(rng)]), slope, "Y")


def form(rng):
    one, other = (rng.choice([number, line])(rng) for _ in range(2))
    spans = [Span(-inf, one), Span(one, inf), Span(-inf, inf)]
    return rng.choice([one, one, one, inf, -inf, *spans, one if one == other else Span(one, other)])


def intervals(rng):
    """Some of the points and open stretches that a few boundaries make, rising."""
    ends = sorted({number(rng) for _ in range(rng.randint(1, 3))})
    cells = [Interval(high=ends[0])]
    for low, high in zip(ends, [*ends[1:], None], strict=True):
        cells += [Interval.point(low), Interval(low, high)]
    return [cell for cell in cells if rng.random() < 0.7] or cells


def single(rng):
    if rng.random() < 0.7:
        return form(rng)
    joined = Condition.union("Y", intervals(rng)).intervals
    return Piecewise("Y", tuple((at, form(rng)) for at in rng.choice([joined, intervals(rng)])))


def test_every_printed_value_reads_back():
    rng = random.Random(1)
    for _ in range(300):
        value = single(rng)
        for text in (value_text(value), value_in_full(value), relation(value), value_json(value)):
            assert read_value(text, "Y").fit(value) is Fit.EXACT, text


def test_every_printed_tuple_reads_back():
    rng = random.Random(2)
    for _ in range(100):
        part = rng.choice([number, single])
        value = tuple(part(rng) for _ in range(rng.randint(1, 3)))
        for text in (value_text(value), value_in_full(value), relation(value)):
            assert read_value(text, "Y", len(value)).fit(value) is Fit.EXACT, text


def test_conditions_read_back_and_fit_just_where_they_agree_at_every_point():
    rng = random.Random(3)
    points = [F(half, 2) for half in range(-1, 4)]
    cells = [Interval(high=F(0)), Interval.point(F(0)), Interval(F(0), F(1))]
    cells += [Interval.point(F(1)), Interval(F(1))]
    for _ in range(500):
        said, found = (Condition.union("Y", [c for c in cells if rng.random() < 0.6]) for _ in "ab")
        domain = Condition.union("Y", [c for c in cells if rng.random() < 0.5] or cells)
        typed = read_condition(str(said), "Y")
        agree = all(said.holds(y) == found.holds(y) for y in points if domain.holds(y))
        assert typed.value == said
        assert typed.fit(found, domain) is (Fit.EXACT if agree else Fit.WRONG)


KINKED = solve("max(6, chance(5, 5, Y))").value
STEP = Piecewise("Y", ((Interval(high=F(0), has_high=True), F(1)), (Interval(F(0)), F(2))))
DOT = Piecewise("Y", ((Interval(high=0), 1), (Interval.point(0), 5), (Interval(0), 1)))


@pytest.mark.parametrize(
    ("text", "found", "fit"),
    [
        ("max(6, (10 + Y)/3)", KINKED, Fit.EXACT),
        ("(10 + Y)/3 if Y ≥ 8; 6 if Y < 8", KINKED, Fit.EXACT),
        ("6 if Y < 8; (10 + Y)/3 if Y > 8", KINKED, Fit.EXACT),
        ("6, if Y <= 8; (10 + Y)/3 otherwise", KINKED, Fit.EXACT),
        ("max(6, 3.33 + 0.33Y)", KINKED, Fit.ROUNDED),
        ("6 if Y < 8; 3.3 + 0.3Y if Y >= 8", KINKED, Fit.ROUNDED),
        ("6 if Y < 9; (10 + Y)/3 if Y >= 9", KINKED, Fit.WRONG),
        ("6 if Y < 8; 7 if Y = 8; (10 + Y)/3 if Y > 8", KINKED, Fit.WRONG),
        ("6 if Y <= 8", KINKED, Fit.WRONG),
        ("6", KINKED, Fit.WRONG),
        ("max(6.7, Y)", solve("max(20/3, Y)").value, Fit.ROUNDED),
        ("6.7 if Y < 6.7; Y if Y ≥ 6.7", solve("max(20/3, Y)").value, Fit.ROUNDED),
        ("1 if Y < 0; 2 if Y >= 0", STEP, Fit.WRONG),
        ("1 if Y < 0; 1 if Y > 0", DOT, Fit.WRONG),
        ("Y", Expression(F(0), F(1), "X"), Fit.WRONG),
        ("in 0.3..7", Span(F(1, 3), 7), Fit.ROUNDED),
        ("3", 3, Fit.EXACT),
        ("0.1", 0.1, Fit.EXACT),
    ],
)
def test_fits(text, found, fit):
    assert read_value(text, "Y").fit(found) is fit


def test_cases_count_only_where_the_unknown_can_be():
    domain = read_condition("Y >= 8", "Y").value
    assert read_value("(10 + Y)/3", "Y").fit(KINKED, domain) is Fit.EXACT
    assert read_value("6", "Y").fit(KINKED, domain) is Fit.WRONG
    assert read_value("6", "Y").fit(KINKED, read_condition("Y = 8", "Y").value) is Fit.EXACT
    assert read_value("9 if Y > 8", "Y").fit(6, read_condition("Y = 8", "Y").value) is Fit.WRONG


@pytest.mark.parametrize(
    "found", [None, True, "1", nan, inf, [1], (), (1, None), {}, Span(None, 1)]
)
def test_anything_else_is_wrong(found):
    values = [read_value(text, "Y") for text in ("1", "1.0", "<= 1", "Y", "1 if Y > 0")]
    conditions = [read_condition(text, "Y") for text in ("always", "never", "Y < 0.5")]
    for typed in (*values, *conditions, read_value("(1, 1)", parts=2)):
        assert typed.fit(found) is Fit.WRONG


def test_a_reading_has_its_value_and_places():
    texts = ["0.670", "67%", "-6,7", "= 1.5", "7", "1/2", "≤ 0.5", "20/3 ≈ 6.67", "0.5 + 1 = 1.50"]
    assert [(typed.value, typed.places) for typed in map(read_value, texts)] == [
        (F(67, 100), 3),
        (F(67, 100), 2),
        (F(-67, 10), 1),
        (F(3, 2), 1),
        (7, None),
        (F(1, 2), None),
        (Span(-inf, F(1, 2)), None),
        (F(20, 3), None),
        (F(3, 2), None),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("6 (2/3)", r"6 \+ 2/3 or 6 \* 2/3"),
        ("max(1,5, Y)", "'1.5' or '1, 5'"),
        ("1,250", "1.250 or 1250"),
        ("[3,7]", r"3\.7 or 3\.\.7"),
        ("seven", r"'seven' as a value; write it like .* 0\.3Y"),
        ("(" * 1000, "cannot read"),
        ("-" * 1990 + "1", "cannot read"),
        ("1" + "+1" * 990 + "+", "cannot read"),
        ("1 if always; 1/0 if Y < 0", "cannot read"),
    ],
    ids=lambda text: text[:12],
)
def test_a_refusal_says_how_to_write_it(text, message):
    with pytest.raises(InputError, match=message):
        read_value(text, "Y")


def test_long_text_and_long_numbers_are_refused():
    with pytest.raises(LimitError, match="digits"):
        read_value("*".join(["9e999"] * 300))
    with pytest.raises(LimitError, match="2,000 characters"):
        read_value("1+" * 10_000 + "1")


def test_records():
    texts = ["2/5", "(1/3)/5", "1/3/5", "2,5/4", "−1 / 4", "0/0", "2½/4"]
    records = [(2, 5), (F(1, 3), 5), (F(1, 3), 5), (F(5, 2), 4), (-1, 4), (0, 0), (F(5, 2), 4)]
    assert list(map(read_record, texts)) == records


@pytest.mark.parametrize("text", ["", "2", "2/", "/5", "2/2.5", "2/-5", "inf/5", "1..2/5"])
def test_what_is_no_record(text):
    with pytest.raises(InputError, match="as a record; write it like 2/5"):
        read_record(text)


def test_truths():
    assert [read_truth(text) for text in (" Yes", "TRUE", "no", "false")] == [1, 1, 0, 0]
    with pytest.raises(InputError, match="write yes or no"):
        read_truth("1")
