"""Read an answers file: whose each row is, and which problem it answers."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from plycheck.classroom.scripts import Script
from plycheck.classroom.spreadsheet import Row, Spreadsheet
from plycheck.classroom.students import check_student, identity, read_class_list, read_students
from plycheck.formats.files import FilePath
from plycheck.key.calls import Call
from plycheck.key.lookup import Picked, load_problems, pick
from plycheck.key.syntax import suggestion
from plycheck.values.numbers import quote
from plycheck_spec.errors import InputError

MOST_FAULTS = 20


class HandedIn(NamedTuple):
    """A script for each row, and the students of the roster who have no row."""

    scripts: list[Script]
    missing: list[str]


class _Key:
    """The problems of a key and, if it was made from a roster, whose each is."""

    def __init__(self, path: FilePath) -> None:
        self.picked = pick(path) or Picked(str(path), load_problems(path))
        self.problems = {problem.id.casefold(): problem for problem in self.picked.problems}
        class_list = read_class_list(path)
        self.assigned = class_list.problems if class_list else {}
        self.students = {identity(student): student for student in self.assigned}
        self._calls: dict[str, Call] = {}

    def student(self, written: str) -> str:
        """The student, as the roster spells them."""
        check_student(written)
        if self.students and identity(written) not in self.students:
            raise InputError(f"{quote(written)} is not on the roster")
        return self.students.get(identity(written), written)

    def problem(self, student: str, written: str) -> str:
        """The id of the row's problem, with `:TREE` if the row names one of its trees."""
        own = self.assigned.get(student)
        if len(self.problems) == 1:
            own = own or self.picked.problems[0].id
        if not (written or own):
            raise InputError(f"no problem is given for {quote(student)}")
        name, colon, tree = (written or own or "").partition(":")
        if name.casefold() not in self.problems:
            hint = suggestion(name, self.problems) if len(self.problems) < 200 else ""
            raise InputError(f"the key has no problem {quote(name)}, for {quote(student)}{hint}")
        found = self.problems[name.casefold()].id
        if own and found != own and found in self.assigned.values():
            raise InputError(f"{quote(student)} was set {own}, not {found}")
        return found + colon + tree

    def call(self, problem: str) -> Call:
        if problem not in self._calls:
            name, _, tree = problem.partition(":")
            one = [self.problems[name.casefold()]]
            picked = self.picked._replace(problems=one, tree=tree or self.picked.tree)
            self._calls[problem] = picked.call()
        return self._calls[problem]


def read_answers(key_path: FilePath, path: FilePath) -> HandedIn:
    """Raises InputError with every row that cannot be matched to a student and a problem."""
    table, key = read_students(path, "student"), _Key(key_path)
    if not table.column("problem") and len(key.problems) > 1 and not key.assigned:
        raise InputError(
            f"{key_path} has {len(key.problems):,} problems, so {path} needs a column named "
            "'problem'"
        )
    scripts, faults = [], []
    first_rows: dict[tuple[str, str], int] = {}
    for row in table.rows:
        try:
            script = _script(key, table, row)
            first = first_rows.setdefault((identity(script.student), script.problem), row.number)
            if first != row.number:
                raise InputError(f"{quote(script.student)} is repeated, from row {first}")
            scripts.append(script)
        except InputError as error:
            faults.append(f"{path}, row {row.number}: {error}")
    if faults:
        raise InputError("\n".join(_first_few(faults)))
    present = {script.student for script in scripts}
    return HandedIn(scripts, [student for student in key.assigned if student not in present])


def _script(key: _Key, table: Spreadsheet, row: Row) -> Script:
    entries = dict(row.texts)
    student = key.student(entries.pop(table.column("student") or ""))
    problem = key.problem(student, entries.pop(table.column("problem") or "", ""))
    return Script(student, problem, key.call(problem), entries, table.delimiter == ";")


def _first_few(faults: Sequence[str]) -> Iterator[str]:
    yield from faults[:MOST_FAULTS]
    if len(faults) > MOST_FAULTS:
        yield f"and {len(faults) - MOST_FAULTS:,} more rows"
