"""A kind of node is one row of the table: these tests add rows, and change nothing else."""

from dataclasses import dataclass
from enum import Enum
from fractions import Fraction as F

import pytest

from plycheck.formats import parse_records, parse_tree, read_tree, write_tree
from plycheck.kinds import KINDS, Glyph, NodeKind, kind_of, preference
from plycheck_spec.errors import InputError
from plycheck_spec.game import CHANCE, END, MAX, MIN, Belief, Kind, Noisy, Player

MIDDLE = Enum("Extra", ["MIDDLE"]).MIDDLE


@dataclass(frozen=True)
class Blend:
    p: F


def odd_only(count):
    return None if count % 2 else "middle needs an odd number of children"


@pytest.fixture
def new_rows(monkeypatch):
    glyph = Glyph("000000", circle=True)
    rows = [
        NodeKind("middle", MIDDLE, glyph, "a middle node", "", refuses_children=odd_only),
        NodeKind("blend", Blend, glyph, "a blend node", "", parameter="probability"),
    ]
    for row in rows:
        monkeypatch.setitem(KINDS, row.turn, row)


@pytest.mark.usefixtures("new_rows")
@pytest.mark.parametrize("format", ["notation", "json"])
def test_a_new_row_is_read_and_written(format):
    text = "max(A=middle(1, 2, 30), blend[0.25]@3(4, 5))"
    tree = parse_tree(text)
    assert tree.turns == [MAX, MIDDLE, END, END, END, Blend(F(1, 4)), END, END]
    assert write_tree(read_tree(write_tree(tree, format))) == text
    assert preference(MIDDLE) is None


@pytest.mark.usefixtures("new_rows")
def test_a_new_row_is_a_layer():
    assert write_tree(parse_tree("[[1, 2, 3]]", layers="max,MIDDLE")) == "max(middle(1, 2, 3))"


@pytest.mark.usefixtures("new_rows")
@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: parse_tree("max(1, middle(1, 2))"), "column 8: middle needs an odd"),
        (lambda: read_tree({"kind": "middle", "children": [1, 2]}), "odd number"),
        (lambda: parse_tree("[1, 2]", layers="middle"), "odd number"),
        (lambda: parse_tree("midle(1)"), "did you mean middle"),
        (lambda: parse_tree("blend(1)"), "needs the probability"),
        (lambda: parse_tree("p1(middle((1, 2)))"), "middle cannot stand in a tree with p1"),
        (lambda: parse_tree("belief(middle(1))"), "middle cannot stand in a tree with belief"),
        (lambda: parse_tree("middle((1, 2))"), "middle cannot compare tuples"),
        (lambda: parse_records("middle(1)"), "this is a game tree"),
        (lambda: write_tree(parse_tree("middle(1)"), "efg"), "cannot hold a middle node"),
    ],
)
def test_refusals_know_a_new_row(attempt, cause):
    with pytest.raises(InputError, match=cause):
        attempt()


def test_a_turn_with_no_row_is_refused():
    with pytest.raises(InputError, match="not a kind of node"):
        kind_of(MIDDLE)


def test_every_turn_without_a_parameter_has_its_row():
    assert [kind_of(turn).name for turn in Kind] == [turn.value for turn in Kind]


def test_the_outline_alone_tells_kinds_apart():
    outlines = [(row.glyph.polygon, row.glyph.circle) for row in KINDS.values() if row.glyph]
    assert len(set(outlines)) == len(outlines) == len(KINDS) - 1


PAIRS = [(1, 9), (5, 2)]


@pytest.mark.parametrize(
    ("turn", "values", "best", "phrase", "equation"),
    [
        (MAX, [3, 5], 5, "a MAX node", "max(3, 5)"),
        (MIN, PAIRS, (1, 9), "a MIN node", "the least believed part of (1, 9), (5, 2)"),
        (CHANCE, [3, 5], None, "a chance node", "the weighted mean of 3, 5"),
        (Player(1), PAIRS, (1, 9), "a node of player 2", "the best for player 2 of (1, 9), (5, 2)"),
        (Noisy(F(3, 4)), [3], None, "a noisy node", "3/4 × min(3) + 1/4 × mean(3)"),
        (Belief(1), PAIRS, (1, 9), "a belief node", "(1 × min(1, 5) + 0 × max(1, 5), max(9, 2))"),
    ],
)
def test_who_chooses_and_the_words(turn, values, best, phrase, equation):
    kind, wants = kind_of(turn), preference(turn)
    assert (wants and max(values, key=wants)) == best
    assert kind.phrase(turn) == phrase
    assert kind.equation(turn, values, str, lambda weights: [*map(str, weights)]) == equation
