"""What floats may decide, and what a host can do."""

import random
from array import array
from decimal import Decimal, localcontext
from fractions import Fraction as F
from types import SimpleNamespace

import pytest

from plycheck_oracle import mcts, uct
from plycheck_spec.game import END, MAX
from plycheck_spec.records import Node
from plycheck_spec.rules import Credit, Lesson, Ucb1


def parent(visits, *records):
    return Node("r", MAX, [], 0, visits, [Node(None, END, [], u, n) for u, n in records])


@pytest.mark.parametrize(
    ("records", "weight", "decided"),
    [
        ([(2**45 + 3, 1), (2**45, 1)], 0.0, True),
        ([(2**44, 1), (2**44 - 1, 1)], 0.0, False),
        ([(-(2**45), 1), (-(2**45) - 1, 1)], 0.0, False),
        ([(F(3, 2**44), 1), (0, 1)], 1.0, True),
        ([(F(3, 2**45), 1), (0, 1)], 1.0, False),
        ([(F(3, 2**501), 1), (0, 1)], 0.0, True),
        ([(F(1, 2**500), 1), (0, 1)], 0.0, False),
        ([(1, 2), (1, 2)], 1.0, True),
        ([(0, 2), (0, 4)], 0.0, False),
        ([(2**60 + 1, 1), (2**60, 1)], 1.0, False),
        ([(1, 1), (0, 0)], 1.0, False),
    ],
)
def test_floats_decide_only_outside_their_error(records, weight, decided):
    """The margin is 2⁻⁴⁴·(|score| + bonus) + 2⁻⁵⁰⁰, and here the bonus is √weight."""
    children = parent(2, *records).children
    assert uct.clear_best(children, 2, weight) is (children[0] if decided else None)


def score(u, n, total, formula):
    if isinstance(formula, Lesson):
        return Decimal(u) / n + Decimal(total).sqrt() / (1 + n)
    log = Decimal(total).ln() / (Decimal(formula.base).ln() if formula.base else 1)
    return Decimal(u) / n + (formula.c_squared * log / n).sqrt()


@pytest.mark.parametrize("formula", [Ucb1(), Ucb1(3, 2), Ucb1(5, 10), Lesson()], ids=str)
@pytest.mark.parametrize("size", [9, uct.TABLED, 10**6, 10**20])
def test_the_best_of_close_rivals_is_that_of_long_decimals(formula, size):
    """Each child's utility is chosen to bring its score as near to 1 as it can be."""
    draw = random.Random(size)
    with localcontext(prec=80):
        for _ in range(25):
            visits = [draw.randint(size - 4, size + 4) * draw.choice([1, 1, 3]) for _ in range(4)]
            total = sum(visits)
            records = [(int((1 - score(0, n, total, formula)) * n), n) for n in visits]
            scores = [round(score(u, n, total, formula), 70) for u, n in records]
            assert mcts.best_child(parent(total, *records), formula) == scores.index(max(scores))


def test_the_lesson_leaves_out_only_children_that_are_clearly_worse(monkeypatch):
    assert mcts.best_child(parent(0, (2**60, 1), (2**60 + 1, 1)), Lesson()) == 1
    assert mcts.best_child(parent(0, (-(2**60) - 1, 1), (-(2**60), 1)), Lesson()) == 1
    assert mcts.best_child(parent(0, (0, 1), (10**400, 1), (1, 1)), Lesson()) == 1
    monkeypatch.setattr(mcts, "compare", None)
    assert mcts.best_child(parent(0, (0, 2), (1, 2), (1, 2), (0, 3)), Lesson()) == 1


def test_many_iterations_at_once():
    root = parent(2, (0, 1), (1, 1))
    mcts.iterate(root, Ucb1(0), Credit(), None, lambda _: 1, times=5)
    assert [(node.u, node.n) for node in (root, *root.children)] == [(0, 7), (0, 1), (6, 6)]


def test_a_host_that_does_not_decide_stops_the_search():
    """Two losses bring the leader down to a tie, of 1/3 and 2/6."""
    root, terms = parent(7, (1, 1), (2, 6)), mcts.terms(Ucb1(0), Credit())
    host = SimpleNamespace(
        children=lambda node: node.children, rollout=lambda _: 0, decide=lambda _: uct.UNDECIDED
    )
    assert uct.grow(root, 5, terms, host, None) == 2
    assert [node.n for node in (root, *root.children)] == [9, 3, 6]
    host.decide = lambda _: 1
    assert uct.grow(root, 1, terms, host, None) == 1
    assert [node.n for node in (root, *root.children)] == [10, 3, 7]


def test_undecided_fits_an_array_of_positions_and_is_none_of_them():
    assert array("h", [uct.UNDECIDED])[0] < 0
