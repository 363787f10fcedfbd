"""Trees drawn in the terminal, a line for each node. A large tree shows only its top."""

from collections.abc import Callable

from plycheck.answers.tree.solution import Solution, SolvedNode
from plycheck.answers.uct.result import UctResult
from plycheck.render.wording import counted, relation, turn_text, value_text, weights_text
from plycheck_spec.game import CHANCE, END
from plycheck_spec.records import Records
from plycheck_spec.shape import Shape
from plycheck_spec.tree import Tree

LINES = 64
WIDEST = 12
DEEPEST = 12
ANNOTATED = 20_000

# The text of a node, given its parent and its position there. The root's parent is -1.
Label = Callable[[int, int, int], str]


def outline(shape: Shape, label: Label) -> str:
    shown = _shown(shape)
    lines: list[str] = []

    def draw(node: int, parent: int, positions: tuple[int, ...], lead: str, indent: str) -> None:
        name = shape.names.get(node, ".".join(str(position + 1) for position in positions))
        text = label(node, parent, positions[-1] if positions else 0)
        lines.append(lead + (f"[{name}] " if name else "") + text)
        children, hidden = shown.get(node, ([], 0))
        if node not in shown and (below := shape.ends[node] - node - 1):
            lines[-1] += f"  ({counted(below, 'node')} below)"
        for position, child in enumerate(children):
            last = position == len(children) - 1 and not hidden
            branch, rail = ("└─ ", "   ") if last else ("├─ ", "│  ")
            draw(child, node, (*positions, position), indent + branch, indent + rail)
        if hidden:
            lines.append(f"{indent}└─ … {hidden:,} more")

    draw(0, -1, (), "", "")
    return "\n".join(lines)


def _shown(shape: Shape) -> dict[int, tuple[list[int], int]]:
    """As many whole levels as fit: each node's children on show, and how many are not."""
    small = len(shape) <= LINES
    shown: dict[int, tuple[list[int], int]] = {}
    level, lines = [0], 1
    for _ in range(LINES if small else DEEPEST):
        families = {node: shape.children(node) for node in level}
        widest = LINES if small else WIDEST
        level = [child for children in families.values() for child in children[:widest]]
        lines += len(level)
        if lines > LINES:
            break
        shown |= {n: (kids[:widest], max(len(kids) - widest, 0)) for n, kids in families.items()}
    return shown


def _arc(tree: Tree, node: int, parent: int, position: int) -> str:
    parts = [tree.actions[node]] if node in tree.actions else []
    if parent >= 0 and tree.turns[parent] is CHANCE:
        weight = weights_text(Tree.weights(tree, parent)[: LINES + 1])[position]
        parts.append(f"{tree.arc_names[node]} = {weight}" if node in tree.arc_names else weight)
    return f"{' '.join(parts)}: " if parts else ""


def _written(tree: Tree, node: int) -> str:
    turn, value = tree.turns[node], tree.values[node]
    if turn is END:
        return value_text(value)
    return turn_text(turn) + ("" if value is None else f"@{value_text(value)}")


def tree_outline(tree: Tree) -> str:
    return outline(tree, lambda node, *where: _arc(tree, node, *where) + _written(tree, node))


def solution_outline(solution: Solution) -> str:
    tree, line, pruned = (
        solution.tree,
        set(solution.line_nodes[1:]),
        set(solution.pruned_nodes or ()),
    )
    # What a pruned search knows of its inner nodes takes longer to work out than the search did.
    annotated = not solution.pruning or len(tree) <= ANNOTATED

    def label(node: int, parent: int, position: int) -> str:
        text, place = (
            _arc(tree, node, parent, position) + _written(tree, node),
            SolvedNode(solution, node),
        )
        if place.turn is not END and (annotated or node == 0) and place.value is not None:
            text += f" {relation(place.value)}"
        return text + ("  ✗ pruned" if node in pruned else "  ◀" if node in line else "")

    return outline(tree, label)


def record_text(records: Records, node: int) -> str:
    u = value_text(records.u[node])
    return f"{f'({u})' if '/' in u else u}/{records.n[node]}"


def _state(records: Records, node: int) -> str:
    """Childless nodes are open as a rule, so only the exceptions are marked."""
    if records.ends[node] == node + 1:
        return "" if records.untried[node] else "  finished"
    return f"  {counted(records.untried[node], 'untried move')}" if records.untried[node] else ""


def records_outline(records: Records) -> str:
    return outline(records, lambda node, *_: record_text(records, node) + _state(records, node))


def uct_outline(trial: UctResult) -> str:
    """The figure as it was given, with its labels and the descent."""
    records = trial.before
    descent = {trial.origins[node] for node in trial.descent[1:]}

    def label(node: int, *_: int) -> str:
        score = trial.record(records, node).ucb
        text = "" if score is None else f"  {score.label(trial.digits)}"
        return record_text(records, node) + text + _state(records, node) + "  ◀" * (node in descent)

    return outline(records, label)
