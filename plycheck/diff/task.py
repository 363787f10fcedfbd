"""The interface of a task, which is one thing that a program can be asked to do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import ClassVar, Generic, Self, TypeAlias, TypeVar

from plycheck.diff.choices import Drawn
from plycheck.diff.program import Message

C = TypeVar("C")

# By aspect of a reply, in the order to report them: is it right? None if it could not be checked.
Verdict: TypeAlias = dict[str, bool | None]


def is_wrong(verdict: Verdict) -> bool:
    return False in verdict.values()


class DiffTask(ABC, Generic[C]):
    """Makes cases of type `C`, turns them into requests, and judges and explains the replies."""

    default_cases: ClassVar[int] = 500

    @property
    @abstractmethod
    def name(self) -> str: ...

    @abstractmethod
    def cases(self, seed: int, count: int) -> list[Drawn[C]] | Iterator[Drawn[C]]:
        """At most `count` cases, all different, the simplest first."""

    @abstractmethod
    def shrink(self, drawn: Drawn[C], fails: Callable[[C], bool]) -> C: ...

    @abstractmethod
    def request(self, case: C) -> Message: ...

    @abstractmethod
    def expected(self, case: C) -> Message:
        """One right reply."""

    @abstractmethod
    def judge(self, case: C, reply: Message) -> Verdict:
        """Which aspects of the reply are right. Raises `MalformedReply` if it cannot be judged."""

    @abstractmethod
    def diagnose(self, tried: Sequence[tuple[C, Message]]) -> list[str]:
        """The names of the bugs that would give these replies, of which the first is wrong."""

    @abstractmethod
    def accepted(self, case: C) -> Message:
        """By field, every right answer, where there may be several."""

    @abstractmethod
    def exposes(self, case: C) -> list[str]:
        """The names of the bugs that give a wrong reply to this case."""

    @abstractmethod
    def write(self, case: C) -> str:
        """The case as text, which the command takes as its INPUT."""

    @abstractmethod
    def arguments(self, case: C | None = None) -> list[str]:
        """The command's options for this task, and for what `write` leaves out of the case."""

    def resembles(self, tried: Sequence[tuple[C, Message]]) -> str | None:
        """A bug that goes wrong on much the same cases, for when none gives these replies."""
        return None

    def rivals(self) -> list[Self]:
        """The same task under each convention that was not asked for."""
        return []

    def convention(self) -> dict[str, str]:
        """The options that set this task's conventions. Uncontested defaults are left out."""
        return {}

    def changes_from(self, other: Self) -> dict[str, str]:
        """The options that turn the other task into this one."""
        return dict(sorted(self.convention().items() - other.convention().items()))


def words(options: Mapping[str, object]) -> list[str]:
    """Options as the words of a command line. Those that are None are left out."""
    given = {name: value for name, value in options.items() if value is not None}
    return [word for name, value in given.items() for word in (f"--{name}", str(value))]
