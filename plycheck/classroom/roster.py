"""Read a roster."""

import re
import unicodedata
from hashlib import sha256
from typing import NamedTuple

from plycheck.classroom.spreadsheet import Spreadsheet
from plycheck.classroom.students import check_student, identity, read_students
from plycheck.formats.files import FilePath
from plycheck.values.numbers import quote
from plycheck_spec.errors import InputError, LimitError

MOST_STUDENTS, LONGEST_NAME = 2_000, 200
# The first of these columns that a roster has tells its students apart.
ID_COLUMNS = ("student", "student id", "id", "username", "email", "email address", "name")
# The columns of a name, for the sheet: one, or its two parts.
NAME_COLUMNS = (("name",), ("full name",), ("first name", "last name"), ("first name", "surname"))


class Student(NamedTuple):
    id: str
    # What their sheet says: `Ada Lovelace (s01)`.
    called: str
    # The roster's other columns.
    carried: dict[str, str]

    @property
    def slug(self) -> str:
        """Their part of a file's name. It is safe on any system, and no other student's."""
        plain = identity(self.id)
        if re.fullmatch("[a-z0-9_]{1,40}", plain):
            return plain
        letters = unicodedata.normalize("NFKD", plain).encode("ascii", "ignore").decode()
        words = "-".join(re.findall("[a-z0-9]+", letters))[:40]
        return f"{words}-{sha256(plain.encode()).hexdigest()[:8]}".lstrip("-")


class Roster(NamedTuple):
    students: list[Student]
    delimiter: str


def read_roster(path: FilePath) -> Roster:
    table = read_students(path, *ID_COLUMNS)
    students, first_rows = [], dict[str, int]()
    for number, texts in table.rows:
        student, place = _student(table, texts), f"{path}, row {number}"
        try:
            check_student(student.id)
        except InputError as error:
            raise InputError(f"{place}, column {table.column(*ID_COLUMNS)!r}: {error}") from None
        if len(student.called) > LONGEST_NAME:
            raise LimitError(f"{place}: a name is past the limit of {LONGEST_NAME} characters")
        if (first := first_rows.setdefault(student.slug, number)) != number:
            raise InputError(f"{place}: {quote(student.id)} is repeated, from row {first}")
        students.append(student)
    if len(students) > MOST_STUDENTS:
        raise LimitError(f"a roster has at most {MOST_STUDENTS:,} students, not {len(students):,}")
    return Roster(students, table.delimiter)


def _student(table: Spreadsheet, texts: dict[str, str]) -> Student:
    carried = {heading: " ".join(text.split()) for heading, text in texts.items()}
    columns = ([table.column(part) or "" for part in parts] for parts in NAME_COLUMNS)
    name = " ".join(carried[column] for column in next(filter(all, columns), ())).strip()
    own = carried.pop(table.column(*ID_COLUMNS) or "")
    return Student(own, f"{name} ({own})" if name and name != own else own, carried)
