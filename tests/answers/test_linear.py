"""Conditions, values and optima in linear unknowns, against brute force at many points.

A tree here is (kind, children), (kind, children, weights) or a leaf's text. The brute force reads
that, and printed answers are evaluated as Python, so neither goes through the code under test.
"""

import itertools
import random
import re
from fractions import Fraction
from functools import cache
from math import inf

import pytest

import plycheck
from plycheck.answers.tree import by_interval, pruned
from plycheck.formats import parse_tree, write_tree
from plycheck.values.forms import value_at
from plycheck.values.regions import Effort, Inequality, Region
from plycheck.values.typed import Fit, read_condition, read_value
from plycheck_spec import limits

WEIGHTS = [["p", "1 - p"], ["p/2", "1/2 - p/2", "1/2"], ["2*p", "1 - 3*p", "p"]]


@cache
def compiled(text):
    text = re.sub(r"(?<![<>])=", "==", text).replace("always", "True").replace("never", "False")
    return compile(re.sub(r"[0-9]+", r"F(\g<0>)", text), "<answer>", "eval")


def read(text, point):
    return eval(compiled(text), {"F": Fraction}, point)


def read_cases(text, point):
    """The values of all the printed cases that hold."""
    cases = (case.partition(" if ") for case in text.split("; "))
    return {read(form, point) for form, _, where in cases if read(where or "always", point)}


def random_tree(rng, names, depth, *, plain=False, kinds=("max", "min", "max", "min", "chance")):
    if not depth or (depth < 2 and rng.random() < 0.3):
        if not names or rng.random() < 0.5:
            return str(rng.randint(0, 4))
        x, y = rng.choice(names), rng.choice(names)
        return x if plain else rng.choice([x, x, f"4 - {x}", f"2*{x} - 1", f"{x}/2 + {y}/2"])
    count = rng.choice([2, 2, 3])
    below = [random_tree(rng, names, depth - 1, plain=plain, kinds=kinds) for _ in range(count)]
    return rng.choice(kinds), below


def lottery(rng):
    weights = rng.choice(WEIGHTS)
    # Only a child whose weight is a plain number may depend on p itself.
    return "chance", [random_tree(rng, "" if "p" in w else "p", 1) for w in weights], weights


def text_of(tree):
    if isinstance(tree, str):
        return tree
    arcs = [f"{weight}: " for weight in tree[2]] if tree[2:] else [""] * len(tree[1])
    return f"{tree[0]}({', '.join(a + text_of(c) for a, c in zip(arcs, tree[1], strict=True))})"


def weights_of(tree, point):
    count = len(tree[1])
    return [read(w, point) for w in tree[2]] if tree[2:] else [Fraction(1, count)] * count


def value(tree, point):
    if isinstance(tree, str):
        return read(tree, point)
    values = [value(child, point) for child in tree[1]]
    if tree[0] == "chance":
        return sum(w * v for w, v in zip(weights_of(tree, point), values, strict=True))
    return max(values) if tree[0] == "max" else min(values)


def possible(tree, point):
    if isinstance(tree, str):
        return True
    return min(weights_of(tree, point)) >= 0 and all(possible(child, point) for child in tree[1])


def reached(tree, path, point, strict):
    """On a max/min tree, a node is reached unless the earlier siblings on its path close it off."""
    alpha, beta = -inf, inf
    for position in path:
        for earlier in tree[1][:position]:
            found = value(earlier, point)
            alpha, beta = (
                (max(alpha, found), beta) if tree[0] == "max" else (alpha, min(beta, found))
            )
        if alpha > beta or (alpha == beta and not strict):
            return False
        tree = tree[1][position]
    return True


def points(rng, names, printed=""):
    """Halves, which fall on most boundaries; with one unknown, every printed number too."""
    if len(names) == 1:
        ends = {Fraction(n) for n in re.findall(r"-?[0-9]+(?:/[0-9]+)?", printed)}
        near = {end + step for end in ends for step in (0, Fraction(1, 999), -Fraction(1, 999))}
        return [{names: y} for y in near | {Fraction(n, 12) for n in range(-24, 72)}]
    grid = list(itertools.product([Fraction(n, 2) for n in range(-2, 11)], repeat=len(names)))
    return [dict(zip(names, at, strict=True)) for at in rng.sample(grid, min(len(grid), 170))]


