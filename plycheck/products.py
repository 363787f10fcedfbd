"""What `draw`, `view` and `generate` return. Each shows in a notebook, and `str` gives its text."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from plycheck import notebook
from plycheck.render.figure import Drawable
from plycheck.render.latex import figure_latex
from plycheck.render.svg import figure_svg

if TYPE_CHECKING:
    from plycheck.exercises.generate import Exercise


@dataclass(frozen=True, repr=False)
class Drawing:
    """A figure. Its text is SVG, or LaTeX if that was asked for."""

    subject: Drawable
    text: str

    def svg(self) -> str:
        return figure_svg(self.subject)

    def latex(self, *, fragment: bool = False) -> str:
        """A whole document, or a fragment to `\\input`."""
        return figure_latex(self.subject, standalone=not fragment)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Drawing of {len(self.text):,} characters>"

    def _repr_svg_(self) -> str:
        return self.svg()


@dataclass(frozen=True, repr=False)
class WebPage:
    """The step-through page, as one HTML file that needs no other."""

    html: str

    def __str__(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return f"<WebPage of {len(self.html):,} characters>"

    def _repr_html_(self) -> str:
        return notebook.frame(self.html)


@dataclass(frozen=True, repr=False)
class ExerciseSet:
    """Exercises and their files. Its text lists their trees, and a notebook shows them to try."""

    exercises: list["Exercise"]
    # Each file's text, by its name.
    files: dict[str, str]
    # Where the files were written, if they were.
    paths: list[Path]

    def to_json(self) -> dict[str, Any]:
        return {
            "exercises": [exercise.to_json() for exercise in self.exercises],
            "files": [str(path) for path in self.paths],
        }

    def __str__(self) -> str:
        return "\n".join(f"{exercise.id}  {exercise.notation}" for exercise in self.exercises)

    def __repr__(self) -> str:
        return f"<ExerciseSet of {len(self.exercises)}>"

    def _repr_html_(self) -> str:
        [practice] = (text for name, text in self.files.items() if name.endswith(".html"))
        return notebook.frame(practice)
