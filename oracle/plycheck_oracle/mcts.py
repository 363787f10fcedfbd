"""Monte Carlo tree search on `Node`s (SEMANTICS.md, section 6). UCT's own loop is in `uct`."""

from collections.abc import Sequence
from math import e, log2, nan, sqrt
from operator import attrgetter

from plycheck_oracle import uct
from plycheck_oracle.scores import compare
from plycheck_spec.contract import Expand, Pick, Rollout
from plycheck_spec.errors import InputError
from plycheck_spec.game import CHANCE, END, MAX, MIN, Number
from plycheck_spec.records import Node, Tally
from plycheck_spec.rules import Credit, Formula, Lesson
from plycheck_spec.steps import Emit


class _NodeHost:
    """The `uct.Host` of a tree of `Node`s."""

    __slots__ = ("children", "expand", "formula", "rollout")

    def __init__(self, formula: Formula, expand: Expand, rollout: Rollout) -> None:
        self.formula, self.expand, self.rollout = formula, expand, rollout
        self.children = attrgetter("children")

    def decide(self, node: Node) -> int:
        return _greatest(node, self.formula)[0]

    @staticmethod
    def refuse(node: Node) -> None:
        raise InputError(f"Monte Carlo tree search does not allow the turn {node.turn!r}")


def best_child(node: Node, formula: Formula) -> int:
    """The position of the first child with the greatest score."""
    best = uct.clear_best(node.children, node.n, _weight(formula))
    return _greatest(node, formula)[0] if best is None else node.children.index(best)


def most_visited(root: Node) -> int:
    """The position of the first child with the most visits."""
    visits = [child.n for child in root.children]
    return visits.index(max(visits))


def back_up(path: Sequence[Node], result: Number, credit: Credit, emit: Emit | None = None) -> None:
    uct.record(path, result, credit.low + credit.high, credit.rule == "parent", emit)


def iterate(
    root: Node,
    formula: Formula,
    credit: Credit,
    expand: Expand,
    rollout: Rollout,
    emit: Emit | None = None,
    times: int = 1,
) -> None:
    """One UCT iteration, or this many."""
    uct.grow(root, times, terms(formula, credit), _NodeHost(formula, expand, rollout), emit)


def iterate_lesson(
    root: Node,
    credit: Credit,
    expand: Expand,
    rollout: Rollout,
    pick: Pick,
    emit: Emit | None = None,
) -> None:
    """One iteration of the lesson's variant."""
    tell = emit or (lambda _: None)
    node, path = root, [root]
    while node.turn is not END:
        if node.turn not in (MAX, MIN, CHANCE):
            _NodeHost.refuse(node)
        if not node.n and node is not root:
            break
        if node.turn is CHANCE:
            position = expand(node)
            tell(("expand", node.state, position))
        else:
            while node.untried:
                tell(("expand", node.state, expand(node)))
            tied = _greatest(node, Lesson())
            position = tied[pick(len(tied))] if len(tied) > 1 else tied[0]
            tell(("select", node.state, position))
        node = node.children[position]
        path.append(node)
    result = rollout(node)
    tell(("rollout", node.state, result))
    back_up(path, result, credit, emit)


def terms(formula: Formula, credit: Credit) -> uct.Terms:
    return uct.Terms(_weight(formula), credit.low + credit.high, credit.rule == "parent")


def _weight(formula: Formula) -> float:
    if isinstance(formula, Lesson) or formula.c_squared > 2**1000:
        return nan
    return float(formula.c_squared) / log2(formula.base or e)


def _greatest(node: Node, formula: Formula) -> list[int]:
    """The positions of all the children with the greatest score."""
    children = node.children
    total, contenders = node.n, list(range(len(children)))
    if isinstance(formula, Lesson):
        total = sum([child.n for child in children])
        contenders = _lesson_contenders(children, total)
    tied = contenders[:1]
    for position in contenders[1:]:
        child, best = children[position], children[tied[0]]
        if child.n == best.n and child.u == best.u:
            order = 0
        else:
            order = compare(Tally(child.u, child.n, total), Tally(best.u, best.n, total), formula)
        if order > 0:
            tied = [position]
        elif order == 0:
            tied.append(position)
    return tied


def _lesson_contenders(children: Sequence[Node], total: int) -> list[int]:
    """The positions of the children that floats cannot rule out, under the lesson's formula."""
    try:
        bonus = sqrt(total)
        scores = [(c.u / c.n if c.n else 0) + bonus / (1 + c.n) for c in children]
    except OverflowError:
        return list(range(len(children)))
    first = max(scores)
    least = first - uct.RELATIVE * (abs(first) + bonus)
    return [position for position, score in enumerate(scores) if score >= least]
