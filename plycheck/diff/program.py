"""The user's program, asked one request at a time. Python code also runs in a child process."""

import json
import os
import shlex
import sys
from collections.abc import Sequence
from functools import lru_cache
from subprocess import list2cmdline
from typing import Any, Literal, NamedTuple, Self, TypeAlias

from plycheck.diff.process import LONGEST_LINE, Process
from plycheck_spec.errors import InputError

Message: TypeAlias = dict[str, Any]
FaultKind: TypeAlias = Literal[
    "crash", "exit", "hang", "unflushed", "chatter", "flood", "extra", "malformed"
]

HOST = [sys.executable, "-P", "-m", "plycheck.diff.host"]
TIMEOUT, LONGEST_TIMEOUT = 10.0, 86_400
# How long to wait for output that should not come.
LINGER = 0.1
FLOOD_LINES = 1_000
QUOTED = 300
# The shell's statuses for a command that cannot be run.
UNRUNNABLE = (126, 127)


class Fault(NamedTuple):
    """What happened in place of a reply."""

    kind: FaultKind
    detail: str = ""


class Exchange(NamedTuple):
    """The reply to one request, and what the program wrote to standard error."""

    reply: Message | Fault
    stderr: str


def is_function(text: str) -> bool:
    """Whether the text has the form `FILE.py:NAME`, and is no command that only ends so."""
    file, _, name = text.rpartition(":")
    is_file = " " not in file or os.path.isfile(file)  # noqa: PTH113 (a command may be too long)
    return file.endswith(".py") and name.isidentifier() and is_file


class Program:
    """A program under test. It is started on demand, and started again after a fault.

    `arguments` name it on plycheck's command line; a Python object has none.
    """

    def __init__(
        self, command: str | list[str], arguments: Sequence[str], timeout: float = TIMEOUT
    ) -> None:
        self.hosted = command[: len(HOST)] == HOST
        if not 0 < timeout <= LONGEST_TIMEOUT:
            raise InputError(f"the timeout is more than 0 seconds, and at most {LONGEST_TIMEOUT:,}")
        self.command, self.timeout, self.arguments = command, timeout, list(arguments)
        if arguments and timeout != TIMEOUT:
            self.arguments += ["--timeout", f"{timeout:g}"]
        # How often it was started, and how many requests the latest process has been sent.
        self.starts = self.served = 0
        self.stderr = ""
        self._process: Process | None = None
        # Shrinking asks the same thing many times.
        self._remembered = lru_cache(maxsize=4096)(self._exchange)

    @classmethod
    def named(cls, text: str, timeout: float = TIMEOUT) -> Self:
        """`FILE.py:FUNCTION`, or else a shell command."""
        if is_function(text):
            return cls([*HOST, "function", text], [text], timeout)
        if not text.strip():
            raise InputError('--run needs a command, such as "python3 my_search.py"')
        return cls(text, ["--run", text], timeout)

    @classmethod
    def listed(cls, words: Sequence[object], timeout: float = TIMEOUT) -> Self:
        """A command word by word, which no shell reads."""
        if not (command := list(map(str, words))):
            raise InputError('a command needs a word, as in ["python3", "my_search.py"]')
        joined = list2cmdline(command) if sys.platform == "win32" else shlex.join(command)
        return cls(command, ["--run", joined], timeout)

    @classmethod
    def of_course(cls, course: str, spec: str, timeout: float = TIMEOUT) -> Self:
        """A student's file, under the interface of `course`: "cs188" or "cs50"."""
        return cls([*HOST, course, spec], [f"--{course}", spec], timeout)

    @classmethod
    def pickled(cls, path: str, timeout: float = TIMEOUT) -> Self:
        return cls([*HOST, "pickle", path], [], timeout)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
        if self._process:
            self.stderr = self._process.stop()
            self._process = None

    def ask(self, request: Message) -> Message | Fault:
        return self._remembered(json.dumps(request))

    def ask_alone(self, request: Message) -> Exchange:
        """Send this as the only request to a new process, as a replay will."""
        self.stop()
        reply = self._exchange(json.dumps(request))
        if self._process and (more := self._process.gather(LINGER)):
            reply = self._unwanted(self._process, more.splitlines()[0])
        self.stop()
        return Exchange(reply, self.stderr)

    def _exchange(self, request: str) -> Message | Fault:
        if self._process is None:
            try:
                self._process = Process(self.command)
            except (OSError, ValueError) as error:
                raise InputError(f"cannot run {self.command!r}: {error}") from None
            self.starts, self.served = self.starts + 1, 0
        process = self._process
        self.served += 1
        process.send(request)
        line = process.line(self.timeout)
        if not line:
            fault = self._late(process) if line is None else self._gone(process)
        elif (reply := _decoded(line)) is None:
            fault = self._unwanted(process, line)
        elif more := process.unread.strip():
            fault = self._unwanted(process, bytes(more.splitlines()[0]))
        else:
            return _opened(reply) if self.hosted else public(reply)
        self.stop()
        return fault

    def _late(self, process: Process) -> Fault:
        """The fault when no reply came in time: it hangs, or it did not flush."""
        if process.unread:
            return Fault("unflushed", _quoted(bytes(process.unread)))
        process.end_input()
        line = None if self.hosted else process.line(5 * LINGER)
        return Fault("unflushed", _quoted(line)) if line else Fault("hang", f"{self.timeout:g}")

    def _gone(self, process: Process) -> Fault:
        """The fault when its output ended with no reply."""
        status = process.status(self.timeout)
        if (
            status in UNRUNNABLE
            and self.starts == self.served == 1
            and isinstance(self.command, str)
        ):
            self.stop()
            raise InputError(f"cannot run {self.command!r}: {self.stderr}")
        if not status:
            return Fault("exit")
        return Fault("crash", f"exit status {status}" if status > 0 else f"signal {-status}")

    @staticmethod
    def _unwanted(process: Process, line: bytes) -> Fault:
        """The fault when it printed this line, which is not the one reply that was due."""
        more = process.gather(2 * LINGER)
        if len(line) + len(more) > LONGEST_LINE // 16 or more.count(b"\n") > FLOOD_LINES:
            return Fault("flood", _quoted(line))
        return Fault("chatter" if _decoded(line) is None else "extra", _quoted(line))


def _decoded(line: bytes) -> Message | None:
    try:
        reply = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return reply if isinstance(reply, dict) else None


def public(reply: Message) -> Message:
    """The reply without the `$` fields that the host of Python code adds."""
    return {name: value for name, value in reply.items() if not name.startswith("$")}


def _opened(reply: Message) -> Message | Fault:
    """The reply, or the fault that the host of Python code reports in its place."""
    if "$refused" in reply:
        raise InputError(reply["$refused"])
    return Fault(*reply["$fault"]) if "$fault" in reply else reply


def _quoted(line: bytes) -> str:
    return line[:QUOTED].decode(errors="replace") + ("…" if len(line) > QUOTED else "")
