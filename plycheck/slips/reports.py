"""What someone would report of a result, right or slipped, and which slips change it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar, overload

from plycheck.answers.tree.solution import Solution
from plycheck.answers.uct.question import UctQuestion
from plycheck.answers.uct.result import UctNode, UctResult
from plycheck.slips.catalogue import CATALOGUE
from plycheck.slips.slip import DEAD_ENDS, Slip, solve_with, uct_with
from plycheck.values.intervals import Condition
from plycheck_spec.game import Value
from plycheck_spec.rules import Ucb1
from plycheck_spec.shape import Path


class Report(ABC):
    """Each of `FIELDS` is worked out when it is first read, and is None if it does not apply."""

    FIELDS: ClassVar[tuple[str, ...]]

    def differences(self, slipped: "Report") -> Iterator[str]:
        """The fields that this report has, and that the other has otherwise."""
        for name in self.FIELDS:
            if (right := getattr(self, name)) is not None and right != getattr(slipped, name):
                yield name

    @abstractmethod
    def with_slips(self, slips: Sequence[Slip]) -> "Report | None":
        """The report of someone who makes these slips on the same question, if they can be made."""


@dataclass(frozen=True)
class SolveReport(Report):
    solution: Solution

    FIELDS = ("value", "move", "pruned", "visited", "condition", "can_prune", "best_moves", "named")

    @property
    def value(self) -> Value:
        return self.solution.value

    @property
    def move(self) -> int | None:
        return self.solution.move

    @property
    def pruned(self) -> list[Path] | None:
        pruned = self.solution.pruned
        return pruned and sorted(pruned)

    @property
    def visited(self) -> list[Path] | None:
        return self.solution.visited

    @property
    def condition(self) -> Condition | None:
        return self.solution.condition

    @property
    def can_prune(self) -> bool | None:
        return self.solution.can_prune

    @cached_property
    def full(self) -> Solution:
        """The same tree, searched without cuts."""
        return self.solution.full

    @cached_property
    def best_moves(self) -> list[int] | None:
        """Alpha-beta cannot list them, unless by a slip."""
        return self.solution.best_moves or self.full.best_moves

    @cached_property
    def named(self) -> dict[str, Value]:
        return self.solution.named

    def with_slips(self, slips: Sequence[Slip]) -> "SolveReport | None":
        solution = solve_with(slips, self.solution.written, self.solution.question)
        return None if solution is None else SolveReport(solution)


@dataclass(frozen=True)
class UctReport(Report):
    """Labels, directions and records are those of the final tree, by path."""

    trial: UctResult

    FIELDS = ("selected", "play", "records", "directions", "labels")

    @property
    def selected(self) -> Path:
        return self.trial.selected

    @property
    def play(self) -> int | None:
        return self.trial.play

    @cached_property
    def records(self) -> dict[Path, tuple[Fraction, int]]:
        after = self.trial.after
        return self._by_path(lambda row: (Fraction(after.u[row.node]), after.n[row.node]))

    @cached_property
    def directions(self) -> dict[Path, str]:
        return self._by_path(lambda row: row.change)

    @cached_property
    def labels(self) -> dict[Path, str]:
        return self._by_path(lambda row: label(row, self.trial.digits))

    def _by_path(self, read: Callable[[UctNode], Any]) -> dict[Path, Any]:
        return {row.path: found for row in self.trial.nodes if (found := read(row)) is not None}

    def with_slips(self, slips: Sequence[Slip]) -> "UctReport | None":
        trial = uct_with(slips, self.trial.before, question_of(self.trial))
        return None if trial is None else UctReport(trial)


def label(row: UctNode, digits: int) -> str | None:
    score = row.trial.record(row.trial.after, row.node).ucb
    return None if score is None else score.label(digits)


def question_of(trial: UctResult) -> UctQuestion:
    """A question to which this trial is the answer."""
    formula: dict[str, Any] = {"variant": "lesson"}
    if isinstance(trial.formula, Ucb1):
        formula = {"c": f"sqrt({trial.formula.c_squared})", "log": trial.formula.base or "e"}
    return UctQuestion(
        result=[iteration.result for iteration in trial.iterations],
        at=trial.selected if trial.marked else None,
        digits=trial.digits,
        range=(trial.low, trial.high),
        credit=trial.credit,
        **formula,
    )


@overload
def report(result: Solution) -> SolveReport: ...
@overload
def report(result: UctResult) -> UctReport: ...
def report(result: Solution | UctResult) -> SolveReport | UctReport:
    return SolveReport(result) if isinstance(result, Solution) else UctReport(result)


def slips_that_matter(result: Solution | UctResult) -> list[Slip]:
    """The slips, other conventions included, that change what is reported of this right result."""
    right = report(result)
    return [slip for slip in CATALOGUE.values() if _matters(slip, right)]


def _matters(slip: Slip, right: Report) -> bool:
    try:
        slipped = right.with_slips([slip])
        return slipped is not None and any(right.differences(slipped))
    except DEAD_ENDS:
        return False
