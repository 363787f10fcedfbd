"""The fields that a question may read, and what each one rests on."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from operator import attrgetter
from typing import Any, NamedTuple

from plycheck.answers.search.counting import Counted
from plycheck.answers.search.result import Searched
from plycheck.answers.tree.solution import Solution, SolvedNode
from plycheck.answers.uct.result import Record, UctNode, UctResult
from plycheck.answers.uct.scoring import Score
from plycheck.key.walker import AnyOrder
from plycheck.values.forms import Expression, Piecewise, Span
from plycheck.values.intervals import EVERYWHERE, Condition
from plycheck_spec.errors import InputError
from plycheck_spec.game import CHANCE, END
from plycheck_spec.records import Tally
from plycheck_spec.rules import Ucb1

# A field is worked out by the implementations, counted by the game's rules, or read off the tree.
SEARCHED, COUNTED, READ = "cross-checked", "counted", "read"


@dataclass(frozen=True)
class NodeRecord:
    """A node's wins, visits and score.

    It is not a tuple, as `Record` is, so that a question cannot mistake it for a list.
    """

    u: Fraction
    n: int
    ucb: Score | None

    @staticmethod
    def of(record: Record | None) -> "NodeRecord | None":
        return record and NodeRecord(*record)

    @property
    def rate(self) -> Score:
        """The score without its second term, so that the implementations work it out too."""
        return Score(Tally(self.u, self.n or 1, 1), Ucb1(0))

    @property
    def exploration(self) -> Score | None:
        return self.ucb and self.ucb.exploration

    def __str__(self) -> str:
        return f"{self.u}/{self.n}"


class Field(NamedTuple):
    """How to read one field, and what its value rests on."""

    get: Callable[..., Any]
    basis: str | None
    # For a method, the types of its one argument.
    takes: tuple[type, ...] = ()


def _plain(basis: str | None, names: str) -> dict[str, Field]:
    return {name: Field(attrgetter(name), basis) for name in names.split()}


def _nodes(solution: Solution, nodes: Any) -> list[SolvedNode] | None:
    return None if nodes is None else [SolvedNode(solution, node) for node in nodes]


def _any_order(nodes: list[SolvedNode] | None) -> AnyOrder | None:
    return None if nodes is None else AnyOrder(nodes)


def _children_at(parent: Any, positions: Any) -> list[Any] | None:
    return None if positions is None else [parent.children[position] for position in positions]


def _child_at(parent: Any, position: int | None) -> Any:
    return None if position is None else parent.children[position]


def _terms(node: SolvedNode) -> list[Any] | None:
    """Each child's value times its weight."""
    if node.weights is None:
        return None
    return [_scaled(c.value, w) for c, w in zip(node.children, node.weights, strict=True)]


def _scaled(value: Any, weight: Fraction) -> Any:
    if isinstance(value, Expression):
        return Expression(value.constant * weight, value.slope * weight, value.name)
    if not isinstance(value, Fraction):
        raise InputError("terms are given only where each child is a number, or linear")
    return value * weight


def _written(node: SolvedNode) -> Any:
    """A leaf's value as written. None if that is an unknown or a range."""
    parts = node.written if isinstance(node.written, tuple) else (node.written,)
    return node.written if all(isinstance(part, int | Fraction) for part in parts) else None


def _parent(node: UctNode) -> UctNode | None:
    return UctNode(node.result, node.result.after.parents[node.node]) if node.node else None


_NODE = {
    "children": Field(attrgetter("children"), READ),
    "name": Field(attrgetter("address"), READ),
    "depth": Field(lambda node: len(node.path), READ),
}
_AT_NUMBER = {"at": Field(lambda value, y: value.at(y), None, (int, Fraction))}

