"""A figure of records as text: the answer first, then the labels, then what changed."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from plycheck.answers.events import Stop
from plycheck.answers.uct.result import Iteration, Record, UctNode, UctResult
from plycheck.answers.uct.scoring import Score
from plycheck.render.narration import formula_text as formula_text
from plycheck.render.narration import play_text as play_text
from plycheck.render.narration import score_text as score_text
from plycheck.render.narration import stop_text, uct_working
from plycheck.render.outline import LINES, record_text, uct_outline
from plycheck.render.wording import (
    address,
    checked_text,
    counted,
    fields_text,
    listed,
    table_text,
    value_text,
)

ROWS = 2_000
REASONS = {"path": "on the path", "sibling": "sibling of the path", "untouched": "untouched"}
CREDITED = {
    "root": "the player who moves at the root, at every depth",
    "parent": "the player who moved into each node",
}


def uct_text(trial: UctResult, steps: bool = False) -> str:
    parts = [fields_text(list(uct_fields(trial))), uct_outline(trial)]
    if trial.iterations:
        parts.append(_changes(trial, ROWS if steps else LINES))
    if steps:
        parts.append("\n".join(uct_working(trial)))
    return "\n\n".join(filter(None, parts))


def uct_fields(trial: UctResult) -> Iterator[tuple[str, str | None]]:
    yield "Rollout" if trial.marked else "Selected", selected_text(trial)
    yield "Tie", listed(list(_ties(trial)), sep="; ", most=3)
    yield "Play", play_text(trial)
    if trial.iterations:
        yield "Results", listed(trial.iterations, lambda one: result_text(trial, one))
    if trial.flat and not trial.iterations:
        best, _, uncertain = (position + 1 for position in trial.flat)
        yield (
            "Flat",
            f"version 0 plays child {best}, the best mean, and version 0.9 samples it next",
        )
        yield "", f"version 1.0 samples child {uncertain} next, the best score"
    yield "Score", formula_text(trial.formula)
    yield "Credit", _credit(trial)
    yield "Checked", checked_text(trial.checked_by, alone=bool(trial.only))


def _rivals(trial: UctResult, node: int) -> list[tuple[UctNode, Score]]:
    """The children of a node of the given figure, with the scores that selection saw."""
    rows = [(row, row.before) for row in UctNode(trial, node).children]
    return [(row, record.ucb) for row, record in rows if record and record.ucb is not None]


def _ties(trial: UctResult) -> Iterator[str]:
    for parent, child in pairwise([] if trial.marked else trial.descent):
        rivals = _rivals(trial, parent)
        top = next(score for row, score in rivals if row.node == child)
        tied = [row.node for row, score in rivals if score is top or score.compare(top) == 0]
        if len(tied) > 1:
            nodes = listed(tied, lambda node: address(trial.after, node))
            yield f"{nodes} score exactly alike, and the first is taken"


def result_text(trial: UctResult, iteration: Iteration) -> str:
    word = {trial.high: "a win", trial.low: "a loss"}.get(iteration.result)
    return f"{word or value_text(iteration.result)} from {address(trial.after, iteration.path[-1])}"


def _credit(trial: UctResult) -> str | None:
    if trial.credit is None:
        return None
    text = f"{trial.credit}: {CREDITED[trial.credit]}"
    if trial.credit not in trial.fits:
        return f"{text} (though the records do not add up that way)"
    return f"{text} (the one reading that fits)" if len(trial.fits) == 1 else text


def _label(trial: UctResult, record: Record | None) -> str:
    return "-" if record is None or record.ucb is None else record.ucb.label(trial.digits)


def _changes(trial: UctResult, most: int) -> str:
    """In a large tree the untouched rows go first, since none of them changes."""
    rows: Sequence[UctNode] = trial.nodes
    if len(rows) > most:
        rows = [row for row in rows if row.reason != "untouched"][:most]
    table = [("node", "before", "score", "after", "score", "change", "why")]
    for row in rows:
        origin = trial.origins[row.node]
        table.append(
            (
                address(trial.after, row.node),
                "-" if origin is None else record_text(trial.before, origin),
                _label(trial, row.before),
                record_text(trial.after, row.node),
                _label(trial, row.after),
                row.change or "-",
                REASONS[row.reason] if row.node else "the root has no score",
            )
        )
    rest = len(trial.after) - len(rows)
    return table_text(table) + (f"\n… and {counted(rest, 'more node')}" if rest else "")


def narrate_step(trial: UctResult, step: Sequence[object]) -> str:
    records = trial.after
    match step:
        case "select", int(node), int(position):
            child = address(records, records.children(node)[position])
            return f"Select: at {address(records, node)}, the best score is that of {child}."
        case "expand", int(node), int(position):
            child = address(records, records.children(node)[position])
            return f"Expand: {address(records, node)} has an untried move, which becomes {child}."
        case "rollout", int(node), result:
            where = address(records, node)
            return (
                f"Simulate: from {where}, the result for the root's player is {value_text(result)}."
            )
        case _, int(node), u, n:
            return f"Back up: {address(records, node)} becomes {value_text(u)}/{n}."
    raise ValueError(step)


def selected_text(result: UctResult) -> str:
    return next(stop_text(result, e) for e in result.worksheet.events() if isinstance(e, Stop))
