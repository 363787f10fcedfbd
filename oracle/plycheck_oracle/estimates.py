"""Scores in floats, trusted only where a bound on their error keeps them apart.

A score is s = r + b: a rate r, and a bonus b ≥ 0 that is a square root. Let f be its float.

Assumed: IEEE 754 doubles, on which +, *, /, `sqrt` and conversion from a rational each err by at
most 2^-53 of the result, or by 2^-1075 on underflow. No standard bounds `math.log`. C libraries
keep it within about 2^-52 of the result; only 2^-40 is assumed, 4,096 times as much.

The rate takes one rounding. The bonus takes at most two logarithms and eight roundings, with no
subtraction, so it errs by less than 2^-38·b, and by less than 2^-500 more if anything under the
root underflows. With the last addition, |f − s| < 2^-37·(|r| + b) + 2^-499. As |r| ≤ |s| + b,

    |f − s| < 2^-35·(|f| + B) + 2^-498,  where B is the float of b or of anything greater.

The margin used is 2^-32·(|f| + B) + 2^-490. It covers the errors of two scores that share B and
lie within it of each other, four times over, and the spare covers its own roundings. Scores
further apart stay in order, because the bound grows far more slowly than f.

Overflow raises `OverflowError`, or else makes the margin infinite or the gap NaN, so that the
gap is not greater than the margin. Each leaves the question open.
"""

from math import inf, log, sqrt

from plycheck_spec.records import Node, Tally
from plycheck_spec.rules import Formula, Ucb1

RELATIVE = 2.0**-32
ABSOLUTE = 2.0**-490

# ln n and 1/√n by count, since a look-up is quicker than a call. Entry 0 decides nothing.
LOGS = [0.0, *map(log, range(1, 1024))]
INVERSE_ROOTS = [0.0, *(1 / sqrt(n) for n in range(1, 1024))]


def exploration(formula: Formula) -> float:
    """C² / ln(base), the factor of ln N / n. It is infinite where `clear_best` is of no use."""
    if not isinstance(formula, Ucb1):
        return inf
    try:
        return float(formula.c_squared) / (log(formula.base) if formula.base else 1.0)
    except OverflowError:
        return inf


def clear_best(node: Node, factor: float) -> Node | None:
    """The first child with the greatest UCB1 score, or None if floats cannot tell."""
    leader = node
    top = second = -inf
    try:
        reach = sqrt(factor * LOGS[node.n])  # the bonus after one visit, which no other exceeds
        for child in node.children:
            n = child.n
            score = child.u / n + reach * INVERSE_ROOTS[n]
            if score > second:
                if score > top:
                    leader, top, second = child, score, top
                # A twin of the leader ties with it exactly, so it is no rival.
                elif n != leader.n or child.u != leader.u:
                    second = score
    except ZeroDivisionError:
        return child if factor < inf else None  # the first without visits: its UCB1 is infinite
    except OverflowError:
        return None
    except IndexError:
        _tabulate(node.n)
        return None
    return leader if top - second > RELATIVE * (abs(top) + reach) + ABSOLUTE else None


def _tabulate(count: int) -> None:
    """Double the tables as a search outgrows them. A count far beyond them is not worth it."""
    size = len(LOGS)
    if size <= count < 2 * size:
        # Not `+=`: two threads may be here at once, and then write the same entries.
        INVERSE_ROOTS[size : 2 * size] = [1 / sqrt(n) for n in range(size, 2 * size)]
        LOGS[size : 2 * size] = [log(n) for n in range(size, 2 * size)]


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


def _estimate(tally: Tally, formula: Formula) -> tuple[float, float]:
    """The score, and the bonus in it."""
    u, n, total = tally
    if isinstance(formula, Ucb1):
        bonus = sqrt(exploration(formula) * log(total) / n)
    else:
        bonus = sqrt(total) / (1 + n)
    return (u / n if n else 0) + bonus, bonus
