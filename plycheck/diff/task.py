"""The interface of a task, which is one thing that a program can be asked to do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar

from plycheck.diff.choices import Drawn
from plycheck.diff.program import Fault, Message
from plycheck.diff.replies import MalformedReply

C = TypeVar("C")

# By aspect of a reply, the most serious first: is it right? None if it could not be checked.
Verdict: TypeAlias = dict[str, bool | None]
Ask: TypeAlias = Callable[[Message], Message | Fault]

# The aspects that say how an answer was found. All the others are the answer.
WORK = ("visited", "generated")


class Demand(IntEnum):
    """What a case asks beyond the textbook. A program may fairly assume away the middle two."""

    NOTHING = 0
    # MIN moves first, or a child has not been visited.
    LITTLE = 1
    # A player moves twice in a row.
    MORE = 2
    # Its numbers lie beyond the usual stand-ins for infinity.
    LARGE_NUMBERS = 3


def is_wrong(verdict: Verdict) -> bool:
    return False in verdict.values()


@dataclass(frozen=True)
class Attempt(Generic[C]):
    """One case, what the program did with it, and the verdict on that. A fault has none."""

    case: C
    actual: Message | Fault
    verdict: Verdict

    @property
    def reply(self) -> Message:
        assert isinstance(self.actual, dict)
        return self.actual

    @property
    def fault(self) -> Fault | None:
        return self.actual if isinstance(self.actual, Fault) else None

    @property
    def wrong(self) -> list[str]:
        return [aspect for aspect, right in self.verdict.items() if right is False]

    @property
    def failed(self) -> bool:
        return bool(self.fault or self.wrong)

    @property
    def wrong_answer(self) -> bool:
        return any(aspect not in WORK for aspect in self.wrong)

    @property
    def other_work(self) -> bool:
        """Whether the answer is right, but was found in another way."""
        return bool(self.wrong) and not self.wrong_answer


Trials: TypeAlias = Sequence[Attempt[C]]


class DiffTask(ABC, Generic[C]):
    """Makes cases of type `C`, turns them into requests, and judges and explains the replies."""

    default_cases: ClassVar[int] = 500
    # A run stops at this many failures, where each takes long to confirm.
    enough_failures: ClassVar[int | None] = None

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
    def write(self, case: C) -> str:
        """The case as text, which the command takes as its INPUT."""

    @abstractmethod
    def arguments(self, case: C | None = None) -> list[str]:
        """The command's options for this task, and for what `write` leaves out of the case."""

    def attempt(self, case: C, actual: Message | Fault) -> Attempt[C]:
        try:
            return Attempt(
                case, actual, {} if isinstance(actual, Fault) else self.judge(case, actual)
            )
        except MalformedReply as error:
            return Attempt(case, Fault("malformed", str(error)), {})

    def accepted(self, case: C) -> Message:
        """By field, every right answer, where there may be several."""
        return {}

    def exposes(self, case: C) -> list[str]:
        """The names of the bugs that give a wrong reply to this case."""
        return []

    def size(self, case: C) -> int:
        """How large the case is, where that is not told by its place among the cases."""
        return 0

    def demand(self, case: C) -> Demand:
        return Demand.NOTHING

    def admits(self, case: C) -> bool:
        """Whether this task's conventions allow the case."""
        return True

    def unchecked(self, attempts: Trials[C]) -> list[str]:
        """The aspects of which these replies leave too much unseen."""
        verdicts = (pair for attempt in attempts for pair in attempt.verdict.items())
        return list(dict.fromkeys(aspect for aspect, right in verdicts if right is None))

    def diagnose(self, attempts: Trials[C]) -> list[str]:
        """The names of the bugs that account for these replies, of which the first has failed."""
        return []

    def variations(self, case: C, count: int) -> list[C]:
        """Cases like this one, which are likely to show the same bug."""
        return []

    def traits(self, case: C) -> list[str]:
        """What is true of the case, of the things that failing cases may have in common."""
        return []

    def peers(self, first: C, case: C) -> bool:
        """Whether the case can fail as the first did, and so tells what such failures share."""
        return self.demand(case) <= max(self.demand(first), Demand.MORE)

    def warnings(self, attempts: Trials[C], ask: Ask) -> list[str]:
        """The names of things worth knowing that do not make the program wrong."""
        return []

    def rivals(self) -> Sequence["DiffTask[Any]"]:
        """The same task under other conventions, those that check the most first."""
        return []

    def convention(self) -> dict[str, str]:
        """The options that set this task's conventions. Uncontested defaults are left out."""
        return {}

    def changes_from(self, other: "DiffTask[Any]") -> dict[str, str]:
        """The options that turn the other task into this one."""
        task = {} if self.name == other.name else {"task": self.name}
        return task | dict(sorted(self.convention().items() - other.convention().items()))


def words(options: Mapping[str, object]) -> list[str]:
    """Options as the words of a command line. Those that are None are left out."""
    given = {name: value for name, value in options.items() if value is not None}
    return [word for name, value in given.items() for word in (f"--{name}", str(value))]
