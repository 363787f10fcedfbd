"""A quick way to rule out the scores that cannot be the greatest (SEMANTICS.md, section 5).

A finite score is rate + growth(total) · decay(n). A search meets the same counts again and again,
so each factor is enclosed once and kept. The ends are integers, in units of 2^−BITS, and are always
rounded outward.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import inf

from mpmath import libmp

from plycheck_reference.enclosures import Interval, interval, ln_interval, sqrt_interval
from plycheck_spec.records import Tally
from plycheck_spec.rules import Formula, Lesson, Ucb1

BITS = 30
# The precision at which a factor is worked out.
WORKING_BITS = 60
# The most counts that are kept for each factor.
KEPT = 2**15


class Sieve:
    """The kept factors of one formula."""

    def __init__(self, formula: Formula) -> None:
        self.growth = lru_cache(KEPT)(lambda total: in_units(growth(total, formula)))
        self.decay = lru_cache(KEPT)(lambda n: in_units(decay(n, formula)))
        self.unvisited_is_infinite = isinstance(formula, Ucb1)

    def contenders(self, tallies: Sequence[Tally]) -> list[int]:
        """The positions of the scores that are not certainly below another, in order."""
        lows, highs = zip(*map(self.enclose, tallies), strict=True)
        bar = max(lows)
        return [j for j, high in enumerate(highs) if high >= bar]

    def enclose(self, tally: Tally) -> tuple[float, float]:
        """A score's ends in units of 2^(−2·BITS): integers, unless the score is infinite."""
        u, n, total = tally
        if n == 0 and self.unvisited_is_infinite:
            return inf, inf
        rate = (u.numerator << 2 * BITS) // (u.denominator * n) if n else 0
        growth_low, growth_high = self.growth(total)
        decay_low, decay_high = self.decay(n)
        return rate + growth_low * decay_low, rate + 1 + growth_high * decay_high


@lru_cache(maxsize=4)
def sieve(formula: Formula) -> Sieve:
    """The sieve that all the iterations of a search share."""
    return Sieve(formula)


def growth(total: int, formula: Formula) -> Interval:
    """√total for the lesson, and √(ln N) for UCB1."""
    if isinstance(formula, Lesson):
        return sqrt_interval(total, WORKING_BITS)
    return libmp.mpi_sqrt(ln_interval(total, WORKING_BITS), WORKING_BITS)


def decay(n: int, formula: Formula) -> Interval:
    """1 / (1 + n) for the lesson, and √(C² / n / ln base) for UCB1."""
    if isinstance(formula, Lesson):
        return interval(Fraction(1, 1 + n), WORKING_BITS)
    square = interval(Fraction(formula.c_squared, n), WORKING_BITS)
    if formula.base is not None:
        square = libmp.mpi_div(square, ln_interval(formula.base, WORKING_BITS), WORKING_BITS)
    return libmp.mpi_sqrt(square, WORKING_BITS)


def in_units(factor: Interval) -> tuple[int, int]:
    """The ends in units of 2^−BITS, the lower rounded down and the upper up."""
    low, high = libmp.mpf_shift(factor[0], BITS), libmp.mpf_shift(factor[1], BITS)
    return int(libmp.to_int(low, libmp.round_floor)), int(libmp.to_int(high, libmp.round_ceiling))
