"""Values and conditions, as a student types them.

An expression is run on a probe of the unknown, as a search is, so any way of writing it gives
the same pieces and intervals.
"""

import ast
import operator
import re
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from math import inf
from typing import Any

from plycheck.values.forms import piecewise, settled, span
from plycheck.values.intervals import Condition
from plycheck.values.linear import Linear, SamplePoint, sweep
from plycheck.values.numbers import parse_number, plain_typography, quote
from plycheck_spec.errors import InputError
from plycheck_spec.game import Value

LONGEST = 500
SYMBOLS = {"≤": "<=", "≥": ">=", "⩽": "<=", "⩾": ">=", "=<": "<=", "=>": ">=", "≠": "!="}
SYMBOLS |= {"×": "*", "·": "*", "∞": "inf", "[": "(", "]": ")"}
WORDS = {"always": "True", "never": "False", "infinity": "inf"}
WORDS |= {word: word for word in ("and", "or", "max", "min", "inf")}
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    # A probe's own `==` compares forms, and not values.
    ast.Eq: lambda a, b: a <= b and a >= b,
    ast.NotEq: lambda a, b: a < b or a > b,
}
_TOKEN = re.compile(r"(?P<number>[0-9]*\.[0-9]+|[0-9]+)|(?P<word>[^\W\d]\w*)|[<>!=]=|\S")
_DECIMAL = re.compile(r"[0-9]*\.([0-9]+)( ?%)?")

Formula = Callable[[SamplePoint], Any]


class Unreadable(Exception):
    """The text is no expression of the kind that is wanted."""


def tidy(text: str) -> str:
    """The keyboard's symbols, and a decimal point for a decimal comma."""
    text = plain_typography(text).strip()
    for fancy, plain in SYMBOLS.items():
        text = text.replace(fancy, plain)
    if re.search(r"(?i)m(ax|in)", text):
        return text
    if match := re.search(r"(?<![0-9.])([1-9][0-9]{0,2}),([0-9]{3})(?![0-9])", text):
        whole, rest = match.groups()
        raise InputError(f"{match[0]} could be {whole}.{rest} or {whole}{rest}; write one of those")
    return re.sub(r"(?<=[0-9]),(?=[0-9])", ".", text)


def decimals(text: str) -> dict[Fraction, int]:
    """Each decimal in a tidy text, and the places to which it may have been rounded."""
    if re.search(r"[0-9][eE][-+]?[0-9]", text):
        return {}
    places: dict[Fraction, int] = {}
    for found in _DECIMAL.finditer(text.replace("..", " ")):
        number = Fraction(parse_number(found[0]))
        places[number] = max(places.get(number, 0), len(found[1]) + 2 * bool(found[2]))
    return places


def boundaries(condition: str) -> str:
    """The sides that are bare numbers. In `0.3Y < 0.09` the 0.3 is no rounded boundary."""
    sides = re.split(r"(?i)[<>!=]+| or | and ", condition)
    return " ".join(side for side in sides if re.fullmatch(r"[-+0-9. ]+", side))


def parts(text: str) -> list[str]:
    """The components of a tuple. Beside `;`, a comma is the decimal mark."""
    text = text.strip()
    for bare in (text[1:-1], text) if text[:1] + text[-1:] in ("()", "[]") else (text,):
        for mark in ";,":
            if len(found := _split(bare, mark)) > 1:
                return found
    return [text]


def _split(text: str, mark: str) -> list[str]:
    found, depth, start = [], 0, 0
    for index, character in enumerate(text):
        depth += (character in "([") - (character in ")]")
        if depth < 0:
            return [text]
        if character == mark and not depth:
            found.append(text[start:index])
            start = index + 1
    return [*found, text[start:]]


