"""The part of a tree that depends on the unknowns, rewritten so that it is quick to search again.

Each rewrite keeps every node's value. The nodes that it adds are numbered after the tree's own.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from fractions import Fraction

from plycheck.answers.tree.transforms import Ordered
from plycheck.kinds import preference
from plycheck.values.forms import Expression, held
from plycheck.values.linear import Linear, Sample
from plycheck_spec.errors import InputError
from plycheck_spec.game import CHANCE, END, Belief, Number, Turn, Value
from plycheck_spec.tree import Tree

# The children of each node that is put between a wide node and its own.
GROUP = 4


@dataclass(kw_only=True)
class LivePart(Ordered):
    # The nodes that are to be searched, each after its children.
    bottom_up: list[int] = field(default_factory=list)
    # By added leaf: the unknown weights that it stands for, each with its child's value.
    pooled: dict[int, list[tuple[Expression, Value]]] = field(default_factory=dict)

    def weights(self, node: int, /) -> Sequence[Number]:
        """`arcs` is in the order of the search here."""
        return self.arcs[node]

    @staticmethod
    def of(tree: Tree, live: set[int], values: Sequence[Value], widest: int | None) -> "LivePart":
        """`values` holds those of the nodes that are not live, which become leaves."""
        parts = {one.name: getattr(tree, one.name) for one in fields(Tree)}
        part = LivePart(**parts, order={})
        part.turns, part.values, part.arcs = tree.turns.copy(), tree.values.copy(), {}
        for node in sorted(live, reverse=True):
            if (turn := tree.turns[node]) is not END:
                part.order[node] = _worth_searching(tree, node, live, values)
                for child in part.order[node]:
                    if child not in live:
                        part.turns[child], part.values[child] = END, values[child]
                if turn is CHANCE:
                    part._pool(tree, node, live)
                if widest and len(part.order[node]) > widest and _may_group(turn):
                    part._group(node)
            part.bottom_up.append(node)
        return part

    def _add(self, turn: Turn) -> int:
        self.turns.append(turn)
        self.values.append(None)
        self.bottom_up.append(len(self.turns) - 1)
        return self.bottom_up[-1]

    def _pool(self, tree: Tree, node: int, live: set[int]) -> None:
        """The children with unknown weights become one leaf, as a search takes rational weights.

        Together they weigh what the others leave, which is a plain number.
        """
        arcs = dict(zip(self.order[node], tree.weights(node), strict=True))
        unknown: dict[int, Value] = {c: w for c, w in arcs.items() if isinstance(w, Expression)}
        for child, weight in unknown.items():
            if child in live:
                raise InputError(
                    f"the value of node {tree.address(node)} is not linear: its weight {weight} "
                    f"multiplies node {tree.address(child)}, which depends on an unknown too; "
                    "set an unknown with --given"
                )
            del arcs[child]
        if unknown and (share := Fraction(1 - sum(arcs.values()))):
            arcs[leaf := self._add(END)] = share
            self.pooled[leaf] = [(w * (1 / share), self.values[c]) for c, w in unknown.items()]
        self.order[node], self.arcs[node] = list(arcs), tuple(arcs.values())

    def pooled_value(self, leaf: int, sample: Sample) -> Value:
        weights = [held(weight, sample) for weight, _ in self.pooled[leaf]]
        values = [value for _, value in self.pooled[leaf]]
        if isinstance(values[0], tuple):
            return tuple(_expected(weights, part) for part in zip(*values, strict=True))
        return _expected(weights, values)

    def _group(self, node: int) -> None:
        """Put levels of the same kind under a wide node, so that a flip repeats few children."""
        turn = self.turns[node]
        while len(children := self.order[node]) > GROUP:
            groups, totals = [], []
            for start in range(0, len(children), GROUP):
                groups.append(group := self._add(turn))
                self.order[group] = children[start : start + GROUP]
                if turn is CHANCE:
                    weights = self.arcs[node][start : start + GROUP]
                    totals.append(total := sum(weights))
                    evenly = Fraction(1, len(weights))
                    self.arcs[group] = tuple(
                        Fraction(weight, total) if total else evenly for weight in weights
                    )
            self.order[node], self.arcs[node] = groups, tuple(totals)


def _picks_one(turn: Turn) -> bool:
    """Is the node's value that of its first best child?"""
    return preference(turn) is not None and not isinstance(turn, Belief)


def _may_group(turn: Turn) -> bool:
    return turn is CHANCE or _picks_one(turn)


def _worth_searching(tree: Tree, node: int, live: set[int], values: Sequence[Value]) -> list[int]:
    """The node's children. Of those that are constant, a chooser needs only the best."""
    children, liking = list(tree.moves(node)), preference(tree.turns[node])
    fixed = [child for child in children if child not in live]
    if not (fixed and liking and _picks_one(tree.turns[node])):
        return children
    best = max(fixed, key=lambda child: liking(values[child]))
    return [child for child in children if child in live or child == best]


def _expected(weights: Sequence[Linear], values: Sequence[Value]) -> Value:
    """The far end of an open range stays infinite under any weight but 0."""
    total: Value = 0
    for weight, value in zip(weights, values, strict=True):
        if not isinstance(value, Linear):
            total += weight * value
        elif weight > 0:
            total += value
    return total
