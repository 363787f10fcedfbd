"""Where a student's working goes wrong, what follows from that, and which slips give it.

The work is limited by the nodes searched, and not by time, so every machine says the same.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import combinations
from typing import Literal, NamedTuple, TypeAlias

from plycheck.answers.answer import Answer
from plycheck.answers.worksheet import SUMMARIES, Acceptance, Cell, Worksheet
from plycheck.slips.catalogue import CATALOGUE
from plycheck.slips.pins import Pins
from plycheck.slips.replaying import replay
from plycheck.slips.slip import DEAD_ENDS, Slip
from plycheck.values.typed import Fit, Typed
from plycheck_spec.game import Value

# Each slip is a search of its own, by the recursive reference.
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


class Diagnosis:
    def __init__(self, answer: Answer, said: Said) -> None:
        self.answer, self.right = answer, answer.worksheet
        self._late = self.right.written_on_leaving(said)
        self.said = {cell: said[cell] for cell in sorted(said, key=self._rank)}
        self.untried: Untried | None = None
        self._nodes_left = NODES_SEARCHED
        self._sheets: dict[Cause, Worksheet | None] = {}
        # The cells that are right only given the student's own roundings.
        self.from_rounded: set[Cell] = set()
        # By wrong step, the pins that are in force there.
        self._errors: dict[Cell, Pins] = {}
        self._follow()

    def _rank(self, cell: Cell) -> tuple[float, ...]:
        if cell in self._late:
            return *self.right.rank(cell._replace(slot="value")), 0
        return self.right.rank(cell)

    def _sheet(self, cause: Cause, pins: Pins) -> Worksheet | None:
        """None if the slips cannot be made, or the work is used up."""
        if not pins and cause in self._sheets:
            return self._sheets[cause]
        if self._nodes_left <= 0:
            self.untried = self.untried or ("pairs" if len(cause.slips) > 1 else "some")
            return None
        if not (cause.slips or pins):
            return self.right
        found = replay(self.answer, cause.slips, cause.node, pins)
        self._nodes_left -= len(self.right.shape) if found else 0
        sheet = found.worksheet if found else None
        return sheet if pins else self._sheets.setdefault(cause, sheet)

    def _accepts(self, sheet: Worksheet | None, cell: Cell) -> Acceptance:
        if sheet is not None:
            with suppress(*DEAD_ENDS):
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
                if not carried:
                    self._errors[cell] = dict(pins)
                elif not self._errors and isinstance(said, Typed):
                    self.from_rounded.add(cell)
                elif not self._errors:
                    self._errors[cell] = {}
            rounded = carried.fit is Fit.ROUNDED and cell.slot in ("value", "weight")
            if (rounded or not carried) and cell not in self._late:
                pins[cell], sheet = said.value if isinstance(said, Typed) else said, None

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
        whole = self._giving_all([*self._everywhere, *self._near(first)])
        whole = whole or self._giving_all(self._pairs(conventions=True))
        if whole:
            ranked = self._ranked(dict.fromkeys(whole, 0), {})
            return ranked, [WrongStep(first, tuple(ranked)), *map(WrongStep, later)]
        steps = [WrongStep(cell, tuple(self._causes(cell))) for cell in self._errors]
        if not steps[0].causes and (whole := self._giving_all(self._pairs(conventions=False))):
            whole = self._ranked(dict.fromkeys(whole, 0), {})
            steps = [WrongStep(first, tuple(whole)), *map(WrongStep, later)]
        return whole, steps

    @cached_property
    def _everywhere(self) -> list[Cause]:
        """The slips that can be made on this question, conventions first."""
        slips = sorted(CATALOGUE.values(), key=lambda slip: not slip.convention)
        if not self._shows_another_order():
            slips = [slip for slip in slips if not slip.far_fetched]
        return [cause for slip in slips if self._sheet(cause := Cause((slip,)), {})]

    def _shows_another_order(self) -> bool:
        """Does the student prune a node that is searched, or have several other windows?"""
        wrong = [cell for cell in self.said if not self._accepts(self.right, cell)]
        cuts = [c for c in wrong if self.said[c] is (True if c.slot == "cut" else None)]
        windows = [c for c in wrong if c.slot in ("alpha", "beta") and self.right[c] is not None]
        return bool(cuts) or len(windows) > 1

    def _pairs(self, *, conventions: bool) -> Iterator[Cause]:
        """Nearly any small number is the result of some two bugs, so these are slips on paper."""
        possible = {cause.slips[0] for cause in self._everywhere}
        slips = [slip for slip in CATALOGUE.values() if slip in possible and slip.by_hand]
        pairs = map(Cause, combinations(slips, 2))
        return (pair for pair in pairs if pair.is_convention == conventions)

    def _near(self, cell: Cell) -> Iterator[Cause]:
        """Each slip at each node of a game tree that can bear on the cell, the nearest first."""
        shape = self.right.shape
        if self.answer.command != "solve":
            return
        node = shape.find(cell.path or ())
        slips = [cause.slips[0] for cause in self._everywhere if cause.slips[0].can_be_local]
        for near in (*reversed(shape.lineage(node)), *range(node + 1, shape.ends[node])):
            if shape.ends[near] > near + 1:
                yield from (Cause((slip,), near) for slip in slips)

    def _giving_all(self, causes: Iterable[Cause]) -> list[Cause]:
        # The wrong cells rule most causes out, so they are tried first.
        cells = list(dict.fromkeys([*self._errors, *self.said]))

        def gives_all(cause: Cause) -> bool:
            sheet = self._sheet(cause, {})
            return all(self._accepts(sheet, cell) for cell in cells)

        return list(filter(gives_all, causes))

    def _causes(self, cell: Cell) -> list[Cause]:
        """The slips that give this wrong step, and leave the student's earlier cells standing."""
        pins, cells = self._errors[cell], list(self.said)
        base = self._sheet(Cause(()), pins) or self.right
        earlier = [one for one in cells[: cells.index(cell)] if self._accepts(base, one)]
        causes = [*self._everywhere, *self._near(cell)]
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
        return self._ranked(fits, pins)

    def _node_of(self, cell: Cell) -> int | None:
        with suppress(*DEAD_ENDS):
            return None if cell.path is None else self.right.shape.find(cell.path)
        return None

    def _ranked(self, fits: Mapping[Cause, int], pins: Pins) -> list[Cause]:
        """Conventions, then slips made on paper; among these, what gives most, then the narrowest.

        `fits` counts the said cells that each cause gives. A slip is named once, at its best.
        """

        def rank(cause: Cause) -> tuple[bool, bool, int, int]:
            in_code = not all(slip.by_hand for slip in cause.slips)
            return not cause.is_convention, in_code, -fits[cause], self._breadth(cause, pins)

        best: dict[tuple[Slip, ...], Cause] = {}
        for cause in sorted(fits, key=rank) if len(fits) > 1 else fits:
            best.setdefault(cause.slips, cause)
        return list(best.values())

    def _breadth(self, cause: Cause, pins: Pins) -> int:
        """How many cells a cause changes or adds."""
        with suppress(*DEAD_ENDS):
            if sheet := self._sheet(cause, pins):
                changed = {*self.right.differences(sheet), *sheet.cells.keys() - self.right.cells}
                return sum(cell.slot not in SUMMARIES for cell in changed)
        return len(self.right.cells)
