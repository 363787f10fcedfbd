"""A tree seen with other leaves, turns or child order. Its nodes keep their numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace

from plycheck.kinds import preference as preference
from plycheck_spec.game import END, MAX, MIN, Belief, Number, Value
from plycheck_spec.tree import Tree


@dataclass(kw_only=True)
class Ordered(Tree):
    """`order` lists the children to search, for the nodes where that is not as written."""

    order: dict[int, list[int]]
    root: int = 0

    def start(self) -> int:
        return self.root

    def moves(self, node: int, /) -> list[int]:
        return self.order.get(node) or self.children(node)

    def weights(self, node: int, /) -> Sequence[Number]:
        written = dict(zip(self.children(node), super().weights(node), strict=True))
        return [written[child] for child in self.moves(node)]


def ordered(tree: Tree, order: dict[int, list[int]]) -> Ordered:
    parts = {part.name: getattr(tree, part.name) for part in fields(Tree)}
    return Ordered(**parts, order=order)


def inner_nodes(tree: Tree) -> list[int]:
    return [node for node, turn in enumerate(tree.turns) if turn is not END]


def has_leaves_of(tree: Tree, kind: type) -> bool:
    return kind in set(map(type, tree.values))


def is_minimax(tree: Tree) -> bool:
    return all(turn in (END, MAX, MIN) for turn in tree.turns) and not has_leaves_of(tree, tuple)


def paired(tree: Tree) -> Tree:
    """The tree with each number x as the pair (x, x), if it has belief nodes."""
    if Belief not in set(map(type, tree.turns)):
        return tree
    pairs = [v if v is None or isinstance(v, tuple) else (v, v) for v in tree.values]
    return replace(tree, values=pairs)


def with_leaves(tree: Tree, leaves: Iterable[tuple[int, Value]]) -> Tree:
    """These nodes become leaves with these values; whatever was below them is never reached."""
    turns, values = tree.turns.copy(), tree.values.copy()
    for node, value in leaves:
        turns[node], values[node] = END, value
    return replace(tree, turns=turns, values=values)
