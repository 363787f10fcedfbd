"""Questions that change the tree before it is searched."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from typing import TypeVar

from plycheck.answers.tree.leaves import names_unknown
from plycheck.answers.tree.transforms import has_leaves_of, paired
from plycheck_spec.errors import InputError
from plycheck_spec.game import END, Number, Value
from plycheck_spec.limits import bounded
from plycheck_spec.tree import Range, Tree, Unknown

T = TypeVar("T")


def within(tree: Tree, depth: int) -> list[int]:
    return [node for node, below in enumerate(tree.depths) if below <= depth]


def cut_off(tree: Tree, depth: int) -> Tree:
    """The top of the tree, with evaluations for leaves. Paths stay as they were."""
    kept, depths = within(tree, depth), tree.depths
    values = paired(tree).values  # now, since the belief nodes may all be cut away
    for node in kept:
        if depths[node] == depth and tree.values[node] is None:
            raise InputError(
                f"depth {depth} stops at node {tree.address(node)}, which has no evaluation; "
                "write one as in min@6(10, 8)"
            )
    # How many nodes before each one are kept: its new number.
    renumbered = [0, *accumulate(below <= depth for below in depths)]

    def of_kept(table: dict[int, T], deepest: int = depth) -> dict[int, T]:
        return {int(renumbered[n]): item for n, item in table.items() if depths[n] <= deepest}

    return replace(
        tree,
        ends=[int(renumbered[tree.ends[node]]) for node in kept],
        turns=[END if depths[node] == depth else tree.turns[node] for node in kept],
        values=[values[node] for node in kept],
        arcs=of_kept(tree.arcs, depth - 1),
        names=of_kept(tree.names),
        actions=of_kept(tree.actions),
        arc_names=of_kept(tree.arc_names),
    )


def mapped(tree: Tree, function: Callable[[Fraction], Number]) -> Tree:
    """Every utility and evaluation x becomes function(x)."""
    if tree.free or has_leaves_of(tree, Range):
        raise InputError("a map needs a number at every leaf, and no unknown or range")

    def image(written: Value) -> Value:
        if isinstance(written, tuple):
            return tuple(map(image, written))
        if written is None:
            return None
        if not isinstance(found := function(Fraction(written)), int | Fraction):
            raise InputError(
                f"a map must give an int or a Fraction, which are exact, not {found!r}"
            )
        return bounded(found)

    images = {written: image(written) for written in set(tree.values)}
    return replace(tree, values=[images[written] for written in tree.values])


def assigned(tree: Tree, number: Number) -> Tree:
    """The tree with its free unknown set to a number."""

    def put(written: Value) -> Value:
        if isinstance(written, Range):
            low, high = put(written.low), put(written.high)
            if low > high:
                raise InputError(f"{tree.free} = {number} leaves the range {low}..{high} empty")
            return Range(low, high)
        if isinstance(written, tuple):
            return tuple(map(put, written))
        return number if isinstance(written, Unknown) else written

    values = [put(written) if names_unknown(written) else written for written in tree.values]
    return replace(tree, values=values, free=None, solved={**tree.solved, str(tree.free): number})
