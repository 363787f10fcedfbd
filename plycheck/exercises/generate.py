"""Generate exercises: draw random trees until one meets every constraint."""

from dataclasses import dataclass
from typing import Any

from plycheck.answers.tree.solution import Solution
from plycheck.answers.uct.result import UctResult
from plycheck.exercises.constraints import constraints
from plycheck.exercises.drafts import draft
from plycheck.exercises.recipe import Recipe
from plycheck.exercises.required_slips import Where, required_slips
from plycheck.exercises.rng import StableRandom
from plycheck.formats import write_records, write_tree
from plycheck.slips import Slip
from plycheck_spec.errors import InputError, LimitError

MOST_EXERCISES = 100
# The effort allowed for one exercise: in nodes and not seconds, so that every machine agrees.
MOST_NODES_TRIED = 250_000


@dataclass(frozen=True)
class Exercise:
    """One generated exercise, with its answer."""

    id: str
    kind: str
    notation: str
    # The options of `solve` or `uct`.
    options: dict[str, Any]
    result: Solution | UctResult
    slips: dict[Slip, Where]

    def to_json(self) -> dict[str, Any]:
        slips = [slip.name for slip in self.slips]
        return {"id": self.id, "tree": self.notation, "options": self.options, "slips": slips}


def generate(recipe: Recipe, seed: int, count: int) -> list[Exercise]:
    """`count` different exercises. With one seed, a longer set begins with the shorter one."""
    if not 0 <= seed < 2**64:
        raise InputError("the seed is a whole number from 0 up, below 2^64")
    if not 1 <= count <= MOST_EXERCISES:
        raise LimitError(f"a set has 1 to {MOST_EXERCISES} exercises, not {count:,}")
    rng = StableRandom(seed)
    found: list[Exercise] = []
    for number in range(1, count + 1):
        taken = {exercise.notation for exercise in found}
        found.append(_next(f"{recipe.kind}-{seed}-{number}", recipe, rng, taken))
    return found


def _next(name: str, recipe: Recipe, rng: StableRandom, taken: set[str]) -> Exercise:
    tries, nodes, nearest = 0, 0, (0, "")
    while nodes < MOST_NODES_TRIED:
        drafted = draft(rng, recipe)
        # The oracle alone sifts the drafts. The one that is kept is answered by both.
        result = drafted.answer("oracle")
        tries += 1
        nodes += len(result.tree if isinstance(result, Solution) else result.after)
        unmet = (
            (n, what) for n, (what, holds) in enumerate(constraints(result, recipe)) if not holds
        )
        if fault := next(unmet, None):
            nearest = max(nearest, fault)
        elif (notation := _notation(result)) not in taken:
            aimed = required_slips(recipe, drafted.options.get("result"))
            return Exercise(name, recipe.kind, notation, drafted.options, drafted.answer(), aimed)
    if taken:
        raise InputError(
            f"after {len(taken)} of them, {tries:,} more tries gave no new exercise; "
            "ask for fewer, or loosen the constraints"
        )
    raise InputError(
        f"none of {tries:,} trees met every constraint: the nearest was not one that {nearest[1]}; "
        "loosen the constraints"
    )


def _notation(result: Solution | UctResult) -> str:
    return (
        write_records(result.before)
        if isinstance(result, UctResult)
        else write_tree(result.written)
    )
