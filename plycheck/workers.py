"""What every pool of worker processes needs."""

import os
import signal
import sys


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def follow_parent() -> None:
    """Ctrl-C is for the parent to handle, and a worker ends with it, however that ends."""
    from multiprocessing import parent_process
    from threading import Thread

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A worker that was started afresh does not inherit the command's redirection of prints.
    sys.stdout = sys.stderr
    Thread(target=watch, daemon=True).start()
