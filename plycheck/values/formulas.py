"""Typed arithmetic and comparisons, such as `(47 + 3Y)/10`, `max(2, Y)` and `1 <= Y < 4`.

A formula is run with a `Linear` for the unknown, as a search is, so any way of writing it gives
the same pieces and intervals.
"""

import ast
import operator
import re
from collections.abc import Callable, Iterator
from enum import Enum, auto
from fractions import Fraction
from itertools import pairwise, permutations
from math import inf
from typing import Any, NamedTuple

from plycheck.values.intervals import names_in
from plycheck.values.linear import Linear, Sample, unknown
from plycheck.values.numbers import decimal_places, decimal_point, parse_number, quote
from plycheck.values.punctuation import arguments, enclosed
from plycheck_spec.errors import InputError
from plycheck_spec.game import Value
from plycheck_spec.limits import bounded

# Python's parser reads a formula once each token is replaced by one that it knows.
_UNKNOWN = "unknown"
_PYTHON = {"always": "True", "never": "False", "=": "==", ";": ",", "[": "(", "]": ")"}
_PYTHON |= dict.fromkeys(("inf", "infty", "infinity", "oo"), "inf")
_PYTHON |= {token: token for token in ("and", "or", "max", "min", "<=", ">=", "==", "!=")}
_PYTHON |= {token: token for token in "+-*/()<>"}

_MIXED = r"(?<!/)(?<!/ )(?P<whole>[0-9]+) (?P<part>[0-9]+ ?/ ?[0-9]+)(?![0-9.,/%])"
_DECIMAL = r"(?:[0-9]*[.,][0-9]+|[0-9]+\.?)(?:(?P<e>[eE])[-+]?[0-9]+)?(?: ?%)?"
_TOKEN = re.compile(rf"(?P<number>{_MIXED}|{_DECIMAL})|[^\W\d]\w*|[<>!=]=|\S")
_MIXED_OR_PRODUCT = re.compile(r"(?<![\w.,/])([0-9]+) ?\( ?([0-9]+ ?/ ?[0-9]+) ?\)")
_CALL = re.compile(r"(?i)m(?:ax|in) ?(?=[(\[])")

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    # `Linear.__eq__` compares terms, and not values at the sample point.
    ast.Eq: lambda a, b: a <= b and a >= b,
    ast.NotEq: lambda a, b: a < b or a > b,
}


class Unreadable(Exception):
    """The text is no formula of the kind that is wanted. The caller says what is wanted."""


class Role(Enum):
    """Where a number stands: `CONSTANT + SLOPE*Y if Y < BOUNDARY`."""

    CONSTANT = auto()
    SLOPE = auto()
    BOUNDARY = auto()


# The typed decimals that may be roundings, and how many places each has.
Decimals = dict[tuple[Role, Fraction], int]


class _Literal(NamedTuple):
    value: Fraction
    places: int | None


class Formula:
    """One tidy formula. `thousands` is whether `1,250` could mean more than a thousand."""

    def __init__(self, text: str, name: str, thousands: bool) -> None:
        # By the word that stands for it in Python's source, each unknown.
        self._unknowns = {f"{_UNKNOWN}{n}": one for n, one in enumerate(names_in(name))}
        self._literals: dict[str, _Literal] = {}
        if match := _MIXED_OR_PRODUCT.search(text):
            whole, part = match.groups()
            raise InputError(
                f"{quote(match[0])} could be {whole} + {part} or {whole} * {part}; "
                "write one of those"
            )
        source = [""]
        for token in _TOKEN.finditer(_with_semicolons(text)):
            word = self._python_token(token, thousands)
            after_operand = source[-1] in (")", *self._unknowns) or source[-1] in self._literals
            if after_operand and word in (*self._unknowns, "(", "max", "min"):
                source.append("*")
            source.append(word)
        self.has_unknown = not self._unknowns.keys().isdisjoint(source)
        try:
            self._tree = ast.parse(" ".join(source[1:]), mode="eval").body
        except (SyntaxError, MemoryError):
            raise Unreadable from None

    def _python_token(self, token: re.Match[str], thousands: bool) -> str:
        if token["number"]:
            if token["e"] and "e" in map(str.lower, self._unknowns.values()):
                raise InputError(f"{quote(token[0])} could be a power of ten; put * before the e")
            name = f"n{len(self._literals)}"
            self._literals[name] = _literal(token, thousands)
            return name
        word = token[0].lower()
        meant = [key for key, name in self._unknowns.items() if name == token[0]]
        if not meant and word not in _PYTHON:
            meant = [key for key, name in self._unknowns.items() if name.lower() == word]
        if len(meant) == 1:
            return meant[0]
        if word not in _PYTHON:
            raise Unreadable
        return _PYTHON[word]

    def number(self, point: Sample) -> Value:
        return self._number(self._tree, point)

    def holds(self, point: Sample) -> bool:
        return self._holds(self._tree, point)

    def _number(self, node: ast.expr, point: Sample) -> Value:
        match node:
            case ast.Name("inf"):
                return inf
            case ast.Name(name) if name in self._unknowns:
                return unknown(self._unknowns[name], point)
            case ast.Name(name) if name in self._literals:
                return self._literals[name].value
            case ast.UnaryOp(sign, operand):
                size = self._number(operand, point)
                return -size if isinstance(sign, ast.USub) else size
            case ast.BinOp(left, sign, right):
                return _linear(sign, self._number(left, point), self._number(right, point))
            case ast.Call(ast.Name("max" | "min" as word), [_, *_] as terms, []):
                return (max if word == "max" else min)(self._number(one, point) for one in terms)
        raise Unreadable

    def _holds(self, node: ast.expr, point: Sample) -> bool:
        match node:
            case ast.Constant(bool(truth)):
                return truth
            case ast.Compare(first, signs, rest):
                sides = pairwise([self._number(side, point) for side in (first, *rest)])
                tests = zip(signs, sides, strict=True)
                return all(_OPERATORS[type(sign)](*pair) for sign, pair in tests)
            case ast.BoolOp(joint, terms):
                truths = [self._holds(term, point) for term in terms]
                return any(truths) if isinstance(joint, ast.Or) else all(truths)
        raise Unreadable

    def decimals(self) -> Decimals:
        """Only a decimal that stands as it is typed: in `0.3Y < 1.2`, neither is a rounding."""
        found: Decimals = {}
        for role, sign, node in _roles(self._tree):
            if isinstance(node, ast.Name) and node.id in self._literals:
                value, places = self._literals[node.id]
                if places is not None:
                    found[role, sign * value] = max(places, found.get((role, sign * value), 0))
        return found


