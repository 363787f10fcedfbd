"""Exact order among UCB1 and lesson scores (SEMANTICS.md, section 5)."""

from fractions import Fraction
from math import ceil

from plycheck_oracle.enclosures import ln, sqrt
from plycheck_oracle.estimates import clear_order
from plycheck_spec import limits
from plycheck_spec.contract import Enclosure
from plycheck_spec.errors import LimitError
from plycheck_spec.records import Tally
from plycheck_spec.rules import Formula, Lesson, Ucb1

__all__ = ["compare", "enclose", "ln", "sqrt"]

FIRST_DIGITS = 30


def enclose(tally: Tally, formula: Formula, digits: int) -> Enclosure:
    """Encloses a finite score, to about `digits` decimal places however large it is."""
    least, most = _radicand(tally, formula, digits)
    rate = _rate(tally)
    return rate + sqrt(least, digits)[0], rate + sqrt(most, digits)[1]


def compare(a: Tally, b: Tally, formula: Formula) -> int:
    """−1, 0 or 1 as the score of a is below, equal to or above that of b."""
    if a == b:
        return 0
    if isinstance(formula, Ucb1) and not (a.n and b.n):
        return (not a.n) - (not b.n)
    if (order := clear_order(a, b, formula)) is not None:
        return order
    if _rate(a) == _rate(b) and _same_radicand(a, b, formula):
        return 0
    return _narrow(a, b, formula)


def _narrow(a: Tally, b: Tally, formula: Formula) -> int:
    """Ask for more digits until the enclosures part, or prove to be one rational point."""
    digits = FIRST_DIGITS
    while True:
        low_a, high_a = enclose(a, formula, digits)
        low_b, high_b = enclose(b, formula, digits)
        if high_a < low_b:
            return -1
        if high_b < low_a:
            return 1
        if low_a == high_a == low_b == high_b:
            return 0
        if digits >= limits.PRECISION:
            raise LimitError(
                f"two scores agree to the limit of {limits.PRECISION:,} digits but are not"
                " provably equal"
            )
        digits = min(2 * digits, limits.PRECISION)


def _rate(tally: Tally) -> Fraction:
    return Fraction(tally.u, tally.n) if tally.n else Fraction(0)


def _radicand(tally: Tally, formula: Formula, digits: int) -> Enclosure:
    """Encloses the number under the root; as a single point if it is rational."""
    if isinstance(formula, Lesson):
        exact = Fraction(tally.total, (1 + tally.n) ** 2)
        return exact, exact
    factor = Fraction(formula.c_squared, tally.n)
    # The root magnifies the logarithm's error by √factor: less than a digit for every six bits.
    low, high = _log(tally.total, formula.base, digits + 2 + ceil(factor).bit_length() // 6)
    return factor * low, factor * high


def _log(whole: int, base: int | None, digits: int) -> Enclosure:
    if base is None:
        return ln(whole, digits)
    power, exponent = 1, 0
    while power < whole:
        power, exponent = power * base, exponent + 1
    if power == whole:
        return Fraction(exponent), Fraction(exponent)
    (low, high), (base_low, base_high) = ln(whole, digits), ln(base, digits)
    return low / base_high, high / base_low


def _same_radicand(a: Tally, b: Tally, formula: Formula) -> bool:
    if isinstance(formula, Lesson):
        return a.total * (1 + b.n) ** 2 == b.total * (1 + a.n) ** 2
    return not formula.c_squared or _same_power(a.total, b.n, b.total, a.n)


def _same_power(x: int, p: int, y: int, q: int) -> bool:
    """Whether x^p = y^q, for positive whole numbers, by Euclid's algorithm on the exponents."""
    while x > 1 and y > 1:
        if x < y:
            x, p, y, q = y, q, x, p
        # Equality needs y to divide x, and then reads (x/y)^p = y^(q − p).
        if x % y or q < p:
            return False
        x, q = x // y, q - p
    return (x == 1 or p == 0) and (y == 1 or q == 0)
