"""Whether a printed or expected text says what was computed."""

import re
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any

from plycheck.answers.reals import Real
from plycheck.answers.tree.solution import SolvedNode
from plycheck.answers.uct.result import UctNode
from plycheck.key import prints
from plycheck.key.fields import NodeRecord, answer_of
from plycheck.key.samples import Samples
from plycheck.key.walker import AnyOrder, Descent, is_list, is_rational
from plycheck.values import typed
from plycheck.values.comparison import Comparison
from plycheck.values.forms import Expression, Piecewise, Span, unknowns_of
from plycheck.values.intervals import Condition, name_of, names_in
from plycheck.values.numbers import quote
from plycheck.values.rounding import round_half_up
from plycheck_spec.errors import InputError


def matches(text: str, value: Any, rounded: bool) -> bool:
    """The value decides how the text is read. Text that cannot be read so is an InputError."""
    plain = prints.tidy(text)
    if isinstance(value, bool):
        return prints.read_truth(text) == value
    if is_rational(value) or isinstance(value, Real | float):
        return _number(plain, value, rounded)
    if is_list(value) or isinstance(value, frozenset):
        return _items(items_of(plain, value), value, rounded)
    if unknowns := several_unknowns(value):
        read = typed.read_condition if isinstance(value, Condition) else typed.read_value
        said = read(plain, unknowns)
        return said.fit(value) is typed.Fit.EXACT
    match value:
        case Samples():
            return value.fit(text)
        case Expression() | Piecewise():
            function = prints.read_function(plain, value.name)
            rounded = rounded and (" if " not in plain or _in_step(function, value))
            return _same(function, value, plain, rounded)
        case Condition(name, intervals):
            condition = prints.read_condition(plain, name)
            as_many = len(condition.intervals) == len(intervals)
            return as_many and _same(condition, value, plain, rounded)
        case Span(low, high):
            return _items(prints.read_range(plain), [low, high], rounded)
        case NodeRecord(u, n):
            return _items(plain.rsplit("/", 1), [u, n], rounded=False)
        case SolvedNode() | UctNode():
            return _names(plain, value)
    return _same_word(plain, str(value))


def items_of(text: str, values: Any) -> list[str]:
    """The items of a printed list, without the root that may open a way down."""
    items = prints.read_list(text)
    if isinstance(values, Descent) and values and items:
        with suppress(InputError):
            if _names(items[0], answer_of(values[0]).root):
                return items[1:]
    return items


def several_unknowns(value: Any) -> str | None:
    """Their joint name, if a value has more than one unknown. Its print cannot be a rounding."""
    names = names_in(value.name) if isinstance(value, Condition) else unknowns_of(value)
    return name_of(names) if len(set(names)) > 1 else None


def _names(text: str, node: SolvedNode | UctNode) -> bool:
    """A text that names no node, such as "left" in a tree without names, is not simply wrong."""
    tree = node.solution.tree if isinstance(node, SolvedNode) else node.result.after
    if re.fullmatch(r"[0-9]+(\.[0-9]+)*", text):
        if isinstance(node, SolvedNode):
            _refuse_leaf_value(text, node)
        return text == ".".join(str(position + 1) for position in node.path)
    names = {"root": 0} | {prints.tidy(name): at for at, name in tree.names.items()}
    found = [at for name, at in names.items() if name.casefold() == text.casefold()]
    if not found:
        raise InputError(f"no node is named {quote(text)}")
    return names.get(text, found[0]) == node.node


def _refuse_leaf_value(text: str, node: SolvedNode) -> None:
    """Sources often call a leaf by its value. That is no wrong print, unless it is a position."""
    if node.children or text.count(".") > 1 or node.written != prints.read_number(text).number:
        return
    try:
        node.solution.at(text)
    except InputError:
        raise InputError(f"{quote(text)} is a leaf's value, not its name or position") from None


def _same_word(text: str, word: str) -> bool:
    """A word may open a sentence, but a figure's `A` and `a` are two things."""
    word = prints.tidy(word)
    if word in prints.DIRECTIONS:
        return prints.DIRECTION_OF.get(text.casefold()) == word
    return text == word or (len(word) > 1 and text.casefold() == word.casefold())


def _number(text: str, value: Any, rounded: bool) -> bool:
    if re.fullmatch(r"[-+]?inf(inity)?", text.lower()):
        return isinstance(value, float) and value == float(text)
    try:
        number, places = prints.read_number(text)
    except InputError:
        if name := prints.unknown_in(text):
            return _same(prints.read_function(text, name), value, text, rounded=False)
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


def _same(printed: Any, value: Any, text: str, rounded: bool) -> bool:
    decimals = prints.decimals(text) if rounded else {}
    return bool(Comparison(decimals, rounds_short=True, strict=True).fit(printed, value))


def _in_step(printed: Any, value: Expression | Piecewise) -> bool:
    """Cases may be rounded only if they are the value's own, rising, and none is constant."""
    if not isinstance(printed, Piecewise) or not isinstance(value, Piecewise):
        return False
    mine, theirs = ([one for one in f.pieces if not one[0].is_point] for f in (printed, value))
    joints = [(below.high, above.low) for (below, _), (above, _) in pairwise(mine)]
    rising = all(high is not None and low is not None and high <= low for high, low in joints)
    return rising and len(mine) == len(theirs) and all(isinstance(f, Expression) for _, f in mine)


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
    numbers = int | Fraction | float | Real | Expression | Piecewise | Span
    if not isinstance(value, numbers | str | Condition | NodeRecord | Samples):
        raise InputError("the question gives a whole search; ask for a field of it, such as .value")
    return str(value)
