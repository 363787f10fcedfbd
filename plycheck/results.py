"""Answers that print as the commands do, carry a marking, and show in a notebook."""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Self, cast

from plycheck.answers.tree.solution import Solution
from plycheck.answers.uct.result import UctResult
from plycheck_spec.errors import InputError

if TYPE_CHECKING:
    from plycheck.slips import Marking


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Presented:
    """What `plycheck.solve` and `plycheck.uct` add to a bare answer."""

    # The verdict on the user's own answer, if they gave one.
    marking: "Marking | None" = None

    @classmethod
    def of(cls, result: Solution | UctResult, marking: "Marking | None") -> Self:
        parts = {part.name: getattr(result, part.name) for part in fields(result)}
        return cls(**parts, marking=marking)

    def _text(self, steps: bool) -> str:
        raise NotImplementedError

    def _verdict(self) -> str:
        """The marking in words, or nothing if there is none."""
        if self.marking is None:
            return ""
        from plycheck.slips.report import marking_text

        return marking_text(self.marking)

    def text(self, *, steps: bool = False) -> str:
        """What the command prints. `steps` adds the working."""
        return "\n\n".join(filter(None, [self._verdict(), self._text(steps)]))

    def __str__(self) -> str:
        return self.text()

    def to_json(self) -> dict[str, Any]:
        found: dict[str, Any] = cast(Any, super()).to_json()
        return found | {"answer": self.marking.to_json()} if self.marking else found

    def _repr_html_(self) -> str:
        """For a notebook: the verdict, the figure and the working. A large tree gets a summary."""
        from plycheck import notebook

        verdict, svg = self._verdict(), self._repr_svg_()
        parts = [notebook.headed_text(verdict)] if verdict else []
        if svg:
            parts.append(notebook.image(svg))
        return "\n".join([*parts, notebook.headed_text(self._text(steps=svg is not None))])

    def _repr_svg_(self) -> str | None:
        """The figure, or None for a tree that is too large to draw."""
        from plycheck.render.svg import figure_svg

        try:
            return figure_svg(cast(Solution | UctResult, self))
        except InputError:
            return None


@dataclass(frozen=True, eq=False, repr=False)
class Solved(Presented, Solution):
    """The result of `plycheck.solve`."""

    def _text(self, steps: bool) -> str:
        from plycheck.render.solution import solution_text

        return solution_text(self, steps)


@dataclass(frozen=True, eq=False, repr=False)
class Iterated(Presented, UctResult):
    """The result of `plycheck.uct`."""

    # Is it a problem from the deck whose versions of flat Monte Carlo `flat` gives?
    from_deck: bool = False

    def _text(self, steps: bool) -> str:
        from plycheck.render.uct import uct_text

        return uct_text(self, steps, flat=self.from_deck)
