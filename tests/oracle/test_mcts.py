from fractions import Fraction as F

import pytest

from plycheck_oracle import mcts
from plycheck_spec.errors import InputError
from plycheck_spec.game import CHANCE, END, MAX, MIN, Belief, Noisy, Player
from plycheck_spec.records import Node
from plycheck_spec.rules import Credit, Lesson, Ucb1
from tests.oracle.games import DEPTHS, HALF, UNKNOWN_TURNS


def record(u, n, *children, state=None, turn=MAX, untried=()):
    return Node(state, turn, list(untried), u, n, list(children))


def expand(node):
    """A move is the name of the state that it leads to. Chance draws its last outcome."""
    if node.turn is not CHANCE:
        node.children.append(record(0, 0, state=node.untried.pop(0), turn=MIN, untried="xy"))
    return len(node.children) - 1


def uct(root, result, emit=None):
    mcts.iterate(root, Ucb1(), Credit(), expand, lambda _: result, emit)


def lesson(root, result, emit=None, pick=lambda _: 0):
    mcts.iterate_lesson(root, Credit("root"), expand, lambda _: result, pick, emit)


def steps(iteration, root, result, **options):
    emitted = []
    iteration(root, result, emitted.append, **options)
    return emitted


@pytest.mark.parametrize(
    ("visits", "records", "formula", "best"),
    [
        (5, [(3, 4), (0, 1)], Ucb1(), 1),
        (1, [(1, 1), (0, 0), (0, 0)], Ucb1(), 1),
        (0, [(0, 0), (0, 0)], Ucb1(), 0),
        (7, [(0, 2), (1, 2), (1, 2), (0, 2)], Ucb1(), 1),
        (7, [(0, 1), (1, 2), (2, 4), (0, 1)], Ucb1(0), 1),
        (7, [(-3, 2), (-1, 2), (-2, 2)], Ucb1(), 1),
        (9, [(0, 1), (10**17, 1), (10**17, 1), (10**17 + 1, 1), (0, 1)], Ucb1(), 3),
        (2, [(0, 1), (10**400, 1)], Ucb1(), 1),
        (3, [(2, 2), (0, 1)], Ucb1(10**400), 1),
        (99, [(0, 0), (2, 2)], Lesson(), 1),
        (1, [(2, 3), (0, 0)], Lesson(), 1),
    ],
)
def test_best_child(visits, records, formula, best):
    assert mcts.best_child(record(0, visits, *[record(*r) for r in records]), formula) == best


def test_twins_and_clear_leads_need_no_exact_arithmetic(monkeypatch):
    monkeypatch.setattr(mcts, "compare", None)
    assert mcts.best_child(record(0, 7, record(0, 2), record(1, 2), record(1, 2)), Ucb1()) == 1
    assert mcts.best_child(record(0, 3, record(2, 2), record(0, 1)), Ucb1(10**300)) == 1
    root = record(0, 4, record(0, 2, turn=END), record(1, 2, turn=END))
    assert steps(uct, root, 1)[0] == ("select", None, 1)


def test_uct_selects_exactly_where_floats_cannot_tell():
    root = record(0, 3, *[record(10**17 + more, 1, turn=END) for more in (0, 1, 1)])
    assert steps(uct, root, 1)[0] == ("select", None, 1)


def test_most_visited_is_not_the_best_mean():
    assert mcts.most_visited(record(3, 10, record(6, 9), record(1, 1))) == 0
    assert mcts.most_visited(record(0, 7, record(1, 1), record(0, 3), record(3, 3))) == 1


@pytest.mark.parametrize(
    ("rule", "turns", "shares"),
    [
        ("parent", [MAX, MIN, MAX, END], [1, 4, 1, 4]),
        ("parent", [MIN, CHANCE, MIN, MIN, MAX], [4, 1, 4, 1, 1]),
        ("parent", [CHANCE, MIN], [1, 4]),
        ("parent", [END], [1]),
        ("root", [MAX, MIN, MAX], [4, 4, 4]),
        ("root", [CHANCE, MIN, MAX], [4, 4, 4]),
        ("root", [MIN, MAX, MIN], [1, 1, 1]),
    ],
)
def test_whose_share_is_backed_up(rule, turns, shares):
    path = [record(10, 2, turn=turn) for turn in turns]
    mcts.back_up(path, 4, Credit(rule, -2, 7))
    assert [(node.u, node.n) for node in path] == [(10 + share, 3) for share in shares]


def test_uct_stops_at_the_first_open_node():
    b = record(0, 1, record(1, 1), state="b", turn=MIN, untried="cd")
    root = record(2, 5, record(3, 4, state="a"), b, state="r")
    assert steps(uct, root, F(1, 4)) == [
        ("select", "r", 1),
        ("expand", "b", 1),
        ("rollout", "c", F(1, 4)),
        ("backup", "c", F(3, 4), 1),
        ("backup", "b", F(1, 4), 2),
        ("backup", "r", F(11, 4), 6),
    ]


