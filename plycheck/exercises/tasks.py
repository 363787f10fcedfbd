"""The words of an exercise: its rules, its questions, their answers and the working."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from plycheck.answers.tree.solution import Solution, SolvedNode
from plycheck.answers.tree.transforms import inner_nodes
from plycheck.answers.uct.result import UctNode, UctResult
from plycheck.render.figure import signs
from plycheck.render.outline import record_text
from plycheck.render.uct import REASONS, score_text
from plycheck.render.wording import relation, value_text
from plycheck.render.working import working_lines
from plycheck.values.forms import Span
from plycheck_spec.tree import Tree

TITLES = {
    "minimax": "Minimax",
    "alphabeta": "Alpha-beta pruning",
    "expectiminimax": "Expectiminimax",
    "players": "Three players",
    "belief": "Mixed belief",
    "uct": "One UCT iteration",
}
TRIANGLES = (
    "Triangles that point up are MAX nodes, and those that point down are MIN nodes. "
    "The boxes hold MAX's utilities."
)
RULES = {
    "minimax": f"{TRIANGLES} Both players play optimally.",
    "alphabeta": (
        f"{TRIANGLES} Search with alpha-beta pruning from left to right, starting with α = -∞ and "
        "β = +∞. A MAX node stops when its best value v ≥ β, and a MIN node when v ≤ α; "
        "either then returns v. Stopping only on > and < would prune the same nodes here."
    ),
    "expectiminimax": (
        f"{TRIANGLES} Circles are chance nodes, with a probability on each arc. "
        "One probability, X, and one utility, Y, are not given; Y may be any real number."
    ),
    "players": (
        "Three players move in turn; each node says whose move it is. A box holds the utilities "
        "of players 1, 2 and 3, in that order. Each player maximises their own utility, "
        "and knows that the others do too."
    ),
    "belief": (
        "Alice moves at the triangles and Bob at the diamonds. Both maximise the number in the "
        "box. But Alice believes that, at each of his moves, Bob minimises with probability 0.5 "
        "and maximises with probability 0.5, and Bob knows that she does. The value of a node is "
        "a pair: what Alice expects, and what will really happen. A box that holds x is worth "
        "(x, x). Alice chooses by the first number of a pair, and expects Bob to minimise or "
        "maximise that number. Bob really chooses by the second."
    ),
    "uct": (
        "UCT has grown this tree. Each node shows its wins and visits, u/n, and a dashed edge is "
        "an untried move. A node's score is u/n + √2·√(ln N / n), where N is its parent's visits. "
        "Selection takes the highest score at every depth, and stops at the first node with an "
        "untried move. That node gets one new child, and the rollout starts there."
    ),
}
WINS = {
    "root": "Every node counts the wins of the player who moves at the root.",
    "parent": "Turns alternate, and each node counts the wins of the player who moved into it; "
    "the root counts those of the player who is not to move there.",
}
DASH = "–"


class Part(NamedTuple):
    question: str
    # None where the answer is the table.
    answer: str | None = None


class Task(NamedTuple):
    title: str
    rules: str
    parts: list[Part]
    # Each row starts with its heading. The first row names the nodes; the rest are answers.
    table: list[list[str]]
    working: list[str]


def task(kind: str, result: Solution | UctResult) -> Task:
    if isinstance(result, UctResult):
        rules = f"{RULES[kind]} {WINS[result.credit or 'root']}"
        return Task(TITLES[kind], rules, _uct_parts(result), _changes(result), [*_scores(result)])
    working = [signs(line) for line in working_lines(result)]
    if result.pruning:
        working.insert(0, "[2.1] is the first child of the root's second child, and so on.")
    return Task(TITLES[kind], RULES[kind], [*_parts(result)], _values(result), working)


def nodes_text(tree: Tree, nodes: Sequence[int]) -> str:
    """No two leaves of an exercise are alike, so each is called by its number."""
    called = (tree.names.get(node) or f"leaf {value_text(tree.values[node])}" for node in nodes)
    return ", ".join(called) or "nothing"


def _parts(solution: Solution) -> Iterator[Part]:
    tree, root = solution.tree, solution.root.address
    if solution.condition:
        yield Part("Find X.", f"X = {value_text(tree.solved['X'])}")
        yield Part("Fill in the value of each node, in terms of Y where it depends on Y.")
        asked = f"For which values of Y is {solution.question.chooses} strictly the best move at"
        yield Part(f"{asked} {root}?", signs(solution.condition))
        return
    if solution.pruning:
        yield Part(
            "Fill in α and β as each node is entered, and what the search then learns of its "
            "value. Write a bound as a bound, with ≤ or ≥, and a dash for a node never entered."
        )
        pruned = nodes_text(tree, solution.pruned_nodes or ())
        yield Part("Cross out each arc that is pruned. Where do these arcs lead?", pruned)
    else:
        yield Part("Fill in the value of each node.")
    move = nodes_text(tree, solution.line_nodes[1:2])
    yield Part(
        f"What is the value of {root}, and which move is made there?",
        f"{value_text(solution.value)}, by moving to {move}",
    )
    if not solution.pruning:
        line = " → ".join(nodes_text(tree, [node]) for node in solution.line_nodes)
        yield Part("Mark the line of play, from the root to a leaf.", line)


def tabled(solution: Solution) -> list[SolvedNode]:
    """The inner nodes in reading order, less a root whose value falls into cases."""
    nodes = sorted(inner_nodes(solution.tree), key=solution.tree.depths.__getitem__)
    return [SolvedNode(solution, node) for node in nodes[bool(solution.condition) :]]


def known_text(place: SolvedNode) -> str:
    value = place.value
    return DASH if value is None else (relation if isinstance(value, Span) else value_text)(value)


def _values(solution: Solution) -> list[list[str]]:
    places = tabled(solution)
    rows = [["node", *(place.address for place in places)]]
    if solution.pruning:
        windows = {step[1]: step[2:] for step in solution.steps or () if step[0] == "open"}
        for end, heading in enumerate("αβ"):
            ends = (windows.get(place.node, (DASH, DASH))[end] for place in places)
            rows.append([heading, *map(value_text, ends)])
    return [*rows, ["value", *map(known_text, places)]]


def _uct_parts(trial: UctResult) -> list[Part]:
    outcome = "wins" if trial.iterations[0].result else "loses"
    descent = " → ".join(map(trial.after.address, trial.descent))
    return [
        Part(
            "Which node is selected? Show the scores that you compare, to two decimals.",
            f"{trial.after.address(trial.descent[-1])}, by way of {descent}",
        ),
        Part(
            f"The player who moves at the root {outcome} the rollout. Fill in each record after "
            "the back-up, and whether the node's score goes up, goes down or stays the same. "
            "Write a dash where a node has no score to compare."
        ),
    ]


def called(row: UctNode) -> str:
    return "new" if row.before is None else row.address


def _in_reading_order(trial: UctResult) -> list[UctNode]:
    return sorted(trial.nodes, key=lambda row: (row.before is None, len(row.path)))


def _changes(trial: UctResult) -> list[list[str]]:
    rows = _in_reading_order(trial)
    return [
        ["node", *map(called, rows)],
        ["record", *(record_text(trial.after, row.node) for row in rows)],
        ["change", *(row.change if row.change and row.before else DASH for row in rows)],
    ]


def _scores(trial: UctResult) -> Iterator[str]:
    name = trial.after.address
    for parent, child in pairwise(trial.descent):
        yield f"At {name(parent)}, selection takes {name(child)}:"
        for row in UctNode(trial, parent).children:
            if row.before and row.before.ucb:
                yield f"  {row.address}: {score_text(row.before.ucb, trial.digits)}"
    yield f"{name(trial.descent[-1])} has an untried move, so it gets a new child."
    for reason in "path", "sibling":
        yield f"Afterwards, {REASONS[reason].replace('sibling', 'each sibling')}:"
        for row in _in_reading_order(trial):
            if row.reason == reason and row.after and row.after.ucb:
                change = f", {row.change}" if row.before else ""
                yield f"  {called(row)}: {score_text(row.after.ucb, trial.digits)}{change}"
    yield "No other score changes, as no other node's u, n or N does."
