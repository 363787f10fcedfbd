"""Run every example in the README and the docs.

In a `console` block each `$ plycheck` line must print what follows it, where `...` matches
anything. A `pycon` block is a doctest. A block after `<!-- file: NAME -->` is saved as NAME.

A command must exit with status 0, unless the output shown for it has a line of `FAILURES`.
"""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n+)?```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.DONT_ACCEPT_BLANKLINE | doctest.DONT_ACCEPT_TRUE_FOR_1
# By exit status, how a line starts that shows an example to be meant to fail.
FAILURES = {
    2: ("error:", "Error:"),
    1: (
        "Your answer is",
        "What you gave",
        "The program disagrees",
        "The program throws away",
        "Guess ",
        "FAILED",
    ),
}
RIGHT = "Your answer is right."


def status_shown(output):
    lines = [line for line in output.splitlines() if line != RIGHT]
    for status, starts in FAILURES.items():
        if any(line.startswith(starts) for line in lines):
            return status
    return 0


def run_session(cli, session):
    for example in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, _, expected = example.replace("\\\n", "").partition("\n")
        program, *args = shlex.split(command)
        assert program == "plycheck"
        result = cli(*args)
        got, expected = (result.stdout + result.stderr).strip(), expected.strip()
        if not doctest.OutputChecker().check_output(expected, got, FLAGS):
            assert got == expected, command
        assert result.exit_code == status_shown(expected), f"exit status of {command}\n{got}"


@pytest.mark.parametrize("command", ['solve "max(1,"', 'solve "max(1, 2)" --answer 1'])
def test_dots_do_not_hide_a_failure(command, cli):
    with pytest.raises(AssertionError, match="exit status"):
        run_session(cli, f"$ plycheck {command}\n...\n")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for name, language, body in BLOCK.findall(page.read_text(encoding="utf-8")):
        if name:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(body, encoding="utf-8")
        elif language == "console":
            run_session(cli, body)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(body, names, page.name, None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS, verbose=False)
            assert runner.run(test, clear_globs=False).failed == 0
            names = test.globs


@pytest.mark.parametrize("page", [*PAGES, ROOT / "VERIFICATION.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
