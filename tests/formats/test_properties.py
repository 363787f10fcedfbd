"""Round trips, and fuzzing. PLYCHECK_FUZZ sets the number of cases, for a longer run."""

import json
import os
from fractions import Fraction
from itertools import count

from hypothesis import given, settings
from hypothesis import strategies as st

from plycheck.formats import (
    parse_tree,
    read_input,
    read_records,
    read_tree,
    write_records,
    write_tree,
)
from plycheck_spec.errors import InputError
from plycheck_spec.records import Records
from tests.formats.test_cs188 import TEST
from tests.formats.test_efg import GAME

CASES = int(os.environ.get("PLYCHECK_FUZZ", "400"))

NOTATION = 'A=max("b c"=chance(0.4: Y, X: 0..inf), noisy[0.8]@2(?, -1/3), g=min(X, 25%)) # end'
SEEDS = [
    NOTATION,
    "p1(p2@(0, 1)((3, 1), (1, 2)), chance((2, 1), (0, X)))",
    "max(4; belief[0,3](1,5; (9; 2)))",
    "[[3, 12], [2, [4]], chance(1, 2)]",
    "6/13(A=3/5(2/2(end), 0.5/2(1/1, ...)), -2/4(…))",
    write_tree(parse_tree(NOTATION), "json").replace(" ", "").replace("\n", ""),
    '{"u": 1, "n": 3, "open": true, "untried": 2, "children": [{"u": 0.5, "n": 1, "name": "a"}]}',
    GAME,
    TEST,
]
PIECES = [*'()[]{},;:=@#"\\/|?%-.019eXO \n\0½é', "..", "...", "inf", "end", "p2", "null", '"""']
EDITS = st.lists(
    st.tuples(st.integers(0, 500), st.integers(0, 4), st.sampled_from(["", *PIECES])),
    min_size=1,
    max_size=3,
)


def check_round_trips(found):
    if isinstance(found, Records):
        for format in ("notation", "json"):
            assert read_records(write_records(found, format)) == found
    else:
        assert read_tree(write_tree(found.tree, "json")) == found.tree
        text = write_tree(found.tree, "notation")
        assert write_tree(parse_tree(text), "notation") == text


def check_answer_or_refusal(given):
    try:
        found = read_input(given)
    except InputError:
        return
    check_round_trips(found)


def test_the_seeds_are_read():
    for seed in SEEDS:
        check_round_trips(read_input(seed))


@settings(max_examples=3 * CASES)
@given(st.sampled_from(SEEDS), EDITS)
def test_a_damaged_file_gives_a_tree_or_a_refusal(text, edits):
    for place, length, piece in edits:
        place %= len(text)
        text = text[:place] + piece + text[place + length :]
    check_answer_or_refusal(text)


@settings(max_examples=CASES)
@given(st.lists(st.sampled_from([*PIECES, "max(", "chance(", "1/2", "1/2("]), max_size=12))
def test_any_text_gives_a_tree_or_a_refusal(pieces):
    check_answer_or_refusal("\n" + "".join(pieces))


SCALARS = st.sampled_from([None, True, 0, 1, -2.5, "X", "?", "leaf", "max", "chance", "p1", ""])
KEYS = st.sampled_from(["kind", "value", "children", "weights", "p", "name", "u", "n", "open"])


@settings(max_examples=CASES // 2)
@given(st.recursive(SCALARS, lambda x: st.lists(x) | st.dictionaries(KEYS, x), max_leaves=8))
def test_any_json_gives_a_tree_or_a_refusal(objects):
    check_answer_or_refusal(json.dumps(objects))
    if not isinstance(objects, str):
        check_answer_or_refusal(objects)


NUMBERS = st.builds(Fraction, st.integers(-999, 999), st.integers(1, 40))
NESTED = st.recursive(NUMBERS, lambda x: st.lists(x, min_size=1, max_size=4), max_leaves=12)


@given(NESTED, st.text("aé\\#,;()[]{}=: ").map(str.strip), st.randoms(use_true_random=False))
def test_every_format_keeps_the_whole_tree(nested, label, random):
    numbers = count()

    def node(item):
        named = {"name": f"{label}n{next(numbers)}"} if random.random() < 0.3 else {}
        if not isinstance(item, list):
            return {"kind": "leaf", "value": item, **named}
        kind = random.choice(["max", "min", "chance"])
        shares = [random.randint(1, 5) for _ in item]
        weights = [Fraction(share, sum(shares)) for share in shares] if kind == "chance" else None
        return {"kind": kind, "weights": weights, "children": list(map(node, item)), **named}

    tree = read_tree(node(nested))
    for format in ("notation", "json", "efg"):
        assert read_tree(write_tree(tree, format)) == tree
