"""A large tree as many small subtrees, and the part above them.

In a full search, what happens in a subtree depends on nothing outside it. So each can be searched
and cross-checked alone, and its steps forgotten until someone asks about a node inside it.
"""

from collections.abc import Mapping

from plycheck_spec.game import END, Game, Value
from plycheck_spec.tree import Tree

# The nodes in a subtree. Fewer would not repay a search of their own; the steps of more would not
# stay in the processor's cache.
FEWEST, MOST = 40, 2_000


def small_subtrees(tree: Tree) -> list[int]:
    """Their tops, from left to right."""
    tops, node, ends = [], 0, tree.ends
    while node < len(ends):
        size = 0 if tree.turns[node] is END else ends[node] - node
        if FEWEST <= size <= MOST:
            tops.append(node)
        node = node + 1 if size > MOST else ends[node]
    return tops


class GamePart:
    """The game from `top` down. The `finished` nodes are leaves, with the values given."""

    def __init__(self, game: Game[int, int], top: int, finished: Mapping[int, Value] = {}) -> None:
        self.start = lambda: top
        self.moves, self.play, self.weights = game.moves, game.play, game.weights
        self.turn, self.value = game.turn, game.value
        if finished:
            self.turn = lambda node: END if node in finished else game.turn(node)
            self.value = lambda node: finished[node] if node in finished else game.value(node)
