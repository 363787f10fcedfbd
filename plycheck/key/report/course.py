"""What is said about the packaged key as a whole."""

from collections.abc import Sequence
from importlib.resources import files

from plycheck.key.problems import Problem

# The document of the problems that are our own.
OWN = "plycheck"

DOCUMENTS = {
    "fai8": "FAI, Part 8 (2025-26) and exercise session 5, through study notes",
    "cs188": "Berkeley CS 188, lecture 6: Adversarial Search",
    "gts": "Game Tree Search, slides dated 1/6/17",
    "mcts2": "Monte Carlo Tree Search 2: Expansion and Back-propagation",
    OWN: "plycheck's own checks of its conventions",
}


def title_of(document: str) -> str:
    return DOCUMENTS.get(document, document)


def place_text(where: str, line: str | None) -> str:
    """Such as `deck p.39, line 170 of the text`."""
    return f"{where}, {line_text(line)} of the text" if line else where


def line_text(line: str | None) -> str:
    if not line:
        return ""
    return f"line {line}" if line.isdigit() else f"lines {line}"


def account(low: str, high: str) -> str:
    """The report's text on the sources and the method, given the range of C that fits them."""
    template = files("plycheck.key.report").joinpath("course.md").read_text(encoding="utf-8")
    return template.format(low=low, high=high).strip()


def by_document(problems: Sequence[Problem]) -> dict[str, list[Problem]]:
    """The problems grouped by their source, in the order of `DOCUMENTS`."""
    grouped: dict[str, list[Problem]] = {document: [] for document in DOCUMENTS}
    for problem in problems:
        grouped.setdefault(problem.document, []).append(problem)
    return {document: members for document, members in grouped.items() if members}
