"""Where a student's working goes wrong, what follows from that, and which slips give it.

The work is limited by a count of nodes, not by time, so every machine gives the same result.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from math import inf
from typing import Literal, NamedTuple, TypeAlias

from plycheck.answers.answer import Answer
from plycheck.answers.tree.worksheet import TreeWorksheet
from plycheck.answers.worksheet import SUMMARIES, Acceptance, Cell, Worksheet
from plycheck.slips.catalogue import CATALOGUE
from plycheck.slips.pins import Pins, searched_before
from plycheck.slips.preconditions import pruned
from plycheck.slips.replaying import replay
from plycheck.slips.slip import DEAD_ENDS, Slip
from plycheck.values.typed import Fit, Typed
from plycheck_spec.game import END, Value
from plycheck_spec.tree import Tree

# The largest tree to diagnose. Each slip takes one search, by the reference, which recurses.
MOST_NODES = 20_000
DEEPEST = 100
NODES_SEARCHED = 300_000

Said: TypeAlias = Mapping[Cell, Value]
# How far the search for an explanation got, if it had to stop short.
Untried: TypeAlias = Literal["all", "some", "pairs"]


class Cause(NamedTuple):
    """One slip or a pair of them, made at one `node`, or wherever it can be if that is None."""

    slips: tuple[Slip, ...]
    node: int | None = None

    @property
    def is_convention(self) -> bool:
        return self.node is None and all(slip.convention for slip in self.slips)


class WrongStep(NamedTuple):
    """A wrong cell that does not follow from the earlier ones, and its likeliest causes first."""

    cell: Cell
    causes: tuple[Cause, ...] = ()


def can_be_diagnosed(answer: Answer) -> bool:
    return len(answer.posed) <= MOST_NODES and max(answer.posed.depths) <= DEEPEST


def plain(said: Value) -> Value:
    """What was said, without the record of how it was typed."""
    return said.value if isinstance(said, Typed) else said


def _is_skipped(cell: Cell, value: Value) -> bool:
    """Does this value of a game tree's cell say that the node is never entered?"""
    return value is (True if cell.slot == "cut" else None)


def _returns_another_number(sheet: Worksheet, cell: Cell, said: Value) -> bool:
    """A quick test that rules out most slips: under fail-soft, an exact value is what is returned.

    It saves working out the bounds that the search knows at every node.
    """
    if cell.slot != "value" or not isinstance(sheet, TreeWorksheet) or not sheet.has_windows:
        return False
    exact = isinstance(said, Typed) and isinstance(said.value, Fraction) and not said.decimals
    if not exact or sheet.solution.question.fail == "hard":
        return False
    return bool(sheet.working.returned(sheet.tree.find(cell.path or ())) != said.value)


