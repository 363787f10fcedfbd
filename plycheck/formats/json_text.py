"""JSON text to and from nested objects, within the limits, and the place of a node in that text."""

import json
import re
from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, TypeVar

from plycheck.formats.files import located
from plycheck.formats.refusals import NodeError, too_deep, too_deep_for_json, too_many_nodes
from plycheck.values.numbers import number_text, quote, too_long
from plycheck_spec import limits
from plycheck_spec.errors import InputError
from plycheck_spec.game import Number
from plycheck_spec.shape import Shape

S = TypeVar("S", bound=Shape)

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}]|[^\s\[\]{},:"]++')
_INDENTED_NODES = 100


def parse(text: str, source: str | None, build: Callable[[Any, int], S]) -> S:
    """Decode the text, and build a tree from it within JSON's depth limit."""
    # Decoding takes many times the text's size, so count first. A node has few fields.
    objects = text.count("{")
    if objects > limits.NODES or text.count(",") >= limits.NODES * (10 if objects else 1):
        raise too_many_nodes()
    if text.count("[") > limits.NODES * (3 if objects else 1):
        raise too_many_nodes()
    try:
        # A decimal stays text until it is read exactly.
        root = json.loads(text, parse_float=str, object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        raise located(f"this is not valid JSON: {error.msg}", text, error.pos, source) from None
    except RecursionError:
        raise too_deep_for_json() from None
    except ValueError:  # only int() raises it
        raise too_long() from None
    try:
        return build(root, limits.JSON_DEPTH)
    except NodeError as error:
        raise located(error.cause, text, _offset(text, error.node), source) from None


class _Repeated(str):
    """An extra key that marks an object with a repeated field. `check_fields` refuses it."""


def _object(pairs: list[tuple[str, Any]]) -> object:
    fields = dict(pairs)
    if len(pairs) == 2 and (value := plain_leaf(fields)) is not None:
        return value  # a bare value means the same as its leaf, and takes far less memory
    if len(fields) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        fields[_Repeated(f"{key} ")] = key
    return fields


def plain_leaf(node: dict[Any, Any]) -> object:
    """The value of a leaf that has nothing but one scalar, or else None."""
    plain = len(node) == 2 and node.get("kind") == "leaf"
    return node["value"] if plain and type(node.get("value")) in (int, str, float) else None


def _offset(text: str, node: int) -> int:
    """Where a node starts: it is the root, or an item of `children` or of a nested list."""
    holds_nodes, previous = [True], ""
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token in "]}":
            holds_nodes.pop()
            continue
        if holds_nodes[-1]:
            if not node:
                return match.start()
            node -= 1
        if token in "[{":
            holds_nodes.append(token == "[" and (holds_nodes[-1] or previous == '"children"'))
        previous = token
    return 0


def convert(root: object, build: Callable[[Any, int], S]) -> S:
    """Build a tree from Python values, which have no line and column."""
    try:
        return build(root, limits.DEPTH)
    except NodeError as error:
        raise type(error.cause)(f"node {error.node + 1} in reading order: {error}") from None


def walk(root: object, read: Callable[[int, Any], Sequence[Any]], deepest: int) -> "array[int]":
    """Call `read` on each node in preorder; it returns the node's children. Gives `ends`."""
    ends = array("i")
    above: list[tuple[int, Iterator[Any]]] = []
    siblings, count = iter([root]), 0
    while True:
        for item in siblings:
            try:
                children = read(count, item)
            except InputError as error:
                raise NodeError(count, error) from None
            count += 1
            ends.append(count)
            if children:
                above.append((count - 1, siblings))
                if len(above) > deepest:
                    raise too_deep() if deepest == limits.DEPTH else too_deep_for_json()
                if count + len(children) > limits.NODES:
                    raise too_many_nodes()
                siblings = iter(children)
                break
        else:
            if count > limits.NODES:
                raise too_many_nodes()
            if not above:
                return ends
            parent, siblings = above.pop()
            ends[parent] = count


def check_fields(node: dict[Any, Any], allowed: Collection[str]) -> None:
    for key in node:
        if isinstance(key, _Repeated):
            raise InputError(f"the field {quote(node[key])} stands twice")
        if key not in allowed:
            known = ", ".join(allowed)
            raise InputError(f"{quote(str(key))} is not a field here; the fields are {known}")


def field(node: dict[Any, Any], key: str, kind: type, what: str) -> Any:
    """A field of the given type, or None if it is absent or null."""
    value = node.get(key)
    if value is not None and not isinstance(value, kind):
        raise InputError(f'"{key}" must be {what}')
    return value


def number_to_json(number: Number) -> int | str:
    """A JSON number only if every reader of JSON takes it exactly."""
    top, bottom = number.as_integer_ratio()
    return top if bottom == 1 and abs(top) < 2**53 else number_text(number)


def link(shape: Shape, nodes: list[dict[str, Any]]) -> dict[str, Any]:
    """Nest the nodes' objects, and give the root's."""
    for node, name in shape.names.items():
        nodes[node] = {"name": name, **nodes[node]}
    for node, end in enumerate(shape.ends):
        if end > node + 1:
            nodes[node]["children"] = [nodes[child] for child in shape.children(node)]
    return nodes[0]


def dump(shape: S, to_objects: Callable[[S], dict[str, Any]]) -> str:
    above: list[int] = []
    for node, end in enumerate(shape.ends):
        if end > node + 1:
            while above and above[-1] <= node:
                above.pop()
            above.append(end)
            if len(above) > limits.JSON_DEPTH:
                raise too_deep_for_json()
    indent = 2 if len(shape) <= _INDENTED_NODES else None
    try:
        return json.dumps(to_objects(shape), indent=indent, ensure_ascii=False)
    except RecursionError:
        raise too_deep_for_json() from None
