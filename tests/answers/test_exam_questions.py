"""Kinds of question from real exams. Each answer was worked by hand."""

import json
from fractions import Fraction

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


def test_a_leafs_own_range_proves_a_cut():
    tree = "max(chance(10, 8, 3), chance(2, 15, 7), chance(6, 5, -inf..10))"
    solution = plycheck.solve(tree, prune="equal")
    assert (solution.value, solution.pruned) == (8, [(2, 2)])


def test_an_evaluation_that_is_a_bound():
    solution = plycheck.solve("max(min@4..8(7, 8), min@1..5(4, 50))", prune="equal")
    assert (solution.value, solution.pruned, solution.leaves_read) == (7, [(1,)], 2)
    with pytest.raises(plycheck.InputError, match="node 2 has the evaluation"):
        plycheck.solve("max(min@4..8(7, 8), min@1..5(6, 50))", prune="equal")


def test_the_rotated_tree():
    asked = {"prune": "equal", "order": "best"}
    found = plycheck.solve("[[3, 12, 8], [2, 4, 6], [14, 5, 2]]", **asked).to_json()
    assert found["searched"] == "max(min(3, 8, 12), min(2, 4, 6), min(2, 5, 14))"
    blank = plycheck.solve("[[?, ?, ?], [?, ?, ?], [?, ?, ?]]", **asked)
    assert blank.visited == [(0, 0), (0, 1), (0, 2), (1, 0), (2, 0)]


def test_drawing_a_small_game(cli, tmp_path):
    text = cli("game", "tree", "nim", "--position", "4").stdout
    (file := tmp_path / "nim.txt").write_text(text, encoding="utf-8")
    tree = plycheck.solve(file).tree
    assert len(tree) == 15
    assert {*tree.names, *tree.actions} >= set(tree.children(0))
    assert cli("draw", file, "-o", tmp_path / "nim.svg").exit_code == 0


def test_tic_tac_toe_to_depth_2(cli):
    options = "--depth", "2", "--evaluation", "lines", "--symmetry"
    solution = plycheck.solve(cli("game", "tree", "tic-tac-toe", *options).stdout)
    assert (len(solution.children), len(solution.leaves)) == (3, 12)
    # After the centre, O has only two replies that are not mirrored: a corner and an edge.
    assert len(solution.children[solution.move].children) == 2
    assert solution.value == Fraction(1, 10)  # one line ahead, and a line counts a tenth of a win


def test_a_paranoid_player(cli):
    tree = "[[[(1,6,3),(4,2,5)],[(7,1,1),(2,5,4)]],[[(3,3,6),(6,4,2)],[(5,1,3),(0,7,2)]]]"
    printed = cli("solve", tree, "--layers", "p1,p2,p3", "--paranoid", "p1", "--json").stdout
    assert json.loads(printed).items() >= {"value": "1", "move": 0}.items()


def test_another_utility_for_one_player():
    found = plycheck.solve("p1(p2((3, 1), (5, 6)), (4, 0))", map="(x[0], x[0] - x[1])").to_json()
    assert found["searched"] == "p1(p2((3, 2), (5, -1)), (4, 4))"
    assert (found["value"], found["move"]) == (["4", "4"], 1)


def test_whether_tuples_can_be_pruned():
    solution = plycheck.solve("p1(p2((3, 1), (4, 2)), p2((2, 5), (9, 0)))", prune="equal")
    assert (solution.value, solution.leaves_read, solution.pruned) == ((4, 2), 4, [])
    assert "an unread leaf may be best for all" in solution.text()


def test_for_which_c_a_node_is_selected(cli):
    printed = cli("uct", "?/20(n1=8/12, n2=3/6, n3=1/2)", "--selects", "n1", "--json").stdout
    assert json.loads(printed)["condition"] == "0 <= C < 0.2301"


def test_median_nodes():
    solution = plycheck.solve("max(median(1, 2, 30), median(0, 5, 9))")
    assert (solution.value, solution.move) == (5, 1)
