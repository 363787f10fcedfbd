"""Trees as Gambit `.efg` files that OpenSpiel loads too."""

from collections import Counter
from itertools import count

from plycheck.formats.efg import KEEP_TUPLES
from plycheck.formats.numbers import number_text, writable
from plycheck.formats.words import Memo, kind_text, quoted
from plycheck_spec.errors import InputError
from plycheck_spec.game import CHANCE, END, MIN, Belief, Noisy, Player, Value
from plycheck_spec.tree import Range, Tree


def write_efg(tree: Tree) -> str:
    _check_sayable(tree)
    lines = [_header(tree)]
    numbers, outcomes = Memo(number_text), count(1)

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
        actions = _actions(tree, node)
        if turn is CHANCE:
            player, start = 0, f"c {label}"
            arcs = zip(actions, tree.weights(node), strict=True)
            actions = [f"{action} {writable(weight)}" for action, weight in arcs]
        else:
            player = turn.index + 1 if isinstance(turn, Player) else 1 + (turn is MIN)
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


def _actions(tree: Tree, node: int) -> list[str]:
    children = enumerate(tree.children(node), 1)
    return [quoted(tree.actions[c]) if c in tree.actions else f'"{place}"' for place, c in children]


def _check_sayable(tree: Tree) -> None:
    if tree.free:
        raise _cannot_say(f"the unknown {tree.free}")
    for node, (turn, value) in enumerate(zip(tree.turns, tree.values, strict=True)):
        if turn is END:
            if type(value) is Range:
                raise _cannot_say(f"the range at node {tree.address(node)}")
        elif isinstance(turn, Belief | Noisy):
            raise _cannot_say(f"a {kind_text(turn)} node")
        elif value is not None:
            raise _cannot_say(f"the evaluation at node {tree.address(node)}")


def _cannot_say(what: str) -> InputError:
    return InputError(f"an .efg file cannot hold {what}; save the tree as notation or JSON")
