"""What may be true of a case. When no cause fits, the report says what the failing cases share.

Each trait completes the words "In every failing case".
"""

from plycheck.slips.catalogue.repeats import has_repeats
from plycheck_spec.game import CHANCE, END, MAX, MIN, Number
from plycheck_spec.records import Records
from plycheck_spec.tree import Tree

# Many programs take a number not much larger than this for infinity.
LARGE = 100
# The cells of each line of a tic-tac-toe board, by its kind and its name.
LINES = {
    ("row", "top row"): (0, 1, 2),
    ("row", "middle row"): (3, 4, 5),
    ("row", "bottom row"): (6, 7, 8),
    ("column", "left column"): (0, 3, 6),
    ("column", "middle column"): (1, 4, 7),
    ("column", "right column"): (2, 5, 8),
    ("diagonal", "diagonal from a1 to c3"): (0, 4, 8),
    ("diagonal", "diagonal from c1 to a3"): (2, 4, 6),
}


def those_true(traits: dict[str, object]) -> list[str]:
    return [trait for trait, holds in traits.items() if holds]


def moves_twice(tree: Tree) -> bool:
    turns, parents = tree.turns, tree.parents
    return any(turns[n] is turns[parents[n]] is not CHANCE for n in range(1, len(tree)))


def has_large_numbers(tree: Tree) -> bool:
    return any(value is not None and abs(value) > LARGE for value in tree.values)


def tree_traits(tree: Tree, value: Number) -> list[str]:
    """`value` is the root's."""
    leaves = [node for node, turn in enumerate(tree.turns) if turn is END]
    numbers, depths = [tree.values[n] for n in leaves], {tree.depths[n] for n in leaves}
    widths = {len(tree.children(node)) for node in range(len(tree))}
    return those_true(
        {
            "MAX moves first": tree.turns[0] is MAX,
            "MIN moves first": tree.turns[0] is MIN,
            "a player moves twice in a row": moves_twice(tree),
            "a subtree comes twice, as a transposition table would notice": has_repeats(tree),
            f"a number lies beyond ±{LARGE}": has_large_numbers(tree),
            "a leaf is negative": min(numbers) < 0,
            "a leaf is positive": max(numbers) > 0,
            "a leaf is 0": 0 in numbers,
            "a leaf is a fraction": any(number % 1 for number in numbers),
            "two leaves are equal": len(set(numbers)) < len(numbers),
            "the root's value is 0 or less": value <= 0,
            "the leaves lie at different depths": len(depths) > 1,
            "a move at the root ends the game": 1 in depths,
            f"the tree is at least {max(depths)} plies deep": max(depths) > 1,
            **{f"the tree is at least {n} plies deep": True for n in range(2, max(depths))},
            "a node has one child": 1 in widths,
            "a node has more than two children": max(widths) > 2,
            "there is a MIN node": MIN in tree.turns,
            "there is a chance node": CHANCE in tree.turns,
            "an outcome has probability 0": any(0 in weights for weights in tree.arcs.values()),
        }
    )


def records_traits(records: Records, result: Number, selected: int) -> list[str]:
    """`selected` is the node at which the descent should stop."""
    depth, is_open = records.depths[selected], records.untried[selected] > 0
    return those_true(
        {
            "the rollout is a win": result == 1,
            "the rollout is a loss": result == 0,
            "the rollout is a draw": 0 < result < 1,
            "the rollout is no draw": result in (0, 1),
            "a child has no visits": 0 in records.n,
            "the descent stops at the root": depth == 0,
            "the descent has to choose a child": depth > 0,
            "the descent goes two plies down or more": depth > 1,
            "the descent stops at a finished game": not is_open,
            "a node is expanded": is_open and records.n[selected],
            "the descent stops at a node with children": records.children(selected),
        }
    )


def board_traits(position: str, *, complete: bool = False) -> list[str]:
    """The lines of a tic-tac-toe board that one side may still complete, or has completed."""
    cells, found = position.replace("/", ""), []
    for (kind, name), line in LINES.items():
        marks = {cells[cell] for cell in line}
        if complete and len(marks) == 1:
            state = "empty" if marks == {"."} else "complete"
            found += [f"the {name} is {state}", f"a {kind} is {state}", f"a line is {state}"]
        elif not complete and not marks >= {"X", "O"}:
            found.append(f"the {name} can still be completed")
    return list(dict.fromkeys(found))
