"""The catalogue of mistakes: what each one gives, and which of them explain an answer."""

from plycheck.slips.catalogue import CATALOGUE, TOPICS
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
    "Report",
    "Slip",
    "SolveReport",
    "UctReport",
    "question_of",
    "report",
    "slips_that_matter",
    "solve_with",
    "uct_with",
]
