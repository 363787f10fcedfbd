import pytest

from plycheck.formats import parse_tree, read_tree, write_tree
from plycheck_spec.errors import InputError

HEADER = 'EFG 2 R "A \\"small\\" game" { "Ann" "Bo" }\n'
GAME = f"""{HEADER}"A comment
over two lines, with t "
p "start" 2 1 "first" {{ "Toss" "Toss again" "Stay" }} 0
  c "same" 1 "" {{ "heads" .80 "tails" 1/5 }} 1 "fee" {{ -1, 1 }}
    t "same" 2 "win" {{ 3, -3 }}
    t "1" 0
  c "" 1 0
    p "say \\"}}\\"" 1 1 {{ "1" }} 0
      t "" 2
    t "" 3 "" {{1.5 -1.5}}
  t "" 1
"""


def test_a_zero_sum_game_is_a_tree_of_the_first_players_payoffs():
    tree = read_tree(GAME)
    assert write_tree(tree, "notation") == (
        'start=min(chance(0.8: 2, 0.2: -1), chance(0.8: "say \\"}\\""=max(3), 0.2: 1.5), -1)'
    )
    assert [tree.actions.get(node) for node in range(1, 9)] == [
        *("Toss", "heads", "tails", "Toss again", "heads", None, "tails", "Stay")
    ]


@pytest.mark.parametrize(
    ("players", "payoffs", "notation"),
    [('"a"', "4", "max(4, 0)"), ('"a" "b"', "4 1", "p1((4, 1), (0, 0))")],
)
def test_other_games(players, payoffs, notation):
    text = f'EFG 2 R "" {{ {players} }} p "" 1 1 {{ "1" "2" }} 0 t "" 1 "" {{ {payoffs} }} t "" 0'
    assert read_tree(text) == parse_tree(notation)


@pytest.mark.parametrize(
    ("nodes", "line", "cause"),
    [
        ('p "" 1 1 { "a" "b" } 0\np "" 2 1 { "c" } 0\nt "" 0\np "" 2 1 0', 5, "hidden information"),
        ('p "" 1 1 { "a" "b" } 0\nt "" 0', 3, "ends before the tree"),
        ('t "" 0\nt "" 0', 3, "complete before this"),
        ('p "" 3 1 { "a" } 0', 2, "no player 3"),
        ('p "" 1 1 0', 2, "must list its actions"),
        ('p "" 1 1 { } 0', 2, "no children"),
        ('p "" 1 { "a" } 0', 2, "PLAYER INFOSET"),
        ('x "" 0', 2, "p, c or t"),
        ('c "" 1 { "a" 1 "b" } 0', 2, "has a probability"),
        ('p "" 1 1 { "a" } 0\nc "" 1 { "a" 0.9 } 0\nt "" 0', 3, "sum to 9/10"),
        ('c "" 1 { "a" 1 "b" 0 } 0\nc "" 1 { "a" 0 "b" 1 } 0', 3, "other probabilities"),
        ('c "" 1 { "a" 1 "b" 0 } 0\nc "" 1 { "a" 1 } 0', 3, "other probabilities"),
        ('t "" 4', 2, "must list its payoffs"),
        ('t "" 0 "" { 1 2 }', 2, "outcome 0"),
        ('t "" 1 "" { 1,5 -1,5 }', 2, "one payoff per player"),
        ('p "" 1 1 { "a" } 1 "" { 1 2 }\nt "" 1 "" { 3 4 }', 3, "other payoffs"),
    ],
)
def test_a_refusal_has_its_cause_and_line(nodes, line, cause):
    with pytest.raises(InputError, match=f"^line {line}, .*{cause}"):
        read_tree(HEADER + nodes)


def test_a_chance_set_may_be_restated_with_the_same_probabilities():
    nodes = 'c "" 1 { "1" 1/2 "2" 1/2 } 0 c "" 1 { "1" 0.5 "2" .5 } 0 t "" 0 t "" 0 t "" 0'
    assert read_tree(HEADER + nodes) == parse_tree("chance(0.5: chance(0.5: 0, 0.5: 0), 0.5: 0)")


def test_what_is_written():
    assert write_tree(parse_tree("A=min(chance(2, 1/3, 2), -0.5)"), "efg").splitlines()[3:] == [
        'p "A" 2 1 "" { "1" "2" } 0',
        'c "" 1 "" { "1" 1/3 "2" 1/3 "3" 1/3 } 0',
        't "" 1 "" { 2 -2 }',
        't "" 2 "" { 1/3 -1/3 }',
        't "" 1 "" { 2 -2 }',
        't "" 3 "" { -0.5 0.5 }',
    ]


@pytest.mark.parametrize(
    "text", ["p1(p2((1, -1), (-2, 2)))", "p1((1), (2))", "min(1e-30, 2)", "7", '"a\\\\"=max(1)']
)
def test_a_saved_tree_comes_back_as_it_was(text):
    assert read_tree(write_tree(parse_tree(text), "efg")) == parse_tree(text)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("max(1, X)", "the unknown X"),
        ("max(1, ?)", "the range at node 2"),
        ("max(min@3(1))", "the evaluation at node 1"),
        ("belief(1)", "a belief node"),
        ("noisy[1](1)", "a noisy node"),
        ('"a\\"b"=1', "quotation mark"),
        ("1/30000000000", "too long for OpenSpiel"),
        ([{"kind": "leaf", "value": 1, "action": "a"}] * 2, "two actions of one name"),
    ],
)
def test_what_the_format_cannot_say_is_refused(given, cause):
    with pytest.raises(InputError, match=f"cannot hold .*{cause}"):
        write_tree(read_tree(given), "efg")
