"""The course's experiments, by name."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

from plycheck.arena.best_case import BestCase, best_case
from plycheck.arena.convergence import Convergence, convergence
from plycheck.arena.pacman import DESIGNS, Demonstration, demonstrate
from plycheck.games.rules import choose

Experiment: TypeAlias = Demonstration | BestCase | Convergence

EXPERIMENTS: dict[str, Callable[[str | None], Experiment]] = {
    **{name: partial(demonstrate, name) for name in DESIGNS},
    "best-case": best_case,
    # So many iterations would take the reference many minutes.
    "convergence": lambda _only: convergence(),
}


def run(name: str, *, only: str | None = None) -> Experiment:
    """Run an experiment. Its `claims` say which of the course's statements the result bears out."""
    return choose(EXPERIMENTS, name, "experiment")(only)
