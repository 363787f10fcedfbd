"""Cuts from ranges that are known in advance, against brute force at many points of the ranges."""

from fractions import Fraction
from itertools import product
from math import inf
from random import Random
from statistics import median

import pytest

from plycheck import InputError, solve
from plycheck.answers.tree.pruned import RangeReadError
from plycheck.values.forms import ends_of, value_at

EVALUATED = "max(min@4..8(7, 8), min@1..5(4, 50))"
COMBINE = {
    "max": max,
    "min": min,
    "median": median,
    "chance": lambda values: Fraction(sum(values), len(values)),
}


def drawn(rng, depth, unknown=False):
    """A tree as (kind, range or None, children). A leaf is a number, "Y" or a range's two ends."""
    if not depth or rng.random() < 0.15:
        low = rng.randrange(10)
        ranges = [(low, low + rng.randrange(4)), (-inf, low), (low, inf)]
        leaves = [low] * 7 + [rng.choice(ranges)] + ["Y"] * unknown
        return rng.choice(leaves)
    kind = rng.choice([*COMBINE, "max", "min"])
    width = 3 if kind == "median" else rng.choice([2, 3])
    node = kind, None, [drawn(rng, depth - 1, unknown) for _ in range(width)]
    if rng.random() < 0.6:
        return node
    near = worth(node, rng, 5, {}, ()) or 0
    ends = int(near) - rng.choice([1, 2, inf]), int(near) + rng.choice([1, 2, inf])
    return kind, ends, node[2]


def is_inner(node):
    return isinstance(node, tuple) and len(node) == 3


def written(node):
    if not is_inner(node):
        return f"{node[0]}..{node[1]}" if isinstance(node, tuple) else str(node)
    kind, known, children = node
    return f"{kind}{f'@{written(known)}' if known else ''}({', '.join(map(written, children))})"


def worth(node, rng, y, values, path, unread=()):
    """The value at a random point of the ranges; None if that point breaks an evaluation.

    A plain leaf at or under a path in `unread` is drawn at random too.
    """
    if is_inner(node):
        kind, known, children = node
        below = [worth(c, rng, y, values, (*path, j), unread) for j, c in enumerate(children)]
        value = None if None in below else COMBINE[kind](below)
        if value is None or (known and not known[0] <= value <= known[1]):
            return None
    elif isinstance(node, tuple):
        low, high = max(node[0], -99), min(node[1], 99)
        value = rng.choice([low, high, rng.randint(low, high)])
    else:
        value = y if node == "Y" else node
        if any(path[: len(top)] == top for top in unread):
            value += rng.choice([0, 0, -1, 1, -50, 50])
    values[path] = value
    return value


def points(tree, rng, y=0, unread=()):
    """Each node's value, at points that keep every range."""
    for _ in range(25):
        if worth(tree, rng, y, values := {}, (), unread) is not None:
            yield values


def holds(known, value):
    low, high = ends_of(known)
    return low <= value <= high


@pytest.mark.parametrize("fail", ["soft", "hard"])
@pytest.mark.parametrize("prune", ["equal", "strict"])
def test_nothing_that_is_skipped_can_matter(prune, fail):
    rng, skips = Random(f"{prune} {fail}"), 0
    for _ in range(120):
        tree = rng.choice(["max", "min"]), None, [rng.randrange(10), drawn(rng, 2), drawn(rng, 2)]
        order = rng.choice([None, "reverse"])
        try:
            solution = solve(written(tree), prune=prune, fail=fail, order=order)
        except RangeReadError:
            continue
        except InputError:
            assert not any(points(tree, rng))
            continue
        skips += len(solution.run.skipped) if solution.run else 0
        for values in points(tree, rng, unread=solution.pruned):
            assert values[()] == solution.value, written(tree)
            assert solution.move is None or values[solution.move,] == solution.value
            for path, value in values.items():
                known = solution.at(path).value
                assert known is None or holds(known, value), (written(tree), path)
        assert solution.text(steps=True)
    assert skips > 15


def test_values_and_the_domain_with_an_unknown():
    rng, restricted = Random(1), 0
    for _ in range(70):
        tree = "max", None, [drawn(rng, 2, unknown=True), drawn(rng, 2, unknown=True), "Y"]
        try:
            full = solve(written(tree))
        except InputError:
            assert not any(any(points(tree, rng, y)) for y in range(12))
            continue
        restricted += full.domain is not None
        for y in range(-2, 14):
            for values in points(tree, rng, y):
                assert full.domain is None or full.domain.holds(y), written(tree)
                assert holds(value_at(full.value, y), values[()]), written(tree)
    assert restricted > 5


