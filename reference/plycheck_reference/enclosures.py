"""Logarithms and square roots between certain rational bounds (SEMANTICS.md, section 5)."""

from fractions import Fraction
from functools import lru_cache
from math import isqrt
from typing import Any

from mpmath.ctx_iv import MPIntervalContext
from mpmath.libmp import to_rational

from plycheck_spec.contract import Enclosure
from plycheck_spec.errors import InputError
from plycheck_spec.game import Number


def ln(x: Number, digits: int) -> Enclosure:
    if x <= 0:
        raise InputError("a logarithm needs a number above 0")
    if x == 1:
        return Fraction(0), Fraction(0)
    iv = intervals(digits)
    low, high = ends(iv.ln(iv.mpf(x.numerator) / x.denominator))
    # mpmath rounds an approximate logarithm, so its interval can miss by a part of the last bit.
    margin = (1 + abs(high)) * Fraction(2**16, 2**iv.prec)
    return low - margin, high + margin


def sqrt(x: Number, digits: int) -> Enclosure:
    if x < 0:
        raise InputError("a square root needs a number that is at least 0")
    if (root := rational_sqrt(x)) is not None:
        return root, root
    iv = intervals(digits)
    return ends(iv.sqrt(iv.mpf(x.numerator) / x.denominator))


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


@lru_cache(maxsize=32)
def intervals(digits: int) -> Any:
    """A context for each precision, since the precision of `mpmath.iv` is the whole process's."""
    iv = MPIntervalContext()
    iv.prec = digits * 10 // 3 + 32  # a digit is under 10/3 bits
    return iv


def ends(interval: Any) -> Enclosure:
    """The ends as fractions, whose order is never in doubt, as that of intervals can be."""
    low, high = (Fraction(*map(int, to_rational(end))) for end in interval._mpi_)
    return low, high
