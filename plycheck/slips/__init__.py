"""The catalogue of mistakes: what each one gives, and which of them explain an answer."""

from plycheck.slips.catalogue import CATALOGUE, TOPICS, slip_named
from plycheck.slips.marking import Marking, mark_solution, mark_uct
from plycheck.slips.reports import (
    Report,
    SolveReport,
    UctReport,
    question_of,
    report,
    slips_that_matter,
)
from plycheck.slips.slip import Slip, solve_with, uct_with

__all__ = [
    "CATALOGUE",
    "TOPICS",
    "Marking",
    "Report",
    "Slip",
    "SolveReport",
    "UctReport",
    "mark_solution",
    "mark_uct",
    "question_of",
    "report",
    "slip_named",
    "slips_that_matter",
    "solve_with",
    "uct_with",
]
