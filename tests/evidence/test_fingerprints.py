"""Fingerprints differ for unequal steps, and are equal for those that the two sides make alike."""

from collections import namedtuple
from enum import Enum
from fractions import Fraction
from itertools import combinations

import pytest

from plycheck.fingerprints import by_value, quick

Pair = namedtuple("Pair", "left right")
Side = Enum("Side", "LEFT RIGHT")
ONE, OTHER = object(), object()
BOTH = pytest.mark.parametrize("fingerprint", [quick, by_value])
THIRD = Fraction(1, 3)


@BOTH
@pytest.mark.parametrize("beside", [0, THIRD, ONE])
def test_unequal_fields_have_unequal_fingerprints(fingerprint, beside):
    numbers = [0, 1, 2, -1, -2, THIRD, Fraction(1, 2), Fraction(2, 3), Fraction(3), Fraction(4)]
    tuples = [(), (1, 3), Pair(3, 1), (ONE, 1), (1, ONE), (OTHER, 1), (THIRD,), (THIRD, 1)]
    fields = [*numbers, *tuples, None, "1", b"1", *Side, ONE, OTHER, tuple, object]
    # Each field stands twice, since one that was seen is looked up.
    taken = {
        pair: fingerprint([("leaf", beside, *pair)])
        for field in fields
        for pair in [(field, field), (field, beside)]
    }
    assert [(a, b) for a, b in combinations(taken, 2) if taken[a] == taken[b]] == []


@BOTH
@pytest.mark.parametrize(
    ("one", "other"),
    [(3, Fraction(3)), (THIRD, Fraction(2, 6)), (Pair(1, THIRD), (1, Fraction(2, 6)))],
)
def test_the_sides_may_make_their_own_fractions(fingerprint, one, other):
    steps, others = ([("leaf", THIRD, field)] for field in (one, other))
    assert fingerprint(steps) == fingerprint(others)


def test_by_value_does_not_depend_on_what_is_shared():
    shared = (1, "a")
    for beside in (0, THIRD, ONE):
        steps = [("leaf", shared, beside), ("leaf", shared, beside)]
        assert by_value(steps) == by_value([steps[0], ("leaf", (*shared,), beside)])
    holder = (ONE, 1)
    assert by_value([("leaf", holder, holder)]) == by_value([("leaf", holder, (*holder,))])


@BOTH
def test_only_what_is_not_plain_is_kept(fingerprint):
    plain = [1, "a", 0.5, True, b"a", None, Pair(1, 2)]
    assert fingerprint([("leaf", *plain, ONE, Pair(OTHER, 1))]).objects == [ONE, OTHER]
    assert fingerprint([("leaf", *plain, THIRD, Side.LEFT)]).objects == []
