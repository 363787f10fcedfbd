"""Pairs of fractions that certainly hold a logarithm or a square root (SEMANTICS.md, section 5)."""

from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from math import isqrt

from plycheck_spec.contract import Enclosure
from plycheck_spec.game import Number


def ln(x: Number, digits: int) -> Enclosure:
    """Encloses ln x, for x > 0."""
    top_low, top_high = _ln_whole(x.numerator, digits)
    bottom_low, bottom_high = _ln_whole(x.denominator, digits)
    return top_low - bottom_high, top_high - bottom_low


def sqrt(x: Number, digits: int) -> Enclosure:
    """Encloses √x, for x ≥ 0."""
    top, bottom = x.as_integer_ratio()
    # In lowest terms, top·bottom is a square just when both are.
    if (root := isqrt(top * bottom)) ** 2 == top * bottom:
        return Fraction(root, bottom), Fraction(root, bottom)
    scale = 10**digits
    below = isqrt(top * scale**2 // bottom)
    return Fraction(below, scale), Fraction(below + 1, scale)


@lru_cache(maxsize=256)
def _ln_whole(whole: int, digits: int) -> Enclosure:
    if whole == 1:
        return Fraction(0), Fraction(0)
    # The logarithm is less than the bit length, which so bounds its digits before the point.
    precision = len(str(whole.bit_length())) + digits + 1
    context = Context(precision, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])
    # `decimal` rounds ln correctly, so the true value lies between the result's neighbours.
    nearest = context.ln(Decimal(whole))
    return Fraction(context.next_minus(nearest)), Fraction(context.next_plus(nearest))
