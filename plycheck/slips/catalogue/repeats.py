"""Equal subtrees of a drawn tree, which a transposition table takes for one position."""

from plycheck_spec.game import END
from plycheck_spec.tree import Tree


def first_copies(tree: Tree) -> list[int]:
    """By node, the first node whose subtree is the same."""
    kinds: dict[object, int] = {}
    kind = [0] * len(tree)
    for node in reversed(range(len(tree))):
        below = tuple([kind[child] for child in tree.children(node)])
        content = tree.turns[node], tree.values[node], tree.arcs.get(node), below
        kind[node] = kinds.setdefault(content, len(kinds))
    first: dict[int, int] = {}
    return [first.setdefault(one, node) for node, one in enumerate(kind)]


def has_repeats(tree: Tree, _question: object = None) -> bool:
    """Whether some inner node's subtree comes twice."""
    copies = enumerate(first_copies(tree))
    return any(first != node and tree.turns[node] is not END for node, first in copies)