def check_no_part_is_redundant(condition):
    """Dropping any inequality or alternative changes the truth at a point, which is shown."""
    regions = list(condition.intervals)

    def witness(inside, outside):
        for broken in itertools.product(*(region.sides for region in outside)):
            if point := Effort().point_in(inside.narrowed(*(side.negated() for side in broken))):
                numbers = (Fraction(top, point[-1]) for top in point[:-1])
                return dict(zip(inside.names, numbers, strict=True))
        raise AssertionError(f"{condition} has a redundant part")

    for region in regions:
        others = [other for other in regions if other is not region]
        point = witness(region, others)
        assert read(str(condition), point)
        assert not any(read(other.text(), point) for other in others)
        for side in region.sides:
            wider = Region(region.names, tuple(one for one in region.sides if one != side))
            point = witness(wider.narrowed(side.negated()), others)
            assert read(wider.text(), point)
            assert not read(str(condition), point)


def check_choices(rng, tree, names):
    text = text_of(tree)
    solved = plycheck.solve(text, chooses="1")
    strictly, found = solved.condition, solved.to_json()
    weakly = plycheck.solve(text, may_choose="2").condition
    moves = {move: str(where) for move, where in solved.moves_by_case.items()}
    for point in points(rng, names, f"{strictly} {weakly} {found['value']}"):
        allowed = possible(tree, point)
        assert read(found.get("domain", "always"), point) == allowed
        liked = [value(child, point) * (1 if tree[0] == "max" else -1) for child in tree[1]]
        assert read(str(strictly), point) == (allowed and liked[0] > max(liked[1:])), (text, point)
        assert read(str(weakly), point) == (allowed and liked[1] == max(liked)), (text, point)
        if allowed:
            assert read_cases(found["value"], point) == {value(tree, point)}, (text, point)
            assert [m for m in moves if read(moves[m], point)] == [liked.index(max(liked))]
            assert solved.best_moves in (None, [n for n, v in enumerate(liked) if v == max(liked)])
    if ", " in strictly.name:
        check_no_part_is_redundant(strictly)
        check_no_part_is_redundant(weakly)
    assert read_condition(str(strictly), strictly.name).fit(strictly) is Fit.EXACT
    assert read_value(found["value"], strictly.name).fit(solved.value, solved.domain) is Fit.EXACT
    for kind in "notation", "json":
        again = parse_tree(write_tree(solved.written)) if kind == "notation" else None
        again = again or plycheck.solve(write_tree(solved.written, kind)).written
        assert (again.values, again.arcs) == (solved.written.values, solved.written.arcs)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("names", ["x", "xy", "xyz", "wxyz"])
def test_choices_and_values(names, seed):
    rng = random.Random(seed)
    depth, plain = 1 if len(names) > 2 else 2, len(names) > 2 and seed % 2
    children = [random_tree(rng, names, depth, plain=plain) for _ in range(rng.choice([2, 3]))]
    check_choices(rng, (rng.choice(["max", "min"]), children), names)


@pytest.mark.parametrize("seed", range(15))
def test_free_weights(seed):
    rng = random.Random(seed)
    children = [lottery(rng), ("min", [lottery(rng), random_tree(rng, "p", 1)]), lottery(rng)]
    check_choices(rng, (rng.choice(["max", "min"]), children), "p")


@pytest.mark.parametrize("seed", range(6))
def test_wide_nodes_are_regrouped_without_change(seed, monkeypatch):
    monkeypatch.setattr(by_interval, "BLOCK", 5)
    rng = random.Random(seed)

    def wide(kind):
        return kind, [random_tree(rng, "x", 1) for _ in range(18)]

    check_choices(rng, wide("max") if seed % 2 else ("min", [wide("chance"), wide("min")]), "x")


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("names", ["x", "xy", "wxyz"])
def test_when_a_node_is_pruned(names, seed, monkeypatch):
    monkeypatch.setattr(pruned, "SMALL", 200 * (seed % 2))
    rng = random.Random(seed)
    depth = 2 if len(names) > 1 else 3
    parts = [random_tree(rng, names, depth - 1, kinds=[k]) for k in ("min", "max", "min")]
    tree = "max", [("min", [random_tree(rng, names, 0), one]) for one in parts]
    path, node, rule = [], tree, rng.choice(["equal", "strict"])
    while not isinstance(node, str):
        path.append(rng.randrange(1, len(node[1])))
        node = node[1][path[-1]]
    fail = "hard" if rule == "equal" and seed % 3 == 0 else "soft"
    solved = plycheck.solve(text_of(tree), prune=rule, fail=fail, prunes=path)
    condition, worth = str(solved.condition), solved.to_json()["value"]
    for point in points(rng, names, condition):
        assert read(condition, point) != reached(tree, path, point, rule == "strict")
        assert read_cases(worth, point) == {value(tree, point)}
    if ", " in solved.condition.name:
        check_no_part_is_redundant(solved.condition)


