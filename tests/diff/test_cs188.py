"""Agent classes. The throw-away agent here wraps the state for the example's own searches."""

from pathlib import Path

import pytest

AGENT = """
import math
import search

class View(dict):
    def __init__(self, state, ply, agent):
        agents = state.getNumAgents()
        if state.isWin() or state.isLose() or ply == agent.depth * agents:
            self.update(kind="leaf", value=state.getScore())
            return
        index = ply % agents
        actions = state.getLegalActions(index)
        self["kind"] = agent.ghost if index else "max"
        self["weights"] = [1 / len(actions) for _ in actions]
        successors = (state.generateSuccessor(index, action) for action in actions)
        self["children"] = (View(successor, ply + 1, agent) for successor in successors)

class MinimaxAgent:
    ghost = "min"
    def __init__(self, evalFn="score", depth="2"):
        self.depth = int(depth)
    def choose(self, view):
        return search.search(view)[1]
    def getAction(self, state):
        return state.getLegalActions(0)[self.choose(View(state, 0, self))]

class ExpectimaxAgent(MinimaxAgent):
    ghost = "chance"

class AlphaBetaAgent(MinimaxAgent):
    def choose(self, view):
        return search.alphabeta(view, -math.inf, math.inf, True, [], [])[1]
"""
DEPTH = "ply == agent.depth * agents"
BUGS = {
    "depth-in-plies": ("Minimax", DEPTH, "ply == agent.depth"),
    "one-round-short": ("Minimax", DEPTH, "ply == max(1, (agent.depth - 1) * agents)"),
    "one-round-too-deep": ("AlphaBeta", DEPTH, f"{DEPTH} + agents"),
    "last-round-without-ghosts": ("Expectimax", DEPTH, f"{DEPTH} - agents + 1"),
    "one-ply-short": ("Minimax", DEPTH, f"{DEPTH} - 1"),
    "one-ply-too-deep": ("Minimax", DEPTH, f"{DEPTH} + 1"),
    "wrong-agent-index": ("Minimax", "ply % agents", "min(ply % agents, 1)"),
    "successors-generated-early": ("AlphaBeta", "in successors", "in list(successors)"),
}
QUICK = ("depth-in-plies",)


@pytest.fixture
def agent(example):
    def save(kind, *changes):
        example("search.py")
        text = AGENT
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        Path("agents.py").write_text(text)
        return "--cs188", f"agents.py:{kind}Agent"

    return save


@pytest.mark.parametrize("kind", ["Minimax", "AlphaBeta", "Expectimax"])
def test_a_correct_agent_passes(diff, agent, folder, kind):
    report = diff(*agent(kind), "--cases", 150)
    assert (report["agree"], report["checked"]) == (True, ["indices", "move", "generated"])
    assert sorted(path.name for path in folder.iterdir()) == ["agents.py", "search.py"]


def test_an_agent_in_snake_case_passes(diff, agent):
    names = (
        "get_action get_num_agents is_win is_lose get_score get_legal_actions generate_successor"
    )
    changes = [(n[0] + n.title().replace("_", "")[1:], n) for n in names.split()]
    assert diff(*agent("AlphaBeta", *changes), "--cases", 30)["agree"]


@pytest.mark.parametrize(
    "bug", [bug if bug in QUICK else pytest.param(bug, marks=pytest.mark.slow) for bug in BUGS]
)
def test_a_bug_is_named_and_replayed(diff, replay, agent, bug):
    kind, *change = BUGS[bug]
    report = diff(*agent(kind, change))
    assert report["diagnosis"] == [bug]
    assert replay(report)["actual"] == report["actual"]


def test_an_agent_is_held_to_the_autograders_cut_rule(cli, agent):
    options = [*agent("AlphaBeta", ("True", "False")), "--cases", 100]
    result = cli("diff", *options)
    assert result.exit_code == 1
    assert "it cuts on equality (--prune equal)" in result.output
    assert cli("diff", *options, "--prune", "equal").exit_code == 0


def test_an_action_must_be_legal(diff, agent):
    report = diff(*agent("Minimax", ("return state.getLegalActions(0)[", "return [0, 1, 2][")))
    assert "not one of the actions West" in report["fault"]["detail"]


def test_a_given_tree_is_searched_to_its_depth(diff, agent):
    tree = "max(min(max@4(20), max@7(-20)), min(-2, 9))"
    assert diff(tree, *agent("AlphaBeta"), "--depth", 2)["agree"]
    assert not diff(tree, *agent("AlphaBeta", BUGS["one-round-too-deep"][1:]), "--depth", 2)[
        "agree"
    ]
