"""Rounding, as people do it on paper."""

from fractions import Fraction
from math import floor

from plycheck_spec.game import Number


def round_half_up(number: Number, places: int) -> Fraction:
    """Round as people do on paper: a half goes away from zero."""
    scale = Fraction(10) ** places
    size = floor(abs(Fraction(number)) * scale + Fraction(1, 2)) / scale
    return size if number >= 0 else -size


def fixed(number: Number, places: int) -> str:
    """The number rounded to exactly this many decimals."""
    rounded = round_half_up(number, places)
    whole, part = divmod(int(abs(rounded) * 10**places), 10**places)
    return "-" * (rounded < 0) + str(whole) + (f".{part:0{places}}" if places else "")


def magnitude(number: Number) -> int:
    """The exponent e with 10^e <= |number| < 10^(e + 1), for a number that is not 0."""
    size = abs(Fraction(number))
    exponent = (size.numerator.bit_length() - size.denominator.bit_length() - 1) * 30103 // 100000
    while Fraction(10) ** exponent > size:
        exponent -= 1
    while Fraction(10) ** (exponent + 1) <= size:
        exponent += 1
    return exponent


def significant(number: Number, digits: int) -> str:
    """The number rounded to this many significant digits, without an exponent."""
    if number == 0:
        return "0"
    rounded = round_half_up(number, digits - 1 - magnitude(number))
    return fixed(rounded, max(0, digits - 1 - magnitude(rounded)))
