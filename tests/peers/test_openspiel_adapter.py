"""OpenSpiel's own searches, put through `plycheck diff`."""

from pathlib import Path

import pytest

from plycheck.testing import assert_agrees

ADAPTER = f"{Path(__file__).parents[2] / 'examples' / 'openspiel_adapter.py'}:answer"


@pytest.mark.parametrize(
    ("task", "checked"),
    [
        ("minimax", ["value", "move"]),
        ("alphabeta", ["value", "move", "visited"]),
        ("expectimax", ["value", "move"]),
        ("uct", ["selected"]),
        ("tic-tac-toe", ["move"]),
    ],
)
def test_openspiel_agrees(task, checked):
    assert assert_agrees(ADAPTER, task, timeout=60).checked == checked


def test_openspiel_cuts_on_equality():
    with pytest.raises(AssertionError, match="another convention: it cuts on equality"):
        assert_agrees(ADAPTER, "alphabeta", prune="strict", timeout=60)
