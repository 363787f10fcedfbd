"""The words of an exercise: its rules, its questions, their answers and the working."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from plycheck.answers.answer import Answer
from plycheck.answers.events import Rescored, Scored, Select, Stop
from plycheck.answers.tree.solution import Solution, SolvedNode
from plycheck.answers.uct.result import UctNode, UctResult
from plycheck.answers.worksheet import Cell, Slot
from plycheck.render.narration import score_text, tree_working
from plycheck.render.wording import known_text, record_value, value_text
from plycheck_spec.game import END
from plycheck_spec.shape import Path, Shape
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
# By slot, the heading of its row in a table.
ROWS: dict[Slot, str] = {
    "alpha": "α",
    "beta": "β",
    "value": "value",
    "record": "record",
    "change": "change",
}
AFTERWARDS = {"path": "on the path", "sibling": "each sibling of the path"}


class Blank(NamedTuple):
    """A place to write: its label, the worksheet's cell, and what the solution sheet prints."""

    label: str
    cell: Cell
    text: str


class Subquestion(NamedTuple):
    """Its answers go on a line of `blanks`, or in a `table`, by the heading of each row."""

    text: str
    blanks: Sequence[Blank] = ()
    table: Mapping[str, Sequence[Blank]] = {}


class Assignment(NamedTuple):
    """All the words of one exercise."""

    title: str
    rules: str
    parts: list[Subquestion]
    working: list[str]

    @property
    def blanks(self) -> list[Blank]:
        rows = (row for part in self.parts for row in (part.blanks, *part.table.values()))
        return [blank for row in rows for blank in row]


def task(kind: str, answer: Answer) -> Assignment:
    if isinstance(answer, UctResult):
        rules = f"{RULES[kind]} {WINS[answer.credit or 'root']}"
        return Assignment(TITLES[kind], rules, [*_uct_parts(answer)], [*_uct_working(answer)])
    assert isinstance(answer, Solution)
    working = tree_working(answer)
    if answer.pruning:
        working.insert(0, "[2.1] is the first child of the root's second child, and so on.")
    return Assignment(TITLES[kind], RULES[kind], [*_tree_parts(answer)], working)


def printed(answer: Answer, cell: Cell) -> str:
    """What belongs in a cell, as a sheet prints it. It can be typed back to be marked."""
    value, shape = answer.worksheet[cell], answer.shape
    if value is None or (cell.slot == "change" and value == "new"):
        return DASH
    match cell.slot:
        case "move" | "selected":
            return _called(shape, value)
        case "line":
            return _way_down(shape, value)
        case "pruned":
            return ", ".join(_called(shape, path) for path in value) or "nothing"
        case "record":
            return record_value(value)
        case "score_before":
            assert isinstance(answer, UctResult)
            return str(value.label(answer.digits))
    return known_text(value)


def _called(shape: Shape, path: Path) -> str:
    """No two leaves of an exercise are alike, so each is called by its value."""
    node = shape.find(path)
    if isinstance(shape, Tree) and shape.turns[node] is END and node not in shape.names:
        return f"leaf {value_text(shape.values[node])}"
    return shape.address(node)


def _way_down(shape: Shape, path: Path) -> str:
    return " → ".join(_called(shape, path[:depth]) for depth in range(len(path) + 1))


def _blank(answer: Answer, cell: Cell, label: str = "") -> Blank:
    return Blank(label, cell, printed(answer, cell))


def _table(answer: Answer, nodes: Mapping[str, Path], *slots: Slot) -> dict[str, list[Blank]]:
    """A row for each slot, and a column for each node."""
    return {
        ROWS[slot]: [_blank(answer, Cell(path, slot), name) for name, path in nodes.items()]
        for slot in slots
    }


# Game trees