def read_value(text: str, name: str) -> Value:
    """A number, an expression in the unknown, a range or a bound, or several with `if`."""
    try:
        return Fraction(parse_number(text))
    except InputError:
        if len(text) > LONGEST:
            raise
    # In a tuple, a value with several cases stands in brackets.
    bare = text[1:-1] if text[:1] == "(" and len(_split(text[1:-1], ";")) > 1 else text
    try:
        cases = [_case(piece, name) for piece in bare.split(";")]

        def run(site: SamplePoint) -> Value:
            ends = next((ends for ends, holds in cases if _truth(holds(site))), None)
            return ends and span(*(settled(_number(end(site)), name) for end in ends))

        if pieces := [(where, value) for where, value in sweep(run) if value is not None]:
            return piecewise(name, pieces)
    except (Unreadable, TypeError, ZeroDivisionError):
        pass
    example = f"3, 59/10, 5.9 or 2 + 0.3{name}" if name else "3, 59/10 or 5.9"
    raise InputError(f"cannot read {quote(text)} as a value; write it like {example}")


def read_condition(text: str, name: str) -> Condition:
    try:
        holds = _formula(text, name)
        return Condition.union(name, (at for at, true in sweep(holds) if _truth(true)))
    except (Unreadable, TypeError, ZeroDivisionError):
        example = f"{name} < 4, 2 <= {name} < 5, " if name else ""
        raise InputError(
            f"cannot read {quote(text)} as a condition; write it like {example}always or never"
        ) from None


def _case(text: str, name: str) -> tuple[list[Formula], Formula]:
    """The two ends of a value, and where it holds."""
    form, _, where = text.strip().partition(" if ")
    form = re.sub(r"^<=(.*)", r"-inf..\1", re.sub(r"^>=(.*)", r"\1..inf", form))
    low, dots, high = ("-inf..inf" if form == "?" else form).partition("..")
    ends = [_formula(end, name) for end in (low, high if dots else low)]
    return ends, _formula(where or "always", name)


def _truth(found: object) -> bool:
    if not isinstance(found, bool):
        raise Unreadable
    return found


def _number(found: Value) -> Value:
    if isinstance(found, bool) or (isinstance(found, float) and abs(found) != inf):
        raise Unreadable
    return found


def _formula(text: str, name: str) -> Formula:
    """Python's parser reads the text, once its numbers and its unknown are given plain names."""
    if len(text) > LONGEST:
        raise Unreadable
    numbers: dict[str, Value] = {"inf": inf}
    source = [""]
    for token in _TOKEN.finditer(text):
        word = "==" if token[0] == "=" else token[0]
        if token["number"]:
            word = f"n{len(numbers)}"
            numbers[word] = Fraction(parse_number(token[0]))
        elif token["word"]:
            word = "y" if word.lower() == name.lower() else WORDS.get(word.lower(), "?")
        if word in ("y", "(") and (source[-1] == ")" or source[-1] in numbers):
            source.append("*")
        source.append(word)
    try:
        tree = ast.parse(" ".join(source).strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise Unreadable from None
    return lambda site: _evaluate(tree, numbers | {"y": Linear(slope=1, site=site)})


def _evaluate(node: ast.expr, names: dict[str, Value]) -> Any:
    def number(part: ast.expr) -> Value:
        return _number(_evaluate(part, names))

    match node:
        case ast.Name(word) if word in names:
            return names[word]
        case ast.Constant(bool(truth)):
            return truth
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
            return -number(operand) if isinstance(sign, ast.USub) else number(operand)
        case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
            return _arithmetic(sign, number(left), number(right))
        case ast.Compare(first, signs, rest) if all(type(sign) in OPERATORS for sign in signs):
            pairs = zip(signs, pairwise(map(number, [first, *rest])), strict=True)
            return all(OPERATORS[type(sign)](*pair) for sign, pair in pairs)
        case ast.BoolOp(joint, terms):
            truths = [_truth(_evaluate(term, names)) for term in terms]
            return any(truths) if isinstance(joint, ast.Or) else all(truths)
        case ast.Call(ast.Name("max" | "min" as word), [_, *_] as terms, []):
            return (max if word == "max" else min)(map(number, terms))
    raise Unreadable


def _arithmetic(sign: ast.operator, left: Value, right: Value) -> Value:
    """Only what keeps a value finite, and linear in the unknown."""
    squared = isinstance(sign, ast.Mult) and isinstance(left, Linear) and isinstance(right, Linear)
    if squared or isinstance(left, float) or isinstance(right, float):
        raise Unreadable
    return OPERATORS[type(sign)](left, right)
