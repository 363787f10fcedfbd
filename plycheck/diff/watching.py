"""Which leaves a Python function looks at, so that its pruning is checked without its help.

A function may copy leaves into classes of its own, and cut them off later. So two things are
noted: the leaves whose number it fetched, and those whose number it went on to compare. What it
searched lies between the two.
"""

from collections.abc import Callable
from typing import Any

from plycheck_spec.shape import Path

# Each is an ordered set, for the request in hand.
_fetched: dict[Path, None] = {}
_compared: dict[Path, None] = {}


class _Int(int):
    path: Path


class _Float(float):
    path: Path


def _marked(number: Any, path: Path) -> Any:
    if not isinstance(number, int | float):
        return number
    marked = _Int(number) if isinstance(number, int) else _Float(number)
    marked.path = path
    return marked


def _comparing(method: Callable[..., Any]) -> Callable[..., Any]:
    def compare(*numbers: Any) -> Any:
        _compared.update({one.path: None for one in numbers if hasattr(one, "path")})
        return method(*numbers)

    return compare


def _carrying(method: Callable[..., Any]) -> Callable[..., Any]:
    """Negamax changes a number's sign, and it is still that leaf's."""
    return lambda number, *others: _marked(method(number, *others), number.path)


for _kind, _base in (_Int, int), (_Float, float):
    for _name in "__lt__", "__le__", "__gt__", "__ge__":
        setattr(_kind, _name, _comparing(getattr(_base, _name)))
    for _name in "__neg__", "__mul__", "__rmul__":
        setattr(_kind, _name, _carrying(getattr(_base, _name)))


class _Leaf(dict[str, Any]):
    path: Path

    def __getitem__(self, key: str) -> Any:
        if key == "value":
            _fetched[self.path] = None
        return super().__getitem__(key)

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401


def _watched(node: dict[str, Any], path: Path) -> dict[str, Any]:
    if node["kind"] != "leaf":
        children = enumerate(node["children"])
        return {**node, "children": [_watched(child, (*path, place)) for place, child in children]}
    leaf = _Leaf(node, value=_marked(node["value"], path))
    leaf.path = path
    return leaf


def ask_function(function: Callable[[Any], Any], request: dict[str, Any]) -> Any:
    if request["task"] != "alphabeta":
        return function(request)
    _fetched.clear()
    _compared.clear()
    reply = function({**request, "tree": _watched(request["tree"], ())})
    if not isinstance(reply, dict):
        return reply
    return {**reply, "$fetched": list(_fetched), "$compared": list(_compared)}
