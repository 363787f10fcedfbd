"""A child process that cannot block us, fill our memory, or outlive us."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, Queue, SimpleQueue
from threading import Thread

LONGEST_LINE = 16 * 2**20
STDERR_KEPT = 4_000
BLOCK = 2**16
# Seconds between checks that it has ended. A child of its own may keep the pipe open after that.
POLL_SECONDS = 0.1
# How long its last output may take to reach us once it has ended.
DRAIN_SECONDS = 1.0


class Process:
    """A running command, read and written by lines. A string is run by the shell.

    Each pipe has its own thread, so that a full pipe cannot block the others.
    """

    def __init__(self, command: str | list[str]) -> None:
        self._child = subprocess.Popen(
            command,
            shell=isinstance(command, str),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,
            env={**os.environ, "PYTHONUNBUFFERED": "1"},
        )
        self._input: SimpleQueue[bytes | None] = SimpleQueue()
        self._output: Queue[bytes] = Queue(maxsize=16)
        self._stderr = b""
        self.unread = bytearray()
        self._ended = False
        self._threads = [self._begin(job) for job in (self._write, self._read, self._listen)]

    @staticmethod
    def _begin(job: Callable[[], None]) -> Thread:
        thread = Thread(target=job, daemon=True)
        thread.start()
        return thread

    def _write(self) -> None:
        assert self._child.stdin
        with suppress(OSError), self._child.stdin as pipe:
            while data := self._input.get():
                while data:
                    data = data[pipe.write(data) :]

    def _read(self) -> None:
        assert self._child.stdout
        with self._child.stdout as pipe:
            while data := pipe.read(BLOCK):
                self._output.put(data)
        self._output.put(b"")

    def _listen(self) -> None:
        assert self._child.stderr
        with self._child.stderr as pipe:
            while data := pipe.read(BLOCK):
                self._stderr = (self._stderr + data)[-STDERR_KEPT:]

    def send(self, line: str) -> None:
        self._input.put(line.encode() + b"\n")

    def end_input(self) -> None:
        self._input.put(None)

    def line(self, seconds: float) -> bytes | None:
        """The next line that is not blank; empty if none will come, None if none came in time."""
        deadline = time.monotonic() + seconds
        while True:
            self.unread = self.unread.lstrip()
            if b"\n" in self.unread or self._ended or len(self.unread) > LONGEST_LINE:
                line, _, self.unread = self.unread.partition(b"\n")
                return bytes(line.strip())
            if not self._receive(deadline):
                return None

    def gather(self, seconds: float) -> bytes:
        """Everything else that it prints within this time."""
        deadline = time.monotonic() + seconds
        while not self._ended and len(self.unread) <= LONGEST_LINE and self._receive(deadline):
            pass
        return bytes(self.unread.strip())

    def _receive(self, deadline: float) -> bool:
        left = deadline - time.monotonic()
        if left <= 0:
            return False
        gone = self._child.poll() is not None
        try:
            data = self._output.get(timeout=min(left, DRAIN_SECONDS if gone else POLL_SECONDS))
        except Empty:
            self._ended = gone
        else:
            self.unread += data
            self._ended = not data
        return True

    def status(self, seconds: float) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(seconds)
        return self._child.returncode

    def stop(self) -> str:
        """Kill it and its descendants, and return the end of its standard error."""
        if sys.platform == "win32":
            subprocess.run(
                ["taskkill", "/F", "/T", "/PID", str(self._child.pid)], capture_output=True
            )
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.wait()
        self.end_input()
        deadline = time.monotonic() + DRAIN_SECONDS
        for thread in self._threads:
            while thread.is_alive() and time.monotonic() < deadline:
                with suppress(Empty):
                    self._output.get_nowait()
                thread.join(0.005)
        return self._stderr.decode(errors="replace").replace("\r\n", "\n").rstrip()
