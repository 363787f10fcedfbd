"""A comparison of the reference with the oracle, as text."""

from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import Any

from plycheck.diff.aided import AidedResult
from plycheck.diff.jobs import Job, RecordsJob, SweepJob
from plycheck.diff.selfcheck import SelfCheck, Traces
from plycheck.render.outline import records_outline, tree_outline
from plycheck.render.wording import address, counted, fields_text, table_text, value_text
from plycheck_spec.game import Found
from plycheck_spec.tree import Tree

# A longer trace shows only its two ends, or the steps around the parting.
ROWS, AROUND = 120, 20

# What follows the node in each step.
NUMBERS = {
    "leaf": " = {}",
    "enter": "",
    "update": " v = {}",
    "open": " α = {}, β = {}",
    "narrow": " v = {}, α = {}, β = {}",
    "bracket": " between {} and {}",
    "weigh": " {}",
    "leave": " = {}",
    "recall": " = {}, from the table",
    "rollout": " result {}",
    "backup": " {}/{}",
}
FAMILIES = {
    "full": "minimax and expectiminimax",
    "alphabeta": "alpha-beta",
    "ranges": "alpha-beta with ranges known in advance",
    "table": "searches with a transposition table",
    "uct": "UCT",
    "lesson": "the lesson's MCTS",
}


def comparison_text(found: SelfCheck) -> str:
    """The totals of a run over many cases, or its failure."""
    if found.failure:
        heading = f"Found after {counted(found.cases, 'case')}, with seed {found.seed}."
        return f"{traces_text(found.failure)}\n{heading}"
    rows = [("the key's trees", found.from_key)] if found.from_key else []
    rows += [
        (text, found.generated[name]) for name, text in FAMILIES.items() if name in found.generated
    ]
    width = len(f"{found.cases:,}")
    lines = [f"  {count:>{width},}  {text}" for text, count in rows]
    heading = f"The reference and the oracle agree at every step of {counted(found.cases, 'case')}"
    return "\n".join([f"{heading} (seed {found.seed}).", *lines])


def traces_text(traces: Traces) -> str:
    """One job: the verdict, its tree, and the two implementations' steps side by side."""
    tree, parting = traces.job.tree, traces.parting
    if not traces.agree:
        where = "" if parting is None else f" at step {parting + 1}"
        verdict = f"The reference and the oracle disagree{where}."
    elif isinstance(traces.job, SweepJob):
        verdict = "The reference and the oracle agree at every step, whatever is left open."
    else:
        steps = counted(len(traces.oracle) - 1, "step")
        verdict = f"The reference and the oracle agree at every step ({steps})."
    drawing = tree_outline(tree) if isinstance(tree, Tree) else records_outline(tree)
    parts = [verdict, drawing, table_text([("", "reference", "oracle", ""), *_rows(traces)])]
    if not traces.agree:
        parts.append(
            fields_text([("Given", "\n".join(traces.job.aids())), ("Replay", traces.replay)])
        )
    return "\n\n".join(parts)


def _rows(traces: Traces) -> Iterator[tuple[str, ...]]:
    pairs, parting = list(zip_longest(traces.reference, traces.oracle)), traces.parting
    word, count = _worder(traces.job), len(pairs)
    if count <= ROWS:
        shown = list(range(count))
    elif parting is None:
        shown = [*range(AROUND), *range(count - AROUND, count)]
    else:
        shown = list(range(max(parting - AROUND, 0), min(parting + AROUND, count)))
    for before, index in zip([-1, *shown], shown, strict=False):
        if index > before + 1:
            yield "…", f"{counted(index - before - 1, 'step')} alike", "", ""
        mark = "◀ they part here" if index == parting else ""
        yield str(index + 1), *map(word, pairs[index]), mark


def _worder(job: Job) -> Callable[[Any], str]:
    """A function that puts one of this job's steps into words."""
    tree = job.tree

    def node(state: int) -> str:
        if isinstance(job, RecordsJob) and state >= len(tree):
            return f"[new {state - len(tree) + 1}]"
        return f"[{address(tree, state)}]" if state else "root"

    def word(step: Any) -> str:
        if step is None:
            return ""
        event, state, *numbers = step
        if event in ("result", "error"):
            return f"{event}: {_result(state)}"
        if event == "skip":
            return f"skip {node(state)} child {numbers[0] + 1}, taken as {value_text(numbers[1])}"
        if event not in NUMBERS:
            child = "from child" if event == "cut" else "child"
            return f"{event} {node(state)} {child} {numbers[0] + 1}"
        text = f"{event} {node(state)}" + NUMBERS[event].format(*map(value_text, numbers))
        moved = event == "leave" and numbers[1] is not None
        return f"{text}, by child {numbers[1] + 1}" if moved else text

    return word


def _result(result: Any) -> str:
    if isinstance(result, Found):
        return f"{value_text(result.value)}, from {counted(result.nodes, 'node')}"
    if isinstance(result, AidedResult):
        table = "" if result.entries is None else f"; {counted(len(result.entries), 'key')} stored"
        return "; ".join(map(_result, result.found)) + table
    if isinstance(result, dict):
        label = f"; child 1 scores {result['label']}" if "label" in result else ""
        return f"play child {result['play'] + 1}{label}"
    return "no move" if result is None else value_text(result)
