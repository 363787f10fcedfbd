"""What practice asks of a figure of records, and the answers."""

from collections.abc import Iterator
from itertools import pairwise

from plycheck.answers.uct.result import UctResult
from plycheck.render.figure import score_label
from plycheck.render.outline import record_text
from plycheck.render.page.board import board
from plycheck.render.page.model import WHOLE, Ask, Blank, Json, Sheet
from plycheck.render.page.uct_board import cards
from plycheck.render.page.uct_rows import Kept, entries
from plycheck.render.uct import CREDITED, formula_text, score_text, selected_text
from plycheck.render.wording import address, listed, value_text

# A card has room for its record with a radio button on either side.
RADIO, WIDEST_DIGIT = 38, 9
DIRECTIONS = [(way, way) for way in ("up", "down", "same")]


def answers(trial: UctResult) -> dict[Blank, Json]:
    found: dict[Blank, Json] = {(WHOLE, "selected"): [str(trial.origins[trial.descent[-1]])]}
    for row in entries(trial):
        if row.origin and row.before and isinstance(row.before.ucb, Kept):
            found[row.origin, "score"] = {"number": row.before.ucb.digits}
            found[row.origin, "change"] = [row.change]
    if trial.play is not None:
        found[WHOLE, "play"] = [str(trial.play)]
    return found


def with_tied_plays(trial: UctResult, found: dict[Blank, Json]) -> dict[Blank, Json]:
    visits = [trial.after.n[child] for child in trial.after.children(0)]
    tied = [str(position) for position, n in enumerate(visits) if n == max(visits)]
    return found | {(WHOLE, "play"): tied}


def uct_sheet(trial: UctResult) -> Sheet:
    given = trial.before
    cells = [(node, "record", record_text(given, node)) for node in range(len(given))]
    drawn = cards(trial, ())
    for card in drawn:
        card.least = RADIO + WIDEST_DIGIT * len(record_text(given, max(card.id, 0)))
    large = trial.low <= -1000 or trial.high >= 1000
    return Sheet(_task(trial), board(drawn, cells, boxes=True), cells, list(_asks(trial)), large)


def _task(trial: UctResult) -> str:
    parts = [f"The score is {formula_text(trial.formula)}; you may write it in each box."]
    if trial.marked:
        parts.append(f"The rollout starts at {address(trial.after, trial.descent[-1])}.")
    else:
        parts.append("Pick the node that is selected; ties go left.")
    if trial.iterations and trial.credit:
        words = {trial.high: "a win", trial.low: "a loss"}
        results = [words.get(one.result) or value_text(one.result) for one in trial.iterations]
        parts += [
            f"The root's player then gets {listed(results, sep=', then ')}, and a record counts "
            f"for {CREDITED[trial.credit]}. Say which way each score moves."
        ]
    return " ".join(parts)


def _asks(trial: UctResult) -> Iterator[Ask]:
    given = trial.before
    rows = [(row, row.origin) for row in entries(trial) if row.origin]
    for row, origin in rows:
        assert row.before is not None
        assert row.before.ucb is not None
        called, why = address(given, origin), f"{score_text(row.before.ucb, trial.digits)}."
        name = f"The score of {called}"
        yield Ask((origin, "score"), "text", name, "score", "score", optional=True, why=why)
    if not trial.marked:
        nodes = [(str(node), address(given, node)) for node in range(len(given))]
        why = _why_selected(trial)
        yield Ask((WHOLE, "selected"), "node", "The selected node", options=nodes, why=why)
    for _, origin in rows if trial.iterations else ():
        name = f"The change at {address(given, origin)}"
        yield Ask((origin, "change"), "choice", name, "change", "change", DIRECTIONS)
    # A list of moves with a new child in it would tell that the root is expanded.
    if trial.play is not None and trial.origins[trial.after.children(0)[trial.play]]:
        moves = [(str(given.positions[n]), address(given, n)) for n in given.children(0)]
        name = "The move to play" + " afterwards" * bool(trial.iterations)
        yield Ask((WHOLE, "play"), "choice", name, options=moves)


def _why_selected(trial: UctResult) -> str:
    ways = [
        f"At {address(trial.after, parent)} the best score is that of "
        f"{address(trial.after, child)}, {score_label(trial, entries(trial)[child].before)}."
        for parent, child in pairwise(trial.descent)
    ]
    return " ".join([*ways, f"Selection stops at {selected_text(trial)}."])
