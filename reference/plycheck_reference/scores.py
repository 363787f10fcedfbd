"""UCB1 and the lesson's score, enclosed and compared exactly (SEMANTICS.md, section 5).

A finite score is rate + √radicand.
"""

from fractions import Fraction

from plycheck_reference.enclosures import ln, log, sqrt
from plycheck_spec import limits
from plycheck_spec.contract import Enclosure
from plycheck_spec.errors import InputError, LimitError
from plycheck_spec.records import Tally
from plycheck_spec.rules import Formula, Lesson, Ucb1

__all__ = ["compare", "enclose", "ln", "sqrt"]

FIRST_DIGITS = 15


def infinite(tally: Tally, formula: Formula) -> bool:
    return isinstance(formula, Ucb1) and tally.n == 0


def rate(tally: Tally) -> Fraction:
    return Fraction(tally.u, tally.n) if tally.n else Fraction(0)


def radicand(tally: Tally, formula: Formula, digits: int) -> Enclosure:
    """The term under the root: total / (1 + n)² for the lesson, and C² · log N / n for UCB1."""
    if isinstance(formula, Lesson):
        exact = Fraction(tally.total, (1 + tally.n) ** 2)
        return exact, exact
    low, high = log(tally.total, formula.base, digits)
    scale = Fraction(formula.c_squared, tally.n)
    return scale * low, scale * high


def enclose(tally: Tally, formula: Formula, digits: int) -> Enclosure:
    """Rational bounds on a finite score, which meet if the score is rational."""
    if infinite(tally, formula):
        raise InputError("the UCB1 score of a node with no visits is infinite")
    low, high = radicand(tally, formula, digits)
    return rate(tally) + sqrt(low, digits)[0], rate(tally) + sqrt(high, digits)[1]


def compare(a: Tally, b: Tally, formula: Formula) -> int:
    """−1, 0 or 1 as the score of `a` is below, equal to or above that of `b`."""
    if infinite(a, formula) or infinite(b, formula):
        return infinite(a, formula) - infinite(b, formula)
    if a == b or (rate(a) == rate(b) and equal_radicands(a, b, formula)):
        return 0
    digits = FIRST_DIGITS
    while (sign := order(enclose(a, formula, digits), enclose(b, formula, digits))) is None:
        digits = more(digits)
    return sign


def order(a: Enclosure, b: Enclosure) -> int | None:
    """The order of two enclosed numbers, or None if the enclosures leave it open."""
    (a_low, a_high), (b_low, b_high) = a, b
    if a_high < b_low:
        return -1
    if a_low > b_high:
        return 1
    return 0 if a_low == a_high == b_low == b_high else None


def more(digits: int) -> int:
    """The next precision to try: twice the digits, up to the limit."""
    if digits >= limits.PRECISION:
        raise LimitError(f"two scores cannot be told apart at {limits.PRECISION:,} digits")
    return min(2 * digits, limits.PRECISION)


def equal_radicands(a: Tally, b: Tally, formula: Formula) -> bool:
    if isinstance(formula, Lesson):
        return a.total * (1 + b.n) ** 2 == b.total * (1 + a.n) ** 2
    return formula.c_squared == 0 or equal_powers(a.total, b.n, b.total, a.n)


def equal_powers(a: int, x: int, b: int, y: int) -> bool:
    """Whether a^x = b^y, by Euclid's method: if a = q·b, that is whether q^x = b^(y − x)."""
    while a > 1 and b > 1:
        if a < b:
            a, x, b, y = b, y, a, x
        if a % b:
            # If the powers were equal, a and b would be powers of one number, so b would divide a.
            return False
        a, y = a // b, y - x
    # One side is now 1, so both must be.
    return (a == 1 or x == 0) and (b == 1 or y == 0)
