"""The weights of chance nodes: they sum to 1, which settles those that are unknown."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import gcd

from plycheck.formats.refusals import NodeError
from plycheck.values.numbers import decimal_text, number_text, to_number
from plycheck_spec.errors import LimitError
from plycheck_spec.game import Number, Value
from plycheck_spec.limits import bounded
from plycheck_spec.tree import Tree, Unknown


def settle_weights(tree: Tree) -> None:
    """Check `tree.arcs`, and put a number in place of each Unknown that a reader left there."""
    # Readers share equal tuples, so most trees have only a few to look at.
    distinct = {id(weights): node for node, weights in reversed(tree.arcs.items())}
    nodes = sorted(distinct.values())
    unsettled = {node for node in nodes if Unknown in map(type, tree.arcs[node])}
    if unsettled:
        _solve(tree, sorted(unsettled))
        _substitute(tree)
    for node in nodes:
        _check(node, tree.arcs[node], tree.solved if node in unsettled else {})


def _total(node: int, weights: Iterable[Number]) -> Fraction:
    top, bottom = 0, 1
    try:
        for weight in weights:
            over, under = weight.as_integer_ratio()
            if bottom % under:
                scale = under // gcd(bottom, under)
                top, bottom = top * scale, bounded(bottom * scale)
            top += over * (bottom // under)
    except LimitError as error:
        raise NodeError(node, error) from None
    return Fraction(top, bottom)


def _solve(tree: Tree, nodes: list[int]) -> None:
    """Settle each node that has one unknown weight, which may leave other nodes with only one."""
    written: dict[int, Sequence[Value]] = {node: tree.arcs[node] for node in nodes}
    left = {node: {w.name for w in written[node] if isinstance(w, Unknown)} for node in nodes}
    users = defaultdict(list)
    for node, names in left.items():
        for name in names:
            users[name].append(node)
    ready = [node for node in nodes if len(left[node]) == 1]
    for node in ready:
        if not left[node]:
            continue
        (name,) = left[node]
        others = [_number(tree, w) for w in written[node] if w != Unknown(name)]
        share = (1 - _total(node, others)) / (len(written[node]) - len(others))
        if not 0 <= share <= 1:
            cause = f"the weights sum to 1 only if {name} = {_shown(share)}"
            raise NodeError(node, f"{cause}, which is not between 0 and 1")
        tree.solved[name] = to_number(share)
        for user in users[name]:
            left[user].remove(name)
            if len(left[user]) == 1:
                ready.append(user)
    for node, names in left.items():
        if names:
            both = " and ".join(sorted(names)[:2])
            cause = f"a sum of 1 settles one unknown weight, but not both {both}"
            raise NodeError(node, f"{cause}; if they name moves, write {min(names)}=...")


def _number(tree: Tree, weight: Number | Unknown) -> Number:
    return tree.solved[weight.name] if isinstance(weight, Unknown) else weight


def _substitute(tree: Tree) -> None:
    written: Sequence[Value]
    for node, written in tree.arcs.items():
        if Unknown in map(type, written):
            for child, weight in zip(tree.children(node), written, strict=True):
                if isinstance(weight, Unknown):
                    tree.arc_names[child] = weight.name
            tree.arcs[node] = tuple(_number(tree, weight) for weight in written)


def _check(node: int, weights: Sequence[Number], solved: dict[str, Number]) -> None:
    for weight in weights:
        if weight.numerator < 0:
            raise NodeError(node, f"the weight {number_text(weight)} is negative")
    total = _total(node, weights)
    if total != 1:
        raise NodeError(node, f"the weights sum to {_shown(total)}, not 1{_hint(weights, solved)}")


def _hint(weights: Sequence[Number], solved: dict[str, Number]) -> str:
    if solved:
        weights = list(dict.fromkeys(weights))[:100]
        settled = [
            f"{name} = {_shown(value)}" for name, value in solved.items() if value in weights
        ]
        return f", given that another node makes {' and '.join(settled[:3])}"
    if sum(weights) == 100:
        return "; if they are percentages, write % after each"
    meant = {weight: _unrounded(weight) for weight in weights[:100]}
    if sum(meant.get(weight, 0) for weight in weights) == 1:
        fixes = [f"{new} for {number_text(old)}" for old, new in meant.items() if new != old]
        return f"; write {' and '.join(fixes)}"
    return ""


def _unrounded(weight: Number) -> Number:
    """The simple fraction that a decimal such as 0.33 may have been cut or rounded from."""
    places = len((decimal_text(weight) or "").partition(".")[2])
    simple = Fraction(weight).limit_denominator(12 if places < 3 else 36)
    near = abs(simple - weight) < Fraction(1, 10 ** min(places, 15))
    return simple if places > 1 and near and decimal_text(simple) is None else weight


def _shown(number: Number) -> str:
    fraction, decimal = Fraction(number), decimal_text(number)
    if max(abs(fraction.numerator), fraction.denominator) > 10**40:
        return "a number of more than 40 digits"
    return f"{fraction} = {decimal}" if decimal and fraction.denominator > 1 else str(fraction)
