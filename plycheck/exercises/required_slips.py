"""The slips that each kind of exercise must expose, and the cell that shows each.

That cell is the headline answer wherever a slip can change it, so that marking the headline
alone catches the slip.
"""

from collections.abc import Iterator
from typing import TypeAlias

from plycheck.answers.answer import Answer
from plycheck.answers.worksheet import Cell, Slot
from plycheck.exercises.recipe import DEEP, Recipe
from plycheck.slips import CATALOGUE, Slip, replay

# One cell, or a slot at any node.
Where: TypeAlias = Cell | Slot
Required: TypeAlias = Iterator[tuple[Where, str]]

VALUE, PRUNED, CONDITION = Cell((), "value"), Cell(None, "pruned"), Cell(None, "condition")
SIDES = "min-taken-for-max players-swapped min-averaged"


def required_slips(recipe: Recipe, result: str | None = None) -> dict[Slip, Where]:
    """Each slip that the recipe leaves room for, and where it must show."""
    return {
        CATALOGUE[name]: where
        for where, names in _required(recipe, result)
        for name in names.split()
    }


def exposure(right: Answer, slip: Slip, where: Where) -> tuple[Answer, Cell] | None:
    """The slip's answer and the first cell that it changes there; None if it changes none."""
    if (wrong := replay(right, [slip])) is None:
        return None
    sheet = right.worksheet
    cells = [where] if isinstance(where, Cell) else [c for c in sheet.cells if c.slot == where]
    return next(((wrong, cell) for cell in cells if sheet.differs(wrong.worksheet, cell)), None)


def _required(recipe: Recipe, result: str | None) -> Required:
    plies = len(recipe.levels)
    match recipe.kind:
        case "minimax":
            yield VALUE, SIDES
        case "alphabeta":
            yield from _alphabeta(plies, deep=recipe.deep_cut is not False)
        case "expectiminimax":
            yield from _expectiminimax(plies)
        case "players":
            yield VALUE, "others-minimise first-component-for-all tuples-mixed"
        case "belief":
            yield VALUE, "chosen-by-actual-value tuples-mixed players-swapped terms-rounded-down"
            if any(level[-1] > 2 for level in recipe.levels[::-2]):
                yield VALUE, "all-children-averaged"
        case _:
            yield from _uct(parent=recipe.credit == "parent", win=result == "win")


def _alphabeta(plies: int, *, deep: bool) -> Required:
    if deep and plies >= DEEP:
        yield PRUNED, "deep-cuts-missed"
    if plies > 2:
        yield PRUNED, "beta-never-updated alpha-passed-up"
    yield PRUNED, "alpha-never-updated beta-passed-up fresh-window-at-root"
    yield PRUNED, "never-cuts evidence-cut-too right-to-left"
    yield VALUE, SIDES


def _expectiminimax(plies: int) -> Required:
    yield CONDITION, "min-at-chance max-at-chance weights-ignored outcomes-added-up"
    yield CONDITION, "likeliest-outcome missing-weight-left-out"
    yield CONDITION, "tie-counted-as-win inequality-reversed"
    yield CONDITION, f"{SIDES} layers-swapped" if plies > 2 else "players-swapped"
    # Dividing every chance node by the same count leaves the condition as it is.
    yield "value", "sum-divided-by-count"


def _uct(*, parent: bool, win: bool) -> Required:
    selected = Cell(None, "selected")
    yield selected, "descends-past-open-node selected-by-win-rate"
    yield selected, "wins-not-divided log-of-own-visits"
    yield "change", "win-assumed-to-raise" if win else "loss-assumed-to-lower"
    yield "change", "siblings-forgotten new-nodes-siblings-forgotten"
    yield "record", "root-credited-throughout" if parent else "parent-credited"
    yield "record", "wrong-side-credited root-not-updated"
    yield "record", "new-node-not-updated ancestors-not-updated"
    yield "score_before", "log-base-10 log-base-2 c-is-one c-is-two log-of-root-visits"
    yield "score_before", "rate-flipped-for-opponent root-given-a-score"
