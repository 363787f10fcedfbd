"""The steps of a UCT exercise that a slip may override, and a trial that is read through them."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import NamedTuple, Self

from plycheck.answers.tree.question import Address
from plycheck.answers.uct.result import Record, UctNode, UctResult
from plycheck.answers.uct.scoring import Score
from plycheck.crosscheck import ORACLE
from plycheck_reference.mcts import Uct
from plycheck_spec.game import MIN
from plycheck_spec.records import Node, Records, Tally
from plycheck_spec.rules import Credit, Formula


class Setting(NamedTuple):
    """What else a wrong score may be made from."""

    root_visits: int
    opponent_chooses: bool


class UctVariant(Uct):
    """The reference's steps, and those of reading off the result. As it stands, all are right."""

    root: Node

    def at(self, root: Node) -> Self:
        self.root = root
        return self

    def compare(self, a: Tally, b: Tally) -> int:
        # Several times as quick as the reference's, and no slip is in it.
        return ORACLE.scores.compare(a, b, self.formula)

    def tally(self, parent: Node, child: Node) -> Tally:
        return self.scored(super().tally(parent, child), Setting(self.root.n, parent.turn is MIN))

    def scored(self, tally: Tally, setting: Setting) -> Tally:
        """What goes into the formula, both to select and to label."""
        return tally

    def record(self, trial: UctResult, records: Records, node: int) -> Record:
        record = UctResult.record(trial, records, node)
        if record.ucb is None:
            return record
        setting = Setting(records.n[0], records.depths[node] % 2 == 0)
        tally = self.scored(record.ucb.tally, setting)
        return record._replace(ucb=Score(tally, trial.formula, trial.only))

    def change(self, row: UctNode) -> str | None:
        return row.change

    def play(self, trial: UctResult) -> int | None:
        return trial.play


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class MisreadResult(UctResult):
    habits: UctVariant

    def record(self, records: Records, node: int) -> Record:
        return self.habits.record(self, records, node)

    @property
    def root(self) -> UctNode:
        return MisreadNode(self, 0)

    @property
    def nodes(self) -> list[UctNode]:
        return [MisreadNode(self, node) for node in range(len(self.after))]

    def at(self, address: Address) -> UctNode:
        return MisreadNode(self, self.after.find(address))


@dataclass(frozen=True, repr=False)
class MisreadNode(UctNode):
    trial: MisreadResult

    @property
    def children(self) -> list[UctNode]:
        return [MisreadNode(self.trial, row.node) for row in super().children]

    @property
    def change(self) -> str | None:
        return self.trial.habits.change(UctNode(self.trial, self.node))


def misread(trial: UctResult, habits_of: Callable[[Formula, Credit], UctVariant]) -> UctResult:
    habits = habits_of(trial.formula, Credit(trial.credit or "root", trial.low, trial.high))
    parts = {part.name: getattr(trial, part.name) for part in fields(UctResult)}
    read = MisreadResult(**parts, habits=habits)
    return read if trial.play is None else replace(read, play=habits.play(read))