FIELDS: dict[type, dict[str, Field]] = {
    Solution: {
        **_plain(READ, "root leaves"),
        **_plain(SEARCHED, "leaves_read condition can_prune"),
        "at": Field(Solution.at, READ, (str,)),
        "nodes": Field(lambda s: _nodes(s, range(len(s.tree))), READ),
        "visited": Field(lambda s: _nodes(s, s.visited_nodes), SEARCHED),
        "pruned": Field(lambda s: _any_order(_nodes(s, s.pruned_nodes)), SEARCHED),
    },
    SolvedNode: {
        **_NODE,
        **_plain(SEARCHED, "value returned running reached move best_moves"),
        "written": Field(_written, READ),
        "weights": Field(attrgetter("weights"), READ),
        "terms": Field(_terms, SEARCHED),
        "choice": Field(lambda node: _child_at(node, node.move), SEARCHED),
        "best": Field(lambda node: _any_order(_children_at(node, node.best_moves)), SEARCHED),
    },
    UctResult: {
        **_plain(READ, "root nodes fits"),
        "at": Field(UctResult.at, READ, (str,)),
        "selected": Field(lambda result: UctNode(result, result.descent[-1]), SEARCHED),
        "descent": Field(lambda result: [UctNode(result, n) for n in result.descent[1:]], SEARCHED),
        "play": Field(attrgetter("play"), SEARCHED),
        "choice": Field(lambda result: _child_at(result, result.play), SEARCHED),
        "flat": Field(lambda result: _children_at(result, result.flat), SEARCHED),
    },
    UctNode: {
        **_NODE,
        **_plain(SEARCHED, "change reason"),
        "parent": Field(_parent, READ),
        "before": Field(lambda node: NodeRecord.of(node.before), READ),
        "after": Field(lambda node: NodeRecord.of(node.after), SEARCHED),
    },
    NodeRecord: _plain(None, "u n rate exploration ucb"),
    Searched: _plain(SEARCHED, "value move best_moves nodes solved"),
    Counted: _plain(
        COUNTED,
        "nodes games positions depth max_wins draws min_wins nodes_by_depth positions_by_depth",
    ),
    Expression: {**_plain(None, "constant slope"), **_AT_NUMBER},
    Piecewise: _AT_NUMBER,
    Span: _plain(None, "low high"),
    Fraction: {"low": Field(lambda x: x, None), "high": Field(lambda x: x, None)},
    Condition: {
        "always": Field(lambda condition: condition.intervals == (EVERYWHERE,), None),
        "never": Field(lambda condition: not condition.intervals, None),
        "holds": Field(Condition.holds, None, (int, Fraction)),
    },
}
FIELD_NAMES = {name for fields in FIELDS.values() for name in fields}

NOUNS = {
    Solution: "a solved tree",
    SolvedNode: "a node",
    UctResult: "a tree of records",
    UctNode: "a node of records",
    NodeRecord: "a record",
    Searched: "a search",
    Counted: "a count",
    Expression: "a value that depends on the unknown",
    Piecewise: "a value that depends on the unknown",
    Span: "a range of values",
    Condition: "a condition",
}


def basis_of(owner: Any, name: str) -> str | None:
    """What this field of this object rests on.

    There are two exceptions to the table: a noisy node's weights are searched, and a leaf's value
    is only read.
    """
    if name == "weights" and owner.turn is not CHANCE:
        return SEARCHED
    if name == "value" and isinstance(owner, SolvedNode) and owner.turn is END:
        return READ
    return FIELDS[type(owner)][name].basis


def why_absent(owner: Any, name: str) -> str | None:
    """Why a field that gave None has no answer, so that it cannot confirm a printed "none"."""
    if FIELDS[type(owner)][name].basis != SEARCHED:
        return None
    if isinstance(owner, Solution | SolvedNode):
        return "it needs an option, does not apply, or depends on an unknown or a range"
    if isinstance(owner, UctNode) and not owner.result.iterations:
        return "no result is backed up"
    return None


def searchers(owner: Any) -> tuple[str, ...]:
    """The implementations that computed this result, or the result that this node is in."""
    result = owner.solution if isinstance(owner, SolvedNode) else getattr(owner, "result", owner)
    return tuple(result.checked_by)
