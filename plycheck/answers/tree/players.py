"""Trees in which each player has a utility of their own, and when alpha-beta applies to them."""

import re
from dataclasses import replace
from typing import Literal, TypeAlias

from plycheck.answers.tree.leaves import leaves_under
from plycheck.kinds import kind_of
from plycheck.values.forms import weighted_sum
from plycheck_spec.errors import InputError
from plycheck_spec.game import MAX, MIN, Player, Turn
from plycheck_spec.tree import Tree

Sum: TypeAlias = Literal["zero-sum", "general-sum"]

ZERO_SUM = "these pairs have a constant sum, so alpha-beta applies to them: add --paranoid p1"


def has_players(tree: Tree) -> bool:
    """Are its values tuples with a number for each player, and not pairs of beliefs?"""
    tuples = isinstance(tree.values[-1], tuple)
    return tuples and all("tuples" in kind_of(turn).takes for turn in set(tree.turns))


def sum_of(tree: Tree) -> Sum:
    """Pairs with any constant sum count as zero-sum: what one player gains, the other loses."""
    leaves = {tree.values[leaf] for leaf in leaves_under(tree)}
    sums = {weighted_sum([(1, part) for part in leaf]) for leaf in leaves}
    return "zero-sum" if len(tree.values[-1]) == 2 and len(sums) == 1 else "general-sum"


def paranoid(tree: Tree, player: str) -> Tree:
    """The max/min tree of one player's utility, which all the others minimise."""
    if not has_players(tree):
        raise InputError("--paranoid needs a tree of players, such as p1(p2((3, 1), (1, 2)), ...)")
    count, named = len(tree.values[-1]), re.fullmatch(r"[pP]?([0-9]{1,6})", player.strip())
    if not named or not 1 <= int(named[1]) <= count:
        raise InputError(f"--paranoid takes a player from p1 to p{count}, not {player!r}")
    index = int(named[1]) - 1

    def seen(turn: Turn) -> Turn:
        if not isinstance(turn, Player):
            return turn
        return MAX if turn.index == index else MIN

    values = [None if value is None else value[index] for value in tree.values]
    return replace(tree, turns=list(map(seen, tree.turns)), values=values)
