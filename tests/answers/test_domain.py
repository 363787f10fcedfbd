from fractions import Fraction
from itertools import product
from math import inf

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plycheck import InputError, solve
from plycheck.answers.tree.solve import solve_as_searched
from plycheck.answers.tree.transforms import with_leaves
from plycheck.values.forms import Expression, Span, span, value_at
from tests.trees import NUMBERS, brute_force, bushy, leaves, nodes, relabel, text, trees

POINTS = [Fraction(n, 2) for n in range(-8, 11)]
RANGES = {"0..Y": (0, "Y"), "Y..3": ("Y", 3), "1..Y": (1, "Y"), "Y": ("Y", "Y")}


@pytest.mark.parametrize(
    ("tree", "options", "expected"),
    [
        ("max(-5, 0..Y)", {"chooses": "2"}, {"condition": "Y >= 0", "value": "0..Y if Y >= 0"}),
        ("max(3, 0..Y)", {"chooses": "1"}, {"condition": "0 <= Y < 3", "domain": "Y >= 0"}),
        ("max(2..Y, Y..2)", {}, {"domain": "Y = 2", "best_moves": [0, 1]}),
        ("max(3, Y)", {}, {"domain": None}),
        ("max(3, 0..Y)", {"given": "Y=1"}, {"domain": None}),
        ("max(3, min(1, 0..Y))", {"prune": "equal"}, {"value": "3", "domain": "Y >= 0"}),
        ("max(3, min(Y, 0..Y))", {"prune": "equal", "prunes": "2.2"}, {"condition": "0 <= Y <= 3"}),
        (
            "max(8, chance(2, Y))",
            {"prune": "equal", "bounds": "0,10", "chooses": "1"},
            {"condition": "0 <= Y <= 10"},
        ),
        (
            "max(8, chance(2, ?))",
            {"prune": "equal", "bounds": "0,10", "chooses": "1"},
            {"condition": "always"},
        ),
        (
            "max(8, chance(2, ?, ?))",
            {"prune": "equal", "bounds": "0,U", "prunes": "2.2"},
            {"condition": "U <= 11", "domain": "U >= 0"},
        ),
    ],
)
def test_answers_keep_to_the_domain(tree, options, expected):
    found = solve(tree, **options).to_json()
    assert {field: found.get(field) for field in expected} == expected


@pytest.mark.parametrize("leaf", ["0..20", "0..inf", "-inf..5"])
def test_a_skipped_range_must_keep_the_bounds(leaf):
    with pytest.raises(InputError, match=r"leaf 2\.2 .* outside the bounds"):
        solve(f"max(8, chance(2, {leaf}))", prune="equal", bounds="0,10")


def test_an_unknown_with_no_value_is_refused():
    with pytest.raises(InputError, match="no value of Y"):
        solve("max(5..Y, Y..2)")


@settings(max_examples=60)
@given(trees(leaves=st.one_of(NUMBERS, st.sampled_from(list(RANGES))), size=3, roots=("max",)))
def test_ranges_with_the_unknown_match_brute_force(tree):
    found = solve(text(tree), chooses="1")
    for y in POINTS[::2]:
        ends = {
            path: [y if end == "Y" else end for end in RANGES.get(leaf, (leaf, leaf))]
            for path, leaf in leaves(tree).items()
        }
        allowed = all(low <= high for low, high in ends.values())
        assert allowed == (found.domain is None or found.domain.holds(y))
        if not allowed:
            assert not found.condition.holds(y)
            assert not any(where.holds(y) for where in found.moves_by_case.values())
            continue
        rows = []
        for filling in product(*map(set, ends.values())):
            held = dict(zip(ends, filling, strict=True))
            rows.append(list(map(brute_force, relabel(tree, lambda at, _, h=held: h[at])[1])))
        assert value_at(found.value, y) == span(min(map(max, rows)), max(map(max, rows)))
        assert found.condition.holds(y) == all(row[0] > other for row in rows for other in row[1:])


@settings(max_examples=40)
@given(bushy(depth=2), st.sampled_from(["-3,Y", "Y,4", "-3,4"]), st.data())
def test_the_domain_under_bounds_is_where_a_plain_search_answers(tree, bounds, data):
    unknown = data.draw(st.sampled_from(list(leaves(tree))))
    asked = data.draw(st.sampled_from([path for path, _ in nodes(tree)]))

    def at(y):
        return text(relabel(tree, lambda path, leaf: y if path == unknown else leaf))

    found = solve(at("Y"), prune="equal", bounds=bounds, prunes=asked)
    for y in POINTS:
        try:
            plain = solve(at(y), prune="equal", bounds=bounds.replace("Y", str(y)), only="oracle")
        except InputError:
            assert not found.domain.holds(y)
            continue
        assert found.domain is None or found.domain.holds(y)
        assert value_at(found.value, y) == plain.value == value_at(found.full.value, y)
        assert found.condition.holds(y) == (not plain.at(asked).reached)


@settings(max_examples=60)
@given(trees(leaves=st.one_of(NUMBERS, st.sampled_from(["Y", "0..Y", "?"]))), st.data())
def test_a_node_may_be_replaced_by_its_own_value(tree, data):
    found = solve(text(tree))
    node = found.at(data.draw(st.sampled_from([path for path, _ in nodes(tree)])))
    again = replaced(found, node.node, node.value)
    assert again.domain == found.domain
    for y in (y for y in POINTS if found.domain is None or found.domain.holds(y)):
        assert value_at(again.value, y) == value_at(found.value, y)


def replaced(solution, node, value):
    tree = with_leaves(solution.tree, [(node, value)])
    return solve_as_searched(solution.written, tree, solution.question)


FALLING = Expression(Fraction(5), Fraction(-2), "Y")


@pytest.mark.parametrize(
    ("tree", "options", "value", "expected"),
    [
        ("max(min(Y, 9), 3)", {}, FALLING, "5 - 2*Y if Y <= 1; 3 if Y > 1"),
        ("max(min(Y, 9), 3)", {"prune": "equal"}, FALLING, "5 - 2*Y if Y <= 1; 3 if Y > 1"),
        ("max(min(Y, 9), 3)", {}, Span(-inf, Fraction(4)), "3..4"),
        ("max(min(Y, 9), 3)", {"prune": "equal"}, Fraction(4), "4"),
        ("p1(p2((Y, 1)), (3, 0))", {}, (Fraction(4), FALLING), ["4", "5 - 2*Y"]),
    ],
)
def test_a_leaf_may_hold_a_computed_value(tree, options, value, expected):
    assert replaced(solve(tree, **options), 1, value).to_json()["value"] == expected