def test_a_condition_for_a_skip_agrees_with_each_single_search():
    tree = "max(Y, min@2 - Y..Y + 3(1, 4), min@-inf..4(Y, 3))"
    condition = solve(tree, prune="equal", prunes="3")
    assert (str(condition.condition), str(condition.domain)) == ("Y >= 4", "Y >= 1")
    for y in map(Fraction, ("1", "3.9", "4", "7")):
        one = solve(condition.written, prune="equal", given=y)
        assert (not one.at("3").reached) == condition.condition.holds(y)


@pytest.mark.parametrize(
    "options", [{}, {"prune": "equal"}, {"depth": 1}], ids=["full", "pruned", "cut off"]
)
def test_a_subtree_that_breaks_its_range_is_refused(options):
    with pytest.raises(InputError, match=r"node 2 has the evaluation 1\.\.5.*at least 6"):
        solve("max(min@7..7(7, 8), min@1..5(6, 50))", **options)


def test_a_range_restricts_the_unknown():
    assert str(solve("max(7, min@1..5(Y, 50))").domain) == "1 <= Y <= 5"
    assert str(solve("max(7, min@x..5(y, 50))").domain) == "y <= 5 and y >= x"
    with pytest.raises(InputError, match="worth at least 6"):
        solve("max(7, min@1..5(Y, 50))", given=6)


def test_an_evaluation_narrows_what_the_leaves_leave_open():
    found = solve("max(B=min@1..5(?, 0..3), C=chance@2..inf(?, 4))").to_json()
    assert found["named"] == {"B": "1..3", "C": "2..inf"}
    assert solve("max(7, min@1..5(?, ?))").to_json()["move"] == 0


def test_what_is_known_of_a_cut_node_uses_the_ranges():
    found = solve("max(5, B=min(3, 1..2), C=min@2..9(4, 8))", prune="equal").to_json()
    assert found["named"] == {"B": "1..2", "C": "2..4"}


def test_at_the_depth_limit_a_range_is_a_ranged_leaf():
    assert solve(EVALUATED, depth=1).to_json()["value"] == "4..8"
    found = solve("max(min@6(7, 8), min@1..5(4, 50))", depth=1, prune="equal")
    assert (found.value, found.pruned) == (6, [(1,)])


def test_a_range_does_not_bound_a_value_that_comes_from_estimates():
    assert solve("max(6, min@1..5(max@9(4, 2), 50))", depth=2, prune="equal").value == 9


def test_a_skip_is_told_and_marked():
    lines = solve(EVALUATED, prune="equal").text(steps=True)
    assert "Skip [2]: it is known to be at most 5, and 5 ≤ α = 7. It counts as 5." in lines
    assert solve(EVALUATED, prune="equal", pruned="2").marking.verdict == "right"
    marking = solve(EVALUATED, prune="equal", answer="2<=4 2.2.cut=yes").marking
    assert [step.cell.path for step in marking.wrong_steps] == [(1,)]


def test_conditions_with_the_unknown_in_ranges_agree_with_single_searches():
    rng, varied = Random(2), 0
    for _ in range(12):
        a, b, c, d = rng.choices(range(8), k=4)
        kind = rng.choice(list(COMBINE))
        tree = f"max({a}, {kind}({b}, max@-inf..Y + {c}(Y, {d}), {c}), min@Y - 9..Y(Y - {d}, 9))"
        for node in "2.2", "2.3", "3":
            asked = solve(tree, prune="equal", prunes=node)
            varied += (
                len({asked.condition.holds(y) for y in range(18) if asked.domain.holds(y)}) > 1
            )
            for y in range(-4, 22, 1 + 2 * (node != "2.2")):
                if asked.domain.holds(y):
                    one = solve(tree, prune="equal", given=y)
                    assert asked.condition.holds(y) == (not one.at(node).reached), (tree, node, y)
                    assert one.value == value_at(asked.value, y)
                else:
                    with pytest.raises(InputError, match="has the evaluation"):
                        solve(tree, given=y)
    assert varied > 7


