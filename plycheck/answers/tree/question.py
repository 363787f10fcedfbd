"""What can be asked of a game tree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import inf

from plycheck.crosscheck import Only
from plycheck.options import SOLVE, Address, Ends, Written, check_question
from plycheck.values.numbers import parse_pair, to_number
from plycheck_spec.errors import InputError
from plycheck_spec.game import Number, Value
from plycheck_spec.rules import Pruning
from plycheck_spec.tree import Tree, Unknown

__all__ = ["Address", "Question", "Written"]

INFINITIES = {"inf": inf, "infinity": inf, "∞": inf}


@dataclass(frozen=True, kw_only=True)
class Question:
    """The options of `plycheck solve`, under the same names."""

    prune: str | None = None
    fail: str | None = None
    update: str | None = None
    bounds: Ends | None = None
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
        check_question(SOLVE, vars(self))
        nodes = [self.can_prune] if isinstance(self.can_prune, str) else self.can_prune
        object.__setattr__(self, "can_prune", tuple(nodes))
        if self.depth is not None and (type(self.depth) is not int or self.depth < 0):
            raise InputError(f"the depth is a whole number of plies, not {self.depth!r}")

    def pruning(self, tree: Tree) -> Pruning | None:
        """The rules of alpha-beta, or None for a full search. A bound may name an unknown."""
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
    """One end of the bounds: a number, an infinity, or the name of an unknown."""
    if not isinstance(end, str):
        return end if end in (inf, -inf) else to_number(end)
    end = end.strip().replace("−", "-")
    if (word := end.lstrip("+-").lower()) in INFINITIES:
        return -INFINITIES[word] if end.startswith("-") else INFINITIES[word]
    if end in tree.solved:
        return tree.solved[end]
    return Unknown(end) if end.isidentifier() and word != "nan" else to_number(end)
