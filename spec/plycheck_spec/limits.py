"""The sizes past which input is refused."""

from fractions import Fraction
from typing import TypeVar

from plycheck_spec.errors import LimitError

NODES = 5_000_000
DEPTH = 200_000
JSON_DEPTH = 400
INPUT_BYTES = 256 * 2**20
WRITTEN_DIGITS = 1_000
COMPUTED_DIGITS = 4_000
PATH_ENTRIES = 10_000_000
PRECISION = 5_000

TOO_LONG = 10**COMPUTED_DIGITS

T = TypeVar("T")


def bounded(number: T) -> T:
    """Pass a computed number on, unless it has grown too long. A stand-in bounds itself."""
    if isinstance(number, (int, Fraction)):
        top, bottom = number.as_integer_ratio()
        if abs(top) >= TOO_LONG or bottom >= TOO_LONG:
            raise LimitError(f"a computed number is past the limit of {COMPUTED_DIGITS:,} digits")
    return number
