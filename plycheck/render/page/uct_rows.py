"""Each node before and after, read once. The variants of one figure share most of their scores."""

from fractions import Fraction
from functools import cached_property, lru_cache
from math import trunc
from typing import NamedTuple

from plycheck.answers.reals import Operand
from plycheck.answers.uct.result import Record, UctResult
from plycheck.answers.uct.scoring import Score
from plycheck.render.uct import score_text
from plycheck_spec.records import Tally
from plycheck_spec.rules import Formula

PLACES = 24


class Kept(Score):
    """A score that is enclosed and compared only once, however many variants show it."""

    @cached_property
    def exploration(self) -> Score:
        return _kept(self.tally._replace(u=0), self.formula, self.only is None)

    @cached_property
    def digits(self) -> str:
        """An irrational score is cut off, not rounded, so that any shorter rounding is right."""
        if self.infinite or self.exact() is not None:
            return str(self)
        scale = 10**PLACES
        return str(self.certain(lambda end: Fraction(trunc(end * scale), scale), PLACES + 8))

    @cached_property
    def _signs(self) -> dict[Tally, int]:
        return {}

    def compare(self, other: Operand) -> int:
        assert isinstance(other, Score)
        if other.tally not in self._signs:
            self._signs[other.tally] = super().compare(other)
        return self._signs[other.tally]


@lru_cache(maxsize=8192)
def _kept(tally: Tally, formula: Formula, checked: bool) -> Score:
    return Kept(tally, formula, None if checked else "oracle")


@lru_cache(maxsize=8192)
def _kept_text(tally: Tally, formula: Formula, checked: bool, digits: int) -> str:
    return score_text(_kept(tally, formula, checked), digits)


def kept_text(score: Score, digits: int) -> str:
    return _kept_text(score.tally, score.formula, score.only is None, digits)


def kept(record: Record | None) -> Record | None:
    """The right working's scores stay cross-checked; a slip's are the oracle's."""
    if record is None or (score := record.ucb) is None:
        return record
    return record._replace(ucb=_kept(score.tally, score.formula, score.only is None))


class Entry(NamedTuple):
    """A `UctNode`, with its node's number in the given figure."""

    node: int
    origin: int | None
    before: Record | None
    after: Record | None
    change: str | None
    reason: str


@lru_cache(maxsize=4)
def entries(trial: UctResult) -> list[Entry]:
    return [
        Entry(row.node, origin, kept(row.before), kept(row.after), row.change, row.reason)
        for row, origin in zip(trial.nodes, trial.origins, strict=True)
    ]
