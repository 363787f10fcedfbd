"""The fields of a reply, and plain JSON numbers."""

import json
import math
import sys
from fractions import Fraction
from typing import Any

from plycheck.diff.program import QUOTED, Message, public
from plycheck_spec.errors import LimitError
from plycheck_spec.game import Number
from plycheck_spec.shape import Path, Shape

TOLERANCE = Fraction(1, 10**9)
# Programs recurse, and so do the JSON readers of most languages.
MOST_NODES, DEEPEST = 20_000, 100
LARGEST = 10**300


class Malformed(Exception):
    """The reply cannot be judged."""


def plain(number: Number) -> int | float:
    if not -LARGEST <= number <= LARGEST:
        raise LimitError("a number for a program is past the limit of 10^300")
    return number.numerator if number.denominator == 1 else float(number)


def check_size(shape: Shape) -> None:
    if len(shape) > MOST_NODES or max(shape.depths) > DEEPEST:
        raise LimitError(
            f"a tree for a program is past the limit of {MOST_NODES:,} nodes or depth {DEEPEST}"
        )


def brief(thing: Any) -> str:
    text = json.dumps(thing, ensure_ascii=False)
    return text if len(text) <= QUOTED else text[:QUOTED] + "…"


def required(reply: Any, name: str) -> Any:
    if not isinstance(reply, dict) or name not in reply:
        raise Malformed(
            f'there is no "{name}" in {brief(public(reply) if isinstance(reply, dict) else reply)}'
        )
    return reply[name]


def number(reply: Any, name: str) -> int | float:
    """An infinity is a number, if a wrong one."""
    value = required(reply, name)
    if isinstance(value, bool) or not isinstance(value, int | float):
        hint = " (JavaScript writes NaN and Infinity as null)" * (value is None)
        raise Malformed(f'"{name}" is {brief(value)}, not a number{hint}')
    if isinstance(value, float) and math.isnan(value):
        raise Malformed(f'"{name}" is NaN, not a number')
    if isinstance(value, int) and value.bit_length() > sys.float_info.max_exp - 1:
        raise Malformed(f'"{name}" is too large for a double')
    return value


def position(value: Any, name: str) -> int:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, bool) or not isinstance(value, int):
        raise Malformed(f'"{name}" holds {brief(value)}, not a position such as 0')
    return value


def optional_position(reply: Message, name: str) -> int | None:
    return None if reply.get(name) is None else position(reply[name], name)


def path(value: Any, name: str) -> Path:
    if not isinstance(value, list):
        raise Malformed(f'"{name}" holds {brief(value)}, not a path such as [1, 0]')
    return tuple(position(step, name) for step in value)


def paths(value: Any, name: str) -> list[Path]:
    if not isinstance(value, list):
        raise Malformed(f'"{name}" is {brief(value)}, not a list of paths such as [[0], [1, 0]]')
    return [path(one, name) for one in value]


def close(found: Number | float, wanted: Number | float, tolerance: Number) -> bool:
    if found in (math.inf, -math.inf) or wanted in (math.inf, -math.inf):
        return found == wanted
    return abs(Fraction(found) - Fraction(wanted)) <= tolerance
