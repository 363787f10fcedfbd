"""For which C a node is selected, against single selections at many values of C."""

from fractions import Fraction
from random import Random

import pytest

from plycheck import InputError, uct
from plycheck.slips.replaying import slips_that_matter

LIEGE = "?/20(n1=8/12, n2=3/6, n3=1/2)"


def drawn(rng, visits, depth):
    record = f"{rng.randint(0, visits)}/{visits}"
    if not depth or visits < 3:
        return record
    shares = [rng.choice([1, 2, 4, rng.randint(0, visits)]) % (visits // 3 + 1) for _ in range(3)]
    children = [drawn(rng, share or rng.choice([0, 1, 1, 1]), depth - 1) for share in shares]
    return f"{record}({', '.join(children)}{rng.choice([''] * 9 + [', ...'])})"


def holds(condition, c):
    low, high = condition.low, condition.high
    above = low.at <= c if low.closed else low.at < c
    return above and (high is None or (high.at >= c if high.closed else high.at > c))


@pytest.mark.parametrize("log", ["e", "2"])
def test_the_condition_agrees_with_each_selection(log):
    rng, bounded = Random(log), 0
    for _ in range(10):
        tree = drawn(rng, rng.choice([16, 64, 50]), 2)
        conditions = {n.path: uct(tree, selects=n.path, log=log).condition for n in uct(tree).nodes}
        ends = [end.at for one in conditions.values() for end in (one.low, one.high) if end]
        near = {at if isinstance(at, Fraction) else Fraction(at.label(9)) for at in ends}
        bounded += len(near) - 1
        for c in {
            abs(at + step)
            for at in near
            for step in (0, Fraction(1, 10**8), -Fraction(1, 10**8), 1)
        }:
            selected = uct(tree, c=c, log=log).selected
            for path, condition in conditions.items():
                assert holds(condition, c) == (selected[: len(path)] == path), (tree, path, c)
    assert bounded > 5


@pytest.mark.parametrize(
    ("tree", "node", "options", "condition"),
    [
        # (1/6) / (√(ln 20 / 2) - √(ln 20 / 12)) = 0.230128...
        (LIEGE, "n1", {"digits": 2}, "0 <= C < 0.23"),
        (LIEGE, "n1", {"digits": 0}, "0 <= C < 0.2"),
        (LIEGE, "n2", {}, "never"),
        (LIEGE, "n3", {}, "C > 0.2301"),
        # 3/4 + C = 0 + 2C
        ("?/16(3/4, 0/1)", "1", {"log": 2}, "0 <= C <= 3/4"),
        ("?/16(3/4, 0/1)", "2", {"log": 2}, "C > 3/4"),
        ("?/9(2/4, 1/2)", "1", {}, "C = 0"),
        ("?/9(2/4, 1/2)", "2", {}, "C > 0"),
        ("?/9(2/4, 0/0, 0/0)", "2", {}, "C >= 0"),
        ("?/9(2/4, 1/2, ...)", "1", {}, "never"),
        # Each mean is 1 - 1/√n, so all three lines meet at C = 1/√(ln 30) = 0.54223.
        ("?/30(2/4, 0/1, 6/9)", "1", {}, "C = 0.5422"),
        ("?/30(0/1, 2/4, 6/9)", "2", {}, "never"),
    ],
)
def test_conditions_worked_by_hand(tree, node, options, condition):
    assert uct(tree, selects=node, **options).to_json()["condition"] == condition


def test_ends_from_two_levels_can_be_the_same_number():
    # ln 6561 = 4 ln 9, and (2/3 - 1/3) / (2·(1/2 - 1/3)) = (1/2 - 0) / (1 - 1/2) = 1.
    tree = "?/6561(6/9(0/1, 2/4), 4/3/4)"
    assert str(uct(tree, selects="1.1").condition) == "C = 0.6746"


@pytest.mark.parametrize(
    ("node", "said", "right"),
    [
        ("n1", "0 <= C < 0.2301", True),
        ("n1", "C<=0.23", True),
        ("n1", "0 < c < 0,23", True),
        ("n1", "[0, 0.23]", True),
        ("n1", "C < 0.24", False),
        ("n1", "C > 0.23", False),
        ("n1", "C = 0.23", False),
        ("n1", "0.1 < C < 0.23", False),
        ("n1", "C < 0.23 or C > 5", False),
        ("n1", "always", False),
        ("n2", "never", True),
        ("n2", "C > 1", False),
        ("n3", "C >= 0.23", True),
        ("n3", "C < 0.23", False),
    ],
)
def test_marking(node, said, right):
    assert (uct(LIEGE, selects=node, answer=said).marking.verdict == "right") == right


def test_a_withheld_utility_stays_withheld():
    result = uct(LIEGE, result="win", credit="root", answer="root=?/21 n3=2/3")
    assert result.marking.verdict == "right"
    assert result.to_json()["nodes"][0]["after"] == {"u": "?", "n": 21, "ucb": None}
    assert "root becomes ?/21" in result.text(steps=True)
    assert slips_that_matter(result)
    with pytest.raises(InputError, match="not given"):
        uct(LIEGE, result="win", credit="root", answer="root=13/21")


def test_the_decks_versions_are_named_only_where_they_belong():
    assert "version 0.9" not in uct(LIEGE).text()
    assert "version 0.9" in uct(LIEGE).text(steps=True)
    assert "version 0.9" in uct("fai8-p35").text()
