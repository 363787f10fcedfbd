from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plycheck import InputError, solve
from plycheck.answers.tree import by_interval
from plycheck.values.forms import value_at
from plycheck_spec import limits
from tests.trees import NUMBERS, brute_force, leaves, nodes, relabel, text, trees

EX3 = "A=max(B=chance(0.3: 5, 0.7: 1), C=chance(0.4: 5, 0.3: 9, X: Y), D=chance(0.1: 5, 0.9: 6))"
EXAM = "min(max(chance(50, 20), chance(50, 30)), max(chance(25, 35), chance(X, 36, 0..inf)))"


def test_exercise_3():
    assert solve(EX3, chooses="D").to_json() == {
        "value": "59/10 if Y < 4; 47/10 + 3/10*Y if Y >= 4",
        "leaves_read": 7,
        "named": {
            "A": "59/10 if Y < 4; 47/10 + 3/10*Y if Y >= 4",
            "B": "11/5",
            "C": "47/10 + 3/10*Y",
            "D": "59/10",
        },
        "unknowns": {"X": "3/10"},
        "condition": "Y < 4",
        "checked_by": ["reference", "oracle"],
    }


@pytest.mark.parametrize(
    ("tree", "options", "condition"),
    [
        (EX3, {"may_choose": "D"}, "Y <= 4"),
        (EX3, {"chooses": "B"}, "never"),
        (EX3, {"chooses": "C"}, "Y > 4"),
        (EXAM, {"chooses": "1"}, "X > 84"),
        (EXAM, {"chooses": "2"}, "never"),
        ("max(3, min(Y, 1))", {"chooses": "1"}, "always"),
        ("max(min(Y, 3), max(Y, 3))", {"may_choose": "1"}, "Y = 3"),
        ("max(min(Y, 3), max(Y, 3))", {"chooses": "2"}, "Y < 3 or Y > 3"),
        ("max(2, min(Y, 5), chance(Y, 0, Y))", {"chooses": "2"}, "2 < Y < 15/2"),
        ("max(3, min(Y, 9))", {"prune": "equal", "prunes": "2.2"}, "Y <= 3"),
        ("max(3, min(Y, ?))", {"prune": "strict", "prunes": "2.2"}, "Y < 3"),
        ("max(3, min(?, Y))", {"prune": "equal", "prunes": "2.2", "order": "reverse"}, "never"),
        (
            "max(chance(3, 12, 9), chance(2, ?, ?))",
            {"prune": "equal", "bounds": "0,U", "prunes": "2.2"},
            "U <= 11",
        ),
        ("p1(p2((3, 1), (1, Y)), (2, 0))", {"chooses": "2"}, "Y > 1"),
        ("max(4, belief(1, X))", {"chooses": "2"}, "X > 7"),
    ],
)
def test_conditions(tree, options, condition):
    assert str(solve(tree, **options).condition) == condition


@pytest.mark.parametrize(
    ("tree", "value", "move", "best"),
    [
        ("max(4, ?)", "4..inf", None, None),
        ("max(min(10, 8), min(4, ?), 0..5)", "8", 0, [0]),
        ("max(10, min(10, ?))", "10", 0, None),
        ("max(min(10, ?), 10)", "10", None, None),
        ("chance(0: ?, 1: 2..3)", "2..3", None, None),
        ("chance(?, 1)", "-inf..inf", None, None),
        ("max(Y, Y)", "Y", 0, [0, 1]),
        ("belief(8, X)", ["4 + 1/2*X", "8 if X <= 8; X if X > 8"], None, None),
    ],
)
def test_what_is_determined(tree, value, move, best):
    found = solve(tree).to_json()
    assert (found["value"], found.get("move"), found.get("best_moves")) == (value, move, best)


def test_reading_a_ranged_leaf_names_it():
    with pytest.raises(InputError, match=r"reads leaf 2\.1"):
        solve("max(3, min(?, 1))", prune="equal")
    with pytest.raises(InputError, match=r"reads leaf 2\.1"):
        solve("max(3, min(?, 1))", prune="equal", prunes="2.2")


def test_an_unknown_that_may_break_the_bounds_narrows_the_answer():
    found = solve("max(8, chance(2, Y))", prune="equal", bounds="0,10")
    assert str(found.value) == "8 if 0 <= Y <= 10"


def test_many_constant_siblings_cost_one_search():
    found = solve(f"max(Y, {', '.join(map(str, range(20_000)))})")
    assert str(found.value) == "19999 if Y < 19999; Y if Y >= 19999"