def _tree_parts(solution: Solution) -> Iterator[Subquestion]:
    root, nodes = solution.root.address, {node.address: node.path for node in tabled(solution)}

    def whole(slot: Slot, label: str = "") -> Blank:
        return _blank(solution, Cell(None, slot), label)

    if solution.condition:
        for child, unknown in solution.tree.arc_names.items():
            weight = _blank(solution, solution.worksheet.at(child, "weight"), f"{unknown} =")
            yield Subquestion(f"Find {unknown}.", [weight])
        yield Subquestion(
            "Fill in the value of each node, in terms of Y where it depends on Y.",
            table=_table(solution, nodes, "value"),
        )
        best = f"{solution.question.chooses} strictly the best move at {root}"
        yield Subquestion(f"For which values of Y is {best}?", [whole("condition")])
        return
    if solution.pruning:
        yield Subquestion(
            "Fill in α and β as each node is entered, and its value. Write a bound with ≤ or ≥, "
            "or as just the number that the node returns. Write a dash for a node never entered.",
            table=_table(solution, nodes, "alpha", "beta", "value"),
        )
        yield Subquestion(
            "Cross out each arc that is pruned. Where do these arcs lead?", [whole("pruned")]
        )
    else:
        yield Subquestion("Fill in the value of each node.", table=_table(solution, nodes, "value"))
    yield Subquestion(
        f"What is the value of {root}, and which move is made there?",
        [_blank(solution, Cell((), "value"), "Value:"), whole("move", "Move to:")],
    )
    if not solution.pruning:
        yield Subquestion("Mark the line of play, from the root to a leaf.", [whole("line")])


def tabled(solution: Solution) -> list[SolvedNode]:
    """The inner nodes in reading order. A root whose value falls into cases is left out."""
    tree = solution.tree
    inner = [node for node, turn in enumerate(tree.turns) if turn is not END]
    nodes = sorted(inner[1:] if solution.condition else inner, key=tree.depths.__getitem__)
    return [solution.node(node) for node in nodes]


# UCT


def _uct_parts(result: UctResult) -> Iterator[Subquestion]:
    selected = Cell(None, "selected")
    way_down = _way_down(result.shape, result.worksheet[selected])
    yield Subquestion(
        "Which node is selected? Show the scores that you compare, to two decimals.",
        [_blank(result, selected, "Selected:"), Blank("The way down:", selected, way_down)],
    )
    outcome = "wins" if result.iterations[0].result else "loses"
    nodes = {called(node): node.path for node in _in_reading_order(result)}
    yield Subquestion(
        f"The player who moves at the root {outcome} the rollout. Fill in each record after "
        "the back-up, and whether the node's score goes up, goes down or stays the same. "
        "Write a dash where a node has no score to compare.",
        table=_table(result, nodes, "record", "change"),
    )


def called(node: UctNode) -> str:
    """The node that the iteration grows has no name."""
    return "new" if node.before is None else node.address


def _in_reading_order(result: UctResult) -> list[UctNode]:
    """From the top down, and the new node last."""
    return sorted(result.nodes, key=lambda node: (node.before is None, len(node.path)))


def _uct_working(result: UctResult) -> Iterator[str]:
    """Only the scores that selection compares, and those that the back-up changes."""
    shape, events = result.shape, list(result.worksheet.events())
    before = {event.node: event for event in events if isinstance(event, Scored)}
    after = {event.node: event for event in events if isinstance(event, Rescored)}

    def score_line(event: Scored | Rescored) -> str:
        return f"  {called(UctNode(result, event.node))}: {score_text(event.score, result.digits)}"

    for event in events:
        match event:
            case Select(node, child):
                yield f"At {shape.address(node)}, selection takes {shape.address(child)}:"
                yield from (score_line(before[n]) for n in shape.children(node) if n in before)
            case Stop(node):
                yield f"{shape.address(node)} has an untried move, so it gets a new child."
    rescored = [after[node.node] for node in _in_reading_order(result) if node.node in after]
    for reason, where in AFTERWARDS.items():
        yield f"Afterwards, {where}:"
        for event in rescored:
            if event.reason == reason:
                yield score_line(event) + ("" if event.before is None else f", {event.change}")
    yield "No other score changes, as no other node's u, n or N does."
