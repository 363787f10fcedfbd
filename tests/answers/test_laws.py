"""Laws that two implementations with one shared misreading would both break."""

from fractions import Fraction
from itertools import permutations, product

from hypothesis import given, settings
from hypothesis import strategies as st

from plycheck import solve, uct
from tests.trees import brute_force, bushy, is_leaf, leaves, relabel, text, trees

RULES = st.fixed_dictionaries(
    {
        "prune": st.sampled_from(["equal", "strict"]),
        "fail": st.sampled_from(["soft", "hard"]),
        "bounds": st.sampled_from([None, "-3,4", "-3,inf"]),
    }
)


@given(trees())
def test_brute_force_over_strategies_agrees(tree):
    assert solve(text(tree)).value == brute_force(tree)


@settings(max_examples=300)
@given(bushy(("max", "min"), 4) | bushy(("max", "min", "chance", "noisy[0.5]")), RULES)
def test_pruning_keeps_the_root_value_and_the_line(tree, rules):
    full, pruned = solve(text(tree)), solve(text(tree), **rules)
    assert (pruned.value, pruned.line) == (full.value, full.line)


@given(bushy(), RULES, st.sampled_from([-3, 4]))
def test_a_pruned_leaf_can_be_changed_freely(tree, rules, other):
    before = solve(text(tree), **rules)
    changed = text(relabel(tree, lambda path, value: value if path in before.visited else other))
    assert solve(changed).value == before.value
    assert solve(changed, **rules).visited == before.visited


@given(bushy(), RULES)
def test_what_is_shown_of_a_node_holds_its_true_value(tree, rules):
    full, pruned = solve(text(tree)), solve(text(tree), **rules)
    for path in {leaf[:depth] for leaf in pruned.visited for depth in range(len(leaf))}:
        known, true = pruned.at(path).value, full.at(path).value
        assert getattr(known, "low", known) <= true <= getattr(known, "high", known)


@given(trees(), st.fractions(Fraction(1, 9), 9, max_denominator=9), st.integers(-9, 9))
def test_a_positive_affine_map_keeps_the_move(tree, scale, shift):
    before, after = solve(text(tree)), solve(text(relabel(tree, lambda _, x: scale * x + shift)))
    assert (after.value, after.best_moves) == (scale * before.value + shift, before.best_moves)


@given(trees(), RULES)
def test_swapping_sides_and_negating_negates_the_value(tree, rules):
    rules["bounds"] = None
    mirror = relabel(tree, lambda _, x: -x, lambda k: {"max": "min", "min": "max"}.get(k, k))
    before, after = solve(text(tree), **rules), solve(text(mirror), **rules)
    assert (after.value, after.move, after.visited) == (-before.value, before.move, before.visited)


@given(trees())
def test_zero_sum_players_play_minimax(tree):
    players = relabel(
        tree, lambda _, x: f"({x}, {-x})", lambda k: {"max": "p1", "min": "p2"}.get(k, k)
    )
    value = brute_force(tree)
    assert solve(f"p1({text(players)})").value == (value, -value)


def reorderings(tree):
    if is_leaf(tree):
        return [tree]
    options = product(*map(reorderings, tree[1]))
    return {(tree[0], order) for children in options for order in permutations(children)}


@settings(max_examples=60)
@given(trees(("max", "min"), st.integers(0, 3), size=3), st.sampled_from(["equal", "strict"]))
def test_no_order_reads_fewer_leaves_than_the_best(tree, prune):
    if len(leaves(tree)) <= 7:
        fewest = min(
            solve(text(one), prune=prune, only="oracle").leaves_read for one in reorderings(tree)
        )
        assert solve(text(tree), prune=prune, order="best").leaves_read == fewest


@given(trees(("max", "min"), size=12), st.sampled_from(["equal", "strict"]))
def test_whatever_some_leaves_cut_together_can_be_pruned(tree, prune):
    shape, found = text(relabel(tree, lambda *_: "?")), solve(text(tree), prune=prune)
    if found.pruned:
        assert solve(shape, prune=prune, can_prune=found.pruned).can_prune
    assert solve(shape, prune=prune, can_prune=found.visited[:1]).can_prune is False


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from(["win", "loss", "draw"]), min_size=3, max_size=12),
    st.sampled_from(["root", "parent"]),
    st.sampled_from(["sqrt(2)", "0.1", "3"]),
)
def test_visited_siblings_of_the_path_rise_and_the_rest_stay(results, credit, c):
    grown = uct("0/0(..., ..., ...)", result=results[1:], credit=credit, c=c).after
    trial = uct(grown, result=results[0], credit=credit, c=c)
    expected = {"sibling": "up", "untouched": "same"}
    for row in trial.nodes:
        assert row.change == expected.get(row.reason, row.change)
    assert credit in uct(trial.after).fits
