"""The branching of a drawn tree, and the ways to name a node in it."""

import re
from collections.abc import MutableSequence, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

from plycheck_spec.errors import InputError

Path: TypeAlias = tuple[int, ...]


@dataclass(kw_only=True)
class Shape:
    """Nodes are numbered in preorder, so the subtree of `node` is `range(node, ends[node])`.

    Flat arrays keep a million leaves small, and let no depth overflow Python's stack.
    """

    ends: MutableSequence[int]
    names: dict[int, str] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.ends)

    def children(self, node: int, /) -> list[int]:
        ends, found = self.ends, []
        child, end = node + 1, ends[node]
        while child < end:
            found.append(child)
            child = ends[child]
        return found

    @cached_property
    def _links(self) -> tuple[list[int], list[int], list[int]]:
        parents, positions, depths = [-1] * len(self), [0] * len(self), [0] * len(self)
        for node, end in enumerate(self.ends):
            if end > node + 1:
                depth = depths[node] + 1
                for position, child in enumerate(self.children(node)):
                    parents[child], positions[child], depths[child] = node, position, depth
        return parents, positions, depths

    @property
    def parents(self) -> list[int]:
        """Each node's parent; the root has -1."""
        return self._links[0]

    @property
    def positions(self) -> list[int]:
        """Each node's place among its siblings, from 0."""
        return self._links[1]

    @property
    def depths(self) -> list[int]:
        return self._links[2]

    def lineage(self, node: int) -> list[int]:
        """The nodes from the root down to this one."""
        parents, nodes = self.parents, [node]
        while node:
            node = parents[node]
            nodes.append(node)
        return nodes[::-1]

    def path(self, node: int) -> Path:
        positions = self.positions
        return tuple([positions[step] for step in self.lineage(node)[1:]])

    def address(self, node: int) -> str:
        """What people call a node: its name, or its positions from 1, such as `2.1`."""
        if node in self.names:
            return self.names[node]
        return ".".join(str(position + 1) for position in self.path(node)) if node else "root"

    def find(self, address: str | Sequence[int]) -> int:
        """The node with this name, these positions from 1 (`"2.1"`), or this path from 0."""
        if isinstance(address, int | float):
            raise InputError(f'write the node {address} in quotes, as "2.1", or as a path, (1, 0)')
        if not isinstance(address, str):
            return self._follow(address)
        address = address.strip()
        for node, name in self.names.items():
            if name == address:
                return node
        if address.lower() == "root":
            return 0
        if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9})*", address):
            raise InputError(f"no node is named {address!r}; give a name, or positions such as 2.1")
        return self._follow([int(part) - 1 for part in address.split(".")])

    def _follow(self, path: Sequence[int]) -> int:
        node = 0
        for position in path:
            children = self.children(node)
            if not 0 <= position < len(children):
                wanted = ".".join(str(step + 1) for step in path)
                held = f"children 1 to {len(children)}" if children else "no children"
                raise InputError(f"there is no node {wanted}: node {self.address(node)} has {held}")
            node = children[position]
        return node