class Diagnosis:
    def __init__(self, answer: Answer, said: Said) -> None:
        self.answer, self.right = answer, answer.worksheet
        self._on_leaving = self.right.written_on_leaving(said)
        self.said = dict(sorted(said.items(), key=lambda item: self._rank(*item)))
        self.untried: Untried | None = None
        self._nodes_left = NODES_SEARCHED
        self._sheets: dict[Cause, Worksheet | None] = {}
        # The cells that differ from the right ones only through the student's earlier roundings.
        self.from_rounded: set[Cell] = set()
        # By wrong step, the pins that are in force there.
        self._errors: dict[Cell, Pins] = {}
        self._follow()

    def _rank(self, cell: Cell, said: Value) -> tuple[float, ...]:
        """When the student filled this cell. A dash is decided before the node is entered."""
        if said is None and self.answer.command == "solve":
            return self.right.rank(cell._replace(slot="cut"))
        if cell in self._on_leaving:
            return *self.right.rank(cell._replace(slot="value")), 0
        return self.right.rank(cell)

    def _sheet(self, cause: Cause, pins: Pins) -> Worksheet | None:
        """The worksheet with this cause. None if it cannot be made, or the budget is spent."""
        if not (cause.slips or pins):
            return self.right
        if not pins and cause in self._sheets:
            return self._sheets[cause]
        if self._nodes_left <= 0:
            self.untried = self.untried or ("pairs" if len(cause.slips) > 1 else "some")
            return None
        found = replay(self.answer, cause.slips, cause.node, pins)
        self._nodes_left -= len(self.right.shape) if found else 0
        sheet = found.worksheet if found else None
        return sheet if pins else self._sheets.setdefault(cause, sheet)

    def _accepts(self, sheet: Worksheet | None, cell: Cell) -> Acceptance:
        if sheet is not None:
            with suppress(*DEAD_ENDS):
                if not _returns_another_number(sheet, cell, self.said[cell]):
                    return sheet.accepts(cell, self.said[cell])
        return Acceptance(Fit.WRONG)

    # Carrying errors forward

    def _follow(self) -> None:
        """Judge each cell against a working that is pinned to the student's earlier cells."""
        pins: dict[Cell, Value] = {}
        sheet: Worksheet | None = self.right
        for cell, said in self.said.items():
            sheet = sheet or self._sheet(Cause(()), pins) or self.right
            carried = self._accepts(sheet, cell)
            if not self._accepts(self.right, cell):
                if self._repeats_a_skip(cell):
                    continue
                if not carried:
                    self._errors[cell] = dict(pins)
                elif not self._errors:
                    self.from_rounded.add(cell)
                    # A rounding excuses a number, but not a wrong move or cut.
                    if not isinstance(said, Typed):
                        self._errors[cell] = {}
            rounded = carried.fit is Fit.ROUNDED and cell.slot in ("value", "weight")
            if (rounded or not carried) and (said is None or cell not in self._on_leaving):
                pins[cell], sheet = plain(said), None

    def _repeats_a_skip(self, cell: Cell) -> bool:
        """Is this a dash at or below an earlier wrong one? No pin can skip the first child."""
        if self.answer.command != "solve" or not _is_skipped(cell, self.said[cell]):
            return False
        tops = (one.path or () for one in self._errors if _is_skipped(one, self.said[one]))
        return any((cell.path or ())[: len(top)] == top for top in tops)

    @property
    def wrong_cells(self) -> Sequence[Cell]:
        """The wrong cells that do not follow from earlier ones, in the order of the search."""
        return list(self._errors)

    def slip_rounded_to(self, cell: Cell) -> Slip | None:
        """A slip on paper that gives exactly what would else pass for a rounding."""
        for cause in (*self._everywhere, *self._near(cell)):
            on_paper = cause.slips[0].by_hand and not cause.is_convention
            if on_paper and self._accepts(self._sheet(cause, {}), cell).fit is Fit.EXACT:
                return cause.slips[0]
        return None

    # Naming the slips

    def explain(self) -> tuple[list[Cause], list[WrongStep]]:
        """The causes that each give all that was said, and the causes of each wrong step."""
        first, *later = self._errors
        if first in self.from_rounded:
            return [], [WrongStep(first), *(WrongStep(c, tuple(self._causes(c))) for c in later)]
        whole = self._giving_all([*self._everywhere, *self._near(first)])
        whole = whole or self._giving_all(self._pairs(conventions=True))
        if whole:
            ranked = self._ranked(first, dict.fromkeys(whole, 0))
            return ranked, [WrongStep(first, tuple(ranked)), *map(WrongStep, later)]
        steps = [WrongStep(cell, tuple(self._causes(cell))) for cell in self._errors]
        if not steps[0].causes and (whole := self._giving_all(self._pairs(conventions=False))):
            whole = self._ranked(first, dict.fromkeys(whole, 0))
            steps = [WrongStep(first, tuple(whole)), *map(WrongStep, later)]
        return whole, steps

    @cached_property
    def _everywhere(self) -> list[Cause]:
        """The slips that can be made on this question, conventions first."""
        slips = [slip for slip in CATALOGUE.values() if slip.marked and not slip.tolerated]
        slips.sort(key=lambda slip: not slip.convention)
        if not self._shows_another_order():
            slips = [slip for slip in slips if not slip.far_fetched]
        return [cause for slip in slips if self._sheet(cause := Cause((slip,)), {})]

    def _shows_another_order(self) -> bool:
        """Does the student prune a node that is searched, or have several other windows?"""
        wrong = [cell for cell in self.said if not self._accepts(self.right, cell)]
        cuts = [c for c in wrong if _is_skipped(c, self.said[c])]
        windows = [c for c in wrong if c.slot in ("alpha", "beta") and self.right[c] is not None]
        return bool(cuts) or len(windows) > 1

    def _pairs(self, *, conventions: bool) -> Iterator[Cause]:
        """Pairs of slips on paper. Pairs of programs' slips would fit nearly any small number."""
        possible = {cause.slips[0] for cause in self._everywhere}
        slips = [slip for slip in CATALOGUE.values() if slip in possible and slip.by_hand]
        pairs = map(Cause, combinations(slips, 2))
        return (pair for pair in pairs if pair.is_convention == conventions)

    def _near(self, cell: Cell) -> Iterator[Cause]:
        """Each slip at the cell's node in a game tree, then above it, then below it."""
        if isinstance(self.right, TreeWorksheet):
            tree = self.right.tree
            node = tree.find(cell.path or ())
            below = range(node + 1, tree.ends[node])
            yield from self._made_at(tree, [*reversed(tree.lineage(node)), *below])

    def _before(self, cell: Cell) -> Iterator[Cause]:
        """Each slip in the subtrees that set the window of the cell's node, the latest first."""
        if isinstance(self.right, TreeWorksheet) and self.right.solution.pruning:
            tree = self.right.tree
            for top in reversed(searched_before(tree, tree.find(cell.path or ()))):
                yield from self._made_at(tree, range(top, tree.ends[top]))

    def _made_at(self, tree: Tree, nodes: Iterable[int]) -> Iterator[Cause]:
        slips = [cause.slips[0] for cause in self._everywhere]
        for node in nodes:
            if tree.turns[node] is not END:
                yield from (Cause((s,), node) for s in slips if s.can_be_made_at(tree, node))

    def _giving_all(self, causes: Iterable[Cause]) -> list[Cause]:
        # The wrong cells rule most causes out, so they are tried first.
        cells = list(dict.fromkeys([*self._errors, *self.said]))

        def gives_all(cause: Cause) -> bool:
            sheet = self._sheet(cause, {})
            return all(self._accepts(sheet, cell) for cell in cells)

        return list(filter(gives_all, causes))

    def _causes(self, cell: Cell) -> list[Cause]:
        """The causes of a wrong step. Earlier subtrees are tried only if nothing nearer fits."""
        nearer = self._giving(cell, [*self._everywhere, *self._near(cell)])
        return nearer or self._giving(cell, list(self._before(cell)))

    def _giving(self, cell: Cell, causes: list[Cause]) -> list[Cause]:
        """Those that give this wrong step, and leave the student's earlier cells standing."""
        if not causes:
            return []
        pins, cells = self._errors[cell], list(self.said)
        base = self._sheet(Cause(()), pins) or self.right
        earlier = [one for one in cells[: cells.index(cell)] if self._accepts(base, one)]
        if self.answer.command == "uct":
            # With all earlier cells pinned, any slip is made at this node alone.
            pins = {one: base[one] for one in earlier}
            causes = [cause._replace(node=self._node_of(cell)) for cause in causes]
        elif cell.path is None:
            # A slip that gives the move must give the student's own value of the root too.
            pins = {one: value for one, value in pins.items() if one != Cell((), "value")}
        fits = {}
        for cause in causes:
            sheet = self._sheet(cause, pins)
            if all(self._accepts(sheet, one) for one in (cell, *earlier)):
                fits[cause] = sum(bool(self._accepts(sheet, one)) for one in cells)
        return self._ranked(cell, fits)

    def _node_of(self, cell: Cell) -> int | None:
        with suppress(*DEAD_ENDS):
            return None if cell.path is None else self.right.shape.find(cell.path)
        return None

    def _ranked(self, cell: Cell, fits: Mapping[Cause, int]) -> list[Cause]:
        """The causes of a wrong cell, the likeliest first. Each slip is kept at its best node.

        `fits` counts the student's cells that each cause gives.
        """
        wrong_cut = cell.slot == "cut" or self.said[cell] is None or self.right[cell] is None

        def rank(cause: Cause) -> tuple[float, ...]:
            return (
                not cause.is_convention,
                not all(slip.by_hand for slip in cause.slips),
                -fits[cause],
                wrong_cut and not any(pruned in slip.needs for slip in cause.slips),
                self._breadth(cause),
            )

        best: dict[tuple[Slip, ...], Cause] = {}
        for cause in sorted(fits, key=rank) if len(fits) > 1 else fits:
            best.setdefault(cause.slips, cause)
        return list(best.values())

    def _breadth(self, cause: Cause) -> float:
        """How many cells a cause changes or adds; infinite if that cannot be worked out."""
        with suppress(*DEAD_ENDS):
            if sheet := self._sheet(cause, {}):
                changed = {*self.right.differences(sheet), *sheet.cells.keys() - self.right.cells}
                return sum(cell.slot not in SUMMARIES for cell in changed)
        return inf
