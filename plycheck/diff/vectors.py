"""Test vectors: requests with their right replies, for use without plycheck."""

import json
from collections.abc import Iterable, Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any

from plycheck.diff.program import Message
from plycheck.diff.task import DiffTask
from plycheck.formats.files import write_file
from plycheck_spec.errors import InputError

CASES, MOST_CASES = 200, 100_000


def vectors(task: DiffTask[Any], cases: int | None = None, seed: int = 0) -> Iterator[Message]:
    """The task's vectors. An id comes from the request alone, so every export gives the same."""
    if not 1 <= (count := CASES if cases is None else cases) <= MOST_CASES:
        raise InputError(f"the number of cases to export is from 1 to {MOST_CASES:,}")
    for case, _ in task.cases(seed, count):
        request = task.request(case)
        yield {
            "id": f"{task.name}-{sha256(json.dumps(request).encode()).hexdigest()[:12]}",
            "input": task.write(case),
            "request": request,
            "expected": task.expected(case),
            "accepted": task.accepted(case),
            "exposes": task.exposes(case),
        }


def export(
    path: str, tasks: Iterable[DiffTask[Any]], cases: int | None = None, seed: int = 0
) -> int:
    """Write the vectors, and return their number.

    A `.json` file holds one array, and any other file one vector to a line.
    """
    lines = [json.dumps(vector) for task in tasks for vector in vectors(task, cases, seed)]
    whole = Path(path).suffix.lower() == ".json"
    write_file(path, "[\n" + ",\n".join(lines) + "\n]\n" if whole else "\n".join(lines) + "\n")
    return len(lines)
