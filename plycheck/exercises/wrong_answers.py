"""What each slip gives on an exercise, in a few words, for whoever marks it."""

from collections.abc import Callable, Mapping

from plycheck.answers.tree.solution import Solution, SolvedNode
from plycheck.answers.uct.result import UctNode, UctResult
from plycheck.exercises.tasks import DASH, called, known_text, nodes_text, tabled
from plycheck.render.figure import signs
from plycheck.render.outline import record_text
from plycheck.render.wording import value_text
from plycheck.slips import Slip, SolveReport, UctReport, report


def wrong_answers(result: Solution | UctResult, traps: Mapping[Slip, str]) -> list[tuple[str, str]]:
    """`traps` gives each slip with the field of the report that it changes."""
    right, found = report(result), []
    for slip, field in traps.items():
        match right, right.with_slips([slip]):
            case SolveReport(solution), SolveReport(slipped):
                found.append((slip.title, _of_tree(solution, slipped, field)))
            case UctReport(trial), UctReport(other):
                found.append((slip.title, _of_records(trial, other, field)))
    return found


def _of_tree(right: Solution, slipped: Solution, field: str) -> str:
    if field == "value":
        return f"{right.root.address} = {value_text(slipped.value)}"
    if field == "condition":
        return signs(slipped.condition)
    if field == "pruned":
        return f"prunes {nodes_text(right.tree, sorted(slipped.pruned_nodes or ()))}"
    places = ((place, SolvedNode(slipped, place.node)) for place in tabled(right))
    wrong = next(theirs for ours, theirs in places if ours.value != theirs.value)
    return f"{wrong.address} = {known_text(wrong)}"


def _score(row: UctNode) -> str:
    score = row.before and row.before.ucb
    return f"scores {score.label(row.trial.digits) if score else DASH}"


CELLS: dict[str, Callable[[UctNode], str]] = {
    "labels": _score,
    "records": lambda row: f"becomes {record_text(row.trial.after, row.node)}",
    "directions": lambda row: "stays the same" if row.change == "same" else f"goes {row.change}",
}


def _of_records(right: UctResult, slipped: UctResult, field: str) -> str:
    if field == "selected":
        return f"selects {slipped.after.address(slipped.descent[-1])}"
    cell = CELLS[field]
    ours = {called(row): cell(row) for row in right.nodes}
    rows = sorted(slipped.nodes, key=lambda row: len(row.path))
    wrong = next(row for row in rows if cell(row) != ours[called(row)])
    return f"{called(wrong) if wrong.before else 'the new node'} {cell(wrong)}"
