"""Scores, enclosed and compared exactly (SEMANTICS.md, section 5)."""

from fractions import Fraction

from plycheck_oracle.enclosures import ln, sqrt
from plycheck_spec import limits
from plycheck_spec.contract import Enclosure
from plycheck_spec.errors import LimitError
from plycheck_spec.game import Number
from plycheck_spec.records import Tally
from plycheck_spec.rules import Formula, Lesson

__all__ = ["compare", "enclose", "ln", "sqrt"]

FIRST_DIGITS = 20


def enclose(tally: Tally, formula: Formula, digits: int) -> Enclosure:
    """Enclose a finite score."""
    least, most = _radicand(tally, formula, digits)
    rate = Fraction(tally.u, tally.n) if tally.n else 0
    return rate + sqrt(least, digits)[0], rate + sqrt(most, digits)[1]


def compare(a: Tally, b: Tally, formula: Formula) -> int:
    """−1, 0 or 1 as the score of `a` is below, equal to or above that of `b`."""
    if not isinstance(formula, Lesson) and not (a.n and b.n):
        return _order(not a.n, not b.n)
    if _same_radicand(a, b, formula):
        (a_u, a_n), (b_u, b_n) = ((u, n) if n else (0, 1) for u, n, _ in (a, b))
        return _order(a_u * b_n, b_u * a_n)
    # The scores can now be equal only if both are rational, and then each enclosure is one point.
    digits = FIRST_DIGITS
    while True:
        (a_low, a_high), (b_low, b_high) = enclose(a, formula, digits), enclose(b, formula, digits)
        if a_high < b_low or b_high < a_low or a_low == a_high == b_low == b_high:
            return _order(a_low, b_low)
        if digits >= limits.PRECISION:
            raise LimitError(
                f"two scores agree to the limit of {limits.PRECISION:,} digits "
                "but are not provably equal"
            )
        digits = min(3 * digits, limits.PRECISION)


def _order(a: Number, b: Number) -> int:
    return (a > b) - (a < b)


def _radicand(tally: Tally, formula: Formula, digits: int) -> Enclosure:
    if isinstance(formula, Lesson):
        radicand = Fraction(tally.total, (1 + tally.n) ** 2)
        return radicand, radicand
    factor = Fraction(formula.c_squared, tally.n)
    # The factor's root magnifies the logarithm's error, and has a digit for under seven bits.
    least, most = _log(tally.total, formula.base, digits + int(factor).bit_length() // 6)
    return factor * least, factor * most


def _log(count: int, base: int | None, digits: int) -> Enclosure:
    """Enclose a logarithm of a count. It is rational just when the count is a power of the base."""
    if base is None:
        return ln(count, digits)
    digits += len(str(count.bit_length()))  # The quotient magnifies the error of the divisor.
    (least, most), (base_least, base_most) = ln(count, digits), ln(base, digits)
    least, most = least / base_most, most / base_least
    whole = int(most)
    return (Fraction(whole), Fraction(whole)) if base**whole == count else (least, most)


def _same_radicand(a: Tally, b: Tally, formula: Formula) -> bool:
    if isinstance(formula, Lesson):
        return a.total * (1 + b.n) ** 2 == b.total * (1 + a.n) ** 2
    return not formula.c_squared or _same_root(a.total, a.n, b.total, b.n)


def _same_root(x: int, m: int, y: int, n: int) -> bool:
    """Whether the mth root of x is the nth root of y, by Euclid's subtraction on m and n.

    If both are r and m > n, then x/y is whole and its (m − n)th root is r too. Each round at least
    halves x or y, so there are few.
    """
    while m != n and x != 1 and y != 1:
        if m < n:
            x, m, y, n = y, n, x, m
        if x % y:
            return False
        x, m = x // y, m - n
    return x == y
