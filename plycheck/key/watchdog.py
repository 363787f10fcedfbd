"""A limit on processor time, so that a loop in a broken implementation fails a claim."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import process_time

TICK = 0.25


class Overdue(Exception):
    """The time limit was passed.

    It is not an `InputError`, which the code that it interrupts might catch and reword.
    """


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise `Overdue` within the block after so many seconds of processor time.

    This needs a free interval timer, so there is no limit on Windows or outside the main thread.
    """
    main = threading.current_thread() is threading.main_thread()
    if not (main and hasattr(signal, "setitimer")) or signal.getitimer(signal.ITIMER_REAL)[0]:
        yield
        return
    deadline = process_time() + seconds

    def tick(*_: object) -> None:
        if process_time() > deadline:
            raise Overdue(f"no answer within the limit of {seconds:g} seconds")

    before = signal.signal(signal.SIGALRM, tick)
    signal.setitimer(signal.ITIMER_REAL, TICK, TICK)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before or signal.SIG_DFL)
