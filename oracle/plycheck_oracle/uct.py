"""The UCT loop (SEMANTICS.md, section 6), in the part of Python that can also be compiled.

It reads `turn`, `u`, `n` and the truth of `untried` from a node, and leaves all else to a `Host`.
So one source grows both a tree of `Node`s and a tree that is packed into an array.
"""

from collections.abc import Sequence
from math import inf, log, sqrt
from typing import Any, NamedTuple, Protocol

from plycheck_spec.game import CHANCE, END, MAX, MIN, Number
from plycheck_spec.steps import Emit

# A score is estimated as rate + bonus, in under ten float operations that each err by 2⁻⁵³ of their
# result, or by a few times that for a logarithm. As |rate| ≤ |score| + bonus, two estimates that
# differ by RELATIVE·(|greater| + greatest bonus) are in the true order, with a factor of ten to
# spare. A radicand that underflows moves its root by far less than ABSOLUTE.
RELATIVE, ABSOLUTE = 2.0**-44, 2.0**-500
UNDECIDED = -1


class Host(Protocol):
    """The keeper of a tree, who also plays its game."""

    def children(self, node: Any, /) -> Sequence[Any]: ...

    def expand(self, node: Any, /) -> int: ...

    def rollout(self, node: Any, /) -> Number: ...

    def decide(self, node: Any, /) -> int:
        """The best child's position, by exact comparison; or UNDECIDED, to stop the search."""

    def refuse(self, node: Any, /) -> None:
        """Raise the error for a node whose turn is not allowed."""


class Terms(NamedTuple):
    """A formula and a credit rule, as plain numbers."""

    # The score is about u/n + √(weight · ln N / n). It is negative if floats cannot tell.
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
                position = clear_best(children, node.n, weight)
                if position < 0:
                    position = host.decide(node)
                    if position < 0:
                        return done
                if emit is not None:
                    emit(("select", node.state, position))
                node = children[position]
            path.append(node)
        result = host.rollout(node)
        if emit is not None:
            emit(("rollout", node.state, result))
        record(path, result, shares, by_parent, emit)
    return iterations


def clear_best(children: Sequence[Any], visits: int, weight: float) -> int:
    """The position of the first child with the greatest UCB1 score, if floats can prove it."""
    if weight < 0:
        return UNDECIDED
    radicand = weight * log(visits or 1)
    first = second = -inf
    best = position = 0
    try:
        for child in children:
            n = child.n
            if not n:
                return position
            score = child.u / n + sqrt(radicand / n)
            if score > second:
                if score > first:
                    best, first, second = position, score, first
                elif score < first or n != children[best].n or child.u != children[best].u:
                    second = score  # A copy of the best record is no rival, since it comes later.
            position += 1
    except OverflowError:
        return UNDECIDED
    if first - second > RELATIVE * (abs(first) + sqrt(radicand)) + ABSOLUTE:
        return best
    return UNDECIDED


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
