"""The values that the unknown can take, and a sweep over just those."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import inf
from typing import TypeVar

from plycheck.values.intervals import EVERYWHERE, Condition, Interval
from plycheck.values.linear import SamplePoint, sweep
from plycheck_spec.errors import InputError
from plycheck_spec.rules import Pruning
from plycheck_spec.tree import Range, Tree, Unknown

T = TypeVar("T")


def unrestricted(name: str) -> Condition:
    return Condition(name, (EVERYWHERE,))


def allowed_values(written: Tree, tree: Tree, pruning: Pruning | None) -> Condition:
    """The values of the unknown that leave no range empty, the bounds included.

    The ranges are those of the tree as written, so one that was cut off still counts.
    """
    ranges = [leaf for leaf in written.values if isinstance(leaf, Range)] if tree.free else []
    if pruning:
        ranges.append(Range(pruning.low, pruning.high))
    name = _the_unknown(tree, pruning)
    floors = [one.low for one in ranges if isinstance(one.high, Unknown) and one.low != one.high]
    ceilings = [one.high for one in ranges if isinstance(one.low, Unknown) and one.low != one.high]
    floor, ceiling = max(floors, default=-inf), min(ceilings, default=inf)
    if floor > ceiling:
        raise InputError(
            f"no value of {name} fits both {floor}..{name} and {name}..{ceiling}: "
            "one of them is always empty"
        )
    low, high = (None if end in (-inf, inf) else Fraction(end) for end in (floor, ceiling))
    return Condition(name, (Interval(low, high, low is not None, high is not None),))


def _the_unknown(tree: Tree, pruning: Pruning | None) -> str:
    """The name that is free in the tree or in the bounds; empty if there is none."""
    ends = (pruning.low, pruning.high) if pruning else ()
    names = {end.name for end in ends if isinstance(end, Unknown)}
    if tree.free:
        names.add(tree.free)
    if len(names) > 1:
        raise InputError(f"one unknown may stay free, but there are {' and '.join(sorted(names))}")
    return names.pop() if names else ""


def without_bounds_order(condition: Condition, pruning: Pruning) -> Condition:
    """The condition, less the part that only says LOW <= HIGH. It is the same on the domain.

    With the bounds 0,U, courses give the caps that allow a cut as U <= 11, not 0 <= U <= 11.
    """

    def opened(at: Interval) -> Interval:
        if isinstance(pruning.high, Unknown) and at.has_low and at.low == pruning.low:
            return at._replace(low=None, has_low=False)
        if isinstance(pruning.low, Unknown) and at.has_high and at.high == pruning.high:
            return at._replace(high=None, has_high=False)
        return at

    intervals = (at if at.is_point else opened(at) for at in condition.intervals)
    return Condition(condition.name, tuple(intervals))


def sweep_over(domain: Condition, run: Callable[[SamplePoint], T]) -> Iterator[tuple[Interval, T]]:
    """`sweep`, for any set of values. A closed end is swept as a point of its own."""
    for interval in domain.intervals:
        low, high = interval.low, interval.high
        if low is not None and interval.has_low:
            yield from sweep(run, Interval.point(low))
        if not interval.is_point:
            yield from sweep(run, Interval(low, high))
            if high is not None and interval.has_high:
                yield from sweep(run, Interval.point(high))
