"""A task with generated cases, and the slips that would explain a program's replies to them."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, combinations, islice
from typing import TypeAlias

from plycheck.diff.choices import Drawn, Source, draws, shrink
from plycheck.diff.program import Message
from plycheck.diff.task import C, DiffTask, is_wrong
from plycheck.slips import CATALOGUE, Slip

Tried: TypeAlias = Sequence[tuple[C, Message]]

WARM_UP = 100
# With fewer replies than this, some two slips would fit by luck.
ENOUGH = 50
# A slip resembles a program if their wrong cases overlap by this share more than luck would give.
OVERLAP = 1 / 3
SAMPLE = 200


class Generated(DiffTask[C]):
    """A task whose cases are random, and whose bugs are the slips of the catalogue."""

    @abstractmethod
    def generate(self, source: Source) -> C: ...

    @abstractmethod
    def explains(self, slips: Sequence[Slip], tried: Tried[C]) -> bool:
        """Would a program that has these slips, and no other, give all of these replies?"""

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
        witnesses = (Drawn(case) for case in map(self.witness, self.slips) if case)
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

    def diagnose(self, tried: Tried[C]) -> list[str]:
        """Single slips or, failing those, pairs, written `one + other`."""
        for together in (1, 2) if len(tried) >= ENOUGH else (1,):
            groups = combinations(self.slips, together)
            if found := [slips for slips in groups if self.explains(slips, tried)]:
                return [" + ".join(slip.name for slip in slips) for slips in found]
        return []

    def resembles(self, tried: Tried[C]) -> str | None:
        """The slip whose wrong cases overlap most with the program's, if more than by luck.

        This finds variants of a known bug, such as 10^9 in place of 9999 for infinity.
        """
        if len(tried) < ENOUGH:
            return None
        verdicts = [(case, is_wrong(self.judge(case, reply))) for case, reply in tried[:SAMPLE]]
        wrong = [case for case, failed in verdicts if failed]

        def overlap(slip: Slip) -> float:
            if not self.shows(slip, wrong[0]):
                return 0
            both = sum(self.shows(slip, case) for case in wrong)
            alone = sum(self.shows(slip, case) for case, failed in verdicts if not failed)
            return both / (len(wrong) + alone)

        overlaps = {slip.name: overlap(slip) for slip in self.slips}
        best = max(overlaps, key=overlaps.__getitem__)
        # A slip that is wrong nearly everywhere overlaps this much by luck.
        luck = len(wrong) / len(verdicts)
        return best if overlaps[best] > luck + OVERLAP * (1 - luck) else None
