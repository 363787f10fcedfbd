"""Compare the reference with the oracle, step by step, on many jobs."""

from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count, islice, zip_longest
from shlex import join
from typing import Any, NamedTuple
from zlib import crc32

from plycheck.crosscheck import IMPLEMENTATIONS, Implementation
from plycheck.diff.choices import Drawn, draws, shrink
from plycheck.diff.jobs import Job
from plycheck.diff.task import words
from plycheck.diff.workload import jobs_for, random_job
from plycheck.workers import cores, follow_parent
from plycheck_spec.errors import InputError, LimitError
from plycheck_spec.records import Records
from plycheck_spec.tree import Tree

CASES = 2_000
BATCH = 500
# Fewer cases than this are done before other processes would have started.
WORTH_A_POOL = 5_000
# The size of the bitmap of cases seen, which keeps any from counting twice in fixed memory.
MARK_BITS = 2**28
MOST_CASES = 100_000_000


@dataclass(frozen=True)
class Traces:
    """Each implementation's steps. The last is ("result", ...) or ("error", ...)."""

    job: Job
    agree: bool
    reference: list[Any]
    oracle: list[Any]
    # The options of the run that found it, if the job cannot be asked for alone.
    found_by: tuple[str, ...] = ()

    @property
    def parting(self) -> int | None:
        """The index of the first step that differs, if any does."""
        pairs = enumerate(zip_longest(self.reference, self.oracle))
        return next((index for index, (one, other) in pairs if one != other), None)

    @property
    def replay(self) -> str:
        asked = self.found_by or (self.job.write(), *self.job.arguments())
        return join(["plycheck", "diff", *asked])

    def to_json(self) -> dict[str, Any]:
        found = {
            "agree": self.agree,
            "cases": 1,
            "checked": ["steps"],
            "steps": len(self.oracle) - 1,
        }
        return found if self.agree else found | self.failure_json()

    def failure_json(self) -> dict[str, Any]:
        found: dict[str, Any] = {"counterexample": self.job.write(), "replay": self.replay}
        if aids := self.job.aids():
            found["given"] = aids
        if (at := self.parting) is not None:
            steps = {"reference": self.reference[at], "oracle": self.oracle[at]}
            found |= {"step": at} | {who: list(map(str, step)) for who, step in steps.items()}
        return found


@dataclass
class SelfCheck:
    """The result of comparing many jobs: how many of each kind, and the first failure."""

    seed: int
    from_key: int = 0
    generated: Counter[str] = field(default_factory=Counter)
    failure: Traces | None = None

    @property
    def agree(self) -> bool:
        return self.failure is None

    @property
    def cases(self) -> int:
        return self.from_key + self.generated.total()

    def to_json(self) -> dict[str, Any]:
        found = {
            "agree": self.agree,
            "cases": self.cases,
            "checked": ["steps"],
            "from_key": self.from_key,
            "generated": dict(sorted(self.generated.items())),
            "seed": self.seed,
        }
        return found | (self.failure.failure_json() if self.failure else {})


def _steps(job: Job, who: Implementation) -> list[Any]:
    steps: list[Any] = []
    try:
        steps.append(("result", job.run(who, steps.append)))
    except Exception as error:
        steps.append(("error", f"{type(error).__name__}: {error}"))
    return steps


def _traces(job: Job, agree: bool) -> Traces:
    reference, oracle = (_steps(job, who) for who in IMPLEMENTATIONS.values())
    return Traces(job, agree, reference, oracle)


def _differs(job: Job) -> bool:
    """Whether the implementations disagree. A generated job is valid, so any error counts."""
    try:
        return len(job.compare()) < len(IMPLEMENTATIONS)
    except Exception:
        return True


def compare_one(job: Job) -> Traces:
    """Both implementations' steps on one job, and whether they agree."""
    try:
        checked_by = job.compare()
    except InputError:
        raise
    except Exception:
        return _traces(job, agree=False)
    if len(checked_by) < len(IMPLEMENTATIONS):
        raise LimitError("this is too deep for the reference, so there is nothing to compare")
    return _traces(job, agree=True)


class _Checked(NamedTuple):
    mark: int
    family: str
    failed: Drawn[Job] | None


def _batch(task: str | None, seed: int, size: int, number: int) -> list[_Checked]:
    found = []
    for drawn in islice(draws(partial(random_job, task), f"{seed}/{number}", warm_up=size), size):
        job = drawn.case
        mark = crc32(repr(job).encode()) % MARK_BITS
        found.append(_Checked(mark, job.family, drawn if _differs(job) else None))
    return found


def _batches(task: str | None, seed: int, cases: int) -> Generator[list[_Checked], None, None]:
    """Endless batches of checked jobs, in an order that the number of cores does not change."""
    work = partial(_batch, task, seed, min(cases, BATCH))
    workers = cores()
    if cases < WORTH_A_POOL or workers == 1:
        yield from map(work, count())
    pool = ProcessPoolExecutor(workers, initializer=follow_parent)
    try:
        pending = deque(pool.submit(work, number) for number in range(2 * workers))
        for number in count(len(pending)):
            yield pending.popleft().result()
            pending.append(pool.submit(work, number))
    finally:
        pool.shutdown(cancel_futures=True)


def compare_many(
    trees: Iterable[Tree | Records] = (),
    *,
    task: str | None = None,
    cases: int = CASES,
    seed: int = 0,
    progress: Callable[[int], object] = lambda _: None,
) -> SelfCheck:
    """Compare on the given trees under every convention, then on `cases` random jobs."""
    if not 1 <= cases <= MOST_CASES:
        raise InputError(f"the number of cases is from 1 to {MOST_CASES:,}")
    found = SelfCheck(seed)
    for job in jobs_for(trees):
        found.from_key += 1
        if _differs(job):
            found.failure = _traces(job, agree=False)
            return found
    seen, left = bytearray(MARK_BITS // 8), cases
    with closing(_batches(task, seed, cases)) as batches:
        while left:
            before = left
            for mark, family, failed in next(batches):
                byte, bit = mark >> 3, 1 << (mark & 7)
                if left and (failed or not seen[byte] & bit):
                    seen[byte] |= bit
                    found.generated[family] += 1
                    left -= 1
                if failed:
                    smallest = shrink(partial(random_job, task), failed, _differs)
                    found.failure = _traces(smallest, agree=False)
                    if smallest.aids():
                        run = words({"task": task, "cases": cases, "seed": seed})
                        found.failure = replace(found.failure, found_by=tuple(run))
                    return found
            progress(before - left)
    return found
