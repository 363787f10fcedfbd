"""Small trees as nested calls. A node's state is its number in preorder."""

from typing import NamedTuple

from plycheck_spec.game import CHANCE, END, MAX, MEDIAN, MIN
from plycheck_spec.tree import Tree


class Inner(NamedTuple):
    turn: object
    children: tuple
    weights: tuple = ()
    value: object = None


def node(turn, *children):
    return Inner(turn, children)


def high(*children, value=None):
    return Inner(MAX, children, value=value)


def low(*children, value=None):
    return Inner(MIN, children, value=value)


def median(*children):
    return Inner(MEDIAN, children)


def chance(*children, weights=()):
    return Inner(CHANCE, children, weights)


def tree(root):
    built = Tree(ends=[], turns=[], values=[])

    def add(item):
        inner = item if isinstance(item, Inner) else Inner(END, (), value=item)
        number = len(built)
        built.ends.append(0)
        built.turns.append(inner.turn)
        built.values.append(inner.value)
        built.arcs[number] = inner.weights
        for child in inner.children:
            add(child)
        built.ends[number] = len(built)

    add(root)
    return built


def steps(search, root, *args):
    emitted = []
    search(tree(root), *args, emit=emitted.append)
    return emitted


def leaves(emitted):
    return [step[2] for step in emitted if step[0] == "leaf"]
