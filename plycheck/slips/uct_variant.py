"""The steps of a UCT exercise that a slip may override, and a result that is read through them."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import NamedTuple, Self

from plycheck.answers.uct.result import Record, UctNode, UctResult
from plycheck.answers.uct.scoring import Score
from plycheck.crosscheck import ORACLE
from plycheck.options import Address
from plycheck_reference.mcts import Uct
from plycheck_spec.game import MIN
from plycheck_spec.records import Node, Records, Tally
from plycheck_spec.rules import Credit, Formula


class Situation(NamedTuple):
    """The facts beside its tally that a wrong score may use."""

    root_visits: int
    opponent_chooses: bool


class UctVariant(Uct):
    """Correct UCT, with a method for each step that a slip may override."""

    root: Node

    def at(self, root: Node) -> Self:
        self.root = root
        return self

    def compare(self, a: Tally, b: Tally) -> int:
        # The oracle compares scores several times as fast, and no slip overrides this.
        return ORACLE.scores.compare(a, b, self.formula)

    def tally(self, parent: Node, child: Node) -> Tally:
        return self.scored(super().tally(parent, child), Situation(self.root.n, parent.turn is MIN))

    def scored(self, tally: Tally, situation: Situation) -> Tally:
        """The tally that goes into the formula, for selection and for the label."""
        return tally

    def record(self, result: UctResult, records: Records, node: int) -> Record:
        record = UctResult.record(result, records, node)
        if record.ucb is None:
            return record
        situation = Situation(records.n[0], records.depths[node] % 2 == 0)
        tally = self.scored(record.ucb.tally, situation)
        if tally not in self._scores:
            self._scores[tally] = Score(tally, result.formula, result.only)
        return record._replace(ucb=self._scores[tally])

    @cached_property
    def _scores(self) -> dict[Tally, Score]:
        """One score for each tally, so that its digits are worked out once."""
        return {}

    def change(self, node: UctNode) -> str | None:
        return node.change

    def play(self, result: UctResult) -> int | None:
        return result.play


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class MisreadResult(UctResult):
    variant: UctVariant

    def record(self, records: Records, node: int) -> Record:
        return self.variant.record(self, records, node)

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
    result: MisreadResult

    @property
    def children(self) -> list[UctNode]:
        return [MisreadNode(self.result, node.node) for node in super().children]

    @property
    def change(self) -> str | None:
        return self.result.variant.change(UctNode(self.result, self.node))


def misread(result: UctResult, variant_of: Callable[[Formula, Credit], UctVariant]) -> UctResult:
    variant = variant_of(result.formula, Credit(result.credit or "root", result.low, result.high))
    parts = {part.name: getattr(result, part.name) for part in fields(UctResult)}
    read = MisreadResult(**parts, variant=variant)
    return read if result.play is None else replace(read, play=variant.play(read))
