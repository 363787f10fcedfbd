"""Two checks on a print that does not match: is it plainly wrong, and is only its last digit?"""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any

from plycheck.answers.reals import Real
from plycheck.answers.tree.solution import SolvedNode
from plycheck.answers.uct.result import UctNode
from plycheck.key import prints, prose
from plycheck.key.fields import NodeRecord, answer_of
from plycheck.key.matching import items_of, matches, several_unknowns
from plycheck.key.samples import Samples
from plycheck.key.walker import AnyOrder, is_list, is_rational
from plycheck.values.forms import Expression, Piecewise, Span
from plycheck.values.intervals import Condition
from plycheck.values.rounding import round_half_up
from plycheck_spec.errors import InputError

SIDES = ("left", "middle", "right")
_NUMBER = re.compile(r"([0-9]+(?:\.[0-9]+)?)")


def is_plainly_wrong(text: str, value: Any, rounded: bool, words: Collection[str] = ()) -> bool:
    """Whether as much of a print as can be read says something other than the value.

    `words` are other texts that the question could have given.
    """
    return (
        _is_wrong(text, value, rounded, words)
        or agrees_in_part(text, value, rounded, words) is False
    )


def agrees_in_part(text: str, value: Any, rounded: bool, words: Collection[str]) -> bool | None:
    """Whether the longest parts of a phrase that can be read give the value. None if none can."""
    if is_list(value) or isinstance(value, frozenset):
        return None  # each item is a phrase of its own
    asserted, denied = prose.asserted_and_denied(prose.in_signs(prints.tidy(text)))
    if not isinstance(value, Condition | Piecewise):
        denied += " ".join(["", *re.findall(r"(?<!-)[<>](?!=) ?(\S+)", asserted)])  # "< 3" is not 3
    if any(is_match(part, value, rounded) for parts in _parts(denied, value) for part in parts):
        return False
    for parts in _parts(asserted, value):
        if any(is_match(part, value, rounded) for part in parts):
            return True
        if any(_is_wrong(part, value, rounded, words) for part in parts):
            return False
    return None


def _parts(phrase: str, value: Any) -> Iterator[list[str]]:
    """The parts that could stand for such a value, from the longest to the shortest."""
    if not phrase:
        return
    if isinstance(value, Expression | Piecewise | Samples):
        # A piece of a formula says nothing, so only its label goes.
        yield [re.sub(r"^\w+ ?= ?", "", phrase)]
        return
    if isinstance(value, Condition):
        phrase = re.sub(rf"(?i)\b{re.escape(value.name)}\b", lambda _: value.name, phrase)
    yield [phrase]
    for parts in prose.parts(phrase):
        if isinstance(value, SolvedNode | UctNode):
            yield parts
        else:
            # A number word may be a piece of a longer one, and a numeral is no truth or word.
            in_words = isinstance(value, bool | str)
            yield [part for part in parts if bool(re.search(r"[0-9]|\binf", part)) != in_words]


def _is_wrong(text: str, value: Any, rounded: bool, words: Collection[str]) -> bool:
    try:
        return _wrong(prints.tidy(text), value, rounded, {word.casefold() for word in words})
    except InputError:
        return False


def _wrong(text: str, value: Any, rounded: bool, words: set[str]) -> bool:
    if is_list(value) or isinstance(value, frozenset):
        return _wrong_items(items_of(text, value), value, rounded, words)
    if several_unknowns(value):
        return not matches(text, value, rounded)
    match value:
        case bool() | Condition() | Samples():
            return not matches(text, value, rounded)
        case SolvedNode() | UctNode():
            return _wrong_node(text, value)
        case NodeRecord(u, n):
            return "/" in text and _wrong_items(text.rsplit("/", 1), [u, n], False, words)
        case Span(low, high):
            if len(ends := prints.read_range(text)) > 1:
                return _wrong_items(ends, [low, high], rounded, words)
            return all(_wrong(text, end, rounded, words) for end in (low, high))
        case Expression() | Piecewise():
            return _wrong_formula(text, value, rounded)
        case str():
            return _wrong_word(text, value, words)
    return _is_number(text) and not matches(text, value, rounded)


