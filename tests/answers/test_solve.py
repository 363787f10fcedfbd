from fractions import Fraction

import pytest

from plycheck import InputError, LimitError, solve

LECTURE = "[[3, 12, 8], [2, 4, 6], [14, 5, 2]]"
EVALUATED = "max(min@6(10, 8), min@9(4, 50))"


@pytest.mark.parametrize(
    ("tree", "options", "expected"),
    [
        ("max(1, min(1, 0))", {}, {"value": "1", "best_moves": [0]}),
        ("max(1, min(1, 0))", {"prune": "equal"}, {"move": 0, "best_moves": None}),
        ("max(1, min(1, 2))", {}, {"best_moves": [0, 1]}),
        ("max(1, min(1, 2))", {"prune": "equal"}, {"leaves_read": 2}),
        ("max(1, min(1, 2))", {"prune": "strict"}, {"leaves_read": 3}),
        ("max(2, min(1, 3))", {"prune": "equal"}, {"value": "2", "pruned": [[1, 1]]}),
        ("min(1, M=max(2, 9))", {"prune": "equal"}, {"value": "1", "named": {"M": "2..inf"}}),
        ("max(min(0, 3), min(1, 2))", {}, {"value": "1", "move": 1}),
        (
            "max(5, min(9, max(min(4, 7), 6)))",
            {"prune": "equal"},
            {"value": "6", "pruned": [[1, 1, 0, 1]]},
        ),
        ("max(2, chance(1/2: 3, 1/2: 3))", {}, {"value": "3", "move": 1}),
        ("max(3, chance(0.4: 6, 0.6: 1))", {}, {"best_moves": [0, 1]}),
        ("max(3.2, 3.9)", {}, {"move": 1}),
        ("max(min(1, -1), 0)", {}, {"move": 1}),
    ],
)
def test_faults_that_people_hit(tree, options, expected):
    found = solve(tree, **options).to_json()
    assert {field: found.get(field) for field in expected} == expected


@pytest.mark.parametrize(
    ("tree", "options", "expected"),
    [
        (LECTURE, {}, {"value": "3", "line": [0, 0], "leaves_read": 9, "visited": None}),
        (LECTURE, {"prune": "equal"}, {"pruned": [[1, 1], [1, 2]], "leaves_read": 7}),
        (LECTURE, {"prune": "equal", "order": "best"}, {"leaves_read": 5, "move": 0}),
        (LECTURE, {"prune": "equal", "order": "reverse"}, {"pruned": [], "line": [0, 0]}),
        ("max(1, 1)", {"order": "reverse"}, {"move": 1, "best_moves": [0, 1]}),
        ("chance(1/4: 4, 3/4: 8)", {"order": "reverse"}, {"value": "7", "move": None}),
        ("max(2, min(max(0), 0))", {"prune": "strict"}, {"pruned": [[1, 1]]}),
        ("max(2, min(max(0), 0))", {"prune": "strict", "fail": "hard"}, {"pruned": []}),
        ("max(8, chance(2, 0, 5))", {"prune": "equal", "bounds": "0,11"}, {"leaves_read": 2}),
        ("max(8, chance(2, 0, 5))", {"prune": "equal"}, {"leaves_read": 4}),
        (EVALUATED, {"depth": 1}, {"value": "9", "line": [1]}),
        (EVALUATED, {"depth": 7}, {"value": "8", "line": [0, 1]}),
        (
            EVALUATED,
            {"deepen": True, "prune": "equal"},
            {"value": "8", "visited": [[1, 0], [1, 1], [0, 0], [0, 1]]},
        ),
        ("max(chance(0, 10), 6)", {"map": "x**2"}, {"value": "50", "move": 0}),
        ("max(3, Y)", {"given": "Y=4"}, {"value": "4", "unknowns": {"Y": "4"}}),
        ("p1(p2((3, 1), (1, 2)), p2((2, 1), (0, 0)))", {}, {"value": ["2", "1"], "line": [1, 0]}),
        ("max(4, belief(1, 9))", {}, {"value": ["5", "9"], "line": [1, 1]}),
        ("noisy[0.8](3, 5)", {}, {"value": "16/5", "move": None}),
        ("max(4, belief@(5, 9)(1, 9))", {"depth": 1}, {"value": ["5", "9"]}),
        ("(1, 2)", {"order": "best"}, {"value": ["1", "2"]}),
        ("7", {}, {"value": "7", "move": None, "line": None}),
        ("chance(1, 2)", {}, {"assumptions": ["uniform"]}),
        ("max(min(?, ?), min(?, ?))", {"can_prune": ["2.2"]}, {"can_prune": True}),
        ("max(min(?, ?), min(?, ?))", {"can_prune": ["2.2", "1.2"]}, {"can_prune": False}),
    ],
)
def test_questions(tree, options, expected):
    found = solve(tree, **options).to_json()
    assert {field: found.get(field) for field in expected} == expected


