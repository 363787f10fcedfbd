"""What each slip gives on an exercise, in a few words, for whoever marks it."""

from collections.abc import Mapping

from plycheck.answers.answer import Answer
from plycheck.answers.worksheet import Cell, Slot
from plycheck.exercises.required_slips import Where, exposure
from plycheck.exercises.tasks import printed
from plycheck.slips import Slip

PHRASES: dict[Slot, str] = {
    "value": "{node} = {text}",
    "pruned": "prunes {text}",
    "condition": "{text}",
    "selected": "selects {text}",
    "score_before": "{node} scores {text}",
    "record": "{node} becomes {text}",
    "change": "{node} {text}",
}
CHANGES = {"same": "stays the same", "up": "goes up", "down": "goes down"}


def wrong_answers(right: Answer, required: Mapping[Slip, Where]) -> list[tuple[str, str]]:
    """Each slip's title, and what it puts in the first cell that shows it."""
    exposed = ((slip, exposure(right, slip, where)) for slip, where in required.items())
    return [(slip.title, _gives(*found)) for slip, found in exposed if found]


def _gives(wrong: Answer, cell: Cell) -> str:
    text = printed(wrong, cell)
    name = wrong.shape.names.get(wrong.shape.find(cell.path or ()), "the new node")
    if cell.slot == "change":
        text = CHANGES[wrong.worksheet[cell]]
    return PHRASES[cell.slot].format(node=name, text=text)