def _with_semicolons(text: str) -> str:
    """Put `;` between the arguments of max and min, so that any comma left is a decimal mark."""
    for call in reversed(list(_CALL.finditer(text))):
        if inside := enclosed(text[call.end() :]):
            start = call.end() + 1
            text = text[:start] + ";".join(arguments(inside)) + text[start + len(inside) :]
    return text


def _literal(token: re.Match[str], thousands: bool) -> _Literal:
    if token["whole"]:
        part = parse_number(token["part"])
        if part >= 1:
            raise Unreadable
        return _Literal(Fraction(parse_number(token["whole"]) + part), None)
    text = decimal_point(token[0], thousands)
    return _Literal(Fraction(parse_number(text)), decimal_places(text))


def _linear(sign: ast.operator, left: Value, right: Value) -> Value:
    """Only arithmetic that keeps a value finite, and linear in the unknown."""
    if isinstance(left, float) or isinstance(right, float):
        raise Unreadable
    if isinstance(sign, ast.Div) and (isinstance(right, Linear) or not right):
        raise Unreadable
    if isinstance(sign, ast.Mult) and isinstance(left, Linear) and isinstance(right, Linear):
        raise Unreadable
    result = _OPERATORS[type(sign)](left, right)
    return result if isinstance(result, Linear) else bounded(result)


def _roles(node: ast.expr) -> Iterator[tuple[Role, int, ast.expr]]:
    """Each part that is a whole constant, slope or boundary, with its sign."""
    match node:
        case ast.BoolOp(values=parts) | ast.Call(args=parts):
            for part in parts:
                yield from _roles(part)
        case ast.Compare(first, _, rest):
            for pair in pairwise(map(_signed, [first, *rest])):
                for (sign, side), opposite in permutations(pair):
                    if sign > 0 and _is_unknown(side):
                        yield Role.BOUNDARY, *opposite
        case _:
            terms = list(_terms(node, 1))
            variable = [term for term in terms if any(map(_is_unknown, ast.walk(term[1])))]
            constant = [term for term in terms if term not in variable]
            if len(constant) == 1:
                yield Role.CONSTANT, *constant[0]
            named = [ast.dump(n) for _, term in variable for n in ast.walk(term) if _is_unknown(n)]
            if len(named) == len(set(named)):
                for term in variable:
                    yield from _slope(*term)


def _slope(sign: int, term: ast.expr) -> Iterator[tuple[Role, int, ast.expr]]:
    """What multiplies the unknown, if the term is just that product."""
    if isinstance(term, ast.BinOp) and isinstance(term.op, ast.Mult):
        for (one, factor), (other, rest) in permutations(map(_signed, (term.left, term.right))):
            if _is_unknown(rest):
                yield Role.SLOPE, sign * one * other, factor


def _terms(node: ast.expr, sign: int) -> Iterator[tuple[int, ast.expr]]:
    """The terms of a sum, each with its sign."""
    own, node = _signed(node)
    sign *= own
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        yield from _terms(node.left, sign)
        yield from _terms(node.right, sign if isinstance(node.op, ast.Add) else -sign)
    else:
        yield sign, node


def _signed(node: ast.expr) -> tuple[int, ast.expr]:
    sign = 1
    while isinstance(node, ast.UnaryOp):
        sign, node = -sign if isinstance(node.op, ast.USub) else sign, node.operand
    return sign, node


def _is_unknown(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and node.id.startswith(_UNKNOWN)
