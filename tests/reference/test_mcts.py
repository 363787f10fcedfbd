from fractions import Fraction as F

import pytest

from plycheck_reference.mcts import back_up, best_child, iterate, iterate_lesson, most_visited
from plycheck_spec.errors import InputError
from plycheck_spec.game import CHANCE, END, MAX, MIN, Belief, Noisy, Player
from plycheck_spec.records import Node
from plycheck_spec.rules import Credit, Lesson, Ucb1


def record(state, u, n, *children, turn=MAX, untried=""):
    return Node(state, turn, list(untried), u, n, list(children))


def parent(n, *records):
    return record("root", 0, n, *(record(None, *pair, untried="x") for pair in records))


def expand(node):
    node.children.append(record(node.untried.pop(0), 0, 0, untried="x"))
    return len(node.children) - 1


def win(node):
    return 1


def uct(root, expand=expand, rollout=win):
    steps = []
    iterate(root, Ucb1(), Credit(), expand, rollout, steps.append)
    return steps


def lesson(root, pick=None, expand=expand):
    steps = []
    iterate_lesson(root, Credit("root"), expand, win, pick, steps.append)
    return steps


@pytest.mark.parametrize(
    ("node", "formula", "best"),
    [
        (parent(5, (3, 4), (0, 1)), Ucb1(), 1),
        (parent(5, (3, 4), (0, 1)), Ucb1(1), 0),
        (parent(10, (3, 4), (0, 1)), Ucb1(1), 1),  # the parent's visits, not the children's sum
        (parent(1, (1, 1), (0, 0), (0, 0)), Ucb1(), 1),
        (parent(9, (0, 2), (2, 2), (1, 2), (2, 2)), Ucb1(), 1),
        (parent(9, (2, 2), (0, 2), (1, 2)), Ucb1(), 0),
        (parent(99, (0, 0), (1, 1)), Lesson(), 1),  # 1 against 1.5: the children's sum
        (parent(1, (4, 4), (0, 0)), Lesson(), 1),  # 1.4 against 2
    ],
)
def test_best_child(node, formula, best):
    assert best_child(node, formula) == best


def test_the_move_is_the_first_most_visited():
    assert most_visited(parent(10, (6, 9), (1, 1))) == 0
    assert most_visited(parent(7, (1, 1), (0, 3), (3, 3))) == 1


def test_an_iteration_selects_expands_simulates_and_backs_up():
    b = record("b", 0, 1, turn=MIN, untried="cd")
    root = record("root", 2, 5, record("a", 3, 4, untried="x"), b)
    assert uct(root, rollout=lambda node: {"c": F(3, 4)}[node.state]) == [
        ("select", "root", 1),
        ("expand", "b", 0),
        ("rollout", "c", F(3, 4)),
        ("backup", "c", F(1, 4), 1),
        ("backup", "b", F(3, 4), 2),
        ("backup", "root", F(9, 4), 6),
    ]
    assert b.untried == ["d"]


def test_an_unvisited_root_is_expanded():
    root = record("root", 0, 0, untried="ab")
    iterate(root, Ucb1(), Credit(), expand, win)
    assert [(node.u, node.n) for node in (root, *root.children)] == [(0, 1), (1, 1)]


def test_an_open_node_is_expanded_though_it_has_children():
    root = record("root", 0, 1, record("a", 1, 1, untried="x"), untried="b")
    assert uct(root)[:2] == [("expand", "root", 1), ("rollout", "b", 1)]


def test_an_unvisited_child_is_rolled_out_and_not_expanded():
    root = record("root", 0, 1, record("a", 0, 0, untried="x"))
    assert uct(root)[:2] == [("select", "root", 0), ("rollout", "a", 1)]


@pytest.mark.parametrize("search", [uct, lesson])
def test_a_finished_game_gains_no_child(search):
    end = record("a", 2, 2, turn=END)
    search(record("root", 0, 2, end))
    assert (end.u, end.n, end.children) == (3, 3, [])


@pytest.mark.parametrize("search", [uct, lesson])
@pytest.mark.parametrize("turn", ["median", None, Player(0), Belief(F(1, 2)), Noisy(1)])
@pytest.mark.parametrize("visits", [0, 1])
def test_another_turn_on_the_path_is_refused_and_nothing_is_backed_up(search, turn, visits):
    odd = record("a", 0, visits, turn=turn, untried="x")
    for root in (odd, record("root", 0, visits, odd)):
        with pytest.raises(InputError) as refusal:
            search(root)
        assert str(refusal.value) == f"Monte Carlo tree search has no rule for the turn {turn!r}"
        assert (root.n, odd.n, odd.children) == (visits, visits, [])


@pytest.mark.parametrize("search", [uct, lesson])
def test_another_turn_off_the_path_is_not_refused(search):
    root = record("root", 0, 2, record("a", 0, 1, turn="median"), record("b", 1, 1, turn=END))
    assert search(root)[0] == ("select", "root", 1)


def test_a_finished_root_is_rolled_out():
    assert uct(record("root", 0, 0, turn=END)) == [("rollout", "root", 1), ("backup", "root", 0, 1)]


@pytest.mark.parametrize("search", [uct, lesson])
def test_chance_draws_and_descent_goes_on_through_an_old_outcome(search):
    old = record("b", 0, 1, record("c", 0, 0, untried="x"))
    root = record("root", 0, 2, record("a", 1, 1, turn=END), old, turn=CHANCE)
    assert search(root, expand=lambda node: 1)[:3] == [
        ("expand", "root", 1),
        ("select", "b", 0),
        ("rollout", "c", 1),
    ]


@pytest.mark.parametrize(
    ("rule", "turns", "shares"),
    [
        ("root", (MAX, MIN, MAX), [4, 4, 4]),
        ("root", (MIN, MAX, MIN), [3, 3, 3]),
        ("root", (CHANCE, MIN, END), [4, 4, 4]),
        ("parent", (MAX, MIN, MAX, END), [3, 4, 3, 4]),
        ("parent", (MIN, MIN, MAX, END), [4, 3, 3, 4]),
        ("parent", (CHANCE, MIN, CHANCE, MIN), [3, 4, 3, 4]),
    ],
)
def test_shares(rule, turns, shares):
    path, steps = [record(depth, 10, 5, turn=turn) for depth, turn in enumerate(turns)], []
    back_up(path, 4, Credit(rule, low=2, high=5), steps.append)
    assert [(node.u, node.n) for node in path] == [(10 + share, 6) for share in shares]
    assert steps == [("backup", node.state, node.u, 6) for node in reversed(path)]


def test_the_lesson_expands_every_move_and_picks_among_ties():
    assert lesson(record("root", 0, 0, untried="ab"), pick={2: 1}.get) == [
        ("expand", "root", 0),
        ("expand", "root", 1),
        ("select", "root", 1),
        ("rollout", "b", 1),
        ("backup", "b", 1, 1),
        ("backup", "root", 1, 1),
    ]


def test_the_lesson_picks_among_the_best_only():
    root = parent(6, (0, 1), (0, 1), (1, 1), (0, 1), (1, 1), (1, 1))
    assert lesson(root, pick={3: 1}.get)[0] == ("select", "root", 4)


def test_the_lesson_scores_by_its_own_formula_and_needs_no_pick_without_a_tie():
    assert lesson(parent(1, (0, 0), (1, 1)))[0] == ("select", "root", 1)
