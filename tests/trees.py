"""Small random trees as nested tuples, and a way to solve them that shares no code with ours.

A leaf is a number or any text that the notation takes. An inner node is (kind, children), or
("chance", children, weights).
"""

from fractions import Fraction
from itertools import product
from random import Random

from hypothesis import strategies as st

NUMBERS = st.integers(-3, 4)


@st.composite
def _inner(draw, children, kinds):
    kind, below = (
        draw(st.sampled_from(kinds)),
        tuple(draw(st.lists(children, min_size=1, max_size=3))),
    )
    if kind != "chance":
        return kind, below
    shares = draw(st.lists(st.integers(0, 3), min_size=len(below), max_size=len(below)).filter(sum))
    return kind, below, tuple(Fraction(share, sum(shares)) for share in shares)


def trees(kinds=("max", "min", "chance"), leaves=NUMBERS, size=10, roots=None):
    subtrees = st.recursive(leaves, lambda children: _inner(children, kinds), max_leaves=size)
    return _inner(subtrees, roots or kinds)


def is_leaf(tree):
    return not isinstance(tree, tuple)


def text(tree):
    if is_leaf(tree):
        return str(tree)
    parts = [text(child) for child in tree[1]]
    if tree[0] == "chance":
        parts = [f"{weight}: {part}" for weight, part in zip(tree[2], parts, strict=True)]
    return f"{tree[0]}({', '.join(parts)})"


def nodes(tree, path=()):
    yield path, tree
    for position, child in enumerate(() if is_leaf(tree) else tree[1]):
        yield from nodes(child, (*path, position))


def leaves(tree):
    return {path: node for path, node in nodes(tree) if is_leaf(node)}


def relabel(tree, leaf, kind=lambda kind: kind, path=()):
    """Each leaf becomes leaf(path, value)."""
    if is_leaf(tree):
        return leaf(path, tree)
    children = tuple(relabel(c, leaf, kind, (*path, i)) for i, c in enumerate(tree[1]))
    return (kind(tree[0]), children, *tree[2:])


def strategies(tree, player):
    owned = {path: node for path, node in nodes(tree) if not is_leaf(node) and node[0] == player}
    choices = product(*(range(len(node[1])) for node in owned.values()))
    return [dict(zip(owned, choice, strict=True)) for choice in choices]


def payoff(tree, plan, path=()):
    """The expected outcome when every choice is fixed beforehand."""
    if is_leaf(tree):
        return tree
    if tree[0] == "chance":
        outcomes = (payoff(child, plan, (*path, i)) for i, child in enumerate(tree[1]))
        return sum(w * outcome for w, outcome in zip(tree[2], outcomes, strict=True))
    return payoff(tree[1][plan[path]], plan, (*path, plan[path]))


def brute_force(tree):
    """The value of the game in normal form: no backward induction."""
    replies = strategies(tree, "min")
    return max(
        min(payoff(tree, ours | reply) for reply in replies) for ours in strategies(tree, "max")
    )


def bushy(kinds=("max", "min", "chance"), depth=3):
    """Trees with room for cuts, which most of those from `trees` are too thin to have."""

    def grow(draw, depth):
        if depth == 0:
            return draw.randint(-3, 4)
        kind, width = draw.choice(kinds), draw.randint(2, 3)
        below = tuple(grow(draw, (depth - 1) * (draw.random() < 0.8)) for _ in range(width))
        shares = [draw.randint(0, 3) for _ in below[1:]] + [1]
        draw.shuffle(shares)
        return kind, below, tuple(Fraction(share, sum(shares)) for share in shares)

    return st.integers(0, 2**32).map(lambda seed: grow(Random(seed), depth))
