"""One iteration of Monte Carlo tree search, and its parts (SEMANTICS.md, section 6)."""

from collections.abc import Sequence

from plycheck_oracle.estimates import clear_best, exploration
from plycheck_oracle.scores import compare
from plycheck_spec.contract import Expand, Pick, Rollout
from plycheck_spec.game import CHANCE, END, MIN, Number
from plycheck_spec.records import Node, Tally
from plycheck_spec.rules import Credit, Formula, Lesson, Ucb1
from plycheck_spec.steps import Emit


def best_child(node: Node, formula: Formula) -> int:
    """The position of the first child with the greatest score."""
    position = clear_best(node, exploration(formula))
    return _best_children(node, formula)[0] if position is None else position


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
    while node.turn is not END and (node.n or node is root):
        if node.untried or node.turn is CHANCE:
            position = expand(node)
            if emit is not None:
                emit(("expand", node.state, position))
        else:
            clear = clear_best(node, factor)
            position = _best_children(node, formula)[0] if clear is None else clear
            if emit is not None:
                emit(("select", node.state, position))
        node = node.children[position]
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
    while node.turn is not END and (node.n or node is root):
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
    """Add one visit, and its share of the result, to each node from the last to the root."""
    min_share = credit.low + credit.high - result
    by_parent, min_starts = credit.rule == "parent", path[0].turn is MIN
    level = len(path)
    while level:
        level -= 1
        if by_parent:
            for_min = path[level - 1].turn is MIN if level else not min_starts
        else:
            for_min = min_starts
        node = path[level]
        node.n += 1
        node.u += min_share if for_min else result
        if emit is not None:
            emit(("backup", node.state, node.u, node.n))


def most_visited(root: Node) -> int:
    """The position of the first child with the most visits."""
    visits = [child.n for child in root.children]
    return visits.index(max(visits))


def _simulate(path: list[Node], credit: Credit, rollout: Rollout, emit: Emit | None) -> None:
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
