"""A short stand-in for many steps, so that two long runs can be compared one after the other.

Python's own `hash` will not do: it takes -1 for -2, and a user's class may hash as it likes.
"""

import marshal
from enum import Enum
from fractions import Fraction
from hashlib import sha256
from itertools import chain
from typing import Any, NamedTuple

# The last version of marshal whose bytes depend on values alone, not on which objects are shared.
_VERSION = 2
_PLAIN = frozenset({int, str, float, bool, bytes, type(None)})


class Fingerprint(NamedTuple):
    """A digest of the plain data in some steps, and the objects that only `==` can compare.

    Equal fingerprints mean equal steps. Equal steps can have unequal ones, as 1 and 1.0 do.
    """

    digest: bytes
    objects: list[Any]


def fingerprint(steps: list[Any]) -> Fingerprint:
    objects: list[Any] = []
    # A step's first field is its event, which fixes its length, so the fields alone are enough.
    fields = list(chain.from_iterable(steps))
    try:
        data = marshal.dumps(fields, _VERSION)
    except ValueError:
        data = marshal.dumps(_plain(fields, objects), _VERSION)
    return Fingerprint(sha256(data).digest(), objects)


def _plain(fields: Any, objects: list[Any]) -> list[Any]:
    """The fields as data that marshal writes. Any other object is moved to `objects`."""
    # Neighbouring steps mostly share their states and values, so each is converted once.
    known: dict[int, Any] = {}

    def convert(field: Any) -> Any:
        kind: Any = type(field)
        if kind is Fraction:
            top, bottom = field.as_integer_ratio()
            plain = top if bottom == 1 else (..., top, bottom)
        elif kind.__eq__ is tuple.__eq__:
            before = len(objects)
            plain = tuple(each(field))
            if len(objects) > before:
                return plain
        elif isinstance(field, Enum):
            plain = (..., id(field))
        else:
            objects.append(field)
            return ...
        known[id(field)] = plain
        return plain

    def each(parts: Any) -> list[Any]:
        return [
            part if type(part) in _PLAIN else known.get(id(part)) or convert(part) for part in parts
        ]

    return each(fields)
