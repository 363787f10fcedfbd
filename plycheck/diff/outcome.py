"""The result of testing a program."""

import json
import shlex
from dataclasses import dataclass, field
from typing import Any, Generic

from plycheck.diff.program import Fault, Message, public
from plycheck.diff.task import C, DiffTask, Verdict, words


@dataclass(frozen=True, kw_only=True)
class Failure(Generic[C]):
    """The simplest failing case that was found, and what is known of its cause."""

    case: C
    # What the program did, and if that was a reply, the verdict on it.
    actual: Message | Fault
    verdict: Verdict = field(default_factory=dict)
    stderr: str
    # False if a new process, asked for this case only, got it right.
    repeats: bool = True
    replay: str | None
    diagnosis: list[str] = field(default_factory=list)
    resembles: str | None = None
    # The options of another convention, if the program is right under it.
    right_under: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class DiffReport(Generic[C]):
    """The result of a test: how many cases were tried, what was checked, and any failure."""

    task: DiffTask[C]
    cases: int
    wrong: int
    checked: list[str]
    unchecked: list[str]
    failure: Failure[C] | None = None

    @property
    def agree(self) -> bool:
        return self.failure is None

    def to_json(self) -> dict[str, Any]:
        task, failure = self.task, self.failure
        found: dict[str, Any] = {
            "agree": self.agree,
            "cases": self.cases,
            "checked": self.checked,
            "unchecked": self.unchecked or None,
            "convention": shlex.join(words(task.convention())) or None,
        }
        if failure:
            fault = failure.actual if isinstance(failure.actual, Fault) else None
            found |= {
                "counterexample": task.write(failure.case),
                "diagnosis": failure.diagnosis,
                "right_under": shlex.join(words(failure.right_under)) or None,
                "resembles": failure.resembles,
                "wrong": [name for name, right in failure.verdict.items() if right is False]
                or None,
                "fault": fault and fault._asdict(),
                "request": task.request(failure.case),
                "expected": task.expected(failure.case),
                "actual": _finite(public(failure.actual))
                if isinstance(failure.actual, dict)
                else None,
                "stderr": failure.stderr or None,
                "repeats": failure.repeats,
                "replay": failure.replay,
            }
        return {name: value for name, value in found.items() if value is not None}


def _finite(reply: Message) -> Any:
    """The reply with infinities and NaN as strings, since JSON has neither."""
    return json.loads(json.dumps(reply), parse_constant=str)
