"""Constraints on an exercise, checked cheapest first."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from plycheck.answers.tree.solution import Solution, SolvedNode
from plycheck.answers.tree.transforms import inner_nodes
from plycheck.answers.uct.result import UctNode, UctResult
from plycheck.exercises.recipe import Recipe
from plycheck.exercises.required_slips import PRUNED, exposure, required_slips
from plycheck.slips import CATALOGUE

# Each constraint in words that follow "a tree that", and whether it holds.
Constraints = Iterator[tuple[str, bool]]


def constraints(result: Solution | UctResult, recipe: Recipe) -> Constraints:
    won = None
    if isinstance(result, UctResult):
        won = "win" if result.iterations[0].result else "loss"
        yield from _of_records(result)
    else:
        yield from _of_tree(result, recipe)
    if recipe.deep_cut is False:
        yield "has no deep cut-off", not exposure(result, CATALOGUE["deep-cuts-missed"], PRUNED)
    for slip, where in required_slips(recipe, won).items():
        yield f"exposes the slip {slip.name}", bool(exposure(result, slip, where))
    if isinstance(result, UctResult):
        yield "can be worked to two decimals", _labels_suffice(result)


def _of_tree(solution: Solution, recipe: Recipe) -> Constraints:
    if recipe.pruned:
        pruned = len(solution.leaves) - (solution.leaves_read or 0)
        yield f"prunes {recipe.pruned} leaves or more", pruned >= recipe.pruned
    if solution.condition:
        ends = [end for at in solution.condition.intervals for end in at[:2] if end is not None]
        yield "has a whole number for its boundary", len(ends) == 1 and ends[0] in recipe.numbers
    if solution.pruning:
        other = solution.other_rule
        same = isinstance(other, Solution) and other.visited_nodes == solution.visited_nodes
        yield "is cut alike under both rules", same
    else:
        places = (SolvedNode(solution, node) for node in inner_nodes(solution.tree))
        options = [child.value for child in solution.children]
        clear = all(len(place.best_moves or ()) < 2 for place in places)
        yield "has no tie", clear and len(set(options)) == len(options)
        # An answer calls a leaf by what it holds. In the other kinds, no two leaves are alike.
        if recipe.kind == "players":
            held = [leaf.value for leaf in solution.leaves]
            yield "ends its line at a leaf like no other", held.count(solution.value) == 1


def _of_records(result: UctResult) -> Constraints:
    yield "is selected two plies down", len(result.descent) > 2
    yield "shows whose wins it holds", result.fits == (result.credit,)
    records, children = result.after, result.after.children(0)
    visits = sorted(records.n[child] for child in children)
    yield "has one most visited move", visits[-1] > visits[-2]


def _labels_suffice(result: UctResult) -> bool:
    """Each choice and each change is plain from the rounded scores, so none is a tie."""

    def label(row: UctNode, after: bool = False) -> Fraction | None:
        record = row.after if after else row.before
        return Fraction(record.ucb.label(result.digits)) if record and record.ucb else None

    for parent, child in pairwise(result.descent):
        if [label(row) for row in UctNode(result, parent).children].count(
            label(UctNode(result, child))
        ) > 1:
            return False
    moved = (row for row in result.nodes[1:] if row.reason != "untouched")
    return all(label(row) != label(row, after=True) for row in moved)
