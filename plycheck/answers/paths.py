"""Paths for JSON answers, which on a deep tree can be far larger than the tree."""

from collections.abc import Sequence

from plycheck_spec import limits
from plycheck_spec.errors import LimitError
from plycheck_spec.shape import Shape


def check_path_entries(shape: Shape, nodes: Sequence[int]) -> None:
    if sum(map(shape.depths.__getitem__, nodes)) > limits.PATH_ENTRIES:
        raise LimitError(f"this answer is past the limit of {limits.PATH_ENTRIES:,} path entries")
