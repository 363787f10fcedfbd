"""A wrong result that is backed up is one error, however long the path. Worked by hand."""

import pytest

import plycheck
from plycheck.slips.marking import mark_uct

TREE = "A=2/4(B=2/3(D=1/1(...)))"
NODES = ("new", "D", "B", "A")


@pytest.mark.parametrize(
    ("credit", "records", "errors"),
    [
        ("root", "1/1 2/2 3/4 3/5", []),
        ("root", "0/1 1/2 2/4 2/5", ["new"]),
        ("root", "1/1 2/2 2/4 2/5", ["B"]),
        ("root", "0/1 2/2 3/4 2/5", ["new", "A"]),
        # No rollout gives 2, or counts twice.
        ("root", "1/1 3/2 4/4 3/5", ["D", "B"]),
        ("root", "1/1 2/3 3/5 3/5", ["D", "B"]),
        ("parent", "1/1 1/2 3/4 2/5", []),
        ("parent", "0/1 2/2 2/4 3/5", ["new"]),
        ("parent", "0/1 1/2 2/4 2/5", ["new", "B"]),
    ],
)
def test_a_record_follows_from_the_one_below(credit, records, errors):
    result = plycheck.uct(TREE, result="win", credit=credit)
    said = dict(zip(NODES, records.split(), strict=True))
    parts = zip(NODES, mark_uct(result, answer=said).parts, strict=True)
    assert [node for node, part in parts if not (part.right or part.follows)] == errors
