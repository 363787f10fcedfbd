"""The symbols, brackets and commas of typed text. A comma may be a decimal mark or a separator."""

import re
from collections.abc import Iterator

from plycheck.values.numbers import plain_fractions, plain_typography, quote
from plycheck_spec.errors import InputError

_SYMBOLS = {
    **dict.fromkeys("≤⩽≦", "<="),
    **dict.fromkeys("≥⩾≧", ">="),
    **dict.fromkeys("×·⋅", "*"),
    **{"≠": "!=", "÷": "/", "∞": "inf", "∈": " in ", "~": "≈"},
}
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_DEPTH_CHANGE = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)


def tidy(text: str) -> str:
    """The same text in the keyboard's symbols, with single spaces."""
    text = plain_fractions(plain_typography(text).translate(_FULL_WIDTH))
    for fancy, plain in _SYMBOLS.items():
        text = text.replace(fancy, plain)
    return " ".join(re.sub("=([<>])(?!=)", r"\1=", text).split())


def depths(text: str) -> Iterator[int]:
    """How many brackets are open after each character. `[0, 3)` opens one and closes it."""
    depth = 0
    for character in text:
        depth += _DEPTH_CHANGE.get(character, 0)
        yield depth


def split(text: str, separator: str) -> list[str]:
    """Split where the pattern `separator` stands outside brackets."""
    before = [0, *depths(text)]
    found, start = [], 0
    for match in re.finditer(separator, text):
        if not before[match.start()]:
            found.append(text[start : match.start()].strip())
            start = match.end()
    return [*found, text[start:].strip()]


def enclosed(text: str) -> str | None:
    """What the bracket at the start of the text encloses; None if there is none, or no end."""
    if not text.startswith(("(", "[", "{")):
        return None
    return next((text[1:end] for end, depth in enumerate(depths(text)) if not depth), None)


def unbracketed(text: str) -> str:
    """The text without one pair of brackets around all of it."""
    inside = enclosed(text)
    return inside.strip() if inside is not None and len(inside) + 2 == len(text) else text


def items(text: str, count: int) -> list[str] | None:
    """The `count` items of a list, or None. The count tells which commas are decimal marks."""
    readings = (split(text, separator) for separator in (";", ",", ", ", " "))
    return next((found for found in readings if len(found) == count), None)


def arguments(text: str) -> list[str]:
    """The items of a list of unknown length. Beside `;`, a comma is the decimal mark."""
    if len(found := split(text, ";")) > 1:
        return found
    found, spaced = split(text, ","), split(text, ", ")
    unclear = [item for item in spaced if len(split(item, "(?<=[0-9]),(?=[0-9])")) > 1]
    if unclear and len(spaced) > 1:
        one, several = unclear[0].replace(",", "."), unclear[0].replace(",", ", ")
        raise InputError(
            f"{quote(unclear[0])} could be {quote(one)} or {quote(several)}; write one of those"
        )
    return found
