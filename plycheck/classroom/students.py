"""Who a student is, and the record of which problem each was set."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from plycheck.formats.files import FilePath, read_file
from plycheck_spec.errors import InputError

CLASS_FILE = "class.json"


def identity(student: str) -> str:
    """What two spellings of one student share. A spreadsheet turns 007 into 7."""
    plain = " ".join(student.casefold().split())
    return plain.lstrip("0") or "0" if plain.isdigit() else plain


class ClassList(NamedTuple):
    """What `generate --roster` made: its kind, its seed, and each student's problem."""

    kind: str
    seed: int
    problems: dict[str, str]

    def text(self) -> str:
        # As text, since many readers of JSON would round a long number.
        record = {"kind": self.kind, "seed": str(self.seed), "problems": self.problems}
        return json.dumps(record, indent=1, ensure_ascii=False) + "\n"


def read_class_list(folder: FilePath) -> ClassList | None:
    """None unless this is a folder that was made from a roster."""
    path = Path(folder, CLASS_FILE)
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        return None
    text = read_file(path)
    try:
        record = json.loads(text)
        problems = {student: str(problem) for student, problem in record["problems"].items()}
        return ClassList(str(record["kind"]), int(record["seed"]), problems)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise InputError(f"{path} is not as `plycheck generate --roster` wrote it") from None
