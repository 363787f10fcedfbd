import json
import os
import subprocess
import sys

import pytest

from plycheck import __version__
from plycheck.cli import COMMANDS

LECTURE = "[[3, 12, 8], [2, 4, 6], [14, 5, 2]]"


def plycheck(*args, **environment):
    command = [sys.executable, "-m", "plycheck", *args]
    return subprocess.run(command, capture_output=True, env=os.environ | environment, check=False)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples(cli, command):
    assert f"plycheck {command}" in cli(command, "--help").stdout.partition("Examples:")[2]


def test_version_and_completion(cli):
    assert cli("--version").stdout == f"plycheck {__version__}\n"
    assert "_PLYCHECK_COMPLETE=bash_complete" in cli("completion", "bash").stdout
    words = {"COMP_WORDS": "plycheck solve --pr", "COMP_CWORD": "2"}
    assert b"plain,--prune\n" in plycheck(_PLYCHECK_COMPLETE="bash_complete", **words).stdout


def test_a_pipe_gets_plain_utf8():
    shown = plycheck("solve", LECTURE, "--prune", "equal", PYTHONIOENCODING="cp1252").stdout
    assert "min ≤ 2" in shown.decode()
    assert b"\x1b" not in shown


def test_a_small_tree_loads_no_heavy_library():
    loaded = plycheck("solve", LECTURE, PYTHONPROFILEIMPORTTIME="1").stderr.decode()
    assert "plycheck_reference" in loaded
    assert [name for name in ("mpmath", "hypothesis", "tomllib") if name in loaded] == []


def test_names_cannot_steer_the_terminal(cli):
    tree = {"kind": "max", "name": "\x1b[2J\u202e", "children": [{"kind": "leaf", "value": 1}]}
    result = cli("solve", "-", stdin=json.dumps(tree))
    assert not {"\x1b", "\u202e"} & set(result.output)
    assert "[2J" in result.output


def test_values_may_start_with_a_minus_sign(cli):
    assert json.loads(cli("solve", "-3", "--json").stdout)["value"] == "-3"
    result = cli("uct", "-1/2(0/1, -1/1)", "--range", "-1,1", "--result", "-1", "--json")
    assert json.loads(result.stdout)["nodes"][0]["after"]["u"] == "-2"


def test_bad_input_exits_2_with_a_caret(cli):
    result = cli("solve", "max(1,\n min(2 3))")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "line 2" in result.stderr
    assert "^" in result.stderr


def test_a_tree_without_quotes_is_explained(cli):
    assert "put the tree in quotes" in cli("solve", "[1,", "2]").stderr


@pytest.mark.parametrize("name", ["tree.txt", "tree.json", "tree.efg"])
def test_a_saved_tree_gives_the_same_answer(cli, tmp_path, name):
    cli("solve", "max(2, chance(1/3: 1, 2/3: min(4, 5)))", "-o", tmp_path / name)
    found = json.loads(cli("solve", tmp_path / name, "--json").stdout)
    assert (found["value"], found["move"]) == ("3", 1)


def test_the_other_cut_rule_is_mentioned_only_when_it_differs(cli):
    assert "--prune strict" in cli("solve", "max(1, min(1, 2))", "--prune", "equal").stdout
    assert "--prune strict" not in cli("solve", LECTURE, "--prune", "equal").stdout


def test_an_unknown_that_is_pruned_leaves_one_search_to_show(cli):
    shown = cli("solve", "max(3, min(2, Y))", "--prune", "equal", "--steps").stdout
    assert "Cut: v = 2 ≤ α = 3" in shown


@pytest.mark.parametrize(
    ("command", "tree"),
    [
        ("solve", str([[list(range(30))] * 30] * 30)),
        ("solve", str(list(range(30_000)))),
        ("solve", "max(1, " * 9_000 + "2" + ")" * 9_000),
        ("uct", "0/9000(" + "0/1, " * 9_000 + ")"),
    ],
    ids=["bushy", "wide", "deep", "records"],
)
def test_a_large_tree_gets_a_summary(cli, command, tree):
    result = cli(command, tree)
    assert result.exit_code == 0
    assert len(result.stdout) < 6_000


def test_a_wrong_answer_exits_1_and_names_its_slip(cli):
    tree = "max(chance(3, 12, 9), chance(2, 4, 6), chance(15, 6, 0))"
    right, wrong = (cli("solve", tree, "--answer", value, "--json") for value in ("8", "15"))
    assert (right.exit_code, json.loads(right.stdout)["answer"]["verdict"]) == (0, "right")
    assert (wrong.exit_code, json.loads(wrong.stdout)["answer"]["verdict"]) == (1, "slip")


def test_a_problem_id_is_an_input(cli):
    found = json.loads(cli("solve", "fai8-ex3", "--may-choose", "D", "--json").stdout)
    assert found["condition"] == "Y <= 4"
    assert json.loads(cli("uct", "fai8-ex5", "--json").stdout)["selected"] == [1, 0]


def test_a_new_question_replaces_that_of_the_problem(cli, tmp_path):
    cli("draw", "fai8-ex3", "--may-choose", "D", "-o", tmp_path / "figure.svg")
    assert "Y ≤ 4" in (tmp_path / "figure.svg").read_text(encoding="utf-8")


def test_an_option_keeps_a_value_that_starts_with_a_minus_sign(cli):
    assert json.loads(cli("solve", "max(1, 2)", "--map", "-2*x", "--json").stdout)["value"] == "-2"


@pytest.mark.parametrize(
    ("args", "typed", "plain"),
    [
        (["solve", "max(1, Y)", "--given"], "Y=4,5", "Y=4.5"),
        (["solve", "min(1, Y)", "--given"], "-½", "-0.5"),
        (["solve"], "-½", "-0.5"),
        (["uct", "2/5(3/4, 0/1)", "--c"], "1,4", "1.4"),
        (["uct", "2/5(3/4, 0/1)", "--c"], "1,414", "1.414"),
        (["uct", "2/5(3/4, 0/1)", "--c"], "½ * sqrt(0,5)", "0.5*sqrt(0.5)"),
        (["uct", "2/5(3/4, 0/1)", "--credit", "root", "--result"], "0,5", "0.5"),
    ],
)
def test_numbers_are_read_as_people_type_them(cli, args, typed, plain):
    assert json.loads(cli(*args, typed, "--json").stdout) == json.loads(
        cli(*args, plain, "--json").stdout
    )


@pytest.mark.parametrize("command", ["uct", "diff"])
def test_a_huge_expansion_is_refused(cli, command):
    records = '{"u": 1, "n": 2, "open": true, "untried": 4000000}'
    result = cli(command, records, "--variant", "lesson", "--result", "win")
    assert result.exit_code == 2
    assert "limit of 10,000" in result.stderr


@pytest.mark.parametrize(("command", "name"), [("draw", "a.svg"), ("view", "a.html")])
@pytest.mark.parametrize(
    "args",
    [
        ["max(min@2(1, 5), min@4(3, 9))", "--prune", "equal", "--deepen"],
        ["max(min(?, ?, ?), min(?, ?, ?))", "--can-prune", "2.2", "2.3"],
    ],
)
def test_figures_and_pages_take_every_question(cli, tmp_path, command, name, args):
    assert cli(command, *args, "-o", tmp_path / name).exit_code == 0
    cli(command, args[0], "-o", tmp_path / f"plain-{name}")
    assert len({path.read_bytes() for path in tmp_path.iterdir()}) == len(list(tmp_path.iterdir()))
