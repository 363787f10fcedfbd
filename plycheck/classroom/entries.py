"""One entry of an answers file: what the student wrote, unless a spreadsheet has changed it."""

import re
from contextlib import suppress
from fractions import Fraction

from plycheck.answers.answer import Answer
from plycheck.answers.worksheet import Cell
from plycheck.slips.statements import Statement, read_cell
from plycheck_spec.errors import InputError

# By their first letters, in English, Dutch, French, German, Italian, Portuguese and Spanish.
_MONTH = (
    r"(?:jan|ene|gen|f[eé][bv]|m[aä]r|mrz|mrt|a[pbv]r|ma[iyg]|mei|ju[nli]|giu|lug|aug|ago|ao[uû]"
    r"|se[pt]|o[ckut]t|nov|d[eéi][cz])[^\W\d]{0,7}\.?"
)
_DATE = re.compile(
    rf"""(?: \d\d? [-./\s]* {_MONTH} (?: [-./,\s]+ \d{{2,4}} )?        # 3-Feb
           | {_MONTH} [-./\s]* \d{{1,4}} (?: ,? \s \d{{4}} )?          # Feb-03
           | \d\d? ([-./]) \d\d? \1 (?:19|20)?\d\d                     # 02/03/2027
           | (?:19|20)\d\d ([-./]) \d\d? \2 \d\d?                      # 2027-02-03
           | (?:\d+年)? \d+月 (?:\d+日)?
         ) (?: [T\s] \d\d?:\d\d .* )?""",
    re.IGNORECASE | re.VERBOSE,
)
# A spreadsheet holds a date as a count of days. These are the years 1930 to 2099.
SERIALS = range(10_959, 73_051)
# No slip on a tree of smaller numbers than this gives one of those.
SMALL = 1_000
_FAILED_FORMULA = re.compile(r"#[^\W\d][\w/ ]*[?!]|#N/A|#+|Err:\d+")
_BRACKETED = re.compile(r"\(([0-9.,]*[1-9][0-9.,]*)\)")
_DECIMAL_COMMA = re.compile(r"([<>=≤≥\s]*[-−+]?[0-9]+),([0-9]+)")

AS_TEXT = "type it again with ' in front, or format the cells as text"
DATE = f"a spreadsheet has turned this into a date, as it does with a fraction; {AS_TEXT}"
FORMULA = f"a spreadsheet took this for a formula, as it does with -inf and +inf; {AS_TEXT}"
NUMBER = (
    "a spreadsheet may have taken this for one number, so that 9,10 became 9,1 or (9,14) became "
    "-9,14; type it again with a space after the comma"
)
# What a spreadsheet's autocorrection makes of a record.
_RECORDS = {"½": "1/2", "¼": "1/4", "¾": "3/4"}


def read_entry(answer: Answer, cell: Cell, text: str, *, decimal_comma: bool) -> Statement:
    """Raises InputError, with the reason for a review, if the text has no one reading."""
    if _FAILED_FORMULA.fullmatch(text):
        raise InputError(FORMULA)
    if _is_date(answer, cell, text):
        raise InputError(DATE)
    if bracketed := _BRACKETED.fullmatch(text):
        negative = f"-{bracketed[1]}".replace(",", ".")
        if _is_right(answer, cell, negative):
            raise InputError(f"this may be a spreadsheet's way to show {negative}; write the sign")
    if decimal_comma and (parts := _DECIMAL_COMMA.fullmatch(text)):
        text = _with_point(answer, cell, text, f"{parts[1]}.{parts[2]}")
    if cell.slot == "record":
        text = _RECORDS.get(text, text)
    statement = read_cell(answer, cell, text)
    if _lost_its_zeros(answer, statement):
        raise InputError(
            f"this is right as {text}.0, and a spreadsheet drops such zeros; {AS_TEXT}"
        )
    return statement


def _is_date(answer: Answer, cell: Cell, text: str) -> bool:
    if re.fullmatch("[0-9]{5}", text) and int(text) in SERIALS:
        numbers = (v for v in answer.worksheet.given.values() if isinstance(v, int | Fraction))
        return all(-SMALL < n < SMALL for n in numbers) and not _is_right(answer, cell, text)
    # A node may be called 1.2.10 or Mar1.
    return bool(_DATE.fullmatch(text)) and (cell.path is not None or not _reads(answer, cell, text))


def _with_point(answer: Answer, cell: Cell, text: str, pointed: str) -> str:
    """In a file with decimal commas, `2,1` is 2.1. But it may be a list, or a tuple, as well."""
    is_tuple = isinstance(answer.worksheet[cell], tuple) and cell.slot == "value"
    if not is_tuple and cell.slot not in ("pruned", "best_moves"):
        return pointed
    if is_tuple or not _reads(answer, cell, pointed):
        if not _is_right(answer, cell, text):
            raise InputError(NUMBER)
        return text
    if _reads(answer, cell, text):
        raise InputError(f"this could be the node {pointed}, or two nodes; write [{pointed}]")
    return pointed


def _lost_its_zeros(answer: Answer, statement: Statement) -> bool:
    """Is it a whole number where a label such as 2.00 belongs?"""
    cell, text = statement.cell, statement.text
    if cell.slot not in ("score", "score_before") or not text.isdigit():
        return False
    return not _is_right(answer, cell, text) and _is_right(answer, cell, f"{text}.0")


def _reads(answer: Answer, cell: Cell, text: str) -> bool:
    with suppress(InputError):
        read_cell(answer, cell, text)
        return True
    return False


def _is_right(answer: Answer, cell: Cell, text: str) -> bool:
    with suppress(InputError):
        return bool(answer.worksheet.accepts(cell, read_cell(answer, cell, text).value))
    return False
