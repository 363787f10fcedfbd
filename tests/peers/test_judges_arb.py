"""Arb's ball arithmetic, which neither implementation uses, judges their scores."""

import random
from fractions import Fraction
from functools import cache
from itertools import product

import pytest
from flint import arb, ctx, fmpq

from plycheck.answers.uct.scoring import Score
from plycheck.crosscheck import IMPLEMENTATIONS
from plycheck_spec.game import MAX
from plycheck_spec.records import Node, Tally
from plycheck_spec.rules import Lesson, Ucb1

C_SQUARED = (2, 1, Fraction("1.414") ** 2, Fraction(1, 10**6), 10**6)
FORMULAS = [*(Ucb1(c, base) for c, base in product(C_SQUARED, (None, 2, 10))), Lesson()]
COUNT_DIGITS = (1, 2, 3, 9, 20, 400, 999)
# How near a near-tie is: on both sides of a float's 16 digits, and far past them.
GAP_DIGITS = (4, 8, 10, 12, 14, 15, 16, 17, 18, 20, 30, 60, 200)

pytestmark = pytest.mark.parametrize("who", IMPLEMENTATIONS.values(), ids=list(IMPLEMENTATIONS))
formulas = pytest.mark.parametrize("formula", FORMULAS, ids=str)


@pytest.fixture(autouse=True)
def _precision():
    with ctx.workdps(2500):
        yield


def ball(number):
    return arb(fmpq(*number.as_integer_ratio()))


def fraction(point):
    mantissa, exponent = map(int, point.mid().man_exp())
    return mantissa * Fraction(2) ** exponent


def score(tally, formula):
    u, n, total = tally
    if isinstance(formula, Lesson):
        return ball(u) / n + arb(total).sqrt() / (1 + n)
    log = arb(total).log() / (arb(formula.base).log() if formula.base else 1)
    return ball(u) / n + (ball(formula.c_squared) * log / n).sqrt()


def assert_holds(enclosure, true):
    """A comparison of balls is true only if it is certain."""
    low, high = map(ball, enclosure)
    assert low.overlaps(true) if enclosure[0] == enclosure[1] else low < true < high


@cache
def tallies():
    draw, found = random.Random(0), []
    for digits in COUNT_DIGITS * 6:
        total = draw.randrange(2, 10**digits)
        n = draw.randint(1, min(total, 10 ** draw.randint(0, digits)))
        found.append(Tally(Fraction(draw.randint(-n, 2 * n), 2), n, total))
    return found


def convergents(x):
    """The best rational approximations to x, which fall on each side of it by turns."""
    p, q, earlier_p, earlier_q = 1, 0, 0, 1
    while True:
        whole, x = divmod(x, 1)
        p, q, earlier_p, earlier_q = whole * p + earlier_p, whole * q + earlier_q, p, q
        yield Fraction(p, q)
        if not x:
            return
        x = 1 / x


def nearly(true):
    """For each size of gap, the first convergent that is so near, and the next."""
    exact = fraction(true)
    found = convergents(exact)
    for digits in GAP_DIGITS:
        yield next(near for near in found if abs(near - exact) * 10**digits < 1)
        yield next(found)


@pytest.mark.parametrize("digits", [0, 3, 15, 29, 100])
def test_logarithms_and_roots_are_enclosed(who, digits):
    for _, n, total in tallies():
        for x in (total, Fraction(n, total), 1 + Fraction(1, total)):
            assert_holds(who.scores.ln(x, digits), ball(x).log())
            assert_holds(who.scores.sqrt(x, digits), ball(x).sqrt())


@formulas
def test_scores_are_enclosed_tightly(who, formula):
    for tally, digits in product(tallies(), (2, 17, 60)):
        low, high = enclosure = who.scores.enclose(tally, formula, digits)
        assert_holds(enclosure, score(tally, formula))
        assert (high - low) * 10**digits < 10 * max(1, abs(high))


def assert_label(who, tally, formula, places):
    scaled = score(tally, formula) * 10**places
    rounded = (abs(scaled) + 0.5).floor().unique_fmpz()
    label = Score(tally, formula, who).label(places)
    assert Fraction(label) * 10**places == int(rounded) * (1 if scaled > 0 else -1), tally


@formulas
def test_labels(who, formula):
    for tally, places in product(tallies(), (2, 30)):
        # Arb cannot round a rational score that lies exactly on a half.
        if len(set(who.scores.enclose(tally, formula, 1))) > 1:
            assert_label(who, tally, formula, places)


@formulas
def test_labels_next_to_a_half(who, formula):
    for rate in nearly(ball(Fraction("1.235")) - score(Tally(0, 3, 11), formula)):
        assert_label(who, Tally(3 * rate, 3, 11), formula, 2)


@formulas
@pytest.mark.parametrize(
    ("visits", "totals"),
    [
        ((2, 5), (7, 7)),
        ((300, 411), (711, 711)),
        ((3, 10**20), (10**20 + 3,) * 2),
        ((7, 10**401), (10**401 + 7,) * 2),
        ((4, 9), (13, 1001)),
    ],
    ids=["small", "hundreds", "past a float's digits", "past a float's range", "cousins"],
)
def test_near_ties(who, formula, visits, totals):
    """The second child's rate all but makes up for its smaller bonus."""
    (m, n), signs = visits, set()
    a = Tally(1, m, totals[0])
    for rate in nearly(score(a, formula) - score(Tally(0, n, totals[1]), formula)):
        b = Tally(rate * n, n, totals[1])
        gap = score(a, formula) - score(b, formula)
        signs.add(sign := (gap > 0) - (gap < 0))
        assert who.scores.compare(a, b, formula) == sign == -who.scores.compare(b, a, formula)
        if totals[0] == totals[1]:
            for pair, best in [((a, b), sign < 0), ((b, a), sign > 0)]:
                children = [Node(None, MAX, [], tally.u, tally.n) for tally in pair]
                assert who.mcts.best_child(Node(None, MAX, [], 0, m + n, children), formula) == best
    assert signs == {-1, 1}
