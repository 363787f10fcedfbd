"""The `?` of `?/20`: a root's utility that the question does not give."""

from typing import Any, Self


class _Withheld:
    """Whatever is added to it, it stays withheld. It has no size, so no score can rest on it."""

    def __add__(self, _other: object) -> Self:
        return self

    __radd__ = __sub__ = __rsub__ = __add__

    def __reduce__(self) -> str:
        return "WITHHELD"

    def __repr__(self) -> str:
        return "?"


WITHHELD: Any = _Withheld()