@pytest.mark.parametrize("seed", range(40))
def test_only_the_way_to_a_node_decides_its_cut_at_chance_nodes_too(seed, monkeypatch):
    rng = random.Random(seed)
    text = text_of(("max", [random_tree(rng, "x", 3) for _ in range(2)]))
    tree, rule = parse_tree(text), rng.choice(["equal", "strict"])
    path = tree.path(rng.randrange(len(tree) // 2, len(tree)))
    every_search = plycheck.solve(tree, prune=rule, prunes=path)
    monkeypatch.setattr(pruned, "SMALL", 0)
    shortened = plycheck.solve(tree, prune=rule, prunes=path)
    assert shortened.condition == every_search.condition
    assert shortened.moves_by_case == every_search.moves_by_case
    assert (shortened.line, shortened.pruned) == (every_search.line, every_search.pruned)


@pytest.mark.parametrize("seed", range(40))
def test_the_optimum(seed):
    rng = random.Random(seed)
    children = [lottery(rng) if seed % 2 else random_tree(rng, "p", 2) for _ in range(2)]
    tree = rng.choice(["max", "min"]), [*children, "4 - p"]
    goal, sign = rng.choice([("max", 1), ("min", -1)])
    found = plycheck.solve(text_of(tree), optimise=goal).to_json()
    best = found["optimum"]
    if "inf" in best["value"]:
        far = [{"p": Fraction(10**9 * (-1 if "-" in end else 1))} for end in best["near"]]
        assert best["at"] == "never"
        assert all(sign * value(tree, point) > 10**6 for point in far)
        return
    tried = [at for at in points(rng, "p", f"{best} {found['value']}") if possible(tree, at)]
    assert max(sign * value(tree, point) for point in tried) == sign * Fraction(best["value"])
    for point in tried:
        assert read(best["at"], point) == (value(tree, point) == Fraction(best["value"]))


@pytest.mark.parametrize(
    ("tree", "goal", "optimum"),
    [
        ("min(x, 3, 10 - x)", "max", {"at": "3 <= x <= 7", "value": "3"}),
        ("max(x, -x)", "max", {"at": "never", "value": "inf", "near": ["-inf", "inf"]}),
        ("max(x, -x)", "min", {"at": "x = 0", "value": "0"}),
        ("max(5, min(x, 1))", "min", {"at": "always", "value": "5"}),
        # Player 2 takes the second child only while x < 3, and player 1 then gets x.
        ("p1(p2((0, x), (x, 3)))", "max", {"at": "never", "value": "3", "near": ["3"]}),
    ],
)
def test_optima_worked_by_hand(tree, goal, optimum):
    assert plycheck.solve(tree, optimise=goal).to_json()["optimum"] == optimum


@pytest.mark.parametrize("seed", range(200))
def test_a_point_is_found_in_every_region_that_has_one(seed):
    rng = random.Random(seed)
    rows = [[rng.randint(-2, 2) for _ in range(3)] for _ in range(rng.randint(2, 6))]
    region = Region(("x", "y"), tuple(Inequality(tuple(r), rng.random() < 0.5) for r in rows))
    if point := Effort().point_in(region):
        assert point[-1] > 0
        assert region.has(point)
    else:
        assert not any(region.has((x, y, 6)) for x in range(-30, 31) for y in range(-30, 31))


@pytest.mark.parametrize(
    ("tree", "options", "condition"),
    [
        ("max(min(x, y), 5)", {"chooses": "1"}, "x > 5 and y > 5"),
        ("max(max(x, y), 5)", {"may_choose": "1"}, "x >= 5 or y >= 5"),
        ("max(chance(x, y), 3)", {"chooses": "1"}, "x + y > 6"),
        ("max(0, x - y, y - x)", {"may_choose": "1"}, "y = x"),
        ("max(chance(p: 6, q: 3, 1-p-q: 0), 4)", {"chooses": "1", "given": "q=0"}, "2/3 < p <= 1"),
        ("max(chance(p: 4, 1-p: 0), x)", {"chooses": "2"}, "p >= 0 and p <= 1 and x > 4*p"),
        ("max(chance(p: 9, 1-p: 0..inf), 3)", {"chooses": "1"}, "1/3 < p <= 1"),
        ("max(chance(p: 0, 1-p: 0..inf), 3)", {"chooses": "2"}, "p = 1"),
        ("max(chance(p: 9, (1-p)/2: 0, (1-p)/2: 2), 5)", {"chooses": "2"}, "0 <= p < 1/2"),
        ("max(chance(p: 10, (1 - p): 0), (p + 3)*2)", {"chooses": "1"}, "3/4 < p <= 1"),
        ("max(x..x + 2, 5)", {"chooses": "2"}, "x < 3"),
    ],
)
def test_conditions_worked_by_hand(tree, options, condition):
    assert str(plycheck.solve(tree, **options).condition) == condition


@pytest.mark.parametrize(
    "given", [["x=1", "y=2,5"], "x=1, y=2,5", "x = 1 and y = 2.5", {"x": 1, "y": "5/2"}]
)
def test_several_unknowns_are_given(given):
    assert plycheck.solve("chance(x, 2y)", given=given).value == 3


def test_a_value_and_a_condition_are_taken_at_a_point():
    solved = plycheck.solve("max(min(5, x), y)", chooses="1")
    assert solved.value.at({"x": 4, "y": 1}) == 4
    assert solved.condition.holds({"x": 4, "y": 1})
    with pytest.raises(plycheck.InputError, match="y has no value"):
        solved.value.at(4)


@pytest.mark.parametrize(
    ("tree", "options", "cause"),
    [
        ("max(x*y, 1)", {}, "not linear, as it multiplies x by y"),
        ("max(x^2, 1)", {}, "not linear, as it has a power"),
        ("max(1/x, 1)", {}, "not linear, as it divides by x"),
        ("max(1/2x, 1)", {}, "could multiply or divide"),
        ("max(3 -x, 1)", {}, "not a number"),
        ("max(2(x + 1), 1)", {}, "a bracket may only open"),
        ("max((1 - x)*y, 1)", {}, "'(1 - x)*y' is not linear"),
        ("chance(p: x, 1-p: 0)", {}, "not linear: its weight p multiplies node 1"),
        ("chance(p: chance(p: 1, 1-p: 0), 1-p: 0)", {}, "not linear"),
        ("chance(p: 1, 1-p: 0)", {"prune": "equal"}, "not linear"),
        ("chance(p: 1, 1-p: 0)", {"given": 2}, "the weight 2, which is not between 0 and 1"),
        ("chance(p: 1, 0.9-p: 0)", {}, "sum to 9/10"),
        ("chance(p - 2: 1, 3-p: 0, -p: 0, p: 1)", {}, "no value of p"),
        ("max(a, b, c, d, f)", {}, "only 4 unknowns"),
        ("max(x, y)", {"given": 4}, "say which"),
        ("max(x, y)", {"given": ["x=1", "x=2"]}, "two values"),
        ("max(x, y)", {"optimise": "max"}, "takes one unknown"),
        ("max(1, 2)", {"optimise": "max"}, "needs a free unknown"),
        ("max(x, ?)", {"optimise": "max"}, "ranged leaves"),
    ],
)
def test_refusals(tree, options, cause):
    with pytest.raises(plycheck.InputError, match=re.escape(cause)):
        plycheck.solve(tree, **options)


@pytest.mark.parametrize(
    ("outer", "inner", "options"),
    [("chance", "max", {}), ("max", "min", {"chooses": "1"}), ("max", "min", {"prune": "equal"})],
)
def test_the_work_on_a_wide_node_is_far_below_quadratic(outer, inner, options, monkeypatch):
    count = 250
    monkeypatch.setattr(limits, "NODES", count**2)  # whole searches would take six times this
    tree = f"{outer}({', '.join(f'{inner}(Y, {n})' for n in range(count))})"
    found = plycheck.solve(tree, **options).value.at(100)
    assert found == (Fraction(100 * 100 + sum(range(100, count)), count) if not options else 100)


def mixed_tree(rng, kinds, leaf, depth=2):
    if not depth:
        return leaf()
    kind = rng.choice(kinds)
    count = 3 if kind == "median" else 2
    below = (mixed_tree(rng, kinds, leaf, rng.randrange(depth)) for _ in range(count))
    return f"{kind}({', '.join(below)})"


@pytest.mark.parametrize("seed", range(45))
def test_ranges_tuples_and_every_kind_agree_with_the_unknowns_given(seed):
    rng = random.Random(seed)

    def term():
        return rng.choice(["x", "y", "3 - y", "1", "2", "3"])

    kinds, leaf = [
        (["p1", "p2", "chance"], lambda: f"({term()}, {term()})"),
        (["max", "min", "belief", "noisy[0.5]"], term),
        (["max", "min", "median"], lambda: rng.choice([term(), "0..x", "y..y + 1", "2..inf"])),
    ][seed % 3]
    first, second = ("(x, y)", "(y, 1)") if "p1" in kinds else ("x", "y")
    heads, tails = ("(3, 0)", "(1, 2)") if "p1" in kinds else (3, 1)
    coin = f"chance(x/4: {heads}, 1 - x/4: {tails})" if seed % 2 else first
    tree = f"{kinds[0]}({mixed_tree(rng, kinds, leaf, 3)}, {kinds[1]}({coin}, {second}))"
    solved = plycheck.solve(tree, chooses="1")
    for point in points(rng, "xy")[:40]:
        if solved.domain is None or solved.domain.holds(point):
            given = plycheck.solve(tree, chooses="1", given=point)
            assert value_at(solved.value, point) == given.value, (tree, point)
            assert solved.condition.holds(point) == given.condition.always, (tree, point)


MORRA = "min(chance(p: 2, 1-p: -3), chance(p: -3, 1-p: 4))", {"optimise": "max"}
LEVEL = "min(x, 3, 10 - x)", {"optimise": "max"}
CUT = "max(min(5, x), min(y, 6))", {"prune": "equal", "prunes": "2.2"}
MEANS = "max(B=chance(x, y, 0), C=min(x, y))", {"chooses": "B"}
COIN = "max(B=chance(p: 10, 1-p: 0), 4)", {"chooses": "B"}


@pytest.mark.parametrize(
    ("question", "right", "wrong"),
    [
        (MORRA, "p = 7/12", "p = 5/12"),
        (MORRA, "0.583", "0.5"),
        (MORRA, "p=7/12, value=-1/12", "p=7/12, value=1/12"),
        (MORRA, "optimum=7/12 optimal_value=-0.083 1=5p-3", "optimum=7/12 1=3-5p"),
        (LEVEL, "3 <= x <= 7", "3 < x < 7"),
        (LEVEL, "x = 4", "x = 8"),
        (("max(x, 1)", {"optimise": "max"}), "none", "1"),
        (CUT, "y <= min(x, 5)", "y < min(x, 5)"),
        (CUT, "x >= y, 5 >= y", "y <= 5 or y <= x"),
        (CUT, "y <= x <= 5 or y <= 5 < x", "y <= 5"),
        (MEANS, "B=(x+y)/3 C=min(x, y) 2x < y or 2y < x", "B=x/3 2x < y or 2y < x"),
        (MEANS, "B=0.33x+0.33y; y > 2x or x > 2y", "C=max(x, y); y > 2x or x > 2y"),
        (COIN, "p > 0.4", "p >= 0.4"),
        (COIN, "B=10p, 0.4 < p <= 1", "B=10-10p, p > 0.4"),
    ],
)
def test_marking(question, right, wrong):
    tree, options = question
    assert plycheck.solve(tree, answer=right, **options).marking.verdict == "right"
    marked = plycheck.solve(tree, answer=wrong, **options)
    assert marked.marking.verdict not in ("right", "incomplete")
    assert "Your answer is" in marked.text(steps=True)


@pytest.mark.parametrize(
    ("question", "shown"), [(MORRA, "p = 7/12"), (CUT, "y ≤ 5 and y ≤ x"), (COIN, "1 - p")]
)
def test_the_figure_and_the_page_show_the_answer(question, shown):
    tree, options = question
    assert shown in str(plycheck.draw(tree, **options)).replace("−", "-")
    for practice in False, True:
        assert "<html" in str(plycheck.view(tree, practice=practice, **options))
