"""Trees as Gambit `.efg` files that OpenSpiel loads too."""

from collections import Counter
from itertools import count

from plycheck.formats.efg import KEEP_TUPLES
from plycheck.formats.words import Memo, quoted
from plycheck.kinds import kind_of
from plycheck.values.numbers import decimal_text, number_text, quote
from plycheck_spec import limits
from plycheck_spec.errors import InputError
from plycheck_spec.game import CHANCE, END, Number, Turn, Value
from plycheck_spec.tree import Range, Tree


def write_efg(tree: Tree) -> str:
    _check_writable(tree)
    lines = [_header(tree)]
    numbers, players, outcomes = Memo(_number), Memo(_player), count(1)

    def describe(value: Value) -> str:
        payoffs = value if isinstance(value, tuple) else (value, -value)
        return f'{next(outcomes)} "" {{ {" ".join([numbers[payoff] for payoff in payoffs])} }}'

    described = Memo(describe)
    infosets = Counter[int]()
    for node, turn in enumerate(tree.turns):
        label = quoted(tree.names[node]) if node in tree.names else '""'
        if turn is END:
            lines.append(f"t {label} {described[tree.values[node]]}")
            continue
        player, actions = players[turn], _actions(tree, node)
        if turn is CHANCE:
            start = f"c {label}"
            arcs = zip(actions, tree.weights(node), strict=True)
            actions = [f"{action} {numbers[weight]}" for action, weight in arcs]
        else:
            start = f"p {label} {player}"
        infosets[player] += 1
        lines.append(f'{start} {infosets[player]} "" {{ {" ".join(actions)} }} 0')
    return "\n".join(lines)


def _header(tree: Tree) -> str:
    leaf = tree.values[-1]
    if not isinstance(leaf, tuple):
        return 'EFG 2 R "Game tree" { "MAX" "MIN" }\n""\n'
    players = " ".join(f'"p{number}"' for number in range(1, len(leaf) + 1))
    return f'EFG 2 R "Game tree" {{ {players} }}\n{quoted(KEEP_TUPLES)}\n'


def _player(turn: Turn) -> int:
    kind = kind_of(turn)
    if kind.efg_player is None:
        raise _cannot_hold(kind.phrase(turn))
    return kind.efg_player(turn)


def _actions(tree: Tree, node: int) -> list[str]:
    children = enumerate(tree.children(node), 1)
    actions = [quoted(tree.actions[c]) if c in tree.actions else f'"{n}"' for n, c in children]
    # OpenSpiel would merge them.
    if len(set(actions)) < len(actions):
        raise _cannot_hold(f"two actions of one name, as node {tree.address(node)} has")
    return actions


def _number(number: Number) -> str:
    """OpenSpiel reads any decimal, but a fraction only if its parts fit in 32 bits."""
    text = number_text(number)
    if "/" not in text or max(abs(number.numerator), number.denominator) < 2**31:
        return text
    decimal = decimal_text(number)
    if decimal is None or len(decimal) > limits.WRITTEN_DIGITS:
        raise _cannot_hold(f"{quote(text)}, a fraction too long for OpenSpiel")
    return decimal


def _check_writable(tree: Tree) -> None:
    if tree.free:
        raise _cannot_hold(f"the unknown {tree.free}")
    for label in (*tree.names.values(), *tree.actions.values()):
        if '"' in label:
            raise _cannot_hold(f"{quote(label)}, as OpenSpiel reads no quotation mark in a name")
    for node, (turn, value) in enumerate(zip(tree.turns, tree.values, strict=True)):
        if turn is END:
            if type(value) is Range:
                raise _cannot_hold(f"the range at node {tree.address(node)}")
        elif value is not None:
            raise _cannot_hold(f"the evaluation at node {tree.address(node)}")


def _cannot_hold(what: str) -> InputError:
    return InputError(f"an .efg file cannot hold {what}; save the tree as notation or JSON")
