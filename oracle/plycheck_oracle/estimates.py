"""Scores in floats, trusted only where a bound on their error keeps them apart.

A score is s = r + b: a rate r, and a bonus b ≥ 0 that is a square root. Let f be its float.

Assumed: IEEE 754 doubles, on which +, *, /, `sqrt` and conversion from a rational each err by at
most 2^-53 of the result, or by 2^-1075 on underflow. No standard bounds `math.log`. C libraries
keep it within about 2^-52 of the result; only 2^-40 is assumed, 4,096 times as much.

The rate takes one rounding. The bonus takes at most two logarithms and seven roundings, with no
subtraction, so it errs by less than 2^-38·b, and by less than 2^-500 more if anything under the
root underflows. With the last addition, |f − s| < 2^-37·(|r| + b) + 2^-499. As |r| ≤ |s| + b,

    |f − s| < 2^-35·(|f| + B) + 2^-498,  where B is the float of b or of anything greater.

The margin used is 2^-32·(|f| + B) + 2^-490. It covers the errors of two scores that share B and
lie within it of each other, four times over, and the spare covers its own roundings. Scores
further apart stay in order, because the bound grows far more slowly than f.

Overflow either raises `OverflowError` or makes the margin infinite. Both leave the question open.
"""

from collections.abc import Sequence
from math import inf, log, sqrt

from plycheck_spec.records import Node, Tally
from plycheck_spec.rules import Formula, Ucb1

RELATIVE = 2.0**-32
ABSOLUTE = 2.0**-490


def clear_order(a: Tally, b: Tally, formula: Formula) -> int | None:
    """−1 or 1 as the finite score of a is below or above that of b, or None if it is too close."""
    try:
        score_a, bonus_a = _estimate(a, formula)
        score_b, bonus_b = _estimate(b, formula)
    except OverflowError:
        return None
    if abs(score_a - score_b) > RELATIVE * (abs(score_a) + max(bonus_a, bonus_b)) + ABSOLUTE:
        return 1 if score_a > score_b else -1
    return None


def clear_best(children: Sequence[Node], visits: int, formula: Ucb1) -> int | None:
    """The position of the first child with the greatest score, or None if it is too close."""
    top = second = -inf
    leader = children[0]
    try:
        # A parent without visits has only unvisited children, which take no logarithm.
        spread = _spread(visits or 1, formula)
        for child in children:
            n = child.n
            if not n:
                return children.index(child)
            score = child.u / n + sqrt(spread / n)
            if score > top:
                leader, top, second = child, score, top
            # A twin of the leader ties with it exactly, so it is no rival.
            elif score > second and (n != leader.n or child.u != leader.u):
                second = score
    except OverflowError:
        return None
    if top - second > RELATIVE * (abs(top) + sqrt(spread)) + ABSOLUTE:
        return children.index(leader)
    return None


def _estimate(tally: Tally, formula: Formula) -> tuple[float, float]:
    """The score, and the bonus in it."""
    u, n, total = tally
    bonus = (
        sqrt(_spread(total, formula) / n) if isinstance(formula, Ucb1) else sqrt(total) / (1 + n)
    )
    return (u / n if n else 0) + bonus, bonus


def _spread(visits: int, formula: Ucb1) -> float:
    """C² · log N."""
    top, bottom = formula.c_squared.as_integer_ratio()
    return top / bottom * (log(visits) if formula.base is None else log(visits, formula.base))