def test_a_settled_median_reads_no_further():
    solution = solve("median(1, 2, 5..9)", prune="strict")
    assert (solution.value, solution.pruned) == (2, [(2,)])
    assert "root: its value comes to 2" in (text := solution.text(steps=True))
    assert "Cut: root is 2, whatever its other children are. Skip [3]." in text


@pytest.mark.parametrize("options", [{}, {"prune": "equal"}, {"prune": "strict", "bounds": "-3,5"}])
@pytest.mark.parametrize("leaves", [("x", "2 - x"), ("x", "y")], ids=["one", "two"])
def test_a_median_of_unknowns_that_tie(leaves, options):
    rng = Random(str(leaves))
    for _ in range(6):
        children = rng.sample([*leaves, *rng.choices([*leaves, "0", "1", "2"], k=3)], 5)
        solution = solve(f"max(1, median({', '.join(children)}))", **options)
        for x, y in product(range(-1, 4), repeat=2):
            worths = {"x": x, "y": y, "2 - x": 2 - x, "0": 0, "1": 1, "2": 2}
            right = max(1, median(worths[child] for child in children))
            assert value_at(solution.value, {"x": x, "y": y} if "y" in leaves else x) == right


def test_a_ranged_leaf_may_be_read_if_nothing_depends_on_it():
    solution = solve("max(5, B=min(7..9, 2, 4))", prune="equal")
    assert (solution.value, solution.move, solution.pruned) == (5, 0, [(1, 2)])
    assert solution.to_json()["named"] == {"B": "-inf..2"}
    assert "Whatever the ranged leaves hold: 2.3 pruned" in solution.text(steps=True)


def test_a_line_that_depends_on_a_ranged_leaf_is_left_open():
    solution = solve("max(min(max(1..4, 3), 3), 0)", prune="equal")
    assert (solution.value, solution.move, solution.line) == (3, 0, None)


@pytest.mark.parametrize(
    ("tree", "why"),
    [
        ("max(5, min(4..9, 2))", "the cuts may depend"),
        ("max(5, min(5..9, 2))", "the cuts may depend"),
        ("max(5, min(7..9, 8))", "the value may depend"),
        ("max(1..5, 5)", "the move may depend"),
        ("max(Y, min(7..9, 2))", "an unknown is free"),
        ("max(chance(1..2, 1..2, 1..2, 1..2, 1..2), 5)", "over 4 such leaves"),
    ],
)
def test_a_refused_read_says_why(tree, why):
    with pytest.raises(RangeReadError, match=why):
        solve(tree, prune="equal")


@pytest.mark.parametrize("prune", ["equal", "strict"])
def test_a_read_is_answered_just_if_all_its_values_give_one_answer(prune):
    """Leaf 2.1 is always read. Each boundary is a whole number, so halves meet every case."""
    rng, answered = Random(prune), 0
    for _ in range(60):
        a, b, c, d, e, low = (rng.randrange(8) for _ in range(6))
        high = max(a, low) + rng.randint(1, 3)
        tree = f"max({a}, min({{}}, max({b}, {c}), {d}), {e})"
        held = (Fraction(n, 2) for n in range(2 * low, 2 * high + 1))
        found = (solve(tree.format(x), prune=prune) for x in held)
        answers = {(one.value, one.move, tuple(one.pruned)) for one in found}
        try:
            ranged = solve(tree.format(f"{low}..{high}"), prune=prune)
        except RangeReadError:
            assert len(answers) > 1
        else:
            assert answers == {(ranged.value, ranged.move, tuple(ranged.pruned))}
            answered += 1
    assert 5 < answered < 55


@pytest.mark.parametrize(
    ("tree", "right", "wrong"),
    [
        ("max(5, B=min(2, 1), Y)", ["B<=2", "B=2", "B=1"], ["B=3", "B<=1", "B=-"]),
        ("max(5, B=min(2, 1), min(Y, 1))", ["B<=2", "B=2", "B=1"], ["B=3"]),
        ("max(5, B=min(7..9, 2, 1))", ["B<=2", "B=2", "B=1"], ["B=3", "B=-"]),
        ("max(Y, B=min(2, 1))", ["B=1"], ["B=2", "B<=2"]),
    ],
)
def test_a_node_that_is_entered_is_marked_though_there_are_many_searches(tree, right, wrong):
    for answer in right + wrong:
        solution = solve(tree, prune="equal", answer=answer)
        assert (solution.marking.verdict == "right") == (answer in right), answer
        assert "B is never entered" not in solution.text()
