"""Kinds of question from real exams. Each answer was worked by hand."""

import pytest

import plycheck

MORRA = "min(chance(p: 2, 1-p: -3), chance(p: -3, 1-p: 4))"


@pytest.mark.parametrize(
    ("tree", "options", "condition"),
    [
        ("max(chance(p: 10, 1-p: 0), 4)", {"chooses": "1"}, "2/5 < p <= 1"),
        ("max(min(max(6-c, 1), 2), 7-c)", {"chooses": "1"}, "c > 6"),
        ("max(min(5, x), min(y, 6))", {"prune": "equal", "prunes": "2.2"}, "y <= 5 and y <= x"),
    ],
    ids=["a free probability", "a cost in the leaves", "several unknowns"],
)
def test_conditions(tree, options, condition):
    assert plycheck.solve(tree, **options).to_json()["condition"] == condition


def test_the_best_mixed_strategy_in_two_finger_morra():
    found = plycheck.solve(MORRA, optimise="max").to_json()
    assert found["optimum"] == {"at": "p = 7/12", "value": "-1/12"}
