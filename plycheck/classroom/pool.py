"""One job for each student, shared among processes."""

import signal
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from plycheck import progress
from plycheck.workers import follow_parent
from plycheck_spec.errors import InputError

T = TypeVar("T")
R = TypeVar("R")

# A process takes about as long to start as this many quick jobs take to do.
QUICK_JOBS = 20
# Windows can wait for no more.
MOST_PROCESSES = 60


def each(
    work: Callable[[T], R], items: Sequence[T], unit: str, jobs: int, per_process: int = QUICK_JOBS
) -> list[R]:
    """`work` on each item, in order, in at most `jobs` processes. Progress is counted in `unit`.

    A process is started only for each `per_process` items.
    """
    if jobs < 1:
        raise InputError("jobs is a whole number from 1 up")
    processes = min(jobs, len(items) // per_process, MOST_PROCESSES)
    if processes < 2:
        return _reported(map(work, items), unit, len(items))
    from multiprocessing import Pool

    # Leaving the block ends the workers at once, also after an error or an interrupt.
    with Pool(processes, _start_worker) as pool:
        return _reported(pool.imap(work, items, chunksize=1 + per_process // 5), unit, len(items))


def _start_worker() -> None:
    follow_parent()
    # Being told to end unwinds the work, which then stops any program that it is running.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))


def _reported(results: Iterable[R], unit: str, total: int) -> list[R]:
    done = []
    for result in results:
        done.append(result)
        progress.report(len(done), unit, total)
    return done
