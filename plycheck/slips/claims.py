"""What a student says of an exercise, as claims that any report bears out or does not."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from math import inf
from typing import Any, NamedTuple, TypeAlias

from plycheck.answers.tree.question import Address, Written
from plycheck.answers.tree.solution import Solution, SolvedNode
from plycheck.answers.tree.transforms import preference
from plycheck.slips.reports import SolveReport
from plycheck.values import typed
from plycheck.values.agreement import Precision
from plycheck.values.forms import Span
from plycheck.values.numbers import quote
from plycheck_spec.errors import InputError
from plycheck_spec.game import END, Value
from plycheck_spec.shape import Shape
from plycheck_spec.tree import Tree

# One node, as an address, or as a position from 0 like `Solution.move`.
Move: TypeAlias = Address | int
Nodes: TypeAlias = str | Sequence[Address]
# `NODE=WHAT` items, in one text or several, or as a mapping.
Items: TypeAlias = str | Sequence[str] | Mapping[str, Any]

TRUTHS = {"yes": True, "true": True, "no": False, "false": False}
SIDES = {"left": 0, "middle": 1, "right": -1}
# `C=<=4` gives C a bound, but `=<`, `=>` and `==` are comparisons.
_ITEM = re.compile(r"(?:^|[\s,;])([\w.']++)\s*+=(?![<>=](?!=))")


class Claim(NamedTuple):
    """`what` names the field, and `node` the node where there is one."""

    what: str
    said: str
    holds: Callable[[Any], bool]
    node: str | None = None


def items(given: Items | None) -> Iterator[tuple[str, str]]:
    """Each item starts at a `NODE=`, so what follows may hold commas and spaces."""
    if isinstance(given, Mapping):
        yield from ((str(node), _text(said)) for node, said in given.items())
        return
    for text in [given] if isinstance(given, str) else given or ():
        before, *rest = _ITEM.split(text.strip())
        if before or not rest:
            raise InputError(f"cannot read {quote(text)}; write NODE=..., as in 2.1=5")
        for node, said in zip(rest[::2], rest[1::2], strict=True):
            yield node, said.strip(" ,;\t\n")


def _text(said: object) -> str:
    return f"({'; '.join(map(str, said))})" if isinstance(said, tuple | list) else str(said)


def child_named(shape: Shape, move: Move) -> int:
    """The position of the root's child that a move leads to."""
    children = shape.children(0)
    side = SIDES.get(move.strip().lower()) if isinstance(move, str) else None
    try:
        node = _node(shape, (move,) if isinstance(move, int) else move)
    except InputError:
        if side is None or not children or (side == 1 and len(children) != 3):
            raise
        node = children[side]
    if node not in children:
        raise InputError(f"a move is a child of the root, and node {shape.address(node)} is not")
    return children.index(node)


def _node(shape: Shape, address: Address) -> int:
    """By name or position or, failing that, by the name of the move that leads there."""
    try:
        return shape.find(address)
    except InputError:
        actions = shape.actions if isinstance(shape, Tree) else {}
        found = [node for node, action in actions.items() if action == address]
        found = found if len(found) == 1 else [node for node in found if not shape.parents[node]]
        if len(found) != 1:
            raise
        return found[0]


def _listed(shape: Shape, nodes: Nodes) -> list[Address]:
    """A name may hold a space or a comma, so a text is split only if it is no node."""
    if not isinstance(nodes, str):
        each = (_listed(shape, node) if isinstance(node, str) else [node] for node in nodes)
        return [address for addresses in each for address in addresses]
    with suppress(InputError):
        _node(shape, nodes)
        return [nodes]
    return [word for word in re.split(r"[\s,;]+", nodes) if word.lower() not in ("", "none", "and")]


def answer_claims(solution: Solution, answer: Written | tuple[Written, ...]) -> Iterator[Claim]:
    """The answer to what was asked: yes or no, a condition, or else a value."""
    said = _text(answer).strip()
    if solution.can_prune is not None:
        if said.lower() not in TRUTHS:
            raise InputError(f"the answer to --can-prune is yes or no, not {quote(said)}")
        yield Claim("can_prune", said, lambda report: report.can_prune == TRUTHS[said.lower()])
    elif solution.condition is not None:
        yield from _condition_claims(solution, said, solution.condition.name)
    elif _ITEM.match(said):
        yield from value_claims(solution, said)
    else:
        # In `59/10 = 5.9`, as answers are printed, both sides must be right.
        sides = [said] if " if " in said else re.split(r"(?<![<>])[=≈](?![<>])", said.lstrip("=≈"))
        tests = [_value_test(solution, side) for side in sides]
        yield Claim("value", said, lambda report: all(test(report.value) for test in tests))