def test_uct_expands_an_unvisited_root_but_no_other_unvisited_node():
    assert steps(uct, record(0, 0, state="r", untried="ab"), 1)[:2] == [
        ("expand", "r", 0),
        ("rollout", "a", 1),
    ]
    root = record(0, 0, record(0, 0, state="a", untried="b"), state="r")
    assert steps(uct, root, 1)[:2] == [("select", "r", 0), ("rollout", "a", 1)]


@pytest.mark.parametrize("iteration", [uct, lesson])
def test_a_finished_game_gains_no_child(iteration):
    child = record(2, 2, turn=END)
    iteration(record(0, 2, child), 1)
    assert (child.u, child.n, child.children) == (3, 3, [])


@pytest.mark.parametrize("iteration", [uct, lesson])
def test_chance_draws_and_the_descent_goes_on(iteration):
    root = record(0, 2, record(9, 1), record(0, 1, state="b", untried="c"), state="r", turn=CHANCE)
    emitted = steps(iteration, root, 1)
    assert emitted[:2] == [("expand", "r", 1), ("expand", "b", 0)]
    assert ("rollout", "c", 1) in emitted
    iteration(root, 1)
    assert [child.n for child in root.children] == [1, 3]


@pytest.mark.parametrize("iteration", [uct, lesson])
@pytest.mark.parametrize("turn", [Player(0), Belief(HALF), Noisy(HALF), *UNKNOWN_TURNS])
@pytest.mark.parametrize("visits", [0, 1])
def test_other_turns_are_refused_before_any_record_changes(iteration, turn, visits):
    other = record(0, visits, turn=turn, untried="a")
    for root in [other, record(0, visits, other), record(0, visits, other, turn=CHANCE)]:
        with pytest.raises(InputError) as refusal:
            iteration(root, 1)
        assert str(refusal.value) == f"Monte Carlo tree search does not allow the turn {turn!r}"
        assert (root.u, root.n) == (other.u, other.n) == (0, visits)
        assert other.children == []


@pytest.mark.parametrize("iteration", [uct, lesson])
def test_a_turn_off_the_path_is_not_refused(iteration):
    best = record(1, 1, turn=END)
    iteration(record(0, 2, record(0, 1, turn=Player(0), untried="a"), best), 1)
    assert (best.u, best.n) == (2, 2)


def test_the_lesson_expands_every_move_and_picks_among_the_best():
    root = record(0, 0, record(-9, 1), state="r", untried="abc")
    assert steps(lesson, root, 5, pick={3: 1}.get) == [
        ("expand", "r", 1),
        ("expand", "r", 2),
        ("expand", "r", 3),
        ("select", "r", 2),
        ("rollout", "b", 5),
        ("backup", "b", 5, 1),
        ("backup", "r", 5, 1),
    ]
    assert steps(lesson, root, 0, pick={2: 1}.get)[:5] == [
        ("select", "r", 2),
        ("expand", "b", 0),
        ("expand", "b", 1),
        ("select", "b", 1),
        ("rollout", "y", 0),
    ]


def test_the_lesson_picks_only_in_a_tie():
    root = record(0, 2, record(0, 1, turn=END), record(1, 1, turn=END), state="r")
    assert steps(lesson, root, 0, pick=None)[0] == ("select", "r", 1)


def test_the_lesson_sees_a_tie_between_unlike_records():
    """0 + √4/1 = 1 + √4/2."""
    root = record(0, 4, *[record(*r, turn=END) for r in [(0, 0), (0, 3), (1, 1)]], state="r")
    assert steps(lesson, root, 0, pick={2: 1}.get)[0] == ("select", "r", 2)


def test_uct_converges_to_minimax():
    """In max(min(1, −1), 0), only a search in which MIN cooperates would play move 0."""
    ends = [record(0, 0, state=value, turn=END) for value in (1, -1, 0)]
    root = record(0, 0, record(0, 0, *ends[:2], state=1, turn=MIN), ends[2])
    for _ in range(200):
        mcts.iterate(root, Ucb1(), Credit("parent", -1, 1), None, lambda node: node.state)
    assert mcts.most_visited(root) == 1


@pytest.mark.parametrize("depth", DEPTHS)
def test_any_depth(depth):
    root = leaf = record(0, 1, turn=END)
    for _ in range(depth):
        root = Node(None, MAX, [], 0, 1, [root])
    uct(root, 1)
    assert (leaf.u, leaf.n, root.n) == (1, 2, 2)


def test_the_lesson_rolls_out_the_child_that_it_selects():
    root = record(0, 0, state=0, untried=[3, 4])
    mcts.iterate_lesson(root, Credit("root"), expand, lambda node: node.state, lambda _: 1)
    assert [(child.u, child.n) for child in root.children] == [(0, 0), (4, 1)]
