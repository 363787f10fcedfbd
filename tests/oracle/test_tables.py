from functools import partial
from math import inf

import pytest

from plycheck_oracle import alphabeta, evaluate
from plycheck_spec.errors import InputError
from plycheck_spec.rules import Pruning
from plycheck_spec.table import Table
from tests.oracle.games import Drawn, bottom, chance, steps, top


def pruned(game, depth=None, emit=None, table=None, strict=False):
    return alphabeta(game, Pruning(strict), depth, emit, table)


@pytest.mark.parametrize("search", [evaluate, pruned])
@pytest.mark.parametrize(("depth", "left"), [(None, [None, None]), (5, [3, 4])])
def test_inner_nodes_below_the_start_are_stored_by_remaining_depth(search, depth, left):
    table = Table(9)
    search(Drawn(top(bottom(top(3)), 1)), depth, table=table)
    assert table.entries == {("r00", left[0]): (3, 3), ("r0", left[1]): (3, 3)}


@pytest.mark.parametrize("search", [evaluate, pruned])
def test_only_they_are_looked_up(search):
    lies = {("r", 3): (9, 9), ("r0", 2): (9, 9), ("r1", 1): (9, 9), ("r2", 2): (0, 0)}
    root, emitted = top(1, top(2), top(5)), []
    assert search(Drawn(root), 3, emitted.append, Table(9, lies)) == (2, 1, 5)
    assert [step for step in emitted if step[1] == "r2"] == [("recall", "r2", 0)]
    assert search(Drawn(root), 3, None, Table(9, lies)) == (2, 1, 4)


@pytest.mark.parametrize("search", [evaluate, pruned])
@pytest.mark.parametrize(("capacity", "kept"), [(3, "r0 r1 r2"), (2, "r2")])
def test_a_full_table_is_emptied(search, capacity, kept):
    table = Table(capacity)
    search(Drawn(top(top(1), top(2), top(3))), table=table)
    assert [state for state, _ in table.entries] == kept.split()


def test_a_full_table_is_not_emptied_for_a_key_that_it_has():
    table = Table(2, {("r0", None): (0, 9), ("other", None): (1, 1)})
    pruned(Drawn(top(top(1))), table=table)
    assert table.entries == {("r0", None): (1, 1), ("other", None): (1, 1)}


@pytest.mark.parametrize(
    ("entry", "strict", "recalled"),
    [
        ((9, 10), False, 9),
        ((8, inf), False, 8),
        ((8, inf), True, None),
        ((9, 10), True, 9),
        ((0, 1), False, 1),
        ((-inf, 2), False, 2),
        ((-inf, 2), True, None),
        ((0, 1), True, 1),
        ((5, 5), False, 5),
        ((4, 6), False, None),
    ],
)
def test_what_is_recalled_for_the_window_2_to_8(entry, strict, recalled):
    search = partial(pruned, table=Table(9, {("r11", None): entry}), strict=strict)
    first = next(step for step in steps(search, top(2, bottom(8, top(5)))) if step[1] == "r11")
    assert first == (("open", "r11", 2, 8) if recalled is None else ("recall", "r11", recalled))


@pytest.mark.parametrize(
    ("leaves", "before", "after"),
    [
        ((1,), None, (-inf, 1)),
        ((2,), None, (-inf, 2)),
        ((5,), None, (5, 5)),
        ((8, 9), None, (8, inf)),
        ((1,), (0, 7), (0, 1)),
        ((9,), (3, 12), (9, 12)),
    ],
)
def test_what_is_stored_for_the_window_2_to_8(leaves, before, after):
    table = Table(9, {("r11", None): before} if before else {})
    pruned(Drawn(top(2, bottom(8, top(*leaves)))), table=table)
    assert table.entries["r11", None] == after


def test_a_tighter_bound_is_kept():
    """Strict cuts search again when a bound is on the window's edge."""
    table = Table(9, {("r11", None): (8, 9), ("r12", None): (1, 2)})
    pruned(Drawn(top(2, bottom(8, top(8), bottom(2)))), table=table, strict=True)
    assert (table.entries["r11", None], table.entries["r12", None]) == ((8, 9), (1, 2))


def test_below_chance_the_childs_own_window_counts():
    """After 4 at weight 1/2, the second child must beat 6."""
    root, table = top(5, chance(4, bottom(6, 0))), Table(9)
    pruned(Drawn(root), table=table)
    assert table.entries["r11", None] == (-inf, 6)
    del table.entries["r1", None]
    assert ("recall", "r11", 6) in steps(partial(pruned, table=table), root)


def test_fail_hard_takes_no_table():
    with pytest.raises(InputError, match=r"^a transposition table needs fail-soft .* fail-hard$"):
        alphabeta(Drawn(1), Pruning(hard=True), table=Table(9))
