"""Leaves that are not plain numbers, and the stand-ins that a search computes with instead.

A leaf holds what was written (`Unknown`, `Range`) or what was computed (`Expression`, `Span`,
`Piecewise`), or a tuple of these.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import chain
from types import NoneType
from typing import Literal, TypeAlias

from plycheck.values.forms import Expression, Piecewise, Span
from plycheck.values.linear import Linear, SamplePoint
from plycheck_spec.errors import InputError
from plycheck_spec.game import END, Value
from plycheck_spec.tree import Range, Tree, Unknown

Side: TypeAlias = Literal["low", "high"]

PLAIN = {int, Fraction, NoneType}


def leaves_under(tree: Tree, top: int = 0) -> Iterator[int]:
    """Left to right, without those below a node that was made a leaf."""
    node, turns, ends = top, tree.turns, tree.ends
    while node < ends[top]:
        if turns[node] is END:
            yield node
            node = ends[node]
        else:
            node += 1


def open_leaves(tree: Tree) -> list[int]:
    """The leaves that need a stand-in. A tree with none is told without a walk."""
    values = tree.values
    kinds = set(map(type, values))
    if tuple in kinds:
        kinds.remove(tuple)
        kinds.update(map(type, chain.from_iterable(v for v in values if type(v) is tuple)))
    if kinds <= PLAIN:
        return []
    return [leaf for leaf in leaves_under(tree) if not _is_plain(values[leaf])]


def _is_plain(value: Value) -> bool:
    return type(value) in PLAIN or (isinstance(value, tuple) and all(map(_is_plain, value)))


def names_unknown(value: Value) -> bool:
    if isinstance(value, Range | Span):
        return names_unknown(value.low) or names_unknown(value.high)
    if isinstance(value, tuple):
        return any(map(names_unknown, value))
    return isinstance(value, Unknown | Expression | Piecewise)


def is_ranged(value: Value) -> bool:
    """Is it a range, or does it hold one?"""
    if isinstance(value, Piecewise):
        return any(is_ranged(piece) for _, piece in value.pieces)
    if isinstance(value, tuple):
        return any(map(is_ranged, value))
    return isinstance(value, Range | Span)


def piece_at(value: Value, sample: SamplePoint) -> Value:
    """The piece of a `Piecewise` that holds at the sample point; any other value as it is."""
    if not isinstance(value, Piecewise):
        return value
    for where, piece in value.pieces:
        if where.holds(sample.point):
            for end in where.low, where.high:
                if end is not None:
                    sample.flips_at(end)
            return piece
    raise InputError(f"{value} gives no value at {value.name} = {sample.point}")


def stand_in(value: Value, sample: SamplePoint, side: Side = "low") -> Value:
    """What a search can compute with. A range is taken at one end."""
    match value:
        case Unknown():
            return Linear(0, 1, 0, sample)
        case Range() | Span():
            return stand_in(getattr(value, side), sample, side)
        case float():
            return Linear(huge=1 if value > 0 else -1)
        case tuple():
            return tuple(stand_in(part, sample, side) for part in value)
        case Expression():
            return Linear(value.constant, value.slope, 0, sample) if value.slope else value.constant
        case Piecewise():
            return stand_in(piece_at(value, sample), sample, side)
    return value
