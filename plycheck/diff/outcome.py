"""The result of testing a program."""

import json
import shlex
from dataclasses import dataclass, field
from typing import Any, Generic

from plycheck.diff.program import Message, public
from plycheck.diff.task import Attempt, C, DiffTask, words


@dataclass(frozen=True, kw_only=True)
class Failure(Generic[C]):
    """The most serious failure, on the simplest case that was found, and what is known of it."""

    attempt: Attempt[C]
    stderr: str
    # False if a new process, asked for this case only, got it right.
    repeats: bool = True
    replay: str | None
    diagnosis: list[str] = field(default_factory=list)
    # With no diagnosis: what all the cases that fail in this way have in common.
    shared: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class OtherFailure(Generic[C]):
    """A failure of another kind than the one that is shown: its first case, and how many."""

    attempt: Attempt[C]
    count: int
    diagnosis: list[str]


@dataclass(frozen=True, kw_only=True)
class DiffReport(Generic[C]):
    """The result of a test: how many cases were tried, what was checked, and any failure."""

    task: DiffTask[C]
    cases: int
    failures: int
    checked: list[str]
    unchecked: list[str]
    # By aspect, in how many cases it was wrong.
    wrong: dict[str, int] = field(default_factory=dict)
    failure: Failure[C] | None = None
    also: list[OtherFailure[C]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # The options under which the program passes, if it does not under those given.
    right_under: dict[str, str] = field(default_factory=dict)

    @property
    def agree(self) -> bool:
        """Whether it passed. Alpha-beta whose pruning could not be seen has not."""
        return self.failure is None and "visited" not in self.unchecked

    def to_json(self) -> dict[str, Any]:
        task, failure = self.task, self.failure
        found: dict[str, Any] = {
            "agree": self.agree,
            "cases": self.cases,
            "failures": self.failures,
            "checked": self.checked,
            "unchecked": self.unchecked or None,
            "warnings": self.warnings,
            "convention": shlex.join(words(task.convention())) or None,
            "right_under": shlex.join(words(self.right_under)) or None,
            "diagnosis": None if self.agree else [],
        }
        if failure:
            attempt = failure.attempt
            found |= self._trial_json(attempt) | {
                "diagnosis": failure.diagnosis,
                "shared": failure.shared or None,
                "request": task.request(attempt.case),
                "expected": task.expected(attempt.case),
                "actual": None if attempt.fault else _finite(public(attempt.reply)),
                "stderr": failure.stderr or None,
                "repeats": failure.repeats,
                "replay": failure.replay,
                "also": [
                    self._trial_json(one.attempt)
                    | {"failures": one.count, "diagnosis": one.diagnosis}
                    for one in self.also
                ]
                or None,
            }
        return {name: value for name, value in found.items() if value is not None}

    def _trial_json(self, attempt: Attempt[C]) -> dict[str, Any]:
        how = {"fault": attempt.fault._asdict()} if attempt.fault else {"wrong": attempt.wrong}
        return {"counterexample": self.task.write(attempt.case), **how}


def _finite(reply: Message) -> Any:
    """The reply with infinities and NaN as strings, since JSON has neither."""
    return json.loads(json.dumps(reply), parse_constant=str)
