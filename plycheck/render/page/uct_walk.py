"""UCT's four phases as steps on the board, and what becomes of each score."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import groupby, pairwise
from typing import Any

from plycheck.answers.uct.result import Record, UctResult
from plycheck.render.figure import score_label
from plycheck.render.outline import record_text
from plycheck.render.page.board import board
from plycheck.render.page.model import WHOLE, Cell, Step, Voice, Walk
from plycheck.render.page.uct_board import card_ids, cards
from plycheck.render.page.uct_changes import change_table, why
from plycheck.render.page.uct_rows import Entry, entries, kept, kept_text
from plycheck.render.page.uct_sheet import answers
from plycheck.render.uct import (
    formula_text,
    narrate_step,
    play_text,
    selected_text,
    uct_fields,
)
from plycheck.render.wording import address, listed, value_text

PHASES = {
    "select": "Selection",
    "expand": "Expansion",
    "rollout": "Simulation",
    "backup": "Back-propagation",
}
MARKS = ("edge", "state", "pill")


def uct_walk(trial: UctResult, voice: Voice) -> Walk:
    summary = _outcome(trial)
    upshot = "\n".join(f"{head}: {text}." for head, text in summary)
    if voice == "right":
        summary = [(head, text) for head, text in uct_fields(trial) if text]
    steps = _Replay(trial, voice == "plain").steps()
    return Walk(steps, summary, upshot, answers(trial), change_table(trial))


def _outcome(trial: UctResult) -> list[tuple[str, str]]:
    records, changes = trial.after, [row.change for row in entries(trial)]
    found = [] if trial.marked else [("Selected", address(records, trial.descent[-1]))]
    if trial.iterations:
        counts = (f"{changes.count(way)} {way}" for way in ("up", "down", "same"))
        found.append(("Scores", ", ".join(counts)))
    if trial.play is not None:
        found.append(("Play", address(records, records.children(0)[trial.play])))
    return found


class _Replay:
    """Follows the steps of a trial, keeping the records as they stand."""

    def __init__(self, trial: UctResult, plain: bool) -> None:
        self.trial, self.plain, self.ids = trial, plain, card_ids(trial)
        given, origins = trial.before, trial.origins
        self.records = replace(
            trial.after,
            u=[0 if origin is None else given.u[origin] for origin in origins],
            n=[0 if origin is None else given.n[origin] for origin in origins],
        )
        self.grown: set[int] = set()
        self._name = cache(partial(address, self.records))
        # The scores on the board, which lag behind the records during a back-up.
        self.shown = {
            row.node: row.before for row in entries(trial) if score_label(trial, row.before)
        }

    def steps(self) -> list[Step]:
        trial = self.trial
        steps = [self._opening(), *self._scoring()]
        for number, iteration in enumerate(trial.iterations):
            if number:
                steps.append(self._between(number))
            steps += self._iteration(iteration.steps, first=number == 0)
        if trial.iterations:
            steps += self._changes()
        elif not trial.marked:
            ways = [("select", a, self.records.positions[b]) for a, b in pairwise(trial.descent)]
            steps += self._iteration(ways, first=True)
        steps += self._play()
        cells = [cell for step in steps for cell in step.set]
        for step in steps:
            step.figure = step.figure and board(step.figure, cells)
        return steps

    def _record(self, node: int) -> Cell:
        return self.ids[node], "record", record_text(self.records, node)

    def _labels(self, nodes: Iterable[int]) -> list[Cell]:
        return [
            (self.ids[node], "score", score_label(self.trial, self.shown[node])) for node in nodes
        ]

    def _working(self, node: int, record: Record | None) -> str:
        assert record is not None
        assert record.ucb is not None
        score, digits = record.ucb, self.trial.digits
        text = kept_text(score, digits)
        # A slip may put other numbers in the formula than the record holds.
        own = score.infinite or score.tally[:2] == record[:2]
        return f"[{self._name(node)}] {text if own else 'is scored as ' + text.partition('≈ ')[2]}"

    def _opening(self) -> Step:
        say = "Each node holds its utility/visits, and a dotted edge is an untried move."
        say += "" if self.plain else f" The score is {formula_text(self.trial.formula)}."
        return Step(
            say,
            set=list(map(self._record, sorted({0, *self.shown}))),
            figure=cards(self.trial, self.grown),
        )

    def _scoring(self) -> Iterator[Step]:
        """A step for each family, from the top down."""
        parents, depths = self.records.parents, self.records.depths
        for parent, family in groupby(
            sorted(self.shown, key=depths.__getitem__), parents.__getitem__
        ):
            nodes = list(family)
            say = "\n".join(self._working(node, self.shown[node]) for node in nodes)
            blanks = [(self.ids[node], "score") for node in nodes]
            yield Step(say, self.ids[max(parent, 0)], self._labels(nodes), "Scores", settles=blanks)

    def _between(self, done: int) -> Step:
        nodes = sorted({*self.shown, *self.grown})
        # A copy, as a figure that has been scored remembers its sums of visits.
        now = replace(self.records)
        self.shown = {node: kept(self.trial.record(now, node)) for node in nodes}
        cleared = [(self.ids[node], slot, "") for node in [0, *self.shown] for slot in MARKS]
        say = f"Iteration {done + 1} starts from the scores as they now stand."
        return Step(say, set=cleared + self._labels(self.shown))

    def _iteration(self, events: Sequence[Any], *, first: bool) -> Iterator[Step]:
        """The first one also says why its descent ends where it does."""
        descent = len(self.trial.descent) - 1 if first and not self.trial.marked else None
        yield from map(self._step, events[:descent])
        if descent is not None:
            yield self._stop()
            yield from map(self._step, events[descent:])

    def _step(self, event: Sequence[Any]) -> Step:
        kind, node = event[:2]
        step = Step(narrate_step(self.trial, event), self.ids[node], phase=PHASES[kind])
        if kind == "backup":
            u, n = self.records.u[node], self.records.n[node]
            share = value_text(event[2] - u)
            step.say += f"\nUtility {value_text(u)} + {f'({share})' if '-' in share else share}"
            step.say += f", visits {n} + 1."
            if n == event[3]:
                step.say = f"Back up: {self._name(node)} is left as it was."
            self.records.u[node], self.records.n[node] = event[2:]
            step.set = [self._record(node), (self.ids[node], "state", "done")]
        elif kind != "rollout":
            child = self.records.children(node)[event[2]]
            step.node, step.set = self.ids[child], [(self.ids[child], "edge", "line")]
            if kind == "expand":
                self.grown.add(child)
                step.figure = cards(self.trial, self.grown)
                step.set.append(self._record(child))
                if self.plain:
                    step.say = f"Expand: {self._name(node)} gets the child {self._name(child)}."
            else:
                step.say += self._rivals(node)
        return step

    def _rivals(self, node: int) -> str:
        rivals = [child for child in self.records.children(node) if child in self.shown]
        scores = listed(
            rivals, lambda n: f"[{self._name(n)}] {score_label(self.trial, self.shown[n])}"
        )
        return f"\nThe scores there: {scores}." if len(rivals) > 1 else ""

    def _stop(self) -> Step:
        node = self.trial.descent[-1]
        say = f"Selection stops at {self._name(node) if self.plain else selected_text(self.trial)}."
        cells = [(self.ids[node], "pill", "selected")]
        return Step(say, self.ids[node], cells, PHASES["select"], settles=[(WHOLE, "selected")])

    def _changes(self) -> Iterator[Step]:
        rows = [row for row in entries(self.trial) if row.change]
        untouched = []
        for row in rows:
            if (row.reason, row.change) == ("untouched", "same"):
                untouched.append(row)
            else:
                say = f"{self._working(row.node, row.after)}\n{why(row)}"
                yield self._rescored(Step(say, self.ids[row.node]), [row])
        if untouched:
            names = listed(untouched, lambda row: self._name(row.node))
            say = f"No change at {names}: their own counts and their parents' are as they were."
            yield self._rescored(Step(say), untouched)

    def _rescored(self, step: Step, rows: list[Entry]) -> Step:
        step.phase = "New scores"
        for row in rows:
            card = self.ids[row.node]
            step.set += [(card, "score", score_label(self.trial, row.after))]
            step.set += [(card, "change", row.change or "")]
            step.settles.append((card, "change"))
        return step

    def _play(self) -> Iterator[Step]:
        if self.trial.play is not None:
            child = self.records.children(0)[self.trial.play]
            move = self._name(child) if self.plain else play_text(self.trial)
            both = child == self.trial.descent[-1] and len(self.trial.iterations) < 2
            cells = [
                (self.ids[child], "pill", "selected, " * (both and not self.trial.marked) + "play")
            ]
            yield Step(
                f"If the search ends here, play {move}.", set=cells, settles=[(WHOLE, "play")]
            )
