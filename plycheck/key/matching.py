"""Whether a printed or expected text says what was computed."""

import itertools
import re
from fractions import Fraction
from functools import partial
from typing import Any

from plycheck.answers.reals import Real
from plycheck.answers.tree.solution import SolvedNode
from plycheck.answers.uct.result import UctNode
from plycheck.key import prints
from plycheck.key.fields import Entry
from plycheck.key.walker import AnyOrder, is_list, is_rational
from plycheck.values.agreement import Precision
from plycheck.values.forms import Expression, Piecewise, Span, value_at
from plycheck.values.intervals import Condition
from plycheck.values.numbers import quote
from plycheck.values.rounding import round_half_up
from plycheck.values.typed import decimals
from plycheck_spec.errors import InputError


def matches(text: str, value: Any, rounded: bool) -> bool:
    """The value decides how the text is read. Text that cannot be read so is an InputError."""
    plain = prints.tidy(text)
    if isinstance(value, bool):
        return prints.read_truth(text) == value
    if is_rational(value) or isinstance(value, Real | float):
        return _number(plain, value, rounded)
    if is_list(value) or isinstance(value, frozenset):
        return _items(prints.read_list(plain), value, rounded)
    precision = Precision(decimals(plain) if rounded else {})
    match value:
        case Expression() | Piecewise():
            function = prints.read_function(plain, value.name)
            return _same_function(function, value) or (rounded and precision.same(function, value))
        case Condition(name):
            return precision.same(prints.read_condition(plain, name), value)
        case Span(low, high):
            return _items(prints.read_range(plain), [low, high], rounded)
        case Entry(u, n):
            return _items(plain.rsplit("/", 1), [u, n], rounded=False)
        case SolvedNode() | UctNode():
            return _names(plain, value)
    return _same_word(plain, str(value))


def _names(text: str, node: SolvedNode | UctNode) -> bool:
    """A text that names no node, such as "left" in a tree without names, is not simply wrong."""
    tree = node.solution.tree if isinstance(node, SolvedNode) else node.trial.after
    if re.fullmatch(r"[0-9]+(\.[0-9]+)*", text):
        return text == ".".join(str(position + 1) for position in node.path)
    names = {prints.tidy(name): at for at, name in {0: "root", **tree.names}.items()}
    found = [at for name, at in names.items() if name.casefold() == text.casefold()]
    if not found:
        raise InputError(f"no node is named {quote(text)}")
    return names.get(text, found[0]) == node.node


def _same_word(text: str, word: str) -> bool:
    """A word may open a sentence, but a figure's `A` and `a` are two things."""
    word = prints.tidy(word)
    return text == word or (len(word) > 1 and text.casefold() == word.casefold())


def _number(text: str, value: Any, rounded: bool) -> bool:
    if re.fullmatch(r"[-+]?inf(inity)?", text.lower()):
        return isinstance(value, float) and value == float(text)
    try:
        number, places = prints.read_number(text)
    except InputError:
        if name := prints.unknown_in(text):
            return _same_function(prints.read_function(text, name), value)
        raise
    if isinstance(value, float):
        return False
    if not rounded or places is None:
        return bool(value == number)
    rounding = partial(round_half_up, places=places)
    return (value.certain(rounding) if isinstance(value, Real) else rounding(value)) == number


def _items(texts: list[str], values: Any, rounded: bool) -> bool:
    if len(texts) != len(values):
        return False
    if not isinstance(values, frozenset | AnyOrder):
        return all([matches(t, v, rounded) for t, v in zip(texts, values, strict=True)])  # noqa: C419
    found = {next((v for v in values if matches(text, v, rounded)), None) for text in texts}
    return found == set(values)


def _same_function(one: Any, other: Any) -> bool:
    """Both are linear between their corners, so those and two points in each gap decide it."""
    if len({f.name for f in (one, other) if isinstance(f, Expression | Piecewise)}) > 1:
        return False
    pieces = [piece for f in (one, other) if isinstance(f, Piecewise) for piece in f.pieces]
    ends = {end for at, _ in pieces for end in (at.low, at.high) if end is not None}
    corners = sorted(ends or {Fraction(0)})
    gaps = itertools.pairwise([corners[0] - 1, *corners, corners[-1] + 1])
    points = [low + (high - low) * third / 3 for low, high in gaps for third in (1, 2, 3)]
    return all(_defined_at(one, y) == _defined_at(other, y) for y in points)


def _defined_at(function: Any, y: Fraction) -> Any:
    try:
        return value_at(function, y)
    except InputError:
        return None


def is_irrational(value: Any) -> bool:
    """Whether no decimal could state the value, or a part of it, exactly."""
    return any(map(is_irrational, value)) if is_list(value) else isinstance(value, Real)


def value_json(value: Any) -> Any:
    """A string, or an array for a list. An irrational number has 15 significant digits."""
    if isinstance(value, frozenset):
        value = sorted(value, key=lambda member: (isinstance(member, str), member))
    if is_list(value):
        return [value_json(item) for item in value]
    if isinstance(value, SolvedNode | UctNode):
        return value.address
    if value is None or isinstance(value, bool):
        return str(value).lower()
    plain = str | int | Fraction | float | Real | Expression | Piecewise | Span | Condition | Entry
    if not isinstance(value, plain):
        raise InputError("the question gives a whole search; ask for a field of it, such as .value")
    return str(value)