def test_a_flip_at_every_level_does_not_repeat_the_whole_search(monkeypatch):
    monkeypatch.setattr(limits, "NODES", 150_000)  # one search a flip would take a million
    clamps = "".join(f"max({-i}, min({i}, " for i in range(1, 251)) + "Y" + "))" * 250
    assert str(solve(clamps, only="oracle").value) == "-1 if Y <= -1; Y if -1 < Y < 1; 1 if Y >= 1"


def points(condition):
    ends = {end for interval in condition.intervals for end in interval[:2] if end is not None}
    near = {end + side * Fraction(1, 1000) for end in ends for side in (-1, 0, 1)}
    return near | set(range(-5, 7, 2))


def filled(tree, y, ranged=()):
    given = dict(ranged)
    return relabel(tree, lambda path, leaf: y if leaf == "Y" else given.get(path, leaf))


WITH_Y = st.one_of(NUMBERS, st.just("Y"))


@settings(max_examples=60)
@given(trees(leaves=WITH_Y, size=5, roots=("max",)))
def test_values_and_choices_match_brute_force_at_each_boundary(tree):
    found, tied = solve(text(tree), chooses="1"), solve(text(tree), may_choose="1").condition
    for y in points(found.condition) | points(tied):
        first, *others = map(brute_force, filled(tree, y)[1])
        assert value_at(found.value, y) == max([first, *others])
        assert found.condition.holds(y) == all(first > other for other in others)
        assert tied.holds(y) == all(first >= other for other in others)


@settings(max_examples=60)
@given(trees(leaves=st.one_of(WITH_Y, st.just("0..2")), size=3, roots=("min",)))
def test_a_condition_holds_whatever_the_ranges_hold(tree):
    ranged = [path for path, leaf in leaves(tree).items() if leaf == "0..2"]
    condition = solve(text(tree), chooses="1").condition
    for y in points(condition):
        fillings = (zip(ranged, ends, strict=True) for ends in product((0, 2), repeat=len(ranged)))
        values = [list(map(brute_force, filled(tree, y, one)[1])) for one in fillings]
        assert condition.holds(y) == all(row[0] < other for row in values for other in row[1:])


@settings(max_examples=60)
@given(trees(leaves=WITH_Y), st.sampled_from(["equal", "strict"]), st.data())
def test_pruning_conditions_match_plain_searches(tree, prune, data):
    path = data.draw(st.sampled_from([path for path, _ in nodes(tree)]))
    condition = solve(text(tree), prune=prune, prunes=path).condition
    for y in points(condition):
        visited = solve(text(filled(tree, y)), prune=prune, only="oracle").visited
        assert condition.holds(y) == all(leaf[: len(path)] != path for leaf in visited)


def test_an_unknown_bound_can_be_given():
    # The ceiling (2 + 2U)/3 reaches 8 at U = 11.
    tree = "max(8, chance(2, ?, ?))"
    assert solve(tree, prune="equal", bounds="0,U", given="U=11").pruned == [(1, 1), (1, 2)]
    with pytest.raises(InputError, match=r"reads leaf 2\.2"):
        solve(tree, prune="equal", bounds="0,U", given="U=12")


def test_values_that_a_skipped_leaf_rules_out_are_named():
    text = str(solve("max(8, chance(2, 4, 6))", prune="equal", bounds="0,U", prunes="2.2"))
    assert "6 <= U <= 11" in text
    assert "U >= 6, as otherwise a skipped leaf would break the bounds" in text


def test_an_inequality_keeps_the_cases_of_a_value_together():
    text = solve("min(max(Y, 1), 3)", chooses="1").text(steps=True)
    assert "needs [1 if Y < 1; Y if Y >= 1] < 3" in text


@given(trees(("max", "min", "chance"), st.one_of(WITH_Y, st.just("0..2"), st.just("?")), size=12))
def test_blocks_change_no_answer(tree):
    def answers(block):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(by_interval, "BLOCK", block)
            found = solve(text(tree))
        return [(found.at(path).value, found.at(path).move) for path, _ in nodes(tree)]

    assert answers(2) == answers(1_000)


@pytest.mark.parametrize(
    ("tree", "line"),
    [
        ("chance(p: 1, 2p: 3, 0.4: 0)", "p + 2p + 0.4 = 1, so p = 0.2"),
        ("chance(2p: 1, 3p: 3)", "2p + 3p = 1, so p = 0.2"),
        ("max(chance(p: 1, 1 - p: 2), chance(p: 1, 0.7: 2))", "p = 1 - (0.7) = 0.3"),
    ],
)
def test_the_working_of_a_weight_does_not_use_its_own_result(tree, line):
    assert line in solve(tree).text(steps=True)


def test_cuts_that_never_change_are_not_told_as_a_case():
    text = solve("max(Y, min(Y - 1, 5))", prune="equal").text(steps=True)
    assert "Whatever Y is: 2.2 pruned" in text
