import pytest

from plycheck.formats import read_problem, write_tree
from plycheck_spec.errors import InputError, LimitError

TEST = '''# Both l and r lead to m.
class: "GraphGameTreeTest"
alg: "MinimaxAgent"
depth: "1"
diagram: """
  "s" # never read
"""
num_agents: "2"
start_state: "s"
win_states: "w"
lose_states: ""
successors: """
s Left l
s Right r
l Down m
l Up w
r Down m
m Back s
w Never s
"""
evaluation: """
m 1.5  # at the cut
w -4.0
"""
'''


@pytest.mark.parametrize(
    ("old", "new", "notation", "prune"),
    [
        ("", "", "s=max(l=min(1.5, w=-4), r=min(1.5))", None),
        ("\n", "\r\n", "s=max(l=min(1.5, w=-4), r=min(1.5))", None),
        ("Minimax", "AlphaBeta", "s=max(l=min(1.5, w=-4), r=min(1.5))", "strict"),
        ("Minimax", "Expectimax", "s=max(l=chance(1.5, w=-4), r=chance(1.5))", None),
        ("m Back s", "", "s=max(l=min(1.5, w=-4), r=min(1.5))", None),
    ],
)
def test_the_graph_is_unfolded_to_its_depth(old, new, notation, prune):
    problem = read_problem(TEST.replace(old, new))
    assert (write_tree(problem.tree, "notation"), problem.prune) == (notation, prune)
    assert problem.tree.actions == {1: "Left", 2: "Down", 3: "Up", 4: "Right", 5: "Down"}


def test_depth_counts_a_move_by_every_agent():
    text = TEST.replace('agents: "2"', 'agents: "3"').replace("w -4.0", "w -4\ns 7")
    tree = read_problem(text).tree
    assert write_tree(tree, "notation") == "max@7(l=min(min@1.5(7), w=-4), r=min(min@1.5(7)))"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("GraphGame", "PacmanGame", "line 2, .*only tests of the class"),
        ("Minimax", "Reflex", "line 3, .*alg is one of"),
        ('depth: "1"', 'depth: "one"', "line 4, .*whole number"),
        ('depth: "1"', "depth: 1", 'line 4, .*key: "value"'),
        ('depth: "1"', "", "no depth"),
        ('depth: "1"', 'alg: ""', "line 4, .*given twice"),
        ("l Up w", "l Up", "line 16, .*state action next_state"),
        ("l Up w", "l Down w", "line 16, .*twice"),
        ("w -4.0", "w four", "line 23, .*not a number"),
        ("w -4.0", "m 2", "line 23, .*another evaluation"),
        ("w -4.0", "", "stops at 'w', which has no evaluation"),
    ],
)
def test_a_refusal_has_its_cause(old, new, cause):
    with pytest.raises(InputError, match=cause):
        read_problem(TEST.replace(old, new))


@pytest.mark.parametrize(("cut", "limit"), [("", "nodes"), ("s Right r", "depth limit")])
def test_a_cycle_is_refused_before_it_is_unfolded(cut, limit):
    with pytest.raises(LimitError, match=limit):
        read_problem(TEST.replace(cut, "").replace('depth: "1"', 'depth: "999999999"'))
