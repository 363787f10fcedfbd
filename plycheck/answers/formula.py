"""The constant C and the logarithm of UCB1, as people write them."""

import re
from fractions import Fraction

from plycheck.values.numbers import parse_number, to_number
from plycheck_spec.errors import InputError
from plycheck_spec.game import Number
from plycheck_spec.rules import Ucb1

BASES = {"e": None, "2": 2, "10": 10}
DEFAULT_C = "sqrt(2)"

# One factor of C: * or /, then a square root with or without brackets, or else a number.
_NUMERAL = "0-9.¼-¾⅐-⅞"
_FACTOR = re.compile(
    rf"([*/]?)(?:(?:sqrt|√)(?:\(([{_NUMERAL}/]+)\)|([{_NUMERAL}]+))|([{_NUMERAL}]+))"
)
# A space that does not stand between two numerals. In `1 4` it is kept, and so refused.
_IDLE_SPACE = re.compile(rf"(?<![{_NUMERAL}\s])\s+|\s+(?![{_NUMERAL}\s])")
# C is never in the thousands, so a comma between digits is a decimal mark.
_DECIMAL_COMMA = re.compile("(?<=[0-9]),(?=[0-9])")


def parse_formula(c: str | Number | float = DEFAULT_C, log: str | int = "e") -> Ucb1:
    """UCB1 with this C and this base. It holds C², which stays rational for a C such as √2."""
    if str(log) not in BASES:
        raise InputError(f"the base of the logarithm is e, 2 or 10, not {log!r}")
    if isinstance(c, str):
        return Ucb1(_square(c), BASES[str(log)])
    if to_number(c) < 0:
        raise InputError(f"C cannot be negative, as {c} is")
    return Ucb1(to_number(c) ** 2, BASES[str(log)])


def _square(c: str) -> Number:
    """C², for a product or quotient of numbers and square roots."""
    refusal = InputError(f"cannot read C = {c!r}; write it as 1.4, sqrt(2) or 1/sqrt(2)")
    text = _IDLE_SPACE.sub("", _DECIMAL_COMMA.sub(".", c.lower()))
    if not 0 < len(text) <= 200 or text[0] in "*/" or _FACTOR.sub("", text):
        raise refusal
    square = Fraction(1)
    for sign, bracketed, bare, plain in _FACTOR.findall(text):
        factor = parse_number(plain) ** 2 if plain else parse_number(bracketed or bare)
        # `1/2sqrt(2)` could be read two ways.
        if sign == "/" and (factor == 0 or re.search(f"/[{_NUMERAL}]+[s√]", text)):
            raise refusal
        square = square / factor if sign == "/" else square * factor
    return square.numerator if square.denominator == 1 else square
