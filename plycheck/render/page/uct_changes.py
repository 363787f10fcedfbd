"""Which way each score moves, and why."""

from plycheck.answers.uct.result import DIRECTIONS, UctResult
from plycheck.answers.uct.scoring import Score
from plycheck.render.figure import score_label
from plycheck.render.outline import record_text
from plycheck.render.page.model import Json
from plycheck.render.page.uct_rows import Entry, entries
from plycheck.render.uct import REASONS, result_text
from plycheck.render.wording import address, listed

MOVES = {1: "rises", 0: "stays", -1: "falls"}


def why(row: Entry) -> str:
    """What happened to each term of a score."""
    before, after = (record.ucb if record else None for record in (row.before, row.after))
    if after is None:
        return "The root has no parent, and so no score."
    place = REASONS[row.reason].capitalize()
    if before is None:
        return f"{place}: a new node."
    if row.change != DIRECTIONS[after.compare(before)]:
        return f"{place}: it is taken to go {row.change}, though its numbers say otherwise."
    if before.tally == after.tally:
        untouched = row.reason == "untouched"
        return f"{place}: {'none of its counts changes' if untouched else 'it is left as it was'}."
    if before.infinite:
        return f"{place}: {'still no' if after.infinite else 'its first'} visit."
    return f"{place}: {_terms(before, after)}."


def _terms(before: Score, after: Score) -> str:
    mean = MOVES[(after.rate > before.rate) - (after.rate < before.rate)]
    bonus = MOVES[after.exploration.compare(before.exploration)]
    (_, n, total), (_, new_n, new_total) = before.tally, after.tally
    own = f"its visits stay at {n}" if n == new_n else f"its visits go from {n} to {new_n}"
    above = f"stays at {total}" if total == new_total else f"goes from {total} to {new_total}"
    return f"{own} and N {above}, so the exploration term {bonus}; the mean {mean}"


def change_table(trial: UctResult) -> Json:
    if not trial.iterations:
        return None
    rows = [
        [
            address(trial.after, row.node),
            [_given(trial, row), score_label(trial, row.before)],
            [record_text(trial.after, row.node), score_label(trial, row.after)],
            row.change or "",
            why(row),
        ]
        for row in entries(trial)
    ]
    results = listed(trial.iterations, lambda iteration: result_text(trial, iteration), most=4)
    return {"title": f"What changes after {results}", "rows": rows}


def _given(trial: UctResult, row: Entry) -> str:
    return "" if row.origin is None else record_text(trial.before, row.origin)
