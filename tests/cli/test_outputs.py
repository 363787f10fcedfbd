"""What `-o` may replace, and what happens when the output cannot be written."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from plycheck.formats.outputs import PLOT, SVG_FIGURE, check_output
from plycheck_spec.errors import InputError

FIXTURE = """id = "quiz"
title = "A quiz"
source = { document = "Notes", where = "p.1" }
let = { tree = "solve('max(1, 2)')" }
claims.value = { what = "The value", ask = "tree.value", printed = "2" }
"""
FOREIGN_SVG = '<svg xmlns="http://www.w3.org/2000/svg" role="img"><title>Mine</title></svg>\n'
FOREIGN = [
    FIXTURE,
    FOREIGN_SVG,
    "def answer(request):\n    return 1\n",
    "# Verification\n\nHow we check our work.\n",
    "TODO\n",
    '[{"id": "alice", "input": 1}]\n',
    "<!doctype html><title>About plycheck</title>\n",
    "\\documentclass{standalone}\n\\begin{forest}[a]\\end{forest}\n",
    "\udcff\udcfe",
]
WRITERS = {
    "tree.txt": ["solve", "max(1, Y)"],
    "tree.json": ["solve", "max(1, 2)"],
    "tree.efg": ["solve", "max(1, 2)"],
    "records.txt": ["uct", "0/0"],
    "records.json": ["uct", "2/5(3/4, 0/1)"],
    "vectors.json": ["diff", "--task", "minimax", "--cases", 2],
    "vectors.jsonl": ["diff", "--task", "uct", "--cases", 2],
    "README.md": ["verify", "quiz.toml"],
    "figure.svg": ["draw", "max(1, 2)"],
    "figure.tex": ["draw", "max(1, 2)"],
    "fragment.tex": ["draw", "max(1, 2)", "--fragment"],
    "page.html": ["view", "max(1, 2)"],
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("quiz.toml").write_text(FIXTURE)


@pytest.mark.parametrize("name", WRITERS)
def test_a_command_replaces_an_empty_file_and_its_own(cli, name):
    Path(name).touch()
    assert cli(*WRITERS[name], "-o", name).exit_code == 0
    written = Path(name).read_bytes()
    Path(name).write_bytes(written.replace(b"\n", b"\r\n"))
    assert cli(*WRITERS[name], "-o", name).exit_code == 0
    assert Path(name).read_bytes() == written != b""


@pytest.mark.parametrize("name", WRITERS)
def test_a_command_replaces_nothing_else(cli, name):
    for text in FOREIGN:
        Path(name).write_bytes(old := text.encode(errors="surrogateescape"))
        result = cli(*WRITERS[name], "-o", name)
        assert (result.exit_code, Path(name).read_bytes()) == (2, old)
        assert "is not replaced" in result.stderr


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("tree.json", "records.json"),
        ("records.json", "vectors.json"),
        ("vectors.json", "tree.json"),
    ],
)
def test_commands_that_share_a_suffix_keep_each_others_files(cli, first, second):
    assert cli(*WRITERS[first], "-o", "a.json").exit_code == 0
    assert cli(*WRITERS[second], "-o", "a.json").exit_code == 2


@pytest.mark.parametrize(
    ("writer", "name", "hint"),
    [
        ("tree.txt", "out.svg", "plycheck draw"),
        ("tree.txt", "q2.toml", "a fixture"),
        ("records.txt", "out.HTML", "plycheck view"),
        ("vectors.json", "search.py", "a program"),
        ("README.md", "new.toml", "a fixture"),
    ],
)
def test_a_name_that_promises_another_kind_is_refused(cli, writer, name, hint):
    result = cli(*WRITERS[writer], "-o", name)
    assert (result.exit_code, Path(name).exists()) == (2, False)
    assert hint in result.stderr


def test_a_foreign_figure_beside_a_report_stops_all_writing(cli):
    figure = Path("docs/figures/quiz.svg")
    figure.parent.mkdir(parents=True)
    figure.write_text(FOREIGN_SVG)
    assert cli("verify", "quiz.toml", "-o", "REPORT.md").exit_code == 2
    assert (figure.read_text(), Path("REPORT.md").exists()) == (FOREIGN_SVG, False)


def test_a_plot_does_not_replace_a_figure(cli):
    cli("draw", "max(1, 2)", "-o", "a.svg")
    assert "is not replaced" in cli("game", "experiments", "-o", "a.svg").stderr


@pytest.mark.slow
def test_a_plot_is_known_for_one(cli):
    assert cli("game", "experiments", "convergence", "-o", "a.svg").exit_code == 0
    check_output("a.svg", PLOT)
    with pytest.raises(InputError, match="not replaced"):
        check_output("a.svg", SVG_FIGURE)


def run(args, stdout):
    command = [sys.executable, "-m", "plycheck", *args]
    done = subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True, check=False)
    return done.returncode, done.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("args", [["solve", "max(1, 2)"], ["--version"], ["uct", "--help"]])
def test_a_full_disk_is_one_line(args):
    with Path("/dev/full").open("w") as full:
        assert run(args, full) == (2, "error: cannot write the output: no space left on device\n")


@pytest.mark.skipif(os.name != "posix", reason="the error's name")
def test_a_closed_pipe_is_one_line():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        found = run(["solve", "max(1, 2)", "--json"], pipe)
    assert found == (2, "error: cannot write the output: broken pipe\n")
