"""The slips that each kind of exercise must expose, and the part of the answer that shows them.

The part is the headline wherever a slip can change that, so that marking it alone catches the slip.
"""

from plycheck.exercises.recipe import DEEP, Recipe
from plycheck.slips import CATALOGUE, Slip

SIDES = "min-taken-for-max players-swapped min-averaged"


def traps(recipe: Recipe, result: str | None = None) -> dict[Slip, str]:
    """Each slip that the recipe leaves room for, with its field of a `slips.Report`."""
    plies = len(recipe.levels)
    match recipe.kind:
        case "minimax":
            fields = {"value": [SIDES]}
        case "alphabeta":
            fields = _alphabeta(plies, recipe.deep_cut is not False)
        case "expectiminimax":
            fields = _expectiminimax(plies)
        case "players":
            fields = {"value": ["others-minimise first-component-for-all tuples-mixed"]}
        case "belief":
            wide = any(level[-1] > 2 for level in recipe.levels[::-2])
            ours = "chosen-by-actual-value tuples-mixed players-swapped terms-rounded-down"
            fields = {"value": [ours, "all-children-averaged" * wide]}
        case _:
            fields = _uct(recipe.credit == "parent", result == "win")
    return {
        CATALOGUE[name]: field
        for field, names in fields.items()
        for name in " ".join(names).split()
    }


def _alphabeta(plies: int, deep: bool) -> dict[str, list[str]]:
    return {
        "pruned": [
            "deep-cuts-missed" * (deep and plies >= DEEP),
            "beta-never-updated alpha-passed-up" * (plies > 2),
            "alpha-never-updated beta-passed-up fresh-window-at-root",
            "never-cuts evidence-cut-too right-to-left",
        ],
        "value": [SIDES],
        "named": ["bound-taken-for-value"],
    }


def _expectiminimax(plies: int) -> dict[str, list[str]]:
    return {
        "condition": [
            "min-at-chance max-at-chance weights-ignored outcomes-added-up likeliest-outcome",
            "missing-weight-left-out tie-counted-as-win inequality-reversed",
            f"{SIDES} layers-swapped" if plies > 2 else "players-swapped",
        ],
        # Dividing every chance node by the same count leaves the condition as it is.
        "named": ["sum-divided-by-count"],
    }


def _uct(parent: bool, win: bool) -> dict[str, list[str]]:
    return {
        "selected": [
            "descends-past-open-node selected-by-win-rate wins-not-divided log-of-own-visits"
        ],
        "directions": [
            "win-assumed-to-raise" if win else "loss-assumed-to-lower",
            "siblings-forgotten new-nodes-siblings-forgotten",
        ],
        "records": [
            "root-credited-throughout" if parent else "parent-credited",
            "wrong-side-credited root-not-updated new-node-not-updated ancestors-not-updated",
        ],
        "labels": [
            "log-base-10 log-base-2 c-is-one c-is-two log-of-root-visits",
            "rate-flipped-for-opponent root-given-a-score",
        ],
    }
