"""Test a user's program: try the cases, shrink the first failure, and find its cause."""

import shlex
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain
from typing import Generic, TypeAlias, cast

from plycheck.diff.choices import Drawn
from plycheck.diff.outcome import DiffReport, Failure
from plycheck.diff.program import Exchange, Fault, Message, Program
from plycheck.diff.replies import MalformedReply
from plycheck.diff.task import C, DiffTask, Verdict, is_wrong
from plycheck_spec.errors import InputError

# How many replies the diagnosis uses. A run that has failed stops when it has this many.
EVIDENCE = 500
SHRINK_SECONDS, SHRINK_STARTS = 20, 60
# The faults worth shrinking: they depend on the tree, and repeating one costs no timeout.
SHRINKABLE = ("crash", "malformed")

Ask: TypeAlias = Callable[[Message], Message | Fault]


def _judged(task: DiffTask[C], case: C, actual: Message | Fault) -> Verdict | Fault:
    try:
        return actual if isinstance(actual, Fault) else task.judge(case, actual)
    except MalformedReply as error:
        return Fault("malformed", str(error))


def _fails(verdict: Verdict | Fault) -> bool:
    return isinstance(verdict, Fault) or is_wrong(verdict)


class _Run(Generic[C]):
    """The program's replies to the cases, judged."""

    def __init__(self, task: DiffTask[C], ask: Ask, cases: Iterable[Drawn[C]]) -> None:
        self.task = task
        self.tried: list[tuple[C, Message]] = []
        self.count = self.wrong = 0
        self.first_wrong: Drawn[C] | None = None
        self.fault: tuple[Drawn[C], Fault] | None = None
        # By part of a reply: whether it could be checked in every case.
        self.aspects: dict[str, bool] = {}
        for drawn in cases:
            self._judge(drawn, ask(task.request(drawn.case)))
            if self.fault or (self.wrong and self.count >= EVIDENCE):
                break

    def _judge(self, drawn: Drawn[C], reply: Message | Fault) -> None:
        verdict = _judged(self.task, drawn.case, reply)
        if isinstance(verdict, Fault):
            self.fault = drawn, verdict
            return
        for aspect, right in verdict.items():
            self.aspects[aspect] = self.aspects.get(aspect, True) and right is not None
        self.count += 1
        if is_wrong(verdict):
            self.wrong += 1
            self.first_wrong = self.first_wrong or drawn
        assert isinstance(reply, dict)
        if len(self.tried) < EVIDENCE or drawn is self.first_wrong:
            self.tried.append((drawn.case, reply))

    @property
    def passed(self) -> bool:
        return not (self.fault or self.wrong)


class _Shrinker(Generic[C]):
    """The test that shrinking uses: does a case fail in the way that the first one did?"""

    def __init__(self, task: DiffTask[C], program: Program, fault: Fault | None) -> None:
        self.task, self.program, self.fault = task, program, fault
        self.deadline = time.monotonic() + SHRINK_SECONDS
        self.last_start = program.starts + SHRINK_STARTS

    def __call__(self, case: C) -> bool:
        if time.monotonic() > self.deadline or self.program.starts > self.last_start:
            return False
        verdict = _judged(self.task, case, self.program.ask(self.task.request(case)))
        if isinstance(verdict, Fault):
            return self.fault is not None and verdict.kind == self.fault.kind
        return not self.fault and is_wrong(verdict)


def examine(
    task: DiffTask[C], program: Program, *, cases: int | None = None, seed: int = 0
) -> DiffReport[C]:
    """Send the program generated cases, and report the simplest one that it gets wrong."""
    count = task.default_cases if cases is None else cases
    if count < 1:
        raise InputError("at least one case is needed, or nothing is checked")
    with program:
        run = _Run(task, program.ask, task.cases(seed, count))
        if run.passed:
            return _report(run, None)
        # A wrong answer that came before a fault is reported first.
        first = run.first_wrong
        drawn, fault = (first, None) if first else cast(tuple[Drawn[C], Fault], run.fault)
        case = drawn.case
        if fault is None or fault.kind in SHRINKABLE:
            case = task.shrink(drawn, _Shrinker(task, program, fault))
        request = task.request(case)
        seen = Exchange(program.ask(request), program.stderr)
        waited = fault and fault.kind == "hang" and program.served == 1
        again = seen if waited else program.ask_alone(request)
        if _fails(_judged(task, case, again.reply)):
            return _report(run, _failure(run, program, case, again))
        whole = [*task.arguments(), "--cases", str(count), "--seed", str(seed)]
        failure = _failure(run, program, case, seen)
        return _report(run, replace(failure, repeats=False, replay=_replay(whole, program)))


def examine_one(task: DiffTask[C], program: Program, case: C) -> DiffReport[C]:
    """Send the program one given case."""
    with program:
        exchange = program.ask_alone(task.request(case))
        run = _Run(task, lambda _: exchange.reply, [Drawn(case)])
        return _report(run, None if run.passed else _failure(run, program, case, exchange))


def _failure(run: _Run[C], program: Program, case: C, exchange: Exchange) -> Failure[C]:
    task, (reply, stderr) = run.task, exchange
    replay = _replay([task.write(case), *task.arguments(case)], program)
    verdict = _judged(task, case, reply)
    if isinstance(verdict, Fault):
        return Failure(case=case, actual=verdict, stderr=stderr, replay=replay)
    assert isinstance(reply, dict)
    tried = [(case, reply), *(one for one in run.tried if one[0] is not case)]
    diagnosis = task.diagnose(tried)
    rival = next((rival for rival in task.rivals() if _passes(rival, program, tried)), None)
    return Failure(
        case=case,
        actual=reply,
        verdict=verdict,
        stderr=stderr,
        replay=replay,
        diagnosis=diagnosis,
        resembles=None if diagnosis or rival else task.resembles(tried),
        right_under=rival.changes_from(task) if rival else {},
    )


def _replay(arguments: list[str], program: Program) -> str | None:
    """The command that repeats this run. None for a Python object, which no command can name."""
    words = ["plycheck", "diff", *arguments, *program.arguments]
    return shlex.join(words) if program.arguments else None


def _passes(rival: DiffTask[C], program: Program, tried: list[tuple[C, Message]]) -> bool:
    """Whether the program is right under another convention, both unasked and when asked for it."""
    again = ((case, program.ask(rival.request(case))) for case, _ in tried)
    return not any(_fails(_judged(rival, case, reply)) for case, reply in chain(tried, again))


def _report(run: _Run[C], failure: Failure[C] | None) -> DiffReport[C]:
    return DiffReport(
        task=run.task,
        cases=run.count,
        wrong=run.wrong,
        checked=[aspect for aspect, always in run.aspects.items() if always],
        unchecked=[aspect for aspect, always in run.aspects.items() if not always],
        failure=failure,
    )
