"""A printed phrase, put in signs and cut into parts."""

import pytest

from plycheck.key.prose import asserted_and_denied, in_signs, parts


@pytest.mark.parametrize(
    ("words", "signs"),
    [
        ("v is At Most 2", "v <= 2"),
        ("v is no less than 2", "v >= 2"),
        ("v is below 2", "v < 2"),
        ("v is more than 2", "v > 2"),
        ("about $5", "5"),
        ("minus 3", "-3"),
        ("3 wins out of 4", "3/4"),
        ("2 and a half", "2 and 1/2"),
        ("25 per cent", "25%"),
        ("2 thousand, 3 million, 4 billion", "2e3, 3e6, 4e9"),
    ],
)
def test_words_become_signs(words, signs):
    assert in_signs(words) == signs


@pytest.mark.parametrize(
    ("text", "halves"),
    [
        ("a knot", ("a knot", "")),
        ("4, NOT 5, not 6", ("4, ", " 5, not 6")),
        ("it isn't 5", ("it is", " 5")),
    ],
)
def test_a_phrase_is_cut_at_its_first_not(text, halves):
    assert asserted_and_denied(text) == halves


def test_the_longest_parts_come_first():
    assert list(parts("a v<=4.")) == [
        ["a v <= 4"],
        ["a v <=", "v <= 4"],
        ["a v", "v <=", "<= 4"],
        ["v", "<=", "4"],
    ]


@pytest.mark.parametrize(("text", "read"), [("1,5", ["1.5", "1,5"]), ("1,250", ["1.250", "1250"])])
def test_a_comma_between_digits_has_two_readings(text, read):
    assert list(parts(text)) == [read]


def test_a_long_phrase_is_read_to_60_words_in_parts_of_up_to_12():
    words = [str(number) for number in range(70)]
    longest, *_, shortest = parts(" ".join(words))
    assert (longest[0].split(), shortest) == (words[:12], words[:60])
