"""What can be asked of a tree, and which askings go together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import inf
from typing import TypeAlias

from plycheck.crosscheck import Only
from plycheck.values.numbers import parse_pair, to_number
from plycheck_spec.errors import InputError
from plycheck_spec.game import Number, Value
from plycheck_spec.rules import Pruning
from plycheck_spec.tree import Tree, Unknown

# A name, positions from 1 such as "2.1", or a path from 0 such as (1, 0).
Address: TypeAlias = str | Sequence[int]
Written: TypeAlias = str | Number | float

CHOICES = {
    "prune": ("equal", "strict"),
    "fail": ("soft", "hard"),
    "update": ("first", "last"),
    "order": ("reverse", "best"),
}
ASKINGS = ("chooses", "may_choose", "prunes", "can_prune")
INFINITIES = {"inf": inf, "infinity": inf, "∞": inf}


@dataclass(frozen=True, kw_only=True)
class Question:
    """The options of `plycheck solve`, under the same names."""

    prune: str | None = None
    fail: str | None = None
    update: str | None = None
    bounds: str | Sequence[Written] | None = None
    chooses: Address | None = None
    may_choose: Address | None = None
    prunes: Address | None = None
    can_prune: Sequence[Address] = ()
    order: str | None = None
    depth: int | None = None
    deepen: bool = False
    map: Callable[[Fraction], Number] | None = None
    given: Written | None = None
    only: Only = None

    def __post_init__(self) -> None:
        for option, choices in CHOICES.items():
            if getattr(self, option) not in (None, *choices):
                raise InputError(
                    f"{option} is {' or '.join(choices)}, not {getattr(self, option)!r}"
                )
        if sum(getattr(self, name) is not None for name in ASKINGS[:-1]) + bool(self.can_prune) > 1:
            raise InputError(
                "ask one of --chooses, --may-choose, --prunes and --can-prune at a time"
            )
        for option in "fail", "update", "bounds", "prunes":
            if getattr(self, option) is not None and not self.prune:
                raise InputError(
                    f"--{option} needs a cut rule: add --prune equal or --prune strict"
                )
        if self.depth is not None and (type(self.depth) is not int or self.depth < 0):
            raise InputError(f"the depth is a whole number of plies, not {self.depth!r}")

    def pruning(self, tree: Tree) -> Pruning | None:
        if not self.prune:
            return None
        bounds = parse_pair(self.bounds) if isinstance(self.bounds, str) else self.bounds
        if bounds is not None and len(bounds) != 2:
            raise InputError("the bounds are two numbers, LOW,HIGH")
        low, high = (_bound(end, tree) for end in bounds) if bounds else (-inf, inf)
        numeric = not isinstance(low, Unknown) and not isinstance(high, Unknown)
        if low == inf or high == -inf or (numeric and low > high):
            raise InputError("the bounds are LOW,HIGH, with the lower one first")
        return Pruning(self.prune == "strict", self.fail == "hard", low, high)

    def given_value(self, tree: Tree) -> Number:
        """The number in `4` or `Y=4`."""
        assert self.given is not None
        name, _, number = (
            self.given.rpartition("=") if isinstance(self.given, str) else ("", "", self.given)
        )
        if tree.free is None or name.strip() not in ("", tree.free):
            raise InputError(f"the tree has no free unknown {name.strip()}".rstrip())
        return to_number(number)


def _bound(end: Written, tree: Tree) -> Value:
    if not isinstance(end, str):
        return end if end in (inf, -inf) else to_number(end)
    end = end.strip().replace("−", "-")
    if (word := end.lstrip("+-").lower()) in INFINITIES:
        return -INFINITIES[word] if end.startswith("-") else INFINITIES[word]
    if end in tree.solved:
        return tree.solved[end]
    return Unknown(end) if end.isidentifier() and word != "nan" else to_number(end)
