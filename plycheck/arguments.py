"""Check Python arguments against their annotations, so that a wrong type is an InputError."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import wraps
from inspect import Parameter, signature
from numbers import Integral, Rational
from pathlib import Path
from reprlib import repr as short_repr
from types import NoneType, UnionType
from typing import Any, ParamSpec, TypeVar, Union, get_args, get_origin

from plycheck_spec.errors import InputError

P = ParamSpec("P")
R = TypeVar("R")

# What a message calls each annotated type, and which classes pass for it.
_TYPES: dict[object, tuple[str, Any]] = {
    str: ("text in quotes", str),
    bool: ("True or False", bool),
    int: ("a whole number", Integral),
    Fraction: ("a number", Rational),
    float: ("a number", float | Decimal | Rational),
    Sequence: ("a list", Sequence),
    Collection: ("a list", Collection),
    Mapping: ("a mapping", Mapping),
    Callable: ("a function", Callable),
    os.PathLike: ("a path", os.PathLike),
    Path: ("a path", os.PathLike),
    NoneType: ("None", NoneType),
}


def checked(function: Callable[P, R]) -> Callable[P, R]:
    """Check a function's keyword-only arguments and its `*args` at each call.

    The leading arguments, such as a tree or a game, are left to their readers, which know more.
    """
    parameters = signature(function).parameters.values()
    keywords = {p.name: p.annotation for p in parameters if p.kind is Parameter.KEYWORD_ONLY}
    starred = [(n, p) for n, p in enumerate(parameters) if p.kind is Parameter.VAR_POSITIONAL]

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        for start, parameter in starred:
            for value in args[start:]:
                check_type(f"each of the {parameter.name}", value, parameter.annotation)
        for name, value in kwargs.items():
            check_type(name, value, keywords.get(name, Any))
        return function(*args, **kwargs)

    return call


def check_type(name: str, value: object, annotation: object) -> None:
    if not _fits(value, annotation):
        raise InputError(f"{name} must be {_described(annotation)}, not {short_repr(value)}")


def _alternatives(annotation: object) -> tuple[Any, ...]:
    return get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)


def _fits(value: object, annotation: object) -> bool:
    return any(_fits_one(value, one) for one in _alternatives(annotation))


def _fits_one(value: Any, annotation: Any) -> bool:
    base = get_origin(annotation) or annotation
    if base in (Any, object):
        return True
    if isinstance(value, bool):  # Python counts True as a whole number
        return base is bool
    if not isinstance(value, _TYPES[base][1] if base in _TYPES else base):
        return False
    if base in (Sequence, Collection):
        [item] = get_args(annotation)
        return not isinstance(value, str | bytes | Mapping) and all(_fits(x, item) for x in value)
    return True


def _described(annotation: object) -> str:
    """Such as "a number or a list (each item a number)"."""
    words = dict.fromkeys(
        _described_one(one) for one in _alternatives(annotation) if one is not NoneType
    )
    if "a number" in words:
        words.pop("a whole number", None)
    return " or ".join(words)


def _described_one(annotation: Any) -> str:
    base = get_origin(annotation) or annotation
    word = _TYPES[base][0] if base in _TYPES else f"a {base.__name__}"
    if base in (Sequence, Collection):
        return f"{word} (each item {_described(*get_args(annotation))})"
    return word