def _is_number(text: str) -> bool:
    with suppress(InputError):
        return bool(re.fullmatch(r"[-+]?inf(inity)?", text.lower()) or prints.read_number(text))
    return False


def _wrong_items(texts: list[str], values: Any, rounded: bool, words: set[str]) -> bool:
    wrong = partial(is_plainly_wrong, rounded=rounded, words=words)
    if not texts or not values:
        readable = all(_is_number(text) or text.casefold() in words for text in texts)
        return len(texts) != len(values) and readable
    if len(texts) == len(values) and not isinstance(values, frozenset | AnyOrder):
        return any(map(wrong, texts, values))
    strays = [text for text in texts if not any(is_match(text, v, rounded) for v in values)]
    if not strays:
        # Each item is right, and yet one may be missing or there twice.
        return not is_match(", ".join(texts), values, rounded)
    missed = [v for v in values if not any(is_match(text, v, rounded) for text in texts)]
    return any(all(wrong(text, value) for value in missed or values) for text in strays)


def is_match(text: str, value: Any, rounded: bool) -> bool:
    """As `matches`, but a text that cannot be read is simply no match."""
    try:
        return matches(text, value, rounded)
    except InputError:
        return False


def _wrong_node(text: str, node: SolvedNode | UctNode) -> bool:
    """In a tree that has no such name, "left" is still the first child."""
    shape = answer_of(node).shape
    with suppress(InputError):
        if not matches(text, node, rounded=False):
            return not re.search(r"(^|\.)0", text)  # positions from 0 are another numbering
        return False
    if text.lower() not in SIDES or len(node.path) != 1:
        return False
    last = len(shape.children(0)) - 1
    sides = {"left": node.path[0] == 0, "middle": 0 < node.path[0] < last}
    return not sides.get(text.lower(), node.path[0] == last)


def _wrong_formula(text: str, value: Expression | Piecewise, rounded: bool) -> bool:
    with suppress(InputError):
        return not matches(text, value, rounded)
    if not isinstance(value, Expression) or (rounded and "." in text):
        return False
    return not Samples((value.name,), tuple((x, value.at(x)) for x in (1, 4, 9))).fit(text)


def _wrong_word(text: str, word: str, words: set[str]) -> bool:
    said = text.casefold()
    alike = (
        said in words
        or (word in prints.DIRECTIONS and said in prints.DIRECTION_OF)
        or {said, word.casefold()} <= {*SIDES}
        or len(text) == len(word) == 1
        or all(re.fullmatch(r"[-0-9./?]+", one) for one in (text, word))
    )
    return alike and not matches(text, word, rounded=False)


def is_last_digit_slip(text: str, expected: str, value: Any) -> bool:
    """Whether a wrong print is right but for the last digit of a number in it."""
    if isinstance(value, bool):
        return False
    if is_rational(value) or isinstance(value, Real):
        return _slight(text, value)
    if isinstance(value, NodeRecord):
        wins, _, visits = prints.tidy(text).rpartition("/")
        return bool(wins) and _slight(wins, value.u) and _slight(visits, value.n)
    if is_list(value) and len(texts := prints.read_list(text)) == len(value):
        pairs = zip(texts, prints.read_list(expected), value, strict=True)
        return all(is_match(t, v, True) or is_last_digit_slip(t, e, v) for t, e, v in pairs)
    if not isinstance(value, Expression | Piecewise | Condition | Span):
        return False
    printed, right = (_NUMBER.split(prints.tidy(one).replace(" ", "")) for one in (text, expected))
    numbers = zip(printed[1::2], right[1::2], strict=False)
    return printed[::2] == right[::2] and all(_slight(a, Fraction(b)) for a, b in numbers)


def _slight(text: str, value: Any) -> bool:
    """The digits before the last are right, or the last is off by one, which may carry."""
    number, places = prints.read_number(text)
    if places is None:
        return False
    rounding = partial(round_half_up, places=places)
    right = value.certain(rounding) if isinstance(value, Real) else rounding(value)
    said, due = (int(one * Fraction(10) ** places) for one in (number, right))
    return abs(said - due) <= 1 or (said * due > 0 and abs(said) // 10 == abs(due) // 10 > 0)
