"""Square roots and logarithms between certain bounds, by whole-number arithmetic alone."""

from fractions import Fraction
from functools import lru_cache
from math import isqrt

from plycheck_spec.contract import Enclosure
from plycheck_spec.game import Number


def sqrt(x: Number, digits: int) -> Enclosure:
    """Enclose √x. For x = p/q this is √(pq)/q, which is rational just when pq is a square."""
    top, bottom = x.as_integer_ratio()
    scale = 10**digits
    square = top * bottom * scale * scale
    root = isqrt(square)
    above = root if root * root == square else root + 1
    return Fraction(root, bottom * scale), Fraction(above, bottom * scale)


@lru_cache(maxsize=256)
def ln(x: Number, digits: int) -> Enclosure:
    """Enclose ln x, as k·ln 2 + ln(x / 2ᵏ), where 1 ≤ x / 2ᵏ < 2."""
    top, bottom = x.as_integer_ratio()
    if top < bottom:
        least, most = _ln_ratio(bottom, top, digits)
        return -most, -least
    return _ln_ratio(top, bottom, digits)


def _ln_ratio(top: int, bottom: int, digits: int) -> Enclosure:
    halvings = (top // bottom).bit_length() - 1
    bottom <<= halvings
    # A digit takes under 10/3 bits. The others absorb the series' errors, those of ln 2 k times.
    bits = digits * 10 // 3 + ((digits + 4) * (halvings + 1)).bit_length() + 8
    low, error = _series(top - bottom, top + bottom, bits)
    two, error_of_two = _series(1, 3, bits)
    low += halvings * two
    error += halvings * error_of_two
    return Fraction(low, 1 << bits), Fraction(low + error, 1 << bits)


@lru_cache(maxsize=64)
def _series(top: int, bottom: int, bits: int) -> tuple[int, int]:
    """2·(z + z³/3 + z⁵/5 + …) = ln((1 + z)/(1 − z)), for z = top/bottom from 0 to 1/3.

    Gives a lower bound and the most that it can lack, in units of 2^−bits. Every step rounds down.
    A power that lacks e units is followed by one that lacks under e/9 + 1/3 + 1, so none lacks 3/2,
    no term lacks 5/2, and the terms after the powers reach 0 add up to less than 2.
    """
    if not top:
        return 0, 0
    power = (top << bits) // bottom
    square = (top * top << bits) // (bottom * bottom)
    total, odd = 0, 1
    while power:
        total += power // odd
        power = power * square >> bits
        odd += 2
    # With t terms, odd = 2t + 1, and twice the sum lacks under 5t + 4.
    return 2 * total, 4 * odd
