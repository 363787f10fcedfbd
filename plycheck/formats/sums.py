"""Leaves and weights that are linear in the unknowns, such as `7 - c`, `2x` and `x/2 + 1`."""

import re
from collections.abc import Callable
from fractions import Fraction

from plycheck.values.forms import Expression, terms_of, unknowns_of, weighted_sum
from plycheck.values.numbers import number_text, parse_number, quote, writable
from plycheck.values.regions import sum_text
from plycheck_spec.errors import InputError
from plycheck_spec.game import Number, Value

LONGEST = 20_000

_NUMBER = r"(?>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?%?|[¼-¾⅐-⅞])"
_NAME = r"(?![¼-¾⅐-⅞²³])[^\W\d][^\W²³]*+['′’]*+"
# A name may touch its number only if it is one letter: `2x` is a product, but `2nd` is a slip.
_FACTOR = re.compile(
    rf"\s*+(?P<sign>[-+*/×·]?)\s*+"
    rf"(?:(?P<number>{_NUMBER})(?P<touching>[^\W\d_²³](?:_?[0-9]++)?(?!\w)['′’]*+)?|(?P<name>{_NAME}))"
)
# A sum in brackets, as in `(1 - p)/2`. The notation has made them braces by now.
_GROUP = re.compile(r"[({]([^(){}]*+)[)}]")
_POWER = re.compile(r"[^\W\d]\w*\s*+(?:\^|\*\*|[²³])")
# `3 -x`, where a comma may be missing.
_LOOSE_SIGN = re.compile(r"[^\s*/]\s++[-+]\S")


def parse_sum(text: str, read_name: Callable[[str], Value]) -> Number | Expression | None:
    """None if the text is no sum with an unknown in it. `read_name` checks each name."""
    if len(text) > LONGEST or _LOOSE_SIGN.search(text) or re.match("0[xb][0-9]", text):
        return None
    if _POWER.search(text):
        raise _not_linear(text, "it has a power of an unknown")
    factors, position, terms = [], 0, list[tuple[Number, Value]]()
    if group := _GROUP.match(text):
        if (inside := parse_sum(group[1].strip(), read_name)) is None:
            return None
        terms, position = [(1, inside)], group.end()
    while position < len(text):
        factor = _FACTOR.match(text, position)
        if not factor or factor["sign"] not in ("+-*/×·" if position else "+-"):
            return None
        if position and not factor["sign"]:
            return None
        factors.append(factor)
        position = factor.end()
    names = [name for factor in factors if (name := factor["name"] or factor["touching"])]
    # A pattern's \w also takes signs such as the ½ of 2½, which are no names.
    if not (terms or names) or not all(name.rstrip("'′’").isidentifier() for name in names):
        return None
    total = weighted_sum(_products(text, terms, factors, read_name))
    for number in terms_of(total).values():
        writable(number)
    return total if isinstance(total, Expression) else parse_number(str(total))


def _products(
    text: str,
    terms: list[tuple[Number, Value]],
    factors: list[re.Match[str]],
    read_name: Callable[[str], Value],
) -> list[tuple[Number, Value]]:
    """Each term, as its factor and its unknown or 1. `terms` has any that opens the text."""
    for factor in factors:
        sign, name = factor["sign"], factor["name"] or factor["touching"]
        if sign in "+-":
            terms.append((-1 if sign == "-" else 1, 1))
        size, unknown = terms.pop()
        number = parse_number(factor["number"] or "1")
        if sign == "/" and factor["touching"]:
            cause = f"{quote(text)} could multiply or divide by {name}"
            raise InputError(f"{cause}; to multiply, write * before it")
        if sign == "/" and name:
            raise _not_linear(text, f"it divides by {name}")
        if name and unknowns_of(unknown):
            raise _not_linear(text, f"it multiplies {unknowns_of(unknown)[0]} by {name}")
        if sign == "/" and not number:
            raise InputError(f"{quote(text)} divides by zero")
        size = Fraction(size, number) if sign == "/" else size * number
        if name:
            size, unknown = size * unknown, read_name(name)
        terms.append((writable(size), unknown))
    return terms


def _not_linear(text: str, why: str) -> InputError:
    written = text.replace("{", "(").replace("}", ")")
    return InputError(f"{quote(written)} is not linear, as {why}")


def expression_text(value: Expression) -> str:
    """How a file writes it. A lone unknown has no factor, and so reads back as a plain name."""
    terms = terms_of(value).items()
    return sum_text(terms, lambda name, size: f"{number_text(size)}*{name}", number_text)
