"""Random choices that are the same on every version of Python."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


class StableRandom:
    """Seeded choices. They use only `Random.random`, the one method that Python keeps stable."""

    def __init__(self, seed: int) -> None:
        self.random = Random(seed).random

    def pick(self, items: Sequence[T]) -> T:
        return items[int(self.random() * len(items))]

    def distinct(self, items: Sequence[T], count: int) -> list[T]:
        left = list(items)
        return [left.pop(self.pick(range(len(left)))) for _ in range(count)]
