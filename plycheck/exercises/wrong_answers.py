"""What each slip gives on an exercise, in a few words, for whoever marks it."""

from collections.abc import Mapping

from plycheck.answers.answer import Answer
from plycheck.answers.tree.solution import Solution
from plycheck.answers.worksheet import Cell
from plycheck.exercises.required_slips import Where, exposure
from plycheck.exercises.tasks import nodes_text
from plycheck.render.figure import signs
from plycheck.slips import Slip
from plycheck.slips.report import cell_text

CHANGES = {"same": "stays the same", "up": "goes up", "down": "goes down"}


def wrong_answers(right: Answer, required: Mapping[Slip, Where]) -> list[tuple[str, str]]:
    """Each slip's title, and what it puts in the first cell that shows it."""
    exposed = ((slip, exposure(right, slip, where)) for slip, where in required.items())
    return [(slip.title, _gives(*found)) for slip, found in exposed if found]


def _gives(wrong: Answer, cell: Cell) -> str:
    text = signs(cell_text(wrong, cell))
    if isinstance(wrong, Solution) and cell.slot == "pruned":
        return f"prunes {nodes_text(wrong.tree, sorted(wrong.pruned_nodes or ()))}"
    if cell.path is None:
        return f"selects {text}" if cell.slot == "selected" else text
    node = wrong.shape.find(cell.path)
    name = wrong.shape.names.get(node, "the new node")
    match cell.slot:
        case "score_before":
            return f"{name} scores {text}"
        case "record":
            return f"{name} becomes {text}"
        case "change":
            return f"{name} {CHANGES[text]}"
    return f"{name} = {text}"
