"""CSV files, as spreadsheets save them and as they can safely open them."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

from plycheck.formats.files import FilePath, read_file
from plycheck.formats.outputs import FileKind
from plycheck.values.numbers import quote
from plycheck_spec.errors import InputError, LimitError

DELIMITERS = ",;\t"
# The header is among this many first rows.
TITLE_ROWS = 30
MOST_ROWS, MOST_COLUMNS = 20_000, 1_000
WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")

# A spreadsheet takes text that starts so for a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"-?[0-9]+(?:[.,][0-9]+)?")


class Row(NamedTuple):
    """One row's texts by their columns' headings. `number` is the one that a spreadsheet shows."""

    number: int
    texts: dict[str, str]


class Spreadsheet(NamedTuple):
    """The columns that have a heading, and the rows that are not empty."""

    path: FilePath
    delimiter: str
    headings: list[str]
    rows: list[Row]

    def column(self, *names: str) -> str | None:
        """The heading that is the first of these names, in any letter case."""
        pairs = product(names, self.headings)
        return next((heading for name, heading in pairs if heading.casefold() == name), None)


def read_table(path: FilePath, *names: str) -> Spreadsheet:
    """Read a file whose header is the first row to have a column with one of these names."""
    if Path(path).suffix.lower() in WORKBOOKS:
        raise InputError(f"{path} is a workbook; save it as CSV UTF-8")
    text = read_file(path)
    start, delimiter = _find_header(text, names, path)
    rows = enumerate(_split(text, delimiter, strict=True), 1)
    number = start
    try:
        _, headings = next(islice(rows, start, None))
        table = Spreadsheet(path, delimiter, _named(headings, path), [])
        for number, texts in rows:
            if any(texts):
                table.rows.append(_row(table, number, headings, texts))
    except csv.Error as error:
        cause = f'{error}; look for a " that is not closed'
        raise InputError(f"{path}, after row {number}: {cause}") from None
    return table


def _split(text: str, delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict):
        yield [_as_typed(one) for one in row]


def _as_typed(text: str) -> str:
    text = unicodedata.normalize("NFC", text).strip()
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text


def _find_header(text: str, names: Sequence[str], path: FilePath) -> tuple[int, str]:
    """The header's index and delimiter. A title may hold a name too, so the widest row wins."""
    found = []
    for delimiter in DELIMITERS:
        with suppress(csv.Error):
            for index, row in enumerate(islice(_split(text, delimiter, strict=False), TITLE_ROWS)):
                if any(one.casefold() in names for one in row):
                    found.append((-sum(map(bool, row)), index, delimiter))
    if not found:
        raise InputError(f"{path} needs a header row, with a column named {names[0]!r}")
    _, index, delimiter = min(found, key=lambda one: one[:2])
    return index, delimiter


def _named(headings: Sequence[str], path: FilePath) -> list[str]:
    named = [heading for heading in headings if heading]
    if len(named) > MOST_COLUMNS:
        raise LimitError(f"{path} is past the limit of {MOST_COLUMNS:,} columns")
    for heading in named:
        if named.count(heading) > 1:
            raise InputError(f"{path} has two columns named {quote(heading)}")
    return named


def _row(table: Spreadsheet, number: int, headings: Sequence[str], texts: Sequence[str]) -> Row:
    if len(table.rows) == MOST_ROWS:
        raise LimitError(f"{table.path} is past the limit of {MOST_ROWS:,} rows")
    row = Row(number, dict.fromkeys(table.headings, ""))
    for index, text in enumerate(texts):
        if index < len(headings) and headings[index]:
            row.texts[headings[index]] = text
        elif text:
            raise InputError(
                f"{table.path}, row {number}: {quote(text)} is in a column with no heading; "
                f"name the column, or put quotes round a cell that holds {table.delimiter!r}"
            )
    return row


def table_csv(rows: Iterable[Sequence[str | int]], delimiter: str = ",") -> str:
    """The rows as CSV, in which numbers stay numbers and no text becomes a formula."""
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows([_inert(one) for one in row] for row in rows)
    return out.getvalue()


def _inert(entry: str | int) -> str | int:
    if isinstance(entry, str) and _FORMULA.match(entry) and not _NUMBER.fullmatch(entry):
        return f"'{entry}"
    return entry


def table_kind(noun: str, first: str, last: Sequence[str]) -> FileKind:
    """The kind of CSV file whose header starts and ends with these headings."""

    def recognises(path: Path) -> bool:
        headings = read_table(path, first).headings
        return headings[0] == first and headings[-len(last) :] == [*last]

    return FileKind(noun, recognises, (".csv",))
