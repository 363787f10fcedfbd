"""The UCT loop (SEMANTICS.md, section 6), in the part of Python that can also be compiled.

It reads `turn`, `u`, `n` and the truth of `untried` from a node, and leaves all else to a `Host`.
So one source grows both a tree of `Node`s and a tree that is packed into an array.
"""

from collections.abc import Sequence
from math import inf, log2, sqrt
from typing import Any, NamedTuple, Protocol

from plycheck_spec.game import CHANCE, END, MAX, MIN, Number
from plycheck_spec.steps import Emit

# A score is estimated as rate + bonus, in about ten float operations. Each errs by 2⁻⁵³ of its
# result, or by a few times that for a logarithm. As |rate| ≤ |score| + bonus, two estimates that
# differ by RELATIVE·(|greater| + greatest bonus) are in the true order, with a factor of five to
# spare. A number that underflows moves a score by far less than ABSOLUTE.
RELATIVE, ABSOLUTE = 2.0**-44, 2.0**-500
UNDECIDED = -1
# By count n: 1/√n. Most counts are small, and a look-up is quicker than a root.
TABLED = 2048
SCALES = [inf] + [1 / sqrt(n) for n in range(1, TABLED)]


class Host(Protocol):
    """The keeper of a tree, who also plays its game."""

    def children(self, node: Any, /) -> Sequence[Any]:
        """The children so far, in order."""

    def expand(self, node: Any, /) -> int:
        """Add a child or draw an outcome, and return its position."""

    def rollout(self, node: Any, /) -> Number:
        """The result of one game played on from the node."""

    def decide(self, node: Any, /) -> int:
        """The best child's position, by exact comparison; or UNDECIDED, to stop the search."""

    def refuse(self, node: Any, /) -> None:
        """Raise the error for a node whose turn is not allowed."""


class Terms(NamedTuple):
    """A formula and a credit rule, as plain numbers."""

    # The score is about u/n + √(weight · log₂ N / n). NaN leaves every choice to the host.
    weight: float
    # The shares of MAX and MIN together.
    shares: Number
    by_parent: bool


def grow(root: Any, iterations: int, terms: Terms, host: Host, emit: Emit | None) -> int:
    """Do this many iterations, unless the host stops one. Returns how many were finished."""
    weight, shares, by_parent = terms
    for done in range(iterations):
        node, path = root, [root]
        while True:
            turn = node.turn
            if turn is not MAX and turn is not MIN and turn is not CHANCE:
                if turn is not END:
                    host.refuse(node)
                break
            if not node.n and len(path) > 1:
                break
            if node.untried or turn is CHANCE:
                position = host.expand(node)
                if emit is not None:
                    emit(("expand", node.state, position))
                node = host.children(node)[position]
            else:
                children = host.children(node)
                best = clear_best(children, node.n, weight)
                if best is None:
                    position = host.decide(node)
                    if position == UNDECIDED:
                        return done
                    best = children[position]
                if emit is not None:
                    emit(("select", node.state, children.index(best)))
                node = best
            path.append(node)
        result = host.rollout(node)
        if emit is not None:
            emit(("rollout", node.state, result))
        record(path, result, shares, by_parent, emit)
    return iterations


def clear_best(children: Sequence[Any], visits: int, weight: float) -> Any:
    """The first child with the greatest UCB1 score, or None if floats cannot prove which it is."""
    bonus = sqrt(weight * log2(visits or 1))  # that of a child with one visit, the greatest
    first = second = -inf
    best = children[0]
    try:
        for child in children:
            n = child.n
            score = child.u / n + bonus * (SCALES[n] if n < TABLED else 1 / sqrt(n))
            if score > second:
                if score > first:
                    best, second, first = child, first, score
                elif score < first or n != best.n or child.u != best.u:
                    second = score  # A copy of the best record is no rival, since it comes later.
    except ArithmeticError:  # a child with no visits, or a number too large for a float
        return None
    return best if first - second > RELATIVE * (abs(first) + bonus) + ABSOLUTE else None


def record(
    path: Sequence[Any], result: Number, shares: Number, by_parent: bool, emit: Emit | None
) -> None:
    """Add a result to each node of a path."""
    under_max, under_min = result, shares - result
    if by_parent:
        share = under_max if path[0].turn is MIN else under_min
    else:
        share = under_max = under_min = under_min if path[0].turn is MIN else under_max
    for node in path:
        node.n += 1
        node.u += share
        share = under_min if node.turn is MIN else under_max
    if emit is not None:
        for node in reversed(path):
            emit(("backup", node.state, node.u, node.n))
