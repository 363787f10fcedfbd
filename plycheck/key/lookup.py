"""Find fixtures, and the trees in them.

Every command imports this to see whether its input is a problem's id, so heavy imports are lazy.
"""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from plycheck.formats.files import FilePath
from plycheck.values.numbers import quote
from plycheck_spec.errors import InputError

if TYPE_CHECKING:
    from plycheck.key.calls import Call
    from plycheck.key.problems import Claim, Problem
    from plycheck_spec.records import Records
    from plycheck_spec.tree import Tree


def key_folder() -> Path:
    """The folder of the packaged key.

    It is looked for only beside this package, so that a checkout never finds an installed copy.
    """
    beside = Path(__file__).resolve().parents[2]
    in_checkout = (beside / "spec" / "plycheck_spec").is_dir()
    return beside / ("fixtures" if in_checkout else "plycheck_fixtures")


def _packaged(problem_id: str) -> Path | None:
    """The packaged fixture of this problem, whose file is named after it."""
    return next((p for p in key_folder().glob("*/*.toml") if p.stem == problem_id), None)


def is_packaged(problem: "Problem") -> bool:
    return problem.origin.path.resolve().is_relative_to(key_folder())


def _natural(path: Path) -> list[str]:
    """A sort key under which page 4 comes before page 10."""
    return [re.sub("[0-9]+", lambda digits: digits[0].zfill(12), part) for part in path.parts]


def _files(given: FilePath) -> list[Path]:
    path = Path(given)
    if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        return [path if os.path.lexists(path) else _packaged(str(given)) or path]
    found = [
        file
        for file in path.rglob("*")
        if file.suffix.lower() == ".toml" and not file.is_dir()
        if not any(part.startswith(".") for part in file.relative_to(path).parts)
    ]
    if not found:
        raise InputError(f"{path} holds no claims: there is no .toml file in it")
    return sorted(found, key=_natural)


def load_problems(*paths: FilePath) -> list["Problem"]:
    """The fixtures in these files, folders or packaged problems; with none, the packaged key."""
    from plycheck.key.reader import read_fixture

    files = {os.path.realpath(f): f for path in paths or [key_folder()] for f in _files(path)}
    problems: dict[str, Problem] = {}
    for file in files.values():
        problem = read_fixture(file)
        # Ids name figures, and some file systems cannot tell capitals apart.
        if (first := problems.setdefault(problem.id.lower(), problem)) is not problem:
            place = problem.origin.place("id")
            raise InputError(f"{place}: the id {problem.id} is also used in {first.origin.path}")
    return list(problems.values())


def find(problems: Sequence["Problem"], wanted: str) -> tuple["Problem", "Claim | None"]:
    """The problem with this id, or the claim with it and its problem."""
    from plycheck.key.syntax import suggestion

    known: dict[str, tuple[Problem, Claim | None]] = {p.id: (p, None) for p in problems}
    known |= {claim.id: (problem, claim) for problem in problems for claim in problem.claims}
    if wanted not in known:
        hint = suggestion(wanted, known) or "; `plycheck show` lists the problems"
        raise InputError(f"no problem or claim has the id {quote(wanted)}{hint}")
    return known[wanted]


def problem_calls(problem: "Problem") -> dict[str, "Call"]:
    """Each `let` that is a `solve` or a `uct`, in order. Its search is not run."""
    from plycheck.key.reader import is_tree
    from plycheck.key.vocabulary import Asker

    asker = Asker(problem.parsed_lets)
    return {name: asker.named(name) for name, let in problem.parsed_lets.items() if is_tree(let)}


def problem_input(text: str) -> "Call | None":
    """The first tree of the problem `ID`, or the tree `ID:NAME`. None if the text is no such id."""
    problem_id, _, name = text.partition(":")
    if (path := _packaged(problem_id)) is None:
        return None
    calls = problem_calls(load_problems(path)[0])
    if not calls:
        raise InputError(f"the problem {problem_id} has no tree; see `plycheck show {problem_id}`")
    if name and name not in calls:
        raise InputError(f"{problem_id} has no tree {quote(name)}; it has {', '.join(calls)}")
    return calls[name or next(iter(calls))]


def key_trees() -> Iterator["Tree | Records"]:
    """Each tree that the packaged key names, once."""
    calls = (call for problem in load_problems() for call in problem_calls(problem).values())
    for call in {(c.source, c.options.get("layers")): c for c in calls}.values():
        yield call.tree()