def test_results_hold_fractions():
    found = solve([[1, 2], [0.1, 3]], layers="max,chance")
    assert type(found.value) is type(found.at("1.1").value) is Fraction
    assert found.value == Fraction(31, 20)


def test_a_node_tells_its_working():
    assert solve(LECTURE).at("3").running == [14, 5, 2]
    assert solve("noisy[0.8](5, 3)").root.weights == [Fraction(1, 10), Fraction(9, 10)]
    cut = solve("max(5, min(2, 9))", prune="equal", fail="hard").at("2")
    assert (cut.returned, str(cut.value), cut.move) == (5, "-inf..2", None)


@pytest.mark.parametrize(
    ("tree", "options", "cause"),
    [
        ("max(4, belief(1, 9))", {"prune": "equal"}, "not beliefs"),
        ("chance((1, 2), (3, 4))", {"prune": "equal", "bounds": "0,9"}, "one number per node"),
        ("max(8, chance(2, 0, 50))", {"prune": "equal", "bounds": "0,11"}, r"leaf 2\.3 holds 50"),
        (LECTURE, {"prune": "equal", "bounds": "5,1"}, "lower one first"),
        (LECTURE, {"bounds": "0,9"}, "needs a cut rule"),
        (LECTURE, {"prune": "sometimes"}, "equal or strict"),
        (LECTURE, {"depth": 1}, "node 1, which has no evaluation"),
        (LECTURE, {"depth": -1}, "whole number"),
        (LECTURE, {"chooses": "4"}, "has children 1 to 3"),
        (LECTURE, {"chooses": 1}, "in quotes"),
        (LECTURE, {"chooses": "root"}, "nobody chooses"),
        (LECTURE, {"can_prune": ["2.2"]}, "whose leaves are all"),
        (LECTURE, {"given": "3"}, "no free unknown"),
        ("max(1, Y)", {"map": "x*x"}, "number at every leaf"),
        ("max(a, b, c, Y)", {"prune": "equal", "bounds": "0,U"}, "only 4 unknowns"),
        ("max(1, ?)", {"order": "best"}, "each needs a number"),
    ],
)
def test_refusals(tree, options, cause):
    with pytest.raises(InputError, match=cause):
        solve(tree, **options)


def test_a_tree_too_deep_for_the_reference_says_so():
    deep = "max(0, min(2, " * 50_000 + "1" + "))" * 50_000
    found = solve(deep)
    assert (found.value, found.checked_by, len(found.line)) == (1, ("oracle",), 100_000)
    assert "too deep for the reference" in str(found)
    with pytest.raises(LimitError, match="too deep"):
        solve(deep, only="reference")


def test_paths_past_the_limit_are_refused():
    with pytest.raises(LimitError, match="path entries"):
        solve("max(0, " * 5_000 + "1" + ")" * 5_000, prune="equal").to_json()


def test_numbers_that_grow_without_end_are_refused():
    with pytest.raises(LimitError, match="4,000 digits"):
        solve("chance(1/7: 1, 6/7: " * 5_000 + "0" + ")" * 5_000)


def test_a_map_may_not_bring_in_floats():
    with pytest.raises(InputError, match="an int or a Fraction"):
        solve("max(3, 1)", map=lambda x: x * 0.1)


def test_the_edge_of_a_window_is_not_called_a_bound_on_a_known_value():
    text = solve("max(2, min(4, 0))", prune="equal", fail="hard").text(steps=True)
    assert "[2] returns 2, which is the edge of its window: [2] = 0." in text


@pytest.mark.parametrize(
    ("tree", "options", "start"),
    [
        (LECTURE, {"prune": "equal"}, "the reference and the oracle agree"),
        (LECTURE, {"chooses": "1"}, "the condition was derived once"),
        (LECTURE, {"order": "best"}, "the order was derived once"),
        (EVALUATED, {"deepen": True}, "the order was derived once"),
        ("max(1, Y)", {"chooses": "1"}, "the condition and the value were derived once"),
        ("max(?, ?)", {"can_prune": ["2"]}, 'the "no" was derived once'),
        ("max(min(?, ?), min(?, ?))", {"can_prune": ["2.2"]}, "the reference and the oracle agree"),
    ],
)
def test_the_checked_line_says_what_was_derived_once(tree, options, start):
    assert f"Checked {start}" in " ".join(str(solve(tree, **options)).split())


def test_the_note_names_a_range_that_the_other_rule_would_read():
    text = str(solve("max(3, min(3, ?, 1))", prune="equal"))
    assert "(--prune strict) would read leaf 2.2, whose value is not given\n" in text


def test_updating_first_changes_the_working_and_no_answer():
    last, first = (solve("max(3, min(2, 7))", prune="equal", update=u) for u in ("last", "first"))
    assert first.to_json() == last.to_json()
    assert first.full.best_moves == [0]
    assert "v = 2; α = 3, β = +∞." in last.text(steps=True)
    assert "v = 2; α = 3, β = 2." in first.text(steps=True)
