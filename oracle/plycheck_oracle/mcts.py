"""One iteration of Monte Carlo tree search, and its parts (SEMANTICS.md, section 6)."""

from collections.abc import Sequence

from plycheck_oracle.estimates import clear_best, exploration
from plycheck_oracle.scores import compare
from plycheck_spec.contract import Expand, Pick, Rollout
from plycheck_spec.errors import InputError
from plycheck_spec.game import CHANCE, END, MAX, MIN, Number
from plycheck_spec.records import Node, Tally
from plycheck_spec.rules import Credit, Formula, Lesson, Ucb1
from plycheck_spec.steps import Emit


def best_child(node: Node, formula: Formula) -> int:
    """The position of the first child with the greatest score."""
    child = clear_best(node, exploration(formula))
    return node.children.index(child) if child else _best_children(node, formula)[0]


def iterate(
    root: Node,
    formula: Formula,
    credit: Credit,
    expand: Expand,
    rollout: Rollout,
    emit: Emit | None = None,
) -> None:
    """UCT: select down to an open node, give it one child, roll out from there, and back up."""
    factor = exploration(formula)
    node, path = root, [root]
    while node.n or node is root:
        turn = node.turn
        if (turn is MAX or turn is MIN) and not node.untried:
            child = clear_best(node, factor) or node.children[_best_children(node, formula)[0]]
            if emit is not None:
                emit(("select", node.state, node.children.index(child)))
            node = child
        elif turn is MAX or turn is MIN or turn is CHANCE:
            position = expand(node)
            if emit is not None:
                emit(("expand", node.state, position))
            node = node.children[position]
        else:
            break
        path.append(node)
    _simulate(path, credit, rollout, emit)


def iterate_lesson(
    root: Node,
    credit: Credit,
    expand: Expand,
    rollout: Rollout,
    pick: Pick,
    emit: Emit | None = None,
) -> None:
    """The lesson's variant: a node gets all its children at once, and `pick` breaks ties."""
    node, path = root, [root]
    while node.turn in (MAX, MIN, CHANCE) and (node.n or node is root):
        if node.turn is CHANCE:
            position = expand(node)
            if emit is not None:
                emit(("expand", node.state, position))
        else:
            while node.untried:
                position = expand(node)
                if emit is not None:
                    emit(("expand", node.state, position))
            best = _best_children(node, Lesson())
            position = best[pick(len(best))] if len(best) > 1 else best[0]
            if emit is not None:
                emit(("select", node.state, position))
        node = node.children[position]
        path.append(node)
    _simulate(path, credit, rollout, emit)


def back_up(path: Sequence[Node], result: Number, credit: Credit, emit: Emit | None = None) -> None:
    """Add one visit, and its share of the result, to each node of the path."""
    min_share, by_parent = credit.low + credit.high - result, credit.rule == "parent"
    # The root takes the share of the player to move there or, by parent, that of the other.
    share = min_share if (path[0].turn is MIN) != by_parent else result
    for node in path:
        node.n += 1
        node.u += share
        if by_parent:
            share = min_share if node.turn is MIN else result
    if emit is not None:
        for node in reversed(path):
            emit(("backup", node.state, node.u, node.n))


def most_visited(root: Node) -> int:
    """The position of the first child with the most visits."""
    visits = [child.n for child in root.children]
    return visits.index(max(visits))


def _simulate(path: list[Node], credit: Credit, rollout: Rollout, emit: Emit | None) -> None:
    """Roll out from the last node of the path, and back up.

    Only that node's turn needs checking, because a descent stops at any turn that is not allowed.
    """
    turn = path[-1].turn
    if not (turn is MAX or turn is MIN or turn is END or turn is CHANCE):
        raise InputError(f"Monte Carlo tree search does not allow the turn {turn!r}")
    result = rollout(path[-1])
    if emit is not None:
        emit(("rollout", path[-1].state, result))
    back_up(path, result, credit, emit)


def _best_children(node: Node, formula: Formula) -> list[int]:
    """The positions of all the children that share the greatest score."""
    total = node.n if isinstance(formula, Ucb1) else sum(child.n for child in node.children)
    tallies = [Tally(child.u, child.n, total) for child in node.children]
    best = [0]
    for position in range(1, len(tallies)):
        order = compare(tallies[position], tallies[best[0]], formula)
        if order > 0:
            best = [position]
        elif order == 0:
            best.append(position)
    return best