def _condition_claims(solution: Solution, said: str, name: str) -> Iterator[Claim]:
    """Values may stand beside the condition, as in `X=0.3, Y < 4`."""
    rest = []
    for piece in re.split(r",\s++(?![^()]*+\))", said):
        item = _ITEM.match(piece)
        if item and name.lower() not in (item[1].lower(), piece[item.end() :].strip().lower()):
            yield from value_claims(solution, piece)
        else:
            rest.append(piece)
    if rest:
        yield _condition_claim(", ".join(rest), name)


def _condition_claim(said: str, name: str) -> Claim:
    text = typed.tidy(said)
    condition = typed.read_condition(text, name)
    same = Precision(typed.decimals(typed.boundaries(text))).same
    return Claim("condition", said, lambda report: same(condition, report.condition))


def value_claims(solution: Solution, values: Items) -> Iterator[Claim]:
    for name, said in items(values):
        yield _value_claim(solution, name, said)


def _value_claim(solution: Solution, name: str, said: str) -> Claim:
    if name in solution.unknowns and name not in solution.tree.names.values():
        is_it = _part_test(said, "")
        return Claim("value", said, lambda report: is_it(report.solution.unknowns[name]), name)
    node, is_it = solution.tree.find(name), _value_test(solution, said)

    def holds(report: SolveReport) -> bool:
        return any(map(is_it, _right_values(report, node)))

    return Claim("value", said, holds, name)


def _right_values(report: SolveReport, node: int) -> Iterator[Value]:
    """A node's true value, what alpha-beta knows of it, and the bound that it passes up."""
    place = SolvedNode(report.solution, node)
    yield place.value
    yield report.full.search.value(node)
    steps: list[Any] = (
        report.solution.steps_by_node.get(node, []) if report.solution.pruning else []
    )
    if steps and steps[0][0] == "open":
        _, _, alpha, beta = steps[0]
        if place.returned <= alpha:
            yield Span(-inf, place.returned)
        if place.returned >= beta:
            yield Span(place.returned, inf)


def _value_test(solution: Solution, said: str) -> Callable[[Value], bool]:
    name, right = solution.search.name, solution.value
    if not isinstance(right, tuple):
        return _part_test(said, name)
    tests = [_part_test(part, name) for part in typed.parts(said)]
    if len(tests) != len(right):
        example = ", ".join(str(part + 1) for part in range(len(right)))
        raise InputError(f"a value in this tree has {len(right)} parts; write it like ({example})")
    return lambda found: (
        isinstance(found, tuple)
        and all(test(part) for test, part in zip(tests, found, strict=True))
    )


def _part_test(said: str, name: str) -> Callable[[Value], bool]:
    text = typed.tidy(said)
    value, precision = typed.read_value(text, name), Precision(typed.decimals(text))
    return lambda found: precision.same(value, found)


def move_claim(solution: Solution, move: Move) -> Claim:
    """Any move that is as good as the one found will do."""
    if not preference(solution.tree.turns[0]):
        raise InputError("nobody chooses at the root, so there is no move to mark")
    if solution.move is None:
        raise InputError("the move depends on the unknown or on a range; ask --chooses instead")
    said = child_named(solution.tree, move)

    def holds(report: SolveReport) -> bool:
        return said == report.move or {said, report.move} <= set(report.best_moves or ())

    return Claim("move", _child(solution.tree, said), holds)


def best_claim(solution: Solution, best: Nodes) -> Claim:
    if SolveReport(solution).best_moves is None:
        raise InputError("this tree does not settle which moves are best, so none can be marked")
    tree = solution.tree
    said = sorted({child_named(tree, move) for move in _listed(tree, best)})
    text = ", ".join(_child(tree, move) for move in said) or "none"
    return Claim("best_moves", text, lambda report: report.best_moves == said)


def _child(shape: Shape, position: int) -> str:
    return shape.address(shape.children(0)[position])


def pruned_claim(solution: Solution, pruned: Nodes) -> Claim:
    """A skipped subtree may be named by its top, or by the leaves under it."""
    tree = solution.tree
    if solution.pruning is None:
        raise InputError("pruned nodes need a cut rule: add --prune equal or --prune strict")
    if solution.pruned_nodes is None:
        raise InputError("what is pruned depends on the unknown; ask --prunes instead")

    def leaves(tops: Sequence[int]) -> set[int]:
        return {n for top in tops for n in range(top, tree.ends[top]) if tree.turns[n] is END}

    nodes = sorted({_node(tree, address) for address in _listed(tree, pruned)})
    said = leaves(nodes)

    def holds(report: SolveReport) -> bool:
        found = report.solution.pruned_nodes
        return found is not None and leaves(found) == said

    return Claim("pruned", ", ".join(map(tree.address, nodes)) or "none", holds)
