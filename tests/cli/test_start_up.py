"""A command loads only what it uses, since loading is most of a small command's time."""

import subprocess
import sys

import pytest

NINE = "max(min(3, 12, 8), min(2, 4, 6), min(14, 5, 2))"
WORKING = {"plycheck.answers.events", "plycheck.answers.worksheet", "plycheck.render.narration"}
MARKING = {"plycheck.slips", "plycheck.values.typed"}
HEAVY = {"mpmath", "numba", "hashlib", "json", "tomllib", "plycheck.games", "plycheck.render.svg"}
SEARCHES = {"plycheck_reference", "plycheck_oracle", "plycheck.formats"}


def loaded_by(code):
    script = f"import sys; {code}; print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    return set(done.stderr.decode().split())


def command(*args):
    return f"from plycheck.cli import main; main({args!r}, standalone_mode=False)"


@pytest.mark.parametrize(
    ("code", "needless"),
    [
        (command("solve", NINE), WORKING | MARKING | HEAVY),
        (command("solve", NINE, "--prune", "equal"), WORKING | MARKING | HEAVY),
        (command("--help"), SEARCHES | HEAVY),
        ("import plycheck", SEARCHES | HEAVY | {"click"}),
    ],
)
def test_nothing_needless_is_loaded(code, needless):
    assert loaded_by(code) & needless == set()


def test_the_working_and_the_marking_load_when_they_are_asked_for():
    assert loaded_by(command("solve", NINE, "--steps", "--answer", "3")) >= WORKING | MARKING
