"""Answers that print as the commands do, carry a marking, and show as figures in a notebook."""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Self, cast

from plycheck.answers.tree.solution import Solution
from plycheck.answers.uct.result import UctResult
from plycheck_spec.errors import InputError

if TYPE_CHECKING:
    from plycheck.slips import Marking


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Presented:
    # The verdict on the user's own answer, if they gave one.
    marking: "Marking | None" = None

    @classmethod
    def of(cls, result: Solution | UctResult, marking: "Marking | None") -> Self:
        parts = {part.name: getattr(result, part.name) for part in fields(result)}
        return cls(**parts, marking=marking)

    def _text(self, steps: bool) -> str:
        raise NotImplementedError

    def text(self, *, steps: bool = False) -> str:
        if self.marking is None:
            return self._text(steps)
        from plycheck.slips.text import marking_text

        return f"{marking_text(self.marking)}\n\n{self._text(steps)}"

    def __str__(self) -> str:
        return self.text()

    def to_json(self) -> dict[str, Any]:
        found: dict[str, Any] = cast(Any, super()).to_json()
        return found | {"answer": self.marking.to_json()} if self.marking else found

    def _repr_svg_(self) -> str | None:
        """None, for a tree too large to draw, makes a notebook fall back on text."""
        from plycheck.render.svg import figure_svg

        try:
            return figure_svg(cast(Solution | UctResult, self))
        except InputError:
            return None


@dataclass(frozen=True, eq=False, repr=False)
class Solved(Presented, Solution):
    def _text(self, steps: bool) -> str:
        from plycheck.render.solution import solution_text

        return solution_text(self, steps)


@dataclass(frozen=True, eq=False, repr=False)
class Iterated(Presented, UctResult):
    def _text(self, steps: bool) -> str:
        from plycheck.render.uct import uct_text

        return uct_text(self, steps)
