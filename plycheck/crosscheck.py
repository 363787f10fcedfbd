"""Run both implementations and compare them step by step."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, Generic, Protocol, TypeAlias, TypeVar

import plycheck_oracle
import plycheck_reference
from plycheck_spec.contract import Mcts, Scores, Searches
from plycheck_spec.errors import InputError, LimitError
from plycheck_spec.steps import Emit, Step

T = TypeVar("T")

# Steps compared at a time in a long run: few enough to stay in the processor's cache.
CHUNK = 2_000


class Implementation(Protocol):
    """One complete set of algorithms: the reference, the oracle, or a slip's variant."""

    @property
    def name(self) -> str: ...

    @property
    def searches(self) -> Searches: ...

    @property
    def scores(self) -> Scores: ...

    @property
    def mcts(self) -> Mcts: ...


class Reference:
    """The implementation that is written to be read. It recurses, as the slides do."""

    name = "reference"
    searches: Searches = plycheck_reference

    # Imported on first use, since mpmath takes longer to load than a small tree to solve.
    @property
    def scores(self) -> Scores:
        import plycheck_reference.scores

        return plycheck_reference.scores

    @property
    def mcts(self) -> Mcts:
        import plycheck_reference.mcts

        return plycheck_reference.mcts


class Oracle:
    """The second implementation, which also answers trees too deep for the reference."""

    name = "oracle"
    searches: Searches = plycheck_oracle

    @property
    def scores(self) -> Scores:
        import plycheck_oracle.scores

        return plycheck_oracle.scores

    @property
    def mcts(self) -> Mcts:
        import plycheck_oracle.mcts

        return plycheck_oracle.mcts


REFERENCE, ORACLE = Reference(), Oracle()
IMPLEMENTATIONS: dict[str, Implementation] = {"reference": REFERENCE, "oracle": ORACLE}

# The one implementation to run, by name or as an object such as a slip. None runs both.
Only: TypeAlias = str | Implementation | None
# One job, which passes `emit` to the algorithms and returns something that `==` can compare.
Computation: TypeAlias = Callable[[Implementation, Emit | None], T]
# A run's steps, a list at a time. The last entry is ("result", what it returned).
Trace: TypeAlias = Generator[list[Any], None, None]


class Disagreement(Exception):
    """The implementations part at step `index`. One of them has a bug, so there is no answer."""

    def __init__(self, index: int, reference: object, oracle: object) -> None:
        super().__init__(index, reference, oracle)
        self.index, self.reference, self.oracle = index, reference, oracle

    def __str__(self) -> str:
        return (
            f"the implementations disagree at step {self.index + 1}: "
            f"the reference has {self.reference!r}, the oracle has {self.oracle!r}"
        )


@dataclass(frozen=True)
class Checked(Generic[T]):
    """A result, with the names of the implementations that gave it."""

    result: T
    checked_by: tuple[str, ...]


def implementation(only: str | Implementation) -> Implementation:
    if not isinstance(only, str):
        return only
    if only not in IMPLEMENTATIONS:
        raise InputError(f"the implementations are 'reference' and 'oracle', not {only!r}")
    return IMPLEMENTATIONS[only]


def check(
    run: Computation[T], *, only: Only = None, emit: Emit | None = None, long: bool = False
) -> Checked[T]:
    """Do `run` with both implementations, or `only` one, and pass the agreed steps to `emit`.

    A `long` run is compared as it goes, so its steps are never all in memory. A run that is
    too deep for the reference is left to the oracle, and `checked_by` says so.
    """
    if only is None:
        trace = _streamed if long else _whole
        with closing(trace(run, REFERENCE)) as reference, closing(trace(run, ORACLE)) as oracle:
            return _compare(reference, oracle, emit)
    who = implementation(only)
    try:
        return Checked(run(who, emit), (who.name,))
    except RecursionError:
        raise LimitError("this is too deep for the reference; the oracle can answer it") from None


def _compare(reference: Trace, oracle: Trace, emit: Emit | None) -> Checked[Any]:
    names, done, last = tuple(IMPLEMENTATIONS), 0, None
    for steps in oracle:
        try:
            if REFERENCE.name in names:
                _insist_equal(next(reference, []), steps, done)
        except RecursionError:
            names = (ORACLE.name,)
        done += len(steps)
        if steps[-1][0] == "result":
            last = steps.pop()[1]
        if emit:
            for step in steps:
                emit(step)
    return Checked(last, names)


def _insist_equal(reference: list[Any], oracle: list[Any], done: int) -> None:
    if reference != oracle:
        for index, (one, other) in enumerate(zip_longest(reference, oracle), done):
            if one != other:
                raise Disagreement(index, one, other)


def _whole(run: Computation[Any], who: Implementation) -> Trace:
    """The run's steps as one list."""
    steps: list[Any] = []
    steps.append(("result", run(who, steps.append)))
    yield steps


def _streamed(run: Computation[Any], who: Implementation) -> Trace:
    """The run's steps in chunks.

    A thread turns the `emit` callback into a generator, and runs only while its reader waits.
    """
    from queue import SimpleQueue
    from threading import Thread

    chunks: SimpleQueue[list[Any] | BaseException] = SimpleQueue()
    wanted: SimpleQueue[bool] = SimpleQueue()
    steps: list[Any] = []

    def emit(step: Step) -> None:
        steps.append(step)
        if len(steps) == CHUNK:
            chunks.put(steps.copy())
            steps.clear()
            if not wanted.get():
                raise GeneratorExit

    def work() -> None:
        try:
            steps.append(("result", run(who, emit)))
            chunks.put(steps)
        except BaseException as error:
            chunks.put(error)

    Thread(target=work, daemon=True).start()
    try:
        while True:
            chunk = chunks.get()
            if isinstance(chunk, BaseException):
                raise chunk
            yield chunk
            if chunk is steps:
                return
            wanted.put(True)
    finally:
        wanted.put(False)
