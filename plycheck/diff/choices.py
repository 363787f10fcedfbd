"""Where a generator gets its choices: from a seeded stream, or from Hypothesis as it shrinks.

A generator proposes each choice from `source.rng`, and so decides what is likely. The choices
that were made, and nothing else, decide the case. So a case can be drawn quickly without
Hypothesis, and handed to it for shrinking once it has failed.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

T = TypeVar("T")
C = TypeVar("C")


class Source:
    """Takes every proposal, and keeps a tape of them. `size` is a hint, from 0 to 1."""

    def __init__(self, rng: Random, size: float = 1) -> None:
        self.rng, self.size = rng, size
        self.tape: list[int] = []

    def pick(self, options: Sequence[T], proposed: int | None = None) -> T:
        """One of the options, of which earlier ones are simpler."""
        if proposed is None:
            proposed = int(self.rng.random() * len(options))
        self.tape.append(proposed)
        return options[proposed]

    def part(self, build: Callable[..., T], *args: Any) -> T:
        """Choices that belong together, and so can be dropped or moved as one."""
        return build(*args)


Generator: TypeAlias = Callable[[Source], C]


class Drawn(NamedTuple, Generic[C]):
    """A case, with its tape if it was generated."""

    case: C
    tape: Sequence[int] | None = None


def draws(generate: Generator[C], seed: int | str, warm_up: int = 0) -> Iterator[Drawn[C]]:
    """Endless cases. The first `warm_up` grow from tiny to full size."""
    rng = Random(str(seed))
    for number in count():
        source = Source(rng, number / warm_up if number < warm_up else 1)
        yield Drawn(generate(source), source.tape)


class _Shrinking(Source):
    def __init__(self, draw: Callable[[Any], Any], integers: Any, part: Any) -> None:
        super().__init__(Random(0))
        self._draw, self._integers, self._part = draw, integers, part

    def pick(self, options: Sequence[T], proposed: int | None = None) -> T:
        position: int = self._draw(self._integers(0, len(options) - 1))
        return options[position]

    def part(self, build: Callable[..., T], *args: Any) -> T:
        built: T = self._draw(self._part(lambda _draw: build(*args)))
        return built


class _StillFails(Exception):
    pass


@contextmanager
def _scratch_home() -> Iterator[None]:
    """Hypothesis would keep its caches in the user's folder."""
    from hypothesis.configuration import set_hypothesis_home_dir, storage_directory

    # A path in older versions, and an object with one in newer.
    home: Any = storage_directory(intent_to_write=False)
    with TemporaryDirectory() as scratch:
        set_hypothesis_home_dir(scratch)
        try:
            yield
        finally:
            set_hypothesis_home_dir(getattr(home, "path", home))


def shrink(generate: Generator[C], drawn: Drawn[C], fails: Callable[[C], bool]) -> C:
    """The simplest case that Hypothesis can reach from this one, and that still fails."""
    if drawn.tape is None:
        return drawn.case
    # Imported here, since a run that passes takes less time than the import.
    import hypothesis
    from hypothesis import strategies
    from hypothesis.database import InMemoryExampleDatabase, choices_to_bytes
    from hypothesis.errors import HypothesisException

    # One choice too many, or Hypothesis would take the case for one that it has already shrunk.
    saved, smallest = choices_to_bytes([*drawn.tape, 0]), drawn.case

    class Start(InMemoryExampleDatabase):
        def fetch(self, key: bytes) -> list[bytes]:
            return [saved]

    @strategies.composite
    def part(draw: Any, build: Callable[[Any], Any]) -> Any:
        return build(draw)

    @strategies.composite
    def cases(draw: Any) -> C:
        return generate(_Shrinking(draw, strategies.integers, part))

    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        derandomize=False,
        database=Start(),
        phases=[hypothesis.Phase.reuse, hypothesis.Phase.shrink],
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.seed(0)
    @hypothesis.given(cases())
    def attempt(case: C) -> None:
        nonlocal smallest
        if fails(case):
            smallest = case
            raise _StillFails

    # A program that answers at random makes Hypothesis give up; its last failure stands.
    with _scratch_home(), suppress(_StillFails, HypothesisException):
        attempt()
    return smallest
