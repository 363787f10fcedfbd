"""Logarithms and square roots between certain rational bounds (SEMANTICS.md, section 5).

They come from mpmath's interval functions. Each is given its precision, since that of `mpmath.iv`
is the whole process's.
"""

from fractions import Fraction
from math import isqrt
from typing import Any, TypeAlias

from mpmath import libmp

from plycheck_spec.contract import Enclosure
from plycheck_spec.errors import InputError
from plycheck_spec.game import Number

# A pair of mpmath's binary floats: the ends of an interval.
Interval: TypeAlias = Any


def ln(x: Number, digits: int) -> Enclosure:
    if x <= 0:
        raise InputError("a logarithm needs a number above 0")
    return ends(ln_interval(x, bits_for(digits)))


def sqrt(x: Number, digits: int) -> Enclosure:
    if x < 0:
        raise InputError("a square root needs a number that is at least 0")
    if (root := rational_sqrt(x)) is not None:
        return root, root
    return ends(sqrt_interval(x, bits_for(digits)))


def log(count: int, base: int | None, digits: int) -> Enclosure:
    """The logarithm of a count of at least 1. A `base` of None is e."""
    if base is None:
        return ln(count, digits)
    if (exponent := whole_log(count, base)) is not None:
        return Fraction(exponent), Fraction(exponent)
    (low, high), (base_low, base_high) = ln(count, digits), ln(base, digits)
    return low / base_high, high / base_low


def rational_sqrt(x: Number) -> Fraction | None:
    root = Fraction(isqrt(x.numerator), isqrt(x.denominator))
    return root if root * root == x else None


def whole_log(count: int, base: int) -> int | None:
    exponent, power = 0, 1
    while power < count:
        exponent, power = exponent + 1, power * base
    return exponent if power == count else None


def bits_for(digits: int) -> int:
    return digits * 10 // 3 + 32  # a digit is under 10/3 bits


def interval(x: Number, bits: int) -> Interval:
    top, bottom = libmp.from_int(x.numerator), libmp.from_int(x.denominator)
    return libmp.mpi_div((top, top), (bottom, bottom), bits)


def sqrt_interval(x: Number, bits: int) -> Interval:
    return libmp.mpi_sqrt(interval(x, bits), bits)


def ln_interval(x: Number, bits: int) -> Interval:
    if x == 1:
        return interval(0, bits)
    low, high = libmp.mpi_log(interval(x, bits), bits)
    # mpmath rounds an approximate logarithm, so its interval can miss by a part of the last bit.
    margin = libmp.mpf_shift(libmp.mpf_add(libmp.fone, libmp.mpf_abs(high)), 16 - bits)
    return libmp.mpf_sub(low, margin), libmp.mpf_add(high, margin)  # exact sums


def ends(interval: Interval) -> Enclosure:
    """The ends as fractions, whose order is never in doubt, as that of intervals can be."""
    low, high = (Fraction(*map(int, libmp.to_rational(end))) for end in interval)
    return low, high
