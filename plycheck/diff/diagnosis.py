"""A task with generated cases, and the slips that would explain a program's replies to them."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, combinations, islice
from typing import TypeAlias

from plycheck.diff.choices import Drawn, Source, draws, shrink
from plycheck.diff.task import C, DiffTask
from plycheck.slips import CATALOGUE, Slip

# Would a program that has these slips, and no other, give all the replies in question?
Explains: TypeAlias = Callable[[Sequence[Slip]], bool]

WARM_UP = 100
# With fewer replies than this, a slip may fit by luck, and some two slips would.
ENOUGH = 50


def forms(slip: Slip) -> list[Slip]:
    """The slip in each of the ways that programs make it."""
    return [slip, *(replace(slip, step=step) for step in slip.variants)]


def singles(slips: Sequence[Slip], explains: Explains) -> list[str]:
    """The names of the slips that each explain the replies."""
    return [slip.name for slip in slips if any(explains([form]) for form in forms(slip))]


def pair(slips: Sequence[Slip], explains: Explains) -> list[str]:
    """The one pair that explains the replies, written `one + other`.

    Where several do, their slips only add up to the same thing, and none need be in the program.
    """
    usual = [slip for slip in slips if slip.marked]
    found = list(islice(filter(explains, combinations(usual, 2)), 2))
    return [" + ".join(slip.name for slip in found[0])] if len(found) == 1 else []


class Generated(DiffTask[C]):
    """A task whose cases are random, and whose bugs are the slips of the catalogue."""

    @abstractmethod
    def generate(self, source: Source) -> C: ...

    @abstractmethod
    def shows(self, slip: Slip, case: C) -> bool:
        """Would a program that has this slip get this case wrong?"""

    @abstractmethod
    def witness(self, slip: Slip) -> C | None:
        """The catalogue's own small case for this slip, if this task can send it."""

    def cases(self, seed: int, count: int) -> Iterator[Drawn[C]]:
        """Small random cases, then each slip's own example, then more random cases.

        With the examples, no known bug needs luck to be found.
        """
        seen: set[int] = set()
        generated = draws(self.generate, seed, min(WARM_UP, count // 2))
        examples = filter(None, map(self.witness, self.slips))
        witnesses = (Drawn(case) for case in examples if self.admits(case))
        for drawn in chain(islice(generated, WARM_UP), witnesses, generated):
            if len(seen) == count:
                return
            if (mark := hash(repr(drawn.case))) not in seen:
                seen.add(mark)
                yield drawn

    def shrink(self, drawn: Drawn[C], fails: Callable[[C], bool]) -> C:
        return shrink(self.generate, drawn, fails)

    @property
    def slips(self) -> list[Slip]:
        return [slip for slip in CATALOGUE.values() if self.name in slip.tasks]

    def exposes(self, case: C) -> list[str]:
        return [slip.name for slip in self.slips if self.shows(slip, case)]
